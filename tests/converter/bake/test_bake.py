import json
import os
import shutil

import numpy as np
import pytest

from iw4l_cache.records.image import Image
from iw4l_cache.records.material import Material
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.store import Store
from iw4l_converter.bake import receipts, stages
from tests.commands import bake
from tests.converter.bake.caches import contents, jobs_of_bake, stamps
from tests.converter.browse.edits import blacken, edit_zone, floats


def test_info_reports_the_truth(reference_cache, truth):
    info = json.loads(bake("info", "--json", "--cache", reference_cache).stdout)
    counts = {key: truth["counts"][key] for key in ("surfaces", "triangles", "static_models", "brushes", "lightmaps")}
    assert info["maps"] == {"mp_frzl": {**counts, "spawns": len(truth["spawns"])}}
    assert info["problems"] == []
    assert info["path"] == str(reference_cache / info["install_hash"])


def test_both_widths_give_the_same_packs_and_a_second_run_writes_nothing(game, root, reference_cache):
    install = stamps(game)
    first = bake("--games", game, "--cache", root, "--no-gltf").stdout
    assert "Baked 1 map" in first and "iw4l-play mp_frzl --cache" in first
    assert contents(root / "packs") == contents(reference_cache / "packs")
    cache = stamps(root)
    assert "nothing to do" in bake("--games", game, "--cache", root, "--no-gltf").stdout
    assert stamps(root) == cache
    assert stamps(game) == install


def test_the_bytes_depend_neither_on_jobs_nor_on_the_place(data, tmp_path, reference_cache, root):
    moved = shutil.copytree(data / "reference/install-x64", tmp_path / "Sp\u00e4t er")
    bake("--games", f'"{moved}/"', "--cache", root, "--no-gltf", "--jobs", 1)
    assert contents(root) == contents(reference_cache)


def test_an_update_redoes_only_what_it_changed(game, root, reference):
    jobs_of_bake(game, root)
    old = Store(root).entry()
    blacken(game, next(name for name in reference.names(Image) if "brick" in name), "iw_01.iwd")
    assert jobs_of_bake(game, root) == ["iw_00.iwd", "iw_01.iwd"]
    edit_zone(game, "mp_frzl", lambda stream: stream.replace(floats(-760, 740, 100), floats(-760, 740, 90)))
    assert jobs_of_bake(game, root) == ["mp_frzl", "mp_frzl.ff"]
    assert len(Store(root).entries()) == 3
    assert Store(root).entry().path != old.path
    assert old.map_scope("mp_frzl").get(Weapon, "g36c_mp").integer("damage") == 30


def test_a_newer_converter_redoes_only_the_stage_that_changed(game, root, monkeypatch):
    jobs_of_bake(game, root)
    monkeypatch.setitem(stages.REVISIONS, stages.ARCHIVES, stages.REVISIONS[stages.ARCHIVES] + 1)
    assert jobs_of_bake(game, root) == ["iw_00.iwd"]
    assert jobs_of_bake(game, root) == []


def test_a_newer_converter_retries_problems(game, root, monkeypatch):
    edit_zone(game, "code_post_gfx_mp", lambda stream: stream + b"to spare")
    (game / "zone/english/mp_cut.ff").write_bytes((game / "zone/english/mp_frzl.ff").read_bytes()[:9000])
    jobs_of_bake(game, root)
    assert jobs_of_bake(game, root) == ["mp_cut.ff"]  # What failed whole is always tried again.
    monkeypatch.setattr(receipts, "VERSION", "99.0")
    assert jobs_of_bake(game, root) == ["code_post_gfx_mp.ff", "mp_cut.ff"]


def test_a_campaign_level_that_changes_is_baked_again_and_one_that_goes_is_dropped(game, root):
    level = shutil.copy(game / "zone/english/mp_frzl.ff", game / "zone/english/airport.ff")
    jobs_of_bake(game, root, maps=["airport"])
    edit_zone(game, "airport", lambda stream: stream.replace(floats(-760, 740, 100), floats(-760, 740, 90)))
    assert jobs_of_bake(game, root, maps=["airport"]) == ["airport", "airport.ff"]
    level.unlink()
    jobs_of_bake(game, root)
    assert [list(entry.maps) for entry in Store(root).entries()] == [["mp_frzl"]]


def test_maps_are_added_one_by_one_and_keep_their_own_assets(game, root, reference):
    lightmap = reference.get(Image, "*lightmap0_primary").data
    pixels = lightmap.tobytes()
    zones = game / "zone/english"
    shutil.copy(zones / "mp_frzl.ff", zones / "mp_dark.ff")
    material = reference.get(Material, "wc/me_brick_01")
    image = material.color_map.image.encode() + b"\0"
    edit_zone(
        game, "mp_dark", lambda stream: stream.replace(pixels, bytes(len(pixels))).replace(image, b"x" + image[1:])
    )

    assert "mp_dark.ff" not in jobs_of_bake(game, root, maps=["mp_frzl"])
    assert list(Store(root).entry().maps) == ["mp_frzl"]
    assert jobs_of_bake(game, root, maps=["mp_dark"]) == ["mp_dark", "mp_dark.ff"]
    (entry,) = Store(root).entries()
    light, dark = entry.map_scope("mp_frzl"), entry.map_scope("mp_dark")
    assert lightmap.any() and np.array_equal(light.get(Image, "*lightmap0_primary").data, lightmap)
    assert not dark.get(Image, "*lightmap0_primary").data.any()
    assert light.digest(Material, material.name) == reference.digest(Material, material.name)
    assert dark.digest(Material, material.name) != light.digest(Material, material.name)


def test_names_that_are_not_utf_8_do_not_stop_the_bake(game, root):
    zones = game / "zone/english"
    (zones / "mp_frzl.ff").rename(zones / os.fsdecode(b"mp_caf\xe9.ff"))
    (game / "main" / os.fsdecode(b"caf\xe9.iwd")).write_bytes(b"no archive")
    jobs_of_bake(game, root)
    entry = Store(root).entry()
    assert list(entry.maps) == ["mp_caf?"]
    assert [str(problem)[:8] for problem in entry.manifest.problems] == ["caf?.iwd"]


def test_a_missing_image_is_a_named_problem_and_the_map_stays(game, root):
    (game / "main/iw_00.iwd").unlink()
    done = bake("--games", game, "--cache", root, "--no-gltf")
    assert "no archive holds images/" in done.stdout
    entry = Store(root).entry()
    assert {problem.type for problem in entry.manifest.problems} == {"image"}
    assert entry.map_scope("mp_frzl").get(Image, entry.manifest.problems[0].name).levels == 0


def test_a_mod_does_not_hide_the_game_and_a_map_zone_is_a_map(game, root, data):
    bake("--games", game, "--cache", root, "--no-gltf")
    bake("--zone", data / "mods/iw4/all_or_nothing/mod.ff", "--cache", root, "--no-gltf")
    assert not Store(root).entry().maps
    assert Store(root).open_map("iw4:MP_FRZL").has(Weapon, "g36c_mp")

    loose = shutil.copy(game / "zone/english/mp_frzl.ff", root.parent / "yard.ff")
    bake("--games", game, "--zone", loose, "--cache", root, "--no-gltf")
    assert set(Store(root).entry().maps) == {"mp_frzl", "yard"}


def test_a_mod_that_is_named_like_a_map_is_a_mod(game, root, data, tmp_path):
    mod = shutil.copy(data / "mods/iw4/ui_mod/uimod.ff", tmp_path / "mp_menus.ff")
    shutil.copy(data / "mods/iw4/ui_mod/uimod.iwd", tmp_path)
    jobs_of_bake(game, root, zones=[mod])
    entry = Store(root).entry()
    assert list(entry.maps) == ["mp_frzl"]
    assert not any(problem.fatal for problem in entry.manifest.problems)
    loaded = {entry.manifest.packs[row].source for row in entry.maps["mp_frzl"].packs}
    assert loaded >= {"mp_menus", "usermaps/mp_menus/uimod.iwd"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_dot_env_names_the_install_and_the_cache(data, tmp_path, reference_cache, encoding):
    text = f'# mine\r\nIW4L_GAMES = "{data / "reference/install-x64"}"\r\nexport IW4L_CACHE={reference_cache}\r\n'
    (tmp_path / ".env").write_bytes(text.encode(encoding))
    assert f"Cache: {reference_cache}" in bake("--no-gltf", cwd=tmp_path).stdout


def test_list_gives_the_expected_assets(data):
    listed = json.loads(bake("list", data / "mods/iw4-x64/free_menu/mod.ff", "--json").stdout)
    expected = json.loads((data / "expected/iw4/free_menu.json").read_text())["assets"]
    unlisted = {"xmodelsurfs", "snddriverglobals"}
    assert (listed["game"], listed["pointer_bits"]) == ("iw4", 64)
    assert {(kind, name) for kind, name in listed["assets"] if kind not in unlisted} == {
        (kind, name) for kind, name in expected if kind not in unlisted
    }
