"""The firearms. Sights, silencers and the like are parts of each, which a variant of the weapon shows or hides."""

import numpy as np

from iw4l_converter.sample.actors.finishes import GLOW, METAL, POLYMER, WALNUT
from iw4l_converter.sample.actors.gunsmith import (
    ACTION,
    BLACK,
    BLUED,
    BRASS,
    BRIGHT,
    MAGAZINE,
    OLIVE,
    PORT,
    RECESS,
    ROOT,
    TAN,
    WORN,
    Gun,
    block,
    pipe,
    pistol_grip,
    ribs,
    rod,
    slab,
    spun,
)
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import Mesh, join
from iw4l_converter.sample.tools.shapes import box, cushion, tube

IRON_SIGHTS, RED_DOT, SILENCER, LAUNCHER = "tag_sight_on", "tag_red_dot", "tag_silencer", "tag_m203"


def _rail(start: float, end: float, z: float) -> Mesh:
    teeth = ribs(BLUED, np.arange(start + 0.1, end - 0.2, 0.45), 0.24, (z + 0.14, z + 0.26), 0.42)
    return block(BLUED, (start, end), (z - 0.1, z + 0.14), 0.36, 0) + teeth


def _silencer(start: float, z: float, radius: float = 0.72) -> Mesh:
    profile = [
        (start, 0.3),
        (start + 0.4, radius),
        (start + 5.6, radius),
        (start + 5.9, radius - 0.2),
        (start + 5.9, 0),
    ]
    return spun(BLACK, profile, z)


def _peep_sights(rear: float, front: float, base: float, line: float) -> Mesh:
    ring = pipe(BLUED, (rear, rear + 0.12), 0.24, 0.34, line) + block(
        BLUED, (rear - 0.1, rear + 0.2), (base, line - 0.3), 0.16, 0
    )
    feet = join(block(BLUED, (x - 0.5, x + 0.6), (base, base + 0.28), 0.46, 0.08) for x in (rear, front))
    ear = box(BLUED, (front - 0.2, 0.3, base), (front + 0.3, 0.38, line + 0.12))
    return ring + feet + ear.mirrored() + block(BLUED, (front, front + 0.12), (base, line), 0.04, 0)


def _red_dot(x: float, base: float, line: float) -> Mesh:
    body = pipe(BLACK, (x, x + 1.5), 0.56, 0.68, line, 18) + block(BLUED, (x - 0.2, x + 1.7), (base, line - 0.6), 0.48)
    dial = rod(BLUED, (0.62, 0.95), 0.26).turned(yaw=-90).moved(x + 0.75, 0, line)
    return body + dial + rod(GLOW.dyed("#ff2a1a"), (x + 1.3, x + 1.32), 0.028, line, 8)


def automatic(name: str, furniture: Finish, guard: float, muzzle: float, magazine: Mesh) -> Gun:
    """A family of rifles, whose hand guards and barrels end at these lengths."""
    bore, top, line = 3.6, 4.66, 5.75
    receiver = block(BLUED, (-1.6, 6.4), (2.9, 4.4), 0.62, 0.22) + block(WORN, (-1.5, 6.2), (1.6, 2.95), 0.54)
    receiver += slab(WORN, [(3.1, 1.7), (3.1, 0.3), (6.1, 0.6), (6.2, 1.7)], 0.64)
    receiver += block(RECESS, (2.4, 5.2), (3.35, 3.85), 0.635, 0) + block(BLUED, (-2.1, -1.4), (4, 4.3), 0.85, 0.08)
    receiver += join(
        rod(BRIGHT, (-0.58, 0.58), 0.13, sides=8).turned(yaw=90).moved(x, 0, 2.4) for x in (-0.9, 1.4, 5.7)
    )
    receiver += block(BLUED, (-0.3, 0.7), (2.15, 2.42), 0.66, 0.05)
    front = block(furniture, (6.4, guard), (2.55, 4.42), 0.88, 0.42)
    front += ribs(RECESS, np.arange(7.1, guard - 1.2, 1.45), 0.95, (3.35, 3.7), 0.895)
    front += rod(BLUED, (guard, muzzle - 1.6), 0.34, bore) + pipe(WORN, (muzzle - 1.8, muzzle), 0.2, 0.46, bore, 10)
    stock = rod(BLUED, (-8, -1.6), 0.56, bore) + block(furniture, (-10, -5), (2.8, 4.4), 0.76, 0.3)
    stock += slab(furniture, [(-10, 3), (-10, -0.4), (-9, -0.4), (-6, 3)], 0.5) + block(
        BLACK, (-10.5, -10), (-0.5, 4.4), 0.74
    )
    launcher = pipe(BLACK, (7.2, 16), 0.72, 0.95, 1.5) + block(BLUED, (6.3, 8.6), (0.6, 2.6), 0.7)
    return Gun(
        name,
        {
            ROOT: receiver + front + stock + _rail(-1.4, guard, 4.4) + pistol_grip(furniture),
            MAGAZINE: magazine,
            ACTION: block(BRIGHT, (3.6, 5.1), (3.42, 3.78), 0.66, 0.05),
            IRON_SIGHTS: _peep_sights(-0.6, guard - 0.9, top, line),
            RED_DOT: _red_dot(1.2, top, line),
            SILENCER: _silencer(muzzle - 1.9, bore),
            LAUNCHER: launcher,
        },
        {
            MAGAZINE: (4.7, 0, -1.6),
            ACTION: (4, 0, 3.6),
            "tag_flash": (muzzle, 0, bore),
            "tag_flash_silenced": (muzzle + 4, 0, bore),
            PORT: (4, -0.7, 3.7),
        },
        sight=(-5.6, 0, line),
        left_hand=(min(guard - 2.4, 10.5), 0, 2.95),
    )


def _curved_magazine(finish: Finish) -> Mesh:
    upper = slab(finish, [(3.35, 1), (3.5, -2), (6.05, -1.6), (5.9, 1)], 0.46, 0.08)
    lower = slab(finish, [(3.5, -2), (4.2, -4.8), (6.7, -4.1), (6.05, -1.6)], 0.46, 0.08)
    return upper + lower + slab(BLACK, [(4.05, -4.7), (4.15, -5.1), (6.9, -4.35), (6.8, -3.95)], 0.54, 0.08)


def carbine() -> Gun:
    return automatic("carbine", TAN, 14.5, 21, _curved_magazine(WORN))


def battle_rifle() -> Gun:
    return automatic("rifle", OLIVE, 18, 26, _curved_magazine(BLACK))


def submachine_gun() -> Gun:
    return automatic("smg", BLACK, 11, 13.6, slab(BLUED, [(3.9, 1), (4.3, -6), (5.8, -5.9), (5.4, 1)], 0.44, 0.08))


def pistol() -> Gun:
    bore, top = 2.55, 3.1
    frame = pistol_grip(TAN) + block(TAN, (-1.3, 5.6), (1.5, 2.1), 0.55) + rod(WORN, (3, 6.35), 0.24, bore, 10)
    frame += block(BLUED, (0.3, 1.5), (1.8, 2.02), 0.63, 0.04) + block(WORN, (-1.45, -1), (2, 2.75), 0.13, 0.04)
    slide = block(WORN, (-1.1, 6.2), (2.1, top), 0.53, 0.16) + block(RECESS, (2, 3.3), (2.75, top + 0.01), 0.3, 0)
    slide += ribs(RECESS, np.arange(-0.75, 0.6, 0.24), 0.09, (2.28, 2.9), 0.54)
    slide += box(BLUED, (-0.9, 0.1, top), (-0.6, 0.38, top + 0.24)).mirrored()
    slide += block(BLUED, (5.5, 5.9), (top, top + 0.24), 0.07, 0)
    slide += rod(GLOW.dyed("#9dffb0"), (5.48, 5.5), 0.045, top + 0.16, 8)
    magazine = slab(BLUED, [(-1.3, -2.3), (-0.1, -2.4), (0.75, 1.4), (-0.45, 1.4)], 0.4, 0.06)
    magazine += slab(BLACK, [(-1.6, -2.2), (-1.65, -2.55), (0.3, -2.78), (0.3, -2.42)], 0.58, 0.06)
    return Gun(
        "pistol",
        {ROOT: frame, ACTION: slide, MAGAZINE: magazine, SILENCER: _silencer(6.3, bore, 0.54)},
        {
            MAGAZINE: (-0.7, 0, -2.8),
            ACTION: (0, 0, 2.8),
            "tag_flash": (6.4, 0, bore),
            "tag_flash_silenced": (12.2, 0, bore),
            PORT: (2.6, -0.4, top),
        },
        hip=(15.5, -3.8, -5.6),
        sight=(-14, 0, top + 0.24),
        left_hand=(0.45, 0.45, -0.75),
        left_angles=(-8, -14, 0),
    )


def shotgun() -> Gun:
    bore, muzzle = 3.5, 24
    body = block(BLUED, (-1.4, 7), (1.6, 4.1), 0.7, 0.3) + block(RECESS, (2.6, 5.6), (2.9, 3.6), 0.715, 0)
    body += pipe(BLUED, (7, muzzle), 0.36, 0.48, bore) + rod(WORN, (7, 21.5), 0.48, 2.35)
    body += block(BLUED, (20, 20.8), (1.8, 4), 0.54, 0.2) + block(WORN, (-1, muzzle - 0.2), (3.9, 4.18), 0.16, 0)
    body += cushion(BRASS, (0.11, 0.11, 0.11), rings=4, sides=6).moved(muzzle - 0.7, 0, 4.36) + pistol_grip(WALNUT)
    body += slab(WALNUT, [(-1.3, 3.6), (-11, 2.6), (-11, -1.6), (-1.3, 1.8)], 0.68, 0.3)
    body += block(BLACK, (-11.7, -11), (-1.7, 2.7), 0.72, 0.2)
    shell = rod(POLYMER.dyed("#b23a2c"), (-0.6, 1.3), 0.36, sides=8) + rod(BRASS, (-1.1, -0.6), 0.39, sides=8)
    body += join(shell.turned(pitch=90).moved(x, 1.05, 2.8) for x in (0, 0.85, 1.7))
    pump = block(WALNUT, (10, 16.5), (1.55, 3.2), 0.86, 0.42) + ribs(
        RECESS, np.arange(11, 15.8, 0.6), 0.12, (2, 2.8), 0.87
    )
    return Gun(
        "shotgun",
        {ROOT: body, ACTION: pump, MAGAZINE: shell.moved(4.5, 0, 2.3)},
        {MAGAZINE: (4.5, 0, 2.3), ACTION: (12, 0, 2.3), "tag_flash": (muzzle, 0, bore), PORT: (4, -0.8, 3.3)},
        hip=(13, -5, -7),
        sight=(-8, 0, 4.75),
        left_hand=(12, 0, 2.4),
    )


def sniper_rifle() -> Gun:
    bore, line, muzzle = 3.4, 5.6, 31
    body = rod(BLUED, (-1.2, 8), 0.7, bore) + spun(BLUED, [(8, 0.55), (muzzle - 2.4, 0.38)], bore) + pistol_grip(OLIVE)
    body += block(WORN, (muzzle - 2.5, muzzle), (2.9, 3.9), 0.62, 0.2)
    body += ribs(RECESS, (muzzle - 2, muzzle - 1.1), 0.5, (3.15, 3.65), 0.63)
    body += slab(OLIVE, [(-1.8, 1.6), (16, 1.9), (17, 3.3), (-1.8, 3.3)], 0.92, 0.3)
    body += ribs(RECESS, np.arange(9, 15, 1.6), 1.1, (2.45, 2.8), 0.93)
    body += slab(OLIVE, [(-1.7, 3.1), (-12, 3.1), (-12, -1.4), (-9.5, -1.4), (-1.7, 1.7)], 0.66, 0.25)
    body += block(BLACK, (-10, -4.5), (3, 3.9), 0.72, 0.3) + block(BLACK, (-12.7, -12), (-1.6, 3.3), 0.72, 0.2)
    body += tube(BLUED, [(15.5, 0.6, 1.7), (23, 0.8, 2)], 0.2, capped=True).mirrored()
    eyepiece = [(-2.6, 0.68), (-3, 0.68), (-3, 0.86), (-0.6, 0.86), (0.4, 0.58)]
    scope = spun(BLACK, [*eyepiece, (6.5, 0.58), (8.4, 1.1), (11, 1.1), (11, 0.95), (10.5, 0.95)], line, 16)
    scope += rod(METAL.dyed("#1d3a4c"), (-2.7, -2.6), 0.7, line) + rod(METAL.dyed("#2a5a66"), (10.4, 10.5), 0.97, line)
    turret = rod(BLUED, (0.4, 1.2), 0.46)
    scope += join(turret.turned(yaw, pitch).moved(3.4, 0, line) for yaw, pitch in ((90, 0), (-90, 0), (0, -90)))
    scope += join(rod(WORN, (x, x + 0.7), 0.72, line) + block(WORN, (x, x + 0.7), (3.9, 5.1), 0.42) for x in (1, 5.2))
    handle = tube(BRIGHT, [(-0.6, 0, bore), (-0.7, -1.2, bore), (-0.9, -1.9, bore - 0.6)], 0.15)
    bolt = rod(BRIGHT, (-1.9, 3), 0.4, bore) + handle + cushion(BLACK, (0.38, 0.38, 0.38)).moved(-0.9, -2, bore - 0.7)
    return Gun(
        "sniper",
        {ROOT: body + scope, ACTION: bolt, MAGAZINE: block(BLUED, (3.3, 6.9), (-0.4, 2), 0.52)},
        {MAGAZINE: (5, 0, -0.2), ACTION: (-0.7, 0, bore), "tag_flash": (muzzle, 0, bore), PORT: (3, -0.8, 3.8)},
        hip=(15, -5.4, -7.6),
        sight=(-6, 0, line),
        left_hand=(10.5, 0, 2.6),
    )


def rocket() -> Mesh:
    """With the base of its warhead at the origin."""
    warhead = spun(OLIVE, [(0, 0.7), (3.4, 1.65), (5.2, 1.65), (10, 0.4)], sides=14)
    band = spun(POLYMER.dyed("#c9a22e"), [(4, 1.67), (4.6, 1.67)], sides=14)
    return warhead + band + rod(WORN, (10, 11.2), 0.36) + rod(BLUED, (-9, 0), 0.62)


def launcher() -> Gun:
    bore, line, mouth = 3, 5.3, 12
    body = spun(BLUED, [(-17, 0), (-22, 1.5), (-22, 1.7), (-17, 0.85), (mouth, 0.85), (mouth, 0)], bore, 14)
    body += spun(WALNUT, [(-13, 0.85), (-12.5, 1.25), (-2, 1.25), (-1.5, 0.85)], bore, 14)
    body += join(rod(WORN, (x, x + 0.5), radius, bore) for x, radius in ((-12, 1.3), (-3, 1.3), (mouth - 0.6, 1)))
    body += pistol_grip(WALNUT) + block(BLUED, (-1, 7.4), (1.6, 2.4), 0.45)
    body += slab(WALNUT, [(5.4, -2), (6.9, -2), (7.1, 1.7), (5.5, 1.7)], 0.58, 0.25) + _peep_sights(1, 10, 3.8, line)
    return Gun(
        "launcher",
        {ROOT: body, MAGAZINE: rocket().moved(mouth, 0, bore)},
        {MAGAZINE: (mouth + 1, 0, bore), "tag_flash": (mouth, 0, bore)},
        hip=(13, -6, -6.4),
        sight=(-5, 0, line),
        left_hand=(6.2, 0, -0.2),
        left_angles=(-10, -35, 0),
    )
