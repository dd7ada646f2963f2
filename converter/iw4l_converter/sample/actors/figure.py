"""Poses a soldier from a few handles: hips, feet, chest, head and hands."""

from typing import Any, NamedTuple

import numpy as np

from iw4l_cache.space import axes_from_angles
from iw4l_converter.sample.actors.rigging import FRAME_RATE, ZERO, Motion, inverse, turned, vectors
from iw4l_converter.sample.actors.soldier import ANKLE_HEIGHT, HIP_WIDTH, SIDES

Handle = Any  # Three numbers, or three for each frame. Angles are pitch, yaw and roll.


class Hold(NamedTuple):
    """Where the hands are, from the middle of the chest, in the axes that the soldier aims along."""

    right: Handle
    left: Handle
    gun: Handle = ZERO

    def moved(self, right: Handle = ZERO, left: Handle = ZERO, gun: Handle = ZERO) -> "Hold":
        return Hold(np.add(self.right, right), np.add(self.left, left), np.add(self.gun, gun))


class Figure(NamedTuple):
    """In model space. `aiming` is the chest's angles at which the hold points straight ahead."""

    hips: Handle
    pelvis: Handle
    left_foot: Handle
    right_foot: Handle
    chest: Handle = (8, -28, 0)
    aiming: Handle = (8, -28, 0)
    head: Handle = (2, 0, 0)
    left_sole: Handle = (0, 0, 0)
    right_sole: Handle = (0, -45, 0)
    knees_apart: float = 0.25


STANDING = Figure((-1.5, 0, 35.6), (4, -30, 0), (6, 5.5, ANKLE_HEIGHT), (-8, -6, ANKLE_HEIGHT))
CROUCHING = Figure(
    (-6, 0, 17), (24, -22, 0), (7, 6, ANKLE_HEIGHT), (-12, -4, 6.5), right_sole=(48, -20, 0), head=(4, 0, 0)
)
PRONE = Figure(
    *((-15, 0, 5.4), (88, 0, 0), (-48, 10, 4.5), (-49, -8, 4.5)),
    chest=(62, -6, 0),
    aiming=(62, -6, 0),
    head=(8, 0, 0),
    left_sole=(115, 0, -45),
    right_sole=(115, 0, 45),
    knees_apart=3,
)


def pose(motion: Motion, figure: Figure, hold: Hold) -> None:
    pelvis_angles, chest_angles = np.asarray(figure.pelvis, float), np.asarray(figure.chest, float)
    spine = [pelvis_angles + (chest_angles - pelvis_angles) * share for share in (0, 0.35, 0.7, 1)]
    others = (
        (chest_angles + figure.head) / 2,
        figure.head,
        figure.aiming,
        figure.left_sole,
        figure.right_sole,
        hold.gun,
    )
    pelvis, lower, upper, chest, neck, head, aiming, *soles, gun = axes_from_angles(
        np.broadcast_arrays(*spine, *others)
    )
    motion.place("j_mainroot", pelvis, figure.hips)
    for bone, axes in (("j_spinelower", lower), ("j_spineupper", upper), ("j_spine4", chest), ("j_neck", neck)):
        motion.place(bone, axes)
    motion.place("j_head", head)

    for (side, y), foot, sole in zip(SIDES.items(), (figure.left_foot, figure.right_foot), soles, strict=True):
        knee = turned((1, y * figure.knees_apart, 0.3), pelvis)
        motion.reach((f"j_hip_{side}", f"j_knee_{side}", f"j_ankle_{side}"), foot, knee, (1, 0, 0))
        motion.place(f"j_ankle_{side}", sole)

    origin, aim = motion.world("j_spine4")[0], inverse(aiming) @ chest
    for side, word, hand in (("le", "left", hold.left), ("ri", "right", hold.right)):
        limb = f"j_shoulder_{side}", f"j_elbow_{side}", f"tag_weapon_{word}"
        motion.reach(limb, origin + turned(hand, aim), turned((-0.3, SIDES[side] * 0.7, -1), aim), (-1, 0, 0))
    motion.place("tag_weapon_right", gun @ aim)


class Gait(NamedTuple):
    speed: float  # Inches a second.
    seconds: float  # For two steps.
    planted: float  # The share of that time for which a foot is on the ground.
    lift: float
    height: float
    lean: float


def striding(motion: Motion, gait: Gait, heading: float) -> tuple[Figure, np.ndarray]:
    """Moving along `heading` while aiming ahead, and the root motion that keeps planted feet still."""
    way = axes_from_angles((0, heading, 0))[0]
    legs = {90: 50, -90: -70}.get(int(heading), -12)  # The hips turn into a sidestep.
    across = axes_from_angles((0, legs, 0))[1]
    distance = gait.speed * motion.frames / FRAME_RATE
    feet, soles = [], []
    for y, offset in ((1, 0), (-1, 0.5)):
        phase = (motion.time + offset) % 1
        swing = np.clip((phase - gait.planted) / (1 - gait.planted), 0, 1)
        overshoot = 0.35 * swing * (1 - swing) * (2 * swing - 1) / gait.planted
        ahead = 0.45 - np.minimum(phase / gait.planted, 1) + swing * swing * (3 - 2 * swing) + overshoot
        lift = np.sin(swing**0.8 * np.pi)
        position = way * (ahead * distance * gait.planted)[:, None] + across * y * HIP_WIDTH * 0.9
        feet.append(position + vectors(-2, 0, ANKLE_HEIGHT + lift * gait.lift))
        soles.append(vectors(lift * (1 - swing) * gait.lift * (2 if abs(heading) > 90 else 8), legs + y * 5))
    twist = motion.wave(1, 0.25)
    figure = STANDING._replace(
        hips=vectors(-2, 0, gait.height + motion.wave(2, -0.25 - gait.planted) * gait.lift * 0.09),
        pelvis=vectors(gait.lean, legs - twist * 7),
        chest=np.add(STANDING.chest, vectors(motion.wave(2) * 1.2, twist * 2)),
        left_foot=feet[0],
        right_foot=feet[1],
        left_sole=soles[0],
        right_sole=soles[1],
        knees_apart=0.1,
    )
    return figure, way * distance * motion.time[:, None]
