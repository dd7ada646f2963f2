"""The order of a frame on the GPU: fresh buffers, shadow maps, the scene and its copies, and the filters."""

from typing import Annotated, Any

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.structs import Array, Struct, i32, i64, span, u32
from iw4l_cache.records.engine_inputs import CodeTexture
from iw4l_player.render.frame.light_grid import TILE_ROW_BYTES, TILE_SIDE, VOLUME_WIDTH
from iw4l_player.render.frame.submit import COMMAND_BYTES, submit
from iw4l_player.render.frame.tables import ROW_BYTES, TEXTURE_UNITS, Block, Draw, Frame, QuadVertex
from iw4l_player.render.gl import calls, enums

_FARTHEST = 1e9  # What a spot's shadow map holds where nothing casts.
_QUAD_BYTES, _DRAW_BYTES = 4 * QuadVertex.dtype.itemsize, Draw.dtype.itemsize
_STATES = enums.BLEND, enums.CULL_FACE, enums.DEPTH_TEST, enums.STENCIL_TEST, enums.FRAMEBUFFER_SRGB


class Target(Struct):
    framebuffer: u32
    width: i32
    height: i32
    textures: Annotated[Array[u32], 2]  # Those of colour first, then any of depth.


class Filter(Struct):
    """A pass over the whole of a target."""

    target: Target
    program: u32
    sampler: u32
    sources: Annotated[Array[u32], 2]


class Targets(Struct):
    sun: Target
    spots: Target
    scene: Target
    resolved: Target  # The scene with one sample for each pixel.
    copying: Filter
    finishing: Array[Filter]
    no_vertices: u32


@kernel
def draw_frame(frame: Frame, targets: Targets) -> None:
    """Leaves the last filter's target bound, and no test, mask or blending switched on."""
    gl, steps = frame.device.gl, frame.steps
    _send_buffers(frame)
    _send_tiles(frame)
    if steps.sun_shadow:
        _clear(gl, targets.sun, _FARTHEST)
        # What is nearer the sun than its map reaches still casts a shadow.
        calls.Enable(gl, enums.DEPTH_CLAMP)
        submit(frame, steps.seen_end, steps.sun_end)
        calls.Disable(gl, enums.DEPTH_CLAMP)
    if steps.spot_shadows:
        _clear(gl, targets.spots, _FARTHEST)
        submit(frame, steps.sun_end, steps.end)
    _clear(gl, targets.scene, 0.0)
    drawn = 0
    for copy in steps.copies:
        if copy >= 0:
            submit(frame, drawn, copy)
            _resolve(gl, targets, enums.COLOR_BUFFER_BIT | enums.DEPTH_BUFFER_BIT)
            _run(gl, targets.copying)
            _enter(gl, targets.scene)
            drawn = copy
    submit(frame, drawn, steps.seen_end)
    _resolve(gl, targets, enums.COLOR_BUFFER_BIT)
    for finishing in targets.finishing:
        _run(gl, finishing)


@subroutine
def _send_buffers(frame: Frame) -> None:
    """Giving each a new store spares a wait for the GPU's last frame."""
    device, gl = frame.device, frame.device.gl
    _refill(gl, device.blocks[Block.VIEW], frame.view_rows, len(frame.view_rows) * ROW_BYTES)
    _refill(gl, device.blocks[Block.LIGHT], frame.light_rows, len(frame.light_rows) * ROW_BYTES)
    _refill(gl, device.draw_buffer, frame.draws, (frame.entry_count + 1) * _DRAW_BYTES)
    _refill(gl, device.moving_buffer, frame.moving_rows, frame.moving_count * ROW_BYTES)
    _refill(gl, device.quad_buffer, frame.quad_vertices, frame.quad_count * _QUAD_BYTES)
    if device.bindless:
        _refill(gl, device.command_buffer, frame.commands, frame.command_count * COMMAND_BYTES)
        calls.BindBuffer(gl, enums.DRAW_INDIRECT_BUFFER, device.command_buffer)
    for index in range(len(device.buffer_textures)):
        calls.ActiveTexture(gl, enums.TEXTURE0 + TEXTURE_UNITS + index)
        calls.BindTexture(gl, enums.TEXTURE_BUFFER, device.buffer_textures[index])


@subroutine
def _refill(gl: Array[i64], buffer: int, rows: Array[Any], size: int) -> None:
    if size:
        calls.BindBuffer(gl, enums.COPY_WRITE_BUFFER, buffer)
        calls.BufferData(gl, enums.COPY_WRITE_BUFFER, size, rows, enums.STREAM_DRAW)


@subroutine
def _send_tiles(frame: Frame) -> None:
    site, gl = frame.site, frame.device.gl
    volume = frame.library.textures[frame.library.bindings[CodeTexture.MODEL_LIGHTING].texture]
    calls.ActiveTexture(gl, enums.TEXTURE0)
    calls.BindTexture(gl, volume.target, volume.name)
    for row in range(len(site.tile_rows_changed)):
        if site.tile_rows_changed[row]:
            site.tile_rows_changed[row] = 0
            texels = span(site.tiles, row * TILE_ROW_BYTES, TILE_ROW_BYTES)
            calls.TexSubImage3D(
                gl, volume.target, 0, 0, row * TILE_SIDE, 0, VOLUME_WIDTH, TILE_SIDE, TILE_SIDE,
                enums.RGBA, enums.UNSIGNED_BYTE, texels,
            )  # fmt: skip


@subroutine
def _plain_state(gl: Array[i64]) -> None:
    """Undo whatever the draw list may have left."""
    for state in _STATES:
        calls.Disable(gl, state)
    calls.ColorMask(gl, 1, 1, 1, 1)
    calls.DepthMask(gl, 1)


@subroutine
def _enter(gl: Array[i64], target: Target) -> None:
    calls.BindFramebuffer(gl, enums.FRAMEBUFFER, target.framebuffer)
    calls.Viewport(gl, 0, 0, target.width, target.height)


@subroutine
def _clear(gl: Array[i64], target: Target, value: float) -> None:
    _plain_state(gl)
    _enter(gl, target)
    calls.ClearColor(gl, value, value, value, 1.0)
    calls.Clear(gl, enums.COLOR_BUFFER_BIT | enums.DEPTH_BUFFER_BIT | enums.STENCIL_BUFFER_BIT)


@subroutine
def _resolve(gl: Array[i64], targets: Targets, buffers: int) -> None:
    """Get the scene ready for filters to read."""
    scene, width, height = targets.scene, targets.scene.width, targets.scene.height
    _plain_state(gl)
    calls.BindVertexArray(gl, targets.no_vertices)
    if scene.framebuffer != targets.resolved.framebuffer:
        calls.BindFramebuffer(gl, enums.READ_FRAMEBUFFER, scene.framebuffer)
        calls.BindFramebuffer(gl, enums.DRAW_FRAMEBUFFER, targets.resolved.framebuffer)
        calls.BlitFramebuffer(gl, 0, 0, width, height, 0, 0, width, height, buffers, enums.NEAREST)


@subroutine
def _run(gl: Array[i64], one_pass: Filter) -> None:
    _enter(gl, one_pass.target)
    calls.UseProgram(gl, one_pass.program)
    for unit in range(len(one_pass.sources)):
        calls.ActiveTexture(gl, enums.TEXTURE0 + unit)
        calls.BindTexture(gl, enums.TEXTURE_2D, one_pass.sources[unit])
        calls.BindSampler(gl, unit, one_pass.sampler)
    calls.DrawArrays(gl, enums.TRIANGLES, 0, 3)
