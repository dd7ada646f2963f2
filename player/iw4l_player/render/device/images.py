"""Uploads images in the format that they are stored in."""

from collections.abc import Sequence

import numpy as np

from iw4l_cache.native.structs import Array, i64
from iw4l_cache.records.image import BLOCKS, Image, ImageShape, ImageUsage, PixelFormat
from iw4l_player.render.device.memory import forget_pages
from iw4l_player.render.device.transfer import Transfer, transfer_images
from iw4l_player.render.gl import enums
from iw4l_player.render.gl.enums import ALPHA, BLUE, GREEN, ONE, RED, ZERO
from iw4l_player.render.gl.objects import Objects
from iw4l_player.render.load.textures import GREY, plain_image

_BYTE = enums.UNSIGNED_BYTE
# Internal format, the same for sRGB reads, then the layout and type of data that is not compressed.
_FORMATS: dict[PixelFormat, tuple[int, int, int, int]] = {
    PixelFormat.BGRA8: (enums.RGBA8, enums.SRGB8_ALPHA8, enums.BGRA, _BYTE),
    PixelFormat.BGR8: (enums.RGB8, enums.SRGB8, enums.BGR, _BYTE),
    PixelFormat.LA8: (enums.RG8, enums.RG8, enums.RG, _BYTE),
    PixelFormat.L8: (enums.R8, enums.R8, RED, _BYTE),
    PixelFormat.A8: (enums.R8, enums.R8, RED, _BYTE),
    PixelFormat.RGB565: (enums.RGB8, enums.SRGB8, enums.RGB, enums.UNSIGNED_SHORT_5_6_5),
    PixelFormat.RG16: (enums.RG16, enums.RG16, enums.RG, enums.UNSIGNED_SHORT),
    PixelFormat.RGBA16F: (enums.RGBA16F, enums.RGBA16F, enums.RGBA, enums.HALF_FLOAT),
    PixelFormat.R32F: (enums.R32F, enums.R32F, RED, enums.FLOAT),
    PixelFormat.BC1: (enums.COMPRESSED_RGBA_DXT1, enums.COMPRESSED_SRGB_ALPHA_DXT1, 0, 0),
    PixelFormat.BC2: (enums.COMPRESSED_RGBA_DXT3, enums.COMPRESSED_SRGB_ALPHA_DXT3, 0, 0),
    PixelFormat.BC3: (enums.COMPRESSED_RGBA_DXT5, enums.COMPRESSED_SRGB_ALPHA_DXT5, 0, 0),
    PixelFormat.BC5: (enums.COMPRESSED_RG_RGTC2, enums.COMPRESSED_RG_RGTC2, 0, 0),
}
# What Direct3D gives for the channels that a format lacks. Normal maps are read from alpha and green.
_SWIZZLES = {
    PixelFormat.LA8: (RED, RED, RED, GREEN),
    PixelFormat.L8: (RED, RED, RED, ONE),
    PixelFormat.A8: (ZERO, ZERO, ZERO, RED),
    PixelFormat.RG16: (RED, GREEN, ONE, ONE),
    PixelFormat.R32F: (RED, ONE, ONE, ONE),
    PixelFormat.BC5: (RED, GREEN, ONE, RED),
}
_TARGETS = {
    ImageShape.FLAT: enums.TEXTURE_2D,
    ImageShape.CUBE: enums.TEXTURE_CUBE_MAP,
    ImageShape.VOLUME: enums.TEXTURE_3D,
}
_REDUCIBLE = ImageUsage.COLOR, ImageUsage.NORMAL, ImageUsage.SPECULAR
_SMALLEST_REDUCED = 64
_LARGEST_VOLUME = 2048


def upload_images(objects: Objects, images: Sequence[Image], halvings: int = 0) -> list[tuple[int, int]]:
    """Gives each texture's name and target. A material's large images lose their first `halvings` levels."""
    gl = objects.gl
    images = [image if _is_possible(image) else plain_image(GREY, image.shape) for image in images]
    names = objects.make_many("Texture", len(images))
    rows = np.array([_describe(*pair, halvings) for pair in zip(names, images, strict=True)], Transfer.dtype)
    transfer_images(Array.of(i64, gl.addresses), Array.of(Transfer, rows), "GL_ARB_texture_storage" in gl.extensions)
    forget_pages(image.data for image in images)
    return rows[["texture", "target"]].tolist()


def _is_possible(image: Image) -> bool:
    """In OpenGL 4.1."""
    if image.shape is ImageShape.VOLUME:
        return BLOCKS[image.format][0] == 1 and max(image.level_extent(0)) <= _LARGEST_VOLUME
    return image.shape is ImageShape.FLAT or image.width == image.height


def _describe(texture: int, image: Image, halvings: int) -> tuple[object, ...]:
    """A row of Transfer."""
    spare = (max(image.width, image.height) // _SMALLEST_REDUCED).bit_length() - 1
    skipped = max(min(halvings * (image.usage in _REDUCIBLE), image.levels - 1, spare), 0)
    plain, srgb, layout, numbers = _FORMATS[image.format]
    depth = 1 if image.shape is ImageShape.CUBE else image.depth
    return (
        texture, _TARGETS[image.shape], srgb if image.srgb else plain, layout, numbers, *BLOCKS[image.format],
        image.width, image.height, depth, image.levels, skipped,
        _SWIZZLES.get(image.format, (RED, GREEN, BLUE, ALPHA)), image.data.ctypes.data,
    )  # fmt: skip
