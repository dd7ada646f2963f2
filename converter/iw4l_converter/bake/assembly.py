"""The manifest of what the stages made."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from iw4l_cache.manifest import GameInfo, Manifest, MapInfo, PackInfo, Problem, SourceInfo
from iw4l_cache.version import CACHE_FORMAT, VERSION
from iw4l_converter.bake import stages
from iw4l_converter.install.digests import Digests
from iw4l_converter.install.model import File, Install

if TYPE_CHECKING:
    from iw4l_converter.bake.packs import BakedGame, Task


def sources_of(install: Install, digests: Digests) -> list[SourceInfo]:
    known = digests.of(install.files())
    return [SourceInfo(game.game, file.name, file.size, known[file]) for game in install.games for file in game.files()]


def assemble(
    install_hash: str, games: Sequence["BakedGame"], sources: list[SourceInfo], requested: list[str]
) -> Manifest:
    rows: dict[Task, int] = {}
    packs: list[PackInfo] = []
    problems: list[Problem] = []
    for game in games:
        archives = [task for parts in game.archives.values() for task in parts]
        for task in [*archives, *game.zones.values(), *game.maps.values()]:
            problems += task.receipt.problems
            if task.receipt.pack:
                rows[task] = len(packs)
                packs.append(task.receipt.pack)
        problems += game.link_problems
    failed = {(problem.game, problem.zone) for problem in problems if problem.fatal}

    def load_order(game: "BakedGame", archives: Iterable[File], zones: Iterable[File]) -> list[int]:
        tasks = [task for archive in archives for task in game.archives.get(archive, ())]
        tasks += [game.zones[zone] for zone in zones]
        return [rows[task] for task in tasks if task in rows]

    return Manifest(
        format=CACHE_FORMAT,
        converter=VERSION,
        install_hash=install_hash,
        revisions={stage: revision for stage, revision in stages.REVISIONS.items() if stage != stages.GLTF},
        sources=sources,
        packs=packs,
        games={
            game.files.game: GameInfo(game.files.language, load_order(game, game.files.archives, game.files.zones))
            for game in games
        },
        maps=[
            MapInfo(
                game=task.game,
                name=each.name,
                packs=[*load_order(game, each.archives, each.zones), rows[task]],
                counts=task.receipt.counts,
                whole=not any((task.game, file.name) in failed for file in each.zones + each.archives),
            )
            for game in games
            for each, task in game.maps.items()
            if task in rows
        ],
        requested=requested,
        problems=sorted(dict.fromkeys(problems), key=lambda problem: not problem.fatal),
    )
