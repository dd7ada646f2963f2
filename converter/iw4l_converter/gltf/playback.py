"""What a document shows at one moment, by glTF's own rules: nodes placed, an action sampled, skins applied."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from iw4l_cache.space import axes_from_quaternion, normalized
from iw4l_converter.gltf.document import Document
from iw4l_converter.gltf.meshes import FULL_COLOR
from iw4l_converter.gltf.units import NO_TURN


class Batch(NamedTuple):
    """Triangles in the scene's space."""

    triangles: np.ndarray
    positions: np.ndarray
    normals: np.ndarray
    uvs: np.ndarray
    colors: np.ndarray


def duration(document: Document, action: Any) -> float:
    return max(float(document.rows(sampler.input)[-1]) for sampler in action.samplers)


class Moment:
    """Matrices are for rows: point @ matrix."""

    def __init__(self, document: Document, action: Any = None, seconds: float = 0.0) -> None:
        self._document, nodes = document, document.gltf.nodes
        pose = {
            "translation": np.array([node.translation or (0, 0, 0) for node in nodes], float),
            "rotation": np.array([node.rotation or NO_TURN for node in nodes], float),
            "scale": np.array([node.scale or (1, 1, 1) for node in nodes], float),
        }
        for channel in action.channels if action else ():
            sampler = action.samplers[channel.sampler]
            times, values = document.rows(sampler.input), document.rows(sampler.output)
            pose[channel.target.path][channel.target.node] = [np.interp(seconds, times, each) for each in values.T]
        self.matrices = np.tile(np.eye(4), (len(nodes), 1, 1))
        self.matrices[:, :3, :3] = axes_from_quaternion(pose["rotation"]) * pose["scale"][..., None]
        self.matrices[:, 3, :3] = pose["translation"]
        for index, node in enumerate(nodes):  # A document adds a parent before its children.
            if node.children:
                self.matrices[node.children] = self.matrices[node.children] @ self.matrices[index]

    def batches(self) -> dict[int, Batch]:
        """All that is drawn, by material."""
        pieces: dict[int, list[Batch]] = {}
        for material, piece in self._pieces():
            pieces.setdefault(material, []).append(piece)
        return {material: _joined(each) for material, each in pieces.items()}

    def _pieces(self) -> Iterator[tuple[int, Batch]]:
        gltf, rows = self._document.gltf, self._document.rows
        for node, matrix in zip(gltf.nodes, self.matrices, strict=True):
            for primitive in () if node.mesh is None else gltf.meshes[node.mesh].primitives:
                columns = {name: rows(accessor) for name, accessor in primitive.attributes.items()}
                positions, move = columns["POSITION"], matrix
                if node.skin is not None:
                    skin = gltf.skins[node.skin]
                    joints = rows(skin.inverseBindMatrices) @ self.matrices[skin.joints]
                    move = np.einsum("vk,vkij->vij", columns["WEIGHTS_0"], joints[columns["JOINTS_0"]])
                colors = columns.get("COLOR_0", np.full((len(positions), 4), FULL_COLOR))
                batch = Batch(
                    rows(primitive.indices).reshape(-1, 3).astype(np.uint32),
                    (_turned(positions, move) + move[..., 3, :3]).astype(np.float32),
                    normalized(_turned(columns.get("NORMAL", positions), move)).astype(np.float32),
                    columns.get("TEXCOORD_0", positions[:, :2]),
                    colors.astype(np.float32) / FULL_COLOR,
                )
                yield primitive.material, batch


def _turned(vectors: np.ndarray, move: np.ndarray) -> np.ndarray:
    """By one matrix, or by one for each."""
    return vectors @ move[:3, :3] if move.ndim == 2 else np.einsum("vi,vij->vj", vectors, move[:, :3, :3])


def _joined(pieces: list[Batch]) -> Batch:
    starts = np.cumsum([0, *(len(piece.positions) for piece in pieces)], dtype=np.uint32)
    moved = [piece._replace(triangles=piece.triangles + start) for piece, start in zip(pieces, starts, strict=False)]
    return Batch(*map(np.concatenate, zip(*moved, strict=True)))
