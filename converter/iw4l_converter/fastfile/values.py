"""The plain values that the writer takes, and their bytes.

A struct is a dict of the fields that are not zero or null. An array is a list, an ndarray, bytes, or a dict of columns.
"""

import struct
from collections.abc import Iterator, Mapping
from functools import cache
from math import prod
from typing import Any, NamedTuple

import numpy as np

from iw4l_converter.fastfile.layout import Field, Layout
from iw4l_converter.fastfile.notation import script_string


class Into(NamedTuple):
    """Points at a row of an array that is written earlier. As a column, `row` is an ndarray with -1 for null."""

    array: Any
    row: Any = 0


def field_of(layout: Layout, name: str) -> Field:
    if name not in layout.fields:
        raise ValueError(f"there is no field {name!r}")
    return layout.fields[name]


def as_struct(layout: Layout, value: Any) -> Mapping[str, Any]:
    if value is None:
        return {}
    if layout.value:
        return {"value": value}
    if not isinstance(value, Mapping):
        raise ValueError(f"a struct is given as a dict, not as {type(value).__name__}")
    return value


def row_count(element: Layout, rows: Any) -> int:
    if isinstance(rows, bytes | bytearray | memoryview):
        return memoryview(rows).nbytes // element.size
    if isinstance(rows, np.ndarray) and element.value and element.is_plain:
        return rows.size // prod(element.value.shape)
    if isinstance(rows, Mapping):
        return _column_length(rows)
    return len(rows)


def _column_length(column: Any) -> int:
    if isinstance(column, Mapping):
        lengths = {_column_length(inner) for inner in column.values()}
        if len(lengths) > 1:
            raise ValueError(f"the columns differ in length: {sorted(lengths)}")
        return max(lengths, default=0)
    return len(column.row if isinstance(column, Into) else column)


def plain_bytes(element: Layout, rows: Any) -> bytes | memoryview:
    """The bytes of an array without pointers."""
    if isinstance(rows, bytes | bytearray | memoryview):
        return bytes(rows)
    if isinstance(rows, np.ndarray) and rows.dtype == element.dtype.base and not rows.dtype.names:
        return rows.tobytes()
    data = np.zeros(row_count(element, rows) * element.size, np.uint8)
    table = np.ndarray(len(data) // element.size, element.dtype, data)
    if element.value or isinstance(rows, Mapping | np.ndarray):
        assign(table, rows)
    else:
        for number, row in enumerate(rows):
            pack_numbers(data.data, number * element.size, element, as_struct(element, row), {})
    return data.data


def assign(target: np.ndarray, source: Any) -> None:
    """Copy columns by name, refusing an integer that its field cannot hold."""
    if target.dtype.names:
        names = source if isinstance(source, Mapping) else np.asarray(source).dtype.names
        if names is None:
            raise ValueError(f"expected the columns {', '.join(target.dtype.names)}")
        for name in names:
            assign(target[name], source[name])
        return
    source = np.asarray(source)
    if target.dtype.kind in "iu" and source.size and source.dtype != target.dtype:
        span = 1 << 8 * target.itemsize  # Either sign passes, since flags and indices are written both ways.
        if source.min() < -span // 2 or source.max() >= span:
            raise ValueError(f"values from {source.min()} to {source.max()} do not fit {target.dtype}")
    target[...] = source.reshape(target.shape)


def pack_numbers(out: Any, position: int, layout: Layout, values: Mapping[str, Any], names: Mapping[Any, int]) -> None:
    """Store all of a struct but what holds pointers. `names` numbers the script strings."""
    for name, value in values.items():
        field = field_of(layout, name)
        if field.has_pointers or value is None:
            continue
        if field.part and field.shape and field.is_plain:
            data = plain_bytes(field.part, value)
            _require_room(len(data) // field.part.size, field)
            out[position + field.offset : position + field.offset + len(data)] = data
        elif field.part:
            for place, row in part_rows(field, value):
                pack_numbers(out, position + place, field.part, row, names)
        else:
            try:
                _packer(field).pack_into(out, position + field.offset, *_scalars(field, value, names))
            except struct.error as error:
                raise ValueError(f"{name} cannot be {value!r}: {error}") from error


def part_rows(field: Field, value: Any) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """The offset and the value of each struct that a field holds in place."""
    assert field.part
    rows = [None] * prod(field.shape) if value is None else value if field.shape else [value]
    _require_room(len(rows), field)
    for number, row in enumerate(rows):
        yield field.offset + number * field.part.size, as_struct(field.part, row)


def _require_room(count: int, field: Field) -> None:
    if count > prod(field.shape):
        raise ValueError(f"{field.name} holds {prod(field.shape)} rows, not {count}")


@cache
def _packer(field: Field) -> struct.Struct:
    assert field.scalar
    return struct.Struct("<" + field.scalar.code * prod(field.shape))


def _scalars(field: Field, value: Any, names: Mapping[Any, int]) -> list[Any]:
    if field.scalar is script_string:
        given = value if field.shape else [value]
        return [names[name] for name in given] + [0] * (prod(field.shape) - len(given))
    if field.shape:
        return list(value) if isinstance(value, bytes) else np.ravel(value).tolist()
    return [value.encode("latin-1") if isinstance(value, str) else value]


def collect_script_strings(layout: Layout, value: Any, found: dict[str | None, None], seen: set[int]) -> None:
    """Add the script strings of a struct and of all that it leads to. They open the stream, so must be known first."""
    for name, inner in as_struct(layout, value).items():
        field = field_of(layout, name)
        if inner is None or field.is_plain or isinstance(inner, Into):
            continue
        if field.scalar:
            found.update(dict.fromkeys(inner if field.shape else [inner]))
        elif field.part:
            _collect_rows(field.part, inner if field.shape else [inner], found, seen)
        elif field.kind != "string" and not isinstance(inner, str) and id(inner) not in seen:
            arm = field.arms[0]
            if not arm.element.is_plain:
                seen.add(id(inner))
                _collect_rows(arm.element, inner if arm.is_array else [inner], found, seen)


def _collect_rows(element: Layout, rows: Any, found: dict[str | None, None], seen: set[int]) -> None:
    if element.value and element.value.scalar:
        found.update(dict.fromkeys(rows))
        return
    for row in linked_rows(element, rows) if isinstance(rows, Mapping) else rows:
        collect_script_strings(element, row, found, seen)


def linked_rows(element: Layout, columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Row by row, those columns that numpy cannot write."""
    linked = {
        name: column
        for name, column in columns.items()
        if not field_of(element, name).is_plain and not isinstance(column, Into)
    }
    return [dict(zip(linked, row, strict=True)) for row in zip(*linked.values(), strict=True)]
