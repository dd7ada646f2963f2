"""Makes a material from a kind and the names of images, and the shaders that such materials need.

Colour maps are in gamma space, and the vertex colour and `tint` multiply them. A specular map holds
reflectance, with gloss in its alpha.
"""

from collections.abc import Iterable
from functools import cache
from importlib import import_module

import numpy as np

from iw4l_cache.record import Asset, Vec4
from iw4l_cache.records.engine_inputs import SLOT_COUNT
from iw4l_cache.records.image import ImageUsage
from iw4l_cache.records.material import (
    MATERIAL_CONSTANT,
    STATE,
    CameraRegion,
    Filter,
    Material,
    MaterialTexture,
    SortKey,
    name_hash,
)
from iw4l_converter.sample.shaders.recipe import Kind, Recipe
from iw4l_converter.sample.shaders.technique_sets import occasions, state, technique_set_assets

__all__ = ["VARIANTS_FOR_600", "Kind", "make_material", "shader_assets"]

VARIANTS_FOR_600 = 43  # Each variant of Kind.WORLD has 14 pixel shaders of its own (8 in Black Ops).
WATER_OPACITY = 0.75

# How strongly a surface mirrors when seen head on and edge on, and the power that leads from one to the other.
_REFLECTION, _CLEAR_REFLECTION = (0.8, 3.0, 4.0, 0.0), (1.0, 8.0, 4.0, 0.0)
_EXTRA_CONSTANTS = {
    Kind.SPRITE_SOFT: {"featherParms": (1 / 24, 24.0, 0.0, 0.0)},  # It fades over 24 inches.
    Kind.SPRITE_DISTORTION: {"distortionScale": (12.0, 12.0, 0.0, 0.0)},
}
_SORT_KEYS = {
    Kind.SKY: SortKey.SKY,
    Kind.WORLD_DECAL: SortKey.STATIC_DECAL,
    Kind.MARK: SortKey.IMPACT_MARK,
    Kind.WATER: SortKey.WATER,
    Kind.WORLD_GLASS: SortKey.WINDOW_OUTSIDE,
    Kind.MODEL_GLASS: SortKey.WINDOW_OUTSIDE,
    Kind.SPRITE_DISTORTION: SortKey.DISTORTION,
    Kind.MENU: SortKey.BLEND,
}


def make_material(
    name: str,
    kind: Kind,
    color: str,
    normal: str | None = None,
    specular: str | None = None,
    *,
    second_color: str | None = None,
    second_normal: str | None = None,
    surface_type: int = 0,
    atlas: tuple[int, int] = (1, 1),
    tint: Vec4 = (1.0, 1.0, 1.0, 1.0),
    variant: int = 0,
) -> Material:
    """Only lit kinds use `normal` and `specular`. Each `variant` of a kind has shaders of its own."""
    if not kind.lit:
        normal = specular = None
    images = [("colorMap", color, ImageUsage.COLOR), ("normalMap", normal, ImageUsage.NORMAL)]
    images.append(("specularMap", specular, ImageUsage.SPECULAR))
    if kind is Kind.WORLD_LAYERED:
        images.append(("colorMap1", second_color or color, ImageUsage.COLOR))
        images.append(("normalMap1", normal and (second_normal or normal), ImageUsage.NORMAL))
    constants = {"colorTint": (*tint[:3], tint[3] * (WATER_OPACITY if kind is Kind.WATER else 1))}
    if specular:
        constants["envMapParms"] = _CLEAR_REFLECTION if kind.clear else _REFLECTION
    constants |= _EXTRA_CONSTANTS.get(kind, {})
    return Material(
        name,
        Recipe(kind, bool(normal), bool(specular), variant).name,
        *_states(kind),
        textures=tuple(_texture(kind, role, image, usage) for role, image, usage in images if image),
        constants=np.array([(name_hash(key), key, value) for key, value in constants.items()], MATERIAL_CONSTANT),
        sort_key=int(_SORT_KEYS.get(kind, SortKey.EFFECT if kind.sprite else SortKey.OPAQUE)),
        camera_region=_camera_region(kind),
        sky=kind is Kind.SKY,
        casts_shadow=kind.solid,
        atlas=atlas,
        surface_type=surface_type,
    )


def shader_assets(materials: Iterable[Material], game: str = "iw4") -> list[Asset]:
    """The technique sets of materials from `make_material`, with their shaders and declarations."""
    tables = import_module(f"iw4l_converter.games.{game}.materials").TABLES
    names = sorted({material.technique_set for material in materials})
    assets = (asset for name in names for asset in technique_set_assets(Recipe.named(name), tables))
    return list({(asset.TYPE, asset.name): asset for asset in assets}.values())


def _texture(kind: Kind, role: str, image: str, usage: ImageUsage) -> MaterialTexture:
    if kind.sprite or kind in (Kind.SKY, Kind.MENU, Kind.MARK):
        return MaterialTexture(name_hash(role), image, usage, Filter.LINEAR, clamp=(True, True, True))
    return MaterialTexture(name_hash(role), image, usage)


@cache
def _states(kind: Kind) -> tuple[np.ndarray, np.ndarray]:
    rows: dict[bytes, int] = {}
    first_state = np.full(SLOT_COUNT, -1, np.int16)
    for slot in sorted(occasions(kind)):
        first_state[slot] = rows.setdefault(state(kind, slot).tobytes(), len(rows))
    return np.frombuffer(b"".join(rows), STATE), first_state


def _camera_region(kind: Kind) -> CameraRegion:
    if kind in (Kind.MENU, Kind.SHADOW_CASTER):
        return CameraRegion.NONE
    if kind.sprite:
        return CameraRegion.EMISSIVE
    return CameraRegion.TRANSLUCENT if kind.decal or kind.clear else CameraRegion.OPAQUE
