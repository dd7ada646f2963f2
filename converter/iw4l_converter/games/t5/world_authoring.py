"""Writes worlds and lights as Black Ops has them."""

import numpy as np
from msgspec.structs import replace

from iw4l_cache.record import vec4
from iw4l_cache.records.lighting import LightGrid, LightKind, Lights
from iw4l_cache.records.world import BRUSH_MODEL, Daylight, Lightmap, World
from iw4l_converter.fastfile.writer import Into
from iw4l_converter.games.common.authoring import lights
from iw4l_converter.games.common.authoring.cells import CellWriter
from iw4l_converter.games.common.authoring.draft import Draft, Entries, Struct
from iw4l_converter.games.common.authoring.world import WorldWriter
from iw4l_converter.games.t5 import world as t5
from iw4l_converter.games.t5.collision_authoring import submodel_numbers

# With these, T5's shaders light as the other games' do.
_PLAIN_EXPOSURE = 8.0
_PLAIN_SKY = (0.0, 90.0, 1.0, 1.0)
_PLAIN_ATTENUATION = (1, 0, 0, 1)
_ROUND_CONE = (0.75, 1, 0.75, 1)


def write_lights(record: Lights, draft: Draft) -> Entries:
    return lights.write_lights(replace(record, lights=_with_t5_columns(record.lights)), draft, t5.T5_LIGHT_COLUMNS)


def _with_t5_columns(table: np.ndarray) -> np.ndarray:
    """Fills them in for lights that were made for another game."""
    table = table.copy()
    rows = ~table["diffuse"].any(1) & (table["kind"] != LightKind.NONE)
    color = table["color"][rows]
    linear = np.where(color <= 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4)  # From sRGB.
    table["diffuse"][rows] = table["specular"][rows] = np.column_stack([linear, np.ones(len(linear))])
    table["attenuation"][rows], table["cone_bounds"][rows] = _PLAIN_ATTENUATION, _ROUND_CONE
    table["falloff"][rows, 1] = table["radius"][rows]
    return table


class T5CellWriter(CellWriter):
    """Each run of surfaces that several cells share is a cull group."""

    def __init__(self, world: World, draft: Draft) -> None:
        super().__init__(world, draft)
        self.cells: list[Struct] = []

    def fields(self) -> Struct:
        shared = self.run_cells.sum(1) > 1
        for row, within in enumerate(self.run_cells.T):
            tree = self.tree(row, np.flatnonzero(within & ~shared))
            self.cells.append(self.cell(row) | {"nodes": tree, "cull_groups": np.flatnonzero(within[shared])})
        groups = [self.run(run) for run in np.flatnonzero(shared).tolist()]
        return self.lookup() | {"cells": self.cells, "cull_groups": groups}

    def portal(self, portal: np.void) -> Struct:
        return super().portal(portal) | {"cell": Into(self.cells, int(portal["cell"]))}


class T5WorldWriter(WorldWriter):
    CELLS = T5CellWriter

    def __init__(self, world: World, draft: Draft) -> None:
        undrawn = np.zeros(max(submodel_numbers(draft).end - len(world.brush_models), 0), BRUSH_MODEL)
        super().__init__(replace(world, brush_models=np.concatenate([world.brush_models, undrawn])), draft)

    def own_fields(self) -> Struct:
        world = self.world
        grid = replace(world.light_grid, colors=_encode_colors(world.light_grid))
        daylight = world.daylight or self.plain_daylight()
        sun = {"diffuse_color": daylight.diffuse, "specular_color": daylight.specular}
        return {
            "surfaces": self.surfaces() | {"bounds": self.boxes(world.surfaces)},
            **{field: self.group_range(group) for group, field in t5.T5WorldReader.GROUPS.items()},
            "static_models": self.static_models()
            | {"flags": t5.NO_SHADOW * (world.static_models["casts_shadow"] == 0)},
            "static_model_bounds": self.static_model_bounds() | {"ground_lighting": self.ground_lighting()},
            "probes": [{"origin": probe.origin, "image": probe.image or None} for probe in world.probes],
            "light_grid": lights.light_grid_struct(grid, world.last_sun),
            "sky": self.sky(),
            "sky_model": world.sky_model or None,
            "sky_intensity": daylight.sky_intensity,
            "sun_light": sun | {"kind": LightKind.SUN, "direction": self.sun()["direction"]},
            "sun_settings": sun
            | {
                "exposure": daylight.exposure,
                "tree_scatter_intensity": daylight.tree_scatter[0],
                "tree_scatter_amount": daylight.tree_scatter[1],
            },
        }

    def sun(self) -> np.void:
        record = self.draft.assets.find_only(Lights) or Lights("")
        suns = _with_t5_columns(record.lights[record.lights["kind"] == LightKind.SUN])
        return np.append(suns, np.zeros(1, suns.dtype))[0]

    def plain_daylight(self) -> Daylight:
        sun = self.sun()
        return Daylight(vec4(sun["diffuse"]), vec4(sun["specular"]), _PLAIN_EXPOSURE, (0.0, 0.0), _PLAIN_SKY)

    def brush_models(self) -> Struct:
        return {name: column for name, column in super().brush_models().items() if name != "radius"}

    def lightmap(self, page: Lightmap) -> Struct:
        return super().lightmap(page) | {"tertiary": page.tertiary or None}


def _encode_colors(grid: LightGrid) -> np.ndarray:
    parts = np.square(grid.colors / np.float32(255)) * (t5.BRIGHTNESS_WEIGHTS * grid.white / t5.GRID_WHITE)
    brightness = parts.sum(-1)
    shares = parts[..., ::2] / np.where(brightness > 0, brightness, 1)[..., None]
    red, blue = np.moveaxis(np.rint(shares * t5.MAX_SHARE).astype(np.uint32), -1, 0)
    root = np.rint(np.sqrt(np.minimum(brightness, 1)) * t5.MAX_BRIGHTNESS).astype(np.uint32)
    bits = (root << t5.SHARE_BITS | red) << t5.SHARE_BITS | blue
    return np.stack([bits, bits >> 8, bits >> 16], -1).astype(np.uint8)
