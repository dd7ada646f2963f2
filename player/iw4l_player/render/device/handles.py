"""Bindless textures: with a handle for each binding in a buffer, a shader finds its own textures.

Binding a texture costs a driver far more than a draw does. Without any binding, one indirect call draws all
that shares a pass. Shaders then pick a handle for each pixel, which only NVIDIA's extension allows.
"""

from collections.abc import Iterator

import numpy as np

from iw4l_cache.records.engine_inputs import CodeTexture
from iw4l_player.render.gl.functions import GL
from iw4l_player.render.gl.objects import Objects
from iw4l_player.render.load.textures import Textures

_NEEDED = {
    "GL_ARB_base_instance",
    "GL_ARB_bindless_texture",
    "GL_ARB_multi_draw_indirect",
    "GL_ARB_shader_draw_parameters",
    "GL_NV_gpu_shader5",
}


def offers_handles(gl: GL) -> bool:
    return gl.extensions >= _NEEDED and gl.driver.startswith("NVIDIA")  # No other driver has been tried.


class Handles:
    """A resident handle keeps its texture and its sampler alive, so `forget` comes before deleting them."""

    def __init__(self, objects: Objects, textures: Textures) -> None:
        self._objects, self._textures = objects, textures
        self.buffer = objects.buffer(size=8)
        self._known: dict[tuple[int, int], int] = {}
        self.forget()

    def forget(self) -> None:
        release = self._objects.gl.function("MakeTextureHandleNonResidentARB", "q")
        while self._known:
            release(self._known.popitem()[1])
        self._handles = [0] * len(CodeTexture)  # The engine's textures are bound as usual.

    def unsent(self) -> int:
        return self._textures.bindings.count - len(self._handles)

    def send(self, samplers: np.ndarray) -> Iterator[int]:
        """A step for each new binding."""
        gl, bindings = self._objects.gl, self._textures.bindings.rows[len(self._handles) :]
        names = self._textures.table.rows["name"][bindings["texture"]]
        for pair in zip(names.tolist(), samplers[bindings["sampler"]].tolist(), strict=True):
            if pair not in self._known:
                self._known[pair] = gl.GetTextureSamplerHandleARB(*pair)
                gl.MakeTextureHandleResidentARB(self._known[pair])
            self._handles.append(self._known[pair])
            yield 1
        self._objects.fill(self.buffer, np.array(self._handles, np.uint64))
