"""One map's picture: turns a frame of the match into a camera and a scene for the renderer."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from iw4l_cache.records.animation import Animation
from iw4l_cache.records.model import Model
from iw4l_cache.scope import Scope
from iw4l_cache.timeline import timed
from iw4l_player.anim.rig import pose_model
from iw4l_player.effects.director import Director
from iw4l_player.effects.fixtures import Showing
from iw4l_player.render.scene import MAX_PLACED, Camera, Group, Placing, Scene, Show, widened_fov
from iw4l_player.render.stage import Stage
from iw4l_player.session.free_eye import FreeEye
from iw4l_player.sim.names import BOMB_MODEL, FLAG_MODEL
from iw4l_player.sim.rules.classes import default_classes
from iw4l_player.sim.terms import NOBODY, Status
from iw4l_player.sim.views import scenery
from iw4l_player.sim.views.bodies import Bodies
from iw4l_player.sim.views.camera import View, view_of
from iw4l_player.sim.views.drawn import Drawn
from iw4l_player.sim.views.frame import Frame
from iw4l_player.sim.views.hands import FirstPerson
from iw4l_player.sim.views.loose import LooseThings
from iw4l_player.sim.world import World

_MOVING_MODELS = 384  # Room that a map's clutter must leave for bodies, guns, missiles and effects.


@dataclass(frozen=True)
class Exhibit:
    """A model that the `model` command has put up to be looked at."""

    scope: Scope
    model: Model
    origin: tuple[float, float, float]
    animation: Animation | None
    since: float  # The match's time, in milliseconds.


class Picture:
    """Made on any thread: nothing here touches GL."""

    def __init__(self, world: World, stage: Stage | None = None) -> None:
        self.stage = stage or Stage(world.scope)
        self.scene = Scene()
        self.bodies = Bodies(world)
        self.hands = FirstPerson(world)
        self.effects = Director(world, self.stage, self.bodies, self.hands)
        self.view: View | None = None  # The watched player's, in the last frame.
        self.in_body = False  # The camera was at that player's eyes.
        self._loose = LooseThings(world)
        self._groups: dict[str, tuple[list[Drawn], Group]] = {}
        self._fixed_key: object = None
        self._fixed_count = 0
        self._known: dict[tuple[object, ...], tuple[int, np.ndarray]] = {}

    def preload(self, world: World) -> None:
        """Ask now for the models that a match is likely to show, so that none is uploaded in the middle of it."""
        layout, arsenal = world.layout, world.arsenal
        for faction in world.cast.factions:
            for model in faction.rig.models:
                self.stage.add_model(model)
        names = [found.model for found in layout.placed] + [prop.model for prop in layout.props]
        self._ask_for(world.scope, [*names, *(found.wreck for found in layout.destructibles), FLAG_MODEL, BOMB_MODEL])
        for stock in default_classes(arsenal).values():
            for weapon in filter(
                None, map(arsenal.find, (stock.primary, stock.secondary, stock.lethal, stock.tactical))
            ):
                record = arsenal.weapon(weapon)
                names = [name for look in range(len(world.cast.factions)) for name in self.hands.models(weapon, look)]
                names += [record.text("worldModel"), record.text("projectileModel"), *record.world_attachments]
                self._ask_for(arsenal.scope(weapon), names)

    def _ask_for(self, scope: Scope, names: Iterable[str]) -> None:
        for model in filter(None, (scope.find(Model, name) for name in names)):
            self.stage.add_model(model, scope)

    @timed("compose")
    def compose(
        self,
        frame: Frame,
        size: tuple[int, int],
        fov: float,
        angles: tuple[float, float] | None,
        eye: FreeEye | None,
        exhibits: Iterable[Exhibit | Showing],
    ) -> Camera:
        """`angles` are the mouse's pitch and yaw, which are newer than the last tick's."""
        states = frame.before, frame.after, frame.blend
        self._place_fixed(frame)
        player = frame.player
        self.view = None
        if eye is None and player is not None and player.status in (Status.ALIVE, Status.DEAD):
            self.view = view_of(frame.world, *states, frame.watched, angles)
        on_foot = player is not None and player.status == Status.ALIVE and player.steering == NOBODY
        self.in_body = in_body = on_foot and self.view is not None
        self._place("bodies", self.bodies.pose(*states, skip=frame.watched if in_body else NOBODY))
        self._place("loose", self._loose.place(*states, frame.watched if eye is None else NOBODY))
        in_hands = False
        if self.view and player is not None and in_body and not self.view.scoped:
            self._place("hands", self.hands.pose(player, frame.time, self.view), Show.FIRST_PERSON)
            in_hands = True
        for exhibit in exhibits:
            if isinstance(exhibit, Showing):
                self.effects.fixtures.put_up(exhibit)
            else:
                self._place_exhibit(exhibit, frame.time)
        camera = self._camera(frame, size, fov, eye)
        self.effects.show(frame, camera, size, self.scene, in_body=in_body, in_hands=in_hands)
        return camera

    def _camera(self, frame: Frame, size: tuple[int, int], fov: float, eye: FreeEye | None) -> Camera:
        seconds = frame.time / 1000
        if eye:
            return Camera(tuple(eye.origin), (eye.pitch, eye.yaw, 0), eye.fov or widened_fov(fov, size), seconds)
        if self.view:
            return Camera(self.view.origin, self.view.angles, widened_fov(self._zoomed(fov), size), seconds)
        return Camera(*frame.world.layout.intermission, widened_fov(fov, size), seconds)

    def magnification(self, fov: float) -> float:
        return math.tan(math.radians(fov / 2)) / math.tan(math.radians(self._zoomed(fov) / 2))

    def _zoomed(self, fov: float) -> float:
        if self.view is None or not self.view.zoom_fov:
            return fov
        return fov + (self.view.zoom_fov - fov) * self.view.zoom

    def _place_fixed(self, frame: Frame) -> None:
        """What stands still stays in the scene from frame to frame, until something breaks or is knocked over."""
        key = scenery.fixed_key(frame.after)
        if key != self._fixed_key:
            self.scene.clear()
            self._place("fixed", scenery.fixed(frame.world, frame.after, MAX_PLACED - _MOVING_MODELS))
            self.stage.hidden_panes[:] = scenery.broken_panes(frame.world, frame.after)
            self._fixed_key, self._fixed_count = key, self.scene.placed_count
        self.scene.clear(keep_placed=self._fixed_count)

    def _place_exhibit(self, exhibit: Exhibit, time: float) -> None:
        bones = None
        if exhibit.animation:
            seconds = (time - exhibit.since) / 1000 % max(exhibit.animation.duration, 1e-3)
            bones = pose_model(exhibit.model, exhibit.animation, seconds)
        self.scene.place(self.stage.model(exhibit.model.name, exhibit.scope), exhibit.origin, bones=bones)

    def _place(self, kind: str, things: list[Drawn], show: Show = Show.PLAIN) -> None:
        """A view gives the same list for as long as it moves the same things."""
        kept = self._groups.get(kind)
        if kept is None or kept[0] is not things:
            kept = self._groups[kind] = things, Group([self._placing(thing) for thing in things], show)
        self.scene.place_group(kept[1])

    def _placing(self, thing: Drawn) -> Placing:
        model, origin, axes, bones, hidden_tags, scope, brush_model, lit_at, record = thing
        key = model, hidden_tags, scope, brush_model, record
        handle, hidden = self._known.get(key) or self._known.setdefault(key, self._look_up(thing))
        return handle, origin, axes, bones, hidden, lit_at

    def _look_up(self, thing: Drawn) -> tuple[int, np.ndarray]:
        handle = self._handle(thing)
        return handle, self.stage.hidden_bones(handle, thing.hidden_tags)

    def _handle(self, thing: Drawn) -> int:
        if thing.brush_model:
            return self.stage.brush_model(thing.brush_model)
        return self.stage.add_model(thing.record) if thing.record else self.stage.model(thing.model, thing.scope)
