"""The bake's glTF: written once, kept, repaired, reused and removed."""

import os
import shutil
import subprocess
import sys
import time
from collections import namedtuple

import pytest

from iw4l_cache.errors import Iw4lError
from iw4l_cache.store import Store
from iw4l_converter.bake import gltf_stage
from iw4l_converter.bake.bake import bake as bake_in_process
from iw4l_converter.bake.gltf_index import GltfIndex
from iw4l_converter.bake.workers import WorkerCrashError
from iw4l_converter.gltf import models
from iw4l_converter.install.discovery import find_install
from iw4l_converter.sample.shaders.materials import make_material
from iw4l_converter.sample.shaders.recipe import Kind
from tests.cache.entries import entry_of
from tests.commands import BAKE
from tests.converter.bake.caches import Log, contents, flip_middle_byte, stamps
from tests.converter.browse.edits import blacken, copy_of_reference
from tests.converter.gltf.made_up import swatch, tile
from tests.converter.gltf.test_commands import invoke


@pytest.fixture
def root(baked_reference, tmp_path):
    return shutil.copytree(baked_reference, tmp_path / "cache")


@pytest.fixture
def install(data):
    return data / "reference/install-x64"


def gltf_of(root):
    return Store(root).entry().path / "gltf"


def rebake(game, root, **options):
    return bake_in_process(find_install(game), root, Log(), jobs=1, **options)


def files(folder):
    return {path.relative_to(folder).as_posix(): stamp for path, stamp in stamps(folder).items() if path.is_file()}


class HereAndNow:
    """Workers without processes. A job that is to write `fatal` reports a crash."""

    def __init__(self, fatal=None):
        self.fatal = fatal

    def run(self, title, jobs):
        for job in jobs:
            dies = any(order.subject == self.fatal for order in job.work.args[-1])
            yield job, WorkerCrashError(job) if self.fatal and dies else job.work()


def test_a_second_bake_says_where_the_files_are_and_touches_nothing(install, root):
    before = stamps(gltf_of(root))
    command = [sys.executable, "-X", "importtime", *BAKE[1:], "--games", install, "--cache", root]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "nothing to do" in done.stdout and f"{gltf_of(root)} (1 map, 9 models, " in done.stdout
    assert "msgspec" in done.stderr and "numpy" not in done.stderr
    assert stamps(gltf_of(root)) == before


def test_a_bake_without_gltf_leaves_it_alone_even_while_repairing_a_pack(install, root):
    before, manifest = stamps(gltf_of(root)), Store(root).entry().manifest
    Store(root).entry().packs[0].path.unlink()
    outcome = rebake(install, root, gltf=False)
    assert (outcome.packs_made, outcome.manifest, stamps(gltf_of(root))) == (1, manifest, before)


def test_verify_names_damage_and_the_next_bake_repairs_just_that(install, root, baked_reference):
    folder = gltf_of(root)
    model, texture = folder / "iw4/models/weapon_g36.glb", next(folder.glob("textures/me_brick*"))
    sealed = texture.stat().st_mtime_ns
    flip_middle_byte(texture)
    os.utime(texture, ns=(sealed, sealed))
    model.unlink()
    done = invoke(root, "verify")
    assert done.exit_code == 1 and sorted(done.stdout.splitlines()) == [
        "gltf/iw4/models/weapon_g36.glb is missing.",
        f"gltf/textures/{texture.name} is damaged.",
    ]
    before = files(folder)
    assert rebake(install, root).gltf_made == 2
    assert len(files(folder).items() - before.items()) == 3  # With the index.
    assert contents(root) == contents(baked_reference) and invoke(root, "verify").exit_code == 0


def test_a_killed_bake_leaves_a_playable_entry_and_resumes_to_the_same_bytes(
    install, reference_cache, baked_reference, tmp_path
):
    root = shutil.copytree(reference_cache, tmp_path / "elsewhere")
    process = subprocess.Popen([*BAKE, "--games", install, "--cache", root, "--jobs", "1"], stdout=subprocess.PIPE)
    while process.poll() is None and not any(root.glob("*/gltf/textures/*.png")):
        time.sleep(0.002)
    process.kill()
    process.communicate(timeout=120)
    assert Store(root).open_map("mp_frzl") and Store(root).entry().manifest.gltf is None
    outcome = rebake(install, root)
    assert 0 < outcome.gltf_made <= outcome.manifest.gltf.textures
    assert contents(root) == contents(baked_reference)


def test_an_updated_game_takes_over_what_did_not_change_and_gc_spares_the_users_files(data, root, tmp_path):
    old = gltf_of(root)
    game = copy_of_reference(data, tmp_path / "game")
    blacken(game, "weapon_g36_col", "iw_01.iwd")
    new = rebake(game, root).path / "gltf"
    fresh = {path for path, _ in files(new).items() - files(old).items()}
    (texture,) = (path for path in fresh if path.startswith("textures/"))
    assert texture.startswith("textures/weapon_g36_col-color-")
    assert fresh - {texture} == {
        "index.jsonl",
        "iw4/maps/mp_frzl.glb",
        "iw4/models/weapon_g36.glb",
        "iw4/models/viewmodel_g36c.glb",
    }

    (old / "textures/mine.png").write_text("mine")
    outside = shutil.move(old / "iw4/maps", tmp_path / "outside")
    (old / "iw4/maps").symlink_to(outside)
    with (old / "index.jsonl").open("a") as index:
        index.write('{"path": "../../../outside/mp_frzl.glb"}\n')
    assert invoke(root, "gc", old.parent.name).exit_code == 0
    assert set(files(old.parent)) == {"gltf/textures/mine.png"} and (tmp_path / "outside/mp_frzl.glb").exists()
    assert invoke(root, "verify").exit_code == 0


def test_another_map_is_added_beside_the_first(data, root, tmp_path):
    game = copy_of_reference(data, tmp_path / "game")
    shutil.copy(game / "zone/english/mp_frzl.ff", game / "zone/english/mp_twin.ff")
    folder = rebake(game, root, maps=["mp_frzl"]).path / "gltf"
    before = files(folder)
    outcome = rebake(game, root, maps=["mp_twin"])
    added = {path.partition("-")[0] for path, _ in files(folder).items() - before.items()}
    assert added == {"index.jsonl", "iw4/maps/mp_twin.glb", "textures/mp_twin"} and outcome.manifest.gltf.maps == 2


def test_too_little_space_is_refused_before_writing(install, reference_cache, tmp_path, monkeypatch):
    root = shutil.copytree(reference_cache, tmp_path / "cache")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(9 << 20))
    with pytest.raises(Iw4lError, match=r"Not enough free space.*--no-gltf"):
        rebake(install, root)
    assert not list(root.rglob("*.glb"))


def test_hostile_and_clashing_names_stay_inside_and_apart(tmp_path):
    names = ["../../../evil", "C:\\evil", "con", "a/b", "a:b", "x" * 400]
    paint = [make_material("paint", Kind.MODEL, "../%2e#?.png"), swatch("../%2e#?.png", (1, 2, 3, 255))]
    sources = {"mod": [*map(tile, names), *paint], "zone": [tile("unused")]}
    entry = entry_of(tmp_path / "cache", sources)
    manifest = gltf_stage.GltfMaker(entry, HereAndNow()).make()
    assert (manifest.gltf.models, manifest.gltf.textures, manifest.problems) == (7, 1, [])
    written = {path.parent for path in tmp_path.rglob("*.*") if path.suffix in (".glb", ".png")}
    assert written == {entry.path / "gltf/iw4/models", entry.path / "gltf/textures"}
    assert len(GltfIndex(entry.path).files) == 8


def test_a_model_that_fails_or_kills_its_worker_is_a_problem_of_its_own(tmp_path, monkeypatch):
    entry = entry_of(tmp_path, {"mod": [tile(name) for name in ("bad", "deadly", "good")]})
    export_model = models.export_model
    monkeypatch.setattr(models, "export_model", lambda *given: 1 / 0 if "bad" in given else export_model(*given))
    manifest = gltf_stage.GltfMaker(entry, HereAndNow("deadly")).make()
    assert [(each.zone, each.type, each.name, each.fatal) for each in manifest.problems] == [
        ("mod", "xmodel", "bad", False),
        ("mod", "xmodel", "deadly", False),
    ]
    assert (
        set(files(entry.path / "gltf")) == {"index.jsonl", "iw4/models/good.glb"} and "gltf" not in manifest.revisions
    )
