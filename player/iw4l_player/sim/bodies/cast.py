"""Chooses the models of a map's two factions, and turns the animation script into tables."""

import hashlib
import re
from collections.abc import Iterable
from fnmatch import translate
from typing import NamedTuple

import numpy as np

from iw4l_cache.records.animation import Animation
from iw4l_cache.records.level import Level
from iw4l_cache.records.model import Model
from iw4l_cache.records.text import RawFile
from iw4l_cache.scope import Scope
from iw4l_player.anim.clip import Clip, clip_of
from iw4l_player.anim.rig import Rig
from iw4l_player.anim.skeleton import NO_BONE
from iw4l_player.sim import names
from iw4l_player.sim.bodies.cues import Cue
from iw4l_player.sim.bodies.fallback import FALLBACK_SCRIPT
from iw4l_player.sim.bodies.script import Item, parse_script
from iw4l_player.sim.bodies.stand_in import stand_in_clips, stand_in_model
from iw4l_player.sim.tables import Block, Choreography, Line, Rule

# What a way of moving borrows when it has no clip of its own. Each lender is settled before its borrowers.
_LENDERS = {
    Cue.IDLECR: Cue.IDLE, Cue.IDLEPRONE: Cue.IDLECR,
    Cue.RUN: Cue.IDLE, Cue.RUNBK: Cue.RUN, Cue.SPRINT: Cue.RUN, Cue.WALK: Cue.RUN, Cue.WALKBK: Cue.RUNBK,
    Cue.RUNCR: Cue.IDLECR, Cue.RUNCRBK: Cue.RUNCR, Cue.WALKCR: Cue.RUNCR, Cue.WALKCRBK: Cue.RUNCRBK,
    Cue.WALKPRONE: Cue.IDLEPRONE, Cue.WALKPRONEBK: Cue.WALKPRONE,
    Cue.CLIMBUP: Cue.WALK, Cue.CLIMBDOWN: Cue.CLIMBUP, Cue.MANTLE_UP_39: Cue.RUNCR,
}  # fmt: skip
_MAX_CLIPS = 4096


class Faction(NamedTuple):
    name: str
    rig: Rig  # The body, and its head if that is a model of its own.
    hands: str  # A model's name, or nothing.


class Cast:
    """`factions` are the allies and the axis, as `Pose.look` counts them."""

    def __init__(self, scope: Scope) -> None:
        level, models = scope.find_only(Level) or Level(""), scope.names(Model)
        sides = [_Side(level.allies, False, models), _Side(level.axis, True, models)]
        script = scope.find(RawFile, names.ANIMATION_SCRIPT)
        rigs = [side.rig(scope) for side in sides]
        tables = _Tables(scope, script.text if script else "") if any(rigs) else None
        self.stands_in = tables is None or not tables.items[Cue.IDLE]
        if tables is None or self.stands_in:
            tables = _Tables(Scope.of(stand_in_clips()), "")
            rigs = [_prepared(Rig([(stand_in_model(look), "")])) for look in range(2)]
        usable = [rig for rig in rigs if rig]
        self.factions = [
            Faction(side.faction, rig or usable[0], side.best(names.HANDS, side.words, proven=True))
            for side, rig in zip(sides, rigs, strict=True)
        ]
        self.clip_names = list(tables.clip_rows)
        self.choreography = tables.choreography([faction.rig for faction in self.factions])
        self._scope = scope

    def digest(self) -> str:
        digest = hashlib.sha256(self.choreography.rules.rows.tobytes() + self.choreography.lines.rows.tobytes())
        for faction in self.factions:
            digest.update(faction.rig.bones.tobytes())
        if not self.stands_in:
            digest.update(repr([self._scope.digest(Animation, name) for name in self.clip_names]).encode())
        return digest.hexdigest()[:16]


def _words(name: str) -> set[str]:
    return set(name.lower().split("_"))


class _Side:
    def __init__(self, faction: str, axis: bool, models: list[str]) -> None:
        self.faction, self.words, self._axis, self._models = faction, _words(faction), axis, models

    def rig(self, scope: Scope) -> Rig | None:
        body_name = self.best(names.BODIES, self.words)
        body = scope.find(Model, body_name)
        if body is None or not body.bones["hit_location"].any():
            return None
        head = scope.find(Model, self.best(names.HEADS, _words(body_name) | self.words))
        return _prepared(Rig([(body, ""), (head, names.HEAD_BONE)] if head else [(body, "")]))

    def best(self, patterns: tuple[str, ...], likeness: set[str], proven: bool = False) -> str:
        """The model most like these words that is not the enemy's; if `proven`, its name must say it is ours."""

        def merit(name: str) -> tuple[bool, bool, int, bool]:
            words = _words(name)
            ours, avoided = self._owns(words) is True, bool(words & names.AVOIDED_WORDS)
            return ours, not avoided, len(words & likeness), bool(words & names.PREFERRED_WORDS)

        acceptable = (True,) if proven else (True, None)
        offered = filter(re.compile("|".join(map(translate, patterns)), re.IGNORECASE).match, self._models)
        return max((name for name in offered if self._owns(_words(name)) in acceptable), key=merit, default="")

    def _owns(self, words: set[str]) -> bool | None:
        if words & names.AXIS_WORDS:
            return self._axis
        return not self._axis if words & names.ALLIED_WORDS else None


def _prepared(rig: Rig) -> Rig:
    """Made to stay where its player is, to bend with the aim, and to be hit."""
    rig.pin(names.ROOT_BONE)  # Clips carry their travel in this bone's track as well as in their root motion.
    for bones, share in names.AIM_BONES.items():
        if (row := rig.find(*bones)) != NO_BONE:
            rig.bones["bend"][row] = share
    _settle_hit_boxes(rig)
    return rig


def _settle_hit_boxes(rig: Rig) -> None:
    """A bone that names no part of the body belongs to its parent's.

    A head's boxes enclose its helmet and are twice as wide as the body's own, which therefore take their place.
    """
    locations, mins, maxs = (rig.bones[column] for column in ("hit_location", "hit_mins", "hit_maxs"))
    for row, (parent, twin) in enumerate(rig.bones[["parent", "twin"]].tolist()):
        source = parent if twin == NO_BONE else twin
        if not locations[row] and source != NO_BONE:
            locations[row] = locations[source]
        if twin != NO_BONE and (maxs[twin] > mins[twin]).all():
            mins[row] = maxs[row] = 0


class _Tables:
    """The script's items whose clips exist, each block followed by the fallback's and then by its lender's."""

    def __init__(self, scope: Scope, text: str) -> None:
        self._scope = scope
        self.clip_rows = {"": 0}
        self._clips = [Clip()]
        scripts = parse_script(text), parse_script(FALLBACK_SCRIPT)
        self.items = {
            cue: [item for script in scripts for item in self._playable(cue, script.get(cue, []))] for cue in Cue
        }
        for cue, lender in _LENDERS.items():
            self.items[cue] += self.items[lender]

    def choreography(self, rigs: list[Rig]) -> Choreography:
        blocks: list[Block] = []
        rules: list[tuple[tuple[int, ...], int, int]] = []
        lines: list[tuple[int, ...]] = []
        for cue in Cue:
            blocks.append(Block(first_rule=len(rules), rule_count=len(self.items[cue])))
            for item in self.items[cue]:
                rules.append((item.allowed, len(lines), len(item.lines)))
                lines += [(self.clip_rows[legs], self.clip_rows[torso], *rest) for legs, torso, *rest in item.lines]
        return Choreography(
            skeletons=[rig.skeleton for rig in rigs],
            clips=Clip.table(self._clips),
            blocks=Block.table(blocks),
            rules=np.array(rules, Rule.dtype),
            lines=np.array(lines, Line.dtype),
        )

    def _playable(self, cue: Cue, items: list[Item]) -> Iterable[Item]:
        """An event's empty item means that nothing plays, but legs must always have a clip."""
        needs_legs = cue < Cue.FIREWEAPON or cue == Cue.DEATH
        for item in items:
            lines = tuple(
                line
                for line in item.lines
                if (line.legs or not needs_legs) and self._load(line.legs) and self._load(line.torso)
            )
            if lines or not (item.lines or needs_legs):
                yield item._replace(lines=lines)

    def _load(self, name: str) -> bool:
        is_new = name not in self.clip_rows and len(self._clips) < _MAX_CLIPS
        if is_new and (animation := self._scope.find(Animation, name)):
            self.clip_rows[name] = len(self._clips)
            self._clips.append(clip_of(animation))
        return name in self.clip_rows
