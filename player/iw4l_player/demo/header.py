"""What a demo says of itself: enough for a release with other structs, rules and tables to read it."""

from enum import IntEnum

import msgspec

from iw4l_cache.native.structs import Struct
from iw4l_cache.version import VERSION
from iw4l_player.demo.content import Content
from iw4l_player.demo.film import ORDERS_OFFSET, SNAPSHOT_BYTES
from iw4l_player.demo.layout import Field, current_fields
from iw4l_player.demo.things import things_of
from iw4l_player.sim import events, inputs, terms
from iw4l_player.sim.state import Event, State
from iw4l_player.sim.weapons.spec import Blast
from iw4l_player.sim.world import World

# What is stored, and how many of its first bytes.
STRUCTS: dict[str, tuple[type[Struct], int]] = {
    "state": (State, State.dtype.itemsize),
    "snapshot": (State, SNAPSHOT_BYTES),
    "event": (Event, Event.dtype.itemsize),
    "inputs": (inputs.Inputs, ORDERS_OFFSET),
    "order": (inputs.Order, inputs.Order.dtype.itemsize),
}


class Header(msgspec.Struct):
    iw4l: str
    game: str
    map: str
    mode: str
    recorder: int  # The player who recorded it, or -1.
    content: Content
    things: dict[str, list[str]]
    fields: dict[str, list[Field]]
    enums: dict[str, dict[str, int]]  # A release that renumbers one has to translate by these.

    @staticmethod
    def of(world: World, recorder: int) -> "Header":
        return Header(
            iw4l=VERSION,
            game=world.scope.game,
            map=world.scope.map_name,
            mode=world.mode.name,
            recorder=recorder,
            content=Content.of(world.scope),
            things=things_of(world),
            fields=fields_today(),
            enums=enums_today(),
        )


def fields_today() -> dict[str, list[Field]]:
    return {name: current_fields(struct, size) for name, (struct, size) in STRUCTS.items()}


def enums_today() -> dict[str, dict[str, int]]:
    """Those whose numbers a demo holds. Kinds of event are stored by name."""
    declared = [Blast, *(value for module in (terms, events, inputs) for value in vars(module).values())]
    return {
        enum.__name__: {member.name: member.value for member in enum}
        for enum in declared
        if isinstance(enum, type) and issubclass(enum, IntEnum) and enum not in (IntEnum, events.Kind)
    }
