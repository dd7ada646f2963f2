"""The games' images as the PNGs that glTF means. A Texture is a recipe, so that a bake can cook each one once."""

import hashlib
from enum import StrEnum
from functools import cache, lru_cache

import msgspec
import numpy as np

from iw4l_cache.names import file_name
from iw4l_cache.pixels import rgba
from iw4l_cache.records.image import Image, PixelFormat
from iw4l_cache.scope import Scope
from iw4l_cache.space import normalized
from iw4l_converter.gltf.lightmaps import Atlas, slopes
from iw4l_converter.gltf.panorama import panorama
from iw4l_converter.gltf.units import srgb_bytes

_LONGEST_STEM = 40  # Blender cuts names at 63 characters, and Windows paths at 260.
_GLOSS_OCTAVES = 9.3775  # The shaders' highlight has a Phong exponent of about 2 ** (this * gloss).
_STAINED_GREY = 0.5  # What a stain is taken to lie on.
# BC1 is black where clear.
_WITH_ALPHA = PixelFormat.BGRA8, PixelFormat.LA8, PixelFormat.BC2, PixelFormat.BC3


class Kind(StrEnum):
    COLOR = "color"
    SOLID = "solid"  # Of an opaque surface's, less an alpha by which older Blenders would darken it.
    GLOW = "glow"  # Of an added colour map: its brightness becomes alpha.
    STAIN = "stain"  # Of a multiplying one: its darkness becomes alpha.
    NORMAL = "normal"
    SPECULAR = "specular"
    ROUGHNESS = "roughness"
    SKY = "sky"
    LIGHTMAP = "lightmap"  # Every page of the scope's map.


class Texture(msgspec.Struct, frozen=True, array_like=True):
    kind: Kind
    image: str
    digest: str  # Of all that its pixels are made from.
    texels: int

    @property
    def name(self) -> str:
        return self.image if self.kind in (Kind.COLOR, Kind.SOLID) else f"{self.image}_{self.kind}"

    @property
    def file_name(self) -> str:
        """Equal only for equal pixels: maps reuse each other's image names."""
        stem = file_name(self.image.lower()[:_LONGEST_STEM])
        return f"{stem}-{self.kind}-{self.digest[:10]}.png"

    def pixels(self, scope: Scope) -> np.ndarray:
        if self.kind is Kind.LIGHTMAP:
            return srgb_bytes(Atlas(scope).baked_light())
        return _CONVERSIONS[self.kind](scope.get(Image, self.image))


def texture_of(scope: Scope, kind: Kind, name: str) -> Texture | None:
    """None if the cache has no pixels of that name."""
    for pack, listing in scope.holders(Image.TYPE, name):
        image = pack.read(Image, listing)
        if image.levels:
            if kind is Kind.SOLID and image.format not in _WITH_ALPHA:
                kind = Kind.COLOR  # One file then serves both uses.
            return Texture(kind, listing.name, listing.digest, image.width * image.height)
    return None


def lightmap_texture(scope: Scope, atlas: Atlas) -> Texture:
    sources = [texture_of(scope, Kind.COLOR, name) for name in atlas.image_names]
    digest = hashlib.sha256(msgspec.json.encode([sources, atlas.exposure])).hexdigest()
    return Texture(Kind.LIGHTMAP, scope.map_name, digest, atlas.width * atlas.height)


def _color(image: Image) -> np.ndarray:
    pixels = rgba(image)
    return pixels if pixels[..., 3].min() < 255 else _rgb(pixels)


def _rgb(pixels: np.ndarray) -> np.ndarray:
    """Plane by plane, which is five times quicker than numpy's copy of a slice."""
    colors = np.empty((*pixels.shape[:2], 3), np.uint8)
    for channel in range(3):
        colors[..., channel] = pixels[..., channel]
    return colors


@lru_cache(1)
def _shine(image: Image) -> np.ndarray:
    """A specular map is decoded once for the two textures that it gives."""
    return rgba(image)


def _glow(image: Image) -> np.ndarray:
    values = rgba(image).astype(np.float32) / 255
    peak = values[..., :3].max(-1, keepdims=True)
    return _bytes(values[..., :3] / np.maximum(peak, 1 / 255), peak**2 * values[..., 3:])


def _stain(image: Image) -> np.ndarray:
    values = rgba(image).astype(np.float32) / 255
    least = values[..., :3].min(-1, keepdims=True)
    hue = (values[..., :3] - least) / np.maximum(1 - least, 1 / 255)
    return _bytes(hue * _STAINED_GREY, (1 - least**2) * values[..., 3:])


def _bytes(color: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    return (np.dstack([color, alpha]) * 255 + 0.5).astype(np.uint8)


def _normal(image: Image) -> np.ndarray:
    pixels = rgba(image)
    across = pixels[..., 0 if image.format is PixelFormat.BC5 else 3]
    return _rgb(_normals_by_slope().take(across.astype(np.uint16) << 8 | pixels[..., 1], axis=0))


@cache
def _normals_by_slope() -> np.ndarray:
    """The games' second slope runs down the image, along V. glTF's green points up it.

    Rows are padded to four bytes, which numpy takes in one move.
    """
    across, down = slopes(*np.divmod(np.arange(1 << 16), 256))
    normals = normalized(np.stack([across, -down, np.ones_like(down), np.zeros_like(down)], -1))
    return np.rint(normals * 127.5 + 127.5).astype(np.uint8)


def _roughness(image: Image) -> np.ndarray:
    """Grey, of which glTF reads the green. GGX's width is roughness squared."""
    phong = 2 ** (_GLOSS_OCTAVES * np.arange(256) / 255)
    return np.rint(255 * (2 * phong + 1) ** -0.25).astype(np.uint8).take(_shine(image)[..., 3])


_CONVERSIONS = {
    Kind.COLOR: _color,
    Kind.SOLID: lambda image: _rgb(rgba(image)),
    Kind.GLOW: _glow,
    Kind.STAIN: _stain,
    Kind.NORMAL: _normal,
    Kind.SPECULAR: lambda image: _rgb(_shine(image)),
    Kind.ROUGHNESS: _roughness,
    Kind.SKY: panorama,
}
