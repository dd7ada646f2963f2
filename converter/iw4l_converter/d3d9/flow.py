"""Splits a shader into its routines, and checks that its blocks nest and that it ends in good time."""

from collections.abc import Iterable, Mapping

from iw4l_cache.record import require
from iw4l_converter.d3d9.instructions import Instruction

MAX_NESTING = 32
MAX_ITERATIONS = 255
# Instructions that one vertex or pixel may run. A shader that ran for ever would take the desktop with it.
MAX_STEPS = 1 << 18
MAIN = -1

_LOOPS = ("rep", "loop")
CLOSERS = {"else": ("if", "ifc"), "endif": ("if", "ifc", "else"), "endrep": ("rep",), "endloop": ("loop",)}
OPENERS = frozenset({"if", "ifc", "else", *_LOOPS})
_BREAKS = frozenset({"break", "breakc", "breakp"})
_CALLS = frozenset({"call", "callnz"})
_FLOW = OPENERS | _BREAKS | _CALLS | CLOSERS.keys()


def routines(code: Iterable[Instruction], iterations: Mapping[int, int]) -> dict[int, list[Instruction]]:
    """The code of MAIN and of each label, callees first. `iterations` holds each integer register's x."""
    current: list[Instruction] = []
    found = {MAIN: current}
    for instruction in code:
        if instruction.opcode.name == "label":
            label = instruction.sources[0].register.number
            require(label not in found, f"the shader has two labels l{label}")
            current = found[label] = []
        else:
            current.append(instruction)
    # Direct3D allows only forward calls, which rules out recursion.
    ordered = dict(reversed(found.items()))
    steps: dict[int, int] = {}
    for label, body in ordered.items():
        steps[label] = _count_steps(body, iterations, steps)
        require(steps[label] <= MAX_STEPS, f"the shader could run for more than {MAX_STEPS:,} instructions")
    return ordered


def _count_steps(body: list[Instruction], iterations: Mapping[int, int], callees: Mapping[int, int]) -> int:
    blocks = [("", 1)]  # What opened each, and how often its contents run.
    steps = 0
    for instruction in body:
        name = instruction.opcode.name
        steps += blocks[-1][1]
        if name not in _FLOW:
            continue
        if name in CLOSERS:
            require(blocks.pop()[0] in CLOSERS[name], f"the shader has an {name} that closes nothing")
        if name in OPENERS:
            count = iterations.get(instruction.sources[-1].register.number, 0) if name in _LOOPS else 1
            require(count <= MAX_ITERATIONS, f"the shader has a loop of more than {MAX_ITERATIONS} rounds")
            blocks.append((name, blocks[-1][1] * max(count, 1)))
            require(len(blocks) <= MAX_NESTING, f"the shader nests more than {MAX_NESTING} blocks")
        elif name in _BREAKS:
            require(any(opener in _LOOPS for opener, _ in blocks), "the shader breaks outside a loop")
        elif name in _CALLS:
            label = instruction.sources[0].register.number
            require(label in callees, f"the shader calls l{label}, which does not follow")
            steps += blocks[-1][1] * callees[label]
    require(len(blocks) == 1, "the shader leaves a block open")
    return steps
