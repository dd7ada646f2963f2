"""Models: a skeleton, up to four levels of detail, and triangles for bullets to hit.

model -> lod -> mesh -> surface -> vertices, triangles, and rigid runs or blend weights
      -> materials, one for each surface of each lod
"""

from iw4l_converter.fastfile.notation import (
    address,
    array,
    asset,
    boolean,
    f32,
    i8,
    i16,
    i32,
    inline,
    opaque,
    pointer,
    script_string,
    string,
    struct,
    u8,
    u16,
    u32,
    vec3,
    vec4,
)
from iw4l_converter.games.iw4.schema.geometry import Bounds

PackedVertex = struct(
    position=vec3,
    binormal_sign=f32,
    color=u8[4],  # BGRA.
    uv=u16[2],  # Halves: V, then U.
    normal=u8[4],
    tangent=u8[4],
).aligned(16)

CollisionTree = struct(
    _transform=opaque(24),
    _node_count=u32,
    _nodes=array(opaque(16), "_node_count", align=16),
    _leaf_count=u32,
    _leaves=array(u16, "_leaf_count"),
)

RigidRun = struct(
    bone_offset=u16,  # 64 times the bone's number.
    vertex_count=u16,
    first_triangle=u16,
    triangle_count=u16,
    _collision_tree=pointer(CollisionTree, shared=True),
)

Blending = struct(
    blend_counts=u16[4],  # Vertices with one, two, three and four bones.
    blends=array(u16, "blend_counts[0] + 3 * blend_counts[1] + 5 * blend_counts[2] + 7 * blend_counts[3]", shared=True),
)

Surface = struct(
    tile_mode=u8,
    deformed=boolean,
    vertex_count=u16,
    triangle_count=u16,
    _zone=u8,
    base_triangle=u16,
    base_vertex=u16,
    triangles=array(u16[3], "triangle_count", block="index", align=16, shared=True),
    _blending=inline(Blending),
    vertices=array(PackedVertex, "vertex_count", block="vertex", shared=True),
    rigid_run_count=u32,
    rigid_runs=array(RigidRun, "rigid_run_count", shared=True),
    bone_mask=u32[6],
).loading("rigid_runs", "triangles")

# The game counts surfaces by the lod. IW4x and later games count them by the mesh, as mod tools do outside any model.
Mesh = struct(
    name=string,
    surfaces=array(Surface, "outer.surface_count or surface_count"),
    surface_count=u16,
    bone_mask=u32[6],
)
SelfCountedMesh = Mesh.changing(surfaces=array(Surface, "surface_count"))

Lod = struct(
    distance=f32,
    surface_count=u16,
    first_surface=u16,  # Its first row of the model's materials.
    mesh=asset("xmodelsurfs"),
    bone_mask=u32[6],
    _surfaces=address,
    _cache=opaque(4),
)

# A point p of the plane is inside when s = p.s_axis.xyz - s_axis.w and t, likewise, are positive and sum to at most 1.
CollisionTriangle = struct(plane=vec4, s_axis=vec4, t_axis=vec4)

CollisionSurface = struct(
    triangles=array(CollisionTriangle, "triangle_count"),
    triangle_count=i32,
    bounds=Bounds,
    bone=i32,
    contents=u32,
    surface_flags=u32,
)

BasePose = struct(rotation=vec4, translation=vec3, weight=f32)  # In model space.
BoneBox = struct(bounds=Bounds, radius_squared=f32)

Model = struct(
    name=string,
    bone_count=u8,
    root_bone_count=u8,
    surface_count=u8,
    _lod_ramp=u8,
    scale=f32,
    _unscaled_bones=u32[6],
    bone_names=array(script_string, "bone_count", shared=True),
    parent_steps=array(u8, "bone_count - root_bone_count", shared=True),  # How many bones back the parent is.
    rotations=array(i16[4], "bone_count - root_bone_count", shared=True),
    translations=array(vec3, "bone_count - root_bone_count", shared=True),
    hit_locations=array(u8, "bone_count", shared=True),
    base_poses=array(BasePose, "bone_count", shared=True),
    materials=array(asset("material"), "surface_count"),
    lods=Lod[4],
    _loaded_lod=u8,
    lod_count=u8,
    collision_lod=i8,
    flags=u8,
    collision_surfaces=array(CollisionSurface, "collision_surface_count"),
    collision_surface_count=i32,
    contents=u32,
    bone_boxes=array(BoneBox, "bone_count"),
    radius=f32,
    bounds=Bounds,
    _memory_use=i32,
    _bad=boolean,
    physics_preset=asset("physpreset"),
    physics_shapes=asset("physcollmap"),
)
