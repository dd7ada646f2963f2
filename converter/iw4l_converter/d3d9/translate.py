"""Shader bytecode to a cache record, whose GLSL `iw4l_cache.glsl` completes."""

import struct
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from iw4l_cache.errors import DataError
from iw4l_cache.record import require
from iw4l_cache.records.shader import PixelShader, SamplerKind, Shader, VertexShader
from iw4l_converter.d3d9.bytecode import CACHED, read_program
from iw4l_converter.d3d9.constant_table import RegisterSet, read_constant_table
from iw4l_converter.d3d9.flow import MAIN, routines
from iw4l_converter.d3d9.gradients import take_gradients_early
from iw4l_converter.d3d9.instructions import (
    REGISTER_NAMES,
    Bank,
    Destination,
    Instruction,
    Program,
    Register,
    selection_text,
)
from iw4l_converter.d3d9.statements import HELPERS, statement

_SAMPLER_KINDS = {"2d": SamplerKind.FLAT, "cube": SamplerKind.CUBE, "volume": SamplerKind.VOLUME}
# How registers start. No game sets integer or boolean constants, so those that lack a definition are zero.
_VARIABLES = {
    Bank.ADDRESS: "ivec4 {} = ivec4(0);",
    Bank.LOOP_COUNTER: "int {} = 0;",
    Bank.PREDICATE: "bvec4 {} = bvec4(false);",
    Bank.INTEGER: "const ivec4 {} = ivec4(0);",
    Bank.BOOLEAN: "const bool {} = false;",
}
_NOT_VARIABLES = (Bank.CONSTANT, Bank.SAMPLER, Bank.LABEL)
_PIXEL_INPUTS = {"vPos": "vPos.xy = gl_FragCoord.xy - 0.5;", "vFace": "vFace = vec4(gl_FrontFacing ? 1.0 : -1.0);"}
# The semantics of registers that no declaration gives one.
_IMPLIED_SEMANTICS = {
    Bank.INPUT: "color",
    Bank.TEXCOORD_INPUT: "texcoord",
    Bank.TEXCOORD_OUTPUT: "texcoord",
    Bank.COLOR_VARYING: "color",
    Bank.COLOR_OUTPUT: "color",
}
_RASTER_SEMANTICS = ("position0", "fog0", "psize0")


def translate(name: str, bytecode: bytes) -> Shader:
    """Raises DataError for anything that would not compile."""
    program = read_program(bytecode)
    shader = _Translation(program)
    return (PixelShader if program.version.pixel else VertexShader)(
        name=name,
        bytecode=np.frombuffer(bytecode, np.uint8),
        glsl=shader.text(),
        constants=shader.numbers(Bank.CONSTANT),
        samplers={number: shader.samplers[number] for number in shader.numbers(Bank.SAMPLER)},
        inputs=_semantics(shader.inputs),
        outputs=_semantics(shader.outputs),
        centroid_inputs=_semantics(filter(_at_centroid, shader.inputs if program.version.pixel else ())),
    )


def _at_centroid(pair: tuple[str, Destination]) -> bool:
    """Direct3D samples colours there without being asked."""
    return pair[1].centroid or pair[0].startswith("color")


def _semantics(pairs: Iterable[tuple[str, Destination]]) -> tuple[str, ...]:
    return tuple(sorted({semantic for semantic, _ in pairs}))


class _Translation:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.samplers: dict[int, SamplerKind] = {}
        self.inputs: list[tuple[str, Destination]] = []
        self.outputs: list[tuple[str, Destination]] = []
        self.definitions: dict[Register, tuple[int, ...]] = {}
        self.registers: set[Register] = set()
        self.indexed: set[Bank] = set()
        code = self._read_declarations()
        counts = {n: words[0] for (bank, n), words in self.definitions.items() if bank is Bank.INTEGER}
        bodies = routines(code, counts)
        take_gradients_early(bodies)
        self.functions = [self._function(label, body) for label, body in bodies.items()]
        self.accessors = [self._accessor(bank) for bank in sorted(self.indexed)]
        self.outputs += self._implied_outputs()
        self.registers.update(operand.register for _, operand in self.inputs + self.outputs)

    def numbers(self, bank: Bank) -> tuple[int, ...]:
        """The registers of a bank that the shader uses and does not define."""
        return tuple(sorted(n for kind, n in self.registers - self.definitions.keys() if kind is bank))

    def text(self) -> str:
        code = "\n".join(self.functions)
        helpers: list[str] = []
        for name, helper in reversed(HELPERS.items()):
            if name in code or any(name in caller for caller in helpers):
                helpers.insert(0, helper)
        kills = "d3d_killed" in code
        lines = [*self._variables(), *["bool d3d_killed = false;"] * kills, *helpers, *self.accessors, code]
        lines += ["void shade() {", *self._entry(), "d3d_main();", *["if (d3d_killed) discard;"] * kills]
        return "\n".join([*lines, *self._exit(), "}\n"])

    def _read_declarations(self) -> list[Instruction]:
        """Take in declarations and definitions, and return the rest."""
        code = []
        for instruction in self.program.instructions:
            operand = instruction.destination
            if operand and instruction.words:
                self.definitions[operand.register] = instruction.words
            elif operand and instruction.opcode.name == "dcl":
                self._declare(operand, instruction.declares)
            else:
                code.append(instruction)
        return code

    def _declare(self, operand: Destination, declares: str) -> None:
        bank, number = operand.register
        if bank is Bank.SAMPLER:
            self.samplers[number] = _SAMPLER_KINDS[declares]
        elif bank is Bank.OUTPUT:
            self.outputs.append((declares, operand))
        elif bank is not Bank.PIXEL_INPUT:
            self.inputs.append((declares or f"{_IMPLIED_SEMANTICS[bank]}{number}", operand))

    def _function(self, label: int, body: list[Instruction]) -> str:
        lines = [f"void d3d_{'main' if label == MAIN else f'l{label}'}() {{"]
        for instruction in body:
            samples = "s" in instruction.opcode.operands
            text, registers, indexed = statement(instruction, self._coordinates(instruction) if samples else "")
            lines.append(text)
            self.registers |= registers
            self.indexed |= indexed
        return "\n".join([*lines, "}"])

    def _coordinates(self, instruction: Instruction) -> str:
        sampler = instruction.sources[1].register
        if sampler.number not in self.samplers:
            raise DataError(f"the shader samples {sampler}, which it does not declare")
        return "xy" if self.samplers[sampler.number] is SamplerKind.FLAT else "xyz"

    def _accessor(self, bank: Bank) -> str:
        """Functions that reach a bank by number. What lies out of reach reads as zero."""
        if bank is Bank.CONSTANT:
            reach = self._meaningful_constants()
        else:
            reach = {operand.register for _, operand in self.inputs + self.outputs}
        registers = sorted(register for register in reach if register.bank is bank)
        require(registers, "the shader indexes registers that it does not declare")
        self.registers.update(registers)
        reads = "".join(f"case {register.number}: return {register};\n" for register in registers)
        letter = REGISTER_NAMES[bank][0][0]
        text = f"vec4 d3d_read_{letter}(int n) {{\nswitch (n) {{\n{reads}}}\nreturn vec4(0.0);\n}}"
        if bank is Bank.OUTPUT:
            writes = "".join(f"if (n == {register.number}) {register} = value;\n" for register in registers)
            text += f"\nvoid d3d_write_o(int n, vec4 value) {{\n{writes}}}"
        return text

    def _meaningful_constants(self) -> set[Register]:
        """Those that the shader defines or its table names. An index may leave the array that its base lies in."""
        every = range(len(REGISTER_NAMES[Bank.CONSTANT]))
        table = read_constant_table(self.program.constant_table)
        named = [entry.registers for entry in table if entry.register_set is RegisterSet.FLOAT]
        numbers = (n for n in every if not table or any(n in registers for registers in named))
        return {*self.definitions, *(Register(Bank.CONSTANT, n) for n in numbers)}

    def _implied_outputs(self) -> Iterable[tuple[str, Destination]]:
        for register in sorted(self.registers):
            bank, number = register
            if bank is Bank.RASTER_OUTPUT:
                yield _RASTER_SEMANTICS[number], Destination(register)
            elif bank in (Bank.TEXCOORD_OUTPUT, Bank.COLOR_VARYING, Bank.COLOR_OUTPUT):
                clamped = bank is Bank.COLOR_VARYING
                yield f"{_IMPLIED_SEMANTICS[bank]}{number}", Destination(register, saturate=clamped)

    def _variables(self) -> Iterable[str]:
        for register in sorted(self.registers):
            if register in self.definitions:
                yield _definition(register, self.definitions[register])
            elif register.bank not in _NOT_VARIABLES:
                yield _VARIABLES.get(register.bank, "vec4 {} = vec4(0.0);").format(register)

    def _entry(self) -> Iterable[str]:
        for semantic, operand in self.inputs:
            yield _copy(str(operand.register), f"in_{semantic}", operand)
        for number in self.numbers(Bank.PIXEL_INPUT):
            yield _PIXEL_INPUTS[REGISTER_NAMES[Bank.PIXEL_INPUT][number]]

    def _exit(self) -> Iterable[str]:
        for semantic, operand in self.outputs:
            yield _copy(f"out_{semantic}", str(operand.register), operand)
        if Register(Bank.DEPTH_OUTPUT, 0) in self.registers:
            yield "gl_FragDepth = oDepth.x;"


def _copy(target: str, source: str, operand: Destination) -> str:
    mask = selection_text(operand.mask)
    value = f"clamp({source}{mask}, 0.0, 1.0)" if operand.saturate else source + mask
    return f"{target}{mask} = {value};"


@lru_cache(CACHED)
def _definition(register: Register, words: tuple[int, ...]) -> str:
    if register.bank is Bank.BOOLEAN:
        return f"const bool {register} = {'true' if words[0] else 'false'};"
    packed = struct.pack("<4I", *words)
    if register.bank is Bank.INTEGER:
        return f"const ivec4 {register} = ivec4{struct.unpack('<4i', packed)};"
    values = np.nan_to_num(np.frombuffer(packed, "<f4"))  # GLSL has no literal for an infinity.
    return f"const vec4 {register} = vec4({', '.join(f'{value:.9g}' for value in values.tolist())});"
