"""The GLSL that every program starts with: where constants lie, and how a vertex is skinned and placed."""

from iw4l_cache.records.engine_inputs import CodeConstant
from iw4l_cache.records.shader import SamplerKind
from iw4l_player.render.frame import tables
from iw4l_player.render.frame.library import FIRST_LIGHT_BINDING, LIGHT_BINDINGS

BONES_ATTRIBUTE, WEIGHTS_ATTRIBUTE = 10, 11  # The others are numbered as VertexSource.
BUFFER_SAMPLERS = "draws", "fixed_objects", "moving_objects", "light_rows", "material_rows", "handles"
# On the units past the shaders' own. A sampler that its pass forgets has nothing bound, and so reads black.
ENGINE_SAMPLERS = *BUFFER_SAMPLERS, *(f"empty_{kind}" for kind in SamplerKind)

_VIEW = f"""\
layout(std140) uniform VIEW {{ vec4 view_rows[{tables.VIEW_ROWS}]; }};
#define view(row) view_rows[row]
#define ROWS(block, first) mat4(block(first), block(first + 1), block(first + 2), block(first + 3))
"""
# `draw` is a row of frame.tables.Draw.
_BOUND = f"""\
layout(std140) uniform LIGHT {{ vec4 light_rows[{tables.LIGHT_ROWS}]; }};
layout(std140) uniform MATERIAL {{ vec4 material_rows[{tables.MATERIAL_ROWS}]; }};
#define light(row) light_rows[row]
#define material(row) material_rows[row]
uniform int first_draw;
ivec4 draw;
"""
_EXTENSIONS = """\
#extension GL_ARB_bindless_texture : require
#extension GL_ARB_shader_draw_parameters : enable
#extension GL_NV_gpu_shader5 : require
"""
_BINDLESS = f"""\
uniform samplerBuffer light_rows, material_rows;
uniform usamplerBuffer handles;
#define first_draw gl_BaseInstanceARB
#define light(row) texelFetch(light_rows, (draw.z >> 16) * {tables.LIGHT_ROWS} + row)
#define material(row) texelFetch(material_rows, (draw.z & 0xFFFF) * {tables.BLOCK_ALIGNMENT} + row)
#define handle(binding) texelFetch(handles, binding).xy
#define MATERIAL_BINDINGS draw.y
#define LIGHT_BINDINGS {FIRST_LIGHT_BINDING} + (draw.z >> 16) * {LIGHT_BINDINGS}
#define PROBE_BINDINGS (draw.w & 0xFFFF)
#define LIGHTMAP_BINDINGS (draw.w >> 16 & 0xFFFF)
"""


def blocks(bindless: bool, direction: str) -> str:
    """Defines `view(row)`, `light(row)` and `material(row)`. `direction` is that of the stage's varyings."""
    return f"{_EXTENSIONS}{_VIEW}{_BINDLESS}flat {direction} ivec4 draw;\n" if bindless else _VIEW + _BOUND


OBJECTS = """\
uniform isamplerBuffer draws;
uniform samplerBuffer fixed_objects, moving_objects;
const vec2 half_pixel = vec2(0.0);
mat4 world;
vec4 object_facts, object_ambient, source_position, source_normal, source_tangent;
vec4 object_row(int row) {
    return draw.x < 0 ? texelFetch(moving_objects, ~draw.x + row) : texelFetch(fixed_objects, draw.x + row);
}
"""
PLACING = f"""\
draw = texelFetch(draws, first_draw + gl_InstanceID);
object_facts = object_row(3);
object_ambient = object_row(4);
vec4 eye = view({CodeConstant.EYE_OFFSET:d}) * object_facts.w, shift = vec4(0.0, 0.0, 0.0, 1.0);
world = mat4(object_row(0) - shift * eye.x, object_row(1) - shift * eye.y, object_row(2) - shift * eye.z, shift);
source_position = stored_position, source_normal = stored_normal, source_tangent = stored_tangent;
"""
# The game's shaders expect vertices that are skinned already, with their vectors packed as on disk.
SKIN = f"""\
layout(location = {BONES_ATTRIBUTE}) in vec4 stored_bones;
layout(location = {WEIGHTS_ATTRIBUTE}) in vec4 stored_weights;
mat3x4 bone(int place) {{
    int row = int(object_facts.z) + 3 * int(stored_bones[place]);
    return stored_weights[place] * mat3x4(
        texelFetch(moving_objects, row), texelFetch(moving_objects, row + 1), texelFetch(moving_objects, row + 2));
}}
vec4 turned(vec4 bytes, mat3x4 skin) {{ return vec4(vec4(bytes.xyz - 127.0, 0.0) * skin + 127.0, bytes.w); }}
"""
SKINNING = """\
if (object_facts.z >= 0.0) {
    mat3x4 skin = bone(0) + bone(1) + bone(2) + bone(3);
    source_position.xyz = vec4(stored_position.xyz, 1.0) * skin;
    source_normal = turned(stored_normal, skin), source_tangent = turned(stored_tangent, skin);
}
"""
COMPARING = """\
vec4 d3d_texldl(sampler2DShadow map, vec4 at) { return vec4(textureLod(map, at.xyz, 0.0)); }
vec4 d3d_texldp(sampler2DShadow map, vec4 at) { return vec4(textureProjLod(map, at, 0.0)); }
"""
