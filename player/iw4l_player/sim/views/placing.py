"""The kernel that finds where loose things are, between two ticks."""

from typing import Annotated

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import mix, mix_points, orientation, pitch_of, rotate, turn_about, yaw_of
from iw4l_cache.native.structs import Array, Struct, i32
from iw4l_cache.native.vector import UP, Quat, Vec
from iw4l_player.sim.state import LooseProp, Missile, Pickup, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import MAX_LOOSE_PROPS, MAX_MISSILES, MAX_OBJECTIVES, MAX_PICKUPS, NOBODY, SiteKind, Standing
from iw4l_player.sim.weapons.spec import Fires, Sticks

# The things are the state's missiles, pickups, props and objectives, row for row.
FIRST_PICKUP = MAX_MISSILES
FIRST_PROP = FIRST_PICKUP + MAX_PICKUPS
FIRST_OBJECTIVE = FIRST_PROP + MAX_LOOSE_PROPS
THINGS = FIRST_OBJECTIVE + MAX_OBJECTIVES
ABSENT = -1
_TUMBLING = 0.7  # Degrees a millisecond.


class Thing(Struct):
    look: i32  # Its weapon, its row among the map's props, or the team that owns it.
    place: Annotated[Array[Vec], 4]


@kernel
def place_things(
    tables: Tables, middles: Array[Vec], before: State, after: State, blend: float, watched: int, things: Array[Thing]
) -> None:
    """`middles` are those of the props' models."""
    steered = NOBODY if watched == NOBODY else after.players[watched].steering
    time = mix(before.time, after.time, blend)
    for thing in things:
        thing.look = ABSENT
    for row in range(MAX_MISSILES):
        missile = after.missiles[row]
        if missile.weapon and missile.stuck_to == NOBODY and row != steered:
            _place_missile(things[row], tables, before.missiles[row], missile, blend, time)
    for row in range(MAX_PICKUPS):
        if after.pickups[row].slot.weapon:
            _place_pickup(things[FIRST_PICKUP + row], before.pickups[row], after.pickups[row], blend)
    for row in range(MAX_LOOSE_PROPS):
        prop = after.scenery.props[row]
        if prop.present and prop.prop < len(middles):
            _place_prop(things[FIRST_PROP + row], middles[prop.prop], before.scenery.props[row], prop, blend)
    for row in range(len(tables.sites)):
        thing, objective = things[FIRST_OBJECTIVE + row], after.objectives[row]
        if tables.sites[row].kind != SiteKind.TARGET and objective.standing != Standing.CARRIED:
            thing.look = objective.owner
            write_place(thing.place, objective.origin, turn_about(UP, 0.0))


@subroutine
def _place_missile(thing: Thing, tables: Tables, then: Missile, now: Missile, blend: float, time: float) -> None:
    spec, pitch, velocity = tables.weapons[now.weapon], pitch_of(now.facing), now.velocity
    flies = velocity.x != 0.0 or velocity.y != 0.0 or velocity.z != 0.0
    if flies and spec.fires == Fires.THROWN and spec.flight.sticks != Sticks.TO_GROUND:
        pitch = (time - now.launched_at) * _TUMBLING
    origin = mix_points(then.origin, now.origin, blend if then.launched_at == now.launched_at else 1.0)
    thing.look = now.weapon
    write_place(thing.place, origin, orientation(Vec(pitch, yaw_of(now.facing), 0.0)))


@subroutine
def _place_pickup(thing: Thing, then: Pickup, now: Pickup, blend: float) -> None:
    origin = mix_points(then.origin, now.origin, blend if then.dropped_at == now.dropped_at else 1.0)
    thing.look = now.slot.weapon
    write_place(thing.place, origin, orientation(Vec(0.0, now.yaw, 90.0)))


@subroutine
def _place_prop(thing: Thing, middle: Vec, then: LooseProp, now: LooseProp, blend: float) -> None:
    centre = mix_points(then.centre, now.centre, blend if then.present and then.prop == now.prop else 1.0)
    thing.look = now.prop
    write_place(thing.place, centre - rotate(now.rotation, middle), now.rotation)


@subroutine
def write_place(rows: Array[Vec], origin: Vec, rotation: Quat) -> None:
    """An origin, and then the axes forward, left and up."""
    rows[0], rows[1] = origin, rotate(rotation, Vec(1.0, 0.0, 0.0))
    rows[2], rows[3] = rotate(rotation, Vec(0.0, 1.0, 0.0)), rotate(rotation, UP)
