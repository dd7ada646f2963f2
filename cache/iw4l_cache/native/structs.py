"""C-like structs, declared once for numpy, mypy, Python and kernels.

    class Crowd(Struct):
        tick: i32
        people: Annotated[Array[Person], 18]    # Stored in place.
        walls: Array[Wall]                      # Refers to a numpy array of Wall.dtype.

    crowd = Crowd(walls=rows)
    crowd.people[0].origin += UP * 2.0          # The same line works in a kernel.
    crowd.people.rows["origin"]                 # Python alone: the same memory, for numpy.

A struct reaches a kernel as one pointer, whatever it holds, and its numbers are read as 64-bit. That is what
keeps compiling quick: a tuple of arrays is passed as seven words an array, through every call.
Fields are packed, so that equal contents are equal bytes. Kernels check no index, and have no negative ones.
"""

import struct
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Annotated, Any, ClassVar, Generic, NamedTuple, Self, TypeVar, get_args, get_origin

import numpy as np

from iw4l_cache.native.vector import Value

flag = Annotated[bool, "?"]
u8 = Annotated[int, "B"]
i8 = Annotated[int, "b"]
u16 = Annotated[int, "H"]
i16 = Annotated[int, "h"]
u32 = Annotated[int, "I"]
i32 = Annotated[int, "i"]
i64 = Annotated[int, "q"]
f32 = Annotated[float, "f"]
f64 = Annotated[float, "d"]

Item = TypeVar("Item")
_LINK = struct.Struct("<qq")  # Address and length.


class Run(NamedTuple):
    """The kind of an array field. Its length is None when the items lie elsewhere."""

    item: Any
    length: int | None


def kind_of(hint: Any) -> Any:
    """What an annotation declares: a number's `struct` code, a Value or Struct class, or a Run."""
    if get_origin(hint) is Annotated:
        base, note, *_ = get_args(hint)
        return note if isinstance(note, str) else kind_of(base)._replace(length=note)
    return Run(kind_of(get_args(hint)[0]), None) if get_origin(hint) is Array else hint


@cache
def dtype_of(kind: Any) -> np.dtype:
    if isinstance(kind, str):
        return np.dtype(kind)
    if isinstance(kind, Run):
        if kind.length is None:
            return np.dtype(("i8", 2))
        item = dtype_of(kind.item)
        return np.dtype((item.base, (kind.length, *item.shape)))
    return np.dtype(("f4", len(kind.COMPONENTS))) if issubclass(kind, Value) else kind.dtype


class Memory:
    """The bytes under a struct or an array, and the arrays that they refer to, by address and length."""

    def __init__(self, array: np.ndarray) -> None:
        if not array.flags.c_contiguous:
            raise ValueError("structs need contiguous memory")
        self.bytes = array.reshape(-1).view(np.uint8)
        self.buffer = self.bytes.data
        self.address = array.ctypes.data
        self.linked: dict[tuple[int, int], Array[Any]] = {}

    def read(self, kind: Any, offset: int) -> Any:
        if isinstance(kind, str):
            return struct.unpack_from(kind, self.buffer, offset)[0]
        if isinstance(kind, Run):
            if kind.length is not None:
                return Array(kind.item, self, offset, kind.length)
            address, length = _LINK.unpack_from(self.buffer, offset)
            return self.linked[address, length] if length else Array(kind.item, self, 0, 0)
        if issubclass(kind, Value):
            return kind(*struct.unpack_from(f"{len(kind.COMPONENTS)}f", self.buffer, offset))
        return kind.at(self, offset)

    def write(self, kind: Any, offset: int, value: Any) -> None:
        if isinstance(kind, str):
            struct.pack_into(kind, self.buffer, offset, value)
        elif isinstance(kind, Run) and kind.length is None:
            items = value if isinstance(value, Array) else _view(kind.item, value)
            self.linked[items.address, len(items)] = items
            _LINK.pack_into(self.buffer, offset, items.address, len(items))
        elif isinstance(kind, Run):
            self.read(kind, offset).fill(value)
        elif issubclass(kind, Value):
            struct.pack_into(f"{len(kind.COMPONENTS)}f", self.buffer, offset, *value)
        else:
            self.bytes[offset : offset + kind.dtype.itemsize] = value.raw
            self.linked.update(value.memory.linked)


class Array(Generic[Item]):
    """A view of consecutive items."""

    def __init__(self, item: Any, memory: Memory, offset: int, length: int) -> None:
        self.item, self.memory, self.offset, self.length = item, memory, offset, length
        self.stride = dtype_of(item).itemsize
        self.address = memory.address + offset

    @classmethod
    def of(cls, item: Any, rows: np.ndarray | int) -> "Array[Any]":
        """A view of a numpy array, or so many zeroed items."""
        kind = kind_of(item)
        return _view(kind, np.zeros(rows, dtype_of(kind)) if isinstance(rows, int) else rows)

    @property
    def rows(self) -> np.ndarray:
        return np.ndarray(self.length, dtype_of(self.item), self.memory.bytes, self.offset)

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Item]:
        return (self[index] for index in range(self.length))

    def __getitem__(self, index: int) -> Item:
        return self.memory.read(self.item, self._offset(index))

    def __setitem__(self, index: int, value: Item) -> None:
        self.memory.write(self.item, self._offset(index), value)

    def fill(self, values: Iterable[Item]) -> None:
        for index, value in enumerate(values):
            self[index] = value

    def _offset(self, index: int) -> int:
        if not 0 <= index < self.length:
            raise IndexError(f"item {index} of {self.length}")
        return self.offset + int(index) * self.stride


def _view(kind: Any, rows: np.ndarray) -> Array[Any]:
    dtype = dtype_of(kind)
    if rows.dtype != dtype.base or rows.shape[1:] != dtype.shape:
        raise TypeError(f"expected rows of {dtype}, not {rows.dtype} {rows.shape}")
    return Array(kind, Memory(rows), 0, len(rows))


class StructClass(type):
    """Tells numba a struct's class from any other, and makes assigning to a misspelt field an error."""

    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> "StructClass":
        return super().__new__(cls, name, bases, {"__slots__": (), **body})


class Struct(metaclass=StructClass):
    """A subclass's annotations are its fields. Calling it makes one, zeroed but for the fields given."""

    __slots__ = ("address", "memory", "offset")

    dtype: ClassVar[np.dtype]
    FIELDS: ClassVar[dict[str, tuple[Any, int]]]  # Kind and offset.
    memory: Memory
    offset: int
    address: int

    def __init_subclass__(cls) -> None:
        kinds = {name: kind_of(hint) for name, hint in cls.__annotations__.items()}
        cls.dtype = np.dtype([(name, dtype_of(kind)) for name, kind in kinds.items()])
        offsets: Any = cls.dtype.fields
        cls.FIELDS = {name: (kind, offsets[name][1]) for name, kind in kinds.items()}
        for name, field in cls.FIELDS.items():
            assert not hasattr(Struct, name) and name not in Struct.__annotations__, f"{name} is reserved"
            setattr(cls, name, _accessor(*field))

    def __init__(self, **fields: Any) -> None:
        self._place(Memory(np.zeros(1, self.dtype)), 0)
        for name, value in fields.items():
            kind, offset = self.FIELDS[name]
            self.memory.write(kind, offset, value)

    @classmethod
    def at(cls, memory: Memory, offset: int = 0) -> Self:
        view = object.__new__(cls)
        view._place(memory, offset)
        return view

    def _place(self, memory: Memory, offset: int) -> None:
        self.memory, self.offset, self.address = memory, offset, memory.address + offset

    @classmethod
    def table(cls, structs: list[Self]) -> Array[Self]:
        """An array of copies."""
        items = Array.of(cls, np.frombuffer(bytearray().join(item.raw.data for item in structs), cls.dtype))
        for item in structs:
            items.memory.linked.update(item.memory.linked)
        return items

    @property
    def raw(self) -> np.ndarray:
        """The struct's own bytes: copy them for a snapshot, assign to them to restore one."""
        return self.memory.bytes[self.offset : self.offset + self.dtype.itemsize]

    @property
    def as_numpy(self) -> np.ndarray:
        """The same memory as a structured array of no dimensions."""
        return self.raw.view(self.dtype).reshape(())

    def copy(self) -> Self:
        twin = type(self)()
        assign(twin, self)
        return twin

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)}' for name in self.FIELDS)})"


def _accessor(kind: Any, offset: int) -> property:
    def write(self: Struct, value: Any) -> None:
        self.memory.write(kind, self.offset + offset, value)

    if isinstance(kind, str):  # Most reads are of numbers, and a frame makes hundreds.
        unpack = struct.Struct(kind).unpack_from
        return property(lambda self: unpack(self.memory.buffer, self.offset + offset)[0], write)
    return property(lambda self: self.memory.read(kind, self.offset + offset), write)


AnyStruct = TypeVar("AnyStruct", bound=Struct)


def scratch(kind: type[AnyStruct]) -> AnyStruct:
    """A zeroed struct. In a kernel it lies on the caller's stack, so it must not be returned."""
    return kind()


def clear(target: Struct) -> None:
    target.raw[:] = 0


def assign(target: AnyStruct, source: AnyStruct) -> None:
    target.memory.write(type(target), target.offset, source)


def span(items: Array[Item], first: int, length: int) -> Array[Item]:
    return Array(items.item, items.memory, items.offset + first * items.stride, length)
