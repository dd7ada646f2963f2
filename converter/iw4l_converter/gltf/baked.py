"""The game's own lighting as vertex colours.

glTF cannot multiply a colour map by a lightmap, but every viewer multiplies it by vertex colours. So the world's
triangles are halved until their corners can carry the light, and each prop is lit from the light grid.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from iw4l_cache.records.lighting import GRID_ORIGIN, GRID_SPACING, LightKind
from iw4l_cache.records.world import World
from iw4l_cache.space import normalized
from iw4l_converter.gltf.lightmaps import Atlas
from iw4l_converter.gltf.lights import light_colors
from iw4l_converter.gltf.parts import Part
from iw4l_converter.gltf.units import finite

# Edges, in texels of the shadows: never halved below the first, always above the second.
_SHORTEST_EDGE, _LONGEST_EDGE = 2.0, 48.0
_TOLERANCE = 0.05  # Of the square root of light, which is near what the eye sees.
_MOST_TRIANGLES = 1 << 21  # That halving may add to a map.
_PROBES = np.array([(3, 3, 0), (0, 3, 3), (3, 0, 3), (2, 2, 2), (4, 1, 1), (1, 4, 1), (1, 1, 4)], np.float32) / 6
# The columns of a vertex while it is being worked on.
_POSITION, _NORMAL, _UV, _LIGHTMAP, _COLOR, _LIGHT = (*map(slice, (0, 3, 6, 8, 10), (3, 6, 8, 10, 14)), 14)

_CORNERS = np.array(list(product((0, 1), repeat=3)))
_SHELL = np.array([texel[::-1] for texel in product(range(4), repeat=3) if {0, 3} & set(texel)])
# The mean of the texels on each side of a grid point's cube: -X, -Y, -Z, +X, +Y, +Z.
_SIDES = np.concatenate([_SHELL.T == 0, _SHELL.T == 3]) / 16


class BakedLight:
    def __init__(self, world: World, lights: np.ndarray, atlas: Atlas) -> None:
        self._grid, self._sun, self._exposure = world.light_grid, world.last_sun, atlas.exposure
        self._lights, self._colors = lights, light_colors(lights, atlas.exposure)
        self._baked, self._visibility = atlas.baked_light(), atlas.visibility()
        self._texels = np.array(self._visibility.shape[1::-1], np.float32)
        self._spare = _MOST_TRIANGLES

    def world_part(self, part: Part) -> Part:
        assert part.normals is not None and part.uvs is not None
        assert part.lightmap_uvs is not None and part.lights is not None
        columns = part.positions, part.normals, part.uvs, part.lightmap_uvs, _colors_of(part), part.lights
        corners = np.concatenate(list(self._halved(np.column_stack(columns).astype(np.float32)[part.triangles])))
        rows = corners.reshape(-1, corners.shape[-1])
        _, first, triangles = np.unique(rows.view(f"V{rows[0].nbytes}"), return_index=True, return_inverse=True)
        vertices = rows[first]
        vertices[:, _COLOR][:, :3] *= self._world_light(vertices)
        kept = (vertices[:, column] for column in (_POSITION, _NORMAL, _UV, _COLOR))
        return replace(Part(part.material, triangles.reshape(-1, 3), *kept), lightmap_uvs=vertices[:, _LIGHTMAP])

    def prop_colors(
        self, parts: Sequence[tuple[Part, bool]], origin: np.ndarray, axes: np.ndarray, lit_at: np.ndarray
    ) -> Iterator[np.ndarray]:
        """The vertex colours of a model in its place, given its parts and whether each takes light."""
        sides, light, visibility = self._grid_sample(lit_at)
        for part, lit in parts:
            colors = _colors_of(part).copy()
            if lit and part.normals is not None:
                normals = normalized(part.normals @ axes)
                ambient = np.hstack([np.minimum(normals, 0), np.maximum(normals, 0)]) ** 2 @ sides
                direct = self._direct(light, origin + part.positions @ axes, normals)
                colors[:, :3] *= _within_white(ambient + direct * visibility)
            yield colors

    def _halved(self, corners: np.ndarray) -> Iterator[np.ndarray]:
        while len(corners):
            places = corners[..., _LIGHTMAP] * self._texels
            edges = np.linalg.norm(np.roll(places, -1, 1) - places, axis=-1)
            longest = edges.max(1)
            split = longest > _LONGEST_EDGE
            doubtful = ~split & (longest > _SHORTEST_EDGE)
            split[doubtful] = self._error(corners[doubtful]) > _TOLERANCE
            split &= np.cumsum(split) <= self._spare
            self._spare -= int(split.sum())
            yield corners[~split]
            order = (edges[split].argmax(1)[:, None] + np.arange(3)) % 3
            start, end, apex = np.take_along_axis(corners[split], order[..., None], 1).swapaxes(0, 1)
            middle = (start + end) / 2
            corners = np.concatenate([np.stack([start, middle, apex], 1), np.stack([middle, end, apex], 1)])

    def _error(self, corners: np.ndarray) -> np.ndarray:
        """How far the light within each triangle is from the blend of that at its corners."""
        points = np.concatenate([corners, _PROBES @ corners], 1)
        light = self._world_light(points.reshape(-1, points.shape[-1])).reshape(*points.shape[:2], 3)
        return np.abs(np.sqrt(_PROBES @ light[:, :3]) - np.sqrt(light[:, 3:])).max((1, 2))

    def _world_light(self, vertices: np.ndarray) -> np.ndarray:
        uvs, numbers = vertices[:, _LIGHTMAP], np.rint(vertices[:, _LIGHT]).astype(int)
        light, visibility = _sample(self._baked, uvs), _sample(self._visibility, uvs)
        for number in np.unique(numbers).tolist():
            rows = numbers == number
            direct = self._direct(number, vertices[rows, _POSITION], normalized(vertices[rows, _NORMAL]))
            light[rows] += direct * visibility[rows]
        return _within_white(light)

    def _direct(self, number: int, positions: np.ndarray, normals: np.ndarray) -> np.ndarray:
        """What a primary light gives where nothing is in its way."""
        if number >= len(self._lights) or self._lights[number]["kind"] == LightKind.NONE:
            return np.zeros((len(positions), 3))
        light = self._lights[number]
        toward, reach = finite(light["direction"]), np.ones(len(positions))
        if light["kind"] != LightKind.SUN:
            radius, outer, inner = finite([light["radius"], light["cos_outer"], light["cos_inner"]])
            offsets = finite(light["origin"]) - positions
            reach = np.maximum(1 - np.linalg.norm(offsets, axis=1) / max(radius, 1), 0) ** 2
            if light["kind"] == LightKind.SPOT:
                reach *= np.clip((normalized(offsets) @ toward - outer) / max(inner - outer, 1e-4), 0, 1)
            toward = normalized(offsets)
        return (np.maximum((normals * toward).sum(-1), 0) * reach)[:, None] * self._colors[number]

    def _grid_sample(self, point: np.ndarray) -> tuple[np.ndarray, int, float]:
        """The light from six sides, the primary light, and how much of that arrives."""
        grid = self._grid
        cell, within = np.divmod((finite(point) - GRID_ORIGIN) / GRID_SPACING, 1)
        rows = np.array([grid.point_at(*corner) for corner in (cell.astype(int) + _CORNERS).tolist()])
        if (rows < 0).all():
            outside = grid.colors[grid.outside_colors] if len(grid.colors) else np.full(_SHELL.shape, 64)
            return self._side_light(outside), self._sun, 1.0
        weights = np.where(_CORNERS, within, 1 - within).prod(1)[rows >= 0] + 1e-6
        points, weights = grid.points[rows[rows >= 0]], weights / weights.sum()
        light = int(np.bincount(points["light"], weights * (points["light"] > 0)).argmax())
        visibility = weights[(points["light"] == light) & (points["shadowed"] == 0)].sum()
        return self._side_light(np.tensordot(weights, grid.colors[points["colors"]], 1)), light, visibility

    def _side_light(self, shell: np.ndarray) -> np.ndarray:
        return _SIDES @ (shell / 255) ** 2 * (self._grid.white * self._exposure)


def _colors_of(part: Part) -> np.ndarray:
    return np.ones((len(part.positions), 4), np.float32) if part.colors is None else part.colors


def _within_white(light: np.ndarray) -> np.ndarray:
    """A vertex colour cannot brighten. Light beyond white keeps its hue."""
    return light / np.maximum(light.max(-1, keepdims=True), 1)


def _sample(picture: np.ndarray, uvs: np.ndarray) -> np.ndarray:
    height, width, channels = picture.shape
    last = np.array([width - 1, height - 1])
    place = (uvs * np.array([width, height], np.float32) - 0.5).clip(0, last.astype(np.float32))
    (left, top), within = place.astype(int).T, place % 1
    right, bottom = np.minimum(left + 1, width - 1), np.minimum(top + 1, height - 1)
    texels, across, down = picture.reshape(-1, channels), within[:, :1], within[:, 1:]
    upper, lower = (
        texels.take(row * width + left, axis=0) * (1 - across) + texels.take(row * width + right, axis=0) * across
        for row in (top, bottom)
    )
    return upper * (1 - down) + lower * down
