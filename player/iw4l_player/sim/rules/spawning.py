"""Bringing a player into the match, somewhere safe."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, heading, length, magnitudes, wrap_degrees
from iw4l_cache.native.structs import clear, scratch
from iw4l_cache.native.vector import UP, ZERO, Vec
from iw4l_cache.physique import EYES, HEIGHTS, RADIUS, STEPS, WALKABLE
from iw4l_cache.records.collision import PLAYER_MASK
from iw4l_player.sim.bodies.animate import animate
from iw4l_player.sim.chance import between
from iw4l_player.sim.events import Kind, announce
from iw4l_player.sim.inputs import MAX_PITCH, Button
from iw4l_player.sim.space import SIGHT_MASK, are_enemies, clear_line, eye_of, touches, trace_box
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.tables import Spawn, Tables
from iw4l_player.sim.terms import FULL_HEALTH, LONG_AGO, NOBODY, Action, Motion, Phase, SlotName, Stance, Status, Team
from iw4l_player.sim.weapons.carrying import UNDER, begin, stock
from iw4l_player.sim.weapons.spec import Trigger

GRACE_MS = 15_000  # For so long into a round, teams start at their own ends and latecomers may join.
_ASKS_TO_SPAWN = Button.USE | Button.JUMP
_FAR_ENOUGH = 1800.0
_SEEN, _SIGHT_RANGE = 1500.0, 3000.0
_NEAR_FRIEND, _FRIEND_RANGE = 150.0, 700.0
_NEAR_MISSILE, _MISSILE_RANGE = 1500.0, 350.0
_WRONG_SIDE, _TAKEN = 10_000.0, 100_000.0
_WHIM = 400.0
_DROP = 128.0


@subroutine
def spawn_if_due(tables: Tables, state: State, player: Player, buttons: int) -> None:
    match = state.match
    asks = buttons & _ASKS_TO_SPAWN != 0 or player.bot
    if player.status == Status.DEAD:
        waited = state.time - player.died_at
        asks = waited >= (match.rules.respawn_soonest if asks else match.rules.respawn_latest)
    too_late = match.rules.rounds and (player.lives_used > 0 or not _is_early(state))
    if asks and not too_late and match.phase <= Phase.PLAYING:
        spawn(tables, state, player)


@subroutine
def _is_early(state: State) -> bool:
    return state.match.phase == Phase.COUNTDOWN or state.time - state.match.phase_began < GRACE_MS


@subroutine
def spawn(tables: Tables, state: State, player: Player) -> None:
    for missile in state.missiles:
        if missile.owner == player.id and tables.weapons[missile.weapon].flight.trigger >= Trigger.PASSER_BY:
            clear(missile)
    best, best_merit = tables.spawns[0], -1e9
    for point in tables.spawns:
        merit = _merit(tables, state, player, point, best_merit)
        if merit > best_merit:
            best, best_merit = point, merit
    player.status, player.health, player.killer = Status.ALIVE, FULL_HEALTH, NOBODY
    player.spawned_at, player.hurt_at, player.heard_at, player.lives_used = state.time, LONG_AGO, LONG_AGO, 1
    player.blind_until = player.stunned_until = player.mine_at = player.fatigue = player.run = 0
    player.stance, player.sprinting, player.jump_spent, player.steering = Stance.STAND, False, True, NOBODY
    player.eye, player.use_progress = EYES[Stance.STAND], 0.0
    for attacker in range(len(player.wounds)):
        player.wounds[attacker] = 0
    equip(tables, state, player)
    clear(player.pose.legs)
    clear(player.pose.torso)
    player.pose.look = player.id % 2 if player.team == Team.NONE else player.team - Team.ALLIES
    turn_to(player, best.yaw, 0.0)
    put(tables, state, player, _free_place(tables, state, player, best.origin), _DROP)
    announce(state, Kind.SPAWN, player.id, 0)


@subroutine
def equip(tables: Tables, state: State, player: Player) -> None:
    hands, loadout = player.hands, player.loadout
    clear(hands)
    hands.fired_at[0] = hands.fired_at[1] = LONG_AGO
    player.perks = loadout.perks
    for place, gun in (0, loadout.primary), (1, loadout.secondary):
        stock(tables, hands.slots[place], gun)
        stock(tables, hands.slots[place + UNDER], tables.weapons[gun].underbarrel)
    stock(tables, hands.slots[SlotName.LETHAL], loadout.lethal)
    stock(tables, hands.slots[SlotName.TACTICAL], loadout.tactical)
    hands.held = hands.wanted = SlotName.PRIMARY if loadout.primary else SlotName.SECONDARY
    hands.slots[hands.held].raised_before = True
    begin(tables, state, player, Action.QUICK_RAISE)


@subroutine
def turn_to(player: Player, yaw: float, pitch: float) -> None:
    player.yaw, player.pitch = wrap_degrees(yaw), clamp(pitch, -MAX_PITCH, MAX_PITCH)
    player.view_resets += 1


@subroutine
def put(tables: Tables, state: State, player: Player, origin: Vec, drop: float) -> None:
    """Move a player at a stroke, onto the floor if one lies within `drop`.

    Feet that are sunk in a floor stay there, to be freed by the next move: the trace would find the floor below.
    """
    above = origin + UP * 0.25
    floor = trace_box(tables, state, above, above - UP * drop, HEIGHTS[player.stance], PLAYER_MASK)
    player.origin, player.velocity, player.motion, player.step_ceiling = origin, ZERO, Motion.AIR, origin.z
    if floor.normal.z >= WALKABLE and not floor.inside and not player.noclip:
        player.origin = above - UP * (drop * floor.fraction)
        player.motion = Motion.GROUND
        player.floor = floor.surface_flags
    player.pose.life += 1
    animate(tables, state, player, player.motion)


@subroutine
def _merit(tables: Tables, state: State, player: Player, point: Spawn, to_beat: float) -> float:
    """Far from enemies, unseen by them, and near friends. Traces are costly, so they come last."""
    merit, nearest_enemy = between(state, 0.0, _WHIM), _FAR_ENOUGH
    side = Team.NONE
    if player.team != Team.NONE and (state.match.rules.rounds or _is_early(state)):
        side = Team.ALLIES if player.team == state.match.attackers else Team.AXIS
    if point.side != side:
        merit -= _WRONG_SIDE if point.side == Team.NONE else 2.0 * _WRONG_SIDE
    for missile in state.missiles:
        if missile.weapon and length(missile.origin - point.origin) < _MISSILE_RANGE:
            merit -= _NEAR_MISSILE
    for other in state.players:
        if other.status == Status.ALIVE and other.id != player.id:
            distance = length(other.origin - point.origin)
            merit -= _TAKEN if distance < 3.0 * RADIUS else 0.0
            if are_enemies(player, other):
                nearest_enemy = distance if distance < nearest_enemy else nearest_enemy
            elif distance < _FRIEND_RANGE:
                merit += _NEAR_FRIEND
    merit += nearest_enemy
    if merit > to_beat and _is_unfit(tables, state, point.origin):
        return merit - _TAKEN
    eye = point.origin + UP * EYES[Stance.STAND]
    for other in state.players:
        threat = (
            other.status == Status.ALIVE and are_enemies(player, other) and length(other.origin - eye) < _SIGHT_RANGE
        )
        if threat and merit > to_beat and clear_line(tables, state, eye, eye_of(other), SIGHT_MASK):
            return merit - _SEEN
    return merit


@subroutine
def _is_unfit(tables: Tables, state: State, origin: Vec) -> bool:
    """Inside something solid, or something that hurts."""
    ghost = scratch(Player)
    ghost.origin = origin
    for hazard in tables.hazards:
        if touches(tables, hazard.volume, ghost):
            return True
    raised = origin + UP * STEPS[Stance.STAND]  # Feet that sink into a slope are soon freed.
    return trace_box(tables, state, raised, raised, HEIGHTS[Stance.CROUCH], PLAYER_MASK).inside != 0


@subroutine
def _free_place(tables: Tables, state: State, player: Player, origin: Vec) -> Vec:
    """With more players than spawn points, the nearest place beside one that nobody stands in."""
    for attempt in range(25):
        place = origin + heading(attempt * 45.0, 0.0) * (3.0 * RADIUS * ((attempt + 7) // 8))
        taken = False
        for other in state.players:
            gap = magnitudes(other.origin - place)
            near = gap.x < 2.0 * RADIUS + 1.0 and gap.y < 2.0 * RADIUS + 1.0 and gap.z < HEIGHTS[Stance.STAND]
            taken = taken or (near and other.status == Status.ALIVE and other.id != player.id)
        if not taken and (attempt == 0 or _is_walkable(tables, state, origin, place)):
            return place
    return origin


@subroutine
def _is_walkable(tables: Tables, state: State, start: Vec, end: Vec) -> bool:
    lift, height = UP * 0.25, HEIGHTS[Stance.STAND]
    way = trace_box(tables, state, start + lift, end + lift, height, PLAYER_MASK)
    return (
        way.fraction == 1.0
        and trace_box(tables, state, end + lift, end - UP * _DROP, height, PLAYER_MASK).normal.z >= WALKABLE
    )
