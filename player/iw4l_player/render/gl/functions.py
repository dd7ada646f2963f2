"""OpenGL's entry points, resolved by address. Python calls them through ctypes, kernels through `calls`."""

import ctypes
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from iw4l_player.render.gl import enums

# A letter for each argument, then `>` and the result: Unsigned or enum, Int, Float, Double, Byte, Pointer,
# siZe in bytes, String, and Q for 64 bits.
SIGNATURES = {
    "ActiveTexture": "u", "AttachShader": "uu", "BindBuffer": "uu", "BindBufferRange": "uuuzz",
    "BindFramebuffer": "uu", "BindSampler": "uu", "BindTexture": "uu", "BindVertexArray": "u",
    "BlendEquationSeparate": "uu", "BlendFuncSeparate": "uuuu", "BlitFramebuffer": "iiiiiiiiuu",
    "BufferData": "uzpu", "BufferSubData": "uzzp", "CheckFramebufferStatus": "u>u", "Clear": "u",
    "ClearColor": "ffff", "ColorMask": "bbbb", "CompileShader": "u", "CompressedTexImage2D": "uiuiiiip",
    "CopyBufferSubData": "uuzzz", "CreateProgram": ">u", "CreateShader": "u>u", "CullFace": "u",
    "DeleteBuffers": "ip", "DeleteFramebuffers": "ip", "DeleteProgram": "u", "DeleteQueries": "ip",
    "DeleteSamplers": "ip", "DeleteShader": "u", "DeleteTextures": "ip", "DeleteVertexArrays": "ip",
    "DepthFunc": "u", "DetachShader": "uu",
    "DepthMask": "b", "DepthRange": "dd", "Disable": "u", "DrawArrays": "uii",
    "DrawBuffers": "ip", "DrawElementsInstancedBaseVertex": "uiupii",
    "Enable": "u", "EnableVertexAttribArray": "u", "BeginQuery": "uu", "EndQuery": "u", "Finish": "",
    "FramebufferTexture": "uuui", "GenBuffers": "ip", "GenFramebuffers": "ip",
    "GenQueries": "ip", "GenSamplers": "ip", "GenTextures": "ip", "GenVertexArrays": "ip",
    "GenerateMipmap": "u", "GetError": ">u", "GetIntegerv": "up", "GetProgramBinary": "uippp",
    "GetProgramInfoLog": "uipp", "GetProgramiv": "uup", "GetQueryObjectui64v": "uup",
    "GetShaderInfoLog": "uipp", "GetString": "u>s", "GetStringi": "uu>s", "GetUniformBlockIndex": "up>u",
    "GetUniformLocation": "up>i", "LinkProgram": "u", "MultiDrawElementsBaseVertex": "upupip",
    "PixelStorei": "ui", "PolygonOffset": "ff", "ProgramBinary": "uupi", "ProgramParameteri": "uui",
    "ReadBuffer": "u", "ReadPixels": "iiiiuup", "SamplerParameteri": "uui",
    "ShaderSource": "uipp", "StencilFuncSeparate": "uuiu", "StencilOpSeparate": "uuuu", "TexBuffer": "uuu",
    "TexImage2D": "uiiiiiuup", "TexImage2DMultisample": "uiuiib", "TexImage3D": "uiiiiiiuup",
    "TexParameteri": "uui", "TexParameteriv": "uup", "TexSubImage2D": "uiiiiiuup",
    "TexSubImage3D": "uiiiiiiiuup", "Uniform1i": "ii", "Uniform2f": "iff",
    "Uniform4fv": "iip", "UniformBlockBinding": "uuu",
    "UseProgram": "u",
    "VertexAttribPointer": "uiubip", "Viewport": "iiii",
    # Optional: see `GL.extensions`.
    "CompressedTexSubImage2D": "uiiiiiuip", "GetTextureSamplerHandleARB": "uu>q",
    "MakeTextureHandleResidentARB": "q", "MultiDrawElementsIndirect": "uupii", "TexStorage2D": "uiuii",
}  # fmt: skip

_BUFFER_TEXELS = 1 << 19  # Enough for the overlay, the draw list, and the most static models of a map.
# Only these let go of the interpreter. While another thread loads a map, getting it back takes 5 ms a call.
_SLOW = {"BlitFramebuffer", "CompileShader", "Finish", "LinkProgram", "ReadPixels"}


class _Pointer(ctypes.c_void_p):
    """A pointer argument: a contiguous array, or whatever ctypes takes (bytes, an address, None)."""

    @classmethod
    def from_param(cls, value: Any) -> Any:
        return ctypes.c_void_p.from_param(value.ctypes.data if isinstance(value, np.ndarray) else value)


_C_TYPES: dict[str, Any] = {
    "u": ctypes.c_uint32,
    "i": ctypes.c_int32,
    "f": ctypes.c_float,
    "d": ctypes.c_double,
    "b": ctypes.c_uint8,
    "p": _Pointer,
    "z": ctypes.c_ssize_t,
    "q": ctypes.c_uint64,
    "s": ctypes.c_char_p,
    "": None,
}


class GL:
    """One context's functions, named without their prefix: `gl.BindTexture(TEXTURE_2D, name)`."""

    def __init__(self, address_of: Callable[[str], Any]) -> None:
        self._address_of = address_of
        self.addresses = np.array([address_of(f"gl{name}") or 0 for name in SIGNATURES], np.int64)

    def __getattr__(self, name: str) -> Any:
        if name not in SIGNATURES:
            raise AttributeError(f"gl{name} has no signature")
        setattr(self, name, self.function(name, SIGNATURES[name]))
        return getattr(self, name)

    def function(self, name: str, signature: str) -> Any:
        """Any entry point that the driver has, with a signature in the notation of SIGNATURES."""
        arguments, _, result = signature.partition(">")
        declare = ctypes.CFUNCTYPE if name in _SLOW else ctypes.PYFUNCTYPE
        prototype = declare(_C_TYPES[result], *(_C_TYPES[letter] for letter in arguments))
        return prototype(self._address_of(f"gl{name}") or 0)

    def integer(self, name: int) -> int:
        value = np.zeros(4, np.int32)
        self.GetIntegerv(name, value)
        return int(value[0])

    def lacking(self) -> str:
        """What the driver lacks that OpenGL 4.1 does not promise, if anything."""
        if "GL_EXT_texture_compression_s3tc" not in self.extensions:
            return "S3TC textures"
        if self.integer(enums.MAX_TEXTURE_BUFFER_SIZE) < _BUFFER_TEXELS:
            return f"buffer textures of {_BUFFER_TEXELS:,} texels"
        return ""

    def text(self, name: int) -> str:
        return (self.GetString(name) or b"").decode(errors="replace")

    @cached_property
    def driver(self) -> str:
        """Names the GPU and the driver's version."""
        return ", ".join(self.text(name) for name in (enums.VENDOR, enums.RENDERER, enums.VERSION))

    @cached_property
    def in_software(self) -> bool:
        """The driver draws on the CPU, for want of a GPU."""
        return any(name in self.driver for name in ("llvmpipe", "softpipe", "Software", "Basic Render"))

    @cached_property
    def extensions(self) -> frozenset[str]:
        """EGL gives an address even for a function that it lacks, so features are looked up here."""
        count = self.integer(enums.NUM_EXTENSIONS)
        return frozenset(self.GetStringi(enums.EXTENSIONS, index).decode() for index in range(count))
