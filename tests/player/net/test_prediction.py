import numpy as np
import pytest

from iw4l_cache.native.maths import length
from iw4l_cache.native.vector import Vec
from iw4l_player.demo.history import History
from iw4l_player.demo.killcam import Killcam
from iw4l_player.net.commands import IDLE, Sender
from iw4l_player.sim.events import EventReader, Kind
from iw4l_player.sim.inputs import Button, Verb, add_order
from iw4l_player.sim.terms import TICK, Phase, Status
from iw4l_player.sim.views.frame import Frame
from tests.player.net.fighters import fighter, run_ahead
from tests.player.net.firing_range import Range
from tests.player.net.link import POOR, Line, Rig
from tests.player.sim.brawl import MOVING

NO_GRENADES = MOVING | {Button.ATTACK: 0.5, Button.AIM: 0.3, Button.RELOAD: 0.1, Button.MELEE: 0.1}


@pytest.mark.parametrize("line", [Line(0.002), Line(0.15, jitter=0.02)])
def test_without_loss_or_interaction_every_prediction_is_exact(arena, line):
    rig = Rig(arena, line, countdown=5000)
    visitor = rig.seat("Ann", plays=fighter(1, NO_GRENADES))
    rig.run(3)
    prediction, predicted, places = visitor.prediction, {}, set()
    assert (visitor.player.status, rig.state.match.phase) == (Status.ALIVE, Phase.COUNTDOWN)
    for _ in range(round(20 / TICK)):
        rig.tick()
        predicted[prediction.state.tick] = prediction.state.players[prediction.player].raw.tobytes()
        if rig.state.tick in predicted:
            assert predicted[rig.state.tick] == visitor.player.raw.tobytes()
            places.add(tuple(visitor.player.origin))
    assert len(places) > 800
    assert prediction.corrections == 0
    assert prediction.state.tick - rig.state.tick <= line.round_trip / 2 / TICK + 6


@pytest.mark.parametrize("ticks", [2, 6, 12])
def test_a_slow_computer_needs_no_correction_either(arena, ticks):
    rig = Rig(arena)
    visitor = rig.seat("Ann", plays=fighter(1, NO_GRENADES))

    def corrections_after(seconds):
        for _ in range(round(seconds / TICK / ticks)):
            for _ in range(ticks):
                rig.tick_host()
            visitor.frame(rig.now, ticks)
        return visitor.prediction.corrections

    assert corrections_after(8) == corrections_after(6)
    assert visitor.player.hands.fired_at[0] > 0


def test_what_the_host_does_to_a_player_is_corrected_smoothly(yard):
    rig = Rig(yard)
    prediction = (visitor := rig.seat("Ann", plays=run_ahead)).prediction
    rig.run(2)
    visitor.player.origin += Vec(0, 20, 0)
    rig.run_until(lambda: prediction.corrections)
    assert prediction.state.players[prediction.player].origin.y == visitor.player.origin.y
    assert prediction.slip == pytest.approx((0, -20, 0))
    rig.run(1)
    assert (prediction.corrections, length(prediction.slip)) == (1, 0)


def test_others_move_evenly_where_they_were_a_moment_ago(yard):
    rig = Rig(yard, POOR)
    watcher, runner = rig.seat("Ann"), rig.seat("Bob", plays=run_ahead)
    rig.run(4)
    truth, seen = {}, []
    for _ in range(300):
        rig.tick()
        truth[rig.state.tick] = runner.player.origin.x
        seen.append((watcher.prediction.shown, watcher.prediction.state.players[runner.player.id].pose.origin.x))
    ticks, places = np.transpose(seen[30:])
    assert places == pytest.approx(np.interp(ticks, list(truth), list(truth.values())), abs=0.07)
    assert np.median(np.diff(places)) == pytest.approx(runner.player.velocity.x * TICK, rel=0.02)
    assert (np.diff(places) > 0).mean() > 0.95


def test_shots_hit_only_because_the_host_rewinds(arena, monkeypatch):
    def tally():
        rig = Rig(arena, Line(0.15))
        firing_range, events = Range(rig), []
        rig.run(3)
        firing_range.open()
        reader = EventReader(rig.state)
        for _ in range(10):
            firing_range.restock()
            rig.run(1)
            events += [event.as_numpy for event in reader.fresh(rig.state)]
        return firing_range.tally(np.array(events))

    shots, hits = tally()
    assert hits == shots >= 9
    add = Sender.add
    monkeypatch.setattr(Sender, "add", lambda sender, tick, command: add(sender, tick, (*command[:-1], tick)))
    assert tally()[1] <= 2


@pytest.mark.parametrize("told_the_lags", [True, False])
def test_a_clients_killcam_has_the_victim_where_the_killer_aimed(arena, told_the_lags):
    rig = Rig(arena, Line(0.15))
    firing_range = Range(rig, runner_predicts=True)
    rig.run(3)
    firing_range.open()
    victim, killer = firing_range.runner.prediction, firing_range.shooter.player
    history = History(arena, victim.state)
    killcam, misses = Killcam(history), []
    firing_range.runner.player.health = 50
    for _ in range(round(12 / TICK)):
        rig.tick()
        history.add(victim.state, None)
        lags = firing_range.runner.client.pings.lags if told_the_lags else {}
        frame = killcam.revise(Frame(arena, victim.before, victim.state, 1, victim.player, []), lags)
        if any((event.kind, event.player) == (Kind.FIRE, killer.id) for event in frame.events):
            state = frame.after
            x, y, _ = state.players[victim.player].pose.origin - killer.origin
            misses.append(abs(y - x * np.tan(np.radians(state.players[killer.id].yaw))))
    assert misses
    assert (max(misses) < 10) == told_the_lags, misses


def test_through_stalls_the_tick_never_goes_back_and_each_event_comes_once(yard):
    rig = Rig(yard, POOR)
    ann, bob = rig.seat("Ann", plays=fighter(2, NO_GRENADES)), rig.seat("Bob", plays=lambda *_: IDLE)
    state, reader = ann.prediction.state, EventReader(ann.prediction.state)
    ticks, events = [], []

    def watch(seconds, advance):
        for _ in range(round(seconds / TICK)):
            advance()
            ticks.append(state.tick)
            events.extend(reader.fresh(state, 1000))

    def without_host():
        rig.network.now += TICK
        ann.frame(rig.now), bob.frame(rig.now)

    for stall in without_host, rig.tick_host:
        for verb in Verb.SPAWN, Verb.KILL:
            add_order(rig.match.inputs, verb, bob.player.id)
        watch(3, stall)
        watch(4, rig.tick)
        assert 0 < state.tick - rig.state.tick < 16
    assert ticks == sorted(ticks)
    assert [event.player for event in events if event.kind == Kind.KILL] == [bob.player.id] * 2
    shots = [event.tick for event in events if event.kind == Kind.FIRE]
    assert len(shots) == len(set(shots)) > 5
