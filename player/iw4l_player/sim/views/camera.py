"""Where a player's eye is between two ticks."""

import math
from typing import NamedTuple

from iw4l_cache.native.maths import clamp, heading, length, mix, mix_points, wrap_degrees
from iw4l_cache.native.vector import UP, Vec
from iw4l_cache.physique import SPEED
from iw4l_cache.record import Vec3, vec3
from iw4l_cache.records.collision import Contents
from iw4l_cache.trace.sweep import WALKING_LAYERS
from iw4l_cache.trace.tracer import trace
from iw4l_player.sim.space import eye_of
from iw4l_player.sim.state import Player, State, held_slot
from iw4l_player.sim.terms import NOBODY, Motion, Status
from iw4l_player.sim.world import World

_BOB = 0.6  # Inches, at a run.
_DEATH_DISTANCE, _DEATH_PITCH, _DEATH_MS = 110.0, 30.0, 500
_LENS = Vec(6, 6, 6)
_PREDATOR_FOV = 55.0


class View(NamedTuple):
    origin: Vec3
    angles: Vec3
    zoom_fov: float = 0.0  # Across a 4:3 screen, or 0 for the user's own.
    zoom: float = 0.0  # How far the view has narrowed to that.
    scoped: bool = False  # The weapon's overlay replaces the weapon.
    aim: float = 0.0
    stride: float = 0.0
    pace: float = 0.0  # Speed on foot, as a share of a run.


def view_of(
    world: World, before: State, after: State, blend: float, player: int, angles: tuple[float, float] | None = None
) -> View:
    """`angles` are a pitch and yaw newer than the last tick's. Recoil and sway are added to them."""
    now, then = after.players[player], before.players[player]
    if then.pose.life != now.pose.life:
        then = now
    if now.status != Status.ALIVE:
        return _over_the_body(world, after, now, mix(before.time, after.time, blend))
    pitch, yaw = angles or (mix(then.pitch, now.pitch, blend), then.yaw + wrap_degrees(now.yaw - then.yaw) * blend)
    if now.steering != NOBODY:
        start = (before if then.steering == now.steering else after).missiles[now.steering].origin
        if (missile := after.missiles[now.steering]).weapon:
            return View(vec3(mix_points(start, missile.origin, blend)), (pitch, yaw, 0.0), _PREDATOR_FOV, 1.0)

    spec, old, new = world.arsenal.spec(held_slot(now).weapon), then.hands, now.hands
    shake = mix_points(old.kick + old.sway, new.kick + new.sway, blend)
    aim, stride = mix(old.aim, new.aim, blend), then.stride + (now.stride - then.stride) % 2 * blend
    pace = mix(_pace(then), _pace(now), blend)
    bob = UP * (-_BOB * pace * (1 - aim) * math.sin(stride * math.pi) ** 2)
    return View(
        vec3(mix_points(eye_of(then), eye_of(now), blend) + bob),
        (pitch + shake.x, yaw + shake.y, 0.0),
        spec.zoom_fov,
        clamp(1 - (1 - aim) / spec.zoom_share, 0.0, 1.0),
        spec.scoped and aim >= 1,
        aim,
        stride,
        pace,
    )


def _pace(player: Player) -> float:
    return min(length(player.velocity) / SPEED, 1.5) if player.motion == Motion.GROUND else 0.0


def _over_the_body(world: World, state: State, player: Player, time: float) -> View:
    """The eye draws back from where it was, short of any wall."""
    share = clamp((time - player.died_at) / _DEATH_MS, 0.0, 1.0)
    pitch, start = mix(player.pitch, _DEATH_PITCH, share), player.origin + UP * mix(player.eye, 24.0, share)
    way = heading(player.yaw, pitch) * (-_DEATH_DISTANCE * (0.3 + 0.7 * share))
    geometry, removed = world.tables.geometry, state.scenery.removed
    hit = trace(geometry, start, start + way, Contents.SOLID, WALKING_LAYERS, -_LENS, _LENS, removed)
    return View(vec3(start + way * hit.fraction), (pitch, player.yaw, 0.0))
