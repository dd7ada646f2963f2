"""Where a particle is and how it looks at any age, straight from its element's curves."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, length, mix
from iw4l_cache.native.structs import Array, Struct, assign, f64
from iw4l_cache.native.vector import UP, Vec
from iw4l_cache.physique import GRAVITY
from iw4l_cache.records.effect import ElementFlag, ElementKind
from iw4l_player.effects.places import Luck, chance, chances, outward, pick, stir, turn, within
from iw4l_player.effects.tables import Element, Look, Particle, Place, Pools, Range, Visual

SECONDS = 1 / 1000
_NONUNIFORM = int(ElementFlag.NONUNIFORM_SIZE)


class Appearance(Struct):
    color: Vec  # From 0 to 255, like alpha.
    alpha: f64
    width: f64  # Halves.
    height: f64
    scale: f64
    rotation: f64


@subroutine
def element_of(pools: Pools, particle: Particle) -> Element:
    return pools.definitions.elements[particle.element]


@subroutine
def axes_of(pools: Pools, particle: Particle) -> Place:
    return pools.emitters[particle.emitter].place if particle.follows else particle.place


@subroutine
def visual_of(pools: Pools, particle: Particle) -> Visual:
    """Its element must have one."""
    element = element_of(pools, particle)
    stride = 2 if element.kind == ElementKind.DECAL else 1
    choice = stir(particle.seed, Luck.VISUAL) % max(element.visual_count // stride, 1)
    return pools.definitions.visuals[element.first_visual + choice * stride]


@subroutine
def _between(count: int, share: float) -> tuple[int, float]:
    """The sample before this share of a life, and how far it is to the next."""
    position = (share if share > 0.0 else 0.0) * (count - 1)
    row = int(position) if position < count - 2 else count - 2
    return row, min(position - row, 1.0)


@subroutine
def position_at(pools: Pools, particle: Particle, age: float) -> Vec:
    element, axes, luck = element_of(pools, particle), axes_of(pools, particle), particle.chance
    age = min(age, particle.moves_until)
    row, past = _between(element.velocity_count, age / particle.life)
    early = pools.definitions.velocities[element.first_velocity + row]
    late = pools.definitions.velocities[element.first_velocity + row + 1]
    of_late = 0.5 * past * past / (element.velocity_count - 1)
    of_early = past / (element.velocity_count - 1) - of_late
    local = within(early.local_sum, luck) + within(early.local, luck) * of_early + within(late.local, luck) * of_late
    world = within(early.world_sum, luck) + within(early.world, luck) * of_early + within(late.world, luck) * of_late
    life, seconds = particle.life * SECONDS, age * SECONDS
    thrown = particle.drift + (particle.kick - UP * (0.5 * GRAVITY * particle.gravity * seconds)) * seconds
    return axes.origin + outward(axes, particle.start + local * life) + world * life + thrown


@subroutine
def velocity_at(pools: Pools, particle: Particle, age: float) -> Vec:
    element, luck = element_of(pools, particle), particle.chance
    age = min(age, particle.moves_until)
    row, past = _between(element.velocity_count, age / particle.life)
    early = pools.definitions.velocities[element.first_velocity + row]
    late = pools.definitions.velocities[element.first_velocity + row + 1]
    local = within(early.local, luck) * (1.0 - past) + within(late.local, luck) * past
    world = within(early.world, luck) * (1.0 - past) + within(late.world, luck) * past
    fall = UP * (GRAVITY * particle.gravity * age * SECONDS)
    return outward(axes_of(pools, particle), local) + world + particle.kick - fall


@subroutine
def pose_at(pools: Pools, particle: Particle, age: float, pose: Place) -> None:
    """The axes of a model, a cloud or an oriented sprite."""
    element, seconds = element_of(pools, particle), min(age, particle.moves_until) * SECONDS
    tumble = within(element.angular_velocity, chances(particle.seed, Luck.TUMBLE))
    assign(pose, axes_of(pools, particle))
    turn(pose, within(element.angles, chances(particle.seed, Luck.ANGLES)) + tumble * seconds)
    pose.origin = particle.position


@subroutine
def appear(pools: Pools, particle: Particle, age: float, seen: Appearance) -> None:
    element, seed = element_of(pools, particle), particle.seed
    row, past = _between(element.look_count, age / particle.life)
    looks = pools.definitions.looks
    early, late = looks[element.first_look + row], looks[element.first_look + row + 1]

    shade, light = chance(seed, Luck.COLOR), particle.light
    seen.color = Vec(
        _channel(early, late, past, shade, 0) * light.x,
        _channel(early, late, past, shade, 1) * light.y,
        _channel(early, late, past, shade, 2) * light.z,
    )
    seen.alpha = _channel(early, late, past, shade, 3)
    if element.fade_in_distance.amplitude != 0.0 or element.fade_out_distance.amplitude != 0.0:
        distance = length(particle.position - pools.eye.place.origin)
        near = _beyond(element.fade_out_distance, distance, 1.0)
        far = _beyond(element.fade_in_distance, distance, 0.0)
        seen.alpha *= min(near, 1.0 - far)

    seen.width = seen.height = _size(early, late, past, chance(seed, Luck.WIDTH), 0)
    if element.flags & _NONUNIFORM:
        seen.height = _size(early, late, past, chance(seed, Luck.TALLNESS), 1)
    seen.scale = mix(pick(early.scale, seed, Luck.SCALE), pick(late.scale, seed, Luck.SCALE), past)
    spin = mix(pick(early.spin, seed, Luck.SPIN), pick(late.spin, seed, Luck.SPIN), 0.5 * past)
    turned = pick(early.spin_sum, seed, Luck.SPIN) + spin * past / (element.look_count - 1)
    seen.rotation = pick(element.rotation, seed, Luck.ROTATION) + turned * particle.life * SECONDS


@subroutine
def appearance_bytes(seen: Appearance, color: Array[int]) -> None:
    for channel in range(3):
        color[channel] = _byte(seen.color[channel])
    color[3] = _byte(seen.alpha)


@subroutine
def _byte(value: float) -> int:
    return int(min(value, 255.0) + 0.5) if value > 0.0 else 0


@subroutine
def _channel(early: Look, late: Look, past: float, shade: float, channel: int) -> float:
    first = mix(early.color[0][channel], late.color[0][channel], past)
    return mix(first, mix(early.color[1][channel], late.color[1][channel], past), shade)


@subroutine
def _size(early: Look, late: Look, past: float, luck: float, axis: int) -> float:
    return mix(early.size[0][axis] + early.size[1][axis] * luck, late.size[0][axis] + late.size[1][axis] * luck, past)


@subroutine
def _beyond(span: Range, distance: float, unset: float) -> float:
    return clamp((distance - span.base) / span.amplitude, 0.0, 1.0) if span.amplitude != 0.0 else unset
