"""Readies an effect's rows once they have been copied into the shared tables."""

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import length
from iw4l_cache.native.structs import Array, i32, span
from iw4l_cache.physique import GRAVITY
from iw4l_cache.records.effect import ElementFlag, ElementKind, Spawning
from iw4l_player.effects.curves import SECONDS
from iw4l_player.effects.tables import MAX_TRAILS, NONE, Definitions, Element, Look, VectorRange, Velocity, WholeRange

MAX_TRAIL_EDGES = 16
_TRAIL_INTERVAL = 25  # Definitions ask for a cross-section every millisecond, which nobody could see.
_CHILD_LIFE = 10_000  # A guess, for how far back to look when time leaps.
_MODEL_SIZE = 64.0
_FOUNTAIN_SIZE = 200.0
_PHYSICS, _COLLIDES = int(ElementFlag.MODEL_PHYSICS), int(ElementFlag.COLLIDES)
_THERMAL_ONLY = int(ElementFlag.THERMAL_ONLY)


@kernel
def link(tables: Definitions, effect: int, firsts: tuple[int, int, int, int], children: Array[i32]) -> None:
    """`firsts` are where its velocities, looks, trail edges and visuals went."""
    definition, trails = tables.effects[effect], 0
    for element in span(tables.elements, definition.first_element, definition.element_count):
        element.first_velocity += firsts[0]
        element.first_look += firsts[1]
        element.first_trail_edge += firsts[2]
        element.first_visual += firsts[3]
        element.on_impact = _child(children, element.on_impact)
        element.on_death = _child(children, element.on_death)
        element.emitted = _child(children, element.emitted)
        _sum_velocities(span(tables.velocities, element.first_velocity, element.velocity_count))
        element.size = _sum_looks(element, span(tables.looks, element.first_look, element.look_count))
        _time(element)
        if element.kind == ElementKind.TRAIL:
            element.trail, element.trail_edge_count = trails, min(element.trail_edge_count, MAX_TRAIL_EDGES)
            element.interval_ms = max(element.interval_ms, _TRAIL_INTERVAL)
            trails += 1
        if element.flags & _THERMAL_ONLY or element.trail >= MAX_TRAILS:
            element.spawning = Spawning.EMITTED
        if element.kind == ElementKind.MODEL and element.flags & _PHYSICS:
            element.flags |= _COLLIDES
            element.gravity.base, element.gravity.amplitude = 1.0, 0.0
            element.bounce.base, element.bounce.amplitude = 0.2, 0.2
        element.top_speed = _top_speed(element, span(tables.velocities, element.first_velocity, element.velocity_count))
        if element.spawning == Spawning.LOOPING:
            definition.last_birth = max(definition.last_birth, element.last_birth)


@subroutine
def _child(children: Array[i32], row: int) -> int:
    return children[row] if row >= 0 else NONE


@subroutine
def _most(span: WholeRange) -> int:
    return max(span.base + max(span.amplitude, 0), 0)


@subroutine
def _time(element: Element) -> None:
    element.interval_ms = max(element.interval_ms, 1)
    element.last_birth = (element.count.base - 1.0) * element.interval_ms
    has_children = element.kind == ElementKind.RUNNER or max(element.on_impact, element.on_death, element.emitted) >= 0
    element.longest = _most(element.delay_ms) + _most(element.life_ms) + 1 + _CHILD_LIFE * has_children


@subroutine
def _sum_velocities(samples: Array[Velocity]) -> None:
    half_step = 0.5 / (len(samples) - 1)
    for row in range(1, len(samples)):
        early, late = samples[row - 1], samples[row]
        _add_step(late.local_sum, early.local_sum, early.local, late.local, half_step)
        _add_step(late.world_sum, early.world_sum, early.world, late.world, half_step)


@subroutine
def _top_speed(element: Element, samples: Array[Velocity]) -> float:
    speed = 0.0
    for sample in samples:
        speed = max(speed, _longest(sample.local) + _longest(sample.world))
    pull = max(abs(element.gravity.base), abs(element.gravity.base + element.gravity.amplitude))
    return speed + pull * GRAVITY * (_most(element.life_ms) + 1) * SECONDS


@subroutine
def _longest(vectors: VectorRange) -> float:
    return length(vectors.base + vectors.amplitude * 0.5) + 0.5 * length(vectors.amplitude)


@subroutine
def _add_step(total: VectorRange, so_far: VectorRange, early: VectorRange, late: VectorRange, half: float) -> None:
    total.base = so_far.base + (early.base + late.base) * half
    total.amplitude = so_far.amplitude + (early.amplitude + late.amplitude) * half


@subroutine
def _sum_looks(element: Element, samples: Array[Look]) -> float:
    """Integrates the spin, and gives the element's size."""
    half_step, size, scale = 0.5 / (len(samples) - 1), 0.0, 0.0
    for row in range(len(samples)):
        look = samples[row]
        scale = max(scale, look.scale.base + max(look.scale.amplitude, 0.0))
        for axis in range(2):
            size = max(size, abs(look.size[0][axis]), abs(look.size[0][axis] + look.size[1][axis]))
        if row:
            early = samples[row - 1]
            look.spin_sum.base = early.spin_sum.base + (early.spin.base + look.spin.base) * half_step
            look.spin_sum.amplitude = (
                early.spin_sum.amplitude + (early.spin.amplitude + look.spin.amplitude) * half_step
            )
    if element.kind == ElementKind.MODEL:
        return scale * _MODEL_SIZE
    if element.kind == ElementKind.CLOUD or element.kind == ElementKind.SPARK_CLOUD:
        return size + 2.0 * scale
    return 2.25 * size + _FOUNTAIN_SIZE * (element.kind == ElementKind.SPARK_FOUNTAIN)
