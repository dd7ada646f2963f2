"""Compiles a schema to the table of steps that the walker interprets."""

from math import prod

import numpy as np

from iw4l_converter.fastfile import tables
from iw4l_converter.fastfile.expressions import Assembler, reading
from iw4l_converter.fastfile.layout import Arm, Field, Layout, Layouts
from iw4l_converter.fastfile.notation import RUNTIME, TEMP, Pointer, Schema, address, array, string, struct, u32

# A stream opens with its own size and that of its images elsewhere, then a size for each block.
SIZE_WORDS = 2
Entry = struct(type=u32, _asset=address)
# What follows those sizes.
Contents = struct(
    script_string_count=u32,
    script_strings=array(string, "script_string_count"),
    entry_count=u32,
    entries=array(Entry, "entry_count"),
)

Step = dict[str, int]


class Program:
    """Steps for every struct that a zone of this schema and width can reach. The first are those of `Contents`."""

    def __init__(self, schema: Schema, pointer_bits: int) -> None:
        self.schema = schema
        self.layouts = Layouts(schema, pointer_bits)
        self.contents = self.layouts.of(Contents)
        self.type_names = list(self.layouts.asset_types)
        self.origins: list[tuple[Field, Arm | None] | None] = []  # Where each step comes from.
        self._steps: list[Step] = []
        self._targets: list[tuple[Step, Layout]] = []
        self._first_steps: dict[Layout, int] = {}
        self._assembler = Assembler()

        self._add_layout(self.contents)
        self._add_entry(self.layouts.of(Entry))
        for step, layout in self._targets:  # Grows as it is read.
            if layout not in self._first_steps:
                self._add_layout(layout)
            step.update(element=self._first_steps[layout], size=layout.size)

        columns = tables.STEP.names or ()
        self.steps = np.array([tuple(step.get(name, 0) for name in columns) for step in self._steps], tables.STEP)
        self.code = np.array(self._assembler.code, tables.INSTRUCTION)
        self.outer = self._outer_table()
        self.arms = [origin[1] if origin else None for origin in self.origins]
        self.step_of = {arm: number for number, arm in enumerate(self.arms) if arm}

    def _outer_table(self) -> np.ndarray:
        table = np.zeros((len(self._assembler.outer_names), len(self._steps)), tables.INSTRUCTION)
        for name, row in self._assembler.outer_names.items():
            for layout, first_step in self._first_steps.items():
                if name in layout.fields:
                    table[row, first_step] = reading(layout.fields[name])
        return table

    def _emit(self, origin: tuple[Field, Arm | None] | None, **columns: int) -> Step:
        step = {"asset_type": -1, "next": len(self._steps) + 1} | columns
        self._steps.append(step)
        self.origins.append(origin)
        return step

    def _add_layout(self, layout: Layout) -> None:
        self._first_steps[layout] = len(self._steps)
        choices: dict[object, list[Step]] = {}
        for field in layout.steps:
            arms = [self._add_arm(layout, field, arm) for arm in field.arms]
            steps = arms or [self._add_part(layout, field)]
            choice = choices.setdefault(field.union or field, [])
            choice += steps
            for step in choice:
                step["next"] = len(self._steps)
        self._emit(None, kind=tables.END)

    def _add_part(self, layout: Layout, field: Field) -> Step:
        assert field.part
        count = self._assembler.add(str(prod(field.shape)), layout)
        when = self._assembler.add(field.when, layout)
        step = self._emit((field, None), kind=tables.ENTER, offset=field.offset, count=count, when=when)
        self._targets.append((step, field.part))
        return step

    def _add_arm(self, layout: Layout, field: Field, arm: Arm) -> Step:
        pointer = arm.pointer
        step = self._emit(
            (field, arm),
            kind=_kind(arm),
            offset=field.offset,
            count=self._assembler.add(pointer.count, layout),
            rows=self._assembler.add(pointer.rows, layout),
            when=self._assembler.add(pointer.when, layout),
            block=self.schema.blocks.index(pointer.block),
            align=1 if arm.is_string else arm.align,
            shared=pointer.shared,
            weighing=self._weighing(pointer),
        )
        if pointer.asset_type:
            step["asset_type"] = self.type_names.index(pointer.asset_type)
        if not arm.is_string:
            self._targets.append((step, arm.element))
        return step

    def _weighing(self, pointer: Pointer) -> int:
        if pointer.asset_type and not self.layouts.asset_types[pointer.asset_type].copied:
            return tables.WEIGHTLESS
        if pointer.unread:
            return tables.UNREAD
        return tables.WEIGHTLESS if pointer.once else tables.WEIGHED

    def _add_entry(self, entry: Layout) -> None:
        """An entry of the asset list jumps, by its type, to a step for that type."""
        self._first_steps[entry] = len(self._steps)
        slot = entry.fields["_asset"]
        type_count = max(self.schema.asset_types) + 1
        end = len(self._steps) + type_count + 1
        self._emit(None, kind=tables.SELECT, count=self._assembler.add("type", entry), size=type_count)
        for number in range(type_count):
            kind = self.schema.asset_types.get(number)
            if kind and kind.struct:
                self._add_arm(entry, slot, self.layouts.asset_arm(kind.name))["next"] = end
            else:
                self._emit(None, kind=tables.SKIP if kind else tables.UNKNOWN, size=number, next=end)
        self._emit(None, kind=tables.END)


def _kind(arm: Arm) -> int:
    if arm.is_string:
        return tables.STRING
    if arm.pointer.trailing:
        return tables.TRAILING
    if arm.pointer.block.endswith(RUNTIME):
        return tables.RESERVE
    return tables.ALIASED if arm.pointer.block == TEMP else tables.DATA
