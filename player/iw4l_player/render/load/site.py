"""What is fixed in a map: its surfaces, its static models and panes, and the cells that they stand in."""

import math
from typing import NamedTuple

import numpy as np

from iw4l_cache.errors import Iw4lError
from iw4l_cache.names import printable
from iw4l_cache.native.structs import Array
from iw4l_cache.records.entities import Glass
from iw4l_cache.records.model import Model
from iw4l_cache.records.world import SurfaceGroup, World
from iw4l_cache.scope import Scope
from iw4l_player.render.frame import tables
from iw4l_player.render.frame.light_grid import TILE_ROW_BYTES, TILES_ACROSS, FixedLighting, light_fixed
from iw4l_player.render.frame.moving import EVERYWHERE
from iw4l_player.render.frame.site import Box, Instance, Lit, Site, Use
from iw4l_player.render.load.glass import add_panes
from iw4l_player.render.load.materials import Materials
from iw4l_player.render.load.models import Models
from iw4l_player.render.load.rooms import add_rooms
from iw4l_player.render.load.table import link
from iw4l_player.render.scene import MAX_PLACED, NO_BONES

_MOVING_TILES = MAX_PLACED + tables.MAX_LIT_RUNS
_MAX_TILES = 512 * TILES_ACROSS  # OpenGL promises volumes 2,048 texels high.
_FROM_GRID = -1
_FIXTURE = np.dtype(
    [
        ("model", "i4"), ("origin", "f4", 3), ("axes", "f4", (3, 3)), ("scale", "f4"), ("mins", "f4", 3),
        ("maxs", "f4", 3), ("cull_distance", "f4"), ("casts_shadow", "u1"), ("follows_eye", "u1"),
        ("lighting", FixedLighting.dtype),
    ]
)  # fmt: skip


class Fixed(NamedTuple):
    objects: np.ndarray  # For the GPU: the world's, then one for each static instance.
    brush_models: list[int]
    pane_count: int


def add_site(site: Site, scope: Scope, world: World, models: Models, materials: Materials) -> Fixed:
    """The static instances are the map's models, then its panes, then its sky if that is a model."""
    first_mesh = _add_surfaces(scope, world, models, materials)
    brush_models = [
        models.add_meshes(mins, maxs, first_mesh + first, count)
        for mins, maxs, first, count in world.brush_models.tolist()
    ]
    panes = _panes(scope, models, materials)
    fixtures = np.concatenate(
        [_static_models(scope, world, models, materials), panes, _sky(scope, world, models, materials)]
    )
    first, count = world.brush_models[["first_surface", "surface_count"]][0].item()
    site.first_surface_mesh, site.surface_count, site.static_count = first_mesh + first, count, len(fixtures)
    link(site, hidden=np.zeros(len(fixtures) + MAX_PLACED, np.uint8))
    add_rooms(site, world.visibility, first, _add_boxes(site, world, world.surfaces[first : first + count], fixtures))
    return Fixed(_add_instances(site, fixtures), brush_models, len(panes))


def _add_surfaces(scope: Scope, world: World, models: Models, materials: Materials) -> int:
    rows = np.array([materials.add(scope, name, of_world=True) for name in world.materials], np.int32)
    surfaces = world.surfaces
    first, meshes = models.meshes.add(len(surfaces))
    meshes["material"], meshes["base_vertex"] = rows[surfaces["material"]], surfaces["first_vertex"]
    meshes["first_index"] = 3 * surfaces["first_triangle"]
    meshes["index_count"] = 3 * surfaces["triangle_count"]
    meshes["light"] = surfaces["light"]
    meshes["lightmap"] = surfaces["lightmap"] + 1
    meshes["probe"] = surfaces["probe"] + 1
    return first


def _fixtures(count: int) -> np.ndarray:
    fixtures = np.zeros(count, _FIXTURE)
    fixtures["axes"], fixtures["scale"], fixtures["lighting"]["light"] = np.eye(3), 1, _FROM_GRID
    return fixtures


def _fixed_model(scope: Scope, name: str, models: Models, materials: Materials) -> int:
    try:
        return models.add(scope, scope.get(Model, name), posed=False)
    except Iw4lError as error:
        materials.notices.append(printable(f"Model '{name}' is left out of the map: {error}"))
        return models.add_meshes(np.zeros(3), np.zeros(3), 0, 0)


def _static_models(scope: Scope, world: World, models: Models, materials: Materials) -> np.ndarray:
    given, fixtures = world.static_models, _fixtures(len(world.static_models))
    for column in "origin", "axes", "scale", "mins", "maxs", "cull_distance", "casts_shadow":
        fixtures[column] = given[column]
    fixtures["model"] = np.array([_fixed_model(scope, name, models, materials) for name in world.models], int)[
        given["model"]
    ]
    lighting = fixtures["lighting"]
    lighting["point"] = given["lighting_origin"]
    lighting["light"] = given["light"]
    lighting["probe"] = given["probe"] + 1
    lighting["ground"], lighting["ground_lit"] = given["ground_light"], given["ground_lit"]
    return fixtures


def _panes(scope: Scope, models: Models, materials: Materials) -> np.ndarray:
    glass = scope.find_only(Glass)
    fixtures = _fixtures(len(glass.panes) if glass else 0)
    if glass and len(fixtures):
        fixtures["model"], fixtures["mins"], fixtures["maxs"] = add_panes(scope, glass, models, materials)
        fixtures["lighting"]["point"] = (fixtures["mins"] + fixtures["maxs"]) / 2
    return fixtures


def _sky(scope: Scope, world: World, models: Models, materials: Materials) -> np.ndarray:
    fixtures = _fixtures(int(bool(world.sky_model)))
    if world.sky_model:
        fixtures["model"] = _fixed_model(scope, world.sky_model, models, materials)
        fixtures["follows_eye"] = 1
        fixtures["mins"], fixtures["maxs"] = -EVERYWHERE.x, EVERYWHERE.x
    return fixtures


def _add_boxes(site: Site, world: World, surfaces: np.ndarray, fixtures: np.ndarray) -> np.ndarray:
    """Gives those of the fixed ones that portals must never hide."""
    mins, maxs = (np.concatenate([surfaces[side], fixtures[side]]) for side in ("mins", "maxs"))
    boxes = np.zeros(len(mins) + MAX_PLACED, Box.dtype)
    boxes["center"][: len(mins)], boxes["half"][: len(mins)] = (mins + maxs) / 2, (maxs - mins) / 2
    sky = surfaces["sky"] != 0
    seen = (surfaces["group"] != SurfaceGroup.SHADOW_ONLY) & ~(sky & bool(world.sky_model))
    of_surfaces = Use.SEEN * seen + ~sky * (Use.SPOT_CASTER + Use.SUN_CASTER * (surfaces["casts_shadow"] != 0))
    of_fixtures = Use.SEEN + (fixtures["casts_shadow"] != 0) * (Use.SPOT_CASTER + Use.SUN_CASTER)
    link(site, boxes=boxes, uses=np.concatenate([of_surfaces, of_fixtures, np.zeros(MAX_PLACED)]).astype(np.uint8))
    return np.pad(sky, (0, len(fixtures)))


def _add_instances(site: Site, fixtures: np.ndarray) -> np.ndarray:
    placements = np.concatenate([_fixtures(1), fixtures])
    tile_rows = min(math.ceil((len(placements) + _MOVING_TILES) / TILES_ACROSS), _MAX_TILES // TILES_ACROSS)
    site.first_moving_tile = tile_rows * TILES_ACROSS - _MOVING_TILES
    link(
        site,
        tiles=np.zeros(tile_rows * TILE_ROW_BYTES, np.uint8),
        tile_rows_changed=np.zeros(tile_rows, np.uint8),
        moving_tiles=np.zeros(_MOVING_TILES, Lit.dtype),
    )
    lighting = placements["lighting"].copy()
    light_fixed(site, Array.of(FixedLighting, lighting))

    objects = np.zeros((len(placements), tables.OBJECT_ROWS, 4), np.float32)
    objects[:, :3, :3] = placements["axes"].transpose(0, 2, 1) * placements["scale"][:, None, None]
    objects[:, :3, 3], objects[:, 4] = placements["origin"], lighting["ambient"]
    objects[:, 3, :2] = lighting["center"]
    objects[:, 3, 2] = NO_BONES
    objects[:, 3, 3] = 1 - placements["follows_eye"]

    instances = np.zeros(len(fixtures) + MAX_PLACED, Instance.dtype)
    own = instances[: len(fixtures)]
    own["origin"], own["model"], own["hides"] = fixtures["origin"], fixtures["model"], -1
    own["inverse_scale"] = 1 / np.maximum(fixtures["scale"], 1e-6)
    own["cull_distance"] = np.where(fixtures["cull_distance"] > 0, fixtures["cull_distance"], np.inf)
    own["object"] = np.arange(1, len(placements)) * tables.OBJECT_ROWS
    own["light"], own["probe"] = lighting["light"][1:], lighting["probe"][1:]
    link(site, instances=instances)
    return objects
