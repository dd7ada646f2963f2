"""Painting a surface: colour, relief and shine, as arrays that become its three maps."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw

from iw4l_converter.sample.tools.noise import blur, floats

Colour = str | np.ndarray
Field = float | np.ndarray


def rgb(colour: Colour) -> np.ndarray:
    """'#rrggbb' as three numbers from 0 to 1."""
    if isinstance(colour, str):
        return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / floats(255)
    return colour


def mix(under: Colour, over: Colour, amount: Field) -> np.ndarray:
    share = np.clip(np.asarray(amount, np.float32), 0, 1)[..., None]
    return rgb(under) + (rgb(over) - rgb(under)) * share


def shade(colour: Colour, change: np.ndarray) -> np.ndarray:
    """Lighter where `change` is above 0, darker below."""
    return rgb(colour) * (1 + change[..., None]).astype(np.float32)


def gradient(position: np.ndarray, *colours: str) -> np.ndarray:
    """Through the colours in even steps, as `position` goes from 0 to 1."""
    stops = np.array([rgb(colour) for colour in colours])
    steps = np.linspace(0, len(colours) - 1, 256)
    table = np.stack([np.interp(steps, range(len(colours)), channel) for channel in stops.T], -1)
    return table.astype(np.float32)[(np.clip(position, 0, 1) * 255).astype(np.uint8)]


def crevices(height: np.ndarray, radius: float = 3) -> np.ndarray:
    """How far each texel lies below its surroundings, where dirt and shadow gather."""
    return np.maximum(blur(height, radius) - height, 0)


@dataclass(frozen=True)
class Painting:
    """Colours are gamma-encoded. `height` is in texels, so that a slope of 1 is 45 degrees."""

    colour: np.ndarray
    height: np.ndarray | None = None
    specular: Field = 0.12
    gloss: Field = 0.2
    alpha: np.ndarray | None = None

    def colour_map(self) -> np.ndarray:
        return texels(self.colour, 1.0 if self.alpha is None else self.alpha)

    def slopes(self) -> np.ndarray:
        """The normal's lean along u and v, for a normal whose z is 1."""
        height = np.zeros((4, 4), np.float32) if self.height is None else self.height
        return np.stack([np.roll(height, 1, axis) - np.roll(height, -1, axis) for axis in (1, 0)], -1) / 2

    def normal_map(self) -> np.ndarray:
        """The games keep the slope along u in alpha, and the one along v in the colour."""
        stored = stored_slopes(self.slopes())
        return texels(np.repeat(stored[..., 1:], 3, -1), stored[..., 0])

    def specular_map(self) -> np.ndarray:
        strength, gloss, _ = np.broadcast_arrays(self.specular, self.gloss, np.zeros((1, 1)))
        if strength.size == 1:
            strength, gloss = np.full((4, 4), self.specular), np.full((4, 4), self.gloss)
        return texels(np.repeat(strength[..., None], 3, -1), gloss)


def stored_slopes(slopes: np.ndarray) -> np.ndarray:
    """Slopes along u and v as a texture holds them, from 0 to 1."""
    return (slopes + floats([2.08, 2.0645])) / floats([4.08, 4.0645])


def texels(colour: np.ndarray, alpha: Field = 1.0) -> np.ndarray:
    """RGBA bytes."""
    channels = np.empty((*colour.shape[:-1], 4), np.float32)
    channels[..., :3], channels[..., 3] = colour, alpha
    return (np.clip(channels, 0, 1) * 255 + 0.5).astype(np.uint8)


class Stencil:
    """Shapes drawn with a pen, in coordinates from 0 to 1. Each has a tone, so that they can be told apart."""

    OVERSAMPLING = 2

    def __init__(self, size: int) -> None:
        self._side = size * self.OVERSAMPLING
        self._sheet = Image.new("RGB", (self._side, self._side))
        self._pen = ImageDraw.Draw(self._sheet)

    def _points(self, points: Sequence[Sequence[float]] | np.ndarray) -> list[float]:
        return (np.asarray(points) * self._side).ravel().tolist()

    def fill(self, outline: Sequence[Sequence[float]] | np.ndarray, tone: float = 1) -> None:
        self._pen.polygon(self._points(outline), (255, int(tone * 255), 0))

    def line(self, points: Sequence[Sequence[float]] | np.ndarray, width: float, tone: float = 1) -> None:
        pixels = max(round(width * self._side), 1)
        self._pen.line(self._points(points), (255, int(tone * 255), 0), pixels, joint="curve")

    def disc(self, u: float, v: float, radius: float, tone: float = 1) -> None:
        corners = [(u - radius, v - radius), (u + radius, v + radius)]
        self._pen.ellipse(self._points(corners), (255, int(tone * 255), 0))

    def blade(self, spine: np.ndarray, width: float, tone: float) -> None:
        """A leaf along `spine`, which swells from its foot and ends in a point."""
        heading = np.gradient(spine, axis=0)
        side = heading[:, ::-1] * (1, -1) / np.linalg.norm(heading, axis=1, keepdims=True)
        side *= np.sin(np.linspace(0.6, np.pi, len(spine)))[:, None] * width / 2
        self.fill(np.concatenate([spine + side, (spine - side)[::-1]]), tone)

    def fields(self) -> tuple[np.ndarray, np.ndarray]:
        """Coverage, and tone. Bare texels take the mean tone, so that filtering gives no dark fringe."""
        cover, tone, _ = np.moveaxis(np.asarray(self._sheet.reduce(self.OVERSAMPLING), np.float32) / 255, 2, 0)
        return cover, tone + (1 - cover) * (tone.sum() / cover.sum())
