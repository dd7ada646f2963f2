"""Reads one game's folder: which game it is, its language, and which copy of each file counts."""

import re
import struct
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from iw4l_cache.manifest import GAMES
from iw4l_converter.games.formats import FORMATS, HEADER, IW4X, SIGNED, UNSIGNED
from iw4l_converter.install.folder import Folder, folded, named_file
from iw4l_converter.install.layout import MAP_PREFIX, REQUIRED_ZONE, Layout, layout_of
from iw4l_converter.install.model import File

DEFAULT_LANGUAGE = "english"
_LOCALIZED_ARCHIVE = re.compile(r"localized_([a-z]+)_")
_FIRST_LINE_SIZE = 256
_DEEPEST_ZONE_FOLDER = 3  # zone/iw4x/x86/english


@dataclass
class MapFolder:
    """What lies beside a community map's zone."""

    archives: list[File]
    arena: File | None
    presumed: bool = False


@dataclass
class GameFolder:
    """Every usable file of a game, not yet in load order. Archives are: later wins."""

    layout: Layout
    root: Path | None = None
    language: str = ""
    zones: dict[str, File] = field(default_factory=dict)
    archives: list[File] = field(default_factory=list)
    usermaps: dict[str, MapFolder] = field(default_factory=dict)
    passed_over: list[str] = field(default_factory=list)

    def pass_over(self, path: Path, reason: str) -> None:
        self.passed_over.append(f"{self.shown(path)}: {reason}.")

    def shown(self, path: Path) -> str:
        inside = self.root is not None and path.is_relative_to(self.root.parent)
        return (path.relative_to(self.root.parent) if self.root and inside else path).as_posix()


def zone_files(folder: Folder, depth: int = _DEEPEST_ZONE_FOLDER) -> list[Path]:
    below = folder.folders.values() if depth else ()
    return [*folder.files(".ff").values(), *(path for each in below for path in zone_files(each, depth - 1))]


def zone_version(path: Path) -> int | None:
    """The version in a zone's header, or None for a file that does not start like a zone."""
    try:
        magic, version = HEADER.unpack(_head(path, HEADER.size))
    except struct.error:
        return None
    return version if magic in (UNSIGNED, SIGNED, IW4X) else None


def _game_of(version: int | None) -> str | None:
    return FORMATS[version].game if version in FORMATS else None


def _head(path: Path, size: int) -> bytes:
    """Nothing for what cannot be read, or for a pipe, which would block."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb", buffering=0) as file:
                return file.read(size)
    return b""


def recognise(zones: list[Path]) -> Layout | None:
    """The game that most headers name, so that neither a corrupt zone nor a stray one misleads."""
    votes = Counter(_game_of(zone_version(path)) for path in zones)
    game = max(GAMES, key=votes.__getitem__)
    return layout_of(game) if votes[game] else None


def read_game_folder(root: Path, folder: Folder, layout: Layout) -> GameFolder:
    game = GameFolder(layout, root)
    declared = _declared_language(folder)
    _choose_language(game, folder, declared)
    _add_zones(game, folder)
    _add_archives(game, folder, declared)
    _add_usermaps(game, folder / "usermaps")
    return game


def archives_in(folder: Folder, prefix: str) -> list[File]:
    return [named_file(f"{prefix}/{stem}.iwd", path) for stem, path in folder.files(".iwd").items()]


def read_map_folder(name: str, folder: Folder) -> MapFolder:
    prefix = f"usermaps/{name}"
    arena = folder.files(".arena").get(name)
    return MapFolder(archives_in(folder, prefix), named_file(f"{prefix}/{name}.arena", arena) if arena else None)


def _declared_language(folder: Folder) -> str:
    """The game takes its language from the first line of localization.txt."""
    path = folder.files(".txt").get("localization")
    text = _head(path, _FIRST_LINE_SIZE).replace(b"\0", b"") if path else b""  # Notepad may save UTF-16.
    word = re.search(rb"[a-z]+", text.lower())
    return word[0].decode() if word else ""


def _choose_language(game: GameFolder, folder: Folder, declared: str) -> None:
    reserved = {name.split("/")[1] for name in game.layout.zone_folders if "/" in name}
    candidates = {name: each for name, each in (folder / "zone").folders.items() if name not in reserved}
    spoken = _archive_languages(folder / "main")

    def merit(name: str) -> tuple[object, ...]:
        zones = candidates[name].files(".ff")
        # Black Ops keeps only the twin, en_common_mp, in the language's folder.
        playable = any(zone.endswith(REQUIRED_ZONE) and zone_version(path) for zone, path in zones.items())
        own = REQUIRED_ZONE in zones and playable
        count = sum(MAP_PREFIX in zone or zone.endswith("_mp") for zone in zones)
        return own, playable, count > 0, name == declared, count, name in spoken, name == DEFAULT_LANGUAGE

    game.language = max(candidates, key=merit, default=declared or DEFAULT_LANGUAGE)
    for name, each in candidates.items():
        if name != game.language:
            reason = f"the language in use is {game.language}" if each.files(".ff") else "it holds no zones"
            game.pass_over(each.paths[0], reason)


def _add_zones(game: GameFolder, folder: Folder) -> None:
    copies: dict[str, list[Path]] = {}
    for relative in game.layout.zone_folders:
        for name, path in (folder / relative.replace("{language}", game.language)).files(".ff").items():
            copies.setdefault(name, []).append(path)
    shadowed: dict[Path, list[Path]] = {}
    for name, paths in sorted(copies.items()):
        if taken := _take_zone(game, name, paths):
            for path in paths[paths.index(taken) + 1 :]:
                shadowed.setdefault(path.parent, []).append(path)
    for parent, paths in shadowed.items():
        if len(paths) == 1:
            game.pass_over(paths[0], f"{game.shown(game.zones[folded(paths[0].stem)].path)} is used instead")
        else:
            game.pass_over(parent, f"{len(paths)} of its zones are also in a folder that ranks higher")


def _take_zone(game: GameFolder, name: str, copies: list[Path]) -> Path | None:
    """Take the first copy of this game. Failing that, take a damaged one, for the bake to report."""
    versions = {path: zone_version(path) for path in copies}
    sound = (path for path in copies if _game_of(versions[path]) == game.layout.game)
    damaged = (path for path in copies if versions[path] is None or name == REQUIRED_ZONE)
    taken = next(sound, None) or next(damaged, None)
    for path in copies[: copies.index(taken)] if taken else copies:
        foreign = f"its version, {versions[path]}, is not that of {game.layout.title}"
        game.pass_over(path, "its header is damaged" if versions[path] is None else foreign)
    if taken:
        game.zones[name] = named_file(name, taken)
    return taken


def _archive_languages(folder: Folder) -> list[str]:
    return sorted({found[1] for found in map(_LOCALIZED_ARCHIVE.match, folder.files(".iwd")) if found})


def _add_archives(game: GameFolder, folder: Folder, declared: str) -> None:
    for relative in game.layout.archive_folders:
        holder = folder / relative
        spoken = _archive_languages(holder)
        language = next((each for each in (game.language, declared, DEFAULT_LANGUAGE, *spoken) if each in spoken), "")
        archives = archives_in(holder, relative)
        game.archives += (each for each in archives if each.name.startswith(f"{relative}/localized_{language}_"))
        game.archives += (each for each in archives if not _LOCALIZED_ARCHIVE.match(each.path.name.lower()))
        for other in spoken:
            if other != language:
                game.pass_over(holder.paths[0] / f"localized_{other}_*.iwd", f"the language in use is {language}")


def _add_usermaps(game: GameFolder, usermaps: Folder) -> None:
    for label, folder in usermaps.folders.items():
        zones = folder.files(".ff")
        # The folder should bear the map's name, but unpacked downloads often do not.
        name = label if label in zones else min((zone for zone in zones if zone.startswith(MAP_PREFIX)), default="")
        if not name:
            game.pass_over(folder.paths[0], "it holds no map")
        elif name in game.zones:
            game.pass_over(zones[name], f"{game.shown(game.zones[name].path)} has the same name")
        elif _take_zone(game, name, [zones[name]]):
            game.usermaps[name] = read_map_folder(name, folder)
            for zone, path in zones.items():
                if name in zone and zone not in game.zones:
                    _take_zone(game, zone, [path])
