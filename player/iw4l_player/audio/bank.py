"""Finds aliases by name, and readies what the mixer needs to play them."""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from iw4l_cache.errors import Iw4lError
from iw4l_cache.records.sound import Sound, SoundClip, SoundCurve, SoundVariant
from iw4l_cache.records.text import RawFile
from iw4l_cache.scope import Scope
from iw4l_cache.shelf import A
from iw4l_player.audio.channels import Channel, read_channels
from iw4l_player.audio.mixing import MAX_KNOTS, Desk
from iw4l_player.audio.recordings import Recordings
from iw4l_player.sim import names

MAX_FALLOFFS = 256
STRAIGHT = 0
_MAX_VARIANTS = 64


class Take(NamedTuple):
    """A variant of an alias, with rows of the mixer's tables."""

    variant: SoundVariant
    recording: int | None
    seconds: float
    falloff: int
    channel_number: int
    channel: Channel


class Alias(NamedTuple):
    scope: Scope
    name: str
    takes: list[Take]
    weights: list[float]  # Cumulative.
    reach: float


class Bank:
    def __init__(self, desk: Desk) -> None:
        self.recordings = Recordings(desk.recordings)
        self.notices: list[str] = []
        self._noticed: set[str] = set()
        self._falloff_rows = desk.falloffs.rows
        self._aliases: dict[tuple[Scope, str], Alias | None] = {}
        self._clips: dict[tuple[Scope, str], tuple[int | None, float]] = {}
        self._falloffs: dict[tuple[tuple[float, float], ...], int] = {(): STRAIGHT}
        self._channels: dict[Scope, list[Channel]] = {}
        self._channel_numbers: dict[tuple[Scope, int], int] = {}

    def first(self, scope: Scope, wanted: Iterable[str]) -> Alias | None:
        return next(filter(None, (self.find(scope, name) for name in wanted)), None)

    def find(self, scope: Scope, name: str) -> Alias | None:
        key = scope, name.lower()
        if key not in self._aliases:
            sound = self._read(scope, Sound, name)
            self._aliases[key] = self._alias(scope, sound) if sound and sound.variants else None
        return self._aliases[key]

    def _read(self, scope: Scope, kind: type[A], name: str) -> A | None:
        try:
            return scope.find(kind, name) if name else None
        except Iw4lError as error:
            self._notice(str(error))
            return None

    def _notice(self, cause: str) -> None:
        """What cannot be played is silent, and each cause is told once."""
        if cause not in self._noticed:
            self._noticed.add(cause)
            self.notices.append(cause)

    def _alias(self, scope: Scope, sound: Sound) -> Alias:
        variants = sound.variants[:_MAX_VARIANTS]
        takes = [
            Take(one, *self._clip(scope, one), self._falloff(scope, one.curve), *self._channel(scope, one.channel))
            for one in variants
        ]
        weights = list(accumulate(min(max(one.probability, 1e-6), 1e6) for one in variants))
        return Alias(scope, sound.name, takes, weights, max(one.distance[1] for one in variants))

    def _clip(self, scope: Scope, variant: SoundVariant) -> tuple[int | None, float]:
        key = scope, variant.clip.lower()
        if key not in self._clips:
            self._clips[key] = None, 0.0
            if clip := self._read(scope, SoundClip, variant.clip):
                try:
                    self._clips[key] = self.recordings.add(clip, variant.streamed), clip.duration
                except Iw4lError as error:
                    self._notice(str(error))
        return self._clips[key]

    def _falloff(self, scope: Scope, name: str) -> int:
        curve = self._read(scope, SoundCurve, name)
        knots = curve.knots[:MAX_KNOTS] if curve else ()
        if knots not in self._falloffs and len(self._falloffs) < MAX_FALLOFFS:
            row = self._falloff_rows[self._falloffs.setdefault(knots, len(self._falloffs))]
            shares, gains = np.clip(knots, 0, 1).T
            row["knot_count"] = len(knots)
            row["knots"]["share"][: len(knots)] = np.maximum.accumulate(shares)
            row["knots"]["gain"][: len(knots)] = gains
        return self._falloffs.get(knots, STRAIGHT)

    def _channel(self, scope: Scope, row: int) -> tuple[int, Channel]:
        if scope not in self._channels:
            table = self._read(scope, RawFile, names.CHANNEL_FILE)
            self._channels[scope] = read_channels(table.text) if table else []
        channels = self._channels[scope]
        number = self._channel_numbers.setdefault((scope, row), len(self._channel_numbers))
        return number, channels[row] if 0 <= row < len(channels) else Channel()
