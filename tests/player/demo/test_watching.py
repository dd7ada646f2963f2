import json
import os
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from iw4l_cache.errors import Iw4lError
from iw4l_cache.store import Store
from iw4l_player.demo import file
from iw4l_player.session.recorder import Recorder
from iw4l_player.sim.events import Kind
from iw4l_player.sim.inputs import Button, Verb, add_order, look
from iw4l_player.sim.terms import Status
from tests.commands import bake, play
from tests.needs import need
from tests.player.sessions import Driver

WALK = "tp 48 0 8 90 0; wait 1s; record walk; hold +forward; wait 60t; release all; hold +attack; wait 70t; release all"


@pytest.fixture
def game(reference_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("IW4L_ARTIFACTS_DIR", str(tmp_path))
    with Driver(reference_cache, size=(160, 90)) as driver:
        driver.run("map mp_frzl; spawn")
        yield driver


def test_the_command_plays_a_demo_to_the_same_end_and_verifies_it(game, reference_cache, tmp_path):
    end = game.dump(f"{WALK}; stoprecord")
    play("--demo", "LATEST", "--cache", reference_cache, "--headless", "--cmds", "wait 10s; dump end")
    assert json.loads((tmp_path / "dumps/end.json").read_text()) == end
    assert "all 130 ticks match" in play("--demo", "walk", "--verify", "--cache", reference_cache).stdout


def test_a_newer_bake_of_other_content_does_not_hide_the_demos_own(game, data, reference_cache, tmp_path):
    game.run("record mine; wait 10t; stoprecord")
    games = shutil.copytree(data / "reference/install-x86", tmp_path / "games", copy_function=shutil.copyfile)
    zone = next(games.rglob("mp_frzl.ff"))
    head, packed = zone.read_bytes()[:21], zone.read_bytes()[21:]
    zone.write_bytes(head + zlib.compress(zlib.decompress(packed).replace(b'"48 0 8"', b'"49 0 8"'), 1))
    cache = shutil.copytree(reference_cache, tmp_path / "both")
    bake("--games", games, "--cache", cache, "--no-gltf", "--jobs", 1)
    with Driver(cache) as both:
        assert "match the simulation" in both.run("demo mine; verify")[0]
    newest = Store(cache).entry().manifest.install_hash
    with Driver(cache, install=newest) as other, pytest.raises(Iw4lError, match=r"content.*its entities"):
        other.run("demo mine")


def test_pause_seek_and_speed(game):
    end = game.me(f"{WALK}; stoprecord")
    start = game.dump("demo walk; pause")
    assert game.dump("wait 1s") == start
    assert game.dump("seek 60t")["tick"] == start["tick"] + 60
    assert game.dump("seek -30t")["tick"] == start["tick"] + 30
    assert game.dump("speed 3; pause off; wait 10t; pause")["tick"] == start["tick"] + 60
    assert game.me("seek end") == end and end["clip"] < start["players"][0]["clip"]
    for script, message in (("tp 0 0 0", "cannot be changed"), ("follow 5", "there are 0"), ("demo wlak", "mean walk")):
        with pytest.raises(Iw4lError, match=message):
            game.run(script)


def test_a_range_is_exported_as_a_gif_and_as_frames(game, tmp_path):
    game.run(f"{WALK}; demo LATEST; pause; export walk.gif 0 1s 5; camera free; export stills 0 500ms 4")
    with Image.open(tmp_path / "exports/walk.gif") as gif:
        assert (gif.size, gif.n_frames) == ((160, 90), 6)
    first, *_, last = (np.asarray(Image.open(path)) for path in sorted((tmp_path / "exports/stills").glob("*.png")))
    assert first.shape == last.shape == (90, 160, 3) and first.std() > 5


def test_a_clip_holds_the_last_45_seconds_and_verifies(game):
    now = game.dump("hold +forward +attack; wait 60s; clip mine")
    assert 45 <= (now["tick"] - game.dump("demo mine; pause")["tick"]) * 0.017 < 46.1
    assert "match the simulation" in game.run("verify")[0]


def test_a_recording_outlasts_a_clip_of_its_name_and_a_mistyped_demo(game):
    game.run("record mine; wait 10t")
    for slip, message in ("clip mine", "is being recorded"), ("demo absent", "No demo"):
        with pytest.raises(Iw4lError, match=message):
            game.run(slip)
    assert "all 20 ticks" in game.run("wait 10t; stoprecord; demo mine; verify")[-1]


def test_a_recording_stops_before_it_is_too_large_to_play(game, monkeypatch):
    monkeypatch.setattr(file, "MAX_DEMO_BYTES", file.MAX_BLOCK_BYTES + 1)
    assert "The demo has reached its largest size." in game.run("record mine; wait 2s")
    assert "match the simulation" in game.run("demo mine; verify")[0]


@pytest.mark.parametrize("script", ["wait 2s", "stoprecord", "map mp_frzl"])
def test_a_full_disk_ends_the_recording_and_not_the_match(game, script):
    need(Path("/dev/full").exists(), "no /dev/full")
    game.run("record mine; wait 70t")
    recorder = game.session.companion(Recorder)
    with Path("/dev/full").open("wb") as full:
        os.dup2(full.fileno(), recorder._writer._file.fileno())
    (line,) = game.run(script)
    assert line.startswith("Stopped recording") and not recorder.recording
    assert "plays up to the cut" in game.run("wait 2s; demo mine")[0]


def test_the_killcam_replays_the_shots_through_the_killers_eyes(game):
    game.run("tp 100 0 8 0 0")
    match = game.session.match
    killer = match.join(name="Rival", loadout=match.player.loadout)
    add_order(match.inputs, Verb.SPAWN, killer)
    add_order(match.inputs, Verb.TELEPORT, killer, origin=(0, 0, 8), value=1)
    game.run("wait 5s")
    look(match.inputs.players[killer], match.state.players[killer], 0, 8)
    match.inputs.players[killer].buttons = Button.ATTACK
    while match.player.status == Status.ALIVE:
        game.run("wait 1t")
    match.inputs.players[killer].buttons = 0

    frames = [game.run("wait 100ms") or game.session.frame() for _ in range(72)]
    replayed = [frame for frame in frames if not frame.live]
    assert {(frame.watched, frame.caption) for frame in replayed} == {(killer, "Killcam: killed by Rival")}
    assert replayed[0].after.players[match.local].status == Status.ALIVE and replayed[0].cut
    assert sum(event.kind == Kind.KILL for frame in replayed for event in frame.events) == 1
    assert frames[0].live and frames[-1].live and sum(frame.cut for frame in frames) == 2
