"""Plays aliases. One thread asks for sounds, and another, the device's, takes the mix."""

import heapq
import itertools
import random
import threading
from bisect import bisect
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from iw4l_cache.native.structs import Array
from iw4l_cache.native.vector import Vec
from iw4l_player.audio.bank import MAX_FALLOFFS, Alias, Bank, Take
from iw4l_player.audio.mixing import NOWHERE, RATE, Bus, Desk, Falloff, Recording, Stage, admit, mix
from iw4l_player.audio.recordings import MAX_RECORDINGS

MAX_SOURCES = 128
_MAX_LAYERS = 4  # An alias and its secondaries, which may name each other.
_MAX_CHAINED = 32
_SHORTEST_LINK = 0.05  # Seconds, so that a chain of silences cannot spin.
_LONGEST_DELAY = 60_000
_LOUDEST = 2.0
_PITCHES = 0.1, 8.0
_CLOSE_PRIORITY = 1  # Added for what is heard from no place: the listener's own gun, music, signals.


class Spot(NamedTuple):
    """Where a sound is: at a point, at a source that moves, or in the listener's head."""

    origin: Sequence[float] = (0.0, 0.0, 0.0)
    source: int = NOWHERE
    spatial: bool = True


IN_HEAD = Spot(spatial=False)


class _Link(NamedTuple):
    due: int
    order: int
    alias: Alias
    spot: Spot
    bus: Bus
    tag: int


class Mixer:
    def __init__(self, seed: int = 0) -> None:
        self.desk = desk = Desk(
            forward=(1, 0, 0),
            left=(0, 1, 0),
            volumes=[1.0] * len(Bus),
            limiter=1.0,
            sources=Array.of(Vec, MAX_SOURCES),
            recordings=Array.of(Recording, MAX_RECORDINGS),
            falloffs=Array.of(Falloff, MAX_FALLOFFS),
        )
        self.bank = Bank(desk)
        # The caller's to write at any time.
        self.sources = desk.sources.rows
        self.volumes = desk.volumes.rows
        self.clock = 0  # Frames mixed.
        self._ear = desk.raw[: 3 * 12].view(np.float32).reshape(3, 3)
        self._offered, self._voices = desk.offered.as_numpy, desk.voices.rows
        self._lock = threading.Lock()  # Over the voices.
        self._random = random.Random(seed)
        self._last_takes: dict[str, int] = {}
        self._chained: list[_Link] = []
        self._tags: dict[Hashable, int] = {}
        self._numbers = itertools.count(1)

    def listen_from(self, origin: ArrayLike, axes: np.ndarray) -> None:
        self._ear[0], self._ear[1:] = origin, axes[:2]

    def play(self, alias: Alias | None, spot: Spot = IN_HEAD, bus: Bus = Bus.EFFECTS) -> None:
        """Once through, even if it is a loop."""
        self._start(alias, spot, bus, 0)

    def sustain(self, key: Hashable, alias: Alias | None, spot: Spot = IN_HEAD, bus: Bus = Bus.EFFECTS) -> None:
        """Start it unless the key is still sounding. A loop goes on until it is stopped or crowded out."""
        tag = self._tags.get(key) or self._tags.setdefault(key, next(self._numbers))
        stages = self._voices["stage"][self._voices["tag"] == tag].tolist()
        if not {Stage.WAITING, Stage.PLAYING} & set(stages) and all(link.tag != tag for link in self._chained):
            self._start(alias, spot, bus, tag)

    def stop(self, key: Hashable = None) -> None:
        """What a key sustains, or without one all that was merely played."""
        tag = 0 if key is None else self._tags.pop(key, NOWHERE)
        self._chained = sorted(link for link in self._chained if link.tag != tag)
        with self._lock:
            stages, chosen = self._voices["stage"], self._voices["tag"] == tag
            stages[chosen & (stages == Stage.WAITING)] = Stage.FREE
            stages[chosen & (stages == Stage.PLAYING)] = Stage.FADING

    def follow_chains(self) -> None:
        """Start the aliases whose forerunners have ended."""
        while self._chained and self._chained[0].due <= self.clock:
            self._start(*heapq.heappop(self._chained)[2:])

    def render(self, frames: int) -> np.ndarray:
        """The next (frames, 2) samples, as floats from -1 to 1."""
        output = np.empty((frames, 2), np.float32)
        with self._lock:
            mix(self.desk, output)
            self.clock += frames
        return output

    def close(self) -> None:
        self.bank.recordings.close()

    def _start(self, alias: Alias | None, spot: Spot, bus: Bus, tag: int) -> None:
        layers: list[str] = []
        while alias and alias.name not in layers and len(layers) < _MAX_LAYERS:
            layers.append(alias.name)
            take = self._choose(alias)
            variant = take.variant
            seconds = self._offer(take, spot, bus, tag)
            if variant.chained and not (variant.looping and tag) and len(self._chained) < _MAX_CHAINED:
                due = self.clock + round(max(seconds, _SHORTEST_LINK) * RATE)
                if following := self.bank.find(alias.scope, variant.chained):
                    heapq.heappush(self._chained, _Link(due, next(self._numbers), following, spot, bus, tag))
            alias = self.bank.find(alias.scope, variant.secondary)

    def _choose(self, alias: Alias) -> Take:
        """By weight. Among three or more, the same is seldom heard twice running."""
        for _ in range(2 if len(alias.takes) > 2 else 1):
            row = bisect(alias.weights, self._random.random() * alias.weights[-1], hi=len(alias.takes) - 1)
            if row != self._last_takes.get(alias.name):
                break
        self._last_takes[alias.name] = row
        return alias.takes[row]

    def _offer(self, take: Take, spot: Spot, bus: Bus, tag: int) -> float:
        """Gives the seconds until it would be over."""
        variant, channel = take.variant, take.channel
        pitch = min(max(self._random.uniform(*variant.pitch), _PITCHES[0]), _PITCHES[1])
        delay = min(max(variant.delay_ms, 0), _LONGEST_DELAY) / 1000
        if take.recording is not None:
            loops = variant.looping and tag != 0
            start = (
                self._random.random() * self.desk.recordings[take.recording].ready
                if loops and variant.random_start
                else 0
            )
            spatial = spot.spatial and (channel.spatial if variant.spatial is None else variant.spatial)
            volume = min(self._random.uniform(*variant.volume), _LOUDEST)
            self._offered[()] = (
                *(take.recording, start, pitch, volume, delay * RATE, loops, bus, tag),
                *(spatial, spot.origin, spot.source, *variant.distance, take.falloff),
                *(take.channel_number, channel.priority + _CLOSE_PRIORITY * (not spatial), channel.voices),
                *(channel.exclusive and spot.source != NOWHERE, Stage.WAITING, 0, 0),
            )
            with self._lock:
                admit(self.desk)
        return delay + take.seconds / pitch
