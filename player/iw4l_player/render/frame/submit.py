"""Hands the draw list to OpenGL, setting nothing that is already set."""

from typing import Annotated

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.structs import Array, Struct, i32, i64, scratch, span, u32
from iw4l_player.render.frame.batches import MAX_RANGES
from iw4l_player.render.frame.library import FIRST_LIGHT_BINDING, LIGHT_BINDINGS, Owner, Pass, Program, Reads, State
from iw4l_player.render.frame.shadow_views import SPOT_SHADOW_SIZE
from iw4l_player.render.frame.tables import (
    BLOCK_ALIGNMENT,
    LIGHT_ROWS,
    MATERIAL_ROWS,
    ROW_BYTES,
    TEXTURE_UNITS,
    VIEW_ROWS,
    WORLD_OBJECT,
    Batch,
    Block,
    Command,
    Draw,
    Frame,
    ViewNumber,
)
from iw4l_player.render.frame.views import FIRST_PERSON_DEPTH
from iw4l_player.render.gl import calls, enums

_INDEX_BYTES = 2
COMMAND_BYTES = Command.dtype.itemsize


class _Bound(Struct):
    """What OpenGL holds, each number plus one so that a zeroed struct knows nothing."""

    program: i32
    state: i32
    geometry: i32
    blocks: Annotated[Array[i32], 3]
    unit: i32
    textures: Annotated[Array[u32], TEXTURE_UNITS]
    samplers: Annotated[Array[i32], TEXTURE_UNITS]
    owners: Annotated[Array[i32], 5]  # The first binding of each Owner, for the batch being drawn.


class _Ranges(Struct):
    """The arguments of one multi-draw."""

    offsets: Annotated[Array[i64], MAX_RANGES]
    counts: Annotated[Array[i32], MAX_RANGES]
    base_vertices: Annotated[Array[i32], MAX_RANGES]


@subroutine
def submit(frame: Frame, first: int, end: int) -> None:
    """Draw a stretch of the batches into the bound framebuffer."""
    library, gl = frame.library, frame.device.gl
    bound, ranges = scratch(_Bound), scratch(_Ranges)
    calls.Enable(gl, enums.DEPTH_TEST)
    for batch in span(frame.batches, first, end - first):
        shading = library.shadings[batch.shading]
        draw = frame.draws[frame.commands[batch.first_command].first_draw]
        _bind_batch(frame, bound, batch, draw, shading.reads)
        for one_pass in span(library.passes, shading.first_pass, shading.pass_count):
            _bind_pass(frame, bound, one_pass)
            if frame.device.bindless:
                offset, count = batch.first_command * COMMAND_BYTES, batch.command_count
                calls.MultiDrawElementsIndirect(gl, enums.TRIANGLES, enums.UNSIGNED_SHORT, offset, count, 0)
            else:
                commands = span(frame.commands, batch.first_command, batch.command_count)
                _draw(gl, library.programs[one_pass.program], draw, commands, ranges)


@subroutine
def _draw(gl: Array[i64], program: Program, draw: Draw, commands: Array[Command], ranges: _Ranges) -> None:
    lead, shorts = commands[0], enums.UNSIGNED_SHORT
    first_draw = 0 if draw.object == WORLD_OBJECT else lead.first_draw
    if program.first_draw != first_draw:
        program.first_draw = first_draw
        calls.Uniform1i(gl, program.first_draw_location, first_draw)
    if len(commands) == 1:
        offset = lead.first_index * _INDEX_BYTES
        calls.DrawElementsInstancedBaseVertex(
            gl, enums.TRIANGLES, lead.index_count, shorts, offset, lead.instance_count, lead.base_vertex
        )
        return
    for index in range(len(commands)):
        ranges.offsets[index] = commands[index].first_index * _INDEX_BYTES
        ranges.counts[index] = commands[index].index_count
        ranges.base_vertices[index] = commands[index].base_vertex
    calls.MultiDrawElementsBaseVertex(
        gl, enums.TRIANGLES, ranges.counts, shorts, ranges.offsets, len(commands), ranges.base_vertices
    )


@subroutine
def _bind_batch(frame: Frame, bound: _Bound, batch: Batch, draw: Draw, reads: int) -> None:
    owners = bound.owners
    if _bind_block(frame, bound, Block.VIEW, batch.viewer * VIEW_ROWS, VIEW_ROWS):
        _enter_view(frame, batch.viewer)
    if bound.geometry != batch.geometry + 1:
        bound.geometry = batch.geometry + 1
        calls.BindVertexArray(frame.device.gl, frame.device.vertex_arrays[batch.geometry])
    if frame.device.bindless:
        return
    if reads & Reads.LIGHT or bound.blocks[Block.LIGHT] == 0:
        _bind_block(frame, bound, Block.LIGHT, draw.light * LIGHT_ROWS, LIGHT_ROWS)
    _bind_block(frame, bound, Block.MATERIAL, draw.constants * BLOCK_ALIGNMENT, MATERIAL_ROWS)
    owners[Owner.MATERIAL] = draw.bindings
    owners[Owner.PROBE] = draw.probe
    owners[Owner.LIGHTMAP] = draw.lightmap
    owners[Owner.LIGHT] = FIRST_LIGHT_BINDING + draw.light * LIGHT_BINDINGS


@subroutine
def _bind_block(frame: Frame, bound: _Bound, block: int, first_row: int, rows: int) -> bool:
    if bound.blocks[block] == first_row + 1:
        return False
    bound.blocks[block], device = first_row + 1, frame.device
    calls.BindBufferRange(
        device.gl, enums.UNIFORM_BUFFER, block, device.blocks[block], first_row * ROW_BYTES, rows * ROW_BYTES
    )
    return True


@subroutine
def _enter_view(frame: Frame, view: int) -> None:
    gl, options = frame.device.gl, frame.options
    if view >= ViewNumber.EYE:
        calls.Viewport(gl, 0, 0, options.width, options.height)
        near, far = (FIRST_PERSON_DEPTH, 1.0) if view == ViewNumber.EYE else (0.0, FIRST_PERSON_DEPTH)
        calls.DepthRange(gl, near, far)
    else:
        of_sun = view < ViewNumber.FIRST_SPOT
        size = options.shadow_size if of_sun else SPOT_SHADOW_SIZE
        calls.Viewport(gl, 0, size * (view if of_sun else view - ViewNumber.FIRST_SPOT), size, size)
        calls.DepthRange(gl, 0.0, 1.0)


@subroutine
def _bind_pass(frame: Frame, bound: _Bound, one_pass: Pass) -> None:
    library, gl = frame.library, frame.device.gl
    program = library.programs[one_pass.program]
    if bound.program != one_pass.program + 1:
        bound.program = one_pass.program + 1
        calls.UseProgram(gl, program.name)
    if bound.state != one_pass.state + 1:
        bound.state = one_pass.state + 1
        _set_state(gl, library.states[one_pass.state])
    for sampled in span(library.sampled, one_pass.first_sampled, one_pass.sampled_count):
        if frame.device.bindless and sampled.owner != Owner.ENGINE:
            continue
        unit, binding = sampled.unit, library.bindings[bound.owners[sampled.owner] + sampled.binding]
        texture = library.textures[binding.texture]
        if bound.textures[unit] != texture.name + 1:
            bound.textures[unit] = texture.name + 1
            if bound.unit != unit + 1:
                bound.unit = unit + 1
                calls.ActiveTexture(gl, enums.TEXTURE0 + unit)
            calls.BindTexture(gl, texture.target, texture.name)
        if bound.samplers[unit] != binding.sampler + 1:
            bound.samplers[unit] = binding.sampler + 1
            calls.BindSampler(gl, unit, frame.device.samplers[binding.sampler])


@subroutine
def _switch(gl: Array[i64], feature: int, wanted: bool) -> bool:
    if wanted:
        calls.Enable(gl, feature)
    else:
        calls.Disable(gl, feature)
    return wanted


@subroutine
def _set_state(gl: Array[i64], state: State) -> None:
    if _switch(gl, enums.BLEND, state.blend):
        source, target = state.source_factor, state.target_factor
        calls.BlendFuncSeparate(gl, source[0], target[0], source[1], target[1])
        calls.BlendEquationSeparate(gl, state.equation[0], state.equation[1])
    if _switch(gl, enums.CULL_FACE, state.cull_face != 0):
        calls.CullFace(gl, state.cull_face)
    if _switch(gl, enums.POLYGON_OFFSET_FILL, state.offset_slope != 0.0):
        calls.PolygonOffset(gl, state.offset_slope, state.offset_units)
    for side in range(2 if _switch(gl, enums.STENCIL_TEST, state.stencil) else 0):
        face = enums.FRONT + side
        calls.StencilFuncSeparate(gl, face, state.stencil_test[side], 0, 0xFF)
        calls.StencilOpSeparate(
            gl, face, state.stencil_fail[side], state.stencil_depth_fail[side], state.stencil_pass[side]
        )
    _switch(gl, enums.FRAMEBUFFER_SRGB, state.srgb_write)
    calls.ColorMask(gl, state.write[0], state.write[0], state.write[0], state.write[1])
    calls.DepthFunc(gl, state.depth_test)
    calls.DepthMask(gl, state.depth_write)
