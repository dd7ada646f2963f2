"""The basics: reloading, jumping, running, bots and animation."""

import numpy as np

from iw4l_cache.records.entities import Entities, origin_of
from iw4l_player.sim.events import Kind
from iw4l_player.sim.state import held_slot
from iw4l_player.sim.step import trace
from iw4l_player.sim.terms import TICK, SlotName, Status
from iw4l_player.sim.views.bodies import Bodies
from iw4l_player.sim.views.camera import view_of
from iw4l_player.sim.views.hands import FirstPerson
from tests.evidence.witness import Check, start, watch

RUN_SPEED, JUMP_SPEED, JUMP_HEIGHT, GRAVITY = 190, 250, 39, 800
TRACK_LENGTH = 330
BOTS = 5


def go_to_track(game):
    """To a spawn from which the way is level and free, above as well."""
    match = game.session.match

    def free(start, end):
        return trace(match.world, match.state, start, end, True, True).fraction

    for spawn in match.world.scope.only(Entities).spawns():
        origin = np.array(origin_of(spawn))
        feet = origin - (0, 0, 100 * free(origin, origin - (0, 0, 100)) - 2)
        for yaw in range(0, 360, 45):
            end = feet + TRACK_LENGTH * np.array([np.cos(np.radians(yaw)), np.sin(np.radians(yaw)), 0])
            floored = all(free(point, point - (0, 0, 4)) < 1 for point in np.linspace(feet, end, 6))
            if floored and free(feet, end) == free(feet, feet + np.array([0, 0, 60])) == 1:
                return game.run(f"tp {feet[0]} {feet[1]} {feet[2]} {yaw} 0; wait 500ms")
    raise LookupError(f"No spawn of this map has {TRACK_LENGTH} level units ahead of it.")


def reloading(game):
    def ammunition(match):
        return held_slot(match.player).clip, held_slot(match.player).reserve

    full, reserve = ammunition(game.session.match)
    game.run("look 0 -80; hold +attack")
    for _ in range(300):
        if (empty := watch(game, "wait 5t", ammunition).seen[-1][0]) == 0:
            break
    clip, left = watch(game, "release all; wait 9s", ammunition).seen[-1]
    passed = empty == 0 and clip == full and left == reserve - full
    yield Check("an empty magazine reloads", passed, f"clip {full} -> {empty} -> {clip}, reserve {reserve} -> {left}")


def jumping(game):
    go_to_track(game)
    floor = game.session.match.player.origin.z
    flight = watch(game, "press +gostand; wait 1s", lambda match: (match.player.origin.z, match.player.velocity.z))
    heights, speeds = np.transpose(flight.seen)
    leaving, peak = speeds[0] + GRAVITY * TICK, heights.max() - floor
    yield Check("a jump leaves at about 250", abs(leaving - JUMP_SPEED) < 5, f"{leaving:.1f} units/s")
    yield Check("a jump peaks near 39", abs(peak - JUMP_HEIGHT) < 1, f"{peak:.2f} units")


def running(game):
    go_to_track(game)
    match = game.session.match
    expected = RUN_SPEED * match.world.arsenal.spec(held_slot(match.player).weapon).speed * 60 * TICK
    game.run("hold +forward; wait 30t")
    path = np.array(watch(game, "wait 61t; release all", lambda match: tuple(match.player.origin)).seen)
    covered = np.linalg.norm(path[-1] - path[0])
    passed = abs(covered / expected - 1) < 0.03
    yield Check("a run covers the ground", passed, f"{covered:.1f} units in 60 ticks, expected {expected:.1f}")


def bots(game):
    game.run(f"god on; bot add {BOTS}; wait 1s")
    players = [player for player in game.session.match.state.players if player.bot]

    def probe(_):
        """A grenade in the hand has no clip."""
        return [(bot.yaw, held_slot(bot).clip * (bot.hands.held < SlotName.LETHAL), bot.hands.held) for bot in players]

    seen = watch(game, "wait 60s", probe)
    turns, rounds, swaps = np.diff(seen.seen, axis=0).transpose(2, 0, 1)
    turns = np.abs((turns + 180) % 360 - 180)
    turned = np.where(turns < 45, turns, 0).sum(axis=0)  # More at a stroke is a spawn.
    shots = np.array([sum(event.player == bot.id for event in seen.heard(Kind.FIRE)) for bot in players])
    spent = ((rounds == -1) & (swaps == 0)).sum(axis=0)
    yield Check("bots turn", turned.min() > 360, f"degrees in 60 s: {turned.astype(int).tolist()}")
    yield Check("bots fire", shots.min() > 0, f"shots: {shots.tolist()}")
    yield Check("bots spend ammunition", spent.min() > 0, f"rounds gone from clips: {spent.tolist()}")


def animation(game):
    go_to_track(game)
    match = game.session.match
    hands, bodies = FirstPerson(match.world), Bodies(match.world)

    def skeletons(match):
        view = view_of(match.world, match.state, match.state, 1, match.local)
        posed = (hands.pose(match.player, match.state.time, view), bodies.pose(match.state, match.state, 1, skip=-1))
        return [things[0].bones[:, :, 3].copy() if things else np.zeros((1, 3)) for things in posed]

    game.run("press +attack; wait 300ms; hold +forward; press +reload; wait 300ms")
    assert match.player.status == Status.ALIVE
    seen = watch(game, "wait 40t; release all; wait 1t", skeletons).seen[:40]
    for name, poses in zip(("the hands animate", "the body animates"), zip(*seen, strict=True), strict=True):
        moves = np.linalg.norm(np.diff(poses, axis=0), axis=2).max(axis=1)
        moving = int((moves > 0.01).sum())
        yield Check(
            name, moving > 30, f"bones moved in {moving} of {len(moves)} ticks, by up to {moves.max():.2f} units"
        )


PARTS = (jumping, running, animation, reloading, bots)


def checks(game, map_name, parts=PARTS):
    for part in parts:
        start(game, map_name)
        yield from part(game)
