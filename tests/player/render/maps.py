"""Maps of a few flat panels in plain colours, drawn by the sample's shaders."""

from typing import NamedTuple

import numpy as np

from iw4l_cache.records.image import Image
from iw4l_cache.records.level import Level
from iw4l_cache.records.lighting import LIGHT, SHELL_TEXELS, LightGrid, LightKind, Lights
from iw4l_cache.records.model import BONE, FULL_WEIGHT, MODEL_VERTEX, SKIN, SURFACE, Lod, Model
from iw4l_cache.records.world import BRUSH_MODEL, STATIC_MODEL, WORLD_SURFACE, WORLD_VERTEX, Lightmap, World
from iw4l_cache.scope import Scope
from iw4l_cache.vertices import pack_colors, pack_unit_vectors, pack_uvs
from iw4l_converter.sample.shaders.materials import make_material, shader_assets
from iw4l_converter.sample.shaders.recipe import Kind
from iw4l_player.render.scene import QUAD, Camera

NO_LIGHT, SUN, SPOT = range(3)
AHEAD = Camera((0, 0, 0), (0, 0, 0), 90)
SIZE = 64, 64
UVS = (0, 0), (1, 0), (1, 1), (0, 1)
COLORS = {
    "white": [[255, 255, 255, 255]],
    "red": [[255, 0, 0, 255]],
    "green": [[0, 255, 0, 255]],
    "half_red": [[255, 0, 0, 128]],
    "fence": [[0, 255, 0, 255]] * 8 + [[0, 255, 0, 0]] * 8,
    "aside": [[255, 128, 0, 255]],
}


def image(name, texels):
    """One row of RGBA."""
    return Image(name, width=len(texels), height=1, levels=1, data=np.uint8(texels)[:, [2, 1, 0, 3]].ravel())


def material(kind, color, **options):
    return make_material(f"{kind.name}/{color}", kind, color, **options)


def facing(x, y=0.0, z=0.0, half=1000.0):
    """The corners of a square that faces the origin from along +X, clockwise from its top left."""
    return np.array([(x, y + dy * half, z + dz * half) for dy, dz in ((1, 1), (-1, 1), (-1, -1), (1, -1))], float)


class Panel(NamedTuple):
    material: object
    corners: np.ndarray
    light: int = NO_LIGHT
    color: tuple = (1, 1, 1, 1)
    casts_shadow: bool = True


def _vertices(rows, corners, color):
    vertices = np.zeros(4, rows)
    vertices["position"], vertices["binormal_sign"], vertices["color"] = corners, 1, pack_colors(color)
    vertices["normal"] = pack_unit_vectors(np.cross(corners[3] - corners[0], corners[1] - corners[0]))
    vertices["tangent"] = pack_unit_vectors(corners[1] - corners[0])
    vertices["uv"] = UVS if rows is WORLD_VERTEX else pack_uvs(UVS)
    return vertices


_TRIANGLES = np.array([(0, 1, 2), (0, 2, 3)], np.uint16)


def model(name, *lods, distance=0.0):
    """Each level is a list of panels. Panel n hangs on bone n, a child of the one before, bound at its middle."""
    count, levels = max(map(len, lods)), []
    bones = np.zeros(count, BONE)
    bones["parent"], bones["rotation"][:, 3], bones["base_rotation"][:, 3] = np.arange(count) - 1, 1, 1
    bones["base_translation"] = [panel.corners.mean(axis=0) for panel in lods[0]]
    for number, panels in enumerate(lods, 1):
        surfaces, skin = np.zeros(len(panels), SURFACE), np.zeros(4 * len(panels), SKIN)
        surfaces["first_vertex"] = 4 * np.arange(len(panels))
        surfaces["vertex_count"] = 4
        surfaces["triangle_count"] = 2
        surfaces["bones"][:, 0] = 1 << np.arange(len(panels))
        skin["bones"][:, 0], skin["weights"][:, 0] = np.arange(len(skin)) // 4, FULL_WEIGHT
        vertices = np.concatenate([_vertices(MODEL_VERTEX, panel.corners, panel.color) for panel in panels])
        names = tuple(panel.material.name for panel in panels)
        levels.append(Lod(distance * number, names, surfaces, vertices, skin, _TRIANGLES))
    points = levels[0].vertices["position"]
    box = tuple(points.min(axis=0).tolist()), tuple(points.max(axis=0).tolist())
    return Model(name, tuple(f"bone{n}" for n in range(count)), bones, tuple(levels), *box, 100.0)


def static(origin, **columns):
    """A placement of the map's first model."""
    row = np.zeros(1, STATIC_MODEL)
    row["origin"], row["axes"], row["scale"], row["probe"] = origin, np.eye(3), 1, -1
    row["mins"], row["maxs"] = np.subtract(origin, 100), np.add(origin, 100)
    for column, value in columns.items():
        row[column] = value
    return row


def quad(handle, corners, color=(255, 255, 255, 255)):
    return np.array([(handle, 0, corners, UVS, [color] * 4, corners.mean(axis=0))], QUAD)


def _lights():
    """The sun shines along +X and a little down. So does a spot, from beside the eye."""
    lights = np.zeros(3, LIGHT)
    lights["kind"] = (LightKind.NONE, LightKind.SUN, LightKind.SPOT)
    lights["color"] = 1
    lights["definition"] = -1
    lights["direction"][1:] = (-0.8, 0, 0.6), (-1, 0, 0)
    for column, value in {
        "origin": (0, 0, 30),
        "radius": 1000,
        "cos_outer": 0.5,
        "cos_inner": 0.6,
        "exponent": 1,
        "casts_shadow": 1,
    }.items():
        lights[column][SPOT] = value
    return Lights("lights", lights)


def small_map(panels, *, materials=(), assets=(), ambient=255, level=None, brush_panels=(), game="iw4", **world):
    """Lightmaps and the grid give `ambient`, in gamma space, and see their primary light everywhere.

    Row 0 of the lightmap, where the world reads how a lamp fades, is white.
    """
    every = [*panels, *brush_panels]
    vertices = np.concatenate([_vertices(WORLD_VERTEX, panel.corners, panel.color) for panel in every])
    vertices["lightmap_uv"] = 0.5, 0.6
    surfaces = np.zeros(len(every), WORLD_SURFACE)
    surfaces["mins"], surfaces["maxs"] = ([pick(panel.corners, axis=0) for panel in every] for pick in (np.min, np.max))
    surfaces["first_vertex"] = 4 * np.arange(len(every))
    surfaces["vertex_count"] = 4
    surfaces["triangle_count"] = 2
    surfaces["material"], surfaces["probe"] = np.arange(len(every)), -1
    surfaces["light"], surfaces["casts_shadow"] = np.transpose([(panel.light, panel.casts_shadow) for panel in every])
    reach = (-2000,) * 3, (2000,) * 3
    brushes = np.array([(*reach, 0, len(panels)), (*reach, len(panels), len(brush_panels))], BRUSH_MODEL)
    secondary = np.uint8([[255] * 4] + [[ambient] * 3 + [130]] * 3 + [[0, 0, 0, 130]] * 4)
    record = World(
        "world", *reach, vertices, triangles=_TRIANGLES, surfaces=surfaces, brush_models=brushes,
        materials=tuple(panel.material.name for panel in every), lightmaps=(Lightmap("white", "ambient"),),
        light_grid=LightGrid(colors=np.full((2, SHELL_TEXELS, 3), (ambient + 1) // 2, np.uint8)),
        light_count=3, last_sun=1, **world,
    )  # fmt: skip
    used = [*(panel.material for panel in every), *materials]
    images = [image(name, texels) for name, texels in COLORS.items()]
    images.append(Image("ambient", width=1, height=8, levels=1, data=secondary.ravel()))
    return Scope.of([record, _lights(), level or Level("small"), *used, *shader_assets(used, game), *images]).plus(
        assets
    )


def wall(color="white", x=100.0, kind=Kind.WORLD, **options):
    return Panel(material(kind, color), facing(x), **options)


def encoded(light):
    """The bytes that linear light is written as."""
    light = np.clip(light, 0, 1)
    return 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def middle(picture):
    return picture[picture.shape[0] // 2, picture.shape[1] // 2].astype(float)
