"""One instruction as one GLSL statement. Registers are variables that keep their names."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from iw4l_cache.record import require
from iw4l_converter.d3d9.bytecode import CACHED
from iw4l_converter.d3d9.instructions import (
    COMPONENTS,
    MATRIX_SHAPES,
    Bank,
    Destination,
    Instruction,
    Modifier,
    Register,
    Source,
    selection_text,
)

# Direct3D 9 hardware makes 0 x infinity zero, and shaders lean on it. Guarding each product would be dear,
# so the few instructions that give infinities give the largest float instead, as the specification's own code does.
# GLSL leaves log2 and inversesqrt of zero undefined, and a driver may take a denormal for zero.
_LARGEST, _IS_ZERO = "3.402823e38", "abs(x) < 1.1754944e-38"
HELPERS = {
    "d3d_rcp": f"float d3d_rcp(float x) {{ return {_IS_ZERO} ? {_LARGEST} : 1.0 / x; }}",
    "d3d_rsq": f"float d3d_rsq(float x) {{ return {_IS_ZERO} ? {_LARGEST} : inversesqrt(abs(x)); }}",
    "d3d_exp": f"float d3d_exp(float x) {{ return min(exp2(x), {_LARGEST}); }}",
    "d3d_log": f"float d3d_log(float x) {{ return {_IS_ZERO} ? -{_LARGEST} : log2(abs(x)); }}",
    "d3d_pow": "float d3d_pow(float x, float y) { return d3d_exp(y * d3d_log(x)); }",
    "d3d_nrm": "vec4 d3d_nrm(vec4 v) { return v * d3d_rsq(dot(v.xyz, v.xyz)); }",
    "d3d_lit": "vec4 d3d_lit(vec4 v) { return vec4(1.0, max(v.x, 0.0), "
    "v.x > 0.0 && v.y > 0.0 ? d3d_pow(v.y, clamp(v.w, -127.9961, 127.9961)) : 0.0, 1.0); }",
    # These get the whole coordinate, so that a renderer can overload them for shadow maps that compare depth.
    "d3d_texldl": "vec4 d3d_texldl(sampler2D s, vec4 at) { return textureLod(s, at.xy, at.w); }",
    "d3d_texldp": "vec4 d3d_texldp(sampler2D s, vec4 at) { return textureProj(s, at); }",
}

# Each source is cut to the components of the write mask.
_BY_COMPONENT = {
    "mov": "{0}",
    "add": "{0} + {1}",
    "sub": "{0} - {1}",
    "mul": "{0} * {1}",
    "mad": "{0} * {1} + {2}",
    "lrp": "{0} * ({1} - {2}) + {2}",
    "min": "min({0}, {1})",
    "max": "max({0}, {1})",
    "frc": "fract({0})",
    "abs": "abs({0})",
    "sgn": "sign({0})",
    "dsx": "dFdx({0})",
    "dsy": "dFdy({0})",
    "mova": "{int}(sign({0}) * floor(abs({0}) + 0.5))",
}
# One number for every written component, and the components that it takes of each source.
_SCALAR = {
    "rcp": ("d3d_rcp({0})", "w"),
    "rsq": ("d3d_rsq({0})", "w"),
    "exp": ("d3d_exp({0})", "w"),
    "expp": ("d3d_exp({0})", "w"),
    "log": ("d3d_log({0})", "w"),
    "logp": ("d3d_log({0})", "w"),
    "pow": ("d3d_pow({0}, {1})", "w", "w"),
    "dp3": ("dot({0}, {1})", "xyz", "xyz"),
    "dp4": ("dot({0}, {1})", "xyzw", "xyzw"),
    "dp2add": ("dot({0}, {1}) + {2}", "xy", "xy", "w"),
}
# Four numbers, of which the write mask keeps some.
_VECTOR = {
    "nrm": ("d3d_nrm({0})", "xyzw"),
    "lit": ("d3d_lit({0})", "xyzw"),
    "crs": ("vec4(cross({0}, {1}), 0.0)", "xyz", "xyz"),
    "sincos": ("vec4(cos({0}), sin({0}), 0.0, 0.0)", "w"),
}
_SAMPLING = {
    "texld": "texture({sampler}, {at})",
    "texldp": "texture({sampler}, {at} * d3d_rcp({w}))",
    "texldb": "texture({sampler}, {at}, {w})",
    "texldl": "textureLod({sampler}, {at}, {w})",
    "texldd": "textureGrad({sampler}, {at}, {0}, {1})",
}
# By an instruction's control: for numbers, and for vectors.
_COMPARISONS = {
    1: (">", "greaterThan"),
    2: ("==", "equal"),
    3: (">=", "greaterThanEqual"),
    4: ("<", "lessThan"),
    5: ("!=", "notEqual"),
    6: ("<=", "lessThanEqual"),
}
_AT_LEAST, _LESS = 3, 4
_FLOW = {
    "nop": "",
    "if": "if ({condition}) {{",
    "ifc": "if ({condition}) {{",
    "else": "}} else {{",
    "endif": "}}",
    "rep": "for (int loop_round = 0; loop_round < {0}.x; loop_round++) {{",
    "endrep": "}}",
    "loop": "{{ int loop_outer = aL; aL = {1}.y; "
    "for (int loop_round = 0; loop_round < {1}.x; loop_round++, aL += {1}.z) {{",
    "endloop": "}} aL = loop_outer; }}",
    "break": "break;",
    "breakc": "if ({condition}) break;",
    "breakp": "if ({condition}) break;",
    "call": "d3d_{0}();",
    "callnz": "if ({condition}) d3d_{0}();",
    "ret": "return;",
}
_MODIFIERS = {
    Modifier.NONE: "{}",
    Modifier.NEGATE: "-{}",
    Modifier.ABSOLUTE: "abs({})",
    Modifier.NEGATE_ABSOLUTE: "-abs({})",
    Modifier.NOT: "!{}",
}


class Statement(NamedTuple):
    text: str
    registers: frozenset[Register]  # Those that it names.
    indexed: frozenset[Bank]  # Those that it reaches into by an index.


@lru_cache(CACHED)
def statement(instruction: Instruction, coordinates: str = "") -> Statement:
    """`coordinates` are the components that address the instruction's texture, if it has one."""
    name, target, sources = instruction.opcode.name, instruction.destination, instruction.sources
    if target is None:
        text = _FLOW[name].format(*(source.register for source in sources), condition=_condition(instruction))
    elif name == "texkill":
        text = _kill(target, instruction.predicate)
    else:
        if name in MATRIX_SHAPES:
            sources = (sources[0], *_matrix_rows(sources[1], MATRIX_SHAPES[name][1]))
        value = _value(instruction, sources, target.mask, coordinates)
        text = _assignment(target, value, instruction.predicate)
    registers, indexed = set(), set()
    for operand in (target, instruction.predicate, *sources):
        if operand and operand.index:
            indexed.add(operand.register.bank)
            registers.add(operand.index.register)
        elif operand:
            registers.add(operand.register)
    return Statement(text, frozenset(registers), frozenset(indexed))


def _value(instruction: Instruction, sources: tuple[Source, ...], mask: str, coordinates: str) -> str:
    name, size = instruction.opcode.name, len(mask)
    if name in _SCALAR:
        form, *parts = _SCALAR[name]
        value = form.format(*map(_read, sources, parts))
        return value if size == 1 else f"vec{size}({value})"
    if name in _VECTOR:
        form, *parts = _VECTOR[name]
        return form.format(*map(_read, sources, parts)) + selection_text(mask)
    if name == "dst":
        y, z, w = f"{_read(sources[0], 'y')} * {_read(sources[1], 'y')}", *map(_read, sources, "zw")
        return f"vec4(1.0, {y}, {z}, {w}){selection_text(mask)}"
    if name in MATRIX_SHAPES:
        columns = COMPONENTS[: MATRIX_SHAPES[name][0]]
        rows = [f"dot({_read(sources[0], columns)}, {_read(row, columns)})" for row in sources[1:]]
        return f"vec4({', '.join([*rows, '0.0', '0.0'][:4])}){selection_text(mask)}"
    if coordinates:
        return _sample(instruction, mask, coordinates)
    values = [_read(source, mask) for source in sources]
    if name in _BY_COMPONENT:
        return _BY_COMPONENT[name].format(*values, int=_type("int", size))
    if name == "cmp":
        chosen = _compare(_AT_LEAST, size, values[0], f"{_type('float', size)}(0.0)")
        return f"mix({values[2]}, {values[1]}, {chosen})"
    if name == "setp":
        return _compare(instruction.control, size, *values)
    return f"{_type('float', size)}({_compare(_LESS if name == 'slt' else _AT_LEAST, size, *values)})"


def _sample(instruction: Instruction, mask: str, coordinates: str) -> str:
    at, sampler, *slopes = instruction.sources
    selection = selection_text(_swizzled(sampler, mask))
    if coordinates == "xy" and f"d3d_{instruction.mnemonic}" in HELPERS:
        return f"d3d_{instruction.mnemonic}({sampler.register}, {_read(at, COMPONENTS)}){selection}"
    texel = _SAMPLING[instruction.mnemonic].format(
        *(_read(slope, coordinates) for slope in slopes),
        sampler=sampler.register,
        at=_read(at, coordinates),
        w=_read(at, "w"),
    )
    return texel + selection


def _assignment(target: Destination, value: str, predicate: Source | None) -> str:
    bank, mask = target.register.bank, target.mask
    element = {Bank.ADDRESS: "int", Bank.PREDICATE: "bool"}.get(bank, "float")
    if target.saturate:
        require(element == "float", "the shader saturates something that is not a float")
        value = f"clamp({value}, 0.0, 1.0)"
    variable = "d3d_target" if target.index else str(target.register)
    if predicate is None:
        text = f"{variable}{selection_text(mask)} = {value};"
    else:
        writes = (f"if ({_read(predicate, part)}) {variable}.{part} = d3d_value.{part};" for part in mask)
        text = f"{{ {_type(element, 4)} d3d_value; d3d_value.{mask} = {value}; {' '.join(writes)} }}"
    if target.index:
        number = _number(target.register, target.index)
        return f"{{ vec4 d3d_target = d3d_read_o({number}); {text} d3d_write_o({number}, d3d_target); }}"
    return text


def _kill(tested: Destination, predicate: Source | None) -> str:
    """The discard comes last, since derivatives are undefined in OpenGL once a neighbour is gone."""
    tests = [f"{tested.register}.{part} < 0.0" for part in tested.mask]
    if predicate:
        tests = [f"{_read(predicate, part)} && {test}" for part, test in zip(tested.mask, tests, strict=True)]
    return f"d3d_killed = d3d_killed || {' || '.join(tests)};"


def _condition(instruction: Instruction) -> str:
    if instruction.control:
        return _compare(instruction.control, 1, *(_read(source, "x") for source in instruction.sources))
    return _read(instruction.sources[-1], "x") if instruction.opcode.operands.endswith("b") else ""


def _compare(control: int, size: int, *values: str) -> str:
    operator, function = _COMPARISONS[control]
    return f" {operator} ".join(values) if size == 1 else f"{function}({', '.join(values)})"


def _matrix_rows(first: Source, count: int) -> list[Source]:
    bank, number = first.register
    return [replace(first, register=Register(bank, number + row)) for row in range(count)]


@lru_cache(CACHED)
def _read(source: Source, components: str) -> str:
    text = str(source.register)
    if source.index:
        text = f"d3d_read_{text[0]}({_number(source.register, source.index)})"
    if source.register.bank not in (Bank.BOOLEAN, Bank.LOOP_COUNTER):
        text += selection_text(_swizzled(source, components))
    return _MODIFIERS[source.modifier].format(text)


def _number(base: Register, index: Source) -> str:
    return f"{base.number} + {_read(index, 'x')}"


def _swizzled(source: Source, components: str) -> str:
    return "".join(source.swizzle[COMPONENTS.index(part)] for part in components)


def _type(element: str, size: int) -> str:
    return element if size == 1 else f"{'' if element == 'float' else element[0]}vec{size}"
