"""The sample's soldiers, weapons, effects and sounds."""

import re
from collections import Counter

import numpy as np
import pytest

from iw4l_cache.records.animation import Animation
from iw4l_cache.records.effect import SURFACE_COLUMNS, Effect, ImpactTable
from iw4l_cache.records.image import Image
from iw4l_cache.records.material import Material
from iw4l_cache.records.model import HitLocation, Model
from iw4l_cache.records.sound import Sound, SoundClip
from iw4l_cache.records.text import RawFile
from iw4l_cache.records.weapon import Weapon
from iw4l_converter.games.common.authoring.zone import author_zone
from iw4l_converter.games.formats import parse_zone
from iw4l_converter.sample.actors import guns
from iw4l_converter.sample.actors.catalog import common_assets, map_assets
from iw4l_player.anim.rig import Rig, pose_model
from tests.converter.games.conversion import named, records_of
from tests.converter.games.test_authored_assets import assert_alike, by_bone

BODY = "mp_body_us_army_assault_a"


@pytest.fixture(scope="module")
def assets():
    return [*common_assets(), *map_assets()]


def bone_path(assets, clip, bone):
    """Where a bone of the body is on each frame, root motion included."""
    body, animation = named(assets, Model)[BODY], named(assets, Animation)[clip]
    seconds = np.arange(animation.frames) / animation.frame_rate
    path = np.array([pose_model(body, animation, time)[body.find_bone(bone), :, 3] for time in seconds])
    return path + animation.root_translations["value"][:-1] if len(animation.root_translations) else path


def test_every_name_is_there_once(assets):
    counts = Counter((asset.TYPE, asset.name) for asset in assets)
    used = {use for asset in assets for use in asset.uses() if use[0] != "techniqueset"}
    assert max(counts.values()) == 1
    assert used - counts.keys() == set()
    script = named(assets, RawFile)["mp/playeranim.script"].text
    chosen = set(re.findall(r"(?:both|torso) (\w+)", script))
    assert len(chosen) > 80 and chosen <= named(assets, Animation).keys()


@pytest.mark.parametrize(("game", "bits"), [("iw4", 64), ("iw5", 32), ("t5", 32)])
def test_a_zone_of_each_game_gives_them_back(assets, game, bits):
    written = [asset for asset in assets if not isinstance(asset, Image | Material)]
    found = records_of(parse_zone(author_zone(game, written, bits=bits, signed=False), "common_mp.ff"))
    for kind in (Effect, SoundClip, RawFile):
        assert_alike(named(found, kind), named(assets, kind), game)
    run = "pb_combatrun_forward_loop"
    assert_alike(by_bone(named(found, Animation)[run]), by_bone(named(assets, Animation)[run]), run)
    assert_alike(named(found, Model)[BODY].bones, named(assets, Model)[BODY].bones, BODY)
    assert named(found, Sound).keys() == named(assets, Sound).keys()
    [impacts] = named(found, ImpactTable).values()
    assert impacts.rows["shotgun"][SURFACE_COLUMNS + 2] == "impacts/flesh"
    for name, weapon in named(assets, Weapon).items():
        again = named(found, Weapon)[name]
        assert (again.hide_tags, again.notetrack_sounds) == (weapon.hide_tags, weapon.notetrack_sounds)
        kept = weapon.fields.keys() if game != "t5" else {"damage", "fireTime", "gunModel"} & weapon.fields.keys()
        assert {key: again.fields[key] for key in kept} == {key: weapon.fields[key] for key in kept}


@pytest.mark.parametrize("clip", ["pb_combatrun_forward_loop", "pb_crouch_run_left", "pb_sprint"])
def test_a_planted_foot_does_not_slide(assets, clip):
    planted = bone_path(assets, clip, "j_ankle_le")[1:4]
    assert np.ptp(planted, axis=0).max() < 0.5


@pytest.mark.parametrize(("clip", "height"), [("pb_stand_alert", 70), ("pb_crouch_alert", 50), ("pb_prone_aim", 30)])
def test_the_head_lies_within_the_height_of_its_stance(assets, clip, height):
    assert height - 22 < bone_path(assets, clip, "j_helmet")[0, 2] < height


def test_a_body_can_be_hit_everywhere(assets):
    bones = named(assets, Model)[BODY].bones
    boxed = bones["hit_location"][(bones["hit_maxs"] > bones["hit_mins"]).all(axis=1)]
    assert set(boxed.tolist()) == set(range(HitLocation.HELMET, HitLocation.GUN))


def test_aiming_brings_the_sights_before_the_eye(assets):
    models, animations = named(assets, Model), named(assets, Animation)
    weapon = named(assets, Weapon)["m4_mp"]
    rig = Rig([(models[weapon.text("handModel")], ""), (models[weapon.text("gunModel")], "tag_weapon")])
    gun_at_hip = rig.pose(animations[weapon.text("idleAnim")], 0)[rig.rows[1]][0, :, 3]
    raised = animations[weapon.text("adsUpAnim")].translations["value"][-1]
    assert gun_at_hip + raised + guns.carbine().sight == pytest.approx((0, 0, 0), abs=0.01)


def test_a_variant_shows_only_its_own_attachment(assets):
    weapons, model = named(assets, Weapon), named(assets, Model)["viewmodel_carbine"]
    touched = model.lods[0].touched_bones(len(model.bones))

    def shown(name):
        bones = touched[~model.hidden_surfaces(0, weapons[name].hide_tags)].any(axis=0)
        return {model.bone_names[row] for row in np.flatnonzero(bones)} - {"j_gun", "j_bolt", "tag_clip"}

    assert shown("m4_mp") == {"tag_sight_on"}
    assert shown("m4_reflex_mp") == {"tag_red_dot"}
    assert shown("m4_silencer_mp") == {"tag_sight_on", "tag_silencer"}


def test_a_shot_is_loudest_at_once_and_dies_away(assets):
    samples = np.abs(named(assets, SoundClip)["carbine_shot_1.wav"].data.view("<i2").astype(int))
    tenths = [part.mean() for part in np.array_split(samples, 10)]
    assert tenths[0] > 10_000 and tenths[-1] < 100
