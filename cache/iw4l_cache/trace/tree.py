"""Builds a tree of boxes, split where the halves have the least surface for what they hold."""

from typing import Annotated

import numpy as np

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import highest, lowest
from iw4l_cache.native.structs import Array, Struct, assign, f64, i32, scratch, span
from iw4l_cache.native.vector import Vec
from iw4l_cache.records.shapes import WALL_LAYERS, Node, Shape

MAX_DEPTH = 64
_HALVING_DEPTH = 36  # From here on runs are simply halved, which keeps any tree within MAX_DEPTH.
_BINS = 12
_FAR = Vec(1e30, 1e30, 1e30)


class _Run(Struct):
    """The leaves under a node."""

    first: i32
    count: i32
    depth: i32


class _Bin(Struct):
    mins: Vec
    maxs: Vec
    count: i32
    cost_above: f64


class _Bins(Struct):
    bins: Annotated[Array[_Bin], _BINS]


def leaves(
    shape: Shape, first: int, mins: np.ndarray, maxs: np.ndarray, contents: object, layers: object
) -> np.ndarray:
    """A node for each of a run of shapes."""
    nodes = np.zeros(len(mins), Node.dtype)
    nodes["mins"], nodes["maxs"], nodes["contents"], nodes["layers"] = mins, maxs, contents, layers
    nodes["shape"], nodes["index"] = shape, first + np.arange(len(mins))
    return nodes


def grow_tree(shapes: np.ndarray, base: int = 0) -> np.ndarray:
    """The tree over these leaves, root first, to be stored from row `base` on."""
    usable = np.isfinite(shapes["mins"] + shapes["maxs"]).all(axis=1)
    shapes = shapes[usable & (shapes["mins"] <= shapes["maxs"]).all(axis=1)]
    nodes = np.zeros(max(2 * len(shapes) - 1, 1), Node.dtype)
    if len(shapes):
        is_wall = shapes["layers"] & WALL_LAYERS != 0
        walls_first = Array.of(Node, np.concatenate([shapes[is_wall], shapes[~is_wall]]))
        _grow(walls_first, Array.of(Node, nodes), Array.of(_Run, len(nodes)), int(is_wall.sum()))
    nodes["index"][nodes["shape"] == Shape.BRANCH] += base
    return nodes


@kernel
def _grow(shapes: Array[Node], nodes: Array[Node], runs: Array[_Run], walls: int) -> None:
    """The first `walls` shapes are those that stop players."""
    runs[0].count = len(shapes)
    made = 1
    for row in range(len(nodes)):
        run, node = runs[row], nodes[row]
        if run.count == 1:
            nodes[row] = shapes[run.first]
            continue
        if row == 0 and 0 < walls < run.count:
            lower = walls  # Players pass through models, so their moves can skip the whole other side.
        else:
            lower = _divide(span(shapes, run.first, run.count), node) if run.depth < _HALVING_DEPTH else 0
        if lower == 0 or lower == run.count:
            lower = run.count // 2
        node.shape, node.index = Shape.BRANCH, made
        low, high = runs[made], runs[made + 1]
        low.first, low.count, low.depth = run.first, lower, run.depth + 1
        high.first, high.count, high.depth = run.first + lower, run.count - lower, run.depth + 1
        made += 2
    for row in range(len(nodes) - 1, -1, -1):
        node = nodes[row]
        if node.shape == Shape.BRANCH:
            a, b = nodes[node.index], nodes[node.index + 1]
            node.mins, node.maxs = lowest(a.mins, b.mins), highest(a.maxs, b.maxs)
            node.contents, node.layers = a.contents | b.contents, a.layers | b.layers


@subroutine
def _divide(shapes: Array[Node], node: Node) -> int:
    """Move the shapes below the best dividing plane to the front, and count them."""
    low, high = _FAR, -_FAR
    for shape in shapes:
        low, high = lowest(low, shape.mins + shape.maxs), highest(high, shape.mins + shape.maxs)
    best, boundary = 1e300, 0.0
    for axis in range(3):
        width = (high[axis] - low[axis]) / _BINS
        if width > 0.0:
            cost, bins_below = _cheapest_cut(shapes, axis, low[axis], width)
            if cost < best:
                best, boundary, node.axis = cost, low[axis] + width * bins_below, axis
    lower, held = 0, scratch(Node)
    for row in range(len(shapes)):
        if (shapes[row].mins + shapes[row].maxs)[node.axis] < boundary:
            assign(held, shapes[row])
            shapes[row] = shapes[lower]
            shapes[lower] = held
            lower += 1
    return lower


@subroutine
def _cheapest_cut(shapes: Array[Node], axis: int, start: float, width: float) -> tuple[float, int]:
    bins = scratch(_Bins).bins
    for shape in shapes:
        place = int(((shape.mins + shape.maxs)[axis] - start) / width)
        _absorb(bins[place if place < _BINS else _BINS - 1], shape.mins, shape.maxs, 1)
    above, below = scratch(_Bin), scratch(_Bin)
    for place in range(_BINS - 1, 0, -1):
        bins[place].cost_above = _absorb(above, bins[place].mins, bins[place].maxs, bins[place].count)
    best, cut = 1e300, 1
    for place in range(1, _BINS):
        last = bins[place - 1]
        cost = _absorb(below, last.mins, last.maxs, last.count) + bins[place].cost_above
        if cost < best:
            best, cut = cost, place
    return best, cut


@subroutine
def _absorb(total: _Bin, mins: Vec, maxs: Vec, count: int) -> float:
    """Add shapes to a bin, and return its area times its count."""
    if total.count == 0:
        total.mins, total.maxs = mins, maxs
    elif count:
        total.mins, total.maxs = lowest(total.mins, mins), highest(total.maxs, maxs)
    total.count += count
    size = total.maxs - total.mins
    return (size.x * size.y + size.y * size.z + size.z * size.x) * total.count
