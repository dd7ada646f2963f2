"""What leaves a gun: the flash and the brass from its tags, and tracers."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from iw4l_player.effects.armoury import Armoury
from iw4l_player.effects.playing import Playing
from iw4l_player.effects.tables import NONE
from iw4l_player.sim import names
from iw4l_player.sim.state import Event
from iw4l_player.sim.terms import NOBODY, Action
from iw4l_player.sim.views.bodies import Bodies
from iw4l_player.sim.views.drawn import Place, axes_of
from iw4l_player.sim.views.frame import Frame
from iw4l_player.sim.views.hands import FirstPerson

_LONG_AGO = 400  # Milliseconds. The gun has moved on since an older shot, which leaves only its impact.
_CLOSE = 500.0  # From farther off, nobody sees brass, or that a flash is left behind by a running gun.
_MUZZLE = 24.0, -3.0, -4.0  # From the eye, for a gun without the tag.


class _Tag(NamedTuple):
    player: int
    bones: tuple[str, ...]
    left: bool
    first_person: bool


class Gunfire:
    def __init__(self, playing: Playing, armoury: Armoury, bodies: Bodies, hands: FirstPerson) -> None:
        self._playing, self._armoury, self._bodies, self._hands = playing, armoury, bodies, hands
        self._anchors: set[_Tag] = set()
        self._places: dict[_Tag, Place | None] = {}  # In this frame.
        self._shots: dict[int, Event] = {}  # Each player's last.
        self._now, self._viewer, self._in_hands = 0.0, NOBODY, False
        self._eye: Sequence[float] = (0, 0, 0)

    def begin_frame(self, now: float, eye: Sequence[float], viewer: int, in_hands: bool) -> None:
        """The camera is in the `viewer`'s head, whose gun is not `in_hands` while they look through its scope."""
        self._now, self._eye, self._viewer, self._in_hands = now, eye, viewer, in_hands
        self._places.clear()
        for tag in list(self._anchors):
            needed = self._playing.is_needed(tag) and tag.first_person == (tag.player == viewer)
            if needed and (place := self._find(tag)):
                self._playing.hold(tag, *place)
            else:
                self._playing.let_go(tag)
                self._anchors.remove(tag)

    def fire(self, frame: Frame, event: Event, began: float) -> None:
        outfit, close = self._armoury[event.weapon], False
        self._shots[event.player] = event
        if began > self._now - _LONG_AGO:
            close = self._play(self._tag(event, outfit.flash_tags), outfit.flashes, event, began)
        if close and not outfit.brass_on_rechamber:
            brass = outfit.brass if event.value else outfit.last_brass
            self._play(self._tag(event, names.BRASS_TAGS), brass, event, began)

    def rechamber(self, frame: Frame, event: Event, began: float) -> None:
        if event.detail == Action.RECHAMBER and began > self._now - _LONG_AGO:
            tag = _Tag(event.player, names.BRASS_TAGS, False, event.player == self._viewer)
            self._play(tag, self._armoury[event.weapon].brass, event, began)

    def trace(self, frame: Frame, impact: Event, began: float) -> None:
        """Draw a bullet's way to its first impact, if it is a tracer's turn."""
        outfit, shot = self._armoury[impact.weapon], self._shots.get(impact.player)
        if (
            outfit.tracer is None
            or shot is None
            or shot.value % outfit.tracer_interval
            or began < self._now - _LONG_AGO
        ):
            return
        if place := self._find(self._tag(shot, outfit.flash_tags)):
            muzzle = place[0]
        else:
            player = frame.after.players[shot.player]
            muzzle = np.add(tuple(player.origin), (0, 0, player.eye)) + _MUZZLE @ axes_of(player.pitch, player.yaw)
        self._playing.shoot(outfit.tracer, began, muzzle, tuple(impact.origin))

    def _tag(self, shot: Event, bones: tuple[str, ...]) -> _Tag:
        return _Tag(shot.player, bones, bool(shot.detail), shot.player == self._viewer)

    def _find(self, tag: _Tag) -> Place | None:
        if tag not in self._places:
            found = (
                self._hands.tag(bone, tag.left) if tag.first_person else self._bodies.tag(tag.player, bone)
                for bone in tag.bones
            )
            self._places[tag] = next(filter(None, found), None) if self._in_hands or not tag.first_person else None
        return self._places[tag]

    def _play(self, tag: _Tag, effects: list[int], event: Event, began: float) -> bool:
        """Gives whether the tag is close to the eye."""
        place, effect, anchor = self._find(tag), effects[tag.first_person], NONE
        if place is None:
            return False
        origin, axes = place
        close = math.dist(origin.tolist(), self._eye) < _CLOSE
        if close and effect != NONE:
            self._anchors.add(tag)
            anchor = self._playing.hold(tag, origin, axes)
        seed = hash((event.tick, effect, tag.player, tag.left))
        self._playing.play(
            effect, began, origin, axes[0], axes[2], seed=seed, anchor=anchor, first_person=tag.first_person
        )
        return close
