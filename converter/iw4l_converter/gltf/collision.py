"""What things collide with, as meshes: brushes by what they stop, terrain, and the triangles of props."""

import numpy as np

from iw4l_cache.records.collision import Collision, Contents
from iw4l_cache.records.model import Model
from iw4l_cache.space import BOX_NORMALS, normalized
from iw4l_cache.spans import span_rows
from iw4l_converter.gltf.export import Export
from iw4l_converter.gltf.materials import Look
from iw4l_converter.gltf.parts import loose_triangles
from iw4l_converter.gltf.units import finite

# A brush goes under the first name whose contents it has. Those of the sky would only box the map in.
_CLASSES = {
    "solid": (Contents.SOLID, (0.5, 0.5, 0.5)),
    "glass": (Contents.GLASS, (0.4, 0.8, 0.9)),
    "water": (Contents.WATER, (0.0, 0.2, 0.9)),
    "player_clip": (Contents.PLAYER_CLIP, (0.9, 0.1, 0.6)),
    "shot_clip": (Contents.SHOT_CLIP | Contents.MISSILE_CLIP, (0.9, 0.4, 0.0)),
    "mantle": (Contents.MANTLE, (0.9, 0.9, 0.0)),
    "other": (0xFFFFFFFF ^ Contents.SKY ^ Contents.DETAIL ^ Contents.STRUCTURAL, (0.5, 0.2, 0.9)),
}
_COLORS = {name: color for name, (_, color) in _CLASSES.items()} | {
    "terrain": (0.2, 0.7, 0.2),
    "model": (0.8, 0.2, 0.1),
}
_OPACITY = 0.5

_TOLERANCE = 0.01  # Inches.
_PARALLEL = 1e-5
_MOST_SIDES = 200
_BATCH = 1 << 21  # Triples of planes.


class CollisionMeshes:
    def __init__(self, export: Export, collision: Collision) -> None:
        self._export, self._collision = export, collision
        self._looks: dict[str, Look] = {}
        self._models: dict[str, int | None] = {}

    def of_submodel(self, submodel: int) -> dict[str, int]:
        """Meshes by name."""
        collision = self._collision
        brushes = collision.brushes[collision.brushes["submodel"] == submodel]
        if (intricate := brushes["side_count"] > _MOST_SIDES).any():
            self._export.remarks.append(f"Left out {intricate.sum():,} brushes of over {_MOST_SIDES} sides.")
        brushes, corners = brushes[~intricate], {}
        for name, (contents, _) in _CLASSES.items():
            inside = brushes["contents"] & np.uint32(contents) != 0
            corners[name], brushes = brush_triangles(brushes[inside], collision.sides), brushes[~inside]
        terrain = collision.triangles[collision.triangles["submodel"] == submodel]
        corners["terrain"] = collision.vertices[terrain["vertices"]]
        meshes = {f"collision_{name}": self._mesh(name, name, each) for name, each in corners.items()}
        return {name: mesh for name, mesh in meshes.items() if mesh is not None}

    def of_model(self, model: Model) -> int | None:
        if model.name not in self._models:
            self._models[model.name] = self._mesh("model", model.name, model.collision_triangles)
        return self._models[model.name]

    def _mesh(self, kind: str, name: str, corners: np.ndarray) -> int | None:
        if not len(corners):
            return None
        if kind not in self._looks:
            self._looks[kind] = self._export.materials.plain(f"collision_{kind}", (*_COLORS[kind], _OPACITY))
        return self._export.meshes.add_dressed(
            f"collision_{name}", [(loose_triangles(kind, [corners]), self._looks[kind])]
        )


def brush_triangles(brushes: np.ndarray, sides: np.ndarray) -> np.ndarray:
    """The faces of convex solids as (n, 3, 3) corners, clockwise from outside."""
    found = [np.zeros((0, 3, 3))]
    for count in np.unique(brushes["side_count"]).tolist():
        alike = brushes[brushes["side_count"] == count]
        planes = np.empty((len(alike), 6 + count, 4))
        planes[:, :6, :3], planes[:, :6, 3] = BOX_NORMALS, np.hstack([-alike["mins"], alike["maxs"]])
        rows = span_rows(alike["first_side"], alike["side_count"])
        planes[:, 6:] = sides["plane"][rows].reshape(len(alike), count, 4)
        step = max(_BATCH // (6 + count) ** 3, 1)
        found += [_faces(finite(planes[first : first + step])) for first in range(0, len(alike), step)]
    return np.concatenate(found)


def _faces(planes: np.ndarray) -> np.ndarray:
    """Two planes meet in a line, and what the others leave of it is an edge. A face is a fan of its edges."""
    normals, distances = planes[..., :3], planes[..., 3]
    own, other = normals[:, :, None], normals[:, None]
    along = np.cross(own, other)
    square = (along**2).sum(-1)
    points = np.cross(other, along) * distances[:, :, None, None] + np.cross(along, own) * distances[:, None, :, None]
    points, along = points / np.maximum(square, _PARALLEL**2)[..., None], normalized(along)

    room = distances[:, None, None] - np.einsum("bijx,bkx->bijk", points, normals)
    rate = np.einsum("bijx,bkx->bijk", along, normals)
    crossing = np.abs(rate) > _PARALLEL
    limits = room / np.where(crossing, rate, 1)
    start = np.where(crossing & (rate < 0), limits, -np.inf).max(-1)
    end = np.where(crossing & (rate > 0), limits, np.inf).min(-1)
    is_edge = (square > _PARALLEL**2) & (end - start > _TOLERANCE) & (crossing | (room > -_TOLERANCE)).all(-1)

    brush, face, _ = np.nonzero(is_edge)
    starts, ends = (points[is_edge] + along[is_edge] * reach[is_edge, None] for reach in (start, end))
    _, first, fan = np.unique(brush * planes.shape[1] + face, return_index=True, return_inverse=True)
    corners = np.stack([starts[first][fan], ends, starts], 1)
    area = -(np.cross(ends - corners[:, 0], starts - corners[:, 0]) * normals[brush, face]).sum(-1)
    # A box's plane that only touches an edge of the solid gives that edge again.
    _, distinct = np.unique(np.column_stack([fan, corners.reshape(-1, 9).round(2)]), axis=0, return_index=True)
    return corners[distinct[area[distinct] > _TOLERANCE]]
