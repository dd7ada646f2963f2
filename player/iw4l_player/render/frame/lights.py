"""Chooses the lights that get shadow maps or an added pass, and states each light as shaders expect it."""

import math

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, dot, length, unit
from iw4l_cache.native.structs import Array, clear, span
from iw4l_cache.native.vector import Vec
from iw4l_cache.records.engine_inputs import CodeConstant
from iw4l_cache.records.lighting import LightKind
from iw4l_player.render.frame.library import Occasion, Row
from iw4l_player.render.frame.shadow_views import aim_spot, aim_sun, describe_sun_lookup
from iw4l_player.render.frame.site import Light
from iw4l_player.render.frame.tables import (
    EXPOSED_DIFFUSE,
    EXPOSED_SPECULAR,
    EXPOSED_SPOT_FACTORS,
    FIRST_LIGHT_CONSTANT,
    LIGHT_ROWS,
    MAX_ADDED_LIGHTS,
    MAX_SPOT_SHADOWS,
    Frame,
    ViewNumber,
)
from iw4l_player.render.frame.views import eye_of, gap_to_sphere, project_cone, row_of
from iw4l_player.render.scene import Filled

SPOT_SHADOW_REACH = 1200.0  # Past this gap between the eye and its light, a spot keeps its baked shadow.
SPOT_SHADOW_FADE = 300.0
ADDED_SPOT_COSINES = 0.85, 0.96
_SAME_DIRECTION = 0.9999

_POSITION, _DIFFUSE, _SPECULAR, _SPOT_DIRECTION, _SPOT_FACTORS, _FALLOFF_PLACEMENT = range(6)
_ATTENUATION = CodeConstant.LIGHT_ATTENUATION - FIRST_LIGHT_CONSTANT
_FALLOFF = CodeConstant.LIGHT_FALLOFF_A - FIRST_LIGHT_CONSTANT
_SPOT_MATRIX = CodeConstant.LIGHT_SPOT_MATRIX - FIRST_LIGHT_CONSTANT
_SPOT_BOUNDS = CodeConstant.LIGHT_SPOT_BOUNDS - FIRST_LIGHT_CONSTANT
_CONE_CONTROL = CodeConstant.LIGHT_CONE_CONTROL - FIRST_LIGHT_CONSTANT
_COOKIE_SLIDE = CodeConstant.LIGHT_COOKIE_SLIDE - FIRST_LIGHT_CONSTANT
_HERO_SCALE = CodeConstant.LIGHT_HERO_SCALE - FIRST_LIGHT_CONSTANT


@subroutine
def linear(gamma: float) -> float:
    return gamma / 12.92 if gamma <= 0.04045 else ((gamma + 0.055) / 1.055) ** 2.4


@subroutine
def first_added(frame: Frame) -> int:
    return len(frame.site.lights) - MAX_ADDED_LIGHTS


@subroutine
def choose_shadows(frame: Frame) -> None:
    site, shadows = frame.site, frame.options.shadow_size > 0
    for view in span(frame.views, 0, ViewNumber.EYE):
        view.light = view.first = view.end = 0
    if shadows and site.sun:
        aim_sun(frame)
    for index in range(first_added(frame)):
        light = site.lights[index]
        light.used = False
        if light.kind != LightKind.SUN:
            spot, omni = light.kind == LightKind.SPOT, light.kind == LightKind.OMNI
            light.occasion = Occasion.SPOT if spot else Occasion.OMNI if omni else Occasion.NO_LIGHT
        elif shadows and dot(unit(light.direction), unit(site.lights[site.sun].direction)) > _SAME_DIRECTION:
            light.occasion = Occasion.SUN_SHADOW
            describe_sun_lookup(frame, index)
        else:
            light.occasion = Occasion.SUN
    for place in range(MAX_SPOT_SHADOWS if shadows else 0):
        nearest = _nearest_spot(frame)
        if nearest:
            site.lights[nearest].occasion = Occasion.SPOT_SHADOW
            aim_spot(frame, place, nearest)


@subroutine
def _nearest_spot(frame: Frame) -> int:
    nearest, least = 0, SPOT_SHADOW_REACH
    for index in range(first_added(frame)):
        light = frame.site.lights[index]
        if light.casts_shadow and light.occasion == Occasion.SPOT:
            gap = gap_to_sphere(frame, light.origin, light.radius)
            if gap < least:
                nearest, least = index, gap
    return nearest


@subroutine
def choose_added(frame: Frame, scene: Filled) -> None:
    """Each costs a pass over all that it reaches, so only those that look largest are kept."""
    frame.added_count = taken = 0
    for light in span(frame.site.lights, first_added(frame), MAX_ADDED_LIGHTS):
        clear(light)
        best, largest = -1, 0.0
        for index in range(scene.light_count if frame.options.added_lights else 0):
            given = scene.lights[index]
            size = given.radius / (gap_to_sphere(frame, given.origin, given.radius) + given.radius + 1.0)
            if size > largest and not taken & (1 << index):
                best, largest = index, size
        if best >= 0:
            taken |= 1 << best
            given = scene.lights[best]
            spot = length(given.direction) > 0.0
            light.kind = LightKind.SPOT if spot else LightKind.OMNI
            light.occasion = Occasion.ADDED_SPOT if spot else Occasion.ADDED_OMNI
            light.origin, light.radius, light.color = given.origin, given.radius, given.color
            light.direction, light.exponent = -unit(given.direction), 1.0
            light.cos_outer, light.cos_inner = ADDED_SPOT_COSINES
            frame.added_count += 1


@subroutine
def describe_lights(frame: Frame) -> None:
    for index in range(len(frame.site.lights)):
        if frame.site.lights[index].used:
            _describe(frame, frame.site.lights[index], span(frame.light_rows, index * LIGHT_ROWS, LIGHT_ROWS))


@subroutine
def _describe(frame: Frame, light: Light, rows: Array[Row]) -> None:
    color = Vec(linear(light.color.x), linear(light.color.y), linear(light.color.z))
    rows[_DIFFUSE] = rows[_SPECULAR] = row_of(color, 1.0)
    given = length(light.diffuse) > 0.0
    rows[EXPOSED_DIFFUSE] = row_of(light.diffuse if given else color / frame.site.exposure, 1.0)
    rows[EXPOSED_SPECULAR] = row_of(light.specular if given else color / frame.site.exposure, 1.0)
    rows[_HERO_SCALE] = Row(1.0, 1.0, 1.0, 1.0)
    if light.kind != LightKind.SPOT and light.kind != LightKind.OMNI:
        rows[_POSITION] = row_of(light.direction, 0.0)
        return
    origin = light.origin - eye_of(frame)
    rows[_POSITION] = row_of(origin, 1.0 / max(light.radius, 1.0))
    rows[_SPOT_DIRECTION] = row_of(light.direction, 0.0)
    rows[_FALLOFF_PLACEMENT] = light.falloff_placement
    rows[_SPOT_FACTORS] = Row(0.0, 1.0, 0.0, 0.0)
    shadow = 0.0
    if light.occasion == Occasion.SPOT_SHADOW:
        shadow = clamp((SPOT_SHADOW_REACH + light.radius - length(origin)) / SPOT_SHADOW_FADE, 0.0, 1.0)
    if light.kind == LightKind.SPOT:
        scale, offset = _ramp(light.cos_outer, max(light.cos_inner, light.cos_outer + 0.001), 1.0)
        rows[_SPOT_FACTORS] = Row(scale, offset, light.exponent, shadow)
    rows[EXPOSED_SPOT_FACTORS] = Row(0.5, 0.0, 0.5, shadow)
    _describe_shape(light, origin, rows)


@subroutine
def _ramp(zero_at: float, one_at: float, step: float) -> tuple[float, float]:
    """The scale and offset of a line through two values. Where they meet, `step` is its scale."""
    scale = step if one_at == zero_at else 1.0 / (one_at - zero_at)
    return scale, -zero_at * scale


@subroutine
def _describe_shape(light: Light, origin: Vec, rows: Array[Row]) -> None:
    """Shaders with an exposure fade a light by ramps, and cut a spot to a rounded rectangle."""
    falloff = light.falloff if light.falloff.y > 0.0 else Row(0.0, light.radius, 0.0, 0.0)
    attenuation = light.attenuation if light.falloff.y > 0.0 else Row(1.0, 0.0, 0.0, 1.0)
    rise, rise_offset = _ramp(falloff.x, falloff.z, 1.0)
    fall, fall_offset = _ramp(falloff.y, falloff.w, -1.0)
    rows[_ATTENUATION] = attenuation
    rows[_FALLOFF] = Row(rise, fall, rise_offset, fall_offset)
    if light.kind == LightKind.SPOT:
        bounds = light.cone_bounds if light.cone_bounds.y > 0.0 else Row(0.75, 1.0, 0.75, 1.0)
        across, across_offset = _ramp(bounds.y, bounds.x, -1.0)
        upward, upward_offset = _ramp(bounds.w, bounds.z, -1.0)
        rows[_FALLOFF] = Row(rise, upward, across, fall)
        rows[_FALLOFF + 1] = Row(rise_offset, upward_offset, across_offset, fall_offset)
        power = 2.0 / attenuation.w if attenuation.w else 1.0
        rows[_SPOT_BOUNDS] = bounds
        rows[_CONE_CONTROL] = Row(power, -1.0 / power, 1.0, attenuation.w)
        rows[_CONE_CONTROL + 1] = Row(bounds.x * bounds.z, bounds.y * bounds.w, -2.0, 3.0)
        rows[_COOKIE_SLIDE] = Row(0.5, 0.0, 0.0, 0.5)
        depth = (falloff.y - falloff.x) / falloff.y
        project_cone(rows, _SPOT_MATRIX, origin, -unit(light.direction), light.roll, light.cos_outer, falloff.x, depth)


@subroutine
def reaches(light: Light, center: Vec, half: Vec) -> bool:
    gap = light.origin - center
    outside = Vec(max(abs(gap.x) - half.x, 0.0), max(abs(gap.y) - half.y, 0.0), max(abs(gap.z) - half.z, 0.0))
    return math.sqrt(dot(outside, outside)) < light.radius
