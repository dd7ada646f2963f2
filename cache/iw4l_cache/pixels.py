"""Turns an Image into plain pixels, and into the PNG, GIF and DDS files that other programs open."""

import struct

import numpy as np
import PIL.Image
from isal import isal_zlib

from iw4l_cache.record import require
from iw4l_cache.records.image import BLOCKS, Image, ImageShape, PixelFormat

# Pillow's mode, decoder and the decoder's argument.
_DECODERS: dict[PixelFormat, tuple[str, str, str | int]] = {
    PixelFormat.BGRA8: ("RGBA", "raw", "BGRA"),
    PixelFormat.BGR8: ("RGB", "raw", "BGR"),
    PixelFormat.LA8: ("LA", "raw", "LA"),
    PixelFormat.L8: ("L", "raw", "L"),
    PixelFormat.RGB565: ("RGB", "raw", "BGR;16"),
    PixelFormat.BC1: ("RGBA", "bcn", 1),
    PixelFormat.BC2: ("RGBA", "bcn", 2),
    PixelFormat.BC3: ("RGBA", "bcn", 3),
    PixelFormat.BC5: ("RGB", "bcn", 5),
}
# The rest: a channel's type, the value that stands for 1, and where in RGBA the channels go.
_NUMERIC = {
    PixelFormat.A8: ("u1", 255, slice(3, 4)),
    PixelFormat.RG16: ("<u2", 65535, slice(0, 2)),
    PixelFormat.RGBA16F: ("<f2", 1, slice(0, 4)),
    PixelFormat.R32F: ("<f4", 1, slice(0, 1)),
}

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_COLOR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}  # By the number of channels.
_PNG_UP_FILTER = 2
# Nearly as small as zlib-ng's level 2 makes textures, in half the time. ISA-L's levels 1 and 2 are quicker, but their
# bytes depend on the stack's address: one process in several thousand writes others.
_PNG_EFFORT = 3

# A DDS pixel format: flags, FourCC, bits a pixel, and the masks of red, green, blue and alpha.
_HAS_ALPHA, _ONLY_ALPHA, _FOURCC, _RGB, _LUMINANCE = 1, 2, 4, 0x40, 0x20000
_DDS_FORMATS = {
    PixelFormat.BGRA8: (_RGB | _HAS_ALPHA, b"", 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000),
    PixelFormat.BGR8: (_RGB, b"", 24, 0xFF0000, 0xFF00, 0xFF, 0),
    PixelFormat.LA8: (_LUMINANCE | _HAS_ALPHA, b"", 16, 0xFF, 0, 0, 0xFF00),
    PixelFormat.L8: (_LUMINANCE, b"", 8, 0xFF, 0, 0, 0),
    PixelFormat.A8: (_ONLY_ALPHA, b"", 8, 0, 0, 0, 0xFF),
    PixelFormat.RGB565: (_RGB, b"", 16, 0xF800, 0x7E0, 0x1F, 0),
    PixelFormat.RG16: (_RGB, b"", 32, 0xFFFF, 0xFFFF0000, 0, 0),
    PixelFormat.RGBA16F: (_FOURCC, bytes([113]), 0, 0, 0, 0, 0),
    PixelFormat.R32F: (_FOURCC, bytes([114]), 0, 0, 0, 0, 0),
    PixelFormat.BC1: (_FOURCC, b"DXT1", 0, 0, 0, 0, 0),
    PixelFormat.BC2: (_FOURCC, b"DXT3", 0, 0, 0, 0, 0),
    PixelFormat.BC3: (_FOURCC, b"DXT5", 0, 0, 0, 0, 0),
    PixelFormat.BC5: (_FOURCC, b"ATI2", 0, 0, 0, 0, 0),
}
_DDS_HEADER = struct.Struct("<4s7I44xII4s5III12x")
_DDS_HEADER_SIZE, _DDS_FORMAT_SIZE = 124, 32
_STATES_BASICS, _STATES_PITCH, _STATES_SIZE, _STATES_DEPTH = 0x21007, 0x8, 0x80000, 0x800000
_IS_TEXTURE, _IS_COMPLEX, _HAS_MIPS = 0x1000, 0x8, 0x400000
_DDS_SHAPES = {ImageShape.FLAT: 0, ImageShape.CUBE: 0xFE00, ImageShape.VOLUME: 0x200000}


def rgba(image: Image, level: int = 0, layer: int = 0) -> np.ndarray:
    """One face or slice as (height, width, 4) bytes. A colour that the format lacks is 0; alpha, 255."""
    require(0 <= level < image.levels, f"image {image.name} has no pixels at mip level {level}")
    width, height, layers = image.level_extent(level)
    require(0 <= layer < layers, f"image {image.name} has no face or slice {layer}")
    data = image.level(level)[layer]
    if image.format in _DECODERS:
        mode, decoder, argument = _DECODERS[image.format]
        picture = PIL.Image.frombytes(mode, (width, height), data.tobytes(), decoder, argument)
        return np.array(picture if mode == "RGBA" else picture.convert("RGBA"))
    dtype, one, channels = _NUMERIC[image.format]
    values = np.nan_to_num(data.view(dtype).astype(np.float32)).clip(0, one).reshape(height, width, -1)
    pixels = np.zeros((height, width, 4), np.uint8)
    pixels[..., 3] = 255
    pixels[..., channels] = np.rint(values * (255 / one))
    return pixels


def sheet(image: Image, level: int = 0) -> np.ndarray:
    """A whole level as one picture: a cube's faces or a volume's slices go one under another."""
    return np.concatenate([rgba(image, level, layer) for layer in range(image.level_extent(level)[2])])


def png(pixels: np.ndarray) -> bytes:
    """Grey, grey and alpha, RGB or RGBA bytes as a PNG. One fixed filter makes it several times Pillow's speed."""
    height, width, channels = np.atleast_3d(pixels).shape
    rows = pixels.reshape(height, width * channels)
    filtered = np.empty((height, 1 + width * channels), np.uint8)
    filtered[:, 0] = _PNG_UP_FILTER
    filtered[0, 1:] = rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = struct.pack(">IIBB3x", width, height, 8, _PNG_COLOR_TYPES[channels])
    body = isal_zlib.compress(filtered.data, _PNG_EFFORT)
    return b"".join([_PNG_SIGNATURE, *_chunk(b"IHDR", header), *_chunk(b"IDAT", body), *_chunk(b"IEND", b"")])


def _chunk(kind: bytes, body: bytes) -> tuple[bytes, ...]:
    return len(body).to_bytes(4), kind, body, isal_zlib.crc32(body, isal_zlib.crc32(kind)).to_bytes(4)


def gif(frames: list[np.ndarray], frame_rate: float) -> bytes:
    """A film that loops."""
    import imageio.v3

    return imageio.v3.imwrite("<bytes>", frames, extension=".gif", duration=1000 / frame_rate, loop=0)


def dds(image: Image) -> bytes:
    """Every level and face, in the format that the game stored."""
    require(image.levels, f"image {image.name} has no pixels")
    levels = [image.level(level) for level in range(image.levels)]
    side, block_size = BLOCKS[image.format]
    stated, pitch = (_STATES_SIZE, levels[0].shape[1]) if side > 1 else (_STATES_PITCH, image.width * block_size)
    stated |= _STATES_BASICS | (_STATES_DEPTH if image.shape is ImageShape.VOLUME else 0)
    kind = _IS_TEXTURE | (_IS_COMPLEX | _HAS_MIPS if image.levels > 1 else 0)
    kind |= _IS_COMPLEX if image.shape is not ImageShape.FLAT else 0
    extent = image.height, image.width, pitch, image.depth, image.levels
    format = _DDS_FORMAT_SIZE, *_DDS_FORMATS[image.format]
    header = _DDS_HEADER.pack(b"DDS ", _DDS_HEADER_SIZE, stated, *extent, *format, kind, _DDS_SHAPES[image.shape])
    # A DDS cube gives each face's whole chain in turn.
    return header + (np.hstack(levels) if image.shape is ImageShape.CUBE else image.data).tobytes()
