"""Teaches numba the structs, arrays and vectors of this package, through its extension API."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, from_dtype, types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_constant
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    typeof_impl,
)

from iw4l_cache.native.structs import Run, StructClass, assign, clear, dtype_of, scratch, span
from iw4l_cache.native.vector import Quat, Value, Vec

BYTE, WORD, DOUBLE, FLOAT = ir.IntType(8), ir.IntType(64), ir.DoubleType(), ir.FloatType()
POINTER = BYTE.as_pointer()
INTEGERS = (types.Integer, types.IntEnumMember, types.Boolean)
REALS = (types.Float, *INTEGERS)


class _KindType(types.Type):
    def __init__(self, kind: Any) -> None:
        self.kind = kind
        label = f"{kind.__module__}.{kind.__qualname__}" if isinstance(kind, type) else repr(kind)
        super().__init__(f"{type(self).__name__}({label})")


class ValueType(_KindType):
    pass


class StructType(_KindType):
    pass


class ArrayType(_KindType, types.IterableType):
    """`kind` is that of the items."""

    @property
    def iterator_type(self) -> "CursorType":
        return CursorType(self)


class CursorType(types.SimpleIteratorType):
    def __init__(self, array: ArrayType) -> None:
        self.array = array
        super().__init__(f"cursor({array})", type_of(array.kind))


def type_of(kind: Any) -> Any:
    """The type that reading a field gives."""
    if isinstance(kind, str):
        return types.boolean if kind == "?" else types.float64 if kind in "fd" else types.int64
    if isinstance(kind, Run):
        return ArrayType(kind.item)
    return ValueType(kind) if issubclass(kind, Value) else StructType(kind)


def _model(numba_type: type, layout: Callable[[Any], Any]) -> None:
    register_model(numba_type)(lambda manager, typ: models.PrimitiveModel(manager, typ, layout(typ)))


_ARRAY = ir.LiteralStructType([POINTER, WORD])
_model(ValueType, lambda typ: ir.ArrayType(DOUBLE, len(typ.kind.COMPONENTS)))
_model(StructType, lambda typ: POINTER)
_model(ArrayType, lambda typ: _ARRAY)
_model(CursorType, lambda typ: _ARRAY.as_pointer())


typeof_impl.register(Value)(lambda value, context: type_of(type(value)))
typeof_impl.register(StructClass)(lambda value, context: types.TypeRef(type_of(value)))


# Memory


def _at(builder: Any, pointer: Any, offset: Any) -> Any:
    return builder.gep(pointer, [WORD(offset) if isinstance(offset, int) else offset], inbounds=True)


def _typed(builder: Any, pointer: Any, stored: Any) -> Any:
    return builder.bitcast(pointer, stored.as_pointer())


def _load(context: Any, builder: Any, kind: Any, pointer: Any) -> Any:
    if isinstance(kind, str):
        stored = types.uint8 if kind == "?" else from_dtype(np.dtype(kind))
        number = builder.load(_typed(builder, pointer, context.get_value_type(stored)), align=1)
        return context.cast(builder, number, stored, type_of(kind))
    if isinstance(kind, Run):
        if kind.length is None:
            return builder.load(_typed(builder, pointer, _ARRAY), align=1)
        return cgutils.make_anonymous_struct(builder, [pointer, WORD(kind.length)])
    if issubclass(kind, Value):
        floats = builder.load(_typed(builder, pointer, ir.ArrayType(FLOAT, len(kind.COMPONENTS))), align=1)
        parts = cgutils.unpack_tuple(builder, floats)
        return cgutils.pack_array(builder, [builder.fpext(part, DOUBLE) for part in parts])
    return pointer


def _store(context: Any, builder: Any, kind: Any, pointer: Any, value: Any, value_type: Any) -> None:
    value = context.cast(builder, value, value_type, type_of(kind))
    if isinstance(kind, str):
        value = context.cast(builder, value, type_of(kind), from_dtype(np.dtype(kind.replace("?", "B"))))
    elif isinstance(kind, Run):
        assert kind.length is None, "an array that is stored in place cannot be assigned"
    elif issubclass(kind, Value):
        parts = cgutils.unpack_tuple(builder, value)
        value = cgutils.pack_array(builder, [builder.fptrunc(part, FLOAT) for part in parts])
    else:
        cgutils.raw_memmove(builder, pointer, value, WORD(kind.dtype.itemsize), 1)
        return
    builder.store(value, _typed(builder, pointer, value.type), align=1)


def _item(builder: Any, typ: ArrayType, array: Any, index: Any) -> Any:
    offset = builder.mul(index, WORD(dtype_of(typ.kind).itemsize))
    return _at(builder, builder.extract_value(array, 0), offset)


def _check(context: Any, builder: Any, array: Any, first: Any, count: Any) -> None:
    """With NUMBA_BOUNDSCHECK=1, raise unless the array has so many items from that one on."""
    if not config.BOUNDSCHECK:
        return
    length = builder.extract_value(array, 1)
    starts_outside = builder.icmp_unsigned(">", first, length)  # Unsigned, to catch what is negative too.
    ends_outside = builder.icmp_unsigned(">", count, builder.sub(length, first))
    with builder.if_then(builder.or_(starts_outside, ends_outside), likely=False):
        message = f"an index is out of range in {context.fndesc.modname}.{context.fndesc.qualname}"
        context.call_conv.return_user_exc(builder, IndexError, (message,))


def declare(function: Any, typer: Callable[..., Any]) -> None:
    """Let kernels call `function`. Given the arguments' types, `typer` returns a signature or None."""

    class Calls(AbstractTemplate):
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            return None if keywords else typer(*args)

    infer_global(function, types.Function(Calls))


def declare_foreign(function: Any, row: int, parameters: Sequence[str]) -> None:
    def typer(table: Any, *found: Any) -> Any:
        return types.void(table, *map(types.unliteral, found)) if len(found) == len(parameters) else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def convert(value: Any, given: Any, wanted: str) -> Any:
            if isinstance(given, ArrayType):
                return builder.ptrtoint(builder.extract_value(value, 0), WORD)
            return context.cast(builder, value, given, from_dtype(np.dtype(wanted)))

        arguments = list(map(convert, args[1:], signature.args[1:], parameters))
        prototype = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        table = _typed(builder, builder.extract_value(args[0], 0), prototype.as_pointer())
        builder.call(builder.load(builder.gep(table, [WORD(row)])), arguments)
        return context.get_dummy_value()

    declare(function, typer)
    lower_builtin(function, types.VarArg(types.Any))(lower)


def _operation(function: Any, *operands: Any, gives: Callable[..., Any]) -> Callable[[Any], Any]:
    """Type a call by its operands' classes, with numbers widened, and lower it with the decorated function."""

    def typer(*found: Any) -> Any:
        if len(found) != len(operands) or not all(map(isinstance, found, operands)):
            return None
        widened = {INTEGERS: types.int64, REALS: types.float64}
        return gives(*found)(*(widened.get(wanted, typ) for typ, wanted in zip(found, operands, strict=True)))

    declare(function, typer)
    classes = {INTEGERS: types.Integer, REALS: types.Float}
    return lower_builtin(function, *(classes.get(wanted, wanted) for wanted in operands))


# Structs


@infer_getattr
class _StructFields(AttributeTemplate):
    key = StructType

    def generic_resolve(self, typ: StructType, name: str) -> Any:
        return type_of(typ.kind.FIELDS[name][0]) if name in typ.kind.FIELDS else None


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, typ: StructType, pointer: Any, name: str) -> Any:
    kind, offset = typ.kind.FIELDS[name]
    return _load(context, builder, kind, _at(builder, pointer, offset))


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    kind, offset = signature.args[0].kind.FIELDS[name]
    _store(context, builder, kind, _at(builder, args[0], offset), args[1], signature.args[1])


@_operation(scratch, types.TypeRef, gives=lambda reference: reference.instance_type)
def _scratch(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    size = signature.return_type.kind.dtype.itemsize
    pointer = builder.bitcast(cgutils.alloca_once(builder, WORD, size=-(-size // 8)), POINTER)
    cgutils.memset(builder, pointer, WORD(size), 0)
    return pointer


@_operation(clear, StructType, gives=lambda target: types.none)
def _clear(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], WORD(signature.args[0].kind.dtype.itemsize), 0)
    return context.get_dummy_value()


@_operation(assign, StructType, StructType, gives=lambda target, source: types.none)
def _assign(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    _store(context, builder, signature.args[0].kind, args[0], args[1], signature.args[1])
    return context.get_dummy_value()


# Arrays


@_operation(len, ArrayType, gives=lambda array: types.int64)
def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


@_operation(operator.getitem, ArrayType, INTEGERS, gives=lambda array, index: type_of(array.kind))
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    _check(context, builder, args[0], args[1], WORD(1))
    return _load(context, builder, signature.args[0].kind, _item(builder, signature.args[0], *args))


@_operation(operator.setitem, ArrayType, INTEGERS, types.Type, gives=lambda *operands: types.none)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    typ = signature.args[0]
    _check(context, builder, args[0], args[1], WORD(1))
    _store(context, builder, typ.kind, _item(builder, typ, *args[:2]), args[2], signature.args[2])
    return context.get_dummy_value()


@_operation(span, ArrayType, INTEGERS, INTEGERS, gives=lambda array, first, length: array)
def _span(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    _check(context, builder, *args)
    return cgutils.make_anonymous_struct(builder, [_item(builder, signature.args[0], *args[:2]), args[2]])


@lower_builtin("getiter", ArrayType)
def _start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.alloca_once_value(builder, args[0])


@lower_builtin("iternext", CursorType)
@iternext_impl(RefType.UNTRACKED)
def _advance(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    typ, rest = signature.args[0].array, builder.load(args[0])
    left = builder.extract_value(rest, 1)
    more = builder.icmp_signed(">", left, WORD(0))
    result.set_valid(more)
    with builder.if_then(more):
        result.yield_(_load(context, builder, typ.kind, builder.extract_value(rest, 0)))
        parts = _item(builder, typ, rest, WORD(1)), builder.sub(left, WORD(1))
        builder.store(cgutils.make_anonymous_struct(builder, parts), args[0])


# Vectors


@infer_getattr
class _Components(AttributeTemplate):
    key = ValueType

    def generic_resolve(self, typ: ValueType, name: str) -> Any:
        return types.float64 if name in typ.kind.COMPONENTS else None


@lower_getattr_generic(ValueType)
def _get_component(context: Any, builder: Any, typ: ValueType, value: Any, name: str) -> Any:
    return builder.extract_value(value, typ.kind.COMPONENTS.index(name))


@_operation(operator.getitem, ValueType, INTEGERS, gives=lambda value, index: types.float64)
def _pick_component(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    picked, *others = cgutils.unpack_tuple(builder, args[0])
    for index, part in enumerate(others, 1):
        picked = builder.select(builder.icmp_signed("==", args[1], WORD(index)), part, picked)
    return picked


@lower_constant(ValueType)
def _constant(context: Any, builder: Any, typ: ValueType, value: Value) -> Any:
    return ir.Constant.literal_array([DOUBLE(part) for part in value])


def _constructor(kind: type[Value]) -> None:
    register = _operation(kind, *[REALS] * len(kind.COMPONENTS), gives=lambda *parts: type_of(kind))
    register(lambda context, builder, signature, args: cgutils.pack_array(builder, args))


def _componentwise(instruction: str, operands: tuple[Any, ...], *functions: Any) -> None:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        count = args[0].type.count
        columns = [[arg] * count if arg.type == DOUBLE else cgutils.unpack_tuple(builder, arg) for arg in args]
        return cgutils.pack_array(builder, list(map(getattr(builder, instruction), *columns)))

    for function in functions:
        _operation(function, *operands, gives=lambda value, *others: value)(lower)


_constructor(Vec)
_constructor(Quat)
_componentwise("fadd", (ValueType, ValueType), operator.add, operator.iadd)
_componentwise("fsub", (ValueType, ValueType), operator.sub, operator.isub)
_componentwise("fmul", (ValueType, REALS), operator.mul, operator.imul)
_componentwise("fdiv", (ValueType, REALS), operator.truediv, operator.itruediv)
_componentwise("fneg", (ValueType,), operator.neg)
