"""A cache root, and choosing among its entries."""

import os
from functools import cached_property
from pathlib import Path

from iw4l_cache.entry import Entry
from iw4l_cache.errors import Iw4lError, MissingAssetError, suggestion
from iw4l_cache.layout import entry_folders
from iw4l_cache.manifest import MANIFEST, split_game
from iw4l_cache.places import cache_root
from iw4l_cache.record import Asset
from iw4l_cache.scope import Scope


class Store:
    """Each question is answered by the newest entry that can, so that a mod never hides the real game.

    `install` is the start of an install hash, and narrows every answer to that entry.
    """

    def __init__(self, root: str | os.PathLike[str] | None = None) -> None:
        self.root = cache_root(root)

    def entries(self, install: str | None = None) -> list[Entry]:
        """The entries that can be read, newest first. There is at least one, or an error says why not."""
        if not self.opened:
            raise Iw4lError(
                f"There is no cache in {self.root} yet. Bake your game with `iw4l-bake --games DIR`; "
                "without one, `iw4l-bake sample DIR` writes a small game to bake."
            )
        wanted = [self.opened[self.folder_of(install)]] if install else list(self.opened.values())
        entries = [found for found in wanted if isinstance(found, Entry)]
        if not entries:
            raise next(found for found in wanted if isinstance(found, Iw4lError))
        return entries

    def folder_of(self, install: str) -> Path:
        """The folder of the one entry whose hash starts so, whether or not it can be read."""
        fitting = [folder for folder in self.opened if folder.name.startswith(install.lower())]
        if len(fitting) != 1:
            known = ", ".join(folder.name for folder in self.opened) or "there are none"
            raise Iw4lError(f"'{install}' fits {len(fitting)} of the entries in {self.root}: {known}.")
        return fitting[0]

    def unreadable(self) -> list[Iw4lError]:
        """What is wrong with each entry that the other questions pass over."""
        return [found for found in self.opened.values() if isinstance(found, Iw4lError)]

    def entry(self, install: str | None = None) -> Entry:
        return self.entries(install)[0]

    def entry_with_map(self, name: str, install: str | None = None) -> Entry:
        entries = self.entries(install)
        holders = [(entry, info) for entry in entries if (info := entry.find_map(name))]
        if holders:
            # A bake of a damaged install must not take the place of the last good one.
            return next((entry for entry, info in holders if info.whole), holders[0][0])
        for entry in entries:
            for problem in entry.manifest.problems:
                if problem.fatal and problem.zone == split_game(name.lower())[1]:
                    raise MissingAssetError(f"The map '{name}' could not be baked. {problem}")
        known = [known for entry in entries for known in entry.maps]
        known += [f"{info.game}:{info.name}" for entry in entries for info in entry.manifest.maps if ":" in name]
        advice = suggestion(name, known) or " `iw4l-bake info` lists its maps."
        if not install and (unreadable := self.unreadable()):
            advice = f" It may be in an entry that was passed over: {unreadable[0]}"
        raise MissingAssetError(f"No map '{name}' in this cache.{advice}")

    def open_map(self, name: str, install: str | None = None) -> Scope:
        return self.entry_with_map(name, install).map_scope(name)

    def scope_with(self, kind: type[Asset], name: str, install: str | None = None) -> Scope:
        """A scope that holds an asset, which is named with or without a game's prefix."""
        entries = self.entries(install)
        for entry in entries:
            if scope := entry.scope_with(kind, name):
                return scope
        wanted, bare = split_game(name)
        scopes = [entry.game_scope(game) for entry in entries for game in entry.manifest.games]
        known = [known for scope in scopes if wanted in (None, scope.game) for known in scope.names(kind)]
        raise MissingAssetError(f"No {kind.TYPE} '{name}' in this cache.{suggestion(bare, known)}")

    @cached_property
    def opened(self) -> dict[Path, Entry | Iw4lError]:
        """Each entry by its folder, or what is wrong with it. The root may be one entry's own folder."""
        opened: dict[Path, Entry | Iw4lError] = {}
        for folder in [self.root] if (self.root / MANIFEST).is_file() else entry_folders(self.root):
            try:
                opened[folder] = Entry(folder)
            except Iw4lError as error:
                opened[folder] = error
        return opened
