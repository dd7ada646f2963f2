from typing import Annotated

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from iw4l_cache.errors import Iw4lError
from iw4l_cache.native.structs import Array, Struct, f32, i16, u8
from iw4l_player.demo.blocks import DEMO_FORMAT, PREAMBLE, pack_block, read_blocks
from iw4l_player.demo.columns import pack_columns, unpack_columns
from iw4l_player.demo.file import Demo, DemoFile, DemoWriter
from iw4l_player.demo.layout import Layout, current_fields
from iw4l_player.demo.verification import verify
from iw4l_player.sim.events import Kind
from iw4l_player.sim.state import checksum, held_slot
from iw4l_player.sim.terms import NOBODY, Somebody
from iw4l_player.sim.world import World
from tests.player.demo.recording import record, specimen_path, specimen_scope
from tests.player.sim.brawl import arena_brawl


def brawl_demo(path, ticks, closed=True):
    brawl = arena_brawl()
    game = brawl.game

    def press():
        game.inputs.players.rows[:] = brawl.script[game.state.tick // 20]
        game.inputs.players.rows["view_resets"] = game.state.players.rows["view_resets"]

    return game.world, record(path, game, ticks, press, closed)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "brawl"
    return path, *brawl_demo(path, 400)


@given(arrays(np.int32, array_shapes(min_dims=2, max_dims=2, min_side=0)))
def test_columns_come_back_exactly(rows):
    assert np.array_equal(unpack_columns(pack_columns(rows), rows.shape[1]), rows)


def test_playback_shows_what_happened_and_each_event_once(recorded):
    path, world, states = recorded
    demo = Demo(DemoFile(path), world)
    for tick in range(3, 400, 3):
        shown, real = demo.film.state_at(tick).players.rows, states[tick].players.rows
        assert np.abs(shown["origin"] - real["origin"]).max() <= 1 / 64
        assert all(np.array_equal(shown[field], real[field]) for field in ("health", "kills", "name", "random"))
    assert checksum(demo.closing) == checksum(states[400])
    events = [event for tick in np.arange(0, 402, 0.7) for event in demo.film.frame(tick, 0, "").events]
    assert len(events) == states[400].event_count - demo.opening.event_count
    assert sum(event.kind == Kind.KILL for event in events) == states[400].players.rows["deaths"].sum() > 0


def test_verify_passes_and_after_a_change_of_rules_names_the_tick_and_field(recorded):
    path, world, states = recorded
    assert verify(Demo(DemoFile(path), world)) == 400
    changed = World(world.scope)
    weapon = held_slot(states[2].players[0]).weapon
    changed.arsenal.spec(weapon).fire_time += 40
    shots = (
        tick
        for tick, state in states.items()
        for event in state.events
        if (event.kind, event.weapon) == (Kind.FIRE, weapon)
    )
    with pytest.raises(Iw4lError, match=rf"from tick {next(shots)} on, first in players\[\d+\]\.hands\."):
        verify(Demo(DemoFile(path), changed))
    assert Demo(DemoFile(path), changed).film.state_at(399).tick == 399


@pytest.mark.parametrize("tail", [b"", bytes(5000)], ids=["cut", "zeros"])
def test_a_cut_demo_plays_up_to_the_cut(recorded, tmp_path, tail):
    path, world, _ = recorded
    content = path.read_bytes()
    (tmp_path / "cut").write_bytes(content[: len(content) // 2] + tail)
    demo = Demo(DemoFile(tmp_path / "cut"), world)
    assert demo.file.cut_short and 60 <= demo.film.end < 400
    assert verify(demo) == demo.film.end == demo.film.state_at(400).tick


def test_any_flipped_byte_is_refused(recorded, tmp_path):
    content = recorded[0].read_bytes()
    for place in [*range(40), *range(40, len(content), 397), len(content) - 1]:
        (tmp_path / "bad").write_bytes(content[:place] + bytes([content[place] ^ 0x10]) + content[place + 1 :])
        with pytest.raises(Iw4lError, match=r"damaged|not an iw4l demo|demo format"):
            DemoFile(tmp_path / "bad")


@pytest.fixture(scope="module")
def specimen_world():
    return World(specimen_scope())


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.integers(0, 3), st.floats(0, 1, exclude_max=True), st.binary(min_size=1, max_size=4))
def test_damage_under_a_good_checksum_is_refused_or_harmless(specimen_world, tmp_path_factory, row, place, noise):
    content = PREAMBLE
    for number, block in enumerate(read_blocks(specimen_path(DEMO_FORMAT))):
        inner = bytearray(block.inflate())
        if number == row:
            start = int(place * len(inner))
            inner[start : start + len(noise)] = noise
        content += pack_block(*block[:3], bytes(inner))
    path = tmp_path_factory.getbasetemp() / "mangled"
    path.write_bytes(content)
    try:
        demo = Demo(DemoFile(path), specimen_world)
        assert all(demo.film.frame(tick, 0, "").after for tick in (0, demo.film.start + 10, demo.film.end))
        verify(demo)
    except Iw4lError as error:
        assert "\n" not in str(error)


def test_recording_never_overwrites_what_is_not_a_demo(recorded, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(Iw4lError, match="not a demo"):
        DemoWriter(tmp_path / "notes", recorded[1], 0, recorded[2][1])
    assert (tmp_path / "notes").read_text() == "mine"


def test_fields_are_found_by_name_after_a_struct_changes():
    class Then(Struct):
        health: u8
        gone: f32
        marks: Annotated[Array[u8], 3]

    class Now(Struct):
        marks: Annotated[Array[u8], 2]
        added: f32
        rival: Somebody
        health: i16

    numbers = Layout(Then, current_fields(Then)).numbers(Then(health=7, gone=1.5, marks=[4, 5, 6]).raw[None])
    (raw,) = Layout(Now, current_fields(Then)).raw(numbers, Now.dtype.itemsize, exact=True)
    assert raw.tolist() == Now(marks=[4, 5], health=7, rival=NOBODY).raw.tolist()
