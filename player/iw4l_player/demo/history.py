"""The last 45 seconds of a match, always kept. Killcams, clips and recordings are all cut from it."""

from collections import deque
from collections.abc import Callable

from zlib_ng import zlib_ng

from iw4l_player.demo.film import ORDERS_OFFSET, SNAPSHOT_BYTES, Film, Reel
from iw4l_player.sim.events import EventReader
from iw4l_player.sim.inputs import Inputs, Order
from iw4l_player.sim.state import State
from iw4l_player.sim.terms import TICK
from iw4l_player.sim.world import World

SECONDS_KEPT = 45
SNAPSHOT_TICKS = 3
REEL_TICKS = 60


def quick_checksum(state: State) -> int:
    return zlib_ng.crc32(state.raw.data)


class History:
    def __init__(self, world: World, state: State) -> None:
        self.world = world
        self.reels: deque[tuple[State, Reel]] = deque()  # Each with the whole state that it opens on.
        self.on_reel: Callable[[Reel], None] | None = None  # Told of each reel as it is closed.
        self._events = EventReader(state)
        self._open(state)

    def add(self, state: State, applied: Inputs | None) -> None:
        """Take in a tick, with the inputs that led to it if they are known."""
        reel, tick = self.reels[-1][1], state.tick
        if applied is not None:
            reel.inputs.append(applied.raw[: ORDERS_OFFSET + applied.order_count * Order.dtype.itemsize].tobytes())
            reel.checksums.append(quick_checksum(state))
        if tick >= reel.ticks[0] + REEL_TICKS:
            self.close_reel(state)
        elif tick >= reel.ticks[-1] + SNAPSHOT_TICKS:
            self._snap(reel, state)

    def close_reel(self, state: State) -> None:
        """End the current reel at this state, and begin the next."""
        reel = self.reels[-1][1]
        if state.tick > reel.ticks[-1]:
            self._snap(reel, state)
        if len(reel.ticks) == 1:
            return
        self._open(state)
        while self.reels[1][0].tick <= state.tick - SECONDS_KEPT / TICK:
            self.reels.popleft()
        if self.on_reel:
            self.on_reel(reel)

    def film(self) -> Film:
        reels = [reel for _, reel in self.reels]
        return Film(self.world, [reel.ticks[0] for reel in reels], reels[-1].ticks[-1], reels.__getitem__)

    def _open(self, state: State) -> None:
        opening = state.copy()
        self.reels.append((opening, Reel([state.tick], [opening.raw[:SNAPSHOT_BYTES]])))

    def _snap(self, reel: Reel, state: State) -> None:
        reel.ticks.append(state.tick)
        reel.snapshots.append(state.raw[:SNAPSHOT_BYTES].copy())
        reel.events += self._events.fresh(state)
