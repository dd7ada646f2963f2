"""Bad input, kills, full disks and rivals: one clear message, and the last good cache still opens."""

import errno
import os
import resource
import shutil
import subprocess
import time
import zipfile
from collections import namedtuple
from functools import partial

import pytest

from iw4l_cache.errors import DataError, Iw4lError
from iw4l_cache.manifest import Origin
from iw4l_cache.records.world import World
from iw4l_cache.store import Store
from iw4l_converter.bake import machine
from iw4l_converter.bake.output import Output
from iw4l_converter.bake.workers import Job, JobError, WorkerCrashError, Workers
from tests.commands import BAKE, bake
from tests.converter.bake.caches import Log, contents, jobs_of_bake, stamps
from tests.converter.browse.edits import edit_zone, floats


def refusal(*arguments, **options):
    (line,) = bake(*arguments, code=1, **options).stderr.splitlines()
    return line


def test_a_cut_map_fails_alone_and_says_where(game, root):
    zones = game / "zone/english"
    (zones / "mp_cut.ff").write_bytes((zones / "mp_frzl.ff").read_bytes()[:300_000])
    assert refusal("--games", game, "--cache", root, "--no-gltf").startswith("mp_cut.ff: ")
    assert Store(root).open_map("mp_frzl").only(World)
    with pytest.raises(Iw4lError, match=r"could not be baked\. mp_cut\.ff"):
        Store(root).open_map("mp_cut")


def test_a_damaged_install_does_not_replace_the_last_good_entry(game, root):
    jobs_of_bake(game, root)
    good = Store(root).entry().path
    common = game / "zone/english/common_mp.ff"
    common.write_bytes(common.read_bytes()[:5000])
    assert refusal("--games", game, "--cache", root, "--no-gltf").startswith("common_mp.ff: ")
    assert Store(root).entry().path != good
    assert Store(root).entry_with_map("mp_frzl").path == good


def test_no_game_no_common_zone_and_no_cache_each_get_one_line(game, root, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "empty" in refusal("--games", tmp_path / "empty", "--cache", root)
    (game / "zone/english/common_mp.ff").unlink()
    assert "common_mp" in refusal("--games", game, "--cache", root)
    assert "iw4l-bake --games" in refusal("info", "--cache", root)
    assert not root.exists()


def test_a_cache_inside_the_install_is_refused_even_through_a_link(game, tmp_path):
    (tmp_path / "link").symlink_to(game / "main")
    before = stamps(game)
    for inside in (game / "cache", tmp_path / "link/cache"):
        assert "inside the install" in refusal("--games", game, "--cache", inside)
    assert stamps(game) == before


def test_the_library_is_part_of_the_install_unless_it_is_the_home(data, tmp_path, reference_cache):
    (tmp_path / "mw2").symlink_to(next((data / "reference/install-x64").iterdir()))
    arguments = "--games", tmp_path, "--cache", tmp_path / "cache", "--no-gltf"
    assert "inside the install" in refusal(*arguments)
    shutil.copytree(reference_cache, tmp_path / "cache")
    assert "nothing to do" in bake(*arguments, env=os.environ | {"HOME": str(tmp_path)}).stdout


def test_too_little_space_is_refused_before_any_job(game, root, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(5_000_000))
    with pytest.raises(Iw4lError, match=r"Not enough free space.* has 5 MB"):
        jobs_of_bake(game, root)
    assert not (root / "packs").exists()


def test_one_map_needs_no_room_for_all_the_archives(game, root, monkeypatch):
    with (game / "main/iw_09.iwd").open("wb") as file:
        file.seek(5 << 30)
        zipfile.ZipFile(file, "w").close()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(200_000_000))
    assert "mp_frzl" in jobs_of_bake(game, root, maps=["mp_frzl"])


def test_a_write_that_fails_leaves_the_old_entry_and_the_next_bake_resumes(game, root):
    jobs_of_bake(game, root)
    before = contents(root)
    edit_zone(game, "mp_frzl", lambda stream: stream.replace(floats(-760, 740, 100), floats(-760, 740, 90)))
    small_files = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))
    assert "too large" in refusal("--games", game, "--cache", root, "--no-gltf", preexec_fn=small_files)
    assert contents(root) == before
    assert jobs_of_bake(game, root) == ["mp_frzl", "mp_frzl.ff"]


def test_a_killed_bake_resumes_to_the_same_bytes(data, root, reference_cache):
    install = data / "reference/install-x64"
    process = subprocess.Popen(
        [*BAKE, "--games", install, "--cache", root, "--no-gltf", "--jobs", "1"], stdout=subprocess.PIPE
    )
    while process.poll() is None and not any(root.glob("receipts/*.json")):
        time.sleep(0.002)
    process.kill()
    process.communicate(timeout=120)  # The pipe closes only once the orphaned worker has gone too.
    assert "mp_frzl.ff" not in jobs_of_bake(install, root)
    assert contents(root) == contents(reference_cache)


def test_two_bakes_at_once_give_one_whole_entry(data, root, reference_cache):
    command = [*BAKE, "--games", data / "reference/install-x64", "--cache", root, "--no-gltf"]
    rivals = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [rival.wait(600) for rival in rivals] == [0, 0]
    assert contents(root) == contents(reference_cache)


def test_a_job_that_kills_its_worker_fails_alone():
    jobs = [
        Job("abs", 1, partial(abs, -3)),
        Job("crash", 2, partial(os._exit, 9)),
        Job("greed", 2, partial(bytearray, 1 << 62)),
        Job("bug", 2, partial(divmod, 1, 0)),
        Job("pow", 0, partial(pow, 2, 5)),
    ]
    with Workers(2, Log()) as workers:
        results = {job.label: result for job, result in workers.run("test", jobs)}
    assert isinstance(results.pop("crash"), WorkerCrashError)
    assert isinstance(results.pop("greed"), WorkerCrashError)
    bug = results.pop("bug")
    assert type(bug) is JobError and "bug: iw4l did not expect its content (ZeroDivisionError at" in str(bug)
    assert results == {"abs": 3, "pow": 32}


def die_once(mark):
    if not mark.exists():
        mark.touch()
        os._exit(9)
    return "done"


def test_a_job_whose_worker_was_killed_is_tried_again(tmp_path):
    job = Job("unlucky", 1, partial(die_once, tmp_path / "mark"))
    with Workers(1, Log()) as workers:
        assert list(workers.run("test", [job])) == [(job, "done")]


def test_a_passing_fault_is_not_remembered_as_a_problem_of_an_asset():
    def failing_disk():
        raise DataError("it cannot be read") from OSError(errno.EIO, "Input/output error")

    output = Output("iw4", Origin.ARCHIVE, "iw_00.iwd")
    with pytest.raises(DataError):
        output.convert("image", "wall", failing_disk)
    with pytest.raises(MemoryError):
        output.convert("image", "wall", lambda: [bytearray(1 << 62)])


@pytest.mark.parametrize(("cores", "gigabytes", "workers"), [(32, 64, 8), (32, 3.5, 3), (2, 64, 2), (4, 0.2, 1)])
def test_there_is_a_worker_for_each_core_as_far_as_memory_goes(monkeypatch, cores, gigabytes, workers):
    assert machine.free_memory() > 0
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(cores)))
    monkeypatch.setattr(machine, "free_memory", lambda: int(gigabytes * 2**30))
    assert machine.default_workers() == workers
