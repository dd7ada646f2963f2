"""One tick of a player's movement."""

import math

from iw4l_cache import physique
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import approach, clamp, flat, heading, length, mix, unit
from iw4l_cache.native.vector import UP, ZERO, Vec
from iw4l_cache.physique import EYES, GRAVITY, HEIGHTS, STEPS, WALKABLE
from iw4l_cache.records.collision import PLAYER_MASK, SurfaceFlags
from iw4l_player.sim.damage import hurt
from iw4l_player.sim.events import Kind, announce_own, surface_of
from iw4l_player.sim.inputs import Button
from iw4l_player.sim.movement.climbing import climb_ladder, climb_ledge, grasp_ladder, grasp_ledge
from iw4l_player.sim.movement.slide import travel
from iw4l_player.sim.space import trace_box, trace_player
from iw4l_player.sim.state import Player, State, held_slot
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import FULL_HEALTH, NOBODY, TICK, TICK_MS, Action, Cause, Gait, Motion, Perk, Stance
from iw4l_player.sim.weapons.spec import Spec

_SLICK = int(SurfaceFlags.SLICK)
_SILENT = int(SurfaceFlags.NO_STEPS)
_CUSHIONED = int(SurfaceFlags.NO_FALL_DAMAGE)
_ENDS_SPRINT = Button.ATTACK | Button.AIM | Button.MELEE | Button.LETHAL | Button.TACTICAL | Button.RELOAD
_LIGHTWEIGHT = 1.07
_STUNNED = 0.4
_FLYING_SPEED = 500.0
_EYE_SPEED = 110.0
_LOUD_LANDING = 150.0
_STRIDES = (84.0, 68.0, 44.0, 24.0)  # By Gait.
_RUNG = 32.0


@subroutine
def move_player(tables: Tables, state: State, player: Player, buttons: int, forward: float, right: float) -> None:
    """`forward` and `right` run from -1 to 1."""
    if player.noclip:
        _fly(player, buttons, forward, right)
        return
    spec = tables.weapons[held_slot(player).weapon]
    if not buttons & Button.JUMP:
        player.jump_spent = False
    if player.motion != Motion.MANTLE:
        _change_stance(tables, state, player, buttons)
        grasp_ladder(tables, state, player, forward)
    _pace_sprint(player, spec, buttons, forward)
    jump = buttons & Button.JUMP != 0 and (player.stance == Stance.STAND or player.motion == Motion.LADDER)
    if jump and player.motion <= Motion.GROUND and (forward > 0.0 or tables.marked_ledges):
        grasp_ledge(tables, state, player)
    jump = jump and not player.jump_spent

    if player.motion == Motion.MANTLE:
        climb_ledge(tables, state, player)
    elif player.motion == Motion.LADDER:
        climb_ladder(tables, state, player, forward, right, jump)
    else:
        wish = _wish(player, spec, forward, right) * (_STUNNED if state.time < player.stunned_until else 1.0)
        if player.motion == Motion.GROUND and jump:
            _jump(state, player)
        if player.motion == Motion.GROUND:
            _walk(tables, state, player, wish)
        else:
            _fall(tables, state, player, wish)
    _stride(state, player)
    gap = abs(EYES[player.stance] - player.eye)
    eased = approach(player.eye, EYES[player.stance], (_EYE_SPEED + clamp(gap - 20.0, 0.0, 20.0) * 2.0) * TICK)
    player.eye = clamp(eased, 4.0, HEIGHTS[Stance.STAND] + STEPS[Stance.STAND] * 0.5)


@subroutine
def _fly(player: Player, buttons: int, forward: float, right: float) -> None:
    rise = (1.0 if buttons & Button.JUMP else 0.0) - (1.0 if buttons & Button.CROUCH else 0.0)
    way = heading(player.yaw, player.pitch) * forward + heading(player.yaw - 90.0, 0.0) * right + UP * rise
    player.velocity = way * (_FLYING_SPEED * (2.0 if buttons & Button.SPRINT else 1.0))
    player.origin += player.velocity * TICK
    player.motion, player.sprinting, player.step_ceiling = Motion.AIR, False, player.origin.z


@subroutine
def _change_stance(tables: Tables, state: State, player: Player, buttons: int) -> None:
    wanted: int = Stance.CROUCH if buttons & Button.CROUCH else Stance.STAND
    if buttons & Button.PRONE:
        wanted = Stance.PRONE if player.motion == Motion.GROUND or player.stance == Stance.PRONE else Stance.CROUCH
    while wanted < player.stance and not _can_rise(tables, state, player, HEIGHTS[wanted]):
        wanted += 1
    if wanted != player.stance:
        player.stance = wanted
        announce_own(state, Kind.STANCE, player, wanted)


@subroutine
def _can_rise(tables: Tables, state: State, player: Player, height: float) -> bool:
    """A low box may slip past the sharp edge of a brush that a tall one is inside of, so both are tried."""
    origin, now = player.origin, HEIGHTS[player.stance]
    if trace_player(tables, state, player, origin, origin + UP * (height - now), now).fraction < 1.0:
        return False
    return not trace_box(tables, state, origin, origin, height, PLAYER_MASK).inside


@subroutine
def _pace_sprint(player: Player, spec: Spec, buttons: int, forward: float) -> None:
    """A press starts a sprint, which lasts while the player runs forward and has the breath."""
    stamina, pressed = physique.SPRINT_MS * spec.sprint_scale, buttons & Button.SPRINT != 0
    busy = buttons & _ENDS_SPRINT != 0 or player.hands.action in (Action.MELEE, Action.PULL_PIN, Action.THROW)
    able = forward > 0.5 and player.stance == Stance.STAND and player.motion <= Motion.GROUND and not busy
    player.sprint_spent = player.sprint_spent and pressed
    rested = player.fatigue < stamina * 0.75 and not player.sprint_spent
    player.sprinting = able and (player.sprinting or (pressed and rested and player.motion == Motion.GROUND))
    if not player.sprinting:
        player.fatigue = int(approach(player.fatigue, 0.0, TICK_MS))
    elif not player.perks & Perk.MARATHON:
        player.fatigue += TICK_MS
        if player.fatigue >= stamina:
            player.sprinting, player.sprint_spent = False, True


@subroutine
def _wish(player: Player, spec: Spec, forward: float, right: float) -> Vec:
    """The velocity that the player is after. Moving diagonally is no faster than moving straight."""
    tilt = math.sqrt(forward * forward + right * right)
    if tilt == 0.0:
        return ZERO
    onward = forward * (1.0 if forward > 0.0 else -physique.BACK_SCALE)
    sideways = abs(right) * physique.STRAFE_SCALE
    speed = physique.SPEED * physique.SPEED_SCALES[player.stance] * (onward if onward > sideways else sideways)
    speed *= spec.speed * mix(1.0, spec.aimed_speed, player.hands.aim)
    if player.sprinting:
        speed *= physique.SPRINT_SCALE
    if player.perks & Perk.LIGHTWEIGHT:
        speed *= _LIGHTWEIGHT
    ahead = heading(player.yaw, 0.0)
    return (ahead * forward + Vec(ahead.y, -ahead.x, 0.0) * right) * (speed / tilt)


@subroutine
def _pushed(velocity: Vec, wish: Vec, acceleration: float) -> Vec:
    """A velocity pushed towards the wish, to no more than the wished or its present speed over the ground."""
    wanted, speed = length(wish), length(flat(velocity))
    push = acceleration * (wanted if wanted > physique.STOP_SPEED else physique.STOP_SPEED) * TICK
    level = flat(velocity) + unit(wish) * push
    most = wanted if wanted > speed else speed
    if length(level) > most:
        level = unit(level) * most
    return level + UP * velocity.z


@subroutine
def _jump(state: State, player: Player) -> None:
    player.velocity = flat(player.velocity) + UP * physique.JUMP_SPEED
    player.motion, player.jump_spent = Motion.AIR, True
    player.step_ceiling = player.origin.z + physique.JUMP_HEIGHT
    announce_own(state, Kind.JUMP, player, 0).surface = surface_of(player.floor)


@subroutine
def _walk(tables: Tables, state: State, player: Player, wish: Vec) -> None:
    velocity, acceleration = flat(player.velocity), physique.ACCELERATIONS[player.stance]
    speed = length(velocity)
    braking = physique.FRICTION * (speed if speed > physique.STOP_SPEED else physique.STOP_SPEED) * TICK
    if player.floor & _SLICK:
        braking, acceleration = braking * 0.1, physique.AIR_ACCELERATION
    velocity = _pushed(unit(velocity) * approach(speed, 0.0, braking), wish, acceleration)
    step = STEPS[player.stance]
    player.velocity = travel(tables, state, player, velocity, step, True)

    # Feet follow the floor down stairs and slopes.
    origin, reach = player.origin, step + 0.25
    floor = trace_player(tables, state, player, origin, origin - UP * reach, HEIGHTS[player.stance])
    if floor.normal.z >= WALKABLE:
        drop = reach * floor.fraction
        player.origin, player.floor = origin - UP * drop, floor.surface_flags
        player.eye += drop if floor.normal.z > 0.99 and drop > 1.0 else 0.0
    else:
        player.motion, player.step_ceiling = Motion.AIR, origin.z + step
    if floor.inside:
        _work_free(tables, state, player)


@subroutine
def _fall(tables: Tables, state: State, player: Player, wish: Vec) -> None:
    # Moving at the tick's mean velocity makes the arc an exact parabola.
    half_pull = UP * (GRAVITY * TICK * 0.5 if player.velocity.z > -physique.TERMINAL_SPEED else 0.0)
    velocity, start = _pushed(player.velocity, wish, physique.AIR_ACCELERATION) - half_pull, player.origin
    step = clamp(player.step_ceiling - start.z, 0.0, STEPS[player.stance])
    left = travel(tables, state, player, velocity, step if velocity.z > -physique.JUMP_SPEED else 0.0, False)
    player.velocity = left - half_pull
    if velocity.z > 0.0 and left.z > 0.0:
        return
    origin = player.origin
    floor = trace_player(tables, state, player, origin, origin - UP * 0.25, HEIGHTS[player.stance])
    # A crevice between steep faces carries a player too, who can then jump out.
    wedged = floor.fraction < 1.0 and velocity.z < 0.0 and start.z - origin.z < 0.01 and abs(left.z) < 0.5
    if floor.inside:
        player.velocity = ZERO
        _work_free(tables, state, player)
    elif floor.normal.z >= WALKABLE or wedged:
        player.origin = origin - UP * (0.25 * floor.fraction)
        player.motion, player.floor = Motion.GROUND, floor.surface_flags
        # Sliding along a slope must not turn the fall into a run.
        player.velocity = flat(left if length(flat(left)) < length(flat(velocity)) else velocity)
        _land(tables, state, player, -velocity.z)


@subroutine
def _land(tables: Tables, state: State, player: Player, speed: float) -> None:
    if speed < _LOUD_LANDING:
        return
    event = announce_own(state, Kind.LAND, player, 0)
    event.surface, event.value = surface_of(player.floor), int(speed)
    height = speed * speed / (2.0 * GRAVITY)
    if height > physique.SAFE_FALL and not player.floor & _CUSHIONED:
        share = (height - physique.SAFE_FALL) / (physique.FATAL_FALL - physique.SAFE_FALL)
        player.velocity *= 0.5
        hurt(tables, state, player, NOBODY, share * FULL_HEALTH, 0, Cause.FALL, -UP)


@subroutine
def _work_free(tables: Tables, state: State, player: Player) -> None:
    """After a teleport into a wall or a floor: go to the nearest free place, if one is near."""
    for distance in 0.25, 1.0, 4.0, 16.0, 48.0:
        for way in range(10):
            shift = UP if way == 0 else -UP if way == 9 else heading(way * 45.0, -10.0)
            place = player.origin + shift * distance
            if not trace_box(tables, state, place, place, HEIGHTS[player.stance], PLAYER_MASK).inside:
                player.origin = place
                return


@subroutine
def gait_of(player: Player) -> int:
    if player.stance == Stance.PRONE:
        return Gait.PRONE
    slow = player.stance == Stance.CROUCH or length(player.velocity) < physique.SPEED * 0.6
    return Gait.SPRINT if player.sprinting else Gait.WALK if slow else Gait.RUN


@subroutine
def _stride(state: State, player: Player) -> None:
    if player.motion != Motion.GROUND and player.motion != Motion.LADDER:
        return
    gait, before = gait_of(player), player.stride
    stride = _RUNG if player.motion == Motion.LADDER else _STRIDES[gait]
    after = before + length(player.velocity) * TICK / stride
    player.stride = after if after < 2.0 else after - 2.0
    if int(after) != int(before) and not player.floor & _SILENT and not player.perks & Perk.HEARTBREAKER:
        announce_own(state, Kind.FOOTSTEP, player, gait).surface = surface_of(player.floor)
