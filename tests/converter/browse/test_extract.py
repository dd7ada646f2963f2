import csv
import hashlib
import json
import wave

import numpy as np
import PIL.Image
import pytest

from iw4l_cache.records.image import Image
from iw4l_cache.records.sound import Sound, SoundClip, SoundVariant
from iw4l_cache.records.text import RawFile, StringTable
from tests.cache.entries import entry_of, image


@pytest.fixture
def extract(iw4l, tmp_path):
    """Extracts every asset of a type from these zones, and gives the files by their relative paths."""

    def run(sources, kind, *options, code=0):
        entry_of(tmp_path / "cache", sources)
        out = tmp_path / "deep/out"
        run.result = iw4l("extract", kind, "*", "-o", out, "--cache", tmp_path / "cache", *options, code=code)
        files = [path for path in tmp_path.rglob("*") if path.is_file() and tmp_path / "cache" not in path.parents]
        return {path.relative_to(out).as_posix(): path for path in files}

    return run


def test_a_real_mods_scripts_are_byte_for_byte(iw4l, data, mod_cache, tmp_path):
    expected = json.loads((data / "expected/iw4/ui_mod.json").read_text())["rawfiles"]
    iw4l("extract", "rawfile", "*", "-o", tmp_path, "--cache", mod_cache("iw4/ui_mod"))
    written = {hashlib.sha256(path.read_bytes()).hexdigest() for path in tmp_path.rglob("*") if path.is_file()}
    assert written >= set(filter(None, expected.values())) != set()


def test_png_and_dds_hold_the_same_picture_and_weapons_their_fields(iw4l, reference_cache, tmp_path):
    for arguments in (["image", "airport_arm_col"], ["image", "airport_arm_col", "--dds"], ["weapon", "g36*"]):
        iw4l("extract", *arguments, "-o", tmp_path, "--cache", reference_cache)
    with (
        PIL.Image.open(tmp_path / "airport_arm_col.png") as png,
        PIL.Image.open(tmp_path / "airport_arm_col.dds") as dds,
    ):
        assert png.size == (256, 128)
        assert np.array_equal(png, dds)
    weapon = json.loads((tmp_path / "g36c_mp.json").read_text())
    assert (weapon["name"], weapon["damage"], weapon["clipSize"]) == ("g36c_mp", 30, 30)


def test_a_sound_comes_with_its_recordings(extract):
    clip = SoundClip("guns/shot.wav", rate=8000, channels=2, frames=1, data=np.arange(4, dtype="u1"))
    sounds = [Sound(name, (SoundVariant(clip.name), SoundVariant("absent.wav"))) for name in ("far", "near")]
    files = extract({"mod": [clip, *sounds]}, "sound")
    assert sorted(files) == ["far.json", "guns/shot.wav", "near.json"]
    assert "its recording 'absent.wav' is not in this cache" in extract.result.stderr
    with wave.open(str(files["guns/shot.wav"])) as file:
        assert (file.getframerate(), file.getnchannels(), file.readframes(9)) == (8000, 2, bytes(range(4)))


def test_formulas_stay_text_unless_raw(extract):
    cells = ("=1+1", "@MENU_OK", " +cmd", "-1+2", "\tx", "-1.5", 'a,"b"\nc', "é")
    sources = {"mod": [StringTable("mp/t.csv", len(cells), (cells,))]}
    with extract(sources, "table")["mp/t.csv"].open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [[*(f"'{cell}" for cell in cells[:5]), *cells[5:]]]
    with extract(sources, "table", "--raw", "--force")["mp/t.csv"].open(encoding="cp1252", newline="") as file:
        assert list(csv.reader(file)) == [list(cells)]


def test_hostile_names_stay_inside_and_apart(extract):
    names = ["../../up.gsc", "/root.gsc", "C:\\x.gsc", "nul", "a.gsc", "A.gsc", "a.gsc/b", "$(x)*", "y" * 900]
    files = extract({"mod": [RawFile.of(name, name) for name in names]}, "rawfile")
    assert sorted(path.read_text() for path in files.values()) == sorted(names)
    assert {"__/__/up.gsc", "root.gsc", "C_/x.gsc", "_nul"} < files.keys()


def test_maps_that_differ_get_a_folder_each_and_a_patch_wins(extract):
    sources = {
        "common_mp": [image("wall", 1)],
        "mp_a": [image("*light", 1), image("same", 1)],
        "mp_b": [image("*light", 2), image("same", 1)],
        "patch_mp": [image("wall", 1, 2), Image("absent")],
    }
    files = extract(sources, "image")
    assert sorted(files) == ["mp_a/_light.png", "mp_b/_light.png", "same.png", "wall.png"]
    with PIL.Image.open(files["wall.png"]) as wall:
        assert wall.size == (2, 1)
    assert extract.result.stderr == "Skipped image 'absent': none of the baked archives has its pixels.\n"


def test_an_edited_file_is_replaced_only_by_force(extract):
    sources = {"mod": [RawFile.of("a.gsc", "original")]}
    extract(sources, "rawfile")
    extract(sources, "rawfile")["a.gsc"].write_text("edited")
    assert extract(sources, "rawfile", code=1)["a.gsc"].read_text() == "edited"
    assert extract(sources, "rawfile", "--force")["a.gsc"].read_text() == "original"
