"""What the kernels see: definitions, and fixed pools of what is playing. Times are the match's milliseconds.

request ──▶ emitter (an effect that is playing) ──▶ particles ──▶ child emitters, marks, sounds
               └─ may ride an anchor, which Python moves
"""

from typing import Annotated

from iw4l_cache.native.structs import Array, Struct, f32, f64, flag, i32, i64, u8, u16, u32
from iw4l_cache.native.vector import Vec
from iw4l_cache.records.world import WORLD_VERTEX
from iw4l_cache.trace.sweep import Geometry
from iw4l_player.render.scene import Quad

PARTICLE_BITS, EMITTER_BITS = 13, 11
MAX_PARTICLES, MAX_EMITTERS = 1 << PARTICLE_BITS, 1 << EMITTER_BITS
MAX_ELEMENTS = 64  # Of one effect.
MAX_TRAILS = 4  # Likewise.
MAX_ANCHORS = 512
MAX_MARKS = 256
MAX_MARK_QUADS = 2048
MAX_TRACERS = 64
MAX_SHARDS = 512
MAX_NOISES = 32  # In one frame.
BLOCK_SURFACES = 32
NONE = -1

Color = Annotated[Array[u8], 4]


class Range(Struct):
    base: f32
    amplitude: f32


class WholeRange(Struct):
    base: i32
    amplitude: i32


class VectorRange(Struct):
    base: Vec
    amplitude: Vec


class Element(Struct):
    """A row of the record's ELEMENT, which explains the fields, and then what linking adds."""

    kind: u8
    spawning: u8
    frame: u8
    sort_order: u8
    flags: u32
    interval_ms: i32
    count: WholeRange
    delay_ms: WholeRange
    life_ms: WholeRange
    spawn_distance: Range
    fade_in_distance: Range
    fade_out_distance: Range
    cull_radius: f32
    origin: VectorRange
    offset_radius: Range
    offset_height: Range
    angles: VectorRange
    angular_velocity: VectorRange
    rotation: Range
    gravity: Range
    bounce: Range
    collision_mins: Vec
    collision_maxs: Vec
    lighting: f32
    atlas_flags: u16
    atlas_start: u16
    atlas_fps: u16
    atlas_loops: u16
    atlas_columns: u16
    atlas_rows: u16
    first_velocity: i32
    velocity_count: i32
    first_look: i32
    look_count: i32
    first_visual: i32
    visual_count: i32
    on_impact: i32
    on_death: i32
    emitted: i32
    emit_distance: Range
    emit_variance: Range
    trail_scroll_ms: i32
    trail_repeat_distance: f32
    trail_split_distance: f32
    first_trail_edge: i32
    trail_edge_count: i32

    last_birth: f64  # After the effect's start.
    longest: f64  # From a particle's turn until nothing of it can be left.
    size: f32  # The farthest that it is ever drawn from its position.
    top_speed: f32  # Unless it bounces.
    trail: u8  # Which of its effect's trails it is.


class Velocity(Struct):
    """A row of VELOCITY, and its integrals over a life of one second."""

    local: VectorRange
    world: VectorRange

    local_sum: VectorRange
    world_sum: VectorRange


class Look(Struct):
    """A row of LOOK, and the integral of its spin."""

    color: Annotated[Array[Color], 2]
    spin: Range
    size: Annotated[Array[Annotated[Array[f32], 2]], 2]
    scale: Range

    spin_sum: Range


class TrailEdge(Struct):
    position: Annotated[Array[Annotated[Array[f32], 2]], 2]
    normal: Annotated[Array[Annotated[Array[f32], 2]], 2]
    u: Annotated[Array[f32], 2]


class Visual(Struct):
    handle: i32  # Of a material, model, effect or sound; or NONE.
    whole: flag  # A stand-in's picture, which is no atlas.


class Definition(Struct):
    first_element: i32
    element_count: i32
    last_birth: f64


class Definitions(Struct):
    effects: Array[Definition]
    elements: Array[Element]
    velocities: Array[Velocity]
    looks: Array[Look]
    edges: Array[TrailEdge]
    visuals: Array[Visual]


class Place(Struct):
    origin: Vec
    forward: Vec
    left: Vec
    up: Vec


class Eye(Struct):
    place: Place
    half_width: f32  # Of the view, one inch ahead.
    half_height: f32


class Outlook(Struct):
    """What a frame asks for. Writing it in one go is quicker than passing its fields."""

    time: f64
    origin: Vec
    angles: Vec
    fov: f32
    aspect: f32
    requests: i32


class Anchor(Struct):
    place: Place
    holder: i32  # Changes when it is let go, which stops the effects that ride it.
    needed_at: f64  # When something last moved with it.


class Request(Struct):
    effect: i32
    seed: u32
    began: f64
    until: f64  # When its loops are cut off.
    origin: Vec  # With an anchor, where that was when it began.
    forward: Vec
    up: Vec  # Zero for any.
    anchor: i32
    first_person: flag
    scenery: flag  # The map's own, which leaves part of the pool to the fighting.


class Emitter(Struct):
    effect: i32
    seed: u32
    began: f64
    until: f64
    place: Place
    anchor: i32
    holder: i32
    shift: Vec  # From its anchor, in the anchor's axes.
    first_person: flag
    scenery: flag
    depth: u8
    started: flag
    lit: flag
    lit_at: Vec
    light: Vec
    last_time: f64  # Up to which it has spawned,
    last_origin: Vec  # where it was then,
    travelled: f32  # and how far it had come.
    particle_count: i32
    newest: Annotated[Array[i32], MAX_TRAILS]  # The particle at the head of each trail.


class Particle(Struct):
    """Its position is a formula of its age. Only a bounce changes the formula."""

    element: i32
    emitter: i32
    born: f64
    life: f32
    seed: u32
    sequence: i32
    position: Vec  # In this frame, if it is anywhere near the view.
    placed_at: f32  # Its age at that position; NONE if that must be found in every frame.
    follows: flag  # Its axes are the emitter's, and not `place`.
    place: Place
    start: Vec  # In its axes.
    chance: Vec  # The r of its velocity.
    gravity: f32
    drift: Vec  # What bounces have added to its position
    kick: Vec  # and to its velocity.
    moves_until: f32  # The age at which it comes to rest.
    awaits_light: flag
    light: Vec
    traced_until: f32  # The age up to which its path is known to be clear.
    strikes: flag  # The path ends on a surface,
    contact: Vec
    normal: Vec
    bounces: u8
    emits_in: f32  # Inches until it emits a child.
    alive: flag
    previous: i32  # Along a trail,
    travelled: f32
    across: Vec  # and the axes of its cross-section.
    upward: Vec


class Noise(Struct):
    sound: i32
    origin: Vec


class Tracer(Struct):
    material: i32
    began: f64
    start: Vec
    end: Vec
    speed: f32  # 0 in a row that is free.
    length: f32
    width: f32
    colors: Annotated[Array[Color], 5]


class Shard(Struct):
    material: i32
    began: f64
    life: f32  # 0 in a row that is free.
    center: Vec
    corners: Annotated[Array[Vec], 3]  # From its centre.
    uvs: Annotated[Array[Annotated[Array[f32], 2]], 3]
    color: Color
    velocity: Vec
    spin: Vec  # Degrees a second, about this axis.
    floor: f32
    lit_at: Vec


class Mark(Struct):
    origin: Vec
    radius: f32
    normal: Vec
    lit_at: Vec
    part: i32  # It goes when that is taken away.
    first_quad: i32  # Counted without wrapping.
    quad_count: i32


class Vertex(Struct):
    position: Vec
    rest: Annotated[Array[u8], WORLD_VERTEX.itemsize - 12]


class Surface(Struct):
    mins: Vec
    maxs: Vec
    first_vertex: i32
    first_triangle: i32
    triangle_count: i32


class Block(Struct):
    """The box around BLOCK_SURFACES surfaces that lie near each other."""

    mins: Vec
    maxs: Vec


class Ground(Struct):
    """What particles bounce off and marks lie on."""

    geometry: Geometry
    removed: Array[u8]
    blocks: Array[Block]
    surfaces: Array[Surface]
    vertices: Array[Vertex]
    triangles: Array[Annotated[Array[u16], 3]]


class Counts(Struct):
    """Zeroed, nothing is playing."""

    emitters: i32
    particles: i32
    pending: i32
    elders: i32  # The first particles, which were born before this frame.
    unlit: i32  # Those of the rest that await their light.
    noises: i32
    marks: i32  # These two only grow: their tables are rings.
    mark_quads: i32


class Pools(Struct):
    now: f64
    effort_left: i32  # Births and traces that this frame may still make.
    shards_until: f64  # When the last of them goes.
    outlook: Outlook
    eye: Eye
    counts: Counts
    definitions: Definitions
    ground: Ground
    anchors: Array[Anchor]
    requests: Array[Request]
    emitters: Array[Emitter]
    emitter_rows: Array[i32]  # Those in use, then the free ones.
    pending: Array[i32]  # Emitters that have yet to spawn in this frame.
    particles: Array[Particle]
    particle_rows: Array[i32]
    order: Array[i64]  # A key for each particle in view, which ends in its row.
    noises: Array[Noise]
    tracers: Array[Tracer]
    shards: Array[Shard]
    marks: Array[Mark]
    mark_quads: Array[Quad]
