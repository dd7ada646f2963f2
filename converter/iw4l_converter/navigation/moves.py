"""A player's moves, each tried with a few traces. They ask a little more room than a match does."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import cross, dot, flat, length, unit
from iw4l_cache.native.structs import Array, Struct, flag, i32, u8
from iw4l_cache.native.vector import UP, ZERO, Vec
from iw4l_cache.physique import HEIGHTS, JUMP_HEIGHT, LEDGE_SPACING, MANTLE_HEIGHT, RADIUS, STEPS, WALKABLE
from iw4l_cache.records.collision import PLAYER_MASK, Contents, SurfaceFlags
from iw4l_cache.records.navigation import CELL, RUN_UP, Way
from iw4l_cache.trace.sweep import WALKING_LAYERS, Geometry, Hit, sweep

STANDING, CROUCHED, _ = HEIGHTS
STEP = STEPS[0]
LADDER = int(SurfaceFlags.LADDER)
_GLASS, _LEDGE_MARK = int(Contents.GLASS), int(Contents.MANTLE)
_LONGEST_DROP = 220.0  # It takes half of a player's health.
_STRIDES = 7
_CLOSE = 0.5
_SURE_JUMP = JUMP_HEIGHT - 2.0
_LEAP, _LEAP_DROP = 3 * CELL, 48.0
_RUNG, _GRASP = 4.0, 3.0
_RUNGS, _WIDEST_LADDER = 512, 32  # In rungs.
_LEEWAY = 2.5  # To either side of a climb.


class Ground(Struct):
    geometry: Geometry
    absent: Array[u8]  # A bit for each part that only some matches have,
    passable: Array[u8]  # and those with the panes, which can be broken.
    first_pane: i32
    marked_ledges: flag


@subroutine
def move_box(ground: Ground, start: Vec, move: Vec, bottom: float, top: float) -> Hit:
    """Move the slice of a player that lies between two heights above the feet."""
    return _sweep_slice(ground, ground.passable, start, move, bottom, top, PLAYER_MASK)


@subroutine
def _sweep_slice(
    ground: Ground, removed: Array[u8], start: Vec, move: Vec, bottom: float, top: float, mask: int
) -> Hit:
    centre, half = start + UP * ((bottom + top) * 0.5), Vec(RADIUS, RADIUS, (top - bottom) * 0.5)
    return sweep(ground.geometry, removed, centre, centre + move, half, mask, WALKING_LAYERS)


@subroutine
def land(ground: Ground, start: Vec, height: float) -> tuple[Vec, bool]:
    """Where the feet come to rest, up to a step above `start`, and whether a player can stand there."""
    fall = UP * -(STEP + _LONGEST_DROP)
    floor = move_box(ground, start, fall, STEP, height)
    feet = start + UP * STEP + fall * floor.fraction
    if floor.inside or floor.normal.z < WALKABLE:
        return feet, False
    if feet.z < start.z - STEP:  # A skylight would catch the fall.
        pane = _sweep_slice(ground, ground.absent, start, fall * floor.fraction, STEP, height, _GLASS)
        return feet, pane.part < ground.first_pane or pane.normal.z < WALKABLE
    rose = feet.z > start.z + _CLOSE
    return feet, not rose or move_box(ground, start, feet - start, height - 1.0, height).fraction == 1.0


@subroutine
def stroll(ground: Ground, start: Vec, goal: Vec, height: float) -> Vec:
    """How far a walk towards a goal gets, up steps, along walls and off edges, without losing its footing."""
    feet, move = start, flat(goal - start)
    for _ in range(_STRIDES):
        hit, level = move_box(ground, feet, move, STEP, height), feet.z
        if length(move) * hit.fraction > 0.1:
            landed, firm = land(ground, feet + move * hit.fraction, height)
            if not firm:
                break
            feet = landed
        move = flat(goal - feet)
        if hit.fraction < 1.0 and abs(feet.z - level) < _CLOSE:
            wall = unit(flat(hit.normal))
            move -= wall * dot(move, wall)
        if hit.inside or length(move) < _CLOSE:
            break
    return feet


@subroutine
def way_between(ground: Ground, start: Vec, end: Vec) -> int:
    """How a player gets to a place nearby by just heading for it, if at all."""
    move = end - start
    adjoining = abs(move.z) <= STEP and length(flat(move)) <= CELL + _CLOSE
    if adjoining and move_box(ground, start, move, STEP, STANDING).fraction == 1.0:
        return Way.WALK
    for height in STANDING, CROUCHED:
        if length(stroll(ground, start, end, height) - end) < 4.0 * _CLOSE:
            return way_on_foot(move.z, height)
    return Way.NONE


@subroutine
def way_on_foot(rise: float, height: float) -> int:
    return Way.CROUCH if height < STANDING else Way.DROP if rise < -CELL else Way.WALK


@subroutine
def climb_ledge(ground: Ground, foot: Vec, ahead: Vec) -> tuple[Vec, int]:
    """From against a wall: the place on top of it, and the way up."""
    onward, rise = ahead * RADIUS, MANTLE_HEIGHT + _CLOSE
    if move_box(ground, foot, onward, rise, STEP + CROUCHED).fraction < 1.0:
        return foot, Way.NONE  # Every height that is tried below has this slice in it.
    rise *= move_box(ground, foot, UP * rise, STEP, CROUCHED).fraction
    while rise > STEP and move_box(ground, foot + UP * rise, onward, 0.0, CROUCHED).fraction < 1.0:
        rise -= LEDGE_SPACING
    if rise <= STEP:
        return foot, Way.NONE
    floor = move_box(ground, foot + onward + UP * rise, UP * -rise, 0.0, CROUCHED)
    height = rise * (1.0 - floor.fraction)
    top = foot + onward + UP * height
    if floor.normal.z < WALKABLE or height <= STEP + _CLOSE or move_box(ground, foot, UP, STEP, STANDING).inside:
        return foot, Way.NONE
    leeway = cross(UP, ahead) * _LEEWAY
    brush = move_box(ground, top - leeway, leeway * 2.0, STEP, CROUCHED)
    if brush.inside or brush.fraction < 1.0:
        return foot, Way.NONE
    if height <= _SURE_JUMP and not move_box(ground, top, -onward, 0.0, STANDING + 2.0).inside:
        return top, Way.JUMP
    if ground.marked_ledges:
        mark = _sweep_slice(ground, ground.passable, foot, onward * 0.5, 0.0, STANDING, _LEDGE_MARK)
        if mark.fraction == 1.0 and not mark.inside:
            return foot, Way.NONE
    return top, Way.MANTLE


@subroutine
def ladder_middle(ground: Ground, foot: Vec, ahead: Vec) -> Vec:
    """From against a ladder, the move along it to its middle. A hatch at its top leaves no room to either side."""
    rail, move = cross(UP, ahead), ZERO
    for side in -_RUNG, _RUNG:
        for count in range(1, _WIDEST_LADDER):
            grasp = move_box(ground, foot + rail * (side * count), ahead * _GRASP, STEP, STANDING)
            if not grasp.surface_flags & LADDER:
                break
            move += rail * (side * 0.5)
    return move


@subroutine
def climb_ladder(ground: Ground, foot: Vec, ahead: Vec) -> tuple[Vec, float]:
    """From against a ladder: the place behind its top, and the height of its last rung over that place."""
    feet = foot
    for _ in range(_RUNGS):
        if move_box(ground, feet, UP * _RUNG, STEP, STANDING).fraction < 1.0:
            return foot, 0.0
        feet += UP * _RUNG
        if not move_box(ground, feet, ahead * _GRASP, 0.0, STANDING).surface_flags & LADDER:
            break
    top = stroll(ground, feet - UP * _RUNG, feet + ahead * CELL, STANDING)
    return (top if dot(top - foot, ahead) > RADIUS * 0.5 else foot), feet.z - _RUNG - top.z


@subroutine
def leap(ground: Ground, edge: Vec, ahead: Vec) -> tuple[Vec, bool]:
    """Across a gap that is too deep to climb out of, onto a floor that is wide enough to overshoot on."""
    if land(ground, edge + ahead * CELL, STANDING)[0].z > edge.z - MANTLE_HEIGHT:
        return edge, False
    near, firm = land(ground, edge + ahead * _LEAP, STANDING)
    if not firm or not edge.z - _LEAP_DROP < near.z < edge.z + STEP * 0.5:
        return edge, False
    far, firm = land(ground, near + ahead * CELL, STANDING)
    run_up, level = land(ground, edge - ahead * RUN_UP, STANDING)
    flight = move_box(ground, run_up, ahead * (RUN_UP + _LEAP + CELL), STEP, STANDING + JUMP_HEIGHT)
    level = level and firm and abs(far.z - near.z) < STEP and abs(run_up.z - edge.z) < STEP
    return near, level and flight.fraction == 1.0 and not flight.inside
