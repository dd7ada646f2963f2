"""Skeletal animations, as keys that can be sampled in place.

A bone's track names a run of rotation keys and a run of translation keys. Each run has at least one key, in
order of frame. Between keys, interpolate linearly (and normalise: neighbouring quaternions never oppose each
other); before the first and after the last, hold. A rotation replaces that of the bone's bind pose, and a
translation is added to it.
"""

from typing import Annotated

import numpy as np

from iw4l_cache.record import Asset, Rows, no_rows, require, row_type

ROTATION_UNIT = 32767

TRACK = row_type(
    "animation_track", first_rotation="i4", rotation_count="i4", first_translation="i4", translation_count="i4"
)
ROTATION_KEY = row_type("rotation_key", frame="u2", value=("i2", 4))  # x y z w, times ROTATION_UNIT
TRANSLATION_KEY = row_type("translation_key", frame="u2", value=("f4", 3))


class Animation(Asset):
    """Keys lie on frames 0 to `frames` inclusive. Tracks apply to a model's bones by name."""

    TYPE = "xanim"
    frames: int
    frame_rate: float
    bone_names: tuple[str, ...]
    tracks: Annotated[np.ndarray, Rows(TRACK)]
    rotations: Annotated[np.ndarray, Rows(ROTATION_KEY)]
    translations: Annotated[np.ndarray, Rows(TRANSLATION_KEY)]
    looping: bool = False
    # Root motion: how the whole model moves and turns meanwhile. Either may be empty.
    root_rotations: Annotated[np.ndarray, Rows(ROTATION_KEY)] = no_rows(ROTATION_KEY)
    root_translations: Annotated[np.ndarray, Rows(TRANSLATION_KEY)] = no_rows(TRANSLATION_KEY)
    notetracks: tuple[tuple[str, float], ...] = ()  # A name, and when it occurs, from 0 to 1.

    @property
    def duration(self) -> float:
        """In seconds; 0 for a still pose."""
        return self.frames / self.frame_rate

    @property
    def root_speed(self) -> float:
        """Inches a second, in a straight line from where the root motion starts to where it ends."""
        path = self.root_translations["value"]
        return float(np.linalg.norm(path[-1] - path[0])) / self.duration if self.frames and len(path) else 0.0

    def keys(self, track: int) -> tuple[np.ndarray, np.ndarray]:
        """One track's rotation keys and translation keys."""
        rotation, rotations, translation, translations = self.tracks[track].item()
        return (
            self.rotations[rotation : rotation + rotations],
            self.translations[translation : translation + translations],
        )

    def check(self) -> None:
        require(self.frames >= 0 and self.frame_rate > 0, "its length or frame rate is impossible")
        require(len(self.tracks) == len(self.bone_names), "its tracks and bone names differ in number")
        if len(self.tracks):
            runs = self.tracks.view("i4").reshape(-1, 2, 2).astype(np.int64)
            first, count = runs[..., 0], runs[..., 1]
            room = len(self.rotations), len(self.translations)
            require(((first >= 0) & (count > 0) & (first + count <= room)).all(), "a track lies outside its keys")
