"""Instructions that no shader of the mods has, and the cases in which Direct3D 9 surprises."""

import numpy as np
import pytest
from msgspec.structs import replace

from iw4l_converter.d3d9.assembly import assemble
from iw4l_converter.d3d9.bytecode import read_program, write_program
from iw4l_converter.d3d9.instructions import OPCODES, Program
from iw4l_converter.d3d9.translate import translate
from tests.converter.d3d9 import mojoshader
from tests.converter.d3d9.machine import DISCARDED, SIDE, disagreement

VERTEX = """vs_3_0; dcl_position v0; dcl_normal v1; dcl_position o0; dcl_texcoord o1; def c20, 2, 0.5, 0, 3
    defi i0, 3, 1, 2, 0; defi i1, 2, 0, 1, 0; defb b0, 1; mov o0, v0; mov r0, v0; mov r1, v1; {}; mov o1, r0"""
PIXEL = """ps_3_0; dcl_texcoord v0; dcl_texcoord1 v1; dcl_2d s0; dcl_cube s1; dcl_volume s2
    mov r0, v0; mov r1, v1; {}; mov oC0, r0"""
JUDGED = [
    *(
        VERTEX.format(code)
        for code in (
            "nop; sub r0.yw, r1.wzyx, -r0_abs",
            "sge r0, r0, c1; slt r0.z, r1.x, c0.y",
            "mov r2, r0; lit r0, r2",
            "dst r0, r0, r1",
            "crs r0.xyz, r1, c0",
            "mov r3, r0; mov r4, r0; sgn r2, r1, r3, r4; add r0, r0, r2",
            "expp r0.x, r1.y; logp r0.y, r1.z; log r0.z, r1.x; rsq r0.w, r1.w",
            "sincos r0.xy, r1.z",
            "m4x4 r0, r1, c2",
            "m4x3 r0.xyz, r1, c2",
            "m3x4 r0, r1, c2",
            "m3x3 r0.xyz, r1, c2",
            "m3x2 r0.xy, r1, c2",
            "rep i0; rep i1; mad r0, r0, c0, r1; endrep; endrep",
            "rep i0; add r0, r0, r1; break_gt r0.x, c20.y; endrep",
            "rep i0; add r0, r0, r1; if_le r0.y, c0.x; break; endif; endrep",
            "name bones, c4, 8; loop aL, i1; add r0, r0, c4[aL]; endloop",
            "name bones, c4, 8; mova a0.y, r1_abs.x; mul r0, r0, c4[a0.y]",
            "if b0; add r0, r0, r1; else; mov r0, c0; endif",
            "if_eq r0.x, r0.x; mul r0, r0, r1; endif",
            "setp_gt p0, r1, c0; if p0.y; mov r0, c1; endif",
        )
    ),
    *(
        PIXEL.format(code)
        for code in (
            "texldb r0, r1, s0",
            "texldp r0, r1, s2",
            "texld r0, r1, s1.zxyw",
            "texldl r0, r1, s2",
            "texldl r0, r1, s1",
            "texldd r0, r1, s0, r0, c0",
            "texldd r0, r1, s1, r0, c0",
            "texldd r0, r1, s2, r0, c0",
            "texkill r1",
            "dp2add_sat r0.xz, r0, r1, c0.z; cmp r0.yw, r1, c0, c1",
            "dsx r0.xy, r1; dsy r0.zw, r1",
        )
    ),
    "vs_2_0; dcl_position v0; mov oPos, v0; mad oT0, v0, c0, v0",
    "ps_2_0; dcl t0; dcl v0; dcl_2d s0; texld r0, t0, s0; mul r0, r0, v0; mov oC0, r0",
]


def shader(text):
    """`name` lines may stand anywhere."""
    return translate("test", assemble(text.replace(";", "\n")))


@pytest.mark.parametrize("text", JUDGED, ids=lambda text: text.split("v1; ")[-1][-60:])
def test_agrees_with_mojoshader(judge, interpreted, text):
    assert interpreted(disagreement, shader(text)) == (0, True)


def test_assembles_as_mojoshader_does(judge):
    for text in JUDGED:
        if "name " not in text:
            source = text.replace(";", "\n")
            ours, theirs = assemble(source), mojoshader.assemble(source.replace("b0, 1", "b0, true") + "\n")
            assert _bare(ours) == _bare(theirs), text


def _bare(bytecode):
    """Without comments, nor a pixel shader's declarations, of which MojoShader drops the semantics."""
    version, lines, _ = read_program(bytecode)
    return write_program(Program(version, [line for line in lines if not (version.pixel and line.declares)]))


LARGEST = 3.402823e38
CONSTANTS = "def c0, 0, 1, 2, -4; def c1, 0.5, -0.5, 1.5, -2.5; defi i0, 3, 1, 2, 0; defi i1, 2, 0, 1, 0"
# MojoShader refuses or mistranslates these, so the expected values are worked out from the specification.
COMPUTED = {
    "mov r1, c0; rcp r1.x, r1.x; rsq r1.y, c0.x; log r1.z, c0.x; mul r0, r1, c0.x": (0, 0, 0, 0),
    "rcp r0.x, c0.x; rsq r0.y, c0.x; log r0.z, c0.x; mov r0.w, c0.y": (LARGEST, LARGEST, -LARGEST, 1),
    "mov r1, c0.x; nrm r0, r1": (0, 0, 0, 0),
    "pow r0.x, c0.x, c0.x; pow r0.y, c0.x, c0.z; pow r0.z, c0.w, c0.z; log r0.w, c0.w": (1, 0, 16, 2),
    "mov r0, c0; mov r0, r0.wzyx; add r0.xy, r0.yx, r0.zw": (3, -4, 1, 0),
    "mov r0, c0; setp_lt p0, c0.y, c0; (p0) mov r0, c1; (!p0.z) mov r0.x, c1.w": (0, 1, 1.5, -4),
    "rep i0; add r0, r0, c0.y; setp_ge p0, r0, c0.z; breakp p0.x; endrep": (2, 2, 2, 2),
    "def c2, 0, 0, 0, 8; def c3, 3, 3, 3, 3; def c5, 1, 0, 0, 0; mov r1, c2; "
    "loop aL, i0; loop aL, i1; add r0.y, r0, c0.y; endloop; add r0.xz, r0, c0[aL].xxx; endloop": (4.5, 6, 4.5, 0),
    "mov r0, c0; rep i2; add r0, r0, c0.y; endrep; if b3; mov r0, c1; endif": (0, 1, 2, -4),
    "mov r0, c0; call l0; callnz l1, b0; callnz l1, !b0; mov oC0, r0; ret; "
    "label l0; add r0, r0, r0; call l1; ret; label l1; add r0, r0, c0.y; ret": (2, 4, 6, -6),
    "defi i2, 2, 1, -1, 0; loop aL, i2; call l0; endloop; mov oC0, r0; ret; label l0; mad r0, r0, c0.z, c0[aL]; ret": (
        1,
        0,
        5,
        -9,
    ),
    "defi i2, 1, 1, 0, 0; def c2, 1, 0, 0, 0; loop aL, i2; m3x2 r0.xy, c0, c0[aL]; endloop": (2.5, 0, 0, 0),
    "mov r0, c0.yyyw; texkill r0": (DISCARDED,) * 4,
    "mov r0, c0; texkill r0.xyz": (0, 1, 2, -4),
    "dcl vFace; mov r0, vFace": (1, 1, 1, 1),
    "mov r0, c0; mov oDepth, c1.x": (0, 1, 2, -4),
}


@pytest.mark.parametrize("code", COMPUTED)
def test_follows_the_specification(machine, code):
    ending = "" if "oC0" in code else "; mov oC0, r0"
    pixels = machine.our_pixels(shader(f"ps_3_0; {CONSTANTS}; {code}{ending}"))
    np.testing.assert_allclose(pixels[0, 0, 0], COMPUTED[code], rtol=1e-5, atol=1e-6)


def test_infinities_vanish_when_the_compiler_cannot_fold_them(machine):
    code = "ps_3_0; rcp r0.x, c0.x; rsq r0.y, c0.x; log r0.z, c0.x; pow r0.w, c0.x, c0.x; mad r0, r0, c0.y, r0.w"
    machine.our_pixels(shader(f"{code}; nrm r1, c0; add oC0, r0, r1"))
    machine.set("pixel_constants", [0, 0, 0, 0])
    assert (machine.draw() == 1).all()


def test_zeros_never_reach_what_glsl_leaves_undefined(machine):
    """As a driver may, this one gives nonsense for them."""
    pixel = shader("ps_3_0; rsq oC0.x, c0.x; log oC0.y, c0.y; rcp oC0.z, c0.z; pow oC0.w, c0.w, c1.x")
    nonsense = "".join(f"#define {name}(x) 5.0\n" for name in ("log2", "inversesqrt"))
    machine.our_pixels(replace(pixel, glsl=nonsense + pixel.glsl))
    machine.set("pixel_constants", [(0, 1e-40, -0.0, 0), (0.01, 0, 0, 0)])
    np.testing.assert_allclose(machine.draw()[0, 0], (LARGEST, -LARGEST, LARGEST, 0), rtol=1e-6)


def _pixels_of(machine, *codes):
    return [machine.our_pixels(shader(PIXEL.format(code))) for code in codes]


def test_gradients_of_inputs_hold_where_pixels_part_ways(interpreted):
    branched, straight = interpreted(
        _pixels_of,
        "if_ge r0.x, r1.y; texldp r0, v1, s0; else; call l0; endif; mov oC0, r0; ret; label l0; dsy r0, v0",
        "texldp r2, v1, s0; dsy r3, v0; sub r0, r0.x, r1.y; cmp r0, r0, r2, r3",
    )
    np.testing.assert_allclose(branched, straight, rtol=1e-5)


def _sampled_in_both_stages(machine, kind):
    code = f"dcl_{kind} s3; mul r0, c0, c0; texldl r0, r0, s3"
    vertices = machine.our_vertices(shader(f"vs_3_0; dcl_texcoord o0; {code}; mov o0, r0"))
    return vertices[:, 0], machine.our_pixels(shader(f"ps_3_0; {code}; mov oC0, r0"))[:, 0, 0]


@pytest.mark.parametrize("kind", ["2d", "cube", "volume"])
def test_a_vertex_shader_samples_as_a_pixel_shader_does(interpreted, kind):
    """MojoShader refuses vertex textures, and judges the pixel shader's texldl above."""
    in_vertex, in_pixel = interpreted(_sampled_in_both_stages, kind)
    np.testing.assert_allclose(in_vertex, in_pixel, rtol=1e-5)
    assert np.ptp(in_vertex, axis=0).min() > 0.01


def test_inputs_are_indexed_by_the_loop_counter(interpreted):
    code = "defi i0, 2, 0, 1, 0; sub r0, r0, r0; loop aL, i0; add r0, r0, v0[aL]; endloop"
    looped, added = interpreted(_pixels_of, code, "add r0, r0, r1")
    np.testing.assert_allclose(looped, added, rtol=1e-6)


def test_an_index_reaches_an_array_from_a_base_before_it(machine):
    """So a compiler writes rows[n - 2]."""
    code = "name rows, c4, 4; def c2, 3, 0, 0, 0; dcl_texcoord o0; mova a0.x, c2.x; mov o0, c2[a0.x]"
    found = machine.our_vertices(shader(f"vs_3_0; {code}"))
    np.testing.assert_array_equal(found[:, 0], machine.constants[:, 5])


def test_mova_rounds_and_an_index_past_all_constants_reads_zero(machine):
    vertex = shader(
        "vs_3_0; name rows, c4, 4; dcl_texcoord o0; dcl_texcoord1 o1; def c0, 1.5, -0.6, 0.49, 9; mova a0, c0; "
        "mov o0.x, c5[a0.x].x; mov o0.y, c5[a0.y].x; mov o0.z, c5[a0.z].x; mov o0.w, c5[a0.w].x; "
        "defi i0, 1, 1, 0, 0; loop aL, i0; mov o0[aL].yz, c0; endloop"
    )
    assert vertex.constants == (4, 5, 6, 7)
    first, second = machine.our_vertices(vertex)[0]
    np.testing.assert_array_equal(first, [*machine.constants[0, [7, 4, 5], 0], 0])
    np.testing.assert_array_equal(second, np.float32([0, -0.6, 0.49, 0]))


def test_every_opcode_is_run_here_or_by_the_mods():
    in_mods = {"mul", "min", "max", "exp", "frc", "lrp", "abs", "dp3", "dp4"}
    programs = [*JUDGED, *(f"ps_3_0; {code}" for code in COMPUTED)]
    used = {line.opcode.name for text in programs for line in read_program(shader(text).bytecode.tobytes())[1]}
    assert used | in_mods == set(OPCODES)


def _draw_quarter(machine, pixel, backwards=False, **options):
    """A triangle over the picture's top left, clockwise, with its clip position in the varying."""
    vertex = shader("vs_3_0; dcl_position v0; dcl_position o0; dcl_texcoord o1; mov o0, v0; mov o1, v0")
    machine.corners[:3, 0] = (-1, 1, 0.25, 1), (0.4, 1, 0.25, 1), (-1, -0.4, 0.25, 1)
    if backwards:
        machine.corners[:2] = machine.corners[[1, 0]]
    machine.link_pair(vertex, pixel, **options)
    machine.set("half_pixel", [1 / SIDE, 1 / SIDE])


def test_pixels_lie_where_direct3d_9_puts_them(machine):
    code = "ps_3_0; dcl_texcoord v0; dcl vPos.xy; mov oC0.xy, v0; mov oC0.zw, vPos.xyxy"
    _draw_quarter(machine, shader(code))
    pixels = machine.draw()
    # The first pixel's centre is the very corner of clip space, and rows run downwards.
    np.testing.assert_allclose(pixels[0, 0], (-1, 1, 0, 0), atol=1e-5)
    np.testing.assert_allclose(pixels[1, 0], (-1, 0.5, 0, 1), atol=1e-5)
    np.testing.assert_allclose(pixels[0, 2], (0, 1, 2, 0), atol=1e-5)
    assert (pixels[3, 3] == DISCARDED).all()
    _draw_quarter(machine, shader("ps_3_0; dcl_texcoord v0; dcl vFace; dsy oC0, v0.y; mov oC0.y, vFace"))
    np.testing.assert_allclose(machine.draw()[0, 0, :2], (-0.5, 1), atol=1e-5)
    _draw_quarter(machine, shader("ps_3_0; dcl vFace; mov oC0, vFace"), backwards=True)
    assert (machine.draw()[0, 0] == -1).all()


@pytest.mark.parametrize(("modifier", "strays"), [("", True), ("_centroid", False)])
def test_a_centroid_input_is_never_taken_from_outside_its_triangle(machine, modifier, strays):
    beyond_the_edge = "def c0, 0.59, 0, 1000, 0; sub r0, v0.y, v0.x; sub r0, r0, c0.x; cmp oC0, r0, c0.y, c0.z"
    _draw_quarter(machine, shader(f"ps_3_0; dcl_texcoord{modifier} v0; {beyond_the_edge}"))
    pixels = machine.draw_multisampled()
    assert (pixels > 0).any() == strays and (pixels == 0).any()


@pytest.mark.parametrize(("alpha", "kept"), [(127.4, False), (127.6, True), (300, True)])
def test_alpha_test_rounds_to_a_byte(machine, alpha, kept):
    _draw_quarter(machine, shader("ps_3_0; mov oC0, c0"), alpha_test=True)
    machine.set("pixel_constants", [1, 1, 1, alpha / 255])
    machine.set("alpha_range", [128, 255])
    assert (machine.draw()[0, 0, 0] == 1) == kept


def test_stages_meet_by_semantic(machine):
    vertex = shader(
        "vs_3_0; dcl_texcoord3 o0.xy; dcl_color o0.zw; dcl_position o1; mov o0, c0; mov o1, v0; dcl_position v0"
    )
    pixel = shader("ps_3_0; dcl_color v0.zw; dcl_texcoord3_centroid v1.xy; dcl_fog v2; add r0, v0, v1; add oC0, r0, v2")
    assert pixel.centroid_inputs == ("color0", "texcoord3")
    machine.corners[:3, 0] = (-1, 1, 0, 1), (3, 1, 0, 1), (-1, -3, 0, 1)
    machine.link_pair(vertex, pixel)
    machine.set("vertex_constants", [1, 2, 3, 4])
    np.testing.assert_allclose(machine.draw()[1, 1], (1, 2, 3, 4), rtol=1e-6)
