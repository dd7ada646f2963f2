"""Points, and the streaks that kills earn."""

from iw4l_cache.native.linking import subroutine
from iw4l_player.sim.events import Deed, Kind, announce
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.terms import Perk, Phase, Status

STREAK_KILLS = (3, 5, 6)  # By Streak.
_ASSIST_DAMAGE = 20
_ASSIST_SHARE = 5  # An assist is worth a kill's points over this.


@subroutine
def award(state: State, player: Player, points: int, deed: int) -> None:
    player.score += points
    announce(state, Kind.SCORE, player.id, deed).value = points


@subroutine
def credit_kill(state: State, killer: Player, victim: Player) -> None:
    match = state.match
    if match.phase > Phase.PLAYING or killer.status == Status.ABSENT:
        return
    killer.kills += 1
    award(state, killer, match.rules.kill_points, Deed.KILL)
    if match.rules.teams:
        match.scores[killer.team] += match.rules.team_kill_points
        for helper in state.players:
            if helper.id != killer.id and helper.team == killer.team and victim.wounds[helper.id] >= _ASSIST_DAMAGE:
                helper.assists += 1
                award(state, helper, match.rules.kill_points // _ASSIST_SHARE, Deed.ASSIST)
    if killer.status == Status.ALIVE:
        killer.run += 1
        for streak in range(len(STREAK_KILLS)):
            if killer.run + (killer.perks & Perk.HARDLINE != 0) == STREAK_KILLS[streak]:
                killer.streaks |= 1 << streak
                announce(state, Kind.STREAK_EARNED, killer.id, streak)


@subroutine
def announce_deed(state: State, player: int, objective: int, deed: int) -> None:
    event = announce(state, Kind.OBJECTIVE, player, deed)
    event.value, event.origin = objective, state.objectives[objective].origin
