"""A model in its place, and helpers for finding that place."""

import math
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from iw4l_cache.records.model import Model
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.scope import Scope
from iw4l_cache.space import axes_from_quaternion
from iw4l_player.sim import names
from iw4l_player.sim.weapons.definitions import class_of, is_akimbo
from iw4l_player.sim.world import World

Place = tuple[np.ndarray, np.ndarray]  # An origin, and axes as the rows forward, left and up.
_RIGHT, _LEFT = 0, 1


class Drawn(NamedTuple):
    model: str
    origin: Sequence[float] | np.ndarray
    axes: np.ndarray
    bones: np.ndarray | None = None  # In model space, and good until the next frame is posed.
    hidden_tags: tuple[str, ...] = ()
    scope: Scope | None = None  # Where the model is, if that may not be the map's scope.
    brush_model: int = 0  # Instead of a model.
    lit_at: Sequence[float] | np.ndarray | None = None
    record: Model | None = None  # For a model that no cache holds.


def axes_of(pitch: float, yaw: float, roll: float = 0.0) -> np.ndarray:
    """`space.axes_from_angles` for one row, at a fiftieth of the cost."""
    pitch, yaw, roll = math.radians(pitch), math.radians(yaw), math.radians(roll)
    sp, cp, sy, cy, sr, cr = (turn(angle) for angle in (pitch, yaw, roll) for turn in (math.sin, math.cos))
    forward = cp * cy, cp * sy, -sp
    left = sr * sp * cy - cr * sy, sr * sp * sy + cr * cy, sr * cp
    up = cr * sp * cy + sr * sy, cr * sp * sy - sr * cy, cr * cp
    return np.array([forward, left, up], np.float32)


def place_of(matrix: np.ndarray, parent: Place) -> Place:
    """Where a bone of a placed model is in the world."""
    return parent[0] + matrix[:, 3] @ parent[1], matrix[:, :3].T @ parent[1]


def bind_matrix(model: Model, bone: int) -> np.ndarray:
    row = model.bones[bone]
    return np.column_stack([axes_from_quaternion(row["base_rotation"]).T, row["base_translation"]])


class WorldGun:
    """A weapon as others see it: a rigid model, and the attachments that some games keep apart."""

    def __init__(self, scope: Scope, weapon: Weapon, shields: bool = False) -> None:
        self._scope, self._hidden = scope, weapon.hide_tags
        self.hands = (_LEFT,) if shields else (_RIGHT, _LEFT) if is_akimbo(weapon) else (_RIGHT,)
        self._launcher = class_of(weapon) == "rocketlauncher"
        self._model = scope.find(Model, weapon.text("worldModel"))
        self._tags: dict[str, np.ndarray | None] = {}
        extras = (scope.find(Model, name) for name in weapon.world_attachments)
        # Each is posed onto the gun, so that it shares the gun's place.
        self._attachments = [(extra.name, self._mounted(extra)) for extra in extras if extra]

    def drawn(self, place: Place, lit_at: np.ndarray | None = None, loaded: bool = True) -> list[Drawn]:
        if self._model is None:
            return []
        hidden = self._hidden if loaded or not self._launcher else (*self._hidden, names.ROCKET_BONE)
        return [
            Drawn(self._model.name, *place, None, hidden, self._scope, lit_at=lit_at),
            *(Drawn(name, *place, bones, scope=self._scope, lit_at=lit_at) for name, bones in self._attachments),
        ]

    def _mounted(self, extra: Model) -> np.ndarray | None:
        mount = self._tag_matrix(extra.bone_names[0]) if extra.bone_names else None
        if mount is None:
            return None
        bones = mount[:, :3] @ np.array([bind_matrix(extra, bone) for bone in range(len(extra.bones))])
        bones[..., 3] += mount[:, 3]
        return bones.astype(np.float32)

    def tag(self, name: str, place: Place) -> Place | None:
        matrix = self._tag_matrix(name)
        return None if matrix is None else place_of(matrix, place)

    def _tag_matrix(self, name: str) -> np.ndarray | None:
        if name not in self._tags:
            bone = self._model.find_bone(name) if self._model else -1
            self._tags[name] = bind_matrix(self._model, bone) if self._model and bone >= 0 else None
        return self._tags[name]


_guns: WeakKeyDictionary[World, dict[int, WorldGun]] = WeakKeyDictionary()


def world_gun(world: World, weapon: int) -> WorldGun:
    guns = _guns.setdefault(world, {})
    if weapon not in guns:
        arsenal = world.arsenal
        guns[weapon] = WorldGun(arsenal.scope(weapon), arsenal.weapon(weapon), arsenal.spec(weapon).shields)
    return guns[weapon]
