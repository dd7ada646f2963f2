"""The works that there is only one of: the arcade, the dome, the tower, the fountain, the well and the gates."""

import numpy as np

from iw4l_converter.sample.art import palette
from iw4l_converter.sample.tools.brush import block, extrusion
from iw4l_converter.sample.tools.facade import THICKNESS, Facade, Opening
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import Point
from iw4l_converter.sample.tools.shapes import Z, box, circle, lathe, polygons, prism, rectangle
from iw4l_converter.sample.tools.site import MANTLE_OVER, Lining, Site, Stuff
from iw4l_converter.sample.village import ground
from iw4l_converter.sample.village.houses import (
    FLOOR,
    FOOTING,
    PARAPET,
    SLAB,
    STOREY,
    arch_trim,
    archway,
    coping,
    gap,
    merlons,
    weather,
)

BRASS = palette.STEEL.dyed("#d9a648")
WELL_DEPTH = 220


def arcade(site: Site, finish: Finish, mins: Point, maxs: Point, bays: int) -> None:
    """Arches along the south side of a house, under a terrace that is entered from the west."""
    south, east, _, west = Facade.around(mins, maxs, FLOOR)
    bay = (south.length - 24) / bays
    arches = [archway(12 + bay * (number + 0.5), bay - 28, 112) for number in range(bays)]
    ends = [archway(east.length / 2 + 2, 72, 108)], [archway(west.length / 2 - 2, 72, 108)]
    brushes = []
    for facade, openings in zip((south, east, west), (arches, *ends), strict=True):
        top = Facade(facade.origin, facade.point(facade.length, 0, 0), FLOOR + STOREY)
        breaks = [gap(west.length / 2 - 8, 68)] if facade is west else []
        brushes += facade.wall(STOREY, openings, foot=FOOTING, mitred=True) + top.wall(PARAPET, breaks, mitred=True)
        weather(site, facade, openings, STOREY, grounded=True)
        for opening in openings:
            arch_trim(site, facade, opening, palette.ASHLAR, 8)
        for start, end in top.stretches(breaks):
            site.draw(top.decal(palette.STREAKS, (start, end), (-6, PARAPET), tiled=True))
            coping(site, palette.WHITEWASH, top, (start, end), PARAPET + 0.2 * (facade is south))
            site.ledge(*top.box((start, 0, 0), (end, THICKNESS, PARAPET + 5.5)), MANTLE_OVER)
    site.build(finish, *brushes)
    low, high = (mins[0] + THICKNESS, mins[1] + THICKNESS), (maxs[0] - THICKNESS, maxs[1])
    deck = block((*low, FLOOR + STOREY - SLAB), (*high, FLOOR + STOREY))
    site.build(palette.FLOOR_TILES, deck, lining=Lining.under(palette.PLANKS, FLOOR + STOREY - SLAB))
    site.build(palette.FLOOR_TILES, block((mins[0] + 1, mins[1] + 1, FOOTING), (maxs[0] - 1, maxs[1], FLOOR)))


def dome(
    site: Site, foot: Point, radius: float, finish: Finish = palette.GLAZED_SCALES, coarseness: float = 1.3
) -> None:
    """It swells a little from its foot, and rises to a point with a finial."""
    turn = np.linspace(-0.25, np.pi / 2, 12)
    profile = np.column_stack([np.cos(turn), np.sin(turn) + 0.25 + np.maximum(turn - 0.7, 0) ** 2 * 0.3]) * radius
    site.draw(lathe(finish, profile, 28 if radius > 80 else 16).moved(*foot), coarseness)
    finial = np.array([(3, -4), (2, 4), (6, 8), (6, 12), (1.5, 16), (4, 20), (1, 24), (0, 44)]) * (radius / 140) ** 0.5
    site.draw(lathe(BRASS, finial, 8).moved(foot[0], foot[1], foot[2] + profile[-1, 1]), coarseness)


def drum_and_dome(site: Site, middle: Point, z: float, radius: float) -> None:
    site.build(palette.WHITEWASH, extrusion(circle(radius * 1.16, 8, *middle), Z, z, z + 86))
    site.draw(prism(palette.MOSAIC.spanning(96), circle(radius * 1.17, 8, *middle), Z, z + 50, z + 74))
    site.draw(prism(palette.ASHLAR, circle(radius * 1.21, 8, *middle), Z, z + 86, z + 96, 3), 2)
    dome(site, (*middle, z + 96), radius)


def portal(site: Site, start: Point, end: Point, depth: float, height: float) -> None:
    """A tall tiled arch that stands before a door."""
    face = Facade(start, end, FLOOR)
    arch = Opening(face.length / 2, face.length - 104, 0, height - 62, arched=True)
    site.build(palette.ASHLAR, *face.wall(height, [arch], foot=FOOTING, depth=(0, depth)))
    site.build(palette.ASHLAR, face.block((0, depth, height - 96), (face.length, depth + 14, height)))
    arch_trim(site, face, arch, palette.MOSAIC, 12)
    frieze = box(palette.MOSAIC.spanning(96), (14, -1.5, height - 40), (face.length - 14, 0, height - 16))
    site.draw(
        face.mesh(frieze + box(palette.WHITEWASH, (-4, -4, height - 6), (face.length + 4, depth + 18, height + 2), 2))
    )
    merlons(site, palette.WHITEWASH, face, height + 2, 40)
    site.build(palette.PAVING, face.block((-12, -24, FOOTING), (face.length + 12, depth, 0.5)))


def tower(site: Site, middle: Point, half: float, height: float) -> None:
    """A square shaft with tiled bands, a gallery, and an open lantern under a small dome."""
    x, y = middle

    def square(reach: float) -> list[tuple[float, float]]:
        return rectangle(x - reach, y - reach, x + reach, y + reach)

    def sides(reach: float, z: float = 0) -> list[Facade]:
        return Facade.around((x - reach, y - reach), (x + reach, y + reach), z)

    site.build(palette.ASHLAR, extrusion(square(half + 5), Z, FOOTING, 120))
    site.build(palette.OCHRE, extrusion(square(half), Z, 120, height))
    site.draw(prism(palette.MOSAIC.spanning(96), square(half + 1), Z, height - 48, height - 24))
    for reach, low, high in (
        (8, 120, 128),
        (4, height - 56, height - 48),
        (5, height - 24, height - 14),
        (12, height - 8, height + 2),
    ):
        site.draw(prism(palette.WHITEWASH, square(half + reach), Z, low, high, 2), 1.5)
    for side in sides(half):
        site.draw(side.decal(palette.STREAKS, (0, side.length), (height - 150, height - 56), tiled=True))
        for slit in (
            Opening(half, 16, 210, 262, arched=True),
            *(Opening(half + step, 22, height - 150, height - 84, arched=True) for step in (-19, 19)),
        ):
            outline = [(slit.right, slit.bottom), *slit.head()[::-1], (slit.left, slit.bottom)]
            site.draw(polygons(palette.IRON, [[tuple(side.point(along, -0.4, up)) for along, up in outline]]), 3)
            arch_trim(site, side, slit, palette.WHITEWASH, 5, footing=0)
    for side in sides(half + 9):
        merlons(site, palette.WHITEWASH, side, height + 2, 34, 8)
    lantern = [
        side.wall(110, [archway(side.length / 2, 36, 84)], depth=(0, 8), mitred=True)
        for side in sides(half * 0.6, height)
    ]
    site.build(palette.OCHRE, *(brush for wall in lantern for brush in wall))
    site.draw(prism(palette.WHITEWASH, square(half * 0.6 + 5), Z, height + 110, height + 118, 2), 1.5)
    dome(site, (x, y, height + 118), half * 0.55)


def fountain(site: Site, middle: Point, radius: float, *, spout: bool = True) -> None:
    corners = circle(radius, 8, *middle)
    for start, end in zip(corners, np.roll(corners, -1, 0), strict=True):
        for finish, outer, inner, low, high in (
            (palette.MOSAIC, 1, 0.88, FOOTING, 24),
            (palette.WHITEWASH, 1.04, 0.85, 24, 30),
        ):
            outline = [
                middle + (corner - middle) * share
                for corner, share in [(start, outer), (end, outer), (end, inner), (start, inner)]
            ]
            site.build(finish, extrusion(outline, Z, low, high))
    site.build(palette.ASHLAR, extrusion(circle(radius + 22, 8, *middle), Z, FOOTING, 6))
    site.build(palette.GLAZED_SCALES, extrusion(circle(radius * 0.9, 8, *middle), Z, 0, 12))
    ground.pool(site, circle(radius * 0.9, 8, *middle), 21)
    if not spout:
        return
    site.build(palette.ASHLAR, extrusion(circle(15, 8, *middle), Z, 12, 52))
    bowl = [(13, 50), (20, 53), (33, 60), (38, 68), (35, 68), (30, 63), (6, 62), (4, 80), (9, 86), (6, 93), (0, 98)]
    site.draw(lathe(palette.WHITEWASH, bowl, 16).moved(*middle), 0.6)
    ground.pool(site, circle(34, 16, *middle), 66)


def well(site: Site, mins: Point, maxs: Point) -> None:
    """Dry, and deadly to fall into."""
    low, high, rim = np.subtract(mins, 12), np.add(maxs, 12), ground.on_ground(*mins)[2] + 32
    site.build(
        palette.ASHLAR,
        *(
            brush
            for side in Facade.around(low, high)
            for brush in side.wall(rim, foot=-WELL_DEPTH, depth=(0, 13), mitred=True)
        ),
    )
    site.draw(polygons(palette.IRON, [[(x, y, -WELL_DEPTH + 8) for x, y in rectangle(*mins, *maxs)]]), 4)
    site.fill(Stuff.of(palette.ROCK), block((*low, -WELL_DEPTH - 16), (*high, -WELL_DEPTH + 8)))
    site.trigger("trigger_hurt", (*mins, -WELL_DEPTH), (*maxs, -60), dmg="1000")
    y = (mins[1] + maxs[1]) / 2
    posts = [block((x - 3, y - 3, rim), (x + 3, y + 3, rim + 76)) for x in (low[0] + 6, high[0] - 6)]
    site.build(palette.TIMBER, *posts, block((low[0] - 6, y - 2.5, rim + 66), (high[0] + 6, y + 2.5, rim + 72)))


def gateway(
    site: Site, finish: Finish, start: Point, end: Point, height: float, width: float, *, shut: bool = False
) -> None:
    """A wall across a street, with one arch."""
    face = Facade(start, end)
    arch = archway(face.length / 2, width, height - 30)
    back = Facade(face.point(face.length, 24, 0), face.point(0, 24, 0))
    site.build(finish, *face.wall(height, [arch], foot=FOOTING, depth=(0, 24)))
    coping(site, palette.WHITEWASH, face, (0, face.length), height, 24)
    for side in face, back:
        arch_trim(site, side, arch, palette.ASHLAR, 11)
        weather(site, side, [arch], height, grounded=True)
    if shut:
        site.build(palette.PLANKS.spanning(90), face.block((arch.left, 12, FOOTING), (arch.right, 17, arch.top)))
        site.build(
            palette.RUSTY_METAL, *(face.block((arch.left, 10, up), (arch.right, 12, up + 6)) for up in (30, 76, 122))
        )
        merlons(site, finish, face, height + 5, 44, 24)
