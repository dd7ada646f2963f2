"""MojoShader, the outside judge: its assembler, and its GLSL corrected as docs/reference/shaders.md says."""

import ctypes
import ctypes.util
import re
import struct
from functools import cache

import numpy as np

from iw4l_converter.d3d9.bytecode import read_program


class _Error(ctypes.Structure):
    _fields_ = (("text", ctypes.c_char_p), ("file", ctypes.c_char_p), ("position", ctypes.c_int))


class _Result(ctypes.Structure):
    _fields_ = (
        ("error_count", ctypes.c_int),
        ("errors", ctypes.POINTER(_Error)),
        ("profile", ctypes.c_char_p),
        ("output", ctypes.c_void_p),
        ("length", ctypes.c_int),
    )


@cache
def library():
    path = ctypes.util.find_library("mojoshader")
    if path is None:
        return None
    loaded = ctypes.CDLL(path)
    loaded.MOJOSHADER_parse.restype = loaded.MOJOSHADER_assemble.restype = ctypes.POINTER(_Result)
    return loaded


def _output(pointer):
    result = pointer.contents
    errors = [result.errors[n].text.decode() for n in range(result.error_count)]
    output = b"" if errors else ctypes.string_at(result.output, result.length)
    library().MOJOSHADER_freeParseData(pointer)
    assert not errors, f"MojoShader: {errors}"
    return output


def assemble(text):
    source = text.encode()
    unused = None, 0, None, 0, None, 0, None, None, None, None, None
    return _output(library().MOJOSHADER_assemble(b"test", source, len(source), *unused))


def glsl(bytecode):
    unused = None, 0, None, 0, None, None, None
    return _output(library().MOJOSHADER_parse(b"glsl120", None, bytecode, len(bytecode), *unused)).decode()


def corrected_glsl(bytecode):
    """Where MojoShader and Direct3D 9's specification differ, the specification wins."""
    text = glsl(bytecode)
    text = re.sub(r"\b(log2|inversesqrt)\(", r"abs_\1(", text)
    text = re.sub(r"lessThan\((\w+)\.xyz, vec3\(0\.0\)\)\)\) discard", r"lessThan(\1, vec4(0.0)))) discard", text)
    text = re.sub(r"(vec4 ps_vPos = ).*", r"\1vec4(gl_FragCoord.xy - 0.5, 0.0, 0.0);", text)
    text = text.replace("exp2(", "finite_exp2(")
    text = re.sub(r"\btexture(Cube|3D)Grad\(", r"texture\1GradARB(", text)  # It forgets these names.
    text = _with_early_sampling(_with_exact_definitions(text, bytecode))
    helpers = "#define abs_log2(x) log2(abs(x))\n#define abs_inversesqrt(x) inversesqrt(abs(x))\n"
    helpers += "#define finite_exp2(x) min(exp2(x), 3.402823e38)\n"
    return text.replace("void main()", helpers + "void main()")


def _with_early_sampling(text):
    """It samples at an input within a branch, where GLSL gives no gradients."""
    for number, call in enumerate(re.findall(r"\t\t.* = (texture2D(?:Proj)?\(ps_s\d+, ps_v\d+[.\w]*\))", text)):
        text = text.replace(call, f"early{number}")
        text = text.replace("void main()\n{", f"void main()\n{{ vec4 early{number} = {call};")
    return text


def _with_exact_definitions(text, bytecode):
    """It prints nine decimals, which is too few for the small factors that unpack a half float."""
    exact = {
        line.destination.register.number: struct.unpack("<4f", struct.pack("<4I", *line.words))
        for line in read_program(bytecode).instructions
        if line.opcode.name == "def"
    }

    def corrected(match):
        values = exact[int(match[2])]
        assert np.allclose([float(part) for part in match[3].split(",")], values, rtol=1e-6, atol=2e-9)
        return f"{match[1]}{', '.join(f'{value:.9e}' for value in values)});"

    return re.sub(r"(const vec4 [vp]s_c(\d+) = vec4\()(.*)\);", corrected, text)
