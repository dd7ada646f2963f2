"""Every check passes on the sample, and fails once the thing that it is about has been broken in the running game."""

import pytest

from iw4l_player.demo.killcam import Killcam
from iw4l_player.session import match as matches
from iw4l_player.sim.inputs import Button
from iw4l_player.sim.state import held_slot
from iw4l_player.sim.terms import Motion, Status
from iw4l_player.sim.views.hands import FirstPerson
from tests.evidence import chaos, scenario
from tests.player.sessions import Driver


@pytest.fixture
def game(sample_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("IW4L_ARTIFACTS_DIR", str(tmp_path))
    with Driver(sample_cache) as driver:
        yield driver


def failed(checks):
    return {check.name for check in checks if not check.passed}


def sabotage(monkeypatch, before=None, after=None):
    step = matches.step

    def broken(world, state, inputs):
        if before:
            before(world, state, inputs)
        step(world, state, inputs)
        if after:
            after(world, state)

    monkeypatch.setattr(matches, "step", broken)


def weak_legs(world, state):
    player = state.players[0]
    if player.motion == Motion.AIR and player.velocity.z > 200:
        player.velocity *= 0.8


def mud(world, state):
    state.players[0].velocity *= 0.8


def no_reserve(world, state):
    held_slot(state.players[0]).reserve = 0


def stiff_bodies(world, state):
    for channel in ("legs", "torso"):
        state.players.rows["pose"][channel] = 0


def stiff_necks(world, state, inputs):
    inputs.players.rows["yaw"] = 0


def pacifists(world, state, inputs):
    inputs.players.rows["buttons"] &= Button.SPRINT | Button.JUMP | Button.CROUCH


def endless_clips(world, state):
    state.players.rows["hands"]["slots"]["clip"][:, :4] = 5


def duds(world, state):
    state.missiles.rows["weapon"] = 0


def tough_barrels(world, state):
    state.scenery.destructibles.rows[:] = 0
    for explosive in world.tables.explosives:
        explosive.health = 1e7


def no_blast(world, state):
    for weapon in set(state.missiles.rows["weapon"].tolist()):
        world.arsenal.spec(weapon).flight.radius = 0
    tough_barrels(world, state)


def immortal(world, state):
    state.players[0].god = True


def no_return(world, state):
    if state.players[0].status == Status.DEAD:
        state.players[0].died_at = max(state.players[0].died_at, state.time - 7000)


def tidy(world, state):
    state.corpses.rows["present"] = state.pickups.rows["slot"]["weapon"] = 0


def test_all_pass(game):
    assert failed([*scenario.checks(game, "mp_sample"), *chaos.checks(game, "mp_sample")]) == set()


@pytest.mark.parametrize(
    "part, damage, names",
    [
        (scenario.jumping, {"after": weak_legs}, {"a jump leaves at about 250", "a jump peaks near 39"}),
        (scenario.running, {"after": mud}, {"a run covers the ground"}),
        (scenario.reloading, {"after": no_reserve}, {"an empty magazine reloads"}),
        (scenario.animation, {"after": stiff_bodies}, {"the body animates"}),
        (scenario.bots, {"before": stiff_necks}, {"bots turn"}),
        (scenario.bots, {"before": pacifists}, {"bots fire"}),
        (scenario.bots, {"after": endless_clips}, {"bots spend ammunition"}),
    ],
)
def test_each_scenario_check_can_fail(game, monkeypatch, part, damage, names):
    sabotage(monkeypatch, **damage)
    assert failed(scenario.checks(game, "mp_sample", [part])) >= names


def test_frozen_hands_are_noticed(game, monkeypatch):
    pose = FirstPerson.pose
    monkeypatch.setattr(FirstPerson, "pose", lambda self, player, time, view: pose(self, player, 0, view))
    assert failed(scenario.checks(game, "mp_sample", [scenario.animation])) == {"the hands animate"}


@pytest.mark.parametrize(
    "damages, names",
    [
        ([duds, tidy], {"explosions", "corpses", "dropped weapons"}),
        ([no_blast, immortal], {"splash", "destruction", "death"}),
        ([no_return], {"respawn", "killcam"}),
    ],
)
def test_each_chaos_check_can_fail(game, monkeypatch, damages, names):
    sabotage(monkeypatch, after=lambda world, state: [damage(world, state) for damage in damages])
    if "killcam" in names:
        monkeypatch.setattr(Killcam, "revise", lambda self, frame, lags: frame)
    assert failed(chaos.checks(game, "mp_sample")) >= names
