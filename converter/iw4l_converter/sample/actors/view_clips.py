"""The first-person animations of each weapon, by the key under which the weapon names them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from iw4l_cache.records.animation import Animation
from iw4l_cache.space import axes_from_angles
from iw4l_converter.sample.actors import hands
from iw4l_converter.sample.actors.gunsmith import ACTION, MAGAZINE, Gun
from iw4l_converter.sample.actors.rigging import ZERO, Motion, Skeleton, turned, vectors

Keys = Mapping[float, Any]
Clips = Iterator[tuple[str, Animation]]

# Offsets of a gun from the hip: position, then pitch, yaw and roll.
REST = (0, 0, 0, 0, 0, 0)
STOWED = (-3, -1, -11, 38, 18, -10)
CARRIED = (0.5, 0, 1.2, 7, 38, -24)
TILTED = (1, 1, 2.2, -14, 16, 30)
OUT_OF_SIGHT = (-4, 8, -17)  # From a gun, where the left hand fetches things.
RIGHT_ANGLES = (-8, 6, 0)

# Notetracks, which are also the names of their sounds.
MAGAZINE_OUT, MAGAZINE_IN, CHAMBER = "weap_clipout_plr", "weap_clipin_plr", "weap_chamber_plr"
SHELL_IN, PIN = "weap_shell_in_plr", "weap_pin_plr"
NOTES = (MAGAZINE_OUT, MAGAZINE_IN, CHAMBER, SHELL_IN, PIN)


@dataclass(frozen=True, eq=False)
class Animator:
    """Makes the clips of one gun. An `ending` tells a second set apart, such as those of an akimbo hand."""

    gun: Gun
    ending: str = ""
    one_hand: str = ""  # The side that holds it alone.
    upright: tuple[float, ...] = REST  # How a thing that is no gun sits in the fist.

    @cached_property
    def skeleton(self) -> Skeleton:
        return hands.SKELETON.carrying(self.gun.skeleton, "tag_weapon")

    def clip(
        self,
        key: str,
        seconds: float,
        gun: Keys | np.ndarray,
        *,
        left: Keys | None = None,
        right: Keys | None = None,
        parts: Mapping[str, Keys] | None = None,
        notes: Mapping[str, float] | None = None,
    ) -> tuple[str, Animation]:
        """`gun` holds offsets from the hip; the others hold offsets from their places on the gun."""
        motion = Motion(self.skeleton, seconds)
        offsets = gun if isinstance(gun, np.ndarray) else motion.curve(gun)
        mirror = np.array([1, -1, 1, 1, -1, -1] if self.one_hand == "le" else [1] * 6)
        position, angles = np.hsplit((offsets + np.array([*self.gun.hip, *ZERO])) * mirror, 2)
        axes = axes_from_angles(angles)
        held = axes_from_angles(self.upright[3:]) @ axes
        motion.place("tag_weapon", held, position + turned(self.upright[:3], axes))
        for bone, path in (parts or {}).items():
            motion.shift(bone, motion.curve(path))
        for side, keys, place, turn in (
            ("ri", right, ZERO, RIGHT_ANGLES),
            ("le", left, self.gun.left_hand, self.gun.left_angles),
        ):
            if self.one_hand:
                place, turn = ZERO if side == self.one_hand else (-14, 0, -30), RIGHT_ANGLES * mirror[3:]
                keys = keys if side == self.one_hand else None
            point = np.add(place, motion.curve(keys) if keys else 0)
            hands.grasp(motion, side, position + turned(point, axes), axes_from_angles(turn) @ axes)
        name = f"viewmodel_{self.gun.name}{self.ending}_{key.removesuffix('Anim').lower()}"
        moving = [*hands.SKELETON.below("tag_torso"), *(bone for bone in (MAGAZINE, ACTION) if bone in self.gun.parts)]
        return key, motion.clip(name, moving, looping=key in ("idleAnim", "sprintLoopAnim"), notes=notes)

    def handling(self) -> Clips:
        """What every weapon does."""
        time = Motion(self.skeleton, 3)
        yield self.clip("idleAnim", 3, np.outer(time.wave(), (0, 0, 0.04, 0.15, 0, 0.2)))
        yield self.clip("raiseAnim", 0.5, {0: STOWED, 0.75: (0, 0, 0.2, -1.5, 0, 1), 1: REST})
        yield self.clip("dropAnim", 0.4, {0: REST, 1: STOWED})
        yield self.clip("sprintInAnim", 0.3, {0: REST, 1: CARRIED})
        yield self.clip("sprintOutAnim", 0.3, {0: CARRIED, 1: REST})
        time = Motion(self.skeleton, 0.6)
        swing = np.outer(time.wave(), (0, 1.3, 0, 0, 5, 4)) + np.outer(time.wave(2), (0, 0, 0.45, 2, 0, 0))
        yield self.clip("sprintLoopAnim", 0.6, swing + CARRIED)

    def shooting(self, kick: float, cycling: float = 0) -> Clips:
        """`cycling` is how far a shot throws the action back."""
        seconds = 0.17 + kick * 0.1
        parts = {ACTION: {0: ZERO, 0.2: (-cycling, 0, 0), 0.55: ZERO}} if cycling else {}
        for key, recoil in (("fireAnim", (-1, 0, 0.1, -2.2, 0, 0.6)), ("adsFireAnim", (-0.55, 0, 0, -0.35, 0, 0))):
            yield self.clip(key, seconds, {0: REST, 0.18: np.multiply(recoil, kick), 1: REST}, parts=parts)

    def aiming(self) -> Clips:
        centred = -np.add(self.gun.hip, self.gun.sight)
        for key, start, end in (("adsUpAnim", ZERO, centred), ("adsDownAnim", centred, ZERO)):
            motion = Motion(hands.SKELETON, 0.3)
            motion.shift("tag_ads", motion.curve({0: start, 1: end}))
            yield (key, motion.clip(f"viewmodel_{self.gun.name}_{key.removesuffix('Anim').lower()}", ["tag_ads"]))

    def changing_magazine(self, way_out: tuple[float, float, float] = (0.5, 0, -5)) -> Clips:
        """The left hand draws the magazine, fetches another and seats it; an empty gun is then cocked."""
        to_magazine = np.subtract(self.gun.tags[MAGAZINE], self.gun.left_hand)
        path = {0.2: ZERO, 0.3: way_out, 0.42: OUT_OF_SIGHT, 0.5: OUT_OF_SIGHT, 0.64: way_out, 0.72: ZERO}
        left = {0.05: ZERO, **{time: to_magazine + offset for time, offset in path.items()}, 0.92: ZERO}
        jolted = np.add(TILTED, (0, 0, 0.5, -3, 0, 3))
        gun = {0: REST, 0.18: TILTED, 0.7: TILTED, 0.74: jolted, 0.8: TILTED, 1: REST}
        if self.one_hand:
            gun = {0: REST, 0.25: STOWED, 0.75: STOWED, 1: REST}
        notes = {MAGAZINE_OUT: 0.22, MAGAZINE_IN: 0.7}
        yield self.clip("reloadAnim", 2, gun, left=left, parts={MAGAZINE: path}, notes=notes)
        if ACTION in self.gun.parts:
            parts = {MAGAZINE: path, ACTION: {0: (-1.2, 0, 0), 0.82: (-1.2, 0, 0), 0.85: ZERO}}
            yield self.clip("reloadEmptyAnim", 2.4, gun, left=left, parts=parts, notes=notes | {CHAMBER: 0.82})

    def working_action(self, by_right_hand: bool) -> Clips:
        """A pump or a bolt, between shots."""
        stroke = {0.25: ZERO, 0.45: (-3, 0, 0), 0.55: (-3, 0, 0), 0.75: ZERO}
        to_handle = np.add(self.gun.tags[ACTION], (0, -2.4, -0.6))
        right = {0: ZERO, **{time: to_handle + offset for time, offset in stroke.items()}, 1: ZERO}
        hand = {"right": right} if by_right_hand else {"left": stroke}
        for key, sway in (
            ("rechamberAnim", (-0.4, 0, 0.4, -4, 2, -7)),
            ("adsRechamberAnim", (-0.3, 0, -0.1, 0, 0, -2)),
        ):
            yield self.clip(
                key, 0.7, {0: REST, 0.45: sway, 1: REST}, parts={ACTION: stroke}, notes={CHAMBER: 0.3}, **hand
            )

    def loading_shells(self) -> Clips:
        to_port = np.subtract(self.gun.tags[MAGAZINE], self.gun.left_hand) - (0, 0, 1)
        below, away = (-1.5, 0, -2), (-4, 4, -9)
        yield self.clip("reloadStartAnim", 0.4, {0: REST, 1: TILTED}, left={0: ZERO, 1: to_port + away})
        path = {0: away, 0.4: below, 0.6: ZERO}
        left = {time: to_port + offset for time, offset in (path | {1: away}).items()}
        gun = {0.4: TILTED, 0.6: np.add(TILTED, (0.4, 0, 0.2, -1, 0, 0)), 0.9: TILTED}
        yield self.clip("reloadAnim", 0.55, gun, left=left, parts={MAGAZINE: path}, notes={SHELL_IN: 0.5})
        yield self.clip("reloadEndAnim", 0.5, {0: TILTED, 1: REST}, left={0: to_port + away, 0.8: ZERO})

    def throwing(self) -> Clips:
        cocked, hurled = (-13, -5, 4, -40, 0, 0), (9, 3, 2, 35, 0, 0)
        shown = (-1, 3, 1, 0, 15, -10)
        yield self.clip("holdFireAnim", 0.6, {0: STOWED, 0.35: shown, 0.55: shown, 1: cocked}, notes={PIN: 0.45})
        yield self.clip("fireAnim", 0.4, {0: cocked, 0.3: hurled, 0.8: (2, 3, -16, 70, 0, 0)})


def knife_slash() -> Animation:
    """Serves every weapon: the gun drops away, and the left hand sweeps across."""
    motion = Motion(hands.SKELETON, 0.7)
    gun = motion.curve({0: (14, -5, -7.4), 0.15: (8, -8, -20), 0.7: (8, -8, -20), 1: (14, -5, -7.4)})
    axes = axes_from_angles(vectors(motion.curve({0: 0, 0.15: 30, 0.7: 30, 1: 0})))
    motion.place("tag_weapon", axes, gun)
    hands.grasp(motion, "ri", gun, axes)
    sweep = {0: (12, 13, -3), 0.14: (21, 3, -1.5), 0.3: (18, -9, -4), 0.6: (12, -4, -18), 1: (12, 4, -20)}
    turn = {0: (0, 30, 60), 0.14: (0, -10, 75), 0.3: (10, -50, 85), 0.6: (40, -50, 85)}
    hands.grasp(motion, "le", motion.curve(sweep), axes_from_angles(motion.curve(turn)))
    motion.shift("tag_knife_attach", ZERO, (-65, 0, 0))
    return motion.clip("viewmodel_knife_slash", hands.SKELETON.below("tag_torso"))
