"""Makes sounds out of filtered noise and decaying tones."""

from collections.abc import Iterable

import numpy as np

from iw4l_cache.records.sound import Codec, SoundClip
from iw4l_converter.sample.tools.noise import seeded

RATE = 32000
BLOCK = 1600  # Lengths are multiples of this, which keeps their Fourier transforms quick.
PEAK = 0.92 * 32767
FADE_SECONDS = 0.02


def _fade(times: np.ndarray) -> np.ndarray:
    """Stops short of denormal numbers, on which arithmetic is slow."""
    return np.exp(-np.minimum(times, 25))


class Take:
    """One recording. Its methods give signals of about unit strength, to be scaled and added."""

    def __init__(self, name: str, seconds: float) -> None:
        self.name = name
        self.random = seeded(name)
        self.time = np.arange(round(seconds * RATE / BLOCK) * BLOCK, dtype=np.float32) / RATE

    def noise(self, low: float, high: float) -> np.ndarray:
        """Between two frequencies. Its end joins its start."""
        frequency = np.fft.rfftfreq(len(self.time), 1 / RATE).astype(np.float32)
        gain = (frequency / low) ** 2 / (1 + (frequency / low) ** 2) / (1 + (frequency / high) ** 2)
        white = self.random.standard_normal(2 * len(gain), np.float32).view(np.complex64)
        signal = np.fft.irfft(gain * white)
        return signal / signal.std()

    def swell(self, rate: float) -> np.ndarray:
        """Wanders between 0 and 1, about so many times a second."""
        return 0.5 + 0.5 * np.tanh(self.noise(rate / 4, rate))

    def decay(self, seconds: float, at: float = 0, attack: float = 0.0005) -> np.ndarray:
        age = np.maximum(self.time - float(at), 0)
        return (1 - _fade(age / attack)) * _fade(age / seconds)

    def burst(self, low: float, high: float, seconds: float, at: float = 0, attack: float = 0.0005) -> np.ndarray:
        return self.noise(low, high) * self.decay(seconds, at, attack)

    def thump(self, pitch: float, seconds: float, at: float = 0) -> np.ndarray:
        """A tone that drops from three times its pitch."""
        age = np.maximum(self.time - at, 0)
        turns = pitch * (age + seconds * 0.6 * (1 - _fade(age / (seconds * 0.3))))
        return np.sin(2 * np.pi * turns) * self.decay(seconds, at)

    def ring(self, pitches: Iterable[float], seconds: float, at: float = 0) -> np.ndarray:
        """Something struck, whose later partials are weaker."""
        tones = (
            np.sin(2 * np.pi * float(pitch) * (self.time - float(at))) / place for place, pitch in enumerate(pitches, 1)
        )
        return sum(tones) * self.decay(seconds, at)

    def clack(self, pitch: float, at: float = 0) -> np.ndarray:
        """Metal meeting metal."""
        return self.burst(pitch, pitch * 4, 0.007, at) + self.ring((pitch, pitch * 1.63, pitch * 2.71), 0.018, at) * 0.6

    def crackle(self, per_second: float, low: float, high: float) -> np.ndarray:
        """Scattered grains."""
        grains = (self.random.random(len(self.time)) < per_second / RATE) * self.random.random(len(self.time))
        return np.convolve(grains, np.exp(-np.arange(160) / 40), "same") * self.noise(low, high)

    def clip(self, signal: np.ndarray, *, drive: float = 0.5, looping: bool = False) -> SoundClip:
        """`drive` squashes the peaks, as a loud sound does to a microphone."""
        signal = np.tanh(signal / np.abs(signal).max() * drive)
        if not looping:
            signal *= np.minimum((self.time[-1] - self.time) / FADE_SECONDS, 1)
        samples = (signal / np.abs(signal).max() * PEAK).astype("<i2")
        return SoundClip(f"{self.name}.wav", Codec.PCM16, RATE, 1, len(samples), samples.view("u1"))
