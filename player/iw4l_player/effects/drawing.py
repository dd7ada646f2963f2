"""Writes what is playing into the scene, as quads, models and lights."""

import math

import numpy as np

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, cross, dot, length, rotate, turn_about, unit
from iw4l_cache.native.structs import assign, clear, scratch, span
from iw4l_cache.native.vector import UP, ZERO, Vec
from iw4l_cache.physique import GRAVITY
from iw4l_cache.records.effect import AtlasFlag, ElementFlag, ElementKind
from iw4l_cache.trace.sweep import is_removed
from iw4l_player.effects.curves import (
    SECONDS,
    Appearance,
    appear,
    appearance_bytes,
    element_of,
    pose_at,
    velocity_at,
    visual_of,
)
from iw4l_player.effects.places import Luck, chances, in_view, outward, stir, swing
from iw4l_player.effects.tables import (
    MAX_MARK_QUADS,
    MAX_MARKS,
    MAX_PARTICLES,
    NONE,
    Element,
    Particle,
    Place,
    Pools,
    Shard,
    Tracer,
)
from iw4l_player.render.scene import NO_BONES, Filled, Quad, Show

SPECKS = 64  # The game draws up to 1,024 for a cloud, with a shader of its own.
_SPECK_DETAIL = 600.0  # Past this distance they thin out.
_LONGEST_SPARK = 500.0  # Milliseconds of its path.
_FOUNTAIN_SPEED = 160.0
_FOUNTAIN_STREAK = 0.03  # Seconds.
_MARK_SIGHT = 800.0  # In radii.
_THINNEST_TRACER = 1 / 1500  # Of its distance: about a pixel, or it would flicker.
_SHARD_FADE = 300.0
_WITH_VIEW_MODEL = int(ElementFlag.DRAWN_WITH_VIEW_MODEL)
_RANDOM_START, _SEQUENTIAL_START = int(AtlasFlag.RANDOM_START), int(AtlasFlag.SEQUENTIAL_START)
_OVER_LIFE, _LIMITED_LOOPS = int(AtlasFlag.PLAY_OVER_LIFE), int(AtlasFlag.LIMITED_LOOPS)


@kernel
def draw(pools: Pools, scene: Filled, seen: int) -> None:
    """`seen` particles are in view."""
    _draw_marks(pools, scene)
    for shard in span(pools.shards, 0, len(pools.shards) if pools.now < pools.shards_until else 0):
        if 0.0 <= pools.now - shard.began < shard.life:
            _draw_shard(pools, scene, shard)
    for key in span(pools.order, 0, seen):
        _draw_particle(pools, scene, key & MAX_PARTICLES - 1)
    for tracer in pools.tracers:
        if tracer.speed > 0.0:
            _draw_tracer(pools, scene, tracer)


@subroutine
def _add(scene: Filled, quad: Quad) -> None:
    if scene.quad_count < len(scene.quads):
        scene.quads[scene.quad_count] = quad
        scene.quad_count += 1


@subroutine
def _add_sprite(scene: Filled, quad: Quad, center: Vec, right: Vec, up: Vec) -> None:
    quad.corners[0], quad.corners[1] = center - right + up, center + right + up
    quad.corners[2], quad.corners[3] = center + right - up, center - right - up
    _add(scene, quad)


@subroutine
def _add_streak(pools: Pools, scene: Filled, quad: Quad, center: Vec, ahead: Vec, width: float) -> None:
    """A sprite that turns to the eye about its own length."""
    _add_sprite(scene, quad, center, unit(cross(ahead, pools.eye.place.origin - center)) * width, ahead)


@subroutine
def _draw_particle(pools: Pools, scene: Filled, row: int) -> None:
    particle, seen, pose = pools.particles[row], scratch(Appearance), scratch(Place)
    element, age = element_of(pools, particle), pools.now - particle.born
    kind, center = element.kind, particle.position
    appear(pools, particle, age, seen)
    if kind == ElementKind.OMNI_LIGHT or kind == ElementKind.SPOT_LIGHT:
        pose_at(pools, particle, age, pose)
        _add_light(scene, seen, center, pose.forward if kind == ElementKind.SPOT_LIGHT else ZERO)
        return
    if not element.visual_count or visual_of(pools, particle).handle == NONE:
        return
    visual, quad = visual_of(pools, particle), scratch(Quad)
    in_hands = element.flags & _WITH_VIEW_MODEL and pools.emitters[particle.emitter].first_person
    quad.material, quad.show = visual.handle, Show.FIRST_PERSON if in_hands else Show.PLAIN
    quad.lit_at = pools.emitters[particle.emitter].place.origin
    if kind == ElementKind.MODEL:
        pose_at(pools, particle, age, pose)
        _add_model(scene, visual.handle, quad.show, pose, seen.scale)
    elif kind == ElementKind.TRAIL:
        _draw_trail(pools, scene, row, seen, quad)
    elif seen.alpha >= 0.5 and seen.width != 0.0:
        for color in quad.colors:
            appearance_bytes(seen, color)
        _choose_picture(quad, element, particle, age, visual.whole)
        _draw_sprite(pools, scene, particle, seen, quad)


@subroutine
def _draw_sprite(pools: Pools, scene: Filled, particle: Particle, seen: Appearance, quad: Quad) -> None:
    kind, age, center = element_of(pools, particle).kind, pools.now - particle.born, particle.position
    eye, pose = pools.eye.place, scratch(Place)
    if kind == ElementKind.TAIL or kind == ElementKind.LINE:
        ahead = unit(velocity_at(pools, particle, age)) * seen.height
        middle = center + ahead if kind == ElementKind.LINE else center - ahead
        _add_streak(pools, scene, quad, middle, ahead, seen.width)
    elif ElementKind.CLOUD <= kind <= ElementKind.SPARK_FOUNTAIN:
        _draw_specks(pools, scene, particle, seen, quad)
    else:
        right, up = -eye.left, eye.up
        if kind == ElementKind.ORIENTED_SPRITE:
            pose_at(pools, particle, age, pose)
            right, up = pose.left, pose.up
        right, up = swing(right, up, seen.rotation)
        facing = 1.0 if dot(cross(right, up), eye.origin - center) >= 0.0 else -1.0
        _add_sprite(scene, quad, center, right * (abs(seen.width) * facing), up * abs(seen.height))


@subroutine
def _choose_picture(quad: Quad, element: Element, particle: Particle, age: float, whole: bool) -> None:
    columns, rows, flags = element.atlas_columns, element.atlas_rows, element.atlas_flags
    if whole:
        columns = rows = 1
    frames, frame = columns * rows, element.atlas_start
    if flags & _RANDOM_START:
        frame = stir(particle.seed, Luck.ATLAS) % frames
    elif flags & _SEQUENTIAL_START:
        frame = particle.sequence % frames
    frame += int(frames * age / particle.life if flags & _OVER_LIFE else element.atlas_fps * age * SECONDS)
    frame = frames - 1 if flags & _LIMITED_LOOPS and frame >= frames * element.atlas_loops else frame % frames
    for corner in range(4):
        quad.uvs[corner][0] = (frame % columns + (corner == 1 or corner == 2)) / columns
        quad.uvs[corner][1] = (frame // columns + (corner >= 2)) / rows


@subroutine
def _draw_specks(pools: Pools, scene: Filled, particle: Particle, seen: Appearance, quad: Quad) -> None:
    """A cloud's specks fill a ball. Sparks are drawn out along their motion, and a fountain's fly from its X."""
    kind, age, eye = element_of(pools, particle).kind, pools.now - particle.born, pools.eye.place
    pose, earlier = scratch(Place), scratch(Appearance)
    pose_at(pools, particle, age, pose)
    lag = clamp(seen.height / SECONDS, 1.0, min(age + 1.0, _LONGEST_SPARK))  # Its height is a time.
    appear(pools, particle, age - lag, earlier)
    motion = velocity_at(pools, particle, age) * (lag * SECONDS)
    detail = _SPECK_DETAIL / length(pose.origin - eye.origin)
    for speck in range(SPECKS if not detail < 1.0 else int(SPECKS * max(detail, 0.25))):
        direction = chances(particle.seed, Luck.FIRST_SPECK + 3 * speck) * 2.0 - Vec(1.0, 1.0, 1.0)
        offset = outward(pose, direction / max(length(direction), 1.0))
        if kind == ElementKind.CLOUD:
            _add_sprite(scene, quad, pose.origin + offset * seen.scale, eye.left * -seen.width, eye.up * seen.height)
        elif kind == ElementKind.SPARK_CLOUD:
            ahead = (motion + offset * (seen.scale - earlier.scale)) * 0.5
            ahead += unit(ahead + UP * 1e-3) * seen.width
            _add_streak(pools, scene, quad, pose.origin + offset * seen.scale - ahead, ahead, seen.width)
        else:
            thrown = (pose.forward + offset * 0.6) * _FOUNTAIN_SPEED
            fall = UP * (0.25 * GRAVITY * age * SECONDS)
            center = pose.origin + (thrown - fall) * (age * SECONDS)
            _add_streak(pools, scene, quad, center, (thrown - fall * 2.0) * (0.5 * _FOUNTAIN_STREAK), seen.width)


@subroutine
def _draw_trail(pools: Pools, scene: Filled, row: int, seen: Appearance, quad: Quad) -> None:
    """Join a cross-section to the one before it, and the newest to the emitter too."""
    particle, other = pools.particles[row], scratch(Appearance)
    emitter = pools.emitters[particle.emitter]
    if particle.previous != NONE:
        older = pools.particles[particle.previous]
        related = older.emitter == particle.emitter and older.element == particle.element
        if older.alive and related and older.sequence == particle.sequence - 1 and older.born <= pools.now:
            appear(pools, older, pools.now - older.born, other)
            _join(pools, scene, quad, particle, seen, older, other)
    if emitter.newest[element_of(pools, particle).trail] == row and emitter.anchor != NONE:
        head = scratch(Particle)
        assign(head, particle)
        head.position, head.travelled = emitter.place.origin, emitter.travelled
        appear(pools, head, 0.0, other)
        _join(pools, scene, quad, head, other, particle, seen)


@subroutine
def _join(
    pools: Pools, scene: Filled, quad: Quad, newer: Particle, new: Appearance, older: Particle, old: Appearance
) -> None:
    element, gap = element_of(pools, newer), older.position - newer.position
    if not in_view(pools.eye, newer.position, length(gap) + element.size):
        return
    repeat = element.trail_repeat_distance if element.trail_repeat_distance > 0.0 else 1.0
    start = newer.travelled / repeat - (pools.now / element.trail_scroll_ms if element.trail_scroll_ms else 0.0)
    start -= np.floor(start)  # Texture coordinates are half floats.
    for edge in span(pools.definitions.edges, element.first_trail_edge, element.trail_edge_count):
        for corner in range(4):
            particle, seen = (newer, new) if corner < 2 else (older, old)
            end = 1 if corner == 1 or corner == 2 else 0
            across, upward = swing(particle.across, particle.upward, seen.rotation)
            across, upward = across * edge.position[end][0], upward * edge.position[end][1]
            quad.corners[corner] = particle.position + across * seen.width - upward * seen.height
            # The picture's width runs along the trail, and its height around it.
            quad.uvs[corner][0] = start + (particle.travelled - newer.travelled) / repeat
            quad.uvs[corner][1] = edge.u[end]
            appearance_bytes(seen, quad.colors[corner])
        _add(scene, quad)


@subroutine
def _add_light(scene: Filled, seen: Appearance, origin: Vec, direction: Vec) -> None:
    if scene.light_count < len(scene.lights) and seen.width > 0.0:
        light = scene.lights[scene.light_count]
        light.origin, light.radius, light.direction = origin, seen.width, direction
        light.color = seen.color * ((min(seen.scale, 8.0) if seen.scale > 0.0 else 1.0) / 255.0)
        scene.light_count += 1


@subroutine
def _add_model(scene: Filled, model: int, show: int, pose: Place, scale: float) -> None:
    if scene.placed_count < len(scene.placed) and scale > 0.0 and dot(pose.up, pose.up) > 0.5:
        placed = scene.placed[scene.placed_count]
        clear(placed)
        placed.model, placed.show, placed.first_bone = model, show | Show.NO_SHADOW, NO_BONES
        placed.origin, placed.lit_at = pose.origin, pose.origin + UP * 2.0
        placed.axes[0] = pose.forward * scale
        placed.axes[1] = pose.left * scale
        placed.axes[2] = pose.up * scale
        scene.placed_count += 1


@subroutine
def _draw_marks(pools: Pools, scene: Filled) -> None:
    counts, eye = pools.counts, pools.eye
    for number in range(max(counts.marks - MAX_MARKS, 0), counts.marks):
        mark = pools.marks[number % MAX_MARKS]
        if is_removed(pools.ground.removed, mark.part) or counts.mark_quads - mark.first_quad > MAX_MARK_QUADS:
            mark.quad_count = 0
        gap = eye.place.origin - mark.origin
        facing = dot(gap, mark.normal) > -mark.radius
        if facing and length(gap) < _MARK_SIGHT * mark.radius and in_view(eye, mark.origin, 1.5 * mark.radius):
            for quad in range(mark.first_quad, mark.first_quad + mark.quad_count):
                _add(scene, pools.mark_quads[quad % MAX_MARK_QUADS])


@subroutine
def _draw_tracer(pools: Pools, scene: Filled, tracer: Tracer) -> None:
    path, quad = tracer.end - tracer.start, scratch(Quad)
    distance, along = length(path), unit(path)
    head = (pools.now - tracer.began) * SECONDS * tracer.speed + min(tracer.length, 0.5 * distance)
    if not head - tracer.length < distance:
        tracer.speed = 0.0
        return
    quad.material, pieces = tracer.material, len(tracer.colors) - 1
    for piece in range(pieces):
        for corner in range(4):
            knot, side = piece + (corner >= 2), 1 if corner == 1 or corner == 2 else 0
            center = tracer.start + along * clamp(head - tracer.length * knot / pieces, 0.0, distance)
            to_eye = pools.eye.place.origin - center
            width = max(tracer.width, length(to_eye) * _THINNEST_TRACER)
            quad.corners[corner] = center + unit(cross(along, to_eye)) * (width * (side - 0.5))
            quad.uvs[corner][0], quad.uvs[corner][1] = 1.0 - knot / pieces, side
            for channel in range(4):
                quad.colors[corner][channel] = tracer.colors[knot][channel]
        _add(scene, quad)


@subroutine
def _draw_shard(pools: Pools, scene: Filled, shard: Shard) -> None:
    """It tumbles to the floor, lies flat, and shrinks away."""
    age, rising = pools.now - shard.began, shard.velocity.z
    landing = (rising + math.sqrt(rising * rising + 2.0 * GRAVITY * max(shard.center.z - shard.floor, 0.0))) / GRAVITY
    seconds = min(age * SECONDS, landing)
    center = shard.center + (shard.velocity - UP * (0.5 * GRAVITY * seconds)) * seconds
    rotation, quad = turn_about(unit(shard.spin), length(shard.spin) * seconds), scratch(Quad)
    size = min((shard.life - age) / _SHARD_FADE, 1.0)
    normal = rotate(rotation, cross(shard.corners[2] - shard.corners[0], shard.corners[1] - shard.corners[0]))
    squash = 0.0 if seconds == landing else 1.0
    facing = dot(normal if squash else UP * normal.z, pools.eye.place.origin - center) > 0.0
    quad.material, quad.lit_at = shard.material, shard.lit_at
    for corner in range(4):
        source = min(corner, 2) if facing else max(2 - corner, 0)
        offset = rotate(rotation, shard.corners[source]) * size
        quad.corners[corner] = center + Vec(offset.x, offset.y, offset.z * squash)
        quad.uvs[corner][0], quad.uvs[corner][1] = shard.uvs[source][0], shard.uvs[source][1]
        for channel in range(4):
            quad.colors[corner][channel] = shard.color[channel]
    _add(scene, quad)
