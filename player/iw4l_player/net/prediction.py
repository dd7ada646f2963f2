"""A match as a client has it: its own player ahead of the host, and everything else a little behind.

`state` is at the tick for which the latest input was made. Its tick only ever goes up, and each event enters
its ring once, under the tick at which it is to be shown.
"""

from collections import deque
from typing import NamedTuple

import numpy as np

from iw4l_cache.errors import DataError
from iw4l_cache.native.maths import clamp, length
from iw4l_cache.native.vector import ZERO, Vec
from iw4l_player.net.between import blend_states
from iw4l_player.net.client import Feed
from iw4l_player.net.columns import FIRST_BYTE, SNAPSHOT_BYTES
from iw4l_player.net.commands import IDLE, MAX_LEAD, Command
from iw4l_player.net.snapshots import Report, warm_up
from iw4l_player.sim.checks import accept
from iw4l_player.sim.inputs import Inputs
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.step import step
from iw4l_player.sim.terms import MAX_EVENTS, NOBODY, TICK_MS, Phase
from iw4l_player.sim.world import World

_LEAP, _WAIT = 8, 4  # Ticks behind or ahead of the clock that are too many to make up for by pace.
_PACE_GAIN, _MOST_PACE = 0.03, 0.1
_SHOWN_GAIN, _MOST_SLEW = 0.05, 0.25
_STALE_EVENT = 120  # Ticks. After a stall, older shots and steps are not played all at once.
_EVENTS_A_TICK = MAX_EVENTS // 4  # Whoever reads the ring every few ticks must not miss any.
_MAX_PENDING = 4096
_SMOOTHING, _FARTHEST_SMOOTHED = 0.8, 64.0


class _Outcome(NamedTuple):
    """What a prediction is judged by. A death or a spawn is news, not a correction."""

    life: tuple[int, int]
    origin: Vec
    velocity: Vec
    hands: bytes


class Prediction:
    def __init__(self, world: World, match: int) -> None:
        self.world, self.feed = world, Feed(match)
        self.state, self.before = State(), State()
        self.player = NOBODY  # Until the first snapshot.
        self.pace = 1.0
        self.shown = 0.0  # The host's tick at which the others are.
        self.confirmed = 0  # The newest snapshot that `state` has been made with.
        self.corrections = 0
        self.slip = ZERO  # From the player to where they were thought to be. It fades, for a smooth view.
        self._snapshots: deque[State] = deque(maxlen=MAX_LEAD)
        self._events: deque[np.void] = deque(maxlen=_MAX_PENDING)
        self._commands: dict[int, Command] = {}
        self._expected: dict[int, _Outcome] = {}
        self._inputs, self._replay = Inputs(), State()
        self._missed_buttons = 0

    def begin(self) -> bool:
        """Make the first state, if a snapshot has come."""
        if not self._collect():
            return False
        first = self._snapshots[-1]
        self.state.raw[:SNAPSHOT_BYTES] = self.before.raw[:SNAPSHOT_BYTES] = first.raw[:SNAPSHOT_BYTES]
        self.shown = self.confirmed = first.tick
        return True

    def tick(self, command: Command, now: float) -> Command | None:
        """Go on, and return the input to send for `state.tick`; or wait for the host, and return None."""
        self._collect()
        state, latest = self.state, self._snapshots[-1]
        self.before.raw[:SNAPSHOT_BYTES] = state.raw[:SNAPSHOT_BYTES]
        self.slip *= _SMOOTHING if length(self.slip) > 0.01 else 0.0
        tick = self._next_tick(now, latest.tick)
        if tick is None:
            self._missed_buttons |= command[0]
            return None
        command = (command[0] | self._missed_buttons, *command[1:-1], round(self.shown))
        self._commands[tick], self._missed_buttons = command, 0
        own = self.before.players[self.player]
        if latest.tick > self.confirmed or tick > state.tick + 1:
            own = self._reconcile(latest, own, tick - 1)
        self._show_others(now, tick)
        state.tick, state.time = tick - 1, (tick - 1) * TICK_MS
        state.match, state.players[self.player] = latest.match, own
        self._predict(state)
        self._release_events()
        return command

    def _collect(self) -> bool:
        while self.feed.reports:
            self._snapshots.append(self._checked(self.feed.reports.popleft()))
        return bool(self._snapshots)

    def _checked(self, report: Report) -> State:
        snapshot = State()
        snapshot.raw[:SNAPSHOT_BYTES] = np.frombuffer(report.state, np.uint8)
        snapshot.tick, snapshot.time = report.tick, report.tick * TICK_MS
        snapshot.events.rows[: len(report.events)] = report.events
        accept(self.world, snapshot)
        if self.player not in (NOBODY, report.player):
            raise DataError("A snapshot is of another player.")
        self.player = report.player
        self._events.extend(report.events[np.argsort(report.events["tick"], kind="stable")])
        return snapshot

    def _next_tick(self, now: float, latest: int) -> int | None:
        tick = self.state.tick + 1
        wanted = min(max(self.feed.clock.input_tick(now), latest + 1), latest + MAX_LEAD)
        self.pace = 1 + clamp((wanted - tick) * _PACE_GAIN, -_MOST_PACE, _MOST_PACE)
        if wanted - tick > _LEAP + self.feed.clock.frame_ticks or tick <= latest:
            return round(wanted)
        return None if tick - wanted > _WAIT else tick

    def _reconcile(self, latest: State, own: Player, until: int) -> Player:
        """The host's word on the player, taken through the inputs that it has yet to apply."""
        told, expected = _outcome(latest.players[self.player]), self._expected.get(latest.tick)
        if expected and told != expected and told.life == expected.life:
            self.corrections += 1
        self.confirmed = latest.tick
        self._commands = {tick: command for tick, command in self._commands.items() if tick > latest.tick}
        self._expected.clear()
        replay = self._replay
        replay.raw[:SNAPSHOT_BYTES] = latest.raw[:SNAPSHOT_BYTES]
        while replay.tick < until:
            self._predict(replay)
        corrected = replay.players[self.player]
        slip, self.slip = self.slip + own.origin - corrected.origin, ZERO
        if own.pose.life == corrected.pose.life and length(slip) < _FARTHEST_SMOOTHED:
            self.slip, self.before.players[self.player].origin = slip, corrected.origin
        return corrected

    def _predict(self, state: State) -> None:
        match, tick = state.match, state.tick + 1
        if match.phase == Phase.COUNTDOWN and 0 < match.phase_ends <= state.time:
            match.phase = Phase.PLAYING  # Or whoever starts on the signal would be pulled forward.
        # For a tick that was leapt over, the host holds the input before.
        command = self._commands.setdefault(tick, self._commands.get(tick - 1, IDLE))
        self._inputs.players.rows[self.player] = command
        step(self.world, state, self._inputs, 1 << self.player)
        self._expected[tick] = _outcome(state.players[self.player])

    def _show_others(self, now: float, tick: int) -> None:
        snapshots, gap = self._snapshots, self.feed.clock.shown_tick(now) - self.shown - 1
        leaps = gap > _LEAP + self.feed.clock.frame_ticks
        self.shown += 1 + (gap if leaps else clamp(gap * _SHOWN_GAIN, -_MOST_SLEW, _MOST_SLEW))
        self.shown = clamp(self.shown, snapshots[0].tick, snapshots[-1].tick)
        while len(snapshots) > 2 and snapshots[1].tick < self.shown:
            snapshots.popleft()
        earlier, later = snapshots[0], snapshots[min(1, len(snapshots) - 1)]
        share = (self.shown - earlier.tick) / max(later.tick - earlier.tick, 1)
        self.state.raw[FIRST_BYTE:SNAPSHOT_BYTES] = later.raw[FIRST_BYTE:SNAPSHOT_BYTES]
        blend_states(self.state, earlier, later, float(share), round((tick - self.shown) * TICK_MS))

    def _release_events(self) -> None:
        state, pending, ring = self.state, self._events, self.state.events.rows
        most = state.event_count + _EVENTS_A_TICK
        while pending and pending[0]["tick"] <= self.shown and state.event_count < most:
            event = pending.popleft()
            if event["source"] == NOBODY or event["tick"] > self.shown - _STALE_EVENT:
                row = state.event_count % MAX_EVENTS
                ring[row] = event
                ring["tick"][row] = state.tick
                state.event_count += 1


def _outcome(player: Player) -> _Outcome:
    return _Outcome((player.pose.life, player.status), player.origin, player.velocity, player.hands.raw.tobytes())


def prepare(world: World) -> None:
    """Do ahead of a match what would otherwise stall it."""
    _ = world.digests
    warm_up()
    blend_states(State(), State(), State(), 0.0, 0)
