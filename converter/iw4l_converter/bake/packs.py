"""The stages that make packs: zones first, then what they ask of the archives and what each map derives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from iw4l_cache.errors import Iw4lError
from iw4l_cache.manifest import Problem
from iw4l_converter.bake import stages
from iw4l_converter.bake.guards import require_space
from iw4l_converter.bake.linking import Links
from iw4l_converter.bake.receipts import Receipt, Receipts
from iw4l_converter.bake.workers import Job, JobError, Workers
from iw4l_converter.install.digests import Digests
from iw4l_converter.install.load_order import with_maps_as_mods, with_mods_as_maps
from iw4l_converter.install.model import File, GameFiles, Install, Map

# Guesses for the free-space check, in bytes for each byte of a zone's file: its pack, and the images that it uses.
_ZONE_GROWTH, _ARCHIVED_SHARE = 3, 4
_WORLD = "gfxworld"


@dataclass(eq=False)
class Task:
    """A pack that the entry needs: found under its key, or made by its job."""

    game: str
    source: str
    key: str
    job: Job  # Its weight is about the size of the pack.
    file: File | None
    receipt: Receipt = field(init=False)


@dataclass
class BakedGame:
    files: GameFiles
    zones: dict[File, Task]
    archives: dict[File, list[Task]] = field(default_factory=dict)
    maps: dict[Map, Task] = field(default_factory=dict)
    link_problems: list[Problem] = field(default_factory=list)


class PackMaker:
    def __init__(self, root: Path, digests: Digests, workers: Workers) -> None:
        self.made = 0
        self._root, self._digests, self._workers = root, digests, workers
        self._receipts = Receipts(root)
        self._known: dict[File, str] = {}

    def make(self, install: Install) -> list[BakedGame]:
        self._known = self._digests.of(install.files())
        games = [
            BakedGame(files, {zone: self._zone_task(files, zone) for zone in files.all_zones()})
            for files in install.games
        ]
        zones = [task for game in games for task in game.zones.values()]
        undone = self._reuse(zones)
        self._run("Zones", undone, _archived_size(install) if len(undone) == len(zones) else 0)

        later = [task for game in games for task in self._link(game)]
        self._run("Images, sounds and maps", self._reuse(later))
        return games

    def _zone_task(self, files: GameFiles, zone: File) -> Task:
        game, language = files.game, files.language
        key = Receipts.key(stages.ZONES, game, language, zone.name, self._known[zone])
        work = "bake_first_map_zone" if files.maps and zone == files.maps[0].zone else "bake_zone"
        job = Job(
            zone.path.name,
            zone.size * _ZONE_GROWTH,
            partial(_work, f"zone_job:{work}", self._root, game, language, zone),
        )
        return Task(game, zone.name, key, job, zone)

    def _link(self, baked: BakedGame) -> list[Task]:
        receipts = {zone: task.receipt for zone, task in baked.zones.items()}
        files = baked.files = _by_content(baked.files, receipts)
        links = Links(files, receipts)
        baked.link_problems = links.problems
        for archive, wanted in links.parts():
            key = Receipts.key(stages.ARCHIVES, files.game, archive.name, self._known[archive], wanted)
            work = partial(_work, "archive_job:bake_archive", self._root, files.game, archive, wanted)
            job = Job(archive.path.name, sum(each.size for each in wanted), work)
            baked.archives.setdefault(archive, []).append(Task(files.game, archive.name, key, job, archive))
        for each in files.maps:
            if baked.zones[each.zone].receipt.pack:
                packs = [pack for zone in each.zones if (pack := baked.zones[zone].receipt.pack)]
                arena = each.arena and self._known[each.arena]
                key = Receipts.key(stages.MAPS, files.game, each.name, [pack.sha256 for pack in packs], arena)
                work = partial(_work, "map_job:bake_map", self._root, files.game, each.name, packs, each.arena)
                job = Job(each.name, each.zone.size, work, urgent=True)
                baked.maps[each] = Task(files.game, each.name, key, job, each.arena)
        return [*(task for parts in baked.archives.values() for task in parts), *baked.maps.values()]

    def _reuse(self, tasks: Sequence[Task]) -> list[Task]:
        """Settle the tasks that an earlier bake finished, and return the others."""
        undone = []
        for task in tasks:
            if receipt := self._receipts.find(task.key):
                task.receipt = receipt
            else:
                undone.append(task)
        return undone

    def _run(self, title: str, tasks: Sequence[Task], size_to_come: int = 0) -> None:
        require_space(self._root, sum(task.job.weight for task in tasks) + size_to_come)
        by_job = {task.job: task for task in tasks}
        for job, result in self._workers.run(title, list(by_job)):
            task = by_job[job]
            if task.file and self._digests.of([task.file])[task.file] != self._known[task.file]:
                raise Iw4lError(f"{task.file.path} changed during the bake. Let the update finish, then bake again.")
            if isinstance(result, JobError):
                task.receipt = Receipt(None, [Problem(task.game, task.source, str(result), fatal=True)])
            else:
                task.receipt = result
                self._receipts.keep(task.key, result)
                self.made += result.pack is not None


def _work(function: str, *arguments: object) -> Receipt:
    """Only workers import the jobs. The bake's own process would keep them all waiting while it loaded numpy."""
    return resolve_name(f"{__package__}.{function}")(*arguments)


def _archived_size(install: Install) -> int:
    """A guess at what the archives will add to an empty cache. It is known only after the zones."""
    archives = sum(archive.size for game in install.games for archive in game.all_archives())
    zones = sum(zone.size for game in install.games for zone in game.all_zones())
    return min(archives, zones * _ARCHIVED_SHARE)


def _by_content(files: GameFiles, zones: Mapping[File, Receipt]) -> GameFiles:
    """Names said which of the user's zones are maps. Now that they are read, their content does."""
    worlds = {zone for zone, receipt in zones.items() if _WORLD in receipt.provides}
    doubtful = {
        zone
        for zone, receipt in zones.items()
        if any(problem.fatal or problem.type == _WORLD for problem in receipt.problems)
    }
    return with_maps_as_mods(with_mods_as_maps(files, worlds), zones.keys() - worlds - doubtful)
