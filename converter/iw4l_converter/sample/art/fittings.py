"""Things fixed to buildings. Those for a wall have the wall at X = 0, and stand out along +X."""

from functools import partial

import numpy as np

from iw4l_converter.sample.art.palette import (
    BLUE_BOARDS,
    DARK_GLASS,
    GLOW,
    GREEN_BOARDS,
    IRON,
    PAINTED_METAL,
    PLANKS,
    RUSTY_METAL,
    STEEL,
    TIMBER,
    WHITEWASH,
)
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import Mesh, join
from iw4l_converter.sample.tools.models import Prop
from iw4l_converter.sample.tools.shapes import Y, box, lathe, prism, tube

WINDOW_WIDTH, WINDOW_HEIGHT = 48, 54
POLE_HEIGHT = 290


def _frame(finish: Finish, half: float, height: float, back: float, front: float) -> Mesh:
    rails = join(box(finish, (back, 2.5 - half, z), (front, half - 2.5, z + 2.5)) for z in (0, height - 2.5))
    return rails + box(finish, (back, half - 2.5, 0), (front, half, height)).mirrored()


def _leaf(finish: Finish, width: float, height: float, near: bool) -> Mesh:
    """A door or a shutter, hinged on the Z axis."""
    ledges = join(box(finish, (1.2, 1, z), (2, width - 1, z + 3)) for z in (height * 0.14, height * 0.8) if near)
    return box(finish, (0, 0, 0), (1.2, width, height)) + ledges


def _shutters(finish: Finish, near: bool) -> Mesh:
    """Thrown open, with the window's frame. The origin is the middle of the sill."""
    half = WINDOW_WIDTH / 2
    leaf = _leaf(finish, half - 1, WINDOW_HEIGHT, near)
    leaves = leaf.turned(-7).moved(0.5, half) + leaf.turned(-19).moved(0.5, half).scaled(1, -1, 1)
    return leaves + _frame(finish, half, WINDOW_HEIGHT, -10, -6)


def _barred_window(near: bool) -> Mesh:
    """One with no room behind it."""
    bars = join(box(IRON, (1.5, y - 0.35, 2), (2.2, y + 0.35, 40)) for y in np.linspace(-9, 9, 4) if near)
    sill = box(WHITEWASH, (0, -19, -3), (5, 19, 0)) + box(TIMBER, (0, -21, 42), (3.5, 21, 46))
    return box(DARK_GLASS, (0, -14, 1), (0.5, 14, 41)) + _frame(BLUE_BOARDS, 16, 42, 0, 2.6) + sill + bars


def _closed_door(finish: Finish, near: bool) -> Mesh:
    knob = lathe(IRON, [(1.6, 0), (1.6, 1.6), (0, 2)], 6).turned(0, 90).moved(1.4, 3, 42)
    step = box(WHITEWASH, (0, -30, -6), (9, 30, 4), 1) + box(TIMBER, (0, -34, 92), (5, 34, 99))
    return (_leaf(finish, 23, 88, near).moved(0.2, 0.3, 3) + knob).mirrored() + _frame(TIMBER, 26, 93, 0, 3.5) + step


def _balcony(near: bool) -> Mesh:
    """A wooden bay with a lattice."""
    posts = join(box(TIMBER, (19, y - 1.2, 22), (21, y + 1.2, 62)) for y in np.linspace(-33, 33, 7 if near else 3))
    brackets = prism(TIMBER, [(0, 0), (20, 0), (0, -20)], Y, 26, 29).mirrored()
    roof = prism(PLANKS, [(0, 62), (27, 62), (27, 64), (0, 73)], Y, -39, 39)
    return (
        box(PLANKS, (0, -35, 0), (22, 35, 24)) + box(DARK_GLASS, (0, -33, 24), (18, 33, 62)) + posts + brackets + roof
    )


def _lantern(drop: float, near: bool) -> Mesh:
    """Around its flame at the origin, hanging by `drop` of chain."""
    cap = lathe(IRON, [(0, 4), (5.4, 4), (1.4, 8), (0.5, 9), (0.3, drop)], 6) + lathe(
        IRON, [(0, -7), (3.2, -5), (0, -5)], 6
    )
    ribs = join(tube(IRON, [(3, 0, -5), (4.4, 0, 4)], 0.35, 3).turned(30 + turn * 60) for turn in range(6 * near))
    return lathe(GLOW, [(2.8, -5), (4.2, 4)], 6) + cap + ribs


def _wall_lantern(near: bool) -> Mesh:
    return _lantern(12, near).moved(14) + tube(IRON, [(0, 0, 2), (4, 0, 11), (10, 0, 14), (16, 0, 12)], 0.6, 4)


def _work_lamp(_: bool) -> Mesh:
    shade = lathe(PAINTED_METAL.dyed("#4c6b58"), [(10, -1), (7, 4), (2, 6), (0.4, 8), (0.4, 30)], 12).two_sided()
    return shade + lathe(GLOW, [(0, -2.5), (2.6, -1), (2.6, 2), (1, 4)], 8)


def _air_conditioner(_: bool) -> Mesh:
    fan = lathe(IRON, [(8, 0), (8, 0.4), (0, 0.4)], 12) + lathe(STEEL, [(2, 0.4), (2, 0.9), (0, 0.9)], 8)
    body = box(PAINTED_METAL.dyed("#d8d4c6"), (1, -16, 0), (14, 16, 22), 1)
    return (
        body
        + fan.turned(0, 90).moved(14, -4, 11)
        + prism(RUSTY_METAL, [(0, 0), (14, 0), (0, -9)], Y, 11, 12).mirrored()
    )


def _dish(_: bool) -> Mesh:
    bowl = lathe(PAINTED_METAL, [(0, 0), (9, 1), (17, 4)], 14).two_sided() + tube(
        IRON, [(16, 0, 4), (1, 0, 18)], 0.5, 4
    )
    return bowl.turned(0, 55).moved(2, 0, 44) + tube(RUSTY_METAL, [(0, 0, 0), (0, 0, 44)], 1.2, 5)


def _water_tank(near: bool) -> Mesh:
    legs = join(box(RUSTY_METAL, (15, 15, 0), (17.5, 17.5, 26)).turned(yaw) for yaw in range(0, 360, 90))
    profile = [(0, 26), (25, 26), (25, 44), (25.8, 45), (25, 46), (25, 68), (6, 76), (6, 78), (0, 78)]
    return lathe(PAINTED_METAL.dyed("#c9cec9"), profile, 16 if near else 8) + legs


def _aerial(_: bool) -> Mesh:
    rods = join(tube(IRON, [(x, -14 + x / 4, 104), (x, 14 - x / 4, 104)], 0.45, 3) for x in range(-16, 20, 8))
    return tube(IRON, [(0, 0, 0), (0, 0, 110)], 0.8, 4) + tube(IRON, [(-18, 0, 104), (18, 0, 104)], 0.6, 3) + rods


def _pole(_: bool) -> Mesh:
    pins = join(lathe(STEEL, [(1.5, 0), (1.5, 4), (0, 5)], 5).moved(0, y, POLE_HEIGHT - 5) for y in (-24, 24))
    arm = box(TIMBER, (-2, -30, POLE_HEIGHT - 9), (2, 30, POLE_HEIGHT - 5))
    return tube(TIMBER, [(0, 0, -10), (0, 0, POLE_HEIGHT + 12)], (5.5, 4), 7, capped=True) + arm + pins


def ladder(height: float) -> Mesh:
    rungs = join(tube(TIMBER, [(3, -11, z), (3, 11, z)], 1.1, 5) for z in np.arange(12, height, 13))
    return box(TIMBER, (1, 10, -4), (5, 12.5, height + 22)).mirrored() + rungs


def _beam_ends(_: bool) -> Mesh:
    """Three of the poles that carry a roof, over 96 inches of wall."""
    return join(
        tube(TIMBER, [(-1, y, 0), (reach, y, sag)], 3, 6, capped=True)
        for y, reach, sag in [(-32, 15, 0), (0, 18, -0.6), (32, 13, 0.4)]
    )


BLUE_SHUTTERS = Prop("shutters_blue", partial(_shutters, BLUE_BOARDS), near=900)
GREEN_SHUTTERS = Prop("shutters_green", partial(_shutters, GREEN_BOARDS), near=900)
BARRED_WINDOW = Prop("window_barred", _barred_window, near=1500)
BLUE_DOOR = Prop("door_blue", partial(_closed_door, BLUE_BOARDS), near=1200)
BROWN_DOOR = Prop("door_brown", partial(_closed_door, PLANKS), near=1200)
BALCONY = Prop("balcony_wood", _balcony, near=2500)
LANTERN = Prop("lantern_hanging", partial(_lantern, 36), near=700, casts_shadow=False)
WALL_LANTERN = Prop("lantern_wall", _wall_lantern, near=700, casts_shadow=False)
WORK_LAMP = Prop("work_lamp", _work_lamp, casts_shadow=False)
AIR_CONDITIONER = Prop("air_conditioner", _air_conditioner)
DISH = Prop("satellite_dish", _dish)
WATER_TANK = Prop("water_tank", _water_tank, near=1500, blocks=True)
AERIAL = Prop("aerial", _aerial, stops_shots=False)
POLE = Prop("utility_pole", _pole, blocks=[((-5, -5, 0), (5, 5, POLE_HEIGHT))])
BEAM_ENDS = Prop("beam_ends", _beam_ends)
