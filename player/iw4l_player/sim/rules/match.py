"""The course of a match: countdown, limits, rounds and the end."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.structs import clear
from iw4l_player.sim.events import Kind, announce
from iw4l_player.sim.state import State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import NOBODY, Phase, Status, Team

ROUND_OVER_MS = 6000
MATCH_OVER_MS = 12_000
ROUNDS_A_SIDE = 3


@subroutine
def opponents_of(team: int) -> int:
    return Team.ALLIES if team == Team.AXIS else Team.AXIS


@subroutine
def is_frozen(state: State) -> bool:
    """Nobody may move or fire."""
    return state.match.phase == Phase.COUNTDOWN or state.match.phase >= Phase.MATCH_OVER


@subroutine
def enter_phase(state: State, phase: int, lasts: int) -> None:
    match = state.match
    match.phase, match.phase_began, match.phase_ends = phase, state.time, state.time + lasts if lasts else 0
    announce(state, Kind.PHASE, NOBODY, phase)


@subroutine
def set_the_stage(tables: Tables, state: State) -> None:
    """Put the map as it is at the start of a round, and begin the countdown."""
    clear(state.scenery)
    for index in range(len(tables.removed_at_start)):
        state.scenery.removed[index] = tables.removed_at_start[index]
    for missile in state.missiles:
        clear(missile)
    for pickup in state.pickups:
        clear(pickup)
    for corpse in state.corpses:
        clear(corpse)
    for cloud in state.clouds:
        clear(cloud)
    for strike in state.strikes:
        clear(strike)
    for row in range(len(tables.sites)):
        clear(state.objectives[row])
        state.objectives[row].origin, state.objectives[row].carrier = tables.sites[row].origin, NOBODY
    match = state.match
    if match.round and match.round % ROUNDS_A_SIDE == 0:
        match.attackers = opponents_of(match.attackers)
    match.round += 1
    match.winning_team, match.winner = Team.NONE, NOBODY
    if match.rules.countdown:
        enter_phase(state, Phase.COUNTDOWN, match.rules.countdown)
    else:
        enter_phase(state, Phase.PLAYING, match.rules.time_limit)


@subroutine
def end_round(state: State, winners: int) -> None:
    """For a mode's referee."""
    match = state.match
    match.winning_team = winners
    match.scores[winners] += 1
    if 0 < match.rules.score_limit <= match.scores[winners]:
        enter_phase(state, Phase.MATCH_OVER, MATCH_OVER_MS)
    else:
        enter_phase(state, Phase.ROUND_OVER, ROUND_OVER_MS)


@subroutine
def keep_time(state: State) -> bool:
    """Move the match on when a limit is reached. True when a new round is due."""
    match = state.match
    time_is_up = 0 < match.phase_ends <= state.time
    if match.phase == Phase.COUNTDOWN and time_is_up:
        enter_phase(state, Phase.PLAYING, match.rules.time_limit)
    elif match.phase == Phase.PLAYING and not match.rules.rounds:
        leader, best = _leader(state)
        if time_is_up or 0 < match.rules.score_limit <= best:
            if match.rules.teams:
                match.winning_team = leader
            else:
                match.winner = leader
            enter_phase(state, Phase.MATCH_OVER, MATCH_OVER_MS)
    elif match.phase == Phase.MATCH_OVER and time_is_up:
        enter_phase(state, Phase.FINISHED, 0)
    return match.phase == Phase.ROUND_OVER and time_is_up


@subroutine
def _leader(state: State) -> tuple[int, int]:
    """The team or player in front, or none in a tie, and the highest score."""
    if state.match.rules.teams:
        allies, axis = state.match.scores[Team.ALLIES], state.match.scores[Team.AXIS]
        return (
            Team.ALLIES if allies > axis else Team.AXIS if axis > allies else Team.NONE,
            allies if allies > axis else axis,
        )
    leader, best = NOBODY, -1
    for player in state.players:
        if player.status != Status.ABSENT and player.score >= best:
            leader, best = player.id if player.score > best else NOBODY, player.score
    return leader, best
