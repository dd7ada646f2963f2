"""Physics presets, and the shapes that loose objects collide with."""

from iw4l_converter.fastfile.notation import (
    array,
    boolean,
    each,
    f32,
    i32,
    inline,
    opaque,
    pointer,
    string,
    struct,
    u8,
    u16,
    u32,
    vec3,
)
from iw4l_converter.games.iw4.schema.geometry import Bounds, BrushSide, Plane

PhysicsPreset = struct(
    name=string,
    kind=i32,
    **each(f32, "mass bounce friction bullet_force_scale explosive_force_scale"),
    sound_prefix=string,
    pieces_spread_fraction=f32,
    pieces_upward_velocity=f32,
    default_to_cylinder=boolean,
    sound_per_surface=boolean,
)

Mass = struct(center=vec3, moments_of_inertia=vec3, products_of_inertia=vec3)

ShapeSides = struct(
    side_count=u16,
    _glass_piece=u16,
    sides=array(BrushSide, "side_count"),
    edges=array(u8, "edge_count"),
    _axial_sides=opaque(24, align=2),
)

ShapeBrush = struct(
    bounds=Bounds,
    _sides=inline(ShapeSides),
    edge_count=i32,
    planes=array(Plane, "side_count", shared=True),
)

Shape = struct(brush=pointer(ShapeBrush), kind=i32, axis=f32[3, 3], bounds=Bounds)

PhysicsShapes = struct(name=string, shape_count=u32, shapes=array(Shape, "shape_count"), mass=Mass, bounds=Bounds)
