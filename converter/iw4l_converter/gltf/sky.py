"""The sky, as a globe well outside the map that is seen only from within.

glTF has no environment, so a dome hidden behind the globe gives a ray tracer the sky's light.
"""

from dataclasses import replace

import numpy as np

from iw4l_cache.records.material import Material
from iw4l_cache.records.model import Model
from iw4l_cache.records.world import World
from iw4l_converter.gltf.export import Export
from iw4l_converter.gltf.models import rigid_parts
from iw4l_converter.gltf.panorama import direction_at
from iw4l_converter.gltf.parts import Part
from iw4l_converter.gltf.textures import Kind
from iw4l_converter.gltf.units import placement

_GLOBE_RINGS, _DOME_RINGS = 24, 6  # From pole to pole.
_DOME_DISTANCE = 1.2  # In radii of the globe, which must fit within its coarse faces.


def add_sky(export: Export, world: World, centre: np.ndarray, radius: float) -> None:
    model = _sky_model(export, world.sky_model, radius) if world.sky_model else None
    meshes = _painted_sky(export, world, radius) if model is None else {"sky": model}
    for name, mesh in meshes.items():
        export.document.node(name, mesh=mesh, **placement(centre))


def _sky_model(export: Export, name: str, radius: float) -> int | None:
    """Black Ops draws a model around the eye."""
    model = export.scope.find(Model, name)
    if model is None:
        export.missing[Model.TYPE, name] = None
        return None
    parts = [part for part in rigid_parts(model, 0) if export.materials.is_seen(part.material)]
    scale = radius / max([1.0, *(float(np.abs(part.positions).max()) for part in parts)])
    grown = [replace(part, positions=part.positions * scale) for part in parts]
    shadeless, export.materials.shadeless = export.materials.shadeless, True
    mesh = export.meshes.add(model.name, grown)
    export.materials.shadeless = shadeless
    return mesh


def _painted_sky(export: Export, world: World, radius: float) -> dict[str, int | None]:
    materials = (export.scope.find(Material, name) for name in world.materials)
    material = next((each for each in materials if each and each.sky and each.color_map), None)
    image = world.sky_image or (material and material.color_map and material.color_map.image)
    texture = export.materials.find_texture(Kind.SKY, image) if image else None
    if texture is None:
        return {}
    seen = export.materials.backdrop(material.name if material else "sky", texture)
    parts = {"sky": (_globe(radius, _GLOBE_RINGS, _GLOBE_RINGS), seen)}
    if not export.materials.shadeless:
        dome = _globe(radius * _DOME_DISTANCE, _DOME_RINGS, _DOME_RINGS // 2)
        parts["sky_light"] = dome, export.materials.veil("sky_light", texture)
    return {name: export.meshes.add_dressed(name, [part]) for name, part in parts.items()}


def _globe(radius: float, rings: int, kept: int) -> Part:
    """The topmost rings of a sphere that faces inward."""
    across = 2 * rings + 1
    u, v = (grid.ravel() for grid in np.meshgrid(np.linspace(0, 1, across), np.arange(kept + 1) / rings))
    corners = np.arange(len(u)).reshape(-1, across)[:-1, :-1].reshape(-1, 1, 1)
    triangles = (corners + np.array([(0, 1, across), (1, across + 1, across)])).reshape(-1, 3)
    outward = direction_at(u, v)
    return Part("", triangles, outward * radius, -outward, np.stack([u, v], -1))
