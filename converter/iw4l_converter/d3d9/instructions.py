"""The instruction set of Shader Models 2 and 3."""

import re
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

COMPONENTS = "xyzw"


class Version(NamedTuple):
    pixel: bool
    major: int
    minor: int

    def __str__(self) -> str:
        return f"{'ps' if self.pixel else 'vs'}_{self.major}_{'x' if self.minor else 0}"


class Bank(IntEnum):
    """A kind of register."""

    TEMPORARY = 0
    INPUT = 1
    CONSTANT = 2
    ADDRESS = 3
    RASTER_OUTPUT = 4
    COLOR_VARYING = 5
    OUTPUT = 6
    INTEGER = 7
    COLOR_OUTPUT = 8
    DEPTH_OUTPUT = 9
    SAMPLER = 10
    BOOLEAN = 14
    LOOP_COUNTER = 15
    PIXEL_INPUT = 17
    LABEL = 18
    PREDICATE = 19
    # Bytecode gives these two the numbers of ADDRESS and OUTPUT; the version tells them apart.
    TEXCOORD_INPUT = 32 + 3
    TEXCOORD_OUTPUT = 32 + 6
    EARLY = 64  # Ours: see `gradients`.


def _numbered(prefix: str, count: int) -> tuple[str, ...]:
    return tuple(f"{prefix}{number}" for number in range(count))


REGISTER_NAMES = {
    Bank.TEMPORARY: _numbered("r", 32),
    Bank.INPUT: _numbered("v", 16),
    Bank.CONSTANT: _numbered("c", 256),
    Bank.ADDRESS: ("a0",),
    Bank.RASTER_OUTPUT: ("oPos", "oFog", "oPts"),
    Bank.COLOR_VARYING: _numbered("oD", 2),
    Bank.OUTPUT: _numbered("o", 12),
    Bank.INTEGER: _numbered("i", 16),
    Bank.COLOR_OUTPUT: _numbered("oC", 4),
    Bank.DEPTH_OUTPUT: ("oDepth",),
    Bank.SAMPLER: _numbered("s", 16),
    Bank.BOOLEAN: _numbered("b", 16),
    Bank.LOOP_COUNTER: ("aL",),
    Bank.PIXEL_INPUT: ("vPos", "vFace"),
    Bank.LABEL: _numbered("l", 2048),
    Bank.PREDICATE: ("p0",),
    Bank.TEXCOORD_INPUT: _numbered("t", 8),
    Bank.TEXCOORD_OUTPUT: _numbered("oT", 8),
    Bank.EARLY: _numbered("d3d_early", 512),
}


class Register(NamedTuple):
    bank: Bank
    number: int

    def __str__(self) -> str:
        return REGISTER_NAMES[self.bank][self.number]


class Modifier(IntEnum):
    NONE = 0
    NEGATE = 1
    ABSOLUTE = 11
    NEGATE_ABSOLUTE = 12
    NOT = 13


# Operands and instructions compare by identity: the reader makes each distinct one once, so that whatever is
# derived from them can be cached cheaply.
@dataclass(frozen=True, eq=False, slots=True)
class Source:
    register: Register
    swizzle: str = COMPONENTS
    modifier: Modifier = Modifier.NONE
    index: "Source | None" = None  # a0 or aL, added to the register's number.


@dataclass(frozen=True, eq=False, slots=True)
class Destination:
    register: Register
    mask: str = COMPONENTS
    saturate: bool = False
    partial_precision: bool = False
    centroid: bool = False
    index: Source | None = None


class Opcode(NamedTuple):
    """`operands` has a letter for each.

    d a destination, a the address register, p the predicate, k a register read through a write mask,
    f a float source, s a sampler, i an integer constant, b a condition, c the loop counter, l a label;
    D what a declaration names, and F, I, B what a definition names.
    """

    number: int
    name: str
    operands: str


_OPCODES = """
 0 nop     -        1 mov     df       2 add     dff      3 sub     dff      4 mad     dfff
 5 mul     dff      6 rcp     df       7 rsq     df       8 dp3     dff      9 dp4     dff
10 min     dff     11 max     dff     12 slt     dff     13 sge     dff     14 exp     df
15 log     df      16 lit     df      17 dst     dff     18 lrp     dfff    19 frc     df
20 m4x4    dff     21 m4x3    dff     22 m3x4    dff     23 m3x3    dff     24 m3x2    dff
25 call    l       26 callnz  lb      27 loop    ci      28 ret     -       29 endloop -
30 label   l       31 dcl     D       32 pow     dff     33 crs     dff     34 sgn     dfff
35 abs     df      36 nrm     df      37 sincos  df      38 rep     i       39 endrep  -
40 if      b       41 ifc     ff      42 else    -       43 endif   -       44 break   -
45 breakc  ff      46 mova    af      47 defb    B       48 defi    I       65 texkill k
66 texld   dfs     78 expp    df      79 logp    df      81 def     F       88 cmp     dfff
90 dp2add  dfff    91 dsx     df      92 dsy     df      93 texldd  dfsff   94 setp    pff
95 texldl  dfs     96 breakp  b
"""
OPCODES = {
    name: Opcode(int(number), name, operands.strip("-"))
    for number, name, operands in re.findall(r"(\d+) (\w+) +(\S+)", _OPCODES)
}
PIXEL_ONLY = frozenset({"texkill", "texld", "texldd", "dsx", "dsy"})
# The words of plain data that follow what a definition names.
DEFINITION_WORDS = {"def": 4, "defi": 4, "defb": 1}
# Columns and rows. The rows are consecutive registers.
MATRIX_SHAPES = {"m4x4": (4, 4), "m4x3": (4, 3), "m3x4": (3, 4), "m3x3": (3, 3), "m3x2": (3, 2)}

# What an instruction's control field may hold, by the names that assembly gives it.
_COMPARISONS = {1: "gt", 2: "eq", 3: "ge", 4: "lt", 5: "ne", 6: "le"}
CONTROLS = {
    "ifc": {control: f"if_{name}" for control, name in _COMPARISONS.items()},
    "breakc": {control: f"break_{name}" for control, name in _COMPARISONS.items()},
    "setp": {control: f"setp_{name}" for control, name in _COMPARISONS.items()},
    "texld": {0: "texld", 1: "texldp", 2: "texldb"},
}

USAGES = (
    *("position", "blendweight", "blendindices", "normal", "psize", "texcoord", "tangent"),
    *("binormal", "tessfactor", "positiont", "color", "fog", "depth", "sample"),
)
TEXTURE_TYPES = {2: "2d", 3: "cube", 4: "volume"}


@dataclass(frozen=True, eq=False, slots=True)
class Instruction:
    opcode: Opcode
    control: int = 0
    destination: Destination | None = None
    sources: tuple[Source, ...] = ()
    predicate: Source | None = None
    declares: str = ""  # A semantic such as texcoord1, or a texture type.
    words: tuple[int, ...] = ()  # What a definition gives its register.

    @property
    def mnemonic(self) -> str:
        name = self.opcode.name
        return CONTROLS[name][self.control] if name in CONTROLS else name


class Program(NamedTuple):
    version: Version
    instructions: list[Instruction]
    constant_table: bytes = b""


def selection_text(components: str) -> str:
    """A mask or a swizzle as assembly and GLSL both write it after a register."""
    return "" if components == COMPONENTS else f".{components}"
