"""The numbers of a weapon that the step reads."""

from enum import IntEnum
from typing import Annotated

from iw4l_cache.native.structs import Array, Struct, f32, flag, i16, i32, u8, u16
from iw4l_cache.records.model import HitLocation
from iw4l_player.sim.terms import Action, Stance

# What `weaponClass` and `playerAnimType` can say. The first stands for any other word.
WEAPON_CLASSES = (
    "item", "rifle", "sniper", "mg", "smg", "spread", "pistol", "grenade", "rocketlauncher", "turret", "throwingknife",
)  # fmt: skip
GRIPS = (
    "other", "none", "pistol", "smg", "autorifle", "mg", "sniper", "rocketlauncher", "explosive", "grenade", "turret",
    "c4", "m203", "hold", "briefcase", "riotshield", "laptop", "throwingknife",
)  # fmt: skip


class Fires(IntEnum):
    NOTHING = 0
    BULLETS = 1
    PROJECTILES = 2
    THROWN = 3


class Blast(IntEnum):
    NONE = 0
    SHRAPNEL = 1
    FLASH = 2
    STUN = 3
    SMOKE = 4


class Sticks(IntEnum):
    NEVER = 0
    ANYWHERE = 1
    TO_GROUND = 2
    AS_KNIFE = 3  # And can be picked up again.


class Trigger(IntEnum):
    """What sets a missile off, besides its fuse."""

    NOTHING = 0
    IMPACT = 1
    PASSER_BY = 2
    DETONATOR = 3


class Recoil(Struct):
    """Degrees a second, up and to the left, and how hard the view is pulled back."""

    pitch_min: f32
    pitch_max: f32
    yaw_min: f32
    yaw_max: f32
    centring: f32


class Bearing(Struct):
    """How steady a weapon is in one stance."""

    spread_min: f32
    spread_max: f32
    bloom_decay: f32
    sway: f32


class Flight(Struct):
    speed: f32
    lift: f32
    falls: flag
    fuse: i32
    cooks: flag
    arming_distance: f32
    sticks: u8
    trigger: u8
    bounce: f32  # How much speed it keeps away from a surface,
    skid: f32  # and along it.
    blast: u8
    radius: f32
    inner_damage: f32
    outer_damage: f32


class Spec(Struct):
    """Zeroed, it is a weapon that does nothing. Times are in milliseconds and angles in degrees."""

    fires: u8
    weapon_class: u8
    grip: u8
    tactical: flag
    akimbo: flag
    silenced: flag
    shields: flag  # It stops the bullets that come from ahead.
    underbarrel: u16  # The weapon that it carries.
    times: Annotated[Array[u16], len(Action)]
    effect_times: Annotated[Array[u16], len(Action)]  # From an action's start until it takes effect.

    clip_size: u16
    start_ammo: u16
    max_ammo: u16
    shells: u16  # Loaded at a time, or 0 for a magazine.
    first_shells: u16
    fire_time: u16
    burst: u8  # Shots a pull of the trigger, or 0 for automatic.
    bolt_action: flag
    pellets: u8

    damage: f32
    far_damage: f32
    near_range: f32
    far_range: f32
    reach: f32
    penetration: f32  # Inches of wood.
    multipliers: Annotated[Array[f32], len(HitLocation)]
    melee_damage: i16
    flight: Flight

    aims: flag
    scoped: flag
    aim_in: u16
    aim_out: u16
    zoom_fov: f32
    zoom_share: f32  # The last part of aiming, over which the view narrows.
    aimed_spread: f32
    bloom_a_shot: f32
    bloom_moving: f32
    sway_speed: f32
    bearings: Annotated[Array[Bearing], len(Stance)]
    hip_recoil: Recoil
    aimed_recoil: Recoil
    speed: f32
    aimed_speed: f32
    sprint_scale: f32
