"""Every shader of the mods, and of the sample, against MojoShader."""

import pytest

from iw4l_cache.manifest import GAMES
from iw4l_cache.records.material import TechniqueSet
from iw4l_cache.records.shader import PixelShader, Shader, VertexShader
from iw4l_converter.d3d9.assembly import assemble, disassemble
from iw4l_converter.d3d9.bytecode import read_program, write_program
from iw4l_converter.sample.shaders.materials import Kind, make_material, shader_assets
from tests.converter.d3d9.machine import disagreement
from tests.converter.materials.zones import material_records


def _distinct_passes(zones):
    passes = {}
    for records in zones:
        named = {(type(record), record.name): record for record in records}
        for techniques in (record for record in records if isinstance(record, TechniqueSet)):
            for row in techniques.passes:
                vertex = named.get((VertexShader, techniques.vertex_shaders[row["vertex_shader"]]))
                pixel = named.get((PixelShader, techniques.pixel_shaders[row["pixel_shader"]]))
                if vertex and pixel:
                    passes[vertex.bytecode.tobytes(), pixel.bytecode.tobytes()] = vertex, pixel
    return list(passes.values())


def _distinct_shaders(zones):
    shaders = (record for records in zones for record in records if isinstance(record, Shader))
    return {shader.bytecode.tobytes(): shader for shader in shaders}


def _link_and_compare(machine, passes, shaders):
    """A pixel shader's first pass is linked by running it."""
    results = {}
    for vertex, pixel in passes:
        if shaders.pop(pixel.bytecode.tobytes(), None):
            results[pixel.TYPE, pixel.name] = disagreement(machine, pixel, vertex)
        else:
            machine.link_pair(vertex, pixel, alpha_test=True)
    return results | {(shader.TYPE, shader.name): disagreement(machine, shader) for shader in shaders.values()}


def _assert_agreement(interpreted, zones, at_least):
    results = interpreted(_link_and_compare, _distinct_passes(zones), _distinct_shaders(zones))
    assert len(results) >= at_least
    assert {name: share for name, (share, _) in results.items() if share} == {}
    assert sum(not varies for _, varies in results.values()) <= 2  # Those that write a constant.


@pytest.mark.parametrize(("game", "at_least"), [("iw4", 300), ("iw5", 300), ("t5", 800)])
def test_every_pass_links_and_every_shader_agrees_with_mojoshader(data, judge, interpreted, game, at_least):
    _assert_agreement(interpreted, material_records(data, game).values(), at_least)


@pytest.mark.parametrize("game", ["iw4", "t5"])
def test_the_samples_shaders_agree_with_mojoshader(judge, interpreted, game):
    materials = [make_material(kind.name, kind, "color", "normal", "specular") for kind in Kind]
    _assert_agreement(interpreted, [shader_assets(materials, game)], 70)


@pytest.mark.parametrize("game", GAMES)
def test_disassembly_assembles_to_the_same_instructions(data, game):
    def without_comments(bytecode):
        return write_program(read_program(bytecode)._replace(constant_table=b""))

    for bytecode in list(_distinct_shaders(material_records(data, game).values()))[::4]:
        assert bytecode.endswith(without_comments(assemble(disassemble(bytecode)))[4:])
