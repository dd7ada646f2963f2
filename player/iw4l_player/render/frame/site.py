"""What is fixed with a map: the places of its surfaces and models, its cells, its lights and its light grid."""

from enum import IntEnum
from typing import Annotated

from iw4l_cache.native.structs import Array, Struct, f32, flag, i16, i32, u8, u16
from iw4l_cache.native.vector import Vec
from iw4l_player.render.frame.library import Row


class Box(Struct):
    center: Vec
    half: Vec


class Use(IntEnum):
    """Bits for the views that may want a surface or an instance."""

    SEEN = 1
    SPOT_CASTER = 2
    SUN_CASTER = 4


class Instance(Struct):
    origin: Vec
    inverse_scale: f32
    cull_distance: f32
    model: i32
    object: i32  # Its first row among the fixed objects, or the complement of that among the moving ones.
    light: i16
    probe: i16
    show: i16
    hides: i16  # A row of the scene's placed models whose hidden bones apply, or -1.


class Light(Struct):
    kind: u8
    casts_shadow: flag
    occasion: u8  # This frame's.
    used: flag
    origin: Vec
    radius: f32
    direction: Vec  # Towards the light.
    color: Vec
    cos_outer: f32
    cos_inner: f32
    exponent: f32
    falloff_placement: Row
    # For shaders with an exposure; all zero where the map does not give them.
    diffuse: Vec
    specular: Vec
    attenuation: Row
    falloff: Row
    cone_bounds: Row
    roll: f32


class CellNode(Struct):
    plane: Row
    front: i32
    back: i32


CLUSTER_SIZE = 32


class Cluster(Struct):
    """Members of one cell that lie close together, so that one test often decides for all."""

    box: Box
    first_member: i32
    member_count: i32


class Cell(Struct):
    first_cluster: i32
    cluster_count: i32
    first_portal: i32
    portal_count: i32
    first_probe: i32
    probe_count: i32
    window: Row  # Left, bottom, right, top of what this frame sees it through, as slopes from the eye.
    waiting: flag


class Portal(Struct):
    plane: Row
    cell: i32
    first_corner: i32
    corner_count: i32


class GridColumn(Struct):
    first_point: i32
    first_z: u16
    point_count: u16


class GridPoint(Struct):
    colors: u16
    light: u8
    shadowed: u8
    needs_trace: u8


class Grid(Struct):
    first_x: i32
    first_y: i32
    size_x: i32
    size_y: i32
    outside_colors: i32
    outside_light: i32
    columns: Array[GridColumn]
    points: Array[GridPoint]
    colors: Array[u8]


class Lit(Struct):
    """The lighting of one tile, kept for as long as what it lights stands still."""

    point: Vec
    known: flag
    light: i32
    probe: i32
    ambient: Row


class Site(Struct):
    """`boxes` and `uses` hold the map's surfaces, then its static instances, then room for the placed ones."""

    boxes: Array[Box]
    uses: Array[u8]
    surface_count: i32
    static_count: i32
    first_surface_mesh: i32
    instances: Array[Instance]
    hidden: Array[u8]
    nodes: Array[CellNode]
    cells: Array[Cell]
    members: Array[i32]  # Rows of `boxes`.
    member_boxes: Array[f32]  # Their boxes again, as six columns, so that several are tested at once.
    clusters: Array[Cluster]  # Cell by cell, and then those that portals never hide.
    first_roomless: i32
    cell_probes: Array[i32]
    portals: Array[Portal]
    corners: Array[Vec]
    probe_origins: Array[Vec]
    lights: Array[Light]  # The map's, then room for the added ones.
    sun: i32  # The one that has a shadow map, or 0.
    exposure: f32
    grid: Grid
    first_probe_binding: i32
    first_lightmap_binding: i32
    height_fog: Row  # Density, thinning with height, base height and start.
    outdoor: Annotated[Array[Row], 4]
    tiles: Array[u8]
    tile_rows_changed: Array[u8]
    first_moving_tile: i32
    moving_tiles: Array[Lit]
