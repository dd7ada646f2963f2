"""Walls with openings, along any line."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from iw4l_converter.sample.tools.brush import Brush, block, extrusion
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import UV, Mesh, Point, turned_axes
from iw4l_converter.sample.tools.models import Box
from iw4l_converter.sample.tools.shapes import Y, card

THICKNESS = 16
ARCH_STEPS = 8
DECAL_LIFT = 0.15


class Opening(NamedTuple):
    """`at` is its middle, along the wall. Heights count from the wall's foot."""

    at: float
    width: float
    bottom: float
    top: float
    arched: bool = False
    glazed: bool = False

    @property
    def left(self) -> float:
        return self.at - self.width / 2

    @property
    def right(self) -> float:
        return self.at + self.width / 2

    @property
    def spring(self) -> float:
        """Where its sides end."""
        return max(self.top - self.width * 0.56 * self.arched, self.bottom)

    def head(self) -> list[tuple[float, float]]:
        """Its upper edge from left to right. Arches come to a slight point."""
        turn = np.linspace(0, np.pi, ARCH_STEPS + 1 if self.arched else 2)
        rise = np.sin(turn) * 0.86 + (1 - np.abs(np.cos(turn))) * 0.14
        points = np.column_stack(
            [self.at - np.cos(turn) * self.width / 2, self.spring + rise * (self.top - self.spring)]
        )
        return [(along, height) for along, height in points.round(2).tolist()]


class Facade:
    """A line on the plan, drawn from left to right as seen from outside.

    Its own space runs along the line, into the wall, and up.
    """

    def __init__(self, start: Point, end: Point, z: float = 0) -> None:
        run = end[0] - start[0], end[1] - start[1]
        self.origin = np.array([start[0], start[1], z], float)
        self.length = float(np.hypot(*run))
        self.yaw = float(np.degrees(np.arctan2(run[1], run[0])))
        self.outward = self.yaw - 90
        self.axes = turned_axes(self.yaw)

    @classmethod
    def around(cls, mins: Point, maxs: Point, z: float = 0) -> list["Facade"]:
        """The south, east, north and west sides of a rectangle."""
        corners = [(mins[0], mins[1]), (maxs[0], mins[1]), (maxs[0], maxs[1]), (mins[0], maxs[1])]
        return [cls(start, end, z) for start, end in pairwise([*corners, corners[0]])]

    def point(self, along: float, inward: float, up: float) -> np.ndarray:
        return self.origin + np.array([along, inward, up]) @ self.axes

    def box(self, mins: Point, maxs: Point) -> Box:
        corners = np.array([self.point(*mins), self.point(*maxs)])
        return corners.min(0), corners.max(0)

    def put(self, brush: Brush) -> Brush:
        return brush.placed(self.origin, self.axes)

    def block(self, mins: Point, maxs: Point) -> Brush:
        return self.put(block(mins, maxs))

    def mesh(self, mesh: Mesh) -> Mesh:
        return mesh.transformed(self.axes).moved(*self.origin)

    def stretches(self, openings: Sequence[Opening]) -> list[tuple[float, float]]:
        """The runs of wall between the openings."""
        edges = [0, *(edge for opening in sorted(openings) for edge in (opening.left, opening.right)), self.length]
        return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if end > start]

    def wall(
        self,
        height: float,
        openings: Sequence[Opening] = (),
        *,
        foot: float = 0,
        depth: tuple[float, float] = (0, THICKNESS),
        mitred: bool = False,
    ) -> list[Brush]:
        """`foot` is where it starts, at or below its line. Mitred walls meet each other at right angles."""
        brushes = [extrusion(outline, Y, *depth) for outline in self._outlines(height, openings, foot)]
        return [self.put(self._mitre(brush) if mitred else brush) for brush in brushes]

    def _outlines(self, height: float, openings: Sequence[Opening], foot: float) -> Iterator[list[tuple[float, float]]]:
        for start, end in self.stretches(openings):
            yield [(start, foot), (end, foot), (end, height), (start, height)]
        for opening in openings:
            if opening.bottom > foot:
                yield [
                    (opening.left, foot),
                    (opening.right, foot),
                    (opening.right, opening.bottom),
                    (opening.left, opening.bottom),
                ]
            for first, second in pairwise(opening.head() if opening.top < height else ()):
                yield [first, second, (second[0], height), (first[0], height)]

    def _mitre(self, brush: Brush) -> Brush:
        ends = {0: 1, self.length: -1}
        return Brush(
            [[(along + ends.get(along, 0) * inward, inward, up) for along, inward, up in face] for face in brush.faces]
        )

    def decal(
        self,
        finish: Finish,
        along: tuple[float, float],
        up: tuple[float, float],
        *,
        tiled: bool = False,
        inward: float = 0,
    ) -> Mesh:
        width = along[1] - along[0]
        corner = self.point(along[0], inward - DECAL_LIFT, up[0])
        decal = card(
            finish, corner, self.axes[0] * width, (0, 0, up[1] - up[0]), repeats=width / finish.span if tiled else 1
        )
        if not tiled:
            return decal
        # Short of the texture's edges, where the top would wrap around to the bottom.
        return decal.edited(
            UV, lambda vertices: vertices[:, UV] * (1, 0.96) + (corner @ self.axes[0] / finish.span, 0.02)
        )
