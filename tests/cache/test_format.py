"""docs/cache.md holds: its code runs, and the records still read what format 1 stored."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from iw4l_cache.records.catalog import ASSET_TYPES
from iw4l_cache.store import Store
from tests.cache.stored_format import stored_format, structs
from tests.converter.d3d9.test_strict_glsl import complaints

PAGE = Path(__file__).parents[2] / "docs/cache.md"
FORMAT_1 = json.loads(Path(__file__).with_name("format1.json").read_text())


@pytest.fixture
def examples(reference_cache, monkeypatch):
    """The variables that each block of code leaves behind."""
    monkeypatch.setenv("IW4L_CACHE", str(reference_cache))
    results = []
    for code in re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL):
        results.append({})
        exec(code.replace("mp_rust", "mp_frzl"), results[-1])
    yield results
    for pack in results[-1]["packs"]:
        pack.close()


def test_the_typed_example_finds_what_the_map_holds(examples, truth):
    found = examples[0]
    spawns = [tuple(spawn["origin"]) for spawn in truth["spawns"] if spawn["classname"] == "mp_dm_spawn"]
    assert sorted(found["spawns"]) == sorted(spawns)
    assert found["damage"]["g36c_mp"] == truth["weapons"]["g36c_mp"]["damage"]
    assert found["pixels"].shape == (found["image"].height, found["image"].width, 4)


def test_h5py_alone_reads_the_same(examples, truth):
    typed, plain = examples
    assert plain["world"]["surfaces"]["triangle_count"].sum() == truth["counts"]["triangles"]
    assert np.array_equal(plain["corners"], typed["corners"])
    assert plain["material"]["technique_set"] == typed["material"].technique_set


@pytest.fixture
def stored(tmp_path):
    """By type, the assets of a cache as format 1 wrote it."""
    shutil.unpack_archive(Path(__file__).with_name("format1.zip"), tmp_path)
    scope = Store(tmp_path).open_map("mp_stored")
    return {name: scope.only(kind) for name, kind in ASSET_TYPES.items() if name in FORMAT_1["fields"]}


def test_a_cache_that_format_1_stored_opens_whole(stored):
    assert len(stored) == 30
    assert stored["gfxworld"].surface_triangles(0).shape == (5, 3)
    assert stored["navigation"].spots[:, 2].max().round() == 36
    assert stored["map"].title == "Oasis"


def test_the_glsl_that_format_1_stored_still_compiles(stored, tmp_path):
    assert complaints([stored["vertexshader"], stored["pixelshader"]], tmp_path) == []


def test_no_row_type_of_format_1_has_changed():
    assert FORMAT_1["rows"].items() <= stored_format()["rows"].items()


@pytest.mark.parametrize("part", ["fields", "enums", "constants"])
def test_what_format_1_defines_keeps_its_name_and_its_type_or_value(part):
    now = stored_format()[part]
    for name, stored in FORMAT_1[part].items():
        assert stored.items() <= now[name].items(), name


def test_fields_that_are_newer_than_format_1_have_defaults():
    now = structs()
    for name, stored in FORMAT_1["fields"].items():
        assert {field.encode_name for field in now[name].fields if field.required} <= stored.keys(), name
