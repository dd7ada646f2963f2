"""Models, which hold the surfaces of all their lods in one array, and animations."""

from iw4l_converter.fastfile.notation import (
    address,
    array,
    asset,
    boolean,
    each,
    f32,
    i16,
    inline,
    opaque,
    pointer,
    struct,
    u8,
    u16,
    u32,
    vec3,
    vec4,
)
from iw4l_converter.games.iw4.schema import animations
from iw4l_converter.games.iw4.schema import models as iw4
from iw4l_converter.games.t5.schema.geometry import Bounds
from iw4l_converter.games.t5.schema.physics import Shapes

BLENDED_VERTICES = "blend_counts[0] + blend_counts[1] + blend_counts[2] + blend_counts[3]"

Surface = struct(
    tile_mode=u8,
    rigid_run_count=u8,
    **each(u16, "flags vertex_count triangle_count base_triangle base_vertex"),
    triangles=array(u16[3], "triangle_count", align=16, shared=True),
    _blending=inline(iw4.Blending),
    _tension=array(f32[12], BLENDED_VERTICES, shared=True),
    vertices=array(iw4.PackedVertex, "vertex_count", shared=True),
    _vertex_buffer=address,
    rigid_runs=array(iw4.RigidRun, "rigid_run_count", shared=True),
    _index_buffer=address,
    bone_mask=u32[5],
).loading("rigid_runs", "triangles")

Lod = struct(distance=f32, surface_count=u16, first_surface=u16, bone_mask=u32[5], _cache=opaque(4)).viewed()

BoneBox = struct(bounds=Bounds, offset=vec3, radius_squared=f32, shapes=u8)

Model = (
    iw4.Model.without("scale", "_unscaled_bones", "_loaded_lod", "physics_shapes")
    .changing(
        # Packed at three floats a bone, in room for four.
        translations=array(f32, "4 * (bone_count - root_bone_count)", shared=True),
        lods=Lod[4],
        bone_boxes=array(BoneBox, "bone_count"),
    )
    .after("base_poses", surfaces=array(Surface, "surface_count"))
    .after("lods", _automatic_distances=u8)
    .after("bounds", lod_count=u16, collision_lod=i16, _high_mip_spheres=array(vec4, "surface_count"))
    .after("_memory_use", flags=u32)
    .after(
        "physics_preset",
        shape_list_count=u8,
        shape_lists=array(pointer(Shapes), "shape_list_count"),
        constraints=asset("physconstraints"),
    )
)

Animation = (
    animations.Animation.without("flags")
    .after("frame_count", **each(boolean, "loops has_root_motion left_hand_grip _streamable"), _streamed_size=u32)
    .after("frequency", primed_length=f32, loop_entry_time=f32)
    .changing(root_motion=pointer(animations.RootMotion.without("rotation")))
)
