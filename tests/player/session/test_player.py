"""The commands for the user's own player, with odd but innocent arguments."""

import pytest

from iw4l_cache.errors import Iw4lError
from tests.player.sessions import Driver


@pytest.fixture
def game(sample_cache):
    with Driver(sample_cache) as driver:
        driver.run("map mp_sample")
        yield driver


def test_the_dead_come_back_for_a_teleport_or_a_gift(game):
    assert game.me("kill; tp -20 -200 20")["origin"][:2] == [-20, -200]
    me = game.me("kill; give usp")
    assert (me["alive"], me["weapon"], me["deaths"]) == (True, "usp_mp", 2)
    assert not game.me("kill; damage 5; kill")["alive"]


def test_a_teleport_looks_no_farther_down_than_a_player_can(game):
    me = game.me("tp -20 -200 20 450 1e9")
    assert (me["yaw"], me["pitch"]) == pytest.approx((90, 85), abs=0.01)


def test_an_order_does_not_wait_for_a_match_that_is_gone(game):
    console = game.session.console
    console.start(console.script("give usp"))
    game.run("disconnect")
    assert console.idle


def test_the_dump_names_the_objectives(game):
    found = game.dump("set mode sd; map mp_sample")["objectives"]
    assert [(each["kind"], each["label"]) for each in found] == [("bomb", None), ("target", "A"), ("target", "B")]


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("tp nan 0 0", "out of range"),
        ("tp 0 0 1e6", "No map reaches beyond"),
        ("tp 1 2", "Usage: tp X Y Z"),
        ('give ""', "No weapon ''"),
        ("give m44_mp", "Did you mean m4_mp"),
        ("give t5:weapon/ak47_mp", "that game is not in this cache"),
        ("damage -5", "cannot be negative"),
        ("class heavy primary", "Usage: class"),
        ("spawn asault", "Did you mean assault"),
    ],
)
def test_a_wrong_command_says_why(game, script, complaint):
    with pytest.raises(Iw4lError, match=complaint):
        game.run(script)
