"""How Python calls a kernel: the arguments go into a buffer as 64-bit words, and the result replaces them.

A struct is its address, an Array its address and length, a numpy array its address, shape and strides, and a
vector or a tuple its parts. `compiler.py` writes the other side.
"""

import struct
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, get_args, get_origin

import numpy as np

from iw4l_cache.native.structs import Array, Run, StructClass, kind_of
from iw4l_cache.native.vector import Value

FAILURE = struct.Struct("qq")  # In place of a result: the address and size of an exception.
NUMBERS = {int: "q", float: "d", bool: "?7x"}

# With its dimensions, and whether it is contiguous and writeable.
NumpyKind = tuple[np.dtype, int, bool, bool]
Passer = Callable[[Any, list[Any], list[NumpyKind]], None]


@cache
def parts_of(hint: Any) -> tuple[Any, ...]:
    """The annotations of what a tuple or a vector holds. Other things have none."""
    if get_origin(hint) is tuple:
        return get_args(hint)
    if isinstance(hint, type) and issubclass(hint, tuple):
        return tuple(hint.__annotations__.values())
    return (float,) * len(hint.COMPONENTS) if isinstance(hint, type) and issubclass(hint, Value) else ()


def layout(hints: Iterable[Any], arrays: Iterator[NumpyKind]) -> str:
    """The `struct` format of values with these annotations."""

    def codes(hint: Any) -> str:
        if hint is np.ndarray:
            _, dimensions, *_ = next(arrays)
            return "q" + "qq" * dimensions
        if isinstance(hint, StructClass):
            return "q"
        return "qq" if get_origin(hint) is Array else NUMBERS.get(hint) or layout(parts_of(hint), arrays)

    return "".join(map(codes, hints))


def passer(hint: Any) -> Passer:
    """What adds an argument's words to a list. It refuses a wrong type, which the kernel would misread."""
    kind = kind_of(hint)

    def number(value: Any, words: list[Any], _: list[NumpyKind]) -> None:
        words.append(value)

    def vector(value: Value, words: list[Any], _: list[NumpyKind]) -> None:
        words += value

    def one_struct(value: Any, words: list[Any], _: list[NumpyKind]) -> None:
        if type(value) is not kind:
            raise TypeError(f"expected {kind}, not {type(value)}")
        words.append(value.address)

    def array(value: Array[Any], words: list[Any], _: list[NumpyKind]) -> None:
        if value.item != kind.item:
            raise TypeError(f"expected an Array of {kind.item}, not of {value.item}")
        words += value.address, value.length

    def numpy_array(value: np.ndarray, words: list[Any], arrays: list[NumpyKind]) -> None:
        flags = value.flags
        arrays.append((value.dtype, value.ndim, flags.c_contiguous, flags.writeable))
        words += value.ctypes.data, *value.shape, *value.strides

    def several(values: tuple[Any, ...], words: list[Any], arrays: list[NumpyKind]) -> None:
        for put, value in zip(passers, values, strict=True):
            put(value, words, arrays)

    if hint in NUMBERS:
        return number
    if hint is np.ndarray:
        return numpy_array
    if isinstance(kind, Run):
        return array
    if isinstance(kind, StructClass):
        return one_struct
    passers = [passer(part) for part in parts_of(hint)]
    if not passers:
        raise TypeError(f"a kernel cannot take {hint}")
    return vector if isinstance(hint, type) and issubclass(hint, Value) else several


def result(hint: Any, words: Iterator[Any]) -> Any:
    """A number, or a vector or tuple of results."""
    if hint in NUMBERS:
        return next(words)
    parts = [result(part, words) for part in parts_of(hint)]
    return hint(*parts) if isinstance(hint, type) else tuple(parts)
