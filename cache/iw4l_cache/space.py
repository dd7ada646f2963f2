"""Rotations and boxes in game space: inches, X forward, Y left, Z up. Rows may have any leading shape.

Angles are pitch (positive down), yaw and roll, in degrees. Axes are the rows forward, left and up, so that
`origin + point @ axes` places a point. Quaternions are (x, y, z, w).
"""

import numpy as np
from numpy.typing import ArrayLike

BOX_NORMALS = np.concatenate([-np.eye(3), np.eye(3)])  # Of the faces at a box's mins, then at its maxs.
_CORNERS = np.array([(x, y, z) for z in (False, True) for y in (False, True) for x in (False, True)])


def normalized(vectors: ArrayLike) -> np.ndarray:
    """Unit vectors; zero stays zero."""
    values = np.asarray(vectors, np.float64)
    lengths = np.sqrt((values * values).sum(axis=-1, keepdims=True))
    return values / np.where(lengths > 0, lengths, 1)


def axes_from_angles(angles: ArrayLike) -> np.ndarray:
    radians = np.radians(np.asarray(angles, np.float64))
    (sp, sy, sr), (cp, cy, cr) = np.sin(radians).T, np.cos(radians).T
    forward = cp * cy, cp * sy, -sp
    left = sr * sp * cy - cr * sy, sr * sp * sy + cr * cy, sr * cp
    up = cr * sp * cy + sr * sy, cr * sp * sy - sr * cy, cr * cp
    return np.array([forward, left, up]).T.swapaxes(-1, -2)


def angles_from_axes(axes: ArrayLike) -> np.ndarray:
    forward, left, up = np.moveaxis(np.asarray(axes, np.float64), -2, 0)
    level = np.hypot(forward[..., 0], forward[..., 1])
    vertical = level < 1e-6  # Yaw and roll are then one turn, which is given to yaw.
    pitch = np.arctan2(-forward[..., 2], level)
    yaw = np.where(vertical, np.arctan2(-left[..., 0], left[..., 1]), np.arctan2(forward[..., 1], forward[..., 0]))
    roll = np.where(vertical, 0, np.arctan2(left[..., 2], up[..., 2]))
    return np.degrees(np.stack([pitch, yaw, roll], -1))


def quaternion_from_angles(angles: ArrayLike) -> np.ndarray:
    pitch, yaw, roll = np.moveaxis(np.radians(np.asarray(angles, np.float64)), -1, 0)
    aim = multiply_quaternions(quaternion_about((0, 0, 1), yaw), quaternion_about((0, 1, 0), pitch))
    return multiply_quaternions(aim, quaternion_about((1, 0, 0), roll))


def quaternion_about(axis: ArrayLike, radians: ArrayLike) -> np.ndarray:
    half = np.asarray(radians, np.float64)[..., None] / 2
    vector = normalized(axis) * np.sin(half)
    return np.concatenate([vector, np.broadcast_to(np.cos(half), vector[..., :1].shape)], -1)


def multiply_quaternions(outer: ArrayLike, inner: ArrayLike) -> np.ndarray:
    """The rotation that applies `inner` first: a parent's times its child's."""
    a, b = np.asarray(outer, np.float64), np.asarray(inner, np.float64)
    vector = a[..., 3:] * b[..., :3] + b[..., 3:] * a[..., :3] + np.cross(a[..., :3], b[..., :3])
    scalar = a[..., 3:] * b[..., 3:] - (a[..., :3] * b[..., :3]).sum(-1, keepdims=True)
    return np.concatenate([vector, scalar], -1)


def invert_quaternion(rotation: ArrayLike) -> np.ndarray:
    return np.asarray(rotation, np.float64) * (-1, -1, -1, 1)


def rotate(rotation: ArrayLike, vectors: ArrayLike) -> np.ndarray:
    q, v = np.asarray(rotation, np.float64), np.asarray(vectors, np.float64)
    twice = 2 * np.cross(q[..., :3], v)
    return v + q[..., 3:] * twice + np.cross(q[..., :3], twice)


def axes_from_quaternion(rotation: ArrayLike) -> np.ndarray:
    return rotate(normalized(rotation)[..., None, :], np.eye(3))


def quaternion_from_axes(axes: ArrayLike) -> np.ndarray:
    """The rotation of unit axes, with w not negative."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(np.asarray(axes, np.float64), (-2, -1), (0, 1))
    # Each row is the quaternion times four times one of its parts; the longest loses the least precision.
    rows = np.array(
        [
            [1 + xx - yy - zz, xy + yx, zx + xz, yz - zy],
            [xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz],
            [zx + xz, yz + zy, 1 - xx - yy + zz, xy - yx],
            [yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz],
        ]
    )
    rows = np.moveaxis(rows, (0, 1), (-2, -1))
    longest = rows.diagonal(axis1=-2, axis2=-1).argmax(-1)
    rotation = normalized(np.take_along_axis(rows, longest[..., None, None], -2)[..., 0, :])
    return np.where(rotation[..., 3:] < 0, -rotation, rotation)


def reproducible(values: np.ndarray, steps: int = 2**20) -> np.ndarray:
    """Rounded to so many steps a unit, since the last bits of numpy's sines depend on the processor."""
    return np.round(values * steps) / steps + 0.0  # The sum turns -0 into 0.


def box_corners(mins: ArrayLike, maxs: ArrayLike) -> np.ndarray:
    """The eight corners of each box, X changing fastest."""
    return np.where(_CORNERS, np.asarray(maxs)[..., None, :], np.asarray(mins)[..., None, :])


def placed_box(mins: ArrayLike, maxs: ArrayLike, origin: ArrayLike, axes: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The box around a box that has been turned and moved. The axes may be scaled."""
    corners = box_corners(mins, maxs) @ np.asarray(axes) + np.asarray(origin)[..., None, :]
    return corners.min(-2), corners.max(-2)
