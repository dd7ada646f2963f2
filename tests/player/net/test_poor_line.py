"""Ten minutes with 17 clients, at 150 ms, with 30 ms of jitter, 10% loss, duplicates and reordering."""

from collections import Counter

import numpy as np
import pytest

from iw4l_player.net.columns import SNAPSHOT_BYTES
from iw4l_player.net.messages import Say
from iw4l_player.sim.events import Kind
from iw4l_player.sim.state import Event, Player, State
from iw4l_player.sim.terms import NOBODY, TICK
from tests.player.net.fighters import fighter
from tests.player.net.firing_range import Range
from tests.player.net.link import POOR, Rig

MINUTES, CLIENTS = 10, 17
PLAYERS, PLAYER_BYTES = State.FIELDS["players"][1], Player.dtype.itemsize
ESSENCE = ["tick", "kind", "player", "other", "weapon", "detail", "value"]


@pytest.mark.long
def test_ten_minutes_with_seventeen_clients(arena):
    rig = Rig(arena, POOR, seed=8)
    firing_range = Range(rig)
    for number in range(CLIENTS - 2):
        rig.add(f"fighter {number}", predicts=False, plays=fighter(number))
    rig.run_until(lambda: all(visitor.seated for visitor in rig.visitors))
    firing_range.open()
    witness = Witness(rig)
    rig.network.bytes.clear()

    ticks = round(MINUTES * 60 / TICK)
    for tick in range(ticks):
        witness.tick()
        if tick % 60 == 30:
            firing_range.restock()
            talker = rig.visitors[tick // 60 % CLIENTS]
            talker.client.tell(Say(f"line {tick // 60}", False))
    last = rig.state.tick
    for _ in range(200):
        witness.tick()

    assert len(rig.host.guests) == CLIENTS
    happened = witness.lasting(witness.happened, last)
    assert Counter(kind for _, kind, *_ in happened)[Kind.KILL] > 50 * MINUTES
    spoken = [said for said in rig.heard if said.speaker]
    assert sorted(int(said.text.split()[1]) for said in spoken) == list(range((ticks + 29) // 60))
    for visitor in rig.visitors:
        assert witness.compared[visitor] > 0.85 * ticks / 3
        assert witness.lasting(witness.told[visitor], last) == happened
        assert [said for said in witness.chat[visitor] if said.speaker] == spoken
        assert rig.network.bytes["host", visitor.name] < 12_000 * MINUTES * 60
        assert rig.network.bytes[visitor.name, "host"] < 4_000 * MINUTES * 60
    shots, hits = firing_range.tally(witness.events(witness.happened))
    assert shots > 55 * MINUTES
    assert hits >= 0.98 * shots  # Every copy of an input may be lost.


class Witness:
    """Compares all that each client decodes with what the host had at that tick."""

    def __init__(self, rig):
        self.rig, self.first = rig, rig.state.tick
        self.happened = []
        self.compared = Counter()
        self.told, self.chat = ({visitor: [] for visitor in rig.visitors} for _ in range(2))
        self._states, self._counted = {}, rig.state.event_count
        for visitor in rig.visitors:
            self._listen(visitor)

    def _listen(self, visitor):
        reader = visitor.feed.reader
        read = reader.read

        def compare(payload):
            report = read(payload)
            if report and report.tick in self._states:
                own = slice(PLAYERS + report.player * PLAYER_BYTES, PLAYERS + (report.player + 1) * PLAYER_BYTES)
                exact, rounded = self._states[report.tick]
                assert report.state == rounded[: own.start] + exact[own] + rounded[own.stop :]
                self.compared[visitor] += 1
                self.told[visitor].append(report.events.tobytes())
            return report

        reader.read = compare
        visitor.client.chat = self.chat[visitor]

    def tick(self):
        rig, state = self.rig, self.rig.state
        rig.tick()
        events = state.events.rows.take(range(self._counted, state.event_count), mode="wrap")
        self._counted = state.event_count
        self.happened.append(events.tobytes())
        if state.tick % 3 == 0:
            rounded = rig.host.table.writer.rounded.tobytes()
            self._states[state.tick] = state.raw[:SNAPSHOT_BYTES].tobytes(), rounded
            self._states.pop(state.tick - 300, None)

    def events(self, chunks):
        return np.frombuffer(b"".join(chunks), Event.dtype)

    def lasting(self, chunks, last):
        events = self.events(chunks)
        return events[(events["source"] == NOBODY) & (events["tick"] > self.first) & (events["tick"] <= last)][
            ESSENCE
        ].tolist()
