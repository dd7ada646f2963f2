import os
import subprocess
import sys

import numpy as np
import pytest

from iw4l_cache.errors import DataError
from iw4l_player.sim.checks import accept, first_difference
from iw4l_player.sim.events import EventReader, Kind
from iw4l_player.sim.inputs import Button, Verb, add_order
from iw4l_player.sim.step import step
from iw4l_player.sim.world import World
from tests.player.sim.brawl import Brawl, arena_brawl
from tests.player.sim.yard import Game, box, yard_scope


@pytest.mark.parametrize(
    "processor", [{}, {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}], ids=["this", "generic"]
)
def test_another_process_computes_the_same_at_every_tick(processor, request):
    brawl = arena_brawl()
    ours = brawl.checksums(3000)
    assert brawl.game.state.players.rows["kills"].sum() > 20
    command = [sys.executable, "-m", "tests.player.sim.brawl"]
    theirs = subprocess.check_output(command, env=os.environ | processor, cwd=request.config.rootpath, text=True)
    assert theirs.split() == ours


def test_the_seed_matters():
    assert arena_brawl(1).checksums(1) != arena_brawl(2).checksums(1)


def test_a_snapshot_goes_on_the_same_in_a_new_world():
    first, second = arena_brawl(), arena_brawl()
    for _ in range(1000):
        first.tick()
        accept(first.game.world, first.game.state)
    second.game.inputs.order_count = 0
    second.game.state.raw[:] = first.game.state.raw
    accept(second.game.world, second.game.state)
    assert first.checksums(1000) == second.checksums(1000)


def test_prediction_needs_no_correction_and_repeats_no_event():
    brawl = Brawl(Game(box((-2900, -4000, 0), (-2800, 4000, 40))), 1, turns=100)
    game = brawl.game
    game.tick()
    game.order(Verb.GOD, game.state.players[0], value=1)
    game.state.players[0].hands.slots[1].weapon = game.state.players[0].hands.slots[4].weapon = 0
    reader, heard, made = EventReader(game.state), [], game.state.event_count
    for _ in range(100):
        predicted = game.state.copy()
        for _ in range(10):
            brawl.tick()
            step(game.world, predicted, game.inputs, only=1)
            heard += reader.fresh(predicted)
        assert first_difference(predicted.players[0], game.state.players[0]) is None
        heard += reader.fresh(game.state)
    assert len(heard) == game.state.event_count - made > 100


def test_prediction_hurts_nobody_and_moves_nobody_else():
    game = Game()
    shooter, other = game.join((0, 0, 0)), game.join((100, 0, 0))
    game.hold(shooter, Button.ATTACK)
    game.hold(other, forward=1)
    reader = EventReader(game.state)
    step(game.world, game.state, game.inputs, only=1 << shooter.id)
    assert (other.health, other.origin.x, reader.fresh(game.state)[1].kind) == (100, 100, Kind.IMPACT)


def test_bad_numbers_are_refused_by_name():
    game = Game()
    for spoil, complaint in (
        (lambda state: setattr(state.players[3].hands, "held", 6), r"players\[3\].hands.held cannot be 6"),
        (lambda state: setattr(state.missiles[1], "origin", (0, np.nan, 0)), r"missiles\[1\].origin cannot be nan"),
        (lambda state: setattr(state.corpses[0].pose.legs, "clip", 999), r"corpses\[0\].pose.legs.clip"),
        (lambda state: setattr(state.scenery.props[0], "present", True), "has none"),
        (lambda state: setattr(state.events[0], "detail", 99), "of the kind PHASE"),
    ):
        state = game.state.copy()
        spoil(state)
        with pytest.raises(DataError, match=complaint):
            accept(game.world, state)
    add_order(game.inputs, Verb.KILL, 18)
    with pytest.raises(DataError, match=r"orders\[0\].player"):
        game.tick()


def test_any_state_that_is_accepted_can_be_stepped():
    brawl, random = arena_brawl(), np.random.default_rng(0)
    brawl.checksums(500)
    game = brawl.game
    good, stepped = game.state.copy(), 0
    for _ in range(1500):
        game.state.raw[:] = good.raw
        game.state.raw[random.integers(0, game.state.FIELDS["scenery"][1], 8)] = random.integers(0, 256, 8)
        try:
            accept(game.world, game.state)
        except DataError:
            continue
        brawl.checksums(3)
        stepped += 1
    assert 100 < stepped < 1400


def test_digests_name_what_differs():
    plain, walled = World(yard_scope()).digests, World(yard_scope(box((0, 0, 0), (9, 9, 9)))).digests
    assert [name for name in plain if plain[name] != walled[name]] == ["collision"]
