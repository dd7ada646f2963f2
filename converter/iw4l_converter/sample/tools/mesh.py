"""Meshes as values: every operation returns a new one, and `+` joins them.

Units are inches, with Z up. Triangles run counter-clockwise here, and are turned when they are packed.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from iw4l_cache.space import axes_from_angles, normalized
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.paint import Colour, rgb

Point = Sequence[float] | np.ndarray
Points = Sequence[Point] | np.ndarray

# A vertex is one row of floats. Those of one chart lie side by side in a lightmap.
POSITION, NORMAL, UV, COLOUR = slice(0, 3), slice(3, 6), slice(6, 8), slice(8, 12)
TINT, ALPHA, CHART, BONES, WEIGHTS, COLUMNS = slice(8, 11), 11, 12, slice(13, 17), slice(17, 21), 21


def dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i->...", first, second)


@lru_cache(maxsize=512)
def turned_axes(yaw: float, pitch: float = 0, roll: float = 0) -> np.ndarray:
    """Right angles come out exact, so that walls along the axes stay so."""
    return axes_from_angles((pitch, yaw, roll)).round(12)


@dataclass(frozen=True, eq=False)
class Part:
    """Triangles of one finish."""

    finish: Finish
    vertices: np.ndarray
    triangles: np.ndarray

    @classmethod
    def of(
        cls, finish: Finish, positions: np.ndarray, normals: np.ndarray, uvs: np.ndarray, triangles: np.ndarray
    ) -> "Part":
        vertices = np.zeros((len(positions), COLUMNS), np.float32)
        vertices[:, POSITION], vertices[:, NORMAL], vertices[:, UV] = positions, normals, uvs
        vertices[:, TINT], vertices[:, ALPHA], vertices[:, WEIGHTS.start] = rgb(finish.tint), 1, 1
        return cls(finish, vertices, triangles.astype(np.int32))

    def corners(self) -> np.ndarray:
        return self.vertices[:, POSITION][self.triangles]

    def select(self, chosen: np.ndarray) -> "Part":
        """Some of the triangles, with only the vertices that they use."""
        used, corners = np.unique(self.triangles[chosen], return_inverse=True)
        return Part(self.finish, self.vertices[used], corners.reshape(-1, 3).astype(np.int32))


def weld(parts: Sequence[Part]) -> Part:
    """Several parts as one, under the first one's finish. Their charts stay apart."""
    counts = [len(part.vertices) for part in parts]
    starts = np.cumsum([0, *counts[:-1]])
    vertices = np.concatenate([part.vertices for part in parts])
    charts = np.maximum.reduceat(vertices[:, CHART], starts) + 1
    vertices[:, CHART] += np.repeat(np.cumsum(charts) - charts, counts)
    triangles = np.concatenate([part.triangles + start for part, start in zip(parts, starts, strict=True)])
    return Part(parts[0].finish, vertices, triangles.astype(np.int32))


def texture_gradients(vertices: np.ndarray, triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each triangle, how far the position moves with a step of 1 in u, and in v."""
    first, second = (vertices[triangles[:, k], :8] - vertices[triangles[:, 0], :8] for k in (1, 2))
    (u1, v1), (u2, v2) = first[:, UV].T[..., None], second[:, UV].T[..., None]
    area = u1 * v2 - u2 * v1
    scale = np.divide(1, area, out=np.zeros_like(area), where=np.abs(area) > 1e-12)
    first, second = first[:, POSITION], second[:, POSITION]
    return (first * v2 - second * v1) * scale, (second * u1 - first * u2) * scale


def sum_at(rows: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """Add each vector of `values` into its row, of `count`."""
    return np.stack([np.bincount(rows, column, count) for column in values.T], -1)


def tangents(vertices: np.ndarray, triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each vertex's direction of u, and the sign that makes normal x tangent the direction of v."""
    normals = vertices[:, NORMAL]
    along_u, along_v = (
        sum_at(triangles.ravel(), np.repeat(normalized(gradient), 3, 0), len(vertices))
        for gradient in texture_gradients(vertices, triangles)
    )
    along_u += (1.1e-4, 2.3e-4, 0.7e-4)  # Any direction will do where the texture does not move.
    tangent = normalized(along_u - normals * dot(along_u, normals)[:, None])
    return tangent, np.where(dot(np.cross(normals, tangent), along_v) < 0, -1, 1)


@dataclass(frozen=True, eq=False)
class Mesh:
    parts: tuple[Part, ...] = ()

    def __add__(self, other: "Mesh") -> "Mesh":
        return Mesh(self.parts + other.parts)

    def edited(self, columns: slice | int, change: Callable[[np.ndarray], np.ndarray | float]) -> "Mesh":
        """Replace some columns of the vertices by `change(vertices)`."""
        parts = tuple(Part(part.finish, part.vertices.copy(), part.triangles) for part in self.parts)
        for part in parts:
            part.vertices[:, columns] = change(part.vertices)
        return Mesh(parts)

    def transformed(self, matrix: np.ndarray) -> "Mesh":
        """`matrix` holds the new X, Y and Z axes as rows. It may stretch and mirror."""
        normals, order = np.linalg.inv(matrix).T, -1 if np.linalg.det(matrix) < 0 else 1
        moved = self.edited(
            slice(0, 6), lambda v: np.hstack([v[:, POSITION] @ matrix, normalized(v[:, NORMAL] @ normals)])
        )
        return Mesh(tuple(replace(part, triangles=part.triangles[:, ::order]) for part in moved.parts))

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> "Mesh":
        return self.edited(POSITION, lambda vertices: vertices[:, POSITION] + (x, y, z))

    def turned(self, yaw: float = 0, pitch: float = 0, roll: float = 0) -> "Mesh":
        return self.transformed(turned_axes(yaw, pitch, roll))

    def scaled(self, *factors: float) -> "Mesh":
        """By one factor, or by one for each axis."""
        return self.transformed(np.eye(3) * factors)

    def mirrored(self) -> "Mesh":
        """This mesh, and its twin on the other side of Y = 0."""
        return self + self.scaled(1, -1, 1)

    def inverted(self) -> "Mesh":
        """Facing the other way."""
        turned = self.edited(NORMAL, lambda vertices: -vertices[:, NORMAL])
        return Mesh(tuple(replace(part, triangles=part.triangles[:, ::-1]) for part in turned.parts))

    def two_sided(self) -> "Mesh":
        """With a back, a hair's breadth behind, so that a ray can tell which of the two it met."""
        return self + self.inverted().edited(POSITION, lambda v: v[:, POSITION] + v[:, NORMAL] * 0.1)

    def tinted(self, colour: Colour) -> "Mesh":
        """Multiplies the texture, in place of the finish's own tint."""
        return self.edited(TINT, lambda _: rgb(colour))

    def bound(self, bone: int) -> "Mesh":
        """Moves rigidly with that row of the skeleton."""
        return self.edited(slice(BONES.start, WEIGHTS.stop), lambda _: np.array([bone, 0, 0, 0, 1, 0, 0, 0]))

    def weighted(self, weigh: Callable[[np.ndarray], np.ndarray]) -> "Mesh":
        """`weigh` turns n positions into a table of n by bones. The four heaviest of each row are kept."""

        def heaviest(vertices: np.ndarray) -> np.ndarray:
            table = np.pad(weigh(vertices[:, POSITION]), ((0, 0), (0, 3)))
            bones = np.argsort(-table, axis=1, kind="stable")[:, :4]
            weights = np.take_along_axis(table, bones, 1)
            return np.hstack([bones * (weights > 0), weights / weights.sum(1, keepdims=True)])

        return self.edited(slice(BONES.start, WEIGHTS.stop), heaviest)

    def merged(self) -> "Mesh":
        """The same triangles in one part for each material."""
        groups: dict[str, list[Part]] = {}
        for part in self.parts:
            groups.setdefault(part.finish.name, []).append(part)
        return Mesh(tuple(weld(parts) for parts in groups.values()))

    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        positions = np.concatenate([part.vertices[:, POSITION] for part in self.parts])
        return positions.min(0), positions.max(0)


def join(meshes: Iterable[Mesh]) -> Mesh:
    return Mesh(tuple(part for mesh in meshes for part in mesh.parts))
