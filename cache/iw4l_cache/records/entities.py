"""What a map's designer placed in it: entities with their trigger volumes, and panes of glass."""

import math
from collections.abc import Iterable
from typing import Annotated

import numpy as np

from iw4l_cache.record import (
    Asset,
    Record,
    Rows,
    Vec3,
    Vec4,
    check_indices,
    check_spans,
    distinct_uses,
    no_rows,
    row_type,
    vec3,
)
from iw4l_cache.space import axes_from_quaternion

# Keys are in lower case; values are as the designer typed them.
Entity = dict[str, str]

INTERMISSION = "mp_global_intermission"  # The class of the camera that shows a map before and after a match.
EXPLODER_KEYS = ("script_exploder", "script_prefab_exploder")
_AFTER_EXPLOSION = ("exploder", "exploderchunk")

# A trigger is a union of hulls, in its entity's space. A hull is a box, cut by slabs.
TRIGGER = row_type("trigger", contents="u4", first_hull="i4", hull_count="i4")
TRIGGER_HULL = row_type("trigger_hull", mins=("f4", 3), maxs=("f4", 3), contents="u4", first_slab="i4", slab_count="i4")
# Inside: |direction . point - middle| <= half_size.
TRIGGER_SLAB = row_type("trigger_slab", direction=("f4", 3), middle="f4", half_size="f4")


class Entities(Asset):
    """The model `?N` is trigger N. T5 has no such table: its triggers are submodels."""

    TYPE = "mapents"
    entities: tuple[Entity, ...] = ()
    triggers: Annotated[np.ndarray, Rows(TRIGGER)] = no_rows(TRIGGER)
    hulls: Annotated[np.ndarray, Rows(TRIGGER_HULL)] = no_rows(TRIGGER_HULL)
    slabs: Annotated[np.ndarray, Rows(TRIGGER_SLAB)] = no_rows(TRIGGER_SLAB)

    @property
    def worldspawn(self) -> Entity:
        return next(iter(self.of_class("worldspawn")), {})

    def where(self, key: str, *values: str) -> list[Entity]:
        """The entities whose key has one of these lower-case values, in any case."""
        return [entity for entity in self.entities if entity.get(key, "").lower() in values]

    def of_class(self, *classes: str) -> list[Entity]:
        return self.where("classname", *classes)

    def spawns(self) -> list[Entity]:
        """The spawn points of every mode."""
        return [entity for entity in self.entities if is_spawn(entity)]

    def check(self) -> None:
        check_spans("triggers", self.triggers["first_hull"], self.triggers["hull_count"], len(self.hulls))
        check_spans("trigger hulls", self.hulls["first_slab"], self.hulls["slab_count"], len(self.slabs))

    def uses(self) -> Iterable[tuple[str, str]]:
        names = map(model_of, self.of_class("script_model", "misc_turret"))
        return distinct_uses(("xmodel", name) for name in names)


def is_spawn(entity: Entity) -> bool:
    words = entity.get("classname", "").lower().split("_")
    return words[0] == "mp" and "spawn" in words


def word_of(entity: Entity, key: str) -> str:
    """A value as the games compare it."""
    return entity.get(key, "").strip().lower()


def is_trigger(entity: Entity) -> bool:
    return word_of(entity, "classname").startswith(("trigger", "info_volume"))


def awaits_explosion(entity: Entity) -> bool:
    """The game's scripts hide it until something blows up."""
    after = word_of(entity, "model") == "fx" or word_of(entity, "targetname") in _AFTER_EXPLOSION
    return after and any(key in entity for key in EXPLODER_KEYS)


def numbers_in(text: str, count: int, default: float = 0.0) -> list[float]:
    """Exactly `count` finite numbers; `default` stands in for one that is missing or is none."""
    numbers = [default] * count
    for index, word in enumerate(text.replace(",", " ").split(maxsplit=count)[:count]):
        try:
            number = float(word)
        except ValueError:
            continue
        if math.isfinite(number):
            numbers[index] = number
    return numbers


def number_of(entity: Entity, key: str, default: float = 0.0) -> float:
    return numbers_in(entity.get(key, ""), 1, default)[0]


def origin_of(entity: Entity) -> Vec3:
    return vec3(numbers_in(entity.get("origin", ""), 3))


def angles_of(entity: Entity) -> Vec3:
    """Pitch, yaw and roll. An `angle` is a yaw alone."""
    if "angles" in entity:
        return vec3(numbers_in(entity["angles"], 3))
    return 0.0, number_of(entity, "angle"), 0.0


def model_of(entity: Entity) -> str:
    """The name of its xmodel, or nothing."""
    name = entity.get("model", "")
    return "" if name.startswith(("*", "?")) else name


def submodel_of(entity: Entity) -> int:
    """The submodel and brush model that it places, or -1. Check it against those tables."""
    return _model_number(entity, "*")


def trigger_of(entity: Entity) -> int:
    """Its row of Entities.triggers, or -1. Check it against that table."""
    return _model_number(entity, "?")


def _model_number(entity: Entity, mark: str) -> int:
    name = entity.get("model", "").strip()
    return int(name[1:]) if name.startswith(mark) and name[1:].isdecimal() and len(name) < 10 else -1


GLASS_PANE = row_type(
    "glass_pane",
    origin=("f4", 3),
    rotation=("f4", 4),  # The pane lies in the XY plane of this quaternion.
    uv_origin=("f4", 2),
    first_corner="i4",
    corner_count="i4",
    kind="i4",
)


class GlassKind(Record):
    material: str
    shattered_material: str
    half_thickness: float
    u_axis: tuple[float, float]  # U per inch along a pane's X and Y.
    v_axis: tuple[float, float]
    color: Vec4 = (1.0, 1.0, 1.0, 1.0)


class Glass(Asset):
    """Breakable panes. The world does not draw them; brushes that name them make them solid."""

    TYPE = "fxworld"
    kinds: tuple[GlassKind, ...] = ()
    panes: Annotated[np.ndarray, Rows(GLASS_PANE)] = no_rows(GLASS_PANE)
    corners: Annotated[np.ndarray, Rows("f4", 2)] = no_rows("f4", 2)  # Outlines, in inches.

    def outline(self, pane: int) -> tuple[np.ndarray, np.ndarray]:
        """A pane's corners in the world, and their texture coordinates."""
        origin, rotation, uv_origin, first, count, kind = self.panes[pane].item()
        corners = self.corners[first : first + count]
        uv_axes = np.array([self.kinds[kind].u_axis, self.kinds[kind].v_axis])
        return origin + corners @ axes_from_quaternion(rotation)[:2], uv_origin + corners @ uv_axes.T

    def check(self) -> None:
        check_spans("panes", self.panes["first_corner"], self.panes["corner_count"], len(self.corners))
        check_indices("kinds of glass", self.panes["kind"], len(self.kinds))

    def uses(self) -> Iterable[tuple[str, str]]:
        names = (name for kind in self.kinds for name in (kind.material, kind.shattered_material))
        return distinct_uses(("material", name) for name in names)
