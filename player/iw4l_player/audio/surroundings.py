"""Sounds that go on: the map's ambience and loops, fires, and missiles in flight."""

import random
from collections.abc import Hashable, Iterator

import numpy as np

from iw4l_cache.records.level import Level
from iw4l_player.audio.bank import Alias
from iw4l_player.audio.cues import Cues
from iw4l_player.audio.mixer import IN_HEAD, Mixer, Spot
from iw4l_player.audio.mixing import Bus
from iw4l_player.sim import names
from iw4l_player.sim.state import State
from iw4l_player.sim.terms import MAX_PLAYERS, NOBODY, Wear
from iw4l_player.sim.world import World

FIRST_MISSILE = MAX_PLAYERS  # Among the mixer's sources, which begin with the players.
_MAX_LOOPS = 12  # The nearest. A map has more of them than there are voices.
_SHORTEST_INTERVAL = 0.25

_Wish = tuple[Hashable, Alias | None, Spot, Bus]


class Surroundings:
    def __init__(self, world: World, mixer: Mixer, cues: Cues) -> None:
        self._world, self._mixer, self._cues = world, mixer, cues
        level, find = world.scope.find_only(Level) or Level(""), mixer.bank.find
        self._ambience = find(world.scope, level.ambience)
        loops = [(placed.sound, placed.origin) for placed in level.sounds if placed.interval is None]
        loops += [(placed.sound, placed.origin) for placed in level.effects if placed.interval <= 0]
        self._loops = [(alias, Spot(origin)) for name, origin in loops if (alias := find(world.scope, name))]
        self._origins = np.reshape([spot.origin for _, spot in self._loops], (-1, 3))
        self._reaches = np.array([max(alias.reach, 1) for alias, _ in self._loops])
        repeated = [(placed.sound, placed.origin, placed.interval) for placed in level.sounds if placed.interval]
        repeated += [(one.sound, one.origin, (one.interval,) * 2) for one in level.effects if one.interval > 0]
        self._repeated = [
            (alias, Spot(origin), interval) for name, origin, interval in repeated if (alias := find(world.scope, name))
        ]
        self._random = random.Random(0)
        self._waits = [self._random.uniform(0, max(interval)) for _, _, interval in self._repeated]
        self._sustained: set[Hashable] = set()

    def refresh(self, state: State, ear: np.ndarray, seconds: float) -> None:
        """Start and stop what has come within earshot or left it. `seconds` have passed since the last call."""
        wishes = [*self._of_map(ear), *self._of_state(state)]
        wanted = {key for key, _, _, _ in wishes}
        for key in self._sustained - wanted:
            self._mixer.stop(key)
        self._sustained = wanted
        for wish in wishes:
            self._mixer.sustain(*wish)
        for row, (alias, spot, interval) in enumerate(self._repeated):
            self._waits[row] -= seconds
            if self._waits[row] <= 0:
                self._waits[row] = max(self._random.uniform(*interval), _SHORTEST_INTERVAL)
                self._mixer.play(alias, spot, Bus.AMBIENCE)

    def _of_map(self, ear: np.ndarray) -> Iterator[_Wish]:
        yield "ambience", self._ambience, IN_HEAD, Bus.AMBIENCE
        remoteness = np.linalg.norm(self._origins - ear, axis=1) / self._reaches
        for row in np.argsort(remoteness)[:_MAX_LOOPS].tolist():
            if remoteness[row] < 1:
                alias, spot = self._loops[row]
                yield ("loop", row), alias, spot, Bus.AMBIENCE

    def _of_state(self, state: State) -> Iterator[_Wish]:
        destructibles = self._world.layout.destructibles
        wear = state.scenery.destructibles.rows["wear"][: len(destructibles)]
        for row in np.flatnonzero(wear == Wear.BURNING).tolist():
            fire = self._cues.named(names.BURNING_SOUNDS[destructibles[row].kind])
            yield ("fire", row), fire, Spot(tuple(self._world.tables.explosives[row].centre)), Bus.EFFECTS
        for row in np.flatnonzero(state.missiles.rows["weapon"]).tolist():
            missile = state.missiles[row]
            if not missile.resting and missile.stuck_to == NOBODY:
                flight = self._cues.of_weapon(missile.weapon, "projectileSound")
                yield (("missile", row, missile.launched_at), flight, Spot(source=FIRST_MISSILE + row), Bus.EFFECTS)
