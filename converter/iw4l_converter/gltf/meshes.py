"""Parts as glTF meshes."""

from collections.abc import Iterable
from copy import copy
from itertools import combinations

import numpy as np
import pygltflib as gl

from iw4l_converter.gltf.materials import Look, Materials
from iw4l_converter.gltf.parts import Part
from iw4l_converter.gltf.textures import Texture
from iw4l_converter.gltf.units import metres, y_up

FULL_COLOR = 65535
_RESTART_INDEX = 65535  # glTF forbids it as a 16-bit corner.


class Meshes:
    """With `lifting`, decals are moved a hair off what they lie on."""

    def __init__(self, materials: Materials, *, lifting: bool = False) -> None:
        self.materials, self.document = materials, materials.document
        self._lifting = lifting
        self._colorless: dict[int, list[gl.Primitive]] = {}  # By material.
        self._colored: set[int] = set()

    def add(self, name: str, parts: Iterable[Part], lightmap: Texture | None = None) -> int | None:
        """None if it has no triangles."""
        return self.add_dressed(name, [(part, self.materials.look(part.material, lightmap)) for part in parts])

    def add_dressed(self, name: str, parts: Iterable[tuple[Part, Look]]) -> int | None:
        primitives = [self._primitive(part, look) for part, look in parts if len(part.triangles)]
        return self.document.add("meshes", gl.Mesh(name=name, primitives=primitives)) if primitives else None

    def recolored(self, mesh: int, colors: Iterable[np.ndarray]) -> int:
        """A mesh that shares all with another but the vertex colours of each primitive."""
        twin = copy(self.document.gltf.meshes[mesh])
        twin.primitives = [copy(primitive) for primitive in twin.primitives]
        for primitive, values in zip(twin.primitives, colors, strict=True):
            primitive.attributes = primitive.attributes | {"COLOR_0": self._colors(values)}
        return self.document.add("meshes", twin)

    def _primitive(self, part: Part, look: Look) -> gl.Primitive:
        positions, columns = part.positions, {}
        if part.normals is not None:
            normals = _unit_rows(part.normals, (0, 0, 1))
            columns["NORMAL"] = y_up(normals)
            if self._lifting and look.lift:
                positions = positions + normals * look.lift
        if part.tangents is not None and look.bumped:
            # The games' binormal runs down the image, and glTF's up it.
            signs = np.where(part.tangents[:, 3] < 0, 1, -1)
            columns["TANGENT"] = y_up(np.column_stack([_unit_rows(part.tangents[:, :3], (1, 0, 0)), signs]))
        for number, uvs in enumerate((part.uvs, part.lightmap_uvs)):
            if uvs is not None:
                columns[f"TEXCOORD_{number}"] = uvs.astype(np.float32)
        if part.joints is not None and part.weights is not None:
            columns["JOINTS_0"], columns["WEIGHTS_0"] = _influences(part.joints, part.weights)

        attributes = {"POSITION": self.document.accessor(metres(positions), gl.ARRAY_BUFFER, bounds=True)}
        attributes |= {name: self.document.accessor(rows, gl.ARRAY_BUFFER) for name, rows in columns.items()}
        width = np.uint16 if len(positions) < _RESTART_INDEX else np.uint32
        corners = part.triangles[:, ::-1].astype(width).ravel()
        indices = self.document.accessor(corners, gl.ELEMENT_ARRAY_BUFFER)
        primitive = gl.Primitive(attributes=attributes, indices=indices, material=look.index)
        self._color(primitive, part.colors if look.tinted or self.materials.shadeless else None)
        return primitive

    def _color(self, primitive: gl.Primitive, colors: np.ndarray | None) -> None:
        """Blender doubles a material that is worn with and without vertex colours, so all get them or none."""
        waiting = self._colorless.setdefault(primitive.material, [])
        if colors is None:
            waiting.append(primitive)
        else:
            primitive.attributes["COLOR_0"] = self._colors(colors)
            self._colored.add(primitive.material)
        while waiting and primitive.material in self._colored:
            attributes = waiting.pop().attributes
            attributes["COLOR_0"] = self._colors(np.ones((len(self.document.rows(attributes["POSITION"])), 4)))

    def _colors(self, colors: np.ndarray) -> int:
        rows = (colors.clip(0, 1) * FULL_COLOR + 0.5).astype(np.uint16)
        return self.document.accessor(rows, gl.ARRAY_BUFFER, fractions=True)


def _unit_rows(vectors: np.ndarray, fallback: tuple[int, int, int]) -> np.ndarray:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    usable = lengths > 1e-6
    units = vectors / np.where(usable, lengths, 1)[:, None]
    units[~usable] = fallback
    return units


def _influences(joints: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """glTF wants weights that add up to 1, each joint of a vertex named once, and joint 0 in unused places."""
    shares = weights.astype(np.float32)
    if weights[:, 1:].any():
        for first, second in combinations(range(4), 2):
            same = joints[:, first] == joints[:, second]
            shares[:, first] += shares[:, second] * same
            shares[:, second] *= ~same
    shares[:, 0] += np.einsum("ij->i", shares) == 0
    shares /= np.einsum("ij->i", shares)[:, None]
    return (joints * (shares > 0)).astype(np.uint16), shares
