"""A map's navigation as it stands in one world, and finding oneself on it."""

import math
from enum import IntEnum

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, dot, flat, length, unit
from iw4l_cache.native.structs import Array, Struct, f32, i32, u8
from iw4l_cache.native.vector import ZERO, Vec
from iw4l_cache.records.navigation import CELL, Link, Way

NOWHERE = -1
_HEIGHT_WEIGHT = 2.0  # Another floor is farther away than it looks.
_ALONG = 0.6  # A cosine.


class Mark(IntEnum):
    """Bits, of a spot."""

    HAS_EXIT = 1
    HOME = 2  # It can be reached from the bulk of the map, and left again.
    CLEARING = 4  # One can walk a cell from it in any direction.


class Chart(Struct):
    corner: Vec
    width: i32
    columns: Array[i32]
    spots: Array[Vec]
    exits: Array[i32]
    links: Array[Link]
    costs: Array[f32]  # By link, in inches of walking. 0 closes it.
    marks: Array[u8]
    # Spots worth going to: for each site those inside it, and last those of the whole map.
    haunts: Array[i32]
    first_haunts: Array[i32]


@subroutine
def locate(chart: Chart, point: Vec, mark: int, cells: int) -> int:
    """The nearest spot that has a mark, up to so many cells away, or NOWHERE."""
    place, depth = (point - chart.corner) / CELL, (len(chart.columns) - 1) // chart.width
    if math.isnan(place.x + place.y):  # No clamp would keep it within the grid.
        return NOWHERE
    west, east = int(clamp(place.x - cells, 0, chart.width)), int(clamp(place.x + cells + 1, 0, chart.width))
    best, nearest = NOWHERE, 1e9
    for y in range(int(clamp(place.y - cells, 0, depth)), int(clamp(place.y + cells + 1, 0, depth))):
        for spot in range(chart.columns[y * chart.width + west], chart.columns[y * chart.width + east]):
            offset = chart.spots[spot] - point
            distance = length(flat(offset)) + abs(offset.z) * _HEIGHT_WEIGHT
            if distance < nearest and chart.marks[spot] & mark:
                best, nearest = spot, distance
    return best


@subroutine
def safe_step(chart: Chart, origin: Vec, direction: Vec) -> Vec:
    """The way nearest to a direction that leads over no edge and into no wall or harm, or ZERO."""
    here = locate(chart, origin, Mark.HAS_EXIT, 1)
    if here == NOWHERE or chart.marks[here] & Mark.CLEARING:
        return direction
    best, closest = ZERO, _ALONG
    for row in range(chart.exits[here], chart.exits[here + 1]):
        way = unit(flat(chart.spots[chart.links[row].end] - origin))
        if chart.costs[row] and chart.links[row].way == Way.WALK and dot(way, direction) > closest:
            best, closest = way, dot(way, direction)
    return best
