"""Functions that numba compiles once for each version, and that from then on are loaded without it.

Compiled code releases the GIL, cannot allocate (callers pass every buffer), divides as IEEE 754 does and
checks bounds only with NUMBA_BOUNDSCHECK=1. What a kernel calls is marked with `native.linking.subroutine`.
"""

import ctypes
import pickle
import struct
from collections.abc import Callable
from functools import cached_property, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, cast

from iw4l_cache.compiling import announcing
from iw4l_cache.native import calling, machine_code
from iw4l_cache.native.fingerprints import fingerprint
from iw4l_cache.timeline import span

Function = TypeVar("Function", bound=Callable[..., Any])


class Kernel:
    def __init__(self, function: Any) -> None:
        update_wrapper(self, function)
        self.function = function
        self.parameters = dict(function.__annotations__)
        self.result = self.parameters.pop("return", None)
        if len(self.parameters) != function.__code__.co_argcount:
            raise TypeError(f"annotate every parameter of the kernel {function.__name__}")
        # Now, while the files still say what was imported.
        self.fingerprint = fingerprint(Path(function.__code__.co_filename))
        self._passers = [calling.passer(hint) for hint in self.parameters.values()]
        self._variants: dict[tuple[calling.NumpyKind, ...], Variant] = {}

    def __call__(self, *arguments: Any) -> Any:
        words: list[Any] = []
        arrays: list[calling.NumpyKind] = []
        for put, argument in zip(self._passers, arguments, strict=True):
            put(argument, words, arrays)
        return self.variant(*arrays).run(words)

    def variant(self, *arrays: calling.NumpyKind) -> "Variant":
        return self._variants.get(arrays) or self._variants.setdefault(arrays, Variant(self, arrays))


class Variant:
    """A kernel's machine code. Annotations fix every type but those of numpy arrays, which are given here."""

    def __init__(self, kernel: Kernel, arrays: tuple[calling.NumpyKind, ...]) -> None:
        self.kernel, self.arrays = kernel, arrays
        self.entry: Callable[[Any], int] | None = None
        self._arguments = struct.Struct(calling.layout(kernel.parameters.values(), iter(arrays)))
        self._result = struct.Struct(calling.layout([kernel.result], iter(())))
        self._buffer = ctypes.c_char * max(self._arguments.size, self._result.size, calling.FAILURE.size)

    @cached_property
    def file(self) -> machine_code.File:
        function = self.kernel.function
        folder = f"{Path(function.__code__.co_filename).stem}-{self.kernel.fingerprint}"
        return machine_code.File(folder, function.__name__, repr((function.__qualname__, self.arrays)))

    def load(self) -> Callable[[Any], int]:
        self.entry = self.entry or machine_code.link(self.file.read() or self._make(), self.file.symbol)
        return self.entry

    def compile(self) -> bytes:
        from iw4l_cache.native.compiler import object_code  # Importing numba takes half a second.

        return object_code(self.kernel, self.arrays, self.file.symbol)

    def run(self, words: list[Any]) -> Any:
        buffer = self._buffer()
        self._arguments.pack_into(buffer, 0, *words)
        if (self.entry or self.load())(buffer):
            # numba keeps each `raise` as a pickle among the machine code's constants.
            kind, arguments, _ = pickle.loads(ctypes.string_at(*calling.FAILURE.unpack_from(buffer)))
            raise kind(*arguments or ())
        hint = self.kernel.result
        return calling.result(hint, iter(self._result.unpack_from(buffer))) if hint else None

    def _make(self) -> bytes:
        function = self.kernel.function
        with announcing(function.__module__), span(f"compile {function.__name__}"):
            return self.file.read_or_make(self.compile)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, for the types that its annotations name. Arguments go by position."""
    return cast(Function, Kernel(function))
