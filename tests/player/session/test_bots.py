import json

import pytest

from iw4l_cache.errors import Iw4lError
from iw4l_player.session.dump import describe_match
from iw4l_player.sim.inputs import Verb
from tests.commands import play
from tests.player.sessions import Driver


@pytest.fixture
def game(sample_cache):
    with Driver(sample_cache) as driver:
        driver.run("map mp_sample")
        yield driver


def bots(game, script=""):
    return {player["id"]: player for player in game.dump(script)["players"] if player["bot"]}


def test_added_bots_are_alive_at_once_and_differ(game):
    added = bots(game, "bot add 6").values()
    assert len({bot["name"] for bot in added}) == 6 and all(bot["alive"] for bot in added)
    assert len({bot["weapon"] for bot in added}) >= 4


def test_bots_stay_across_maps_until_they_are_kicked(game):
    assert list(bots(game, "bot add 3; bot kick 2; wait 2s")) == [1, 3]
    assert len(bots(game, "map mp_sample")) == 2 and game.dump()["phase"] == "countdown"
    assert not bots(game, "bot kick all; wait 2s; map mp_sample")


def test_a_held_bot_stands_still_and_fires_when_told(game):
    before = bots(game, "bot add 2; wait 2s; bot hold on")
    assert [bot["origin"] for bot in bots(game, "wait 25s").values()] == [bot["origin"] for bot in before.values()]
    placed = bots(game, "bot tp 1 -20 -200 20 90 0; bot give 1 usp")[1]
    assert placed["origin"][:2] == [-20, -200] and (placed["yaw"], placed["weapon"]) == (90, "usp_mp")
    assert bots(game, "bot fire 1; bot fire 1; wait 1s")[1]["clip"] == placed["clip"] - 2
    assert bots(game, "bot hold off; wait 1s")[1]["origin"][:2] != [-20, -200]


def test_firing_waits_for_the_countdown_and_for_a_reload(game):
    game.run("set bots 1; map mp_sample; bot hold on; bot give 1 rpg; bot tp 1 -20 -200 20 0 -80")
    loaded = bots(game)[1]
    spent = bots(game, "bot fire 1; bot fire 1")[1]
    assert spent["clip"] + spent["reserve"] == loaded["clip"] + loaded["reserve"] - 2


def test_a_bot_makes_room_for_a_person_and_comes_back(game):
    game.run("bot add 17")
    match = game.session.match
    seat = match.join(name="Guest")
    assert len(bots(game, "wait 2s")) == 16
    assert describe_match(match)["players"][seat]["name"] == "Guest"
    game.session.console.start(match.order(Verb.LEAVE, seat))
    assert len(bots(game, "wait 2s")) == 17


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("bot add 18", "room for 17 more"),
        ("bot add -1", "cannot be negative"),
        ("bot fire 1", "No bot has the ID 1. Add some"),
        ("bot add 2; bot tp 0 0 0 0", "The bots are 1, 2"),
        ("bot kick everybody", "not a number"),
        ("bot add 1; bot give 1 spoon", "spoon"),
        ("set bot_skill 4", "from 1 to 3"),
        ("disconnect; bot add 1", "No map is loaded"),
        ("bot add 1; record bots; wait 1s; stoprecord; demo bots; bot add 1", "no bots of its own"),
    ],
)
def test_a_wrong_command_says_why(game, script, complaint):
    with pytest.raises(Iw4lError, match=complaint):
        game.run(script)


def test_the_flag(sample_cache, tmp_path):
    play("mp_sample", "--cache", sample_cache, "--headless", "--bots", 4, "--cmds", f'dump "{tmp_path}/dump.json"')
    assert sum(player["bot"] for player in json.loads((tmp_path / "dump.json").read_text())["players"]) == 4
