import numpy as np
import pytest
from msgspec.structs import replace

from iw4l_cache.errors import Iw4lError
from iw4l_cache.records.animation import ROTATION_KEY, TRANSLATION_KEY, Animation
from iw4l_cache.records.model import Model
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.scope import Scope
from iw4l_converter.gltf.models import ModelOptions, export_model
from iw4l_converter.gltf.playback import Moment, duration
from iw4l_converter.gltf.weapons import export_weapon
from tests.converter.gltf.made_up import clip, named, points, tile, triangle_count

ARM = tile(bones=("tag_origin", "j_arm", "j_hand"))


def middle(export, action=None, seconds=0.0):
    return pytest.approx(points(export, action, seconds).mean(0), abs=1e-3)


def test_a_model_rests_in_metres_with_its_faces_outward():
    export = export_model(Scope.of([ARM]), "TILE", ModelOptions())
    primitive, rows = export.document.gltf.meshes[0].primitives[0], export.document.rows
    a, b, c = rows(primitive.attributes["POSITION"])[rows(primitive.indices)[:3]]
    assert np.cross(b - a, c - a) == pytest.approx([0, 0.508**2, 0])
    assert points(export) == pytest.approx(ARM.lods[0].vertices["position"], abs=1e-4)


def test_an_action_moves_by_the_same_scale_and_keeps_its_notetracks():
    wave = clip("wave", "J_ARM", (0, 8, 0), notetracks=(("step", 0.5),), looping=True)
    export = export_model(Scope.of([ARM, wave, clip("wag", "j_tail")]), "tile", ModelOptions(["wa*"]))
    (action,) = export.document.gltf.animations
    assert middle(export, "wave", 0.5) == [0, 4, 0] and duration(export.document, action) == 1
    assert action.extras["notetracks"] == [{"name": "step", "time": 0.5, "frame": 15}] and action.extras["looping"]
    assert "'wag'" in export.remarks[0]


def test_root_motion_carries_and_turns_the_whole_model():
    run = clip(
        "run",
        "j_arm",
        (5, 0, 0),
        root_rotations=np.array([(0, (0, 0, 0, 32767)), (30, (0, 0, 23170, 23170))], ROTATION_KEY),
        root_translations=np.array([(0, (0, 0, 0)), (30, (100, 0, 0))], TRANSLATION_KEY),
    )
    assert middle(export_model(Scope.of([ARM, run]), "tile", ModelOptions(["run"])), "run", 1) == [100, 5, 0]


def test_levels_of_detail(reference):
    lods = reference.get(Model, "weapon_g36").lods
    every = export_model(reference, "weapon_g36", ModelOptions(all_lods=True))
    assert [triangle_count(every, mesh) for mesh in range(3)] == [len(lod.triangles) for lod in lods]
    assert triangle_count(export_model(reference, "weapon_g36", ModelOptions(lod=2)), 0) == len(lods[2].triangles)
    with pytest.raises(Iw4lError, match="has 3 levels"):
        export_model(reference, "weapon_g36", ModelOptions(lod=3))


def test_a_weapon_has_one_skeleton_and_lacks_what_its_tags_hide(reference):
    gltf = export_weapon(reference, "g36c_mp", ModelOptions()).document.gltf
    (skin,) = gltf.skins
    assert len(skin.joints) == 66 + 9 and gltf.animations[0].name == "viewmodel_g36_idle"
    assert [gltf.nodes[child].name for child in named(gltf.nodes, "tag_weapon").children] == ["j_gun"]
    alone = export_model(reference, "viewmodel_g36c", ModelOptions()).document.gltf
    assert {each.name for each in alone.materials} - {each.name for each in gltf.materials} >= {
        "mc/mtl_weapon_g36_scope"
    }


def test_raising_the_sights_keeps_the_idle_pose(reference):
    export = export_weapon(reference, "g36c_mp", ModelOptions())
    idle, raised = points(export, "viewmodel_g36_idle"), points(export, "viewmodel_g36_ironsites_ads_up", 0.4)
    assert np.ptp(raised, axis=0) == pytest.approx(np.ptp(idle, axis=0), abs=1)
    assert np.abs(raised - idle).max() > 1


@pytest.mark.parametrize(("name", "moved"), [("g36c_mp", "tag_ads"), ("dsr50_mp", "tag_torso")])
def test_the_view_sees_the_hands_where_raising_the_sights_begins(reference, name, moved):
    weapon, export = reference.get(Weapon, name), export_weapon(reference, name, ModelOptions())
    gltf = export.document.gltf
    assert moved in reference.get(Animation, weapon.text("adsUpAnim")).bone_names

    def wrist(role, camera):
        matrices = Moment(export.document, named(gltf.animations, weapon.text(role))).matrices
        rows = [node.name for node in gltf.nodes]
        return matrices[rows.index("j_wrist_le")] @ np.linalg.inv(matrices[rows.index(camera)])

    assert wrist("idleAnim", "view") == pytest.approx(wrist("adsUpAnim", "view_aiming"), abs=1e-4)


def test_an_attachment_follows_the_bone_of_its_name_and_absent_hands_are_replaced():
    models = [
        tile("viewhands_any", bones=("tag_view", "tag_weapon")),
        tile("gun", bones=("j_gun", "tag_scope")),
        tile("scope", materials=("lens",), bones=("tag_scope",)),
    ]
    fields = {"gunModel": "gun", "handModel": "gone", "fireAnim": "kick", "dropAnim": "lost"}
    weapon = Weapon("gun_mp", fields, view_attachments=("scope",))
    scope = Scope.of([*models, weapon, clip("kick", "tag_scope", (0, 0, 3))])
    export = export_weapon(scope, "gun_mp", ModelOptions())
    assert points(export, "kick", 1)[-4:].mean(0) == pytest.approx([20, 0, 3], abs=1e-3)
    assert len(export.document.gltf.skins[0].joints) == 4
    assert {("xmodel", "gone"), ("xanim", "lost")} <= set(export.missing) and "viewhands_any" in export.remarks[0]
    with pytest.raises(Iw4lError, match="no first-person model"):
        export_weapon(scope.plus([replace(weapon, fields={})]), "gun_mp", ModelOptions())


def test_the_knife_shows_only_in_a_stab():
    hands = tile("hands", bones=("tag_view", "tag_weapon", "tag_knife_attach"))
    models = [hands, tile("gun", bones=("j_gun",)), tile("knife", ("steel",), ("tag_knife",))]
    fields = {"handModel": "hands", "gunModel": "gun", "knifeModel": "knife", "idleAnim": "idle", "meleeAnim": "stab"}
    scope = Scope.of([*models, Weapon("gun_mp", fields), clip("idle", "j_gun"), clip("stab", "j_gun")])
    export = export_weapon(scope, "gun_mp", ModelOptions())
    for action, widths in ("idle", [20, 20, 0]), ("stab", [20, 20, 20]):
        tiles = points(export, action).reshape(3, 4, 3)
        assert np.ptp(tiles[..., 0], axis=1) == pytest.approx(widths, abs=1e-3)
