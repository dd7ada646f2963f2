"""The bones of one or more models as one glTF skin.

The rest pose is that of the vertices. The games' own bind pose serves only under an animation: first-person
hands keep all their bones at one point in it.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pygltflib as gl

from iw4l_cache.records.model import Model
from iw4l_cache.space import (
    axes_from_quaternion,
    invert_quaternion,
    multiply_quaternions,
    normalized,
    quaternion_from_axes,
    rotate,
)
from iw4l_converter.gltf.document import Document
from iw4l_converter.gltf.parts import Part
from iw4l_converter.gltf.units import NO_TURN, finite, metres, numbers, unit_quaternions, y_up

NO_JOINT = -1
_SHORTEST_BONE = 0.1  # Inches.
# The six ways along the axes, and a turn that takes +Z to each. Game +Z is glTF's +Y, along which a bone is drawn.
_WAYS = np.array([(0, 0, 1), (0, 0, -1), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])
_TURNS = normalized([NO_TURN, (1, 0, 0, 0), (0, 1, 0, 1), (0, -1, 0, 1), (-1, 0, 0, 1), (1, 0, 0, 1)])


class Member(NamedTuple):
    """A model, the earlier bone that it hangs from, and those of its own bones that are not drawn."""

    model: Model
    tag: str = ""
    hidden_tags: Sequence[str] = ()


class Skeleton:
    """A bone that is named as one of an earlier model is that same joint."""

    def __init__(self, members: Sequence[Member]) -> None:
        self.names: list[str] = []
        self._parents: list[int] = []
        self._rest: list[np.ndarray] = []  # Matrices for rows: point @ matrix.
        self._bones: list[np.void] = []
        self._named: dict[str, int] = {}
        self._fittings = [self._attach(member) for member in members]
        self.parents = np.array(self._parents)
        bones = np.array(self._bones)
        self.bind_rotations = unit_quaternions(bones["rotation"])
        self.bind_translations = finite(bones["translation"])
        rest = np.array([*self._rest, np.eye(4)])  # The last stands for the parent of a root.
        self._local = rest[:-1] @ np.linalg.inv(rest[self.parents])
        self._turns = self._pointing_turns()

    def find(self, *names: str) -> int:
        """The first of these joints that there is."""
        return next((self._named[name.lower()] for name in names if name.lower() in self._named), NO_JOINT)

    def own_joints(self, member: int) -> list[int]:
        """Those that no earlier member has."""
        earlier = [joints for joints, _ in self._fittings[:member]]
        return np.setdiff1d(self._fittings[member][0], np.concatenate(earlier)).tolist()

    def fit(self, member: int, part: Part) -> Part:
        """A member's part, moved to where its bones rest here and weighted to their joints."""
        joints, moves = self._fittings[member]
        assert part.joints is not None and part.weights is not None
        assert part.normals is not None and part.tangents is not None
        if member == 0:
            return part
        shares = part.weights / np.maximum(part.weights.sum(1, keepdims=True), 1)
        blend = np.einsum("vk,vkij->vij", shares, moves[part.joints])

        def turned(vectors: np.ndarray) -> np.ndarray:
            return np.einsum("vi,vij->vj", vectors, blend[:, :3, :3])

        return replace(
            part,
            positions=turned(part.positions) + blend[:, 3, :3],
            normals=turned(part.normals),
            tangents=np.column_stack([turned(part.tangents[:, :3]), part.tangents[:, 3]]),
            joints=joints[part.joints],
        )

    def node_rotations(self, joints: np.ndarray, rotations: np.ndarray) -> np.ndarray:
        """The games' rotations of these joints, relative to their parents, as their nodes take them."""
        undo = invert_quaternion(self._turns[self.parents[joints]])
        return y_up(multiply_quaternions(multiply_quaternions(undo, rotations), self._turns[joints]))

    def node_translations(self, joints: np.ndarray, translations: np.ndarray) -> np.ndarray:
        return metres(rotate(invert_quaternion(self._turns[self.parents[joints]]), translations))

    def write(self, document: Document, armature: int) -> gl.Skin:
        """Add a node for each joint."""
        every = np.arange(len(self.names))
        rotations = numbers(self.node_rotations(every, quaternion_from_axes(self._local[:, :3, :3])))
        translations = numbers(self.node_translations(every, self._local[:, 3, :3]))
        nodes: list[int] = []
        for name, parent, rotation, shift in zip(self.names, self._parents, rotations, translations, strict=True):
            above = armature if parent == NO_JOINT else nodes[parent]
            nodes.append(document.node(name or "bone", above, rotation=rotation, translation=shift))

        rest = np.array(self._rest)
        turned = multiply_quaternions(quaternion_from_axes(rest[:, :3, :3]), self._turns[:-1])
        inverses = np.linalg.inv(_matrices(y_up(turned), metres(rest[:, 3, :3])))
        inverses[:, :, 3] = 0, 0, 0, 1
        matrices = document.accessor(inverses.astype(np.float32))
        return gl.Skin(name=document.gltf.nodes[armature].name, joints=nodes, inverseBindMatrices=matrices)

    def _attach(self, member: Member) -> tuple[np.ndarray, np.ndarray]:
        """Each bone's joint, and the matrix that takes its vertices to the rest pose."""
        model, hook = member.model, self.find(member.tag)
        bases = _matrices(unit_quaternions(model.bones["base_rotation"]), finite(model.bones["base_translation"]))
        twins = [self.find(name) for name in model.bone_names]
        joints: list[int] = []
        moves: list[np.ndarray] = []
        for name, bone, base, twin in zip(model.bone_names, model.bones, bases, twins, strict=True):
            parent = int(bone["parent"])
            if twin != NO_JOINT:
                joints.append(twin)
                moves.append(np.linalg.inv(base) @ self._rest[twin])
                continue
            joints.append(len(self.names))
            moves.append(moves[parent] if parent >= 0 else self._rest[hook] if hook >= 0 else np.eye(4))
            if name:
                self._named.setdefault(name.lower(), len(self.names))
            self.names.append(name)
            self._parents.append(joints[parent] if parent >= 0 else hook)
            self._rest.append(base @ moves[-1])
            self._bones.append(bone)
        return np.array(joints), np.array(moves)

    def _pointing_turns(self) -> np.ndarray:
        """Quarter turns that point each limb's bone at its children. A tag keeps the game's axes, since things
        are attached by them. One more row stands for the parent of a root."""
        is_limb = np.array([not name.lower().startswith("tag_") for name in self.names])
        toward = np.zeros((len(self.names) + 1, 3))
        np.add.at(toward, self.parents[is_limb], self._local[is_limb, 3, :3])
        reaches = np.abs(toward).max(1) > _SHORTEST_BONE
        ways = (toward @ _WAYS.T).argmax(1)
        ways[NO_JOINT] = 0
        for joint, parent in enumerate(self._parents):
            ways[joint] = 0 if not is_limb[joint] else ways[joint if reaches[joint] else parent]
        return _TURNS[ways]


def _matrices(rotations: np.ndarray, translations: np.ndarray) -> np.ndarray:
    matrices = np.tile(np.eye(4), (len(rotations), 1, 1))
    matrices[:, :3, :3], matrices[:, 3, :3] = axes_from_quaternion(rotations), translations
    return matrices
