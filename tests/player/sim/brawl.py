"""Seeded random play. Run as a module, it prints a match's checksums for another process to compare."""

import numpy as np

from iw4l_player.sim.inputs import FULL_TILT, Button, Verb, add_order
from iw4l_player.sim.rules.classes import default_classes, loadout_of
from iw4l_player.sim.state import checksum
from iw4l_player.sim.step import step
from tests.player.sim.yard import Game, box, entity

# How often each is held.
MOVING = {Button.JUMP: 0.3, Button.CROUCH: 0.12, Button.PRONE: 0.05, Button.SPRINT: 0.3}
FIGHTING = (
    MOVING | dict.fromkeys(Button.__members__.values() - MOVING.keys(), 0.06) | {Button.ATTACK: 0.6, Button.AIM: 0.3}
)


class Brawl:
    """Inputs are drawn up front and repeat, so that they depend on the tick alone and cost next to nothing."""

    def __init__(self, game, players, habits=FIGHTING, seed=0, turns=5000, turn_ticks=20):
        self.game, self.players, self.turn_ticks = game, players, turn_ticks
        random, shape = np.random.default_rng(seed), (turns, len(game.inputs.players))
        self.script = np.zeros(shape, game.inputs.players.rows.dtype)
        self.script["buttons"] = sum((random.random(shape) < habits[button]) * button for button in sorted(habits))
        self.script["forward"] = random.choice([-FULL_TILT, 0, FULL_TILT], shape, p=[0.1, 0.1, 0.8])
        self.script["right"] = random.choice([-FULL_TILT, 0, FULL_TILT], shape, p=[0.2, 0.6, 0.2])
        self.script["yaw"] = random.integers(-9000, 9000, shape).cumsum(axis=0).astype("i2")
        self.script["pitch"] = random.integers(-2500, 2500, shape)
        loadouts = [loadout_of(game.world.arsenal, found) for found in default_classes(game.world.arsenal).values()]
        for player in range(players):
            add_order(game.inputs, Verb.JOIN, player, loadout=loadouts[player % len(loadouts)], value=1)
        self._commands, self._view_resets = game.inputs.players.rows, game.state.players.rows["view_resets"]

    def tick(self):
        game = self.game
        if game.state.tick % self.turn_ticks == 0:
            self._commands[:] = self.script[game.state.tick // self.turn_ticks % len(self.script)]
            self._commands["view_resets"] = self._view_resets
        step(game.world, game.state, game.inputs)
        game.inputs.order_count = 0

    def checksums(self, ticks):
        return [self.tick() or checksum(self.game.state) for _ in range(ticks)]


def arena_brawl(seed=0):
    walls = [box((x, -420, 0), (x + 20, 420, 300)) for x in (-420, 400)]
    walls += [box((-420, y, 0), (420, y + 20, 300)) for y in (-420, 400)]
    slope = box((0, 0, 0), (200, 200, 99), "wood", sides=[(-0.28, 0, 0.96, 0)])
    spawns = [entity("mp_dm_spawn", (x, y, 8)) for x in (-300, -100, 300) for y in (-300, 0, 300)]
    return Brawl(Game(*walls, slope, entities=spawns, seed=seed, rules={"score_limit": 0}), 18, turns=200)


if __name__ == "__main__":
    print(*arena_brawl().checksums(3000))
