"""Making OpenGL's objects, in groups that are deleted together."""

from collections import defaultdict

import numpy as np

from iw4l_cache.errors import Iw4lError
from iw4l_player.render.gl import enums
from iw4l_player.render.gl.functions import GL


class LinkError(Iw4lError):
    """The driver refused a program."""


class Objects:
    def __init__(self, gl: GL) -> None:
        self.gl = gl
        self._names: dict[str, set[int]] = defaultdict(set)

    def __len__(self) -> int:
        return sum(map(len, self._names.values()))

    def make(self, kind: str) -> int:
        """`kind` is as OpenGL's functions spell it: Buffer, Texture, Sampler, Framebuffer, VertexArray, Query."""
        return self.make_many(kind, 1)[0]

    def make_many(self, kind: str, count: int) -> list[int]:
        names = np.zeros(count, np.uint32)
        getattr(self.gl, f"Gen{_plural(kind)}")(count, names)
        self._names[kind].update(names.tolist())
        return names.tolist()

    def delete(self, kind: str, name: int) -> None:
        self._names[kind].remove(name)
        if kind == "Program":
            self.gl.DeleteProgram(name)
        else:
            getattr(self.gl, f"Delete{_plural(kind)}")(1, np.array([name], np.uint32))

    def close(self) -> None:
        self.gl.UseProgram(0)
        for kind, names in self._names.items():
            for name in list(names):
                self.delete(kind, name)

    def buffer(self, content: np.ndarray | None = None, size: int = 0) -> int:
        """Holds `content`, or has `size` bytes of room."""
        name = self.make("Buffer")
        self.fill(name, content, size)
        return name

    def fill(self, buffer: int, content: np.ndarray | None, size: int = 0, usage: int = enums.STATIC_DRAW) -> None:
        if content is not None:
            content, size = np.ascontiguousarray(content), content.nbytes
        self.gl.BindBuffer(enums.COPY_WRITE_BUFFER, buffer)
        self.gl.BufferData(enums.COPY_WRITE_BUFFER, size, content, usage)

    def texture(self, target: int = enums.TEXTURE_2D) -> int:
        """A new one, which is left bound."""
        name = self.make("Texture")
        self.gl.BindTexture(target, name)
        return name

    def buffer_texture(self, buffer: int, texels: int) -> int:
        name = self.texture(enums.TEXTURE_BUFFER)
        self.gl.TexBuffer(enums.TEXTURE_BUFFER, texels, buffer)
        return name

    def program(self) -> int:
        name: int = self.gl.CreateProgram()
        self._names["Program"].add(name)
        return name

    def start_linking(self, vertex_source: str, pixel_source: str) -> tuple[int, list[int]]:
        """Gives what `finish_linking` takes. Until then, a driver may work on several programs at once."""
        gl, program, shaders = self.gl, self.program(), []
        for stage, source in (enums.VERTEX_SHADER, vertex_source), (enums.FRAGMENT_SHADER, pixel_source):
            text = np.frombuffer(source.encode() + b"\0", np.uint8)
            shaders.append(gl.CreateShader(stage))
            gl.ShaderSource(shaders[-1], 1, np.array([text.ctypes.data], np.uintp), None)
            gl.CompileShader(shaders[-1])
            gl.AttachShader(program, shaders[-1])
            gl.DeleteShader(shaders[-1])  # It lasts for as long as it is attached.
        gl.ProgramParameteri(program, enums.PROGRAM_BINARY_RETRIEVABLE_HINT, 1)
        gl.LinkProgram(program)
        return program, shaders

    def finish_linking(self, program: int, shaders: list[int]) -> int:
        gl = self.gl
        if self.program_number(program, enums.LINK_STATUS):
            for shader in shaders:
                gl.DetachShader(program, shader)
            return program
        log, lines = np.zeros(1024, np.uint8), []
        for read, name in (*((gl.GetShaderInfoLog, shader) for shader in shaders), (gl.GetProgramInfoLog, program)):
            read(name, len(log), None, log)
            lines += log.tobytes().partition(b"\0")[0].decode(errors="replace").splitlines()
        self.delete("Program", program)
        raise LinkError(next((line for line in lines if "error" in line.lower()), "the driver gave no reason"))

    def link(self, vertex_source: str, pixel_source: str) -> int:
        return self.finish_linking(*self.start_linking(vertex_source, pixel_source))

    def program_number(self, program: int, name: int) -> int:
        value = np.zeros(1, np.int32)
        self.gl.GetProgramiv(program, name, value)
        return int(value[0])


def _plural(kind: str) -> str:
    return "Queries" if kind == "Query" else f"{kind}s"
