"""Direct3D 9 shader bytecode: a version, then instructions and comments in 32-bit tokens, then an end."""

import struct
from collections.abc import Iterator
from functools import cache, lru_cache

from iw4l_cache.errors import DataError
from iw4l_cache.record import require
from iw4l_converter.d3d9.instructions import (
    COMPONENTS,
    CONTROLS,
    DEFINITION_WORDS,
    MATRIX_SHAPES,
    OPCODES,
    PIXEL_ONLY,
    REGISTER_NAMES,
    TEXTURE_TYPES,
    USAGES,
    Bank,
    Destination,
    Instruction,
    Modifier,
    Opcode,
    Program,
    Register,
    Source,
    Version,
)

MAX_TOKENS = 1 << 16  # A zone states a shader's length in 16 bits.
CACHED = 1 << 16  # Compiled shaders share most of their instructions and nearly all of their operands.

_VERTEX, _PIXEL = 0xFFFE, 0xFFFF
_COMMENT, _END = 0xFFFE, 0xFFFF
_CONSTANT_TABLE = int.from_bytes(b"CTAB", "little")
_PARAMETER, _PREDICATED, _RELATIVE = 1 << 31, 1 << 28, 1 << 13
_SATURATE, _PARTIAL_PRECISION, _CENTROID = 1 << 20, 1 << 21, 1 << 22
_BY_NUMBER = {opcode.number: opcode for opcode in OPCODES.values()}
_MODIFIERS = {modifier.value: modifier for modifier in Modifier}


def read_program(bytecode: bytes) -> Program:
    """Check each instruction by itself. `flow` and `translate` check how they fit together."""
    require(len(bytecode) % 4 == 0 and bytecode, "the shader is not a whole number of tokens")
    require(len(bytecode) <= 4 * MAX_TOKENS, f"the shader is longer than {MAX_TOKENS:,} tokens")
    tokens = struct.unpack(f"<{len(bytecode) // 4}I", bytecode)
    version = _read_version(tokens[0])
    instructions: list[Instruction] = []
    table, position = b"", 1
    while position < len(tokens):
        token = tokens[position]
        if token == _END:
            return Program(version, instructions, table)
        if token & 0xFFFF == _COMMENT:
            end = position + 1 + (token >> 16 & 0x7FFF)
            if tokens[position + 1 : end][:1] == (_CONSTANT_TABLE,):
                table = bytecode[4 * position + 8 : 4 * end]
        else:
            end = position + 1 + (token >> 24 & 15)
            try:
                instructions.append(_read_instruction(version, tokens[position:end]))
            except DataError as error:
                raise DataError(f"the shader's instruction at token {position} {error}") from None
        position = end
    raise DataError("the shader stops before its end token")


def _read_version(token: int) -> Version:
    require(token >> 16 in (_VERTEX, _PIXEL), "this is not Direct3D 9 shader bytecode")
    version = Version(token >> 16 == _PIXEL, token >> 8 & 0xFF, token & 0xFF)
    known = version[1:] in ((2, 0), (2, 1), (3, 0))
    require(known, f"it is of Shader Model {version.major}.{version.minor}; only 2 and 3 are read")
    return version


def _operand_letters(opcode: Opcode, version: Version) -> str:
    # Shader Model 2 passes sincos the terms of its series.
    return "dfff" if opcode.name == "sincos" and version.major == 2 else opcode.operands


@cache
def _banks(version: Version) -> dict[str, dict[int, Bank]]:
    """The registers that each letter of `Opcode.operands` may name, by their number in bytecode."""
    if version.pixel:
        inputs = [Bank.INPUT, Bank.PIXEL_INPUT if version.major == 3 else Bank.TEXCOORD_INPUT]
        outputs = [Bank.COLOR_OUTPUT, Bank.DEPTH_OUTPUT]
    else:
        inputs = [Bank.INPUT]
        old_outputs = [Bank.RASTER_OUTPUT, Bank.COLOR_VARYING, Bank.TEXCOORD_OUTPUT]
        outputs = [Bank.OUTPUT] if version.major == 3 else old_outputs
    address = [] if version.pixel else [Bank.ADDRESS]
    allowed = {
        "d": [Bank.TEMPORARY, *outputs],
        "a": address,
        "p": [Bank.PREDICATE],
        "k": [Bank.TEMPORARY, *inputs],
        "f": [Bank.TEMPORARY, Bank.CONSTANT, *inputs],
        "s": [Bank.SAMPLER],
        "i": [Bank.INTEGER],
        "b": [Bank.BOOLEAN, Bank.PREDICATE],
        "c": [Bank.LOOP_COUNTER],
        "l": [Bank.LABEL],
        "D": [Bank.SAMPLER, *inputs, *({Bank.OUTPUT} & set(outputs))],
        "F": [Bank.CONSTANT],
        "I": [Bank.INTEGER],
        "B": [Bank.BOOLEAN],
        "index": [Bank.LOOP_COUNTER, *address],
    }
    return {letter: {bank % 32: bank for bank in banks} for letter, banks in allowed.items()}


@lru_cache(CACHED)
def _read_instruction(version: Version, tokens: tuple[int, ...]) -> Instruction:
    opcode = _BY_NUMBER.get(tokens[0] & 0xFFFF)
    if opcode is None or (opcode.name in PIXEL_ONLY and not version.pixel):
        raise DataError(f"has the opcode {tokens[0] & 0xFFFF}, which {version} lacks")
    control = tokens[0] >> 16 & 0xFF
    require(control in CONTROLS.get(opcode.name, (0,)), "has an unknown comparison or sampling mode")
    rest = iter(tokens[1:])
    try:
        instruction = _read_operands(version, opcode, control, bool(tokens[0] & _PREDICATED), rest)
    except StopIteration:
        raise DataError(f"({opcode.name}) has too few operands") from None
    require(next(rest, None) is None, "has too many operands")
    return instruction


def _read_operands(
    version: Version, opcode: Opcode, control: int, predicated: bool, tokens: Iterator[int]
) -> Instruction:
    letters = _operand_letters(opcode, version)
    usage = next(tokens) if opcode.name == "dcl" else 0
    destination = predicate = None
    if letters and letters[0] in "dapkDFIB":
        token = next(tokens)
        destination = _destination(version, letters[0], token, next(tokens) if token & _RELATIVE else None)
        if opcode.name == "dcl":
            return Instruction(opcode, 0, destination, declares=_declared(version, destination, usage))
        if opcode.name in DEFINITION_WORDS:
            words = [next(tokens) for _ in range(DEFINITION_WORDS[opcode.name])]
            return Instruction(opcode, 0, destination, words=tuple(words))
        letters = letters[1:]
    if predicated:  # Its token follows the destination, though the driver documentation puts it last.
        require(destination, "is predicated, but writes nothing")
        predicate = _source(version, "p", next(tokens), None)
    sources = []
    for letter in letters:
        token = next(tokens)
        sources.append(_source(version, letter, token, next(tokens) if token & _RELATIVE else None))
    if opcode.name in MATRIX_SHAPES:
        bank, first = sources[1].register
        fits = first + MATRIX_SHAPES[opcode.name][1] <= len(REGISTER_NAMES[bank])
        require(fits, "reads a matrix past the last register")
    return Instruction(opcode, control, destination, tuple(sources), predicate)


def _declared(version: Version, destination: Destination, token: int) -> str:
    bank = destination.register.bank
    if bank is Bank.SAMPLER:
        require(token >> 27 & 15 in TEXTURE_TYPES, "declares an unknown kind of texture")
        return TEXTURE_TYPES[token >> 27 & 15]
    if bank is Bank.PIXEL_INPUT or (version.pixel and version.major == 2):
        return ""
    require(token & 31 < len(USAGES), "declares an unknown semantic")
    return f"{USAGES[token & 31]}{token >> 16 & 15}"


def _register(version: Version, letter: str, token: int) -> Register:
    bank = _banks(version)[letter].get(token >> 28 & 7 | token >> 8 & 0x18)
    if bank is None or not token & _PARAMETER:
        raise DataError("has the wrong kind of register for an operand")
    require(token & 0x7FF < len(REGISTER_NAMES[bank]), "names a register that does not exist")
    return Register(bank, token & 0x7FF)


def _index(version: Version, letter: str, register: Register, token: int | None) -> Source | None:
    if token is None:
        return None
    indexable = letter in "df" and register.bank in (Bank.CONSTANT, Bank.INPUT, Bank.OUTPUT)
    require(indexable, "indexes a register that cannot be indexed")
    return Source(_register(version, "index", token), COMPONENTS[token >> 16 & 3] * 4)


@lru_cache(CACHED)
def _source(version: Version, letter: str, token: int, index: int | None) -> Source:
    register = _register(version, letter, token)
    swizzle = "".join(COMPONENTS[token >> shift & 3] for shift in (16, 18, 20, 22))
    modifier = _MODIFIERS.get(token >> 24 & 15)
    if modifier is None or (modifier and letter not in ("bp" if modifier is Modifier.NOT else "f")):
        raise DataError("has a source modifier that does not fit its operand")
    return Source(register, swizzle, modifier, _index(version, letter, register, index))


@lru_cache(CACHED)
def _destination(version: Version, letter: str, token: int, index: int | None) -> Destination:
    register = _register(version, letter, token)
    mask = "".join(name for bit, name in enumerate(COMPONENTS, 16) if token >> bit & 1)
    require(mask, "has an empty write mask")
    require(not token >> 24 & 15, "shifts its result, as only Shader Model 1 may")
    flags = bool(token & _SATURATE), bool(token & _PARTIAL_PRECISION), bool(token & _CENTROID)
    return Destination(register, mask, *flags, _index(version, letter, register, index))


def write_program(program: Program) -> bytes:
    pixel, major, minor = program.version
    tokens = [(_PIXEL if pixel else _VERTEX) << 16 | major << 8 | minor]
    if program.constant_table:
        table = program.constant_table + bytes(-len(program.constant_table) % 4)
        words = struct.unpack(f"<{len(table) // 4}I", table)
        tokens += [len(words) + 1 << 16 | _COMMENT, _CONSTANT_TABLE, *words]
    for instruction in program.instructions:
        tokens += _instruction_tokens(instruction)
    return struct.pack(f"<{len(tokens) + 1}I", *tokens, _END)


@lru_cache(CACHED)
def _instruction_tokens(instruction: Instruction) -> list[int]:
    tokens = [_usage_token(instruction.declares)] if instruction.opcode.name == "dcl" else []
    for operand in (instruction.destination, instruction.predicate, *instruction.sources):
        tokens += _operand_tokens(operand) if operand else []
    tokens += instruction.words
    head = instruction.opcode.number | instruction.control << 16 | len(tokens) << 24
    return [head | (_PREDICATED if instruction.predicate else 0), *tokens]


def _usage_token(declares: str) -> int:
    for number, name in TEXTURE_TYPES.items():
        if name == declares:
            return _PARAMETER | number << 27
    usage = declares.rstrip("0123456789")
    return _PARAMETER | (USAGES.index(usage) | int(declares[len(usage) :]) << 16 if declares else 0)


def _operand_tokens(operand: Source | Destination) -> list[int]:
    bank, number = operand.register
    token = _PARAMETER | (bank & 7) << 28 | (bank & 0x18) << 8 | number
    if isinstance(operand, Source):
        token |= operand.modifier << 24
        token |= sum(COMPONENTS.index(name) << 16 + 2 * place for place, name in enumerate(operand.swizzle))
    else:
        token |= sum(1 << 16 + COMPONENTS.index(name) for name in operand.mask)
        token |= operand.saturate * _SATURATE | operand.centroid * _CENTROID
        token |= operand.partial_precision * _PARTIAL_PRECISION
    return [token | _RELATIVE, *_operand_tokens(operand.index)] if operand.index else [token]
