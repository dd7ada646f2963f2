"""Reads the structs of a walked zone where they lie. Nothing is copied, and nothing reads out of bounds.

A pointer counts only if the walker made its span, from that very place and for that very field. So the arm of a union
that was not taken reads as null, and so does every pointer of a struct that an offset conjured from other data.
"""

import math
import struct
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from typing import Any, NamedTuple, overload

import numpy as np

from iw4l_converter.fastfile import tables
from iw4l_converter.fastfile.layout import Arm, Field, Layout
from iw4l_converter.fastfile.notation import script_string
from iw4l_converter.fastfile.program import Program

LARGEST_FLOAT = float(np.finfo(np.float32).max)
STUB_MARK = ","

Reader = Callable[["Memory", int], Any]  # Reads a field of the struct at a position.
_word = struct.Struct("<I").unpack_from
_span = struct.Struct("<4i").unpack_from
_SPAN_SIZE = tables.SPAN.itemsize


class Asset(NamedTuple):
    type: str
    name: str
    number: int
    position: int
    memory: "Memory"

    @property
    def is_stub(self) -> bool:
        """Whether it only names an asset of another zone."""
        return self.name.startswith(STUB_MARK)

    @property
    def bare_name(self) -> str:
        return self.name.removeprefix(STUB_MARK)

    @property
    def view(self) -> "View":
        return _view_class(self.memory.program.layouts.of_asset(self.type))(self.memory, self.position)

    def __repr__(self) -> str:
        return f"Asset({self.type!r}, {self.name!r})"


class Memory:
    """A walked stream, and the tables that its pointers now lead into."""

    def __init__(self, program: Program, data: np.ndarray, spans: np.ndarray) -> None:
        self.program = program
        self.data = data.view()
        self.data.flags.writeable = False
        self.bytes = self.data.data
        self.spans = spans
        self.script_strings: list[str | None] = []
        # Assets lead here but not back: a cycle would keep the stream in memory until the next full collection.
        self.asset_rows: list[tuple[str, str, int, int]] = []
        self._span_bytes = spans.view(np.uint8).data
        self._span_count, self._arms = len(spans), program.arms

    def follow(self, field: Field, slot: int) -> tuple[Arm, int, int] | None:
        """The arm that a pointer took, the position of its data, and their count. None if it is null."""
        number = self._trailing.get(slot, 0) if field.is_trailing else _word(self.bytes, slot)[0]
        if not 0 < number < self._span_count:
            return None
        source, step, position, count = _span(self._span_bytes, number * _SPAN_SIZE)
        arm = self._arms[step]
        return (arm, position, count) if source == slot and arm is not None and arm in field.arms else None

    def follow_all(self, field: Field, slots: np.ndarray) -> np.ndarray:
        """The spans of a column of pointers, with the empty span for each null."""
        numbers = self.pick(slots, np.dtype("<u4"))
        spans = self.spans[np.where(numbers < len(self.spans), numbers, 0)]
        stray = (spans["slot"] != slots) | (spans["step"] != self.program.step_of[field.arms[0]])
        spans[stray] = self.spans[0]
        return spans

    def pick(self, positions: np.ndarray, dtype: np.dtype) -> np.ndarray:
        """A copy of the value at each position."""
        starts = max(len(self.data) - dtype.itemsize + 1, 0)
        everywhere: np.ndarray = np.ndarray((starts,), f"V{dtype.itemsize}", self.data, strides=(1,))
        return np.frombuffer(everywhere[positions], dtype)

    @property
    def assets(self) -> list[Asset]:
        return list(map(self.asset, range(len(self.asset_rows))))

    def asset(self, number: int) -> Asset:
        return tuple.__new__(Asset, (*self.asset_rows[number], self))  # Thrice as fast as its constructor.

    def text(self, position: int, length: int) -> str:
        return str(self.bytes[position : position + length], "latin-1")

    def script_strings_of(self, numbers: Iterable[int]) -> list[str | None]:
        known, count = self.script_strings, len(self.script_strings)
        return [known[number] if number < count else None for number in numbers]

    @cached_property
    def _trailing(self) -> dict[int, int]:
        """Trailing data has no pointer to hold the number of its span."""
        numbers = np.flatnonzero(self.program.steps["kind"][self.spans["step"]] == tables.TRAILING)
        return dict(zip(self.spans["slot"][numbers].tolist(), numbers.tolist(), strict=True))


class View:
    """One struct. Its fields are attributes; `position` is where it lies, and so tells shared structs apart."""

    __slots__ = ("_memory", "_position")
    _layout: Layout

    def __init__(self, memory: Memory, position: int) -> None:
        self._memory = memory
        self._position = position

    @property
    def position(self) -> Any:
        return self._position

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"this struct has no field {name!r}")

    def __repr__(self) -> str:
        return f"View({', '.join(self._layout.shown)})"


class Rows:
    """Structs that hold pointers: a sequence of views that also gives whole columns."""

    __slots__ = ("_layout", "_memory", "_places")

    def __init__(self, memory: Memory, layout: Layout, places: range | np.ndarray) -> None:
        self._memory = memory
        self._layout = layout
        self._places = places

    @property
    def stride(self) -> int:
        return self._layout.size

    @property
    def positions(self) -> np.ndarray:
        places = self._places
        return np.arange(places.start, places.stop, places.step) if isinstance(places, range) else places

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[View]:
        make, memory = _view_class(self._layout), self._memory
        return (make(memory, int(position)) for position in self._places)

    @overload
    def __getitem__(self, key: int | np.integer) -> View: ...
    @overload
    def __getitem__(self, key: slice) -> "Rows": ...
    @overload
    def __getitem__(self, key: str) -> np.ndarray: ...
    def __getitem__(self, key: int | np.integer | slice | str) -> Any:
        if isinstance(key, str):
            field = self._layout.shown[key]
            return self._memory.pick(self.positions + field.offset, field.dtype)
        if isinstance(key, slice):
            return Rows(self._memory, self._layout, self._places[key])
        return _view_class(self._layout)(self._memory, int(self._places[key]))

    def counts(self, name: str) -> np.ndarray:
        """How many rows lie behind each pointer."""
        return self._spans(name)["count"]

    def assets(self, name: str) -> np.ndarray:
        """The number of each row's asset, or -1."""
        spans = self._spans(name)
        return np.where(spans["slot"] != 0, spans["count"], np.int32(-1))

    def names(self, name: str) -> list[str | None]:
        """Each row's string, or the bare name of its asset."""
        field, memory = self._layout.shown[name], self._memory
        if field.asset_type:
            numbers, rows = np.unique(self.assets(name), return_inverse=True)
            known = [None if number < 0 else memory.asset(number).bare_name for number in numbers.tolist()]
            return np.array(known, object)[rows].tolist()
        read = _reader(field)
        return [read(memory, position) for position in self.positions.tolist()]

    def indices(self, name: str, within: "np.ndarray | Rows") -> np.ndarray:
        """The row of another array of this zone at which each pointer starts, or -1."""
        spans = self._spans(name)
        if not len(within):
            return np.full(len(spans), -1, np.int32)
        start = within[0].position if isinstance(within, Rows) else within.ctypes.data - self._memory.data.ctypes.data
        rows, excess = np.divmod(spans["position"].astype(np.int64) - start, self._element(name).size)
        return np.where((excess == 0) & (rows >= 0) & (rows < len(within)), rows, -1).astype(np.int32)

    def gather(self, name: str) -> Any:
        """All that a column of pointers leads to, as one array or one `Rows`. `counts` splits it."""
        spans, element = self._spans(name), self._element(name)
        counts = spans["count"].astype(np.int64)
        firsts = np.cumsum(counts) - counts
        positions = np.repeat(spans["position"] - firsts * element.size, counts)
        positions += np.arange(len(positions)) * element.size
        if element.is_plain:
            return self._memory.pick(positions, element.dtype)
        return Rows(self._memory, element, positions)

    def _element(self, name: str) -> Layout:
        return self._layout.shown[name].arms[0].element

    def _spans(self, name: str) -> np.ndarray:
        field = self._layout.shown[name]
        return self._memory.follow_all(field, self.positions + field.offset)


def view_at(memory: Memory, layout: Layout, position: int) -> View:
    return _view_class(layout)(memory, position)


def fields(view: View) -> dict[str, Field]:
    return view._layout.shown


def numbers(view: View) -> dict[str, Any]:
    """Every field that is one number, read at once."""
    keys, unpack = _number_plan(view._layout)
    values = unpack(view._memory.bytes, view._position)
    return dict(zip(keys, values if math.isfinite(sum(values)) else map(_finite, values), strict=True))


def names(view: View) -> dict[str, str]:
    """Every string and every asset's bare name, but for those that are null."""
    memory, position = view._memory, view._position
    keys, readers, unpack = _name_plan(view._layout)
    found = {}
    for key, read, is_set in zip(keys, readers, unpack(memory.bytes, position), strict=True):
        if is_set != 0 and (value := read(memory, position)) is not None:
            found[key] = value if isinstance(value, str) else value.bare_name
    return found


def _unpacker(chosen: list[Field], codes: list[str]) -> Callable[[memoryview, int], tuple[Any, ...]]:
    """Reads a value for each field; in one call, unless fields of a union overlap."""
    ends = [field.offset + struct.calcsize(code) for field, code in zip(chosen, codes, strict=True)]
    gaps = [field.offset - end for field, end in zip(chosen, [0, *ends], strict=False)]
    if min(gaps, default=0) >= 0:
        spaced = "".join(f"{gap}x{code}" for gap, code in zip(gaps, codes, strict=True))
        return struct.Struct(f"<{spaced}").unpack_from
    parts = [struct.Struct(f"<{field.offset}x{code}") for field, code in zip(chosen, codes, strict=True)]
    return lambda data, position: tuple(part.unpack_from(data, position)[0] for part in parts)


@cache
def _number_plan(layout: Layout) -> tuple[list[str], Callable[..., tuple[Any, ...]]]:
    chosen = [field for field in layout.shown.values() if field.scalar and field.kind in ("int", "float", "bool")]
    codes = [field.scalar.code for field in chosen if field.scalar]
    return [field.name for field in chosen], _unpacker(chosen, codes)


@cache
def _name_plan(layout: Layout) -> tuple[list[str], list[Reader], Callable[..., tuple[Any, ...]]]:
    chosen = [field for field in layout.shown.values() if field.kind in ("string", "asset")]
    # Only a pointer can be passed over for being zero.
    codes = ["I" if field.arms else "c" for field in chosen]
    return [field.name for field in chosen], [_reader(field) for field in chosen], _unpacker(chosen, codes)


def _finite(value: Any) -> Any:
    return value if math.isfinite(value) else 0.0 if math.isnan(value) else math.copysign(LARGEST_FLOAT, value)


@cache
def _view_class(layout: Layout) -> type[View]:
    def attribute(field: Field) -> property:
        read = _reader(field)
        return property(lambda view: read(view._memory, view._position))

    members = {name: attribute(field) for name, field in layout.shown.items()}
    return type("View", (View,), {"__slots__": (), "_layout": layout, **members})


@cache
def _reader(field: Field) -> Reader:
    offset, part = field.offset, field.part
    if field.arms:
        return _pointer_reader(field)
    if part and field.shape:
        return lambda memory, position: _array(memory, part, position + offset, field.shape[0])
    if part:
        return lambda memory, position: _view_class(part)(memory, position + offset)
    return _scalar_reader(field)


def _scalar_reader(field: Field) -> Reader:
    assert field.scalar
    shape, code = field.shape, field.scalar.code
    unpack = struct.Struct(f"<{field.offset}x{code * math.prod(shape)}").unpack_from
    if field.scalar is script_string:
        if shape:
            return lambda memory, position: memory.script_strings_of(unpack(memory.bytes, position))
        return lambda memory, position: memory.script_strings_of(unpack(memory.bytes, position))[0]
    if code.endswith("s"):
        return lambda memory, position: unpack(memory.bytes, position)[0].partition(b"\0")[0].decode("latin-1")
    if shape:
        return lambda memory, position: _nested(unpack(memory.bytes, position), shape)
    if code == "f":
        return lambda memory, position: _finite(unpack(memory.bytes, position)[0])
    return lambda memory, position: unpack(memory.bytes, position)[0]


def _nested(values: tuple[Any, ...], shape: tuple[int, ...]) -> tuple[Any, ...]:
    if not math.isfinite(sum(values)):
        values = tuple(map(_finite, values))
    for length in shape[:0:-1]:
        values = tuple(values[start : start + length] for start in range(0, len(values), length))
    return values


def _pointer_reader(field: Field) -> Reader:
    offset, first = field.offset, field.arms[0]

    def read(memory: Memory, position: int) -> Any:
        target = memory.follow(field, position + offset)
        if target is None:
            return _array(memory, first.element, 0, 0) if first.is_array else None
        arm, position, count = target
        if arm.is_string:
            return memory.text(position, count)
        if arm.is_array:
            return _array(memory, arm.element, position, count)
        if arm.pointer.asset_type:
            return memory.asset(count)
        if not count:
            return None
        value = arm.element.value
        return _reader(value)(memory, position) if value else _view_class(arm.element)(memory, position)

    return read


def _array(memory: Memory, element: Layout, position: int, count: int) -> Any:
    if element.is_plain:
        return np.ndarray(count, element.dtype, memory.data, position)
    places = range(position, position + count * element.size, element.size)
    if not element.value:
        return Rows(memory, element, places)
    if element.value.scalar is script_string:
        return memory.script_strings_of(struct.unpack_from(f"<{count}H", memory.bytes, position))
    read = _reader(element.value)
    if element.value.kind not in ("string", "asset") or not element.value.arms:
        return [read(memory, place) for place in places]
    # Most of a weapon's slots for models and animations are empty.
    words = struct.unpack_from(f"<{count * element.size // 4}I", memory.bytes, position)[:: element.size // 4]
    return [read(memory, place) if word else None for place, word in zip(places, words, strict=True)]
