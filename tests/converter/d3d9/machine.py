"""Runs single shaders on seeded inputs, as we translate them and as MojoShader does.

Needs a compatibility context. Every result has a row for each trial.
"""

import ctypes
import os
import re
from functools import cache

import numpy as np
from msgspec.structs import replace

from iw4l_cache import glsl
from iw4l_cache.records.shader import VertexShader
from iw4l_converter.d3d9.assembly import assemble
from iw4l_converter.d3d9.bytecode import read_program
from iw4l_converter.d3d9.instructions import COMPONENTS, USAGES, Bank
from iw4l_converter.d3d9.translate import translate
from iw4l_player.render.gl.context import headless_context
from tests.converter.d3d9 import mojoshader

# Small positive values keep light from saturating; large and signed ones reach the other branches.
_RANGES = (0.05, 0.5), (0.1, 1), (0, 0.2), (-1, 1), (-0.3, 1), (-3, 3), (1, 4)
TRIALS = len(_RANGES)
SIDE = 4
DISCARDED = -7.0
SEMANTICS = ("position0", "normal0", "color0", "color1", "fog0", *(f"texcoord{n}" for n in range(14)))

_VERTEX_SHADER, _FRAGMENT_SHADER, _LINK_STATUS = 0x8B31, 0x8B30, 0x8B82
_RGBA, _RGBA32F, _FLOAT, _FRAMEBUFFER, _COLOR_ATTACHMENT = 0x1908, 0x8814, 0x1406, 0x8D40, 0x8CE0
_TEXTURE_2D, _TEXTURE_3D, _TEXTURE_CUBE, _CUBE_FACE, _TEXTURE0 = 0x0DE1, 0x806F, 0x8513, 0x8515, 0x84C0
_FEEDBACK, _INTERLEAVED, _STREAM_READ, _DISCARD = 0x8C8E, 0x8C8C, 0x88E1, 0x8C89
_TEXTURE_MULTISAMPLE, _DRAW_FRAMEBUFFER, _NEAREST = 0x9100, 0x8CA9, 0x2600
_CLAMPS = 0x891A, 0x891B, 0x891C
_POINTS, _TRIANGLES, _COLOR_BIT = 0, 4, 0x4000
_TRIANGLE = "gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);"
_CORNERS = f"uniform vec4 corners[{3 * len(SEMANTICS)}];\n"
_NO_VERTEX_SHADER = translate("none", assemble("vs_3_0"))
_NO_PIXEL_SHADER = translate("none", assemble("ps_3_0"))


class Machine:
    def __init__(self, gl, seed=1):
        self.gl = gl
        self._compiled = {}
        random = np.random.default_rng(seed)
        low, high = np.array(_RANGES).T[:, :, None, None]
        self.constants = random.uniform(low, high, (TRIALS, 256, 4)).astype("f4")
        self.corners = random.uniform(low, high, (TRIALS, 3 * len(SEMANTICS), 4)).astype("f4")
        self.corners[:, 0, 3] %= 1  # A particle cloud indexes by its position's w.
        for location in range(len(glsl.ATTRIBUTES)):
            gl.EnableVertexAttribArray(location)
            gl.VertexAttribPointer(location, 4, _FLOAT, 0, self.corners.strides[0], self.corners[0, location])
        for clamp in _CLAMPS:
            gl.function("ClampColor", "uu")(clamp, 0)
        self._make_target()
        for unit in range(16):  # Each level has its own noise, so that a wrong level shows.
            self._make_textures(unit, lambda shape: np.sqrt(random.random(shape, "f4")))
        gl.function("BindBufferBase", "uuu")(_FEEDBACK, 0, self._name(gl.GenBuffers))
        gl.BufferData(_FEEDBACK, 4096, None, _STREAM_READ)

    def link(self, vertex_text, pixel_text, captured=(), attributes=()):
        gl = self.gl
        program = gl.CreateProgram()
        log = ctypes.create_string_buffer(2000)
        errors = ""
        for kind, text in ((_VERTEX_SHADER, vertex_text), (_FRAGMENT_SHADER, pixel_text)):
            if text not in self._compiled:
                self._compiled[text] = gl.CreateShader(kind)
                gl.ShaderSource(self._compiled[text], 1, _strings([text]), None)
                gl.CompileShader(self._compiled[text])
            gl.GetShaderInfoLog(self._compiled[text], len(log), None, log)
            errors += log.value.decode()
            gl.AttachShader(program, self._compiled[text])
            if kind == _FRAGMENT_SHADER:  # Only vertex shaders come again.
                gl.DeleteShader(self._compiled.pop(text))
        for location, name in attributes:
            gl.function("BindAttribLocation", "uup")(program, location, name.encode())
        gl.function("TransformFeedbackVaryings", "uipu")(program, len(captured), _strings(captured), _INTERLEAVED)
        gl.LinkProgram(program)
        linked = np.zeros(1, "i4")
        gl.GetProgramiv(program, _LINK_STATUS, linked)
        gl.GetProgramInfoLog(program, len(log), None, log)
        assert linked[0], errors + log.value.decode()
        gl.UseProgram(program)
        gl.DeleteProgram(program)  # It lives while it is in use.
        self._program = program

    def link_pair(self, vertex, pixel, setup="", captured=(), alpha_test=False):
        vertex_text = glsl.vertex_source(vertex, pixel, _CORNERS + glsl.plain_bindings(vertex), setup)
        pixel_text = glsl.pixel_source(pixel, "#define ALPHA_TEST\n" * alpha_test + glsl.plain_bindings(pixel))
        self.link(vertex_text, pixel_text, captured)

    def our_pixels(self, pixel, vertex=_NO_VERTEX_SHADER):
        """The vertex shader is linked in, but hands the seeded varyings on before it runs."""
        feed = "".join(f"varying_{semantic} = {_corner(semantic)};" for semantic in pixel.inputs)
        self.link_pair(vertex, pixel, f"if (half_pixel.x == 0.0) {{ {_TRIANGLE} {feed} return; }}")
        self._set_samplers("pixel_sampler", pixel)
        return self._pixels("pixel_constants", pixel.constants)

    def their_pixels(self, pixel):
        text = mojoshader.corrected_glsl(pixel.bytecode.tobytes())
        varyings = "".join(line + "\n" for line in text.splitlines() if "varying " in line)
        names = {semantic: _their_varying(semantic) for semantic in pixel.inputs}
        feed = "".join(f"{name} = {_corner(semantic)};" for semantic, name in names.items())
        self.link(f"#version 130\n{_CORNERS}{varyings}void main() {{ {_TRIANGLE} {feed} }}", text)
        self._set_samplers("ps_s", pixel)
        return self._pixels("ps_uniforms_vec4", self._their_registers(text))

    def our_vertices(self, vertex):
        captured = [f"varying_{semantic}" for semantic in vertex.outputs]
        self.link_pair(vertex, replace(_NO_PIXEL_SHADER, inputs=vertex.outputs), captured=captured)
        self._set_samplers("vertex_sampler", vertex)
        return self._vertices(vertex, "vertex_constants", vertex.constants)

    def their_vertices(self, vertex):
        text = mojoshader.corrected_glsl(vertex.bytecode.tobytes())
        attributes = [
            (glsl.ATTRIBUTES.index(line.declares), f"vs_{line.destination.register}")
            for line in _declarations(vertex, Bank.INPUT)
        ]
        captured = [_their_varying(semantic) for semantic in vertex.outputs]
        for row, name in enumerate(captured):
            if name.startswith(("gl_Front", "gl_TexCoord")):  # Mesa captures these wrongly.
                captured[row] = f"captured{row}"
                text = text.replace(name, captured[row]).replace("\n", f"\nvarying vec4 {captured[row]};\n", 1)
        self.link(text, "#version 120\nvoid main() { gl_FragColor = vec4(0.0); }", captured, attributes)
        self._set_samplers("vs_s", vertex)
        return self._vertices(vertex, "vs_uniforms_vec4", self._their_registers(text))

    def set(self, name, values):
        values = np.ascontiguousarray(values, "f4")
        upload = self.gl.function(f"Uniform{values.shape[-1]}fv", "iip")
        upload(self.gl.GetUniformLocation(self._program, name.encode()), values.size // values.shape[-1], values)

    def fill(self, unit, rgba):
        """Give a unit's three textures one colour."""
        self._make_textures(unit, lambda shape: np.tile(np.float32(rgba), (*shape[:-1], 1)))

    def draw(self):
        pixels = np.empty((SIDE, SIDE, 4), "f4")
        self.gl.ClearColor(*[DISCARDED] * 4)
        self.gl.Clear(_COLOR_BIT)
        self.gl.DrawArrays(_TRIANGLES, 0, 3)
        self.gl.ReadPixels(0, 0, SIDE, SIDE, _RGBA, _FLOAT, pixels)
        return pixels

    def draw_multisampled(self):
        """The mean of four samples in each pixel."""
        gl, many = self.gl, self._name(self.gl.GenFramebuffers)
        texture = self._name(gl.GenTextures)
        gl.BindTexture(_TEXTURE_MULTISAMPLE, texture)
        gl.function("TexImage2DMultisample", "uiuiii")(_TEXTURE_MULTISAMPLE, 4, _RGBA32F, SIDE, SIDE, 1)
        gl.BindFramebuffer(_DRAW_FRAMEBUFFER, many)
        gl.FramebufferTexture(_DRAW_FRAMEBUFFER, _COLOR_ATTACHMENT, texture, 0)
        pixels = self.draw()  # Reads the plain target, which is filled next.
        gl.BindFramebuffer(_FRAMEBUFFER, many)
        gl.BindFramebuffer(_DRAW_FRAMEBUFFER, self._target)
        gl.function("BlitFramebuffer", "iiiiiiiiuu")(*(0, 0, SIDE, SIDE) * 2, _COLOR_BIT, _NEAREST)
        gl.BindFramebuffer(_FRAMEBUFFER, self._target)
        gl.ReadPixels(0, 0, SIDE, SIDE, _RGBA, _FLOAT, pixels)
        return pixels

    def _pixels(self, uniform, registers):
        def trial(number):
            self.set(uniform, self.constants[number, list(registers)])
            self.set("corners", self.corners[number])
            return self.draw()

        return np.array([trial(number) for number in range(TRIALS)])

    def _vertices(self, vertex, uniform, registers):
        gl = self.gl
        gl.Enable(_DISCARD)
        gl.function("BeginTransformFeedback", "u")(_POINTS)
        for number in range(TRIALS):
            self.set(uniform, self.constants[number, list(registers)])
            gl.DrawArrays(_POINTS, number, 1)
        gl.function("EndTransformFeedback", "")()
        gl.Disable(_DISCARD)
        outputs = np.empty((TRIALS, len(vertex.outputs), 4), "f4")
        gl.function("GetBufferSubData", "uzzp")(_FEEDBACK, 0, outputs.nbytes, outputs)
        for line in _declarations(vertex, Bank.OUTPUT):
            undefined = [part not in line.destination.mask for part in COMPONENTS]
            outputs[:, vertex.outputs.index(line.declares), undefined] = 0
        return outputs

    def _their_registers(self, text):
        """The register that each row of its uniform array takes. It expects arrays of definitions uploaded too."""
        rows = {int(row): int(n) for n, row in re.findall(r"#define .s_c(\d+) .s_uniforms_vec4\[(\d+)\]", text)}
        size = re.search(r"_uniforms_vec4\[(\d+)\];", text)
        for first, row in re.findall(r"#define ARRAYBASE_(\d+) (\d+)", text):
            rows = {int(row) + n: int(first) + n for n in range(int(size[1]))} | rows
        defined = dict(re.findall(r"const vec4 .s_c(\d+) = vec4\((.*)\);", text))
        for name, first, count in re.findall(r"uniform vec4 (.s_const_array_(\d+)_(\d+))", text):
            self.set(name, [[float(x) for x in defined[str(int(first) + n)].split(",")] for n in range(int(count))])
        return [rows[row] for row in range(int(size[1]) if size else 0)]

    def _set_samplers(self, prefix, shader):
        for number in shader.samplers:
            self.gl.Uniform1i(self.gl.GetUniformLocation(self._program, f"{prefix}{number}".encode()), number)

    def _name(self, generate):
        name = np.zeros(1, "u4")
        generate(1, name)
        return int(name[0])

    def _make_target(self):
        gl = self.gl
        texture = self._name(gl.GenTextures)
        gl.BindTexture(_TEXTURE_2D, texture)
        gl.TexImage2D(_TEXTURE_2D, 0, _RGBA32F, SIDE, SIDE, 0, _RGBA, _FLOAT, None)
        self._target = self._name(gl.GenFramebuffers)
        gl.BindFramebuffer(_FRAMEBUFFER, self._target)
        gl.FramebufferTexture(_FRAMEBUFFER, _COLOR_ATTACHMENT, texture, 0)
        gl.Viewport(0, 0, SIDE, SIDE)

    def _make_textures(self, unit, texels_of):
        gl = self.gl
        gl.ActiveTexture(_TEXTURE0 + unit)
        for target in (_TEXTURE_2D, _TEXTURE_3D, _TEXTURE_CUBE):
            gl.BindTexture(target, self._name(gl.GenTextures))
        for level, side in enumerate((4, 2, 1)):
            for target in (_TEXTURE_2D, *range(_CUBE_FACE, _CUBE_FACE + 6)):
                texels = texels_of((side, side, 4))
                gl.TexImage2D(target, level, _RGBA32F, side, side, 0, _RGBA, _FLOAT, texels)
            texels = texels_of((side, side, side, 4))
            gl.TexImage3D(_TEXTURE_3D, level, _RGBA32F, side, side, side, 0, _RGBA, _FLOAT, texels)


@cache
def _interpreting_context():
    os.environ.update(
        GALLIUM_DRIVER="softpipe",
        LIBGL_ALWAYS_SOFTWARE="1",
        MESA_GL_VERSION_OVERRIDE="4.1COMPAT",
        MESA_GLSL_VERSION_OVERRIDE="410",
        MESA_SHADER_CACHE_DISABLE="true",
    )
    return headless_context(compatibility=True)


def with_interpreter(function, *arguments):
    """Call function(machine, ...) on Mesa's interpreter, in a process that has no context yet.

    It takes 20 ms for a game's shader, where llvmpipe compiles for a second.
    """
    return function(Machine(_interpreting_context().gl), *arguments)


def disagreement(machine, shader, vertex=_NO_VERTEX_SHADER):
    """The share of numbers on which the translations differ, and whether ours depend on the inputs."""
    if isinstance(shader, VertexShader):
        ours, theirs = machine.our_vertices(shader), machine.their_vertices(shader)
    else:
        ours, theirs = machine.our_pixels(shader, vertex), machine.their_pixels(shader)
    return 1 - np.isclose(ours, theirs, rtol=1e-4, atol=1e-5).mean(), bool((ours != ours[0]).any())


def _strings(texts):
    return (ctypes.c_char_p * len(texts))(*(text.encode() for text in texts))


def _corner(semantic):
    return f"corners[{3 * SEMANTICS.index(semantic)} + gl_VertexID]"


def _declarations(shader, bank):
    lines = read_program(shader.bytecode.tobytes()).instructions
    return [line for line in lines if line.opcode.name == "dcl" and line.destination.register.bank is bank]


def _their_varying(semantic):
    built_in = {"position0": "gl_Position", "color0": "gl_FrontColor", "color1": "gl_FrontSecondaryColor"}
    built_in |= {f"texcoord{n}": f"gl_TexCoord[{n}]" for n in range(4)}
    usage, number = re.fullmatch(r"(\D+)(\d+)", semantic).groups()
    return built_in.get(semantic, f"io_{USAGES.index(usage)}_{number}")
