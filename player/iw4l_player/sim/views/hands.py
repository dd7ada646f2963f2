"""The hands and the weapon that a player sees."""

import math
from typing import NamedTuple

import numpy as np

from iw4l_cache.native.structs import Array
from iw4l_cache.records.animation import Animation
from iw4l_cache.records.model import Model
from iw4l_player.anim.clip import Clip, clip_of, phase_at
from iw4l_player.anim.rig import Rig, new_matrices
from iw4l_player.anim.skeleton import NO_BONE, Joint
from iw4l_player.sim import names
from iw4l_player.sim.state import Hands, Player
from iw4l_player.sim.terms import Action
from iw4l_player.sim.views.camera import View
from iw4l_player.sim.views.drawn import Drawn, Place, axes_of, place_of
from iw4l_player.sim.views.posing import pose_hands
from iw4l_player.sim.weapons.spec import WEAPON_CLASSES
from iw4l_player.sim.world import World

# A weapon's fields that may name an action's animation, without their "Anim". The first that exists is played.
ANIMATIONS: dict[int, tuple[str, ...]] = {
    Action.RAISE: ("raise",),
    Action.FIRST_RAISE: ("firstRaise", "raise"),
    Action.QUICK_RAISE: ("quickRaise", "raise"),
    Action.ALT_RAISE: ("altRaise", "quickRaise", "raise"),
    Action.DROP: ("drop",),
    Action.QUICK_DROP: ("quickDrop", "drop"),
    Action.ALT_DROP: ("altDrop",),
    Action.RECHAMBER: ("rechamber",),
    Action.RELOAD: ("reload", "reloadEmpty"),
    Action.RELOAD_EMPTY: ("reloadEmpty", "reload"),
    Action.RELOAD_START: ("reloadStart",),
    Action.RELOAD_END: ("reloadEnd",),
    Action.MELEE: ("melee",),
    Action.SPRINT_IN: ("sprintIn",),
    Action.SPRINT: ("sprintLoop",),
    Action.SPRINT_OUT: ("sprintOut",),
    Action.PULL_PIN: ("holdFire",),
    Action.THROW: ("fire",),
}
_BLEND_MS = 100
_SWING, _DIP = 0.22, 0.16  # Inches that the weapon moves with each stride.


class _Playing(NamedTuple):
    animation: Animation | None
    clip: Clip
    began: float = 0.0
    lasts: float = 0.0  # Milliseconds that it is stretched to, or 0 for its own pace.
    repeats: bool = False

    def phase(self, time: float) -> float:
        if not self.lasts:
            return phase_at(self.clip, (time - self.began) / 1000)
        phase = max(time - self.began, 0) / self.lasts
        return phase % 1 if self.repeats else min(phase, 1.0)


class _Kit:
    """One weapon in one pair of hands. An akimbo pair is two of these, each with the animations of its side."""

    def __init__(self, world: World, number: int, look: int, side: str) -> None:
        self.weapon, self.scope = world.arsenal.weapon(number), world.arsenal.scope(number)
        self.spec, self._side = world.arsenal.spec(number), side
        own_hands = world.cast.factions[look].hands if self.scope is world.scope else ""
        hands = self._model(own_hands, self.weapon.text("handModel"), *names.FALLBACK_HANDS)
        gun = self._model(self.weapon.text("gunModel"))
        self.knife = self._model(self.weapon.text("knifeModel"))
        self.rocket = self._model(self.weapon.text("rocketModel"))
        extras = [self._model(name) for name in self.weapon.view_attachments]
        parts = [
            (hands, ""),
            (gun, names.VIEW_GUN_BONE),
            *((extra, names.VIEW_GUN_BONE) for extra in extras),
            (self.rocket, names.ROCKET_BONE),
            (self.knife, names.KNIFE_BONE),
        ]
        present = [(model, bone) for model, bone in parts if model]
        self.rig = Rig(present) if present else None
        self.joints = Array.of(Joint, len(self.rig.bones) if self.rig else 0)
        self.matrices, self.matrix_rows = new_matrices(len(self.joints))
        self.place: Place | None = None
        self._clips: dict[tuple[str, ...], _Playing] = {}

    def find(self, *keys: str) -> _Playing:
        if keys not in self._clips:
            fields = (f"{key}Anim{side}" for side in (self._side, "", "R") for key in keys)
            animation = next(
                filter(None, (self.scope.find(Animation, self.weapon.text(field)) for field in fields)), None
            )
            self._clips[keys] = _Playing(animation, clip_of(animation) if animation else Clip())
        return self._clips[keys]

    def playing(self, hands: Hands, hand: int, time: float) -> _Playing:
        slot, action = hands.slots[hands.held], hands.action
        empty, aiming = not (slot.left_clip if hand else slot.clip), hands.aim > 0.5
        if action in ANIMATIONS:
            aimed = ("adsRechamber",) if aiming and action == Action.RECHAMBER else ()
            found = self.find(*aimed, *ANIMATIONS[action])
            lasts = max(hands.action_ends - hands.action_began, 1)
            found = found._replace(began=hands.action_began, lasts=lasts, repeats=action == Action.SPRINT)
            if found.animation:
                return found
        elif hands.fired_at[hand] >= hands.action_began:
            keys = ("adsLastShot",) * (aiming and empty) + ("lastShot",) * empty + ("adsFire",) * aiming
            found = self.find(*keys, "fire")._replace(began=hands.fired_at[hand])
            if time < found.began + found.clip.seconds * 1000:
                return found
        return self.find(*("emptyIdle",) * empty, "idle")

    def _model(self, *wanted: str) -> Model | None:
        return next(filter(None, (self.scope.find(Model, name) for name in wanted)), None)


class FirstPerson:
    def __init__(self, world: World) -> None:
        self._world = world
        self._kits: dict[tuple[int, int], list[_Kit]] = {}
        self._posed: list[_Kit] = []

    def models(self, weapon: int, look: int = 0) -> list[str]:
        """What `pose` draws for a weapon, for loading ahead. They are in `world.arsenal.scope(weapon)`."""
        rig = self._kits_of(weapon, look)[0].rig
        return [model.name for model in rig.models] if rig else []

    def pose(self, player: Player, time: float, view: View) -> list[Drawn]:
        hands = player.hands
        slot = hands.slots[hands.held]
        self._posed = self._kits_of(slot.weapon, player.pose.look) if hands.action != Action.STOWED else []
        axes, sway = axes_of(*view.angles), view.pace * (1 - 0.85 * view.aim)
        turn = view.stride * math.pi
        things = []
        for hand, kit in enumerate(self._posed):
            if kit.rig is None:
                continue
            self._animate(kit, kit.rig, hands, hand, time, view.aim)
            apart = kit.weapon.number("dualWieldViewModelOffset") * (hand * 2 - 1) if len(self._posed) > 1 else 0.0
            offset = 0.0, apart + _SWING * sway * math.cos(turn), -_DIP * sway * math.sin(turn) ** 2
            kit.place = view.origin + np.dot(offset, axes), axes
            launcher = WEAPON_CLASSES[kit.spec.weapon_class] == "rocketlauncher"
            fired = launcher and not slot.clip and not _is_reloading(hands)
            hidden = (*kit.weapon.hide_tags, names.ROCKET_BONE) if fired else kit.weapon.hide_tags
            for model, rows in zip(kit.rig.models, kit.rig.rows, strict=True):
                if (model is kit.knife and hands.action != Action.MELEE) or (model is kit.rocket and fired):
                    continue
                bones = kit.matrices[rows]
                things.append(Drawn(model.name, *kit.place, bones, hidden, kit.scope, lit_at=view.origin))
        return things

    def tag(self, name: str, left: bool = False) -> Place | None:
        """Where a bone was in the last pose."""
        kit = self._posed[-1 if left else 0] if self._posed else None
        if kit is None or kit.rig is None or kit.place is None or kit.rig.find(name) == NO_BONE:
            return None
        return place_of(kit.matrices[kit.rig.find(name)], kit.place)

    def sounds(self, player: Player, since: float, until: float) -> list[str]:
        """What the notes of the animations call for, after one time and up to another."""
        hands = player.hands
        found: list[str] = []
        for hand, kit in enumerate(self._kits_of(hands.slots[hands.held].weapon, player.pose.look)):
            playing = kit.playing(hands, hand, until)
            if playing.animation and playing.began:
                lasts = playing.lasts or playing.clip.seconds * 1000
                notes = (
                    note for note, at in playing.animation.notetracks if since < playing.began + at * lasts <= until
                )
                found += filter(None, map(kit.weapon.sound_of, notes))
        return found

    def _kits_of(self, weapon: int, look: int) -> list[_Kit]:
        if (weapon, look) not in self._kits:
            sides = ("R", "L") if self._world.arsenal.spec(weapon).akimbo else ("",)
            self._kits[weapon, look] = [_Kit(self._world, weapon, look, side) for side in sides]
        return self._kits[weapon, look]

    @staticmethod
    def _animate(kit: _Kit, rig: Rig, hands: Hands, hand: int, time: float, aim: float) -> None:
        playing, last = kit.playing(hands, hand, time), kit.find("idle")
        last_phase, weight = last.phase(time), 1.0
        # A weapon that has just come into the hands has nothing to blend from, and a shot must not be softened.
        fresh = Action.RAISE <= hands.action <= Action.ALT_RAISE or hands.action == Action.PULL_PIN
        if time - hands.action_began < _BLEND_MS and not fresh and hands.fired_at[hand] < hands.action_began:
            weight = max(time - hands.action_began, 0) / _BLEND_MS
            if (before := kit.find(*ANIMATIONS.get(hands.last_action, ()))).animation:
                last, last_phase = before, hands.last_progress / 255
        pose_hands(
            rig.skeleton, kit.joints, rig.find(names.EYE_BONE), kit.find("adsUp").clip, float(aim), last.clip,
            float(last_phase), playing.clip, float(playing.phase(time)), float(weight), kit.matrix_rows,
        )  # fmt: skip


def _is_reloading(hands: Hands) -> bool:
    return Action.RELOAD <= hands.action <= Action.RELOAD_END
