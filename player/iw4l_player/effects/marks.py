"""Cuts a mark out of the surfaces that it lies on: the map's drawn triangles, and the shapes of its models."""

from typing import Annotated

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import cross, dot, highest, length, lowest, unit
from iw4l_cache.native.structs import Array, Struct, assign, f64, i32, scratch, span
from iw4l_cache.native.vector import UP, Vec
from iw4l_cache.records.collision import SHOT_MASK
from iw4l_cache.records.shapes import NO_PART, Brush, Instance, Node, Shape
from iw4l_cache.trace.sweep import is_removed
from iw4l_player.effects.curves import Appearance, appear, appearance_bytes
from iw4l_player.effects.places import inward, turn
from iw4l_player.effects.tables import BLOCK_SURFACES, MAX_MARK_QUADS, MAX_MARKS, Mark, Particle, Place, Pools, Surface
from iw4l_player.render.scene import Quad

LIFT = 0.1  # Off the surface, against z-fighting.
_MAX_QUADS = 192  # Of one mark.
_MAX_RADIUS = 256.0
_MAX_CORNERS = 24
_STEEPEST = 0.3  # The cosine past which a picture would only be smeared over a face.
_LIGHT_LIFT = 6.0
_SHARED_LIGHT = 24.0  # Marks this near share their lighting, and with it a draw.
_EFFORT = 64
_STACK = 66


class _Cutter(Struct):
    mark: Mark
    place: Place
    depth: f64
    reach: f64  # To the corners of its box.
    template: Quad
    corner_count: i32
    corners: Annotated[Array[Vec], _MAX_CORNERS]
    spare: Annotated[Array[Vec], _MAX_CORNERS]


class _Walk(Struct):
    """A search of a tree for the leaves near a point."""

    center: Vec
    reach: f64
    leaf: i32
    count: i32
    nodes: Annotated[Array[i32], _STACK]


@subroutine
def stamp(pools: Pools, particle: Particle, material: int, place: Place) -> None:
    """Add a mark, in place of the oldest. The place's X is the surface's normal."""
    seen, cutter, counts = scratch(Appearance), scratch(_Cutter), pools.counts
    appear(pools, particle, 0.0, seen)
    if not 0.0 < seen.width <= _MAX_RADIUS:
        return
    pools.effort_left -= _EFFORT
    mark, last = cutter.mark, pools.marks[(counts.marks + MAX_MARKS - 1) % MAX_MARKS]
    mark.origin, mark.radius, mark.normal, mark.part = place.origin, seen.width, place.forward, NO_PART
    mark.first_quad, mark.lit_at = counts.mark_quads, place.origin + place.forward * _LIGHT_LIFT
    if counts.marks and length(last.lit_at - mark.lit_at) < _SHARED_LIGHT and dot(last.normal, mark.normal) > 0.9:
        mark.lit_at = last.lit_at
    assign(cutter.place, place)
    turn(cutter.place, Vec(0.0, 0.0, seen.rotation))
    cutter.depth, cutter.reach = max(0.5 * seen.width, 1.0), 1.5 * seen.width + 1.0
    cutter.template.material, cutter.template.lit_at = material, mark.lit_at
    for color in cutter.template.colors:
        appearance_bytes(seen, color)

    _cut_surfaces(pools, cutter)
    _cut_shapes(pools, cutter)
    if mark.quad_count:
        pools.marks[counts.marks % MAX_MARKS] = mark
        counts.marks += 1


@subroutine
def _touches(mins: Vec, maxs: Vec, center: Vec, reach: float) -> bool:
    for axis in range(3):  # noqa: SIM110 (kernels have no generators)
        if not mins[axis] - reach <= center[axis] <= maxs[axis] + reach:
            return False
    return True


@subroutine
def _cut_surfaces(pools: Pools, cutter: _Cutter) -> None:
    ground, center, reach = pools.ground, cutter.mark.origin, cutter.reach
    for row in range(len(ground.blocks)):
        if _touches(ground.blocks[row].mins, ground.blocks[row].maxs, center, reach):
            first = row * BLOCK_SURFACES
            for surface in span(ground.surfaces, first, min(BLOCK_SURFACES, len(ground.surfaces) - first)):
                if _touches(surface.mins, surface.maxs, center, reach):
                    _cut_surface(pools, cutter, surface)


@subroutine
def _cut_surface(pools: Pools, cutter: _Cutter, surface: Surface) -> None:
    vertices, center, reach = pools.ground.vertices, cutter.mark.origin, cutter.reach
    first = surface.first_vertex
    for rows in span(pools.ground.triangles, surface.first_triangle, surface.triangle_count):
        a = vertices[first + rows[0]].position
        b = vertices[first + rows[1]].position
        c = vertices[first + rows[2]].position
        if _touches(lowest(lowest(a, b), c), highest(highest(a, b), c), center, reach):
            _cut_triangle(pools, cutter, a, b, c)


@subroutine
def _next_leaf(nodes: Array[Node], walk: _Walk) -> bool:
    while walk.count:
        walk.count -= 1
        walk.leaf = walk.nodes[walk.count]
        node = nodes[walk.leaf]
        if node.contents & SHOT_MASK and _touches(node.mins, node.maxs, walk.center, walk.reach):
            if node.shape != Shape.BRANCH:
                return True
            if walk.count + 2 <= _STACK:
                walk.nodes[walk.count], walk.nodes[walk.count + 1] = node.index, node.index + 1
                walk.count += 2
    return False


@subroutine
def _cut_shapes(pools: Pools, cutter: _Cutter) -> None:
    """Models and panes of glass, which are not among the map's surfaces."""
    geometry, mark = pools.ground.geometry, cutter.mark
    walk, unmoved = scratch(_Walk), scratch(Instance)
    unmoved.forward, unmoved.left, unmoved.up, unmoved.scale = Vec(1.0, 0.0, 0.0), Vec(0.0, 1.0, 0.0), UP, 1.0
    walk.count, walk.center, walk.reach = 1, mark.origin, cutter.reach
    while _next_leaf(geometry.nodes, walk):
        node, before, part = geometry.nodes[walk.leaf], mark.quad_count, NO_PART
        if node.shape == Shape.INSTANCE:
            part = geometry.instances[node.index].part
        elif node.shape == Shape.BRUSH:
            part = geometry.brushes[node.index].part
        # A mark goes with one part, so it must lie on no other.
        if part != NO_PART and (is_removed(pools.ground.removed, part) or NO_PART != mark.part != part):
            continue
        if node.shape == Shape.INSTANCE:
            _cut_instance(pools, cutter, geometry.instances[node.index])
        elif part != NO_PART:
            _cut_brush(pools, cutter, geometry.brushes[node.index], unmoved)
        if mark.quad_count > before and part != NO_PART:
            mark.part = part


@subroutine
def _turned(instance: Instance, vector: Vec) -> Vec:
    return instance.forward * vector.x + instance.left * vector.y + instance.up * vector.z


@subroutine
def _placed(instance: Instance, point: Vec) -> Vec:
    return instance.origin + _turned(instance, point) * instance.scale


@subroutine
def _cut_instance(pools: Pools, cutter: _Cutter, instance: Instance) -> None:
    geometry, walk = pools.ground.geometry, scratch(_Walk)
    gap = (cutter.mark.origin - instance.origin) / instance.scale
    walk.center = Vec(dot(gap, instance.forward), dot(gap, instance.left), dot(gap, instance.up))
    walk.count, walk.nodes[0], walk.reach = 1, instance.root, cutter.reach / instance.scale
    while _next_leaf(geometry.nodes, walk):
        node = geometry.nodes[walk.leaf]
        if node.shape == Shape.TRIANGLE:
            face = geometry.triangles[node.index]
            _cut_triangle(
                pools, cutter, _placed(instance, face.a), _placed(instance, face.b), _placed(instance, face.c)
            )
        elif node.shape == Shape.BRUSH:
            _cut_brush(pools, cutter, geometry.brushes[node.index], instance)


@subroutine
def _cut_triangle(pools: Pools, cutter: _Cutter, a: Vec, b: Vec, c: Vec) -> None:
    normal = unit(cross(c - a, b - a))
    if dot(normal, cutter.mark.normal) > _STEEPEST:
        cutter.corner_count, cutter.corners[0], cutter.corners[1], cutter.corners[2] = 3, a, b, c
        _keep_face(pools, cutter, normal)


@subroutine
def _cut_brush(pools: Pools, cutter: _Cutter, brush: Brush, instance: Instance) -> None:
    """The side that faces the mark, as a large square trimmed by the other sides."""
    planes, place = span(pools.ground.geometry.planes, brush.first_plane, brush.plane_count), cutter.place
    facing, best = -1, 0.95
    for row in range(len(planes)):
        agreement = dot(_turned(instance, planes[row].normal), place.forward)
        if agreement > best:
            facing, best = row, agreement
    if facing < 0:
        return
    normal = _turned(instance, planes[facing].normal)
    on_side = _placed(instance, planes[facing].normal * planes[facing].distance)
    cutter.corner_count = 4
    for corner in range(4):
        across = place.left * (1.0 if corner in (1, 2) else -1.0) + place.up * (1.0 if corner < 2 else -1.0)
        above = place.origin + across * (2.0 * cutter.mark.radius)
        cutter.corners[corner] = above - normal * dot(above - on_side, normal)
    for row in range(len(planes)):
        if row != facing:
            plane = planes[row]
            _trim(cutter, _turned(instance, plane.normal), _placed(instance, plane.normal * plane.distance))
    _keep_face(pools, cutter, normal)


@subroutine
def _trim(cutter: _Cutter, normal: Vec, through: Vec) -> None:
    """Keep what lies behind a plane."""
    kept = 0
    for corner in range(cutter.corner_count):
        here, there = cutter.corners[corner], cutter.corners[(corner + 1) % cutter.corner_count]
        height, next_height = dot(here - through, normal), dot(there - through, normal)
        if height <= 0.0 and kept < _MAX_CORNERS:
            cutter.spare[kept] = here
            kept += 1
        if height * next_height < 0.0 and kept < _MAX_CORNERS:
            cutter.spare[kept] = here + (there - here) * (height / (height - next_height))
            kept += 1
    cutter.corner_count = kept
    for corner in range(kept):
        cutter.corners[corner] = cutter.spare[corner]


@subroutine
def _keep_face(pools: Pools, cutter: _Cutter, normal: Vec) -> None:
    """Trim the corners to the mark's box, and store them as a fan of quads."""
    mark, place = cutter.mark, cutter.place
    for side in range(6):
        axis = (place.forward if side < 2 else place.left if side < 4 else place.up) * (1.0 - 2.0 * (side & 1))
        _trim(cutter, axis, place.origin + axis * (cutter.depth if side < 2 else mark.radius))
    for second in range(1, cutter.corner_count - 1, 2):
        if mark.quad_count == _MAX_QUADS:
            return
        quad = pools.mark_quads[pools.counts.mark_quads % MAX_MARK_QUADS]
        pools.counts.mark_quads += 1
        mark.quad_count += 1
        assign(quad, cutter.template)
        for corner in range(4):
            position = cutter.corners[min(second + corner - 1, cutter.corner_count - 1) if corner else 0]
            local = inward(place, position - place.origin) * (0.5 / mark.radius)
            quad.corners[corner] = position + normal * LIFT
            quad.uvs[corner][0], quad.uvs[corner][1] = 0.5 + local.y, 0.5 - local.z
