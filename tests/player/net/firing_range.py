"""One client shoots at another as it sees it."""

import math
from collections import Counter

import numpy as np

from iw4l_player.net.guest import kit_of
from iw4l_player.sim.events import Kind
from iw4l_player.sim.inputs import ANGLE_UNIT, FULL_TILT, Button, Verb, add_order
from iw4l_player.sim.rules.classes import PlayerClass, loadout_of
from iw4l_player.sim.terms import NOBODY

RANGE = 2000, 2000, 0  # Outside the arena's walls, where nobody gets in the way.


def strafe(visitor, tick):
    """At a run, about as far as a body is wide in every five ticks."""
    return 0, 0, FULL_TILT if tick // 120 % 2 else -FULL_TILT, 0, 0, visitor.player.view_resets, 0


class Marksman:
    """Follows the target's hips where the client shows them, and fires once a second."""

    def __init__(self):
        self.target = None

    def __call__(self, visitor, tick):
        state = visitor.prediction.state
        me = state.players[visitor.prediction.player]
        if self.target is None:
            return 0, 0, 0, 0, 0, me.view_resets, 0
        x, y, z = state.players[self.target].pose.origin - me.origin
        yaw, pitch = math.atan2(y, x), math.atan2(me.eye - z - 42, math.hypot(x, y))
        yaw, pitch = (round(math.degrees(angle) / ANGLE_UNIT) for angle in (yaw, pitch))
        return Button.ATTACK * (tick % 60 < 2), 0, 0, yaw, pitch, me.view_resets, 0


class Range:
    """One client shoots at another who runs to and fro, on the far side of the wall from the rest."""

    def __init__(self, rig, runner_predicts=False):
        self.rig, self.marksman = rig, Marksman()
        kit = kit_of(loadout_of(rig.world.arsenal, PlayerClass("pistol_mp")))
        self.shooter = rig.add("shooter", plays=self.marksman, kit=kit)
        self.runner = rig.add("runner", predicts=runner_predicts, plays=strafe)

    def open(self):
        self.ids = shooter, runner = self.shooter.player.id, self.runner.player.id
        for player, x in (shooter, 0), (runner, 500):
            add_order(self.rig.match.inputs, Verb.SPAWN, player)
            add_order(self.rig.match.inputs, Verb.TELEPORT, player, origin=np.add(RANGE, (x, 0, 0)), value=1)
        self.rig.run(1)
        self.marksman.target = runner

    def restock(self):
        shooter, runner = (self.rig.state.players[player] for player in self.ids)
        runner.health, shooter.hands.slots[0].clip = 100, 10

    def tally(self, events):
        shooter, runner = self.ids
        counts = Counter(events[["kind", "player", "other"]].tolist())
        return counts[Kind.FIRE, shooter, NOBODY], counts[Kind.HURT, runner, shooter]
