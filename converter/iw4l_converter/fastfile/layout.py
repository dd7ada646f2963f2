"""Where each field of a declared struct lies, for one game and one width of pointer."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from iw4l_converter.fastfile.notation import (
    AssetType,
    ByWidth,
    Either,
    Element,
    Embedded,
    Inline,
    Pointer,
    Repeat,
    Scalar,
    Schema,
    Struct,
    Type,
    Union,
    address,
    asset,
    script_string,
    struct,
)

NARROW_POINTER = 4


@dataclass(eq=False)
class Field:
    """Holds numbers (`scalar`), structs in place (`part`), or a pointer with one or more meanings (`arms`)."""

    name: str
    offset: int = 0
    shape: tuple[int, ...] = ()
    scalar: Scalar | None = None
    part: "Layout | None" = None
    arms: "tuple[Arm, ...]" = ()
    when: str | None = None  # The condition of a `part`.
    union: Type | None = None  # Of the fields of one union, the walk enters at most one.

    @cached_property
    def kind(self) -> str:
        """What a view gives: int, float, bool, vector, string, asset, struct or array."""
        if self.scalar is script_string:
            return "array" if self.shape else "string"
        if self.scalar:
            kinds = {"f": "float", "?": "bool", "s": "string"}
            return "vector" if self.shape else kinds.get(self.scalar.code[-1], "int")
        if self.part:
            return "array" if self.shape else "struct"
        return self.arms[0].kind

    @property
    def asset_type(self) -> str | None:
        return self.arms[0].pointer.asset_type if self.arms else None

    @cached_property
    def is_trailing(self) -> bool:
        return bool(self.arms) and self.arms[0].pointer.trailing

    @property
    def has_pointers(self) -> bool:
        return bool(self.arms or (self.part and self.part.steps))

    @property
    def is_plain(self) -> bool:
        """Whether its bytes mean the same without the rest of the zone."""
        return self.part.is_plain if self.part else not self.arms and self.scalar is not script_string

    @cached_property
    def dtype(self) -> np.dtype:
        if self.part:
            return np.dtype((self.part.dtype, self.shape))
        assert self.scalar
        code = self.scalar.code
        special = {"s": f"S{self.scalar.size}", "x": f"V{self.scalar.size}", "?": "u1"}
        return np.dtype((special.get(code[-1], "<" + code), self.shape))


@dataclass(eq=False)
class Arm:
    """One meaning of a pointer."""

    pointer: Pointer
    layouts: "Layouts"

    @cached_property
    def element(self) -> "Layout":
        """Found late, since a struct can lead to itself."""
        if self.pointer.asset_type:
            return self.layouts.of_asset(self.pointer.asset_type)
        assert self.pointer.element
        return self.layouts.of(self.pointer.element)

    @cached_property
    def is_string(self) -> bool:
        return self.pointer.element is None and not self.pointer.asset_type

    @cached_property
    def is_array(self) -> bool:
        return self.pointer.count is not None or self.pointer.rows is not None

    @cached_property
    def kind(self) -> str:
        if self.is_string or self.pointer.asset_type:
            return "string" if self.is_string else "asset"
        if self.is_array:
            return "array"
        return self.element.value.kind if self.element.value else "struct"

    @cached_property
    def align(self) -> int:
        """The alignment of its data within its block."""
        return self.pointer.align or self.element.block_align


@dataclass(eq=False)
class Layout:
    fields: dict[str, Field]
    steps: list[Field]  # The fields that hold pointers, in the order in which they load.
    size: int
    align: int
    block_align: int  # Data in a block keeps the alignment that it has in 32-bit zones.
    always_viewed: bool
    value: Field | None = None  # Set where the element of an array is no struct, and this wraps it.

    @cached_property
    def is_plain(self) -> bool:
        return not self.always_viewed and all(field.is_plain for field in self.fields.values())

    @cached_property
    def shown(self) -> dict[str, Field]:
        return {name: field for name, field in self.fields.items() if not name.startswith("_")}

    @cached_property
    def dtype(self) -> np.dtype:
        """A row for numpy, with the plain fields alone."""
        if self.value and self.is_plain:
            return self.value.dtype
        plain = [field for field in self.shown.values() if field.is_plain]
        spec: Any = {
            "names": [field.name for field in plain],
            "formats": [field.dtype for field in plain],
            "offsets": [field.offset for field in plain],
            "itemsize": self.size,
        }
        return np.dtype(spec)


@dataclass
class _Member:
    """What one declared field adds to its struct."""

    fields: list[Field]
    size: int
    align: int
    block_align: int


def aligned(offset: int, align: int) -> int:
    return -(-offset // align) * align


class Layouts:
    """Lays out the structs of a schema, each once."""

    def __init__(self, schema: Schema, pointer_bits: int) -> None:
        self.schema = schema
        self.pointer_size = pointer_bits // 8
        self.asset_types: dict[str, AssetType] = {kind.name: kind for kind in schema.asset_types.values()}
        self._known: dict[Type, Layout] = {}

    def of(self, element: Element) -> Layout:
        kind = self._resolve(element if isinstance(element, Type) else element())
        assert kind
        if kind not in self._known:
            layout = self._lay_out(kind if isinstance(kind, Struct) else struct(value=kind))
            layout.value = None if isinstance(kind, Struct) else layout.fields["value"]
            self._known[kind] = layout
        return self._known[kind]

    def of_asset(self, type_name: str) -> Layout:
        declared = self.asset_types[type_name].struct
        assert declared
        return self.of(declared)

    def asset_arm(self, type_name: str) -> Arm:
        """The pointer of an entry in a zone's list."""
        return Arm(asset(type_name), self)

    def _resolve(self, kind: Type) -> Type | None:
        kind = self.schema.revisions.get(kind, kind)
        if isinstance(kind, ByWidth):
            return kind.narrow if self.pointer_size == NARROW_POINTER else kind.wide
        return kind

    def _lay_out(self, declared: Struct) -> Layout:
        fields: dict[str, Field] = {}
        end, align, block_align = 0, declared.align, declared.align
        for member in self._members(declared.fields):
            member.align = min(member.align, declared.packing or member.align)
            start = aligned(end, member.align)
            for field in member.fields:
                assert field.name not in fields, f"two fields are named {field.name}"
                field.offset += start
                fields[field.name] = field
            end = start + member.size
            align, block_align = max(align, member.align), max(block_align, member.block_align)
        open_ended = any(field.is_trailing for field in fields.values())
        size = end if open_ended else aligned(end, align)
        return Layout(fields, _load_order(declared, fields), size, align, block_align, declared.always_viewed)

    def _members(self, declared: dict[str, Type]) -> Iterator[_Member]:
        for name, stated in declared.items():
            if kind := self._resolve(stated):
                yield self._member(name, kind)

    def _member(self, name: str, kind: Type) -> _Member:
        shape: tuple[int, ...] = ()
        if isinstance(kind, Repeat):
            shape, kind = kind.shape, kind.element
        if kind is address:
            size = self.pointer_size * prod(shape)
            return _Member([Field(name, scalar=Scalar(f"{size}x", size, 1))], size, self.pointer_size, NARROW_POINTER)
        if isinstance(kind, Scalar):
            return _Member([Field(name, 0, shape, kind)], kind.size * prod(shape), kind.align, kind.align)
        if shape or isinstance(kind, Struct | Embedded):
            inner, when = (kind.element, kind.when) if isinstance(kind, Embedded) else (kind, None)
            member = self._member(name, inner) if when else self._part(name, inner, shape)
            member.fields[0].when = when
            return member
        if isinstance(kind, Inline):
            part = self.of(kind.struct)
            assert part.steps == [field for field in part.fields.values() if field.has_pointers]
            return _Member([_copy(field) for field in part.fields.values()], part.size, part.align, part.block_align)
        if isinstance(kind, Union):
            return self._union(kind)
        assert isinstance(kind, Pointer | Either)
        return self._pointer(name, kind.arms if isinstance(kind, Either) else (kind,))

    def _part(self, name: str, kind: Type, shape: tuple[int, ...]) -> _Member:
        part = self.of(kind)
        return _Member([Field(name, 0, shape, part=part)], part.size * prod(shape), part.align, part.block_align)

    def _union(self, kind: Union) -> _Member:
        members = list(self._members(kind.arms))
        fields = [field for member in members for field in member.fields]
        for field in fields:
            field.union = kind
        align = max(member.align for member in members)
        size = aligned(max(member.size for member in members), align)
        return _Member(fields, size, align, max(member.block_align for member in members))

    def _pointer(self, name: str, pointers: tuple[Pointer, ...]) -> _Member:
        field = Field(name, arms=tuple(Arm(pointer, self) for pointer in pointers))
        if not field.is_trailing:
            return _Member([field], self.pointer_size, self.pointer_size, NARROW_POINTER)
        elements = [arm.element for arm in field.arms]
        return _Member([field], 0, max(e.align for e in elements), max(e.block_align for e in elements))


def _copy(field: Field) -> Field:
    return replace(field, arms=tuple(Arm(arm.pointer, arm.layouts) for arm in field.arms))


def _load_order(declared: Struct, fields: dict[str, Field]) -> list[Field]:
    first = [name for name, field in fields.items() if field.is_trailing] + list(declared.first)
    order = first + [name for name, field in fields.items() if field.has_pointers and name not in first]
    for anchor, *followers in declared.sequences:
        order = [name for name in order if name not in followers]
        cut = order.index(anchor) + 1
        order[cut:cut] = followers
    return [fields[name] for name in order]
