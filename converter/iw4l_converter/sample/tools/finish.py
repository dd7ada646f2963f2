"""What a surface is made of: a painting, its scale, and how it meets light and bullets."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache

import numpy as np
from PIL import Image

from iw4l_cache.records.collision import SURFACE_TYPE_SHIFT, SURFACE_TYPES
from iw4l_converter.sample.tools.noise import Noise
from iw4l_converter.sample.tools.paint import Painting

SWATCH_SIDE = 128


class Look(Enum):
    SOLID = auto()
    CUTOUT = auto()  # Seen from both sides on a model.
    GLASS = auto()
    EMISSIVE = auto()
    DECAL = auto()  # This one and the rest are for the world alone.
    LAYERED = auto()
    WATER = auto()
    SKY = auto()  # Its painting is the six faces of a cube.


@dataclass(frozen=True)
class Finish:
    """Finishes of one name share a material and its images, whatever their span and tint."""

    name: str
    paint: Callable[[Noise], Painting]
    size: int = 256  # Texels across.
    span: float = 64  # Inches across.
    surface: str = "default"  # One of SURFACE_TYPES, for footsteps and impacts.
    look: Look = Look.SOLID
    tint: str = "#ffffff"
    grained: bool = False  # Its v axis follows the longer side of each flat face.
    over: "Finish | None" = None  # Covers a layered finish as far as the vertex alpha says.
    original: "Finish | None" = None  # See `varied`.
    variant: int = 0

    def dyed(self, tint: str) -> "Finish":
        return replace(self, tint=tint)

    def spanning(self, span: float) -> "Finish":
        return replace(self, span=span)

    def varied(self, variant: int) -> "Finish":
        """Another material, with images and shaders of its own that cost no painting: this one's, shifted."""
        return replace(self, name=f"{self.name}_{variant}", original=self, variant=variant)

    @property
    def surface_type(self) -> int:
        return SURFACE_TYPES.index(self.surface)

    @property
    def surface_flags(self) -> int:
        return self.surface_type << SURFACE_TYPE_SHIFT

    def painting(self) -> Painting:
        return _painting((self.original or self).name, self.paint, self.size)

    def swatch(self) -> np.ndarray:
        """A small copy of the colour map, for the light baker."""
        return _swatch((self.original or self).name, self.paint, self.size)


@cache
def _painting(name: str, paint: Callable[[Noise], Painting], size: int) -> Painting:
    return paint(Noise(name, size))


@cache
def _swatch(name: str, paint: Callable[[Noise], Painting], size: int) -> np.ndarray:
    channels = np.moveaxis(_painting(name, paint, size).colour_map().reshape(-1, size, 4), 2, 0)
    side = SWATCH_SIDE, SWATCH_SIDE
    return np.dstack([np.asarray(Image.fromarray(channel).resize(side, Image.Resampling.BOX)) for channel in channels])
