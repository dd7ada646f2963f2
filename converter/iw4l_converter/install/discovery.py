"""Finds the games under a folder or in Steam's libraries, and adds the mods that the user names."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from iw4l_cache.errors import Iw4lError
from iw4l_cache.manifest import GAMES
from iw4l_cache.names import counted
from iw4l_converter.games.formats import identify
from iw4l_converter.install.folder import Folder, folded, named_file
from iw4l_converter.install.game_folder import (
    GameFolder,
    archives_in,
    read_game_folder,
    read_map_folder,
    recognise,
    zone_files,
)
from iw4l_converter.install.layout import MAP_PREFIX, REQUIRED_ZONE, Layout, layout_of
from iw4l_converter.install.load_order import arrange
from iw4l_converter.install.model import File, GameFiles, Install
from iw4l_converter.install.steam import steam_libraries

USUAL_DEPTH = 2  # Always searched. Deeper levels are, while nothing has been found.
MAX_DEPTH = 4
MAX_FOLDERS_A_LEVEL = 5000
_TITLES = "Modern Warfare 2, Modern Warfare 3 or Black Ops"


def find_install(games: Path | None, zones: Sequence[Path] = ()) -> Install:
    """With neither a folder nor a zone to go on, Steam's libraries are searched."""
    passed_over: list[str] = []
    found = _find_games(games, passed_over) if games or not zones else {}
    named: dict[str, list[Path]] = {}
    for path in {path.resolve(): path.absolute() for path in zones}.values():
        layout = _layout_of_zone(path)
        found.setdefault(layout.game, GameFolder(layout))
        named.setdefault(layout.game, []).append(path)

    arranged, chosen = [], []
    for game in (found[name] for name in GAMES if name in found):
        files = arrange(game, *_add_named_zones(game, named.get(game.layout.game, [])))
        arranged.append(files)
        chosen += _describe(game, files, named.get(files.game, []))
        passed_over += game.passed_over + _left_out(game, files)
    return Install(tuple(arranged), tuple(chosen), tuple(passed_over))


def _find_games(folder: Path | None, passed_over: list[str]) -> dict[str, GameFolder]:
    """The most complete copy of each game."""
    starts = [_starting_point(folder)] if folder else steam_libraries()
    candidates = []
    for root, listing in _game_roots(starts, passed_over):
        zones = zone_files(listing / "zone")
        if layout := recognise(zones):
            candidates.append(read_game_folder(root, listing, layout))
        else:
            passed_over.append(
                f"{root}: " + (f"its zones are not those of {_TITLES} for PC." if zones else "it holds no zones.")
            )

    games: dict[str, GameFolder] = {}
    for game in sorted(candidates, key=_completeness, reverse=True):
        if REQUIRED_ZONE not in game.zones:
            passed_over.append(f"{game.root}: it lacks {REQUIRED_ZONE}.ff, so its multiplayer is not installed.")
        elif (best := games.setdefault(game.layout.game, game)) is not game:
            passed_over.append(f"{game.root}: {best.root} is the same game, and is at least as complete.")
    if not games:
        raise Iw4lError(_why_no_game(folder, candidates, passed_over))
    return games


def _completeness(game: GameFolder) -> tuple[int, int]:
    return sum(name.startswith(MAP_PREFIX) for name in game.zones), len(game.zones) + len(game.archives)


def _starting_point(typed: Path) -> Path:
    """The folder itself, or the game's if the user pointed at its program or into its `zone` or `main`."""
    try:
        path = typed.resolve(strict=True)
    except (OSError, RuntimeError):
        raise Iw4lError(
            f"There is no folder '{typed}'. Give --games the game's folder or the library that holds it."
        ) from None
    if path.suffix.lower() == ".ff" and path.is_file():
        raise Iw4lError(f"'{typed}' is a zone. Give it to --zone, or give --games the game's folder.")
    path = path if path.is_dir() else path.parent
    for inner in (path, path.parent):
        if inner.name.lower() in ("zone", "main") and "zone" in Folder(inner.parent).folders:
            return inner.parent
    return path


def _game_roots(starts: list[Path], passed_over: list[str]) -> Iterator[tuple[Path, Folder]]:
    """Breadth first, the folders that have a `zone`. Each comes once, however many links lead to it."""
    level, seen, any_found = starts, set(), False
    for depth in range(MAX_DEPTH + 1):
        below: list[Path] = []
        for path in level[:MAX_FOLDERS_A_LEVEL]:
            folder = Folder(path)
            if (real := path.resolve()) in seen:
                continue
            seen.add(real)
            if "zone" in folder.folders:
                yield path, folder
                if zone_files(folder / "zone"):
                    any_found = True
                    continue
            elif depth and "modern warfare" in path.name.lower() and not folder.folders:
                passed_over.append(f"{path}: it holds no zones.")
            games = (folder / "steamapps/common").folders or folder.folders
            below += (each for child in games.values() for each in child.paths)
        if any_found and depth >= USUAL_DEPTH:
            return
        level = below


def _why_no_game(folder: Path | None, incomplete: list[GameFolder], passed_over: list[str]) -> str:
    if incomplete:
        game = max(incomplete, key=_completeness)
        return (
            f"{game.layout.title} in '{game.root}' has no {REQUIRED_ZONE}.ff, which every map needs. "
            "Install the game's multiplayer, or verify its files in Steam."
        )
    hint = f" Passed over {passed_over[0]}" if passed_over else ""
    if folder:
        return f"No game found in '{folder}': expected a folder of {_TITLES}, with `zone` and `main` in it.{hint}"
    return (
        f"No game found in Steam's libraries.{hint} Give --games the folder of {_TITLES}; "
        "without one, `iw4l-bake sample DIR` writes a game to try."
    )


def _layout_of_zone(path: Path) -> Layout:
    if not path.is_file():
        raise Iw4lError(f"There is no file '{path}'. --zone takes a zone, such as mod.ff.")
    return layout_of(identify(path))


def _add_named_zones(game: GameFolder, paths: list[Path]) -> tuple[list[File], list[File]]:
    """A named map joins the game's maps. The rest are mods: returns their zones and archives."""
    mods: list[File] = []
    archives: dict[Path, File] = {}
    companions = [pattern.format(zone=folded(path.stem)) for path in paths for pattern in game.layout.map_companions]
    for path in paths:
        name, beside = folded(path.stem), Folder(path.parent)
        if name.startswith(MAP_PREFIX) and name in companions:
            game.zones[name] = named_file(name, path)
        elif name.startswith(MAP_PREFIX):
            _add_named_map(game, name, path, beside)
        elif name in game.zones and game.zones[name].path.resolve() == path.resolve():
            mods.append(game.zones[name])
        else:
            mods.append(named_file(_unused(name, [*game.zones, *(mod.name for mod in mods)]), path))
            for archive in archives_in(beside, f"mods/{mods[-1].name}"):
                archives.setdefault(archive.path, archive)
    return mods, list(archives.values())


def _add_named_map(game: GameFolder, name: str, path: Path, beside: Folder) -> None:
    if name in game.zones and game.zones[name].path.resolve() != path.resolve():
        game.pass_over(game.zones[name].path, f"{path} replaces it")
    siblings = beside.files(".ff")
    own = {name: path} | {
        each: siblings[each]
        for each in (pattern.format(zone=name) for pattern in game.layout.map_companions)
        if each in siblings
    }
    game.zones.update((each, named_file(each, file)) for each, file in own.items())
    game.usermaps[name] = replace(read_map_folder(name, beside), presumed=True)


def _unused(name: str, taken: Iterable[str]) -> str:
    used = set(taken)
    spellings = (name if number == 1 else f"{name}-{number}" for number in count(1))
    return next(spelling for spelling in spellings if spelling not in used)


def _describe(game: GameFolder, files: GameFiles, named: list[Path]) -> list[str]:
    title = f"{game.layout.title} ({files.game})"
    lines = []
    if game.root:
        counts = (
            counted(len(files.maps), "map"),
            counted(len(files.all_zones()), "zone"),
            counted(len(game.archives), "archive"),
        )
        lines.append(f"{title} in {game.root}: {game.language}, {', '.join(counts)}.")
    for path in named:
        beside = [each.path.name for each in files.all_archives() if each.path.parent == path.parent]
        lines.append(f"{path}, for {title}" + (f", with {', '.join(beside)}." if beside else "."))
    return lines


def _left_out(game: GameFolder, files: GameFiles) -> list[str]:
    unused = sorted(game.zones.keys() - {zone.name for zone in files.all_zones()})
    if not unused:
        return []
    examples = ", ".join(unused[:3]) + (", ..." if unused[3:] else "")
    what = f"{counted(len(unused), 'zone')} of {game.layout.title} ({examples})"
    return [f"{what}: no match loads the campaign or the menus. --map NAME bakes a campaign level."]
