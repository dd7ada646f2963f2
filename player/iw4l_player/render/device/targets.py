"""The framebuffers that a frame passes through. All hold their top row first."""

import numpy as np

from iw4l_cache.errors import Iw4lError
from iw4l_player.render.frame.sequence import Target
from iw4l_player.render.frame.shadow_views import SPOT_SHADOW_SIZE
from iw4l_player.render.frame.tables import MAX_SPOT_SHADOWS
from iw4l_player.render.gl import enums
from iw4l_player.render.gl.functions import GL
from iw4l_player.render.gl.objects import Objects

Size = tuple[int, int]
GLOW_SHRINK = 4
# The attachment point of each depth format, and the layout and type that allocating it must name.
_DEPTHS = {
    enums.DEPTH24_STENCIL8: (enums.DEPTH_STENCIL_ATTACHMENT, enums.DEPTH_STENCIL, enums.UNSIGNED_INT_24_8),
    enums.DEPTH_COMPONENT24: (enums.DEPTH_ATTACHMENT, enums.DEPTH_COMPONENT, enums.UNSIGNED_INT),
}


def make_target(objects: Objects, size: Size, *formats: int, samples: int = 1) -> Target:
    """A texture for each format: those of colour first, then any of depth."""
    gl, framebuffer, textures = objects.gl, objects.make("Framebuffer"), []
    gl.BindFramebuffer(enums.FRAMEBUFFER, framebuffer)
    for index, internal in enumerate(formats):
        attachment, *layout = _DEPTHS.get(internal, (enums.COLOR_ATTACHMENT0 + index, enums.RGBA, enums.UNSIGNED_BYTE))
        if samples > 1:
            textures.append(objects.texture(enums.TEXTURE_2D_MULTISAMPLE))
            gl.TexImage2DMultisample(enums.TEXTURE_2D_MULTISAMPLE, samples, internal, *size, True)
        else:
            textures.append(objects.texture())
            gl.TexImage2D(enums.TEXTURE_2D, 0, internal, *size, 0, *layout, None)
            gl.TexParameteri(enums.TEXTURE_2D, enums.TEXTURE_MAX_LEVEL, 0)
        gl.FramebufferTexture(enums.FRAMEBUFFER, attachment, textures[-1], 0)
    colors = enums.COLOR_ATTACHMENT0 + np.arange(sum(internal not in _DEPTHS for internal in formats), dtype=np.uint32)
    gl.DrawBuffers(len(colors), colors)
    gl.ReadBuffer(enums.COLOR_ATTACHMENT0 if len(colors) else enums.ZERO)
    if gl.CheckFramebufferStatus(enums.FRAMEBUFFER) != enums.FRAMEBUFFER_COMPLETE:
        objects.close()
        gl.GetError()
        raise Iw4lError(f"The graphics driver cannot draw a picture of {size[0]}x{size[1]}. Choose a smaller size.")
    return Target(framebuffer=framebuffer, width=size[0], height=size[1], textures=textures)


class Screen:
    """The scene, its copies for shaders to read, the glow, and the finished picture."""

    def __init__(self, gl: GL, size: Size, samples: int) -> None:
        self.objects = objects = Objects(gl)
        self.size, self.samples_asked = size, samples
        limits = gl.integer(enums.MAX_COLOR_TEXTURE_SAMPLES), gl.integer(enums.MAX_DEPTH_TEXTURE_SAMPLES)
        samples, formats = min(samples, *limits), (enums.SRGB8_ALPHA8, enums.DEPTH24_STENCIL8)
        self.resolved = make_target(objects, size, *formats)
        self.scene = make_target(objects, size, *formats, samples=samples) if samples > 1 else self.resolved
        self.copy = make_target(objects, size, enums.RGBA8, enums.R32F)
        small = max(size[0] // GLOW_SHRINK, 1), max(size[1] // GLOW_SHRINK, 1)
        self.glow = [make_target(objects, small, enums.RGBA8) for _ in range(2)]
        self.picture = make_target(objects, size, enums.RGBA8)


class ShadowMaps:
    """Squares, stacked. The spots' has colour too, for shaders that compare undivided depths by themselves."""

    def __init__(self, gl: GL, size: int) -> None:
        self.objects = objects = Objects(gl)
        self.size = size
        spot = SPOT_SHADOW_SIZE if size else 1
        self.sun = make_target(objects, (max(size, 1), max(2 * size, 1)), enums.DEPTH_COMPONENT24)
        self.spots = make_target(objects, (spot, spot * MAX_SPOT_SHADOWS), enums.R32F, enums.DEPTH_COMPONENT24)
