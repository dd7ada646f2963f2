"""Finishes into materials and images."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from msgspec.structs import replace

from iw4l_cache.record import Asset
from iw4l_cache.records.image import Image, ImageUsage, PixelFormat
from iw4l_converter.media.encode import encode_image
from iw4l_converter.sample.shaders.materials import VARIANTS_FOR_600, Kind, make_material
from iw4l_converter.sample.tools.finish import Finish, Look
from iw4l_converter.sample.tools.threads import in_parallel

_SHIFTS = 8

WORLD_KINDS = {
    Look.SOLID: Kind.WORLD,
    Look.CUTOUT: Kind.WORLD_CUTOUT,
    Look.GLASS: Kind.WORLD_GLASS,
    Look.EMISSIVE: Kind.WORLD_EMISSIVE,
    Look.DECAL: Kind.WORLD_DECAL,
    Look.LAYERED: Kind.WORLD_LAYERED,
    Look.WATER: Kind.WATER,
    Look.SKY: Kind.SKY,
}
MODEL_KINDS = {
    Look.SOLID: Kind.MODEL,
    Look.CUTOUT: Kind.MODEL_CUTOUT,
    Look.GLASS: Kind.MODEL_GLASS,
    Look.EMISSIVE: Kind.MODEL_EMISSIVE,
}


def world_material_name(finish: Finish) -> str:
    return f"wc/{finish.name}"


def model_material_name(finish: Finish) -> str:
    return f"mc/{finish.name}"


def _by_name(finishes: Iterable[Finish]) -> list[Finish]:
    return list({finish.name: finish for finish in finishes}.values())


def finish_assets(world: Iterable[Finish] = (), models: Iterable[Finish] = ()) -> list[Asset]:
    """The materials of finishes used on the world and on models, and their images with pixels."""
    world, models = _by_name(world), _by_name(models)
    painted = _by_name([*world, *models, *(finish.over for finish in world if finish.over)])
    in_parallel(_painted_images, _by_name(finish.original or finish for finish in painted))
    return [
        *(image for finish in painted for image in _images(finish)),
        *(_material(world_material_name(finish), WORLD_KINDS[finish.look], finish) for finish in world),
        *(_material(model_material_name(finish), MODEL_KINDS[finish.look], finish) for finish in models),
    ]


def image_names(finish: Finish) -> list[str]:
    suffixes = ["col"] if finish.look in (Look.EMISSIVE, Look.SKY) else ["col", "nml", "spc"]
    return [f"{finish.name}_{suffix}" for suffix in suffixes]


def _images(finish: Finish) -> list[Image]:
    originals = _painted_images(finish.original or finish)
    if not finish.original:
        return originals
    named = zip(image_names(finish), originals, strict=True)
    return [_shifted(name, image, *divmod(finish.variant, _SHIFTS)) for name, image in named]


def _shifted(name: str, image: Image, down: int, across: int) -> Image:
    """Rolls whole compressed blocks, by so many eighths of the image."""
    levels = []
    for level in range(image.levels):
        side = max(image.width >> level >> 2, 1)
        blocks = image.level(level).reshape(side, side, -1)
        levels.append(np.roll(blocks, (down * side // _SHIFTS, across * side // _SHIFTS), (0, 1)).ravel())
    return replace(image, name=name, data=np.concatenate(levels))


@cache
def _painted_images(finish: Finish) -> list[Image]:
    painting = finish.painting()
    if finish.look is Look.SKY:  # Blocks would show in its gradients.
        return [encode_image(image_names(finish)[0], painting.colour_map(), PixelFormat.BGRA8, mips=False)]
    maps = [
        (painting.colour_map, PixelFormat.BC1 if painting.alpha is None else PixelFormat.BC3, ImageUsage.COLOR),
        (painting.normal_map, PixelFormat.BC3, ImageUsage.NORMAL),
        (painting.specular_map, PixelFormat.BC3, ImageUsage.SPECULAR),
    ]
    return [
        encode_image(name, texels(), format=layout, usage=usage)
        for name, (texels, layout, usage) in zip(image_names(finish), maps, strict=False)
    ]


def _material(name: str, kind: Kind, finish: Finish) -> Asset:
    second_color, second_normal, *_ = image_names(finish.over) if finish.over else (None, None)
    return make_material(
        name,
        kind,
        *image_names(finish),
        second_color=second_color,
        second_normal=second_normal,
        surface_type=finish.surface_type,
        variant=finish.variant % VARIANTS_FOR_600 if kind is Kind.WORLD else 0,
    )
