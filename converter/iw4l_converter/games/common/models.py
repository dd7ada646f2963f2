"""Reads models and physics presets."""

from collections.abc import Callable, Iterator

import numpy as np

from iw4l_cache.record import require, vec3
from iw4l_cache.records.animation import ROTATION_UNIT
from iw4l_cache.records.model import (
    BONE,
    COLLISION_SURFACE,
    MODEL_VERTEX,
    SKIN,
    SURFACE,
    HitLocation,
    Lod,
    Mesh,
    Model,
    PhysicsPreset,
)
from iw4l_cache.spans import span_starts
from iw4l_converter.fastfile.views import Asset, Rows, View
from iw4l_converter.games.common.boxes import box
from iw4l_converter.games.common.map_tables import rows_or
from iw4l_converter.games.common.skin import unpack_skin
from iw4l_converter.games.common.values import name_of, tidy, zone_memo

IDENTITY = (0, 0, 0, 1)


def read_model(asset: Asset, neutral_flags: Callable[[np.ndarray], np.ndarray] = np.asarray) -> Iterator[Model | Mesh]:
    model = asset.view
    materials, known = tuple(map(name_of, model.materials)), zone_memo(asset)
    levels, lods = model.lods[: model.lod_count], []
    columns = (levels[column].tolist() for column in ("distance", "first_surface", "surface_count"))
    for level, distance, first, count in zip(levels, *columns, strict=True):
        if hasattr(model, "surfaces"):
            mesh, borrowed = _read_mesh("", model.surfaces[first : first + count]), ""
        elif level.mesh is None or level.mesh.is_stub:
            mesh, borrowed = Mesh(""), name_of(level.mesh)
        else:
            yield from read_mesh(level.mesh)
            mesh, borrowed = known[level.mesh.position], ""
        own = materials[first : first + (count if borrowed else len(mesh.surfaces))]
        lods.append(Lod.of(tidy(distance), own, mesh, borrowed))

    mins, maxs = box(model.bounds)
    collision_surfaces, collision_triangles = _read_collision(model.collision_surfaces, model.bone_count)
    collision_surfaces["surface_flags"] = neutral_flags(collision_surfaces["surface_flags"])
    yield Model(
        asset.bare_name,
        bone_names=tuple(name or "" for name in model.bone_names),
        bones=_read_bones(model),
        lods=tuple(lods),
        mins=vec3(mins),
        maxs=vec3(maxs),
        radius=model.radius,
        contents=model.contents,
        collision_surfaces=collision_surfaces,
        collision_triangles=collision_triangles,
        physics_preset=name_of(model.physics_preset),
    )


def read_mesh(asset: Asset) -> Iterator[Mesh]:
    """Only the first time, for a gun's camouflages are models of their own around one mesh."""
    known = zone_memo(asset)
    if asset.position not in known:
        known[asset.position] = _read_mesh(asset.name, asset.view.surfaces)
        if asset.name:
            yield known[asset.position]


def read_physics_preset(asset: Asset) -> Iterator[PhysicsPreset]:
    preset = asset.view
    yield PhysicsPreset(
        asset.bare_name,
        mass=tidy(preset.mass),
        bounce=tidy(preset.bounce),
        friction=tidy(preset.friction),
        bullet_force_scale=tidy(preset.bullet_force_scale),
        explosive_force_scale=tidy(preset.explosive_force_scale),
        sound_prefix=preset.sound_prefix or "",
        pieces_spread=tidy(preset.pieces_spread_fraction),
        pieces_upward_speed=tidy(preset.pieces_upward_velocity),
    )


def _read_bones(model: View) -> np.ndarray:
    count, roots = model.bone_count, model.root_bone_count
    steps, rotations, poses = model.parent_steps, model.rotations, model.base_poses
    # Black Ops reserves four floats for each translation, but packs them in threes as the others do.
    translations = model.translations.reshape(-1)[: 3 * len(steps)]
    require(
        len(poses) == count and len(steps) == len(rotations) == len(translations) / 3 == count - roots,
        "its skeleton lacks some of its bones",
    )
    bones = np.zeros(count, BONE)
    bones["parent"][:roots], bones["rotation"][:roots] = -1, IDENTITY
    bones["parent"][roots:] = np.arange(roots, count) - steps
    bones["rotation"][roots:] = rotations / ROTATION_UNIT
    bones["translation"][roots:] = translations.reshape(-1, 3)
    bones["base_rotation"], bones["base_translation"] = poses["rotation"], poses["translation"]

    locations, boxes = model.hit_locations, model.bone_boxes
    bones["hit_location"][: len(locations)] = locations * (locations < len(HitLocation))
    solid = np.flatnonzero(boxes["radius_squared"] > 0)
    bones["hit_mins"][solid], bones["hit_maxs"][solid] = box(boxes["bounds"][solid])
    return bones


def _read_mesh(name: str, rows: Rows) -> Mesh:
    surfaces = np.zeros(len(rows), SURFACE)
    surfaces["vertex_count"], surfaces["triangle_count"] = rows.counts("vertices"), rows.counts("triangles")
    surfaces["first_vertex"] = span_starts(surfaces["vertex_count"])
    surfaces["first_triangle"] = span_starts(surfaces["triangle_count"])
    vertices = rows.gather("vertices").view(MODEL_VERTEX)
    skin = np.zeros(len(vertices), SKIN)
    runs = rows.gather("rigid_runs")
    unpack_skin(
        rows.counts("rigid_runs"),
        np.stack([runs["bone_offset"], runs["vertex_count"]], axis=1),
        rows["blend_counts"],
        rows.counts("blends"),
        rows.gather("blends"),
        surfaces,
        skin,
    )
    return Mesh(name, surfaces, vertices, skin, rows.gather("triangles"))


def _read_collision(rows: Rows, bone_count: int) -> tuple[np.ndarray, np.ndarray]:
    surfaces = np.zeros(len(rows), COLLISION_SURFACE)
    if not len(rows):
        return surfaces, np.zeros((0, 3, 3), "f4")
    surfaces["triangle_count"] = rows.counts("triangles")
    surfaces["first_triangle"] = span_starts(surfaces["triangle_count"])
    surfaces["mins"], surfaces["maxs"] = box(rows["bounds"])
    for column in ("contents", "surface_flags"):
        surfaces[column] = rows[column]
    # A surface without contents may have no bone. Its triangles are in the model's space either way.
    surfaces["bone"] = rows_or(rows["bone"], bone_count, 0)
    return surfaces, _triangle_corners(rows.gather("triangles"))


@np.errstate(all="ignore")
def _triangle_corners(triangles: np.ndarray) -> np.ndarray:
    """The points of each plane at which (s, t) is (0, 0), (1, 0) and (0, 1). A sliver becomes a point."""
    plane, s, t = (triangles[column].astype(np.float64) for column in ("plane", "s_axis", "t_axis"))
    # The columns of the inverse of the matrix whose rows are the three directions, times its determinant.
    by_plane, by_s, by_t = np.cross([s[:, :3], t[:, :3], plane[:, :3]], [t[:, :3], plane[:, :3], s[:, :3]])
    determinant = (plane[:, :3] * by_plane).sum(axis=1, keepdims=True)
    origin = by_plane * plane[:, 3:] + by_s * s[:, 3:] + by_t * t[:, 3:]
    counterclockwise = determinant > 0
    second, third = np.where(counterclockwise, by_t, by_s), np.where(counterclockwise, by_s, by_t)
    scaled = np.stack([origin, origin + second, origin + third], axis=1)
    corners = (scaled / determinant[:, None]).astype("f4")
    corners[~np.isfinite(corners).all(axis=(1, 2))] = 0
    return corners
