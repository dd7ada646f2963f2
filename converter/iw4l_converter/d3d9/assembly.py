"""Shader assembly text, both ways.

The syntax is Direct3D's, with one addition that fills the constant table:

    vs_3_0
    name worldMatrix, c4, 4    // four registers from c4
    dcl_position v0
    dp4_sat r0.x, -v0_abs, c4[a0.x].wzyx
"""

import re
import struct
from functools import lru_cache

from iw4l_cache.errors import DataError
from iw4l_converter.d3d9.bytecode import CACHED, read_program, write_program
from iw4l_converter.d3d9.constant_table import NamedRegisters, RegisterSet, read_constant_table, write_constant_table
from iw4l_converter.d3d9.instructions import (
    COMPONENTS,
    CONTROLS,
    OPCODES,
    REGISTER_NAMES,
    TEXTURE_TYPES,
    USAGES,
    Destination,
    Instruction,
    Modifier,
    Program,
    Register,
    Source,
    Version,
    selection_text,
)

_SET_LETTERS = "bics"  # By RegisterSet.
_DEFINITION_FORMATS = {"def": "<4f", "defi": "<4i", "defb": "<I"}
_MODIFIER_FORMS = {
    Modifier.NONE: ("", ""),
    Modifier.NEGATE: ("-", ""),
    Modifier.ABSOLUTE: ("", "_abs"),
    Modifier.NEGATE_ABSOLUTE: ("-", "_abs"),
    Modifier.NOT: ("!", ""),
}
_MODIFIERS = {form: modifier for modifier, form in _MODIFIER_FORMS.items()}
_REGISTERS = {
    name: Register(bank, number) for bank, names in REGISTER_NAMES.items() for number, name in enumerate(names)
}
_MNEMONICS = {name: (opcode, 0) for name, opcode in OPCODES.items()} | {
    mnemonic: (OPCODES[name], control) for name, controls in CONTROLS.items() for control, mnemonic in controls.items()
}
_VERSION = re.compile(r"([vp])s_([23])_([0x])")
_LINE = re.compile(r"(?:\((\S+)\) +)?(\w+?)(_sat)?(_pp)?(_centroid)?(?: +(.*))?")
_OPERAND = re.compile(r"([-!]?)([A-Za-z]+\d*)(_abs)?(?:\[(.+)\])?(?:\.([xyzw]{1,4}))?")
_DECLARATION = re.compile(rf"dcl(?:_({'|'.join(TEXTURE_TYPES.values())})|_({'|'.join(USAGES)})(\d*))?")


def assemble(text: str) -> bytes:
    lines = [line for raw in text.splitlines() if (line := raw.partition("//")[0].strip())]
    header = _VERSION.fullmatch(lines[0]) if lines else None
    if header is None:
        raise DataError("shader assembly must open with a version, such as ps_3_0")
    version = Version(header[1] == "p", int(header[2]), int(header[3] == "x"))
    names, instructions = [], []
    for line in lines[1:]:
        try:
            if line.startswith("name "):
                names.append(_parse_name(line))
            else:
                instructions.append(_parse_instruction(line))
        except (LookupError, ValueError, OverflowError, struct.error):
            raise DataError(f"cannot assemble '{line}'") from None
    bytecode = write_program(Program(version, instructions, write_constant_table(version, names)))
    read_program(bytecode)  # The reader knows which operands an instruction takes.
    return bytecode


def _groups(pattern: re.Pattern[str], text: str) -> tuple[str, ...]:
    match = pattern.fullmatch(text)
    if match is None:
        raise ValueError(text)
    return match.groups("")


def _parse_name(line: str) -> NamedRegisters:
    name, register, *count = (part.strip() for part in line.removeprefix("name ").split(","))
    first = _REGISTERS[register].number
    registers = range(first, first + (int(count[0]) if count else 1))
    return NamedRegisters(name, RegisterSet(_SET_LETTERS.index(register[0])), registers)


@lru_cache(CACHED)
def _parse_instruction(line: str) -> Instruction:
    predicate, mnemonic, saturate, partial, centroid, rest = _groups(_LINE, line)
    operands = [operand.strip() for operand in rest.split(",")] if rest else []
    declares = ""
    if mnemonic.startswith("dcl"):
        texture, usage, number = _groups(_DECLARATION, mnemonic)
        mnemonic, declares = "dcl", texture or (usage and f"{usage}{number or 0}")
    opcode, control = _MNEMONICS[mnemonic]
    destination = None
    if opcode.operands[:1] in tuple("dapkDFIB"):
        _, name, _, index, mask = _groups(_OPERAND, operands.pop(0))
        flags = bool(saturate), bool(partial), bool(centroid)
        destination = Destination(_REGISTERS[name], mask or COMPONENTS, *flags, _parse_optional(index))
    if opcode.name in _DEFINITION_FORMATS:
        values = map(float if opcode.name == "def" else int, operands)
        packed = struct.pack(_DEFINITION_FORMATS[opcode.name], *values)
        return Instruction(opcode, 0, destination, words=struct.unpack(f"<{len(operands)}I", packed))
    sources = tuple(map(_parse_source, operands))
    return Instruction(opcode, control, destination, sources, _parse_optional(predicate), declares)


def _parse_source(text: str) -> Source:
    sign, name, absolute, index, swizzle = _groups(_OPERAND, text)
    swizzle = swizzle.ljust(4, swizzle[-1]) if swizzle else COMPONENTS
    return Source(_REGISTERS[name], swizzle, _MODIFIERS[sign, absolute], _parse_optional(index))


def _parse_optional(text: str) -> Source | None:
    return _parse_source(text) if text else None


def disassemble(bytecode: bytes) -> str:
    program = read_program(bytecode)
    names = [
        f"name {name}, {_SET_LETTERS[register_set]}{registers.start}, {len(registers)}"
        for name, register_set, registers in read_constant_table(program.constant_table)
    ]
    return "\n".join([str(program.version), *names, *map(_instruction_text, program.instructions), ""])


def _instruction_text(instruction: Instruction) -> str:
    head = instruction.mnemonic + (f"_{instruction.declares}" if instruction.declares else "")
    operands = []
    if target := instruction.destination:
        head += "_sat" * target.saturate + "_pp" * target.partial_precision + "_centroid" * target.centroid
        operands.append(f"{target.register}{_index_text(target.index)}{selection_text(target.mask)}")
    if instruction.words:
        packed = struct.pack(f"<{len(instruction.words)}I", *instruction.words)
        values = struct.unpack(_DEFINITION_FORMATS[instruction.opcode.name], packed)
        operands += [f"{value:.9g}" if isinstance(value, float) else str(value) for value in values]
    operands += map(_source_text, instruction.sources)
    predicate = f"({_source_text(instruction.predicate)}) " if instruction.predicate else ""
    return f"{predicate}{head} {', '.join(operands)}".rstrip()


def _source_text(source: Source) -> str:
    sign, absolute = _MODIFIER_FORMS[source.modifier]
    swizzle = source.swizzle.rstrip(source.swizzle[-1]) + source.swizzle[-1]
    return f"{sign}{source.register}{absolute}{_index_text(source.index)}{selection_text(swizzle)}"


def _index_text(index: Source | None) -> str:
    return f"[{_source_text(index)}]" if index else ""
