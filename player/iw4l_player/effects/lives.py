"""Brings everything that is playing up to the present, in one step of any length."""

import math

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import dot, length
from iw4l_cache.native.structs import Array, assign, i32, scratch, span
from iw4l_cache.native.vector import UP, ZERO, Vec
from iw4l_cache.records.collision import Contents
from iw4l_cache.records.effect import ElementFlag, ElementKind, Spawning
from iw4l_cache.records.shapes import Layer
from iw4l_cache.trace.sweep import sweep
from iw4l_player.effects.births import conceive, is_wanted, pick_whole, start_child, start_emitter
from iw4l_player.effects.curves import SECONDS, axes_of, element_of, position_at, velocity_at, visual_of
from iw4l_player.effects.marks import stamp
from iw4l_player.effects.places import Luck, chance, in_view, outward, pick, point, stir, turn
from iw4l_player.effects.tables import (
    EMITTER_BITS,
    MAX_NOISES,
    NONE,
    PARTICLE_BITS,
    Element,
    Emitter,
    Eye,
    Outlook,
    Particle,
    Place,
    Pools,
)

MAX_BURST = 512  # Particles of one element in one frame.
_EFFORT_A_MILLISECOND, _LEAST_EFFORT, _MOST_EFFORT = 200.0, 4000.0, 200_000.0
_STRIDE = 40.0  # Milliseconds of a path that one trace covers, whatever the frame rate.
_MAX_BOUNCES = 8
_RESTING_SPEED = 25.0
_FLOOR_SLOPE = 0.7
_LEAST_EMIT_DISTANCE = 2.0
_STALE_SOUND = 200.0
_LARGEST = 1e5
_SOLID = int(Contents.SOLID | Contents.GLASS | Contents.SKY)
_COLLIDES, _DIES_ON_TOUCH = int(ElementFlag.COLLIDES), int(ElementFlag.DIES_ON_TOUCH)
_RANDOM_ROLL = int(ElementFlag.RANDOM_RUNNER_ROLL)
_DISTANCE_BITS, _RANK_BITS, _ELEMENT_BITS = 12, 8, 6


@kernel
def advance(pools: Pools) -> int:
    """Gives how many particles are in view. Sorted, their keys in `order` run from far to near."""
    counts, outlook = pools.counts, pools.outlook
    elapsed = max(outlook.time - pools.now, 0.0)
    pools.now = max(outlook.time, pools.now)
    pools.effort_left = int(min(_LEAST_EFFORT + _EFFORT_A_MILLISECOND * elapsed, _MOST_EFFORT))
    _look(pools.eye, outlook)
    counts.pending, counts.noises = counts.emitters, 0
    for index in range(counts.emitters):
        pools.pending[index] = pools.emitter_rows[index]
        _ride(pools, pools.emitters[pools.emitter_rows[index]])
    for request in span(pools.requests, 0, outlook.requests):
        start_emitter(pools, request, 0)

    for index in range(counts.particles - 1, -1, -1):
        particle = pools.particles[pools.particle_rows[index]]
        if not (_stays_unseen(pools, particle) or _live(pools, particle)):
            pools.emitters[particle.emitter].particle_count -= 1
            counts.particles = _free(pools.particle_rows, index, counts.particles)
    counts.elders = counts.particles
    while counts.pending:
        counts.pending -= 1
        _spawn(pools, pools.pending[counts.pending])
    for index in range(counts.emitters - 1, -1, -1):
        emitter = pools.emitters[pools.emitter_rows[index]]
        if _is_spawning(pools, emitter):
            _need_anchor(pools, emitter)
        elif not emitter.particle_count:
            counts.emitters = _free(pools.emitter_rows, index, counts.emitters)
    return _list_seen(pools)


@subroutine
def _look(eye: Eye, outlook: Outlook) -> None:
    point(eye.place, outlook.origin, Vec(1.0, 0.0, 0.0), UP)
    turn(eye.place, outlook.angles * math.radians(1.0))
    eye.half_width = math.tan(math.radians(outlook.fov / 2.0))
    eye.half_height = eye.half_width / outlook.aspect


@subroutine
def _is_spawning(pools: Pools, emitter: Emitter) -> bool:
    end = min(emitter.until, emitter.began + pools.definitions.effects[emitter.effect].last_birth)
    return not emitter.started or pools.now < end


@subroutine
def _free(rows: Array[i32], index: int, count: int) -> int:
    rows[index], rows[count - 1] = rows[count - 1], rows[index]
    return count - 1


@subroutine
def _need_anchor(pools: Pools, emitter: Emitter) -> None:
    if emitter.anchor != NONE:
        pools.anchors[emitter.anchor].needed_at = pools.now


@subroutine
def _ride(pools: Pools, emitter: Emitter) -> None:
    if emitter.anchor == NONE:
        return
    anchor = pools.anchors[emitter.anchor]
    if anchor.holder == emitter.holder:
        assign(emitter.place, anchor.place)
        emitter.place.origin += outward(anchor.place, emitter.shift)
    else:
        emitter.anchor, emitter.until = NONE, min(emitter.until, emitter.last_time)


@subroutine
def _spawn(pools: Pools, row: int) -> None:
    emitter, now = pools.emitters[row], pools.now
    definition = pools.definitions.effects[emitter.effect]
    ended = emitter.last_time >= min(emitter.until, emitter.began + definition.last_birth)
    if now < emitter.began or (emitter.started and ended):
        return
    for element_row in range(definition.first_element, definition.first_element + definition.element_count):
        element = pools.definitions.elements[element_row]
        loops = element.spawning == Spawning.LOOPING
        first, end = _due(pools, emitter, element, element_row - definition.first_element)
        if first >= end or not is_wanted(pools, element, emitter.place.origin, loops):
            continue
        for sequence in range(max(first, end - MAX_BURST), end):
            if pools.effort_left <= 0:
                break
            born = conceive(pools, row, element_row, sequence, emitter.began + sequence * element.interval_ms * loops)
            if born != NONE and _live(pools, pools.particles[born]):
                pools.counts.particles += 1
                emitter.particle_count += 1
    emitter.travelled += length(emitter.place.origin - emitter.last_origin)
    emitter.started, emitter.last_time, emitter.last_origin = True, now, emitter.place.origin


@subroutine
def _due(pools: Pools, emitter: Emitter, element: Element, index: int) -> tuple[int, int]:
    """The range of an element's particles whose turn has come, less those of a loop that are gone already."""
    if element.spawning == Spawning.ONCE and not emitter.started:
        return 0, min(pick_whole(element.count, stir(emitter.seed, index), Luck.COUNT), MAX_BURST)
    if element.spawning != Spawning.LOOPING:
        return 0, 0
    age, interval = pools.now - emitter.began, element.interval_ms
    first = math.floor((emitter.last_time - emitter.began) / interval) + 1 if emitter.started else 0
    last = math.floor(min(age, emitter.until - emitter.began, element.last_birth) / interval)
    return max(first, math.floor((age - element.longest) / interval)), last + 1


@subroutine
def _stays_unseen(pools: Pools, particle: Particle) -> bool:
    """Most particles are out of view, and too slow to have come into it."""
    age = pools.now - particle.born
    if particle.placed_at < 0.0 or age >= particle.life:
        return False
    element = element_of(pools, particle)
    strayed = element.top_speed * abs(age - particle.placed_at) * SECONDS
    return not in_view(pools.eye, particle.position, element.size + strayed)


@subroutine
def _live(pools: Pools, particle: Particle) -> bool:
    """Act out what has happened to a particle by now. Gives whether it is still there."""
    element, age = element_of(pools, particle), pools.now - particle.born
    if particle.follows and age < particle.life:
        _need_anchor(pools, pools.emitters[particle.emitter])
    particle.alive = age < 0.0
    if age < 0.0:
        return True
    if ElementKind.SOUND <= element.kind <= ElementKind.RUNNER:
        _go_off(pools, particle, element)
        return False
    if element.flags & _COLLIDES or element.emitted != NONE:
        while particle.traced_until <= age and particle.traced_until < particle.moves_until:
            if pools.effort_left <= 0:
                break
            if particle.strikes and not _strike(pools, particle, element):
                return False
            _look_ahead(pools, particle, element)
    elif not particle.follows and element.kind != ElementKind.TRAIL:
        particle.placed_at = age
    particle.position = position_at(pools, particle, age)
    particle.alive = age < particle.life
    if not particle.alive and element.on_death != NONE:
        place = scratch(Place)
        assign(place, axes_of(pools, particle))
        place.origin = particle.position
        start_child(pools, particle, element.on_death, particle.life, place, False)
    return particle.alive


@subroutine
def _go_off(pools: Pools, particle: Particle, element: Element) -> None:
    """Sounds, marks and runners are over as soon as they are born."""
    if not element.visual_count or visual_of(pools, particle).handle == NONE:
        return
    handle, place, counts = visual_of(pools, particle).handle, scratch(Place), pools.counts
    assign(place, axes_of(pools, particle))
    place.origin = particle.position = place.origin + outward(place, particle.start)
    if element.kind == ElementKind.RUNNER:
        if element.flags & _RANDOM_ROLL:
            turn(place, Vec(0.0, 0.0, math.tau * chance(particle.seed, Luck.ROTATION)))
        start_child(pools, particle, handle, 0.0, place, True)
    elif element.kind == ElementKind.DECAL:
        stamp(pools, particle, handle, place)
    elif counts.noises < MAX_NOISES and pools.now - particle.born < _STALE_SOUND:
        noise = pools.noises[counts.noises]
        noise.sound, noise.origin = handle, place.origin
        counts.noises += 1


@subroutine
def _look_ahead(pools: Pools, particle: Particle, element: Element) -> None:
    """Follow the next stretch of its path, as far as the first surface."""
    pools.effort_left -= 1
    early = particle.traced_until
    late = min(early + _STRIDE, particle.moves_until)
    start, end = position_at(pools, particle, early), position_at(pools, particle, late)
    if element.flags & _COLLIDES:
        hit = sweep(pools.ground.geometry, pools.ground.removed, start, end, ZERO, _SOLID, Layer.ALL)
        late, end = early + (late - early) * hit.fraction, start + (end - start) * hit.fraction
        particle.strikes, particle.contact, particle.normal = hit.fraction < 1.0, end, hit.normal
    particle.traced_until = late
    if element.emitted != NONE:
        _emit(pools, particle, element, early, start, end)


@subroutine
def _emit(pools: Pools, particle: Particle, element: Element, early: float, start: Vec, end: Vec) -> None:
    place, distance, reached = scratch(Place), length(end - start), particle.emits_in
    while reached < distance and pools.effort_left > 0:
        pools.effort_left -= 1
        age = early + (particle.traced_until - early) * reached / distance
        point(place, start + (end - start) * (reached / distance), end - start, ZERO)
        start_child(pools, particle, element.emitted, age, place, False)
        gap = pick(element.emit_distance, particle.seed, Luck.EMISSION)
        gap += pick(element.emit_variance, stir(particle.seed, int(age)), Luck.EMISSION)
        reached += gap if gap > _LEAST_EMIT_DISTANCE else _LEAST_EMIT_DISTANCE
    particle.emits_in = max(reached - distance, 0.0)


@subroutine
def _strike(pools: Pools, particle: Particle, element: Element) -> bool:
    """Bounce, or come to rest. Gives whether it survives."""
    age, normal = particle.traced_until, particle.normal
    velocity = velocity_at(pools, particle, age)
    speed = max(-dot(velocity, normal), 0.0)
    if element.on_impact != NONE and (speed > _RESTING_SPEED or not particle.bounces):
        place = scratch(Place)
        point(place, particle.contact, normal, ZERO)
        start_child(pools, particle, element.on_impact, age, place, False)
    if element.flags & _DIES_ON_TOUCH:
        return False
    assign(particle.place, axes_of(pools, particle))
    particle.follows, particle.strikes = False, False
    particle.bounces += 1
    kept = pick(element.bounce, particle.seed, Luck.BOUNCE)
    particle.kick += (velocity + normal * (2.0 * speed)) * kept - velocity
    particle.drift += particle.contact - position_at(pools, particle, age)
    settles = normal.z > _FLOOR_SLOPE and speed * kept < _RESTING_SPEED
    if particle.bounces == _MAX_BOUNCES or settles:
        particle.moves_until = age
    return True


@subroutine
def _remoteness(pools: Pools, position: Vec) -> int:
    """Falls with the distance from the eye, in finer steps near it."""
    steps = 16.0 * math.sqrt(length(position - pools.eye.place.origin))
    return int((1 << _DISTANCE_BITS) - 1 - steps) if steps < (1 << _DISTANCE_BITS) - 1 else 0


@subroutine
def _list_seen(pools: Pools) -> int:
    """As in the game, whole effects are ordered first and then their elements, which keeps materials in runs."""
    count = 0
    for row in span(pools.particle_rows, 0, pools.counts.particles):
        particle = pools.particles[row]
        element, emitter = element_of(pools, particle), pools.emitters[particle.emitter]
        if particle.born > pools.now or not element.size < _LARGEST:
            continue
        if element.kind == ElementKind.TRAIL or in_view(pools.eye, particle.position, element.size):
            key = _remoteness(pools, emitter.place.origin) << EMITTER_BITS | particle.emitter
            index = particle.element - pools.definitions.effects[emitter.effect].first_element
            key = (key << _RANK_BITS | element.sort_order) << _ELEMENT_BITS | index
            key = key << _DISTANCE_BITS | _remoteness(pools, particle.position)
            pools.order[count] = key << PARTICLE_BITS | row
            count += 1
    return count
