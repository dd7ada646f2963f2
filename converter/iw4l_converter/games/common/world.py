"""Reads what a map draws."""

from typing import Any, ClassVar

import numpy as np

from iw4l_cache.record import Asset, Vec3, require, vec3
from iw4l_cache.records.lighting import LightGrid
from iw4l_cache.records.world import (
    BRUSH_MODEL,
    MAX_DRAWN_TRIANGLES,
    STATIC_MODEL,
    WORLD_SURFACE,
    WORLD_VERTEX,
    Daylight,
    Lightmap,
    Probe,
    SurfaceGroup,
    Visibility,
    World,
)
from iw4l_cache.spans import reduce_spans, span_rows, span_starts
from iw4l_cache.vertices import SWAP_RED_AND_BLUE
from iw4l_converter.games.common.cells import CellReader
from iw4l_converter.games.common.light_grid import LIGHT_CODES, read_light_grid
from iw4l_converter.games.common.map_tables import box_columns, name_table, optional_part, rows_or, table_of
from iw4l_converter.games.common.values import name_of
from iw4l_converter.problems import note

CASTS_SUN_SHADOW = 0x1  # Of a surface.
NO_SHADOW = 0x10  # Of a static model, as is the next.
GROUND_LIT = 0x20


class WorldReader:
    """As IW4 and IW5 lay a world out. A damaged surface, grid or cell costs only that."""

    CELLS: ClassVar[type[CellReader]] = CellReader
    GROUPS: ClassVar[dict[SurfaceGroup, str]] = {
        SurfaceGroup.OPAQUE: "opaque_range",
        SurfaceGroup.TRANSLUCENT: "translucent_range",
        SurfaceGroup.SHADOW_ONLY: "shadow_caster_range",
        SurfaceGroup.EMISSIVE: "emissive_range",
    }
    UNLISTED: ClassVar[SurfaceGroup] = SurfaceGroup.OPAQUE  # The group of a surface that is in no range.

    def __init__(self, view: Any) -> None:
        self.view = view
        self.light_count = min(view.primary_light_count, LIGHT_CODES)
        self.last_sun = min(view.last_sun_light, max(self.light_count - 1, 0))
        self.probes = self.read_probes()

    @classmethod
    def read(cls, asset: Any) -> list[Asset]:
        return [cls(asset.view).world(asset.bare_name)]

    def world(self, name: str) -> World:
        view = self.view
        materials, material_rows = name_table(view.surfaces.names("material"))
        models, model_rows = name_table(view.static_models.names("model"))
        surfaces = self.surfaces(materials, material_rows)
        triangles = _take_triangles(surfaces, view.surfaces["first_index"], view.indices, len(view.vertices))
        static_models = self.static_models(model_rows)
        sky_image, sky_model = self.sky()
        return World(
            name,
            *self.extent(surfaces),
            vertices=np.ascontiguousarray(view.vertices).view(WORLD_VERTEX),
            layers=view.layer_data,
            triangles=triangles,
            surfaces=surfaces,
            brush_models=self.brush_models(),
            static_models=static_models,
            materials=materials,
            models=models,
            lightmaps=tuple(map(_lightmap, view.lightmaps)),
            probes=self.probes,
            light_count=self.light_count,
            last_sun=self.last_sun,
            light_grid=optional_part("light grid", self.light_grid, LightGrid),
            visibility=optional_part("cells and portals", self.visibility, Visibility),
            sky_image=sky_image,
            sky_model=sky_model,
            outdoor_image=name_of(view.outdoor_image),
            outdoor_matrix=np.array(view.outdoor_matrix if view.outdoor_image else (), "f4").reshape(-1, 4),
            daylight=self.daylight(),
        )

    def extent(self, surfaces: np.ndarray) -> tuple[Vec3, Vec3]:
        """The box of the map's own surfaces."""
        own = surfaces[: self.view.static_surface_count]
        own = own[own["triangle_count"] > 0]
        if not len(own):
            return vec3(np.zeros(3)), vec3(np.zeros(3))
        return vec3(own["mins"].min(0)), vec3(own["maxs"].max(0))

    def surfaces(self, materials: tuple[str, ...], material_rows: np.ndarray) -> np.ndarray:
        rows = self.view.surfaces
        surfaces = table_of(
            WORLD_SURFACE,
            material=material_rows,
            **box_columns(self.surface_bounds()),
            first_vertex=rows_or(rows["first_vertex"], len(self.view.vertices), len(self.view.vertices)),
            vertex_count=rows["vertex_count"],
            triangle_count=rows["triangle_count"],
            layer_offset=rows_or(rows["layer_data_offset"], len(self.view.layer_data), 0),
            lightmap=rows_or(rows["lightmap"], len(self.view.lightmaps), -1),
            casts_shadow=rows["flags"] & CASTS_SUN_SHADOW,
            **self.lighting(rows),
        )
        surfaces["group"][: self.view.static_surface_count] = self.UNLISTED
        for group, field in self.GROUPS.items():
            surfaces["group"][slice(*getattr(self.view, field))] = group
        surfaces["sky"][self.find_sky(materials, material_rows)] = 1
        return surfaces

    def lighting(self, rows: Any) -> dict[str, np.ndarray]:
        return {
            "probe": rows_or(rows["probe"], len(self.probes), -1),
            "light": rows_or(rows["primary_light"], self.light_count, 0),
        }

    def find_sky(self, materials: tuple[str, ...], material_rows: np.ndarray) -> np.ndarray:
        """Tools disagree on whether the list is of surfaces or of sorted surfaces: take what looks like a sky."""
        given, order = self.sky_list(), self.view.sorted_surfaces
        named = np.array(["sky" in name.lower() for name in materials], bool)
        readings = [
            rows[(rows >= 0) & (rows < len(material_rows))]
            for rows in (order[given[(given >= 0) & (given < len(order))]], given)
        ]
        return min(readings, key=lambda rows: (-named[material_rows[rows]].sum(), len(set(material_rows[rows]))))

    def brush_models(self) -> np.ndarray:
        models, count = self.view.brush_models, len(self.view.surfaces)
        require(len(models), "it has no geometry")
        first = rows_or(models["first_surface"], count, count)
        lengths = np.minimum(models["surface_count"], count - first)
        first[lengths == 0] = 0
        return table_of(BRUSH_MODEL, **box_columns(models["bounds"]), first_surface=first, surface_count=lengths)

    def static_models(self, model_rows: np.ndarray) -> np.ndarray:
        rows, places = self.view.static_models, self.view.static_model_bounds
        casts_shadow, ground_lit, ground_light = self.static_model_lighting()
        return table_of(
            STATIC_MODEL,
            model=model_rows,
            origin=np.nan_to_num(rows["origin"]),
            axes=np.nan_to_num(rows["axis"]),
            scale=np.nan_to_num(rows["scale"]),
            **box_columns(places["bounds"]),
            cull_distance=np.nan_to_num(rows["cull_distance"]),
            lighting_origin=np.nan_to_num(places["lighting_origin"]),
            casts_shadow=casts_shadow,
            ground_lit=ground_lit,
            ground_light=ground_light[:, SWAP_RED_AND_BLUE] * ground_lit[:, None],
            **self.lighting(rows),
        )

    def light_grid(self) -> LightGrid:
        return read_light_grid(self.view.light_grid, self.light_count, self.last_sun)

    def visibility(self) -> Visibility:
        visibility = self.CELLS(self.view).read(len(self.probes))
        visibility.check(len(self.view.surfaces), len(self.view.static_models), len(self.probes))
        return visibility

    def read_probes(self) -> tuple[Probe, ...]:
        origins = np.nan_to_num(self.view.probe_origins)
        return tuple(map(Probe, map(name_of, self.view.probe_images), map(vec3, origins)))

    def surface_bounds(self) -> np.ndarray:
        return self.view.surface_bounds

    def static_model_lighting(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Whether each casts a shadow, whether it is lit by the ground, and that light."""
        rows = self.view.static_models
        return rows["flags"] & NO_SHADOW == 0, rows["flags"] & GROUND_LIT != 0, rows["ground_lighting"]

    def sky_list(self) -> np.ndarray:
        return self.view.skies.gather("surfaces")

    def sky(self) -> tuple[str, str]:
        """Its image and its model."""
        return next(filter(None, self.view.skies.names("image")), ""), ""

    def daylight(self) -> Daylight | None:
        return None


def _lightmap(page: Any) -> Lightmap:
    return Lightmap(name_of(page.primary), name_of(page.secondary), name_of(getattr(page, "tertiary", None)))


def _take_triangles(surfaces: np.ndarray, first: np.ndarray, indices: np.ndarray, vertex_count: int) -> np.ndarray:
    """Fills in the surfaces' spans, and empties any surface that reaches beyond the indices or vertices."""
    first, lengths = first.astype(np.int64), surfaces["triangle_count"].astype(np.int64) * 3
    require(lengths.sum() <= 3 * MAX_DRAWN_TRIANGLES, f"it draws over {MAX_DRAWN_TRIANGLES:,} triangles")
    lengths[(first < 0) | (first + lengths > len(indices))] = 0
    # Only the indices say for sure how many vertices a surface needs.
    needed = reduce_spans(np.maximum, indices, first, lengths).astype(np.int64) + (lengths > 0)
    available = vertex_count - surfaces["first_vertex"]
    lengths[needed > available] = 0
    if lost := np.count_nonzero(lengths != surfaces["triangle_count"] * 3):
        note(f"{lost} of its surfaces reach beyond its geometry, and are left empty")
    first[lengths == 0] = 0
    if (first % 3).any():
        indices, first = indices[span_rows(first, lengths)], span_starts(lengths)
    surfaces["first_triangle"], surfaces["triangle_count"] = first // 3, lengths // 3
    surfaces["vertex_count"] = np.minimum(np.maximum(surfaces["vertex_count"], needed), available)
    return indices[: len(indices) // 3 * 3].reshape(-1, 3)
