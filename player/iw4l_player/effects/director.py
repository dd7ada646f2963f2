"""Turns the frames of a match into effects."""

from collections.abc import Callable

from iw4l_cache.records.effect import SURFACE_COLUMNS
from iw4l_cache.records.entities import Glass
from iw4l_cache.records.material import Material
from iw4l_cache.timeline import timed
from iw4l_player.effects.armoury import Armoury
from iw4l_player.effects.fixtures import Fixtures
from iw4l_player.effects.gunfire import Gunfire
from iw4l_player.effects.playing import UP, Playing
from iw4l_player.effects.shards import shatter
from iw4l_player.effects.stand_ins import StandIn
from iw4l_player.effects.tables import NONE
from iw4l_player.render.scene import Camera, Scene
from iw4l_player.render.stage import Stage
from iw4l_player.sim import names
from iw4l_player.sim.events import Deed, Impact, Kind
from iw4l_player.sim.rules.classes import default_classes
from iw4l_player.sim.state import Event
from iw4l_player.sim.terms import NOBODY, TICK_MS, Wear
from iw4l_player.sim.views.bodies import Bodies
from iw4l_player.sim.views.frame import Frame
from iw4l_player.sim.views.hands import FirstPerson
from iw4l_player.sim.weapons.arsenal import AIRSTRIKE, PREDATOR
from iw4l_player.sim.weapons.spec import Blast
from iw4l_player.sim.world import World

_JUST_NOW = 50  # Milliseconds. So fresh an event starts with the frame, or a flash of 5 ms would be missed.
_ARMING_TICKS = 8  # Between looks at what is carried. No weapon is raised and fired sooner.
_REWOUND = 250  # Prediction may set the clock back a little. Any more is a seek.


class Director:
    """Made on any thread, before the stage is uploaded."""

    def __init__(self, world: World, stage: Stage, bodies: Bodies, hands: FirstPerson) -> None:
        self.playing = Playing(stage, world.tables.geometry)
        self._world = world
        self._armoury = Armoury(world, self.playing)
        self.fixtures = Fixtures(world, self.playing, self._armoury)
        self._gunfire = Gunfire(self.playing, self._armoury, bodies, hands)
        self._armed_at = -_ARMING_TICKS
        self._now, self._tick, self._viewer = 0.0, NONE, NOBODY
        self._handlers: dict[int, Callable[[Frame, Event, float], None]] = {
            Kind.FIRE: self._gunfire.fire,
            Kind.ACTION: self._gunfire.rechamber,
            Kind.IMPACT: self._impact,
            Kind.MELEE_HIT: self._stab,
            Kind.BOUNCE: self._bounce,
            Kind.EXPLOSION: self._explode,
            Kind.GLASS: self._shatter,
            Kind.WEAR: self._wreck,
            Kind.PROP_BROKEN: self._break_prop,
            Kind.OBJECTIVE: self._detonate,
        }
        self._load(stage)

    def _load(self, stage: Stage) -> None:
        """All that is likely to be needed. Any other weapon's effects load when somebody is given it."""
        world, scope, effect = self._world, self._world.scope, self.playing.library.effect
        self._stab_effect = effect(scope, *names.KNIFE_EFFECTS, otherwise=StandIn.BLOOD)
        self._bomb_effect = effect(scope, *names.BOMB_EFFECTS, otherwise=StandIn.EXPLOSION)
        self._wrecks = [
            effect(scope, one.kind.effect, otherwise=StandIn.EXPLOSION) for one in world.layout.destructibles
        ]
        self._debris = [effect(scope, prop.destroy_effect) for prop in world.layout.props]
        self._glass = scope.find_only(Glass) or Glass("")
        self._shard_materials = [
            stage.material(kind.shattered_material if scope.has(Material, kind.shattered_material) else kind.material)
            for kind in self._glass.kinds
        ]
        classes = default_classes(world.arsenal).values()
        carried = [name for one in classes for name in (one.primary, one.secondary, one.lethal, one.tactical)]
        self._armoury.load((PREDATOR, AIRSTRIKE, *map(world.arsenal.find, carried)))
        self.playing.load_kernels()

    @timed("effects")
    def show(
        self, frame: Frame, camera: Camera, size: tuple[int, int], scene: Scene, *, in_body: bool, in_hands: bool
    ) -> None:
        """Call this once all is posed. The camera may be `in_body` of the watched player, with the gun `in_hands`."""
        time, state = frame.time, frame.after
        if frame.cut or time < self._now - _REWOUND:
            self.playing.clear()
            self.fixtures.restart()
            self._now, self._tick = time, NONE
        self._now, self._viewer = max(self._now, time), frame.watched if in_body else NOBODY
        self._gunfire.begin_frame(self._now, camera.origin, self._viewer, in_hands)
        for event in frame.events:
            if handler := self._handlers.get(event.kind):
                happened = event.tick * TICK_MS
                handler(frame, event, self._now if happened > self._now - _JUST_NOW else happened)
        if state.tick != self._tick:
            self._tick = state.tick
            if not 0 <= state.tick - self._armed_at < _ARMING_TICKS:
                self._armed_at = state.tick
                self._armoury.load(state.players.rows["hands"]["slots"]["weapon"].ravel().tolist())
            self.fixtures.take_stock(frame, self._now)
        self.fixtures.follow(frame.blend, self._now)
        self.playing.show(self._now, camera, size[0] / max(size[1], 1), scene)

    def _play(self, effect: int, event: Event, began: float, upright: bool = False) -> None:
        if effect != NONE:
            origin = tuple(event.origin)
            seed = hash((event.tick, effect, origin))
            self.playing.play(effect, began, origin, UP if upright else tuple(event.direction), seed=seed)

    def _impact(self, frame: Frame, event: Event, began: float) -> None:
        outfit, detail = self._armoury[event.weapon], event.detail
        if event.value:
            self._gunfire.trace(frame, event, began)
        if detail in (Impact.ENTRY, Impact.EXIT):
            self._play((outfit.exits if detail == Impact.EXIT else outfit.entries)[_column(event)], event, began)
        elif detail in (Impact.BODY, Impact.HEAD) and event.other != self._viewer:
            fatal = any(
                other.kind == Kind.KILL and other.tick == event.tick and other.player == event.other
                for other in frame.events
            )
            self._play(outfit.entries[SURFACE_COLUMNS + 2 * (detail == Impact.HEAD) + fatal], event, began)

    def _stab(self, frame: Frame, event: Event, began: float) -> None:
        if event.other != NOBODY:
            self._play(self._stab_effect, event, began)

    def _bounce(self, frame: Frame, event: Event, began: float) -> None:
        self._play(self._armoury[event.weapon].bounces[_column(event)], event, began)

    def _explode(self, frame: Frame, event: Event, began: float) -> None:
        outfit = self._armoury[event.weapon]
        if event.detail == Blast.SMOKE:
            self.fixtures.smoke = outfit.explosion
        else:
            self._play(outfit.craters[_column(event)], event, began)
            self._play(outfit.explosion, event, began, outfit.explodes_upright)

    def _shatter(self, frame: Frame, event: Event, began: float) -> None:
        if event.detail:
            material = self._shard_materials[self._glass.panes["kind"][event.value]]
            self.playing.scatter(shatter(self._glass, event, material, began, self._world.tables.geometry))

    def _wreck(self, frame: Frame, event: Event, began: float) -> None:
        if event.detail == Wear.WRECKED:
            self._play(self._wrecks[event.value], event, began, upright=True)
            self.fixtures.burn_wreck(event.value, began)

    def _break_prop(self, frame: Frame, event: Event, began: float) -> None:
        self._play(self._debris[event.value], event, began, upright=True)

    def _detonate(self, frame: Frame, event: Event, began: float) -> None:
        if event.detail == Deed.DETONATE:
            self._play(self._bomb_effect, event, began, upright=True)


def _column(event: Event) -> int:
    return event.surface if event.surface < SURFACE_COLUMNS else 0
