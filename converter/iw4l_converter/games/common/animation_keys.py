"""Unpacks an animation's six pools of numbers into tracks and keys.

The pools have no index: each track takes what it needs from the front of them, in a fixed order. Bones are
sorted by the kind of their rotation; translations follow, each opening with its bone's number.
"""

from typing import NamedTuple

import numpy as np

from iw4l_cache.errors import DataError
from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.records.animation import ROTATION_KEY, ROTATION_UNIT, TRACK, TRANSLATION_KEY
from iw4l_converter.problems import note

# The kinds of track, as rows of an animation's bone counts. A half rotation turns about Z alone.
NO_ROTATION, KEYED_HALF, KEYED_FULL, CONSTANT_HALF, CONSTANT_FULL = range(5)
KEYED_BYTES, KEYED_SHORTS, CONSTANT_TRANSLATION, NO_TRANSLATION, ALL_BONES = range(5, 10)

BYTE_FRAME_LIMIT = 256  # Shorter animations number their frames with bytes.
LONG_TRACK = 65  # From this many keys on, 16-bit frame numbers lie in their own pool.
CHECKPOINT_SPACING = 256  # Every so many of those, and the last, are repeated among the shorts, to search by.

_BYTES, _SHORTS, _FLOATS, _KEY_BYTES, _KEY_SHORTS, _FRAMES = range(6)


class Pools(NamedTuple):
    bytes: np.ndarray  # u8: bone numbers, and the frames of a short animation
    shorts: np.ndarray  # i16: key counts, constant rotations, frames
    floats: np.ndarray  # f32: constant translations, and the ranges of keyed ones
    key_bytes: np.ndarray  # u8
    key_shorts: np.ndarray  # i16
    frames: np.ndarray  # u16


def unpack_tracks(pools: Pools, counts: np.ndarray, frames: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The tracks, rotation keys and translation keys of an animation with these bone counts."""
    bones = int(counts[ALL_BONES])
    tracks = np.zeros(bones, TRACK)
    rotations = np.empty(bones + len(pools.key_shorts) // 2, ROTATION_KEY)
    translations = np.empty(bones + (len(pools.key_bytes) + len(pools.key_shorts)) // 3, TRANSLATION_KEY)
    cursors = np.zeros(len(pools), "i8")
    used = _unpack(*pools, counts, frames < BYTE_FRAME_LIMIT, cursors, tracks, rotations, translations)
    if sum(cursors.tolist()) < sum(map(len, pools)):
        note("its tracks leave some of its data unused, so it may be misread")
    return tracks, rotations[: used[0]].copy(), translations[: used[1]].copy()


@subroutine
def _take(cursors: np.ndarray, pool: int, count: int, size: int) -> int:
    """Where the next `count` numbers of a pool start."""
    start = cursors[pool]
    if start + count > size:
        raise DataError("its tracks need more data than it holds")
    cursors[pool] += count
    return start


@subroutine
def _key_count(pools: Pools, cursors: np.ndarray) -> int:
    return (pools.shorts[_take(cursors, _SHORTS, 1, len(pools.shorts))] & 0xFFFF) + 1


@subroutine
def _read_frames(pools: Pools, cursors: np.ndarray, byte_frames: bool, keys: np.ndarray) -> None:
    count = len(keys)
    if byte_frames:
        start = _take(cursors, _BYTES, count, len(pools.bytes))
        for key in range(count):
            keys[key].frame = pools.bytes[start + key]
    elif count < LONG_TRACK:
        start = _take(cursors, _SHORTS, count, len(pools.shorts))
        for key in range(count):
            keys[key].frame = pools.shorts[start + key] & 0xFFFF
    else:
        start = _take(cursors, _FRAMES, count, len(pools.frames))
        _take(cursors, _SHORTS, (count - 2) // CHECKPOINT_SPACING + 2, len(pools.shorts))
        for key in range(count):
            keys[key].frame = pools.frames[start + key]


@subroutine
def _read_rotations(values: np.ndarray, start: int, width: int, keys: np.ndarray) -> None:
    """Each key holds the last `width` of x, y, z and w. One that opposes the key before it is negated."""
    px = py = pz = pw = 0
    for key in range(len(keys)):
        at = start + key * width
        x = int(values[at]) if width == 4 else 0
        y = int(values[at + 1]) if width == 4 else 0
        z, w = int(values[at + width - 2]), int(values[at + width - 1])
        sign = -1 if x * px + y * py + z * pz + w * pw < 0 else 1
        px, py, pz, pw = x * sign, y * sign, z * sign, w * sign
        value = keys[key].value
        value[0], value[1] = min(px, ROTATION_UNIT), min(py, ROTATION_UNIT)
        value[2], value[3] = min(pz, ROTATION_UNIT), min(pw, ROTATION_UNIT)


@subroutine
def _read_rotation_track(pools: Pools, cursors: np.ndarray, kind: int, byte_frames: bool, keys: np.ndarray) -> int:
    width = 2 if kind in (KEYED_HALF, CONSTANT_HALF) else 4
    if kind in (KEYED_HALF, KEYED_FULL):
        count = _key_count(pools, cursors)
        start = _take(cursors, _KEY_SHORTS, count * width, len(pools.key_shorts))
        _read_frames(pools, cursors, byte_frames, keys[:count])
        _read_rotations(pools.key_shorts, start, width, keys[:count])
        return count
    keys[0].frame = 0
    if kind == NO_ROTATION:
        value = keys[0].value
        value[0], value[1], value[2], value[3] = 0, 0, 0, ROTATION_UNIT
    else:
        _read_rotations(pools.shorts, _take(cursors, _SHORTS, width, len(pools.shorts)), width, keys[:1])
    return 1


@subroutine
def _read_translation_track(pools: Pools, cursors: np.ndarray, kind: int, byte_frames: bool, keys: np.ndarray) -> int:
    if kind >= CONSTANT_TRANSLATION:
        keys[0].frame = 0
        constant = kind == CONSTANT_TRANSLATION
        start = _take(cursors, _FLOATS, 3 * constant, len(pools.floats))
        for axis in range(3):
            keys[0].value[axis] = pools.floats[start + axis] if constant else 0
        return 1
    count = _key_count(pools, cursors)
    extent = _take(cursors, _FLOATS, 6, len(pools.floats))
    if kind == KEYED_BYTES:
        start = _take(cursors, _KEY_BYTES, 3 * count, len(pools.key_bytes))
    else:
        start = _take(cursors, _KEY_SHORTS, 3 * count, len(pools.key_shorts))
    _read_frames(pools, cursors, byte_frames, keys[:count])
    for key in range(count):
        for axis in range(3):
            at = start + 3 * key + axis
            steps = int(pools.key_bytes[at]) if kind == KEYED_BYTES else pools.key_shorts[at] & 0xFFFF
            keys[key].value[axis] = pools.floats[extent + axis] + pools.floats[extent + 3 + axis] * steps
    return count


@kernel
def _unpack(
    bytes_: np.ndarray,
    shorts: np.ndarray,
    floats: np.ndarray,
    key_bytes: np.ndarray,
    key_shorts: np.ndarray,
    frames: np.ndarray,
    counts: np.ndarray,
    byte_frames: bool,
    cursors: np.ndarray,
    tracks: np.ndarray,
    rotations: np.ndarray,
    translations: np.ndarray,
) -> tuple[int, int]:
    """The key tables have room for a key a bone and for all that the pools can hold, which `_take` guards."""
    pools = Pools(bytes_, shorts, floats, key_bytes, key_shorts, frames)
    rotated = translated = 0
    for kind in range(ALL_BONES):
        rotated += int(counts[kind]) * (kind < KEYED_BYTES)
        translated += int(counts[kind]) * (kind >= KEYED_BYTES)
    if rotated != len(tracks) or translated != len(tracks):
        raise DataError("its bone counts do not add up")

    bone = rotation = translation = 0
    for kind in range(KEYED_BYTES):
        for _ in range(counts[kind]):
            count = _read_rotation_track(pools, cursors, kind, byte_frames, rotations[rotation:])
            tracks[bone].first_rotation, tracks[bone].rotation_count = rotation, count
            bone, rotation = bone + 1, rotation + count
    for kind in range(KEYED_BYTES, ALL_BONES):
        for _ in range(counts[kind]):
            bone = int(bytes_[_take(cursors, _BYTES, 1, len(bytes_))])
            if bone >= len(tracks) or tracks[bone].translation_count:
                raise DataError("a translation names a bone that is absent or already has one")
            count = _read_translation_track(pools, cursors, kind, byte_frames, translations[translation:])
            tracks[bone].first_translation, tracks[bone].translation_count = translation, count
            translation += count

    return rotation, translation
