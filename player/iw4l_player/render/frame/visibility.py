"""Finds what the eye can see: cells through their portals, then boxes within what is left of the picture."""

import math
from typing import Annotated

import numpy as np
from numpy import float32 as single

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import dot, magnitudes
from iw4l_cache.native.structs import Array, Struct, f32, i32, scratch, span, u32
from iw4l_cache.native.vector import Vec
from iw4l_cache.records.world import NO_CELL
from iw4l_player.render.frame.library import Row
from iw4l_player.render.frame.site import CLUSTER_SIZE, Box, Cluster, Portal, Site, Use
from iw4l_player.render.frame.tables import Frame, View, ViewNumber
from iw4l_player.render.frame.views import NEAR, eye_of, holds, look_through, whole_window, xyz

MARKS_IN_A_WORD = 32
_OUTSIDE = -1
_SHUT = Row(math.inf, math.inf, -math.inf, -math.inf)
_IN_FRONT = 0.01
_SLACK = 1.0  # A portal's plane and its corners may disagree by this much.


class _Depths(Struct):
    depths: Annotated[Array[f32], CLUSTER_SIZE]  # Below zero for a member that lies wholly outside a plane.


@subroutine
def cell_at(site: Site, point: Vec) -> int:
    if len(site.nodes) == 0:
        return 0 if len(site.cells) else NO_CELL
    child = 0
    while child >= 0:
        node = site.nodes[child]
        child = node.front if dot(xyz(node.plane), point) > node.plane.w else node.back
    return -2 - child


@subroutine
def find_seen(frame: Frame) -> Array[i32]:
    """Rows of the site's boxes, in order. They are good until the next search."""
    site, view = frame.site, frame.views[ViewNumber.EYE]
    start = cell_at(site, eye_of(frame)) if len(site.cells) > 1 and frame.options.culling else NO_CELL
    first = 0 if start == NO_CELL else site.first_roomless
    _mark(frame, view, span(site.clusters, first, len(site.clusters) - first))
    if start != NO_CELL:
        _flood(frame, start)
        through = scratch(View)
        for cell in site.cells:
            if cell.window.x < cell.window.z:
                look_through(frame, through, cell.window)
                _mark(frame, through, span(site.clusters, cell.first_cluster, cell.cluster_count))
    return _collect(frame, view, Use.SEEN)


@subroutine
def find_casters(frame: Frame, number: int) -> Array[i32]:
    view = frame.views[number]
    _mark(frame, view, frame.site.clusters)
    return _collect(frame, view, Use.SUN_CASTER if number < ViewNumber.FIRST_SPOT else Use.SPOT_CASTER)


@subroutine
def _mark(frame: Frame, view: View, clusters: Array[Cluster]) -> None:
    site, marks, depths = frame.site, frame.marks, scratch(_Depths).depths
    planes = span(view.planes, 0, view.plane_count * frame.options.culling)
    for cluster in clusters:
        cutting, first, count = _cutting(planes, cluster.box), cluster.first_member, cluster.member_count
        if cutting == _OUTSIDE:
            continue
        for index in range(CLUSTER_SIZE):
            depths[index] = 0.0
        while cutting:
            _reach_past(planes[_lowest_bit(cutting)], site, first, span(depths, 0, count))
            cutting &= cutting - 1
        members = span(site.members, first, count)
        for index in range(count):
            _set_mark(marks, members[index], depths[index] >= 0.0)


@subroutine
def _cutting(planes: Array[Row], box: Box) -> int:
    """A bit for each plane that passes through the box, or _OUTSIDE."""
    center, half, bits = box.center, box.half, 0
    for index in range(len(planes)):
        plane = planes[index]
        inside, reach = dot(xyz(plane), center) + plane.w, dot(magnitudes(xyz(plane)), half)
        if inside < -reach:
            return _OUTSIDE
        bits |= (inside < reach) << index
    return bits


@subroutine
def _reach_past(plane: Row, site: Site, first: int, depths: Array[f32]) -> None:
    """In single precision and without a branch, which lets the compiler take eight or more boxes at a step."""
    x, y, z, w = single(plane.x), single(plane.y), single(plane.z), single(plane.w)
    boxes, stride = span(site.member_boxes, first, len(site.member_boxes) - first), len(site.members)
    for at in range(len(depths)):
        middle = x * single(boxes[at]) + y * single(boxes[at + stride]) + z * single(boxes[at + 2 * stride])
        reach = abs(x) * single(boxes[at + 3 * stride]) + abs(y) * single(boxes[at + 4 * stride])
        depth, least = middle + w + reach + abs(z) * single(boxes[at + 5 * stride]), single(depths[at])
        depths[at] = float(depth if depth < least else least)


@subroutine
def _set_mark(marks: Array[u32], row: int, wanted: bool) -> None:
    marks[row // MARKS_IN_A_WORD] |= wanted << row % MARKS_IN_A_WORD


@subroutine
def _collect(frame: Frame, view: View, use: int) -> Array[i32]:
    site, marks, found, count = frame.site, frame.marks, frame.found, 0
    fixed, uses = site.surface_count + site.static_count, site.uses
    for row in range(fixed, fixed + frame.placed_count):
        _set_mark(marks, row, not frame.options.culling or holds(view, site.boxes[row]))
    for word in range(len(marks)):
        bits, marks[word] = marks[word], 0
        while bits:
            row = word * MARKS_IN_A_WORD + _lowest_bit(bits)
            found[count] = row
            count += uses[row] & use != 0
            bits &= bits - 1
    return span(found, 0, count)


@subroutine
def _lowest_bit(bits: int) -> int:
    """Its number, read off the exponent of its value."""
    return (int(single(bits & -bits).view(np.int32)) >> 23) - 127


@subroutine
def _flood(frame: Frame, start: int) -> None:
    """Give each cell a rectangle around all that it is seen through. Rectangles only grow, so this ends."""
    site, pending = frame.site, frame.pending_cells
    for cell in site.cells:
        cell.window, cell.waiting = _SHUT, False
    site.cells[start].window = whole_window(frame)
    pending[0], waiting = start, 1
    while waiting:
        waiting -= 1
        cell = site.cells[pending[waiting]]
        cell.waiting = False
        for portal in span(site.portals, cell.first_portal, cell.portal_count):
            seen, beyond = _narrow(frame, portal, cell.window), site.cells[portal.cell]
            if not (seen.x < seen.z and seen.y < seen.w):
                continue
            old = beyond.window
            beyond.window = Row(min(old.x, seen.x), min(old.y, seen.y), max(old.z, seen.z), max(old.w, seen.w))
            new = beyond.window
            if not beyond.waiting and (new.x < old.x or new.y < old.y or new.z > old.z or new.w > old.w):
                pending[waiting], beyond.waiting = portal.cell, True
                waiting += 1


@subroutine
def _narrow(frame: Frame, portal: Portal, window: Row) -> Row:
    eye = eye_of(frame)
    past = dot(xyz(portal.plane), eye) - portal.plane.w
    # The near plane cuts a hole in a wall that the eye almost touches, so the portal's frame hides nothing.
    if abs(past) < _SLACK + NEAR * math.sqrt(1.0 + frame.slope_x**2 + frame.slope_y**2):
        return window
    if past > 0.0 or portal.corner_count == 0:
        return _SHUT
    corners, bounds = span(frame.site.corners, portal.first_corner, portal.corner_count), _SHUT
    last = _in_view(frame, corners[len(corners) - 1] - eye)
    for corner in corners:
        point = _in_view(frame, corner - eye)
        if (point.z > _IN_FRONT) != (last.z > _IN_FRONT):
            bounds = _including(bounds, last + (point - last) * ((_IN_FRONT - last.z) / (point.z - last.z)))
        if point.z > _IN_FRONT:
            bounds = _including(bounds, point)
        last = point
    return Row(max(bounds.x, window.x), max(bounds.y, window.y), min(bounds.z, window.z), min(bounds.w, window.w))


@subroutine
def _in_view(frame: Frame, offset: Vec) -> Vec:
    return Vec(dot(offset, frame.right), dot(offset, frame.up), dot(offset, frame.forward))


@subroutine
def _including(bounds: Row, point: Vec) -> Row:
    x, y = point.x / point.z, point.y / point.z
    return Row(min(bounds.x, x), min(bounds.y, y), max(bounds.z, x), max(bounds.w, y))
