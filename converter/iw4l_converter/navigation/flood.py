"""Spreads from the spawn points, cell by cell, so that only what a player can reach costs any time.

A spot lies in the middle of its cell if it can, and else wherever in the cell a walk ends. That is how a grid as
coarse as a player is wide still finds its way through doors.
"""

import math
from typing import Annotated

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import cross, flat, length, unit, yaw_of
from iw4l_cache.native.structs import Array, Struct, i32
from iw4l_cache.native.vector import UP, ZERO, Vec
from iw4l_cache.physique import WALKABLE
from iw4l_cache.records.navigation import CELL, Link, Way
from iw4l_converter.navigation.moves import (
    CROUCHED,
    LADDER,
    STANDING,
    STEP,
    Ground,
    climb_ladder,
    climb_ledge,
    ladder_middle,
    land,
    leap,
    move_box,
    stroll,
    way_between,
    way_on_foot,
)

NOWHERE = -1
SIDES = 4
_DESCENT = 2 * SIDES
_AHEAD = Vec(1, 0, 0), Vec(0, 1, 0), Vec(-1, 0, 0), Vec(0, -1, 0)
_LANES = 0.0, 5.0, -5.0, 10.0, -10.0, 15.0, -15.0  # Off a cell's middle. One fits any door that is 36 wide.
_STEEPEST = 1.5 * CELL  # What a walk may gain or lose from one spot to the next.
_CROWD, _ELBOW_ROOM = 3, 4.0  # The most spots on one floor of a cell, and the least distance between them.


class Find(Struct):
    """A spot, as it is found."""

    origin: Vec
    column: i32
    earlier: i32  # The one found before it in its column.
    # On foot by side, then otherwise by side, then down a ladder.
    exits: Annotated[Array[Link], _DESCENT + 1]


class Survey(Struct):
    ground: Ground
    corner: Vec
    width: i32
    latest: Array[i32]  # By column.
    finds: Array[Find]
    count: i32


@kernel
def flood(survey: Survey, seeds: Array[Vec], seeded: Array[i32]) -> None:
    """Fill the survey, and give the spot under each seed."""
    for row in range(len(seeds)):
        feet, firm = land(survey.ground, seeds[row], CROUCHED)
        seeded[row] = _join(survey, feet) if firm else NOWHERE
    done = 0
    while done < survey.count:
        for side in range(SIDES):
            _explore(survey, done, side)
        done += 1


@subroutine
def _explore(survey: Survey, here: int, side: int) -> None:
    find = survey.finds[here]
    middle, link = _middle(survey, find.origin) + _AHEAD[side] * CELL, find.exits[side]
    column = _column(survey, middle)
    if column == NOWHERE:
        return
    link.end, link.way = _reach_known(survey, here, side, column)
    if not link.way:
        link.end, link.way = _break_ground(survey, find.origin, middle, side)
    offset = survey.finds[link.end].origin - middle if link.way else UP * CELL
    if length(flat(offset)) > 1.0 or abs(offset.z) > STEP:
        _try_harder(survey, here, side)


@subroutine
def _reach_known(survey: Survey, here: int, side: int, column: int) -> tuple[int, int]:
    origin, there = survey.finds[here].origin, survey.latest[column]
    while there != NOWHERE:
        other = survey.finds[there]
        back, rise = other.exits[(side + 2) % SIDES], abs(other.origin.z - origin.z)
        if back.way and back.end == here and rise <= STEP:
            return there, back.way
        way = way_between(survey.ground, origin, other.origin) if rise <= _STEEPEST else Way.NONE
        if way:
            return there, way
        there = other.earlier
    return NOWHERE, Way.NONE


@subroutine
def _break_ground(survey: Survey, origin: Vec, middle: Vec, side: int) -> tuple[int, int]:
    ground, column = survey.ground, _column(survey, middle)
    for lane in _LANES:
        goal = middle + cross(UP, _AHEAD[side]) * lane
        if lane and move_box(ground, goal, ZERO, 2.0 * STEP, CROUCHED).inside:
            continue
        if lane and _column(survey, stroll(ground, origin, goal, CROUCHED)) != column:
            continue  # Most side lanes fail, and where a crouch does, so will standing.
        for height in STANDING, CROUCHED:
            feet = stroll(ground, origin, goal, height)
            if _column(survey, feet) == column:
                rise = feet.z - origin.z
                there = _join(survey, feet) if rise < -_STEEPEST else _add(survey, feet)
                if there != NOWHERE:
                    return there, way_on_foot(rise, height)
    return NOWHERE, Way.NONE


@subroutine
def _try_harder(survey: Survey, here: int, side: int) -> None:
    """Something is in the way, or the floor ends."""
    ground, find, ahead = survey.ground, survey.finds[here], _AHEAD[side]
    link, origin = find.exits[SIDES + side], find.origin
    wall = move_box(ground, origin, ahead * CELL, STEP, STANDING)
    if wall.fraction == 1.0:
        landing, firm = leap(ground, origin, ahead)
        _connect(link, _join(survey, landing) if firm else NOWHERE, Way.LEAP, ahead)
        return
    if wall.inside or abs(wall.normal.z) >= WALKABLE:
        return
    ahead = -unit(flat(wall.normal))
    wall = move_box(ground, origin, ahead * CELL, STEP, STANDING)
    foot, firm = land(ground, origin + ahead * (CELL * wall.fraction), STANDING)
    if wall.fraction == 1.0 or not firm or foot.z < origin.z - STEP:
        return
    if not wall.surface_flags & LADDER:
        top, way = climb_ledge(ground, foot, ahead)
        _connect(link, _join(survey, top) if way else NOWHERE, way, ahead)
    else:
        _scale(survey, here, link, foot, ahead)


@subroutine
def _scale(survey: Survey, here: int, link: Link, foot: Vec, ahead: Vec) -> None:
    """Link a spot to the top of its ladder, or else to a new spot in front of the ladder's middle."""
    ground, origin = survey.ground, survey.finds[here].origin
    aside = ladder_middle(ground, foot, ahead)
    if length(aside) > _ELBOW_ROOM:
        feet = stroll(ground, origin, foot + aside - ahead * _ELBOW_ROOM, STANDING)
        _connect(link, _add(survey, feet), Way.WALK, ahead)
        return
    top, overhang = climb_ladder(ground, foot, ahead)
    _connect(link, _join(survey, top) if top.z > foot.z + STEP else NOWHERE, Way.LADDER, ahead)
    if link.way and overhang < STEP:
        _connect(survey.finds[link.end].exits[_DESCENT], here, Way.LADDER, ahead)


@subroutine
def _connect(link: Link, end: int, way: int, ahead: Vec) -> None:
    if end != NOWHERE:
        link.end, link.way, link.yaw = end, way, math.floor(yaw_of(ahead) + 0.5)


@subroutine
def _join(survey: Survey, feet: Vec) -> int:
    """A spot of this cell that can be walked to from here, or else a new one."""
    column = _column(survey, feet)
    there = NOWHERE if column == NOWHERE else survey.latest[column]
    while there != NOWHERE:
        other = survey.finds[there]
        if abs(other.origin.z - feet.z) <= STEP and way_between(survey.ground, feet, other.origin):
            return there
        there = other.earlier
    return _add(survey, feet)


@subroutine
def _add(survey: Survey, feet: Vec) -> int:
    column, crowd = _column(survey, feet), 0
    if column == NOWHERE:
        return NOWHERE
    there = survey.latest[column]
    while there != NOWHERE:
        offset = survey.finds[there].origin - feet
        if abs(offset.z) <= STEP:
            crowd += _CROWD if length(offset) < _ELBOW_ROOM else 1
        there = survey.finds[there].earlier
    if crowd >= _CROWD or survey.count == len(survey.finds):
        return NOWHERE
    find = survey.finds[survey.count]
    find.origin, find.column, find.earlier = feet, column, survey.latest[column]
    survey.latest[column] = survey.count
    survey.count += 1
    return survey.count - 1


@subroutine
def _column(survey: Survey, point: Vec) -> int:
    cells = (point - survey.corner) / CELL
    if not (0.0 <= cells.x < survey.width and 0.0 <= cells.y < len(survey.latest) // survey.width):
        return NOWHERE
    return int(cells.y) * survey.width + int(cells.x)


@subroutine
def _middle(survey: Survey, point: Vec) -> Vec:
    cells = (point - survey.corner) / CELL
    return flat(survey.corner) + Vec((int(cells.x) + 0.5) * CELL, (int(cells.y) + 0.5) * CELL, point.z)
