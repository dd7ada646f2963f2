"""OpenGL for kernels: `BindTexture(gl, target, name)`, where `gl` is an Array of `GL.addresses`.

The table is an argument because machine code is cached on disk, and addresses change from run to run.
A pointer is passed as an Array, or as an integer where it is an offset into a buffer.
"""

from collections.abc import Callable

from iw4l_cache.native.linking import foreign
from iw4l_player.render.gl.functions import SIGNATURES

_TYPES = {
    "u": "uint32",
    "i": "int32",
    "f": "float32",
    "d": "float64",
    "b": "uint32",  # Widened, since some calling conventions expect the caller to extend a byte.
    "p": "uintp",
    "z": "intp",
}


def _entry(name: str) -> Callable[..., None]:
    return foreign(list(SIGNATURES).index(name), [_TYPES[letter] for letter in SIGNATURES[name]])


ActiveTexture = _entry("ActiveTexture")
BindBuffer = _entry("BindBuffer")
BindBufferRange = _entry("BindBufferRange")
BindFramebuffer = _entry("BindFramebuffer")
BindSampler = _entry("BindSampler")
BindTexture = _entry("BindTexture")
BindVertexArray = _entry("BindVertexArray")
BlendEquationSeparate = _entry("BlendEquationSeparate")
BlendFuncSeparate = _entry("BlendFuncSeparate")
BlitFramebuffer = _entry("BlitFramebuffer")
BufferData = _entry("BufferData")
Clear = _entry("Clear")
ClearColor = _entry("ClearColor")
ColorMask = _entry("ColorMask")
CompressedTexImage2D = _entry("CompressedTexImage2D")
CompressedTexSubImage2D = _entry("CompressedTexSubImage2D")
CullFace = _entry("CullFace")
DepthFunc = _entry("DepthFunc")
DepthMask = _entry("DepthMask")
DepthRange = _entry("DepthRange")
Disable = _entry("Disable")
DrawArrays = _entry("DrawArrays")
DrawElementsInstancedBaseVertex = _entry("DrawElementsInstancedBaseVertex")
Enable = _entry("Enable")
MultiDrawElementsBaseVertex = _entry("MultiDrawElementsBaseVertex")
MultiDrawElementsIndirect = _entry("MultiDrawElementsIndirect")
PolygonOffset = _entry("PolygonOffset")
StencilFuncSeparate = _entry("StencilFuncSeparate")
StencilOpSeparate = _entry("StencilOpSeparate")
TexImage2D = _entry("TexImage2D")
TexImage3D = _entry("TexImage3D")
TexParameteri = _entry("TexParameteri")
TexParameteriv = _entry("TexParameteriv")
TexStorage2D = _entry("TexStorage2D")
TexSubImage3D = _entry("TexSubImage3D")
Uniform1i = _entry("Uniform1i")
UseProgram = _entry("UseProgram")
Viewport = _entry("Viewport")
