"""What can be drawn. It grows as things are asked for.

model -> lod -> mesh -> shading, for each Occasion -> pass -> program, state, sampled
sampled -> binding -> texture
"""

from enum import IntEnum
from typing import Annotated

from iw4l_cache.native.structs import Array, Struct, f32, flag, i16, i32, u8, u16, u32
from iw4l_cache.native.vector import Quat, Vec
from iw4l_cache.records.engine_inputs import CodeTexture

Row = Quat  # Four floats of a shader's constants, or a plane.


class Geometry(IntEnum):
    WORLD = 0
    MODEL = 1
    QUADS = 2  # Has a model's vertex format, in a buffer that each frame refills.


class Occasion(IntEnum):
    """Picks a technique of a material. The first six are numbered like `Lighting`."""

    NO_LIGHT = 0
    SUN = 1
    SUN_SHADOW = 2
    SPOT = 3
    SPOT_SHADOW = 4
    OMNI = 5
    ADDED_SPOT = 6
    ADDED_OMNI = 7
    CASTER = 8


OCCASIONS = len(Occasion)


class Reads(IntEnum):
    """Bits for what a technique depends on. Entries that differ in nothing else are drawn together."""

    MATERIAL = 1
    LIGHT = 2
    PROBE = 4
    GRID = 8
    SUN_SHADOW = 16
    SCENE = 32  # A copy of the colour or depth drawn so far.


class Owner(IntEnum):
    """Whose run of bindings a sampler counts from."""

    ENGINE = 0
    MATERIAL = 1
    PROBE = 2
    LIGHTMAP = 3
    LIGHT = 4


LIGHTMAP_BINDINGS = 3
FIRST_LIGHT_BINDING = len(CodeTexture)
LIGHT_BINDINGS = 3  # How it fades, its cookie, and the cookie for shaders with an exposure.


class Texture(Struct):
    name: u32
    target: u32


class Binding(Struct):
    texture: i32
    sampler: i32


class Sampled(Struct):
    unit: i32
    owner: i32
    binding: i32


class Program(Struct):
    name: u32  # 0 until it is linked.
    first_draw_location: i32
    first_draw: i32  # What that uniform holds.
    wanted: flag


class State(Struct):
    """In OpenGL's terms. Pairs are for colour and alpha, or for front and back faces."""

    blend: flag
    source_factor: Annotated[Array[u32], 2]
    target_factor: Annotated[Array[u32], 2]
    equation: Annotated[Array[u32], 2]
    write: Annotated[Array[u8], 2]
    srgb_write: flag
    cull_face: u32  # 0 for none.
    depth_test: u32
    depth_write: u8
    offset_slope: f32
    offset_units: f32
    stencil: flag
    stencil_test: Annotated[Array[u32], 2]
    stencil_fail: Annotated[Array[u32], 2]
    stencil_depth_fail: Annotated[Array[u32], 2]
    stencil_pass: Annotated[Array[u32], 2]


class Pass(Struct):
    program: i32
    state: i32
    first_sampled: i32
    sampled_count: i32


class Layer(IntEnum):
    """Decides a mesh's turn among those of its sort key."""

    SCENE = 0
    FIRST_PERSON = 1
    QUADS = 2


class Shading(Struct):
    """A material on one Occasion, as the frame's options have it drawn."""

    ranks: Annotated[Array[i32], len(Layer)]
    first_pass: i32
    bindings: i32
    constants: u16
    pass_count: u8  # With none, nothing is drawn.
    reads: u8
    sort_key: u16
    light_mask: u16  # These three are 0 where that makes no difference.
    probe_mask: u16
    lightmap_mask: u16


class Mesh(Struct):
    material: i32
    first_index: i32
    index_count: i32
    base_vertex: i32
    geometry: u8
    light: u8  # These three are for the world's meshes, and count from a stand-in at 0.
    lightmap: i16
    probe: i32


class Lod(Struct):
    distance: f32
    first_mesh: i32
    mesh_count: i32
    first_mask: i32  # Its meshes' rows of Library.bone_masks, or -1.


class Model(Struct):
    center: Vec
    half: Vec
    first_lod: i32
    lod_count: i32
    first_bone: i32
    bone_count: i32


class Library(Struct):
    textures: Array[Texture]
    bindings: Array[Binding]
    sampled: Array[Sampled]
    programs: Array[Program]
    states: Array[State]
    passes: Array[Pass]
    shadings: Array[Shading]  # OCCASIONS for each material.
    meshes: Array[Mesh]
    bone_masks: Array[Annotated[Array[u8], 32]]
    lods: Array[Lod]
    models: Array[Model]
    inverse_binds: Array[Annotated[Array[Row], 3]]
    model_count: i32
