"""The samplers that shaders read textures through."""

import numpy as np

from iw4l_cache.records.material import Filter, MipFilter
from iw4l_player.render.gl import enums
from iw4l_player.render.gl.objects import Objects
from iw4l_player.render.load.textures import SAMPLINGS

_USUAL_ANISOTROPY = 8
_ANISOTROPY = {"GL_EXT_texture_filter_anisotropic", "GL_ARB_texture_filter_anisotropic"}
_AXES = enums.TEXTURE_WRAP_S, enums.TEXTURE_WRAP_T, enums.TEXTURE_WRAP_R
_MINIFYING = {
    MipFilter.NONE: (enums.NEAREST, enums.LINEAR),
    MipFilter.POINT: (enums.NEAREST_MIPMAP_NEAREST, enums.LINEAR_MIPMAP_NEAREST),
    MipFilter.LINEAR: (enums.NEAREST_MIPMAP_LINEAR, enums.LINEAR_MIPMAP_LINEAR),
}


def make_samplers(objects: Objects, anisotropy: int = 1) -> np.ndarray:
    """One for each of SAMPLINGS. Those that are smooth and repeat get anisotropy too, as in the game."""
    gl, names = objects.gl, []
    anisotropy = anisotropy or (1 if gl.in_software else _USUAL_ANISOTROPY)
    if anisotropy > 1:
        anisotropy = min(anisotropy, gl.integer(enums.MAX_TEXTURE_MAX_ANISOTROPY) if _ANISOTROPY & gl.extensions else 1)
    for filter, mip_filter, clamps, compare in SAMPLINGS:
        smooth = filter is not Filter.POINT
        values = {
            enums.TEXTURE_MAG_FILTER: enums.LINEAR if smooth else enums.NEAREST,
            enums.TEXTURE_MIN_FILTER: _MINIFYING[mip_filter][smooth],
            **{axis: enums.CLAMP_TO_EDGE for axis, clamp in zip(_AXES, clamps, strict=True) if clamp},
        }
        if "GL_ARB_seamless_cubemap_per_texture" in gl.extensions:
            values[enums.TEXTURE_CUBE_MAP_SEAMLESS] = True  # A bindless handle ignores the context's switch.
        if compare:
            values[enums.TEXTURE_COMPARE_MODE] = enums.COMPARE_REF_TO_TEXTURE
        sharpened = filter is Filter.ANISOTROPIC or (smooth and not all(clamps))
        if anisotropy > 1 and sharpened and mip_filter is not MipFilter.NONE:
            values[enums.TEXTURE_MAX_ANISOTROPY] = anisotropy
        names.append(objects.make("Sampler"))
        for parameter in values.items():
            gl.SamplerParameteri(names[-1], *parameter)
    return np.array(names, np.uint32)
