"""Sorts the faces into the world's surfaces, and lists its static models."""

from typing import Any

import numpy as np

from iw4l_cache.records.world import BRUSH_MODEL, STATIC_MODEL, WORLD_SURFACE, WORLD_VERTEX, SurfaceGroup
from iw4l_cache.space import axes_from_angles, placed_box, reproducible
from iw4l_cache.spans import reduce_spans, span_starts
from iw4l_cache.vertices import pack_colors, pack_unit_vectors
from iw4l_converter.sample.compiler.atlas import PAGE, Atlas
from iw4l_converter.sample.compiler.faces import lights_in, probes_at, rooms_at
from iw4l_converter.sample.tools.finish import Look
from iw4l_converter.sample.tools.materials import world_material_name
from iw4l_converter.sample.tools.mesh import COLOUR, NORMAL, POSITION, UV
from iw4l_converter.sample.tools.noise import floats
from iw4l_converter.sample.tools.site import Site

DISTRICT = 1024  # No surface spans two squares of this side, so that the frustum can cull it.
LOWEST_LIGHTING = 24  # A model takes its light from at least this far above its foot.


def world_geometry(atlas: Atlas) -> dict[str, Any]:
    """The fields of a World that hold its triangles."""
    faces = atlas.faces
    group = np.select(
        [faces.submodel > 0, faces.looking(Look.EMISSIVE), faces.looking(Look.DECAL, Look.GLASS, Look.WATER)],
        [SurfaceGroup.OPAQUE, SurfaceGroup.EMISSIVE, SurfaceGroup.TRANSLUCENT],
    )
    sky = faces.looking(Look.SKY)
    district = np.floor(np.clip(faces.middle[:, :2], *np.array(faces.site.bounds)[:, :2]) / DISTRICT) * ~sky[:, None]
    keys = [faces.submodel, group, faces.finish, atlas.page, faces.light, faces.probe * ~sky, faces.room, *district.T]
    order = np.lexsort(keys[::-1])
    starts = np.any([np.diff(key[order], prepend=-np.inf) != 0 for key in keys], 0)
    first, surface = np.flatnonzero(starts), np.cumsum(starts) - 1
    pairs, corners = np.unique(surface[:, None] * len(faces.vertices) + faces.triangles[order], return_inverse=True)
    owner, source = np.divmod(pairs, len(faces.vertices))

    surfaces, leader = np.zeros(len(first), WORLD_SURFACE), order[first]
    surfaces["first_triangle"], surfaces["triangle_count"] = first, np.bincount(surface)
    surfaces["vertex_count"] = np.bincount(owner)
    surfaces["first_vertex"] = span_starts(surfaces["vertex_count"])
    surfaces["material"], surfaces["lightmap"] = faces.finish[leader], atlas.page[leader]
    surfaces["light"], surfaces["probe"] = (faces.light * atlas.mapped)[leader], (faces.probe * ~sky)[leader]
    surfaces["group"], surfaces["sky"] = group[leader], sky[leader]
    surfaces["casts_shadow"] = faces.looking(Look.SOLID, Look.LAYERED, Look.CUTOUT)[leader]

    vertices = _vertices(atlas, source)
    vertices["position"] -= floats(faces.site.submodel_origins)[faces.submodel[leader][owner]]
    _enclose(surfaces, vertices["position"], vertices["position"], "vertex")
    models = np.zeros(len(faces.site.submodel_origins), BRUSH_MODEL)
    models["surface_count"] = np.bincount(faces.submodel[leader], minlength=len(models))
    models["first_surface"] = span_starts(models["surface_count"])
    _enclose(models, surfaces["mins"], surfaces["maxs"], "surface")

    # A layered surface has a second stream, with the coordinates of the texture on top.
    scales = floats([f.span / f.over.span if f.over else 0 for f in faces.finishes])[surfaces["material"]]
    layered = scales[owner] > 0
    layers = (vertices["uv"][layered] * scales[owner][layered, None]).ravel().view(np.uint8)
    surfaces["layer_offset"] = span_starts(surfaces["vertex_count"] * (scales > 0)) * (scales > 0) * 8
    return {
        "vertices": vertices,
        "layers": layers,
        "triangles": (corners.reshape(-1, 3)[:, ::-1] - surfaces["first_vertex"][surface, None]).astype(np.uint16),
        "surfaces": surfaces,
        "brush_models": models,
        "materials": tuple(map(world_material_name, faces.finishes)),
        "mins": tuple(models["mins"][0].tolist()),
        "maxs": tuple(models["maxs"][0].tolist()),
    }


def _vertices(atlas: Atlas, rows: np.ndarray) -> np.ndarray:
    faces = atlas.faces
    source, vertices = faces.vertices[rows], np.zeros(len(rows), WORLD_VERTEX)
    vertices["position"], vertices["uv"] = source[:, POSITION], source[:, UV]
    vertices["color"] = pack_colors(source[:, COLOUR])
    vertices["lightmap_uv"] = atlas.coordinates[rows] / PAGE % 1
    vertices["normal"], vertices["binormal_sign"] = pack_unit_vectors(source[:, NORMAL]), faces.signs[rows]
    vertices["tangent"] = pack_unit_vectors(faces.tangents[rows])
    return vertices


def _enclose(table: np.ndarray, mins: np.ndarray, maxs: np.ndarray, part: str) -> None:
    span = table[f"first_{part}"], table[f"{part}_count"]
    table["mins"] = reduce_spans(np.minimum, mins, *span)
    table["maxs"] = reduce_spans(np.maximum, maxs, *span)


def static_models(site: Site) -> tuple[np.ndarray, tuple[str, ...]]:
    """The table of placements, and the names of their models."""
    table = np.zeros(len(site.placements), STATIC_MODEL)
    props, table["origin"], angles, table["scale"] = zip(*site.placements, strict=True)
    names = {name: row for row, name in enumerate(dict.fromkeys(prop.name for prop in props))}
    table["model"], table["axes"] = ([names[prop.name] for prop in props], reproducible(axes_from_angles(angles)))
    table["cull_distance"] = [prop.cull_distance for prop in props]
    table["casts_shadow"] = [prop.casts_shadow for prop in props]
    mins, maxs = np.array([(prop.model.mins, prop.model.maxs) for prop in props]).transpose(1, 0, 2)
    scaled = table["axes"] * table["scale"][:, None, None]
    table["mins"], table["maxs"] = placed_box(mins, maxs, table["origin"], scaled)
    lit = (table["mins"] + table["maxs"]) / 2
    # At its top, where a model neither buries nor shadows the grid's points.
    lit[:, 2] = np.maximum(table["maxs"][:, 2], table["mins"][:, 2] + LOWEST_LIGHTING)
    rooms = rooms_at(site, (table["mins"] + table["maxs"]) / 2)
    table["lighting_origin"] = lit
    table["light"] = lights_in(site, rooms)
    table["probe"] = probes_at(site, lit, rooms)
    return table, tuple(names)
