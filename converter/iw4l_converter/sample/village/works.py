"""Smaller works: stairs, ladders, fences, low walls, awnings, lines and lamps."""

from functools import cache
from itertools import pairwise

import numpy as np

from iw4l_cache.record import vec3
from iw4l_cache.records.collision import SurfaceFlags
from iw4l_converter.sample.art import fittings, palette, plants
from iw4l_converter.sample.tools.brush import block, extrusion
from iw4l_converter.sample.tools.facade import Facade, Opening
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import Point, Points, join
from iw4l_converter.sample.tools.models import Prop
from iw4l_converter.sample.tools.noise import seeded
from iw4l_converter.sample.tools.shapes import Y, card, polygons, sheet, slack, tube
from iw4l_converter.sample.tools.site import MANTLE_OVER, Lamp, Site, clip_of
from iw4l_converter.sample.village.houses import FOOTING, Openings, coping, hang, weather

RISER = 8
LAMPLIGHT = 1.12, 0.98, 0.76


def stairs(site: Site, finish: Finish, foot: Point, head: Point, width: float, landing: float = 0) -> None:
    """A flight that climbs from `foot` to `head`, on the left of that line, with stone treads."""
    line, rise = Facade(foot, head, foot[2]), head[2] - foot[2]
    count = round(rise / RISER)
    edges = [*np.linspace(0, line.length, count)[:-1], line.length, line.length + max(landing, 1)]
    steps = [(start, end, rise * number / count) for number, (start, end) in enumerate(pairwise(edges), 1)]
    site.build(finish, *(line.block((start, 0, FOOTING), (end, width, top - 2)) for start, end, top in steps))
    site.build(
        palette.CONCRETE.dyed("#f0e0c4"),
        *(line.block((start - 1, -1, top - 2), (end, width + 1, top)) for start, end, top in steps),
    )


@cache
def _ladder(height: float) -> Prop:
    return Prop(f"ladder_{height:.0f}", lambda _: fittings.ladder(height))


def ladder(site: Site, facade: Facade, along: float, height: float) -> None:
    hang(site, facade, _ladder(height), along, 0)
    site.fill(clip_of(palette.TIMBER, SurfaceFlags.LADDER), facade.block((along - 14, -5, -8), (along + 14, 0, height)))


def fence(site: Site, start: Point, end: Point, height: float = 92) -> None:
    """Chain link, which stops players but not bullets."""
    line = Facade(start, end)
    net = [
        tuple(line.point(*corner))
        for corner in [(0, 0, -8), (line.length, 0, -8), (line.length, 0, height), (0, 0, height)]
    ]
    site.draw(polygons(palette.CHAIN_LINK, [net, net[::-1]]), 3)
    posts = [
        [line.point(at, 0, -8), line.point(at, 0, height + 6)]
        for at in np.linspace(0, line.length, round(line.length / 100) + 1)
    ]
    site.draw(join(tube(palette.RUSTY_METAL, path, 1.6, capped=True) for path in np.array([*posts, net[2:]])), 2)
    site.fill(clip_of(palette.CHAIN_LINK), line.block((-2, -2, FOOTING), (line.length + 2, 2, height)))


def garden_wall(
    site: Site, finish: Finish, start: Point, end: Point, height: float = 38, openings: Openings = ()
) -> Facade:
    """Low enough to vault, unless it is given another height."""
    line = Facade(start, end)
    site.build(finish, *line.wall(height, openings, foot=FOOTING * 2))
    for stretch in line.stretches([opening for opening in openings if opening.top >= height]):
        coping(site, palette.WHITEWASH, line, (stretch[0] - 2, stretch[1] + 2), height)
        site.ledge(*line.box((stretch[0], -2, 0), (stretch[1], 18, height + 5.5)), MANTLE_OVER)
    if finish.name == palette.PLASTER.name:
        back = Facade(line.point(line.length, 16, 0), line.point(0, 16, 0))
        weather(site, line, openings, max(height, 80), grounded=True, bricks=height > 80)
        weather(site, back, [o._replace(at=line.length - o.at) for o in openings], 80, grounded=True, bricks=False)
    return line


def ruined_wall(site: Site, start: Point, end: Point, heights: list[float], hole: Opening | None = None) -> None:
    """Mud brick, whose top falls in steps through `heights` from end to end."""
    line, random = Facade(start, end), seeded(str(start))
    cuts = {*np.linspace(0, line.length, round(line.length / 17)).round(), *((hole.left, hole.right) if hole else ())}
    brushes = []
    for left, right in pairwise(sorted(cuts)):
        level = np.interp((left + right) / 2, np.linspace(0, line.length, len(heights)), heights)
        top = round((level + random.normal(0, 3.5)) / 5.6) * 5.6
        foot = hole.top if hole and hole.left <= left < hole.right else FOOTING * 2
        if top > foot + 4:
            brushes.append(line.put(extrusion([(left, foot), (right, foot), (right, top), (left, top)], Y, 0, 18)))
    site.build(palette.MUD_BRICK, *brushes)
    if hole:
        site.build(
            palette.TIMBER, line.block((hole.left - 10, -2, hole.top - 0.5), (hole.right + 10, 20, hole.top + 6))
        )


def canopy(
    site: Site,
    canvas: Finish,
    start: Point,
    end: Point,
    depth: float,
    drop: float,
    *,
    free: bool = False,
    foot: float = -8,
) -> None:
    """Canvas from the line's height outwards, on two poles, or on four if it stands `free`."""
    line = Facade(start, end, start[2])
    along, out = np.meshgrid(np.linspace(0, 1, 13), np.append(np.linspace(0, 1, 6), 1.01))
    sag = np.sin(out * np.pi) * 5 + np.abs(np.sin(along * 2 * np.pi)) * (1 + out * 3)
    height = -out * drop - sag - (out > 1) * (7 + 2.5 * np.cos(along * 12 * np.pi))
    site.draw(line.mesh(sheet(canvas, np.dstack([along * line.length, -out * depth, height]))).two_sided())
    for at in 1, line.length - 1:
        for reach, top in [(depth - 2, -drop), (0, 0)][: 1 + free]:
            x, y, z = line.point(at, -reach, top + 4)
            site.draw(tube(palette.TIMBER, [(x, y, foot), (x, y, z)], 1.8, capped=True), 2)
            site.fill(clip_of(palette.TIMBER), block((x - 2, y - 2, foot), (x + 2, y + 2, z)))


def cable(site: Site, *points: Point) -> None:
    for start, end in pairwise(points):
        site.draw(tube(palette.IRON, slack(start, end, np.linalg.norm(np.subtract(end, start)) / 18, 12), 0.6, 3), 8)


def bunting(site: Site, start: Point, end: Point, colours: list[str], size: tuple[float, float] = (13, 18)) -> None:
    """A line of pennants, or of washing if they are large."""
    length = float(np.linalg.norm(np.subtract(end, start)))
    cable(site, start, end)
    pegs, random = slack(start, end, length / 18, round(length / size[0])), seeded(str(start))
    for number, (left, right) in enumerate(pairwise(pegs[1:-1])):
        left, right = left + (right - left) * 0.1, right - (right - left) * 0.1
        fall = np.array([*random.normal(0, 2.2, 2), -size[1] * random.uniform(0.8, 1.1)])
        hem = [(left + right) / 2 + fall] if size[0] < 20 else [right + fall, left + fall]
        cloth = palette.BURLAP.dyed(colours[number % len(colours)])
        site.draw(polygons(cloth, [[tuple(corner) for corner in (left, right, *hem)]]).two_sided(), 4)


def lay(site: Site, finish: Finish, middle: Point, size: tuple[float, float], yaw: float = 0) -> None:
    """A rug or a stain on a floor."""
    flat = card(finish, (-size[0] / 2, -size[1] / 2, 0.3), (size[0], 0, 0), (0, size[1], 0))
    site.draw(flat.turned(yaw).moved(*middle))


def lantern(site: Site, origin: Point, radius: float = 330, *, rules: bool = False) -> None:
    site.place(fittings.LANTERN, origin)
    site.lamps.append(Lamp(vec3(origin), LAMPLIGHT, radius, rules=rules))


def wall_lantern(site: Site, facade: Facade, along: float, up: float = 92) -> None:
    hang(site, facade, fittings.WALL_LANTERN, along, up)
    site.lamps.append(Lamp(vec3(facade.point(along, -14, up)), LAMPLIGHT, 120))


def furnish(site: Site, prop: Prop, places: Points, z: float = 0) -> None:
    """Each place is x, y and yaw."""
    for x, y, yaw in places:
        site.place(prop, (x, y, z), yaw)


def washing(site: Site, start: Point, end: Point) -> None:
    """Sheets on a line between two posts."""
    tops = [np.add(foot, (0, 0, 92)) for foot in (start, end)]
    site.draw(join(tube(palette.TIMBER, path, 1.6, capped=True) for path in zip((start, end), tops, strict=True)), 2)
    bunting(site, tops[0], tops[1], ["#f4f0e4", "#b8483a", "#f4f0e4", "#4a78a8", "#e0b84c"], (30, 32))


def pile(site: Site, prop: Prop, origin: Point, tiers: int, along: Point) -> None:
    """Steps of crates that can be mantled, highest at `origin`."""
    mins, maxs = np.array(prop.model.mins), np.array(prop.model.maxs)
    for column in range(tiers):
        for tier in range(tiers - column):
            foot = np.add(origin, (along[0] * column, along[1] * column, tier * maxs[2]))
            site.place(prop, foot)
        site.ledge(foot + mins, foot + maxs)


def planter(site: Site, middle: Point, palm: Prop) -> None:
    x, y = middle
    sides = Facade.around((x - 40, y - 40), (x + 40, y + 40))
    site.build(
        palette.ASHLAR, *(brush for side in sides for brush in side.wall(18, foot=FOOTING, depth=(0, 9), mitred=True))
    )
    site.build(palette.SAND.dyed("#a8947c"), block((x - 31, y - 31, 0), (x + 31, y + 31, 14)))
    site.place(palm, (x, y, 14), x + y)
    for yaw, (dx, dy) in enumerate([(-18, 14), (16, 17), (10, -19), (-15, -16)]):
        site.place(plants.DRY_GRASS, (x + dx, y + dy, 14), yaw * 50)
