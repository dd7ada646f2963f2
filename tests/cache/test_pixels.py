import io
import struct

import numpy as np
import PIL.Image
import pytest

from iw4l_cache.errors import DataError
from iw4l_cache.pixels import dds, png, rgba, sheet
from iw4l_cache.records.image import Image, ImageShape, PixelFormat

RED_BLOCK = struct.pack("<HHI", 0xF800, 0, 0)
TEXELS = {
    "bgra8": (bytes([1, 2, 3, 4]), [3, 2, 1, 4]),
    "bgr8": (bytes([1, 2, 3]), [3, 2, 1, 255]),
    "la8": (bytes([1, 2]), [1, 1, 1, 2]),
    "l8": (bytes([9]), [9, 9, 9, 255]),
    "a8": (bytes([9]), [0, 0, 0, 9]),
    "rgb565": (struct.pack("<H", 0xF800), [255, 0, 0, 255]),
    "rg16": (struct.pack("<2H", 65535, 257), [255, 1, 0, 255]),
    "rgba16f": (struct.pack("<4e", 7, 0.2, float("nan"), 1), [255, 51, 0, 255]),
    "r32f": (struct.pack("<f", 0.2), [51, 0, 0, 255]),
    "bc1": (RED_BLOCK, [255, 0, 0, 255]),
    "bc2": (b"\x11" * 8 + RED_BLOCK, [255, 0, 0, 17]),
    "bc3": (b"\x40" + bytes(7) + RED_BLOCK, [255, 0, 0, 64]),
    "bc5": (b"\x40" + bytes(7) + b"\x50" + bytes(7), [64, 80, 0, 255]),
}


def texel(format):
    return Image(
        "a", format=PixelFormat(format), width=1, height=1, levels=1, data=np.frombuffer(TEXELS[format][0], "u1")
    )


@pytest.mark.parametrize("format", PixelFormat)
def test_every_format_becomes_rgba(format):
    assert rgba(texel(format)).tolist() == [[TEXELS[format][1]]]


@pytest.mark.parametrize("format", ["bgra8", "bgr8", "la8", "l8", "rgb565", "bc1", "bc2", "bc3", "bc5"])
def test_pillow_opens_our_dds(format):
    opened = PIL.Image.open(io.BytesIO(dds(texel(format))))
    assert list(opened.convert("RGBA").getpixel((0, 0))) == TEXELS[format][1]


def test_a_cubes_faces():
    cube = Image(
        "a", ImageShape.CUBE, format=PixelFormat.L8, width=2, height=2, levels=2, data=np.arange(30, dtype="u1")
    )
    assert sheet(cube, 1)[:, 0, 0].tolist() == [24, 25, 26, 27, 28, 29]
    assert list(dds(cube)[128:138]) == [0, 1, 2, 3, 24, 4, 5, 6, 7, 25]


def test_an_image_without_pixels_is_refused():
    with pytest.raises(DataError, match="absent has no pixels"):
        rgba(Image("absent"))


@pytest.mark.parametrize("shape", [(5, 7), (1, 1, 2), (9, 4, 3), (33, 20, 4)])
def test_pillow_reads_our_png_back(shape):
    pixels = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)[:, ::-1]
    assert np.array_equal(PIL.Image.open(io.BytesIO(png(pixels))), pixels)
