"""Explosions, flashes, stuns and smoke."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, dot, length, mix, unit
from iw4l_cache.native.vector import UP, ZERO, Vec
from iw4l_cache.records.shapes import NO_PART, Layer
from iw4l_cache.trace.sweep import is_removed, sweep
from iw4l_player.sim.damage import hurt
from iw4l_player.sim.scenery import shove_props, strike_part, wear_down
from iw4l_player.sim.space import BLAST_MASK, aim_of, are_enemies, eye_of, middle_of
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import Cause, Status

SMOKE_MS = 12_000
_SHIELDING_LAYERS = Layer.ALL - Layer.SCRIPT_MODELS
_LONGEST_DAZE_MS = 5500
_SCENERY_SPLASH = 6.0  # A grenade is enough for a car.


@subroutine
def splash(
    tables: Tables, state: State, origin: Vec, radius: float, inner: float, outer: float, attacker: int, weapon: int
) -> None:
    """Damage falls evenly from `inner` to `outer`, and walls stop it."""
    for player in state.players:
        if player.status == Status.ALIVE:
            way = middle_of(player) - origin
            if length(way) < radius and _is_exposed(tables, state, player, origin):
                damage = mix(inner, outer, length(way) / radius)
                hurt(tables, state, player, attacker, damage, weapon, Cause.EXPLOSION, unit(way))
    for pane in range(len(tables.panes)):
        centre, part = tables.panes[pane], tables.first_pane + pane
        distance = length(centre - origin)
        if (
            distance < radius
            and not is_removed(state.scenery.removed, part)
            and _reaches(tables, state, origin, centre, part)
        ):
            damage = mix(inner, outer, distance / radius) * _SCENERY_SPLASH
            strike_part(tables, state, part, damage, attacker, centre, unit(centre - origin))
    for row in range(len(tables.explosives)):
        explosive = tables.explosives[row]
        distance = length(explosive.centre - origin)
        if distance < radius and _reaches(tables, state, origin, explosive.centre, explosive.part):
            wear_down(state, row, mix(inner, outer, distance / radius) * _SCENERY_SPLASH, attacker)
    shove_props(tables, state, origin, origin, radius, inner)


@subroutine
def daze(tables: Tables, state: State, origin: Vec, radius: float, thrower: Player, blinds: bool) -> None:
    """Blind or stun the thrower and enemies, for longer the nearer they are. Looking away weakens a flash."""
    for player in state.players:
        way = origin - eye_of(player)
        if player.status != Status.ALIVE or length(way) >= radius or player.god:
            continue
        liable = player.id == thrower.id or are_enemies(player, thrower)
        if liable and _is_exposed(tables, state, player, origin):
            lasts = _LONGEST_DAZE_MS * clamp(1.3 - length(way) / radius, 0.0, 1.0)
            if blinds:
                until = state.time + int(lasts * (0.6 + 0.4 * dot(unit(way), aim_of(player))))
                player.blind_until = until if until > player.blind_until else player.blind_until
            elif state.time + lasts > player.stunned_until:
                player.stunned_until = state.time + int(lasts)


@subroutine
def raise_smoke(state: State, origin: Vec) -> None:
    cloud = state.clouds[0]
    for other in state.clouds:
        cloud = other if other.until < cloud.until else cloud
    cloud.origin, cloud.until = origin + UP * 40.0, state.time + SMOKE_MS


@subroutine
def _is_exposed(tables: Tables, state: State, player: Player, origin: Vec) -> bool:
    exposed = False
    for point in middle_of(player), eye_of(player), player.origin + UP * 4.0:
        exposed = exposed or _reaches(tables, state, origin, point, NO_PART)
    return exposed


@subroutine
def _reaches(tables: Tables, state: State, origin: Vec, point: Vec, part: int) -> bool:
    """Barrels and cars shield nothing, so that their own blasts get out of them."""
    hit = sweep(tables.geometry, state.scenery.removed, origin, point, ZERO, BLAST_MASK, _SHIELDING_LAYERS)
    return hit.fraction == 1.0 or (hit.part == part and part != NO_PART)
