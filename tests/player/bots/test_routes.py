"""The simulation is the judge of the navigation: a bot has to get there."""

import numpy as np
import pytest

from iw4l_cache.records.collision import Contents, SurfaceFlags
from iw4l_cache.records.entities import GLASS_PANE, Glass, GlassKind
from iw4l_cache.records.navigation import Way
from iw4l_player.bots.chart import Mark
from iw4l_player.sim.events import Kind
from iw4l_player.sim.inputs import Verb
from tests.player.bots.grounds import EAST, EDGE, ground, terrace, wall
from tests.player.bots.skirmish import Skirmish
from tests.player.sim.yard import box, entity, slanted_wall

NEAR = 64
LADDER = box((96, 37, 0), (100, 57, 300), flags=SurfaceFlags.LADDER)
STAIRS = [terrace(8 * step, 12 * step) for step in range(1, 17)]
COURSES = {
    "narrow door": (wall(203, 241), 0, 0),
    "slanted door": (slanted_wall(40, 40), 0, 0),
    "tunnel": (wall(100, 148, lintel=52), 0, 0),
    "window": (wall(100, 164, sill=44, lintel=100), 0, 0),
    "stairs": (STAIRS, 0, 128),
    "jump": ([terrace(34)], 0, 34),
    "mantle": ([terrace(55)], 0, 55),
    "drop": ([terrace(50, -EDGE, 0)], 50, 0),
    "ladder": ([terrace(300), LADDER], 0, 300),
    "leap": ([terrace(400, -EDGE, -40), terrace(400, 40)], 400, 400),
}


@pytest.mark.parametrize("course", COURSES)
def test_a_bot_gets_there_and_back_unhurt(course):
    boxes, west, east = COURSES[course]
    game = Skirmish(ground(*boxes, spawn=(-300, 0, west + 4)), bots=1)
    for goal in (300, 0, east), (-300, 0, west):
        assert game.goes_to(goal) < NEAR
    assert game.state.players[0].hurt_at < 0 and not game.squad.crew.tolls.rows.any()


def test_a_pane_in_the_way_is_broken():
    outline = np.array([(-32, -40), (32, -40), (32, 40), (-32, 40)], np.float32)
    pane = np.array([((0, 32, 40), (0.5, 0.5, 0.5, 0.5), (0, 0), 0, 4, 0)], GLASS_PANE)
    glass = Glass("yard", (GlassKind("", "", 1.0, (0, 0), (0, 0)),), pane, outline)
    brush = box((-1, 0, 0), (1, 64, 80), "glass", contents=Contents.GLASS, glass=0)
    game = Skirmish(ground(*wall(0, 64, lintel=80), brush, assets=[glass]), bots=1)
    assert game.goes_to(EAST) < NEAR
    assert len(game.events(Kind.GLASS, 1)) == 1


@pytest.mark.parametrize(("mode", "detour"), [("dm", False), ("war", True)])
def test_a_modes_object_closes_the_way_in_that_mode_alone(mode, detour):
    crate = box((-8, -EDGE, 0), (8, 300, 100), submodel=1)
    placed = entity("script_brushmodel", model="*1", script_gameobjectname="war")
    game = Skirmish(ground(crate, entities=[placed]), mode, bots=1)
    assert game.goes_to(EAST) < NEAR
    assert (np.nanmax(game.tracks[..., 1]) > 300) == detour
    assert not game.squad.crew.tolls.rows.any()


def test_bots_keep_out_of_what_hurts_even_while_they_fight():
    fire = entity("trigger_hurt", (0, 0, 0), radius=150, height=100, dmg=1)
    spawns = [entity("mp_dm_spawn", (x, y, 4)) for x in (-330, 330) for y in (-330, 330)]
    game = Skirmish(ground(entities=[fire, *spawns]), bots=2, skill=1).run(120)
    assert len(game.events(Kind.KILL)) > 5
    assert np.nanmin(np.linalg.norm(game.tracks[..., :2], axis=2)) > 150


def test_a_pit_with_no_way_out_is_not_entered():
    game = Skirmish(ground(terrace(100, -EDGE, 0), spawn=(-300, 0, 104)), bots=1)
    chart = game.squad.crew.chart
    assert (chart.links.rows["way"] == Way.DROP).any()
    assert chart.spots.rows[chart.marks.rows & Mark.HOME > 0, 2].min() > 99
    game.goes_to((100, 0, 0))
    assert np.nanmin(game.run(60).tracks[..., 2]) > 99


def test_a_bot_that_is_shut_in_gives_up_after_a_while():
    game = Skirmish(
        ground(terrace(200, 200, 360), box((360, -EDGE, 0), (EDGE, -20, 200)), box((360, 20, 0), (EDGE, EDGE, 200))),
        bots=1,
    )
    game.order(Verb.TELEPORT, 0, origin=(380, 0, 1))
    assert game.run(15).state.players[0].deaths == 0
    assert game.run(10).state.players[0].deaths == 1


def test_two_bots_pass_each_other_in_a_door():
    game = Skirmish(ground(*wall(0, 40)), "war", bots=3)
    game.order(Verb.LEAVE, 1)
    for seat, x in (0, -100), (2, 100):
        game.order(Verb.TELEPORT, seat, origin=(x, 20, 0.2))
    for seat, x in (0, 200), (2, -200):
        game.send(seat, (x, 20, 0))
    tracks = game.run(8).tracks
    assert tracks[:, 0, 0].max() > 100 and tracks[:, 2, 0].min() < -100


@pytest.mark.parametrize("name", ["reference", "sample"])
def test_the_links_of_real_maps_can_be_taken(name, request):
    game = Skirmish(request.getfixturevalue(name), bots=1, time_limit=0)
    # No teleport into a pane.
    game.state.scenery.removed.rows[game.world.tables.first_pane // 8 + 1 :] = 0xFF
    chart, luck = game.squad.crew.chart, np.random.default_rng(0)
    for way in Way.WALK, Way.CROUCH, Way.DROP, Way.JUMP, Way.MANTLE, Way.LADDER:
        links = luck.permutation(np.flatnonzero((chart.links.rows["way"] == way) & (chart.costs.rows > 0)))[:60]
        assert np.mean([game.takes(int(link)) for link in links]) >= 0.85, way
