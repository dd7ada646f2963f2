"""Bakes the light grid, from which models take their light."""

from functools import reduce

import numpy as np

from iw4l_cache.records.lighting import GRID_ORIGIN, GRID_POINT, GRID_SPACING, LightGrid
from iw4l_cache.space import normalized
from iw4l_converter.sample.compiler.faces import SUN, lamp_lights, lights_in, rooms_at
from iw4l_converter.sample.compiler.lightmaps import GLOW, GOLDEN_ANGLE, LUMINANCE, Lightmaps
from iw4l_converter.sample.tools.mesh import sum_at
from iw4l_converter.sample.tools.noise import floats

MAX_COLOURS = 6000
HEADROOM = 110  # The grid reaches this far above whatever can be stood on.
_NUDGE = floats([0.6, 0.7, 1.5])  # Points that lie exactly in a wall's or floor's face move off it.

_CUBE = np.indices((4, 4, 4)).reshape(3, -1)[::-1].T - 1.5
SHELL = normalized(_CUBE[np.abs(_CUBE).max(1) > 1])


def sphere(count: int) -> np.ndarray:
    z, turn = 1 - (np.arange(count) + 0.5) * 2 / count, np.arange(count) * GOLDEN_ANGLE
    return np.column_stack([np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z])


class Grid:
    """`light[x, y, z]` is four colours: a surface with normal n receives their sum, weighted by (1, *n)."""

    def __init__(self, lightmaps: Lightmaps) -> None:
        self.lightmaps, self.site = lightmaps, lightmaps.scenery.site
        mins, maxs = (np.array(self.site.bounds) - GRID_ORIGIN) / GRID_SPACING
        self.first = np.floor(mins).astype(int)
        shape = np.ceil(maxs).astype(int) - self.first + 1
        positions = GRID_ORIGIN + (np.moveaxis(np.indices(shape), 0, -1) + self.first) * GRID_SPACING + _NUDGE
        self.used = self._near_ground(positions)
        points = positions[self.used].astype(np.float32)
        rooms = rooms_at(self.site, points)
        self.primary = lights_in(self.site, rooms)
        light, sunny, buried = self._gather(points)
        light[:, 0] += GLOW

        known, values = np.zeros(shape, bool), np.zeros((*shape, 13), np.float32)
        known[self.used], values[self.used] = ~buried, np.column_stack([light.reshape(-1, 12), sunny])
        values = _spread(values, known)
        self.light, self.sunny = values[..., :12].reshape(*shape, 4, 3), values[..., 12] > 0.5
        self.open_air = light[sunny & ~buried].mean(0)

    def _near_ground(self, positions: np.ndarray) -> np.ndarray:
        tops = positions[:, :, -1]
        drop = self.lightmaps.scenery.cast(tops.reshape(-1, 3), floats([0, 0, -1])).distance
        heights = np.pad(np.maximum(tops[..., 2] - drop.reshape(tops.shape[:2]), 0), 1, "edge")
        highest = np.lib.stride_tricks.sliding_window_view(heights, (3, 3)).max((2, 3))
        return positions[..., 2] < highest[..., None] + HEADROOM + GRID_SPACING[2] / 2

    def _gather(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        scenery, sky = self.lightmaps.scenery, self.site.sky
        directions = sphere(self.lightmaps.quality.grid_rays)
        rays = [np.broadcast_to(direction, points.shape) for direction in directions]
        sources = np.array([self.lightmaps.sources(scenery.cast(points, along), along, props=True) for along in rays])
        around = self.lightmaps.radiance[sources].mean(0) * 2
        arriving = np.array([self.lightmaps.gathered(row, around) for row in sources])
        weights = np.column_stack([np.ones(len(directions)), 2 * directions]) / len(directions)
        light = np.tensordot(arriving, weights, (0, 0)).transpose(0, 2, 1).copy()

        def shine(row: int, rows: np.ndarray, towards: np.ndarray, colour: np.ndarray) -> None:
            weights = np.column_stack([np.full(len(rows), 0.25), towards / 2]) * (self.primary[rows, None] != row)
            light[rows] += weights[:, :, None] * colour[:, None]

        sunny = scenery.sees(points, sky.sun)
        shine(
            SUN,
            np.arange(len(points)),
            np.broadcast_to(sky.sun, points.shape),
            np.outer(sunny, np.square(sky.sun_colour)),
        )
        for lamp, row in zip(self.site.lamps, lamp_lights(self.site), strict=True):
            shine(row, *scenery.lamplight(lamp, points))
        return light, sunny, self.lightmaps.buried(sources)

    def light_at(self, points: np.ndarray, normals: np.ndarray) -> np.ndarray:
        cell = np.rint((points + normals * 16 - GRID_ORIGIN) / GRID_SPACING).astype(int) - self.first
        index = tuple(np.clip(cell, 0, np.array(self.used.shape) - 1).T)
        inside = self.used[index] & (np.transpose(index) == cell).all(1)
        light = np.where(inside[:, None, None], self.light[index], self.open_air)
        return np.maximum(light[:, 0] + np.einsum("nk,nkc->nc", normals, light[:, 1:]), 0)

    def record(self) -> LightGrid:
        palette, rows = _palette(self.light[self.used])
        palette = np.concatenate([[self.open_air] * 2, palette])
        received = np.maximum(palette[:, None, 0] + SHELL @ palette[:, 1:], palette[:, None, 0] * 0.2)
        colors = np.rint(np.minimum(np.sqrt(received) / 2, 1) * 255).astype(np.uint8)
        points = np.zeros(len(rows), GRID_POINT)
        points["colors"], points["light"] = rows + 2, self.primary
        points["shadowed"] = (self.primary == SUN) & ~self.sunny[self.used]
        return LightGrid.of_points(np.argwhere(self.used) + self.first, points, colors)


def _spread(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Points inside walls and under the ground take the mean of their known neighbours."""
    for _ in range(2):
        weighed = np.concatenate([values, np.ones_like(values[..., :1])], -1) * known[..., None]
        padded = np.pad(weighed, ((1, 1), (1, 1), (1, 1), (0, 0)))
        sums = reduce(np.add, (np.roll(padded, step, axis) for axis in range(3) for step in (-1, 1)))[1:-1, 1:-1, 1:-1]
        values = np.where(known[..., None], values, sums[..., :-1] / np.maximum(sums[..., -1:], 1))
        known = known | (sums[..., -1] > 0)
    return values


def _palette(light: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Groups points whose light is alike. Returns each group's mean, and each point's group."""
    grey = light @ LUMINANCE + 1e-4
    warmth = (light[:, 0, 0] - light[:, 0, 2]) / grey[:, 0]
    traits = np.column_stack([np.sqrt(grey[:, 0]) * 6, warmth, grey[:, 1:] / grey[:, :1]])
    step = 0.08
    while True:
        keys = np.rint(traits / step).astype(np.int64) @ 1024 ** np.arange(traits.shape[1])
        _, groups, counts = np.unique(keys, return_inverse=True, return_counts=True)
        if len(counts) <= MAX_COLOURS:
            return (sum_at(groups, light.reshape(-1, 12), len(counts)) / counts[:, None]).reshape(-1, 4, 3), groups
        step *= 1.25
