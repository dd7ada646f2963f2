"""Models as runs of meshes in one pair of vertex buffers, with what is needed to pose them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from iw4l_cache.records.model import Lod, Model
from iw4l_cache.scope import Scope
from iw4l_cache.space import axes_from_quaternion
from iw4l_player.render.frame.library import Geometry, Library
from iw4l_player.render.frame.tables import MAX_QUAD_RUNS
from iw4l_player.render.load.materials import Materials
from iw4l_player.render.load.table import Table

_NO_MASKS = -1
_BONE_BITS = 256


class Piece(NamedTuple):
    """Geometry that waits to be uploaded, and where it goes."""

    first_vertex: int
    first_index: int
    vertices: np.ndarray
    skin: np.ndarray
    triangles: np.ndarray


class Models:
    def __init__(self, library: Library, materials: Materials) -> None:
        self.meshes, self.table = Table.within(library, "meshes"), Table.within(library, "models")
        self.meshes.add(MAX_QUAD_RUNS)
        self.pieces: list[Piece] = []
        self.vertex_count = self.index_count = 0
        self._library, self._materials = library, materials
        self._lods, self._masks = Table.within(library, "lods"), Table.within(library, "bone_masks")
        self._binds = Table.within(library, "inverse_binds")
        self._records: dict[int, Model] = {}

    def add(self, scope: Scope, model: Model, *, posed: bool = True) -> int:
        lods = [self._add_lod(scope, lod) for lod in model.lods]
        bones = (self._binds.extend(_inverse_binds(model.bones)), len(model.bones)) if posed else (0, 0)
        handle = self._add_row(np.array(model.mins), np.array(model.maxs), lods, bones)
        self._records[handle] = model
        return handle

    def add_meshes(self, mins: np.ndarray, maxs: np.ndarray, first_mesh: int, count: int) -> int:
        """A model of meshes that are in the table already."""
        return self._add_row(mins, maxs, [(math.inf, first_mesh, count, _NO_MASKS)], (0, 0))

    def add_piece(self, vertices: np.ndarray, skin: np.ndarray, triangles: np.ndarray) -> Piece:
        self.pieces.append(Piece(self.vertex_count, self.index_count, vertices, skin, triangles))
        self.vertex_count += len(vertices)
        self.index_count += triangles.size
        return self.pieces[-1]

    def hidden_bones(self, handle: int, tags: Iterable[str]) -> np.ndarray:
        wanted, hidden = {tag.lower() for tag in tags}, np.zeros(_BONE_BITS, bool)
        if model := self._records.get(handle):
            for bone, (name, parent) in enumerate(zip(model.bone_names, model.bones["parent"].tolist(), strict=True)):
                hidden[bone] = name.lower() in wanted or (parent >= 0 and hidden[parent])
        return np.packbits(hidden, bitorder="little")

    def _add_row(
        self, mins: np.ndarray, maxs: np.ndarray, lods: list[tuple[float, int, int, int]], bones: tuple[int, int]
    ) -> int:
        handle = self.table.append(((mins + maxs) / 2, (maxs - mins) / 2, self._lods.extend(lods), len(lods), *bones))
        self._library.model_count = self.table.count
        return handle

    def _add_lod(self, scope: Scope, lod: Lod) -> tuple[float, int, int, int]:
        piece, surfaces = self.add_piece(lod.vertices, lod.skin, lod.triangles), lod.surfaces
        first, meshes = self.meshes.add(len(surfaces))
        meshes["material"] = [self._materials.add(scope, name) for name in lod.materials]
        meshes["first_index"] = piece.first_index + 3 * surfaces["first_triangle"]
        meshes["index_count"] = 3 * surfaces["triangle_count"]
        meshes["base_vertex"] = piece.first_vertex + surfaces["first_vertex"]
        meshes["geometry"] = Geometry.MODEL
        return (
            lod.distance if lod.distance > 0 else math.inf,
            first,
            len(surfaces),
            self._masks.extend(surfaces["bones"]),
        )


def _inverse_binds(bones: np.ndarray) -> np.ndarray:
    undo = axes_from_quaternion(bones["base_rotation"])
    return np.concatenate([undo, -undo @ bones["base_translation"][..., None]], axis=2)
