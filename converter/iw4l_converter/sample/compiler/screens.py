"""A map's minimap and load screen, from where its entities say that they are taken."""

import numpy as np

from iw4l_cache.record import Asset
from iw4l_cache.records.entities import Entities, angles_of, origin_of
from iw4l_cache.records.image import ImageUsage
from iw4l_converter.media.encode import encode_image
from iw4l_converter.sample.compiler.camera import Camera
from iw4l_converter.sample.compiler.lightmaps import LUMINANCE
from iw4l_converter.sample.shaders.materials import Kind, make_material
from iw4l_converter.sample.tools.noise import ramp
from iw4l_converter.sample.tools.paint import gradient, mix, texels

MINIMAP_SIDE = 512
LOAD_SCREEN_SIZE = 1024, 512  # Stretched to 16:9, as the games' are.
_ABOVE_ALL = 1100
_STEP = 20  # A rise of this much between neighbouring texels is drawn as an edge.


def screen_images(camera: Camera, name: str) -> list[Asset]:
    entities = Entities(name, tuple(camera.scenery.site.entities))
    (eye,) = entities.of_class("mp_global_intermission")
    corners = entities.where("targetname", "minimap_corner")
    pictures = {
        f"compass_map_{name}": _minimap(camera, abs(origin_of(corners[0])[0])),
        f"loadscreen_{name}": camera.view(origin_of(eye), angles_of(eye), 80, LOAD_SCREEN_SIZE, 16 / 9),
    }
    return [encode_image(image, texels(picture), usage=ImageUsage.COLOR) for image, picture in pictures.items()]


def screen_materials(name: str) -> list[Asset]:
    images = {"compass_map": "compass_map", "loadscreen": "loadscreen", "preview": "loadscreen"}
    return [make_material(f"{use}_{name}", Kind.MENU, f"{image}_{name}") for use, image in images.items()]


def _minimap(camera: Camera, reach: float) -> np.ndarray:
    """Higher is lighter, with a trace of the real colours, and a line around whatever stands up."""
    colours, heights = camera.plan(reach, _ABOVE_ALL, MINIMAP_SIDE)
    tones = gradient(0.2 + np.cbrt(np.maximum(heights - 8, 0) / 400) * 0.7, "#2c2c28", "#7d7a6c", "#d5d0bc")
    picture = mix(tones, tones * colours / np.maximum(colours @ LUMINANCE, 0.02)[..., None], 0.45)
    rise = np.max([np.roll(heights, step, axis) for axis in (0, 1) for step in (-1, 1)], 0) - heights
    return mix(picture, "#141412", ramp(rise, _STEP, 3 * _STEP) * 0.8)
