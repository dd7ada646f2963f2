"""Writes models and physics presets."""

import numpy as np

from iw4l_cache.records.animation import ROTATION_UNIT
from iw4l_cache.records.model import Lod, Mesh, Model, PhysicsPreset
from iw4l_converter.games.common.authoring.draft import Draft, Entries, Struct
from iw4l_converter.games.common.boxes import stored_box
from iw4l_converter.games.common.skin import BONE_STRIDE, MAX_INFLUENCES

MAX_LODS = 4
MASK_WORDS = 6
UNIT_POSE_WEIGHT = 2  # The games keep 2 / |q|^2 beside each quaternion.
_STORED_VERTEX = np.dtype(
    [
        *[("position", "f4", 3), ("binormal_sign", "f4"), ("color", "u1", 4)],
        *[("uv", "u2", 2), ("normal", "u1", 4), ("tangent", "u1", 4)],
    ]
)


def write_mesh(mesh: Mesh, draft: Draft) -> Entries:
    """A mesh is written inside the first model that has its arrays. Its record only lends it a name."""
    draft.shared["mesh name", id(mesh.vertices)] = mesh.name
    return ()


def write_model(model: Model, draft: Draft) -> Entries:
    struct = model_struct(model, draft)
    for number, (stored, lod) in enumerate(zip(struct["lods"], model.lods, strict=False)):
        stored["mesh"] = lod.borrowed or _mesh_struct(f"{model.name}_lod{number}", lod, draft)
    yield "xmodel", struct | {"scale": 1}


def write_physics_preset(preset: PhysicsPreset, draft: Draft) -> Entries:
    struct = {
        "name": preset.name,
        "mass": preset.mass,
        "bounce": preset.bounce,
        "friction": preset.friction,
        "bullet_force_scale": preset.bullet_force_scale,
        "explosive_force_scale": preset.explosive_force_scale,
        "sound_prefix": preset.sound_prefix,
        "pieces_spread_fraction": preset.pieces_spread,
        "pieces_upward_velocity": preset.pieces_upward_speed,
    }
    yield "physpreset", struct


def model_struct(model: Model, draft: Draft, mask_words: int = MASK_WORDS) -> Struct:
    """All of a model but its surfaces, which each game keeps in its own place."""
    lods: list[Struct] = []
    materials: list[str | None] = []
    for lod in model.lods:
        lods.append(
            {
                "distance": lod.distance,
                "surface_count": len(lod.materials),
                "first_surface": len(materials),
                "bone_mask": _bone_mask(lod.surfaces["bones"], mask_words),
            }
        )
        materials += [material or None for material in lod.materials]
    return _skeleton(model, draft) | {
        "name": model.name,
        "materials": materials,
        "lods": lods + [{}] * (MAX_LODS - len(lods)),
        "lod_count": len(lods),
        "collision_lod": 0 if len(model.collision_surfaces) else -1,
        "collision_surfaces": [_collision_surface(model, row, draft) for row in model.collision_surfaces],
        "contents": model.contents,
        "radius": model.radius,
        "bounds": stored_box(draft.game, model.mins, model.maxs),
        "physics_preset": model.physics_preset or None,
    }


def surface_structs(lod: Lod, mask_words: int = MASK_WORDS) -> list[Struct]:
    return [
        _skinned(lod.vertices[vertices].view(_STORED_VERTEX), lod.skin[vertices], lod.triangles[triangles])
        | {
            "base_vertex": vertices.start & 0xFFFF,
            "base_triangle": triangles.start & 0xFFFF,
            "bone_mask": _bone_mask(touched[None], mask_words),
        }
        for (_, vertices, triangles), touched in zip(lod.parts(), lod.surfaces["bones"], strict=True)
    ]


def _mesh_struct(name: str, lod: Lod, draft: Draft) -> Struct:
    key = "mesh", id(lod.vertices)
    if key not in draft.shared:
        draft.shared[key] = {
            "name": draft.shared.get(("mesh name", id(lod.vertices)), name),
            "surfaces": surface_structs(lod),
            "surface_count": len(lod.surfaces),
            "bone_mask": _bone_mask(lod.surfaces["bones"], MASK_WORDS),
        }
    return draft.shared[key]


def _skeleton(model: Model, draft: Draft) -> Struct:
    bones = model.bones
    roots = int((bones["parent"] < 0).sum())
    children = bones[roots:]
    if (children["parent"] < 0).any():
        raise ValueError(f"The roots of {model.name} are not its first bones")
    return {
        "bone_count": len(bones),
        "root_bone_count": roots,
        "bone_names": list(model.bone_names),
        "parent_steps": np.arange(roots, len(bones)) - children["parent"],
        "rotations": np.rint(children["rotation"].astype(np.float64) * ROTATION_UNIT),
        "translations": children["translation"],
        "hit_locations": bones["hit_location"],
        "base_poses": {
            "rotation": bones["base_rotation"],
            "translation": bones["base_translation"],
            "weight": np.full(len(bones), UNIT_POSE_WEIGHT),
        },
        "bone_boxes": {
            "bounds": stored_box(draft.game, bones["hit_mins"], bones["hit_maxs"]),
            "radius_squared": (((bones["hit_maxs"] - bones["hit_mins"]) / 2) ** 2).sum(axis=1),
        },
    }


def _bone_mask(touched: np.ndarray, words: int) -> list[int]:
    """The bones that any of these surfaces touches, from the top bit of the first word down."""
    bits = np.unpackbits(touched, axis=1, bitorder="little").any(axis=0)
    return np.packbits(bits).view(">u4")[:words].tolist()


def _skinned(vertices: np.ndarray, skin: np.ndarray, triangles: np.ndarray) -> Struct:
    """A surface as rigid runs if it already lies in such runs, else with its vertices sorted by their bone count."""
    bones, weights = skin["bones"].astype(np.int64), skin["weights"]
    starts = np.flatnonzero(np.diff(bones[:, 0], prepend=-1))
    runs = np.searchsorted(starts, triangles, side="right") - 1
    if not weights[:, 1:].any() and (runs == runs[:, :1]).all() and (np.diff(runs[:, 0]) >= 0).all():
        triangle_counts = np.bincount(runs[:, 0], minlength=len(starts))
        rigid_runs = {
            "bone_offset": bones[starts, 0] * BONE_STRIDE,
            "vertex_count": np.diff(starts, append=len(skin)),
            "first_triangle": np.cumsum(triangle_counts) - triangle_counts,
            "triangle_count": triangle_counts,
        }
        return {"vertices": vertices, "triangles": triangles, "rigid_runs": rigid_runs}

    others = (((weights > 0) | (bones > 0)) * np.arange(MAX_INFLUENCES)).max(axis=1)
    order = np.argsort(others, kind="stable")
    words = np.delete(np.stack([bones * BONE_STRIDE, weights], axis=2).reshape(len(skin), -1), 1, axis=1)
    return {
        "vertices": vertices[order],
        "triangles": np.argsort(order)[triangles],
        "blend_counts": np.bincount(others, minlength=MAX_INFLUENCES).tolist(),
        "blends": words[order][np.arange(words.shape[1]) <= 2 * others[order, None]],
    }


def _collision_surface(model: Model, surface: np.void, draft: Draft) -> Struct:
    corners = model.collision_triangles[surface["first_triangle"] :][: surface["triangle_count"]]
    origin = corners[:, 0].astype(np.float64)
    along_s, along_t = corners[:, 1] - origin, corners[:, 2] - origin
    normal = np.cross(along_t, along_s)
    area = np.maximum(np.linalg.norm(normal, axis=1, keepdims=True), 1e-20)
    normal /= area
    axes = {"plane": normal, "s_axis": np.cross(normal, along_t) / area, "t_axis": np.cross(along_s, normal) / area}
    return {
        "triangles": {column: np.column_stack([axis, (axis * origin).sum(axis=1)]) for column, axis in axes.items()},
        "bounds": stored_box(draft.game, surface["mins"], surface["maxs"]),
        **{column: int(surface[column]) for column in ("bone", "contents", "surface_flags")},
    }
