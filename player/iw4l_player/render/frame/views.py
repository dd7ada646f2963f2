"""What a view is made of, planes for culling and matrices for shaders, and the eye's own view.

Shaders work in a world that is centred on the eye, so matrices leave the eye's position out. Planes do not.
"""

import math

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, cross, dot, length, magnitudes, orientation, rotate, unit
from iw4l_cache.native.structs import Array, span
from iw4l_cache.native.vector import ZERO, Vec
from iw4l_cache.records.engine_inputs import CodeConstant
from iw4l_player.render.frame.library import Row
from iw4l_player.render.frame.site import Box
from iw4l_player.render.frame.tables import VIEW_COUNT, VIEW_ROWS, Frame, View, ViewNumber

NEAR, FIRST_PERSON_NEAR = 4.0, 0.1
FAR_DEPTH = 2047 / 2048  # Of what is infinitely far.
FIRST_PERSON_DEPTH = 1 / 64  # The share of the depth buffer that it has to itself.
LOD_SLOPE = 0.478  # The upward slope of the field of view that models' distances are stated for.
TIME_WRAP = 43200.0
SPOT_WIDEST = 0.05  # The cosine of the widest half angle that one map can cover.


@subroutine
def row_of(direction: Vec, last: float) -> Row:
    return Row(direction.x, direction.y, direction.z, last)


@subroutine
def xyz(row: Row) -> Vec:
    return Vec(row.x, row.y, row.z)


@subroutine
def eye_of(frame: Frame) -> Vec:
    return Vec(frame.eye[0], frame.eye[1], frame.eye[2])


@subroutine
def rows_of(frame: Frame, view: int) -> Array[Row]:
    return span(frame.view_rows, view * VIEW_ROWS, VIEW_ROWS)


@subroutine
def add_plane(view: View, normal: Vec, point: Vec) -> None:
    view.planes[view.plane_count] = row_of(normal, -dot(normal, point))
    view.plane_count += 1


@subroutine
def holds(view: View, box: Box) -> bool:
    outside = False
    for plane in span(view.planes, 0, view.plane_count):
        outside |= dot(xyz(plane), box.center) + dot(magnitudes(xyz(plane)), box.half) + plane.w < 0.0
    return not outside


@subroutine
def look_through(frame: Frame, view: View, window: Row) -> None:
    """Bound a view by the left, bottom, right and top slopes of a part of the eye's picture."""
    eye = eye_of(frame)
    view.plane_count = 0
    add_plane(view, unit(frame.right - frame.forward * window.x), eye)
    add_plane(view, unit(frame.forward * window.z - frame.right), eye)
    add_plane(view, unit(frame.up - frame.forward * window.y), eye)
    add_plane(view, unit(frame.forward * window.w - frame.up), eye)


@subroutine
def whole_window(frame: Frame) -> Row:
    return Row(-frame.slope_x, -frame.slope_y, frame.slope_x, frame.slope_y)


@subroutine
def axes_around(forward: Vec) -> tuple[Vec, Vec]:
    """Right and up, for a view that cares only where it looks."""
    right = unit(cross(forward, Vec(0.0, 0.0, 1.0) if abs(forward.z) < 0.9 else Vec(1.0, 0.0, 0.0)))
    return right, cross(right, forward)


@subroutine
def aim_eye(frame: Frame, origin: Vec, angles: Vec, fov: float, time: float) -> None:
    rotation = orientation(angles)
    frame.eye[0], frame.eye[1], frame.eye[2] = origin.x, origin.y, origin.z
    frame.forward = rotate(rotation, Vec(1.0, 0.0, 0.0))
    frame.right = rotate(rotation, Vec(0.0, -1.0, 0.0))
    frame.up = rotate(rotation, Vec(0.0, 0.0, 1.0))
    frame.slope_x = math.tan(math.radians(clamp(fov, 1.0, 179.0)) / 2)
    frame.slope_y = frame.slope_x * frame.options.height / frame.options.width
    frame.lod_factor = min(frame.slope_y / LOD_SLOPE, 1.0) / frame.options.lod_scale
    look_through(frame, frame.views[ViewNumber.EYE], whole_window(frame))
    for view in range(VIEW_COUNT):
        rows_of(frame, view)[CodeConstant.EYE_OFFSET] = row_of(origin, 1.0)
    _describe_eye(frame, rows_of(frame, ViewNumber.EYE), NEAR, time)
    _describe_eye(frame, rows_of(frame, ViewNumber.FIRST_PERSON), FIRST_PERSON_NEAR, time)
    rows_of(frame, ViewNumber.FIRST_PERSON)[CodeConstant.DEPTH_FROM_CLIP] = Row(0.0, 0.0, 0.0, -1.0)


@subroutine
def _describe_eye(frame: Frame, rows: Array[Row], near: float, time: float) -> None:
    forward, right, up = frame.forward, frame.right, frame.up
    set_matrix(rows, CodeConstant.VIEW, row_of(right, 0.0), row_of(up, 0.0), row_of(forward, 0.0), row_of(ZERO, 1.0))
    slopes = Vec(frame.slope_x, frame.slope_y, 1.0 / FAR_DEPTH)
    _project(
        rows, CodeConstant.PROJECTION, ZERO, Vec(1.0, 0.0, 0.0), Vec(0.0, 1.0, 0.0), Vec(0.0, 0.0, 1.0), slopes, near
    )
    _project(rows, CodeConstant.VIEW_PROJECTION, ZERO, right, up, forward, slopes, near)
    rows[CodeConstant.Z_NEAR] = Row(near * (1.0 - FIRST_PERSON_DEPTH), 0.0, 0.0, 0.0)
    rows[CodeConstant.CAMERA_FORWARD] = row_of(forward, 0.0)
    rows[CodeConstant.CAMERA_SIDE] = row_of(-right, 0.0)
    rows[CodeConstant.CAMERA_UP] = row_of(up, 0.0)

    width, height = frame.options.width, frame.options.height
    across, down = right * (2.0 * frame.slope_x), up * (-2.0 * frame.slope_y)
    corner = forward - across * 0.5 - down * 0.5
    rows[CodeConstant.TARGET_SIZE] = Row(width, height, 1.0 / width, 1.0 / height)
    rows[CodeConstant.SOURCE_SIZE] = rows[CodeConstant.TARGET_SIZE]
    rows[CodeConstant.VIEWPORT] = Row(0.0, 0.0, width, height)
    _set_rows(rows, CodeConstant.PIXEL_TO_WORLD, across / width, down / height, corner)
    _set_rows(rows, CodeConstant.NEAR_PLANE_ORIGIN, corner * near, across * near, down * near)

    fraction = time - math.floor(time)
    turn = 2.0 * math.pi * fraction
    rows[CodeConstant.TIME] = Row(math.sin(turn), math.cos(turn), fraction, time % TIME_WRAP)
    rows[CodeConstant.WATER_PARAMETERS] = Row(0.0, time % TIME_WRAP, 0.0, 0.0)
    for index in range(4):
        rows[CodeConstant.OUTDOOR_LOOKUP + index] = _from_eye(frame, frame.site.outdoor[index])
    _describe_height_fog(rows, frame.site.height_fog, frame.eye[2])


@subroutine
def _describe_height_fog(rows: Array[Row], fog: Row, eye_height: float) -> None:
    """Shaders integrate a density that halves with height, and that grows only linearly past a ceiling."""
    density, thinning, base, start = fog.x, fog.y * math.log(2.0), fog.z, fog.w
    ceiling = 100.0
    at_eye = -math.log(ceiling) - thinning * (eye_height - base)
    scale = -ceiling * density * (math.log(2.0) if thinning > 0.0 else 1.0)
    rows[CodeConstant.HEIGHT_FOG] = Row(at_eye, scale, start * density, -thinning)
    rows[CodeConstant.HEIGHT_FOG_2] = Row(at_eye + 1.0 if at_eye > 0.0 else math.exp(at_eye), 0.0, 0.0, 0.0)


@subroutine
def _from_eye(frame: Frame, row: Row) -> Row:
    return row_of(xyz(row), row.w + dot(xyz(row), eye_of(frame)))


@subroutine
def _set_rows(rows: Array[Row], first: int, a: Vec, b: Vec, c: Vec) -> None:
    rows[first], rows[first + 1], rows[first + 2] = row_of(a, 0.0), row_of(b, 0.0), row_of(c, 0.0)


@subroutine
def set_matrix(rows: Array[Row], first: int, x: Row, y: Row, z: Row, w: Row) -> None:
    rows[first], rows[first + 1], rows[first + 2], rows[first + 3] = x, y, z, w


@subroutine
def axis_row(axis: Vec, origin: Vec) -> Row:
    return row_of(axis, -dot(axis, origin))


@subroutine
def _project(
    rows: Array[Row], first: int, origin: Vec, right: Vec, up: Vec, forward: Vec, slopes: Vec, near: float
) -> None:
    """A perspective from `origin`. Depth is the distance past `near`, over the third of the slopes."""
    x, y = axis_row(right / slopes.x, origin), axis_row(up / slopes.y, origin)
    z = axis_row(forward / slopes.z, origin + forward * near)
    set_matrix(rows, first, x, y, z, axis_row(forward, origin))


@subroutine
def project_cone(
    rows: Array[Row], first: int, origin: Vec, forward: Vec, roll: float, cosine: float, near: float, depth: float
) -> float:
    """The perspective from a spot light. Gives the slope of its sides."""
    cosine = clamp(cosine, SPOT_WIDEST, 0.999)
    slope = math.sqrt(1.0 - cosine * cosine) / cosine
    right, up = axes_around(forward)
    turned_right = right * math.cos(roll) - up * math.sin(roll)
    _project(rows, first, origin, turned_right, cross(turned_right, forward), forward, Vec(slope, slope, depth), near)
    return slope


@subroutine
def gap_to_sphere(frame: Frame, center: Vec, radius: float) -> float:
    """How far the eye is from a sphere, or infinity if the sphere is out of the picture."""
    for side in span(frame.views[ViewNumber.EYE].planes, 0, 4):
        if dot(xyz(side), center) + side.w < -radius:
            return math.inf
    return length(center - eye_of(frame)) - radius
