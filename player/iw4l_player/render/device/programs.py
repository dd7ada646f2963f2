"""Links recipes into programs, and keeps the driver's binaries of them on disk where it offers any."""

import hashlib
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from iw4l_cache.errors import Iw4lError
from iw4l_cache.files import write_whole
from iw4l_cache.places import compiled_folder
from iw4l_player.render.frame.tables import TEXTURE_UNITS, Block
from iw4l_player.render.gl import enums
from iw4l_player.render.gl.objects import LinkError, Objects
from iw4l_player.render.load.preamble import ENGINE_SAMPLERS
from iw4l_player.render.load.recipes import Recipe

_HEADER = 8  # A checksum of the rest, then the driver's number for the binary's format.


class Linker:
    def __init__(self, objects: Objects, bindless: bool) -> None:
        self._objects, self._gl, self._bindless = objects, objects.gl, bindless
        driver = hashlib.sha256(self._gl.driver.encode()).hexdigest()[:16]
        keeps = self._gl.integer(enums.NUM_PROGRAM_BINARY_FORMATS) > 0
        self._folder = compiled_folder() / "programs" / driver if keeps else None

    def link(self, recipes: Sequence[Recipe]) -> Iterator[tuple[int, int] | str]:
        """For each, its name and the location of `first_draw`, or else why it cannot be linked."""
        for recipe, path, started in [self._start(recipe) for recipe in recipes]:
            try:
                if isinstance(started, tuple):
                    started = self._objects.finish_linking(*started)
                    self._save(path, started)
            except LinkError as error:
                started = f"{recipe.vertex_shader} and {recipe.pixel_shader} do not link: {error}"
            yield started if isinstance(started, str) else self._wire(started, recipe)

    def _start(self, recipe: Recipe) -> tuple[Recipe, Path | None, int | str | tuple[int, list[int]]]:
        path = self._folder / recipe.digest(self._bindless) if self._folder else None
        try:
            return (recipe, path, self._load(path) or self._objects.start_linking(*recipe.sources(self._bindless)))
        except Iw4lError as error:
            return recipe, path, str(error)

    def _load(self, path: Path | None) -> int:
        try:
            stored = path.read_bytes() if path else b""
        except OSError:
            return 0
        if len(stored) <= _HEADER or int.from_bytes(stored[:4], "little") != zlib.crc32(stored[4:]):
            return 0
        program = self._objects.program()
        self._gl.ProgramBinary(
            program, int.from_bytes(stored[4:_HEADER], "little"), stored[_HEADER:], len(stored) - _HEADER
        )
        if self._objects.program_number(program, enums.LINK_STATUS):
            return program
        self._gl.GetError()  # A driver may drop a format without changing its version.
        self._objects.delete("Program", program)
        return 0

    def _save(self, path: Path | None, program: int) -> None:
        if path and (size := self._objects.program_number(program, enums.PROGRAM_BINARY_LENGTH)):
            stored = np.zeros(4 + size, np.uint8)
            self._gl.GetProgramBinary(program, size, None, stored, stored[4:])
            with suppress(OSError):  # Without it, the next start is only slower.
                write_whole(path, zlib.crc32(stored.data).to_bytes(4, "little") + stored.tobytes(), durable=False)

    def _wire(self, program: int, recipe: Recipe) -> tuple[int, int]:
        """GLSL 4.10 cannot state its bindings itself."""
        gl = self._gl
        gl.UseProgram(program)
        for block in Block:
            if (index := gl.GetUniformBlockIndex(program, block.name.encode())) != enums.INVALID_INDEX:
                gl.UniformBlockBinding(program, index, block.value)
        own = ((unit, f"unit{unit}") for unit, *_ in recipe.sampled)
        for unit, name in *own, *enumerate(ENGINE_SAMPLERS, TEXTURE_UNITS):
            gl.Uniform1i(gl.GetUniformLocation(program, name.encode()), unit)
        return program, gl.GetUniformLocation(program, b"first_draw")
