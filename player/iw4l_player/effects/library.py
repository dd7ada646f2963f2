"""Numbers effects as they are asked for, and readies all that they draw with on the stage."""

from collections import deque
from typing import Any

import numpy as np

from iw4l_cache.errors import Iw4lError
from iw4l_cache.native.structs import Array, i32
from iw4l_cache.records.effect import Effect, ElementKind
from iw4l_cache.records.image import Image
from iw4l_cache.records.material import Material
from iw4l_cache.scope import Scope
from iw4l_player.effects.linking import link
from iw4l_player.effects.stand_ins import GLOW, HOLE, PUFF, PlainScope, StandIn, stand_ins
from iw4l_player.effects.tables import MAX_ELEMENTS, NONE, Definitions
from iw4l_player.render.load.table import Table
from iw4l_player.render.stage import Stage
from iw4l_player.sim import names

_LIGHTS = ElementKind.OMNI_LIGHT, ElementKind.SPOT_LIGHT
_SPECKLED = ElementKind.CLOUD, ElementKind.SPARK_CLOUD, ElementKind.SPARK_FOUNTAIN


class Library:
    def __init__(self, definitions: Definitions, stage: Stage) -> None:
        self.sounds: list[tuple[Scope, str]] = []
        self._definitions, self._stage = definitions, stage
        self._tables = {field: Table.within(definitions, field) for field in Definitions.FIELDS}
        self._numbers: dict[tuple[Scope, str], int] = {}
        self._visuals: dict[tuple[Scope, int, str], tuple[int, bool]] = {}
        self._plain: dict[Scope, Scope] = {}
        self._unread: deque[tuple[int, Scope, Effect]] = deque()

    def effect(self, scope: Scope, *wanted: str, otherwise: StandIn = StandIn.NOTHING) -> int:
        """The number of the first of these effects that exists, or NONE."""
        choices = [*((scope, name) for name in wanted), (stand_ins(), otherwise.value)]
        number = next((found for choice in choices if (found := self._number(*choice)) != NONE), NONE)
        while self._unread:  # Not by recursion: a mod's chain of children may be any length, or a ring.
            self._read(*self._unread.popleft())
        return number

    def _number(self, scope: Scope, name: str) -> int:
        key = scope, name.lower()
        if key not in self._numbers:
            self._numbers[key] = NONE
            if name and (effect := self.find(scope, Effect, name)):
                self._numbers[key] = self._tables["effects"].add(1)[0]
                self._unread.append((self._numbers[key], scope, effect))
        return self._numbers[key]

    def find(self, scope: Scope, kind: Any, name: str) -> Any:
        """An asset or None. A damaged one is reported, and then counts as absent."""
        try:
            return scope.find(kind, name)
        except Iw4lError as error:
            self._stage.materials.notices.append(str(error))
            return None

    def _read(self, number: int, scope: Scope, effect: Effect) -> None:
        elements = effect.elements[:MAX_ELEMENTS]
        visuals = [(NONE, False)] * len(effect.visuals)
        for kind, first, count in elements[["kind", "first_visual", "visual_count"]].tolist():
            for row in range(first, first + count * (kind not in _LIGHTS), 2 if kind == ElementKind.DECAL else 1):
                visuals[row] = self.visual(scope, kind, effect.visuals[row])
        children = np.array([self._number(scope, name) for name in effect.children], np.int32)
        firsts = (
            self._copy("velocities", effect.velocities),
            self._copy("looks", effect.looks),
            self._copy("edges", effect.trail_edges),
            self._tables["visuals"].extend(visuals),
        )
        self._tables["effects"].rows[number] = self._copy("elements", elements), len(elements), 0
        link(self._definitions, number, firsts, Array.of(i32, children))

    def _copy(self, table: str, rows: np.ndarray) -> int:
        """The kernels' rows begin as the record's do."""
        first, room = self._tables[table].add(len(rows))
        if len(rows):
            room.view(np.uint8).reshape(len(rows), -1)[:, : rows.itemsize] = rows[:, None].view(np.uint8)
        return first

    def visual(self, scope: Scope, kind: int, name: str) -> tuple[int, bool]:
        """The handle of what an element of this kind names, and whether that is a stand-in's picture."""
        key = scope, kind, name.lower()
        if key not in self._visuals:
            self._visuals[key] = self._load(scope, kind, name)
        return self._visuals[key]

    def _load(self, scope: Scope, kind: int, name: str) -> tuple[int, bool]:
        if kind == ElementKind.RUNNER:
            return self._number(scope, name), False
        if kind == ElementKind.SOUND:
            self.sounds.append((scope, name))
            return len(self.sounds) - 1, False
        if kind == ElementKind.MODEL:
            try:
                return self._stage.model(name, scope), False
            except Iw4lError:
                return NONE, False
        if not self._can_show(scope, name):
            stand_in = _picture_for(kind, name.lower())
            return self._stage.material(stand_in, stand_ins()) if stand_in else NONE, True
        if kind in _SPECKLED:  # Their own shaders expect vertices of another kind.
            scope = self._plain.get(scope) or self._plain.setdefault(scope, PlainScope(scope))
        return self._stage.material(name, scope), False

    def _can_show(self, scope: Scope, name: str) -> bool:
        """Without its picture, a material would draw every particle as a grey square."""
        material = self.find(scope, Material, name)
        if material is None or material.color_map is None:
            return material is not None
        image = self.find(scope, Image, material.color_map.image)
        return bool(image and image.levels)


def _picture_for(kind: int, material: str) -> str:
    if kind == ElementKind.DECAL:
        return HOLE
    if not material or any(word in material for word in names.UNSEEN_MATERIAL_WORDS):
        return ""
    return PUFF if any(word in material for word in names.SMOKE_MATERIAL_WORDS) else GLOW
