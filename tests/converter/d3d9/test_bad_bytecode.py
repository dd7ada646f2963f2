"""Whatever the bytes, the translator gives a DataError or a shader that compiles."""

import random
import struct

import pytest

from iw4l_cache.errors import DataError
from iw4l_cache.records.shader import VertexShader
from iw4l_converter.d3d9.assembly import assemble, disassemble
from iw4l_converter.d3d9.translate import translate
from tests.converter.d3d9.test_instructions import COMPUTED, JUDGED, shader

GOOD = assemble("ps_3_0\nname tint, c0\nmov oC0, c0")


@pytest.mark.parametrize(
    ("bytecode", "complaint"),
    [
        (b"", "whole number of tokens"),
        (GOOD[:-1], "whole number of tokens"),
        (GOOD[:-4], "stops before its end"),
        (GOOD[:-8], "too few operands"),
        (b"DXBC" + GOOD[4:], "not Direct3D 9"),
        (b"\1\1" + GOOD[2:], "Shader Model 1.1"),
        (GOOD[:-16] + struct.pack("<2I", 200, 0xFFFF), "opcode 200"),
        (GOOD[:4] + bytes(1 << 18), "longer than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(bytecode, complaint):
    with pytest.raises(DataError, match=complaint):
        translate("test", bytecode)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("ps_3_0; mov c0, r0", "wrong kind of register"),
        ("vs_3_0; texkill r0", "which vs_3_0 lacks"),
        ("ps_3_0; texld r0, r0, s1", "does not declare"),
        ("vs_3_0; m4x4 r0, r1, c254", "past the last register"),
        ("ps_3_0; if b0", "leaves a block open"),
        ("ps_3_0; rep i0; endif", "closes nothing"),
        ("ps_3_0; if b0; else; else; endif", "closes nothing"),
        ("ps_3_0; break", "outside a loop"),
        ("ps_3_0; ret; label l0; call l0; ret", "does not follow"),
        ("ps_3_0; defi i0, 999, 0, 0, 0; rep i0; endrep", "more than 255 rounds"),
        ("ps_3_0; defi i0, 255, 0, 0, 0" + "; rep i0" * 3 + "; endrep" * 3, "could run for more than"),
        ("ps_3_0" + "; if b0" * 40 + "; endif" * 40, "nests more than"),
        ("ps_3_0; mov r0, r99", "cannot assemble 'mov r0, r99'"),
        ("mov r0, r1", "must open with a version"),
    ],
)
def test_nonsense_is_named(text, complaint):
    with pytest.raises(DataError, match=complaint):
        shader(text)


def mutants(seed, count):
    chance = random.Random(seed)
    originals = [shader(text).bytecode.tobytes() for text in (*JUDGED, *(f"ps_3_0; {code}" for code in COMPUTED))]
    for _ in range(count):
        tokens = list(memoryview(chance.choice(originals)).cast("I"))
        for _ in range(chance.randint(1, 3)):
            place, kind = chance.randrange(len(tokens)), chance.random()
            if kind < 0.7:
                tokens[place] ^= 1 << chance.randrange(32)
            elif kind < 0.9:
                tokens[place] = chance.choice(memoryview(chance.choice(originals)).cast("I"))
            else:
                tokens[place : place + chance.randint(0, 4)] = [chance.getrandbits(32)]
        yield struct.pack(f"<{len(tokens)}I", *tokens)


def survivors(seed, count):
    for bytecode in mutants(seed, count):
        try:
            translated = translate("mutant", bytecode)
            disassemble(bytecode)
        except DataError:
            continue
        translated.check()
        yield translated


def link_all(machine, shaders):
    vertex, pixel = shader("vs_3_0"), shader("ps_3_0")
    for mutant in shaders:
        machine.link_pair(*((mutant, pixel) if isinstance(mutant, VertexShader) else (vertex, mutant)))


def test_mutants_are_refused_or_compile(interpreted):
    accepted = {mutant.glsl: mutant for mutant in survivors(seed=1, count=3000)}
    assert 300 < len(accepted) < 2000
    interpreted(link_all, list(accepted.values()))
