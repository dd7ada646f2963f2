"""Fields of numbers that tile, from which textures and landscapes are mixed."""

import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from iw4l_cache.space import reproducible


def seeded(name: str) -> np.random.Generator:
    """A generator of its own for each thing, so that editing one leaves the others as they were."""
    return np.random.default_rng(zlib.crc32(name.encode()))


def ramp(field: np.ndarray, start: float, end: float) -> np.ndarray:
    """0 at `start`, 1 at `end`, and smooth between. `end` may be the lower one."""
    t = np.clip((field - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)


def blur(field: np.ndarray, radius: float) -> np.ndarray:
    """A Gaussian blur that wraps around the edges."""
    rows, columns = field.shape
    squared = np.fft.fftfreq(rows)[:, None] ** 2 + np.fft.rfftfreq(columns) ** 2
    gain = np.exp(-2 * (np.pi * radius) ** 2 * squared).astype(np.float32)
    return np.fft.irfft2(np.fft.rfft2(field.astype(np.float32)) * gain, field.shape)


def lookup(field: np.ndarray, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """Bilinear samples of a tiling field, whose side is 1."""
    rows, columns = field.shape
    x, y = u * columns, v * rows
    left, top = np.floor(x).astype(int), np.floor(y).astype(int)
    across, down = x - left, y - top

    def row(index: np.ndarray) -> np.ndarray:
        first = field[index % rows, left % columns]
        return first + (field[index % rows, (left + 1) % columns] - first) * across

    upper = row(top)
    return (upper + (row(top + 1) - upper) * down).astype(np.float32)


class Pieces(NamedTuple):
    """A surface cut into stones, bricks or planks."""

    edge: np.ndarray  # Distance to the nearest joint, as a share of the texture's side.
    shade: np.ndarray  # One random number from 0 to 1 for each piece.


class Noise:
    """Makes square fields. `u` runs right and `v` down, both from 0 to 1."""

    def __init__(self, name: str, size: int) -> None:
        self.random = seeded(name)
        self.size = size
        steps = (np.arange(size, dtype=np.float32) + 0.5) / size
        self.u, self.v = np.meshgrid(steps, steps)

    def grain(self) -> np.ndarray:
        return self.random.standard_normal((self.size, self.size), np.float32)

    def clouds(self, across: float, roughness: float = 0.5, stretch: float = 1) -> np.ndarray:
        """Fractal noise of mean 0 and deviation 1, with about `across` large features from side to side.

        Each octave has `roughness` times the strength of the last. `stretch` draws features out along v.
        """
        return self._fractal(self._spectrum(), across, roughness, stretch)

    def land(self, across: float, roughness: float = 0.5, stretch: float = 1) -> np.ndarray:
        """Clouds that are the same to the bit on every machine, as all that players collide with must be."""
        spectrum = reproducible(self._spectrum().astype(float), 2**12)
        return reproducible(self._fractal(spectrum, across, roughness, stretch))

    def _spectrum(self) -> np.ndarray:
        return self.random.standard_normal((self.size, self.size // 2 + 1, 2), np.float32)

    def _fractal(self, spectrum: np.ndarray, across: float, roughness: float, stretch: float) -> np.ndarray:
        """In the spectrum's precision."""
        real = spectrum.dtype.type
        down = np.fft.fftfreq(self.size, 1 / self.size).astype(real)[:, None] * stretch
        right = np.fft.rfftfreq(self.size, 1 / self.size).astype(real)
        frequency = np.maximum(np.hypot(down, right) / real(across), 1e-3)
        gain = np.minimum(frequency ** real(np.log2(roughness) - 1), frequency**2)
        waves = spectrum.view(np.promote_types(real, np.complex64))[..., 0]
        field = np.fft.irfft2(waves * gain, (self.size, self.size))
        return (field - field.mean()) / field.std()

    def stones(self, across: int, down: int | None = None, wobble: float = 0.002) -> Pieces:
        """Irregular polygons around scattered points."""
        down = down or across
        points = self.random.random((3, down, across), np.float32)
        x = (self.u + self.clouds(across * 2) * wobble) * across
        y = (self.v + self.clouds(across * 2) * wobble) * down
        column, row = np.floor(x).astype(np.int32), np.floor(y).astype(np.int32)
        x, y = x - np.floor(x), y - np.floor(y)
        home = row % down * across + column % across
        nearest, second, shade = np.full_like(x, 9), np.full_like(x, 9), np.zeros_like(x)
        for dy, dx in np.ndindex(3, 3):
            px, py, tone = np.roll(points, (1 - dy, 1 - dx), (1, 2)).reshape(3, -1).take(home, axis=1)
            distance = (dx - 0.9 + 0.8 * px - x) ** 2 + (dy - 0.9 + 0.8 * py - y) ** 2
            shade = np.where(distance < nearest, tone, shade)
            second = np.minimum(second, np.maximum(nearest, distance))
            nearest = np.minimum(nearest, distance)
        return Pieces((np.sqrt(second) - np.sqrt(nearest)) / (across + down), shade)

    def courses(self, across: int, down: int, stagger: float = 0.5, uneven: float = 0) -> Pieces:
        """Rows of bricks. `uneven` varies their lengths and bends their joints."""
        y = (self.v + self.clouds(5, 0.35) * uneven * 0.006) * down
        row = np.floor(y).astype(np.int32) % down
        shift, phase = self.random.random((2, down), np.float32)
        u = self.u + self.clouds(5, 0.35) * uneven * 0.006
        x = u * across + (np.arange(down, dtype=np.float32) * stagger + shift * uneven)[row]
        x = x + np.sin((u * (across // 2 + 1) + phase[row]) * 2 * np.pi) * uneven * 0.25
        sideways, upright = (0.5 - np.abs(x % 1 - 0.5)) / across, (0.5 - np.abs(y % 1 - 0.5)) / down
        shade = self.random.random((down, across), np.float32)[row, np.floor(x).astype(np.int32) % across]
        return Pieces(np.minimum(sideways, upright), shade)

    def cracks(self, across: int, share: float = 0.4) -> np.ndarray:
        """1 along a web of hairlines, which shows on about `share` of the surface."""
        web = ramp(self.stones(across, wobble=0.012).edge, 1.1 / self.size, 0)
        return web * ramp(self.clouds(3), 1 - 3 * share, 2 - 3 * share)

    def specks(self, across: float, above: float) -> np.ndarray:
        """Rounded bumps from 0 to 1, wherever smooth noise exceeds `above` deviations."""
        return np.sqrt(np.clip(self.clouds(across, 0.12) - above, 0, 1))

    def border(self) -> np.ndarray:
        """Distance to the texture's edge."""
        return 0.5 - np.maximum(np.abs(self.u - 0.5), np.abs(self.v - 0.5))


def floats(values: ArrayLike) -> np.ndarray:
    """In single precision, which halves the time that large fields take."""
    return np.asarray(values, np.float32)
