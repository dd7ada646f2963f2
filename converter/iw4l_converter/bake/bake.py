"""A bake from start to end. Packs are immutable and the manifest is replaced last, so it can stop anywhere."""

import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from iw4l_cache.errors import DamagedCacheError, Iw4lError
from iw4l_cache.files import write_whole
from iw4l_cache.layout import DIGESTS, LAST_FAILURE, entry_folders, pack_path
from iw4l_cache.manifest import MANIFEST, Manifest, read_manifest
from iw4l_cache.version import VERSION
from iw4l_converter.bake import stages
from iw4l_converter.bake.assembly import assemble, sources_of
from iw4l_converter.bake.gltf_index import GltfIndex
from iw4l_converter.bake.guards import exclusive, refuse_inside_install
from iw4l_converter.bake.receipts import is_sound
from iw4l_converter.install.digests import Digests, install_hash
from iw4l_converter.install.model import Install

if TYPE_CHECKING:
    from iw4l_converter.bake.workers import Progress, Workers

_PATIENCE_SECONDS = 2.0


@dataclass(frozen=True)
class Outcome:
    path: Path
    manifest: Manifest
    packs_made: int = 0
    changed: bool = False
    gltf_made: int = 0  # Files that were written, or taken from another entry.


def bake(
    install: Install,
    root: Path,
    progress: "Progress",
    *,
    maps: Sequence[str] = (),
    jobs: int | None = None,
    gltf: bool = True,
) -> Outcome:
    """Bring the install's entry up to date. Named maps are added to those that it has; no names mean all."""
    refuse_inside_install(root, install.folders())
    asked = {f"{game.game}:{each.name}" for game in install.select(maps).games for each in game.maps}
    digests = Digests(root / DIGESTS)
    path = root / _identify(install, digests, progress)

    before = _published(path)
    if (
        before
        and asked <= set(before.requested)
        and _is_current(root, before)
        and before.sources == sources_of(install.select(_still_there(install, before.requested)), digests)
        and (not gltf or _has_gltf(path, before))
    ):
        _make_newest(path)
        return Outcome(path, before)

    # Nothing above has imported multiprocessing, which a bake with nothing to do need not wait for.
    from iw4l_converter.bake.packs import PackMaker
    from iw4l_converter.bake.workers import Workers

    with exclusive(root, progress.tell), Workers(jobs, progress) as workers:
        before = _published(path)
        requested = _still_there(install, asked.union(before.requested if before else ()))
        selection = install.select(requested)
        maker = PackMaker(root, digests, workers)
        sources = sources_of(selection, digests)
        manifest = assemble(path.name, maker.make(selection), sources, requested)
        if not manifest.packs:
            write_whole(root / LAST_FAILURE, manifest.encode())
            raise Iw4lError(str(manifest.problems[0]))
        (root / LAST_FAILURE).unlink(missing_ok=True)
        # The game can be played from here on. glTF that was made from these same packs stays valid.
        published = before if before and _without_gltf(before) == manifest else manifest
        _publish(path, published, before)
        final, gltf_made = published, 0
        if gltf and not _has_gltf(path, published):
            final, gltf_made = _add_gltf(path, manifest, workers)
            _publish(path, final, published)
        return Outcome(path, final, maker.made, bool(maker.made or gltf_made) or final != before, gltf_made)


def _identify(install: Install, digests: Digests, progress: "Progress") -> str:
    """The install's hash. The first time, every zone is read for it, which on a slow disk takes minutes."""
    notice = threading.Timer(_PATIENCE_SECONDS, progress.tell, ["Reading the game's files for the first time."])
    notice.start()
    try:
        return install_hash(install, digests)
    finally:
        notice.cancel()


def _still_there(install: Install, maps: Iterable[str]) -> list[str]:
    """Campaign levels are no part of the install's hash, so one may change or go while its entry stays."""
    present = {f"{game.game}:{each.name}" for game in install.games for each in game.maps + game.campaign}
    return sorted(present.intersection(maps))


def _add_gltf(path: Path, manifest: Manifest, workers: "Workers") -> tuple[Manifest, int]:
    from iw4l_cache.entry import Entry
    from iw4l_converter.bake.gltf_stage import GltfMaker

    maker = GltfMaker(Entry(path, manifest), workers)
    return maker.make(), maker.made


def _has_gltf(path: Path, manifest: Manifest) -> bool:
    if not manifest.gltf or manifest.revisions.get(stages.GLTF) != stages.REVISIONS[stages.GLTF]:
        return False
    index = GltfIndex(path)
    return index.sha256 == manifest.gltf.index_sha256 and all(map(index.is_sound, index.files.values()))


def _without_gltf(manifest: Manifest) -> Manifest:
    return msgspec.structs.replace(
        manifest,
        revisions={stage: revision for stage, revision in manifest.revisions.items() if stage != stages.GLTF},
        problems=[problem for problem in manifest.problems if problem.stage != stages.GLTF],
        gltf=None,
    )


def _published(path: Path) -> Manifest | None:
    with suppress(DamagedCacheError):
        return read_manifest(path / MANIFEST)
    return None


def _is_current(root: Path, manifest: Manifest) -> bool:
    needed = [stage for stage in stages.REVISIONS if stage != stages.GLTF]
    return (
        manifest.converter == VERSION
        and all(manifest.revisions.get(stage) == stages.REVISIONS[stage] for stage in needed)
        and not any(problem.fatal for problem in manifest.problems)
        and all(is_sound(root, pack) for pack in manifest.packs)
    )


def _publish(path: Path, manifest: Manifest, before: Manifest | None) -> None:
    if manifest != before:
        write_whole(path / MANIFEST, manifest.encode())
        if before:
            _remove_superseded(path.parent, before)
    _make_newest(path)


def _make_newest(path: Path) -> None:
    """Commands default to the entry that was baked last, even when that bake had nothing to do."""
    if entry_folders(path.parent)[0] != path:
        with suppress(OSError):  # The cache may be read only.
            (path / MANIFEST).touch()


def _remove_superseded(root: Path, old: Manifest) -> None:
    """Remove the packs that only an entry's former manifest named. In any doubt they stay, for `gc`."""
    with suppress(Iw4lError, OSError):
        kept = {pack.sha256 for folder in entry_folders(root) for pack in read_manifest(folder / MANIFEST).packs}
        for pack in old.packs:
            if pack.sha256 not in kept:
                pack_path(root, pack.sha256).unlink(missing_ok=True)
