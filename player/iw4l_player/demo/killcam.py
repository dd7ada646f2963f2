"""After a death: the last seconds again, through the killer's eyes."""

from collections.abc import Mapping
from dataclasses import replace

from iw4l_player.demo.film import Film
from iw4l_player.demo.history import SNAPSHOT_TICKS, History
from iw4l_player.sim.state import Player, State, name_of
from iw4l_player.sim.terms import HISTORY_TICKS, NOBODY, TICK_MS, Status
from iw4l_player.sim.views.frame import Frame

_BEGINS_MS = 1500  # After the death. Until then the player sees their own body fall.
_LEAD_IN_MS, _RUN_OUT_MS = 4000, 1000


def _replayed_time(player: Player, time: float) -> float | None:
    """The moment of the match that a player's killcam shows at `time`, if it is running."""
    into = time - player.died_at - _BEGINS_MS
    killed = player.status == Status.DEAD and player.killer not in (NOBODY, player.id)
    return player.died_at - _LEAD_IN_MS + into if killed and 0 <= into < _LEAD_IN_MS + _RUN_OUT_MS else None


class Killcam:
    def __init__(self, history: History) -> None:
        self._history = history
        self._film: Film | None = None
        self._killers_lag = self._own_lag = 0

    def revise(self, frame: Frame, lags: Mapping[int, int]) -> Frame:
        """`lags` are how many ticks in the past each player sees the others."""
        player = frame.player
        time = None if player is None else _replayed_time(player, frame.time)
        if player is None or time is None:
            was_running, self._film = self._film is not None, None
            return replace(frame, cut=True) if was_running else frame
        if self._film is None or self._film.end * TICK_MS < player.died_at:
            self._film = self._history.film()
            self._killers_lag = min(lags.get(player.killer, 0), HISTORY_TICKS)
            self._own_lag = lags.get(player.id, 0)
        caption = f"Killcam: killed by {name_of(frame.after.players[player.killer])}"
        shown = self._film.frame(time / TICK_MS, player.killer, caption)
        if self._killers_lag or self._own_lag:
            shown.before, shown.after = (
                self._as_seen(self._film, state, player) for state in (shown.before, shown.after)
            )
        return shown

    def _as_seen(self, film: Film, state: State, victim: Player) -> State:
        """The killer saw everybody else in the past. And in a client's film its own player is ahead of the rest."""
        seen, past = state.copy(), _earlier(film, state, self._killers_lag)
        seen.players.rows[:], seen.corpses.rows[:] = past.players.rows, past.corpses.rows
        seen.players[victim.killer] = state.players[victim.killer]
        own = _earlier(film, state, self._killers_lag + self._own_lag).players[victim.id]
        if own.status == Status.ALIVE and own.pose.life == seen.players[victim.id].pose.life:
            seen.players[victim.id].pose = own.pose
        return seen


def _earlier(film: Film, state: State, ticks: int) -> State:
    """The nearest snapshot."""
    return film.state_at(state.tick - ticks + SNAPSHOT_TICKS // 2)
