"""IWI, the games' image file: a header, then the mip levels from the smallest up, each with all its faces."""

import struct
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from msgspec.structs import replace

from iw4l_cache.errors import DataError
from iw4l_cache.record import require
from iw4l_cache.records.image import MAX_IMAGE_SIDE, Image, ImageShape, PixelFormat
from iw4l_converter.media.cubes import in_true_order

MAX_IMAGE_BYTES = 256 << 20
MAGIC = b"IWi"
_NO_MIPS = 2
_GAMMA = 2.2

_PLAIN = {
    1: PixelFormat.BGRA8,
    2: PixelFormat.BGR8,
    3: PixelFormat.LA8,
    4: PixelFormat.L8,
    5: PixelFormat.A8,
    11: PixelFormat.BC1,
    12: PixelFormat.BC2,
    13: PixelFormat.BC3,
    14: PixelFormat.BC5,
}
_WAVELET = {code + 5: _PLAIN[code] for code in range(1, 6)}


@dataclass(frozen=True)
class _Version:
    """After `fields`, a header states the file's size with none, one, two... of the largest levels left off."""

    fields: tuple[str, ...]
    layout: struct.Struct
    stated_sizes: int
    shapes: dict[ImageShape, int]
    formats: dict[int, PixelFormat]

    @property
    def header_size(self) -> int:
        return self.layout.size + 4 * self.stated_sizes


_SIDES = ("width", "height", "depth")
_OLD_SHAPES = {ImageShape.FLAT: 0, ImageShape.CUBE: 4, ImageShape.VOLUME: 8}
_NEW_SHAPES = {ImageShape.FLAT: 0, ImageShape.CUBE: 1 << 16, ImageShape.VOLUME: 1 << 17}
_MODERN_WARFARE = _Version(("flags", "format", *_SIDES), struct.Struct("<4xIBx3H"), 4, _NEW_SHAPES, _PLAIN)
_VERSIONS = {
    # Call of Duty 4's, which maps ported from it carry along.
    6: _Version(("format", "flags", *_SIDES), struct.Struct("<4xBB3H"), 4, _OLD_SHAPES, _PLAIN),
    8: _MODERN_WARFARE,
    9: _MODERN_WARFARE,
    13: _Version(
        ("format", "flags", *_SIDES, "gamma"),
        struct.Struct("<4xBB3Hf"),
        8,
        _OLD_SHAPES,
        _PLAIN | {15: PixelFormat.RGB565, 19: PixelFormat.RGBA16F},
    ),
}


def read_iwi(name: str, data: bytes) -> Image:
    """Pixels keep their format. Wavelet images, which no GPU reads, come back as plain bytes."""
    require(data[:3] == MAGIC and len(data) > 3, "it is not an IWI file")
    version = _VERSIONS.get(data[3])
    if version is None:
        raise DataError(f"it is an IWI of version {data[3]}, which belongs to another game")
    require(len(data) >= version.header_size, "the IWI file ends inside its header")
    header = dict(zip(version.fields, version.layout.unpack_from(data), strict=True))
    image = _described(name, version, header)
    body = np.frombuffer(data, np.uint8, offset=version.header_size)
    if header["format"] in _WAVELET:
        from iw4l_converter.media.wavelet import decode_wavelet  # Few archives are worth importing numba for.

        levels = decode_wavelet(image, body)
    else:
        ends = list(accumulate(image.level_size(level) for level in reversed(range(image.levels))))
        needed = version.header_size + ends[-1]
        require(len(data) >= needed, f"the IWI file is cut short: it has {len(data):,} of {needed:,} bytes")
        # Where a side is no power of two, the games count one more level than tools do: the smallest, twice.
        if image.levels > 1 and len(body) == ends[0] + ends[-1] and _longest_side(image).bit_count() > 1:
            body = body[ends[0] :]
        levels = [body[start:end] for start, end in pairwise([0, *ends])][::-1]
    image = replace(image, data=np.concatenate(levels[: image.levels]))
    return in_true_order(image) if image.shape is ImageShape.CUBE and image.levels > 1 else image


def _longest_side(image: Image) -> int:
    return max(image.width, image.height, image.depth)


def _described(name: str, version: _Version, header: dict[str, int]) -> Image:
    """The image, less its pixels."""
    format = version.formats.get(header["format"]) or _WAVELET.get(header["format"])
    if format is None:
        raise DataError(f"its IWI format, {header['format']}, is not one that the PC games use")
    bits = header["flags"] & sum(version.shapes.values())
    shape = next((shape for shape, flag in version.shapes.items() if flag == bits), ImageShape.FLAT)
    width, height, depth = sides = (
        header["width"],
        header["height"],
        header["depth"] if shape is ImageShape.VOLUME else 1,
    )
    require(min(sides) > 0, f"its size, {width} x {height} x {depth}, is impossible")
    require(shape is not ImageShape.CUBE or width == height, f"its cube faces, {width} x {height}, are not square")
    levels = 1 if header["flags"] & _NO_MIPS else max(sides).bit_length()
    image = Image(name, shape=shape, format=format, width=width, height=height, depth=depth, levels=levels)
    require(
        max(sides) <= MAX_IMAGE_SIDE and image.level_size(0) <= MAX_IMAGE_BYTES,
        f"at {width:,} x {height:,} it is past the limit of {MAX_IMAGE_SIDE:,} a side and {MAX_IMAGE_BYTES >> 20} MiB",
    )
    return image


def write_iwi(image: Image, version: int = 8) -> bytes:
    """Version 8 serves MW2 and MW3, and 13 Black Ops."""
    form = _VERSIONS[version]
    code = next((code for code, format in form.formats.items() if format is image.format), None)
    require(code, f"an IWI of version {version} cannot hold {image.format} pixels")
    whole_chain = _longest_side(image).bit_length()
    require(image.levels in (1, whole_chain), "an IWI holds either one mip level or all of them")
    header = {
        "format": code,
        "flags": form.shapes[image.shape] | (_NO_MIPS if image.levels == 1 else 0),
        "gamma": _GAMMA,
        **{side: getattr(image, side) for side in _SIDES},
    }
    levels = [image.level(level) for level in range(image.levels)]
    sizes = [
        form.header_size + sum(level.size for level in levels[min(skipped, image.levels - 1) :])
        for skipped in range(form.stated_sizes)
    ]
    fields = form.layout.pack(*(header[field] for field in form.fields))
    start = MAGIC + bytes([version]) + fields[4:] + struct.pack(f"<{len(sizes)}I", *sizes)
    return b"".join([start, *(level.tobytes() for level in reversed(levels))])
