import numpy as np
import pytest
from msgspec.structs import replace

from iw4l_cache.records.material import Material
from iw4l_cache.scope import Scope
from iw4l_cache.space import normalized
from iw4l_converter.gltf.export import Export
from iw4l_converter.gltf.models import ModelOptions, export_model, rigid_parts
from iw4l_converter.sample.shaders.materials import make_material
from iw4l_converter.sample.shaders.recipe import Kind
from tests.converter.gltf.made_up import in_game_axes, picture, swatch, tile

IMAGES = [swatch("red", (200, 0, 0, 100)), swatch("slopes", (0, 165, 0, 150)), swatch("shine", (90, 80, 70, 255))]


def painted(kind, *images, **options):
    scope = Scope.of([tile(), make_material("paint", kind, *images, **options), *IMAGES])
    export = export_model(scope, "tile", ModelOptions())
    return export, next(iter(export.document.gltf.materials), None)


def real(reference, name):
    export = Export(reference, "test")
    look = export.materials.look(name)
    return export, look, export.document.gltf.materials[look.index]


def test_colour_tint_specular_and_gloss():
    export, made = painted(Kind.MODEL, "red", None, "shine", tint=(0.5, 1, 1, 1))
    surface = made.pbrMetallicRoughness
    # Opaque, so without alpha.
    assert picture(export, surface.baseColorTexture)[0, 0].tolist() == [200, 0, 0]
    assert (surface.baseColorFactor, surface.metallicFactor, made.alphaMode) == ([0.25, 1, 1, 1], 0, "OPAQUE")
    assert picture(export, made.extensions["KHR_materials_specular"]["specularColorTexture"])[0, 0].tolist() == [
        90,
        80,
        70,
    ]
    assert picture(export, surface.metallicRoughnessTexture)[0, 0] / 255 == pytest.approx(0.165, abs=0.01)


def test_the_tangents_and_the_normal_map_give_the_games_normal():
    export, made = painted(Kind.MODEL, "red", "slopes")
    attributes = export.document.gltf.meshes[0].primitives[0].attributes
    normal, tangent = (export.document.rows(attributes[name])[0] for name in ("NORMAL", "TANGENT"))
    frame = np.array([tangent[:3], np.cross(normal, tangent[:3]) * tangent[3], normal])
    leaning = (picture(export, made.normalTexture)[0, 0] / 127.5 - 1) @ frame
    assert in_game_axes(leaning) == pytest.approx(normalized([0.32, 0.5655, 1]), abs=0.01)


def test_cut_outs_and_glass():
    export, leaf = painted(Kind.MODEL_CUTOUT, "red")
    assert picture(export, leaf.pbrMetallicRoughness.baseColorTexture)[0, 0].tolist() == [200, 0, 0, 100]
    assert (leaf.alphaMode, leaf.alphaCutoff, leaf.doubleSided) == ("MASK", 0.5, True)
    assert painted(Kind.MODEL_GLASS, "red")[1].alphaMode == "BLEND"


def test_a_lamp_shines_and_is_clear_where_it_is_dark(reference):
    export, _, lamp = real(reference, "wc/ref_lamp_glow")
    assert (lamp.alphaMode, lamp.emissiveFactor, lamp.pbrMetallicRoughness.baseColorFactor) == (
        "BLEND",
        [1, 1, 1],
        [0, 0, 0, 1],
    )
    assert picture(export, lamp.emissiveTexture)[..., :3].max(-1).max() == 255
    export, made = painted(Kind.SPRITE_ADDITIVE, "red")
    assert picture(export, made.emissiveTexture)[0, 0].tolist() == [255, 0, 0, round((200 / 255) ** 2 * 100)]


def test_a_multiplying_decal_darkens_and_is_lifted(reference):
    _, look, stain = real(reference, "mc/me_decal_darkstain_01")
    assert (stain.alphaMode, stain.emissiveTexture, stain.extras["decal"]) == ("BLEND", None, True)
    assert 0 < look.lift < 0.2 and real(reference, "wc/me_brick_01")[1].lift == 0


def test_shadow_casters_and_tools_are_invisible(reference):
    tool = replace(reference.get(Material, "wc/me_brick_01"), name="paint", technique_set="wc_tools")
    materials = export_model(Scope.of([tile(), tool]), "tile", ModelOptions()).document.gltf.materials
    for made in materials[0], painted(Kind.SHADOW_CASTER, "red")[1]:
        assert (made.name, made.alphaMode, made.pbrMetallicRoughness.baseColorFactor[3]) == ("paint", "BLEND", 0)


def test_what_is_missing_is_named_and_grey():
    scope = Scope.of([tile(materials=("paint", "gone")), make_material("paint", Kind.MODEL, "lost", "lost too")])
    export = export_model(scope, "tile", ModelOptions())
    assert set(export.missing) == {("image", "lost"), ("image", "lost too"), ("material", "gone")}
    materials = export.document.gltf.materials
    assert [(each.name, each.pbrMetallicRoughness.baseColorFactor[0]) for each in materials] == [
        ("paint", 0.22),
        ("gone", 0.22),
    ]


def test_one_tinted_mesh_gives_all_of_its_material_vertex_colours():
    export = Export(Scope.of([]), "test")
    for color in (1, 1, 1, 1), (1, 0.5, 0, 0.5):
        export.meshes.add("tile", rigid_parts(tile(color=color), 0))
    colors = [export.document.rows(mesh.primitives[0].attributes["COLOR_0"])[0] for mesh in export.document.gltf.meshes]
    assert np.array(colors) / 65535 == pytest.approx(np.array([(1, 1, 1, 1), (1, 0.25, 0, 0.5)]), abs=0.003)


def test_a_shared_textures_address_is_percent_encoded():
    scope = Scope.of([tile(), make_material("paint", Kind.MODEL, "a+b@c"), swatch("a+b@c", (9,) * 4)])
    image, *_ = export_model(scope, "tile", ModelOptions(), "../textures").document.gltf.images
    assert image.uri.startswith("../textures/a%2Bb%40c-")
