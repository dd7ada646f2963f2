"""A map's lightmaps, decoded to plain light and laid side by side, so that a material needs only one image."""

import math
from collections.abc import Callable

import numpy as np
import PIL.Image

from iw4l_cache.pixels import rgba
from iw4l_cache.records.image import Image, PixelFormat
from iw4l_cache.records.world import Lightmap, World
from iw4l_cache.scope import Scope

_SPARE_ROWS = 4  # Below the pages, for surfaces that have none.
_STAND_IN_LIGHT = 0.25
_LARGEST_PAGE = 2048
_T5_WHITE = 31.875
_T5_PLAIN_EXPOSURE = 8.0  # Shows a light of 1 as white.


def slopes(across: np.ndarray, down: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A direction (x, y, 1) from the two bytes in which normal maps and lightmaps keep it."""
    return across * np.float32(4.08 / 255) - 2.08, down * np.float32(4.06451613 / 255) - 2.06451613


def exposure_of(world: World) -> float:
    """What Black Ops multiplies its light by before showing it."""
    if world.daylight is None:
        return 1.0
    return (world.daylight.exposure if world.daylight.exposure > 0 else 1.0) / _T5_PLAIN_EXPOSURE


class Atlas:
    def __init__(self, scope: Scope) -> None:
        world = scope.only(World)
        self._scope, self._pages = scope, world.lightmaps
        self.exposure = exposure_of(world)
        self.image_names = [
            name for page in self._pages for name in (page.primary, page.secondary, page.tertiary) if name
        ]
        images = [image for page in self._pages if (image := self._image(page.secondary))]
        self._page_width = min(max([image.width for image in images], default=1), _LARGEST_PAGE)
        self._page_height = min(max([1, *(image.height // 2 for image in images)]), _LARGEST_PAGE)
        self._columns = math.ceil(math.sqrt(len(self._pages))) or 1
        self.width = self._columns * self._page_width
        self.height = math.ceil(len(self._pages) / self._columns) * self._page_height + _SPARE_ROWS

    def coordinates(self, pages: np.ndarray, uvs: np.ndarray) -> np.ndarray:
        """Where points of the game's pages lie here. Page -1 is none."""
        row, column = np.divmod(pages, self._columns)
        share = np.array([self._page_width / self.width, self._page_height / self.height], np.float32)
        placed = (uvs.clip(0, 1) + np.stack([column, row], -1).astype(np.float32)) * share
        placed[pages < 0] = 0.5, 1 - _SPARE_ROWS / 2 / self.height
        return placed

    def baked_light(self) -> np.ndarray:
        """What reaches a flat surface from all but its primary light, as linear RGB."""
        return self._assemble(self._light, 1, np.full(3, _STAND_IN_LIGHT, np.float32))

    def visibility(self) -> np.ndarray:
        """How much of its primary light a surface sees. The games keep this at twice the resolution."""
        return self._assemble(self._visibility, 2, np.ones(1, np.float32))

    def _assemble(self, decode: Callable[[Lightmap], np.ndarray | None], zoom: int, blank: np.ndarray) -> np.ndarray:
        whole = np.full((self.height * zoom, self.width * zoom, len(blank)), blank)
        height, width = self._page_height * zoom, self._page_width * zoom
        for number, page in enumerate(self._pages):
            row, column = divmod(number, self._columns)
            if (values := decode(page)) is not None:
                whole[row * height :, column * width :][:height, :width] = _resized(values, width, height)
        return whole

    def _image(self, name: str) -> Image | None:
        image = self._scope.find(Image, name)
        return image if image and image.levels else None

    def _visibility(self, page: Lightmap) -> np.ndarray | None:
        image = self._image(page.primary)
        return rgba(image)[..., 1:2] / np.float32(255) if image else None

    def _light(self, page: Lightmap) -> np.ndarray | None:
        """The secondary image is two halves: ambient light above directional light."""
        image, brightness = self._image(page.secondary), self._image(page.tertiary)
        if image is None or image.height < 2:
            return None
        halves = rgba(image)[: image.height // 2 * 2].reshape(2, -1, image.width, 4)
        if brightness and brightness.format is PixelFormat.RG16:
            return _black_ops_light(halves / np.float32(255), brightness) * self.exposure
        across, down = slopes(*halves[..., 3:])
        return ((halves[0, ..., :3] + halves[1, ..., :3] / np.sqrt(across**2 + down**2 + 1)) / 255) ** 2


def _black_ops_light(halves: np.ndarray, brightness: Image) -> np.ndarray:
    """Each half has the shares of red and blue, with a slope between them. Its brightness is kept apart."""
    words = brightness.level(0)[0].view("<u2").reshape(brightness.height, brightness.width, 2)
    scales = _resized(words * np.float32(_T5_WHITE / 65535), halves.shape[2], halves.shape[1])
    red, slope, blue = halves[..., 0], halves[..., 1] * 4 - 2, halves[..., 2]
    ambient, directed = np.stack([4 * red, 2 * np.maximum(1 - red - blue, 0), 4 * blue], -1)
    facing = 0.6 * np.exp(-(slope**2).sum(0)) + 0.4
    return ambient * scales[..., :1] + directed * scales[..., 1:] * facing[..., None]


def _resized(values: np.ndarray, width: int, height: int) -> np.ndarray:
    if values.shape[:2] == (height, width):
        return values
    planes = (PIL.Image.fromarray(plane.astype(np.float32)) for plane in np.moveaxis(values, -1, 0))
    return np.dstack([np.array(plane.resize((width, height), PIL.Image.Resampling.BILINEAR)) for plane in planes])
