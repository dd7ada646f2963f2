"""How any two records of one type differ, field by field."""

import json
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

import msgspec
import numpy as np

from iw4l_cache.names import counted
from iw4l_cache.record import Record

_LONGEST_VECTOR = 4
_NAMES_SHOWN = 8


class Thing(msgspec.Struct):
    """A static model or an entity. Where it stands is the later place, if it has two."""

    kind: str
    name: str
    origin: list[float]


class Detail(msgspec.Struct, omit_defaults=True):
    """A field's two values; or a note in words, perhaps with the lines of a unified diff.

    The values of an array or a list whose length changed are its lengths. None is a value that is absent.
    """

    field: str
    before: Any = msgspec.UNSET
    after: Any = msgspec.UNSET
    note: str = ""
    lines: tuple[str, ...] = ()
    of: Thing | None = None  # Whose field it is, in a map.

    def __str__(self) -> str:
        if self.of is None:
            return self._change()
        thing, place = f"{self.of.kind.replace('_', ' ')} {self.of.name}".rstrip(), shown(self.of.origin)
        if self.field != "origin" or self.note:
            return f"{thing} at {place}: {self._change()}"
        if self.before and self.after:
            return f"{thing} moved {shown(self.before)} -> {place}"
        return f"{thing} {'added at' if self.after else 'removed from'} {place}"

    def _change(self) -> str:
        if self.before is msgspec.UNSET:
            return f"{self.field} {self.note}"
        return f"{self.field} {shown(self.before)} -> {shown(self.after)}"


def plain(value: Any) -> Any:
    """A value as JSON holds it. A float that was 32 bits wide gets the few digits that it was typed with."""
    if isinstance(value, np.ndarray | np.generic):
        return _plain_array(np.asarray(value))
    if isinstance(value, Record):
        return {field: plain(getattr(value, field)) for field in value.__struct_fields__}
    if isinstance(value, dict):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [plain(each) for each in value]
    if isinstance(value, float):
        return _short(value) if np.isfinite(value) else str(value)
    return value.decode("latin-1") if isinstance(value, bytes) else value


def _plain_array(array: np.ndarray) -> Any:
    """A table goes column by column."""
    if array.dtype.names:
        return {column: _plain_array(array[column]) for column in array.dtype.names}
    if array.dtype == np.float32 and np.isfinite(array).all():
        return array.astype(str).astype(float).tolist()
    return array.tolist() if array.dtype.kind in "iub" else plain(array.tolist())


def _short(value: float) -> float:
    with np.errstate(over="ignore"):
        narrow = np.float32(value)
    return float(str(narrow)) if float(narrow) == value else value


def shown(value: Any) -> str:
    """A plain value for people."""
    if isinstance(value, list):
        return f"({', '.join(map(shown, value))})"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "none" if value is None else json.dumps(value, ensure_ascii=False)


def record_details(before: Record, after: Record, path: str = "", *, but: Collection[str] = ()) -> Iterator[Detail]:
    for field in before.__struct_fields__:
        if field not in but:
            yield from details(getattr(before, field), getattr(after, field), f"{path}.{field}".lstrip("."))


def details(before: Any, after: Any, path: str) -> Iterator[Detail]:
    if isinstance(before, Record) and isinstance(after, Record):
        yield from record_details(before, after, path)
    elif isinstance(before, np.ndarray) and isinstance(after, np.ndarray):
        yield from _array_details(before, after, path)
    elif isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from details(before.get(key), after.get(key), f"{path}.{key}".lstrip("."))
    elif isinstance(before, tuple) and isinstance(after, tuple) and not (_is_vector(before) and _is_vector(after)):
        yield from _list_details(before, after, path)
    elif before != after:
        yield Detail(path, plain(before), plain(after))


def _is_vector(values: tuple[Any, ...]) -> bool:
    return len(values) <= _LONGEST_VECTOR and all(isinstance(value, int | float) for value in values)


def _list_details(before: tuple[Any, ...], after: tuple[Any, ...], path: str) -> Iterator[Detail]:
    if before != after and all(isinstance(each, str) for each in before + after):
        gained, lost = Counter(after) - Counter(before), Counter(before) - Counter(after)
        notes = [f"{verb} {_some(list(names))}" for verb, names in (("gained", gained), ("lost", lost)) if names]
        yield Detail(path, note="; ".join(notes) or "are in another order")
        return
    if len(before) != len(after):
        yield Detail(path, len(before), len(after))
    for index, (old, new) in enumerate(zip(before, after, strict=False)):
        yield from details(old, new, f"{path}[{index}]")


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if names[_NAMES_SHOWN:] else ""
    return ", ".join(map(shown, names[:_NAMES_SHOWN])) + more


def _array_details(before: np.ndarray, after: np.ndarray, path: str) -> Iterator[Detail]:
    if len(before) != len(after):
        yield Detail(path, len(before), len(after))
        return
    for column in (before.dtype.names or [""]) if len(before) else []:
        old, new = (before[column], after[column]) if column else (before, after)
        suffix = f".{column}" if column else ""
        rows = np.flatnonzero((_row_bytes(old) != _row_bytes(new)).any(axis=1))
        if len(rows) == 1 and old[0].size <= _LONGEST_VECTOR:
            yield Detail(f"{path}[{rows[0]}]{suffix}", plain(old[rows[0]]), plain(new[rows[0]]))
        elif len(rows):
            unit = "byte" if before.dtype == np.uint8 and before.ndim == 1 else "row"
            note = f"differs in {len(rows):,} of {counted(len(old), unit)}"
            if old.dtype.kind == "f":
                with np.errstate(all="ignore"):
                    note += f", by up to {np.abs(new[rows] - old[rows]).max():.4g}"
            yield Detail(path + suffix, note=note)


def _row_bytes(values: np.ndarray) -> np.ndarray:
    """Bytes are compared, as digests compare them: a NaN equals itself."""
    return np.ascontiguousarray(values).reshape(len(values), -1).view(np.uint8)
