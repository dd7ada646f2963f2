"""A map's picture from above, and where on it a place lies."""

import math
from functools import cached_property

import numpy as np

from iw4l_cache.pixels import rgba
from iw4l_cache.records.entities import number_of, origin_of
from iw4l_cache.records.image import Image
from iw4l_cache.records.material import Material
from iw4l_player.sim import names
from iw4l_player.sim.world import World
from iw4l_player.ui.hud.survey import survey
from iw4l_player.ui.lore import level_of

_BORDER = 1 / 64  # Of nothing, around the picture: the sampler repeats it outwards.
_SURVEY_SIDE, _SURVEY_MARGIN = 384, 512.0


class Plan:
    def __init__(self, world: World) -> None:
        self._world = world
        entities = world.layout.entities
        yaw = math.radians(number_of(entities.worldspawn, names.NORTH_KEY))
        cos, sin = self.north = math.cos(yaw), math.sin(yaw)
        self._axes = np.array([(sin, -cos), (-cos, -sin)])  # East and south: the picture's right and down.
        corners = [origin_of(entity) for entity in entities.where("targetname", names.MINIMAP_CORNER)]
        self._framed = len(corners) >= 2
        landmarks = np.array(corners if self._framed else world.tables.spawns.rows["origin"])
        points, margin = landmarks[:, :2] @ self._axes.T, 0 if self._framed else _SURVEY_MARGIN
        self._centre = (points.min(0) + points.max(0)) / 2
        self.span = max(float(np.ptp(points, axis=0).max()), 1.0) + 2 * margin
        across = self.span * (1 + 2 * _BORDER)
        self._to_picture = np.column_stack([self._axes / across, 0.5 - self._centre / across]).tolist()

    def uv(self, x: float, y: float) -> tuple[float, float]:
        (ux, uy, u), (vx, vy, v) = self._to_picture
        return u + ux * x + uy * y, v + vx * x + vy * y

    @cached_property
    def pixels(self) -> np.ndarray:
        scope, name = self._world.scope, level_of(self._world.scope).minimap
        material = scope.find(Material, name)
        image = scope.find(Image, material.color_map.image if material and material.color_map else name)
        if self._framed and image and image.levels:
            pixels = rgba(image)
        else:
            steps = ((np.arange(_SURVEY_SIDE) + 0.5) / _SURVEY_SIDE - 0.5) * self.span
            pixels = survey(self._world.tables, (np.dstack(np.meshgrid(steps, steps)) + self._centre) @ self._axes)
        rows, columns = (math.ceil(side * _BORDER) for side in pixels.shape[:2])
        return np.pad(pixels, ((rows, rows), (columns, columns), (0, 0)))
