import numpy as np
import pytest

from iw4l_player.net.columns import FIRST_BYTE, PLAN, SNAPSHOT_BYTES
from iw4l_player.net.snapshots import BASELINES, Reader, Writer
from iw4l_player.sim.checks import accept
from iw4l_player.sim.events import EventReader
from iw4l_player.sim.fields import leaves_of
from iw4l_player.sim.state import State
from iw4l_player.sim.terms import NOBODY
from tests.player.sim.brawl import arena_brawl


def snapshots(brawl, writer, recipient, count):
    while count:
        brawl.tick()
        if writer.follow():
            count -= 1
            yield writer.write(recipient)


def state_of(report):
    state = State()
    state.raw[:SNAPSHOT_BYTES] = np.frombuffer(report.state, np.uint8)
    return state


def test_every_byte_of_a_snapshot_is_in_one_column_of_its_group():
    covered = []
    for group in PLAN.groups:
        columns = PLAN.columns.rows[group.first_column :][: group.column_count]
        found = [start + byte for start, width in columns[["start", "width"]].tolist() for byte in range(width)]
        assert sorted(found) == list(range(group.start, group.end))
        covered += found
    assert sorted(covered) == list(range(FIRST_BYTE, SNAPSHOT_BYTES))
    assert {leaf.dtype.itemsize for leaf in leaves_of(State)} == {1, 2, 4}


def test_the_own_player_is_exact_and_the_rest_is_close():
    brawl = arena_brawl()
    truth, writer, reader = brawl.game.state, Writer(7, brawl.game.state), Reader(7)
    recipient, events, told = writer.recipient(4), EventReader(truth), 0
    for payload in snapshots(brawl, writer, recipient, 200):
        report = reader.read(payload)
        recipient.acknowledge(report.tick)
        state, rows = state_of(report), truth.players.rows
        accept(brawl.game.world, state)
        assert state.players.rows[4] == rows[4]
        for name in "status", "health", "kills", "name", "team", "died_at":
            assert (state.players.rows[name] == rows[name]).all()
        assert np.abs(state.players.rows["pose"]["origin"] - rows["pose"]["origin"]).max() <= 1 / 16
        assert np.abs(state.missiles.rows["origin"] - truth.missiles.rows["origin"]).max() <= 1 / 16
        assert not np.delete(state.players.rows["random"], 4).any()
        others = [event for event in events.fresh(truth) if event.source != 4]
        others.sort(key=lambda event: event.source != NOBODY)
        assert report.events[["tick", "kind", "weapon"]].tolist() == [(e.tick, e.kind, e.weapon) for e in others]
        assert report.events["origin"].tolist() == [list(event.origin) for event in others]
        told += len(others)
    assert told > 500


@pytest.mark.parametrize("every", [1, 2])
def test_over_a_lossy_line_fleeting_events_come_once_even_if_every_second_snapshot_is_lost(every):
    brawl = arena_brawl()
    truth, writer, reader = brawl.game.state, Writer(7, brawl.game.state), Reader(7)
    recipient, events, happened, told = writer.recipient(4), EventReader(truth), [], []
    while truth.tick < 300:
        brawl.tick()
        happened += [(event.tick, event.kind, event.source) for event in events.fresh(truth) if event.source != 4]
        if writer.follow() and truth.tick % (3 * every) == 0:
            report = reader.read(writer.write(recipient, lossy=True))
            recipient.acknowledge(report.tick)
            told += report.events[["tick", "kind", "source"]].tolist()
    assert sorted(told) == sorted(happened)
    assert sum(source != NOBODY for _, _, source in told) > 200


@pytest.mark.parametrize("missed", [5, BASELINES - 2, BASELINES - 1, BASELINES + 10])
def test_after_any_gap_the_next_snapshot_is_whole(missed):
    brawl = arena_brawl()
    writer, reader = Writer(7, brawl.game.state), Reader(7)
    recipient = writer.recipient(0)
    recipient.acknowledge(reader.read(list(snapshots(brawl, writer, recipient, 50))[-1]).tick)
    *lost, payload = snapshots(brawl, writer, recipient, missed + 1)
    state = state_of(reader.read(payload))
    assert state.players.rows[0] == brawl.game.state.players.rows[0]
    assert (state.players.rows["health"] == brawl.game.state.players.rows["health"]).all()
    assert reader.read(lost[-1]) is None
    assert Reader(8).read(payload) is None
