"""Which shaders draw each slot of the sample's technique sets, and in what state."""

import hashlib
from functools import cache
from typing import Any

import numpy as np

from iw4l_cache.record import Asset
from iw4l_cache.records.engine_inputs import Lighting, Slot
from iw4l_cache.records.material import ARGUMENT, BlendFactor, Compare, Cull, Stage, render_state
from iw4l_cache.records.shader import VertexDeclaration
from iw4l_converter.games.common.material_tables import MaterialTables
from iw4l_converter.games.common.techniques import HARDWARE_SHADOWS, Pass, declaration_name, technique_set
from iw4l_converter.sample.shaders import pixel, vertex
from iw4l_converter.sample.shaders.linker import Linked, link
from iw4l_converter.sample.shaders.pixel import Occasion
from iw4l_converter.sample.shaders.recipe import Kind, Recipe

_DEPTH_SLOTS = Slot.DEPTH, Slot.FLOAT_Z, Slot.SHADOW_DEPTH, Slot.SHADOW_COLOR
_SHADOWED = Lighting.SUN_SHADOW, Lighting.SPOT_SHADOW
# Omni lights cast no shadows here.
_LIGHTINGS = {lighting: lighting for lighting in Lighting if lighting <= Lighting.OMNI} | {
    Lighting.OMNI_SHADOW: Lighting.OMNI
}
_DECAL_OFFSET, _SHADOW_OFFSET = 1, 3


@cache
def occasions(kind: Kind) -> dict[int, Occasion | None]:
    """The slots that a kind of material is drawn in. Those that hold only depth have no occasion."""
    if kind is Kind.SHADOW_CASTER:
        return dict.fromkeys((Slot.SHADOW_DEPTH, Slot.SHADOW_COLOR))
    slots: dict[int, Occasion | None] = dict.fromkeys(_DEPTH_SLOTS if kind.solid else ())
    if not kind.lit:
        slots[Slot.UNLIT] = Occasion()
    if kind.sprite:
        slots |= {Slot.EMISSIVE: Occasion(), Slot.EMISSIVE_SUN_FOG: Occasion(sun_fog=True)}
    elif kind is not Kind.MENU:
        for family in (Slot.LIT, Slot.LIT_SUN_FOG):
            for asked, drawn in _LIGHTINGS.items():
                lighting = drawn if kind.lit else Lighting.NONE
                slots[family + asked] = Occasion(lighting, sun_fog=family is Slot.LIT_SUN_FOG)
    if kind.lit and kind.solid:
        for lighting in (Lighting.SPOT, Lighting.OMNI):
            slots[Slot.ADDED_LIGHT + lighting] = Occasion(lighting, added=True)
    return slots


def state(kind: Kind, slot: int) -> np.void:
    occasion = occasions(kind)[slot]
    columns: dict[str, Any] = {"cull": Cull.NONE if kind.sprite or kind in _TWO_SIDED else Cull.BACK}
    if occasion is None:
        offset = _SHADOW_OFFSET if slot == Slot.SHADOW_DEPTH else 0
        return render_state(**columns, write=slot in (Slot.FLOAT_Z, Slot.SHADOW_COLOR), polygon_offset=offset)
    columns["srgb_write"] = kind not in (Kind.MENU, Kind.SPRITE_DISTORTION)
    if kind.cutout:
        columns["alpha_range"] = 128, 255
    if kind.decal:
        columns["polygon_offset"] = _DECAL_OFFSET
    if kind is Kind.MENU:
        columns["depth_test"] = Compare.ALWAYS
    if occasion.added or kind is Kind.SPRITE_ADDITIVE:
        columns |= {"blend": True, "target_factor": BlendFactor.ONE, "depth_write": False}
    elif not kind.solid and kind is not Kind.SKY:
        columns |= {"blend": True, "target_factor": BlendFactor.ONE_MINUS_SOURCE_ALPHA, "depth_write": False}
    return render_state(**columns)


_TWO_SIDED = Kind.MODEL_CUTOUT, Kind.MENU, Kind.SHADOW_CASTER


def technique_set_assets(recipe: Recipe, tables: MaterialTables) -> list[Asset]:
    """A technique set for the game that `tables` describes, after its shaders and declarations."""
    parts: list[Asset] = []
    passes = {}
    for slot in sorted(occasions(recipe.kind).keys() & set(tables.slots)):
        shaders = vertex_shader, pixel_shader = _shaders(recipe, slot, tables)
        declaration = VertexDeclaration(declaration_name(vertex_shader.routing), vertex_shader.routing)
        used = [*(linked.shader for linked in shaders), declaration]
        arguments = np.array(sorted(vertex_shader.arguments + pixel_shader.arguments), ARGUMENT)
        passes[slot] = [Pass(used[0].name, used[1].name, declaration.name, arguments.tobytes())]
        parts += used
    layers = int(recipe.kind is Kind.WORLD_LAYERED), 0
    return [*parts, technique_set(recipe.name, passes, layers)]


def _shaders(recipe: Recipe, slot: int, tables: MaterialTables) -> tuple[Linked, Linked]:
    occasion = occasions(recipe.kind)[slot]
    if occasion is None:
        label = "depth"
        vertex_code = vertex.depth(recipe.kind, view_depth=slot == Slot.FLOAT_Z)
        pixel_code = pixel.depth(recipe.kind, biased=slot == Slot.SHADOW_COLOR)
    else:
        shadowed = occasion.lighting in _SHADOWED
        label = f"{occasion.lighting.name.lower()}_light" if recipe.kind.lit else "unlit"
        label += f"_{HARDWARE_SHADOWS}" * shadowed
        vertex_code = vertex.surface(recipe, shadowed)
        pixel_code = pixel.surface(recipe, occasion._replace(t5=not tables.has_srgb))
    return _linked("transform", Stage.VERTEX, vertex_code, tables), _linked(label, Stage.PIXEL, pixel_code, tables)


def _linked(label: str, stage: Stage, code: str, tables: MaterialTables) -> Linked:
    """Named by its code, so that technique sets share equal shaders."""
    return link(f"{label}_{hashlib.sha256(code.encode()).hexdigest()[:8]}.hlsl", stage, code, tables)
