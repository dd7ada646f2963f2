"""Effects that go on for as long as the map or the state says so: the map's own, fires, smoke and trails."""

import heapq
import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from iw4l_cache.native.structs import dtype_of
from iw4l_cache.native.vector import UP, Vec
from iw4l_cache.record import Vec3, vec3
from iw4l_cache.records.collision import SHOT_MASK
from iw4l_cache.records.effect import Effect
from iw4l_cache.records.level import Level, PlacedEffect
from iw4l_cache.records.shapes import MAX_PARTS, Layer
from iw4l_cache.scope import Scope
from iw4l_cache.trace.tracer import trace
from iw4l_player.effects.armoury import Armoury
from iw4l_player.effects.playing import Playing
from iw4l_player.effects.stand_ins import StandIn
from iw4l_player.effects.tables import NONE
from iw4l_player.sim import names
from iw4l_player.sim.state import Missile, State
from iw4l_player.sim.terms import NOBODY, TICK_MS, Wear
from iw4l_player.sim.views.drawn import axes_of
from iw4l_player.sim.views.frame import Frame
from iw4l_player.sim.weapons.blasts import SMOKE_MS
from iw4l_player.sim.world import World

_UPWARDS = -90.0, 0.0, 0.0
_SHORTEST_INTERVAL = 0.05  # Seconds.
_REPEATS_CAUGHT_UP = 8
_LONGEST_SHOWING = 20.0
_BONNET = 60.0  # Ahead of the middle of a car.
_HEADROOM = 48.0  # From the middle of a barrel or a car to above it.
_WRECK_BURNS = 12_000
_CLOUD_LIFT = 38.0  # From the grenade to the middle of its cloud.
_BURNING_ALREADY = 1500.0  # How long a fire has burned that is there when the picture begins.


class Showing(NamedTuple):
    """An effect that the `fx` command has put up to be looked at."""

    scope: Scope
    placed: PlacedEffect

    @staticmethod
    def of(scope: Scope, name: str, origin: Vec3, angles: Vec3, time: float) -> "Showing":
        """One that ends is played again a second later."""
        effect = scope.get(Effect, name)
        lives = effect.elements["life_ms"].sum(axis=1) + effect.elements["delay_ms"].sum(axis=1)
        seconds = (effect.looping_ms + lives.max(initial=0)) / 1000 + 1
        return Showing(scope, PlacedEffect(name, origin, angles, time / 1000, seconds * (seconds < _LONGEST_SHOWING)))


def _hearths(world: World) -> list[Vec3]:
    """Where each destructible burns: on the lid of a barrel, or the bonnet of a car."""
    forwards = {placed.part: placed.axes[0] for placed in world.layout.placed}
    hearths = []
    for found, explosive in zip(world.layout.destructibles, world.tables.explosives, strict=True):
        inside = explosive.centre + Vec(*forwards[found.part]) * (_BONNET if found.kind == names.CAR else 0)
        hit = trace(world.tables.geometry, inside + UP * _HEADROOM, inside, SHOT_MASK, Layer.SCRIPT_MODELS)
        hearths.append(vec3(inside + UP * (_HEADROOM * (1 - hit.fraction))))
    return hearths


class _Watch:
    """Tells whether a field of the state has changed, at a tenth of the cost of reading it."""

    def __init__(self, *path: str) -> None:
        kind, self._start, self._seen = State, 0, b""
        for field in path:
            kind, offset = kind.FIELDS[field]
            self._start += offset
        self._size = dtype_of(kind).itemsize

    def changed(self, state: State) -> bool:
        start, before = state.offset + self._start, self._seen
        self._seen = state.memory.buffer[start : start + self._size].tobytes()
        return self._seen != before


class Fixtures:
    def __init__(self, world: World, playing: Playing, armoury: Armoury) -> None:
        self._world, self._playing, self._armoury = world, playing, armoury
        library, scope = playing.library, world.scope
        level = scope.find_only(Level) or Level("")
        self._placed = [(library.effect(scope, placed.effect), placed) for placed in level.effects]
        self._showings: set[Showing] = set()
        self._fires = {
            (kind, wear): library.effect(scope, *wanted[kind], otherwise=stand_in)
            for kind in dict.fromkeys(found.kind for found in world.layout.destructibles)
            for wear, wanted, stand_in in (
                (Wear.SMOKING, names.SMOKING_EFFECTS, StandIn.SMOKING),
                (Wear.BURNING, names.BURNING_EFFECTS, StandIn.BURNING),
            )
        }
        self._hearths = _hearths(world)
        # A cloud does not say what raised it, so it takes the look of the last smoke grenade to go off.
        weapon = next(filter(None, map(world.arsenal.find, names.SMOKE_WEAPONS)), 0)
        self.smoke = armoury[weapon].explosion if weapon else library.effect(scope, otherwise=StandIn.SMOKE_SCREEN)
        self.restart()

    def restart(self) -> None:
        self._due = sorted((placed.delay * 1000, row) for row, (_, placed) in enumerate(self._placed))
        self._wear = bytes(len(self._world.layout.destructibles))
        self._wrecks = np.zeros(MAX_PARTS // 8, np.uint8)
        self._clouds: list[int] = []
        self._flying: dict[Hashable, tuple[np.ndarray, np.ndarray, np.ndarray]] = {}  # From, to, and axes.
        self._destructibles, self._removed = _Watch("scenery", "destructibles"), _Watch("scenery", "removed")
        self._smoke, self._missiles = _Watch("clouds"), _Watch("missiles")
        self._fresh = True

    def put_up(self, showing: Showing) -> None:
        """Add it to the map's own, unless it is there already."""
        if showing not in self._showings:
            self._showings.add(showing)
            scope, placed = showing
            heapq.heappush(self._due, (placed.delay * 1000, len(self._placed)))
            self._placed.append((self._playing.library.effect(scope, placed.effect), placed))

    def take_stock(self, frame: Frame, now: float) -> None:
        """Start and stop what a new tick calls for."""
        state = frame.after
        if worn := self._destructibles.changed(state):
            self._follow_wear(state, now)
        if self._removed.changed(state) or worn:
            # A wreck is as solid as ever, but has another shape: a mark on the old one would hang in the air.
            self._playing.removed[:] = state.scenery.removed.rows | self._wrecks
        if self._smoke.changed(state):
            self._follow_clouds(state)
        if self._missiles.changed(state):
            self._follow_missiles(frame, now)
        self._fresh = False

    def follow(self, blend: float, now: float) -> None:
        while self._due and self._due[0][0] <= now:
            self._start_placed(*heapq.heappop(self._due), now)
        for key, (start, end, axes) in self._flying.items():
            self._playing.hold(key, start + (end - start) * blend, axes)

    def _start_placed(self, time: float, row: int, now: float) -> None:
        effect, placed = self._placed[row]
        lasts = math.inf
        if placed.interval > 0:
            lasts = max(placed.interval, _SHORTEST_INTERVAL) * 1000
            time += max((now - time) // lasts - _REPEATS_CAUGHT_UP, 0) * lasts
            heapq.heappush(self._due, (time + lasts, row))
        forward, _, up = axes_of(*placed.angles)
        seed = hash((row, round(time)))
        self._playing.play(effect, time, placed.origin, forward, up, seed=seed, lasts=lasts, scenery=True)

    def _follow_wear(self, state: State, now: float) -> None:
        wear = state.scenery.destructibles.rows["wear"][: len(self._wear)].tobytes()
        if wear == self._wear:
            return
        destructibles = self._world.layout.destructibles
        for row, (old, new) in enumerate(zip(self._wear, wear, strict=True)):
            if old != new:
                self._playing.let_go(("fire", row))
                effect = self._fires.get((destructibles[row].kind, Wear(new)), NONE)
                origin = self._hearths[row]
                anchor = self._playing.hold(("fire", row), origin, axes_of(*_UPWARDS))
                began = now - _BURNING_ALREADY * self._fresh
                self._playing.play(effect, began, origin, seed=row, lasts=math.inf, anchor=anchor)
        self._wear = wear
        wrecked = [found.part for found, worn in zip(destructibles, wear, strict=True) if worn == Wear.WRECKED]
        self._wrecks = np.packbits(np.isin(np.arange(MAX_PARTS), wrecked), bitorder="little")

    def burn_wreck(self, row: int, began: float) -> None:
        effect = self._fires[self._world.layout.destructibles[row].kind, Wear.BURNING]
        origin = *self._hearths[row][:2], self._world.tables.explosives[row].centre.z
        self._playing.play(effect, began, origin, seed=row, lasts=_WRECK_BURNS)

    def _follow_clouds(self, state: State) -> None:
        rows = state.clouds.rows
        ends = rows["until"].tolist()
        for row, until in enumerate(ends):
            if until > state.time and until not in self._clouds[row : row + 1]:
                origin = rows["origin"][row] - (0, 0, _CLOUD_LIFT)
                self._playing.play(self.smoke, until - SMOKE_MS, origin, seed=until, lasts=SMOKE_MS)
        self._clouds = ends

    def _follow_missiles(self, frame: Frame, now: float) -> None:
        missiles, known, self._flying = frame.after.missiles, self._flying, {}
        weapons = missiles.rows["weapon"].tolist()
        for row in (row for row, weapon in enumerate(weapons) if weapon and self._armoury[weapon].trail != NONE):
            missile = missiles[row]
            if missile.resting or missile.stuck_to != NOBODY:
                continue
            key, then, (x, y, z) = (row, missile.launched_at), frame.before.missiles[row], missile.facing
            start = then.origin if then.launched_at == missile.launched_at else missile.origin
            axes = axes_of(-math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x)))
            self._flying[key] = np.array(tuple(start)), np.array(tuple(missile.origin)), axes
            if key not in known:
                self._launch(missile, self._playing.hold(key, tuple(missile.origin), axes), now)
        for gone in known.keys() - self._flying:
            self._playing.let_go(gone)

    def _launch(self, missile: Missile, anchor: int, now: float) -> None:
        """One that is first seen in mid-flight gets the trail that it would have left, if its path is straight."""
        straight = not self._world.arsenal.spec(missile.weapon).flight.falls
        age = max(now - missile.launched_at - TICK_MS, 0) * straight
        start, outfit = tuple(missile.origin - missile.velocity * (age / 1000)), self._armoury[missile.weapon]
        for effect in outfit.ignition, outfit.trail:
            self._playing.play(effect, now - age, start, seed=missile.launched_at, anchor=anchor)
