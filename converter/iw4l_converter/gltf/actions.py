"""The games' animations as glTF's, which Blender calls actions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pygltflib as gl

from iw4l_cache.records.animation import Animation
from iw4l_cache.space import multiply_quaternions, rotate
from iw4l_converter.gltf.document import Document
from iw4l_converter.gltf.skeleton import NO_JOINT, Skeleton
from iw4l_converter.gltf.units import NO_TURN, finite, unit_quaternions


class Keys(NamedTuple):
    frames: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray) -> "Keys":
        frames, first = np.unique(rows["frame"], return_index=True)
        return cls(frames.astype(np.int64), finite(rows["value"][first].astype(np.float64)))

    @classmethod
    def still(cls, value: Any) -> "Keys":
        return cls(np.zeros(1, np.int64), np.array([value], np.float64))

    def at(self, frames: np.ndarray) -> np.ndarray:
        return np.stack([np.interp(frames, self.frames, column) for column in self.values.T], -1)


class Track(NamedTuple):
    """A joint's motion relative to its parent, in game space."""

    rotation: Keys
    translation: Keys

    def held(self, frame: int) -> "Track":
        return Track(*(Keys.still(keys.at(np.array(frame))) for keys in self))


class Action(NamedTuple):
    animation: Animation
    # Animations, each stopped at a frame, that pose the bones for which this one has no track.
    beneath: Sequence[tuple[Animation, int]] = ()
    roles: Sequence[str] = ()  # The keys under which a weapon names it.
    scales: Sequence[tuple[int, float]] = ()  # Joints, each with its scale throughout.


def tracks_of(skeleton: Skeleton, animation: Animation) -> dict[int, Track]:
    """By joint."""
    tracks = {}
    for row, name in enumerate(animation.bone_names):
        if (joint := skeleton.find(name)) != NO_JOINT:
            rotation, (frames, shifts) = map(Keys.of, animation.keys(row))
            tracks[joint] = Track(rotation, Keys(frames, shifts + skeleton.bind_translations[joint]))
    return tracks


def notetracks_of(animation: Animation) -> list[dict[str, Any]]:
    return [
        {"name": name, "time": round(share * animation.duration, 5), "frame": round(share * animation.frames)}
        for name, share in animation.notetracks
    ]


class Actions:
    """Every action keys every joint: Blender would otherwise leave a bone as the last action had it."""

    def __init__(self, document: Document, skeleton: Skeleton, nodes: Sequence[int]) -> None:
        self._document, self._skeleton, self._nodes = document, skeleton, nodes
        self._accessors: dict[tuple[tuple[int, ...], bytes], int] = {}

    def add(self, action: Action) -> None:
        animation, skeleton = action.animation, self._skeleton
        extras = {
            "frames": animation.frames,
            "frame_rate": animation.frame_rate,
            "looping": animation.looping,
            "notetracks": notetracks_of(animation),
        }
        roles = {"roles": list(action.roles)} if action.roles else {}
        made = gl.Animation(name=animation.name, extras=extras | roles)
        rotations, translations = zip(*self._tracks(action), strict=True)
        for path, runs in (gl.ROTATION, rotations), (gl.TRANSLATION, translations):
            runs = tuple(_to_the_end(keys, animation.frames) for keys in runs)
            counts = [len(keys.frames) for keys in runs]
            joints = np.repeat(np.arange(len(runs)), counts)
            values = np.concatenate([keys.values for keys in runs])
            if path == gl.ROTATION:
                values = skeleton.node_rotations(joints, unit_quaternions(values))
            else:
                values = skeleton.node_translations(joints, values)
            for node, keys, rows in zip(self._nodes, runs, np.split(values, np.cumsum(counts)[:-1]), strict=True):
                self._add_channel(made, node, path, keys.frames / animation.frame_rate, rows)
        for joint, scale in action.scales:
            self._add_channel(made, self._nodes[joint], gl.SCALE, np.zeros(1), np.full((1, 3), scale, "f4"))
        self._document.add("animations", made)

    def _add_channel(self, made: gl.Animation, node: int, path: str, seconds: np.ndarray, rows: np.ndarray) -> None:
        times = self._shared(seconds.astype(np.float32))
        target = gl.AnimationChannelTarget(node=node, path=path)
        made.channels.append(gl.AnimationChannel(sampler=len(made.samplers), target=target))
        made.samplers.append(gl.AnimationSampler(input=times, output=self._shared(rows)))

    def _tracks(self, action: Action) -> list[Track]:
        skeleton = self._skeleton
        bind = zip(skeleton.bind_rotations, skeleton.bind_translations, strict=True)
        tracks = {joint: Track(*map(Keys.still, pose)) for joint, pose in enumerate(bind)}
        for lower, frame in action.beneath:
            tracks |= {joint: track.held(frame) for joint, track in tracks_of(skeleton, lower).items()}
        tracks |= tracks_of(skeleton, action.animation)
        return [
            _with_root_motion(track, action.animation) if skeleton.parents[joint] == NO_JOINT else track
            for joint, track in tracks.items()
        ]

    def _shared(self, rows: np.ndarray) -> int:
        """Most tracks have the same times, and many the same values."""
        key = rows.shape, rows.tobytes()
        if key not in self._accessors:
            self._accessors[key] = self._document.accessor(rows, bounds=rows.ndim == 1)
        return self._accessors[key]


def _to_the_end(keys: Keys, last_frame: int) -> Keys:
    """glTF has no length but that of the keys."""
    if keys.frames[-1] >= last_frame:
        return keys
    return Keys(np.append(keys.frames, last_frame), np.concatenate([keys.values, keys.values[-1:]]))


def _with_root_motion(track: Track, animation: Animation) -> Track:
    turns, shifts = animation.root_rotations, animation.root_translations
    if not len(turns) and not len(shifts):
        return track
    motion = Track(
        Keys.of(turns) if len(turns) else Keys.still(NO_TURN), Keys.of(shifts) if len(shifts) else Keys.still((0, 0, 0))
    )
    frames = np.unique(np.concatenate([keys.frames for keys in (*motion, *track)]))
    turn = unit_quaternions(motion.rotation.at(frames))
    return Track(
        Keys(frames, multiply_quaternions(turn, unit_quaternions(track.rotation.at(frames)))),
        Keys(frames, motion.translation.at(frames) + rotate(turn, track.translation.at(frames))),
    )
