import numpy as np
import pytest

from iw4l_cache.diff.pairing import compare
from iw4l_cache.diff.report import as_lines, changes_of
from iw4l_cache.inventory import Filter
from iw4l_cache.layout import pack_path
from iw4l_cache.records.image import Image
from iw4l_cache.records.level import Level
from iw4l_cache.records.text import RawFile
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.records.world import BRUSH_MODEL, World
from tests.cache.entries import entry_of, image


def gun(damage, name="gun"):
    return Weapon(name, {"damage": damage})


@pytest.fixture
def diff(tmp_path):
    def listed(before, after, wanted=None):
        entries = entry_of(tmp_path / "a", before), entry_of(tmp_path / "b", after)
        changes = changes_of(compare(*entries, wanted), brief=True)
        return [f"{change.verb} {change.asset.name} ({change.place[4:]})" for change in changes]

    return listed


def test_added_removed_and_changed(diff):
    before = {"common_mp": [gun(1), gun(1, "old"), gun(1, "same")]}
    after = {"common_mp": [gun(2), gun(1, "new"), gun(1, "same")]}
    assert diff(before, after) == ["added new (common_mp)", "removed old (common_mp)", "changed gun (common_mp)"]


def test_mods_pair_up_under_another_file_name(diff):
    assert diff({"mod": [gun(1), gun(1, "same")]}, {"v2": [gun(2), gun(1, "same")]}) == ["changed gun (mod -> v2)"]


def test_a_patch_changes_what_it_overrides(diff):
    plain = {"common_mp": [gun(1), gun(1, "same")]}
    patched = plain | {"patch_mp": [gun(2), gun(1, "same")]}
    assert diff(plain, patched) == ["changed gun (common_mp -> patch_mp)"]
    assert diff(patched, plain) == ["changed gun (patch_mp -> common_mp)"]
    assert diff(patched, patched | {"common_mp": [gun(3), gun(1, "same")]}) == ["changed gun (common_mp)"]


def test_maps_keep_their_own_assets(diff):
    before = {"mp_a": [image("*lightmap", 1)], "mp_b": [image("*lightmap", 2)]}
    after = {"mp_b": [image("*lightmap", 3)], "mp_c": [image("*lightmap", 1)]}
    assert diff(before, after) == ["added *lightmap (mp_c)", "removed *lightmap (mp_a)", "changed *lightmap (mp_b)"]


def test_a_renamed_map_is_known_by_its_world(diff):
    world = World("maps/mp/mp_a.d3dbsp", brush_models=np.zeros(1, BRUSH_MODEL))
    assert diff({"mp_a": [world, gun(1)]}, {"mp_a2": [world, gun(2)]}) == ["changed gun (mp_a -> mp_a2)"]


def test_an_image_counts_once_wherever_its_pixels_lie(diff):
    before = {"z": [Image("a"), Image("b")], "x.iwd#1": [image("a", 1)], "x.iwd#2": [image("b", 1)]}
    after = {
        "z": [Image("a"), Image("b"), Image("c")],
        "x.iwd#1": [image("a", 1), image("b", 2)],
        "x.iwd#2": [image("c", 1)],
    }
    assert diff(before, after) == ["added c (z)", "changed b (x.iwd)"]


def test_derived_assets_count_when_asked_for_or_when_the_input_is_the_same(diff):
    before = {"mp_a": [gun(1)], "mp_a!": [Level("mp_a", "One")]}
    after = {"mp_a": [gun(2)], "mp_a!": [Level("mp_a", "Two")]}
    assert diff(before, after) == ["changed gun (mp_a)"]
    assert diff(before, after, Filter(["map"])) == ["changed mp_a (mp_a)"]
    assert diff(before, after | {"mp_a": [gun(1)]}) == ["changed mp_a (mp_a)"]


def test_filters(diff):
    after = {"one": [gun(1, "AK47"), gun(1, "m4"), RawFile.of("ak.gsc", "")], "two": [gun(1, "aks")]}
    assert diff({}, after, Filter(["weapon"], ["ak*"])) == ["added AK47 (one)", "added aks (two)"]
    assert diff({}, after, Filter(zones=["TWO.ff"])) == ["added aks (two)"]
    assert diff({}, after, Filter(names=["t5:*", "iw4:m4"])) == ["added m4 (one)"]


def test_equal_packs_are_never_opened(tmp_path):
    before, after = (entry_of(tmp_path, {"big": [gun(1, "same")], "small": [gun(damage)]}) for damage in (30, 35))
    pack_path(tmp_path, before.manifest.packs[0].sha256).unlink()
    lines = ["iw4 small", "  changed weapon gun: damage 30 -> 35", "0 added, 0 removed, 1 changed."]
    assert list(as_lines(changes_of(compare(before, after)))) == lines
