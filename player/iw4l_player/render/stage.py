"""One map, and whatever else will be drawn on it, made ready without OpenGL."""

from collections.abc import Iterable

import numpy as np

from iw4l_cache.errors import MissingAssetError
from iw4l_cache.native.vector import Vec
from iw4l_cache.record import Vec3, vec3
from iw4l_cache.records.level import Level
from iw4l_cache.records.model import Model
from iw4l_cache.records.world import World
from iw4l_cache.scope import Scope
from iw4l_player.render.frame import tables
from iw4l_player.render.frame.library import Row
from iw4l_player.render.frame.light_grid import ambient_at
from iw4l_player.render.frame.moving import MOVING_ROWS
from iw4l_player.render.frame.tables import Frame
from iw4l_player.render.frame.visibility import MARKS_IN_A_WORD
from iw4l_player.render.load.atmosphere import fog_constants, map_constants
from iw4l_player.render.load.layers import spread_layers
from iw4l_player.render.load.lighting import add_lighting
from iw4l_player.render.load.materials import Materials
from iw4l_player.render.load.models import Models
from iw4l_player.render.load.site import add_site
from iw4l_player.render.load.textures import Textures
from iw4l_player.render.scene import MAX_QUADS


class Stage:
    """May be made and added to on any thread until it is uploaded, and after that on the renderer's."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.world = scope, scope.only(World)
        self.level = scope.find_only(Level) or Level(scope.map_name)
        self.frame = frame = Frame()
        self.textures = Textures(frame.library)
        self.materials = Materials(frame.library, self.textures, sun_fog=bool(self.level.fog and self.level.fog.sun))
        self.models = Models(frame.library, self.materials)
        add_lighting(frame.site, scope, self.world, self.textures)
        self.fixed = add_site(frame.site, scope, self.world, self.models, self.materials)
        self.layers = spread_layers(
            self.world, [self.materials.layer_format(scope, name) for name in self.world.materials]
        )
        self.grid = frame.site.grid
        self.hidden_panes = frame.site.hidden.rows[len(self.world.static_models) :][: self.fixed.pane_count]
        self._handles: dict[Model, int] = {}
        self._hidden: dict[tuple[int, tuple[str, ...]], np.ndarray] = {}
        self._make_room()
        self.set_fog(True)

    def model(self, name: str, scope: Scope | None = None) -> int:
        """The handle to place a model by. Another game's model comes with that game's scope."""
        return self.add_model((scope or self.scope).get(Model, name), scope)

    def add_model(self, model: Model, scope: Scope | None = None) -> int:
        """The handle of a model that is not in the cache. Its materials are looked up in `scope`."""
        if model not in self._handles:
            model.check()
            self._handles[model] = self.models.add(scope or self.scope, model)
        return self._handles[model]

    def brush_model(self, number: int) -> int:
        if not 0 <= number < len(self.fixed.brush_models):
            raise MissingAssetError(f"The map has no brush model *{number}.")
        return self.fixed.brush_models[number]

    def material(self, name: str, scope: Scope | None = None) -> int:
        """The handle to draw quads with."""
        return self.materials.add(scope or self.scope, name)

    def hidden_bones(self, model: int, tags: Iterable[str]) -> np.ndarray:
        """The bits that hide these bones of a model, and their descendants."""
        key = model, tuple(tags)
        if key not in self._hidden:
            self._hidden[key] = self.models.hidden_bones(*key)
        return self._hidden[key]

    def light_at(self, point: Vec3) -> Vec3:
        """The light grid's average there, in gamma space."""
        return vec3(ambient_at(self.grid, Vec(*point)))

    def take_notices(self) -> list[str]:
        """Lines for the user about what is not drawn as it should be. Each is given once."""
        notices, self.materials.notices = self.materials.notices, []
        return notices

    def set_fog(self, shown: bool) -> None:
        site = self.frame.site
        fog, height_fog = fog_constants(self.level.fog if shown else None, site.exposure)
        constants = map_constants(site, self.world.daylight) | fog
        self.frame.view_rows.rows.reshape(tables.VIEW_COUNT, -1, 4)[:, list(constants)] = list(constants.values())
        site.height_fog = Row(*height_fog)

    def _make_room(self) -> None:
        frame = self.frame
        for field, count in {
            "view_rows": tables.VIEW_COUNT * tables.VIEW_ROWS,
            "light_rows": len(frame.site.lights) * tables.LIGHT_ROWS,
            "moving_rows": MOVING_ROWS,
            "runs": tables.MAX_QUAD_RUNS,
            "quad_vertices": 4 * MAX_QUADS,
            "pending_cells": len(frame.site.cells),
            "marks": len(frame.site.boxes) // MARKS_IN_A_WORD + 1,
            "found": len(frame.site.boxes) + 1,
            **dict.fromkeys(("entries", "order", "spare", "draws", "commands", "batches"), tables.MAX_ENTRIES + 1),
        }.items():
            empty = getattr(frame, field).rows
            setattr(frame, field, np.zeros((count, *empty.shape[1:]), empty.dtype))
