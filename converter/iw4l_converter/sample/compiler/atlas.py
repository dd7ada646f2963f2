"""Gives each chart its rectangle in the lightmaps, and finds the point that each texel stands for.

The pages are handled as one tall picture. A chart's edges run through the middles of its outermost
texels, so that filtering never reaches a neighbour and no gutter is needed.
"""

from typing import NamedTuple

import numpy as np

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_converter.sample.compiler.faces import Faces
from iw4l_converter.sample.tools.finish import Look
from iw4l_converter.sample.tools.mesh import UV, dot, sum_at, texture_gradients

PAGE = 512
RESERVED_ROWS = 2  # Row 0 of each page holds the lamps' falloff.
LIFT = 0.3  # Inches between a surface and where its rays start.
_REACH = 0.76  # A texel takes a triangle that passes within this many texels of its middle.


class Texels(NamedTuple):
    """The texels in use. `place` counts through the tall picture, row by row."""

    place: np.ndarray
    triangle: np.ndarray
    position: np.ndarray
    frame: np.ndarray


class Atlas:
    def __init__(self, faces: Faces, texel_size: float) -> None:
        self.faces = faces
        self.texel_size = texel_size
        self.mapped = ~faces.looking(Look.SKY, Look.EMISSIVE)
        charts = faces.chart.max() + 1
        chart = np.zeros(len(faces.vertices), int)
        chart[faces.triangles] = faces.chart[:, None]

        uvs = faces.vertices[:, UV].astype(float)
        low, high = np.full((charts, 2), np.inf), np.full((charts, 2), -np.inf)
        np.minimum.at(low, chart, uvs)
        np.maximum.at(high, chart, uvs)
        stretch = np.linalg.norm(texture_gradients(faces.vertices, faces.triangles), axis=2).T
        stretch /= (faces.coarseness * texel_size)[:, None]
        wanted = (high - low) * sum_at(faces.chart, stretch, charts) / np.bincount(faces.chart)[:, None]
        sizes = np.clip(np.rint(wanted).astype(int) + 1, 2, PAGE - RESERVED_ROWS)
        sizes[faces.chart[~self.mapped]] = 1

        corners = pack(sizes)
        self.pages = int(corners[:, 1].max()) // PAGE + 1
        across = (uvs - low[chart]) / np.maximum(high - low, 1e-9)[chart]
        self.coordinates = corners[chart] + 0.5 + across * (sizes[chart] - 1)  # Of each vertex, in texels.
        self.page = np.where(self.mapped, corners[faces.chart, 1] // PAGE, -1)  # Of each triangle.

    def texels(self, fineness: int) -> Texels:
        """`fineness` is 1 for the secondary lightmaps, and more for the primary."""
        shape = self.pages * PAGE * fineness, PAGE * fineness
        owners, weights = np.full(shape, -1, np.int32), np.zeros((*shape, 3), np.float32)
        mapped = np.flatnonzero(self.mapped)
        corners = self.coordinates[self.faces.triangles[mapped]] * fineness
        _rasterise(corners, _REACH * fineness, owners, weights, np.full(shape, np.inf))
        place = np.flatnonzero(owners >= 0)
        triangle = mapped[owners.ravel()[place]]
        position, frame = self.faces.frames_at(triangle, weights.reshape(-1, 3)[place])
        inward = self.faces.middle.take(triangle, 0) - position  # Off the wall that meets this edge.
        inward /= np.sqrt(dot(inward, inward) + 1e-6)[:, None]
        return Texels(place, triangle, position + (frame[:, 2] + inward) * LIFT, frame)


def pack(sizes: np.ndarray) -> np.ndarray:
    """The top left corner of each (width, height), on shelves from the tallest down."""
    order = np.lexsort((-sizes[:, 0], -sizes[:, 1]))
    ends = np.cumsum(sizes[order, 0])
    corners, first = np.zeros_like(sizes), 0
    filled: list[int] = []  # Rows used in each page.
    while first < len(order):
        start, height = ends[first - 1] if first else 0, sizes[order[first], 1]
        last = int(np.searchsorted(ends, start + PAGE, "right"))
        page = next((page for page, rows in enumerate(filled) if rows + height <= PAGE), len(filled))
        filled += [RESERVED_ROWS] * (page == len(filled))
        shelf = order[first:last]
        corners[shelf, 0] = ends[first:last] - sizes[shelf, 0] - start
        corners[shelf, 1] = page * PAGE + filled[page]
        filled[page] += height
        first = last
    return corners


@kernel
def _rasterise(corners: np.ndarray, reach: float, owners: np.ndarray, weights: np.ndarray, gaps: np.ndarray) -> None:
    """Each texel takes the nearest point of the nearest triangle."""
    for triangle in range(len(corners)):
        points = corners[triangle]
        left, right = _covered(points[0, 0], points[1, 0], points[2, 0], reach)
        top, bottom = _covered(points[0, 1], points[1, 1], points[2, 1], reach)
        for y in range(top, bottom):
            for x in range(left, right):
                gap, second, third = _nearest(points, x + 0.5, y + 0.5)
                if gap < gaps[y, x] and gap <= 2 * reach * reach:
                    gaps[y, x], owners[y, x] = gap, triangle
                    weights[y, x, 0], weights[y, x, 1], weights[y, x, 2] = 1 - second - third, second, third


@subroutine
def _covered(a: float, b: float, c: float, reach: float) -> tuple[int, int]:
    return int(min(a, b, c) - reach / 2), int(max(a, b, c) + reach / 2) + 1


@subroutine
def _nearest(points: np.ndarray, x: float, y: float) -> tuple[float, float, float]:
    """The squared distance to a triangle, and the weights of its second and third corner at that place."""
    ax, ay = points[0, 0], points[0, 1]
    bx, by, cx, cy = points[1, 0] - ax, points[1, 1] - ay, points[2, 0] - ax, points[2, 1] - ay
    area = bx * cy - by * cx
    second, third = ((x - ax) * cy - (y - ay) * cx) / area, (bx * (y - ay) - by * (x - ax)) / area
    if second >= 0 and third >= 0 and second + third <= 1:
        return 0.0, second, third
    best = np.inf
    for start in range(3):
        end = (start + 1) % 3
        dx, dy = points[end, 0] - points[start, 0], points[end, 1] - points[start, 1]
        px, py = x - points[start, 0], y - points[start, 1]
        along = min(max((px * dx + py * dy) / (dx * dx + dy * dy + 1e-12), 0.0), 1.0)
        gap = (px - along * dx) ** 2 + (py - along * dy) ** 2
        if gap < best:
            best = gap
            second = along * (end == 1) + (1 - along) * (start == 1)
            third = along * (end == 2) + (1 - along) * (start == 2)
    return best, second, third
