import pytest

from iw4l_cache.errors import Iw4lError
from iw4l_cache.records.collision import SurfaceFlags
from iw4l_player.sim.events import Deed, Kind
from iw4l_player.sim.inputs import Button, Verb, add_order
from iw4l_player.sim.rules.classes import PlayerClass, default_classes, loadout_of
from iw4l_player.sim.state import held_slot, name_of
from iw4l_player.sim.terms import NOBODY, Perk, Phase, Standing, Status, Streak, Team
from iw4l_player.sim.world import World
from tests.player.sim.yard import Game, box, entity, yard_scope

FLAGS = [
    entity(
        "trigger_radius",
        (x, 0, 0),
        targetname="flag_primary",
        script_label=label,
        radius=100,
        script_gameobjectname="dom",
    )
    for x, label in ((1000, "_b"), (0, "_a"))
]
BOMBING = [
    entity("mp_sd_spawn_attacker", (-2000, 0, 0)),
    entity("mp_sd_spawn_defender", (2000, 0, 0)),
    entity("script_model", (-1000, 0, 0), targetname="sd_bomb", script_gameobjectname="sd"),
    entity("trigger_radius", (500, 0, 0), targetname="bombzone", script_gameobjectname="bombzone"),
]


def slay(game, killer, victim):
    if victim.status != Status.ALIVE:
        game.order(Verb.SPAWN, victim)
    game.teleport(killer, (0, 2000, 0))
    game.teleport(victim, (50, 2000, 0))
    game.press(killer, Button.MELEE)
    game.run(900)


def test_the_countdown_holds_players_still_until_it_ends_or_is_cut_short():
    for cut_short in False, True:
        game = Game(rules={"countdown": 3000})
        player = game.join((0, 0, 0))
        game.hold(player, Button.ATTACK, forward=1)
        game.run(1000)
        assert (player.origin.x, held_slot(player).clip) == (0, 30)
        game.order(Verb.START_MATCH, player) if cut_short else game.run(2000)
        game.run(200)
        assert game.state.match.phase == Phase.PLAYING and player.origin.x > 10


def test_a_free_for_all_ends_at_the_score_limit_and_then_asks_for_the_next_map():
    game = Game(rules={"score_limit": 100})
    winner, loser = game.join(), game.join()
    for phase in Phase.PLAYING, Phase.MATCH_OVER:
        slay(game, winner, loser)
        assert game.state.match.phase == phase
    assert (game.state.match.winner, winner.kills, winner.score, loser.deaths) == (winner.id, 2, 100, 2)
    game.run(12_000)
    assert game.state.match.phase == Phase.FINISHED


def test_teams_are_balanced_share_points_and_win_on_time():
    game = Game(mode="war", rules={"time_limit": 5000})
    killer, victim, helper = game.join(), game.join((100, 0, 0)), game.join((0, 0, 0))
    assert [player.team for player in (killer, victim, helper)] == [Team.ALLIES, Team.AXIS, Team.ALLIES]
    game.press(helper, Button.ATTACK)
    slay(game, killer, victim)
    game.run(4000)
    assert (list(game.state.match.scores), helper.assists) == ([0, 100, 0], 1)
    assert (game.state.match.phase, game.state.match.winning_team) == (Phase.MATCH_OVER, Team.ALLIES)


def test_health_returns_after_five_seconds_and_god_takes_no_damage():
    game = Game()
    player = game.join()
    game.order(Verb.DAMAGE, player, value=80)
    assert [game.run(ms) or player.health for ms in (4900, 200, 600)] == [20, pytest.approx(38, abs=6), 100]
    game.order(Verb.GOD, player, value=1)
    game.order(Verb.DAMAGE, player, value=500)
    assert player.health == 100


@pytest.mark.parametrize(("buttons", "ms"), [(0, 7500), (Button.USE, 2000)])
def test_the_dead_leave_a_corpse_and_come_back(buttons, ms):
    game = Game()
    player = game.join((0, 0, 100))
    game.order(Verb.KILL, player)
    game.hold(player, buttons)
    assert [game.run(wait) or player.status for wait in (ms - 50, 100)] == [Status.DEAD, Status.ALIVE]
    assert game.state.corpses[0].present and game.state.corpses[0].pose.origin.z < 1


@pytest.mark.parametrize("seed", range(4))
def test_a_spawn_is_chosen_out_of_the_enemys_sight(seed):
    points = [entity("mp_dm_spawn", origin) for origin in ((300, 0, 0), (0, 1200, 0), (-1000, 0, 0))]
    game = Game(box((-500, -200, 0), (-490, 200, 200)), entities=points, seed=seed)
    game.join((0, 0, 0))
    assert game.join().origin.x == -1000


def test_spawn_points_inside_a_crate_or_a_hurt_volume_are_passed_over():
    points = [entity("mp_dm_spawn", (x, 0, 0)) for x in (200, 2000, -2000)]
    fire = entity("trigger_hurt", (-2000, 0, 0), radius=99, dmg=1)
    game = Game(box((1900, -99, 0), (2100, 99, 99)), entities=[*points, fire])
    game.join((0, 0, 0))
    assert game.join().origin.x == 200


@pytest.mark.parametrize("depth", [0, 0.3, 6])
def test_a_spawn_point_that_is_sunk_in_terrain_does_not_lead_to_the_floor_below(depth):
    hill = [(-900, -900, 100), (0, 900, 100), (900, -900, 100)]
    player = Game(terrain=hill, entities=[entity("mp_dm_spawn", (0, 0, 100 - depth))]).join()
    assert player.origin == pytest.approx((0, 0, 100.125), abs=0.01)


def test_without_a_usable_spawn_point_players_enter_at_the_camera():
    places = [entity("mp_dm_spawn", (1e39, 0, 0)), entity("mp_global_intermission", (50, 60, 70))]
    game = Game(entities=places)
    assert game.join().origin == pytest.approx((50, 60, 0.125), abs=0.01)
    assert game.world.warnings == ["The map 'yard' has no spawn points, so players enter at its camera."]


def test_a_crowd_shares_one_spawn_point_without_overlapping():
    game = Game()
    places = [game.join().origin for _ in range(18)]
    gaps = [max(abs(a.x - b.x), abs(a.y - b.y)) for index, a in enumerate(places) for b in places[:index]]
    assert min(gaps) > 30


@pytest.mark.parametrize(("mode", "solid"), [("dm", False), ("sd", True)])
def test_objects_of_other_modes_are_neither_solid_nor_placed(mode, solid):
    crate = entity("script_brushmodel", (100, 0, 0), model="*1", script_gameobjectname="bombzone sab")
    game = Game(box((0, -99, 0), (50, 99, 99), submodel=1), mode=mode, entities=[crate, *BOMBING])
    player = game.join((0, 0, 0))
    game.hold(player, forward=1)
    game.run(1500)
    assert (player.origin.x < 100) == bool(game.world.layout.placed) == solid


def test_a_mode_that_the_map_or_the_program_lacks_is_refused():
    with pytest.raises(Iw4lError, match="no objectives for Domination"):
        World(yard_scope(), "dom")
    with pytest.raises(Iw4lError, match="Did you mean dom"):
        World(yard_scope(), "domi")


def test_flags_are_taken_contested_and_scored():
    game = Game(mode="dom", entities=FLAGS)
    ally, enemy, flag = game.join((0, 0, 0)), game.join((500, 0, 0)), game.state.objectives[0]
    assert [chr(site.label) for site in game.world.tables.sites] == ["A", "B"]
    assert [game.run(ms) or flag.owner for ms in (9500, 500)] == [Team.NONE, Team.ALLIES]
    game.teleport(enemy, (50, 0, 0))
    game.run(15_000)
    assert (flag.standing, flag.owner, game.state.match.scores[Team.ALLIES]) == (Standing.CONTESTED, Team.ALLIES, 3)
    game.teleport(ally, (500, 0, 0))
    game.run(10_100)
    assert (flag.owner, enemy.score, len(game.heard(Kind.OBJECTIVE))) == (Team.AXIS, 150, 2)


def planted():
    game = Game(mode="sd", entities=BOMBING)
    attacker, defender = game.join(), game.join()
    assert (attacker.origin.x, defender.origin.x) == (-2000, 2000)
    game.teleport(attacker, (-1000, 0, 0))
    game.teleport(attacker, (500, 0, 0))
    game.hold(attacker, Button.USE)
    game.run(5100)
    assert game.state.objectives[0].standing == Standing.PLANTED
    return game, attacker, defender


def test_a_planted_bomb_wins_the_round_even_after_its_planter_dies():
    game, attacker, defender = planted()
    game.order(Verb.KILL, attacker)
    game.teleport(defender, (600, 0, 0))
    game.run(44_000)
    assert (game.state.match.phase, attacker.status) == (Phase.PLAYING, Status.DEAD)
    game.run(1200)
    assert (game.state.match.winning_team, defender.status) == (Team.ALLIES, Status.DEAD)
    game.run(6000)
    assert (game.state.match.round, attacker.status, game.state.objectives[0].origin.x) == (2, Status.ALIVE, -1000)


def test_defusing_takes_five_unbroken_seconds():
    game, _, defender = planted()
    game.teleport(defender, (540, 0, 0))
    for ms, winner in (4000, Team.NONE), (4000, Team.NONE), (5100, Team.AXIS):
        game.hold(defender, Button.USE)
        game.run(ms)
        game.hold(defender)
        game.tick()
        assert game.state.match.winning_team == winner
    assert [event.detail for event in game.heard(Kind.OBJECTIVE)] == [Deed.TAKE_BOMB, Deed.PLANT, Deed.DEFUSE]


def test_a_snapshot_without_attackers_scores_for_a_team_that_exists():
    game = Game(mode="sd", entities=BOMBING, rules={"time_limit": 100})
    game.state.match.attackers = Team.NONE
    game.run(200)
    assert (game.state.match.winning_team, sum(game.state.match.scores)) == (Team.AXIS, 1)


def test_sides_change_after_three_rounds_and_four_win_the_match():
    game = Game(mode="sd", entities=BOMBING)
    ally, enemy = game.join(), game.join()
    starts = []
    for _ in range(4):
        starts.append(ally.origin.x)
        game.order(Verb.KILL, enemy)
        game.run(6100)
    assert starts == [-2000, -2000, -2000, 2000]
    assert (game.state.match.phase, game.state.match.winning_team) == (Phase.MATCH_OVER, Team.ALLIES)


@pytest.mark.parametrize(("perk", "kills"), [("", 3), ("hardline", 2)])
def test_kills_in_one_life_earn_a_uav(perk, kills):
    game = Game()
    killer, victim = game.join(perks=("", perk, "")), game.join()
    assert [slay(game, killer, victim) or killer.streaks for _ in range(kills)][-2:] == [0, 1]
    game.press(killer, Button.STREAK)
    assert (killer.radar_until > game.state.time, victim.radar_until, killer.streaks) == (True, 0, 0)


@pytest.mark.parametrize("streak", [Streak.PREDATOR, Streak.AIRSTRIKE])
def test_streaks_strike_from_under_the_sky(streak):
    game = Game(box((-4000, -4000, 1000), (4000, 4000, 1064), flags=SurfaceFlags.SKY))
    caller, target = game.join((0, 0, 0)), game.join((1000, 0, 0))
    game.order(Verb.GIVE_STREAK, caller, value=streak)
    game.aim(caller, (1000, 0, 0))
    game.press(caller, Button.STREAK)
    if streak == Streak.PREDATOR:
        game.aim(caller, (1000, 0, -930))
    game.run(7000)
    assert (game.heard(Kind.KILL)[0].player, caller.kills, caller.steering) == (target.id, 1, NOBODY)


def test_classes_come_from_what_the_install_has():
    arsenal = World(yard_scope()).arsenal
    classes = default_classes(arsenal)
    assert len(classes) == 5
    assert [classes[name].primary for name in ("sniper", "demolitions")] == ["bolt_mp", "shotgun_mp"]
    assert (classes["assault"].secondary, classes["assault"].lethal) == ("pistol_mp", "frag_grenade_mp")
    odd = loadout_of(arsenal, PlayerClass("gone_mp", "semtex_mp", "rifle_mp", perks=("hardline", "Hardline", "?")))
    assert (arsenal.name(odd.primary), odd.secondary, odd.lethal) == (classes["assault"].primary, 0, 0)
    assert odd.perks == Perk.HARDLINE


def test_leaving_frees_the_place_and_long_names_are_cut_between_letters():
    game = Game()
    player = game.join(lethal="frag_grenade_mp")
    game.press(player, Button.LETHAL)
    game.run(600)
    assert game.state.missiles[0].weapon
    game.order(Verb.LEAVE, player)
    assert (player.status, game.state.missiles[0].weapon) == (Status.ABSENT, 0)
    add_order(game.inputs, Verb.JOIN, 0, "€" * 20, value=1)
    game.tick()
    assert (name_of(player), player.status) == ("€" * 10, Status.ALIVE)
