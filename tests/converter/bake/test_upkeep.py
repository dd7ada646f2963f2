"""verify, gc and report."""

import json
import os
import shutil
from pathlib import Path

import pytest

from iw4l_cache.store import Store
from tests.commands import bake
from tests.converter.bake.caches import contents, flip_middle_byte, jobs_of_bake
from tests.converter.browse.edits import edit_zone, floats


@pytest.fixture
def copied(reference_cache, root):
    return shutil.copytree(reference_cache, root)


def pack_of(root, source):
    return next(pack.path for pack in Store(root).entry().packs if pack.source == source)


def test_verify_names_silent_damage_and_the_next_bake_repairs_just_that(data, copied, reference_cache):
    assert "all sound" in bake("verify", "--cache", copied).stdout
    pack = pack_of(copied, "common_mp")
    status = pack.stat()
    flip_middle_byte(pack)
    os.utime(pack, ns=(status.st_atime_ns, status.st_mtime_ns))
    pack_of(copied, "main/iw_00.iwd").unlink()

    missing, damaged = bake("verify", "--cache", copied, code=1).stdout.splitlines()
    assert missing.startswith("main/iw_00.iwd: ") and "missing" in missing
    assert damaged.startswith("common_mp: ") and " is damaged in " in damaged
    assert jobs_of_bake(data / "reference/install-x64", copied) == ["common_mp.ff", "iw_00.iwd"]
    assert contents(copied) == contents(reference_cache)


def test_a_damaged_manifest_is_named_and_rebuilt_without_a_job(data, copied, reference_cache):
    (Store(copied).entry().path / "manifest.json").write_text('{"format": 1, "conv')
    assert "manifest.json cannot be read" in bake("verify", "--cache", copied, code=1).stderr
    assert jobs_of_bake(data / "reference/install-x64", copied) == []
    assert contents(copied) == contents(reference_cache)


def test_gc_removes_the_selected_entry_and_nothing_that_is_not_ours(game, copied, reference_cache):
    kept = Store(copied).entry()
    edit_zone(game, "mp_frzl", lambda stream: stream.replace(floats(-760, 740, 100), floats(-760, 740, 90)))
    jobs_of_bake(game, copied)
    doomed = Store(copied).entry().path
    strangers = [copied / "notes.txt", copied / "packs/mine.h5", copied / "receipts/shop.json", doomed / "todo.txt"]
    for path in strangers:
        path.write_text("mine")

    before = contents(copied)
    bake("gc", "--cache", copied)
    bake("gc", doomed.name[:6], "--dry-run", "--cache", copied)
    assert contents(copied) == before

    bake("gc", doomed.name[:6], "--cache", copied)
    assert [entry.path for entry in Store(copied).entries()] == [kept.path]
    assert all(path.read_text() == "mine" for path in strangers)
    assert set(contents(copied / "packs")) == {Path("mine.h5"), *contents(reference_cache / "packs")}
    bake("verify", "--cache", copied)


def test_gc_removes_an_entry_that_cannot_be_read_only_when_it_is_named(copied):
    entry = Store(copied).entry().path
    (entry / "manifest.json").write_text("{")
    before = contents(copied)
    assert f"iw4l-bake gc {entry.name}" in bake("gc", "--cache", copied, code=1).stderr
    assert contents(copied) == before
    bake("gc", entry.name, "--cache", copied)
    assert not entry.exists() and not list(copied.rglob("*.h5"))


def test_gc_clears_what_a_first_bake_left_unfinished(copied):
    shutil.rmtree(Store(copied).entry().path)
    bake("gc", "--cache", copied)
    assert not list(copied.rglob("*.h5"))


def test_the_report_has_hashes_and_places_of_problems_but_no_path(game, root, tmp_path):
    zones = game / "zone/english"
    shutil.copy(zones / "mp_frzl.ff", zones / "mp_cut.ff")
    edit_zone(game, "mp_cut", lambda stream: stream[:2_000_000])
    jobs_of_bake(game, root)
    bake("report", "--cache", root, cwd=tmp_path)
    text = (tmp_path / "iw4l-report.json").read_text()
    report = json.loads(text)
    (entry,) = report["entries"]
    assert {"game": "iw4", "name": "common_mp", "size": (zones / "common_mp.ff").stat().st_size}.items() < next(
        file for file in entry["files"] if file["name"] == "common_mp"
    ).items()
    (problem,) = entry["problems"]
    assert problem["zone"] == "mp_cut" and problem["field"] and problem["offset"] > 0
    assert report["gl_driver"] and len(text) < 10_000
    assert str(tmp_path) not in text and str(Path.home()) not in text


def test_the_report_tells_of_a_bake_that_made_no_entry(data, root, tmp_path):
    bake("--zone", data / "refuse/bad_offsets.ff", "--cache", root, code=1)
    bake("report", "--cache", root, "-o", tmp_path / "new/report.json")
    (entry,) = json.loads((tmp_path / "new/report.json").read_text())["entries"]
    (problem,) = entry["problems"]
    assert (problem["type"], problem["offset"], len(entry["files"])) == ("techniqueset", 1299, 1)
