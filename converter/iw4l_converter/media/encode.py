"""Makes an Image, with its mip levels, from RGBA pixels."""

from collections.abc import Iterator

import numpy as np
import PIL.Image

from iw4l_cache.record import require
from iw4l_cache.records.image import Image, ImageShape, ImageUsage, PixelFormat
from iw4l_converter.media.dxt import compress

# Which of red, green, blue and alpha each byte holds. Luminance is taken from red.
_CHANNELS = {
    PixelFormat.BGRA8: [2, 1, 0, 3],
    PixelFormat.BGR8: [2, 1, 0],
    PixelFormat.LA8: [0, 3],
    PixelFormat.L8: [0],
    PixelFormat.A8: [3],
}


def encode_image(
    name: str,
    rgba: np.ndarray,
    format: PixelFormat = PixelFormat.BC1,
    *,
    mips: bool = True,
    usage: ImageUsage = ImageUsage.OTHER,
    srgb: bool = False,
) -> Image:
    """`rgba` is bytes, (height, width, 4), or six of those for a cube. BC1 keeps alpha as holes."""
    cube = rgba.shape[:-3] == (6,)
    require(rgba.dtype == np.uint8 and rgba.ndim == 3 + cube and rgba.shape[-1] == 4, f"{name} is not RGBA bytes")
    height, width = rgba.shape[-3:-1]
    levels = max(width, height).bit_length() if mips else 1
    chains = [_mip_chain(face, levels) for face in (rgba if cube else [rgba])]
    data = np.concatenate([_encoded(face, format) for faces in zip(*chains, strict=True) for face in faces])
    shape = ImageShape.CUBE if cube else ImageShape.FLAT
    return Image(name, shape, usage, srgb, format, width, height, levels=levels, data=data)


def _mip_chain(rgba: np.ndarray, levels: int) -> Iterator[np.ndarray]:
    yield rgba
    # As RGBA, Pillow would weigh colour by alpha, which in normal and specular maps is no opacity.
    picture = PIL.Image.frombytes("CMYK", rgba.shape[1::-1], rgba.tobytes())
    for _ in range(levels - 1):
        if picture.width % 2 == picture.height % 2 == 0:
            picture = picture.reduce(2)
        else:
            size = max(picture.width // 2, 1), max(picture.height // 2, 1)
            picture = picture.resize(size, PIL.Image.Resampling.BOX)
        yield np.asarray(picture)


def _encoded(rgba: np.ndarray, format: PixelFormat) -> np.ndarray:
    if format in (PixelFormat.BC1, PixelFormat.BC3):
        return compress(rgba, smooth_alpha=format is PixelFormat.BC3)
    require(format in _CHANNELS, f"there is no encoder for {format}")
    return rgba[..., _CHANNELS[format]].ravel()
