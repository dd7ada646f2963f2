"""A map's lights, lightmaps, probes and light grid, as the frame's kernels read them."""

import numpy as np

from iw4l_cache.record import require
from iw4l_cache.records.engine_inputs import CodeTexture
from iw4l_cache.records.image import Image, ImageShape
from iw4l_cache.records.lighting import LIGHT, SHELL_TEXELS, LightDef, LightKind, Lights
from iw4l_cache.records.world import Lightmap, World
from iw4l_cache.scope import Scope
from iw4l_player.render.frame.library import FIRST_LIGHT_BINDING
from iw4l_player.render.frame.site import Grid, GridColumn, GridPoint, Light, Site
from iw4l_player.render.frame.tables import MAX_ADDED_LIGHTS
from iw4l_player.render.load.table import link
from iw4l_player.render.load.textures import BLACK, GREY, MIPPED, SMOOTH, WHITE, Textures

_COPIED = (
    "kind", "casts_shadow", "origin", "radius", "direction", "color", "cos_outer", "cos_inner", "exponent",
    "attenuation", "falloff", "cone_bounds",
)  # fmt: skip
_FALLOFF_ROW_WIDTH, _USUAL_FALLOFF_WIDTH = 512, 32
_PLAIN_AMBIENT = 90  # For a map with no grid.
_PLAIN_LIGHTMAP = 96, 96, 96, 130
EXPOSURE_DIVISOR = 8.0


def add_lighting(site: Site, scope: Scope, world: World, textures: Textures) -> None:
    lights = scope.find_only(Lights) or Lights("", np.zeros(1, LIGHT))
    require(len(lights.lights) >= world.light_count, "the map's surfaces name lights that it does not have")
    rows = np.zeros(max(len(lights.lights), 1) + MAX_ADDED_LIGHTS, Light.dtype)
    _add_lights(scope, lights, rows, textures)
    link(site, lights=rows)
    uses = np.bincount(world.surfaces["light"], minlength=len(rows)) + 1
    site.sun = int(np.argmax(uses * (rows["kind"] == LightKind.SUN)))
    exposure = world.daylight.exposure if world.daylight and world.daylight.exposure > 0 else 1.0
    site.exposure = exposure / EXPOSURE_DIVISOR
    if world.daylight:
        suns = rows["kind"] == LightKind.SUN
        rows["diffuse"][suns] = world.daylight.diffuse[:3]
        rows["specular"][suns] = world.daylight.specular[:3]
    site.grid = _grid(world, site.sun)

    probes = [
        textures.named(scope, name, GREY, ImageShape.CUBE) for name in ("", *(probe.image for probe in world.probes))
    ]
    site.first_probe_binding = textures.bindings.extend([(probe, MIPPED) for probe in probes])
    link(site, probe_origins=np.array([probe.origin for probe in world.probes], np.float32).reshape(-1, 3))
    pages = [
        (textures.named(scope, name, stand_in), SMOOTH)
        for page in (Lightmap("", ""), *world.lightmaps)
        for name, stand_in in ((page.primary, WHITE), (page.secondary, _PLAIN_LIGHTMAP), (page.tertiary, BLACK))
    ]
    site.first_lightmap_binding = textures.bindings.extend(pages)
    textures.supply(CodeTexture.SKY, textures.named(scope, world.sky_image, GREY, ImageShape.CUBE), SMOOTH)
    textures.supply(CodeTexture.OUTDOOR, textures.named(scope, world.outdoor_image, BLACK), SMOOTH)
    if len(world.outdoor_matrix):
        site.outdoor.rows[:] = world.outdoor_matrix.T


def _add_lights(scope: Scope, lights: Lights, rows: np.ndarray, textures: Textures) -> None:
    given, own = lights.lights, rows[: len(lights.lights)]
    for column in _COPIED:
        own[column] = given[column]
    own["diffuse"] = given["diffuse"][:, :3]
    own["specular"] = given["specular"][:, :3]
    own["roll"] = given["angles"][:, 2]

    # The last definition, which -1 names, is that of a light with none.
    definitions = [scope.find(LightDef, name) or LightDef(name) for name in lights.definitions] + [LightDef("")]
    placements, bindings = [], []
    for definition in definitions:
        image = scope.find(Image, definition.attenuation)
        width = image.width if image and image.levels else 0
        fade = textures.named(scope, definition.attenuation, WHITE) if width else textures.ramp()
        placements.append((width or _USUAL_FALLOFF_WIDTH, 0, definition.lightmap_start, 0))
        # A map that is made for shaders with an exposure has no fading images: it keeps its cookies there.
        cookies = definition.cookie, definition.attenuation if given["falloff"].any() else definition.cookie
        bindings.append([(fade, SMOOTH), *((textures.named(scope, name, WHITE), SMOOTH) for name in cookies)])
    chosen = np.pad(given["definition"], (0, len(rows) - len(given)), constant_values=-1)
    rows["falloff_placement"] = np.array(placements)[chosen] / _FALLOFF_ROW_WIDTH
    first = textures.bindings.extend([pair for row in chosen.tolist() for pair in bindings[row]])
    assert first == FIRST_LIGHT_BINDING


def _grid(world: World, sun: int) -> Grid:
    grid = world.light_grid
    colors = grid.colors if len(grid.colors) else np.full((1, SHELL_TEXELS, 3), _PLAIN_AMBIENT, np.uint8)
    return Grid(
        **{field: getattr(grid, field) for field in ("first_x", "first_y", "size_x", "size_y")},
        outside_colors=max(grid.outside_colors, 0),
        outside_light=sun,
        columns=grid.columns.view(GridColumn.dtype),
        points=grid.points.view(GridPoint.dtype),
        colors=colors.reshape(-1),
    )
