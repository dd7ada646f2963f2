"""Vertex buffers, and the vertex arrays that feed their columns raw to the game's shaders."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from iw4l_cache.records.model import MODEL_VERTEX, SKIN
from iw4l_cache.records.shader import VertexSource
from iw4l_cache.records.world import WORLD_VERTEX, World
from iw4l_player.render.device.memory import forget_pages
from iw4l_player.render.gl import enums
from iw4l_player.render.gl.objects import Objects
from iw4l_player.render.load.layers import LAYER_VERTEX
from iw4l_player.render.load.models import Models, Piece
from iw4l_player.render.load.preamble import BONES_ATTRIBUTE, WEIGHTS_ATTRIBUTE
from iw4l_player.render.scene import MAX_QUADS

# How many numbers, their type, and whether they are scaled to run from 0 to 1.
Format = tuple[int, int, bool]
FLOATS = (4, enums.FLOAT, False)
BYTES = (4, enums.UNSIGNED_BYTE, False)
COLOR = (enums.BGRA, enums.UNSIGNED_BYTE, True)
# By attribute: the column where it starts, how many bytes into that, and its format.
Layout = dict[int, tuple[str, int, Format]]
_MODEL: Layout = {
    VertexSource.POSITION: ("position", 0, FLOATS),
    VertexSource.COLOR: ("color", 0, COLOR),
    VertexSource.UV: ("uv", 0, BYTES),
    VertexSource.NORMAL: ("normal", 0, BYTES),
    VertexSource.TANGENT: ("tangent", 0, BYTES),
}
_WORLD: Layout = _MODEL | {VertexSource.UV: ("uv", 0, FLOATS)}
_LAYERS: Layout = {
    VertexSource.LAYER_UVS_0: ("uvs", 0, FLOATS),
    VertexSource.LAYER_UVS_1: ("uvs", 16, FLOATS),
    VertexSource.LAYER_NORMAL_0: ("normals", 0, COLOR),
    VertexSource.LAYER_NORMAL_1: ("normals", 4, COLOR),
}
_SKIN: Layout = {
    BONES_ATTRIBUTE: ("bones", 0, BYTES),
    WEIGHTS_ATTRIBUTE: ("weights", 0, (4, enums.UNSIGNED_SHORT, True)),
}
_INDEX = np.dtype(np.uint16)


def feed(objects: Objects, vertex_array: int, indices: int, *streams: tuple[int, np.dtype, Layout]) -> int:
    gl = objects.gl
    gl.BindVertexArray(vertex_array)
    gl.BindBuffer(enums.ELEMENT_ARRAY_BUFFER, indices)
    for buffer, rows, layout in streams:
        fields: Any = rows.fields
        gl.BindBuffer(enums.ARRAY_BUFFER, buffer)
        for attribute, (column, skipped, numbers) in layout.items():
            offset = fields[column][1] + skipped
            gl.EnableVertexAttribArray(attribute)
            gl.VertexAttribPointer(attribute, *numbers, rows.itemsize, offset)
    return vertex_array


def world_array(objects: Objects, world: World, layers: np.ndarray) -> int:
    streams = [(objects.buffer(world.vertices), WORLD_VERTEX, _WORLD)]
    forget_pages([world.vertices])
    if len(layers):
        streams.append((objects.buffer(layers), LAYER_VERTEX, _LAYERS))
    return feed(objects, objects.make("VertexArray"), objects.buffer(world.triangles), *streams)


def quad_indices(objects: Objects) -> int:
    return objects.buffer(np.add.outer(np.arange(MAX_QUADS) * 4, (0, 1, 2, 0, 2, 3)).astype(_INDEX))


def quad_array(objects: Objects, vertices: int) -> int:
    return feed(objects, objects.make("VertexArray"), quad_indices(objects), (vertices, MODEL_VERTEX, _MODEL))


class _GrowingBuffer:
    def __init__(self, objects: Objects, rows: np.dtype) -> None:
        self._objects, self._stride = objects, rows.itemsize
        self._size = self._used = 0
        self.name = objects.buffer()

    def reserve(self, count: int) -> None:
        objects, size = self._objects, count * self._stride
        if size > self._size:
            size += size // 4
            old, self.name = self.name, objects.buffer(size=size)
            objects.gl.BindBuffer(enums.COPY_READ_BUFFER, old)
            # Only what is used: NVIDIA's driver may finish a copy after the writes that follow it.
            objects.gl.CopyBufferSubData(enums.COPY_READ_BUFFER, enums.COPY_WRITE_BUFFER, 0, 0, self._used)
            objects.delete("Buffer", old)
            self._size = size

    def write(self, first: int, rows: np.ndarray) -> None:
        gl = self._objects.gl
        gl.BindBuffer(enums.COPY_WRITE_BUFFER, self.name)
        gl.BufferSubData(enums.COPY_WRITE_BUFFER, first * self._stride, rows.nbytes, np.ascontiguousarray(rows))
        self._used = first * self._stride + rows.nbytes


class ModelBuffers:
    """Every model of a stage, in buffers that grow when one is asked for late."""

    def __init__(self, objects: Objects) -> None:
        self._objects, self.vertex_array = objects, objects.make("VertexArray")
        self._vertices, self._skin, self._indices = (
            _GrowingBuffer(objects, rows) for rows in (MODEL_VERTEX, SKIN, _INDEX)
        )

    def reserve(self, models: Models) -> None:
        self._vertices.reserve(models.vertex_count)
        self._skin.reserve(models.vertex_count)
        self._indices.reserve(models.index_count)
        streams = (self._vertices.name, MODEL_VERTEX, _MODEL), (self._skin.name, SKIN, _SKIN)
        feed(self._objects, self.vertex_array, self._indices.name, *streams)

    def write(self, pieces: Sequence[Piece]) -> None:
        for piece in pieces:
            self._vertices.write(piece.first_vertex, piece.vertices)
            self._skin.write(piece.first_vertex, piece.skin)
            self._indices.write(piece.first_index, piece.triangles)
        forget_pages(rows for piece in pieces for rows in (piece.vertices, piece.skin))
