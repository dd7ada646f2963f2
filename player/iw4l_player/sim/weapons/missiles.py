"""Rockets, grenades, thrown knives and mines, from launch to end."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import dot, flat, length, unit, yaw_of
from iw4l_cache.native.structs import clear, scratch
from iw4l_cache.native.vector import UP, ZERO, Vec
from iw4l_cache.physique import GRAVITY, HEIGHTS, RADIUS, WALKABLE
from iw4l_cache.records.collision import Contents, SurfaceFlags
from iw4l_player.sim.damage import hurt
from iw4l_player.sim.events import Kind, announce, locate
from iw4l_player.sim.falling import drop_weapon
from iw4l_player.sim.scenery import PANE_SHATTERS, is_pane, strike_part
from iw4l_player.sim.space import BLAST_MASK, are_enemies, clear_line, enter_box, middle_of, trace_line
from iw4l_player.sim.state import Missile, Player, Slot, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import NOBODY, TICK, Cause, Perk, Stance, Status
from iw4l_player.sim.weapons.blasts import daze, raise_smoke, splash
from iw4l_player.sim.weapons.bullets import FLESH
from iw4l_player.sim.weapons.spec import Blast, Flight, Sticks, Trigger

MISSILE_MASK = int(Contents.SOLID | Contents.GLASS | Contents.MISSILE_CLIP | Contents.SHOT_CLIP)
SKY = int(SurfaceFlags.SKY)
_RESTING_SPEED = 30.0
_AUDIBLE_BOUNCE = 60.0
_DUD_MS = 3000
_DANGER_CLOSE = 1.4
_MINE_REACH, _MINE_CONE = 192.0, 0.34  # Inches, and a cosine.
_MINE_ARMING_MS, _MINE_DELAY_MS = 1000, 750
_DETONATOR_MS = 150


@subroutine
def launch(tables: Tables, state: State, owner: Player, weapon: int, origin: Vec, velocity: Vec) -> int:
    """Returns the missile's row. With none free, the oldest makes way."""
    row = 0
    for index in range(len(state.missiles)):
        best, other = state.missiles[row], state.missiles[index]
        if best.weapon and (not other.weapon or other.launched_at < best.launched_at):
            row = index
    missile, fuse = state.missiles[row], tables.weapons[weapon].flight.fuse
    clear(missile)
    missile.weapon, missile.owner, missile.stuck_to = weapon, owner.id, NOBODY
    missile.origin, missile.velocity, missile.facing = origin, velocity, unit(velocity)
    missile.launched_at, missile.explodes_at = state.time, state.time + fuse if fuse else 0
    return row


@subroutine
def press_detonator(tables: Tables, state: State, owner: Player) -> bool:
    """Whether the player had placed any charge."""
    found = False
    for missile in state.missiles:
        if missile.owner == owner.id and tables.weapons[missile.weapon].flight.trigger == Trigger.DETONATOR:
            found = True
            if not state.predicting:
                missile.explodes_at = state.time + _DETONATOR_MS
    return found


@subroutine
def move_missiles(tables: Tables, state: State) -> None:
    for missile in state.missiles:
        if not missile.weapon:
            continue
        flight = tables.weapons[missile.weapon].flight
        if missile.stuck_to != NOBODY:
            carrier = state.players[missile.stuck_to]
            if carrier.status == Status.ALIVE:
                missile.origin = middle_of(carrier)
            else:
                missile.stuck_to = NOBODY
        elif not missile.resting:
            _fly(tables, state, missile, flight)
        elif flight.trigger == Trigger.PASSER_BY and not missile.explodes_at:
            _lie_in_wait(tables, state, missile)
        if missile.weapon and 0 < missile.explodes_at <= state.time:
            _explode(tables, state, missile, UP, 0)
        elif missile.origin.z < tables.mins.z:
            clear(missile)


@subroutine
def _fly(tables: Tables, state: State, missile: Missile, flight: Flight) -> None:
    if flight.falls or missile.dud:
        missile.velocity -= UP * (GRAVITY * TICK)
    start, move = missile.origin, missile.velocity * TICK
    hit = trace_line(tables, state, start, start + move, MISSILE_MASK)
    victim, fraction, normal, surface_flags = NOBODY, hit.fraction, hit.normal, hit.surface_flags
    for player in state.players:
        offset = start - middle_of(player)
        if player.status == Status.ALIVE and player.id != missile.owner and not missile.dud:
            if length(offset) > length(move) + HEIGHTS[Stance.STAND]:
                continue
            met, side = enter_box(offset, move, Vec(RADIUS, RADIUS, HEIGHTS[player.stance] * 0.5))
            if met < fraction:
                victim, fraction, normal, surface_flags = player.id, met, side, FLESH
    missile.origin = start + move * fraction
    if flight.sticks != Sticks.TO_GROUND:
        missile.facing = unit(move)
    if fraction == 1.0:
        return
    damage = tables.weapons[missile.weapon].damage
    if victim == NOBODY and is_pane(tables, hit.part):
        strike_part(tables, state, hit.part, PANE_SHATTERS, missile.owner, missile.origin, unit(move))
        return
    flown = flight.speed * (state.time - missile.launched_at) / 1000.0
    goes_off = flight.trigger == Trigger.IMPACT and not missile.dud and flown >= flight.arming_distance
    if victim != NOBODY and length(missile.velocity) > flight.speed * 0.5:
        cause = Cause.EXPLOSION if goes_off else Cause.IMPACT
        hurt(tables, state, state.players[victim], missile.owner, damage, missile.weapon, cause, unit(move))
    if surface_flags & SKY and not flight.falls:
        clear(missile)
    elif goes_off:
        _explode(tables, state, missile, normal, surface_flags)
    else:
        _land(state, missile, flight, normal, surface_flags, victim)


@subroutine
def _land(state: State, missile: Missile, flight: Flight, normal: Vec, surface_flags: int, victim: int) -> None:
    speed = -dot(missile.velocity, normal)
    if speed > _AUDIBLE_BOUNCE:
        event = announce(state, Kind.BOUNCE, missile.owner, 0)
        event.weapon = missile.weapon
        locate(event, missile.origin, normal, surface_flags)
    if flight.trigger == Trigger.IMPACT and not missile.dud:
        missile.dud, missile.explodes_at = True, state.time + _DUD_MS
    along = missile.velocity + normal * speed
    missile.velocity = along * flight.skid + normal * (speed * flight.bounce + 1.0)
    on_floor = normal.z >= WALKABLE and victim == NOBODY
    if flight.sticks == Sticks.AS_KNIFE:
        knife = scratch(Slot)
        knife.weapon, knife.clip = missile.weapon, 1
        drop_weapon(state, knife, missile.origin + normal * 3.0, normal, yaw_of(missile.facing))
        clear(missile)
    elif flight.sticks == Sticks.ANYWHERE and not surface_flags & SKY:
        missile.velocity, missile.stuck_to, missile.resting = ZERO, victim, victim == NOBODY
    elif dot(normal, normal) == 0.0 or (on_floor and (flight.sticks or length(missile.velocity) < _RESTING_SPEED)):
        missile.velocity, missile.facing, missile.resting = ZERO, unit(flat(missile.facing)), True


@subroutine
def _lie_in_wait(tables: Tables, state: State, mine: Missile) -> None:
    if state.time < mine.launched_at + _MINE_ARMING_MS:
        return
    for player in state.players:
        way = middle_of(player) - mine.origin
        if player.status != Status.ALIVE or not are_enemies(player, state.players[mine.owner]):
            continue
        tripped = length(way) < _MINE_REACH and dot(unit(way), mine.facing) > _MINE_CONE
        if tripped and clear_line(tables, state, mine.origin + UP * 4.0, middle_of(player), BLAST_MASK):
            mine.explodes_at = state.time + _MINE_DELAY_MS


@subroutine
def _explode(tables: Tables, state: State, missile: Missile, normal: Vec, surface_flags: int) -> None:
    weapon, owner, origin, dud = missile.weapon, state.players[missile.owner], missile.origin, missile.dud
    flight = tables.weapons[weapon].flight
    clear(missile)
    if dud or flight.blast == Blast.NONE:
        return
    if not surface_flags:  # A fuse ran out: what it lies on decides the effect and the mark.
        below = trace_line(tables, state, origin, origin - UP * 16.0, MISSILE_MASK)
        surface_flags = below.surface_flags
    event = announce(state, Kind.EXPLOSION, owner.id, flight.blast)
    event.weapon = weapon
    locate(event, origin, normal, surface_flags)
    origin += normal * (8.0 * trace_line(tables, state, origin, origin + normal * 8.0, MISSILE_MASK).fraction)
    if flight.blast == Blast.SMOKE:
        raise_smoke(state, origin)
        return
    if flight.blast != Blast.SHRAPNEL:
        daze(tables, state, origin, flight.radius, owner, flight.blast == Blast.FLASH)
    boost = _DANGER_CLOSE if owner.perks & Perk.EXPLOSIVEDAMAGE else 1.0
    inner, outer = flight.inner_damage * boost, flight.outer_damage * boost
    splash(tables, state, origin, flight.radius, inner, outer, owner.id, weapon)
