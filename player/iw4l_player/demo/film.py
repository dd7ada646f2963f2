"""A stretch of a match that can be shown from any point, whether it lies in memory or in a file."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from iw4l_player.sim.inputs import Inputs
from iw4l_player.sim.state import Event, State
from iw4l_player.sim.views.frame import EVENT_MEMORY, Frame
from iw4l_player.sim.world import World

# A snapshot is a state's bytes up to here. The rest serves only the step, and events are kept apart.
SNAPSHOT_BYTES = State.FIELDS["event_count"][1]
ORDERS_OFFSET = Inputs.FIELDS["orders"][1]


@dataclass(eq=False)
class Reel:
    """About a second. Its last snapshot is the next reel's first, so no instant needs two reels."""

    ticks: list[int] = field(default_factory=list)
    snapshots: list[np.ndarray] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    # For each tick after the first. A client knows neither.
    inputs: list[bytes] = field(default_factory=list)  # The bytes of Inputs, less its unused orders.
    checksums: list[int] = field(default_factory=list)


class Film:
    """`reel` fetches one by its row, and `starts` are their first ticks. `check` sees each state before it is used."""

    def __init__(
        self,
        world: World,
        starts: Sequence[int],
        end: int,
        reel: Callable[[int], Reel],
        check: Callable[[State], None] | None = None,
    ) -> None:
        self._check = check
        self.world, self.starts, self.start, self.end = world, starts, starts[0], end
        self.reel = lru_cache(4)(reel)
        self._state = lru_cache(8)(self._unpack)
        self._shown: float | None = None

    def state_at(self, tick: float) -> State:
        """The last snapshot up to that tick."""
        reel = self.reel(self._row(tick))
        return self._state(reel, max(bisect_right(reel.ticks, tick) - 1, 0))

    def jump(self) -> None:
        """The next frame does not follow from the last."""
        self._shown = None

    def frame(self, tick: float, watched: int, caption: str) -> Frame:
        """With the events since the last frame."""
        tick = min(max(tick, self.start), self.end)
        reel = self.reel(self._row(tick))
        later = min(bisect_left(reel.ticks, tick), len(reel.ticks) - 1)
        earlier = max(later - 1, 0)
        blend = (tick - reel.ticks[earlier]) / max(reel.ticks[later] - reel.ticks[earlier], 1)
        since, self._shown = self._shown, tick
        events = [] if since is None else self._events(max(since, tick - EVENT_MEMORY), tick)
        before, after = self._state(reel, earlier), self._state(reel, later)
        return Frame(self.world, before, after, min(blend, 1), watched, events, False, since is None, caption)

    def _row(self, tick: float) -> int:
        return max(bisect_right(self.starts, tick) - 1, 0)

    def _events(self, after: float, until: float) -> list[Event]:
        reels = map(self.reel, range(self._row(after), self._row(until) + 1))
        return [event for reel in reels for event in reel.events if after < event.tick <= until]

    def _unpack(self, reel: Reel, row: int) -> State:
        state = state_of(reel.snapshots[row])
        if self._check:
            self._check(state)
        return state


def state_of(snapshot: np.ndarray) -> State:
    state = State()
    state.raw[: len(snapshot)] = snapshot
    return state
