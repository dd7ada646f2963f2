"""The pickup truck, and the objectives of the game modes. They bear the names that the game's rules expect."""

from functools import partial
from itertools import pairwise

import numpy as np

from iw4l_converter.sample.art.clutter import crate, tyre
from iw4l_converter.sample.art.palette import (
    BURLAP,
    DARK_GLASS,
    GLOW,
    IRON,
    PAINTED_METAL,
    PAINTED_PLANKS,
    RUSTY_METAL,
    STEEL,
)
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import Mesh, join
from iw4l_converter.sample.tools.models import Prop
from iw4l_converter.sample.tools.shapes import Y, box, hull_loops, lathe, polygons, prism, rectangle, sheet, tube

AXLES = -58, 62
HALF_WIDTH = 35


def _flank(paint: Finish) -> Mesh:
    """The left side below the waist, cut out over the wheels."""
    sill = [(-98, 22), (-80, 18), (-72, 34), (-44, 34), (-36, 16), (40, 16), (48, 34), (76, 34), (84, 18), (94, 20)]
    panels = [
        prism(paint, [(x0, z0), (x1, z1), (x1, 38), (x0, 38)], Y, HALF_WIDTH - 5, HALF_WIDTH)
        for (x0, z0), (x1, z1) in pairwise(sill)
    ]
    flares = (
        tube(IRON, [(x + dx, HALF_WIDTH, z) for dx, z in [(-22, 17), (-14, 34), (14, 34), (22, 17)]], 1.5, 4)
        for x in AXLES
    )
    return join(panels) + join(flares) + box(paint, (-98, HALF_WIDTH - 4, 38), (-22, HALF_WIDTH, 48), 1.2)


def _cab(paint: Finish, glazed: bool) -> Mesh:
    waist, roof = (-20, -33.5, 44, 33.5), (-17, -28, 25, 28)
    low, high = ([(x, y, z) for x, y in rectangle(*outline)] for outline, z in ((waist, 48), (roof, 68)))
    pillars = join(tube(paint, [foot, head], 2, 5) for foot, head in zip(low, high, strict=True))
    top = box(paint, (-19, -30, 67), (27, 30, 71), 4)
    inside = polygons(DARK_GLASS, hull_loops([low, high])) if glazed else box(IRON, (-16, -28, 48), (-9, 28, 58), 2)
    return box(paint, (-22, -HALF_WIDTH, 38), (46, HALF_WIDTH, 49), 2) + pillars + top + inside


def _pickup(paint: Finish, whole: bool, near: bool) -> Mesh:
    bonnet = prism(paint, [(45, 37), (95, 37), (94, 43), (88, 46), (45, 49)], Y, -HALF_WIDTH, HALF_WIDTH, 1.5)
    floor = box(IRON, (-96, -30, 17), (93, 30, 35)) + box(paint, (-99, -32, 24), (-96, 32, 48), 1)
    hub = lathe(
        STEEL.dyed("#a8a49a") if whole else paint,
        [(9, 0), (9, 4), (7.5, 4), (6, 2), (2.5, 4), (0, 4)],
        12 if near else 6,
    )
    wheel = (tyre(16 if near else 8) + hub if whole else hub).turned(roll=-90)
    side = _flank(paint) + join(wheel.moved(x, 30.5, 15.5) for x in AXLES)
    bumpers = join(box(STEEL.dyed("#77756f"), (x - 3, -36, 18), (x + 3, 36, 24), 2) for x in (-100, 96))
    mesh = floor + bonnet + _cab(paint, whole) + side.mirrored() + bumpers
    if not whole:
        return mesh.turned(0, 1.5, 3).moved(z=-7)
    return mesh + _brightwork() if near else mesh


def _brightwork() -> Mesh:
    grille = join(box(STEEL, (93, -19, z), (94.6, 19, z + 1)) for z in (26, 29, 32, 35))
    lamps = box(STEEL.dyed("#fff4d0"), (93, 21, 28), (95, 32, 36), 1) + box(
        STEEL.dyed("#b02818"), (-99.6, 29, 32), (-97, 35.3, 44)
    )
    mirror = box(IRON, (37, 36, 50), (39, 43, 56), 0.8) + box(IRON, (-12, 35, 43), (-5, 35.8, 44.5))
    stripe = box(PAINTED_METAL.dyed("#b2452c"), (-96, 34, 39.5), (84, 35.2, 42))
    seams = join(box(IRON, (x, 34, 18), (x + 0.5, 35.25, 48)) for x in (-21, 36))
    return grille + (lamps + mirror + stripe + seams).mirrored()


def _cache(paint: Finish, _: bool) -> Mesh:
    """A stack of ammunition cases."""
    case = crate(paint, 24, True).scaled(1.25, 2.4, 0.8)
    return case.moved(-15.5) + case.moved(15.5, 2) + case.turned(5).moved(-8, 0, 19.2)


def _burnt_cache(_: bool) -> Mesh:
    plank = box(PAINTED_PLANKS.dyed("#2c2824"), (-26, -4, 0), (26, 4, 1.5))
    return join(
        plank.turned(turn * 67, turn * 13 % 30 - 15).moved(turn * 7 % 30 - 15, turn * 11 % 36 - 18, 5)
        for turn in range(12)
    )


def _suitcase(_: bool) -> Mesh:
    charges = join(tube(BURLAP.dyed("#b5523a"), [(x, -8, 5), (x, 3, 5)], 1.5, 6, capped=True) for x in (-4, -0.5, 3))
    return box(IRON, (-7, -10, 0), (7, 10, 4), 1) + charges + box(GLOW.dyed("#ff4030"), (-3, 5, 4), (3, 8, 5))


def _flag(colour: str, _: bool) -> Mesh:
    fly, drop = np.meshgrid(np.linspace(0, 1, 9), np.linspace(0, 1, 4))
    cloth = np.dstack([np.sin(fly * 8 + drop) * fly * 4, fly * 44, 108 - drop * 28 - fly**2 * 7])
    mast = lathe(IRON, [(9, 0), (9, 2), (1, 4), (0.8, 110), (1.6, 111), (0, 113)], 8)
    return mast + sheet(BURLAP.dyed(colour), cloth).two_sided()


_TRUCK = [((-100, -35, 0), (98, 35, 47)), ((-20, -32, 47), (34, 32, 70))]
PICKUP = Prop(
    "vehicle_pickup", partial(_pickup, PAINTED_METAL.dyed("#e6e0d0").spanning(130), True), near=1800, blocks=_TRUCK
)
WRECK = Prop(
    "vehicle_pickup_destroyed", partial(_pickup, RUSTY_METAL.dyed("#9a8c80").spanning(70), False), blocks=_TRUCK
)
BOMB_TARGET = Prop("com_bomb_objective", partial(_cache, PAINTED_PLANKS.dyed("#66734a")))
BOMBED_TARGET = Prop("com_bomb_objective_d", _burnt_cache)
SUITCASE = Prop("prop_suitcase_bomb", _suitcase, stops_shots=False)
FLAG = Prop("prop_flag_neutral", partial(_flag, "#ffffff"), stops_shots=False)
