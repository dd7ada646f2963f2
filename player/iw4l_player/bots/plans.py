"""Deciding where to go: away from a grenade, into cover, to the objectives, after the enemy, or just somewhere."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import flat, length, unit
from iw4l_cache.native.vector import UP, Vec
from iw4l_cache.physique import EYES
from iw4l_player.bots.chart import Chart
from iw4l_player.bots.duties import serve, situation
from iw4l_player.bots.errands import haunt, set_out, somewhere_near
from iw4l_player.bots.guns import is_dry, is_reloading, range_of
from iw4l_player.bots.mind import Errand, Footwork, Mind, is_engaged, later
from iw4l_player.bots.senses import notices
from iw4l_player.sim.chance import draw
from iw4l_player.sim.space import are_enemies, can_see
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import Stance
from iw4l_player.sim.weapons.spec import Blast, Fires

_BADLY_HURT = 50
_COVER_RADIUS, _COVER_TRIES = 320.0, 12
_THREAT_MS, _CLUE_MS, _RETHINK_MS, _FLEE_MS = 1500, 10_000, 1500, 2000
_NEW_CLUE, _GUARDED_RANGE, _LOOT_RANGE = 250.0, 600.0, 900.0
_VANTAGE_TRIES, _STROLL, _SLOTH = 5, 1200.0, 0.05
_RESTLESS_MS = 5500  # Whoever stays in one place for longer gets shot.
_BRAWL = 150.0  # Too near to turn one's back.


@subroutine
def decide(tables: Tables, state: State, chart: Chart, mind: Mind, me: Player) -> None:
    plan, now = mind.plan, situation(tables, state, me)
    if state.time >= plan.ends_at or (now != plan.situation and plan.errand < Errand.HIDE):
        plan.errand, plan.situation = Errand.NONE, now
    if plan.errand != Errand.FLEE:
        _flee(tables, state, chart, mind, me)
    if plan.errand != Errand.FLEE and state.time - mind.anchored_at > _RESTLESS_MS:
        set_out(state, mind, me, Errand.FLEE, somewhere_near(chart, mind, me.origin, _COVER_RADIUS))
        plan.ends_at = state.time + _FLEE_MS // 2
    if plan.errand < Errand.HIDE and state.time >= plan.next_hiding:
        _hide(tables, state, chart, mind, me)
    if plan.errand < Errand.FETCH and is_dry(me):
        _loot(tables, state, mind, me)
    if _is_worth_hunting(tables, state, mind, me):
        set_out(state, mind, me, Errand.HUNT, mind.clue.place)
    elif plan.errand == Errand.NONE and len(tables.sites):
        serve(tables, state, chart, mind, me)
    elif plan.errand == Errand.NONE:
        set_out(state, mind, me, Errand.ROAM, _vantage(chart, mind, me))
    if is_engaged(state, mind) and state.time >= plan.footwork_ends:
        plan.footwork, plan.footwork_ends = _footwork(tables, mind, me), later(state, mind, 450, 1100)


@subroutine
def _vantage(chart: Chart, mind: Mind, me: Player) -> Vec:
    """Anywhere, but rather high up and not too far."""
    best, most = me.origin, -1e9
    for _ in range(_VANTAGE_TRIES):
        place = haunt(chart, mind, len(chart.first_haunts) - 2, me.origin)
        appeal = place.z - abs(length(place - me.origin) - _STROLL) * _SLOTH
        if appeal > most:
            best, most = place, appeal
    return best


@subroutine
def _is_worth_hunting(tables: Tables, state: State, mind: Mind, me: Player) -> bool:
    plan, clue = mind.plan, mind.clue
    if clue.found_at <= plan.made_at or state.time - clue.found_at > _CLUE_MS or plan.errand > Errand.GUARD:
        return False
    if len(tables.sites) and plan.errand != Errand.GUARD:
        return False
    if (
        length(clue.place - me.origin) > (_GUARDED_RANGE if len(tables.sites) else mind.curiosity)
        and not mind.foe.in_sight
    ):
        return False
    moved = state.time - plan.made_at > _RETHINK_MS and length(clue.place - plan.goal) > _NEW_CLUE
    return plan.errand != Errand.HUNT or moved


@subroutine
def _flee(tables: Tables, state: State, chart: Chart, mind: Mind, me: Player) -> None:
    for missile in state.missiles:
        spec, away = tables.weapons[missile.weapon], me.origin - missile.origin
        live = spec.fires == Fires.THROWN and spec.flight.blast == Blast.SHRAPNEL and missile.explodes_at > 0
        if not live or length(away) > spec.flight.radius:
            continue
        harmful = missile.owner == me.id or are_enemies(me, state.players[missile.owner])
        # Once it has landed, the HUD points it out.
        if harmful and length(missile.velocity) < spec.flight.speed * 0.3:
            refuge = me.origin + unit(flat(away)) * (spec.flight.radius * 1.5)
            set_out(state, mind, me, Errand.FLEE, somewhere_near(chart, mind, refuge, spec.flight.radius * 0.5))
            mind.plan.ends_at = state.time + _FLEE_MS
            return


@subroutine
def _hide(tables: Tables, state: State, chart: Chart, mind: Mind, me: Player) -> None:
    """Find the nearest place, not towards the enemy, where a crouching player is out of its sight."""
    clue, plan = mind.clue, mind.plan
    threatened = clue.alarming and state.time - clue.found_at < _THREAT_MS
    distance = length(clue.place - me.origin)
    if not threatened or distance < _BRAWL or not (me.health < _BADLY_HURT or is_reloading(me)):
        return
    plan.next_hiding = later(state, mind, 1000, 2000)
    best, least = me.origin, 1e9
    for _ in range(_COVER_TRIES):
        place = somewhere_near(chart, mind, me.origin, _COVER_RADIUS)
        bother = length(place - me.origin) - length(place - clue.place) * 0.5
        head = place + UP * EYES[Stance.CROUCH]
        if bother < least and not can_see(tables, state, clue.place + UP * EYES[Stance.STAND], head):
            best, least = place, bother
    if least < 1e9:
        set_out(state, mind, me, Errand.HIDE, best)
        plan.next_hiding = later(state, mind, 9000, 14_000)


@subroutine
def _loot(tables: Tables, state: State, mind: Mind, me: Player) -> None:
    for pickup in state.pickups:
        near = pickup.slot.weapon != 0 and length(pickup.origin - me.origin) < _LOOT_RANGE
        if near and notices(tables, state, me, pickup.origin + UP * 8.0):
            set_out(state, mind, me, Errand.FETCH, pickup.origin)
            return


@subroutine
def _footwork(tables: Tables, mind: Mind, me: Player) -> int:
    hands, plan, luck = me.hands, mind.plan, draw(mind)
    distance = length(mind.foe.feet - me.origin)
    out_of_range = distance > range_of(tables.weapons[hands.slots[hands.held].weapon])
    urge = 0.85 if out_of_range or is_dry(me) else 0.45 if plan.errand >= Errand.TAKE else 0.15
    if draw(mind) < urge:
        return Footwork.ADVANCE
    was_still = plan.footwork == Footwork.STAND or plan.footwork == Footwork.KNEEL
    if distance > 3.0 * _BRAWL and luck < 0.35 and not was_still:
        return Footwork.KNEEL if luck < 0.2 and mind.foe.feet.z <= me.origin.z + me.eye else Footwork.STAND
    return Footwork.LEFT if draw(mind) < 0.5 else Footwork.RIGHT
