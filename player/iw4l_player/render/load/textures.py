"""The images that a map needs, stand-ins for those that are absent, and how each is sampled."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from iw4l_cache.errors import DataError
from iw4l_cache.records.engine_inputs import CodeTexture
from iw4l_cache.records.image import Image, ImageShape, ImageUsage, PixelFormat
from iw4l_cache.records.material import Filter, MaterialTexture, MipFilter
from iw4l_cache.scope import Scope
from iw4l_player.render.frame.library import Library
from iw4l_player.render.load.table import Table

Color = tuple[int, int, int, int]
BLACK = (0, 0, 0, 255)
GREY = (128, 128, 128, 255)
WHITE = (255, 255, 255, 255)
FLAT_NORMAL = (130, 130, 255, 130)
_STAND_INS = {ImageUsage.NORMAL: FLAT_NORMAL, ImageUsage.SPECULAR: BLACK}
WAVE_SIDE, WAVE_FRAMES, WAVE_SECONDS = 64, 128, 6.0


class Sampling(NamedTuple):
    filter: Filter
    mip_filter: MipFilter
    clamp: tuple[bool, bool, bool]
    compare: bool = False


_ALL_SIDES = True, True, True
_CLAMPS = [(u, v, w) for u, v, w in product((False, True), repeat=3)]
SAMPLINGS = [
    *(Sampling(*way) for way in product(Filter, MipFilter, _CLAMPS)),
    Sampling(Filter.LINEAR, MipFilter.NONE, _ALL_SIDES, compare=True),
]
_SAMPLER_OF = {sampling: number for number, sampling in enumerate(SAMPLINGS)}
POINT = _SAMPLER_OF[Sampling(Filter.POINT, MipFilter.NONE, _ALL_SIDES)]
SMOOTH = _SAMPLER_OF[Sampling(Filter.LINEAR, MipFilter.NONE, _ALL_SIDES)]
MIPPED = _SAMPLER_OF[Sampling(Filter.LINEAR, MipFilter.LINEAR, _ALL_SIDES)]
COMPARED = len(SAMPLINGS) - 1

# What the renderer itself draws or computes, and how shaders sample it.
DRAWN = {
    CodeTexture.MODEL_LIGHTING: SMOOTH,
    CodeTexture.SUN_SHADOW: POINT,
    CodeTexture.SUN_SHADOW_COMPARED: COMPARED,
    CodeTexture.SPOT_SHADOW: POINT,
    CodeTexture.SPOT_SHADOW_COMPARED: COMPARED,
    CodeTexture.FLOAT_Z: POINT,
    CodeTexture.SCENE: SMOOTH,
}
SAME_AS = {
    CodeTexture.SCENE_AFTER_SUN: CodeTexture.SCENE,
    CodeTexture.FEATHER_FLOAT_Z: CodeTexture.FLOAT_Z,
    CodeTexture.PROCESSED_FLOAT_Z: CodeTexture.FLOAT_Z,
}


class Textures:
    """`images` has an entry for each row of `table`: None where the renderer supplies the texture."""

    def __init__(self, library: Library) -> None:
        self.table, self.bindings = Table.within(library, "textures"), Table.within(library, "bindings")
        self.images: list[Image | None] = []
        self.waves = -1
        self._rows: dict[object, int] = {}
        self.bindings.extend([(self.plain(BLACK), POINT)] * len(CodeTexture))
        self.supply(CodeTexture.WHITE, self.plain(WHITE), POINT)
        self.supply(CodeTexture.FLAT_NORMAL, self.plain(FLAT_NORMAL), POINT)
        for code in range(CodeTexture.SCRIPT_0, CodeTexture.SCRIPT_3 + 1):
            self.supply(CodeTexture(code), self.plain(WHITE), POINT)
        self.supply(CodeTexture.FLASHLIGHT_ATTENUATION, self.plain(WHITE), POINT)
        for code, sampler in DRAWN.items():
            self.supply(code, self._add(code, None), sampler)
        for code, source in SAME_AS.items():
            self.supply(code, self.row_of(source), DRAWN[source])

    def supply(self, code: CodeTexture, texture: int, sampler: int) -> None:
        self.bindings.rows[code] = texture, sampler

    def row_of(self, drawn: CodeTexture) -> int:
        return self._rows[drawn]

    def plain(self, color: Color, shape: ImageShape = ImageShape.FLAT) -> int:
        return (
            self._rows[color, shape]
            if (color, shape) in self._rows
            else self._add((color, shape), plain_image(color, shape))
        )

    def ramp(self) -> int:
        """How a light fades when it names no image: evenly, to nothing at its radius."""
        fade = np.linspace(255, 0, 32).astype(np.uint8)
        return self._add("ramp", Image("ramp", format=PixelFormat.L8, width=len(fade), height=1, levels=1, data=fade))

    def named(self, scope: Scope, name: str, stand_in: Color, shape: ImageShape = ImageShape.FLAT) -> int:
        key = scope, name.lower()
        if key in self._rows:
            return self._rows[key]
        try:
            image = scope.find(Image, name) if name else None
        except DataError:
            image = None
        if image and image.levels:
            return self._add(key, image)
        return self.plain(stand_in, image.shape if image else shape)

    def of_material(self, scope: Scope, texture: MaterialTexture | None) -> tuple[int, int]:
        if texture is None:
            return self.plain(GREY), POINT
        sampler = _SAMPLER_OF[Sampling(texture.filter, texture.mip_filter, texture.clamp)]
        if texture.usage is ImageUsage.WATER:
            self.waves = self._rows["waves"] if self.waves >= 0 else self._add("waves", _still_water())
            return self.waves, sampler
        return self.named(scope, texture.image, _STAND_INS.get(texture.usage, GREY)), sampler

    def _add(self, key: object, image: Image | None) -> int:
        if key not in self._rows:
            self._rows[key], _ = self.table.add(1)
            self.images.append(image)
        return self._rows[key]


def plain_image(color: Color, shape: ImageShape = ImageShape.FLAT) -> Image:
    red, green, blue, alpha = color
    texels = np.array([blue, green, red, alpha] * (6 if shape is ImageShape.CUBE else 1), np.uint8)
    return Image("plain", shape=shape, width=1, height=1, levels=1, data=texels)


def _still_water() -> Image:
    """Room for the waves and their mips, which each frame fills."""
    levels = WAVE_SIDE.bit_length()
    texels = np.zeros(sum(4**level for level in range(levels)), np.uint8)
    return Image("waves", format=PixelFormat.L8, width=WAVE_SIDE, height=WAVE_SIDE, levels=levels, data=texels)


@cache
def waves() -> np.ndarray:
    """Frames of water's height, which tile and loop. The game simulates its own; this is a likeness."""
    random = np.random.default_rng(0)
    crests = random.integers(-7, 8, (24, 2))
    crests = crests[crests.any(axis=1)]
    frequency = np.hypot(*crests.T)
    across = np.indices((WAVE_SIDE, WAVE_SIDE)).reshape(2, -1) / WAVE_SIDE
    shapes = np.exp(2j * np.pi * (crests @ across + random.random((len(crests), 1)))) / frequency[:, None]
    cycles = np.rint(1.5 * np.sqrt(frequency))  # Short waves swing faster, as on deep water.
    heights = (np.exp(2j * np.pi * np.outer(np.arange(WAVE_FRAMES) / WAVE_FRAMES, cycles)) @ shapes).real
    return (127.5 + 127 * heights / np.abs(heights).max()).astype(np.uint8)
