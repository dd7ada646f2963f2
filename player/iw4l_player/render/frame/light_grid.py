"""Lights models from the grid. Each gets a tile of 4x4x4 texels in one volume texture, indexed by its normals."""

import math
from typing import Annotated

import numpy as np

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import dot, length
from iw4l_cache.native.structs import Array, Struct, f32, f64, i32, scratch, span, u8
from iw4l_cache.native.vector import ZERO, Vec
from iw4l_cache.records.lighting import GRID_ORIGIN, GRID_SPACING, SHELL_TEXELS
from iw4l_player.render.frame.library import Row
from iw4l_player.render.frame.site import Grid, Lit, Site
from iw4l_player.render.frame.visibility import cell_at

TILE_SIDE = 4
TILES_ACROSS = 64
VOLUME_WIDTH = TILE_SIDE * TILES_ACROSS
TILE_ROW_BYTES = VOLUME_WIDTH * TILE_SIDE * TILE_SIDE * 4  # A row of tiles is contiguous: one upload.
SHELL_BYTES = SHELL_TEXELS * 3
_LEAST_WEIGHT = 0.001
_GRID_LIMIT = 1 << 16


def _shell_texels() -> np.ndarray:
    """For each texel of a tile, X fastest, its place in the shell. Those inside copy the nearest corner."""
    cube = np.indices((TILE_SIDE,) * 3).reshape(3, -1)
    inside = ((cube > 0) & (cube < TILE_SIDE - 1)).all(axis=0)
    source = np.where(inside, cube // 2 * (TILE_SIDE - 1), cube)
    return (np.cumsum(~inside) - 1)[np.ravel_multi_index(tuple(source), (TILE_SIDE,) * 3)]


_SHELL_OF_TEXEL = _shell_texels()


class Sample(Struct):
    shell: Annotated[Array[f32], SHELL_BYTES]  # RGB from 0 to 255.
    points: Annotated[Array[i32], 8]  # -1 for a corner that is absent.
    weights: Annotated[Array[f64], 8]


@subroutine
def _point_at(grid: Grid, x: int, y: int, z: int) -> int:
    x, y = x - grid.first_x, y - grid.first_y
    if not (0 <= x < grid.size_x and 0 <= y < grid.size_y):
        return -1
    column = grid.columns[x * grid.size_y + y]
    return column.first_point + z - column.first_z if 0 <= z - column.first_z < column.point_count else -1


@subroutine
def blend(grid: Grid, at: Vec, sample: Sample) -> None:
    """Mix those of the eight surrounding points that exist. `sample` must be zeroed."""
    total = 0.0
    x = _in_grid(at.x, GRID_SPACING[0])
    y = _in_grid(at.y, GRID_SPACING[1])
    z = _in_grid(at.z, GRID_SPACING[2])
    for corner in range(8):
        cx, cy, cz = int(x) + (corner >> 2), int(y) + (corner >> 1 & 1), int(z) + (corner & 1)
        weight = (1.0 - abs(x - cx)) * (1.0 - abs(y - cy)) * (1.0 - abs(z - cz))
        point = _point_at(grid, cx, cy, cz) if weight >= _LEAST_WEIGHT else -1
        sample.points[corner], sample.weights[corner] = point, weight
        total += weight if point >= 0 else 0.0
    if total == 0.0:
        _add_colors(grid, grid.outside_colors, 1.0, sample)
    for corner in range(8):
        if sample.points[corner] >= 0:
            _add_colors(grid, grid.points[sample.points[corner]].colors, sample.weights[corner] / total, sample)


@subroutine
def _in_grid(coordinate: float, spacing: float) -> float:
    position = (coordinate - GRID_ORIGIN) / spacing
    return position if 0.0 <= position < _GRID_LIMIT else 0.0


@subroutine
def _add_colors(grid: Grid, row: int, weight: float, sample: Sample) -> None:
    colors, shell = span(grid.colors, row * SHELL_BYTES, SHELL_BYTES), sample.shell
    for index in range(SHELL_BYTES):
        shell[index] += colors[index] * weight


@subroutine
def _primary_light(grid: Grid, sample: Sample) -> int:
    """The light of the nearest corner that sees one; failing that, of one that names a sun it cannot see."""
    light, best, found = 0, -math.inf, False
    for corner in range(8):
        if sample.points[corner] >= 0:
            point, found = grid.points[sample.points[corner]], True
            claim = sample.weights[corner] - point.shadowed
            if point.light and claim > best:
                light, best = point.light, claim
    return light if found else grid.outside_light


@subroutine
def _share_lit(grid: Grid, sample: Sample, light: int) -> float:
    lit = total = 0.0
    found = False
    for corner in range(8):
        if sample.points[corner] >= 0:
            point, found = grid.points[sample.points[corner]], True
            if point.light == light or point.light == 0:
                total += sample.weights[corner]
                lit += sample.weights[corner] if point.light and not point.shadowed else 0.0
    return lit / total if total > 0.0 else 0.0 if found else 1.0


@subroutine
def _average(sample: Sample) -> Vec:
    total = ZERO
    for texel in range(SHELL_TEXELS):
        total += Vec(sample.shell[3 * texel], sample.shell[3 * texel + 1], sample.shell[3 * texel + 2])
    return total * (2.0 / 255.0 / SHELL_TEXELS)


@subroutine
def ambient_light(grid: Grid, at: Vec) -> Vec:
    """The average over all directions, in gamma space: 1 leaves a colour as it is."""
    sample = scratch(Sample)
    blend(grid, at, sample)
    return _average(sample)


@subroutine
def tile_center(site: Site, tile: int) -> tuple[float, float]:
    return (tile % TILES_ACROSS + 0.5) / TILES_ACROSS, (tile // TILES_ACROSS + 0.5) / len(site.tile_rows_changed)


@subroutine
def _write_tile(site: Site, tile: int, sample: Sample, share: float) -> Row:
    """Gives the same light as one constant, for shaders that have no normals."""
    first = tile // TILES_ACROSS * TILE_ROW_BYTES + tile % TILES_ACROSS * TILE_SIDE * 4
    for texel in range(TILE_SIDE**3):
        at = first + (texel // TILE_SIDE * VOLUME_WIDTH + texel % TILE_SIDE) * 4
        for channel in range(3):
            site.tiles[at + channel] = int(sample.shell[3 * _SHELL_OF_TEXEL[texel] + channel] + 0.5)
        site.tiles[at + 3] = int(share * 255.0 + 0.5)
    site.tile_rows_changed[tile // TILES_ACROSS] = 1
    mean = _average(sample)
    return Row(mean.x * mean.x, mean.y * mean.y, mean.z * mean.z, share / 4.0)


@subroutine
def light_moving(site: Site, slot: int, at: Vec) -> Lit:
    lit = site.moving_tiles[slot]
    moved = lit.point - at
    if not (lit.known and dot(moved, moved) < 0.01):
        sample = scratch(Sample)
        blend(site.grid, at, sample)
        lit.point, lit.known, lit.probe = at, True, _nearest_probe(site, at)
        lit.light = _primary_light(site.grid, sample)
        share = _share_lit(site.grid, sample, lit.light)
        lit.ambient = _write_tile(site, site.first_moving_tile + slot, sample, share)
    return lit


@subroutine
def _nearest_probe(site: Site, at: Vec) -> int:
    """Among those of its cell, or else of the map. The map's first is a placeholder unless it is alone."""
    cell, nearest, least = cell_at(site, at), len(site.probe_origins) - 1, math.inf
    if cell >= 0:
        for probe in span(site.cell_probes, site.cells[cell].first_probe, site.cells[cell].probe_count):
            gap = length(site.probe_origins[probe] - at)
            if probe and gap < least:
                nearest, least = probe, gap
    for probe in range(1, len(site.probe_origins) if least == math.inf else 0):
        gap = length(site.probe_origins[probe] - at)
        if gap < least:
            nearest, least = probe, gap
    return nearest + 1


class FixedLighting(Struct):
    point: Vec
    light: i32  # -1 to take the grid's. It and the probe are then filled in.
    probe: i32
    ground: Annotated[Array[u8], 4]  # RGB and the share of its light, in place of the grid if `ground_lit`.
    ground_lit: u8
    center: Annotated[Array[f32], 2]
    ambient: Row


@kernel
def light_fixed(site: Site, fixtures: Array[FixedLighting]) -> None:
    for index in range(len(fixtures)):
        fixture, sample = fixtures[index], scratch(Sample)
        if fixture.ground_lit:
            for byte in range(SHELL_BYTES):
                sample.shell[byte] = fixture.ground[byte % 3]
            share = fixture.ground[3] / 255.0
        else:
            blend(site.grid, fixture.point, sample)
            if fixture.light < 0:
                fixture.light = _primary_light(site.grid, sample)
                fixture.probe = _nearest_probe(site, fixture.point)
            share = _share_lit(site.grid, sample, fixture.light)
        tile = index % site.first_moving_tile
        fixture.ambient = _write_tile(site, tile, sample, share)
        fixture.center[0], fixture.center[1] = tile_center(site, tile)


@kernel
def ambient_at(grid: Grid, at: Vec) -> Vec:
    return ambient_light(grid, at)
