"""Images and materials, and the technique sets that draw them.

material -> technique set -> technique (one a slot) -> pass -> vertex declaration, two shaders, arguments
         -> texture -> image, or water -> image
"""

from iw4l_converter.fastfile.notation import (
    TEMP,
    Struct,
    address,
    array,
    asset,
    boolean,
    by_width,
    chars,
    f32,
    i32,
    inline,
    opaque,
    pointer,
    string,
    struct,
    trailing,
    u8,
    u16,
    u32,
    u64,
    union,
    vec2,
    vec4,
    when,
)

TECHNIQUE_SLOTS = 48
WATER_SEMANTIC = 11

Pixels = struct(level_count=u8, flags=u32, format=u32, size=u32, data=trailing(u8, "size"))

Image = struct(
    pixels=pointer(Pixels, block=TEMP, shared=True),
    map_type=u8,  # 3 flat, 4 volume, 5 cube.
    semantic=u8,
    category=u8,
    srgb=boolean,
    _memory_use=opaque(12),
    width=u16,
    height=u16,
    depth=u16,
    _delay_load=u8,
    name=string,
).loading("name", "pixels")

Water = struct(
    _time=f32,
    spectrum=by_width(array(vec2, "rows * columns"), None),
    spectrum_real=by_width(None, array(f32, "rows * columns")),
    spectrum_imaginary=by_width(None, array(f32, "rows * columns")),
    frequencies=array(f32, "rows * columns"),
    rows=i32,
    columns=i32,
    size=vec2,
    gravity=f32,
    wind_speed=f32,
    wind_direction=vec2,
    amplitude=f32,
    code_constant=vec4,
    image=asset("image"),
)

Texture = struct(
    name_hash=u32,
    name_start=u8,
    name_end=u8,
    sampler_state=u8,
    semantic=u8,
    _source=union(water=when(f"semantic == {WATER_SEMANTIC}", pointer(Water, shared=True)), image=asset("image")),
)

Constant = struct(name_hash=u32, name=chars(12), value=vec4).aligned(16)

MaterialInfo = struct(
    name=string,
    game_flags=u8,
    sort_key=u8,
    atlas_rows=u8,
    atlas_columns=u8,
    _draw_key=u64,
    surface_types=u32,
    _hash_index=u16,
)

Material = struct(
    _info=inline(MaterialInfo),
    state_entries=u8[TECHNIQUE_SLOTS],  # Each slot's first row of `states`, or 255.
    texture_count=u8,
    constant_count=u8,
    state_count=u8,
    state_flags=u8,
    camera_region=u8,
    technique_set=asset("techniqueset"),
    textures=array(Texture, "texture_count", shared=True),
    constants=array(Constant, "constant_count", shared=True),
    states=array(u32[2], "state_count", shared=True),
)

Shader = struct(name=string, _device_object=address, program=array(u32, "word_count"), word_count=u16, _renderer=u16)

Route = struct(source=u8, destination=u8)

VertexDeclaration = struct(
    name=string,
    route_count=u8,
    has_optional_source=boolean,
    _routing=inline(struct(routes=Route[13], _device_objects=address[16])),
)

CodeConstant = struct(code_index=u16, first_row=u8, row_count=u8)


def argument(literal_kinds: tuple[int, int]) -> Struct:
    """Binds a register. By its kind, the value is a literal, a code constant, a code sampler or a name's hash."""
    return struct(
        kind=u16,
        register=u16,
        _value=union(
            literal=when(f"kind in {literal_kinds}", pointer(vec4, shared=True)),
            _code_constant=inline(CodeConstant),
            code_sampler=u32,
            name_hash=u32,
        ),
    )


Argument = argument(literal_kinds=(1, 7))

Pass = struct(
    vertex_declaration=asset("vertexdecl"),
    vertex_shader=asset("vertexshader"),
    pixel_shader=asset("pixelshader"),
    per_primitive_count=u8,
    per_object_count=u8,
    stable_count=u8,
    custom_samplers=u8,
    arguments=array(Argument, "per_primitive_count + per_object_count + stable_count"),
)

Technique = struct(name=string, flags=u16, pass_count=u16, passes=trailing(Pass, "pass_count"))

TechniqueSet = struct(
    name=string,
    world_vertex_format=u8,
    _remapped=address,
    techniques=pointer(Technique, shared=True)[TECHNIQUE_SLOTS],
)
