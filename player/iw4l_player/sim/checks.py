"""Kernels check no index, so a state or inputs from a file or a packet are checked here first."""

from collections import defaultdict
from collections.abc import Sized
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from iw4l_cache.errors import DataError
from iw4l_cache.native.structs import Run, Struct, dtype_of
from iw4l_player.sim.events import Deed, Impact, Kind
from iw4l_player.sim.fields import leaves_of
from iw4l_player.sim.inputs import Inputs
from iw4l_player.sim.state import State
from iw4l_player.sim.terms import MAX_PLAYERS, NOBODY, Action, Cause, Gait, Phase, Stance, Streak, Wear
from iw4l_player.sim.weapons.spec import Blast
from iw4l_player.sim.world import World

LARGEST_NUMBER = 1e8
_FLOATS = "floats"
_DETAILS: dict[Kind, type[IntEnum]] = {
    Kind.FOOTSTEP: Gait, Kind.STANCE: Stance, Kind.ACTION: Action, Kind.IMPACT: Impact, Kind.HURT: Cause,
    Kind.KILL: Cause, Kind.EXPLOSION: Blast, Kind.WEAR: Wear, Kind.SCORE: Deed, Kind.STREAK_EARNED: Streak,
    Kind.STREAK_USED: Streak, Kind.OBJECTIVE: Deed, Kind.PHASE: Phase,
}  # fmt: skip
_DETAIL_LIMITS = np.array([len(_DETAILS[kind]) if kind in _DETAILS else 2 for kind in Kind])
_NEEDS_PLAYER = ~np.isin(list(Kind), (Kind.NONE, Kind.GLASS, Kind.WEAR, Kind.PROP_BROKEN, Kind.OBJECTIVE, Kind.PHASE))


class _Column(NamedTuple):
    """Every number of one type and one limit."""

    dtype: np.dtype
    limit: range | str
    bytes: np.ndarray  # For each number, the offsets of its bytes.


def accept(world: World, value: State | Inputs) -> None:
    """Raise DataError unless the step and the views can safely use this, and read the weapons that it names."""
    limits = {
        "weapons": range(len(world.arsenal.specs)),
        "clips": range(len(world.cast.clip_names)),
        "props": range(max(len(world.tables.props), 1)),
        "event kinds": range(len(Kind)),
    }
    for column in _columns(type(value)):
        numbers = value.raw[column.bytes].view(column.dtype).ravel()
        if column.limit == _FLOATS:
            good = np.abs(numbers) <= LARGEST_NUMBER
        else:
            allowed = limits[column.limit] if isinstance(column.limit, str) else column.limit
            good = (numbers >= allowed.start) & (numbers <= allowed.stop - 1)
        if not good.all():
            bad = good.argmin()
            raise DataError(f"{field_at(type(value), column.bytes[bad, 0])} cannot be {numbers[bad]}.")
        if column.limit == "weapons":
            for number in set(numbers.tolist()):
                world.arsenal.weapon(number)
    if isinstance(value, State):
        _check_rows(world, value)


def _check_rows(world: World, state: State) -> None:
    if (state.players.rows["id"] != np.arange(MAX_PLAYERS)).any():
        raise DataError("The players are out of order.")
    if not len(world.tables.props) and state.scenery.props.rows["present"].any():
        raise DataError("A prop is loose on a map that has none.")
    _check_events(world, state.events.rows)


def _check_events(world: World, events: np.ndarray) -> None:
    """What an event's fields may hold depends on its kind."""
    tables, kinds = world.tables, events["kind"]
    rows: dict[Kind, Sized] = {
        Kind.GLASS: tables.panes,
        Kind.WEAR: tables.explosives,
        Kind.PROP_BROKEN: tables.props,
        Kind.OBJECTIVE: tables.sites,
    }
    bad = (events["detail"] >= _DETAIL_LIMITS[kinds]) | ((events["player"] == NOBODY) & _NEEDS_PLAYER[kinds])
    for kind, table in rows.items():
        bad |= (kinds == kind) & ((events["value"] < 0) | (events["value"] >= len(table)))
    if bad.any():
        raise DataError(f"An event of the kind {Kind(kinds[bad.argmax()]).name} names something that does not exist.")


def first_difference(one: Struct, other: Struct) -> str | None:
    """The first field in which two structs of one class differ, such as `players[3].origin`."""
    differing = np.flatnonzero(one.raw != other.raw)
    return field_at(type(one), differing[0]) if len(differing) else None


def field_at(kind: Any, offset: int) -> str:
    path = ""
    while isinstance(kind, Run) or _is_struct(kind):
        if isinstance(kind, Run):
            index, offset = divmod(offset, dtype_of(kind.item).itemsize)
            kind, path = kind.item, f"{path}[{index}]"
        else:
            name, (kind, start) = [field for field in kind.FIELDS.items() if field[1][1] <= offset][-1]
            offset, path = offset - start, f"{path}.{name}"
    return path.lstrip(".")


def _is_struct(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Struct)


@cache
def _columns(struct: type[Struct]) -> list[_Column]:
    found = defaultdict(list)
    for leaf in leaves_of(struct):
        if limit := _FLOATS if leaf.dtype.kind == "f" else leaf.limit:
            found[leaf.dtype, limit].append(leaf.offsets.ravel())
    return [
        _Column(dtype, limit, np.concatenate(offsets)[:, None] + np.arange(dtype.itemsize))
        for (dtype, limit), offsets in found.items()
    ]
