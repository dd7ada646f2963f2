"""The sizes, choices and kinds of number that a match is described in. Times are milliseconds of `State.time`.

A field's annotation may end in the values that it can take: a range, or the name of one of the world's
tables. `checks.accept` holds a state from a file or a packet to them.
"""

from enum import IntEnum
from typing import Annotated

from iw4l_cache.native.structs import Array, i8, u8, u16

TICK_MS = 17
TICK = TICK_MS / 1000

MAX_PLAYERS = 18
MAX_MISSILES = 48
MAX_PICKUPS = 16
MAX_CORPSES = 8
MAX_CLOUDS = 8
MAX_STRIKES = 4
MAX_OBJECTIVES = 8
MAX_PANES = 2048
MAX_DESTRUCTIBLES = 128
MAX_LOOSE_PROPS = 32
MAX_EVENTS = 256
HISTORY_TICKS = 32  # How far back a shot can be judged.
NAME_BYTES = 32
WORLD_EDGE = 131_072  # No map of the games reaches farther from its origin.

NOBODY = -1
LONG_AGO = -100_000
FULL_HEALTH = 100
NO_WEAPON, PREDATOR, AIRSTRIKE = range(3)  # The numbers of the built-in weapons.


class Status(IntEnum):
    ABSENT = 0
    WAITING = 1  # Has joined, and has yet to spawn.
    ALIVE = 2
    DEAD = 3


class Team(IntEnum):
    NONE = 0
    ALLIES = 1
    AXIS = 2


class Stance(IntEnum):
    STAND = 0
    CROUCH = 1
    PRONE = 2


class Motion(IntEnum):
    AIR = 0
    GROUND = 1
    LADDER = 2
    MANTLE = 3


class Gait(IntEnum):
    """Named as in footstep sounds."""

    SPRINT = 0
    RUN = 1
    WALK = 2
    PRONE = 3


class SlotName(IntEnum):
    PRIMARY = 0
    SECONDARY = 1
    UNDER_PRIMARY = 2  # An underbarrel launcher or shotgun.
    UNDER_SECONDARY = 3
    LETHAL = 4
    TACTICAL = 5


class Action(IntEnum):
    """What the hands are doing. Guns fire while READY."""

    READY = 0
    RAISE = 1
    FIRST_RAISE = 2
    QUICK_RAISE = 3
    ALT_RAISE = 4
    DROP = 5
    QUICK_DROP = 6
    ALT_DROP = 7
    STOWED = 8  # On a ladder, at a bomb, or steering a missile.
    RECHAMBER = 9
    RELOAD = 10
    RELOAD_EMPTY = 11
    RELOAD_START = 12
    RELOAD_END = 13
    MELEE = 14
    SPRINT_IN = 15
    SPRINT = 16
    SPRINT_OUT = 17
    PULL_PIN = 18
    THROW = 19


class Perk(IntEnum):
    """Bits. With `specialty_` before it, a name is the game's."""

    MARATHON = 1
    FASTRELOAD = 2
    SCAVENGER = 4
    BULLETDAMAGE = 8
    EXPLOSIVEDAMAGE = 16
    LIGHTWEIGHT = 32
    HARDLINE = 64
    COLDBLOODED = 128  # Hidden from the UAV, which is the minimap's to honour.
    EXTENDEDMELEE = 256
    BULLETACCURACY = 512
    HEARTBREAKER = 1024  # Makes no footsteps.


class Streak(IntEnum):
    """A player's `streaks` has bit 1 << streak set for each that is ready."""

    UAV = 0
    PREDATOR = 1
    AIRSTRIKE = 2


class Cause(IntEnum):
    BULLET = 0
    HEADSHOT = 1
    MELEE = 2
    EXPLOSION = 3
    IMPACT = 4  # A thrown knife, or a grenade that had no time to arm.
    FALL = 5
    HAZARD = 6
    SUICIDE = 7


class Phase(IntEnum):
    COUNTDOWN = 0
    PLAYING = 1
    ROUND_OVER = 2
    MATCH_OVER = 3
    FINISHED = 4  # The scores have been shown: time for the next map.


class Hint(IntEnum):
    """What the use button would do."""

    NONE = 0
    PICK_UP = 1
    PLANT = 2
    DEFUSE = 3


class SiteKind(IntEnum):
    FLAG = 0
    BOMB = 1
    TARGET = 2


class Standing(IntEnum):
    """How things stand with an objective."""

    IDLE = 0
    CONTESTED = 1
    CARRIED = 2
    PLANTED = 3  # The bomb, and the target that it is at.
    DONE = 4  # Exploded or defused.


class Wear(IntEnum):
    INTACT = 0
    SMOKING = 1
    BURNING = 2
    WRECKED = 3


PlayerId = Annotated[u8, range(MAX_PLAYERS)]
Somebody = Annotated[i8, range(NOBODY, MAX_PLAYERS)]
TeamId = Annotated[u8, range(len(Team))]
WeaponId = Annotated[u16, "weapons"]  # 0 is none; `world.arsenal` knows the names.
ClipId = Annotated[u16, "clips"]  # 0 is none; `world.cast.clip_names` are the names.
Name = Annotated[Array[u8], NAME_BYTES]  # UTF-8, padded with zeros.
