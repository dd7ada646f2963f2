"""The compiled side of `calling.py`: a C function that reads a kernel's arguments from a buffer, and calls it."""

from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils

from iw4l_cache.native import lowering
from iw4l_cache.native.calling import NUMBERS, NumpyKind, parts_of
from iw4l_cache.native.lowering import WORD
from iw4l_cache.native.structs import kind_of
from iw4l_cache.native.vector import Value


def type_of(hint: Any, arrays: Iterator[NumpyKind]) -> Any:
    if hint in NUMBERS:
        return lowering.type_of(NUMBERS[hint][0])
    if hint is np.ndarray:
        dtype, dimensions, contiguous, writeable = next(arrays)
        return types.Array(from_dtype(dtype), dimensions, "C" if contiguous else "A", readonly=not writeable)
    named = hint if isinstance(hint, type) else None
    if parts_of(hint) and not (named and issubclass(named, Value)):
        return types.BaseTuple.from_types([type_of(part, arrays) for part in parts_of(hint)], named)
    return lowering.type_of(kind_of(hint))


def module(context: Any, symbol: str, compiled: Any, result: Any) -> Any:
    """Defines `int64 symbol(void *buffer)`, which returns 1 if the kernel has raised."""
    made = context.create_module(symbol)
    function = ir.Function(made, ir.FunctionType(WORD, [WORD.as_pointer()]), symbol)
    builder = ir.IRBuilder(function.append_basic_block())
    signature, words = compiled.signature, _Words(context, builder)
    arguments = [words.read(typ) for typ in signature.args]
    status, value = context.call_internal_no_propagate(builder, compiled.fndesc, signature, arguments)
    with builder.if_then(status.is_error, likely=False):
        address, size, *_ = cgutils.unpack_tuple(builder, builder.load(status.excinfoptr))
        words = _Words(context, builder)
        words.store(address)
        words.store(builder.zext(size, WORD))
        builder.ret(WORD(1))
    if result:
        _Words(context, builder).write(result, value, signature.return_type)
    builder.ret(WORD(0))
    return made


class _Words:
    """Goes through the buffer from its start."""

    def __init__(self, context: Any, builder: Any) -> None:
        self._context, self._builder, self._positions = context, builder, count()

    def read(self, typ: Any) -> Any:
        context, builder = self._context, self._builder
        if isinstance(typ, types.BaseTuple):
            return context.make_tuple(builder, typ, [self.read(part) for part in typ])
        if isinstance(typ, lowering.ValueType):
            return cgutils.pack_array(builder, [self.load(lowering.DOUBLE) for _ in typ.kind.COMPONENTS])
        if isinstance(typ, lowering.ArrayType):
            return cgutils.make_anonymous_struct(builder, [self.load(lowering.POINTER), self.load(WORD)])
        if isinstance(typ, types.Array):
            array, item = context.make_array(typ)(context, builder), context.get_data_type(typ.dtype)
            data = self.load(item.as_pointer())
            shape, strides = ([self.load(WORD) for _ in range(typ.ndim)] for _ in range(2))
            size = context.get_abi_sizeof(item)
            context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None)
            return array._getvalue()
        if typ == types.boolean:
            return cgutils.is_true(builder, self.load(WORD))
        return self.load(context.get_value_type(typ))

    def write(self, hint: Any, value: Any, typ: Any) -> None:
        if hint in NUMBERS:
            number = self._context.cast(self._builder, value, typ, type_of(hint, iter(())))
            self.store(self._builder.zext(number, WORD) if hint is bool else number)
            return
        parts = cgutils.unpack_tuple(self._builder, value)
        found = typ if isinstance(typ, types.BaseTuple) else [types.float64] * len(parts)
        for part in zip(parts_of(hint), parts, found, strict=True):
            self.write(*part)

    def load(self, stored: Any) -> Any:
        return self._builder.load(self._next(stored), align=1)

    def store(self, value: Any) -> None:
        self._builder.store(value, self._next(value.type), align=1)

    def _next(self, stored: Any) -> Any:
        word = self._builder.gep(self._builder.function.args[0], [WORD(next(self._positions))])
        return self._builder.bitcast(word, stored.as_pointer())
