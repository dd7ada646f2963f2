"""What lies about: dropped weapons and corpses, and the simple physics that they share with props."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import dot, flat, length
from iw4l_cache.native.structs import clear
from iw4l_cache.native.vector import UP, ZERO, Vec
from iw4l_cache.physique import GRAVITY, WALKABLE
from iw4l_cache.records.collision import Contents
from iw4l_cache.trace.sweep import WALKING_LAYERS, sweep
from iw4l_player.sim.bodies.animate import advance
from iw4l_player.sim.state import Pickup, Player, Slot, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import TICK

_MASK = int(Contents.SOLID | Contents.GLASS | Contents.PLAYER_CLIP | Contents.ITEM_CLIP)
_RESTING_SPEED = 45.0
_PICKUP_MS = 60_000
_PICKUP_SIZE = 1.5
_CORPSE_SIZE = 10.0


@subroutine
def tumble(tables: Tables, state: State, centre: Vec, velocity: Vec, size: float, bounce: float) -> tuple[Vec, Vec]:
    """A tick's fall of a cube that reaches `size` from its centre. With no velocity, it has come to rest."""
    if dot(velocity, velocity) == 0.0 or centre.z < tables.mins.z:
        return centre, ZERO
    velocity -= UP * (GRAVITY * TICK)
    half, end = Vec(size, size, size), centre + velocity * TICK
    hit = sweep(tables.geometry, state.scenery.removed, centre, end, half, _MASK, WALKING_LAYERS)
    centre += velocity * (TICK * hit.fraction)
    if hit.fraction < 1.0:
        into = hit.normal * dot(velocity, hit.normal)
        velocity = (velocity - into) * 0.6 - into * bounce + hit.normal
        if hit.inside or (hit.normal.z >= WALKABLE and length(velocity) < _RESTING_SPEED):
            velocity = ZERO
    return centre, velocity


@subroutine
def drop_weapon(state: State, slot: Slot, origin: Vec, velocity: Vec, yaw: float) -> Pickup:
    """With no row free, the oldest makes way."""
    pickup = state.pickups[0]
    for other in state.pickups:
        if pickup.slot.weapon and (not other.slot.weapon or other.dropped_at < pickup.dropped_at):
            pickup = other
    clear(pickup)
    pickup.slot, pickup.origin, pickup.velocity = slot, origin, velocity
    pickup.yaw, pickup.dropped_at = yaw, state.time
    return pickup


@subroutine
def leave_corpse(state: State, player: Player) -> None:
    corpse = state.corpses[0]
    for other in state.corpses:
        if corpse.present and (not other.present or other.died_at < corpse.died_at):
            corpse = other
    corpse.present, corpse.player, corpse.died_at, corpse.pose = True, player.id, state.time, player.pose
    corpse.velocity = flat(player.velocity) * 0.5 + UP * (player.velocity.z - 1.0)


@subroutine
def settle(tables: Tables, state: State) -> None:
    for pickup in state.pickups:
        if pickup.slot.weapon and state.time > pickup.dropped_at + _PICKUP_MS:
            clear(pickup)
        elif pickup.slot.weapon:
            pickup.origin, pickup.velocity = tumble(tables, state, pickup.origin, pickup.velocity, _PICKUP_SIZE, 0.2)
    for corpse in state.corpses:
        if corpse.present:
            pose, lift = corpse.pose, UP * _CORPSE_SIZE
            centre, corpse.velocity = tumble(tables, state, pose.origin + lift, corpse.velocity, _CORPSE_SIZE, 0.0)
            pose.origin = centre - lift
            advance(tables.bodies, pose.legs, 1.0)
            advance(tables.bodies, pose.torso, 1.0)
