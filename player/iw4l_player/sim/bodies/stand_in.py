"""A figure of boxes with clips of its own, for an install that has no bodies."""

import numpy as np

from iw4l_cache.record import Vec3, vec3
from iw4l_cache.records.animation import ROTATION_KEY, ROTATION_UNIT, TRACK, TRANSLATION_KEY, Animation
from iw4l_cache.records.model import BONE, FULL_WEIGHT, MODEL_VERTEX, SKIN, SURFACE, HitLocation, Lod, Model
from iw4l_cache.space import box_corners, quaternion_from_angles
from iw4l_cache.vertices import pack_colors, pack_unit_vectors

MATERIAL = "$stand_in"  # No install has it, so the renderer's own is used.
COLORS = ((0.45, 0.55, 0.75, 1.0), (0.75, 0.45, 0.35, 1.0))

_NO_BOX = ((0, 0, 0), (0, 0, 0))
Limb = tuple[str, str, Vec3, HitLocation, tuple[Vec3, Vec3]]  # Name, parent, offset from it, and a box.


def _limbs(side: str, word: str, y: float) -> list[Limb]:
    def part(name: str) -> HitLocation:
        return HitLocation[f"{word}_{name}"]

    return [
        (f"j_hip_{side}", "j_mainroot", (0, 4.2 * y, -2), part("LEG_UPPER"), ((-3.8, -3.6, -17), (3.8, 3.6, 0))),
        (f"j_knee_{side}", f"j_hip_{side}", (0, 0, -17), part("LEG_LOWER"), ((-3.2, -3, -16), (3, 3, 0))),
        (f"j_ankle_{side}", f"j_knee_{side}", (0, 0, -16), part("FOOT"), ((-3.2, -2.8, -3), (8, 2.8, 0))),
        (f"j_shoulder_{side}", "j_spine4", (0, 10 * y, 5), part("ARM_UPPER"), ((-2.5, -2.2, -12), (2.5, 2.2, 2))),
        (f"j_elbow_{side}", f"j_shoulder_{side}", (0, 0, -12), part("ARM_LOWER"), ((-2, -2, -13), (2, 2, 0))),
    ]


_LIMBS: list[Limb] = [
    ("tag_origin", "", (0, 0, 0), HitLocation.NONE, _NO_BOX),
    ("j_mainroot", "tag_origin", (0, 0, 38), HitLocation.TORSO_LOWER, ((-5, -8, -4), (5, 8, 3))),
    ("j_spinelower", "j_mainroot", (0, 0, 3), HitLocation.TORSO_LOWER, ((-5, -7.5, 0), (5, 7.5, 5))),
    ("j_spineupper", "j_spinelower", (0, 0, 5), HitLocation.TORSO_UPPER, ((-5.5, -8, 0), (5.5, 8, 5))),
    ("j_spine4", "j_spineupper", (0, 0, 5), HitLocation.TORSO_UPPER, ((-5.5, -8, 0), (6, 8, 7))),
    ("j_neck", "j_spine4", (0, 0, 7), HitLocation.NECK, ((-2.5, -2.5, 0), (2.5, 2.5, 2))),
    ("j_head", "j_neck", (0, 0, 2), HitLocation.HEAD, ((-4.5, -4, 0), (5, 4, 10))),
    ("tag_weapon_right", "j_spine4", (15, -5, 2), HitLocation.NONE, _NO_BOX),
    *_limbs("le", "LEFT", 1),
    *_limbs("ri", "RIGHT", -1),
]
_NAMES = tuple(limb[0] for limb in _LIMBS)
# A box's faces as its corners, clockwise from outside, and their normals.
_FACES = np.array([(0, 2, 6, 4), (1, 5, 7, 3), (0, 4, 5, 1), (2, 3, 7, 6), (0, 1, 3, 2), (4, 6, 7, 5)])
_NORMALS = np.array([(-1, 0, 0), (1, 0, 0), (0, -1, 0), (0, 1, 0), (0, 0, -1), (0, 0, 1)])


def stand_in_model(look: int) -> Model:
    bones = np.zeros(len(_LIMBS), BONE)
    bones["rotation"] = bones["base_rotation"] = 0, 0, 0, 1
    for bone, (_, parent, offset, location, box) in zip(bones, _LIMBS, strict=True):
        bone["parent"] = _NAMES.index(parent) if parent else -1
        bone["translation"] = offset
        bone["hit_location"] = location
        bone["hit_mins"], bone["hit_maxs"] = box
        bone["base_translation"] = bones["base_translation"][max(bone["parent"], 0)] + offset
    lod = _boxes(bones, look)
    positions = lod.vertices["position"]
    radius = float(np.linalg.norm(positions, axis=1).max())
    return Model(f"$stand_in_{look}", _NAMES, bones, (lod,), vec3(positions.min(0)), vec3(positions.max(0)), radius)


def _boxes(bones: np.ndarray, look: int) -> Lod:
    rows = np.flatnonzero(bones["hit_location"])
    corners = box_corners(bones["hit_mins"], bones["hit_maxs"]) + bones["base_translation"][:, None]
    vertices = np.zeros((len(rows), *_FACES.shape), MODEL_VERTEX)
    vertices["position"], vertices["color"] = corners[rows][:, _FACES], pack_colors(COLORS[look])
    vertices["normal"] = pack_unit_vectors(_NORMALS)[:, None]
    vertices["tangent"] = pack_unit_vectors(np.roll(_NORMALS, 1, axis=1))[:, None]
    vertices["binormal_sign"] = 1
    skin = np.zeros(vertices.size, SKIN)
    skin["bones"][:, 0], skin["weights"][:, 0] = np.repeat(rows, _FACES.size), FULL_WEIGHT
    triangles = (np.arange(0, vertices.size, 4)[:, None, None] + [(0, 1, 2), (0, 2, 3)]).reshape(-1, 3)
    moved = np.packbits(np.isin(np.arange(256), rows), bitorder="little")
    surfaces = np.array([(0, vertices.size, 0, len(triangles), moved)], SURFACE)
    return Lod(1e6, (MATERIAL,), surfaces, vertices.reshape(-1), skin, triangles.astype("u2"))


# A posture gives the hips' height, and some bones' pitch, yaw and roll.
Posture = tuple[float, dict[str, Vec3]]

_ARMS: dict[str, Vec3] = {
    "j_shoulder_le": (-60, -35, 0), "j_elbow_le": (-35, 0, 0), "j_shoulder_ri": (-20, 15, 0), "j_elbow_ri": (-85, 0, 0),
}  # fmt: skip
_STAND: Posture = 38, _ARMS
_SQUAT = {"hip": -75, "knee": 130, "ankle": -55}
_CROUCH: Posture = (
    19,
    _ARMS | {f"j_{j}_{side}": (pitch, 0, 0) for j, pitch in _SQUAT.items() for side in ("le", "ri")},
)
_PRONE: Posture = 6, _ARMS | {"j_mainroot": (90, 0, 0), "j_spineupper": (-25, 0, 0), "j_spine4": (-50, 0, 0)}
_DEAD: Posture = 6, {"j_mainroot": (-90, 0, 0), "j_shoulder_le": (0, 0, 50), "j_shoulder_ri": (0, 0, -30)}
_FRAME_RATE = 6.0


def stand_in_clips() -> list[Animation]:
    """Named as in the fallback script."""
    return [
        _clip("pb_stand_alert", [_STAND, _STAND]),
        _clip("pb_crouch_alert", [_CROUCH, _CROUCH]),
        _clip("pb_prone_aim", [_PRONE, _PRONE]),
        _clip("pb_combatrun_forward_loop", _strides(_STAND, 35), speed=190),
        _clip("pb_crouch_run_forward", _strides(_CROUCH, 15), speed=120),
        _clip("pb_prone_crawl", _strides(_PRONE, 6), speed=30),
        _clip("pb_stand_death_legs", [_STAND, _CROUCH, _DEAD], looping=False),
        _clip("pb_crouch_death_flip", [_CROUCH, _DEAD], looping=False),
        _clip("pb_prone_death_quickdeath", [_PRONE, (6, {"j_mainroot": (90, 0, 0)})], looping=False),
    ]


def _strides(posture: Posture, swing: float) -> list[Posture]:
    height, angles = posture

    def leg(side: str, ahead: int, lifted: bool) -> dict[str, Vec3]:
        turns = {f"j_hip_{side}": -swing * ahead, f"j_knee_{side}": swing * (1.8 if lifted else 0.4)}
        return {bone: (angles.get(bone, (0, 0, 0))[0] + turn, 0, 0) for bone, turn in turns.items()}

    return [
        (height - 1, angles | leg("le", ahead, key == 3) | leg("ri", -ahead, key == 1))
        for key, ahead in enumerate((1, 0, -1, 0, 1))
    ]


def _clip(name: str, postures: list[Posture], speed: float = 0.0, looping: bool = True) -> Animation:
    keys, frames = len(postures), len(postures) - 1
    rotations = np.zeros((len(_NAMES), keys), ROTATION_KEY)
    translations = np.zeros((len(_NAMES), keys), TRANSLATION_KEY)
    rotations["frame"] = translations["frame"] = np.arange(keys)
    angles = [[turned.get(bone, (0, 0, 0)) for _, turned in postures] for bone in _NAMES]
    rotations["value"] = np.rint(quaternion_from_angles(angles) * ROTATION_UNIT)
    translations["value"][_NAMES.index("j_mainroot"), :, 2] = [height - _STAND[0] for height, _ in postures]
    tracks = np.array([(row * keys, keys) * 2 for row in range(len(_NAMES))], TRACK)
    path = np.array([(0, (0, 0, 0)), (frames, (speed * frames / _FRAME_RATE, 0, 0))], TRANSLATION_KEY)
    return Animation(
        name,
        frames,
        _FRAME_RATE,
        _NAMES,
        tracks,
        rotations.ravel(),
        translations.ravel(),
        looping,
        root_translations=path,
    )
