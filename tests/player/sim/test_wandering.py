"""Random movement on whole maps never ends inside solid, stuck, or under the floor."""

from itertools import product

import numpy as np
import pytest

from iw4l_cache.kernels import kernel
from iw4l_cache.native.maths import length
from iw4l_cache.physique import HEIGHTS
from iw4l_cache.records.collision import PLAYER_MASK
from iw4l_player.sim.inputs import FULL_TILT, Button, Inputs, look
from iw4l_player.sim.space import trace_box
from iw4l_player.sim.state import State
from iw4l_player.sim.step import step
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import Status
from tests.player.sim.brawl import MOVING, Brawl
from tests.player.sim.yard import Game

TICKS, PLAYERS = 100_000, 4
STRETCH, ROOM = 1000, 100  # Staying within so many inches for so many ticks is suspect.


@kernel
def misplaced(tables: Tables, state: State) -> int:
    for player in state.players:
        if player.status == Status.ALIVE:
            inside = trace_box(
                tables, state, player.origin, player.origin, HEIGHTS[player.stance], PLAYER_MASK
            ).inside
            if inside or player.origin.z < tables.mins.z:
                return player.id
    return -1


def can_get_away(game, number):
    """A random walk may linger in a nook. Walking or hopping straight on, some way must lead out of it."""
    start, inputs = game.state.players[number].origin, Inputs()
    for yaw, hopping in product(range(0, 360, 15), (False, True)):
        state, command = game.state.copy(), inputs.players[number]
        look(command, state.players[number], yaw, 0)
        for tick in range(120):
            command.forward, command.buttons = FULL_TILT, Button.JUMP * (hopping and tick % 4 > 0)
            step(game.world, state, inputs, only=1 << number)
        if length(state.players[number].origin - start) > ROOM:
            return True
    return False


@pytest.mark.parametrize("place", ["reference", "sample"])
def test_wandering(place, request):
    game = Game(scope=request.getfixturevalue(place), rules={"time_limit": 0})
    brawl, origins = Brawl(game, PLAYERS, MOVING), game.state.players.rows["origin"][:PLAYERS]
    paths = np.zeros((STRETCH, PLAYERS, 3), "f4")
    for _ in range(TICKS // STRETCH):
        for places in paths:
            brawl.tick()
            places[:] = origins
            found = misplaced(game.world.tables, game.state)
            assert found < 0, f"inside solid or under the map at {origins[found]}, in tick {game.state.tick}"
        for number in np.flatnonzero(np.ptp(paths, axis=0).max(axis=1) < ROOM).tolist():
            assert can_get_away(game, number), f"stuck at {origins[number]}, in tick {game.state.tick}"
