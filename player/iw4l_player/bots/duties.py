"""Playing the objectives. A bot knows of them what the HUD shows its team."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import length
from iw4l_cache.native.vector import Vec
from iw4l_player.bots.chart import Chart
from iw4l_player.bots.errands import haunt, set_out, somewhere_near
from iw4l_player.bots.mind import Errand, Mind
from iw4l_player.sim.chance import between, draw
from iw4l_player.sim.modes.sd import BOMB
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import SiteKind, Standing, Status, Team

_SAFE_FLAG = 2500.0  # One that is held counts as this much farther away.
_GUARD_RADIUS = 550.0
_ESCORTS = 0.6  # The share of attackers who stay with the bomb. The rest go ahead.
_RUNNERS = 2  # So many go for a bomb that lies about.


@subroutine
def situation(tables: Tables, state: State, me: Player) -> int:
    """A number that changes when a bot's duty may have."""
    digest = 0
    for row in range(len(tables.sites)):
        objective = state.objectives[row]
        known = me.team == state.match.attackers or objective.standing >= Standing.PLANTED
        if tables.sites[row].kind == SiteKind.FLAG:
            digest |= _needs_taking(state, me, row) << row
        elif known:
            digest |= objective.standing << 3 * row
    return digest


@subroutine
def serve(tables: Tables, state: State, chart: Chart, mind: Mind, me: Player) -> None:
    """Any objectives but a bomb and its targets are taken for flags."""
    if tables.sites[BOMB].kind != SiteKind.BOMB or len(tables.sites) == 1:
        _dominate(tables, state, chart, mind, me)
    elif me.team == state.match.attackers:
        _attack(tables, state, chart, mind, me)
    elif state.objectives[BOMB].standing == Standing.PLANTED:
        set_out(state, mind, me, Errand.FETCH, state.objectives[BOMB].origin)
    else:
        target = BOMB + 1 + (mind.route.lane >> 8) % (len(tables.sites) - 1)
        _guard(state, chart, mind, me, tables.sites[target].origin)


@subroutine
def _guard(state: State, chart: Chart, mind: Mind, me: Player, place: Vec) -> None:
    set_out(state, mind, me, Errand.GUARD, somewhere_near(chart, mind, place, _GUARD_RADIUS))


@subroutine
def _needs_taking(state: State, me: Player, row: int) -> bool:
    return state.objectives[row].owner != me.team or state.objectives[row].claimant != Team.NONE


@subroutine
def _dominate(tables: Tables, state: State, chart: Chart, mind: Mind, me: Player) -> None:
    best, least = 0, 1e9
    for row in range(len(tables.sites)):
        distance = length(tables.sites[row].origin - me.origin)
        distance += 0.0 if _needs_taking(state, me, row) else _SAFE_FLAG
        bother = distance * (0.7 if row == mind.plan.site else 1.0) * between(mind, 0.6, 1.4)
        if bother < least:
            best, least = row, bother
    mind.plan.site, origin = best, tables.sites[best].origin
    if _needs_taking(state, me, best):
        set_out(state, mind, me, Errand.TAKE, haunt(chart, mind, best, origin))
    else:
        _guard(state, chart, mind, me, origin)


@subroutine
def _attack(tables: Tables, state: State, chart: Chart, mind: Mind, me: Player) -> None:
    bomb = state.objectives[BOMB]
    # The team agrees on a target by a number that all of it knows.
    target = BOMB + 1 + (state.match.phase_began * 0x9E3779B1 >> 20) % (len(tables.sites) - 1)
    origin = tables.sites[target].origin
    if bomb.standing == Standing.IDLE and _nearer_mates(state, me) < _RUNNERS:
        set_out(state, mind, me, Errand.FETCH, bomb.origin)
    elif bomb.standing == Standing.CARRIED and bomb.carrier == me.id:
        for row in range(BOMB + 1, len(tables.sites)):
            target = row if length(tables.sites[row].origin - me.origin) < _GUARD_RADIUS else target
        set_out(state, mind, me, Errand.TAKE, haunt(chart, mind, target, origin))
    else:
        escorts = bomb.standing == Standing.PLANTED or draw(mind) < _ESCORTS
        centre = bomb.origin + (origin - bomb.origin) * 0.5 if bomb.standing == Standing.CARRIED else bomb.origin
        _guard(state, chart, mind, me, centre if escorts else origin)


@subroutine
def _nearer_mates(state: State, me: Player) -> int:
    """Bots alone are counted: a person may have other plans."""
    bomb, count = state.objectives[BOMB].origin, 0
    for mate in state.players:
        if mate.bot and mate.team == me.team and mate.status == Status.ALIVE:
            count += length(mate.origin - bomb) < length(me.origin - bomb)
    return count
