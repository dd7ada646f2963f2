"""The Khronos validator has no error and no warning for anything that we export."""

import json

import numpy as np
import pygltflib

from iw4l_cache.records.animation import Animation
from iw4l_cache.records.model import Model
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.scope import Scope
from iw4l_cache.store import Store
from iw4l_converter.gltf.maps import MapOptions, export_map
from iw4l_converter.gltf.models import ModelOptions, export_model
from iw4l_converter.gltf.weapons import export_weapon
from iw4l_converter.sample.shaders.materials import make_material
from iw4l_converter.sample.shaders.recipe import Kind
from tests.converter.games.map_zones import made_up_map
from tests.converter.gltf.judges import validator_complaints
from tests.converter.gltf.made_up import clip, saved, swatch, tile, triangle_count

EVERYTHING = MapOptions(collision=True, baked_lighting=True)


def files_of(exports, folder):
    return [saved(export, folder / f"{number}.glb") for number, export in enumerate(exports)]


def test_the_validator_notices_a_fault(tmp_path):
    export = export_model(Scope.of([tile()]), "tile", ModelOptions())
    gltf = export.document.gltf
    gltf.accessors[gltf.meshes[0].primitives[0].attributes["POSITION"]].max[0] = 9
    assert "ACCESSOR_MAX_MISMATCH" in str(validator_complaints(files_of([export], tmp_path)))


def test_the_reference_map_its_weapons_and_the_bakes_files(reference, baked_reference, tmp_path):
    exports = [export_map(reference, options) for options in (MapOptions(), EVERYTHING)]
    exports += [export_weapon(reference, name, ModelOptions(all_lods=True)) for name in reference.names(Weapon)]
    baked = list(baked_reference.glob("*/gltf/iw4/*/*.glb"))
    assert len(exports) == 4 and len(baked) == 10
    assert validator_complaints(files_of(exports, tmp_path) + baked) == {}


def test_the_sample_game(sample, tmp_path):
    armed = [name for name in sample.names(Weapon) if sample.get(Weapon, name).text("gunModel")]
    body = next(name for name in sample.names(Model) if name.startswith("mp_body"))
    exports = [export_map(sample, MapOptions(collision=True)), export_model(sample, body, ModelOptions(["pb_*"]))]
    exports += [export_weapon(sample, name, ModelOptions()) for name in armed]
    exports += [export_model(sample, name, ModelOptions(all_lods=True)) for name in sample.names(Model)]
    assert armed and not any(export.missing for export in exports)
    assert validator_complaints(files_of(exports, tmp_path)) == {}


def test_every_model_of_every_mod_with_the_bones_and_triangles_that_another_tool_sees(data, mod_cache, tmp_path):
    exports = []
    for path in sorted(data.glob("expected/*/*.json")):
        game, expected = path.parent.name, json.loads(path.read_text()).get("xmodels", {})
        if not expected:
            continue
        scope = Store(mod_cache(f"{game}/{path.stem}")).entry().game_scope(game)
        assert {name for name in expected if not name.startswith(",")} == set(scope.names(Model))
        for name in scope.names(Model):
            export = export_model(scope, name, ModelOptions())
            gltf, facts = export.document.gltf, expected[name]
            assert [gltf.nodes[joint].name for skin in gltf.skins for joint in skin.joints] == (
                facts["bones"] if any(facts["bones"]) else []
            )
            triangles = sum(triangle_count(export, mesh) for mesh in range(len(gltf.meshes)))
            assert triangles == facts["lod0"].get("triangles", 0), name
            exports.append(export)
        if animations := scope.names(Animation)[:3]:
            most_bones = max(scope.names(Model), key=lambda name: len(expected[name]["bones"]))
            exports.append(export_model(scope, most_bones, ModelOptions(animations)))
    assert len(exports) > 50
    assert validator_complaints(files_of(exports, tmp_path)) == {}


def test_data_that_gltf_forbids_is_mended(tmp_path):
    broken = tile(bones=("j_a", "j_b"))
    vertices, skin = broken.lods[0].vertices, broken.lods[0].skin
    vertices["position"][0], vertices["uv"][1], vertices["normal"][2] = (np.nan, np.inf, 0), 255, 127
    vertices["tangent"][3], vertices["binormal_sign"][0] = 127, np.nan
    skin["bones"][:2], skin["weights"][:2] = [(1, 1, 0, 1), (1, 1, 1, 1)], [(9, 9, 9, 0), (0, 0, 0, 0)]
    broken.bones["base_rotation"][1], broken.bones["base_translation"][1] = 0, np.inf
    motion = clip("motion", "j_b", (np.nan, 1, 1))
    motion.rotations["value"], motion.translations["frame"] = 0, 5
    paint = [make_material("paint", Kind.MODEL, "grey", "grey"), swatch("grey", (128,) * 4)]
    model = export_model(Scope.of([broken, motion, *paint]), "tile", ModelOptions(["motion"]))
    bare = export_model(Scope.of([tile(materials=())]), "tile", ModelOptions())
    noise = Scope.of(made_up_map().values(), map_name="mp_test")
    paths = files_of([model, bare, export_map(noise, MapOptions()), export_map(noise, EVERYTHING)], tmp_path)
    assert validator_complaints(paths) == {}
    assert pygltflib.GLTF2().load(paths[0]).animations[0].name == "motion"
