"""Keeps a player's pose in step with what the player is doing."""

from typing import Annotated

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import approach, clamp, dot, flat, heading, length
from iw4l_cache.native.structs import Array, Struct, scratch, u8
from iw4l_cache.physique import SPEED, SPEED_SCALES
from iw4l_player.sim.bodies.cues import Cue
from iw4l_player.sim.state import Channel, Player, State
from iw4l_player.sim.tables import Choreography, Condition, Line, Tables
from iw4l_player.sim.terms import TICK, TICK_MS, Action, Motion, Stance

_NO_RULE = -1
_STILL = 10.0
_INTO_MOTION_MS, _INTO_REST_MS, _INTO_EVENT_MS = 120, 250, 100
_FIRING_MS = 400
_PRONE_BEND = 0.3


class _Facts(Struct):
    values: Annotated[Array[u8], len(Condition)]


@subroutine
def animate(tables: Tables, state: State, player: Player, last_motion: int) -> None:
    bodies, pose, hands = tables.bodies, player.pose, player.hands
    pose.origin, pose.yaw, pose.stance = player.origin, player.yaw, player.stance
    pose.pitch = player.pitch * (_PRONE_BEND if player.stance == Stance.PRONE else 1.0)
    facts = scratch(_Facts).values
    _gather(tables, state, player, facts)
    going = facts[Condition.MOVETYPE]

    if player.motion == Motion.AIR and last_motion == Motion.GROUND and player.velocity.z > 0.0:
        _play_event(bodies, state, player, facts, Cue.JUMPBK if going == Cue.RUNBK else Cue.JUMP, 0)
        pose.legs.held_until = 0
    elif player.motion == Motion.GROUND and last_motion == Motion.AIR and pose.legs.rule == _NO_RULE:
        _play_event(bodies, state, player, facts, Cue.LAND, 0)
    if hands.fired_at[0] == state.time or hands.fired_at[1] == state.time:
        _play_event(bodies, state, player, facts, Cue.FIREWEAPON, 0)
    elif hands.action_began == state.time:
        _play_action(bodies, state, player, facts)

    jumping = player.motion == Motion.AIR and pose.legs.rule == _NO_RULE and not player.noclip
    if state.time >= pose.legs.held_until and not jumping:
        rule = _choose(bodies, facts, going)
        if rule != _NO_RULE:
            line = _line_of(bodies, rule, player.id)
            blend = line.blend if line.blend else _INTO_REST_MS if going <= Cue.IDLEPRONE else _INTO_MOTION_MS
            _switch(bodies, pose.legs, line.legs, blend if pose.legs.clip else 0)
            pose.legs.rule = rule
            if state.time >= pose.torso.held_until:
                _switch(bodies, pose.torso, line.torso, blend)

    rate, root_speed = 1.0, bodies.clips[pose.legs.clip].root_speed
    if root_speed > 1.0 and pose.legs.rule != _NO_RULE and going > Cue.IDLEPRONE:
        rate = clamp(length(player.velocity) / root_speed, 0.1, 2.0)
    advance(bodies, pose.legs, rate)
    advance(bodies, pose.torso, 1.0)


@subroutine
def play_death(tables: Tables, state: State, player: Player, by_explosion: bool) -> None:
    facts = scratch(_Facts).values
    _gather(tables, state, player, facts)
    facts[Condition.DAMAGETYPE] = by_explosion
    _play_event(tables.bodies, state, player, facts, Cue.DEATH, 0)
    player.pose.origin, player.pose.pitch = player.origin, 0.0


@subroutine
def advance(bodies: Choreography, channel: Channel, rate: float) -> None:
    phase = channel.phase + channel.pace * rate
    channel.phase = phase - int(phase) if bodies.clips[channel.clip].looping else clamp(phase, 0.0, 1.0)
    if channel.fade > 0.0:
        channel.fade = approach(channel.fade, 0.0, TICK_MS / (channel.fade_ms + 1))


@subroutine
def _gather(tables: Tables, state: State, player: Player, facts: Array[u8]) -> None:
    hands = player.hands
    spec = tables.weapons[hands.slots[hands.held].weapon]
    ahead, velocity = heading(player.yaw, 0.0), flat(player.velocity)
    onward, leftward = dot(velocity, ahead), ahead.x * velocity.y - ahead.y * velocity.x
    strafing = length(velocity) > _STILL and abs(leftward) > abs(onward) * 1.5
    facts[Condition.PLAYERANIMTYPE], facts[Condition.WEAPONCLASS] = spec.grip, spec.weapon_class
    facts[Condition.MOVETYPE] = _way_of_going(player, length(velocity), onward < 0.0 and not strafing)
    facts[Condition.STRAFING] = 0 if not strafing else 1 if leftward > 0.0 else 2
    facts[Condition.WEAPON_POSITION] = hands.aim > 0.5
    facts[Condition.CROUCHING] = player.stance == Stance.CROUCH
    facts[Condition.FIRING] = state.time - hands.fired_at[0] < _FIRING_MS
    facts[Condition.AKIMBO] = spec.akimbo


@subroutine
def _way_of_going(player: Player, speed: float, backward: bool) -> int:
    if player.motion == Motion.LADDER:
        return Cue.CLIMBDOWN if player.velocity.z < 0.0 else Cue.CLIMBUP
    if player.motion == Motion.MANTLE:
        return Cue.MANTLE_UP_39
    if speed < _STILL:
        return Cue.IDLE + player.stance
    if player.sprinting:
        return Cue.SPRINT
    running = speed > SPEED * SPEED_SCALES[player.stance] * 0.55 and player.stance != Stance.PRONE
    return (Cue.RUN if running else Cue.WALK) + 2 * player.stance + backward


@subroutine
def _choose(bodies: Choreography, facts: Array[u8], cue: int) -> int:
    """The first rule of a block that applies, unless it has no lines."""
    block = bodies.blocks[cue]
    for row in range(block.first_rule, block.first_rule + block.rule_count):
        allowed, condition = bodies.rules[row].allowed, 0
        while condition < len(facts) and allowed[condition] >> facts[condition] & 1:
            condition += 1
        if condition == len(facts):
            return row if bodies.rules[row].line_count else _NO_RULE
    return _NO_RULE


@subroutine
def _line_of(bodies: Choreography, rule: int, pick: int) -> Line:
    return bodies.lines[bodies.rules[rule].first_line + pick % bodies.rules[rule].line_count]


@subroutine
def _play_action(bodies: Choreography, state: State, player: Player, facts: Array[u8]) -> None:
    action, lasts = player.hands.action, player.hands.action_ends - state.time
    if action == Action.RELOAD or action == Action.RELOAD_EMPTY:
        cue = Cue.RELOAD
    elif action == Action.MELEE:
        cue = Cue.KNIFE_MELEE
    elif action == Action.DROP:
        cue = Cue.DROPWEAPON
    elif action == Action.RAISE:
        cue = Cue.RAISEWEAPON
    else:
        if action == Action.SPRINT_IN:
            player.pose.torso.held_until = 0
        return
    _play_event(bodies, state, player, facts, cue, lasts)


@subroutine
def _play_event(bodies: Choreography, state: State, player: Player, facts: Array[u8], cue: int, lasts: int) -> None:
    """The clip is stretched to `lasts` milliseconds, unless that is 0."""
    rule = _choose(bodies, facts, cue)
    if rule == _NO_RULE:
        return
    line, pose = _line_of(bodies, rule, state.tick), player.pose
    blend = line.blend if line.blend else _INTO_EVENT_MS
    for channel, clip in (pose.legs, line.legs), (pose.torso, line.torso):
        if clip:
            _switch(bodies, channel, clip, blend)
            natural = line.duration if line.duration else int(bodies.clips[clip].seconds * 1000.0)
            channel.rule, channel.held_until = _NO_RULE, state.time + (lasts if lasts else natural)
            channel.pace = TICK_MS / lasts if lasts else channel.pace
            channel.phase = channel.phase if bodies.clips[clip].looping else 0.0
    if not line.torso:
        _switch(bodies, pose.torso, 0, blend)


@subroutine
def _switch(bodies: Choreography, channel: Channel, clip: int, blend_ms: int) -> None:
    if clip == channel.clip:
        return
    if channel.fade < 0.5:  # Otherwise the clip before is still the one most seen.
        channel.last_clip, channel.last_phase = channel.clip, channel.phase
    new = bodies.clips[clip]
    # One loop takes up where another was, which keeps the feet in step.
    channel.phase = channel.phase if new.looping and bodies.clips[channel.clip].looping else 0.0
    channel.clip, channel.pace = clip, TICK / new.seconds if new.seconds > 0.0 else 0.0
    channel.fade, channel.fade_ms = 1.0 if blend_ms else 0.0, blend_ms
