"""Carrying a player's box through one tick's worth of its velocity, around whatever is in the way."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import cross, dot, flat, length, unit
from iw4l_cache.native.vector import UP, ZERO, Vec
from iw4l_cache.physique import HEIGHTS, WALKABLE
from iw4l_player.sim.space import trace_player
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import TICK

_CONTACTS = 8
_INTO = -0.01  # A velocity leads into a surface if its part along the normal is below this.
# A move along a surface leans away from it by this share. One that is exactly parallel leads into it as often
# as not once it is rounded, and would get nowhere.
_LEANING = 1e-6


@subroutine
def slide(
    tables: Tables, state: State, player: Player, origin: Vec, velocity: Vec, on_foot: bool
) -> tuple[Vec, Vec, bool]:
    """Where the box ends, its velocity there, and whether a wall was in the way.

    On foot the velocity is level and stays so: floors lift the box without slowing it, and anything steeper
    is an upright wall along its crease with the floor. In the air, every surface simply takes away the part
    of the velocity that leads into it.
    """
    time_left, floor, blocked = TICK, UP, False
    last, before_last, away = ZERO, ZERO, ZERO
    for _ in range(_CONTACTS):
        climb = -dot(velocity, floor) / floor.z if on_foot else 0.0
        move = (velocity + UP * climb + away) * time_left
        if dot(move, move) < 1e-8:
            break
        hit = trace_player(tables, state, player, origin, origin + move, HEIGHTS[player.stance])
        origin += move * hit.fraction
        if hit.fraction == 1.0:
            break
        time_left *= 1.0 - hit.fraction
        normal = hit.normal
        away += normal * (length(velocity) * _LEANING)
        if on_foot and normal.z >= WALKABLE:
            floor = normal
            continue
        blocked = blocked or normal.z < WALKABLE
        if on_foot:
            normal = unit(flat(normal - floor * (normal.z / floor.z)))
        velocity = _deflect(velocity, normal, last, before_last)
        last, before_last = normal, last
    return origin, velocity, blocked


@subroutine
def _deflect(velocity: Vec, normal: Vec, last: Vec, before_last: Vec) -> Vec:
    """What is left of a velocity along a surface, or along its crease with the last. A third stops it."""
    into = dot(velocity, normal)
    along = velocity - normal * into if into < 0.0 else velocity
    for other, third in (last, before_last), (before_last, last):
        if dot(along, other) < _INTO:
            crease = unit(cross(normal, other))
            along = crease * dot(velocity, crease)
            return ZERO if dot(along, third) < _INTO else along
    return along


@subroutine
def travel(tables: Tables, state: State, player: Player, velocity: Vec, step: float, on_foot: bool) -> Vec:
    """Move a player, over an obstacle up to `step` high if that leads farther. Returns the velocity left."""
    start, height = player.origin, HEIGHTS[player.stance]
    end, left, blocked = slide(tables, state, player, start, velocity, on_foot)
    if blocked and step > 0.0:
        step += 0.25  # A step of exactly that height must not graze.
        rise = step * trace_player(tables, state, player, start, start + UP * step, height).fraction
        over, left_over, _ = slide(tables, state, player, start + UP * rise, flat(velocity), True)
        landing = trace_player(tables, state, player, over, over - UP * rise, height)
        farther = length(flat(over - start)) > length(flat(end - start)) + 0.01
        if farther and (landing.normal.z >= WALKABLE or (on_foot and landing.fraction == 1.0)):
            stepped = over - UP * (rise * landing.fraction)
            player.eye -= stepped.z - end.z
            end, left = stepped, left_over
    player.origin = end
    return left
