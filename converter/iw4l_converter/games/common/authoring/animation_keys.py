"""Packs tracks and keys into an animation's pools: the inverse of `games.common.animation_keys`."""

import numpy as np

from iw4l_cache.records.animation import ROTATION_UNIT, Animation
from iw4l_converter.games.common import animation_keys as kinds
from iw4l_converter.games.common.animation_keys import Pools

# A translation that spans less than this many inches is still within a thousandth of one when kept in bytes.
BYTE_SPAN = 0.5

_POOL_TYPES = ("u1", "i2", "f4", "u1", "i2", "u2")


def quantise(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Positions as their least corner, the size of a step, and the steps from that corner: u8 or u16."""
    least = values.min(axis=0)
    span = values.max(axis=0) - least
    dtype = np.dtype("u1" if span.max() < BYTE_SPAN else "u2")
    step = span / np.float32(np.iinfo(dtype).max)
    return least, step, np.rint((values - least) / np.where(step > 0, step, 1)).astype(dtype)


def pack_tracks(animation: Animation) -> tuple[list[str], list[int], Pools]:
    """The bone names in their stored order, the number of tracks of each kind, and the pools."""
    packer = _Packer(animation.frames)
    keys = [animation.keys(track) for track in range(len(animation.tracks))]
    rotation_kinds = [_rotation_kind(rotations["value"]) for rotations, _ in keys]
    order = sorted(range(len(keys)), key=rotation_kinds.__getitem__)
    for track in order:
        packer.add_rotations(rotation_kinds[track], keys[track][0])

    translations = [(*_translation_form(keys[track][1]["value"]), bone) for bone, track in enumerate(order)]
    for kind, floats, steps, bone in sorted(translations, key=lambda form: form[0]):
        packer.add_translations(kind, bone, floats, steps, keys[order[bone]][1]["frame"])

    used = rotation_kinds + [form[0] for form in translations]
    counts = [*map(used.count, range(kinds.ALL_BONES)), len(keys)]
    return [animation.bone_names[track] for track in order], counts, packer.pools()


def _rotation_kind(values: np.ndarray) -> int:
    if len(values) > 1:
        return kinds.KEYED_FULL if values[:, :2].any() else kinds.KEYED_HALF
    x, y, z, w = values[0].tolist()
    if x or y:
        return kinds.CONSTANT_FULL
    return kinds.NO_ROTATION if (z, w) == (0, ROTATION_UNIT) else kinds.CONSTANT_HALF


def _translation_form(values: np.ndarray) -> tuple[int, list[np.ndarray], np.ndarray | None]:
    """A track's kind, what it adds to the floats, and its steps if it is keyed."""
    if len(values) == 1:
        return (kinds.CONSTANT_TRANSLATION, [values], None) if values.any() else (kinds.NO_TRANSLATION, [], None)
    least, step, steps = quantise(values)
    return kinds.KEYED_BYTES if steps.itemsize == 1 else kinds.KEYED_SHORTS, [least, step], steps


class _Packer:
    def __init__(self, frames: int) -> None:
        self._byte_frames = frames < kinds.BYTE_FRAME_LIMIT
        self._parts: dict[str, list[np.ndarray | int]] = {pool: [] for pool in Pools._fields}

    def add_rotations(self, kind: int, keys: np.ndarray) -> None:
        values = keys["value"][:, 2:] if kind in (kinds.KEYED_HALF, kinds.CONSTANT_HALF) else keys["value"]
        if kind in (kinds.KEYED_HALF, kinds.KEYED_FULL):
            self._add_frames(keys["frame"])
            self._parts["key_shorts"].append(values)
        elif kind != kinds.NO_ROTATION:
            self._parts["shorts"].append(values)

    def add_translations(
        self, kind: int, bone: int, floats: list[np.ndarray], steps: np.ndarray | None, frames: np.ndarray
    ) -> None:
        self._parts["bytes"].append(bone)
        self._parts["floats"] += floats
        if steps is not None:
            self._add_frames(frames)
            self._parts["key_bytes" if kind == kinds.KEYED_BYTES else "key_shorts"].append(steps)

    def pools(self) -> Pools:
        return Pools(
            *(
                np.concatenate([np.zeros(0, dtype), *parts], axis=None, dtype=dtype, casting="unsafe")
                for parts, dtype in zip(self._parts.values(), _POOL_TYPES, strict=True)
            )
        )

    def _add_frames(self, frames: np.ndarray) -> None:
        self._parts["shorts"].append(len(frames) - 1)
        if self._byte_frames:
            self._parts["bytes"].append(frames)
        elif len(frames) < kinds.LONG_TRACK:
            self._parts["shorts"].append(frames)
        else:
            self._parts["frames"].append(frames)
            self._parts["shorts"] += [frames[: -1 : kinds.CHECKPOINT_SPACING], frames[-1:]]
