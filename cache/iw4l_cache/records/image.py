"""Textures, kept in their GPU format."""

from enum import StrEnum
from functools import lru_cache

import numpy as np

from iw4l_cache.record import Asset, Bytes, no_rows, require

MAX_IMAGE_SIDE = 16384


class PixelFormat(StrEnum):
    """Channels are named in byte order, except in the 16-bit word of RGB565, whose top bits are red."""

    BGRA8 = "bgra8"
    BGR8 = "bgr8"
    LA8 = "la8"
    L8 = "l8"
    A8 = "a8"
    RGB565 = "rgb565"
    RG16 = "rg16"
    RGBA16F = "rgba16f"
    R32F = "r32f"
    BC1 = "bc1"
    BC2 = "bc2"
    BC3 = "bc3"
    BC5 = "bc5"


# The side of a block in texels, and its size in bytes.
BLOCKS = {
    PixelFormat.BGRA8: (1, 4),
    PixelFormat.BGR8: (1, 3),
    PixelFormat.LA8: (1, 2),
    PixelFormat.L8: (1, 1),
    PixelFormat.A8: (1, 1),
    PixelFormat.RGB565: (1, 2),
    PixelFormat.RG16: (1, 4),
    PixelFormat.RGBA16F: (1, 8),
    PixelFormat.R32F: (1, 4),
    PixelFormat.BC1: (4, 8),
    PixelFormat.BC2: (4, 16),
    PixelFormat.BC3: (4, 16),
    PixelFormat.BC5: (4, 16),
}


class ImageShape(StrEnum):
    FLAT = "flat"
    CUBE = "cube"
    VOLUME = "volume"


class ImageUsage(StrEnum):
    """Decides the stand-in for an image that is missing."""

    COLOR = "color"
    NORMAL = "normal"
    SPECULAR = "specular"
    WATER = "water"  # Simulated by the game: it has no file.
    OTHER = "other"


class Image(Asset):
    """`data` runs from the largest level to the smallest, each with all its faces or slices, top row first.

    A zone's image without data names a file, which is an image of the same name in an archive's pack.
    `Scope` joins the two.
    """

    TYPE = "image"
    shape: ImageShape = ImageShape.FLAT
    usage: ImageUsage = ImageUsage.OTHER
    srgb: bool = False
    format: PixelFormat = PixelFormat.BGRA8
    width: int = 0
    height: int = 0
    depth: int = 1
    levels: int = 0
    data: Bytes = no_rows("u1")

    def level_extent(self, level: int) -> tuple[int, int, int]:
        """Width, height, and the number of faces or slices."""
        layers = 6 if self.shape is ImageShape.CUBE else max(self.depth >> level, 1)
        return max(self.width >> level, 1), max(self.height >> level, 1), layers

    def level_size(self, level: int) -> int:
        side, block_size = BLOCKS[self.format]
        width, height, layers = self.level_extent(level)
        return -(-width // side) * -(-height // side) * block_size * layers

    def level(self, level: int) -> np.ndarray:
        """One level's bytes, a row for each face (+X, -X, +Y, -Y, +Z, -Z) or slice."""
        start = sum(map(self.level_size, range(level)))
        return self.data[start : start + self.level_size(level)].reshape(self.level_extent(level)[2], -1)

    def check(self) -> None:
        if self.levels or self.data.size:
            sides = self.width, self.height, self.depth
            require(min(sides) > 0 and max(sides) <= MAX_IMAGE_SIDE, f"its size {sides} is impossible")
            require(0 < self.levels <= max(sides).bit_length(), f"it cannot have {self.levels} mip levels")
            expected = _whole_size(self.shape, self.format, sides, self.levels)
            require(self.data.size == expected, f"it holds {self.data.size:,} bytes of pixels, not {expected:,}")


@lru_cache(256)
def _whole_size(shape: ImageShape, format: PixelFormat, sides: tuple[int, int, int], levels: int) -> int:
    """Thousands of images share a few outlines."""
    outline = Image("", shape, format=format, width=sides[0], height=sides[1], depth=sides[2])
    return sum(map(outline.level_size, range(levels)))
