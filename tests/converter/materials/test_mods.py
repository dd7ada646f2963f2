"""The mapping against real zones, and against the names that the games' compiler left in each shader."""

import hashlib
import json

import pytest

from iw4l_cache.manifest import GAMES
from iw4l_cache.records.engine_inputs import CodeConstant, CodeTexture, Lighting, MatrixForm, Slot
from iw4l_cache.records.image import Image, ImageShape
from iw4l_cache.records.material import BlendFactor, Material, Source, Stage, TechniqueSet, name_hash
from iw4l_cache.records.shader import PixelShader, Shader, VertexDeclaration, VertexShader
from iw4l_converter.d3d9.bytecode import read_program
from iw4l_converter.d3d9.constant_table import RegisterSet, read_constant_table
from iw4l_converter.games.formats import read_zone
from iw4l_converter.sample.shaders.linker import BINDINGS
from tests.converter.materials.zones import material_records, records_of

C = CodeConstant


def _rows(first, names):
    return {name: first + row for row, name in enumerate(names.split())}


# The sample binds by the games' names too, so its table is checked along with the mapping.
CONSTANTS = {name: binding.key for name, binding in BINDINGS.items() if binding.source is Source.CODE_CONSTANT} | {
    "projectionMatrix": C.PROJECTION,
    "worldViewMatrix": C.WORLD_VIEW,
    "worldViewProjectionMatrix": C.WORLD_VIEW_PROJECTION,
    "worldOutdoorLookupMatrix": C.OUTDOOR_LOOKUP,
    "inverseViewMatrix": C.VIEW + MatrixForm.INVERSE,
    "inverseTransposeWorldViewMatrix": C.WORLD_VIEW + MatrixForm.INVERSE_TRANSPOSED,
    "fogColorGamma": C.FOG_COLOR_GAMMA,
    "fogSunColorGamma": C.SUN_FOG_COLOR_GAMMA,
    "materialColor": C.MATERIAL_COLOR,
    "debugBumpmap": C.DEBUG_NORMALS,
    "renderTargetSize": C.TARGET_SIZE,
    "zNear": C.Z_NEAR,
    "adsZScale": C.AIM_DEPTH_SCALE,
    "alphaFade": C.ALPHA_FADE,
    "framebufferRead": C.FRAMEBUFFER_READ,
    "hdrControl1": C.EXPOSURE + 1,
    "lightAttenuation": C.LIGHT_ATTENUATION,
    "lightHeroScale": C.LIGHT_HERO_SCALE,
    "lightSpotAABB": C.LIGHT_SPOT_BOUNDS,
    "lightSpotCookieSlideControl": C.LIGHT_COOKIE_SLIDE,
    "outdoorFeatherParms": C.OUTDOOR_FEATHER,
    "particleCloudColor": C.PARTICLE_CLOUD_COLOR,
    "particleCloudMatrix": C.PARTICLE_CLOUD_MATRIX,
    "skyColorMultiplier": C.SKY_COLOR_MULTIPLIER,
    "skyTransition": C.SKY_TRANSITION,
    "waterParams": C.WATER_PARAMETERS,
    "dlightSpotShadowmapPixelAdjust": C.FLASHLIGHT_SHADOW_PIXEL_ADJUST,
    **_rows(C.COLOR_MATRIX, "colorMatrixR colorMatrixG colorMatrixB"),
    **_rows(C.COLOR_SATURATION, "colorSaturationR colorSaturationG colorSaturationB"),
    **_rows(C.HERO_LIGHTING, "heroLightingR heroLightingG heroLightingB"),
    **_rows(C.LIGHT_CONE_CONTROL, "lightConeControl1 lightConeControl2"),
    **_rows(C.SCRIPT_PARAMETERS + 3, "scriptVector3 scriptVector4 scriptVector5 scriptVector6"),
    **_rows(C.POINT_LIGHTS, "glightPosXs glightPosYs glightPosZs glightFallOffs glightReds glightGreens glightBlues"),
    **_rows(C.FLASHLIGHT, "dlightPosition dlightDiffuse dlightSpecular dlightAttenuation dlightFallOff"),
    **_rows(C.FLASHLIGHT + 9, "dlightSpotDir dlightSpotFactors"),
    **{f"dlightSpotMatrix{row}": C.FLASHLIGHT + 5 + row for row in range(4)},
    **{f"dlightShadowLookupMatrix{row}": C.FLASHLIGHT + 11 + row for row in range(4)},
}
CONSTANTS_BY_GAME = {"iw5": {"fogColor": C.FOG_COLOR_LINEAR}, "t5": {"fogConsts": C.HEIGHT_FOG}}
TEXTURES = {name: {binding.key} for name, binding in BINDINGS.items() if binding.source is Source.CODE_TEXTURE} | {
    "shadowmapSamplerSun": {CodeTexture.SUN_SHADOW, CodeTexture.SUN_SHADOW_COMPARED},
    "shadowmapSamplerSpot": {CodeTexture.SPOT_SHADOW, CodeTexture.SPOT_SHADOW_COMPARED},
    "lightmapSamplerSecondaryB": {CodeTexture.LIGHTMAP_SECONDARY_B},
    "dlightAttenuationSampler": {CodeTexture.FLASHLIGHT_ATTENUATION},
    "outdoorMapSampler": {CodeTexture.OUTDOOR},
}
SCENE_COPIES = {"refractSampler", "colorMapSampler"}  # In water, and in distortion.
# A material's name for a constant, where it is not the shader's.
RENAMED = {"uvSubLayerBaseScroll": "subLayerBaseScroll", "uvSubLayerMultiplyScroll": "subLayerMultiplyScroll"}
PORTED = "iw3/"  # One IW5 mod holds such a set, whose arguments still have the numbers of Call of Duty 4.
# In another, these read their attenuation from s3, and the passes that name them bind it to s4.
MISMATCHED = {"l_spot_r0c0.hlsl", "l_omni_r0c0.hlsl"}


def passes(data, game):
    """Each pass's slot, declaration, and both shaders with their arguments."""
    seen = set()
    for records in material_records(data, game).values():
        named = {(type(record), record.name): record for record in records}
        for techniques in (record for record in records if isinstance(record, TechniqueSet)):
            for row in () if techniques.name.startswith(PORTED) else techniques.passes:
                arguments = techniques.arguments_of(row)
                vertex = named.get((VertexShader, techniques.vertex_shaders[row["vertex_shader"]]))
                pixel = named.get((PixelShader, techniques.pixel_shaders[row["pixel_shader"]]))
                declaration = named.get((VertexDeclaration, techniques.declarations[row["declaration"]]))
                if vertex and pixel and declaration and (key := (row["slot"], vertex.name, pixel.name)) not in seen:
                    seen.add(key)
                    if game == "iw5" and pixel.name in MISMATCHED:
                        continue
                    stages = [(shader, arguments[arguments["stage"] == n]) for n, shader in enumerate((vertex, pixel))]
                    yield int(row["slot"]), declaration, stages


def compiler_names(shader):
    table = read_constant_table(read_program(shader.bytecode.tobytes()).constant_table)
    return {(kind is RegisterSet.SAMPLER, registers.start): name for name, kind, registers in table}


@pytest.mark.parametrize("game", GAMES)
def test_arguments_bind_what_the_shaders_name(data, game):
    constants = CONSTANTS | CONSTANTS_BY_GAME.get(game, {})
    textures = TEXTURES | {name: {CodeTexture.SCENE_AFTER_SUN} for name in SCENE_COPIES}
    bindings = set()
    for _, _, stages in passes(data, game):
        for shader, arguments in stages:
            names = compiler_names(shader)
            for _, register, _, source, key, _ in arguments.tolist():
                bindings.add((names[source >= Source.MATERIAL_TEXTURE, register], Source(source), key))
    assert len(bindings) > 30
    wrong = {
        (name, source.name, key)
        for name, source, key in bindings
        if (source is Source.CODE_CONSTANT and constants.get(name) != key)
        or (source is Source.CODE_TEXTURE and key not in textures.get(name, ()))
        or (source is Source.MATERIAL_CONSTANT and name_hash(RENAMED.get(name, name)) != key)
        or (source is Source.MATERIAL_TEXTURE and name in TEXTURES)
    }
    assert wrong == set()


@pytest.mark.parametrize("game", GAMES)
def test_everything_that_a_shader_reads_is_supplied(data, game):
    for _, declaration, stages in passes(data, game):
        assert set(stages[Stage.VERTEX][0].inputs) <= set(declaration.routing)
        for shader, arguments in stages:
            rows = arguments.tolist()
            bound = {
                (source >= Source.MATERIAL_TEXTURE, first + n)
                for _, first, count, source, *_ in rows
                for n in range(count)
            }
            assert {(False, n) for n in shader.constants} | {(True, n) for n in shader.samplers} <= bound, shader.name


@pytest.mark.parametrize("game", GAMES)
def test_lit_slots_hold_shaders_for_their_light(data, game):
    checked = set()
    for slot, _, (_, (pixel, _)) in passes(data, game):
        names = set(compiler_names(pixel).values())
        # Two IW4 sets have a spot shader in an instanced sun slot, and T5's name tags always take the sun.
        irregular = ("_i_spot" in pixel.name and slot % len(Lighting) == Lighting.SUN_SHADOW) or "sw4" in pixel.name
        if slot >= Slot.LIT and "modelLightingSampler" in names and not irregular:
            family, lighting = Slot(slot - slot % len(Lighting)), Lighting(slot % len(Lighting))
            checked.add(lighting)
            assert bool(names & {"lightDiffuse", "sunDiffuse"}) == bool(lighting), pixel.name
            assert ("shadowmapSamplerSun" in names) == (lighting is Lighting.SUN_SHADOW), pixel.name
            assert "spotShadowmapPixelAdjust" in names or lighting is not Lighting.SPOT_SHADOW, pixel.name
            assert ("fogSunDir" in names) == ("SUN_FOG" in family.name), pixel.name
            assert ("glightReds" in names) == ("POINT_LIGHTS" in family.name), pixel.name
            assert ("dlightDiffuse" in names) == ("FLASHLIGHT" in family.name), pixel.name
    assert len(checked) >= 7


@pytest.mark.parametrize("game", GAMES)
def test_shaders_are_those_that_openassettools_sees(data, game):
    for mod, records in material_records(data, game).items():
        expected = json.loads((data / f"expected/{game}/{mod}.json").read_text()).get("shaders", {})
        found = {}
        for shader in (record for record in records if isinstance(record, Shader)):
            found.setdefault(shader.TYPE, {})[shader.name] = hashlib.sha256(shader.bytecode).hexdigest()
        assert found == {kind: shaders for kind, shaders in expected.items() if shaders}


def test_facts_of_the_reference_map(data):
    records = records_of(read_zone(next(data.glob("reference/install-x64/*/zone/english/mp_frzl.ff"))))
    materials = {record.name: record for record in records if isinstance(record, Material)}
    assert [name for name, material in materials.items() if material.sky] == ["wc/sky_mp_citystreets"]
    assert [name for name, material in materials.items() if material.shadow_only] == ["wc/caulk_shadow"]
    assert materials["wc/ref_decal_arrow"].decal and not materials["wc/com_glass_clear"].decal
    assert materials["wc/com_glass_clear"].main_state["target_factor"][0] == BlendFactor.ONE_MINUS_SOURCE_ALPHA
    fence = materials["wc/me_fence_chainlink"]
    assert tuple(fence.main_state["alpha_range"]) == (128, 255) and fence.casts_shadow
    assert fence.surface_type == 13
    assert fence.normal_map.name_hash == name_hash("normalMap") and fence.color_map.image != fence.normal_map.image
    probe = next(record for record in records if record.name == "*reflection_probe1")
    assert isinstance(probe, Image) and (probe.shape, probe.width, probe.levels) == (ImageShape.CUBE, 64, 7)
    # Each face's mean colour carries down its levels, which it would not if faces and levels were confused.
    means = [probe.level(level).reshape(6, -1, 4)[..., :3].mean(axis=(1, 2)) for level in (0, 1)]
    assert abs(means[0] - means[1]).max() < 4 < means[0].max() - means[0].min()
