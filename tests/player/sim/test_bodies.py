import msgspec
import numpy as np
import pytest

from iw4l_cache.native.vector import Vec
from iw4l_cache.records.animation import ROTATION_KEY, TRACK, TRANSLATION_KEY, Animation
from iw4l_cache.records.model import HitLocation, Model
from iw4l_cache.records.text import RawFile
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.space import axes_from_angles
from iw4l_cache.store import Store
from iw4l_player.sim.bodies.cues import VALUES, Cue
from iw4l_player.sim.bodies.hit_boxes import meet_body
from iw4l_player.sim.bodies.script import Line, parse_script
from iw4l_player.sim.bodies.stand_in import stand_in_clips, stand_in_model
from iw4l_player.sim.inputs import Button, Verb
from iw4l_player.sim.tables import Condition
from iw4l_player.sim.views.bodies import Bodies
from iw4l_player.sim.views.camera import view_of
from iw4l_player.sim.views.drawn import axes_of
from iw4l_player.sim.views.hands import FirstPerson
from tests.player.sim.yard import ROCKET, Game

SCRIPT = """
DEFINES
set weaponclass small = pistol AND smg   // a comment { with a brace
set movetype upright = all NOT idlecr AND idleprone
ANIMATIONS
STATE ALERT { idle { default { both never } } }
STATE COMBAT
{
    idle
    {
        mounted mg42
        {
            both never
        }
        weaponclass small, weapon_position ads
        {
            both pistol_ads
        }
        /* weaponclass rifle { both never } */
        weaponclass rifle
        {
            both not_in_the_install
        }
        default
        {
            both Ready
        }
    }
    run
    {
        strafing left
        {
            both leftward
        }
    }
}
EVENTS
reload
{
    movetype upright
    {
        torso loading duration 900 blendtime 50 sound click
        torso loading
    }
}
"""
MODELS = (
    "mp_body_us_army_sniper", "mp_body_us_army_assault_a", "mp_body_us_army_lmg", "mp_body_opforce_arab_assault_a",
    "head_us_army_a", "head_opforce_arab_a", "viewhands_us_army", "viewhands_opforce",
)  # fmt: skip


def dressed():
    idle = stand_in_clips()[0]
    clips = [
        msgspec.structs.replace(idle, name=name) for name in ("never", "pistol_ads", "ready", "leftward", "loading")
    ]
    models = [msgspec.structs.replace(stand_in_model(0), name=name) for name in MODELS]
    return Game(assets=[RawFile.of("mp/playeranim.script", SCRIPT), *clips, *stand_in_clips(), *models])


@pytest.mark.parametrize("text", [SCRIPT, SCRIPT.replace("\n", "\r\n").upper(), SCRIPT + "}} { reload {"])
def test_the_script_is_read_however_it_was_saved(text):
    script = parse_script(text)
    assert [item.lines[0].legs for item in script[Cue.IDLE]] == ["pistol_ads", "not_in_the_install", "ready"]
    (reload,) = script[Cue.RELOAD]
    assert reload.lines == (Line("", "loading", 900, 50), Line("", "loading", 0, 0))
    moves = VALUES[Condition.MOVETYPE]
    assert [name for bit, name in enumerate(moves) if not reload.allowed[Condition.MOVETYPE] >> bit & 1] == [
        "idlecr",
        "idleprone",
    ]


def test_each_faction_gets_its_own_body_head_and_hands():
    allies, axis = dressed().world.cast.factions
    assert [model.name for model in allies.rig.models] == ["mp_body_us_army_assault_a", "head_us_army_a"]
    assert [model.name for model in axis.rig.models] == ["mp_body_opforce_arab_assault_a", "head_opforce_arab_a"]
    assert (allies.hands, axis.hands) == ("viewhands_us_army", "viewhands_opforce")


@pytest.mark.parametrize(
    ("weapon", "buttons", "forward", "right", "clip"),
    [
        ("rifle_mp", 0, 0, 0, "ready"),
        ("pistol_mp", Button.AIM, 0, 0, "pistol_ads"),
        ("rifle_mp", 0, 0, -1, "leftward"),
        ("rifle_mp", 0, 1, 0, "pb_combatrun_forward_loop"),
        ("rifle_mp", Button.SPRINT, 1, 0, "pb_combatrun_forward_loop"),
        ("rifle_mp", Button.CROUCH, 0, 0, "pb_crouch_alert"),
        ("rifle_mp", Button.PRONE, -1, 0, "pb_prone_crawl"),
    ],
)
def test_legs_follow_the_script_and_then_the_fallbacks(weapon, buttons, forward, right, clip):
    game = dressed()
    player = game.join(primary=weapon)
    game.hold(player, buttons, forward, right)
    game.run(600)
    assert game.world.cast.clip_names[player.pose.legs.clip] == clip


def test_the_torso_reloads_for_as_long_as_the_hands_do_and_a_corpse_falls():
    game = dressed()
    player, names = game.join(), game.world.cast.clip_names
    game.press(player, Button.ATTACK)
    game.press(player, Button.RELOAD)
    assert [game.run(ms) or names[player.pose.torso.clip] for ms in (1900, 200)] == ["loading", ""]
    game.order(Verb.KILL, player)
    game.run(1000)
    body, _ = Bodies(game.world).pose(game.state, game.state, 1)
    assert body.bones[stand_in_model(0).find_bone("j_head"), 2, 3] < 15


def test_bodies_are_interpolated_and_bend_with_the_aim():
    game = Game()
    player, bodies = game.join((0, 0, 0), yaw=90, pitch=40), Bodies(game.world)
    game.hold(player, forward=1)
    game.run(500)
    before = game.state.copy()
    game.tick()
    (body,) = bodies.pose(before, game.state, 0.25)
    assert body.record is not None and body.origin[1] == pytest.approx(player.origin.y - 0.75 * 190 * 0.017)
    assert bodies.tag(player.id, "j_head")[1] == pytest.approx(axes_from_angles((40, 90, 0)), abs=1e-3)
    assert not bodies.pose(before, game.state, 0.25, skip=player.id)


@pytest.mark.parametrize(("height", "location"), [(67, "HE"), (50, "TORSO"), (12, "LEG"), (75, "NONE")])
def test_a_real_body_is_hit_where_its_bones_say(mod_cache, height, location):
    mod = Store(mod_cache("iw5/shadow_company")).entry().game_scope("iw5")
    body = msgspec.structs.replace(mod.get(Model, "body_shadow_co_assault"), name="mp_body_shadow_co_assault")
    still = Animation(
        "pb_stand_alert", 0, 30.0, (), *(np.zeros(0, row) for row in (TRACK, ROTATION_KEY, TRANSLATION_KEY))
    )
    game = Game(assets=[body, mod.get(Model, "head_shadow_co_b"), still])
    player = game.join((0, 0, 0))
    assert not game.world.cast.stands_in
    found = [
        meet_body(game.world.tables.bodies, player.pose, False, Vec(99, y, height), Vec(-99, y, height)) for y in (0, 6)
    ]
    assert location in HitLocation(min(found)[1]).name


def test_a_real_clip_does_not_carry_the_body_away_from_its_player(mod_cache):
    body = Store(mod_cache("iw5/shadow_company")).entry().game_scope("iw5").get(Model, "body_shadow_co_assault")
    fall = Store(mod_cache("t5/slipgun")).entry().game_scope("t5").get(Animation, "ai_zombie_tesla_death_a")
    renamed = (msgspec.structs.replace(body, name="mp_body_a"), msgspec.structs.replace(fall, name="pb_stand_alert"))
    rig = Game(assets=renamed).world.cast.factions[0].rig
    hips = rig.pose(fall, fall.duration)[rig.find("j_mainroot"), :, 3]
    assert fall.root_translations["value"][-1, 0] > 35
    assert hips == pytest.approx((0, 0, 10), abs=3)


def test_quick_axes_match_the_batched_ones():
    assert axes_of(20, -110, 65) == pytest.approx(axes_from_angles((20, -110, 65)), abs=1e-6)


def test_the_reference_rifle_comes_to_the_eye_and_its_magazine_comes_out(reference):
    game = Game(scope=reference)
    player, hands = game.join((0, 0, 0), primary="g36c_mp"), FirstPerson(game.world)

    def tag(name, ms):
        game.run(ms)
        view = view_of(game.world, game.state, game.state, 1, player.id)
        assert [thing.model for thing in hands.pose(player, game.state.time, view)] == [
            "viewhands_airport",
            "viewmodel_g36c",
        ]
        return (hands.tag(name)[0] - view.origin) @ axes_of(*view.angles).T

    ahead, left, up = tag("tag_flash", 1000)
    assert ahead > 15 and left < -1 and up < 0
    game.hold(player, Button.AIM)
    assert abs(tag("tag_flash", 400)[1]) < 0.5
    game.hold(player)
    game.press(player, Button.ATTACK)
    seated = np.linalg.norm(tag("tag_clip", 1000) - tag("tag_flash", 0))
    game.press(player, Button.RELOAD)
    assert max(np.linalg.norm(tag("tag_clip", 100) - tag("tag_flash", 0)) for _ in range(20)) > seated + 3


def test_a_launcher_shows_its_rocket_until_it_is_fired(reference):
    looks = {"gunModel": "viewmodel_g36c", "rocketModel": "weapon_g36", "startAmmo": 1, "maxAmmo": 1}
    game = Game(scope=reference.plus([Weapon("tube_mp", ROCKET | looks)]))
    player, hands = game.join((48, 0, 8), pitch=-80, primary="tube_mp"), FirstPerson(game.world)
    game.order(Verb.GOD, player, value=1)

    def shown():
        game.run(1500)
        view = view_of(game.world, game.state, game.state, 1, player.id)
        return [thing.model for thing in hands.pose(player, game.state.time, view)]

    assert shown() == ["viewmodel_g36c", "weapon_g36"]
    game.press(player, Button.ATTACK)
    assert shown() == ["viewmodel_g36c"]
