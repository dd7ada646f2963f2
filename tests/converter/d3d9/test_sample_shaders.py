"""The sample's shaders compute the games' formulas."""

import numpy as np
import pytest

from iw4l_cache.glsl import ATTRIBUTES
from iw4l_cache.records.engine_inputs import CodeConstant, CodeTexture, Lighting, Slot
from iw4l_cache.records.material import Source, Stage, TechniqueSet, name_hash
from iw4l_cache.records.shader import PixelShader, Shader, VertexShader
from iw4l_cache.scope import Scope
from iw4l_cache.vertices import pack_unit_vectors, pack_uvs
from iw4l_converter.sample.shaders.linker import VARYINGS
from iw4l_converter.sample.shaders.materials import VARIANTS_FOR_600, Kind, make_material, shader_assets
from tests.converter.d3d9.machine import SEMANTICS


def bound(machine, material, game, slot, stage, inputs):
    """A pass's shader, with the machine's first trial holding `inputs`: values by their arguments' keys."""
    scope = Scope.of(shader_assets([material], game))
    techniques = scope.get(TechniqueSet, material.technique_set)
    (row,) = techniques.technique(slot)
    arguments = techniques.arguments_of(row)
    for _, register, count, source, key, _ in arguments[arguments["stage"] == stage].tolist():
        if source >= Source.MATERIAL_TEXTURE:
            machine.fill(register, inputs["engine textures" if source == Source.CODE_TEXTURE else "textures"][key])
        else:
            value = inputs["constants"].get(key, 0) if source == Source.CODE_CONSTANT else material.constant(key)
            machine.constants[0, register : register + count] = value
    if stage is Stage.VERTEX:
        return scope.get(VertexShader, techniques.vertex_shaders[row["vertex_shader"]])
    return scope.get(PixelShader, techniques.pixel_shaders[row["pixel_shader"]])


def _unpacked_vertex(machine):
    # A quarter, and twice the size.
    turn = np.float32([[0, -2, 0, 10], [2, 0, 0, 0], [0, 0, 2, 0], [0, 0, 0, 1]])
    inputs = {"constants": {CodeConstant.WORLD: turn}}
    vertex = bound(machine, make_material("m", Kind.MODEL, "c", "n"), "iw4", Slot.LIT, Stage.VERTEX, inputs)
    attributes = {
        "position0": (1, 2, 3, -1),
        "texcoord0": pack_uvs(np.float32([[-3.25, 0.6]]))[0],
        "normal0": pack_unit_vectors(np.float32([[0, 0, 1]]))[0],
        "texcoord2": pack_unit_vectors(np.float32([[1, 0, 0]]))[0],
    }
    for semantic, value in attributes.items():
        machine.corners[0, ATTRIBUTES.index(semantic)] = value
    return dict(zip(vertex.outputs, machine.our_vertices(vertex)[0], strict=True))


def _sunlit_wall(machine, game):
    level = 2.08 / 4.08, 2.0645 / 4.0645  # Slopes of zero.
    sun, sun_color, no_fog = (0, 0.6, 0.8, 0), (0.5, 0.4, 0.3, 1), (0, 1, 0, 0)
    inputs = {
        "textures": {name_hash("colorMap"): (0.5, 0.5, 0.5, 1), name_hash("normalMap"): (0, level[1], 0, level[0])},
        "engine textures": {
            CodeTexture.LIGHTMAP_PRIMARY: (0.5, 0, 0, 0),
            CodeTexture.LIGHTMAP_SECONDARY: (0.1, 0.2, 0.3, level[0]),
        },
        "constants": {
            CodeConstant.LIGHT_POSITION: sun,
            CodeConstant.LIGHT_DIFFUSE: sun_color,
            CodeConstant.FOG: no_fog,
            CodeConstant.SUN_DIRECTION: sun,
            CodeConstant.SUN_DIFFUSE: sun_color,
            CodeConstant.EXPOSURE: (1, 0, 0, 0),
        },
    }
    material = make_material("m", Kind.WORLD, "c", "n")
    pixel = bound(machine, material, game, Slot.LIT + Lighting.SUN, Stage.PIXEL, inputs)
    varyings = {"color": (1, 1, 0.5, 1), "normal": (0, 0, 1, 0), "place": (100, 0, -60, 1)}
    for name, value in varyings.items():
        machine.corners[0].reshape(-1, 3, 4)[SEMANTICS.index(VARYINGS[name])] = value
    return machine.our_pixels(pixel)[0, 1, 1]


def test_a_model_vertex_is_unpacked_and_placed(interpreted):
    outputs = interpreted(_unpacked_vertex)
    expected = {
        "uv": (-3.25, 0.6),
        "place": (6, 2, 6),
        "normal": (0, 0, 1),
        "tangent": (0, 1, 0),
        "binormal": (1, 0, 0),
    }
    for name, value in expected.items():
        np.testing.assert_allclose(outputs[VARYINGS[name]][: len(value)], value, atol=1e-3)


@pytest.mark.parametrize(("game", "power"), [("iw4", 1), ("t5", 0.5)])
def test_a_wall_has_its_lightmap_and_its_share_of_the_sun(interpreted, game, power):
    pages = np.array([0.1, 0.2, 0.3]) * 2
    light = pages**2 + 0.5 * 0.8 * np.array([0.5, 0.4, 0.3])
    expected = (np.array([0.5, 0.5, 0.25]) ** 2 * light) ** power
    np.testing.assert_allclose(interpreted(_sunlit_wall, game), [*expected, 1], rtol=2e-3)


def test_variants_give_600_distinct_shaders():
    materials = [make_material(f"m{n}", Kind.WORLD, "c", variant=n) for n in range(VARIANTS_FOR_600)]
    assert len({asset.glsl for asset in shader_assets(materials) if isinstance(asset, Shader)}) >= 600
