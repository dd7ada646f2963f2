"""A map's collision as traces want it: one tree of boxes over everything that can be hit.

    nodes ──▶ two nodes | a brush ──▶ planes | a triangle | an instance ──▶ the root of its model's own tree

The bake derives it from the collision, the static models and the entities. Node 0 is the root.
"""

from enum import IntEnum
from typing import Annotated

import numpy as np

from iw4l_cache.native.structs import Struct, f32, i32, u8, u32
from iw4l_cache.native.vector import Vec
from iw4l_cache.record import Asset, Rows, check_indices, check_spans, require, row_type

# A part is something that a match can take away: an entity's model, or a pane of glass.
MAX_PARTS = 8192
NO_PART = -1


class Layer(IntEnum):
    """Bits that choose what a trace sees."""

    WORLD = 1  # Brushes and terrain.
    BRUSH_MODELS = 2
    STATIC_MODELS = 4
    SCRIPT_MODELS = 8
    ALL = 15


WALL_LAYERS = Layer.WORLD | Layer.BRUSH_MODELS  # Models stop shots, but not players.


class Shape(IntEnum):
    NONE = 0
    BRANCH = 1
    BRUSH = 2
    TRIANGLE = 3
    INSTANCE = 4


class Node(Struct):
    mins: Vec
    maxs: Vec
    contents: u32  # Of everything below.
    index: i32  # The row of its shape; for a branch, the first of its two children.
    shape: u8
    layers: u8
    axis: u8  # Along which the first child lies lower.
    spare: u8


class Plane(Struct):
    normal: Vec
    distance: f32
    surface_flags: u32


class Brush(Struct):
    first_plane: i32
    plane_count: i32
    part: i32


class Triangle(Struct):
    """Clockwise, seen from the front."""

    a: Vec
    b: Vec
    c: Vec
    surface_flags: u32


class Instance(Struct):
    """A model in its place: world = origin + scale * (x * forward + y * left + z * up)."""

    origin: Vec
    forward: Vec
    left: Vec
    up: Vec
    scale: f32
    root: i32
    part: i32


for _row in Node, Plane, Brush, Triangle, Instance:
    row_type(f"shape_{_row.__name__.lower()}", **{name: _row.dtype[name] for name in _row.FIELDS})


class Shapes(Asset):
    """Entity number N is part N, and pane number N is part `first_pane` + N."""

    TYPE = "shapes"
    nodes: Annotated[np.ndarray, Rows(Node.dtype)]
    planes: Annotated[np.ndarray, Rows(Plane.dtype)]
    brushes: Annotated[np.ndarray, Rows(Brush.dtype)]
    triangles: Annotated[np.ndarray, Rows(Triangle.dtype)]
    instances: Annotated[np.ndarray, Rows(Instance.dtype)]
    first_pane: int = 0

    def check(self) -> None:
        shapes, indices = self.nodes["shape"], self.nodes["index"]
        require(len(shapes) and 0 <= self.first_pane <= MAX_PARTS, "it has no root, or too many parts")
        check_indices("shapes", shapes, len(Shape))
        branches = np.flatnonzero(shapes == Shape.BRANCH)
        require((indices[branches] > branches).all(), "a node comes before its parent")
        check_indices("children", indices[branches], len(shapes) - 1)
        check_indices("axes", self.nodes["axis"], 3)
        check_indices("brushes", indices[shapes == Shape.BRUSH], len(self.brushes))
        check_indices("triangles", indices[shapes == Shape.TRIANGLE], len(self.triangles))
        check_indices("instances", indices[shapes == Shape.INSTANCE], len(self.instances))
        check_indices("roots", self.instances["root"], len(shapes))
        check_spans("planes", self.brushes["first_plane"], self.brushes["plane_count"], len(self.planes))
        for table in self.brushes, self.instances:
            check_indices("parts", table["part"], MAX_PARTS, optional=True)
