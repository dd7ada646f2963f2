"""Writes what a map draws."""

from typing import ClassVar

import numpy as np

from iw4l_cache.record import require
from iw4l_cache.records.collision import Collision
from iw4l_cache.records.world import Lightmap, SurfaceGroup, World
from iw4l_cache.vertices import SWAP_RED_AND_BLUE
from iw4l_converter.games.common.authoring.cells import CellWriter
from iw4l_converter.games.common.authoring.draft import Draft, Entries, Struct
from iw4l_converter.games.common.authoring.lights import light_grid_struct
from iw4l_converter.games.common.boxes import stored_box
from iw4l_converter.games.common.world import GROUND_LIT, NO_SHADOW, WorldReader

NO_LIGHTMAP = 31
MAX_COUNT = 0xFFFF  # Of a map's surfaces and static models, and of a surface's vertices and triangles.
MAX_PROBES = 255
SKY_SAMPLER = 0xE2  # Linear and clamped.
_SORT_KEYS = {"lit_decal": 6, "effect_decal": 39, "effect_auto": 48, "distortion": 43}
_PLAIN_AND_SUN_FOG = 3


class WorldWriter:
    """As IW4 and IW5 lay a world out."""

    CELLS: ClassVar[type[CellWriter]] = CellWriter

    def __init__(self, world: World, draft: Draft) -> None:
        surfaces = world.surfaces
        counts = [len(surfaces), len(world.static_models), *surfaces["vertex_count"], *surfaces["triangle_count"]]
        require(max(counts) <= MAX_COUNT, f"a zone cannot count past {MAX_COUNT:,} surfaces, models or vertices")
        require(len(world.lightmaps) <= NO_LIGHTMAP, f"a zone cannot hold over {NO_LIGHTMAP} lightmaps")
        require(len(world.probes) <= MAX_PROBES, f"a zone cannot hold over {MAX_PROBES} probes")
        self.world, self.draft = world, draft
        self.own = surfaces[: world.brush_models["surface_count"][0]]
        require((np.diff(self.own["group"].astype(int)) >= 0).all(), "the map's surfaces are not sorted by group")
        self.cells = self.CELLS(world, draft)

    @classmethod
    def write(cls, world: World, draft: Draft) -> Entries:
        writer = cls(world, draft)
        yield "gfxworld", writer.shared_fields() | writer.own_fields() | writer.cells.fields()

    def shared_fields(self) -> Struct:
        """What all three games lay out alike."""
        world = self.world
        collision = self.draft.assets.find_only(Collision)
        modelled = [bool(entity.model) for entity in collision.dynamic_entities] if collision else []
        lights = range(max(world.light_count, 1))
        return {
            "name": world.name,
            "base_name": world.name.rpartition("/")[2].partition(".")[0],
            "bounds": stored_box(self.draft.game, world.mins, world.maxs),
            "vertices": world.vertices,
            "layer_data": world.layers,
            "indices": world.triangles.ravel(),
            "static_surface_count": len(self.own),
            "brush_models": self.brush_models(),
            "lightmaps": [self.lightmap(page) for page in world.lightmaps],
            "last_sun_light": world.last_sun,
            "shadow_casters": [self.shadow_casters(light) for light in lights],
            "light_regions": [{} for _ in lights],
            "outdoor_image": world.outdoor_image or None,
            "outdoor_matrix": world.outdoor_matrix if len(world.outdoor_matrix) else np.eye(4),
            "dynamic_model_count": modelled.count(True),
            "dynamic_brush_count": modelled.count(False),
        }

    def own_fields(self) -> Struct:
        world, statics = self.world, self.world.static_models
        return {
            "surfaces": self.surfaces(),
            "surface_bounds": self.boxes(world.surfaces),
            **{field: self.group_range(group) for group, field in WorldReader.GROUPS.items()},
            "static_models": self.static_models()
            | {
                "flags": NO_SHADOW * (statics["casts_shadow"] == 0) | GROUND_LIT * (statics["ground_lit"] != 0),
                "ground_lighting": self.ground_lighting(),
            },
            "static_model_bounds": self.static_model_bounds(),
            "probe_images": [probe.image or None for probe in world.probes],
            "probe_origins": np.array([probe.origin for probe in world.probes]).reshape(-1, 3),
            "light_grid": light_grid_struct(world.light_grid, world.last_sun),
            "skies": [self.sky()],
            "fog_types": _PLAIN_AND_SUN_FOG,
            **{f"sort_key_{name}": key for name, key in _SORT_KEYS.items()},
        }

    def boxes(self, table: np.ndarray) -> Struct:
        return stored_box(self.draft.game, table["mins"], table["maxs"])

    def group_range(self, group: SurfaceGroup) -> list[int]:
        return np.searchsorted(self.own["group"], [group, group + 1]).tolist()

    def surfaces(self) -> Struct:
        table = self.world.surfaces
        return {
            **{name: table[name] for name in ("first_vertex", "vertex_count", "triangle_count")},
            "first_index": table["first_triangle"] * 3,
            "layer_data_offset": table["layer_offset"],
            "material": [self.world.materials[row] or None for row in table["material"].tolist()],
            "lightmap": np.where(table["lightmap"] < 0, NO_LIGHTMAP, table["lightmap"]),
            "flags": table["casts_shadow"],
            **_lighting(table),
        }

    def brush_models(self) -> Struct:
        table = self.world.brush_models
        return {
            "bounds": self.boxes(table),
            "radius": np.linalg.norm(np.maximum(-table["mins"], table["maxs"]), axis=1),
            "first_surface": table["first_surface"],
            "surface_count": table["surface_count"],
        }

    def static_models(self) -> Struct:
        table = self.world.static_models
        return {
            "model": [self.world.models[row] or None for row in table["model"].tolist()],
            "origin": table["origin"],
            "axis": table["axes"],
            "scale": table["scale"],
            "cull_distance": np.minimum(table["cull_distance"], MAX_COUNT).astype(np.uint16),
            **_lighting(table),
        }

    def static_model_bounds(self) -> Struct:
        table = self.world.static_models
        return {"bounds": self.boxes(table), "lighting_origin": table["lighting_origin"]}

    def ground_lighting(self) -> np.ndarray:
        table = self.world.static_models
        return table["ground_light"][:, SWAP_RED_AND_BLUE] * (table["ground_lit"][:, None] != 0)

    def lightmap(self, page: Lightmap) -> Struct:
        return {"primary": page.primary or None, "secondary": page.secondary or None}

    def sky(self) -> Struct:
        places = np.flatnonzero(self.own["sky"][self.cells.sorted_surfaces])
        return {"surfaces": places, "image": self.world.sky_image or None, "sampler_state": SKY_SAMPLER}

    def shadow_casters(self, light: int) -> Struct:
        """What a lamp shines on. The sun's casters are not listed."""
        if light <= self.world.last_sun:
            return {}
        return {
            "sorted_surfaces": np.flatnonzero(self.own["light"] == light),
            "static_models": np.flatnonzero(self.world.static_models["light"] == light),
        }


def _lighting(table: np.ndarray) -> Struct:
    return {"probe": np.where(table["probe"] < 0, MAX_PROBES, table["probe"]), "primary_light": table["light"]}
