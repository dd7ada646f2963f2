"""Technique sets, shaders and vertex declarations as a zone holds them."""

from enum import IntEnum

import numpy as np

from iw4l_cache.records.engine_inputs import CodeConstant, CodeTexture
from iw4l_cache.records.material import Source, TechniqueSet
from iw4l_cache.records.shader import PixelShader, Shader, VertexDeclaration, VertexShader, VertexSource
from iw4l_converter.games.common.authoring.draft import Draft, Entries, Struct
from iw4l_converter.games.common.material_tables import WORLD_VERTEX_FORMATS, MaterialTables
from iw4l_converter.games.common.techniques import COMPARED

_UNCOMPARED = {compared: plain for plain, compared in COMPARED.items()}


class _Changes(IntEnum):
    """How often the game sets an argument. A pass lists them in this order."""

    PER_PRIMITIVE = 0
    PER_OBJECT = 1
    RARELY = 2


def write_shader(shader: Shader, draft: Draft) -> Entries:
    return [(shader.TYPE, _shader(shader))]


def write_declaration(tables: MaterialTables, declaration: VertexDeclaration, draft: Draft) -> Entries:
    return [(declaration.TYPE, {"name": declaration.name, **_declaration(tables, declaration)})]


def write_technique_set(tables: MaterialTables, technique_set: TechniqueSet, draft: Draft) -> Entries:
    layers = technique_set.layer_uvs, technique_set.layer_normals
    struct = {
        "name": technique_set.name,
        "world_vertex_format": WORLD_VERTEX_FORMATS.index(layers),
        "techniques": [_technique(tables, technique_set, slot, draft) for slot in tables.slots],
    }
    return [(TechniqueSet.TYPE, struct)]


def _shader(shader: Shader) -> Struct:
    return {"name": shader.name, "program": shader.bytecode.view("<u4")}


def _declaration(tables: MaterialTables, declaration: VertexDeclaration) -> Struct:
    routing = declaration.routing
    return {
        "route_count": len(routing),
        "has_optional_source": any(source >= VertexSource.LAYER_UVS_0 for source in routing.values()),
        "routes": [
            {"source": source, "destination": tables.vertex_inputs.index(semantic)}
            for semantic, source in routing.items()
        ],
    }


def _technique(tables: MaterialTables, technique_set: TechniqueSet, slot: int, draft: Draft) -> Struct | None:
    rows = technique_set.technique(slot)
    if not len(rows):
        return None
    passes = [
        (
            technique_set.vertex_shaders[row["vertex_shader"]],
            technique_set.pixel_shaders[row["pixel_shader"]],
            technique_set.declarations[row["declaration"]],
            technique_set.arguments_of(row),
        )
        for row in rows
    ]
    flags = tables.layered_flag if technique_set.layer_uvs else 0
    key = TechniqueSet, flags, *((*names, arguments.tobytes()) for *names, arguments in passes)
    if key not in draft.shared:
        draft.shared[key] = {
            "name": f"{technique_set.name}_{slot}",
            "flags": flags,
            "passes": [_pass(tables, draft, *parts) for parts in passes],
        }
    return draft.shared[key]


def _pass(
    tables: MaterialTables, draft: Draft, vertex: str, pixel: str, declaration: str, arguments: np.ndarray
) -> Struct:
    custom_samplers, listed = 0, []
    for row in arguments:
        binding = row["register"], row["key"]
        if row["source"] == Source.CODE_TEXTURE and binding in tables.custom_samplers:
            custom_samplers |= 1 << tables.custom_samplers.index(binding)
        else:
            listed.append((_changes(row), _argument(tables, row)))
    listed.sort(key=lambda pair: (pair[0], pair[1]["kind"]))
    counts = [sum(changes == group for changes, _ in listed) for group in _Changes]
    return {
        "vertex_declaration": _part(tables, draft, VertexDeclaration, declaration),
        "vertex_shader": _part(tables, draft, VertexShader, vertex),
        "pixel_shader": _part(tables, draft, PixelShader, pixel),
        **dict(zip(("per_primitive_count", "per_object_count", "stable_count"), counts, strict=True)),
        "custom_samplers": custom_samplers,
        "arguments": [argument for _, argument in listed],
    }


def _part(tables: MaterialTables, draft: Draft, kind: type[Shader | VertexDeclaration], name: str) -> Struct | str:
    """An asset's name, or where the game has no such asset the struct itself, stored once."""
    if tables.shaders_are_assets:
        return name
    if (kind, name) not in draft.shared:
        part = draft.assets.get(kind, name)
        draft.shared[kind, name] = _shader(part) if isinstance(part, Shader) else _declaration(tables, part)
    return draft.shared[kind, name]


def _changes(row: np.void) -> _Changes:
    if row["source"] != Source.CODE_CONSTANT:
        return _Changes.RARELY
    key = row["key"]
    if CodeConstant.WORLD <= key < CodeConstant.LIGHT_POSITION or key == CodeConstant.BASE_LIGHTING_COORDS:
        return _Changes.PER_PRIMITIVE
    return _Changes.PER_OBJECT if key < CodeConstant.WORLD else _Changes.RARELY


def _argument(tables: MaterialTables, row: np.void) -> Struct:
    stage, register, count, source, key = map(int, row.item()[:-1])
    argument = {"kind": tables.argument_kinds.index((stage, source)), "register": register}
    if source == Source.LITERAL:
        return argument | {"literal": row["literal"].tolist()}
    if source == Source.CODE_CONSTANT:
        first_row = key % 4 if key < CodeConstant.LIGHT_POSITION else 0
        index = tables.constants.index(key - first_row)
        return argument | {"code_index": index, "first_row": first_row, "row_count": count}
    if source == Source.CODE_TEXTURE:
        texture = CodeTexture(key) if key in tables.textures else _UNCOMPARED[CodeTexture(key)]
        return argument | {"code_sampler": tables.textures.index(texture)}
    return argument | {"name_hash": key}
