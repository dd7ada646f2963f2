"""How a demo describes a struct: each field by name, so that later versions can add, move and drop fields.

A layout turns the bytes of structs into rows of whole numbers, which compress well, and back into today's struct.
"""

from functools import cache
from typing import Annotated, Any, Literal

import msgspec
import numpy as np

from iw4l_cache.native.structs import Struct
from iw4l_player.sim.fields import Leaf, leaves_of
from iw4l_player.sim.terms import NOBODY

Code = Literal["?", "B", "b", "H", "h", "I", "i", "f"]
MAX_NUMBERS = 1 << 17
NAME_TABLES = ("weapons", "clips", "event kinds")

# What floats are rounded to between one exact snapshot and the next, by the last word of their name.
_STEPS = {"origin": 1 / 32, "centre": 1 / 32, "hurt_from": 1, "velocity": 1, "spin": 1, "kick_speed": 1}
_STEPS |= dict.fromkeys(("yaw", "pitch", "kick", "sway", "spread", "eye", "stride", "bloom"), 1 / 64)
_FINE_STEP = 1 / 256


class Field(msgspec.Struct, frozen=True, array_like=True):
    path: str  # Such as players.hands.slots.weapon.
    code: Code
    # A length for each array on the way.
    shape: tuple[Annotated[int, msgspec.Meta(ge=1, le=MAX_NUMBERS)], ...]
    step: Annotated[float, msgspec.Meta(gt=0)] = 1.0
    names: str = ""  # The table of names, if the numbers are rows of one.


@cache
def fields_of(struct: type[Struct]) -> dict[Field, np.ndarray]:
    """Each field, and the byte offsets of its numbers."""
    return {_field(leaf): leaf.offsets for leaf in leaves_of(struct)}


def _field(leaf: Leaf) -> Field:
    code: Any = leaf.dtype.char
    step = _STEPS.get(leaf.name, _FINE_STEP) if code == "f" else 1.0
    table = next((table for table in NAME_TABLES if table == leaf.limit), "")
    return Field(leaf.path, code, leaf.offsets.shape, step, table)


@cache
def _blank(struct: type[Struct]) -> np.ndarray:
    """Zeros, but a field that can name nobody does, and each player has the number of their row."""
    raw = np.zeros(struct.dtype.itemsize, np.uint8)
    for leaf in leaves_of(struct):
        if isinstance(leaf.limit, range) and leaf.limit.start == NOBODY:
            raw[np.add.outer(leaf.offsets, np.arange(leaf.dtype.itemsize))] = 0xFF
        elif leaf.path == "players.id":
            raw[leaf.offsets] = np.arange(leaf.offsets.size)
    return raw


class Layout:
    """A struct as it was when a demo was made, against the same struct today."""

    def __init__(self, struct: type[Struct], fields: list[Field]) -> None:
        self.struct, self.fields = struct, fields
        sizes = [int(np.prod(field.shape)) for field in fields]
        self.size = sum(sizes)
        self._starts = np.cumsum([0, *sizes])
        self._steps = np.repeat([field.step for field in fields], sizes)
        tables = np.repeat([field.names for field in fields], sizes)
        self.named = {table: np.flatnonzero(tables == table) for table in NAME_TABLES}  # Their columns.
        self._floats = np.flatnonzero(np.repeat([field.code == "f" for field in fields], sizes))
        self._groups = self._match_fields()

    def numbers(self, raw: np.ndarray) -> np.ndarray:
        """Rows of int32 for rows of today's bytes. They are exact: a float becomes its bits."""
        numbers = np.zeros((len(raw), self.size), np.int32)
        for (then, now), (columns, places) in self._groups.items():
            values = raw.take(places.ravel(), axis=1).view(now).astype(then)
            numbers[:, columns] = values.view(np.int32) if then == "f" else values
        return numbers

    def rounded(self, exact: np.ndarray) -> np.ndarray:
        """The same numbers, with each float as a count of its field's steps."""
        floats = np.nan_to_num(exact.take(self._floats, axis=-1).view(np.float32))
        rounded = exact.copy()
        rounded[..., self._floats] = np.rint(np.clip(floats / self._steps[self._floats], -2e9, 2e9))
        return rounded

    def raw(self, numbers: np.ndarray, size: int, *, exact: bool) -> np.ndarray:
        """The first `size` bytes of today's struct for each row. What the demo lacks is blank."""
        raw = np.tile(_blank(self.struct)[:size], (len(numbers), 1))
        for (then, now), (columns, places) in self._groups.items():
            values = numbers.take(columns, axis=1)
            if then == "f":
                values = values.view(np.float32) if exact else values * self._steps[columns]
            raw[:, places.ravel()] = values.astype(now).view(np.uint8)
        return raw

    def _match_fields(self) -> dict[tuple[str, str], tuple[np.ndarray, np.ndarray]]:
        """By the number's type then and now: its columns, and the offsets of each one's bytes today."""
        today = {field.path: (field.code, offsets) for field, offsets in fields_of(self.struct).items()}
        groups: dict[tuple[str, str], list[tuple[np.ndarray, np.ndarray]]] = {}
        for field, start, end in zip(self.fields, self._starts, self._starts[1:], strict=False):
            code, offsets = today.get(field.path, ("", None))
            if offsets is not None and offsets.ndim == len(field.shape):
                common = tuple(map(slice, np.minimum(field.shape, offsets.shape).astype(int)))
                columns = np.arange(start, end).reshape(field.shape)[common].ravel()
                places = np.add.outer(offsets[common].ravel(), np.arange(np.dtype(code).itemsize))
                groups.setdefault((field.code, code), []).append((columns, places))
        return {
            codes: (np.concatenate([columns for columns, _ in found]), np.concatenate([places for _, places in found]))
            for codes, found in groups.items()
        }


def current_fields(struct: type[Struct], size: int | None = None) -> list[Field]:
    """Today's fields, or those within the first `size` bytes."""
    return [field for field, offsets in fields_of(struct).items() if size is None or offsets.max() < size]
