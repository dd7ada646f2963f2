"""The two teams' soldiers: one skeleton, in a T with its arms along Y, under two sets of kit."""

from typing import NamedTuple

import numpy as np

from iw4l_cache.records.model import HitLocation as Hit
from iw4l_cache.records.model import Model
from iw4l_converter.sample.actors import finishes
from iw4l_converter.sample.actors.finishes import CANVAS, LEATHER, METAL, POLYMER, SKIN
from iw4l_converter.sample.actors.rigging import ZERO, Joint, Skeleton
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import Mesh, Point, Points, join
from iw4l_converter.sample.tools.shapes import Y, Z, box, circle, cushion, sheet, tube

SIDES = {"le": 1, "ri": -1}  # The sign of Y.
HIP_WIDTH, SHOULDER_HEIGHT, ANKLE_HEIGHT = 3.9, 56, 3.5


def _limb_joints(side: str) -> list[Joint]:
    y, word = SIDES[side], "left" if side == "le" else "right"

    def arm(name: str, parent: str, start: float, end: float, half: float, part: str) -> Joint:
        extent = (-half, y * start, SHOULDER_HEIGHT - half), (half, y * end, SHOULDER_HEIGHT + half)
        return Joint(f"{name}_{side}", parent, (0, y * start, SHOULDER_HEIGHT), Hit[f"{word}_{part}".upper()], extent)

    def leg(name: str, parent: str, top: float, bottom: float, front: float, part: str) -> Joint:
        extent = (-3.4, y * HIP_WIDTH - 3.4, bottom), (front, y * HIP_WIDTH + 3.4, top)
        return Joint(f"{name}_{side}", parent, (0, y * HIP_WIDTH, top), Hit[f"{word}_{part}".upper()], extent)

    return [
        leg("j_hip", "pelvis", 37, 20, 3.8, "leg_upper"),
        leg("j_knee", f"j_hip_{side}", 20, ANKLE_HEIGHT, 3.4, "leg_lower"),
        leg("j_ankle", f"j_knee_{side}", ANKLE_HEIGHT, 0, 8.5, "foot"),
        arm("j_shoulder", "j_spine4", 7.5, 19, 2.8, "arm_upper"),
        arm("j_elbow", f"j_shoulder_{side}", 19, 29, 2.3, "arm_lower"),
        arm("j_wrist", f"j_elbow_{side}", 29, 34, 2, "hand"),
        Joint(f"tag_weapon_{word}", f"j_wrist_{side}", (0, y * 31.5, SHOULDER_HEIGHT)),
    ]


SKELETON = Skeleton(
    (
        Joint("tag_origin", "", ZERO),
        Joint("j_mainroot", "tag_origin", (0, 0, 38)),
        Joint("pelvis", "j_mainroot", (0, 0, 38), Hit.TORSO_LOWER, ((-5, -7.5, 33), (5, 7.5, 41))),
        Joint("j_spinelower", "j_mainroot", (0, 0, 41), Hit.TORSO_LOWER, ((-5.5, -7, 41), (6.5, 7, 46.5))),
        Joint("j_spineupper", "j_spinelower", (0, 0, 46.5), Hit.TORSO_UPPER, ((-6, -7.5, 46.5), (6.5, 7.5, 52.5))),
        Joint("j_spine4", "j_spineupper", (0, 0, 52.5), Hit.TORSO_UPPER, ((-6, -8, 52.5), (6, 8, 58.5))),
        Joint("j_neck", "j_spine4", (0, 0, 58.5), Hit.NECK, ((-2.8, -2.8, 58.5), (3, 2.8, 61))),
        Joint("j_head", "j_neck", (0, 0, 61.5), Hit.HEAD, ((-3.8, -3.6, 60.5), (4.8, 3.6, 66.5))),
        Joint("j_helmet", "j_head", (0, 0, 66.5), Hit.HELMET, ((-4.6, -4.2, 66.5), (5, 4.2, 70.5))),
        *_limb_joints("le"),
        *_limb_joints("ri"),
    )
)
HEAD_SKELETON = SKELETON.branch("j_spine4", ("j_neck", "j_head", "j_helmet"))
NEAR, FINE, COARSE = 700, 12, 6  # Where the finer mesh gives way, and how many sides each gives a limb.


class Kit(NamedTuple):
    body: str
    head: str
    hands: str
    uniform: Finish
    webbing: str
    pouches: str
    gloves: str
    badge: str
    skin: str
    masked: bool


KITS = (
    Kit(
        *("mp_body_us_army_assault_a", "head_us_army_a", "viewhands_us_army", finishes.DESERT_CAMOUFLAGE),
        *("#8d7a57", "#a08c66", "#77664a", "#3f7fd0", "#d3a381"),
        masked=False,
    ),
    Kit(
        *("mp_body_opforce_assault_a", "head_opforce_a", "viewhands_opforce", finishes.URBAN_CAMOUFLAGE),
        *("#34373a", "#4b4f45", "#38383a", "#c2362b", "#c99b7c"),
        masked=True,
    ),
)


def loft(finish: Finish, sections: Points, sides: int, squareness: float = 2) -> Mesh:
    """A smooth solid through level rings of (z, middle x, half depth, half width), the top one first."""
    z, x, depth, width = np.asarray(sections, float).T[..., None]
    ring = circle(1, sides)[np.arange(sides + 1) % sides]
    ring /= (np.abs(ring) ** squareness).sum(1, keepdims=True) ** (1 / squareness)
    grid = np.stack(np.broadcast_arrays(x + depth * ring[:, 0], width * ring[:, 1], z), -1)
    return sheet(finish, grid, closed=True)


def _pad(finish: Finish, middle: Point, half_size: Point, sides: int, squareness: float = 4) -> Mesh:
    return cushion(finish, half_size, squareness, rings=sides // 2, sides=max(sides * 2 // 3 // 4 * 4, 4)).moved(
        *middle
    )


def _trunk(kit: Kit, sides: int) -> Mesh:
    webbing, pouches, sides = CANVAS.dyed(kit.webbing), CANVAS.dyed(kit.pouches), sides + 2
    chest = [(59.6, 0, 2.4, 2.6), (58.2, -0.3, 3.5, 6.2), (56, 0, 4.3, 7.6), (51, 0.2, 4.7, 7), (46, 0.2, 4.4, 6.3)]
    waist = [(41, 0, 4.3, 6.3), (37, -0.3, 4.8, 7.2), (34, -0.3, 4.2, 6.4), (32.5, 0, 0, 0)]
    vest = [(56.8, 0, 3.6, 4), (56, 0.1, 5, 5.8), (52, 0.3, 5.7, 7.3), (47, 0.3, 5.5, 7.1), (43, 0.2, 5.2, 6.9)]
    mesh = loft(kit.uniform, chest + waist, sides, 2.5) + loft(webbing, [*vest, (42.6, 0, 4, 6)], sides, 3.2)
    mesh += loft(
        LEATHER.dyed("#35302a"), [(40.6, 0, 4.2, 6.2), (40.3, 0, 4.9, 6.9), (38.6, -0.1, 5.1, 7.3)], sides, 2.5
    )
    mesh += _pad(pouches, (-7, 0, 50.5), (2.3, 4.6, 5.6), sides)
    mesh += join(_pad(pouches, (6.3, y, 46.2), (1.1, 1.45, 2.9), sides, 6) for y in (-3.1, 0, 3.1))
    if sides > FINE:
        strap = [(4.6, 4.3, 54.5), (3, 4.3, 57.8), (0, 4.3, 59), (-3.4, 4.3, 57.9), (-5.4, 4.3, 54.5)]
        mesh += (tube(webbing, strap, 1.0) + _pad(pouches, (-1.5, 7.5, 40), (2, 1.2, 2.3), sides)).mirrored()
        mesh += join(_pad(webbing, (6.6, y, 48.4), (1.05, 1.5, 0.9), sides, 6) for y in (-3.1, 0, 3.1))
        mesh += _pad(POLYMER.dyed("#2c2e2c"), (6.1, 3.4, 52.8), (0.7, 1.1, 1.8), sides, 6)
        mesh += box(CANVAS.dyed(kit.badge), (5.4, -3.6, 52), (6.1, -0.4, 54))
        mesh += box(CANVAS.dyed(kit.badge), (-9.4, -2.2, 51), (-8.6, 2.2, 53.4))
    return SKELETON.skinned(mesh, Z, {"pelvis": 0, "j_spinelower": 41.5, "j_spineupper": 46, "j_spine4": 51}, 3)


def _leg(kit: Kit, side: str, sides: int) -> Mesh:
    boot = LEATHER.dyed("#3a3733" if kit.masked else "#7d6a4c")
    thigh = [(39.5, 0, 2.6, 2.2), (36, 0, 4.2, 3.5), (30, 0.2, 4, 3.5), (23, 0.2, 3.2, 3), (20, 0.3, 3, 2.8)]
    shin = [(17, 0, 2.9, 2.7), (13, -0.3, 3.1, 2.8), (9.5, -0.1, 2.8, 2.6), (8, 0, 1.9, 1.8)]
    shoe = [(9, 0, 2.2, 2), (5, 0.1, 2.2, 1.9), (3.4, 1, 3.5, 2), (2.3, 2.6, 5.4, 2.1), (0.8, 2.8, 5.7, 2.2)]
    sole = [(1, 2.8, 5, 1.8), (0.9, 2.8, 5.9, 2.35), (0, 2.8, 5.9, 2.35), (0, 2.8, 0, 0)]
    mesh = loft(kit.uniform, thigh + shin, sides) + loft(boot, shoe, sides, 2.6)
    mesh += loft(POLYMER.dyed("#262422"), sole, sides, 2.6)
    if sides == FINE:
        mesh += _pad(POLYMER.dyed(kit.webbing), (2.7, 0, 19.8), (1.2, 2.2, 2.8), sides, 3)
        mesh += _pad(kit.uniform, (0.3, 3.1, 28), (2.5, 1, 3), sides)
    bones = {f"j_ankle_{side}": 0, f"j_knee_{side}": 5, f"j_hip_{side}": 20, "pelvis": 37.5}
    return SKELETON.skinned(mesh.moved(y=HIP_WIDTH).scaled(1, SIDES[side], 1), Z, bones, 4)


def _arm(kit: Kit, side: str, sides: int) -> Mesh:
    def sleeve(finish: Finish, radii: dict[float, float]) -> Mesh:
        return tube(finish, [(0, y, 0) for y in radii], list(radii.values()), sides - 2)

    glove = LEATHER.dyed(kit.gloves)
    mesh = sleeve(kit.uniform, {4.9: 0.1, 5.6: 2.1, 8: 3, 12: 2.7, 17: 2.3, 19: 2.3, 22: 2.3, 27: 1.8, 27.8: 1.3})
    mesh += sleeve(glove, {27: 1.4, 30: 1.3}) + _pad(glove, (0, 31.4, 0), (1.8, 2.3, 1.5), sides, 3)
    mesh += sleeve(CANVAS.dyed(kit.badge), {11.4: 2.9, 13.8: 2.7})
    if sides == FINE:
        mesh += _pad(POLYMER.dyed(kit.webbing), (-1.8, 19, 0), (1, 2.1, 1.7), sides, 3)
    bones = {"j_shoulder_le": 0, "j_elbow_le": 19, "j_wrist_le": 29}
    if side == "ri":
        bones = {"j_wrist_ri": -40, "j_elbow_ri": -29, "j_shoulder_ri": -19}
    return SKELETON.skinned(mesh.moved(z=SHOULDER_HEIGHT).scaled(1, SIDES[side], 1), Y, bones, 3)


def _head(kit: Kit, sides: int) -> Mesh:
    skin, dark, sides = SKIN.dyed(kit.skin), POLYMER.dyed("#232426"), sides + 4
    cover = CANVAS.dyed("#2e3033") if kit.masked else skin
    skull = [(69, 0.3, 0, 0), (67.5, 0.3, 3.6, 2.9), (65, 0.4, 3.9, 3.05), (63, 0.7, 3.6, 2.85), (61.3, 1.2, 3, 2.3)]
    neck = [(60.4, 0.9, 2.9, 2.1), (60, 0, 2.2, 2.1), (57.5, -0.2, 2.4, 2.4)]
    shell = [
        (70.6, 0, 0, 0),
        (70.2, 0, 2.3, 2),
        (69, 0, 4, 3.4),
        (67.3, 0, 4.8, 4),
        (65.8, 0, 5, 4.15),
        (65.8, 0, 3, 3),
    ]
    helmet = loft(POLYMER.dyed("#43483f") if kit.masked else kit.uniform, shell, sides)
    scarf = [(60.9, -0.1, 2.6, 2.5), (60, 0.2, 3.7, 3.4), (58.6, 0.4, 4.1, 3.9), (57.2, 0.6, 3.6, 3)]
    mesh = loft(cover, skull + neck, sides) + helmet.moved(z=-66).turned(pitch=-9).moved(z=66.2)
    mesh += loft(CANVAS.dyed(kit.badge if kit.masked else "#6c6a4e"), scarf, sides)
    mesh += loft(dark, [(65.9, 0.5, 3.9, 3.1), (65.7, 0.5, 4.05, 3.25), (65.1, 0.5, 4.05, 3.25)], sides)
    lens = METAL.dyed("#c98a3a" if kit.masked else "#20262c")
    mesh += _pad(lens, (3.7, 1.3, 65), (0.85, 1.35, 0.9), sides, 3.5).mirrored()
    if sides > FINE:
        mesh += _pad(cover, (4.2, 0, 63.8), (0.75, 0.55, 0.9), 8, 2) + box(dark, (4.1, -0.8, 67.4), (5, 0.8, 68.9), 0.2)
        mesh += _pad(POLYMER.dyed(kit.webbing), (0, 3.2, 64.3), (1.3, 0.8, 1.7), sides, 3).mirrored()
        mesh += tube(dark, [(0.6, 3, 63.5), (1.9, 2.35, 61.5), (3.2, 1.2, 60.5), (3.6, 0, 60.3)], 0.25, 4).mirrored()
        if not kit.masked:
            mesh += _pad(SKIN.dyed("#9a6152"), (4, 0, 62.2), (0.3, 0.95, 0.17), 8, 2)
    height = SKELETON.positions[SKELETON.row("j_spine4"), Z]
    bones = {"j_spine4": 0, "j_neck": 58 - height, "j_head": 60 - height}
    return HEAD_SKELETON.skinned(mesh.moved(z=-height), Z, bones, 1.5).merged()


def _body(kit: Kit, sides: int) -> Mesh:
    limbs = (limb(kit, side, sides) for limb in (_leg, _arm) for side in SIDES)
    return join([_trunk(kit, sides), *limbs]).merged()


def soldier_models() -> list[Model]:
    return [
        skeleton.model(name, (NEAR, shape(kit, FINE)), shape(kit, COARSE))
        for kit in KITS
        for skeleton, name, shape in ((SKELETON, kit.body, _body), (HEAD_SKELETON, kit.head, _head))
    ]
