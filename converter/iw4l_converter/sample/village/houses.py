"""The village's way of building: plastered houses with flat roofs."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from iw4l_converter.sample.art import fittings, palette
from iw4l_converter.sample.tools.brush import Brush, block, extrusion
from iw4l_converter.sample.tools.facade import THICKNESS, Facade, Opening
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import Point
from iw4l_converter.sample.tools.models import Prop
from iw4l_converter.sample.tools.noise import seeded
from iw4l_converter.sample.tools.shapes import X, Y, polygons
from iw4l_converter.sample.tools.site import MANTLE_OVER, Lining, Pane, Site

FLOOR = 4  # Ground floors stand a little above the street.
FOOTING = -16
STOREY = 128
SLAB = 10
PARAPET = 34
SILL = 38
SIDES = SOUTH, EAST, NORTH, WEST = range(4)

Openings = Sequence[Opening]


def door(at: float, width: float = 60) -> Opening:
    return Opening(at, width, 0, 94)


def archway(at: float, width: float = 72, height: float = 112) -> Opening:
    return Opening(at, width, 0, height, arched=True)


def window(at: float, *, glazed: bool = False) -> Opening:
    return Opening(at, fittings.WINDOW_WIDTH, SILL, SILL + fittings.WINDOW_HEIGHT, glazed=glazed)


def gap(at: float, width: float = 64) -> Opening:
    """A break in a parapet or a garden wall."""
    return Opening(at, width, 0, np.inf)


def hang(site: Site, facade: Facade, prop: Prop, along: float, up: float) -> None:
    site.place(prop, facade.point(along, 0, up), facade.outward)


def weather(
    site: Site, facade: Facade, openings: Openings, height: float, *, grounded: bool, bricks: bool = True
) -> None:
    """Damp at the foot of a wall, and bare bricks where there is room for them."""
    random = seeded(str(facade.origin.tolist()))
    if grounded:
        for stretch in facade.stretches([opening for opening in openings if opening.bottom < SILL]):
            site.draw(facade.decal(palette.RISING_DAMP, stretch, (-12, SILL), tiled=True))
    for start, end in facade.stretches(openings) if bricks else ():
        size = random.uniform(52, 76)
        if end - start > size + 20 and random.random() < 0.45:
            along, up = random.uniform(start, end - size), random.uniform(0, height - size)
            site.draw(facade.decal(palette.FALLEN_PLASTER, (along, along + size), (up, up + size), inward=-0.1))


def arch_trim(
    site: Site, facade: Facade, opening: Opening, finish: Finish, width: float = 9, footing: float = 8
) -> None:
    """A band around an arch, which stands a little proud of the wall and lines the opening's edge."""
    wider = opening._replace(width=opening.width + 2 * width, top=opening.top + width * 1.12)
    narrower = opening._replace(width=opening.width - 1, top=opening.top - 0.5)
    inner, outer = (
        [(edge.left, edge.bottom - footing), *edge.head(), (edge.right, edge.bottom - footing)]
        for edge in (narrower, wider)
    )
    loops = []
    for (a, b), (c, d) in zip(pairwise(inner), pairwise(outer), strict=True):
        front = [(along, -2, up) for along, up in (a, b, d, c)]
        loops += [
            front,
            [front[1], front[0], (a[0], 4, a[1]), (b[0], 4, b[1])],
            [front[3], front[2], (d[0], 0, d[1]), (c[0], 0, c[1])],
        ]
    site.draw(polygons(finish, [[tuple(facade.point(*point)) for point in loop] for loop in loops]))


def coping(
    site: Site, finish: Finish, facade: Facade, stretch: tuple[float, float], up: float, thickness: float = THICKNESS
) -> None:
    """A cap with rounded shoulders along the top of a wall."""
    section = [
        (-2, up),
        (thickness + 2, up),
        (thickness + 2, up + 3),
        (thickness - 1, up + 5.5),
        (1, up + 5.5),
        (-2, up + 3),
    ]
    site.build(finish, facade.put(extrusion(section, X, *stretch)), coarseness=1.5)


class House:
    """Built from the ground up: storeys, then a roof. Positions along a side count from its left end."""

    def __init__(
        self,
        site: Site,
        mins: Point,
        maxs: Point,
        finish: Finish,
        *,
        z: float = FLOOR,
        shutters: Prop = fittings.BLUE_SHUTTERS,
    ) -> None:
        self.site, self.mins, self.maxs, self.finish, self.shutters = site, mins, maxs, finish, shutters
        self.trim = palette.WHITEWASH if finish != palette.WHITEWASH else palette.SKY_BLUE
        self.base = self.top = z
        self.sides = Facade.around(mins, maxs, z)
        self._walls: list[Brush] = []
        self._hollow = True

    def _inside(self, inset: float, low: float, high: float) -> tuple[Point, Point]:
        return (self.mins[0] + inset, self.mins[1] + inset, low), (self.maxs[0] - inset, self.maxs[1] - inset, high)

    def storey(
        self,
        *,
        south: Openings = (),
        east: Openings = (),
        north: Openings = (),
        west: Openings = (),
        height: float = STOREY,
        floor: Finish = palette.FLOOR_TILES,
        partition: tuple[float, Opening] | None = None,
        stairwell: tuple[Point, Point] | None = None,
    ) -> None:
        """One room, or two with a `partition` from south to north at that X. A `stairwell` is a hole in its floor."""
        z, grounded = self.top, self.top == self.base
        for facade, openings in zip(Facade.around(self.mins, self.maxs, z), (south, east, north, west), strict=True):
            self._walls += facade.wall(height, openings, foot=FOOTING if grounded else 0, mitred=True)
            weather(self.site, facade, openings, height, grounded=grounded)
            for opening in openings:
                self._dress(facade, opening)
        self._slab(floor, z, stairwell)
        self._rooms(z, height, partition)
        self.top += height

    def _rooms(self, z: float, height: float, partition: tuple[float, Opening] | None) -> None:
        """Rooms reach to the middle of their walls and floors, where the portals are."""
        (x0, y0, z0), (x1, y1, z1) = self._inside(THICKNESS / 2, z - SLAB / 2, z + height - SLAB / 2)
        edges = [x0, x1]
        if partition:
            x, opening = partition
            edges.insert(1, x)
            wall = Facade(
                (x + THICKNESS / 2, self.mins[1] + THICKNESS), (x + THICKNESS / 2, self.maxs[1] - THICKNESS), z
            )
            self.site.build(palette.LIMEWASH, *wall.wall(height - SLAB, [opening]))
            self._portal(wall, opening)
        for left, right in pairwise(edges):
            self.site.rooms.append(((left, y0, z0), (right, y1, z1)))
            self.site.probes.append(((left + right) / 2, (y0 + y1) / 2, z + 60))

    def _portal(self, facade: Facade, opening: Opening) -> None:
        middle = THICKNESS / 2
        self.site.openings.append(
            facade.box((opening.left, middle, opening.bottom), (opening.right, middle, opening.top))
        )

    def _dress(self, facade: Facade, opening: Opening) -> None:
        site, left, right = self.site, opening.left, opening.right
        self._portal(facade, opening)
        if opening.arched:
            arch_trim(site, facade, opening, palette.ASHLAR)
        else:
            site.build(
                palette.TIMBER,
                facade.block((left - 8, -2, opening.top - 0.5), (right + 8, THICKNESS + 1, opening.top + 7)),
            )
        if opening.bottom == SILL:
            site.build(self.trim, facade.block((left - 4, -4, SILL - 4), (right + 4, 3, SILL + 0.5)))
            site.draw(facade.decal(palette.STREAKS, (left - 3, right + 3), (0, SILL - 4), tiled=True, inward=-0.2))
            site.ledge(*facade.box((left + 2, -4, 0), (right - 2, THICKNESS, SILL)), MANTLE_OVER)
            if opening.width == fittings.WINDOW_WIDTH:
                hang(site, facade, self.shutters, opening.at, SILL)
        if opening.glazed:
            middle = facade.point(opening.at, THICKNESS / 2, (opening.bottom + opening.top) / 2)
            site.glaze(Pane(tuple(middle), facade.outward, opening.width, opening.top - opening.bottom))

    def _slab(self, finish: Finish, z: float, hole: tuple[Point, Point] | None = None) -> None:
        """A floor or a roof, boarded underneath unless it lies on the ground."""
        (x0, y0, _), (x1, y1, _) = self._inside(THICKNESS, 0, 0)
        plans = [(x0, y0, x1, y1)]
        if hole:
            (a0, b0), (a1, b1) = hole
            plans = [(x0, y0, a0, y1), (a1, y0, x1, y1), (a0, y0, a1, b0), (a0, b1, a1, y1)]
            self.site.openings.append(((a0, b0, z - SLAB / 2), (a1, b1, z - SLAB / 2)))
        plans = [plan for plan in plans if plan[0] < plan[2] and plan[1] < plan[3]]
        if z == self.base:
            self.site.build(finish, *(block((a, b, z + FOOTING), (c, d, z)) for a, b, c, d in plans))
        else:
            slabs = [block((a, b, z - SLAB), (c, d, z)) for a, b, c, d in plans]
            self.site.build(finish, *slabs, lining=Lining.under(palette.PLANKS, z - SLAB))
            for plan in plans:
                self._joists(*plan, z - SLAB)

    def _joists(self, x0: float, y0: float, x1: float, y1: float, ceiling: float) -> None:
        for x in np.linspace(x0, x1, round((x1 - x0) / 64) + 1)[1:-1]:
            joist = block((x - 3, y0, ceiling - 6), (x + 3, y1, ceiling))
            self.site.draw(polygons(palette.TIMBER, [joist.faces[face] for face in (0, 2, 4)]), 2)

    def solid(self, height: float) -> None:
        """A storey that nobody enters."""
        grounded = self.top == self.base
        for facade in Facade.around(self.mins, self.maxs, self.top):
            weather(self.site, facade, (), min(height, STOREY), grounded=grounded)
        self._walls.append(block(*self._inside(0, self.top + FOOTING * grounded, self.top + height)))
        self.top += height
        self._hollow = False

    def roof(
        self, *, parapet: float = PARAPET, gaps: dict[int, Opening] | None = None, beams: Sequence[int] = (SOUTH, NORTH)
    ) -> None:
        """Finishes the house. `gaps` break the parapet, and the ends of `beams` show, on those sides."""
        site = self.site
        if self._hollow:
            self._slab(palette.EARTH, self.top)
        for side, facade in enumerate(Facade.around(self.mins, self.maxs, self.top)):
            openings = [gaps[side]] if gaps and side in gaps else []
            self._walls += facade.wall(parapet, openings, mitred=True)
            for start, end in facade.stretches(openings):
                site.draw(facade.decal(palette.STREAKS, (start, end), (parapet - 58, parapet), tiled=True))
                # Each cap takes the corner at its left end.
                coping(site, self.trim, facade, (start - 2, end - (THICKNESS + 2) * (end == facade.length)), parapet)
                site.ledge(*facade.box((start, -2, 0), (end, THICKNESS + 2, parapet + 5.5)), MANTLE_OVER)
            rows = int(facade.length // 96) if side in beams else 0
            for row in range(rows):
                hang(site, facade, fittings.BEAM_ENDS, facade.length / 2 + (row - (rows - 1) / 2) * 96, -SLAB - 3)
        indoors = Lining(palette.LIMEWASH, self._inside(THICKNESS, self.base + FOOTING, self.top))
        site.build(self.finish, *self._walls, lining=indoors if self._hollow else None)

    def hang(self, side: int, prop: Prop, along: float, up: float) -> None:
        hang(self.site, self.sides[side], prop, along, up)


def buttress(site: Site, finish: Finish, facade: Facade, along: float, height: float, reach: float = 26) -> None:
    """Leans against the outside of a wall."""
    section = [(0, FOOTING), (-reach, FOOTING), (-reach * 0.3, height - 10), (0, height)]
    site.build(finish, facade.put(extrusion(section, X, along - 16, along + 16)))


def merlons(
    site: Site, finish: Finish, facade: Facade, up: float, spacing: float = 52, thickness: float = THICKNESS
) -> None:
    """Pointed teeth along the top of a wall."""
    places = np.linspace(16, facade.length - 16, round(facade.length / spacing))
    teeth = [[(at - 15, up), (at + 15, up), (at + 12, up + 16), (at, up + 26), (at - 12, up + 16)] for at in places]
    loops = [
        face
        for tooth in teeth
        for face in facade.put(extrusion(tooth, Y, 0, thickness)).faces
        if max(p[2] for p in face) > facade.origin[2] + up
    ]
    site.draw(polygons(finish, loops), 2)
