"""What a frame's kernels write, and the layout of the buffers that shaders read.

An object is a placement as the vertex shader sees it: OBJECT_ROWS rows of a buffer texture.
"""

from enum import IntEnum
from typing import Annotated

from iw4l_cache.native.structs import Array, Struct, f32, f64, flag, i32, i64, u8, u16, u32
from iw4l_cache.native.vector import Vec
from iw4l_cache.records.engine_inputs import CODE_CONSTANT_ROWS, CodeConstant
from iw4l_player.render.frame.library import Library, Row
from iw4l_player.render.frame.site import Site

ENTRY_BITS = 17
MAX_ENTRIES = 1 << ENTRY_BITS
MAX_QUAD_RUNS = 4096  # They take the first rows of Library.meshes.
MAX_LIT_RUNS = 1024
MAX_SPOT_SHADOWS = 4
MAX_ADDED_LIGHTS = 4
TEXTURE_UNITS = 32  # A pixel shader's sixteen samplers, then a vertex shader's.

# An object: three rows of its matrix; (lighting u, v, first bone row, 1 unless it follows the eye); ambient.
OBJECT_ROWS = 5
WORLD_OBJECT = 0

# A light's block: the code constants from LIGHT_POSITION on, then these.
FIRST_LIGHT_CONSTANT = int(CodeConstant.LIGHT_POSITION)
LAST_LIGHT_CONSTANT = int(CodeConstant.LIGHT_HERO_SCALE)
LIGHT_SHADOW_LOOKUP = 20
# Shaders that scale their result by an exposure want light in other units, and a cookie's centre as factors.
EXPOSED_DIFFUSE, EXPOSED_SPECULAR, EXPOSED_SPOT_FACTORS = 24, 25, 26
LIGHT_ROWS = 32
MATERIAL_ROWS = 64
BLOCK_ALIGNMENT = 16  # In rows: no driver asks for more than 256 bytes.
ROW_BYTES = 16


class Block(IntEnum):
    """The binding points of uniform blocks."""

    VIEW = 0
    LIGHT = 1
    MATERIAL = 2


class ViewNumber(IntEnum):
    SUN_NEAR = 0
    SUN_FAR = 1
    FIRST_SPOT = 2
    EYE = 6
    FIRST_PERSON = 7  # Has its own projection, but shares the eye's run of the draw list.


VIEW_COUNT = 8


class Draw(Struct):
    """What a shader is told of the entry that it is drawing. What its technique does not read is the same for all."""

    object: i32
    bindings: i32  # The material's first.
    constants: u16  # The material's first, in steps of BLOCK_ALIGNMENT.
    light: u16
    probe: u16  # These two are rows of Library.bindings.
    lightmap: u16


class Entry(Struct):
    """One mesh to draw."""

    shading: i32
    mesh: i32
    object: i32
    light: u16
    probe: u16
    viewer: i32  # A ViewNumber.


class Command(Struct):
    """As OpenGL reads an indirect draw."""

    index_count: i32
    instance_count: i32
    first_index: i32
    base_vertex: i32
    first_draw: i32


class Batch(Struct):
    """One call for each pass of its shading."""

    shading: i32
    viewer: i32
    geometry: i32
    first_command: i32
    command_count: i32


class View(Struct):
    planes: Annotated[Array[Row], 10]  # Facing inwards.
    plane_count: i32
    first: i32  # Its run of the draw list.
    end: i32
    light: i32  # Whose shadow it draws, or 0.


class Options(Struct):
    width: i32
    height: i32
    shadow_size: i32  # 0 for no shadows.
    lod_scale: f32
    fallback: flag
    culling: flag
    added_lights: flag


class QuadVertex(Struct):
    position: Row
    color: Annotated[Array[u8], 4]
    uv: u32
    normal: u32
    tangent: u32


class Run(Struct):
    """Quads that are drawn as one mesh."""

    object: i32
    light: i32
    probe: i32
    show: i32


class Device(Struct):
    """The names of OpenGL's objects."""

    gl: Array[i64]
    samplers: Array[u32]
    buffer_textures: Array[u32]  # For the units past TEXTURE_UNITS.
    vertex_arrays: Annotated[Array[u32], 3]  # By Geometry.
    blocks: Annotated[Array[u32], 3]  # By Block.
    bindless: flag
    draw_buffer: u32
    command_buffer: u32
    moving_buffer: u32
    quad_buffer: u32


class Steps(Struct):
    """Places among the batches, which hold what the eye sees, the sun's casters, and then the spots'."""

    seen_end: i32
    sun_end: i32
    end: i32
    sun_shadow: i32  # 1 if that map is read, and so must be cleared even with nothing to draw.
    spot_shadows: i32
    copies: Annotated[Array[i32], 2]  # Where the scene is copied for what follows to read, or -1.


class Frame(Struct):
    options: Options
    eye: Annotated[Array[f64], 3]
    forward: Vec
    right: Vec
    up: Vec
    slope_x: f64  # Tangents of half the field of view.
    slope_y: f64
    lod_factor: f64
    views: Annotated[Array[View], VIEW_COUNT]
    added_count: i32
    placed_count: i32
    moving_count: i32
    run_count: i32
    quad_count: i32
    entry_count: i32
    reads: i32  # Of all that the eye sees.
    steps: Steps
    command_count: i32
    batch_count: i32
    triangles: i32
    library: Library
    site: Site
    device: Device
    view_rows: Array[Row]  # CODE_CONSTANT_ROWS for each view.
    light_rows: Array[Row]
    moving_rows: Array[Row]
    runs: Array[Run]
    quad_vertices: Array[QuadVertex]
    entries: Array[Entry]
    order: Array[i64]  # An entry's key, above its number.
    spare: Array[i64]
    draws: Array[Draw]
    commands: Array[Command]
    batches: Array[Batch]
    marks: Array[u32]  # A bit for each box: zero between searches.
    found: Array[i32]
    pending_cells: Array[i32]


VIEW_ROWS = CODE_CONSTANT_ROWS
