"""Starts emitters and particles. Whatever does not fit its pool is left out."""

import math

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import length, unit
from iw4l_cache.native.structs import assign, clear, scratch
from iw4l_cache.native.vector import UP, ZERO, Vec
from iw4l_cache.records.effect import ElementFlag, ElementKind, Frame
from iw4l_player.effects.places import Luck, chance, chances, in_view, inward, outward, pick, point, stir, swing, within
from iw4l_player.effects.tables import (
    MAX_EMITTERS,
    MAX_PARTICLES,
    MAX_TRAILS,
    NONE,
    Element,
    Emitter,
    Particle,
    Place,
    Pools,
    Request,
    WholeRange,
)

MAX_DEPTH = 6  # Of effects within effects, which may well name each other.
LONGEST_LOOP = 30_000.0  # For an effect that nothing else would ever stop.
_SCENERY_SHARE = 0.75
_IN_EFFECT_AXES, _CULLED = int(ElementFlag.SPAWN_IN_EFFECT_AXES), int(ElementFlag.CULL_SPAWN)
_SPHERE, _CYLINDER = int(ElementFlag.OFFSET_SPHERE), int(ElementFlag.OFFSET_CYLINDER)
_WHITE = Vec(1.0, 1.0, 1.0)


@subroutine
def _has_room(count: int, limit: int, scenery: bool) -> bool:
    return count < limit * (_SCENERY_SHARE if scenery else 1.0)


@subroutine
def start_emitter(pools: Pools, request: Request, depth: int) -> None:
    counts = pools.counts
    if request.effect < 0 or depth > MAX_DEPTH or not _has_room(counts.emitters, MAX_EMITTERS, request.scenery):
        return
    row = pools.emitter_rows[counts.emitters]
    pools.pending[counts.pending] = row
    counts.emitters += 1
    counts.pending += 1

    emitter = pools.emitters[row]
    clear(emitter)
    emitter.effect, emitter.seed, emitter.depth = request.effect, request.seed, depth
    emitter.began = emitter.last_time = request.began
    emitter.until, emitter.last_origin, emitter.anchor = request.until, request.origin, request.anchor
    emitter.first_person, emitter.scenery = request.first_person, request.scenery
    for trail in range(MAX_TRAILS):
        emitter.newest[trail] = NONE
    point(emitter.place, request.origin, request.forward, request.up)
    if request.anchor != NONE:
        anchor = pools.anchors[request.anchor]
        emitter.holder = anchor.holder
        if depth:
            emitter.shift = inward(anchor.place, request.origin - anchor.place.origin)
        else:
            assign(emitter.place, anchor.place)


@subroutine
def start_child(pools: Pools, parent: Particle, effect: int, age: float, place: Place, runs: bool) -> None:
    """A runner's child takes its parent's part: it rides the same anchor, and may loop as long."""
    emitter, request = pools.emitters[parent.emitter], scratch(Request)
    request.effect, request.seed = effect, stir(parent.seed, Luck.CHILD + int(age))
    request.origin, request.forward, request.up = place.origin, place.forward, place.up
    request.began = parent.born + age
    request.first_person = emitter.first_person
    request.scenery = emitter.scenery
    request.anchor = emitter.anchor if runs else NONE
    request.until = emitter.until if runs and parent.sequence == 0 else request.began + LONGEST_LOOP
    start_emitter(pools, request, emitter.depth + 1)


@subroutine
def pick_whole(span: WholeRange, seed: int, key: int) -> int:
    return span.base + int((span.amplitude + 1) * chance(seed, key))


@subroutine
def is_wanted(pools: Pools, element: Element, origin: Vec, loops: bool) -> bool:
    """Whether the eye is near enough, and for a loop that asks for it, looking that way."""
    if element.kind == ElementKind.TRAIL:  # Beyond its distance the game thins a trail out, but never cuts it.
        return True
    span, distance = element.spawn_distance, length(origin - pools.eye.place.origin)
    if span.amplitude != 0.0 and not 0.0 <= distance - span.base <= span.amplitude:
        return False
    return not (loops and element.flags & _CULLED) or in_view(pools.eye, origin, element.cull_radius)


@subroutine
def conceive(pools: Pools, emitter_row: int, element_row: int, sequence: int, turn: float) -> int:
    """Fill in the first free particle, and give its row or NONE. The caller counts it if it lives."""
    emitter, element = pools.emitters[emitter_row], pools.definitions.elements[element_row]
    pools.effort_left -= 1
    if not _has_room(pools.counts.particles, MAX_PARTICLES, emitter.scenery):
        return NONE
    row = pools.particle_rows[pools.counts.particles]
    particle = pools.particles[row]
    clear(particle)
    index = element_row - pools.definitions.effects[emitter.effect].first_element
    seed = particle.seed = stir(stir(emitter.seed, index), sequence)
    particle.element, particle.emitter, particle.sequence = element_row, emitter_row, sequence
    particle.born = turn + pick_whole(element.delay_ms, seed, Luck.DELAY)
    particle.life = particle.moves_until = max(pick_whole(element.life_ms, seed, Luck.LIFE), 1)
    particle.chance = chances(seed, Luck.VELOCITY)
    particle.gravity = pick(element.gravity, seed, Luck.GRAVITY)
    particle.light, particle.awaits_light = _WHITE, element.lighting > 0.0
    pools.counts.unlit += particle.awaits_light

    # An emitter that moves is taken to have come in a straight line since the last frame.
    elapsed, moved = pools.now - emitter.last_time, emitter.place.origin - emitter.last_origin
    share = (turn - emitter.last_time) / elapsed if elapsed > 0.0 else 1.0
    _put(particle, element, emitter, emitter.last_origin + moved * share)
    particle.previous = particle.placed_at = NONE
    if element.kind == ElementKind.TRAIL:
        particle.previous, emitter.newest[element.trail] = emitter.newest[element.trail], row
        particle.travelled = emitter.travelled + length(moved) * share
        particle.across, particle.upward = emitter.place.left, emitter.place.up
    return row


@subroutine
def _put(particle: Particle, element: Element, emitter: Emitter, origin: Vec) -> None:
    axes, seed = emitter.place, particle.seed
    shift = within(element.origin, chances(seed, Luck.ORIGIN))
    shift = outward(axes, shift) if element.flags & _IN_EFFECT_AXES else shift
    offset = ZERO
    if element.flags & (_SPHERE | _CYLINDER):
        offset = swing(axes.left, axes.up, math.tau * chance(seed, Luck.DIRECTION))[0]
        if element.flags & _SPHERE:
            along = 2.0 * chance(seed, Luck.DIRECTION + 1) - 1.0
            offset = offset * math.sqrt(1.0 - along * along) + axes.forward * along
        offset *= pick(element.offset_radius, seed, Luck.RADIUS)
        if not element.flags & _SPHERE:
            offset += axes.forward * pick(element.offset_height, seed, Luck.HEIGHT)

    forward, up = axes.forward, axes.up
    moves = element.kind != ElementKind.RUNNER and element.kind != ElementKind.DECAL
    if element.frame == Frame.WORLD and moves:
        forward, up = Vec(1.0, 0.0, 0.0), UP
    elif element.frame == Frame.OFFSET and length(offset) > 0.0:
        forward, up = unit(offset), axes.forward
    point(particle.place, origin, forward, up)
    particle.start = inward(particle.place, shift + offset)
    particle.follows = element.frame == Frame.EFFECT and emitter.anchor != NONE
