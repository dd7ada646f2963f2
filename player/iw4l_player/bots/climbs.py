"""Taking the links that have to be faced: jumps, leaps, ledges and ladders."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, cross, dot, flat, heading, length, unit
from iw4l_cache.native.vector import UP, Vec
from iw4l_cache.physique import HEIGHTS, RADIUS, STEPS
from iw4l_cache.records.collision import PLAYER_MASK
from iw4l_cache.records.navigation import CELL, RUN_UP, Link, Way
from iw4l_player.bots.mind import Intent
from iw4l_player.sim.inputs import Button
from iw4l_player.sim.space import trace_box
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import Motion, Stance

_FACING = 0.97  # A cosine.
_WALL_REACH, _EDGE_REACH = 8.0, 6.0
_LEAPING_SPEED = 130.0
_BACKING = 0.2  # Any faster over a ladder's top, and it is out of reach.
_LOOKING_UP, _LOOKING_DOWN = -15.0, 50.0


@subroutine
def climb(tables: Tables, state: State, intent: Intent, me: Player, link: Link, start: Vec, end: Vec) -> None:
    descends = link.way == Way.LADDER and end.z < start.z
    ahead, grounded = heading(link.yaw, 0.0), me.motion == Motion.GROUND
    intent.needs_eyes = intent.brisk = True
    intent.gaze = heading(link.yaw, _LOOKING_DOWN if descends else _LOOKING_UP if link.way == Way.LADDER else 0.0)
    to_end, step = end - me.origin, STEPS[Stance.STAND]
    if link.way == Way.LEAP:
        is_over = dot(to_end, ahead) < CELL
    else:
        is_over = abs(to_end.z) < step * 0.5 and me.motion != Motion.LADDER
    if is_over or (not descends and link.way != Way.LADDER and dot(to_end, ahead) < -RADIUS):
        intent.move = unit(flat(to_end)) * clamp(length(flat(to_end)) / RADIUS, 0.3, 1.0)
        return
    if grounded and dot(heading(me.yaw, me.pitch), intent.gaze) < _FACING:
        return
    side = cross(UP, ahead)
    drift = clamp(dot((end if descends else start) - me.origin, side) / RADIUS, -1.0, 1.0)
    intent.move = ahead + side * drift
    if descends and grounded:
        intent.move = side * drift * 2.0 if abs(drift) > 0.15 else ahead * -_BACKING
    elif link.way == Way.LEAP and grounded and _needs_run_up(me, start, ahead):
        intent.move = side * drift - ahead
    elif link.way == Way.LEAP:
        brink = me.origin + ahead * _EDGE_REACH
        if trace_box(tables, state, brink, brink - UP * step, step, PLAYER_MASK).fraction == 1.0:
            intent.buttons |= Button.JUMP & ~me.buttons
    elif link.way != Way.LADDER and me.motion != Motion.MANTLE:
        chest = me.origin + UP * step
        wall = trace_box(tables, state, chest, chest + ahead * _WALL_REACH, HEIGHTS[Stance.PRONE], PLAYER_MASK)
        if wall.fraction < 1.0 and grounded:
            intent.buttons |= Button.JUMP & ~me.buttons


@subroutine
def _needs_run_up(me: Player, start: Vec, ahead: Vec) -> bool:
    """Whether it is too slow for how far along it is."""
    share = dot(me.origin - start, ahead) / (RUN_UP - RADIUS) + 1.0
    return share > 0.0 and dot(me.velocity, ahead) < _LEAPING_SPEED * clamp(share, 0.0, 1.0)
