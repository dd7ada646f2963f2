"""Sorts the draw list, and gathers the entries that one call can draw."""

from typing import Annotated

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.structs import Array, Struct, clear, i32, i64, scratch, span
from iw4l_player.render.frame.library import LIGHTMAP_BINDINGS, Geometry, Mesh, Shading
from iw4l_player.render.frame.site import Site
from iw4l_player.render.frame.tables import ENTRY_BITS, MAX_ENTRIES, Batch, Draw, Entry, Frame, View

MAX_RANGES = 512  # In one multi-draw that is not indirect.
_DIGIT_BITS = 11
_DIGITS = 1 << _DIGIT_BITS


class _Counts(Struct):
    before: Annotated[Array[i32], _DIGITS]


@subroutine
def batch_view(frame: Frame, view: View) -> None:
    """Entries become commands: instances of one mesh, or surfaces whose triangles follow each other."""
    bindless, site = frame.device.bindless, frame.site
    shadings, meshes = frame.library.shadings, frame.library.meshes
    entries, draws, commands, batches = frame.entries, frame.draws, frame.commands, frame.batches
    command_count, batch_count, place, indices = frame.command_count, frame.batch_count, view.first, 0
    last, batch, command = entries[0], batches[0], commands[0]
    for item in _sorted(span(frame.order, view.first, view.end - view.first), frame.spare):
        entry = entries[item & MAX_ENTRIES - 1]
        shading, mesh = shadings[entry.shading], meshes[entry.mesh]
        place += 1  # The first of `draws` is kept for the world.
        draw = draws[place]
        _describe_draw(site, draw, entry, shading, mesh)
        indices += mesh.index_count

        shares = place > view.first + 1 and _drawn_alike(batch, shadings[batch.shading], shading, entry, mesh)
        of_world = mesh.geometry == Geometry.WORLD
        if of_world:
            follows = mesh.first_index == command.first_index + command.index_count
            joins = follows & (mesh.base_vertex == command.base_vertex)
        else:
            joins = entry.mesh == last.mesh
        if shares and (not bindless or (of_world and joins)):
            alike = _bound_alike(draw, draws[place - 1]) and not (of_world and entry.object != last.object)
            joins &= alike
            shares = bindless or (alike and batch.command_count < MAX_RANGES if of_world else joins)

        if not shares:
            batch = batches[batch_count]
            batch.shading, batch.viewer, batch.geometry = entry.shading, entry.viewer, mesh.geometry
            batch.first_command, batch.command_count = command_count, 0
            batch_count += 1
            frame.reads |= shading.reads
        if not (shares and joins):
            command = commands[command_count]
            command.index_count, command.first_index = mesh.index_count, mesh.first_index
            command.instance_count, command.base_vertex, command.first_draw = 1, mesh.base_vertex, place
            batch.command_count += 1
            command_count += 1
        elif of_world:
            command.index_count += mesh.index_count
        else:
            command.instance_count += 1
        last = entry
    frame.command_count, frame.batch_count = command_count, batch_count
    frame.triangles += indices // 3


@subroutine
def _describe_draw(site: Site, draw: Draw, entry: Entry, shading: Shading, mesh: Mesh) -> None:
    draw.object, draw.bindings, draw.constants = entry.object, shading.bindings, shading.constants
    draw.light, draw.probe = entry.light, site.first_probe_binding + entry.probe
    draw.lightmap = site.first_lightmap_binding + (mesh.lightmap & shading.lightmap_mask) * LIGHTMAP_BINDINGS
    site.lights[entry.light].used = True


@subroutine
def _drawn_alike(batch: Batch, batched: Shading, shading: Shading, entry: Entry, mesh: Mesh) -> bool:
    same_passes = (batched.first_pass == shading.first_pass) & (batched.sort_key == shading.sort_key)
    return same_passes & (batch.viewer == entry.viewer) & (batch.geometry == mesh.geometry)


@subroutine
def _bound_alike(a: Draw, b: Draw) -> bool:
    same_material = (a.bindings == b.bindings) & (a.constants == b.constants)
    return same_material & (a.light == b.light) & (a.probe == b.probe) & (a.lightmap == b.lightmap)


@subroutine
def _sorted(order: Array[i64], spare: Array[i64]) -> Array[i64]:
    """A stable radix sort, which passes over the bits in which no two keys differ."""
    varying = 0
    for item in order:
        varying |= (item ^ order[0]) >> ENTRY_BITS
    source, target, counts, shift = order, span(spare, 0, len(order)), scratch(_Counts), ENTRY_BITS
    while varying:
        skipped = 1
        if varying & 1:
            _spread(source, target, shift, counts)
            source, target, skipped = target, source, _DIGIT_BITS
        varying, shift = varying >> skipped, shift + skipped
    return source


@subroutine
def _spread(source: Array[i64], target: Array[i64], shift: int, counts: _Counts) -> None:
    clear(counts)
    before, total = counts.before, 0
    for item in source:
        before[item >> shift & _DIGITS - 1] += 1
    for digit in range(_DIGITS):
        before[digit], total = total, total + before[digit]
    for item in source:
        digit = item >> shift & _DIGITS - 1
        place = before[digit]
        before[digit] = place + 1
        target[place] = item
