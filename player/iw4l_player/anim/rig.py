"""Several models joined into one skeleton, and posing that from Python."""

from collections.abc import Sequence

import numpy as np

from iw4l_cache.kernels import kernel
from iw4l_cache.native.structs import Array
from iw4l_cache.records.animation import Animation
from iw4l_cache.records.model import Model
from iw4l_player.anim.clip import Clip, bone_numbers, clip_of, phase_at
from iw4l_player.anim.skeleton import NO_BONE, Bone, Joint, Matrix, Skeleton, play, resolve, rest, write_matrices


class Rig:
    """Each part is a model and the earlier bone that it hangs from: none if that name is "" or unknown."""

    def __init__(self, parts: Sequence[tuple[Model, str]]) -> None:
        self.models = [model for model, _ in parts]
        self.rows: list[slice] = []  # Each model's among the bones.
        self._named: dict[str, int] = {}
        self.bones = np.concatenate([self._attach(model, tag) for model, tag in parts])
        numbers = bone_numbers(self._named)
        rows = np.full(numbers.max() + 1, NO_BONE, np.int16)
        rows[numbers] = list(self._named.values())
        self.skeleton = Skeleton(bones=self.bones, rows=rows)

    def find(self, *names: str) -> int:
        """The row of the first of these bones that there is, or NO_BONE."""
        return next((self._named[name.lower()] for name in names if name.lower() in self._named), NO_BONE)

    def pin(self, name: str) -> None:
        """Keep a bone at rest, whatever a clip says of it."""
        rows = self.skeleton.rows.rows
        rows[rows == self.find(name)] = NO_BONE

    def pose(self, animation: Animation | None = None, seconds: float = 0.0) -> np.ndarray:
        """A 3 by 4 matrix in model space for each bone. A loop repeats; any other animation holds its end."""
        matrices, view = new_matrices(len(self.bones))
        clip = clip_of(animation) if animation else Clip()
        _pose(self.skeleton, Array.of(Joint, len(self.bones)), clip, float(seconds), view)
        return matrices

    def _attach(self, model: Model, tag: str) -> np.ndarray:
        first, parents = self.rows[-1].stop if self.rows else 0, model.bones["parent"]
        bones = np.zeros(len(parents), Bone.dtype)
        for column in "rotation", "translation", "hit_location", "hit_mins", "hit_maxs":
            bones[column] = model.bones[column]
        bones["parent"] = np.where(parents < 0, self.find(tag), parents + first)
        bones["twin"] = [self.find(name) for name in model.bone_names]
        for row, name in enumerate(model.bone_names, first):
            self._named.setdefault(name.lower(), row)
        self.rows.append(slice(first, first + len(bones)))
        return bones


def pose_model(model: Model, animation: Animation | None = None, seconds: float = 0.0) -> np.ndarray:
    return Rig([(model, "")]).pose(animation, seconds)


def new_matrices(count: int) -> tuple[np.ndarray, Array[Matrix]]:
    """The same memory, for numpy and for kernels."""
    matrices = np.zeros((count, 3, 4), np.float32)
    return matrices, Array.of(Matrix, matrices.reshape(-1).view(Matrix.dtype))


@kernel
def _pose(skeleton: Skeleton, joints: Array[Joint], clip: Clip, seconds: float, matrices: Array[Matrix]) -> None:
    rest(skeleton, joints)
    play(skeleton, joints, clip, phase_at(clip, seconds), 1.0)
    resolve(skeleton, joints, 0.0)
    write_matrices(joints, matrices)
