"""The maps and weapons that there are to choose from, with or without a match."""

from functools import cached_property
from typing import NamedTuple

from iw4l_cache.errors import Iw4lError
from iw4l_cache.manifest import GAMES
from iw4l_cache.records.level import Level
from iw4l_cache.scope import Scope
from iw4l_cache.store import Store
from iw4l_player.session.match import Companion
from iw4l_player.session.session import Session
from iw4l_player.sim.weapons.arsenal import Arsenal


class Listed(NamedTuple):
    name: str  # As `map` takes it.
    scope: Scope


class Library(Companion):
    def __init__(self, session: Session) -> None:
        self._session = session
        self._arsenals: dict[str, Arsenal] = {}

    @cached_property
    def maps(self) -> dict[str, Listed]:
        """By game and name. A prefix is used only where another game has a map of that name."""
        options = self._session.options
        store = Store(options.cache)
        found = {(info.game, info.name) for entry in store.entries(options.install) for info in entry.manifest.maps}
        listed, names = {}, [name for _, name in found]
        for game, bare in sorted(found, key=lambda pair: (GAMES.index(pair[0]), pair[1])):
            scope = store.open_map(f"{game}:{bare}", options.install)
            try:
                scope.find_only(Level)
            except Iw4lError as error:
                self._session.warn(f"Leaving {bare} out of the menu. {error}")
            else:
                name = f"{game}:{bare}" if names.count(bare) > 1 else bare
                listed[name] = Listed(name, scope)
        return listed

    @property
    def chosen(self) -> Listed | None:
        return self.maps.get(self._session.settings.menu_map) or next(iter(self.maps.values()), None)

    @property
    def arsenal(self) -> Arsenal:
        """The match's, or else that of the map chosen in the menu."""
        if self._session.match:
            return self._session.match.world.arsenal
        if (chosen := self.chosen) is None:
            raise Iw4lError("This cache has no map, and so no weapons to choose from.")
        if chosen.name not in self._arsenals:
            self._arsenals = {chosen.name: Arsenal(chosen.scope)}
        return self._arsenals[chosen.name]
