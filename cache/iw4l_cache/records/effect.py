"""Particle effects, and the tables that choose them.

A `RANGE` is (base, amplitude) and stands for base + amplitude * r, where r lies in 0..1 and stays the same
throughout a particle's life. Samples are spread evenly over that life, the first at birth and the last at
death, and are interpolated linearly. An effect points along its X axis.
"""

from collections.abc import Iterable
from enum import IntEnum, IntFlag
from typing import Annotated

import numpy as np

from iw4l_cache.record import Asset, Rows, Vec4, check_indices, check_spans, distinct_uses, no_rows, require, row_type
from iw4l_cache.records.collision import SURFACE_TYPES

RANGE = ("f4", 2)
VECTOR_RANGE = ("f4", (2, 3))
FOREVER = 2**31 - 1


class ElementKind(IntEnum):
    BILLBOARD = 0
    ORIENTED_SPRITE = 1
    TAIL = 2  # Trails 2 * size[1] behind its position.
    TRAIL = 3
    CLOUD = 4
    SPARK_CLOUD = 5
    SPARK_FOUNTAIN = 6
    MODEL = 7
    OMNI_LIGHT = 8
    SPOT_LIGHT = 9
    SOUND = 10
    DECAL = 11  # Its visuals come in pairs: the material for models, then that for the world.
    RUNNER = 12  # Plays another effect.
    ROTATED_SPRITE = 13
    LINE = 14  # A tail that reaches ahead of its position.


class Spawning(IntEnum):
    LOOPING = 0  # One every `interval_ms`, `count[0]` in all, which may be FOREVER.
    ONCE = 1  # `count` at once.
    EMITTED = 2  # Not spawned by the effect itself: a copy of what `emitted` names.


class ElementFlag(IntFlag):
    SPAWN_IN_EFFECT_AXES = 0x2
    CULL_SPAWN = 0x4
    RANDOM_RUNNER_ROLL = 0x8
    OFFSET_SPHERE = 0x10
    OFFSET_CYLINDER = 0x20
    COLLIDES = 0x100
    DIES_ON_TOUCH = 0x200
    DRAWN_PAST_FOG = 0x400
    DRAWN_WITH_VIEW_MODEL = 0x800
    BLOCKS_SIGHT = 0x1000
    THERMAL_ONLY = 0x2000
    LOCAL_VELOCITY = 0x100_0000
    WORLD_VELOCITY = 0x200_0000
    HAS_GRAVITY = 0x400_0000
    MODEL_PHYSICS = 0x800_0000
    NONUNIFORM_SIZE = 0x1000_0000  # Without it, size[0] serves both ways.


class Frame(IntEnum):
    """The axes in which a particle's local velocity runs."""

    WORLD = 0
    SPAWN = 1  # The effect's, as they were when the particle was born.
    EFFECT = 2  # The effect's, as they move.
    OFFSET = 3  # X leads away from the effect, through the particle's spawn offset.


class AtlasFlag(IntFlag):
    RANDOM_START = 1
    SEQUENTIAL_START = 2
    PLAY_OVER_LIFE = 4
    LIMITED_LOOPS = 8


ELEMENT = row_type(
    "effect_element",
    kind="u1",
    spawning="u1",
    frame="u1",
    sort_order="u1",
    flags="u4",
    interval_ms="i4",
    count=("i4", 2),
    delay_ms=("i4", 2),
    life_ms=("i4", 2),
    spawn_distance=RANGE,  # From the eye: nearest and extent. An extent of 0 sets no limit.
    fade_in_distance=RANGE,
    fade_out_distance=RANGE,
    cull_radius="f4",
    origin=VECTOR_RANGE,
    offset_radius=RANGE,
    offset_height=RANGE,
    angles=VECTOR_RANGE,  # Pitch, yaw and roll in radians.
    angular_velocity=VECTOR_RANGE,  # Radians a second.
    rotation=RANGE,  # A sprite's own, at birth, in radians.
    gravity=RANGE,  # 1 is the world's.
    bounce=RANGE,
    collision_mins=("f4", 3),
    collision_maxs=("f4", 3),
    lighting="f4",  # How much of the surroundings' light tints it, from 0 to 1.
    atlas_flags="u2",
    atlas_start="u2",
    atlas_fps="u2",
    atlas_loops="u2",
    atlas_columns="u2",
    atlas_rows="u2",
    first_velocity="i4",
    velocity_count="i4",  # At least 2, as is `look_count`.
    first_look="i4",
    look_count="i4",
    first_visual="i4",  # Rows of `visuals`, of which each particle takes one at random.
    visual_count="i4",
    on_impact="i4",  # Rows of `children`, or -1.
    on_death="i4",
    emitted="i4",
    emit_distance=RANGE,
    emit_variance=RANGE,
    trail_scroll_ms="i4",
    trail_repeat_distance="f4",
    trail_split_distance="f4",
    first_trail_edge="i4",
    trail_edge_count="i4",
)
# In inches a second. The local and the world part add up.
VELOCITY = row_type("effect_velocity", local=VECTOR_RANGE, world=VECTOR_RANGE)
LOOK = row_type(
    "effect_look",
    color=("u1", (2, 4)),  # Two RGBA colours, mixed by r.
    spin=RANGE,  # Radians a second.
    size=("f4", (2, 2)),  # A range of half width and half height; a light's radius.
    scale=RANGE,  # Of a model or a cloud.
)
# A line of a trail's cross-section, with a value for each of its two ends.
TRAIL_EDGE = row_type("effect_trail_edge", position=("f4", (2, 2)), normal=("f4", (2, 2)), u=("f4", 2))

_VISUAL_TYPES = {ElementKind.MODEL: "xmodel", ElementKind.SOUND: "sound", ElementKind.RUNNER: "fx"}


def visual_type(kind: int) -> str:
    """The type of asset that an element's visuals name. Lights have none."""
    return _VISUAL_TYPES.get(ElementKind(kind), "material")


class Effect(Asset):
    """Elements are in order of their Spawning."""

    TYPE = "fx"
    elements: Annotated[np.ndarray, Rows(ELEMENT)]
    velocities: Annotated[np.ndarray, Rows(VELOCITY)]
    looks: Annotated[np.ndarray, Rows(LOOK)]
    visuals: tuple[str, ...] = ()
    children: tuple[str, ...] = ()
    trail_edges: Annotated[np.ndarray, Rows(TRAIL_EDGE)] = no_rows(TRAIL_EDGE)
    looping_ms: int = 0  # How long its looping elements go on spawning, which may be FOREVER.

    def visuals_of(self, element: int) -> tuple[str, ...]:
        first, count = self.elements[["first_visual", "visual_count"]][element].item()
        return self.visuals[first : first + count]

    def check(self) -> None:
        rows = self.elements
        check_indices("element kinds", rows["kind"], len(ElementKind))
        check_spans("velocities", rows["first_velocity"], rows["velocity_count"], len(self.velocities))
        check_spans("looks", rows["first_look"], rows["look_count"], len(self.looks))
        check_spans("visuals", rows["first_visual"], rows["visual_count"], len(self.visuals))
        check_spans("trails", rows["first_trail_edge"], rows["trail_edge_count"], len(self.trail_edges))
        for column in ("on_impact", "on_death", "emitted"):
            check_indices("child effects", rows[column], len(self.children), optional=True)
        require(((rows["velocity_count"] > 1) & (rows["look_count"] > 1)).all(), "a curve lacks its two ends")
        require((rows["atlas_columns"] > 0).all() and (rows["atlas_rows"] > 0).all(), "an atlas is empty")

    def uses(self) -> Iterable[tuple[str, str]]:
        kinds = enumerate(self.elements["kind"].tolist())
        named = [(visual_type(kind), name) for row, kind in kinds for name in self.visuals_of(row)]
        return distinct_uses([*named, *(("fx", name) for name in self.children)])


SURFACE_COLUMNS = len(SURFACE_TYPES)
FLESH_COLUMNS = 4


class ImpactTable(Asset):
    """What a hit looks like.

    A row's key is a weapon's `impactType`, with "_exit" added for where a bullet leaves. Its columns are the
    surface types, then flesh: body, fatal to the body, head, fatal to the head. "" stands for no effect.
    """

    TYPE = "impactfx"
    rows: dict[str, tuple[str, ...]]

    def check(self) -> None:
        require(all(len(row) == SURFACE_COLUMNS + FLESH_COLUMNS for row in self.rows.values()), "a row is cut")

    def uses(self) -> Iterable[tuple[str, str]]:
        return distinct_uses(("fx", name) for row in self.rows.values() for name in row)


class Tracer(Asset):
    """The streak behind every `interval`-th bullet. Five RGBA colours run along it, from head to tail."""

    TYPE = "tracer"
    material: str
    interval: int
    speed: float
    length: float
    width: float
    colors: tuple[Vec4, Vec4, Vec4, Vec4, Vec4]
    screw_radius: float = 0.0
    screw_distance: float = 0.0

    def uses(self) -> Iterable[tuple[str, str]]:
        return [("material", self.material)] if self.material else []
