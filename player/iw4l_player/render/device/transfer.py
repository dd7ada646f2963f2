"""Copies pixels to the driver in compiled code, which leaves the interpreter to a thread that is still loading."""

from typing import Annotated

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.structs import Array, Struct, i32, i64, u32
from iw4l_player.render.gl import calls, enums


class Transfer(Struct):
    """An image as `Image.data` holds it, and the texture that is to have it."""

    texture: u32
    target: u32
    internal: u32
    layout: u32  # These two are 0 for a compressed image.
    numbers: u32
    block_side: i32
    block_bytes: i32
    width: i32
    height: i32
    depth: i32
    levels: i32
    skipped: i32  # So many of the largest levels are left out.
    swizzle: Annotated[Array[u32], 4]
    pixels: i64  # Their address.


@kernel
def transfer_images(gl: Array[i64], transfers: Array[Transfer], can_reserve: bool) -> None:
    for image in transfers:
        calls.BindTexture(gl, image.target, image.texture)
        _transfer(gl, image, can_reserve and image.layout == 0)
        calls.TexParameteri(gl, image.target, enums.TEXTURE_MAX_LEVEL, image.levels - image.skipped - 1)
        calls.TexParameteriv(gl, image.target, enums.TEXTURE_SWIZZLE_RGBA, image.swizzle)


@subroutine
def _transfer(gl: Array[i64], image: Transfer, reserved: bool) -> None:
    """`reserved` makes room for all levels at once, so that the driver need not move the first as others come."""
    is_cube, internal = image.target == enums.TEXTURE_CUBE_MAP, image.internal
    side, pixels = image.block_side, image.pixels
    for stored in range(image.levels):
        level = stored - image.skipped
        width, height = max(image.width >> stored, 1), max(image.height >> stored, 1)
        depth = max(image.depth >> stored, 1)
        size = (width + side - 1) // side * ((height + side - 1) // side) * image.block_bytes * depth
        if reserved and level == 0:
            calls.TexStorage2D(gl, image.target, image.levels - image.skipped, internal, width, height)
        for face in range(6 if is_cube else 1):
            target = enums.TEXTURE_CUBE_MAP_POSITIVE_X + face if is_cube else image.target
            if level < 0:
                pass
            elif reserved:
                calls.CompressedTexSubImage2D(gl, target, level, 0, 0, width, height, internal, size, pixels)
            elif image.layout == 0:
                calls.CompressedTexImage2D(gl, target, level, internal, width, height, 0, size, pixels)
            elif target == enums.TEXTURE_3D:
                calls.TexImage3D(
                    gl, target, level, internal, width, height, depth, 0, image.layout, image.numbers, pixels
                )
            else:
                calls.TexImage2D(gl, target, level, internal, width, height, 0, image.layout, image.numbers, pixels)
            pixels += size
