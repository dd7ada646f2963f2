"""Mesa forgives what stricter drivers refuse. glslang, the reference compiler, holds us to GLSL 4.10."""

import shutil
import subprocess

import pytest
from msgspec.structs import replace

from iw4l_cache import glsl
from iw4l_cache.manifest import GAMES
from iw4l_cache.records.shader import Shader, VertexShader
from tests.converter.d3d9.test_bad_bytecode import survivors
from tests.converter.d3d9.test_instructions import COMPUTED, CONSTANTS, JUDGED, shader
from tests.converter.materials.zones import material_records
from tests.needs import need


def complaints(shaders, folder):
    need(shutil.which("glslangValidator"), "glslang (glslang-tools) is not installed")
    nothing, names = shader("ps_3_0"), []
    for number, each in enumerate({each.glsl: each for each in shaders}.values()):
        bindings = glsl.plain_bindings(each)
        if isinstance(each, VertexShader):
            name, text = f"{number}.vert", glsl.vertex_source(each, nothing, bindings)
        else:
            name, text = f"{number}.frag", glsl.pixel_source(each, "#define ALPHA_TEST\n" + bindings)
        (folder / name).write_text(text)
        names.append(name)
    said = subprocess.run(["glslangValidator", *names], cwd=folder, capture_output=True, text=True)
    return [line for line in (said.stdout + said.stderr).splitlines() if line and line not in names]


def test_glslang_refuses_what_came_after_410(tmp_path):
    pixel = shader("ps_3_0")
    assert complaints([replace(pixel, glsl="vec2 pair = {1.0, 2.0};\n" + pixel.glsl)], tmp_path)


def test_every_instruction_and_odd_definitions(tmp_path):
    odd = "ps_3_0; def c0, inf, nan, 1e-45, 3e9; defi i0, 1, -2147483648, 0, 0; loop aL, i0; mov oC0, c0; endloop"
    texts = [odd, *JUDGED, *(f"ps_3_0; {CONSTANTS}; {code}" for code in COMPUTED)]
    assert complaints([*map(shader, texts), *survivors(seed=2, count=1000)], tmp_path) == []


@pytest.mark.parametrize("game", GAMES)
def test_the_mods_shaders(data, game, tmp_path):
    records = (record for zone in material_records(data, game).values() for record in zone)
    assert complaints([record for record in records if isinstance(record, Shader)], tmp_path) == []
