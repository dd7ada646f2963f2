from dataclasses import replace

import numpy as np
import pytest

from iw4l_cache.native.vector import Vec
from iw4l_player.session.classes import Classes
from iw4l_player.sim.inputs import Verb, add_order
from iw4l_player.sim.world import World
from iw4l_player.ui.hud.minimap import SIDE
from iw4l_player.ui.hud.plan import Plan
from iw4l_player.ui.hud.survey import survey
from iw4l_player.ui.theme import ENEMY, FRIEND, MARGIN
from tests.player.ui.conftest import User

MIDDLE = 320, 180
MINIMAP = (MARGIN + SIDE / 2) / 2


def join(user, name):
    match = user.session.match
    seat = match.join(name=name, loadout=Classes(user.session.profile, match.world.arsenal).loadout())
    add_order(match.inputs, Verb.SPAWN, seat)
    user.run("wait 1t")
    return match.state.players[seat]


def put(user, other, ahead, left=0):
    """Beside the user, who then looks along X."""
    match = user.session.match
    add_order(match.inputs, Verb.TELEPORT, other.id, origin=match.player.origin + Vec(ahead, left, 0))
    user.run("look 0 0")


def go_to_site(user, row, short=0):
    x, y, z = user.session.match.world.tables.sites[row].origin
    user.run(f"tp {x - short} {y} {z + 4} 0 0; wait 500ms")


def middles(quads, color):
    return quads["corners"][(quads["color"][:, :3] == color[:3]).all(axis=1)].mean(axis=1)


def on_minimap(quads, color):
    """Offsets from its middle."""
    offsets = middles(quads, color) - MINIMAP
    return offsets[abs(offsets).max(axis=1) < SIDE / 4]


def test_it_shows_in_screenshots_but_not_through_a_free_camera(user):
    shown, hidden = user.pixels("map mp_sample; spawn; wait 1s"), user.pixels("set hud 0")
    changed = (shown != hidden).any(axis=2)
    assert changed[12:100, 12:100].mean() > 0.9 and not changed[120:150].any()
    assert len(user.paint("set hud 1; say hello; camera 0 0 200 0 0")) == 0


def test_the_crosshair_is_as_wide_as_the_spread(user):
    def gap(script):
        offsets = abs(middles(user.paint(script), (255, 255, 255)) - MIDDLE)
        arms = offsets[(offsets[:, 1] < 1) & (offsets[:, 0] < 100), 0]
        return arms.mean() - 2.25 if len(arms) else None

    def expected():
        spread = user.session.match.player.hands.spread
        return pytest.approx(np.tan(np.radians(spread)) / np.tan(np.radians(65 / 2)) * 240, abs=1)

    resting = gap("map mp_sample; spawn; wait 2s")
    assert resting == expected()
    firing = gap("hold +attack; wait 1s")
    assert firing == expected() and firing > resting + 3
    assert gap("release all; hold +speed_throw; wait 1s") is None


def test_a_fight_is_told(user):
    user.run("set mode dom; set time_limit 5; map mp_sample; spawn assault; wait 1s")
    foe = join(user, "Анна")
    go_to_site(user, 1)
    put(user, foe, 100)
    assert {"CARBINE", "30", "4:59", "CAPTURE", "B"} <= set(user.reads())
    user.run("look 0 8; hold +speed_throw; wait 500ms; hold +attack")
    for _ in range(100):
        user.run("wait 1t" if foe.health else "release all")
    assert {"Player", "Анна", "+100", "KILL", str(user.me()["clip"])} <= set(user.reads())
    assert [0, 0] in (middles(user.paint(), ENEMY) - MIDDLE).round().tolist()  # The hit marker.
    assert {"Player captured B", "DEFEND"} <= set(texts := user.reads("wait 11s")) and "Анна" not in texts
    board = user.reads("hold +scores")
    assert board[board.index("Sand Company") :][2:7] == ["Player", "250", "1", "0", "0"]
    assert {"You died", "Respawn"} <= set(user.reads("release all; kill; wait 3s"))


def test_the_minimap_turns_and_keeps_secrets(user):
    user.run("set mode war; map mp_sample; spawn; wait 1s")
    foe, mate = join(user, "Foe"), join(user, "Mate")
    user.run("wait 7s")  # Until their joining has left the feed.
    for player in foe, mate:
        add_order(user.session.match.inputs, Verb.NOCLIP, player.id, value=1)  # Wherever that is.
    put(user, foe, -400)
    put(user, mate, 400)
    quads = user.paint()
    ((right, down),) = on_minimap(quads, FRIEND)
    assert abs(right) < 1 and down < -10 and len(on_minimap(quads, ENEMY)) == 0
    assert "Mate" in user.reads() and "Foe" not in user.reads("look 180 0")
    assert on_minimap(user.paint("look 90 0"), FRIEND)[0] == pytest.approx((-down, 0), abs=2)

    user.session.match.inputs.players[foe.id].buttons = 1
    ((right, down),) = on_minimap(user.paint("wait 1500ms"), ENEMY)
    assert right < -10
    user.session.match.inputs.players[foe.id].buttons = 0
    assert len(on_minimap(user.paint("wait 3s"), ENEMY)) == 0
    assert len(on_minimap(user.paint("give uav; press +streak; wait 2t"), ENEMY)) == 1


def test_the_baked_minimap_lies_as_the_map_does(sample):
    """The sample's picture is lighter where the map is higher, and so is a survey of its collision."""
    world = World(sample)
    plan, places = Plan(world), np.meshgrid(*[np.linspace(-1000, 1000, 64)] * 2)
    columns, rows = (np.array(plan.uv(*places)) * len(plan.pixels)).astype(int)
    tones, heights = plan.pixels[rows, columns, 1], survey(world.tables, np.dstack(places))[..., 1]
    turns = [np.rot90(side, quarter) for side in (heights, heights.T) for quarter in range(4)]
    assert np.argmax([np.corrcoef(tones.ravel(), turn.ravel())[0, 1] for turn in turns]) == 0


def test_wounds_point_at_their_cause_and_a_flash_blinds(user):
    user.run("map mp_sample; spawn; wait 1s; look 0 0; damage 30")
    player = user.session.match.player
    player.hurt_from = Vec(0, 1, 0)
    quads = user.paint()
    arc = quads[(np.ptp(quads["corners"], axis=1) > 140).all(axis=1) & (quads["color"][:, 0] == ENEMY[0])]
    # Its top is to the left.
    assert arc["corners"][0, :2].mean(axis=0) == pytest.approx((320 - 75, 180), abs=1)
    player.blind_until = user.session.match.state.time + 4000
    assert user.pixels()[120:240].min() == 255


def test_a_grenade_at_your_feet_is_pointed_out(user):
    user.run("set mode dom; map mp_sample; spawn assault; wait 1s")
    go_to_site(user, 1)
    before = len(middles(user.paint("look 0 85"), ENEMY))
    assert len(middles(user.paint("press +frag; wait 2s"), ENEMY)) == before + 2


def test_a_round_of_search_and_destroy(user):
    user.run("set mode sd; set score_limit 1; map mp_sample; spawn; wait 1s")
    join(user, "Guard")
    assert {"BOMB", "DESTROY"} <= set(user.reads())
    go_to_site(user, 0)
    go_to_site(user, 1, short=50)
    assert {"Hold to plant the bomb", "F"} <= set(user.reads())
    assert "Planting" in user.reads("hold +activate; wait 1s")
    assert {"Bomb planted at A", "DEFEND", "0:44"} <= set(user.reads("wait 5200ms; god"))
    assert {"VICTORY", "Match won by Sand Company", "Guard"} <= set(user.reads("wait 48s"))
    user.session.match.frame = lambda blend, live=user.session.match.frame: replace(live(blend), live=False)
    assert "MATCH OVER" in user.reads()  # Through a killer's eyes, it would not be the viewer's victory.


def test_any_script_is_drawn_and_pictures_do_not_pile_up(user):
    names = ["Ελένη", "李小龙", "مرحبا", "ก้อง", "😀\u200d🔥", "\u202eevil", "e" + "\u0301" * 30, "\x07"]
    plain = len(user.paint("map mp_sample; spawn; hold +scores"))
    for name in names:
        join(user, name)
    assert len(user.paint()) > plain and set(names[:5]) <= set(user.reads())
    screen = user.session.screen()
    screen.painter.forget_map()
    assert len(screen.renderer.pictures._textures) == 2  # Plain white, and the sheet of glyphs.


def test_a_map_without_a_minimap_or_icons_gets_stand_ins(reference_cache, home):
    with User(reference_cache, size=(640, 360)) as user:
        assert "G36C" in user.reads("map mp_frzl; spawn; give g36c; wait 1s")
        picture = Plan(user.session.match.world).pixels
    assert 0.2 < (picture[..., 3] > 0).mean() < 0.95 and picture[..., 0][picture[..., 3] > 0].std() > 10


def test_frame_times_are_shown_while_asked_for(user):
    for _ in range(3):
        user.paint("set perf 1; wait 1t")
    assert {"frames a second", "frame", "interface"} <= set(user.reads())
    assert user.reads("set perf 0; wait 1t") == []
