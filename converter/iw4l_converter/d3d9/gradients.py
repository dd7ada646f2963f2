"""Moves what needs neighbouring pixels out of branches, where GLSL leaves it undefined.

Direct3D allows it there only on read-only registers, so the result is the same at the shader's start.
"""

from dataclasses import replace

from iw4l_cache.record import require
from iw4l_converter.d3d9.flow import CLOSERS, MAIN, OPENERS
from iw4l_converter.d3d9.instructions import OPCODES, REGISTER_NAMES, Bank, Destination, Instruction, Register, Source

_WITH_GRADIENTS = frozenset({"texld", "dsx", "dsy"})
_INTERPOLATED = (Bank.INPUT, Bank.TEXCOORD_INPUT, Bank.PIXEL_INPUT)


def take_gradients_early(routines: dict[int, list[Instruction]]) -> None:
    early: list[Instruction] = []
    for label, body in routines.items():
        depth = int(label != MAIN)  # A subroutine may be called from a branch.
        for row, instruction in enumerate(body):
            name = instruction.opcode.name
            depth += (name in OPENERS) - (name in CLOSERS)
            if depth and name in _WITH_GRADIENTS and _is_interpolated(instruction.sources[0]):
                require(len(early) < len(REGISTER_NAMES[Bank.EARLY]), "the shader samples too often in branches")
                kept = Register(Bank.EARLY, len(early))
                early.append(replace(instruction, destination=Destination(kept), predicate=None))
                body[row] = replace(instruction, opcode=OPCODES["mov"], control=0, sources=(Source(kept),))
    routines[MAIN][:0] = early


def _is_interpolated(source: Source) -> bool:
    return source.register.bank in _INTERPOLATED and source.index is None
