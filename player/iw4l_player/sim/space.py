"""Questions about where things are: what is in the way, who sees whom, who is inside what."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, dot, flat, heading, length, magnitudes
from iw4l_cache.native.structs import scratch, span
from iw4l_cache.native.vector import UP, ZERO, Vec
from iw4l_cache.physique import HEIGHTS, RADIUS
from iw4l_cache.records import collision
from iw4l_cache.records.collision import Contents
from iw4l_cache.records.shapes import NO_PART, Layer, Shape
from iw4l_cache.trace.contact import SKIN, Passage, cross_plane
from iw4l_cache.trace.sweep import WALKING_LAYERS, Hit, Option, sweep
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.tables import Hull, Tables, Volume
from iw4l_player.sim.terms import Status, Team

SIGHT_MASK = int(Contents.SOLID | Contents.SIGHT_CLIP)
BLAST_MASK = int(Contents.SOLID)
PLAYER_CONTENTS = int(Contents.PLAYER)
SMOKE_RADIUS = 190.0
_AXES = (Vec(1, 0, 0), Vec(0, 1, 0), UP, Vec(-1, 0, 0), Vec(0, -1, 0), -UP)


@subroutine
def eye_of(player: Player) -> Vec:
    return player.origin + UP * player.eye


@subroutine
def middle_of(player: Player) -> Vec:
    return player.origin + UP * (HEIGHTS[player.stance] * 0.5)


@subroutine
def aim_angles(player: Player) -> Vec:
    """Pitch and yaw, with recoil and sway."""
    return Vec(player.pitch, player.yaw, 0.0) + player.hands.kick + player.hands.sway


@subroutine
def aim_of(player: Player) -> Vec:
    angles = aim_angles(player)
    return heading(angles.y, angles.x)


@subroutine
def are_enemies(one: Player, other: Player) -> bool:
    return one.id != other.id and (one.team == Team.NONE or one.team != other.team)


@subroutine
def trace_line(tables: Tables, state: State, start: Vec, end: Vec, mask: int) -> Hit:
    return sweep(tables.geometry, state.scenery.removed, start, end, ZERO, mask, Layer.ALL)


@subroutine
def clear_line(tables: Tables, state: State, start: Vec, end: Vec, mask: int) -> bool:
    layers = Layer.ALL | Option.ANY_HIT
    return sweep(tables.geometry, state.scenery.removed, start, end, ZERO, mask, layers).fraction == 1.0


@subroutine
def can_see(tables: Tables, state: State, eye: Vec, point: Vec) -> bool:
    """Through glass and fences, but not through walls or smoke."""
    for cloud in state.clouds:
        if cloud.until > state.time and closest_pass(eye, point, cloud.origin)[0] < SMOKE_RADIUS:
            return False
    return clear_line(tables, state, eye, point, SIGHT_MASK)


@subroutine
def closest_pass(start: Vec, end: Vec, point: Vec) -> tuple[float, float]:
    """How near a move comes to a point, and at what fraction."""
    move = end - start
    fraction = clamp(dot(point - start, move) / (dot(move, move) + 1e-9), 0.0, 1.0)
    return length(start + move * fraction - point), fraction


@subroutine
def trace_box(tables: Tables, state: State, start: Vec, end: Vec, height: float, mask: int) -> Hit:
    """Move a player's box, by its feet, through the map alone."""
    half = Vec(RADIUS, RADIUS, height * 0.5)
    lift = UP * half.z
    return sweep(tables.geometry, state.scenery.removed, start + lift, end + lift, half, mask, WALKING_LAYERS)


@subroutine
def trace_player(tables: Tables, state: State, player: Player, start: Vec, end: Vec, height: float) -> Hit:
    """The same, against other players too. Two who overlap may walk apart."""
    hit = trace_box(tables, state, start, end, height, collision.PLAYER_MASK)
    move = end - start
    near_x, near_y = abs(move.x) + 2.0 * RADIUS + 1.0, abs(move.y) + 2.0 * RADIUS + 1.0
    for other in state.players:
        offset = start - other.origin
        if abs(offset.x) > near_x or abs(offset.y) > near_y or other.status != Status.ALIVE:
            continue
        if other.id == player.id or other.noclip:
            continue
        tall = HEIGHTS[other.stance]
        half = Vec(2.0 * RADIUS, 2.0 * RADIUS, (height + tall) * 0.5)
        fraction, normal = enter_box(offset + UP * ((height - tall) * 0.5), move, half)
        if fraction < hit.fraction:
            hit = Hit(fraction, normal, 0, PLAYER_CONTENTS, NO_PART, Shape.NONE, other.id, hit.inside)
    return hit


@subroutine
def enter_box(start: Vec, move: Vec, half: Vec) -> tuple[float, Vec]:
    """The fraction at which a move enters a box around the origin, or 1, and the normal of that face."""
    passage = scratch(Passage)
    passage.leave = 2.0
    for normal in _AXES:
        before = dot(start, normal) - abs(dot(half, normal))
        if not cross_plane(passage, before, dot(move, normal), normal, 0, SKIN):
            return 1.0, ZERO
    if passage.starts_outside and passage.enter <= passage.leave:
        return clamp(passage.enter, 0.0, 1.0), passage.normal
    return 1.0, ZERO


@subroutine
def touches(tables: Tables, volume: Volume, player: Player) -> bool:
    centre, half = middle_of(player), Vec(RADIUS, RADIUS, HEIGHTS[player.stance] * 0.5)
    touching = False
    for hull in span(tables.hulls, volume.first_hull, volume.hull_count):
        touching = touching or _touches_hull(tables, hull, centre, half)
    return touching


@subroutine
def _touches_hull(tables: Tables, hull: Hull, centre: Vec, half: Vec) -> bool:
    offset = centre - (hull.mins + hull.maxs) * 0.5
    gap = magnitudes(offset) - half - (hull.maxs - hull.mins) * 0.5
    if gap.x > 0.0 or gap.y > 0.0 or gap.z > 0.0:
        return False
    touching = hull.radius == 0.0 or length(flat(offset)) <= hull.radius + RADIUS
    for plane in span(tables.planes, hull.first_plane, hull.plane_count):
        if dot(centre, plane.normal) - dot(half, magnitudes(plane.normal)) > plane.distance:
            touching = False
    return touching
