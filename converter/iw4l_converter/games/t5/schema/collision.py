"""The clip map, the entities, paths and glass."""

from iw4l_converter.fastfile.notation import (
    Revisions,
    address,
    array,
    asset,
    boolean,
    chars,
    each,
    f32,
    i16,
    i32,
    opaque,
    pointer,
    runtime,
    script_string,
    string,
    struct,
    u8,
    u16,
    u32,
    vec2,
    vec3,
)
from iw4l_converter.games.iw4.schema import collision as iw4
from iw4l_converter.games.iw4.schema import entities, paths
from iw4l_converter.games.iw4.schema.geometry import Placement
from iw4l_converter.games.t5.schema.geometry import Bounds, Brush, BrushSide
from iw4l_converter.games.t5.schema.physics import Constraint

SPARE_PATH_NODES = 128

Debris = struct(name=string, count=i32, pieces=array(struct(model=asset("xmodel"), offset=vec3), "count"))

DynamicEntity = struct(
    kind=i32,
    placement=Placement,
    **each(asset("xmodel"), "model destroyed_model"),
    **each(u16, "brush_model physics_brush_model"),
    destroy_effect=asset("fx"),
    _destroy_sound=u32,
    debris=pointer(Debris, shared=True),
    physics_preset=asset("physpreset"),
    _constraints=i16[4],
    health=i32,
    flags=u32,
    contents=u32,
    **each(script_string, "target_name target"),
)

ClipMap = (
    iw4.ClipMap.without("edge_count", "edges", "brush_bounds", "brush_contents", "_padding")
    .without("static_model_node_count", "static_model_nodes")
    .changing(sides=array(BrushSide, "side_count"), brushes=array(Brush, "brush_count"))
    .after(
        "vertices",
        brush_vertex_count=u32,
        brush_vertices=array(vec3, "brush_vertex_count"),
        _partition_vertex_count=u32,
        _partition_vertices=array(u16, "_partition_vertex_count"),
    )
    .after(
        "brushes",
        _cluster_count=i32,
        _cluster_size=i32,
        _clusters=array(u8, "_cluster_count * _cluster_size"),
    )
    .after("_clusters", _has_clusters=i32)
    .after(
        "entities",
        _box_brush=pointer(Brush, shared=True),
        _box_model=iw4.Submodel,
        _original_dynamic_count=u16,
    )
    .after("dynamic_brush_count", _server_model_count=u16, _server_brush_count=u16)
    .after(
        "_brush_clients",
        _model_servers=runtime(opaque(8), "_server_model_count"),
        _brush_servers=runtime(opaque(8), "_server_brush_count"),
        _model_links=runtime(opaque(32), "dynamic_model_count"),
        _brush_links=runtime(opaque(32), "dynamic_brush_count"),
        _server_model_links=runtime(opaque(32), "_server_model_count"),
        _server_brush_links=runtime(opaque(32), "_server_brush_count"),
        constraint_count=i32,
        constraints=array(Constraint, "constraint_count"),
        _rope_limit=i32,
        _ropes=runtime(opaque(3188), "_rope_limit"),
    )
    .reordered()
    .loading("leaf_brushes", "brush_nodes")
)

Entities = entities.AddonEntities.without("triggers")

GameWorld = struct(
    name=string,
    paths=paths.Paths.changing(
        nodes=array(paths.PathNode, f"node_count + {SPARE_PATH_NODES}"),
        _base_nodes=runtime(opaque(16), f"node_count + {SPARE_PATH_NODES}", align=16),
    ),
)

GlassKind = struct(
    name=string,
    health=i32,
    thickness=f32,
    _shards=opaque(16),
    **each(asset("material"), "material cracked_material shattered_material"),
    **each(string, "crack_sound shatter_sound collapse_sound"),
    **each(asset("fx"), "crack_effect shatter_effect"),
)

Pane = struct(
    kind=pointer(GlassKind, shared=True),
    index=u32,
    brush_model=u32,
    origin=vec3,
    angles=vec3,
    bounds=Bounds,
    is_planar=boolean,
    vertex_count=u8,
    outline=array(vec2, "vertex_count"),
    outline_axis=f32[3, 3],
    outline_origin=vec3,
    uv_scale=f32,
    thickness=f32,
)

Glass = struct(name=string, pane_count=u32, panes=array(Pane, "pane_count"), _memory=address, _limits=opaque(40))

REVISIONS: Revisions = {
    iw4.ClipModel: struct(_next_in_sector=u16, **iw4.ClipModel.fields),
    iw4.ClipMaterial: iw4.ClipMaterial.changing(name=chars(64)),
    iw4.Leaf: iw4.Leaf.after("brush_node", _cluster=i16),
    iw4.Partition: iw4.Partition.without("vertex_segment").after("first_triangle", _vertices=i32[2]),
    iw4.DynamicEntity: DynamicEntity,
    iw4.DynamicClient: struct(_state=opaque(20)),
    paths.NodePlace: paths.NodePlace.after("_cover", _chain=i16[3]),
    paths.NodeState: struct(_state=opaque(32)),
}
