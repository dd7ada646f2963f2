"""Writes a zone's stream from plain values, in the order in which the walker reads it.

`values` says how structs and arrays are given. Besides:
- a count that is one field is filled in from its array, and a list of constant length is padded;
- an asset is a dict or a name. A name means the asset of this zone that has it, or else a stub;
- an object that is given twice to shared pointers is stored once, and so are equal strings.
"""

import struct
from collections.abc import Iterable, Mapping
from functools import cache
from math import prod
from types import CodeType
from typing import Any

import numpy as np

from iw4l_converter.fastfile import values
from iw4l_converter.fastfile.layout import Arm, Field, Layout, Layouts, aligned
from iw4l_converter.fastfile.notation import RUNTIME, TEMP, VIRTUAL, Schema
from iw4l_converter.fastfile.program import SIZE_WORDS, Contents, Entry
from iw4l_converter.fastfile.values import Into
from iw4l_converter.fastfile.views import STUB_MARK

__all__ = ["Into", "write_stream"]

FOLLOWS, FOLLOWS_WITH_SLOT = -1, -2


def write_stream(schema: Schema, pointer_bits: int, assets: Iterable[tuple[str, Any]]) -> bytearray:
    """The inflated stream of a zone whose list holds these (type, asset) pairs."""
    if pointer_bits not in schema.widths:
        raise ValueError(f"{schema.game} has no {pointer_bits}-bit zones")
    writer = _Writer(Layouts(schema, pointer_bits))
    try:
        writer.write_contents(list(assets))
    except (ValueError, TypeError) as error:
        raise ValueError(f"{'.'.join(map(str, writer.path))}: {error}") from error
    return writer.out


@cache
def _compiled(expression: str) -> CodeType:
    return compile(expression, "<schema>", "eval")


class _Place:
    """A struct that is being written. Counts and conditions look their names up in it."""

    def __init__(self, out: bytearray, layout: Layout, position: int, block: str, parent: "_Place | None") -> None:
        self.out, self.layout, self.position, self.block, self.parent = out, layout, position, block, parent
        self.given: Mapping[str, Any] = {}
        self.index = 0

    def evaluate(self, expression: str) -> int:
        scope: Any = self
        return int(eval(_compiled(expression), {}, scope))  # The schema's own text, never a file's.

    def __getitem__(self, name: str) -> Any:
        if name in ("index", "outer"):
            return self.index if name == "index" else _Outer(self.parent)
        field = self.layout.fields[name]
        if not field.scalar:
            return self.given.get(name)
        found = struct.unpack_from(f"<{prod(field.shape)}{field.scalar.code}", self.out, self.position + field.offset)
        return found if field.shape else found[0]


class _Outer:
    def __init__(self, nearest: _Place | None) -> None:
        self._nearest = nearest

    def __getattr__(self, name: str) -> Any:
        place = self._nearest
        while place and name not in place.layout.fields:
            place = place.parent
        return place[name] if place else 0


class _Writer:
    def __init__(self, layouts: Layouts) -> None:
        self.layouts, self.schema = layouts, layouts.schema
        self.out = bytearray(4 * (SIZE_WORDS + len(self.schema.blocks)))
        self.path: list[object] = []
        self._cursors = dict.fromkeys(self.schema.blocks, 0)
        self._most_temp = 0
        self._script_strings: dict[str | None, int] = {}
        self._strings: dict[str, int] = {}
        # Holds each object, so that its id stays its own.
        self._offsets: dict[tuple[int, Layout], tuple[int, Any]] = {}
        self._named: dict[tuple[str | None, str], Any] = {}

    def write_contents(self, assets: list[tuple[str, Any]]) -> None:
        found: dict[str | None, None] = {None: None}
        seen: set[int] = set()
        for type_name, asset in assets:
            self.path = [type_name, asset if isinstance(asset, str) else asset.get("name")]
            if type_name not in self.layouts.asset_types:
                raise ValueError(f"{self.schema.game} has no such type of asset")
            if not isinstance(asset, str):
                self._named[type_name, asset.get("name")] = asset
                values.collect_script_strings(self.layouts.of_asset(type_name), asset, found, seen)
        self._script_strings = {name: number for number, name in enumerate(found)}

        # An entry's pointer has no type of its own, so the list is written first and its assets after it.
        numbers = {kind.name: number for number, kind in self.schema.asset_types.items()}
        start, contents, entry = len(self.out), self.layouts.of(Contents), self.layouts.of(Entry)
        self.out += bytes(contents.size)
        listed = {"script_strings": list(found), "entries": {"type": [numbers[name] for name, _ in assets]}}
        root = _Place(self.out, contents, start, VIRTUAL, None)
        self._write_struct(root, listed)
        slot = len(self.out) - len(assets) * entry.size + entry.fields["_asset"].offset
        for type_name, asset in assets:
            self.path = [type_name, asset if isinstance(asset, str) else asset.get("name")]
            self._write_pointer(root, self.layouts.asset_arm(type_name), slot, asset)
            slot += entry.size
        sizes = self._cursors | {TEMP: self._most_temp}
        struct.pack_into(f"<{start // 4}I", self.out, 0, len(self.out) - start, 0, *sizes.values())

    def _write_struct(self, place: _Place, given: Mapping[str, Any], columns: Mapping[str, Any] | None = None) -> None:
        layout, place.given = place.layout, given
        values.pack_numbers(self.out, place.position, layout, given, self._script_strings)
        for name, (counter, element) in _counters(layout).items():
            rows = given.get(name)
            if rows is not None and not isinstance(rows, Into) and counter not in (columns or given):
                count = {counter: values.row_count(element, rows)}
                values.pack_numbers(self.out, place.position, layout, count, {})
        entered = None
        for field in layout.steps:
            value = given.get(field.name)
            if value is None and not field.union and not _is_compulsory(field):
                continue
            self.path.append(field.name)
            if (field.union is None or field.union is not entered) and self._write_field(place, field, value):
                entered = field.union
            elif value is not None:
                raise ValueError("the struct's other fields rule this one out")
            self.path.pop()

    def _write_field(self, place: _Place, field: Field, value: Any) -> bool:
        """Whether the field's condition holds."""
        if field.part:
            if field.when and not place.evaluate(field.when):
                return False
            for offset, row in values.part_rows(field, value):
                self._write_struct(_Place(self.out, field.part, place.position + offset, place.block, place), row)
            return True
        for arm in field.arms:
            if not arm.pointer.when or place.evaluate(arm.pointer.when):
                if value is not None or _is_compulsory(field):
                    self._write_pointer(place, arm, place.position + field.offset, value)
                return True
        return False

    def _write_pointer(self, place: _Place, arm: Arm, slot: int, value: Any) -> None:
        pointer = arm.pointer
        if pointer.trailing:
            self._write_trailing(place, arm, value)
        elif pointer.block.endswith(RUNTIME):
            self._reserve(place, arm, slot)
        elif arm.is_string:
            self._write_string(slot, value)
        elif isinstance(value, Into):
            self._set(slot, self._offset_into(arm, value) + int(value.row) * arm.element.size)
        elif pointer.asset_type:
            self._write_data(place, arm, slot, self._asset(pointer.asset_type, value))
        elif not arm.is_array or values.row_count(arm.element, value):
            self._write_data(place, arm, slot, value)

    def _asset(self, type_name: str, value: Any) -> Any:
        if isinstance(value, str):
            stub = {"name": STUB_MARK + value.removeprefix(STUB_MARK)}
            written = self._named.get((type_name, value))
            return written or self._named.setdefault((type_name, stub["name"]), stub)
        self._named.setdefault((type_name, value.get("name")), value)
        return value

    def _write_string(self, slot: int, text: str) -> None:
        self._set(slot, self._strings.get(text, FOLLOWS))
        if text not in self._strings:
            if "\0" in text:
                raise ValueError("a string cannot hold a NUL")
            self._strings[text] = self._allocate(VIRTUAL, 1, len(text) + 1)
            self.out += text.encode("latin-1") + b"\0"

    def _reserve(self, place: _Place, arm: Arm, slot: int) -> None:
        count = place.evaluate(arm.pointer.count or "1")
        if count > 0:
            self._set(slot, FOLLOWS)
            self._allocate(arm.pointer.block, arm.align, count * arm.element.size)

    def _write_trailing(self, place: _Place, arm: Arm, value: Any) -> None:
        count = self._count(place, arm, value)
        self._allocate(place.block, 1, count * arm.element.size)
        self._write_rows(place, arm, place.block, count, value)

    def _write_data(self, place: _Place, arm: Arm, slot: int, value: Any) -> None:
        block, key = arm.pointer.block, (id(value), arm.element)
        count = self._count(place, arm, value)
        if arm.pointer.shared and key in self._offsets:
            self._set(slot, self._offsets[key][0])
            return
        rewind = self._cursors[TEMP]
        self._set(slot, FOLLOWS_WITH_SLOT if block == TEMP else FOLLOWS)
        offset = self._allocate(block, arm.align, count * arm.element.size)
        if block == TEMP:
            offset = self._allocate(VIRTUAL, self.layouts.pointer_size, self.layouts.pointer_size)
        self._offsets[key] = offset, value
        self._write_rows(place, arm, block, count, value)
        self._cursors[TEMP] = rewind

    def _count(self, place: _Place, arm: Arm, value: Any) -> int:
        stated = arm.pointer.count or "1"
        count = place.evaluate(stated)
        if arm.is_array and value is not None:
            given = values.row_count(arm.element, value)
            if given > count or (given < count and not stated.isdigit()):
                raise ValueError(f"{given} rows are given, but {stated} is {count}")
        return count

    def _write_rows(self, parent: _Place, arm: Arm, block: str, count: int, value: Any) -> None:
        element, start = arm.element, len(self.out)
        rows = ([] if value is None else value) if arm.is_array else [value]
        if element.is_plain and (arm.is_array or element.value):
            self.out += b"" if value is None else values.plain_bytes(element, rows)
            self.out += bytes(start + count * element.size - len(self.out))
            return
        self.out += bytes(count * element.size)
        columns = rows if isinstance(rows, Mapping) else None
        if columns is not None:
            self._write_columns(element, start, count, columns)
            rows = values.linked_rows(element, columns)
        place = _Place(self.out, element, start, block, parent)
        for place.index, row in enumerate(rows):
            place.position = start + place.index * element.size
            self.path += [place.index] * arm.is_array
            self._write_struct(place, values.as_struct(element, row), columns)
            del self.path[len(self.path) - arm.is_array :]

    def _write_columns(self, element: Layout, start: int, count: int, columns: Mapping[str, Any]) -> None:
        data = np.zeros(count * element.size, np.uint8)
        for name, column in columns.items():
            field = values.field_of(element, name)
            if field.is_plain:
                values.assign(np.ndarray(count, field.dtype, data, field.offset, (element.size,)), column)
            elif isinstance(column, Into):
                arm, rows = field.arms[0], np.asarray(column.row, np.int64)
                slots: np.ndarray = np.ndarray(count, "<u4", data, field.offset, (element.size,))
                slots[rows >= 0] = self._offset_into(arm, column) + rows[rows >= 0] * arm.element.size
        self.out[start:] = data.data

    def _offset_into(self, arm: Arm, into: Into) -> int:
        key = id(into.array), arm.element
        if not arm.pointer.shared or key not in self._offsets:
            raise ValueError("Into needs a shared pointer, and an array of its type that is written earlier")
        return self._offsets[key][0]

    def _allocate(self, block: str, align: int, size: int) -> int:
        """Take room in a block, and give the pointer that names it."""
        start = aligned(self._cursors[block], align)
        self._cursors[block] = start + size
        self._most_temp = max(self._most_temp, self._cursors[TEMP])
        offset_bits = 32 - self.schema.block_bits
        if (start + size) >> offset_bits:
            raise ValueError(f"the {block} block is full")
        return (self.schema.blocks.index(block) << offset_bits | start) + 1

    def _set(self, slot: int, value: int) -> None:
        size = self.layouts.pointer_size
        self.out[slot : slot + size] = value.to_bytes(size, "little", signed=value < 0)


@cache
def _counters(layout: Layout) -> dict[str, tuple[str, Layout]]:
    """For each array that one field counts: that field, and the array's element."""
    found = {}
    for field in layout.steps:
        counts = {(arm.pointer.count or "").rpartition(" or ")[2] for arm in field.arms}
        if len(counts) == 1 and (counter := counts.pop()) in layout.fields:
            found[field.name] = counter, field.arms[0].element
    return found


@cache
def _is_compulsory(field: Field) -> bool:
    """Whether a field takes room in a block even when no value is given."""
    if field.part:
        return any(map(_is_compulsory, field.part.steps))
    return field.is_trailing or field.arms[0].pointer.block.endswith(RUNTIME)
