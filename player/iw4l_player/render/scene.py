"""What the renderer is asked to draw: a camera, and plain arrays that Python or a kernel may fill."""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from iw4l_cache.native.structs import Array, Struct, f32, i32, u8
from iw4l_cache.native.vector import Quat, Vec

MAX_PLACED = 2048
MAX_BONES = 16384
MAX_DYNAMIC_LIGHTS = 32
MAX_QUADS = 16384
NO_BONES = -1


@dataclass(frozen=True, slots=True)
class Camera:
    origin: Sequence[float]
    angles: Sequence[float]  # Pitch (positive down), yaw and roll, in degrees.
    fov: float = 80.0  # Degrees across the frame's whole width.
    time: float = 0.0  # Seconds, for shaders that move.


def widened_fov(fov: float, size: tuple[int, int]) -> float:
    """The game states a field of view for a 4:3 screen. A wider one sees more to each side."""
    return 2 * math.degrees(math.atan(math.tan(math.radians(fov) / 2) * 0.75 * size[0] / size[1]))


class Show(IntEnum):
    """Bits."""

    PLAIN = 0
    FIRST_PERSON = 1  # In front of the world, however near a wall is. Casts no shadow.
    NO_SHADOW = 2
    SHADOW_ONLY = 4  # The viewer's own body.


class Placed(Struct):
    model: i32  # From Stage.model or Stage.brush_model.
    show: i32
    origin: Vec
    axes: Annotated[Array[Vec], 3]  # Forward, left and up. Their length is the model's scale.
    lit_at: Vec  # Where it samples the light grid; NaN for its middle.
    first_bone: i32  # A row of Scene.bones for each of the model's bones, or NO_BONES.
    hidden_bones: Annotated[Array[u8], 32]  # From Stage.hidden_bones.


class DynamicLight(Struct):
    origin: Vec
    radius: f32
    color: Vec  # Gamma space; may exceed 1.
    direction: Vec  # Where a spot light shines; zero for one that shines all around.


class Quad(Struct):
    material: i32  # From Stage.material.
    show: i32
    corners: Annotated[Array[Vec], 4]  # Clockwise from the front. Repeat the last to make a triangle.
    uvs: Annotated[Array[Annotated[Array[f32], 2]], 4]
    colors: Annotated[Array[Annotated[Array[u8], 4]], 4]  # RGBA.
    lit_at: Vec  # Read only if the material is a lit one, as a mark's is.


class Filled(Struct):
    """A scene as kernels see it."""

    placed_count: i32
    bone_count: i32
    light_count: i32
    quad_count: i32
    placed: Array[Placed]
    bones: Array[Annotated[Array[Quat], 3]]
    lights: Array[DynamicLight]
    quads: Array[Quad]


PLACED, DYNAMIC_LIGHT, QUAD = Placed.dtype, DynamicLight.dtype, Quad.dtype
# A model, its origin, axes, bones as 3 by 4 matrices, hidden bones, and where it is lit.
Placing = tuple[int, ArrayLike, ArrayLike, np.ndarray | None, np.ndarray, ArrayLike | None]
_UPRIGHT, _ITS_MIDDLE = np.eye(3, dtype=np.float32), np.full(3, np.nan, np.float32)

_BONE_BYTES = 3 * 4 * 4
_HEAD, _FIRST_BONE = struct.Struct("<ii"), struct.Struct("<i")


class Group:
    """Models that are placed together. It keeps views of their arrays, so it follows whatever rewrites those."""

    def __init__(self, placings: Sequence[Placing], show: int = Show.PLAIN) -> None:
        self.count, self.bone_count = len(placings), 0
        self.rows: list[bytes | memoryview] = []  # Joined, these are rows of Placed,
        self.poses: list[memoryview] = []  # and these their bones.
        for model, origin, axes, bones, hidden_bones, lit_at in placings:
            self.rows += (
                _HEAD.pack(model, show),
                _floats(origin),
                _floats(axes),
                _floats(_ITS_MIDDLE if lit_at is None else lit_at),
                _FIRST_BONE.pack(NO_BONES if bones is None else self.bone_count),
                hidden_bones.data,
            )
            if bones is not None:
                self.poses.append(_floats(bones))
                self.bone_count += len(bones)


def _floats(numbers: ArrayLike) -> memoryview:
    return np.ascontiguousarray(numbers, np.float32).data


class Scene:
    """Everything that is not fixed in the map. Each table is read up to its count.

    What does not fit is left out. A kernel may write rows itself, and its caller then raises the count.
    """

    def __init__(self) -> None:
        self.placed = np.zeros(MAX_PLACED, PLACED)
        self.bones = np.zeros((MAX_BONES, 3, 4), np.float32)  # Model space: rotation, then translation.
        self.lights = np.zeros(MAX_DYNAMIC_LIGHTS, DYNAMIC_LIGHT)
        self.quads = np.zeros(MAX_QUADS, QUAD)
        self._filled = Filled(placed=self.placed, bones=self.bones, lights=self.lights, quads=self.quads)
        self._placed_bytes = self.placed.view(np.uint8).data
        self._bone_bytes = self.bones.data.cast("B")
        self._counts = self._filled.raw.view(np.int32)[:4]
        self.clear()

    def filled(self) -> Filled:
        self._counts[:] = self.placed_count, self.bone_count, self.light_count, self.quad_count
        return self._filled

    def clear(self, keep_placed: int = 0) -> None:
        """Start a frame. The first `keep_placed` models stay, which suits those that have no pose."""
        self.placed_count = keep_placed
        self.bone_count = self.light_count = self.quad_count = 0

    def place(
        self,
        model: int,
        origin: ArrayLike,
        axes: ArrayLike = _UPRIGHT,
        *,
        bones: np.ndarray | None = None,
        hidden_bones: ArrayLike = 0,
        show: int = Show.PLAIN,
        lit_at: ArrayLike | None = None,
    ) -> None:
        """Add a model. By default it is lit at its middle."""
        first_bone = NO_BONES if bones is None else self.bone_count
        bone_count = self.bone_count + (0 if bones is None else len(bones))
        if self.placed_count == MAX_PLACED or bone_count > MAX_BONES:
            return
        if bones is not None:
            self.bones[first_bone:bone_count] = bones[:, :3]
        lit_at = _ITS_MIDDLE if lit_at is None else lit_at
        self.placed[self.placed_count] = model, show, origin, axes, lit_at, first_bone, hidden_bones
        self.placed_count += 1
        self.bone_count = bone_count

    def place_group(self, group: Group) -> None:
        """As `place` for each of its models, many times faster. They are left out unless they all fit."""
        first, first_bone = self.placed_count, self.bone_count
        if not group.count or first + group.count > MAX_PLACED or first_bone + group.bone_count > MAX_BONES:
            return
        self.placed_count, self.bone_count = first + group.count, first_bone + group.bone_count
        self._placed_bytes[first * PLACED.itemsize : self.placed_count * PLACED.itemsize] = b"".join(group.rows)
        self._bone_bytes[first_bone * _BONE_BYTES : self.bone_count * _BONE_BYTES] = b"".join(group.poses)
        if first_bone and group.bone_count:
            starts = self.placed["first_bone"][first : self.placed_count]
            starts[starts != NO_BONES] += first_bone

    def add_light(self, origin: ArrayLike, radius: float, color: ArrayLike, direction: ArrayLike = 0) -> None:
        if self.light_count < MAX_DYNAMIC_LIGHTS:
            self.lights[self.light_count] = origin, radius, color, direction
            self.light_count += 1

    def add_quads(self, quads: np.ndarray) -> None:
        """Rows of QUAD. Within a sort key they are drawn in the order given, so give the farthest first."""
        fitting = quads[: MAX_QUADS - self.quad_count]
        self.quads[self.quad_count : self.quad_count + len(fitting)] = fitting
        self.quad_count += len(fitting)
