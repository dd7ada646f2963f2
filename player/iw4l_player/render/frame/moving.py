"""Turns the scene's placed models and quads into objects, instances and meshes, like those of the map."""

import math

import numpy as np

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import cross, dot, highest, length, lowest, magnitudes, unit
from iw4l_cache.native.structs import Array, span
from iw4l_cache.native.vector import ZERO, Vec
from iw4l_player.render.frame.library import OCCASIONS, Geometry, Model, Occasion, Reads, Row
from iw4l_player.render.frame.light_grid import light_moving, tile_center
from iw4l_player.render.frame.site import Use
from iw4l_player.render.frame.tables import MAX_LIT_RUNS, MAX_QUAD_RUNS, OBJECT_ROWS, WORLD_OBJECT, Frame, QuadVertex
from iw4l_player.render.frame.views import row_of, xyz
from iw4l_player.render.scene import MAX_BONES, MAX_PLACED, NO_BONES, Filled, Placed, Quad, Show

MOVING_ROWS = (MAX_PLACED + MAX_LIT_RUNS) * OBJECT_ROWS + 3 * MAX_BONES
EVERYWHERE = Vec(1e9, 1e9, 1e9)
_X, _Y, _Z = Vec(1, 0, 0), Vec(0, 1, 0), Vec(0, 0, 1)


@subroutine
def place_models(frame: Frame, scene: Filled) -> None:
    site, library = frame.site, frame.library
    frame.moving_count, frame.placed_count = 0, min(scene.placed_count, MAX_PLACED)
    bones_left = MAX_BONES
    for index in range(frame.placed_count):
        placed, row = scene.placed[index], site.surface_count + site.static_count + index
        box, site.uses[row] = site.boxes[row], 0
        if not 0 <= placed.model < library.model_count:
            continue
        model, first_bone_row = library.models[placed.model], NO_BONES
        center, half = model.center, model.half
        if placed.first_bone >= 0 and 0 < model.bone_count <= min(MAX_BONES - placed.first_bone, bones_left):
            first_bone_row, bones_left = frame.moving_count, bones_left - model.bone_count
            center, half = _skin(frame, model, span(scene.bones, placed.first_bone, model.bone_count))
        x, y, z = placed.axes[0], placed.axes[1], placed.axes[2]
        box.center = placed.origin + x * center.x + y * center.y + z * center.z
        box.half = magnitudes(x) * half.x + magnitudes(y) * half.y + magnitudes(z) * half.z
        lit_at = box.center if math.isnan(placed.lit_at.x) else placed.lit_at
        if placed.show & Show.FIRST_PERSON:
            box.half = EVERYWHERE
        casts = not placed.show & (Show.FIRST_PERSON + Show.NO_SHADOW)
        site.uses[row] = Use.SEEN * (not placed.show & Show.SHADOW_ONLY) + (Use.SUN_CASTER + Use.SPOT_CASTER) * casts

        instance, lit = site.instances[site.static_count + index], light_moving(site, index, lit_at)
        instance.origin = placed.origin
        instance.inverse_scale = 1.0 / length(x)
        instance.cull_distance = math.inf
        instance.model = placed.model
        instance.show = placed.show
        instance.light = lit.light
        instance.probe = lit.probe
        instance.hides = index if _hides_any(placed) else -1
        instance.object = _add_object(frame, placed.origin, x, y, z, index, first_bone_row)


@subroutine
def _hides_any(placed: Placed) -> bool:
    bits = 0
    for byte in placed.hidden_bones:
        bits |= byte
    return bits != 0


@subroutine
def _add_object(frame: Frame, origin: Vec, x: Vec, y: Vec, z: Vec, slot: int, first_bone_row: int) -> int:
    first = frame.moving_count
    for axis in range(3):
        frame.moving_rows[first + axis] = Row(x[axis], y[axis], z[axis], origin[axis])
    u, v = tile_center(frame.site, frame.site.first_moving_tile + slot)
    frame.moving_rows[first + 3] = Row(u, v, first_bone_row, 1.0)
    frame.moving_rows[first + 4] = frame.site.moving_tiles[slot].ambient
    frame.moving_count += OBJECT_ROWS
    return ~first


@subroutine
def _skin(frame: Frame, model: Model, poses: Array[Array[Row]]) -> tuple[Vec, Vec]:
    """Add each bone's move from its bind pose. Gives a box around wherever those moves can take the model."""
    low, high = EVERYWHERE, -EVERYWHERE
    for bone in range(len(poses)):
        undo = frame.library.inverse_binds[model.first_bone + bone]
        rows = span(frame.moving_rows, frame.moving_count, 3)
        for axis in range(3):
            pose = poses[bone][axis]
            rows[axis] = undo[0] * pose.x + undo[1] * pose.y + undo[2] * pose.z + row_of(ZERO, pose.w)
        moved = Vec(_apply(rows[0], model.center), _apply(rows[1], model.center), _apply(rows[2], model.center))
        low, high = lowest(low, moved), highest(high, moved)
        frame.moving_count += 3
    radius = length(model.half)
    return (low + high) * 0.5, (high - low) * 0.5 + Vec(radius, radius, radius)


@subroutine
def _apply(row: Row, point: Vec) -> float:
    return dot(xyz(row), point) + row.w


@subroutine
def place_quads(frame: Frame, scene: Filled) -> None:
    """Neighbours that share a material, and their lighting if it has any, become one mesh."""
    library = frame.library
    frame.run_count = frame.quad_count = lit_runs = 0
    last = scene.quads[0]
    for quad in span(scene.quads, 0, min(scene.quad_count, len(scene.quads))):
        if not 0 <= quad.material < len(library.shadings) // OCCASIONS:
            continue
        lit = library.shadings[quad.material * OCCASIONS + Occasion.NO_LIGHT].reads & Reads.GRID != 0
        alike = frame.run_count > 0 and quad.material == last.material and quad.show == last.show
        if not alike or (lit and length(quad.lit_at - last.lit_at) > 0.0):
            if frame.run_count == MAX_QUAD_RUNS or (lit and lit_runs == MAX_LIT_RUNS):
                break
            _start_run(frame, quad, MAX_PLACED + lit_runs if lit else -1)
            lit_runs += lit
        library.meshes[frame.run_count - 1].index_count += 6
        _pack_quad(quad, span(frame.quad_vertices, 4 * frame.quad_count, 4))
        frame.quad_count += 1
        last = quad


@subroutine
def _start_run(frame: Frame, quad: Quad, slot: int) -> None:
    run, mesh = frame.runs[frame.run_count], frame.library.meshes[frame.run_count]
    mesh.material = quad.material
    mesh.geometry = Geometry.QUADS
    mesh.index_count = 0
    mesh.base_vertex = 4 * frame.quad_count
    run.object, run.light, run.probe, run.show = WORLD_OBJECT, 0, 0, quad.show
    if slot >= 0:
        lit = light_moving(frame.site, slot, quad.lit_at)
        run.object = _add_object(frame, ZERO, _X, _Y, _Z, slot, NO_BONES)
        run.light = lit.light
        run.probe = lit.probe
    frame.run_count += 1


@subroutine
def _pack_quad(quad: Quad, vertices: Array[QuadVertex]) -> None:
    corners = quad.corners
    normal = _pack_unit(unit(cross(corners[3] - corners[1], corners[2] - corners[0])))
    tangent = _pack_unit(unit(corners[1] - corners[0]))
    for corner in range(4):
        vertex, color = vertices[corner], quad.colors[corner]
        vertex.position, vertex.normal, vertex.tangent = row_of(corners[corner], -1.0), normal, tangent
        vertex.color[0] = color[2]
        vertex.color[1] = color[1]
        vertex.color[2] = color[0]
        vertex.color[3] = color[3]
        vertex.uv = _half(quad.uvs[corner][0]) << 16 | _half(quad.uvs[corner][1])


@subroutine
def _pack_unit(vector: Vec) -> int:
    """As iw4l_cache.vertices packs them."""
    return (
        int(vector.x * 127.0 + 127.5)
        | int(vector.y * 127.0 + 127.5) << 8
        | int(vector.z * 127.0 + 127.5) << 16
        | 63 << 24
    )


@subroutine
def _half(value: float) -> int:
    """The bits of the nearest 16-bit float, with what is too small for a normal one made zero."""
    bits = int(np.int64(np.float32(value).view(np.int32)))
    size = ((bits & 0x7FFFFFFF) + 0x1000 >> 13) - (127 - 15 << 10)
    return bits >> 16 & 0x8000 | (0 if size < 1 << 10 else min(size, 0x7BFF))
