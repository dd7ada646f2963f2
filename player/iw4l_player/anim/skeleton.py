"""Posing a skeleton: `rest` its joints, `play` clips over them, then `resolve` them into model space."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import blend_rotations, compose, rotate, turn_about
from iw4l_cache.native.structs import Array, Struct, f32, i16, span, u8
from iw4l_cache.native.vector import Quat, Vec
from iw4l_player.anim.clip import Clip, rotation_at, translation_at

NO_BONE = -1


class Bone(Struct):
    parent: i16
    twin: i16  # An earlier model's bone of the same name, which this one follows.
    rotation: Quat
    translation: Vec
    bend: f32  # Its share of the pitch of the aim.
    hit_location: u8
    hit_mins: Vec
    hit_maxs: Vec


class Skeleton(Struct):
    bones: Array[Bone]
    rows: Array[i16]  # By `bone_numbers`.


class Joint(Struct):
    """A bone's place: relative to its parent until `resolve`, and to the model after."""

    rotation: Quat
    translation: Vec


class Matrix(Struct):
    """Three rows of four: rotation, then translation."""

    x: Quat
    y: Quat
    z: Quat


@subroutine
def rest(skeleton: Skeleton, joints: Array[Joint]) -> None:
    for row in range(len(skeleton.bones)):
        joints[row].rotation = skeleton.bones[row].rotation
        joints[row].translation = skeleton.bones[row].translation


@subroutine
def play(skeleton: Skeleton, joints: Array[Joint], clip: Clip, phase: float, weight: float) -> None:
    """Move the joints that a clip has tracks for, by `weight` of the way from where they are."""
    if weight <= 0.0:
        return
    frame = phase * clip.frames
    for index in range(len(clip.tracks)):
        number, track = clip.bones[index], clip.tracks[index]
        row = skeleton.rows[number] if number < len(skeleton.rows) else NO_BONE
        if row == NO_BONE:
            continue
        joint = joints[row]
        rotation = rotation_at(span(clip.rotations, track.first_rotation, track.rotation_count), frame)
        shift = translation_at(span(clip.translations, track.first_translation, track.translation_count), frame)
        joint.rotation = blend_rotations(joint.rotation, rotation, weight) if weight < 1.0 else rotation
        joint.translation += (skeleton.bones[row].translation + shift - joint.translation) * weight


@subroutine
def resolve(skeleton: Skeleton, joints: Array[Joint], pitch: float) -> None:
    for row in range(len(skeleton.bones)):
        bone, joint = skeleton.bones[row], joints[row]
        if bone.twin != NO_BONE:
            joints[row] = joints[bone.twin]
        elif bone.parent != NO_BONE:
            parent = joints[bone.parent]
            joint.translation = parent.translation + rotate(parent.rotation, joint.translation)
            joint.rotation = compose(parent.rotation, joint.rotation)
        if bone.bend != 0.0:
            joint.rotation = compose(turn_about(Vec(0.0, 1.0, 0.0), pitch * bone.bend), joint.rotation)


@subroutine
def write_matrices(joints: Array[Joint], matrices: Array[Matrix]) -> None:
    for row in range(len(matrices)):
        write_matrix(matrices[row], joints[row].rotation, joints[row].translation)


@subroutine
def write_matrix(matrix: Matrix, rotation: Quat, translation: Vec) -> None:
    forward, left = rotate(rotation, Vec(1.0, 0.0, 0.0)), rotate(rotation, Vec(0.0, 1.0, 0.0))
    up = rotate(rotation, Vec(0.0, 0.0, 1.0))
    matrix.x = Quat(forward.x, left.x, up.x, translation.x)
    matrix.y = Quat(forward.y, left.y, up.y, translation.y)
    matrix.z = Quat(forward.z, left.z, up.z, translation.z)
