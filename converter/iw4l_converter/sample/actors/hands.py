"""The arms that a player sees. The eye is at the origin, and at rest they reach straight ahead."""

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from iw4l_cache.records.model import Model
from iw4l_converter.sample.actors.finishes import CANVAS, LEATHER, POLYMER
from iw4l_converter.sample.actors.rigging import ZERO, Joint, Motion, Skeleton, turned
from iw4l_converter.sample.actors.soldier import KITS, SIDES, Kit
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import Mesh, join
from iw4l_converter.sample.tools.shapes import X, cushion, tube

DEFAULT_HANDS = "viewmodel_base_viewhands"
UPPER_ARM, FOREARM = 14, 12.5
SHOULDERS = {"le": np.array([4, 8, -14]), "ri": np.array([-4, -9, -13])}
# From the left wrist to the middle of what the hand holds, which stands upright.
FIST = np.array([3.7, -0.45, 0.5])


def _arm_joints(side: str) -> list[Joint]:
    return [
        Joint(f"j_shoulder_{side}", "tag_torso", SHOULDERS[side]),
        Joint(f"j_elbow_{side}", f"j_shoulder_{side}", np.add(SHOULDERS[side], (UPPER_ARM, 0, 0))),
        Joint(f"j_wrist_{side}", f"j_elbow_{side}", np.add(SHOULDERS[side], (UPPER_ARM + FOREARM, 0, 0))),
    ]


SKELETON = Skeleton(
    (
        Joint("tag_view", "", ZERO),
        Joint("tag_camera", "tag_view", ZERO),
        Joint("tag_ads", "tag_view", ZERO),
        Joint("tag_torso", "tag_ads", ZERO),
        Joint("tag_weapon", "tag_torso", ZERO),
        *_arm_joints("le"),
        *_arm_joints("ri"),
        Joint("tag_knife_attach", "j_wrist_le", SHOULDERS["le"] + (UPPER_ARM + FOREARM, 0, 0) + FIST),
    )
)


def grasp(motion: Motion, side: str, point: ArrayLike, axes: np.ndarray) -> None:
    """Close a hand around a point. An arm that is too short stretches."""
    wrist = np.asarray(point) - turned(FIST * (1, SIDES[side], 1), axes)
    limb = f"j_shoulder_{side}", f"j_elbow_{side}", f"j_wrist_{side}"
    motion.reach(limb, wrist, (0, SIDES[side] * 0.6, -1), (0, 0, -1))
    motion.place(limb[2], axes, wrist)


def _left_fist(kit: Kit) -> Mesh:
    """Around the Z axis, with the palm on the side of +Y."""
    glove, armour = LEATHER.dyed(kit.gloves), POLYMER.dyed("#33322f")

    def digit(path: ArrayLike, radius: float) -> Mesh:
        return tube(glove, np.asarray(path), radius * np.array([1.1, 1.12, 1, 1.02, 0.92, 0.8, 0.1]), 8, capped=True)

    mesh = cushion(glove, (2, 0.68, 1.75), 2.8, 8, 12).turned(yaw=16).moved(-1.35, 1, -0.3)
    mesh += cushion(glove, (1.3, 0.95, 1), 2, 6, 8).moved(-2.1, 0.2, 0.45)
    for z, curl in ((1.02, 150), (0.16, 172), (-0.68, 168), (-1.48, 148)):
        around = np.radians(95 - curl * np.array([0, 0.2, 0.45, 0.68, 0.88, 0.98, 1.03]))
        reach = np.array([1.4, 1.55, 1.5, 1.42, 1.28, 1.22, 1.2])
        mesh += digit(np.stack([np.cos(around) * reach, np.sin(around) * reach, np.full(7, z)], 1), 0.43)
        mesh += cushion(armour, (0.42, 0.22, 0.34), 3, 4, 8).moved(0.1, 1.85, z)
    thumb = [(-2.3, 0, 0.6), (-1.7, -0.75, 0.95), (-1.05, -1.15, 1.2), (-0.5, -1.25, 1.4), (0, -1.2, 1.6)]
    return mesh + digit([*thumb, (0.3, -1.15, 1.7), (0.48, -1.12, 1.75)], 0.5)


def _arm(kit: Kit, side: str) -> Mesh:
    def sleeve(finish: Finish, radii: dict[float, float]) -> Mesh:
        return tube(finish, [(x, 0, 0) for x in radii], list(radii.values()), 14)

    start, wrist = SHOULDERS[side][X], UPPER_ARM + FOREARM
    folds = {
        0: 2.5,
        10: 2.3,
        14: 2.2,
        17: 2.15,
        19: 2,
        20: 2.1,
        21.2: 1.8,
        22.2: 1.92,
        23.4: 1.6,
        24.2: 1.66,
        24.5: 1.2,
    }
    mesh = sleeve(kit.uniform.spanning(14), folds)
    mesh += sleeve(LEATHER.dyed(kit.gloves), {24: 1.25, 25.5: 1.16, 26.5: 1.12, 27.4: 1.2, 28.2: 0.9})
    mesh += sleeve(CANVAS.dyed("#33322f"), {24.9: 1.15, 25: 1.32, 25.8: 1.28, 25.9: 1.1})
    bones = {f"j_shoulder_{side}": 0, f"j_elbow_{side}": start + UPPER_ARM, f"j_wrist_{side}": start + wrist}
    fist = _left_fist(kit).moved(*FIST).moved(wrist).scaled(1, SIDES[side], 1).moved(*SHOULDERS[side])
    return SKELETON.skinned(mesh.moved(*SHOULDERS[side]), X, bones, 2) + fist.bound(SKELETON.row(f"j_wrist_{side}"))


def hand_models() -> list[Model]:
    models = [SKELETON.model(kit.hands, join(_arm(kit, side) for side in SIDES).merged()) for kit in KITS]
    return [*models, replace(models[0], name=DEFAULT_HANDS)]
