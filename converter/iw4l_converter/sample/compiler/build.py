"""Compiles a site, step by step."""

from typing import NamedTuple

import msgspec
import numpy as np

from iw4l_cache.record import Asset
from iw4l_cache.records.image import Image, ImageShape, PixelFormat
from iw4l_cache.records.lighting import LIGHT, LightDef, LightKind, Lights
from iw4l_cache.records.world import Lightmap, Probe, World
from iw4l_converter.games.common.authoring.rooms import divide_into_rooms
from iw4l_converter.media.encode import encode_image
from iw4l_converter.sample.compiler.atlas import Atlas
from iw4l_converter.sample.compiler.camera import Camera
from iw4l_converter.sample.compiler.collision import collision, entities, glass
from iw4l_converter.sample.compiler.faces import SUN, Faces
from iw4l_converter.sample.compiler.grid import Grid
from iw4l_converter.sample.compiler.lightmaps import Lightmaps, Quality, falloff
from iw4l_converter.sample.compiler.scenery import SPOT_CORE, Scenery
from iw4l_converter.sample.compiler.surfaces import static_models, world_geometry
from iw4l_converter.sample.tools.materials import finish_assets, image_names
from iw4l_converter.sample.tools.paint import texels
from iw4l_converter.sample.tools.site import Site

LIGHT_DEFINITION = "light_point_linear"
CLAMPED_LINEAR = 0x62  # The games' sampler byte.


class Compiled(NamedTuple):
    assets: list[Asset]
    camera: Camera


def compile_site(site: Site, quality: Quality) -> Compiled:
    """The map's own records, with its models, materials and images."""
    faces = Faces(site)
    atlas = Atlas(faces, quality.texel_size)
    lightmaps = Lightmaps(atlas, Scenery(atlas), quality)
    grid = Grid(lightmaps)
    camera = Camera(grid)

    name, pages = f"maps/mp/{site.name}.d3dbsp", lightmaps.images()
    cubes = camera.probes(site.probes)
    origins = [site.probes[-1], *site.probes]  # Probe 0 is by custom a default that nothing lit uses.
    probes = [_cube(f"*reflection_probe{row}", levels) for row, levels in enumerate([cubes[-1], *cubes])]
    placements, models = static_models(site)
    lights = _lights(name, site)
    world = World(
        name,
        **world_geometry(atlas),
        static_models=placements,
        models=models,
        lightmaps=tuple(Lightmap(primary.name, secondary.name) for primary, secondary in pages),
        probes=tuple(Probe(image.name, origin) for image, origin in zip(probes, origins, strict=True)),
        light_count=len(lights.lights),
        last_sun=SUN,
        light_grid=grid.record(),
        sky_image=image_names(site.sky.finish)[0],
    )
    world = msgspec.structs.replace(world, visibility=divide_into_rooms(world, site.rooms, site.openings))
    on_models = [*site.glazing, *(finish for prop in site.props() for finish in prop.finishes())]
    assets = [
        *(world, lights, collision(name, site, world), entities(name, site), glass(name, site)),
        *(prop.model for prop in site.props()),
        *finish_assets(faces.finishes, on_models),
        *(image for page in pages for image in page),
        *probes,
    ]
    return Compiled(assets, camera)


def light_definition() -> list[Asset]:
    """What the lamps of every map share."""
    image = encode_image("falloff_linear", falloff(), PixelFormat.BGRA8, mips=False)
    return [LightDef(LIGHT_DEFINITION, image.name, CLAMPED_LINEAR, lightmap_start=1), image]


def _cube(name: str, levels: list[np.ndarray]) -> Image:
    encoded = [encode_image(name, texels(level), PixelFormat.BGRA8, mips=False) for level in levels]
    data = np.concatenate([level.data for level in encoded])
    return msgspec.structs.replace(encoded[0], shape=ImageShape.CUBE, levels=len(levels), data=data)


def _lights(name: str, site: Site) -> Lights:
    ruling = [lamp for lamp in site.lamps if lamp.rules]
    lights = np.zeros(SUN + 1 + len(ruling), LIGHT)
    lights["definition"][: SUN + 1] = -1
    sun = lights[SUN]
    sun["kind"], sun["color"], sun["direction"] = LightKind.SUN, site.sky.sun_colour, site.sky.sun
    for light, lamp in zip(lights[SUN + 1 :], ruling, strict=True):
        light["kind"] = LightKind.SPOT if lamp.cone else LightKind.OMNI
        light["color"], light["origin"], light["radius"] = lamp.colour, lamp.origin, lamp.radius
        light["direction"], light["up"] = (0, 0, 1), (1, 0, 0)
        if lamp.cone:
            light["cos_outer"] = light["cos_expanded"] = np.cos(np.radians(lamp.cone))
            light["cos_inner"] = np.cos(np.radians(lamp.cone * SPOT_CORE))
            light["exponent"] = light["casts_shadow"] = 1
    return Lights(name, lights, (LIGHT_DEFINITION,))
