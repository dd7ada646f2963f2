"""Things that stand about. Each has its foot at the origin and its front towards +X."""

from functools import partial

import numpy as np

from iw4l_cache.records.model import PhysicsPreset
from iw4l_converter.sample.art.palette import (
    BURLAP,
    CARPET,
    CLAY,
    CONCRETE,
    IRON,
    MUD_BRICK,
    PAINTED_METAL,
    PAINTED_PLANKS,
    PLANKS,
    RUBBER,
    RUSTY_METAL,
    STEEL,
    TIMBER,
)
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import Mesh, join
from iw4l_converter.sample.tools.models import Prop
from iw4l_converter.sample.tools.noise import seeded
from iw4l_converter.sample.tools.paint import mix
from iw4l_converter.sample.tools.shapes import X, Y, box, cushion, lathe, prism, sheet, tube

LIGHT_METAL = PhysicsPreset("sample_can", 4, 0.35, 0.5, 1, 0.8, "physics_metal")
POTTERY = PhysicsPreset("sample_pot", 8, 0.15, 0.7, 0.7, 0.6, "physics_ceramic")
PRESETS = LIGHT_METAL, POTTERY


def _around(mesh: Mesh, count: int = 4) -> Mesh:
    return join(mesh.turned(turn * 360 / count) for turn in range(count))


def crate(finish: Finish, size: float, near: bool) -> Mesh:
    half = size / 2
    body = box(finish, (0.8 - half, 0.8 - half, 0), (half - 0.8, half - 0.8, size - 0.4))
    if not near:
        return body
    batten = TIMBER
    side = box(batten, (half - 4, half - 4, 0), (half, half, size))
    side += join(box(batten, (half - 3, 4 - half, z), (half, half - 4, z + 4)) for z in (0, size - 4))
    brace = [(4 - half, 4), (9 - half, 4), (half - 4, size - 4), (half - 9, size - 4)]
    return body + _around(side + prism(batten, brace, X, half - 1, half - 0.1))


def drum(finish: Finish, near: bool) -> Mesh:
    if not near:
        return lathe(finish, [(13, 0), (13, 40), (0, 40)], 8)
    hoops = [point for z in (13, 27) for point in ((12.6, z - 1.2), (13.3, z), (12.6, z + 1.2))]
    profile = [
        (13.2, 0),
        (13.2, 1),
        (12.6, 1.2),
        *hoops,
        (12.6, 39),
        (13.2, 39),
        (13.2, 40),
        (12.2, 40),
        (12.2, 39),
        (0, 39),
    ]
    return lathe(finish, profile, 16) + lathe(IRON, [(1.6, 39), (1.6, 40), (0, 40)], 6).moved(8)


def _fuel_drum(near: bool) -> Mesh:
    band = lathe(PAINTED_METAL.dyed("#e8d9a8"), [(12.75, 17), (12.75, 23)], 16)
    return drum(PAINTED_METAL.dyed("#b8321f"), near) + (band if near else Mesh())


def _burst_drum(_: bool) -> Mesh:
    turn = np.linspace(0, 2 * np.pi, 13)
    tops = np.resize(seeded("burst").uniform(10, 26, 12), 13)
    rings = [
        np.column_stack([r * np.cos(turn), r * np.sin(turn), z])
        for r, z in [(10 + tops / 3, tops), (13, tops / 2), (13, turn * 0)]
    ]
    return sheet(RUSTY_METAL.dyed("#807870"), rings, closed=True).two_sided()


def _brazier(near: bool) -> Mesh:
    return lathe(RUSTY_METAL, [(13, 0), (13, 36), (12, 36), (12, 28), (0, 28)], 14 if near else 8)


def _jar(height: float, belly: float, near: bool) -> Mesh:
    outline = [(0.45, 0), (0.8, 0.2), (1, 0.48), (0.88, 0.7), (0.5, 0.86), (0.42, 0.93), (0.55, 1), (0.4, 1), (0, 0.8)]
    return lathe(CLAY, np.multiply(outline if near else outline[::2], (belly, height)), 12 if near else 6)


def _sandbags(near: bool) -> Mesh:
    cloth = BURLAP.dyed("#c2ad84")
    if not near:
        return prism(cloth, [(-9, 0), (9, 0), (6, 40), (-6, 40)], Y, -46, 46)
    random, bag = seeded("sandbags"), cushion(cloth, (9, 13, 4.6), 3.2, 4, 8)
    return join(
        bag.turned(*random.normal(0, 4, 3))
        .moved(random.normal(0, 0.8), y, 3.5 + row * 6.7)
        .tinted(mix("#ad9a74", "#d1bf98", random.random()))
        for row in range(6)
        for y in ((-23, 0, 23, -40, 40) if row % 2 else (-35, -12, 12, 35))[: 3 if row == 5 else 5]
    )


def _sacks(near: bool) -> Mesh:
    sack = cushion(BURLAP, (10, 16, 6), 2.8, *((6, 10) if near else (3, 6)))
    return sack.moved(-10, 0, 5) + sack.turned(8).moved(10, 2, 5) + sack.turned(75, 4).moved(0, 0, 15).tinted("#d8c39a")


def tyre(sides: int) -> Mesh:
    """Lying flat, around the origin."""
    return lathe(
        RUBBER,
        [(8.5, -3), (10, -4.5), (14, -4.5), (15.5, -3), (15.5, 3), (14, 4.5), (10, 4.5), (8.5, 3), (8.5, -3)],
        sides,
    )


def _tyres(near: bool) -> Mesh:
    return join(
        tyre(14 if near else 6).moved(x, y, 4.5 + 9 * row)
        for row, (x, y) in enumerate([(0, 0), (2, 1), (-1, 2), (1, -1)])
    )


def _pallet(_: bool) -> Mesh:
    bearers = join(box(TIMBER, (-24, y - 2, 0), (24, y + 2, 4)) for y in (-18, 0, 18))
    return bearers + join(box(PLANKS, (x - 3, -20, 4), (x + 3, 20, 5)) for x in np.linspace(-21, 21, 6))


def table(half_x: float, half_y: float, height: float, _: bool) -> Mesh:
    legs = join(
        box(TIMBER, (x - 1.3, half_y - 5, 0), (x + 1.3, half_y - 2.4, height - 2)) for x in (3 - half_x, half_x - 3)
    )
    return box(PLANKS, (-half_x, -half_y, height - 2), (half_x, half_y, height), 0.6) + legs.mirrored()


def _shelves(near: bool) -> Mesh:
    random = seeded("shelves")
    mesh = box(PLANKS, (-8, 30, 0), (8, 32, 76)).mirrored()
    for z in 6, 28, 50, 72:
        mesh += box(PLANKS, (-8, -30, z), (8, 30, z + 1.5))
        for y in np.linspace(-22, 22, 4) if near else ():
            tin = box(
                PAINTED_METAL.dyed(random.choice(["#b8894a", "#557a8c", "#8a4a3a"])),
                (-4, -4, 0),
                (4, 4, random.uniform(7, 14)),
            )
            mesh += (tin if random.random() < 0.5 else _jar(random.uniform(9, 15), 5, False)).moved(0, y, z + 1.5)
    return mesh


def _produce(colour: str, near: bool) -> Mesh:
    """A basket of fruit."""
    skin, random = STEEL.dyed(colour), seeded(colour)
    basket = lathe(BURLAP.dyed("#b08d54"), [(7, 0), (10.5, 6), (11, 7), (9.6, 7)], 10 if near else 6)
    heap = lathe(skin, [(10, 5.5), (6, 8), (0, 9.5)], 6)
    fruit = cushion(skin, (2.2, 2.2, 2.1), 2, 3, 5)
    for number in range(22 if near else 0):
        radius, turn = 8.2 * np.sqrt(number / 22), number * 2.4
        heap += fruit.moved(radius * np.cos(turn), radius * np.sin(turn), 11 - radius**2 / 20 + random.normal(0, 0.4))
    return basket + heap


def _stall(near: bool) -> Mesh:
    wares = zip((-36, -12, 12, 36), ("#f08c1c", "#8fa832", "#c23a22", "#e8c23c"), strict=True)
    front = box(PAINTED_PLANKS.dyed("#6f9c9a"), (15, -48, 3), (16, 48, 31))
    return (
        table(18, 50, 33, near)
        + front
        + join(_produce(colour, near).turned(0, 10).moved(2, y, 34) for y, colour in wares)
    )


def _cart(near: bool) -> Mesh:
    rim = lathe(TIMBER, [(18, -1.2), (21, -1.2), (21, 1.2), (18, 1.2), (18, -1.2)], 16 if near else 8)
    wheel = (
        (rim + _around(box(TIMBER, (0, -0.9, -0.8), (19, 0.9, 0.8)), 10 if near else 4))
        .turned(roll=90)
        .moved(0, 27, 21)
    )
    side = box(PAINTED_PLANKS.dyed("#b06a48"), (-36, 21, 2), (36, 23, 16)) + box(TIMBER, (-36, 16, -3), (84, 19, 0))
    bed = box(PLANKS, (-36, -22, 0), (36, 22, 2)) + side.mirrored() + _sacks(near).moved(-8, 0, 2)
    return wheel.mirrored() + bed.turned(0, 16).moved(z=26)


def _barrier(_: bool) -> Mesh:
    foot = prism(CONCRETE, [(-13, 0), (13, 0), (13, 4), (5, 15), (-5, 15), (-13, 4)], Y, -48, 48)
    return foot + prism(CONCRETE, [(-5, 15), (5, 15), (3.6, 39), (2.6, 40), (-2.6, 40), (-3.6, 39)], Y, -48, 48)


def _rubble(_: bool) -> Mesh:
    random, brick = seeded("rubble"), box(MUD_BRICK, (-6.5, -3.5, 0.6), (6.5, 3.5, 5))
    places = random.normal(0, 17, (18, 2))
    return join(
        brick.turned(random.uniform(0, 180), *random.normal(0, 16, 2)).moved(x, y, max(6 - np.hypot(x, y) / 3, -1))
        for x, y in places
    )


def _rolled_rugs(_: bool) -> Mesh:
    return join(
        tube(CARPET, [(12, y, 0), (4, y + lean, 62)], 4.5, 8, capped=True) for y, lean in [(-11, 3), (0, -1), (10, -3)]
    )


def _bucket(_: bool) -> Mesh:
    return lathe(STEEL.dyed("#9a9c98"), [(0, 0), (4.5, 0), (6, 11), (5.6, 11), (4.2, 0.6), (0, 0.6)], 10)


def _jerrycan(_: bool) -> Mesh:
    paint = PAINTED_METAL.dyed("#68744a")
    return box(paint, (-7, -3.2, 0), (7, 3.2, 16), 1.4) + tube(
        paint, [(-5, 0, 16), (-4, 0, 18.5), (2, 0, 18.5), (3, 0, 16)], 0.6, 4
    )


CRATE = Prop("crate_wood", partial(crate, PLANKS, 44), near=1500, blocks=True)
SMALL_CRATE = Prop("crate_small", partial(crate, PAINTED_PLANKS.dyed("#7c8a62"), 28), near=1200, blocks=True)
BLUE_DRUM = Prop("drum_blue", partial(drum, PAINTED_METAL.dyed("#3d6d94")), near=900, blocks=True)
RUSTY_DRUM = Prop("drum_rusty", partial(drum, RUSTY_METAL), near=900, blocks=True)
FUEL_DRUM = Prop("com_barrel_benzin", _fuel_drum, near=1500, blocks=True)
BURST_DRUM = Prop("com_barrel_piece", _burst_drum)
BRAZIER = Prop("drum_brazier", _brazier, near=900, blocks=True)
JAR = Prop("jar_tall", partial(_jar, 34, 11), near=900, blocks=True)
SANDBAGS = Prop("sandbag_wall", _sandbags, near=2000, blocks=[((-9, -47, 0), (9, 47, 41))])
SACKS = Prop("sacks", _sacks, near=800, blocks=[((-18, -14, 0), (18, 14, 16))])
TYRES = Prop("tyre_stack", _tyres, near=900, blocks=True)
PALLET = Prop("pallet", _pallet)
TABLE = Prop("table", partial(table, 18, 32, 31), blocks=True)
BENCH = Prop("bench", partial(table, 7, 32, 17), blocks=True)
SHELVES = Prop("shelves", _shelves, near=900, blocks=True)
STALL = Prop("market_stall", _stall, near=1300, blocks=[((-18, -50, 0), (18, 50, 36))])
ORANGES = Prop("basket_oranges", partial(_produce, "#f08c1c"), near=700)
CART = Prop("hand_cart", _cart, near=1200, blocks=[((-36, -28, 0), (36, 28, 44))])
BARRIER = Prop("concrete_barrier", _barrier, blocks=[((-8, -48, 0), (8, 48, 40))])
RUBBLE = Prop("rubble_bricks", _rubble, cull_distance=2400)
ROLLED_RUGS = Prop("rugs_rolled", _rolled_rugs)
POT = Prop("pot_small", partial(_jar, 14, 7), near=600, physics_preset=POTTERY.name)
BUCKET = Prop("bucket", _bucket, physics_preset=LIGHT_METAL.name)
JERRYCAN = Prop("jerrycan", _jerrycan, physics_preset=LIGHT_METAL.name)
