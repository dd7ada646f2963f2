"""The views that shadow maps are drawn from, and how shaders find a point of the world in those maps."""

import math

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import dot, unit
from iw4l_cache.native.structs import span
from iw4l_cache.native.vector import ZERO, Vec
from iw4l_cache.records.engine_inputs import CodeConstant
from iw4l_player.render.frame.library import Row
from iw4l_player.render.frame.tables import (
    LIGHT_ROWS,
    LIGHT_SHADOW_LOOKUP,
    MAX_SPOT_SHADOWS,
    VIEW_COUNT,
    Frame,
    ViewNumber,
)
from iw4l_player.render.frame.views import (
    NEAR,
    add_plane,
    axes_around,
    axis_row,
    eye_of,
    project_cone,
    row_of,
    rows_of,
    set_matrix,
    xyz,
)

SUN_NEAR_RADIUS = 320.0
SUN_FAR_RATIO = 4.0
SUN_DEPTH = 16384.0
SUN_LEAD = 0.7  # How many radii ahead of the eye a partition is centred.
SUN_BORDER = 1 / 16  # Shaders fade a partition out over this share of its width.
SPOT_SHADOW_SIZE = 512
_CASTER_MARGIN = 8.0


@subroutine
def aim_sun(frame: Frame) -> None:
    """Two squares across the sun's rays, one above the other in the shadow map: a fine one, then a wide one."""
    forward = -unit(frame.site.lights[frame.site.sun].direction)
    near_x, near_y = _aim_partition(frame, ViewNumber.SUN_NEAR, forward, SUN_NEAR_RADIUS)
    far_x, far_y = _aim_partition(frame, ViewNumber.SUN_FAR, forward, SUN_NEAR_RADIUS * SUN_FAR_RATIO)
    shrink, far_width = 1.0 / SUN_FAR_RATIO, 2.0 * SUN_NEAR_RADIUS * SUN_FAR_RATIO
    to_far_u = 0.5 - 0.5 * shrink + (near_x - far_x) / far_width
    to_far_v = 0.75 - 0.25 * shrink - 0.5 * (near_y - far_y) / far_width
    texel = 1.0 / frame.options.shadow_size
    fade = 1.01 / SUN_BORDER  # A little over, so that no tap strays into the other partition.
    for view in range(ViewNumber.EYE.value, VIEW_COUNT):
        rows = rows_of(frame, view)
        rows[CodeConstant.SHADOW_SWITCH_PARTITION] = Row(to_far_u, to_far_v, 0.0, shrink)
        rows[CodeConstant.SHADOW_SCALE] = Row(fade, 2.0 * fade, -0.5 * fade, -1.5 * fade)
        rows[CodeConstant.SUN_SHADOW_PIXEL_ADJUST] = Row(0.25, 0.25, 0.5, -0.125) * texel


@subroutine
def _aim_partition(frame: Frame, number: int, forward: Vec, radius: float) -> tuple[float, float]:
    """Gives its centre along its two axes, which moves by whole texels so that edges do not crawl."""
    right, up = axes_around(forward)
    eye, texel = eye_of(frame), 2.0 * radius / frame.options.shadow_size
    ahead = eye + frame.forward * (SUN_LEAD * radius)
    x, y = math.floor(dot(ahead, right) / texel) * texel, math.floor(dot(ahead, up) / texel) * texel
    center = right * x + up * y
    rows, view = rows_of(frame, number), frame.views[number]
    across, upward = axis_row(right / radius, center - eye), axis_row(up / radius, center - eye)
    set_matrix(rows, CodeConstant.VIEW_PROJECTION, across, upward, row_of(forward / SUN_DEPTH, 0.5), row_of(ZERO, 1.0))

    view.plane_count, view.light = 0, frame.site.sun
    # What lies outside a side of the picture, with its shadow leading further out, cannot darken a pixel.
    for side in span(frame.views[ViewNumber.EYE].planes, 0, 4):
        if dot(xyz(side), forward) <= 0.0:
            add_plane(view, xyz(side), eye - xyz(side) * _CASTER_MARGIN)
    for axis in (right, -right, up, -up):
        add_plane(view, axis, center - axis * radius)
    return x, y


@subroutine
def describe_sun_lookup(frame: Frame, light: int) -> None:
    """The fourth row counts depth in units of how far the near partition surely covers the picture."""
    spread = 1.0 + frame.slope_x**2 + frame.slope_y**2
    inner = 1.0 - SUN_BORDER
    reach = SUN_NEAR_RADIUS * (SUN_LEAD + math.sqrt(SUN_LEAD**2 + spread * (inner**2 - SUN_LEAD**2))) / spread
    _describe_lookup(frame, light, ViewNumber.SUN_NEAR, 0, 2)
    frame.light_rows[light * LIGHT_ROWS + LIGHT_SHADOW_LOOKUP + 3] = row_of(frame.forward / reach, 0.0)


@subroutine
def _describe_lookup(frame: Frame, light: int, view: int, place: int, places: int) -> None:
    """From the world to one of the squares that are stacked in a shadow map."""
    clip = span(rows_of(frame, view), CodeConstant.VIEW_PROJECTION, 4)
    u = (clip[0] + clip[3]) * 0.5
    v = (clip[3] * (place + 0.5) - clip[1] * 0.5) / places
    set_matrix(frame.light_rows, light * LIGHT_ROWS + LIGHT_SHADOW_LOOKUP, u, v, clip[2], clip[3])


@subroutine
def aim_spot(frame: Frame, place: int, light_index: int) -> None:
    light, number = frame.site.lights[light_index], ViewNumber.FIRST_SPOT + place
    forward, origin = -unit(light.direction), light.origin
    rows, view = rows_of(frame, number), frame.views[number]
    slope = project_cone(
        rows, CodeConstant.VIEW_PROJECTION, origin - eye_of(frame), forward, 0.0, light.cos_outer, NEAR, 1.0
    )
    _describe_lookup(frame, light_index, number, place, MAX_SPOT_SHADOWS)
    right, up = axes_around(forward)
    view.plane_count, view.light = 0, light_index
    add_plane(view, -forward, origin + forward * light.radius)
    for axis in (right, -right, up, -up):
        add_plane(view, forward * slope + axis, origin)
