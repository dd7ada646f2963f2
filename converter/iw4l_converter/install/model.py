"""What a search for games finds. Wherever files are listed in order, a later one overrides an earlier one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from iw4l_cache.errors import Iw4lError, suggestion


@dataclass(frozen=True)
class File:
    """`name` is unique within a game, and depends neither on letter case nor on where the install lies."""

    name: str
    path: Path
    size: int


@dataclass(frozen=True)
class Map:
    """`zones` and `archives` are all that a match on this map loads, the shared ones included."""

    name: str
    zone: File
    zones: tuple[File, ...]
    archives: tuple[File, ...]
    arena: File | None = None
    presumed: bool = False  # Given to --zone, and taken for a map by its name alone.


@dataclass(frozen=True)
class GameFiles:
    """`zones` and `archives` are what every match loads. A game with no `root` consists of mods alone."""

    game: str
    root: Path | None
    language: str
    zones: tuple[File, ...]
    archives: tuple[File, ...]
    maps: tuple[Map, ...]
    mods: tuple[File, ...] = ()
    campaign: tuple[Map, ...] = ()  # Left out of everything until `Install.select` names one.

    def all_zones(self) -> list[File]:
        return _once(self.zones, *(each.zones for each in self.maps))

    def all_archives(self) -> list[File]:
        return _once(self.archives, *(each.archives for each in self.maps))

    def files(self) -> list[File]:
        return _once(self.all_zones(), self.all_archives(), (each.arena for each in self.maps if each.arena))


@dataclass(frozen=True)
class Install:
    games: tuple[GameFiles, ...]
    chosen: tuple[str, ...] = ()
    passed_over: tuple[str, ...] = ()

    def files(self) -> list[File]:
        return _once(*(game.files() for game in self.games))

    def folders(self) -> list[Path]:
        """The game folders, which are read only."""
        return [game.root for game in self.games if game.root]

    def select(self, names: Sequence[str]) -> "Install":
        """Only what the named maps need. No names select every multiplayer map."""
        if not names:
            return self
        wanted = {self._find_map(name) for name in names}
        games = (
            replace(game, maps=tuple(m for m in game.maps + game.campaign if m in wanted), campaign=())
            for game in self.games
        )
        return replace(self, games=tuple(game for game in games if game.maps or game.mods))

    def _find_map(self, typed: str) -> Map:
        for game in self.games:  # As a manifest names it, which holds for any file's name.
            for each in game.maps + game.campaign:
                if typed == f"{game.game}:{each.name}":
                    return each
        prefix, _, name = typed.strip().lower().removesuffix(".ff").rpartition(":")
        games = [game for game in self.games if prefix in ("", game.game)]
        maps = [each for game in games for each in game.maps]
        campaign = [each for game in games for each in game.campaign]
        # A campaign level may share its name with a map (favela, mp_favela): the exact name wins.
        for spelling in (name, f"mp_{name}"):
            for each in maps + campaign:
                if each.name == spelling:
                    return each
        if not games:
            found = ", ".join(game.game for game in self.games)
            raise Iw4lError(f"No game '{prefix}' among those found ({found}).")
        reason = "".join(f" Passed over {line}" for line in self.passed_over if f"/{name}.ff:" in line.lower())
        hint = reason or suggestion(name, (each.name for each in maps))
        raise Iw4lError(f"No map '{typed}' in this install.{hint}")


def _once(*groups: Iterable[File]) -> list[File]:
    return list(dict.fromkeys(chain(*groups)))
