"""The soldiers' animations. Those named pb_ move the whole body, and those named pt_ the arms alone."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from iw4l_cache.records.animation import Animation
from iw4l_converter.sample.actors.figure import CROUCHING, PRONE, STANDING, Figure, Gait, Hold, pose, striding
from iw4l_converter.sample.actors.rigging import ZERO, Motion, vectors
from iw4l_converter.sample.actors.soldier import SKELETON

WHOLE_BODY = SKELETON.names[1:]
ARMS = SKELETON.below("j_shoulder_le", "j_shoulder_ri")


class Grip(NamedTuple):
    """How a kind of weapon is held: at the ready, down its sights, and lying."""

    ready: Hold
    sighted: Hold
    lying: Hold


# By the ending of their clips' names.
GRIPS = {
    "": Grip(
        Hold((9.5, -5.5, -1.5), (18, -4.8, 0.8)),
        Hold((9, -3.4, 3.2), (17.5, -2.8, 5.4)),
        Hold((13, -3.5, -1), (20, -2.8, 1)),
    ),
    "_pistol": Grip(
        Hold((15, -3.5, 1), (14.6, -2, 0)), Hold((18, -2, 7), (17.6, -0.5, 6)), Hold((21, -1, 0), (20.5, 0.5, -1))
    ),
    "_RPG": Grip(
        Hold((9, -6.5, 2.5), (15, -6, 2.5)), Hold((9, -5.5, 3.5), (15, -5, 3.5)), Hold((13, -6, 0), (19, -5.5, 0))
    ),
}
RIFLE = GRIPS[""]
HEADINGS = {"forward": 0, "back": 180, "left": 90, "right": -90}
GAITS = {
    "pb_combatrun_{}_loop": Gait(175, 0.67, 0.29, 11, 34, 12),
    "pb_stand_shoot_walk_{}": Gait(75, 0.8, 0.5, 3.5, 34.4, 6),
    "pb_crouch_run_{}": Gait(105, 0.67, 0.42, 4.5, 21.5, 42),
}
SPRINT = Gait(285, 0.53, 0.24, 15, 33.5, 20)
CRAWLS = {"": (1, 0), "_back": (-1, 0), "_left": (0, 1), "_right": (0, -1)}
CRAWL_DISTANCE = 28
MANTLE_HEIGHTS = (57, 51, 45, 39, 33, 27, 21)
MANTLE_REACH, VAULT_REACH, VAULT_DROP = 16, 31, 18
LADDER_STEP = 12


def body_clips() -> list[Animation]:
    clips = [clip for ending, grip in GRIPS.items() for clip in _with_grip(ending, grip)]
    return [*clips, *_jumps(), *_climbs(), *_mantles(), *_deaths(), *_arm_actions()]


def _whole(name: str, motion: Motion, figure: Figure, hold: Hold, travel: np.ndarray | None = None) -> Animation:
    """A loop of the whole body."""
    pose(motion, figure, hold)
    return motion.clip(name, WHOLE_BODY, looping=True, travel=travel)


def _once(name: str, motion: Motion, figure: Figure, hold: Hold, travel: np.ndarray | None = None) -> Animation:
    pose(motion, figure, hold)
    return motion.clip(name, ARMS if name.startswith("pt_") else WHOLE_BODY, travel=travel)


def _eased(motion: Motion, keys: dict[float, Figure]) -> Figure:
    """Through whole figures."""
    handles = zip(*(figure[:-1] for figure in keys.values()), strict=True)
    curves = (motion.curve(dict(zip(keys, values, strict=True))) for values in handles)
    return Figure._make([*curves, keys[0].knees_apart])


def _eased_hold(motion: Motion, keys: dict[float, Hold]) -> Hold:
    return Hold._make(motion.curve(dict(zip(keys, values, strict=True))) for values in zip(*keys.values(), strict=True))


def _with_grip(ending: str, grip: Grip) -> Iterator[Animation]:
    for name, figure, hold in (
        ("pb_stand_alert", STANDING, grip.ready),
        ("pb_stand_ads", STANDING._replace(head=(9, 0, 7)), grip.sighted),
        ("pb_crouch_alert", CROUCHING, grip.ready),
        ("pb_crouch_ads", CROUCHING._replace(head=(9, 0, 7)), grip.sighted),
        ("pb_prone_aim", PRONE, grip.lying),
    ):
        motion = Motion(SKELETON, 2)
        breathing = figure._replace(chest=np.add(figure.chest, vectors(motion.wave() * 0.7)))
        yield _whole(name + ending, motion, breathing, hold)

    for pattern, gait in GAITS.items():
        for direction, heading in HEADINGS.items():
            motion = Motion(SKELETON, gait.seconds)
            figure, travel = striding(motion, gait, heading)
            hold = grip.sighted if "shoot" in pattern else grip.ready
            yield _whole(pattern.format(direction) + ending, motion, figure, hold, travel)

    for stance, figure, hold in (
        ("stand", STANDING, grip.ready),
        ("crouch", CROUCHING, grip.ready),
        ("prone", PRONE, grip.lying),
        ("ads", STANDING, grip.sighted),
    ):
        motion = Motion(SKELETON, 0.2)
        kick = motion.curve({0: 0, 0.2: 1, 1: 0})[:, None]
        recoil = hold.moved(kick * (-1.2, 0, 0.2), kick * (-1.2, 0, 0.7), kick * (-4, 0, 0))
        yield _once(f"pt_{stance}_shoot{ending or '_auto'}", motion, figure, recoil)

    for stance, figure, hold in (("stand", STANDING, grip.ready), ("prone", PRONE, grip.lying)):
        motion = Motion(SKELETON, 2)
        tilted = hold.moved((-1, 1.5, 0), gun=(-14, 10, 20))
        at_gun = tilted._replace(left=np.add(tilted.right, (4, 2, -1.5)))
        at_pouch = tilted._replace(left=(6, 2, -6))
        keys = {0: hold, 0.15: at_gun, 0.35: at_pouch, 0.45: at_pouch, 0.65: at_gun, 0.8: at_gun, 1: hold}
        yield _once(f"pt_reload_{stance}{ending or '_auto'}", motion, figure, _eased_hold(motion, keys))
    yield from _sprint_and_crawls(ending, grip)


def _sprint_and_crawls(ending: str, grip: Grip) -> Iterator[Animation]:
    motion = Motion(SKELETON, SPRINT.seconds)
    figure, travel = striding(motion, SPRINT, 0)
    pumping = figure._replace(chest=vectors(24, motion.wave(1, 0.25) * 12), aiming=(24, 0, 0), head=(6, 0, 0))
    carried = Hold((7, -5, -6), (11, 3, -1.5), (-18, 58, 0)) if not ending else grip.ready.moved(gun=(-20, 0, 0))
    yield _whole(f"pb_sprint{ending}", motion, pumping, carried, travel)

    for direction, (x, y) in CRAWLS.items():
        motion = Motion(SKELETON, 1)
        push = motion.wave()
        crawling = PRONE._replace(
            pelvis=np.add(PRONE.pelvis, vectors(0, push * -7)),
            left_foot=np.add(PRONE.left_foot, vectors(7 + push * 7, push * 2)),
            right_foot=np.add(PRONE.right_foot, vectors(7 - push * 7, push * 2)),
        )
        hold = grip.lying.moved(vectors(push * 2 - 1), vectors(push * 2 - 1), vectors(0, 12 + push * 6))
        travel = vectors(x, y) * CRAWL_DISTANCE * motion.time[:, None]
        yield _whole(f"pb_prone_crawl{direction}{ending}", motion, crawling, hold, travel)


def _jumps() -> Iterator[Animation]:
    dipped = STANDING._replace(hips=(-3, 0, 28), pelvis=(20, -30, 0))
    for gait, front, back in (("stand", (5, 5, 13), (-7, -5, 10)), ("run", (12, 4, 14), (-17, -4, 15))):
        aloft = STANDING._replace(left_foot=front, right_foot=back, left_sole=(15, 0, 0), right_sole=(50, -25, 0))
        for phase, keys in (("takeoff", {0: STANDING, 0.7: aloft}), ("land", {0: STANDING, 0.3: dipped, 1: STANDING})):
            motion = Motion(SKELETON, 0.4)
            yield _once(f"pb_{gait}jump_{phase}", motion, _eased(motion, keys), RIFLE.ready)


def _climbs() -> Iterator[Animation]:
    for name, way in (("pb_climbup", 1), ("pb_climbdown", -1)):
        motion = Motion(SKELETON, 0.6)
        step = motion.wave(way) * LADDER_STEP / 2
        figure = Figure(
            *((1, 0, 36), ZERO, vectors(10, 4, 11 + step), vectors(10, -4, 11 - step)),
            chest=vectors(4, 0, step * 0.6),
            aiming=ZERO,
            head=(-15 * way, 0, 0),
            right_sole=ZERO,
        )
        hold = Hold(vectors(11, -7, 9 + step), vectors(11, 7, 9 - step), (-80, 0, 0))
        yield _whole(name, motion, figure, hold, vectors(z=motion.time * 4 * LADDER_STEP * way))


def _mantles() -> Iterator[Animation]:
    tucked = CROUCHING._replace(hips=(-4, 0, 24), chest=(42, -10, 0), left_foot=(8, 6, 10), right_foot=(-14, -5, 4))
    pushing = Hold((12, -9, -2), (13, 8, -4), (-45, 10, 0))
    for height in MANTLE_HEIGHTS:
        motion = Motion(SKELETON, 0.3 + height / 100)
        travel = vectors(motion.curve({0.4: 0, 1: MANTLE_REACH}), 0, motion.curve({0: 0, 0.8: height}))
        figure = _eased(motion, {0: STANDING, 0.6: tucked, 1: CROUCHING})
        hold = _eased_hold(motion, {0: RIFLE.ready, 0.3: pushing, 0.7: pushing, 1: RIFLE.ready})
        yield _once(f"mp_mantle_up_{height}", motion, figure, hold, travel)
    for level in ("high", "mid", "low"):
        motion = Motion(SKELETON, 0.4)
        travel = vectors(motion.time * VAULT_REACH, 0, motion.curve({0.4: 0, 1: -VAULT_DROP}))
        figure = _eased(motion, {0: CROUCHING, 0.4: tucked, 1: STANDING})
        yield _once(f"mp_mantle_over_{level}", motion, figure, RIFLE.ready, travel)


def _deaths() -> Iterator[Animation]:
    on_back = Figure(
        *((-16, 0, 5.2), (-88, 0, 0), (15, 9, 3), (10, -8, 3)),
        chest=(-84, 0, 4),
        aiming=ZERO,
        head=(-92, 0, 25),
        left_sole=(-60, 20, 0),
        right_sole=(-45, -30, 0),
    )
    on_face = PRONE._replace(hips=(14, 0, 5.4), left_foot=(-19, 9, 4.5), right_foot=(-15, -9, 4.5))
    on_face = on_face._replace(chest=(86, 0, 0), aiming=ZERO, head=(88, 0, 0))
    reeling = STANDING._replace(hips=(-9, 0, 27), pelvis=(-8, -10, 0), chest=(-22, -8, 0), head=(-30, 0, 0))
    sitting = on_back._replace(hips=(-15, 0, 7), pelvis=(-45, 0, 0), chest=(-35, 0, 0), head=(-10, 0, 0))
    kneeling = CROUCHING._replace(hips=(5, 0, 19), left_foot=(-10, 5, 6), chest=(45, 0, 0), head=(50, 0, 0))
    slumped = PRONE._replace(chest=(86, 0, 0), aiming=ZERO, head=(88, 0, 0))
    flung = Hold((-3, -24, 10), (-3, 21, -9), (-90, 60, 0))
    reaching = Hold((4, -15, 17), (4, 14, -12), (-90, 0, 70))
    for name, seconds, keys, start, end in (
        ("pb_stand_death_legs", 1.1, {0: STANDING, 0.3: reeling, 0.6: sitting, 0.9: on_back}, RIFLE.ready, flung),
        ("pb_crouch_death_flip", 0.8, {0: CROUCHING, 0.45: sitting, 0.9: on_back}, RIFLE.ready, flung),
        ("pb_death_run_forward_crumple", 1, {0: STANDING, 0.45: kneeling, 0.9: on_face}, RIFLE.ready, reaching),
        ("pb_prone_death_quickdeath", 0.5, {0: PRONE, 0.9: slumped}, RIFLE.lying, reaching),
    ):
        motion = Motion(SKELETON, seconds)
        yield _once(name, motion, _eased(motion, keys), _eased_hold(motion, {0.1: start, 0.9: end}))


def _arm_actions() -> Iterator[Animation]:
    ready = RIFLE.ready
    lowered = Hold((6, -7, -10), (12, -2, -12), (40, 25, 0))
    wound_up, thrown = Hold((-8, -11, 12), (14, 5, 2), (-60, 0, 0)), Hold((19, -3, 6), (4, 9, -8))
    drawn_back, stabbed = lowered._replace(left=(6, 9, 2)), lowered._replace(left=(25, -1, 4))
    for name, seconds, keys in (
        ("pt_stand_grenade_throw", 0.6, {0: wound_up, 0.35: thrown, 1: ready}),
        ("pt_melee_knife", 0.7, {0: ready, 0.12: drawn_back, 0.3: stabbed, 1: ready}),
        ("pt_stand_putaway", 0.4, {0.0: ready, 1.0: lowered}),
        ("pt_stand_pullout", 0.5, {0.0: lowered, 1.0: ready}),
    ):
        motion = Motion(SKELETON, seconds)
        yield _once(name, motion, STANDING, _eased_hold(motion, keys))
