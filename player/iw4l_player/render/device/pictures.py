"""The overlay's textures, and the drawing of its quads."""

from itertools import pairwise

import msgspec
import numpy as np

from iw4l_cache.glsl import VERSION
from iw4l_cache.records.image import Image, ImageShape
from iw4l_cache.records.material import Material
from iw4l_cache.scope import Scope
from iw4l_player.render.device.images import upload_images
from iw4l_player.render.device.targets import Size
from iw4l_player.render.gl import enums
from iw4l_player.render.gl.objects import Objects
from iw4l_player.render.load.textures import MIPPED
from iw4l_player.render.overlay import OVERLAY_QUAD, WHITE, Overlay

_VERTEX = """
uniform usamplerBuffer quads;
uniform vec2 screen;
out vec2 uv;
out vec4 tint;
vec2 pair(int word) { return uintBitsToFloat(uvec2(texelFetch(quads, word).x, texelFetch(quads, word + 1).x)); }
void main() {
    int quad = gl_VertexID / 6 * WORDS, corner = int[](0, 1, 2, 0, 2, 3)[gl_VertexID % 6];
    gl_Position = vec4(pair(quad + 2 * corner) / screen * 2.0 - 1.0, 0.0, 1.0);
    uv = pair(quad + 8 + 2 * corner);
    tint = unpackUnorm4x8(texelFetch(quads, quad + 16).x);
}
""".replace("WORDS", str(OVERLAY_QUAD.itemsize // 4))
_PIXEL = """
uniform sampler2D picture;
in vec2 uv;
in vec4 tint;
out vec4 color;
void main() { color = texture(picture, uv) * tint; }
"""


class Pictures:
    """A picture's handle stays good until it is freed, whatever maps come and go."""

    def __init__(self, objects: Objects, samplers: np.ndarray) -> None:
        self._objects, self._gl, self._sampler = objects, objects.gl, int(samplers[MIPPED])
        self._textures: dict[int, int] = {}
        self._of_assets: dict[str | None, int] = {}
        self._next = self._program = 0
        self._buffer, self._no_vertices = objects.buffer(size=4), objects.make("VertexArray")
        self._quads = objects.buffer_texture(self._buffer, enums.R32UI)
        self._white = self._textures[self.from_pixels(np.full((1, 1), 255, np.uint8))]

    def from_pixels(self, pixels: np.ndarray) -> int:
        """Rows of RGB or RGBA bytes, or of single ones: the coverage of white, as in an atlas of glyphs."""
        height, width = pixels.shape[:2]
        bgra = np.full((height, width, 4), 255, np.uint8)
        bgra[..., [3] if pixels.ndim == 2 else [2, 1, 0, 3][: pixels.shape[2]]] = np.atleast_3d(pixels)
        picture = self._add(Image("picture", width=width, height=height, levels=1, data=bgra.reshape(-1)))
        self._gl.TexParameteri(enums.TEXTURE_2D, enums.TEXTURE_MAX_LEVEL, max(width, height).bit_length() - 1)
        self._gl.GenerateMipmap(enums.TEXTURE_2D)
        return picture

    def from_asset(self, scope: Scope, name: str) -> int | None:
        """A material's colour map, or else the image of that name."""
        material = scope.find(Material, name)
        image = scope.find(Image, material.color_map.image if material and material.color_map else name)
        if not image or not image.levels or image.shape is not ImageShape.FLAT:
            return None
        digest = "".join(listing.digest for _, listing in scope.holders(Image.TYPE, image.name))
        if self._of_assets.get(digest) not in self._textures:
            self._of_assets[digest] = self._add(msgspec.structs.replace(image, srgb=False))
        return self._of_assets[digest]

    def free(self, picture: int) -> None:
        if picture != WHITE and picture in self._textures:
            self._objects.delete("Texture", self._textures.pop(picture))

    def _add(self, image: Image) -> int:
        [(self._textures[self._next], _)] = upload_images(self._objects, [image])
        self._next += 1
        return self._next - 1

    def draw(self, overlay: Overlay, size: Size) -> None:
        gl, quads = self._gl, overlay.quads[: overlay.count]
        if not self._program:
            self._program = self._objects.link(VERSION + _VERTEX, VERSION + _PIXEL)
            self._screen = gl.GetUniformLocation(self._program, b"screen")
            gl.UseProgram(self._program)
            gl.Uniform1i(gl.GetUniformLocation(self._program, b"quads"), 1)
        self._objects.fill(self._buffer, quads, usage=enums.STREAM_DRAW)
        gl.UseProgram(self._program)
        gl.Uniform2f(self._screen, *size)
        gl.BindVertexArray(self._no_vertices)
        gl.Enable(enums.BLEND)
        gl.BlendFuncSeparate(enums.SRC_ALPHA, enums.ONE_MINUS_SRC_ALPHA, enums.ZERO, enums.ONE)
        gl.BlendEquationSeparate(enums.FUNC_ADD, enums.FUNC_ADD)
        gl.ActiveTexture(enums.TEXTURE0 + 1)
        gl.BindTexture(enums.TEXTURE_BUFFER, self._quads)
        gl.ActiveTexture(enums.TEXTURE0)
        gl.BindSampler(0, self._sampler)
        pictures = quads["picture"]
        changes = (pictures[1:] != pictures[:-1]).nonzero()[0] + 1
        for first, end in pairwise([0, *changes.tolist(), len(quads)]):
            gl.BindTexture(enums.TEXTURE_2D, self._textures.get(int(pictures[first]), self._white))
            gl.DrawArrays(enums.TRIANGLES, 6 * first, 6 * (end - first))
