"""Random movement on whole maps never ends inside solid, stuck, or under the floor."""

from itertools import product

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from iw4l_cache.kernels import kernel
from iw4l_cache.native.maths import length
from iw4l_cache.physique import HEIGHTS
from iw4l_cache.records.collision import PLAYER_MASK
from iw4l_cache.space import axes_from_angles
from iw4l_player.sim.inputs import FULL_TILT, Button, Inputs, look
from iw4l_player.sim.space import trace_box
from iw4l_player.sim.state import State
from iw4l_player.sim.step import step
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import Status
from tests.player.sim.brawl import MOVING, Brawl
from tests.player.sim.yard import Game, box, entity, yard_scope

PLAYERS = 4
TREAD = 5  # Ticks.
STRETCH, ROOM = 1000, 100  # Staying within so many inches for so many ticks is suspect.


@kernel
def misplaced(tables: Tables, state: State) -> int:
    for player in state.players:
        if player.status == Status.ALIVE:
            inside = trace_box(tables, state, player.origin, player.origin, HEIGHTS[player.stance], PLAYER_MASK).inside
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


@pytest.fixture
def scrapyard():
    """Rough ground, cliffs and slabs and brush models at every slant, of which the other maps have few."""
    random, steps = np.random.default_rng(0), np.arange(-640, 641, 80)
    roughness = random.choice([0.1, 15, 130], (len(steps),) * 2, p=[0.7, 0.25, 0.05])
    grid = np.dstack([*np.meshgrid(steps, steps), 50 + roughness * random.random(roughness.shape)])
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    slabs, placed = [], []
    for number in range(60):
        centre, half = random.uniform((-600, -600, 50), (600, 600, 100)), random.uniform(3, 60, 3)
        angles = random.uniform(0, (30, 360, 30)) * (random.random() < 0.5, 1, 0)
        if number % 2:
            slabs.append(box(-half, half, submodel=number))
            placed.append(entity("script_brushmodel", centre, model=f"*{number}", angles="{} {} {}".format(*angles)))
            continue
        axes = axes_from_angles(angles)
        sides = [(*normal, normal @ centre + size) for normal, size in zip([*axes, *-axes], [*half] * 2, strict=True)]
        slabs.append(box(centre - half @ np.abs(axes), centre + half @ np.abs(axes), sides=sides))
    fences = [box((x, -700, 0), (x + 60, 700, 900)) for x in (-680, 620)]
    fences += [box((-700, y, 0), (700, y + 60, 900)) for y in (-680, 620)]
    placed += [entity("mp_dm_spawn", (x, y, 220)) for x in (-400, 400) for y in (-400, 400)]
    return yard_scope(*slabs, *fences, entities=placed, terrain=np.stack([a, b, c, a, c, d], axis=2))


@pytest.mark.parametrize(("place", "ticks"), [("reference", 100_000), ("sample", 100_000), ("scrapyard", 20_000)])
def test_wandering(place, ticks, request):
    game = Game(scope=request.getfixturevalue(place), rules={"time_limit": 0})
    brawl, players = Brawl(game, PLAYERS, MOVING), game.state.players.rows[:PLAYERS]
    origins, velocities = players["origin"], players["velocity"]
    paths, paces = np.zeros((2, STRETCH, PLAYERS, 3), "f4")
    for _ in range(ticks // STRETCH):
        for tick in range(STRETCH):
            brawl.tick()
            paths[tick], paces[tick] = origins, velocities
            found = misplaced(game.world.tables, game.state)
            assert found < 0, f"inside solid or under the map at {origins[found]}, in tick {game.state.tick}"
        # What stops a player also takes the speed away, unless it is a flaw.
        treading = (np.abs(paths[TREAD:] - paths[:-TREAD]).max(axis=2) < 0.01) & (
            sliding_window_view(np.abs(paces[1:, :, :2]).max(axis=2), TREAD, axis=0).min(axis=2) > 60
        )
        assert not treading.any(), f"running on the spot at {paths[TREAD:][treading][0]}, before tick {game.state.tick}"
        for number in np.flatnonzero(np.ptp(paths, axis=0).max(axis=1) < ROOM).tolist():
            assert can_get_away(game, number), f"stuck at {origins[number]}, in tick {game.state.tick}"
