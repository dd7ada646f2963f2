"""Everything that is playing on one stage. It knows effects, and nothing of a match."""

import math
from collections.abc import Hashable

import numpy as np
from numpy.typing import ArrayLike

from iw4l_cache.native.structs import clear
from iw4l_cache.records.effect import ElementKind, Tracer
from iw4l_cache.scope import Scope
from iw4l_cache.trace.sweep import Geometry
from iw4l_player.effects import tables
from iw4l_player.effects.births import LONGEST_LOOP
from iw4l_player.effects.drawing import draw
from iw4l_player.effects.ground import ground_of
from iw4l_player.effects.library import Library
from iw4l_player.effects.lighting import light_newborn
from iw4l_player.effects.lives import advance
from iw4l_player.effects.stand_ins import STREAK, stand_ins
from iw4l_player.effects.tables import MAX_EMITTERS, MAX_PARTICLES, NONE, Pools
from iw4l_player.render.scene import Camera, Scene
from iw4l_player.render.stage import Stage

UP = 0.0, 0.0, 1.0
_SIZES = {
    "anchors": tables.MAX_ANCHORS,
    "noises": tables.MAX_NOISES,
    "tracers": tables.MAX_TRACERS,
    "shards": tables.MAX_SHARDS,
    "marks": tables.MAX_MARKS,
    "mark_quads": tables.MAX_MARK_QUADS,
    **dict.fromkeys(("requests", "emitters", "emitter_rows", "pending"), MAX_EMITTERS),
    **dict.fromkeys(("particles", "particle_rows", "order"), MAX_PARTICLES),
}


class Playing:
    def __init__(self, stage: Stage, geometry: Geometry) -> None:
        self.pools = pools = Pools(ground=ground_of(stage.world, geometry))
        for field, count in _SIZES.items():
            setattr(pools, field, np.zeros(count, getattr(pools, field).rows.dtype))
        self.library = Library(pools.definitions, stage)
        self.removed = pools.ground.removed.rows  # The match's parts that are gone; the caller's to write.
        self._site, self._counts, self._requests = stage.frame.site, pools.counts, pools.requests.rows
        self._outlook = pools.outlook.as_numpy
        self._tallies = pools.counts.raw.data.cast("i")
        self._anchors = pools.anchors.rows
        self._needed_at = self._anchors["needed_at"]
        self._places = np.ndarray(
            (len(self._anchors), 4, 3), np.float32, self._anchors, 0, (self._anchors.itemsize, 12, 4)
        )
        self._order = pools.order.rows
        self.clear()

    def clear(self) -> None:
        pools = self.pools
        clear(pools.counts)
        pools.now = pools.shards_until = -math.inf
        pools.emitter_rows.rows[:] = np.arange(MAX_EMITTERS)
        pools.particle_rows.rows[:] = np.arange(MAX_PARTICLES)
        pools.tracers.rows["speed"] = pools.shards.rows["life"] = 0
        self._held: dict[Hashable, int] = {}
        self._free_anchors = list(range(tables.MAX_ANCHORS))
        self._request_count = self._tracer_count = self._shard_count = 0

    def play(
        self,
        effect: int,
        began: float,
        origin: ArrayLike,
        forward: ArrayLike = UP,
        up: ArrayLike = 0,
        *,
        seed: int = 0,
        lasts: float = LONGEST_LOOP,
        anchor: int = NONE,
        first_person: bool = False,
        scenery: bool = False,
    ) -> None:
        """Start an effect, which may have begun long ago. It takes an anchor's axes, and goes where that goes."""
        if effect != NONE and self._request_count < MAX_EMITTERS:
            when, where = (began, began + lasts), (origin, forward, up, anchor)
            self._requests[self._request_count] = (effect, seed & 0xFFFFFFFF, *when, *where, first_person, scenery)
            self._request_count += 1

    def hold(self, key: Hashable, origin: ArrayLike, axes: ArrayLike) -> int:
        """Make or move an anchor. With none to spare this gives NONE."""
        if key not in self._held:
            if not self._free_anchors:
                return NONE
            self._held[key] = self._free_anchors.pop()
        place = self._places[self._held[key]]
        place[0], place[1:] = origin, axes
        return self._held[key]

    def is_needed(self, key: Hashable) -> bool:
        return key in self._held and self._needed_at[self._held[key]] == self.pools.now

    def let_go(self, key: Hashable) -> None:
        """What rides the anchor stops spawning, and its particles live out their lives."""
        if key in self._held:
            self._free_anchors.append(self._held.pop(key))
            self._anchors["holder"][self._free_anchors[-1]] += 1

    def tracer_style(self, scope: Scope, tracer: Tracer) -> np.ndarray:
        """A row for `shoot`."""
        material, stands_in = self.library.visual(scope, ElementKind.TAIL, tracer.material)
        if stands_in:
            material = self.library.visual(stand_ins(), ElementKind.TAIL, STREAK)[0]
        colors = np.rint(np.clip(tracer.colors, 0, 1) * 255)
        speed = max(tracer.speed, 100)
        return np.array((material, 0, 0, 0, speed, tracer.length, tracer.width, colors), tables.Tracer.dtype)

    def shoot(self, style: np.ndarray, began: float, start: ArrayLike, end: ArrayLike) -> None:
        style["began"], style["start"], style["end"] = began, start, end
        self.pools.tracers.rows[self._tracer_count % tables.MAX_TRACERS] = style
        self._tracer_count += 1

    def scatter(self, shards: np.ndarray) -> None:
        self.pools.shards.rows[(self._shard_count + np.arange(len(shards))) % tables.MAX_SHARDS] = shards
        self._shard_count += len(shards)
        self.pools.shards_until = (shards["began"] + shards["life"]).max(initial=self.pools.shards_until)

    def show(self, time: float, camera: Camera, aspect: float, scene: Scene) -> None:
        """Go on to this time, and add what is to be seen to the scene. Time stands still rather than go back."""
        pools, requests, self._request_count = self.pools, self._request_count, 0
        if not (requests or self._tracer_count or self._shard_count or any(self._tallies)):
            return
        self._outlook[()] = time, tuple(camera.origin), tuple(camera.angles), camera.fov, aspect, requests
        seen = advance(pools)
        if seen:
            self._order[:seen].sort()
        if self._counts.unlit:
            light_newborn(pools, self._site)
        filled = scene.filled()
        draw(pools, filled, seen)
        scene.placed_count, scene.light_count = filled.placed_count, filled.light_count
        scene.quad_count = filled.quad_count

    def load_kernels(self) -> None:
        """So that no frame waits for one."""
        advance(self.pools)
        light_newborn(self.pools, self._site)
        draw(self.pools, Scene().filled(), 0)
        self.clear()

    def sounds(self) -> list[tuple[Scope, str, tuple[float, ...]]]:
        """Those that effects made during the last `show`, and where."""
        noises = self.pools.noises.rows[: self._counts.noises].tolist() if self._counts.noises else ()
        return [(*self.library.sounds[int(sound)], tuple(origin.tolist())) for sound, origin in noises]
