"""The kernels that pose bodies and hands for a frame."""

from typing import Annotated

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import compose, inverse, mix, mix_points, rotate, turn_about, wrap_degrees
from iw4l_cache.native.structs import Array, Struct, assign, flag, i16, scratch, span, u8, u16
from iw4l_cache.native.vector import UP, Vec
from iw4l_player.anim.clip import Clip
from iw4l_player.anim.skeleton import NO_BONE, Joint, Matrix, Skeleton, play, resolve, rest, write_matrices
from iw4l_player.sim.bodies.hit_boxes import Joints, place_joints
from iw4l_player.sim.state import Pose, State, held_slot
from iw4l_player.sim.tables import Choreography
from iw4l_player.sim.terms import MAX_CORPSES, MAX_PLAYERS, Status
from iw4l_player.sim.views.placing import write_place

FIGURES = MAX_PLAYERS + MAX_CORPSES


class Figure(Struct):
    """A player's body, or after those, a corpse."""

    shown: flag
    look: u8
    weapon: u16
    loaded: flag
    lit_at: Vec
    places: Annotated[Array[Vec], 12]  # An origin and three axes for the body, its right hand and its left.


@kernel
def pose_figures(
    bodies: Choreography,
    before: State,
    after: State,
    blend: float,
    grips: Array[i16],
    figures: Array[Figure],
    matrices: Array[Matrix],
) -> None:
    """`grips` are each look's right and left hand. Every figure has an equal share of the matrices."""
    pose, joints, share = scratch(Pose), scratch(Joints).joints, len(matrices) // FIGURES
    for row in range(FIGURES):
        figure = figures[row]
        if row < MAX_PLAYERS:
            player = after.players[row]
            slot = held_slot(player)
            figure.shown = player.status == Status.ALIVE
            figure.weapon = slot.weapon
            figure.loaded = slot.clip > 0
            then, now = before.players[row].pose, player.pose
        else:
            corpse, earlier = after.corpses[row - MAX_PLAYERS], before.corpses[row - MAX_PLAYERS]
            figure.shown, figure.weapon = corpse.present, 0
            then, now = earlier.pose if earlier.died_at == corpse.died_at else corpse.pose, corpse.pose
        if not figure.shown:
            continue
        blend_poses(pose, then if then.life == now.life else now, now, blend)
        place_joints(bodies, pose, joints)
        write_matrices(joints, span(matrices, row * share, len(bodies.skeletons[pose.look].bones)))
        turn = turn_about(UP, pose.yaw)
        figure.look, figure.lit_at = pose.look, pose.origin + UP * 24.0
        write_place(figure.places, pose.origin, turn)
        for hand in range(2):
            joint = joints[grips[2 * pose.look + hand]]
            origin = pose.origin + rotate(turn, joint.translation)
            write_place(span(figure.places, 4 + 4 * hand, 4), origin, compose(turn, joint.rotation))


@subroutine
def blend_poses(pose: Pose, then: Pose, now: Pose, blend: float) -> None:
    assign(pose, now)
    pose.origin = mix_points(then.origin, now.origin, blend)
    pose.yaw = then.yaw + wrap_degrees(now.yaw - then.yaw) * blend
    pose.pitch = mix(then.pitch, now.pitch, blend)
    for channel, earlier in (pose.legs, then.legs), (pose.torso, then.torso):
        if channel.clip == earlier.clip:
            looped = channel.phase < earlier.phase - 0.5
            phase = mix(earlier.phase, channel.phase + looped, blend)
            channel.phase, channel.fade = phase - (phase > 1.0), mix(earlier.fade, channel.fade, blend)


@kernel
def pose_hands(
    skeleton: Skeleton,
    joints: Array[Joint],
    eye: int,
    sights: Clip,
    aim: float,
    last: Clip,
    last_phase: float,
    clip: Clip,
    phase: float,
    weight: float,
    matrices: Array[Matrix],
) -> None:
    """Matrices as seen from the bone `eye`. The sights' clip is scrubbed by `aim`, rather than played."""
    rest(skeleton, joints)
    play(skeleton, joints, sights, aim, 1.0)
    play(skeleton, joints, last, last_phase, 1.0)
    play(skeleton, joints, clip, phase, weight)
    play(skeleton, joints, sights, aim, aim / (1.0 + aim))  # For the bones that the action has too.
    resolve(skeleton, joints, 0.0)
    if eye != NO_BONE:
        unturn, origin = inverse(joints[eye].rotation), joints[eye].translation
        for joint in joints:
            joint.rotation = compose(unturn, joint.rotation)
            joint.translation = rotate(unturn, joint.translation - origin)
    write_matrices(joints, matrices)
