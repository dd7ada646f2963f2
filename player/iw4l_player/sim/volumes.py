"""Turns a map's triggers, however they are given, into convex hulls in world space."""

import numpy as np

from iw4l_cache.native.vector import Vec
from iw4l_cache.records.collision import Collision
from iw4l_cache.records.entities import Entities, Entity, angles_of, number_of, origin_of, submodel_of, trigger_of
from iw4l_cache.records.shapes import Plane
from iw4l_cache.space import BOX_NORMALS, axes_from_angles, placed_box, reproducible
from iw4l_player.sim.tables import Hull, Volume

_PLAIN_RADIUS, _PLAIN_HEIGHT = 64.0, 96.0  # For an entity that gives no size.


class Volumes:
    def __init__(self, entities: Entities, collision: Collision) -> None:
        self._entities, self._collision = entities, collision
        self.hulls: list[Hull] = []
        self.planes: list[Plane] = []

    def add(self, entity: Entity) -> Volume:
        first = len(self.hulls)
        if 0 <= trigger_of(entity) < len(self._entities.triggers):
            self._add_trigger(entity)
        elif submodel_of(entity) > 0:
            self._add_brushes(entity)
        else:
            radius = abs(number_of(entity, "radius")) or _PLAIN_RADIUS
            origin, height = Vec(*origin_of(entity)), abs(number_of(entity, "height")) or _PLAIN_HEIGHT
            mins, maxs = origin - Vec(radius, radius, 0), origin + Vec(radius, radius, height)
            self.hulls.append(Hull(mins=mins, maxs=maxs, radius=radius))
        return Volume(first_hull=first, hull_count=len(self.hulls) - first)

    def _add_trigger(self, entity: Entity) -> None:
        _, first, count = self._entities.triggers[trigger_of(entity)].item()
        for hull in self._entities.hulls[first : first + count]:
            slabs = self._entities.slabs[hull["first_slab"] :][: hull["slab_count"]]
            normals = np.concatenate([slabs["direction"], -slabs["direction"]])
            distances = np.concatenate([slabs["middle"], -slabs["middle"]]) + np.tile(slabs["half_size"], 2)
            self._add_hull(entity, hull["mins"], hull["maxs"], normals, distances)

    def _add_brushes(self, entity: Entity) -> None:
        brushes = self._collision.brushes
        for brush in brushes[brushes["submodel"] == submodel_of(entity)]:
            sides = self._collision.sides["plane"][brush["first_side"] :][: brush["side_count"]]
            self._add_hull(entity, brush["mins"], brush["maxs"], sides[:, :3], sides[:, 3])

    def _add_hull(
        self, entity: Entity, mins: np.ndarray, maxs: np.ndarray, normals: np.ndarray, distances: np.ndarray
    ) -> None:
        origin, axes = origin_of(entity), reproducible(axes_from_angles(angles_of(entity)))
        normals = np.concatenate([BOX_NORMALS, normals]) @ axes
        distances = np.concatenate([-mins, maxs, distances]) + normals @ origin
        low, high = placed_box(mins, maxs, origin, axes)
        self.hulls.append(Hull(mins=low, maxs=high, first_plane=len(self.planes), plane_count=len(normals)))
        self.planes += [
            Plane(normal=normal, distance=distance) for normal, distance in zip(normals, distances, strict=True)
        ]
