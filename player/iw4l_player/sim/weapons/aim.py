"""Sights, spread, recoil and sway."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import approach, clamp, heading, length, mix, sine, unit
from iw4l_cache.native.vector import Vec
from iw4l_cache.physique import SPEED
from iw4l_player.sim.chance import between, in_disc
from iw4l_player.sim.inputs import Button
from iw4l_player.sim.space import aim_angles
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.terms import TICK, TICK_MS, Action, Motion, Perk
from iw4l_player.sim.weapons.spec import Spec

BREATH_MS = 4500
_STEADY_AIM = 0.65
_FARTHEST_KICK = 10.0
_RETURN = 0.25  # Recoil comes back at this share of the pace at which it went out.
_SWAY_EASING = 0.08


@subroutine
def update_aim(state: State, player: Player, spec: Spec, buttons: int) -> None:
    hands = player.hands
    free = hands.action in (Action.READY, Action.RECHAMBER, Action.SPRINT_OUT) and not player.sprinting
    if spec.aims and free and buttons & Button.AIM:
        hands.aim = approach(hands.aim, 1.0, TICK_MS / spec.aim_in)
    else:
        hands.aim = approach(hands.aim, 0.0, TICK_MS / spec.aim_out)

    bearing = spec.bearings[player.stance]
    unrest = 1.0 if player.motion != Motion.GROUND else clamp(length(player.velocity) / SPEED, 0.0, 1.0)
    hands.bloom = clamp(hands.bloom + (spec.bloom_moving * unrest - bearing.bloom_decay) * TICK, 0.0, 1.0)
    hip = mix(bearing.spread_min, bearing.spread_max, hands.bloom)
    hands.spread = mix(hip * (_STEADY_AIM if player.perks & Perk.BULLETACCURACY else 1.0), spec.aimed_spread, hands.aim)

    pull = mix(spec.hip_recoil.centring, spec.aimed_recoil.centring, hands.aim) * TICK
    pitch, pitch_speed = _recentre(hands.kick.x, hands.kick_speed.x, pull)
    yaw, yaw_speed = _recentre(hands.kick.y, hands.kick_speed.y, pull)
    hands.kick, hands.kick_speed = Vec(pitch, yaw, 0.0), Vec(pitch_speed, yaw_speed, 0.0)
    _sway(state, player, spec, buttons)


@subroutine
def _recentre(angle: float, speed: float, pull: float) -> tuple[float, float]:
    """A kick carries the view out until the pull has stopped it, and then it eases back."""
    if speed != 0.0:
        return clamp(angle + speed * TICK, -_FARTHEST_KICK, _FARTHEST_KICK), approach(speed, 0.0, pull)
    return approach(angle, 0.0, (abs(angle) + 0.5) * pull * _RETURN * TICK), 0.0


@subroutine
def _sway(state: State, player: Player, spec: Spec, buttons: int) -> None:
    """A scope wanders, unless the breath is held; held too long, it wanders more."""
    hands = player.hands
    scoped = spec.scoped and hands.aim == 1.0
    holding = scoped and buttons & Button.SPRINT != 0
    hands.breath = int(approach(hands.breath, BREATH_MS if holding else 0, TICK_MS))
    size = spec.bearings[player.stance].sway * (2.0 if hands.breath == BREATH_MS else 0.0 if holding else 1.0)
    goal = Vec(0.0, 0.0, 0.0)
    if scoped:
        turn = state.time * spec.sway_speed
        goal = Vec(sine(turn * 0.057), sine(turn * 0.04), 0.0) * size
    gap = goal - hands.sway
    hands.sway = hands.sway + gap * _SWAY_EASING if length(gap) > 0.001 else goal


@subroutine
def recoil(player: Player, spec: Spec) -> None:
    hands = player.hands
    kick = spec.aimed_recoil if hands.aim == 1.0 else spec.hip_recoil
    up, left = between(player, kick.pitch_min, kick.pitch_max), between(player, kick.yaw_min, kick.yaw_max)
    hands.kick_speed = Vec(-up, left, 0.0)
    if hands.aim < 1.0:
        hands.bloom = clamp(hands.bloom + spec.bloom_a_shot, 0.0, 1.0)


@subroutine
def scatter(player: Player) -> Vec:
    """A direction within the present spread."""
    angles, (across, down) = aim_angles(player), in_disc(player)
    offset = heading(angles.y + 90.0, 0.0) * across + heading(angles.y, angles.x + 90.0) * down
    return unit(heading(angles.y, angles.x) + offset * sine(player.hands.spread))
