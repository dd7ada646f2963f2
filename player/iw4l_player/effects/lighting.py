"""Tints newborn particles by the light around their effect, which is sampled once, and again when it moves."""

import math

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import length
from iw4l_cache.native.structs import scratch, span
from iw4l_cache.native.vector import Vec
from iw4l_player.effects.tables import Pools
from iw4l_player.render.frame.light_grid import Sample, ambient_light, blend
from iw4l_player.render.frame.site import Site

_CLEARANCE = 4.0  # An impact lies on its surface, and the grid has no points inside walls.
_SAME_LIGHT = 16.0
_SUNNY_SIDE = 0.5  # The share of a puff that the sun reaches.


@kernel
def light_newborn(pools: Pools, site: Site) -> None:
    counts = pools.counts
    counts.unlit = 0
    for row in span(pools.particle_rows, counts.elders, counts.particles - counts.elders):
        particle = pools.particles[row]
        if particle.awaits_light:
            emitter = pools.emitters[particle.emitter]
            if not emitter.lit or length(emitter.place.origin - emitter.lit_at) > _SAME_LIGHT:
                emitter.lit, emitter.lit_at = True, emitter.place.origin
                emitter.light = _light_at(site, emitter.lit_at + emitter.place.forward * _CLEARANCE)
            share = pools.definitions.elements[particle.element].lighting
            particle.light += (emitter.light - particle.light) * share
            particle.awaits_light = False


@subroutine
def _light_at(site: Site, at: Vec) -> Vec:
    """The grid's light and the sun's. Both are in gamma space, so their squares add."""
    ambient = ambient_light(site.grid, at)
    if not site.sun:
        return ambient
    sun = site.lights[site.sun].color * math.sqrt(_SUNNY_SIDE * _sunlit(site, at))
    return Vec(math.hypot(ambient.x, sun.x), math.hypot(ambient.y, sun.y), math.hypot(ambient.z, sun.z))


@subroutine
def _sunlit(site: Site, at: Vec) -> float:
    sample, lit, total = scratch(Sample), 0.0, 0.0
    blend(site.grid, at, sample)
    for corner in range(len(sample.points)):
        if sample.points[corner] >= 0:
            point = site.grid.points[sample.points[corner]]
            total += sample.weights[corner]
            lit += sample.weights[corner] * (point.light == site.sun and not point.shadowed)
    return lit / total if total > 0.0 else 1.0
