"""The last stage of a bake: a GLB for each map and model, then the textures that they turned out to need."""

import os
import shutil
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby

import msgspec

from iw4l_cache.entry import Entry
from iw4l_cache.errors import Iw4lError
from iw4l_cache.files import put_in_place, unfinished_file
from iw4l_cache.layout import entry_folders
from iw4l_cache.manifest import GltfInfo, Manifest, Problem
from iw4l_cache.records.image import Image
from iw4l_cache.records.model import Model
from iw4l_converter.bake import stages
from iw4l_converter.bake.gltf_index import TEXTURES, GltfFile, GltfIndex
from iw4l_converter.bake.gltf_job import Order, ScopeName, write_gltf
from iw4l_converter.bake.gltf_plan import Wanted, wanted_scenes, wanted_texture
from iw4l_converter.bake.guards import require_space
from iw4l_converter.bake.workers import Job, JobError, Workers
from iw4l_converter.gltf.textures import Texture

# A job opens its packs anew, so it gets enough work to pay for that, but no more than a kill may lose.
_BATCH_BYTES = 24 << 20
_BATCH_FILES = 200


class GltfMaker:
    def __init__(self, entry: Entry, workers: Workers) -> None:
        self.made = 0
        self._entry, self._workers = entry, workers
        self._index = GltfIndex(entry.path)
        self._problems: list[Problem] = []
        self._crashed = False

    def make(self) -> Manifest:
        """The entry's manifest with its glTF."""
        scenes = self._settle("Maps and models as glTF", list(wanted_scenes(self._entry)))
        needed: dict[str, Wanted] = {}
        decoder = msgspec.json.Decoder(list[Texture])
        seen: set[Texture] = set()
        for scene in scenes:
            for texture in decoder.decode(self._index.files[scene.path].textures):
                if texture not in seen:
                    seen.add(texture)
                    wanted = wanted_texture(TEXTURES, scene.scope, texture)
                    needed.setdefault(wanted.path, wanted)
        textures = self._settle("Textures as PNG", list(needed.values()))
        self._index.finish(each.path for each in scenes + textures)

        manifest, maps = self._entry.manifest, sum(scene.subject is None for scene in scenes)
        size = sum(file.size for file in self._index.files.values())
        # Without the revision, the next bake tries again what killed a worker.
        revision = {} if self._crashed else {stages.GLTF: stages.REVISIONS[stages.GLTF]}
        return msgspec.structs.replace(
            manifest,
            revisions=manifest.revisions | revision,
            problems=manifest.problems + sorted(self._problems, key=str),
            gltf=GltfInfo(self._index.sha256, maps, len(scenes) - maps, len(textures), size),
        )

    def _settle(self, title: str, wanted: Sequence[Wanted]) -> list[Wanted]:
        """Bring these files up to date, and return those that are."""
        undone = [each for each in wanted if not self._is_current(each)]
        self._index.record(GltfFile(each.path) for each in undone)
        fresh = [each for each in undone if not self._borrow(each)]
        try:
            require_space(self._entry.root, sum(each.size for each in fresh))
        except Iw4lError as error:
            raise Iw4lError(f"{error} Only the glTF files are still to do: --no-gltf leaves them out.") from None
        casualties = self._run(title, list(_batches(fresh)))
        self._run(f"{title}, one by one", [[each] for each in casualties])
        self.made += sum(bool(self._index.files[each.path].key) for each in undone)
        return [each for each in wanted if self._index.files[each.path].key]

    def _is_current(self, wanted: Wanted) -> bool:
        file = self._index.files.get(wanted.path)
        return file is not None and file.key == wanted.key and self._index.is_sound(file)

    def _borrow(self, wanted: Wanted) -> bool:
        """Take the file from another entry, if one has it."""
        for index, file in self._elsewhere.get(wanted.key, ()):
            if index.is_sound(file):
                source, path = index.folder / file.path, self._index.folder / wanted.path
                with unfinished_file(path.parent) as unfinished:
                    try:
                        os.link(source, unfinished)
                    except OSError:
                        require_space(self._entry.root, file.size)
                        shutil.copy2(source, unfinished)
                    put_in_place(unfinished, path)
                self._index.record([msgspec.structs.replace(file, path=wanted.path)])
                return True
        return False

    @cached_property
    def _elsewhere(self) -> dict[str, list[tuple[GltfIndex, GltfFile]]]:
        found: dict[str, list[tuple[GltfIndex, GltfFile]]] = {}
        for folder in entry_folders(self._entry.root):
            if folder.name != self._entry.path.name:
                index = GltfIndex(folder)
                for file in index.files.values():
                    found.setdefault(file.key, []).append((index, file))
        return found

    def _run(self, title: str, batches: Sequence[list[Wanted]]) -> list[Wanted]:
        """Return the files that shared a job with one that killed its worker."""
        jobs = {self._job(batch): batch for batch in batches}
        casualties: list[Wanted] = []
        for job, results in self._workers.run(title, list(jobs)):
            batch = jobs[job]
            if isinstance(results, JobError) and len(batch) > 1:
                casualties += batch
            elif isinstance(results, JobError):
                self._crashed = True
                self._problems.append(_problem(batch[0], str(results)))
            else:
                self._index.record(result for result in results if isinstance(result, GltfFile))
                failures = (pair for pair in zip(batch, results, strict=True) if isinstance(pair[1], str))
                self._problems += [_problem(*failure) for failure in failures]
        return casualties

    def _job(self, batch: list[Wanted]) -> Job:
        orders = [Order(each.path, each.key, each.subject) for each in batch]
        work = partial(write_gltf, self._index.folder, ScopeName.of(batch[0].scope), orders)
        return Job(batch[0].path.rpartition("/")[2], sum(each.size for each in batch), work)


def _batches(wanted: Sequence[Wanted]) -> Iterator[list[Wanted]]:
    for _, alike in groupby(wanted, lambda each: each.scope):
        batch: list[Wanted] = []
        size = 0
        for each in alike:
            if batch and (size + each.size > _BATCH_BYTES or len(batch) == _BATCH_FILES):
                yield batch
                batch, size = [], 0
            batch.append(each)
            size += each.size
        yield batch


def _problem(wanted: Wanted, message: str) -> Problem:
    scope, subject = wanted.scope, wanted.subject
    if isinstance(subject, Texture):
        type_name, name = Image.TYPE, subject.image
    else:
        type_name, name = ("map", scope.map_name) if subject is None else (Model.TYPE, subject)
    zone = next((pack.source for pack, _ in scope.holders(type_name, name)), scope.map_name)
    return Problem(scope.game, zone, f"no glTF: {message}", type_name, name, stage=stages.GLTF)
