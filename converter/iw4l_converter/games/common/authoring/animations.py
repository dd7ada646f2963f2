"""Writes animations."""

import numpy as np

from iw4l_cache.records.animation import Animation
from iw4l_converter.games.common.animations import HAS_ROOT_MOTION, HAS_ROOT_TILT, LOOPS
from iw4l_converter.games.common.authoring.animation_keys import pack_tracks, quantise
from iw4l_converter.games.common.authoring.draft import Draft, Entries, Struct


def write_animation(animation: Animation, draft: Draft) -> Entries:
    struct = animation_struct(animation)
    root = struct["root_motion"] or {}
    flags = LOOPS * animation.looping | (HAS_ROOT_TILT if "rotation" in root else HAS_ROOT_MOTION * bool(root))
    yield "xanim", struct | {"flags": flags}


def animation_struct(animation: Animation) -> Struct:
    """All of an animation but its flags."""
    bone_names, counts, pools = pack_tracks(animation)
    return {
        "name": animation.name,
        "frame_count": animation.frames,
        "frame_rate": animation.frame_rate,
        "frequency": 1 / animation.duration if animation.frames else 0,
        "bone_counts": counts,
        "bone_names": bone_names,
        "bytes": _unless_empty(pools.bytes),
        "shorts": _unless_empty(pools.shorts),
        "ints": _unless_empty(pools.floats.view("i4")),
        "random_bytes": _unless_empty(pools.key_bytes),
        "random_shorts": _unless_empty(pools.key_shorts),
        "indices": _unless_empty(pools.frames),
        "notes": [{"name": name, "time": time} for name, time in animation.notetracks] or None,
        "root_motion": _root_motion(animation.root_rotations, animation.root_translations) or None,
    }


def _unless_empty(pool: np.ndarray) -> np.ndarray | None:
    return pool if len(pool) else None


def _root_motion(rotations: np.ndarray, translations: np.ndarray) -> Struct:
    motion = {}
    if len(translations):
        mins, size, steps = quantise(translations["value"])
        track = _root_track(translations, translations["value"], mins=mins, size=size, values=steps)
        motion["translation"] = track | {"small": steps.itemsize == 1}
    if len(rotations):
        tilts = rotations["value"][:, :2].any()
        values = rotations["value"] if tilts else rotations["value"][:, 2:]
        motion["rotation" if tilts else "yaw"] = _root_track(rotations, values, values=values)
    return motion


def _root_track(keys: np.ndarray, plain: np.ndarray, **keyed: np.ndarray) -> Struct:
    if len(keys) == 1:
        return {"constant": plain[0]}
    return {"last_key": len(keys) - 1, "keys": keyed | {"frames": keys["frame"]}}
