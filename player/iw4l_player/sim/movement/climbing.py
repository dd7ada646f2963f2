"""Ladders and ledges."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import cross, dot, flat, heading, length, unit
from iw4l_cache.native.vector import UP, ZERO
from iw4l_cache.physique import HEIGHTS, JUMP_SPEED, LADDER_SPEED, LEDGE_SPACING, MANTLE_HEIGHT, RADIUS, STEPS, WALKABLE
from iw4l_cache.records.collision import PLAYER_MASK, Contents, SurfaceFlags
from iw4l_player.sim.events import Kind, announce_own
from iw4l_player.sim.movement.slide import slide
from iw4l_player.sim.space import trace_box, trace_player
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import TICK, Motion, Stance

LADDER = int(SurfaceFlags.LADDER)
_LEDGE_MARK = int(Contents.MANTLE)
_GRASP, _GRASP_ON_FOOT = 8.0, 3.0
_TURNED_AWAY = 0.5  # A cosine.
_LOOKING_DOWN = 30.0  # Past this pitch, forward leads down a ladder.
_PUSH_OFF = 128.0
_REGRASP_MS = 400
_LEDGE_REACH = 14.0
_MANTLE_SPEED = 115.0


@subroutine
def grasp_ladder(tables: Tables, state: State, player: Player, forward: float) -> None:
    """Take hold of a ladder by walking into it or backing off its top; let go at its end or by walking away."""
    climbing, on_foot = player.motion == Motion.LADDER, player.motion == Motion.GROUND
    reaching = forward > 0.0 or (forward < 0.0 and not on_foot)
    if not climbing and (not reaching or player.stance == Stance.PRONE or state.time < player.hold_again_at):
        return
    ahead = heading(player.yaw, 0.0)
    if climbing and forward > 0.0 and dot(ahead, player.hold) > _TURNED_AWAY:
        player.motion = Motion.AIR
        return
    towards = -player.hold if climbing else ahead
    # On foot, the reach passes over ground that rises to the ladder.
    reach, lift = (_GRASP_ON_FOOT, _GRASP_ON_FOOT * 1.5) if on_foot else (_GRASP, 0.0)
    start = player.origin + UP * lift
    hit = trace_box(tables, state, start, start + towards * reach, HEIGHTS[player.stance] - lift, PLAYER_MASK)
    if hit.surface_flags & LADDER and abs(hit.normal.z) < WALKABLE:
        if not on_foot or player.pitch < _LOOKING_DOWN:
            player.motion = Motion.LADDER
            player.hold = unit(flat(hit.normal))
            player.floor = hit.surface_flags
    elif climbing:
        player.motion, player.step_ceiling = Motion.AIR, player.origin.z + STEPS[Stance.STAND]
        if player.velocity.z > 0.0:
            player.velocity += towards * LADDER_SPEED


@subroutine
def climb_ladder(tables: Tables, state: State, player: Player, forward: float, right: float, jump: bool) -> None:
    normal = player.hold
    if jump:
        player.motion, player.jump_spent, player.hold_again_at = Motion.AIR, True, state.time + _REGRASP_MS
        player.velocity, player.step_ceiling = normal * _PUSH_OFF + UP * (JUMP_SPEED * 0.6), player.origin.z
        return
    rail = cross(UP, normal)
    sideways = rail * dot(rail, heading(player.yaw - 90.0, 0.0) * right)
    rise = -forward if player.pitch > _LOOKING_DOWN else forward
    velocity = (UP * rise + sideways * 0.5 - normal * 0.2) * LADDER_SPEED
    player.origin, player.velocity, _ = slide(tables, state, player, player.origin, velocity, False)
    if rise < 0.0 and player.velocity.z > -1.0:
        player.motion, player.hold_again_at = Motion.AIR, state.time + _REGRASP_MS


@subroutine
def grasp_ledge(tables: Tables, state: State, player: Player) -> None:
    """Begin a mantle if there is room to crouch on a ledge ahead, and a free way up to it."""
    origin, crouched, ahead = player.origin, HEIGHTS[Stance.CROUCH], heading(player.yaw, 0.0)
    wall = trace_box(tables, state, origin, origin + ahead * _LEDGE_REACH, crouched, PLAYER_MASK)
    if wall.fraction == 1.0 or dot(wall.normal, ahead) > -0.5 or wall.surface_flags & LADDER:
        return
    if tables.marked_ledges:
        mark = trace_box(tables, state, origin, origin + ahead * _LEDGE_REACH, HEIGHTS[Stance.STAND], _LEDGE_MARK)
        if mark.fraction == 1.0 and not mark.inside:
            return
    onward = ahead * (_LEDGE_REACH * wall.fraction) - unit(flat(wall.normal)) * RADIUS
    rise = MANTLE_HEIGHT + 0.5
    rise *= trace_player(tables, state, player, origin, origin + UP * rise, crouched).fraction
    while rise > STEPS[Stance.STAND]:
        above = origin + UP * rise
        if trace_player(tables, state, player, above, above + onward, crouched).fraction == 1.0:
            top = trace_box(tables, state, above + onward, origin + onward, crouched, PLAYER_MASK)
            height = rise * (1.0 - top.fraction)
            if top.normal.z >= WALKABLE and height > STEPS[Stance.STAND] + 0.5:
                player.hold = above + onward - UP * ((rise - height) * 0.9)
                player.motion, player.stance, player.jump_spent = Motion.MANTLE, Stance.CROUCH, True
                announce_own(state, Kind.MANTLE, player, 0)
            return
        rise -= LEDGE_SPACING


@subroutine
def climb_ledge(tables: Tables, state: State, player: Player) -> None:
    """Up, then forward. Being blocked, by another player say, ends it."""
    origin, way = player.origin, player.hold - player.origin
    leg = UP * way.z if way.z > 0.02 else flat(way)
    stride = _MANTLE_SPEED * TICK
    move = leg if length(leg) < stride else unit(leg) * stride
    hit = trace_player(tables, state, player, origin, origin + move, HEIGHTS[Stance.CROUCH])
    player.origin, player.velocity = origin + move * hit.fraction, move / TICK
    if hit.fraction < 1.0 or length(way - move) < 0.05:
        player.motion, player.step_ceiling = Motion.AIR, player.origin.z
        player.velocity = unit(flat(way)) * _MANTLE_SPEED if hit.fraction == 1.0 else ZERO
