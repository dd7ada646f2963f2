"""How Black Ops' worlds differ: cull groups, levels of detail, a sky model, and light of a high range."""

from typing import Any, ClassVar

import numpy as np
from msgspec.structs import replace

from iw4l_cache.record import check_indices, vec3
from iw4l_cache.records.lighting import LightGrid
from iw4l_cache.records.world import Daylight, Probe, SurfaceGroup
from iw4l_converter.games.common.cells import CellReader, Members
from iw4l_converter.games.common.lights import LIGHT_COLUMNS
from iw4l_converter.games.common.map_tables import gathered, listed, optional_part
from iw4l_converter.games.common.values import name_of
from iw4l_converter.games.common.world import WorldReader

NO_SHADOW = 0x1
T5_LIGHT_COLUMNS = LIGHT_COLUMNS | {
    "diffuse": "diffuse_color",
    "specular": "specular_color",
    "attenuation": "attenuation",
    "falloff": "falloff",
    "angles": "angles",
    "cone_bounds": "cone_shape",
    "cookie": "cookie_controls",
}

# A grid colour's 24 bits are, from the top: the root of its brightness, then red's and blue's shares of that.
GRID_WHITE = 31.875
BRIGHTNESS_WEIGHTS = np.array([0.25, 0.5, 0.25], np.float32)
SHARE_BITS = 6
MAX_SHARE = (1 << SHARE_BITS) - 1
MAX_BRIGHTNESS = (1 << 12) - 1


class T5CellReader(CellReader):
    def tree_nodes(self) -> tuple[np.ndarray, Any]:
        return gathered(self.cells, "nodes")

    def portal_targets(self, portals: Any) -> np.ndarray:
        return portals.indices("cell", self.cells)

    def surfaces(self, cells: np.ndarray, runs: Any) -> Members:
        """Those of the trees, and those of the cull groups, which cells share."""
        holders, groups = gathered(self.cells, "cull_groups")
        check_indices("cull groups", groups, len(self.world.cull_groups))
        own, shared = super().surfaces(cells, runs), super().surfaces(holders, self.world.cull_groups[groups])
        return np.concatenate([own[0], shared[0]]), np.concatenate([own[1], shared[1]])


class T5WorldReader(WorldReader):
    CELLS = T5CellReader
    GROUPS: ClassVar[dict[SurfaceGroup, str]] = {
        SurfaceGroup.OPAQUE: "opaque_range",
        SurfaceGroup.TRANSLUCENT: "decal_range",
        SurfaceGroup.EMISSIVE: "emissive_range",
    }
    UNLISTED = SurfaceGroup.SHADOW_ONLY

    def surfaces(self, materials: tuple[str, ...], material_rows: np.ndarray) -> np.ndarray:
        surfaces = super().surfaces(materials, material_rows)
        coarse: list[int] = optional_part("levels of detail", self.coarse_surfaces, list)
        surfaces["triangle_count"][coarse] = 0
        return surfaces

    def coarse_surfaces(self) -> list[int]:
        """Those that replace finer ones in the distance. Drawn with them, they would show through."""
        view, chains = self.view, self.view.lod_chains
        levels = listed("chains", chains["first_lod"], chains["lod_count"], len(view.lods))
        finest = np.isin(levels, chains["first_lod"])

        def surfaces_of(lods: np.ndarray) -> np.ndarray:
            rows = listed("levels", lods["first_surface"], lods["surface_count"], len(view.lod_surfaces))
            check_indices("sorted surfaces", view.lod_surfaces[rows], len(view.sorted_surfaces))
            return view.sorted_surfaces[view.lod_surfaces[rows]]

        coarse = np.setdiff1d(surfaces_of(view.lods[levels[~finest]]), surfaces_of(view.lods[levels[finest]]))
        check_indices("surfaces", coarse, len(view.surfaces))
        return coarse.tolist()

    def light_grid(self) -> LightGrid:
        grid = super().light_grid()
        return replace(grid, colors=_decode_colors(grid.colors), white=GRID_WHITE)

    def read_probes(self) -> tuple[Probe, ...]:
        return tuple(Probe(name_of(probe.image), vec3(probe.origin)) for probe in self.view.probes)

    def surface_bounds(self) -> np.ndarray:
        return self.view.surfaces["bounds"]

    def static_model_lighting(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        ground_light = self.view.static_model_bounds["ground_lighting"]
        return self.view.static_models["flags"] & NO_SHADOW == 0, ground_light.any(1), ground_light

    def sky_list(self) -> np.ndarray:
        return self.view.sky.surfaces

    def sky(self) -> tuple[str, str]:
        return name_of(self.view.sky.image), self.view.sky_model or ""

    def daylight(self) -> Daylight:
        settings = self.view.sun_settings
        sun = self.view.sun_light or settings
        scatter = settings.tree_scatter_intensity, settings.tree_scatter_amount
        return Daylight(sun.diffuse_color, sun.specular_color, settings.exposure, scatter, self.view.sky_intensity)


def _decode_colors(stored: np.ndarray) -> np.ndarray:
    low, middle, high = np.moveaxis(stored.astype(np.uint32), -1, 0)
    bits = high << 16 | middle << 8 | low
    # There are few pairs of shares, so each pair's colour is worked out once.
    red, blue = np.divmod(np.arange(1 << 2 * SHARE_BITS), 1 << SHARE_BITS)
    shares = np.stack([red, np.maximum(MAX_SHARE - red - blue, 0), blue], 1) / MAX_SHARE
    tints = (np.sqrt(shares / BRIGHTNESS_WEIGHTS) * 255 / MAX_BRIGHTNESS).astype(np.float32)
    colors = tints[bits & len(tints) - 1] * (bits >> 2 * SHARE_BITS).astype(np.float32)[..., None]
    return np.rint(np.minimum(colors, 255)).astype(np.uint8)
