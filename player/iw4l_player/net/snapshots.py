"""Snapshots: the host's state and events, as payloads for each player and back.

A player's own doings, such as shots and steps, are fleeting: late, they would be worthless. They are sent to the
others once, or twice over a line that loses packets.
All other events last: they are numbered, and repeated until a snapshot that holds them is acknowledged.
"""

import struct
from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from iw4l_cache.errors import DataError
from iw4l_player.net.columns import PLAN, SNAPSHOT_BYTES
from iw4l_player.net.delta import EVENT_BYTES, MALFORMED, News, Snapshot, code_snapshot, round_off
from iw4l_player.net.range_coder import MAX_CODED, Coder
from iw4l_player.sim.state import Event, State
from iw4l_player.sim.terms import MAX_EVENTS, MAX_PLAYERS, NOBODY, TICK_MS

SNAPSHOT_TICKS = 3
BASELINES = 32  # The most kept at either end: 1.6 seconds.
MAX_LASTING = 4096  # Events kept for a player who does not acknowledge them. Older ones are given up.

_EACH_SORT = MAX_EVENTS // 2 * EVENT_BYTES  # The most that one snapshot holds.
_LAST_TICK = 2**31 // TICK_MS - 1000
_SOURCE = Event.FIELDS["source"][1]
# The match, the tick, how long before it the baseline was (0: none), the player, the first lasting event's number.
_HEADER = struct.Struct("<HIBBI")


class Baselines:
    """Those snapshots of one player that a later one may be coded against. Each takes 90 kB."""

    def __init__(self) -> None:
        self._kept: dict[int, Snapshot] = {}  # By tick, oldest first.
        self._spare: list[Snapshot] = []

    def advance(self, tick: int, wanted: int) -> tuple[Snapshot | None, Snapshot]:
        """The snapshot of the tick `wanted`, which never goes back, if it is still kept; and room for `tick`."""
        oldest = max(wanted, tick - (BASELINES - 1) * SNAPSHOT_TICKS)
        while self._kept and (first := next(iter(self._kept))) < oldest:
            self._spare.append(self._kept.pop(first))
        base = self._kept.get(wanted)
        self._kept[tick] = room = self._spare.pop() if self._spare else Snapshot()
        return base, room


class _Desk:
    """The memory that the kernels work in."""

    def __init__(self, *, reading: bool) -> None:
        self.coder, self.nothing = Coder(reading=reading), Snapshot()
        self.events = np.zeros(MAX_EVENTS, Event.dtype)
        self.news = News(events=self.events, event_bytes=self.events.view(np.uint8))
        self.data, self.event_bytes = self.coder.data.rows.data, self.events.view(np.uint8).data


class Recipient:
    """What the host knows one player to have."""

    def __init__(self, player: int, lasting: int) -> None:
        self.player, self.baselines = player, Baselines()
        self.acknowledged, self.lasting = 0, lasting
        self.lasting_sent: dict[int, int] = {}  # For each recent snapshot, the number after its last.

    def acknowledge(self, tick: int) -> None:
        if tick > self.acknowledged and tick in self.lasting_sent:
            self.acknowledged, self.lasting = tick, self.lasting_sent[tick]


class Writer:
    """Follows one match tick by tick, and writes its snapshots."""

    def __init__(self, match: int, state: State) -> None:
        self._match, self._state, self._desk = match, state, _Desk(reading=False)
        self._ring, self._followed = state.events.rows.view(np.uint8).data, state.event_count
        # The state as all are told it, but for their own players.
        self.rounded = self._desk.news.rounded.rows
        self._fleeting, self._last_fleeting = bytearray(), bytearray()
        self._lasting, self._forgotten = bytearray(), 0

    def recipient(self, player: int) -> Recipient:
        return Recipient(player, self._forgotten + len(self._lasting) // EVENT_BYTES)

    def follow(self) -> bool:
        """Call this after every tick. True when snapshots are due."""
        state, news = self._state, self._desk.news
        if state.tick % SNAPSHOT_TICKS == 1:
            self._fleeting, self._last_fleeting = bytearray(), self._fleeting
        self._gather(state.event_count)
        if state.tick % SNAPSHOT_TICKS:
            return False
        news.tick, news.exact.rows[:] = state.tick, state.raw[:SNAPSHOT_BYTES]
        round_off(PLAN, news)
        return True

    def write(self, to: Recipient, *, lossy: bool = False) -> bytes:
        desk, tick = self._desk, self._state.tick
        first = max(to.lasting, self._forgotten)
        start = (first - self._forgotten) * EVENT_BYTES
        lasting = self._lasting[start : start + _EACH_SORT]
        fleeting = self._last_fleeting + self._fleeting if lossy else self._fleeting
        events = lasting + fleeting[-_EACH_SORT:]
        desk.event_bytes[: len(events)] = events
        base, snapshot = to.baselines.advance(tick, to.acknowledged)
        count = len(events) // EVENT_BYTES
        code_snapshot(desk.coder, PLAN, desk.news, count, to.player, base or desk.nothing, snapshot)
        length = desk.coder.position
        to.lasting_sent[tick] = first + len(lasting) // EVENT_BYTES
        if len(to.lasting_sent) > 4 * BASELINES:
            del to.lasting_sent[next(iter(to.lasting_sent))]
        header = _HEADER.pack(self._match, tick, tick - base.tick if base else 0, to.player, first)
        return header + desk.data[:length] if length <= MAX_CODED else b""

    def _gather(self, count: int) -> None:
        for number in range(max(self._followed, count - MAX_EVENTS), count):
            start = number % MAX_EVENTS * EVENT_BYTES
            sort = self._fleeting if self._ring[start + _SOURCE] < MAX_PLAYERS else self._lasting
            sort += self._ring[start : start + EVENT_BYTES]
        self._followed = count
        surplus = max(len(self._lasting) // EVENT_BYTES - MAX_LASTING, 0)
        del self._lasting[: surplus * EVENT_BYTES]
        self._forgotten += surplus


class Report(NamedTuple):
    """A decoded snapshot. Until `checks.accept` has seen it, no index in it can be trusted."""

    tick: int
    player: int
    state: bytes  # The first SNAPSHOT_BYTES of one, less its tick and time.
    events: np.ndarray  # Those that no earlier report had.


class Reader:
    """Reads the snapshots of one match."""

    def __init__(self, match: int) -> None:
        self.newest = 0  # The tick to acknowledge.
        self._match, self._desk, self._baselines = match, _Desk(reading=True), Baselines()
        self._lasting = 0  # The number of the next that is new.

    def read(self, payload: bytes) -> Report | None:
        """None for one that is overtaken, or of another match."""
        if not _HEADER.size <= len(payload) <= _HEADER.size + MAX_CODED:
            raise DataError(f"A snapshot cannot have {len(payload):,} bytes.")
        match, tick, age, player, first = _HEADER.unpack_from(payload)
        if match != self._match or tick <= self.newest:
            return None
        if player >= MAX_PLAYERS or tick % SNAPSHOT_TICKS or tick > _LAST_TICK:
            raise DataError("A snapshot's header is impossible.")
        base, snapshot = self._baselines.advance(tick, tick - age if age else 0)
        if age and base is None:
            raise DataError("A snapshot builds on one that never came.")
        desk = self._desk
        desk.news.tick, desk.coder.length = tick, len(payload) - _HEADER.size
        desk.data[: len(payload) - _HEADER.size] = payload[_HEADER.size :]
        count = code_snapshot(desk.coder, PLAN, desk.news, 0, player, base or desk.nothing, snapshot)
        if count == MALFORMED:
            raise DataError("A snapshot's events cannot be read.")
        events = self._new_events(count, first)
        self.newest = tick
        return Report(tick, player, snapshot.state.rows.tobytes(), events)

    def _new_events(self, count: int, first: int) -> np.ndarray:
        """The lasting ones come first, from the number `first` on. The others follow in order of time."""
        events, raw = self._desk.events[:count], self._desk.event_bytes
        lasting = events["source"].tolist().count(NOBODY)
        known = min(max(self._lasting - first, 0), lasting)
        repeated = bisect_right(events["tick"].tolist(), self.newest, lasting)
        self._lasting = max(self._lasting, first + lasting)
        runs = (raw[start * EVENT_BYTES : end * EVENT_BYTES] for start, end in ((known, lasting), (repeated, count)))
        return np.frombuffer(b"".join(runs), Event.dtype)


def warm_up() -> None:
    """Compile or load the kernels."""
    writer = Writer(0, State(tick=SNAPSHOT_TICKS))
    writer.follow()
    writer.write(writer.recipient(0))
