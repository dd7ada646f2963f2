"""mp_large: a town on a grid, built as the village is, with the counts of a large retail map."""

from collections import Counter
from functools import cache

import numpy as np
from msgspec.structs import replace

from iw4l_converter.sample.art import clutter, machines, palette, plants
from iw4l_converter.sample.retail.stock import Stock, kind_of
from iw4l_converter.sample.tools.facade import Facade
from iw4l_converter.sample.tools.mesh import ALPHA, Mesh, Point, join
from iw4l_converter.sample.tools.models import Prop
from iw4l_converter.sample.tools.noise import ramp, seeded
from iw4l_converter.sample.tools.shapes import box, lathe
from iw4l_converter.sample.tools.site import Site
from iw4l_converter.sample.tools.terrain import terrain, without
from iw4l_converter.sample.village import ground, monuments, objectives, outskirts, works
from iw4l_converter.sample.village.atmosphere import VILLAGE
from iw4l_converter.sample.village.houses import FLOOR, SOUTH, STOREY, WEST, House, archway, door, gap, window
from iw4l_converter.sample.village.plan import AFTERNOON, closed_house

TOWN = replace(
    VILLAGE,
    name="mp_large",
    title="Large Town",
    description="As large as a retail map.",
    effects=(),
    sounds=(),
    minimap="compass_map_mp_large",
)
STATIC_MODELS, MODEL_KINDS = 4000, 150
PLOTS, PLOT = 10, 640  # Along each side, and the side of one.
REACH = PLOTS * PLOT // 2 + 160
STREET_PROPS = [
    *(
        clutter.CRATE,
        clutter.SMALL_CRATE,
        clutter.BLUE_DRUM,
        clutter.RUSTY_DRUM,
        clutter.JAR,
        clutter.SACKS,
        clutter.BRAZIER,
        clutter.POT,
        plants.DRY_GRASS,
        plants.REEDS,
        plants.PEBBLES,
    ),
    *(clutter.TYRES, clutter.PALLET, clutter.ORANGES, clutter.RUBBLE, plants.SHRUB, plants.YOUNG_PALM, plants.PALMS[1]),
]


def town() -> Site:
    site = Site(
        TOWN.name, AFTERNOON, ((-REACH, -REACH, -64), (REACH, REACH, 380)), (palette.PANE, palette.CRACKED_PANE)
    )
    objectives.worldspawn(site)
    _ground(site)
    middles = (np.indices((PLOTS, PLOTS)).reshape(2, -1).T - (PLOTS - 1) / 2) * PLOT
    random = seeded("plots")
    for middle in middles:
        _plot(site, middle, random)
    for side in Facade.around((-REACH, -REACH), (REACH, REACH)):
        outskirts.rampart(site, side.point(side.length, 0, 0), side.origin)
    outskirts.enclose(site, (-REACH, -REACH), (REACH, REACH))
    _objectives(site)
    stock = Stock()
    site.drawn = [drawn._replace(part=stock.refinished(drawn.part)) for drawn in site.drawn]
    _furnish_streets(site, middles)
    return site


def _height(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return (
        1.5
        + np.tanh(ground.swell(x, y, 240)) * 1.5
        + ramp(np.maximum(abs(x), abs(y)), REACH, 9000) * (300 + ground.swell(x, y, 3000) * 150)
    )


def _footing(x: float, y: float) -> Point:
    return x, y, float(_height(np.array(float(x)), np.array(float(y))))


def _ground(site: Site) -> None:
    inner, outer = np.arange(-REACH, REACH + 1, 40), np.arange(-14, 15) * REACH / 3
    land = terrain(palette.GROUND, inner, inner, _height)
    site.ground(
        land.edited(ALPHA, lambda vertices: ramp(ground.swell(vertices[:, 0], vertices[:, 1], 400), -1, 1)), 0.7
    )
    site.draw(without(terrain(palette.GROUND, outer, outer, _height), (-REACH, -REACH), (REACH, REACH)), 12)


def _plot(site: Site, middle: np.ndarray, random: np.random.Generator) -> None:
    mins, maxs = middle - (190, 160), middle + np.array([190, 160])
    wash, kind = outskirts.WASHES[random.integers(len(outskirts.WASHES))], random.random()
    if kind < 0.55:
        top = closed_house(site, mins, maxs, wash, random.choice([150, 190]), (SOUTH, WEST)).top
        works.canopy(
            site, palette.RED_CANVAS, (mins[0] + 10, mins[1] - 1, 122), (mins[0] + 190, mins[1] - 1, 122), 70, 20
        )
        site.draw(_pavilion().moved(middle[0], middle[1], top), 3)
        monuments.dome(site, (*middle, top + 108), 84)
    else:
        house = House(site, mins, maxs, wash)
        house.storey(
            south=[], east=[archway(160)], north=[window(100, glazed=True), door(280)], west=[door(90), window(220)]
        )
        house.roof(gaps={SOUTH: gap(246)}, beams=())
        works.stairs(
            site,
            wash,
            (mins[0] + 4, mins[1] - 64, FLOOR),
            (mins[0] + 212, mins[1] - 64, FLOOR + STOREY),
            64,
            landing=84,
        )
        works.lantern(site, (*middle, 92), rules=True)


@cache
def _pavilion() -> Mesh:
    """A ring of turned columns, which gives the map most of its triangles."""
    up = np.linspace(0, 1, 15)
    column = lathe(palette.ASHLAR, np.column_stack([5 + 2 * np.cos(up * 4 * np.pi) - up, up * 84]), 14)
    ring = join(column.merged().moved(84).turned(yaw) for yaw in range(0, 360, 22))
    cornice = lathe(palette.MOSAIC, [(0, 84), (94, 84), (94, 108), (0, 108)], 24)
    return ring + cornice + box(palette.FLOOR_TILES, (-100, -100, 0), (100, 100, 3))


def _objectives(site: Site) -> None:
    crossings = [(x * PLOT, y * PLOT, (x + 2 * y) % 4 * 90) for x in range(-3, 4) for y in range(-3, 4) if (x + y) % 2]
    objectives.place_spawns(site, crossings, {"allies": (-4 * PLOT, 0, 0), "axis": (4 * PLOT, 0, 180)}, _footing)
    for label, x in ("_a", -2), ("_b", 0), ("_c", 2):
        objectives.place_flag(site, label, _footing(x * PLOT, 0))
    for label, y in ("_a", 1), ("_b", -1):
        objectives.place_bomb_site(site, label, _footing(PLOT, y * PLOT))
    objectives.place_bomb(site, _footing(-3.6 * PLOT, 0))
    objectives.place_screens(site, REACH + 100, ((-1280, -1280, 460), (8, 45, 0)))
    site.probes += [(x * PLOT, y * PLOT, 90) for x in (-4, 0, 4) for y in (-4, 0, 4)]
    for x, y in (-1, 1), (2, -2), (2, 2), (-2, -2):
        site.script_model(machines.PICKUP, _footing(x * PLOT, y * PLOT), destructible_type="vehicle_pickup")
        site.script_model(clutter.FUEL_DRUM, _footing(x * PLOT, y * PLOT + 70), targetname="explodable_barrel")
    site.scripted += [machines.WRECK, clutter.BURST_DRUM]


def _furnish_streets(site: Site, middles: np.ndarray) -> None:
    """Fills up to the wanted counts, beside the houses, where nothing bars a door or a street."""
    used = Counter(placed.prop for placed in site.placements)
    count = MODEL_KINDS - len(used)
    kinds: list[Prop] = [kind_of(STREET_PROPS[number % len(STREET_PROPS)], number) for number in range(count)]
    spots = [(x, y) for x in (-216, -178, -16, 22, 60, 140, 178, 216) for y in (186, 222)]  # North.
    spots += [(x, y) for x in (216, 252) for y in (-186, -140, -96, 96, 140)]
    spots += [(x, y) for x in (140, 178) for y in (-186, -222)] + [(-216, 140), (-252, 140), (-252, 186)]
    random = seeded("streets")
    places = random.permutation((middles[:, None] + spots).reshape(-1, 2))[: STATIC_MODELS - used.total()]
    for number, ((x, y), z) in enumerate(zip(places, _height(*places.T), strict=True)):
        site.place(kinds[number % count], (x, y, z), int(random.integers(24)) * 15)
