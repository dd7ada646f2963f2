"""Moves a point or an upright box through a map's shapes. These are subroutines, for other kernels to call."""

from enum import IntEnum
from typing import Annotated, NamedTuple

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import dot, highest, lowest, magnitudes
from iw4l_cache.native.structs import Array, Struct, f64, i32, scratch, span, u8, u32
from iw4l_cache.native.vector import ZERO, Vec
from iw4l_cache.records.shapes import NO_PART, WALL_LAYERS, Brush, Instance, Node, Plane, Shape, Shapes, Triangle
from iw4l_cache.trace.contact import SKIN, Passage, Path, pass_bevels, pass_brush, pass_triangle, pierce_triangle

ANY_CONTENTS = 0xFFFFFFFF
_PENDING = 66  # The depth of a tree, and a little.


class Option(IntEnum):
    """Bits to add to a trace's layers."""

    ANY_HIT = 16  # Stop at the first shape met, which need not be the nearest.
    EXACT = 32  # Keep no distance from surfaces, and let points hit the backs of triangles.
    ROUNDED = 64  # The box meets walls as the upright cylinder inside it.


WALKING_LAYERS = WALL_LAYERS | Option.ROUNDED


class Geometry(Struct):
    nodes: Array[Node]
    planes: Array[Plane]
    brushes: Array[Brush]
    triangles: Array[Triangle]
    instances: Array[Instance]


def geometry_of(shapes: Shapes) -> Geometry:
    return Geometry(**{table: getattr(shapes, table) for table in Geometry.FIELDS})


class Hit(NamedTuple):
    fraction: float  # 1 when nothing is in the way.
    normal: Vec
    surface_flags: int
    contents: int
    part: int
    shape: int
    row: int  # Among the brushes or triangles.
    inside: int  # The contents of what the move starts in. That stops it only if it also ends there.


class _Search(Struct):
    fraction: f64
    normal: Vec
    surface_flags: u32
    contents: u32
    part: i32
    shape: u8
    row: i32
    inside: u32
    mask: u32
    layers: u8


class _Pending(Struct):
    nodes: Annotated[Array[i32], _PENDING]


@subroutine
def is_removed(removed: Array[u8], part: int) -> bool:
    """`removed` holds a bit for each part; it may be empty."""
    return 0 <= part < 8 * len(removed) and (removed[part >> 3] >> (part & 7)) & 1 != 0


@subroutine
def sweep(geometry: Geometry, removed: Array[u8], start: Vec, end: Vec, half: Vec, mask: int, layers: int) -> Hit:
    """Move a box's centre from `start` to `end`. A `half` size of zero makes it a point."""
    search = scratch(_Search)
    search.fraction, search.part, search.mask, search.layers = 1.0, NO_PART, mask, layers
    path = start, end - start, Vec(half.x, 0.0, 0.0), Vec(0.0, half.y, 0.0), Vec(0.0, 0.0, half.z)
    pending = scratch(_Pending).nodes
    waiting = 1
    while True:
        node, waiting = _next_leaf(geometry.nodes, pending, waiting, path, SKIN, search)
        if waiting < 0:
            break
        if node.shape != Shape.INSTANCE:
            _meet(geometry, removed, node, path, SKIN, search)
        elif not is_removed(removed, geometry.instances[node.index].part):
            _meet_instance(geometry, removed, geometry.instances[node.index], path, search)
    return Hit(
        search.fraction, search.normal, search.surface_flags, search.contents, search.part, search.shape,
        search.row, search.inside,
    )  # fmt: skip


@subroutine
def _next_leaf(
    nodes: Array[Node], pending: Array[i32], waiting: int, path: Path, skin: float, search: _Search
) -> tuple[Node, int]:
    """Descend, nearer child first, to the next leaf that the move touches. Below zero waiting, none is left."""
    start, move = path[0], path[1]
    half = magnitudes(path[2]) + magnitudes(path[3]) + magnitudes(path[4]) + Vec(skin, skin, skin)
    pace = Vec(_pace(move.x), _pace(move.y), _pace(move.z))
    ahead, behind = start + half, start - half
    mask, layers, limit = search.mask, search.layers, search.fraction
    low, high = behind + lowest(move * limit, ZERO), ahead + highest(move * limit, ZERO)
    fills_bounds = _is_straight(high - low, half)  # Then they are nearly as good a test, and a quicker one.
    # A bit for each axis. Each step down waits for this choice, and indexing a Vec there costs a sixth of a trace.
    backwards = (move.x < 0.0) + 2 * (move.y < 0.0) + 4 * (move.z < 0.0)
    if layers & Option.ANY_HIT and limit < 1.0:
        waiting = 0
    while waiting > 0:
        waiting -= 1
        node = nodes[pending[waiting]]
        while node.contents & mask and node.layers & layers:
            if fills_bounds and node.shape == Shape.BRANCH:
                if not _overlaps(node, low, high):
                    break
            elif not crosses_box(node.mins - ahead, node.maxs - behind, pace, limit):
                break
            if node.shape != Shape.BRANCH:
                return node, waiting
            nearer = backwards >> node.axis & 1
            if waiting < _PENDING:
                pending[waiting] = node.index + 1 - nearer
                waiting += 1
            node = nodes[node.index + nearer]
    return nodes[0], -1


@subroutine
def _is_straight(bounds: Vec, half: Vec) -> bool:
    """Whether a move is long, against its box, on one axis at most."""
    long = half * 6.0
    return (bounds.x > long.x) + (bounds.y > long.y) + (bounds.z > long.z) <= 1


@subroutine
def _overlaps(node: Node, low: Vec, high: Vec) -> bool:
    mins, maxs = node.mins, node.maxs
    reached = mins.x <= high.x and mins.y <= high.y and mins.z <= high.z
    return reached and maxs.x >= low.x and maxs.y >= low.y and maxs.z >= low.z


@subroutine
def _pace(distance: float) -> float:
    return 1.0 / distance if abs(distance) > 1e-20 else 1e20


@subroutine
def crosses_box(mins: Vec, maxs: Vec, pace: Vec, limit: float) -> bool:
    """Whether a move from the origin meets a box by the fraction `limit`. `pace` is one over the move."""
    enter, leave = 0.0, limit
    for axis in range(3):
        a, b = mins[axis] * pace[axis], maxs[axis] * pace[axis]
        near, far = a if a < b else b, a if a > b else b
        enter, leave = near if near > enter else enter, far if far < leave else leave
    return enter <= leave


@subroutine
def _meet(geometry: Geometry, removed: Array[u8], node: Node, path: Path, skin: float, search: _Search) -> bool:
    """Whether this shape has become the search's hit."""
    passage = scratch(Passage)
    passage.leave, passage.rounded = 2.0, search.layers & Option.ROUNDED != 0
    exact = search.layers & Option.EXACT != 0
    skin = 0.0 if exact else skin
    part = NO_PART
    if node.shape == Shape.BRUSH:
        brush = geometry.brushes[node.index]
        planes, part = span(geometry.planes, brush.first_plane, brush.plane_count), brush.part
        met = not is_removed(removed, part) and pass_brush(passage, path, planes, skin)
        if met and (path[2].y or path[2].z or path[3].z):  # A box, in a brush model that is turned.
            met = pass_bevels(passage, path, node.mins, node.maxs, skin)
    elif node.shape != Shape.TRIANGLE:
        return False
    elif dot(path[4], path[4]) > 0.0:
        met = pass_triangle(passage, path, geometry.triangles[node.index], skin)
    else:
        met = pierce_triangle(passage, path, geometry.triangles[node.index], skin, exact)
    if met and not passage.starts_outside:
        search.inside |= node.contents
        met = passage.leave > 1.0
    met = met and passage.enter < search.fraction
    if met:
        search.fraction = passage.enter if passage.enter > 0.0 else 0.0
        search.normal, search.surface_flags = passage.normal, passage.surface_flags
        search.contents, search.part, search.shape, search.row = node.contents, part, node.shape, node.index
    return met


@subroutine
def _meet_instance(geometry: Geometry, removed: Array[u8], instance: Instance, path: Path, search: _Search) -> None:
    local = (
        _into(instance, path[0] - instance.origin), _into(instance, path[1]), _into(instance, path[2]),
        _into(instance, path[3]), _into(instance, path[4]),
    )  # fmt: skip
    skin, met = SKIN / instance.scale, False
    pending = scratch(_Pending).nodes
    pending[0], waiting = instance.root, 1
    while True:
        node, waiting = _next_leaf(geometry.nodes, pending, waiting, local, skin, search)
        if waiting < 0:
            break
        met = _meet(geometry, removed, node, local, skin, search) or met
    if met:
        normal = search.normal
        search.normal = instance.forward * normal.x + instance.left * normal.y + instance.up * normal.z
        search.part = instance.part if search.part == NO_PART else search.part


@subroutine
def _into(instance: Instance, vector: Vec) -> Vec:
    turned = Vec(dot(vector, instance.forward), dot(vector, instance.left), dot(vector, instance.up))
    return turned / instance.scale
