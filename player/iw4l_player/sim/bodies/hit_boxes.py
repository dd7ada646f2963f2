"""Places a body's bones from its pose, now or as it was, and finds the one that a shot meets."""

from typing import Annotated

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import inverse, rotate, turn_about
from iw4l_cache.native.structs import Array, Struct, scratch
from iw4l_cache.native.vector import UP, Vec
from iw4l_cache.physique import HEIGHTS
from iw4l_cache.records.model import MAX_BONES, HitLocation
from iw4l_player.anim.skeleton import Joint, play, resolve, rest
from iw4l_player.sim.space import closest_pass, enter_box
from iw4l_player.sim.state import Player, Pose, State
from iw4l_player.sim.tables import Choreography
from iw4l_player.sim.terms import HISTORY_TICKS

_BODY_RADIUS = 64.0  # Of a ball that holds any pose,
_BODY_MIDDLES = (36.0, 26.0, 10.0)  # this far above the feet, by Stance.
_SHIELD_HALF = Vec(1.0, 14.0, 26.0)  # Held up, a riot shield leaves the shins bare; crouched, nothing.
_SHIELD_MIDDLE = Vec(18.0, 0.0, -24.0)  # From the top of the head.


class Joints(Struct):
    joints: Annotated[Array[Joint], 2 * MAX_BONES]  # A body's and a head's.


@subroutine
def place_joints(bodies: Choreography, pose: Pose, joints: Array[Joint]) -> None:
    """In model space."""
    skeleton = bodies.skeletons[pose.look]
    rest(skeleton, joints)
    for channel in pose.legs, pose.torso:
        if channel.fade > 0.0:
            weight = 1.0 if channel.clip else channel.fade
            play(skeleton, joints, bodies.clips[channel.last_clip], channel.last_phase, weight)
        play(skeleton, joints, bodies.clips[channel.clip], channel.phase, 1.0 - channel.fade)
    resolve(skeleton, joints, pose.pitch)


@subroutine
def pose_as_seen(state: State, player: Player, seen_tick: int) -> Pose:
    """As someone saw it who was at that tick. Farther back than the history goes, its oldest is taken."""
    if seen_tick <= 0 or seen_tick >= state.tick or state.predicting:
        return player.pose
    oldest = state.tick - HISTORY_TICKS
    then = state.history[(seen_tick if seen_tick > oldest else oldest) % HISTORY_TICKS].poses[player.id]
    return then if then.life == player.pose.life else player.pose


@subroutine
def meet_body(bodies: Choreography, pose: Pose, shielded: bool, start: Vec, end: Vec) -> tuple[float, int]:
    """The fraction at which a line first meets a hit box, and that box's HitLocation. 1 is a miss."""
    nearest, location = 1.0, 0
    if closest_pass(start, end, pose.origin + UP * _BODY_MIDDLES[pose.stance])[0] > _BODY_RADIUS:
        return nearest, location
    bones, joints = bodies.skeletons[pose.look].bones, scratch(Joints).joints
    place_joints(bodies, pose, joints)
    unturn = turn_about(UP, -pose.yaw)
    origin, move = rotate(unturn, start - pose.origin), rotate(unturn, end - start)
    if shielded:
        nearest = enter_box(origin - _SHIELD_MIDDLE - UP * HEIGHTS[pose.stance], move, _SHIELD_HALF)[0]
        location = HitLocation.SHIELD
    for row in range(len(bones)):
        bone = bones[row]
        half = (bone.hit_maxs - bone.hit_mins) * 0.5
        if half.x > 0.0 and bone.hit_location:
            into_bone = inverse(joints[row].rotation)
            offset = rotate(into_bone, origin - joints[row].translation) - bone.hit_mins - half
            fraction = enter_box(offset, rotate(into_bone, move), half)[0]
            if fraction < nearest:
                nearest, location = fraction, bone.hit_location
    return nearest, location
