"""Many rays at once against plain triangles, for baking light."""

from typing import NamedTuple

import numpy as np

from iw4l_cache.kernels import kernel
from iw4l_cache.native.structs import Array, Struct, f32, flag, i32, u8
from iw4l_cache.native.vector import ZERO, Vec
from iw4l_cache.records.shapes import Layer, Shape, Triangle
from iw4l_cache.trace.contact import locate
from iw4l_cache.trace.sweep import Geometry, Option, sweep
from iw4l_cache.trace.tree import grow_tree, leaves


class _Landing(Struct):
    triangle: i32
    distance: f32
    u: f32
    v: f32
    front: flag


class Landings(NamedTuple):
    """A row for each ray. It lands at (1 - u - v) a + u b + v c of its triangle, which is -1 for a miss."""

    triangle: np.ndarray
    distance: np.ndarray
    u: np.ndarray
    v: np.ndarray
    front: np.ndarray  # Whether the triangle runs clockwise as the ray sees it.


class Soup:
    """Triangles, given as corners of shape (n, 3, 3), that stop rays from either side. Threads may share it."""

    def __init__(self, corners: np.ndarray) -> None:
        triangles = np.zeros(len(corners), Triangle.dtype)
        triangles["a"], triangles["b"], triangles["c"] = corners.transpose(1, 0, 2)
        nodes = grow_tree(leaves(Shape.TRIANGLE, 0, corners.min(axis=1), corners.max(axis=1), 1, Layer.WORLD))
        self._geometry = Geometry(nodes=nodes, triangles=triangles)

    def cast(self, origins: np.ndarray, directions: np.ndarray, reach: np.ndarray | float = 1e5) -> Landings:
        """The nearest triangle along each unit direction. The arguments are broadcast against each other."""
        return self._cast(origins, directions, reach, 0)

    def blocked(self, origins: np.ndarray, directions: np.ndarray, reach: np.ndarray | float = 1e5) -> np.ndarray:
        """Whether anything is in each ray's way, which is quicker to tell."""
        return self._cast(origins, directions, reach, Option.ANY_HIT).triangle >= 0

    def _cast(self, origins: np.ndarray, directions: np.ndarray, reach: np.ndarray | float, options: int) -> Landings:
        origins, moves = np.broadcast_arrays(origins, directions * np.asarray(reach, "f4")[..., None])
        rays = (Array.of(Vec, np.array(rows, "f4", order="C").reshape(-1, 3)) for rows in (origins, moves))
        found = np.zeros(origins.shape[:-1], _Landing.dtype)
        layers = Layer.WORLD | Option.EXACT | options
        _cast_rays(
            self._geometry, Array.of(u8, 0), next(rays), next(rays), layers, Array.of(_Landing, found.reshape(-1))
        )
        found["distance"] *= reach
        return Landings(*(found[field] for field in Landings._fields))


@kernel
def _cast_rays(
    geometry: Geometry, removed: Array[u8], origins: Array[Vec], moves: Array[Vec], layers: int, found: Array[_Landing]
) -> None:
    for ray in range(len(found)):
        hit = sweep(geometry, removed, origins[ray], origins[ray] + moves[ray], ZERO, 1, layers)
        landing = found[ray]
        landing.triangle, landing.distance = -1, hit.fraction
        if hit.fraction < 1.0:
            _, landing.u, landing.v, facing = locate(geometry.triangles[hit.row], origins[ray], moves[ray])
            landing.triangle, landing.front = hit.row, facing > 0.0
