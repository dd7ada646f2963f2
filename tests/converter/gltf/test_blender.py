"""What real Blender makes of our files, with no option touched."""

import json

import numpy as np
import pytest
from scipy.spatial import KDTree

from iw4l_cache.records.animation import Animation
from iw4l_cache.records.model import FULL_WEIGHT, Model
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.records.world import World
from iw4l_cache.scope import Scope
from iw4l_cache.space import axes_from_angles, axes_from_quaternion, normalized
from iw4l_converter.gltf.maps import MapOptions, export_map
from iw4l_converter.gltf.models import ModelOptions, export_model
from iw4l_converter.gltf.sky import add_sky
from iw4l_converter.gltf.weapons import export_weapon
from iw4l_converter.sample.shaders.materials import make_material
from iw4l_converter.sample.shaders.recipe import Kind
from iw4l_player.anim.rig import Rig
from tests.converter.gltf.judges import ask_blender
from tests.converter.gltf.made_up import ALONG_U, INCH, UP, saved, swatch, tile

POSES = {
    "g36c_mp": [("viewmodel_g36_reload", 1.0), ("viewmodel_g36_sprint_loop", 0.31), ("viewmodel_g36_fire", 0.05)],
    "dsr50_mp": [("viewmodel_dsr50_reload", 1.87)],
}
SLOPE_BYTES = 150, 165  # Alpha and green.
HALF_LIGHT = 188, 188, 188, 255
SUNS = [(1, 0, 1), (-1, 0, 1), (0, 1, 1), (0, -1, 1)]


@pytest.fixture(scope="module")
def seen(reference, baked_reference, once):
    def ask(folder):
        folder.mkdir(exist_ok=True)
        images = swatch("white", (255,) * 4), swatch("slopes", (0, SLOPE_BYTES[1], 0, SLOPE_BYTES[0]))
        bumpy = Scope.of([tile(bones=("",)), make_material("paint", Kind.MODEL, "white", "slopes"), *images])
        exports = {name: export_weapon(reference, name, ModelOptions()) for name in POSES}
        exports |= {
            "map": export_map(reference, MapOptions()),
            "tile": export_model(bumpy, "tile", ModelOptions()),
            "outdoors": export_model(bumpy.plus([swatch("sky", HALF_LIGHT)]), "tile", ModelOptions()),
        }
        add_sky(exports["outdoors"], World("world", sky_image="sky"), np.zeros(3), 1000)
        orders = {
            name: {"file": saved(export, folder / f"{name}.glb"), "poses": POSES.get(name, ())}
            for name, export in exports.items()
        }
        orders["tile"]["suns"], orders["outdoors"]["suns"] = SUNS, SUNS[::2]
        orders["shared"] = {"file": next(baked_reference.glob("*/gltf/iw4/models/weapon_g36.glb"))}
        ask_blender(orders, folder)

    return json.loads((once("blender", ask) / "answers.json").read_text())


def test_static_models_stand_where_the_source_scene_has_them_and_share_meshes(seen, truth):
    objects = seen["map"]["objects"]
    meshes = set()
    for row, expected in enumerate(truth["static_models"]):
        placed = objects[f"{expected['name']}.{row:03}"]
        assert np.array(placed["bounds"]) / INCH == pytest.approx(
            np.array([expected["mins"], expected["maxs"]]), abs=0.2
        )
        meshes.add(placed["data"])
    assert meshes == {expected["name"] for expected in truth["static_models"]}


def test_the_map_has_its_materials_camera_spawns_and_sun(seen, truth):
    found = seen["map"]
    objects = found["objects"]
    assert set(truth["triangles_by_material"]) - set(found["materials"]) == {"wc/caulk_shadow"}
    assert not [name for name in found["materials"] if name.endswith(".001")]
    assert objects["wc/me_brick_01"]["uv_sets"] == 2 and found["images"]["mp_frzl_lightmap"]
    camera, expected = objects["intermission_camera"], truth["intermission"]
    assert np.array(camera["location"]) / INCH == pytest.approx(expected["origin"], abs=0.01)
    assert camera["looks"] == pytest.approx(axes_from_angles(expected["angles"])[0], abs=1e-4)
    empties = [each for each in objects.values() if each["type"] == "EMPTY"]
    spots = {(each["properties"].get("classname"), *np.rint(np.array(each["location"]) / INCH)) for each in empties}
    assert {(spawn["classname"], *spawn["origin"]) for spawn in truth["spawns"]} <= spots
    assert -np.array(objects["sun"]["looks"]) == pytest.approx(truth["primary_lights"][1]["dir"], abs=1e-4)
    assert 3 < objects["sun"]["energy"] < 6
    assert -np.array(objects["spot_3"]["looks"]) == pytest.approx(truth["primary_lights"][3]["dir"], abs=1e-4)


def test_the_bakes_files_find_their_shared_textures(seen):
    assert seen["shared"]["images"]["weapon_g36_col"] > 0 and all(seen["shared"]["images"].values())


def skinned(model, matrices, hidden_tags):
    """The drawn vertices by the player's own rule: pose times inverse base, blended."""
    lod = model.lods[0]
    shown = zip(lod.parts(), model.hidden_surfaces(0, hidden_tags), strict=True)
    rows = np.concatenate([np.unique(lod.triangles[t]) + v.start for (_, v, t), hidden in shown if not hidden])
    bones, weights = lod.skin["bones"][rows], lod.skin["weights"][rows] / FULL_WEIGHT
    offsets = lod.vertices["position"][rows, None] - model.bones["base_translation"][bones]
    local = np.einsum("vkij,vkj->vki", axes_from_quaternion(model.bones["base_rotation"])[bones], offsets)
    moved = np.einsum("vkij,vkj->vki", matrices[bones][..., :3], local) + matrices[bones][..., 3]
    return np.einsum("vk,vki->vi", weights, moved)


@pytest.mark.parametrize("name", POSES)
def test_a_posed_weapon_matches_the_players_skinning_within_a_millimetre(seen, reference, name):
    weapon = reference.get(Weapon, name)
    hands, gun = (reference.get(Model, weapon.text(key)) for key in ("handModel", "gunModel"))
    rig = Rig([(hands, ""), (gun, "tag_weapon")])
    assert seen[name]["actions"] == len(set(weapon.animations().values()))
    for (action, seconds), theirs in zip(POSES[name], seen[name]["poses"], strict=True):
        matrices = rig.pose(reference.get(Animation, action), seconds)
        for model, rows in zip(rig.models, rig.rows, strict=True):
            ours = skinned(model, matrices[rows], weapon.hide_tags) * INCH
            assert KDTree(ours).query(theirs[model.name])[0].max() < 0.001
            assert KDTree(theirs[model.name]).query(ours)[0].max() < 0.001


def test_limbs_point_at_the_next_joint_on_both_sides(seen):
    bones = seen["g36c_mp"]["objects"]["g36c_mp_armature"]["bones"]
    for side in "le", "ri":
        for bone, child in ("j_shoulder", "j_elbow"), ("j_elbow", "j_wrist"):
            (head, tail), (joint, _) = np.array(bones[f"{bone}_{side}"]), bones[f"{child}_{side}"]
            assert normalized(tail - head) @ normalized(joint - head) > 0.95


def test_a_normal_map_leans_the_way_that_the_games_shaders_lean_it(seen):
    across, down = np.array(SLOPE_BYTES) / 255 * (4.08, 4.0645) - (2.08, 2.0645)
    normal = normalized(UP + across * np.array(ALONG_U) + down * np.cross(UP, ALONG_U))
    assert np.array(seen["tile"]["brightness"]) * np.pi == pytest.approx(normalized(SUNS) @ normal, abs=0.06)


def test_the_sky_adds_its_light_and_lets_the_sun_through(seen):
    added = np.array(seen["outdoors"]["brightness"]) - seen["tile"]["brightness"][::2]
    assert added == pytest.approx(0.5 * 0.92, abs=0.08)  # The leaning tile sees that share of the sky.
