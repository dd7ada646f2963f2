import numpy as np
import pytest

from iw4l_cache.errors import MissingAssetError
from iw4l_cache.records.collision import SURFACE_TYPES
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.scope import Scope
from iw4l_player.sim.events import Impact, Kind
from iw4l_player.sim.inputs import Button, Verb
from iw4l_player.sim.state import held_slot
from iw4l_player.sim.terms import Action, Cause, SlotName, Status, Team
from iw4l_player.sim.weapons.arsenal import Arsenal
from iw4l_player.sim.weapons.definitions import spec_of
from iw4l_player.sim.weapons.spec import Fires
from tests.player.sim.yard import GUN, Game, box, yard_scope

CHEST, HEAD = 50, 65


def armed(primary, *boxes, **carried):
    game = Game(*boxes)
    return game, game.join((0, 0, 0), primary=primary, **carried)


def duel(primary, distance, *boxes, height=CHEST, **carried):
    game, shooter = armed(primary, *boxes, **carried)
    target = game.join((distance, 0, 0), yaw=180)
    game.aim(shooter, (distance, 0, height))
    return game, shooter, target


@pytest.mark.parametrize(("weapon", "shots"), [("rifle_mp", 25), ("burst_mp", 3), ("pistol_mp", 1), ("bolt_mp", 1)])
def test_shots_from_one_long_pull(weapon, shots):
    game, player = armed(weapon)
    game.hold(player, Button.ATTACK)
    game.run(1990)
    assert len(game.heard(Kind.FIRE)) == shots


def test_a_bolt_is_worked_between_shots():
    game, player = armed("bolt_mp")
    for _ in range(60):
        game.press(player, Button.ATTACK)
    first, second = game.heard(Kind.FIRE)[:2]
    assert (second.tick - first.tick) * 17 == pytest.approx(80 + 900, abs=50)


def test_an_empty_magazine_reloads_by_itself_and_the_last_one_does_not():
    game, player = armed("rifle_mp")
    game.hold(player, Button.ATTACK)
    game.run(2500)
    assert (held_slot(player).clip, player.hands.action) == (0, Action.RELOAD_EMPTY)
    game.run(1200)
    assert (held_slot(player).clip, held_slot(player).reserve) == (30, 30)
    game.run(10_000)
    assert len(game.heard(Kind.FIRE)) == 90 and game.heard(Kind.DRY_FIRE)


@pytest.mark.parametrize(("perk", "ms"), [("", 2000), ("fastreload", 1000)])
def test_a_reload_takes_its_time_and_keeps_the_rounds_left(perk, ms):
    game, player = armed("rifle_mp", perks=(perk, "", ""))
    game.press(player, Button.ATTACK)
    game.press(player, Button.RELOAD)
    game.run(ms - 50)
    assert player.hands.action == Action.RELOAD
    game.run(50)
    assert (player.hands.action, held_slot(player).clip, held_slot(player).reserve) == (Action.READY, 30, 59)


def test_shells_go_in_one_by_one_until_the_trigger_is_pulled():
    game, player = armed("shotgun_mp")
    held_slot(player).clip = 0
    assert [game.run(510) or held_slot(player).clip for _ in range(3)] == [0, 1, 2]
    game.hold(player, Button.ATTACK)
    game.run(400)
    assert held_slot(player).clip == 1 and len(game.heard(Kind.IMPACT)) == 8


def test_switching_drops_one_gun_and_raises_the_other():
    game, player = armed("rifle_gl_mp", secondary="pistol_mp")
    for button, name in ((Button.UNDERBARREL, "gl_mp"), (Button.SWITCH, "pistol_mp"), (Button.SWITCH, "rifle_gl_mp")):
        game.press(player, button)
        game.run(1100)
        assert (game.world.arsenal.name(held_slot(player).weapon), player.hands.action) == (name, Action.READY)


def test_an_akimbo_pair_has_two_triggers():
    game, player = armed("pistol_akimbo_mp")
    for button in Button.AIM, Button.AIM, Button.ATTACK:
        game.press(player, button)
        game.run(100)
    assert (held_slot(player).clip, held_slot(player).left_clip, player.hands.aim) == (11, 10, 0)


def test_sprinting_keeps_the_gun_down_until_it_is_raised_again():
    game, player = armed("rifle_mp")
    game.hold(player, Button.SPRINT, forward=1)
    game.run(1000)
    game.hold(player, Button.SPRINT | Button.ATTACK, forward=1)
    game.run(280)
    assert not game.heard(Kind.FIRE)
    game.run(60)
    assert game.heard(Kind.FIRE)


def test_spread_grows_with_fire_and_vanishes_down_the_sights_and_recoil_returns():
    game, player = armed("wild_mp", box((1000, -900, 0), (1100, 900, 900)))
    game.run(500)
    assert player.hands.spread == 3
    game.hold(player, Button.ATTACK)
    game.run(1500)
    assert player.hands.spread > 6 and player.hands.kick.x < -1
    sideways = np.degrees([event.origin.y / 1000 for event in game.heard(Kind.IMPACT) if event.origin.x > 999])
    assert 2 < np.abs(sideways).max() < 7.1
    game.hold(player, Button.AIM)
    game.run(1500)
    assert (player.hands.aim, player.hands.spread, player.hands.kick) == (1, 0, (0, 0, 0))


def test_a_scope_sways_unless_the_breath_is_held():
    game, player = armed("bolt_mp")
    game.hold(player, Button.AIM)
    assert max(game.tick() or abs(player.hands.sway.x) for _ in range(300)) > 0.3
    game.hold(player, Button.AIM | Button.SPRINT)
    game.run(2000)
    assert player.hands.sway == (0, 0, 0)


@pytest.mark.parametrize(
    ("distance", "height", "perk", "damage"),
    [
        (200, CHEST, "", 30),
        (1005, CHEST, "", 25),
        (2000, CHEST, "", 20),
        (200, HEAD, "", 45),
        (200, 75, "", 0),
        (200, CHEST, "bulletdamage", 42),
    ],
)
def test_damage_by_range_and_hit_location(distance, height, perk, damage):
    game, shooter, target = duel("rifle_mp", distance, height=height, perks=("", perk, ""))
    game.press(shooter, Button.ATTACK)
    assert 100 - target.health == damage


def test_damage_falls_to_nothing_if_the_definition_says_so():
    fields = {key: value for key, value in GUN.items() if key != "minDamage"}  # Zeros are left out.
    game = Game(assets=[Weapon("weak_mp", fields)])
    shooter, target = game.join((0, 0, 0), primary="weak_mp"), game.join((1000, 0, 0))
    game.aim(shooter, (1000, 0, CHEST))
    game.press(shooter, Button.ATTACK)
    assert 100 - target.health == 15


def test_hit_boxes_follow_the_animation():
    game, shooter, target = duel("pistol_mp", 200, height=HEAD)
    game.hold(target, Button.CROUCH)
    game.run(500)
    game.press(shooter, Button.ATTACK)
    assert target.health == 100
    game.aim(shooter, (200, 0, HEAD - 19))
    game.run(100)
    game.press(shooter, Button.ATTACK)
    assert game.heard(Kind.HURT)[0].detail == Cause.HEADSHOT


@pytest.mark.parametrize(("lag", "hits"), [(0, False), (15, True), (200, False)])
def test_a_shot_is_judged_against_what_the_shooter_saw(lag, hits):
    game, shooter, target = duel("pistol_mp", 300)
    game.hold(target, right=1)
    game.run(1000)
    game.aim(shooter, (300, target.origin.y, CHEST))
    seen = game.state.tick
    game.run(17 * (lag or 15))
    game.inputs.players[shooter.id].seen_tick = seen if lag else 0
    game.press(shooter, Button.ATTACK)
    assert (target.health < 100) == hits


@pytest.mark.parametrize(
    ("weapon", "surface", "thickness", "damage"),
    [
        ("rifle_mp", "wood", 8, 21),
        ("rifle_mp", "wood", 30, 0),
        ("rifle_mp", "concrete", 12, 0),
        ("pistol_mp", "wood", 2, 0),
    ],
)
def test_penetration(weapon, surface, thickness, damage):
    game, shooter, target = duel(weapon, 200, box((100, -99, 0), (100 + thickness, 99, 99), surface))
    game.press(shooter, Button.ATTACK)
    assert 100 - target.health == damage
    assert [event.detail for event in game.heard(Kind.IMPACT)][1:2] == [Impact.EXIT] * bool(damage)


@pytest.mark.parametrize(("yaw", "height", "hurts"), [(180, CHEST, False), (180, 10, True), (0, CHEST, True)])
def test_a_riot_shield_covers_the_front_above_the_shins(yaw, height, hurts):
    game = Game(assets=[Weapon("riotshield_mp", {"weaponType": "riotshield"})])
    shooter, target = game.join((0, 0, 0)), game.join((200, 4, 0), yaw, primary="riotshield_mp")
    game.aim(shooter, (200, 0, height))
    game.press(shooter, Button.ATTACK)
    assert (target.health < 100) == hurts and held_slot(target).clip == 0
    assert SURFACE_TYPES[game.heard(Kind.IMPACT)[0].surface] == ("flesh" if hurts else "riotshield")


def test_a_pair_and_an_empty_magazine_have_timers_of_their_own_where_a_definition_gives_them():
    fields = GUN | {"fireTimeAkimbo": 430, "reloadEmptyAddTime": 2200}
    single, pair = (spec_of(Weapon(name, fields)) for name in ("gun_mp", "gun_mp_akimbo"))
    assert (single.fire_time, pair.fire_time, pair.times[Action.RELOAD]) == (80, 430, 2000)
    assert [single.effect_times[action] for action in (Action.RELOAD, Action.RELOAD_EMPTY)] == [1200, 2200]


def test_team_mates_take_no_damage():
    game = Game(mode="war")
    shooter, friend = game.join((0, 0, 0), team=Team.AXIS), game.join((100, 0, 0), team=Team.AXIS)
    game.press(shooter, Button.ATTACK)
    assert game.heard(Kind.IMPACT)[0].other == friend.id and friend.health == 100


@pytest.mark.parametrize(
    ("distance", "perk", "kills"), [(60, "", True), (100, "", False), (100, "extendedmelee", True)]
)
def test_the_knife(distance, perk, kills):
    game, player, target = duel("rifle_mp", distance, perks=("", "", perk))
    game.press(player, Button.MELEE)
    game.run(200)
    assert (target.status == Status.DEAD) == kills


def test_a_rocket_splashes_by_distance_but_not_through_walls():
    game, shooter = armed("rpg_mp", box((1000, -30, 0), (1010, 30, 200)), box((700, -80, 0), (1100, -70, 200)))
    near, far, sheltered = (game.join((990, y, 0)) for y in (100, 250, -100))
    game.press(shooter, Button.ATTACK)
    game.run(800)
    assert game.heard(Kind.EXPLOSION)[0].origin.x == pytest.approx(1000, abs=0.2)
    assert (near.status, far.health, sheltered.health, shooter.kills) == (Status.DEAD, pytest.approx(41, abs=1), 100, 1)


@pytest.mark.parametrize(("distance", "explodes"), [(200, False), (600, True)])
def test_a_launched_grenade_needs_room_to_arm(distance, explodes):
    game, player = armed("gl_mp", box((distance, -99, 0), (distance + 9, 99, 999)))
    game.press(player, Button.ATTACK)
    game.run(5000)
    assert len(game.heard(Kind.EXPLOSION)) == explodes


@pytest.mark.parametrize("held_ms", [17, 1500, 5000])
def test_a_frag_goes_off_three_seconds_after_the_pin_however_long_it_is_held(held_ms):
    game, player = armed("rifle_mp", lethal="frag_grenade_mp")
    game.hold(player, Button.LETHAL)
    start = game.state.tick
    game.run(held_ms)
    game.hold(player)
    game.run(4000)
    (explosion,) = game.heard(Kind.EXPLOSION)
    assert (explosion.tick - start) * 17 == pytest.approx(3300, abs=40)
    assert (player.status == Status.DEAD) == (held_ms == 5000)
    assert bool(game.heard(Kind.BOUNCE)) == (held_ms < 5000)


def test_a_grenade_in_a_dead_hand_still_goes_off():
    game, player = armed("rifle_mp", lethal="frag_grenade_mp")
    game.hold(player, Button.LETHAL)
    game.run(1000)
    game.order(Verb.KILL, player)
    game.run(2400)
    assert [event.origin.z < 5 for event in game.heard(Kind.EXPLOSION)] == [True]


def test_semtex_travels_with_whoever_it_hits():
    game, thrower, target = duel("rifle_mp", 150, height=70, lethal="semtex_mp")
    game.press(thrower, Button.LETHAL)
    game.run(800)
    game.hold(target, forward=-1)
    game.run(2000)
    assert game.heard(Kind.EXPLOSION)[0].origin.x > 330
    assert (target.status, thrower.health) == (Status.DEAD, 100)


def test_a_thrown_knife_kills_and_can_be_fetched():
    game, thrower, target = duel("rifle_mp", 150, lethal="throwingknife_mp")
    knives = thrower.hands.slots[SlotName.LETHAL]
    game.press(thrower, Button.LETHAL)
    game.run(1500)
    assert (target.status, knives.clip) == (Status.DEAD, 0)
    game.hold(thrower, forward=1)
    game.run(1000)
    assert knives.clip == 1


def test_a_claymore_waits_for_an_enemy_in_front_of_it():
    game, owner = armed("rifle_mp", lethal="claymore_mp")
    game.press(owner, Button.LETHAL)
    game.run(1500)
    game.teleport(owner, (-900, 0, 0))
    enemy = game.join((-80, 0, 0))
    game.run(2000)
    assert enemy.health == 100
    game.teleport(enemy, (120, 0, 0))
    game.run(900)
    assert (enemy.status, owner.kills) == (Status.DEAD, 1)


def test_a_charge_waits_for_its_detonator():
    game, player = armed("rifle_mp", lethal="c4_mp")
    for explosions in 0, 1:
        game.press(player, Button.LETHAL)
        game.run(6000)
        assert len(game.heard(Kind.EXPLOSION)) == explosions


def test_a_flash_blinds_those_who_face_it_longest():
    game, thrower = armed("rifle_mp", tactical="flash_grenade_mp")
    facing, turned = game.join((500, 100, 0), yaw=210), game.join((500, -100, 0), yaw=0)
    game.press(thrower, Button.TACTICAL)
    game.run(1500)
    assert facing.blind_until - 1500 > turned.blind_until > game.state.time


def test_a_stun_slows_and_smoke_lingers():
    game, thrower, target = duel("rifle_mp", 500, tactical="concussion_grenade_mp")
    game.press(thrower, Button.TACTICAL)
    game.run(1500)
    game.hold(target, forward=1)
    game.run(1000)
    assert target.velocity.x == pytest.approx(-76)
    game.give(thrower, "smoke_grenade_mp")
    game.press(thrower, Button.TACTICAL)
    game.run(8000)
    assert (game.state.clouds.rows["until"] > game.state.time).sum() == 1


def test_a_dropped_gun_is_swapped_for_the_one_in_hand():
    game, player = armed("rifle_mp", secondary="pistol_mp")
    victim = game.join((40, 0, 0), yaw=180, primary="bolt_mp")
    held_slot(victim).clip = 2
    game.press(player, Button.MELEE)
    game.run(1500)
    assert player.hint_weapon == game.world.arsenal.number("bolt_mp")
    game.press(player, Button.USE)
    assert (held_slot(player).weapon, held_slot(player).clip) == (game.world.arsenal.number("bolt"), 2)
    assert set(game.state.pickups.rows["slot"]["weapon"]) == {0, game.world.arsenal.number("rifle_mp")}


def test_weapons_of_other_games_have_numbers_that_do_not_depend_on_the_asking():
    mod = Scope.of([Weapon("AUG_mp", GUN)], "t5")
    other = Scope.of([Weapon("ak47_mp", GUN | {"clipSize": 7}), Weapon("aug_mp", GUN)], "t5")
    first, second = (Arsenal(yard_scope(), lambda game: [mod, other] * (game == "t5")) for _ in range(2))
    assert second.scope(second.number("t5:aug_mp")) is mod
    number = first.number("T5:weapon/AK47_mp")
    assert (second.name(number), second.spec(number).clip_size, second.scope(number)) == ("t5:weapon/ak47_mp", 7, other)
    with pytest.raises(MissingAssetError, match="Did you mean rifle_mp"):
        first.number("rifel_mp")
    with pytest.raises(MissingAssetError, match="that game is not in this cache"):
        first.number("iw5:weapon/iw5_m4_mp")


@pytest.mark.parametrize("number", [-1e30, 0, 1e30])
def test_absurd_definitions_are_brought_into_range(number):
    fields = {key: number if isinstance(value, int | float) else value for key, value in GUN.items()}
    spec = spec_of(Weapon("odd_mp", fields))
    assert spec.fires == Fires.BULLETS and spec.clip_size > 0 and spec.fire_time > 0


def test_the_reference_rifle_fires_at_its_own_rate(reference, truth):
    game, expected = Game(scope=reference), truth["weapons"]["g36c_mp"]
    player = game.join(primary="g36c_mp")
    game.run(600)
    game.hold(player, Button.ATTACK)
    game.run(3000)
    shots = game.heard(Kind.FIRE)
    assert len(shots) == expected["clipSize"]
    assert (shots[-1].tick - shots[0].tick) * 0.017 == pytest.approx(29 * expected["fireTime"], abs=0.017)
