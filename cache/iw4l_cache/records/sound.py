"""Sounds: the aliases that the game asks for, and the recordings behind them."""

from collections.abc import Iterable
from enum import StrEnum

import numpy as np

from iw4l_cache.record import Asset, Bytes, Record, distinct_uses, no_rows, require

MAX_CHANNELS = 8
MAX_SAMPLE_RATE = 384_000


class Codec(StrEnum):
    PCM16 = "pcm16"  # Interleaved, little-endian.
    MP3 = "mp3"  # A whole file.
    WMA = "wma"  # A whole xWMA file: a RIFF of form XWMA, with version 2 of the codec.


def pcm16_of(floats: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return np.rint(np.nan_to_num(floats).clip(-1, 1) * 32767).astype("<i2")


class SoundClip(Asset):
    """A recording. One that the game streams lies in an archive's pack, named by its path under sound/."""

    TYPE = "loadedsound"
    codec: Codec = Codec.PCM16
    rate: int = 44100
    channels: int = 1
    frames: int = 0
    data: Bytes = no_rows("u1")

    @property
    def duration(self) -> float:
        return self.frames / self.rate

    def check(self) -> None:
        require(0 < self.rate <= MAX_SAMPLE_RATE, f"its rate of {self.rate:,} Hz is impossible")
        require(0 < self.channels <= MAX_CHANNELS, f"it cannot have {self.channels} channels")
        if self.codec is Codec.PCM16:
            require(self.data.size == 2 * self.frames * self.channels, "its samples do not fill its frames")


class SoundVariant(Record):
    """Each time it plays, volume and pitch are drawn from between their two values."""

    clip: str  # "" is silence.
    streamed: bool = False
    probability: float = 1.0  # A weight against the other variants.
    volume: tuple[float, float] = (1.0, 1.0)
    pitch: tuple[float, float] = (1.0, 1.0)
    distance: tuple[float, float] = (120.0, 1200.0)  # Full volume up to the first, silence from the second.
    curve: str = ""  # The SoundCurve between those distances; a straight line if there is none.
    looping: bool = False
    random_start: bool = False
    delay_ms: int = 0
    channel: int = 0  # A row of the raw file soundaliases/channels.def.
    spatial: bool | None = None  # Whether it comes from a place. None leaves that to its channel.
    secondary: str = ""  # A Sound that plays along with it.
    chained: str = ""  # A Sound that plays after it.
    subtitle: str = ""


class Sound(Asset):
    """An alias, which plays one of its variants."""

    TYPE = "sound"
    variants: tuple[SoundVariant, ...]

    def uses(self) -> Iterable[tuple[str, str]]:
        used = []
        for variant in self.variants:
            used += [(SoundClip.TYPE, variant.clip), (SoundCurve.TYPE, variant.curve)]
            used += [(Sound.TYPE, variant.secondary), (Sound.TYPE, variant.chained)]
        return distinct_uses(used)


class SoundCurve(Asset):
    """Knots of (fraction of the way from the near distance to the far one, gain), joined by straight lines."""

    TYPE = "soundcurve"
    knots: tuple[tuple[float, float], ...]
