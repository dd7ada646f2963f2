"""Where a bullet or a knife goes, and what it does there."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, dot, flat, length, mix, mix_points, unit
from iw4l_cache.native.vector import UP, Vec
from iw4l_cache.physique import HEIGHTS
from iw4l_cache.records.collision import (
    PLAYER_MASK,
    SHOT_MASK,
    SURFACE_TYPE_SHIFT,
    SURFACE_TYPES,
    Contents,
    SurfaceFlags,
)
from iw4l_cache.records.model import HitLocation
from iw4l_cache.records.shapes import Shape
from iw4l_cache.trace.sweep import Hit
from iw4l_player.sim.bodies.hit_boxes import meet_body, pose_as_seen
from iw4l_player.sim.damage import hurt
from iw4l_player.sim.events import Impact, Kind, announce, announce_own, locate, surface_of
from iw4l_player.sim.scenery import is_pane, shove_props, strike_part
from iw4l_player.sim.space import aim_of, are_enemies, clear_line, eye_of, trace_line
from iw4l_player.sim.state import Event, Player, State, held_slot
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import NOBODY, Action, Cause, Perk, Status
from iw4l_player.sim.weapons.spec import Spec

FLESH = SURFACE_TYPES.index("flesh") << SURFACE_TYPE_SHIFT
_SHIELD = SURFACE_TYPES.index("riotshield") << SURFACE_TYPE_SHIFT
_UNSEEN = int(SurfaceFlags.SKY | SurfaceFlags.NO_IMPACT)
_IMPENETRABLE = int(SurfaceFlags.SKY | SurfaceFlags.NO_PENETRATION)
_SOLID = int(Contents.SOLID)
_BARS_KNIFE = PLAYER_MASK & SHOT_MASK
_MOST_IMPACTS = 5
_STOPPING_POWER = 1.4
_BODY_THICKNESS = 10.0  # In inches of wood, as are the next two.
_THINNEST = 1.0
_WEAKEST = 0.1  # The share of its power below which a bullet is spent.
_KNIFE_REACH, _LONG_KNIFE_REACH = 72.0, 128.0
_KNIFE_CONE = 0.8  # A cosine.

# How many inches of wood an inch of each surface is worth.
_HARD = {"concrete": 2.5, "brick": 2.0, "rock": 4.0, "asphalt": 3.0, "metal": 2.5, "paintedmetal": 2.0, "ceramic": 1.5}
_EARTH = dict.fromkeys(("dirt", "grass", "gravel", "mud", "sand", "ice", "default"), 2.5)
_SOFT = dict.fromkeys(("cloth", "foliage", "glass", "paper", "cushion", "fruit", "plaster", "plastic"), 0.5)
_TOUGHNESS = tuple((_HARD | _EARTH | _SOFT | {"riotshield": 100.0}).get(name, 1.0) for name in (*SURFACE_TYPES, ""))


@subroutine
def fire_bullet(tables: Tables, state: State, shooter: Player, weapon: int, direction: Vec, seen_tick: int) -> None:
    spec, eye = tables.weapons[weapon], eye_of(shooter)
    start, end = eye, eye + direction * spec.reach
    power, pierced = 1.0, 1 << shooter.id
    for impact in range(_MOST_IMPACTS):
        hit = trace_line(tables, state, start, end, SHOT_MASK)
        point = mix_points(start, end, hit.fraction)
        victim, fraction, location = _first_body(tables, state, start, point, pierced, seen_tick)
        point = mix_points(start, point, fraction)
        damage = _damage_at(spec, length(point - eye)) * power
        shove_props(tables, state, start, point, 0.0, damage)
        event = announce_own(state, Kind.IMPACT, shooter, Impact.ENTRY)
        event.value = impact == 0
        if location == HitLocation.SHIELD:
            locate(event, point, -direction, _SHIELD)
            return
        if victim != NOBODY:
            locate(event, point, -direction, FLESH)
            _wound(tables, state, shooter, state.players[victim], damage, location, event)
            start, cost = point, _BODY_THICKNESS
            pierced |= 1 << victim
        else:
            locate(event, point, hit.normal, hit.surface_flags)
            if hit.fraction in (0.0, 1.0) or hit.surface_flags & _UNSEEN:
                event.detail = Impact.NOTHING
            if hit.fraction == 1.0:
                return
            strike_part(tables, state, hit.part, damage, shooter.id, point, direction)
            start, cost = _pierce(tables, state, shooter, hit, point, direction, spec.penetration * power)
        power -= cost / spec.penetration if cost else 0.0
        if power < _WEAKEST or dot(end - start, direction) <= 0.0:
            return


@subroutine
def _damage_at(spec: Spec, distance: float) -> float:
    if distance <= spec.near_range or spec.far_range == 0.0:
        return spec.damage
    if distance >= spec.far_range:
        return spec.far_damage
    return mix(spec.damage, spec.far_damage, (distance - spec.near_range) / (spec.far_range - spec.near_range))


@subroutine
def _first_body(
    tables: Tables, state: State, start: Vec, end: Vec, ignored: int, seen_tick: int
) -> tuple[int, float, int]:
    victim, nearest, location = NOBODY, 1.0, 0
    for player in state.players:
        if player.status == Status.ALIVE and not ignored >> player.id & 1:
            shielded = tables.weapons[held_slot(player).weapon].shields and player.hands.action != Action.STOWED
            pose = pose_as_seen(state, player, seen_tick)
            fraction, where = meet_body(tables.bodies, pose, shielded, start, end)
            if fraction < nearest:
                victim, nearest, location = player.id, fraction, where
    return victim, nearest, location


@subroutine
def _wound(
    tables: Tables, state: State, shooter: Player, victim: Player, damage: float, location: int, impact: Event
) -> None:
    headshot = location == HitLocation.HEAD or location == HitLocation.HELMET
    impact.detail, impact.other = Impact.HEAD if headshot else Impact.BODY, victim.id
    damage *= tables.weapons[impact.weapon].multipliers[location]
    if shooter.perks & Perk.BULLETDAMAGE:
        damage *= _STOPPING_POWER
    cause = Cause.HEADSHOT if headshot else Cause.BULLET
    hurt(tables, state, victim, shooter.id, damage, impact.weapon, cause, -impact.direction)


@subroutine
def _pierce(
    tables: Tables, state: State, shooter: Player, hit: Hit, entry: Vec, direction: Vec, budget: float
) -> tuple[Vec, float]:
    """Where a bullet comes out of what it has hit, and the inches of wood that this was worth."""
    toughness, stopped = _TOUGHNESS[surface_of(hit.surface_flags)], (entry, 1e9)
    if hit.surface_flags & _IMPENETRABLE or hit.fraction == 0.0:
        return stopped
    pane = is_pane(tables, hit.part)
    farthest = entry + direction * (budget / toughness + (4.0 if pane else 0.25))
    back = trace_line(tables, state, farthest, entry, SHOT_MASK)
    if back.inside:
        return stopped
    if back.fraction == 1.0:  # A sheet, a pane that has just broken, or the ground.
        is_ground = hit.shape == Shape.TRIANGLE and hit.contents & _SOLID and toughness > 0.5
        past = entry + direction * (0.25 / clamp(-dot(direction, hit.normal), 0.01, 1.0))
        return stopped if is_ground else (past, 0.0 if pane else _THINNEST)
    point = mix_points(farthest, entry, back.fraction)
    if not back.surface_flags & _UNSEEN and not pane:
        locate(announce_own(state, Kind.IMPACT, shooter, Impact.EXIT), point, back.normal, back.surface_flags)
    return point, 0.0 if pane else length(point - entry) * toughness * (1.0 - _WEAKEST)


@subroutine
def swing_knife(tables: Tables, state: State, player: Player, weapon: int, seen_tick: int) -> None:
    """At the nearest enemy in front, or else at the wall."""
    if state.predicting:
        return
    eye, aim, damage = eye_of(player), aim_of(player), tables.weapons[weapon].melee_damage
    victim, target = NOBODY, eye
    nearest = _LONG_KNIFE_REACH if player.perks & Perk.EXTENDEDMELEE else _KNIFE_REACH
    for other in state.players:
        if other.status == Status.ALIVE and are_enemies(player, other):
            pose = pose_as_seen(state, other, seen_tick)
            point = pose.origin + UP * clamp(eye.z - pose.origin.z, 8.0, HEIGHTS[pose.stance] - 12.0)
            ahead = dot(unit(flat(point - eye)), unit(flat(aim))) > _KNIFE_CONE
            if ahead and length(point - eye) < nearest and clear_line(tables, state, eye, point, _BARS_KNIFE):
                victim, target, nearest = other.id, point, length(point - eye)
    normal, surface_flags = -aim, FLESH
    if victim == NOBODY:
        hit = trace_line(tables, state, eye, eye + aim * _KNIFE_REACH, SHOT_MASK)
        if hit.fraction == 1.0:
            return
        target = eye + aim * (_KNIFE_REACH * hit.fraction)
        normal = hit.normal
        surface_flags = hit.surface_flags
        strike_part(tables, state, hit.part, damage, player.id, target, aim)
    event = announce(state, Kind.MELEE_HIT, player.id, 0)
    event.other, event.weapon = victim, weapon
    locate(event, target, normal, surface_flags)
    if victim != NOBODY:
        hurt(tables, state, state.players[victim], player.id, damage, weapon, Cause.MELEE, aim)
