"""What a match throws or carries about: missiles, dropped weapons, loose props, flags and the bomb."""

from functools import cache

import numpy as np

from iw4l_cache.native.structs import Array
from iw4l_cache.native.vector import Vec
from iw4l_cache.records.model import Model
from iw4l_cache.records.text import StringTable
from iw4l_player.sim import names
from iw4l_player.sim.layout import middle_of_model
from iw4l_player.sim.state import State
from iw4l_player.sim.terms import NOBODY, SiteKind, Team
from iw4l_player.sim.views.drawn import Drawn, world_gun
from iw4l_player.sim.views.placing import ABSENT, FIRST_OBJECTIVE, FIRST_PICKUP, FIRST_PROP, THINGS, Thing, place_things
from iw4l_player.sim.world import World


class LooseThings:
    def __init__(self, world: World) -> None:
        self._world, self._tables = world, world.tables
        self._things = Array.of(Thing, THINGS)
        self._looks, self._places = self._things.rows["look"], self._things.rows["place"]
        middle = cache(lambda name: middle_of_model(world.scope.get(Model, name)))
        middles = np.array([middle(prop.model) for prop in world.layout.props], np.float32)
        self._middles = Array.of(Vec, middles.reshape(-1, 3))
        self._drawn_for = b""
        self._drawn: list[Drawn] = []

    def place(self, before: State, after: State, blend: float, watched: int = NOBODY) -> list[Drawn]:
        """All but a missile that the `watched` player sees through.

        The things are views of what placing rewrites, so the list is the same one until one comes or goes.
        """
        place_things(self._tables, self._middles, before, after, float(blend), watched, self._things)
        if (key := self._looks.tobytes()) != self._drawn_for:
            self._drawn_for, self._drawn = key, []
            for row in np.flatnonzero(self._looks != ABSENT).tolist():
                self._drawn += self._models(row, int(self._looks[row]))
        return self._drawn

    def _models(self, row: int, look: int) -> list[Drawn]:
        world, place = self._world, (self._places[row, 0], self._places[row, 1:])
        if row < FIRST_PICKUP:
            scope, name = world.arsenal.scope(look), world.arsenal.weapon(look).text("projectileModel")
            return [Drawn(name, *place, scope=scope)] if scope.find(Model, name) else []
        if row < FIRST_PROP:
            return world_gun(world, look).drawn(place)
        if row < FIRST_OBJECTIVE:
            return [Drawn(world.layout.props[look].model, *place)]
        is_flag = self._tables.sites[row - FIRST_OBJECTIVE].kind == SiteKind.FLAG
        name = self._flag_model(look) if is_flag else names.BOMB_MODEL
        return [Drawn(name, *place)] if world.scope.has(Model, name) else []

    def _flag_model(self, owner: int) -> str:
        scope, factions = self._world.scope, self._world.cast.factions
        table = scope.find(StringTable, names.FACTION_TABLE)
        if table is None or owner == Team.NONE:
            return names.FLAG_MODEL
        model = table.lookup(0, factions[owner - Team.ALLIES].name, names.FACTION_FLAG_COLUMN)
        return model if scope.has(Model, model) else names.FLAG_MODEL
