import gc
import shutil
import weakref

import numpy as np
import pytest

from iw4l_cache.errors import Iw4lError
from iw4l_cache.store import Store
from iw4l_player.render.gl import enums
from iw4l_player.render.stage import Stage
from iw4l_player.session import loading
from iw4l_player.session import picture as pictures
from tests.player.sessions import Driver

HALL = "tp 48 0 8 0 0; wait 1s"


@pytest.fixture
def game(reference_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("IW4L_ARTIFACTS_DIR", str(tmp_path))
    with Driver(reference_cache) as driver:
        driver.run("map mp_frzl; spawn assault; force_match_start")
        yield driver


def test_waiting_counts_ticks_and_looking_does_not_need_any(game):
    start = game.dump()["tick"]
    assert game.dump("wait 40t; camera 0 0 60 0 0; showpos; camera off")["tick"] == start + 40
    assert game.dump("wait 2s")["tick"] == start + 158


def test_holding_walks_where_one_looks_until_a_wall(game):
    start = game.me(f"{HALL}; look 90 0")["origin"]
    moving = game.me("hold +forward; wait 700ms")
    assert moving["velocity"] == pytest.approx([0, 190, 0], abs=10) and moving["origin"][0] == pytest.approx(
        start[0], abs=0.1
    )
    blocked = game.me("wait 3s")
    assert blocked["velocity"] == pytest.approx([0, 0, 0], abs=1) and blocked["origin"][1] < 320
    assert game.me("release all; look 270 0; wait 1s")["origin"] == pytest.approx(blocked["origin"], abs=0.1)


def test_each_press_is_one_pull_of_the_trigger(game):
    full = game.me(f"{HALL}; give g36c_mp; wait 2s")["clip"]
    assert game.me("press +attack; wait 20t; press +attack; wait 1s")["clip"] == full - 2
    assert not game.me("press +gostand; wait 5t")["on_ground"]


def test_cheats_have_held_by_the_next_command(game):
    assert game.me("damage 30")["health"] == 70
    assert game.me("god; damage 500")["alive"]
    assert not game.me("god off; kill")["alive"]
    assert game.me("spawn; give dsr50; wait 2s")["weapon"] == "dsr50_mp"
    assert game.run("noclip; tp 1 2 300 45 -10; showpos") == ["1.00 2.00 300.00 45.00 -10.00"]


def test_a_class_is_edited_saved_and_spawned_with(game, reference_cache):
    game.run('class assault primary dsr50; class assault perk2 lightweight; name "Ann; quit"')
    with pytest.raises(Iw4lError, match="No perk1 'lightweight'"):
        game.run("class assault perk1 lightweight")
    with Driver(reference_cache) as later:
        me = later.me("map mp_frzl; spawn")
    assert (me["name"], me["weapon"]) == ("Ann; quit", "dsr50_mp")


def test_exec_finds_a_bare_name_in_the_users_folder(game, tmp_path):
    (tmp_path / "hurt.cfg").write_bytes(b"\xef\xbb\xbf// twice\r\ndamage 10\r\ndamage 5; dump after\r\n")
    assert game.me("exec hurt")["health"] == 85
    assert (tmp_path / "dumps/after.json").is_file()


def test_files_and_settings_as_people_type_them(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r\xe9gl\xe9 (1).txt").write_text("set NAME Ann Lee; set mode DOM")
    assert game.me("exec r\xe9gl\xe9 (1).txt")["name"] == "Ann Lee" and game.session.settings.mode == "dom"
    for script, complaint in (("dump ./", "is a folder"), ('dump ""', "empty"), ("bind escape quit", "the menu")):
        with pytest.raises(Iw4lError, match=complaint):
            game.run(script)


def test_a_map_that_fails_to_load_leaves_the_match_running(reference_cache, tmp_path):
    root = shutil.copytree(reference_cache, tmp_path / "cache")
    with Driver(root) as game:
        before = game.dump("map mp_frzl; spawn")
        next(pack for pack in Store(root).entry().packs if pack.source == "mp_frzl").path.unlink()
        for script in ("map mp_nowhere", "map mp_frzl", "set mode chess"):
            game.session.console.submit(script)
            assert game.dump() == before and game.session.console.last_failure
            game.session.console.last_failure = None
        assert game.dump("wait 5t")["tick"] == before["tick"] + 5


def test_a_load_that_runs_out_of_memory_leaves_the_match_running(game, monkeypatch):
    before = game.dump()
    monkeypatch.setattr(loading, "World", lambda *_: np.empty(1 << 60, np.uint8))
    game.session.console.submit("map mp_frzl")
    assert game.dump() == before
    assert game.session.console.last_failure.startswith("mp_frzl cannot be loaded. Out of memory.")


def test_a_finished_match_is_followed_by_the_next_map(game):
    first = game.run("set time_limit 0.05; map mp_frzl; spawn") or game.session.match
    assert game.dump("wait 4s")["phase"] == "match_over"
    game.run("wait 30s")
    assert game.session.match is not first


def test_a_map_change_lets_go_of_the_old_map(game):
    first = game.pixels("camera -900 -900 330 68 18 80")
    old = [weakref.ref(game.session.match.world), weakref.ref(game.session.screen().picture.stage)]
    again = game.pixels("map mp_frzl; spawn; force_match_start; camera -900 -900 330 68 18 80")
    gc.collect()
    assert [ref() for ref in old] == [None, None]
    assert np.abs(first.astype(int) - again).mean() < 1


def test_a_map_that_does_not_fit_the_graphics_card_is_let_go(game, monkeypatch):
    gl = game.session.screen().renderer.gl
    game.run("map mp_frzl")
    stages = weakref.WeakSet()
    monkeypatch.setattr(pictures, "Stage", lambda scope: stages.add(made := Stage(scope)) or made)
    with monkeypatch.context() as patch, pytest.raises(Iw4lError, match="does not fit"):
        patch.setattr(gl, "GetError", lambda: enums.OUT_OF_MEMORY)
        game.session.screen()
    assert game.pixels("camera -900 -900 330 68 18 80").std() > 10
    gc.collect()
    assert list(stages) == [game.session.screen().picture.stage]


def test_a_model_of_the_cache_is_put_up_to_look_at(game):
    empty = game.pixels("camera -700 -600 120 0 0 60")
    shown = game.pixels("model iw4:weapon_g36 -660 -600 120")
    assert 0.01 < (empty != shown).any(axis=2).mean() < 0.5
    with pytest.raises(Iw4lError, match="Did you mean weapon_g36"):
        game.run("model weapon_g37 0 0 0")
