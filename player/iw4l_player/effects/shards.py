"""Breaks a pane of glass into triangles."""

import numpy as np

from iw4l_cache.records.collision import Contents
from iw4l_cache.records.entities import Glass
from iw4l_cache.space import normalized
from iw4l_cache.trace.sweep import Geometry
from iw4l_cache.trace.tracer import trace
from iw4l_player.effects.tables import Shard
from iw4l_player.sim.state import Event

_MOST_SHARDS = 96
_SHARD_SIDE = 9.0  # Inches: a triangle is split until its sides are shorter.
_FASTEST, _BLOW_RADIUS = 150.0, 14.0
_DEEPEST_FALL = 1000.0


def shatter(glass: Glass, event: Event, material: int, began: float, geometry: Geometry) -> np.ndarray:
    """Rows of Shard. Those near the blow fly with it, and the rest just fall."""
    corners, uvs = glass.outline(event.value)
    if len(corners) < 3:
        return np.zeros(0, Shard.dtype)
    chance = np.random.default_rng([event.tick, event.value])
    pieces = _split(np.hstack([corners, uvs]), chance)
    blow, origin = normalized(tuple(event.direction)), np.array(tuple(event.origin))

    shards = np.zeros(len(pieces), Shard.dtype)
    centers, middle = pieces[..., :3].mean(axis=1), corners.mean(axis=0)
    force = 1 / (1 + np.linalg.norm(centers - origin, axis=1, keepdims=True) / _BLOW_RADIUS)
    shards["material"], shards["began"], shards["lit_at"] = material, began, middle - 8 * blow
    shards["life"] = chance.uniform(1800, 3200, len(pieces))
    shards["center"] = centers
    shards["corners"] = pieces[..., :3] - centers[:, None]
    shards["uvs"] = pieces[..., 3:]
    shards["color"] = np.clip(glass.kinds[glass.panes["kind"][event.value]].color, 0, 1) * 255
    shards["velocity"] = (blow + chance.normal(0, 0.3, centers.shape)) * force * _FASTEST
    shards["spin"] = chance.normal(0, 700, centers.shape) * force
    beyond = middle + blow * (16, 16, 0)
    fall = trace(geometry, beyond, beyond - (0, 0, _DEEPEST_FALL), Contents.SOLID).fraction * _DEEPEST_FALL
    shards["floor"] = beyond[2] - fall + chance.uniform(0.1, 0.4, len(pieces))
    return shards


def _split(outline: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    """A fan over an outline of (x, y, z, u, v), with each long triangle cut across its longest side."""
    step = np.arange(1, min(len(outline) - 1, _MOST_SHARDS))
    pieces = outline[np.column_stack([0 * step, step, step + 1])]
    while len(pieces) < _MOST_SHARDS:
        sides = np.linalg.norm((pieces - np.roll(pieces, -1, axis=1))[..., :3], axis=2)
        long = np.flatnonzero(sides.max(axis=1) > _SHARD_SIDE)[: _MOST_SHARDS - len(pieces)]
        if not len(long):
            break
        a, b, c = (pieces[long, (sides[long].argmax(axis=1) + turn) % 3] for turn in range(3))
        cut = a + (b - a) * chance.uniform(0.3, 0.7, (len(long), 1))
        pieces[long] = np.stack([a, cut, c], axis=1)
        pieces = np.concatenate([pieces, np.stack([cut, b, c], axis=1)])
    return pieces
