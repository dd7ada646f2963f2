"""When a moving box first touches one convex shape.

A box meets a shape when its centre enters the shape grown by the box. The grown shape lies behind a set of
planes, so the centre is inside from the last plane that it enters until the first that it leaves.

A rounded box is a cylinder to walls, so that a door is as wide at a slant as along an axis. To floors it stays a
box: where a player stands, a box fits too.
"""

import math

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import cross, dot, length, magnitudes, unit
from iw4l_cache.native.structs import Array, Struct, f64, flag, u32
from iw4l_cache.native.vector import Vec
from iw4l_cache.physique import WALKABLE
from iw4l_cache.records.shapes import Plane, Triangle

# A move stops this far from a surface, so that rounding its position never puts it inside.
SKIN = 0.125
_GRAZE = 0.002  # A move along a surface may sink this far into the skin, for the same reason.
_SEAM = 1e-6  # Triangles overlap by this share, or rays would leak between them.


class Passage(Struct):
    """A move through one shape, in fractions of its length."""

    enter: f64
    leave: f64
    normal: Vec
    surface_flags: u32
    starts_outside: flag
    rounded: flag


# The box's centre, its move, and the three vectors from its centre to its faces, all in the shape's space.
Path = tuple[Vec, Vec, Vec, Vec, Vec]


@subroutine
def _reach(path: Path, normal: Vec, rounded: bool) -> float:
    """How far the box, or the cylinder inside it, extends from its centre along a normal."""
    x, y = dot(path[2], normal), dot(path[3], normal)
    return (math.sqrt(x * x + y * y) if rounded else abs(x) + abs(y)) + abs(dot(path[4], normal))


@subroutine
def _is_wall(path: Path, normal: Vec) -> bool:
    """The normal may have any length."""
    up = path[4]
    return dot(up, normal) * dot(up, normal) < WALKABLE * WALKABLE * dot(up, up) * dot(normal, normal)


@subroutine
def cross_plane(passage: Passage, before: float, change: float, normal: Vec, flags: int, skin: float) -> bool:
    """Narrow a passage by a plane that the move starts `before` in front of. False if it stays in front."""
    after = before + change
    if before > 0.0:
        if after >= skin or change >= 0.0 or (change > -_GRAZE and after > skin * 0.5):
            return False
        moment = (skin - before) / change
        if moment > passage.enter or not passage.starts_outside:
            passage.enter, passage.normal, passage.surface_flags = moment, normal, flags
            passage.starts_outside = True
    elif after > 0.0 and -before / change < passage.leave:
        passage.leave = -before / change
    return True


@subroutine
def pass_brush(passage: Passage, path: Path, planes: Array[Plane], skin: float) -> bool:
    for plane in planes:
        normal = plane.normal
        reach = _reach(path, normal, passage.rounded and _is_wall(path, normal))
        before = dot(path[0], normal) - plane.distance - reach
        if not cross_plane(passage, before, dot(path[1], normal), normal, plane.surface_flags, skin):
            return False
    return passage.enter <= passage.leave


@subroutine
def pass_bevels(passage: Passage, path: Path, mins: Vec, maxs: Vec, skin: float) -> bool:
    """Narrow the passage through a brush with these bounds by the planes of a box that is askew to it.

    Its grown corners would else jut out of the bounds that a tree knows it by, and a move could end in one unseen.
    """
    middle, half = (mins + maxs) * 0.5 - path[0], (maxs - mins) * 0.5
    for side in path[2], path[3], path[4]:
        axis = unit(side)
        centre, extent = dot(middle, axis), dot(half, magnitudes(axis)) + length(side)
        if not _cross_slab(passage, path, axis, centre - extent, centre + extent, passage.surface_flags, skin):
            return False
    return passage.enter <= passage.leave


@subroutine
def _cross_slab(passage: Passage, path: Path, axis: Vec, low: float, high: float, flags: int, skin: float) -> bool:
    """Both planes of what lies from `low` to `high` along an axis, measured from the move's start."""
    change = dot(path[1], axis)
    if not cross_plane(passage, -high, change, axis, flags, skin):
        return False
    return cross_plane(passage, low, -change, -axis, flags, skin)


@subroutine
def pass_triangle(passage: Passage, path: Path, triangle: Triangle, skin: float) -> bool:
    """For a box. The planes are the triangle's, the box's, and those along an edge of each."""
    a, b, c = triangle.a - path[0], triangle.b - path[0], triangle.c - path[0]
    edges, box = (b - a, c - b, a - c), (path[2], path[3], path[4])
    face = cross(edges[1], edges[0])
    rounded = passage.rounded and _is_wall(path, face)
    for index in range(13):
        if index == 0:
            axis = face
        elif index < 4:
            axis = box[index - 1]
        else:
            axis = cross(edges[(index - 4) // 3], box[(index - 4) % 3])
        size = length(axis)
        if size < 1e-6:
            continue
        axis *= 1.0 / size
        reach = _reach(path, axis, rounded)
        low, high = _extent(dot(a, axis), dot(b, axis), dot(c, axis))
        if not _cross_slab(passage, path, axis, low - reach, high + reach, triangle.surface_flags, skin):
            return False
    return passage.enter <= passage.leave


@subroutine
def _extent(a: float, b: float, c: float) -> tuple[float, float]:
    low, high = (a, b) if a < b else (b, a)
    return c if c < low else low, c if c > high else high


@subroutine
def pierce_triangle(passage: Passage, path: Path, triangle: Triangle, skin: float, two_sided: bool) -> bool:
    """For a point."""
    moment, u, v, facing = locate(triangle, path[0], path[1])
    if not (moment >= 0.0 and u >= -_SEAM and v >= -_SEAM and u + v <= 1.0 + _SEAM):
        return False
    if facing <= 0.0 and not two_sided:
        return False
    normal = unit(cross(triangle.c - triangle.a, triangle.b - triangle.a))
    passage.enter = moment - skin / abs(dot(normal, path[1]))
    passage.normal, passage.surface_flags, passage.starts_outside = normal, triangle.surface_flags, True
    return True


@subroutine
def locate(triangle: Triangle, start: Vec, move: Vec) -> tuple[float, float, float, float]:
    """Where a line meets a triangle's plane: the fraction, the weights of b and c, and > 0 from the front."""
    ab, ac, offset = triangle.b - triangle.a, triangle.c - triangle.a, start - triangle.a
    across, along = cross(move, ac), cross(offset, ab)
    volume = dot(ab, across)
    scale = 1.0 / volume
    return dot(ac, along) * scale, dot(offset, across) * scale, dot(move, along) * scale, -volume
