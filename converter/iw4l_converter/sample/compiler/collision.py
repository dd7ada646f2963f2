"""What a site's things collide with, and its triggers and panes of glass."""

import numpy as np

from iw4l_cache.record import vec4
from iw4l_cache.records.collision import (
    BRUSH,
    BRUSH_SIDE,
    CLIP_MATERIAL,
    CLIP_STATIC_MODEL,
    CLIP_TRIANGLE,
    SUBMODEL,
    Collision,
    Contents,
    DynamicEntity,
    PropKind,
)
from iw4l_cache.records.entities import GLASS_PANE, TRIGGER, TRIGGER_HULL, Entities, Glass, GlassKind
from iw4l_cache.records.world import World
from iw4l_cache.space import axes_from_angles, normalized, quaternion_from_angles, quaternion_from_axes, reproducible
from iw4l_cache.spans import span_starts
from iw4l_converter.sample.tools.materials import model_material_name
from iw4l_converter.sample.tools.mesh import POSITION, dot, weld
from iw4l_converter.sample.tools.site import Placement, Site, Stuff


def collision(name: str, site: Site, world: World) -> Collision:
    land_stuffs = [Stuff.of(part.finish) for part in site.land]
    stuffs = {stuff: row for row, stuff in enumerate(dict.fromkeys([*(s.stuff for s in site.solids), *land_stuffs]))}
    brushes, sides = _brushes(site, np.array([stuffs[solid.stuff] for solid in site.solids]))
    land = weld(site.land)
    triangles = np.zeros(len(land.triangles), CLIP_TRIANGLE)
    triangles["vertices"] = land.triangles[:, ::-1]
    triangles["material"] = np.repeat([stuffs[s] for s in land_stuffs], [len(part.triangles) for part in site.land])
    submodels = np.zeros(len(site.submodel_origins), SUBMODEL)
    for row, submodel in enumerate(submodels):
        own = brushes[brushes["submodel"] == row]
        submodel["mins"], submodel["maxs"] = own["mins"].min(0), own["maxs"].max(0)

    placed = world.static_models[[placed.prop.model.contents != 0 for placed in site.placements]]
    models, used = np.zeros(len(placed), CLIP_STATIC_MODEL), np.unique(placed["model"])
    models["origin"], models["mins"], models["maxs"] = placed["origin"], placed["mins"], placed["maxs"]
    models["to_model"] = placed["axes"].transpose(0, 2, 1) / placed["scale"][:, None, None]
    models["model"] = np.searchsorted(used, placed["model"])
    return Collision(
        name,
        materials=np.array([stuff[1:] for stuff in stuffs], CLIP_MATERIAL),
        material_names=tuple(stuff.name for stuff in stuffs),
        brushes=brushes,
        sides=sides,
        vertices=reproducible(land.vertices[:, POSITION]),
        triangles=triangles,
        submodels=submodels,
        static_models=models,
        models=tuple(world.models[row] for row in used),
        dynamic_entities=tuple(map(_clutter, site.loose)),
    )


def _brushes(site: Site, materials: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A brush is its box, cut by those of its faces that do not lie along the axes."""
    loops = [face for solid in site.solids for face in solid.brush.faces]
    points = np.array([point for loop in loops for point in loop])
    first = span_starts(np.array([len(loop) for loop in loops]))
    face_counts = np.array([len(solid.brush.faces) for solid in site.solids])
    normals = normalized(np.cross(points[first + 1] - points[first], points[first + 2] - points[first]))
    slanted = np.abs(normals).max(1) < 1 - 1e-7
    owner = np.repeat(np.arange(len(face_counts)), face_counts)[slanted]
    sides = np.zeros(len(owner), BRUSH_SIDE)
    sides["plane"] = reproducible(np.column_stack([normals, dot(normals, points[first])])[slanted])
    sides["material"] = materials[owner]

    brushes, first_point = np.zeros(len(face_counts), BRUSH), first[span_starts(face_counts)]
    brushes["mins"] = np.minimum.reduceat(points, first_point)
    brushes["maxs"] = np.maximum.reduceat(points, first_point)
    brushes["side_count"] = np.bincount(owner, minlength=len(brushes))
    brushes["first_side"] = span_starts(brushes["side_count"])
    brushes["axial_materials"] = materials[:, None, None]
    _, stuffs, brushes["submodel"], brushes["glass"] = zip(*site.solids, strict=True)
    brushes["contents"] = [stuff.contents for stuff in stuffs]
    return brushes, sides


def _clutter(placed: Placement) -> DynamicEntity:
    rotation, prop = vec4(quaternion_from_angles(placed.angles)), placed.prop
    return DynamicEntity(
        PropKind.CLUTTER, placed.origin, rotation, prop.name, contents=prop.model.contents, physics=prop.physics_preset
    )


def entities(name: str, site: Site) -> Entities:
    hulls, triggers = np.zeros(len(site.triggers), TRIGGER_HULL), np.zeros(len(site.triggers), TRIGGER)
    hulls["mins"], hulls["maxs"] = np.array(site.triggers).reshape(-1, 2, 3).transpose(1, 0, 2)
    hulls["contents"] = triggers["contents"] = Contents.TRIGGER
    triggers["first_hull"], triggers["hull_count"] = np.arange(len(hulls)), 1
    return Entities(name, tuple(site.entities), triggers, hulls)


def glass(name: str, site: Site) -> Glass:
    whole, cracked = site.glazing
    kind = GlassKind(
        model_material_name(whole), model_material_name(cracked), 0.25, (1 / whole.span, 0), (0, -1 / whole.span)
    )
    panes, corners = np.zeros(len(site.panes), GLASS_PANE), np.zeros((len(site.panes), 4, 2), np.float32)
    for row, outline, pane in zip(panes, corners, site.panes, strict=True):
        row["origin"] = pane.middle
        row["rotation"] = quaternion_from_axes(axes_from_angles((0, pane.yaw, 0))[[1, 2, 0]])
        outline[:] = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (pane.width / 2, pane.height / 2)
    panes["first_corner"], panes["corner_count"] = np.arange(len(panes)) * 4, 4
    return Glass(name, (kind,), panes, corners.reshape(-1, 2))
