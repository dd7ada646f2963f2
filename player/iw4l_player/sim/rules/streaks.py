"""Calling in a UAV, a Predator missile or an airstrike."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, heading, length, unit, yaw_of
from iw4l_cache.native.vector import UP, Vec
from iw4l_cache.records.collision import Contents
from iw4l_player.sim.chance import between
from iw4l_player.sim.events import Kind, announce, locate
from iw4l_player.sim.inputs import Button
from iw4l_player.sim.space import aim_of, are_enemies, eye_of, trace_line
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import AIRSTRIKE, NOBODY, PREDATOR, Streak
from iw4l_player.sim.weapons.missiles import MISSILE_MASK, SKY, launch

UAV_MS = 30_000
_SKY_MASK = int(Contents.SOLID | Contents.SKY)
_CEILING, _CLIMB = 4096.0, 64.0
_SHALLOWEST_DIVE = 40.0
_SLOWEST_FALL_S = 4.0  # Under a low sky the Predator slows down, to leave time for steering.
_BOOST = 3.0
_AIRSTRIKE_DELAY_MS, _BOMB_INTERVAL_MS = 3000, 130
_BOMBS, _BOMB_SPACING = 8, 110.0
_FARTHEST_TARGET = 8000.0


@subroutine
def use_streak(tables: Tables, state: State, player: Player) -> None:
    """The best that is ready. An airstrike falls where the player is aiming."""
    streak: int = Streak.AIRSTRIKE
    while not player.streaks >> streak & 1:
        if streak == 0:
            return
        streak -= 1
    player.streaks &= ~(1 << streak)
    event = announce(state, Kind.STREAK_USED, player.id, streak)
    if streak == Streak.UAV:
        for other in state.players:
            if other.status and not are_enemies(player, other):
                other.radar_until = state.time + UAV_MS
    elif streak == Streak.PREDATOR:
        start = _under_the_sky(tables, state, eye_of(player))
        speed = clamp((start.z - player.origin.z) / _SLOWEST_FALL_S, 100.0, tables.weapons[PREDATOR].flight.speed)
        player.yaw, player.pitch = yaw_of((tables.mins + tables.maxs) * 0.5 - start), 60.0
        player.view_resets += 1
        player.steering = launch(tables, state, player, PREDATOR, start, heading(player.yaw, player.pitch) * speed)
    else:
        eye, way = eye_of(player), aim_of(player) * _FARTHEST_TARGET
        target = eye + way * trace_line(tables, state, eye, eye + way, MISSILE_MASK).fraction - unit(way) * 16.0
        strike = state.strikes[0]
        for other_strike in state.strikes:
            strike = other_strike if other_strike.bombs < strike.bombs else strike
        strike.owner, strike.target, strike.yaw = player.id, target, player.yaw + 90.0
        strike.bombs, strike.next_bomb_at = _BOMBS, state.time + _AIRSTRIKE_DELAY_MS
        locate(event, target, heading(strike.yaw, 0.0), 0)


@subroutine
def steer(tables: Tables, state: State, player: Player, buttons: int) -> None:
    """The Predator flies where its owner looks, and faster while the trigger is held."""
    missile = state.missiles[player.steering]
    if missile.weapon != PREDATOR or missile.owner != player.id:
        player.steering, player.pitch = NOBODY, 0.0
        player.view_resets += 1
    elif not state.predicting:
        speed, top = length(missile.velocity), tables.weapons[PREDATOR].flight.speed * _BOOST
        speed = clamp(speed * (1.05 if buttons & Button.ATTACK else 1.0), 0.0, top)
        missile.velocity = heading(player.yaw, clamp(player.pitch, _SHALLOWEST_DIVE, 90.0)) * speed


@subroutine
def drop_bombs(tables: Tables, state: State) -> None:
    for strike in state.strikes:
        if strike.bombs and state.time >= strike.next_bomb_at:
            strike.bombs, strike.next_bomb_at = strike.bombs - 1, state.time + _BOMB_INTERVAL_MS
            along = ((_BOMBS - 1) * 0.5 - strike.bombs) * _BOMB_SPACING
            across = heading(strike.yaw + 90.0, 0.0) * between(state, -60.0, 60.0)
            start = _under_the_sky(tables, state, strike.target) + heading(strike.yaw, 0.0) * along + across
            velocity = UP * -tables.weapons[AIRSTRIKE].flight.speed
            launch(tables, state, state.players[strike.owner], AIRSTRIKE, start, velocity)


@subroutine
def _under_the_sky(tables: Tables, state: State, point: Vec) -> Vec:
    """Straight above a point, through any roof."""
    for _ in range(int(_CEILING / _CLIMB)):
        hit = trace_line(tables, state, point, point + UP * _CLIMB, _SKY_MASK)
        if hit.surface_flags & SKY:
            return point + UP * (_CLIMB * hit.fraction - 8.0)
        point += UP * _CLIMB
    return point
