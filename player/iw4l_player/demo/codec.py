"""States and reels as the contents of a demo's blocks, and back into today's structs and this cache's numbers."""

import math

import msgspec
import numpy as np

from iw4l_cache.native.structs import Array
from iw4l_cache.record import require
from iw4l_player.demo.columns import Columns, pack_columns, unpack_columns
from iw4l_player.demo.film import ORDERS_OFFSET, SNAPSHOT_BYTES, Reel, state_of
from iw4l_player.demo.header import STRUCTS, Header, fields_today
from iw4l_player.demo.layout import MAX_NUMBERS, Layout
from iw4l_player.demo.naming import Changes, Names, Naming, renumber
from iw4l_player.demo.things import Rearrangement
from iw4l_player.sim.checks import accept
from iw4l_player.sim.events import Kind
from iw4l_player.sim.inputs import Inputs
from iw4l_player.sim.state import Event, State
from iw4l_player.sim.terms import MAX_EVENTS
from iw4l_player.sim.world import World

_ORDER_COUNT = Inputs.FIELDS["order_count"][1]


class _StoredState(msgspec.Struct):
    names: Names
    numbers: Columns


class _StoredReel(msgspec.Struct):
    names: Names
    ticks: list[int]
    opening: Columns  # Exact.
    snapshots: Columns  # The others, rounded.
    events: Columns
    inputs: Columns
    orders: Columns
    checksums: bytes


class Codec:
    def __init__(self, world: World, header: Header) -> None:
        count = sum(math.prod(field.shape) for fields in header.fields.values() for field in fields)
        require(count <= MAX_NUMBERS, "its fields are more than the limit")
        self._world = world
        self._layouts = {name: Layout(struct, header.fields[name]) for name, (struct, _) in STRUCTS.items()}
        self._naming, self._things = Naming(world), Rearrangement(world, header.things)
        self._same_fields = header.fields == fields_today()

    @property
    def keeps_bytes(self) -> bool:
        """All that has been read so far has the bytes that it was recorded with."""
        return self._same_fields and not (self._naming.renumbered or self._things.needed)

    def pack_state(self, state: State) -> bytes:
        names: Names = {}
        numbers = self._numbers("state", [state.raw.tobytes()], names)
        return msgspec.msgpack.encode(_StoredState(names, pack_columns(numbers)))

    def unpack_state(self, content: bytes) -> State:
        stored = msgspec.msgpack.decode(content, type=_StoredState)
        (raw,) = self._raw("state", self._unpack("state", stored.numbers), self._naming.changes(stored.names))
        state = state_of(self._rearranged(raw))
        ring = state.events.rows
        ring["detail"][ring["kind"] == Kind.NONE] = 0  # Of events that today does not know.
        accept(self._world, state)
        return state

    def pack_reel(self, reel: Reel) -> bytes:
        names: Names = {}
        exact = self._numbers("snapshot", [snapshot.tobytes() for snapshot in reel.snapshots], names)
        rounded = self._layouts["snapshot"].rounded(exact)
        stored = _StoredReel(
            names,
            reel.ticks,
            pack_columns(exact[:1]),
            pack_columns(rounded[1:], rounded[0]),
            pack_columns(self._numbers("event", [event.raw.tobytes() for event in reel.events], names)),
            pack_columns(self._numbers("inputs", [tick[:ORDERS_OFFSET] for tick in reel.inputs], names)),
            pack_columns(self._numbers("order", [tick[ORDERS_OFFSET:] for tick in reel.inputs], names)),
            np.array(reel.checksums, "<u4").tobytes(),
        )
        return msgspec.msgpack.encode(stored)

    def unpack_reel(self, content: bytes) -> Reel:
        """Its events are checked here, and each snapshot by whoever unpacks it into a state."""
        stored = msgspec.msgpack.decode(content, type=_StoredReel)
        changes = self._naming.changes(stored.names)
        opening = self._unpack("snapshot", stored.opening)
        others = self._unpack("snapshot", stored.snapshots, self._layouts["snapshot"].rounded(opening[0]))
        snapshots = [*self._raw("snapshot", opening, changes), *self._raw("snapshot", others, changes, exact=False)]
        require(len(snapshots) == len(stored.ticks), "a reel's snapshots do not match its ticks")
        require(stored.ticks == sorted(set(stored.ticks)), "a reel's ticks are out of order")
        events = self._raw("event", self._unpack("event", stored.events), changes).view(Event.dtype).ravel()
        if self._things.needed:
            self._things.move_events(events)
        events = events[events["kind"] != Kind.NONE]
        self._check_events(events)
        inputs = self._raw("inputs", self._unpack("inputs", stored.inputs), changes)
        orders = self._raw("order", self._unpack("order", stored.orders), changes)
        by_tick = np.split(orders, inputs[:, _ORDER_COUNT].cumsum(dtype=np.intp))
        return Reel(
            stored.ticks,
            list(map(self._rearranged, snapshots)),
            list(Array.of(Event, events)),
            [pressed.tobytes() + ordered.tobytes() for pressed, ordered in zip(inputs, by_tick, strict=False)],
            np.frombuffer(stored.checksums, "<u4").tolist(),
        )

    def rounded(self, snapshot: np.ndarray) -> State:
        """A state as a demo would keep it between exact snapshots."""
        layout = self._layouts["snapshot"]
        return state_of(layout.raw(layout.rounded(layout.numbers(snapshot[None])), SNAPSHOT_BYTES, exact=False)[0])

    def _check_events(self, events: np.ndarray) -> None:
        for first in range(0, len(events), MAX_EVENTS):
            carrier, batch = State(), events[first : first + MAX_EVENTS]
            carrier.players.rows["id"] = range(len(carrier.players))
            carrier.events.rows[: len(batch)] = batch
            accept(self._world, carrier)

    def _rearranged(self, snapshot: np.ndarray) -> np.ndarray:
        if not self._things.needed:
            return snapshot
        self._things.move_state(state := state_of(snapshot))
        return state.raw[: len(snapshot)]

    def _numbers(self, struct: str, structs: list[bytes], names: Names) -> np.ndarray:
        layout = self._layouts[struct]
        numbers = layout.numbers(np.frombuffer(b"".join(structs), np.uint8).reshape(-1, STRUCTS[struct][1]))
        self._naming.note(numbers, layout.named, names)
        return numbers

    def _unpack(self, struct: str, columns: Columns, base: np.ndarray | int = 0) -> np.ndarray:
        return unpack_columns(columns, self._layouts[struct].size, base)

    def _raw(self, struct: str, numbers: np.ndarray, changes: Changes, *, exact: bool = True) -> np.ndarray:
        layout = self._layouts[struct]
        renumber(numbers, layout.named, changes)
        return layout.raw(numbers, STRUCTS[struct][1], exact=exact)
