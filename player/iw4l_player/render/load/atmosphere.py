"""The code constants that stay the same throughout a map: fog, the sun, and neutral values for the rest."""

import math
from collections.abc import Iterable

import numpy as np

from iw4l_cache.record import Vec3, Vec4
from iw4l_cache.records.engine_inputs import CodeConstant
from iw4l_cache.records.level import Fog, SunFog
from iw4l_cache.records.world import Daylight
from iw4l_cache.space import normalized
from iw4l_player.render.frame.light_grid import TILE_SIDE, VOLUME_WIDTH
from iw4l_player.render.frame.lights import linear
from iw4l_player.render.frame.shadow_views import SPOT_SHADOW_SIZE
from iw4l_player.render.frame.site import Site
from iw4l_player.render.frame.tables import MAX_SPOT_SHADOWS

Constants = dict[int, Vec4]
_ONES = 1.0, 1.0, 1.0, 1.0
_NONE = 0.0, 0.0, 0.0, 0.0
_CLEAR_AIR = Fog(start=0.0, halfway=0.0, color=(0.0, 0.0, 0.0), max_opacity=0.0)
_SPOT_TEXEL = 1 / SPOT_SHADOW_SIZE, 1 / (SPOT_SHADOW_SIZE * MAX_SPOT_SHADOWS)


def _identity(first: int) -> Constants:
    return {first: (1.0, 0.0, 0.0, 0.0), first + 1: (0.0, 1.0, 0.0, 0.0), first + 2: (0.0, 0.0, 1.0, 0.0)}


# What leaves a picture as it is, for the features of the games that the renderer does not drive.
NEUTRAL: Constants = {
    **_identity(CodeConstant.HERO_LIGHTING),
    **_identity(CodeConstant.COLOR_MATRIX),
    **_identity(CodeConstant.COLOR_SATURATION),
    **{CodeConstant.SCRIPT_PARAMETERS + row: _ONES if row >= 4 else _NONE for row in range(8)},
    CodeConstant.DEPTH_FROM_CLIP: (0.0, 0.0, 0.0, 1.0),
    CodeConstant.SCREEN_LOOKUP_SCALE: (0.5, -0.5, 0.0, 1.0),
    CodeConstant.SCREEN_LOOKUP_OFFSET: (0.5, 0.5, 0.0, 0.0),
    CodeConstant.FRAMEBUFFER_READ: (0.0, 0.0, 1.0, 1.0),
    CodeConstant.SPOT_SHADOW_PIXEL_ADJUST: (
        _SPOT_TEXEL[0] / 4,
        _SPOT_TEXEL[1] / 2,
        _SPOT_TEXEL[0] / 2,
        -_SPOT_TEXEL[1] / 4,
    ),
    CodeConstant.AIM_DEPTH_SCALE: _ONES,
    CodeConstant.EXPOSURE + 1: (1.0, 0.0, 0.0, 0.0),
    CodeConstant.MATERIAL_COLOR: _NONE,
    CodeConstant.ALPHA_FADE: _ONES,
    CodeConstant.OUTDOOR_FEATHER: (8.0, 8.0, 8.0, 8.0),
    CodeConstant.PARTICLE_CLOUD_COLOR: _ONES,
    CodeConstant.PARTICLE_CLOUD_MATRIX: _NONE,
    CodeConstant.SHADOW_POLYGON_OFFSET: _NONE,
    CodeConstant.DEBUG_NORMALS: _NONE,
    **dict.fromkeys(range(CodeConstant.POINT_LIGHTS, CodeConstant.FLASHLIGHT_SHADOW_PIXEL_ADJUST + 1), _NONE),
    **{CodeConstant.POST_EFFECT_CONTROLS + wave: (math.tau, 0.0, 1.0, 0.0) for wave in range(4)},  # A calm sea.
    CodeConstant.SKY_TRANSITION: _NONE,
    CodeConstant.WIND_DIRECTION: (1.0, 0.0, 0.0, 0.0),
}


def map_constants(site: Site, daylight: Daylight | None) -> Constants:
    sun, reach = site.lights[site.sun], (TILE_SIDE - 1) / 2
    plain = [linear(part) / site.exposure for part in sun.color]
    diffuse, specular = (sun.diffuse, sun.specular) if any(sun.diffuse) else (plain, plain)
    height = TILE_SIDE * len(site.tile_rows_changed)
    sky = (daylight.sky_intensity[2] + daylight.sky_intensity[3]) / 2 if daylight else 0.0
    return NEUTRAL | {
        CodeConstant.SUN_DIRECTION: _row(sun.direction, 0.0),
        CodeConstant.SUN_DIFFUSE: _row(diffuse, 1.0),
        CodeConstant.SUN_SPECULAR: _row(specular, 1.0),
        CodeConstant.LIGHTING_LOOKUP_SCALE: (reach / VOLUME_WIDTH, reach / height, reach / TILE_SIDE, site.exposure),
        CodeConstant.EXPOSURE: (site.exposure, 0.0, 0.0, 0.0),
        CodeConstant.SKY_COLOR_MULTIPLIER: _row([sky or 1 / site.exposure] * 3, 1.0),
        CodeConstant.TREE_CANOPY: (*(daylight.tree_scatter if daylight else (0.0, 0.0)), 0.0, 0.0),
    }


def fog_constants(fog: Fog | None, exposure: float) -> tuple[Constants, Vec4]:
    """The fog for both kinds of shader, whichever kind the map was made for; and Site.height_fog."""
    fog = fog or _CLEAR_AIR
    sun = fog.sun or SunFog(fog.color, (0.0, 0.0, 1.0), 0.0, 0.0)
    halvings = 1 / fog.halfway if fog.halfway > 0 else 0.0
    density = halvings * math.log(2)
    begin, end = (math.cos(math.radians(angle)) for angle in (sun.begin_angle, sun.end_angle))
    slope = 1 / (begin - end) if begin > end else 100.0
    towards = _row(normalized(sun.direction), 0.0)
    # A height fog's colours are linear already, and meant to be scaled and then exposed.
    scale = fog.height.color_scale if fog.height else 1 / exposure
    color, sun_color = (_linear(given) if fog.height is None else given for given in (fog.color, sun.color))
    shown = scale * exposure
    constants: Constants = {
        CodeConstant.FOG: (0.0, 1 - fog.max_opacity, -density, fog.start * density),
        CodeConstant.FOG_COLOR_LINEAR: _row(np.multiply(color, shown), 1.0),
        CodeConstant.FOG_COLOR_GAMMA: _row(fog.color, 1.0),
        CodeConstant.SUN_FOG: (-density * sun.scale, end, slope, -density),
        CodeConstant.SUN_FOG_COLOR_LINEAR: _row(np.multiply(sun_color, shown), 1.0),
        CodeConstant.SUN_FOG_COLOR_GAMMA: _row(sun.color, 1.0),
        CodeConstant.SUN_FOG_DIRECTION: towards,
        CodeConstant.HEIGHT_FOG_COLOR: _row(color, scale),
        CodeConstant.HEIGHT_SUN_FOG: (-end * slope, slope, 0.0, 0.0),
        CodeConstant.HEIGHT_SUN_FOG_DIRECTION: towards,
        CodeConstant.HEIGHT_SUN_FOG_COLOR: _row(sun_color, fog.max_opacity),
    }
    thinning = 1 / fog.height.halfway if fog.height and fog.height.halfway >= 1 else 0.0
    return constants, (halvings, thinning, fog.height.base if fog.height else 0.0, fog.start)


def _linear(color: Vec3) -> Vec3:
    red, green, blue = (linear(min(max(part, 0.0), 1.0)) for part in color)
    return red, green, blue


def _row(three: Iterable[float], last: float) -> Vec4:
    x, y, z = map(float, three)
    return x, y, z, last
