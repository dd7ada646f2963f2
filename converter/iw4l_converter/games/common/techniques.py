"""A zone's technique sets, with their shaders and vertex declarations."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from iw4l_cache.errors import DataError
from iw4l_cache.record import Asset as Record
from iw4l_cache.record import require
from iw4l_cache.records.engine_inputs import CodeTexture
from iw4l_cache.records.material import ARGUMENT, PASS, Source, Stage, TechniqueSet, check_arguments
from iw4l_cache.records.shader import PixelShader, Shader, VertexDeclaration, VertexShader, VertexSource
from iw4l_converter.d3d9.translate import translate
from iw4l_converter.fastfile.views import Asset, View
from iw4l_converter.games.common.material_tables import WORLD_VERTEX_FORMATS, MaterialTables
from iw4l_converter.problems import note

MAX_PASSES = 16
# A pixel shader with this in its name leaves the comparison with a shadow map to the hardware.
HARDWARE_SHADOWS = "hsm"
COMPARED = {
    CodeTexture.SUN_SHADOW: CodeTexture.SUN_SHADOW_COMPARED,
    CodeTexture.SPOT_SHADOW: CodeTexture.SPOT_SHADOW_COMPARED,
}
_NO_LITERAL = (0.0, 0.0, 0.0, 0.0)
_LAYER_NORMALS = VertexSource.LAYER_NORMAL_0, VertexSource.LAYER_NORMAL_1


class Pass(NamedTuple):
    vertex_shader: str
    pixel_shader: str
    declaration: str
    arguments: bytes


def read_shader(kind: type[Shader], view: View) -> Shader:
    shader = _translated((view.name or "").removeprefix(","), view.program.tobytes())
    require(isinstance(shader, kind), "its bytecode is that of the other stage")
    return shader


# Where shaders are not assets, many technique sets point to the same ones.
_translated = lru_cache(4096)(translate)


def read_declaration(tables: MaterialTables, view: View) -> VertexDeclaration:
    routes = view.routes[: view.route_count].tolist()
    known = all(source < len(VertexSource) and target < len(tables.vertex_inputs) for source, target in routes)
    require(known, "a vertex declaration routes something unknown")
    routing = {tables.vertex_inputs[target]: VertexSource(source) for source, target in routes}
    if tables.shaders_are_assets:
        return VertexDeclaration(view.name, routing)
    return VertexDeclaration(declaration_name(routing), routing)


def declaration_name(routing: dict[str, VertexSource]) -> str:
    """A name for a declaration that the game stores without one."""
    return "_".join(f"{semantic}-{source.name.lower()}" for semantic, source in routing.items()) or "empty"


def read_technique_set(tables: MaterialTables, asset: Asset) -> Iterable[Record]:
    """The set, after the shaders and declarations that lie inside it. A broken technique is left out."""
    require(asset.view.world_vertex_format < len(WORLD_VERTEX_FORMATS), "its world vertex format is unknown")
    inside: dict[int, Record] = {}
    by_position: dict[int, list[Pass]] = {}
    by_slot = {}
    for number, (slot, technique) in enumerate(zip(tables.slots, asset.view.techniques, strict=True)):
        if technique is None:
            continue
        if technique.position not in by_position:
            try:
                require(len(technique.passes) <= MAX_PASSES, f"it has more than {MAX_PASSES} passes")
                by_position[technique.position] = [_pass(tables, view, inside) for view in technique.passes]
            except DataError as error:
                note(f"its technique '{technique.name}' (slot {number}) is left out: {error}")
                by_position[technique.position] = []
        by_slot[slot] = by_position[technique.position]
    layers = WORLD_VERTEX_FORMATS[asset.view.world_vertex_format]
    return [*inside.values(), technique_set(asset.bare_name, by_slot, layers)]


def technique_set(name: str, by_slot: dict[int, list[Pass]], layers: tuple[int, int]) -> TechniqueSet:
    vertex_shaders: dict[str, int] = {}
    pixel_shaders: dict[str, int] = {}
    declarations: dict[str, int] = {}
    first_arguments: dict[bytes, int] = {}
    rows, argument_count = [], 0
    for slot, passes in sorted(by_slot.items()):
        for one in passes:
            count = len(one.arguments) // ARGUMENT.itemsize
            if one.arguments not in first_arguments:
                first_arguments[one.arguments] = argument_count
                argument_count += count
            vertex_shader = vertex_shaders.setdefault(one.vertex_shader, len(vertex_shaders))
            pixel_shader = pixel_shaders.setdefault(one.pixel_shader, len(pixel_shaders))
            declaration = declarations.setdefault(one.declaration, len(declarations))
            rows.append((slot, vertex_shader, pixel_shader, declaration, first_arguments[one.arguments], count))
    arguments = np.frombuffer(b"".join(first_arguments), ARGUMENT)
    names = tuple(vertex_shaders), tuple(pixel_shaders), tuple(declarations)
    return TechniqueSet(name, np.array(rows, PASS), arguments, *names, *layers)


def _pass(tables: MaterialTables, view: View, inside: dict[int, Record]) -> Pass:
    parts = vertex, pixel, declaration = view.vertex_shader, view.pixel_shader, view.vertex_declaration
    require(vertex and pixel and declaration, "a pass lacks a shader or a vertex declaration")
    if tables.shaders_are_assets:
        names = [part.bare_name for part in parts]
    else:
        if declaration.position not in inside:
            inside[declaration.position] = read_declaration(tables, declaration)
        if vertex.position not in inside:
            inside[vertex.position] = _fed_by(tables, declaration, read_shader(VertexShader, vertex))
        if pixel.position not in inside:
            inside[pixel.position] = read_shader(PixelShader, pixel)
        names = [inside[part.position].name for part in parts]
    stored = view.arguments
    kinds, values = stored["kind"].tolist(), stored["name_hash"].tolist()
    for row, kind in enumerate(kinds):
        require(kind < len(tables.argument_kinds), "an argument is of an unknown kind")
        if tables.argument_kinds[kind][1] is Source.LITERAL:
            values[row] = stored[row].literal
    arguments = tuple(zip(kinds, stored["register"].tolist(), values, strict=True))
    compared = HARDWARE_SHADOWS in names[1]
    return Pass(names[0], names[1], names[2], _arguments(tables, arguments, view.custom_samplers, compared))


def _fed_by(tables: MaterialTables, declaration: View, shader: Shader) -> Shader:
    """A vertex shader that swaps red and blue back in the layers' normal transforms, if its game never swaps them."""
    if tables.layer_normals_bgra:
        return shader
    for source, target in declaration.routes[: declaration.route_count].tolist():
        if source in _LAYER_NORMALS:
            swapped = re.sub(rf"\bin_{tables.vertex_inputs[target]}\b", r"\g<0>.zyxw", shader.glsl)
            shader = replace(shader, glsl=swapped)
    return shader


@lru_cache(4096)
def _arguments(tables: MaterialTables, stored: tuple, custom_samplers: int, compared: bool) -> bytes:
    """Rows of ARGUMENT from (kind, register, value). Sorted, since their order has no meaning."""
    rows = [
        (Stage.PIXEL, register, 1, Source.CODE_TEXTURE, int(texture), _NO_LITERAL)
        for bit, (register, texture) in enumerate(tables.custom_samplers)
        if custom_samplers >> bit & 1
    ]
    for kind, register, value in stored:
        stage, source = tables.argument_kinds[kind]
        count, key, literal = 1, value, _NO_LITERAL
        if source is Source.LITERAL:
            key, literal = 0, value or _NO_LITERAL
        elif source is Source.CODE_CONSTANT:
            index, first_row, count = value & 0xFFFF, value >> 16 & 0xFF, max(value >> 24, 1)
            require(index < len(tables.constants), f"it asks for the unknown engine constant {index}")
            key = tables.constants[index] + first_row
        elif source is Source.CODE_TEXTURE:
            require(value < len(tables.textures), f"it asks for the unknown engine texture {value}")
            key = tables.textures[value]
            key = COMPARED.get(key, key) if compared else key
        rows.append((stage, register, count, source, key, literal))
    arguments = np.array(sorted(rows), ARGUMENT)
    check_arguments(arguments)
    return arguments.tobytes()
