import numpy as np
import pytest

from iw4l_player.sim.events import Kind
from iw4l_player.sim.inputs import Button, Verb
from iw4l_player.sim.rules.classes import PlayerClass, loadout_of
from iw4l_player.sim.state import checksum, held_slot
from iw4l_player.sim.terms import TICK, Action, Stance, Status, Streak
from tests.player.bots.grounds import ground, wall
from tests.player.bots.skirmish import Skirmish
from tests.player.sim.yard import box

BOT, PERSON = 0, 1


def duel(scope, place, yaw=0, at=(-350, 0, 0.2), god=True, seed=1, skill=2, **carried):
    """A bot, and a person who stands still."""
    game = Skirmish(scope, bots=1, seed=seed, skill=skill)
    game.held = True
    loadout = loadout_of(game.world.arsenal, PlayerClass(**{"primary": "rifle_mp", **carried}))
    game.order(Verb.CLASS, BOT, loadout=loadout)
    game.order(Verb.JOIN, PERSON, loadout=loadout)
    game.order(Verb.SPAWN, PERSON)
    game.order(Verb.GOD, PERSON, value=god)
    game.order(Verb.TELEPORT, PERSON, origin=place, angles=(-60, 0, 0), value=1)
    game.order(Verb.TELEPORT, BOT, origin=at, angles=(0, yaw, 0), value=1)
    game.run(0.5).held = False
    return game


def seconds_until(game, happened, longest=20):
    began = game.state.tick
    while not happened() and (game.state.tick - began) * TICK < longest:
        game.tick()
    return (game.state.tick - began) * TICK


@pytest.fixture(scope="module")
def field():
    return ground()


@pytest.fixture(scope="module")
def parted():
    return ground(*wall())


def test_an_enemy_who_is_neither_seen_nor_heard_changes_nothing(parted):
    one, other = (duel(parted, (200, y, 0.2)).run(20) for y in (-300, 300))
    assert np.ptp(one.tracks[:, BOT, :2], axis=0).min() > 100
    assert np.array_equal(one.tracks[:, BOT], other.tracks[:, BOT])


def test_a_shot_behind_a_wall_is_heard(parted):
    game = duel(parted, (100, 300, 0.2), yaw=180)
    game.inputs.players[PERSON].buttons = Button.ATTACK
    clue = game.run(0.5).squad.crew.minds[BOT].clue
    assert 0 < np.linalg.norm(np.subtract(clue.place, (100, 300, 0))) < 120
    assert abs(game.run(1).state.players[BOT].yaw - 45) < 45


@pytest.mark.parametrize(("yaw", "seen"), [(0, True), (180, False)])
def test_a_bot_sees_ahead_and_not_behind(field, yaw, seen):
    game = duel(field, (0, 0, 0.2), yaw)
    foe = game.squad.crew.minds[BOT].foe
    assert (seconds_until(game, lambda: foe.in_sight, 0.15) < 0.15) == seen


def test_more_skill_reacts_sooner_and_misses_less(field):
    def trial(skill, seed):
        game = duel(field, (350, 0, 0.2), skill=skill, seed=seed)
        reaction = seconds_until(game, lambda: game.state.players[BOT].hands.fired_at[0] > 0)
        game.run(2)
        return reaction, np.isin(game.events(Kind.IMPACT)["detail"], (2, 3)).sum() / len(game.events(Kind.FIRE))

    reactions, hits = np.array([np.mean([trial(skill, seed) for seed in range(12)], axis=0) for skill in (1, 2, 3)]).T
    assert reactions[0] > reactions[1] > reactions[2] > 0.2
    assert 0.05 < hits[0] < hits[1] < hits[2] < 1


def test_a_fight_has_smooth_turns_sights_bursts_and_strafing(field):
    game = duel(field, (350, 0, 0.2), yaw=35)
    bot, notes = game.state.players[BOT], []
    for _ in range(600):
        game.tick()
        notes.append((bot.yaw, bot.hands.aim, bot.buttons & Button.ATTACK, game.inputs.players[BOT].right))
    yaws, aims, triggers, tilts = np.array(notes).T
    turns = np.diff(np.unwrap(yaws, period=360))
    assert abs(turns).max() < 10 and abs(np.diff(turns)).max() < 5
    assert aims.max() == 1 and (np.diff(triggers) > 0).sum() >= 4
    assert tilts.min() < -100 and tilts.max() > 100


def test_a_bot_kills_and_then_tops_up_its_magazine(field):
    game = duel(field, (0, 0, 0.2), god=False)
    gun = held_slot(game.state.players[BOT])
    gun.clip = 17
    assert seconds_until(game, lambda: game.state.players[PERSON].status == Status.DEAD) < 6
    assert gun.clip < 17 and seconds_until(game, lambda: gun.clip == 30) < 5


def test_an_empty_gun_gives_way_to_the_other_and_that_to_the_knife(field):
    game = duel(field, (0, 0, 0.2), secondary="pistol_mp")
    for slot in game.state.players[BOT].hands.slots:
        slot.clip, slot.reserve = min(slot.clip, 3), 0
    fired = game.run(15).events(Kind.FIRE)["weapon"]
    assert sorted(map(game.world.arsenal.name, fired)) == ["pistol_mp"] * 3 + ["rifle_mp"] * 3
    assert len(game.events(Kind.ACTION, Action.MELEE))


def test_a_hurt_bot_crouches_behind_cover():
    game = duel(ground(box((-220, 40, 0), (-200, 200, 60))), (350, 0, 0.2), at=(-300, -20, 0.2))
    bot = game.state.players[BOT]
    game.order(Verb.DAMAGE, BOT, value=70)
    assert seconds_until(game, lambda: bot.stance == Stance.CROUCH and bot.origin.y > 40) < 4
    assert bot.origin.x < -220


def test_a_grenade_is_lobbed_over_a_wall_at_a_noise():
    game = duel(ground(*wall(-400, 400, sill=80)), (350, 0, 0.2), lethal="frag_grenade_mp", seed=3)
    game.inputs.players[PERSON].buttons = Button.ATTACK
    held_slot(game.state.players[PERSON]).reserve = 1000
    (blast,) = game.run(40).events(Kind.EXPLOSION)
    assert np.linalg.norm(blast["origin"] - (350, 0, 0)) < 256


@pytest.mark.parametrize("streak", Streak)
def test_streaks_are_called_in(field, streak):
    game = duel(field, (370, 370, 0.2), yaw=45 if streak == Streak.AIRSTRIKE else 225, at=(-370, -370, 0.2))
    game.order(Verb.GIVE_STREAK, BOT, value=streak)
    assert len(game.run(5).events(Kind.STREAK_USED, streak)) == 1


def test_the_seed_decides_the_match(sample):
    first, again, other = (checksum(Skirmish(sample, "dom", seed=seed).run(15).state) for seed in (5, 5, 6))
    assert first == again != other
