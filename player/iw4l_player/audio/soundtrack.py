"""Turns the frames of a match into sounds."""

from collections.abc import Callable, Iterable

import numpy as np

from iw4l_cache.native.maths import dot, length
from iw4l_cache.records.collision import SURFACE_TYPES
from iw4l_cache.scope import Scope
from iw4l_player.audio.cues import Cues
from iw4l_player.audio.mixer import Mixer, Spot
from iw4l_player.audio.signals import Signals
from iw4l_player.audio.surroundings import FIRST_MISSILE, Surroundings
from iw4l_player.render.scene import Camera
from iw4l_player.sim import names
from iw4l_player.sim.events import Deed, Impact, Kind
from iw4l_player.sim.state import Event, Player, held_slot
from iw4l_player.sim.terms import MAX_MISSILES, MAX_PLAYERS, NOBODY, TICK_MS, Action, Cause, Gait, Wear
from iw4l_player.sim.views.drawn import axes_of
from iw4l_player.sim.views.frame import Frame
from iw4l_player.sim.views.hands import FirstPerson
from iw4l_player.sim.weapons.spec import Blast, Fires
from iw4l_player.sim.world import World

# The fields of a weapon that may name an action's sound, without their "Sound". The first that exists is played.
ACTIONS: dict[int, tuple[str, ...]] = {
    Action.RAISE: ("raise",),
    Action.FIRST_RAISE: ("firstRaise", "raise"),
    Action.QUICK_RAISE: ("raise",),
    Action.ALT_RAISE: ("altSwitch",),
    Action.DROP: ("putaway",),
    Action.QUICK_DROP: ("putaway",),
    Action.RECHAMBER: ("rechamber",),
    Action.RELOAD: ("reload",),
    Action.RELOAD_EMPTY: ("reloadEmpty", "reload"),
    Action.RELOAD_START: ("reloadStart",),
    Action.RELOAD_END: ("reloadEnd",),
    Action.MELEE: ("meleeSwipe",),
    Action.PULL_PIN: ("pullback",),
}
_STALE_MS = 500  # An older event is better not heard at all.
_REFRESH_MS = 100
_CHEST = np.array([0, 0, 40], np.float32)
_WHIZ_RADIUS = 100.0
_FLESH = SURFACE_TYPES.index("flesh")
_GAITS = [gait.name.lower() for gait in Gait]


class Soundtrack:
    def __init__(self, world: World, mixer: Mixer, hands: FirstPerson) -> None:
        self._world, self._mixer, self._hands = world, mixer, hands
        self._cues = cues = Cues(world, mixer.bank)
        self._surroundings, self._signals = Surroundings(world, mixer, cues), Signals(mixer, cues)
        self._time = self._refreshed = -_REFRESH_MS
        self._weapons = {0}
        self._listener = NOBODY  # The player whose own sounds are in the listener's head.
        self._handlers: dict[int, Callable[[Frame, Event], None]] = {
            **dict.fromkeys((Kind.FOOTSTEP, Kind.JUMP), self._step),
            **dict.fromkeys((Kind.MANTLE, Kind.STANCE), self._rattle),
            **dict.fromkeys((Kind.DRY_FIRE, Kind.ACTION, Kind.PICK_UP), self._handle),
            **dict.fromkeys((Kind.HURT, Kind.KILL), self._suffer),
            **dict.fromkeys((Kind.GLASS, Kind.WEAR, Kind.OBJECTIVE), self._break),
            Kind.LAND: self._land,
            Kind.FIRE: self._fire,
            Kind.IMPACT: self._impact,
            Kind.MELEE_HIT: self._stab,
            Kind.BOUNCE: self._bounce,
            Kind.EXPLOSION: self._explode,
        }

    def hear(
        self, frame: Frame, camera: Camera, in_body: bool, noises: Iterable[tuple[Scope, str, tuple[float, ...]]] = ()
    ) -> None:
        """The ears are at the camera, which may be `in_body` of the watched player. `noises` come from effects."""
        mixer = self._mixer
        mixer.listen_from(camera.origin, axes_of(*camera.angles))
        if frame.cut:
            mixer.stop()
        if frame.cut or frame.events or frame.after.time != self._time:
            self._listener = frame.watched if in_body else NOBODY
            self._hear_tick(frame, camera)
        for scope, name, origin in noises:
            mixer.play(mixer.bank.find(scope, name), Spot(origin))
        mixer.follow_chains()

    def _hear_tick(self, frame: Frame, camera: Camera) -> None:
        state, time, watched, sources = frame.after, frame.after.time, frame.player, self._mixer.sources
        sources[:MAX_PLAYERS] = state.players.rows["origin"] + _CHEST
        sources[FIRST_MISSILE : FIRST_MISSILE + MAX_MISSILES] = state.missiles.rows["origin"]
        if frame.cut or abs(time - self._time) > _STALE_MS:
            self._time, self._refreshed = time, time - _REFRESH_MS
        for event in frame.events:
            if event.tick * TICK_MS > time - _STALE_MS:
                if handler := self._handlers.get(event.kind):
                    handler(frame, event)
                if watched:
                    self._signals.hear(frame, event, watched)
        if watched and watched.id == self._listener and time > self._time:
            self._play_notes(watched, time)
        if time >= self._refreshed + _REFRESH_MS:
            self._refresh(frame, camera, (time - self._refreshed) / 1000)
            self._refreshed = time
        self._time = max(self._time, time)

    def _refresh(self, frame: Frame, camera: Camera, seconds: float) -> None:
        self._surroundings.refresh(frame.after, np.array(camera.origin), seconds)
        self._signals.refresh(frame, frame.player)
        carried = set(frame.after.players.rows["hands"]["slots"]["weapon"].ravel().tolist())
        for weapon in sorted(carried - self._weapons)[:1]:  # One at a time, to spare the frame.
            self._weapons.add(weapon)
            self._cues.load_weapon(weapon)

    def _play_notes(self, player: Player, time: int) -> None:
        for name in self._hands.sounds(player, self._time, time):
            scope = self._world.arsenal.scope(held_slot(player).weapon)
            self._mixer.play(self._mixer.bank.find(scope, name), self._at_player(player.id))

    def _at_player(self, player: int) -> Spot:
        return Spot(source=player, spatial=player != self._listener)

    def _play_by(self, event: Event, patterns: tuple[str, ...], **words: str) -> None:
        alias = self._cues.named(patterns, own=event.player == self._listener, surface=event.surface, **words)
        self._mixer.play(alias, self._at_player(event.player))

    def _step(self, frame: Frame, event: Event) -> None:
        gait = _GAITS[event.detail % len(Gait) if event.kind == Kind.FOOTSTEP else Gait.RUN]
        self._play_by(event, names.STEP_SOUNDS, gait=gait)
        self._play_by(event, names.GEAR_SOUNDS, gait=gait)

    def _rattle(self, frame: Frame, event: Event) -> None:
        gaits = ("mantle", _GAITS[Gait.SPRINT]) if event.kind == Kind.MANTLE else (_GAITS[Gait.WALK],)
        patterns = (pattern.replace("{gait}", gait) for gait in gaits for pattern in names.GEAR_SOUNDS)
        self._play_by(event, tuple(patterns))

    def _land(self, frame: Frame, event: Event) -> None:
        self._play_by(event, names.LAND_SOUNDS)

    def _suffer(self, frame: Frame, event: Event) -> None:
        if event.kind == Kind.KILL:
            self._play_by(event, names.DEATH_SOUNDS)
        elif event.detail == Cause.FALL:
            self._play_by(event, names.HARD_LANDING_SOUNDS)

    def _fire(self, frame: Frame, event: Event) -> None:
        own = event.player == self._listener
        weapon = event.weapon
        spec = self._world.arsenal.spec(event.weapon)
        paired = self._cues.of_weapon(weapon, "fireSoundPlayerAkimbo") if own and spec.akimbo else None
        shot = self._cues.of_action(weapon, ("fire",) if event.value else ("lastShot", "fire"), own)
        self._mixer.play(paired or shot, self._at_player(event.player))
        if spec.fires == Fires.PROJECTILES:
            self._mixer.play(self._cues.of_weapon(weapon, "projIgnitionSound"), Spot(source=event.player))

    def _handle(self, frame: Frame, event: Event) -> None:
        own, weapon = event.player == self._listener, event.weapon
        if event.kind != Kind.ACTION:
            action = "emptyFire" if event.kind == Kind.DRY_FIRE else "ammoPickup" if event.detail else "pickup"
            alias = self._cues.of_action(weapon, (action,), own)
        elif own and event.detail != Action.MELEE:  # What the player is not told here, the notetracks tell.
            alias = self._cues.of_weapon(weapon, *(f"{action}SoundPlayer" for action in ACTIONS.get(event.detail, ())))
        else:
            alias = self._cues.of_action(weapon, ACTIONS.get(event.detail, ()), own)
        self._mixer.play(alias, self._at_player(event.player))

    def _impact(self, frame: Frame, event: Event) -> None:
        if event.detail != Impact.NOTHING:
            surface = _FLESH if event.detail in (Impact.BODY, Impact.HEAD) else event.surface
            alias = self._cues.of_impact(event.weapon, surface, "bullet_small", event.detail == Impact.EXIT)
            self._mixer.play(alias, _at(event))
        if event.value and self._listener not in (event.player, event.other, NOBODY):
            self._whiz(event)

    def _whiz(self, event: Event) -> None:
        """A bullet is heard where it passes the ear."""
        desk = self._mixer.desk
        start, ear = desk.sources[event.player], desk.ear
        path = event.origin - start
        share = dot(ear - start, path) / max(dot(path, path), 1)
        if 0 < share < 1 and length(start + path * share - ear) < _WHIZ_RADIUS < length(path) * share:
            self._mixer.play(self._cues.named(names.WHIZ_SOUNDS), Spot(tuple(start + path * share)))

    def _stab(self, frame: Frame, event: Event) -> None:
        missed = event.other == NOBODY
        alias = self._cues.of_weapon(event.weapon, "meleeMissSound" if missed else "meleeHitSound")
        self._mixer.play(alias or self._cues.named(names.MELEE_SOUNDS[missed]), _at(event))

    def _bounce(self, frame: Frame, event: Event) -> None:
        self._mixer.play(self._cues.of_bounce(event.weapon, event.surface), _at(event))

    def _explode(self, frame: Frame, event: Event) -> None:
        alias = self._cues.of_weapon(event.weapon, "projExplosionSound")
        if alias is None and event.detail != Blast.SMOKE:
            alias = self._cues.of_impact(event.weapon, event.surface, "grenade_explode")
        self._mixer.play(alias, _at(event))

    def _break(self, frame: Frame, event: Event) -> None:
        patterns: tuple[str, ...] = ()
        if event.kind == Kind.GLASS:
            patterns = names.GLASS_SOUNDS[bool(event.detail)]
        elif (event.kind, event.detail) == (Kind.WEAR, Wear.WRECKED):
            patterns = self._world.layout.destructibles[event.value].kind.sound, *names.BOMB_SOUNDS[1:]
        elif (event.kind, event.detail) == (Kind.OBJECTIVE, Deed.DETONATE):
            patterns = names.BOMB_SOUNDS
        self._mixer.play(self._cues.named(patterns), _at(event))


def _at(event: Event) -> Spot:
    return Spot(tuple(event.origin))
