"""Models, animations, weapons and text of zones that this project did not write."""

import hashlib
import json
import zipfile

import numpy as np
import pytest

from iw4l_cache import space
from iw4l_cache.errors import DataError
from iw4l_cache.pack_writer import PackWriter
from iw4l_cache.records.animation import ROTATION_UNIT, Animation
from iw4l_cache.records.effect import ElementKind, Tracer
from iw4l_cache.records.model import FULL_WEIGHT, HitLocation, Model
from iw4l_cache.records.sound import Codec, Sound, SoundClip
from iw4l_cache.records.text import RawFile, StringTable
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.trace.rays import Soup
from iw4l_converter.games.formats import read_zone
from iw4l_converter.games.iw4.weapons import FORMAT
from iw4l_converter.media.sound import clip_samples
from iw4l_converter.problems import collecting_notes
from tests.converter.games.conversion import convertible, mod_zone, named, records_in, records_of, reference_zone

IW4_MODS = ["aio", "all_or_nothing", "auzziemod", "free_menu", "specialist", "ui_mod", "xmodels_fix"]
MODS = [
    *(f"iw4/{mod}" for mod in IW4_MODS),
    *(f"iw5/{mod}" for mod in ("addons_sounds", "addons_weapons", "announcer", "shadow_company")),
    *(f"t5/{mod}" for mod in ("animated_camos", "auzziemod", "gunfight", "rtx", "slipgun", "snife")),
]
WITH_MODELS = ["iw4/aio", "iw4/xmodels_fix", "iw5/shadow_company", "t5/snife"]


def expected(data, mod):
    return json.loads((data / "expected" / f"{mod}.json").read_text(encoding="utf-8"))


def digests(path):
    return {(record.TYPE, record.name): PackWriter().digest(record) for record in records_in(path)}


@pytest.mark.parametrize("mod", MODS)
def test_models_are_those_that_oat_reads(data, mod):
    models, wanted = named(records_in(mod_zone(data, mod)), Model), expected(data, mod)["xmodels"]
    assert models.keys() == wanted.keys()
    for name, model in models.items():
        lod, facts = model.lods[0], wanted[name]["lod0"]
        assert list(model.bone_names) == wanted[name]["bones"]
        assert len(model.lods) == wanted[name]["lods"]
        assert list(lod.materials) == [material.removeprefix(",") for material in facts["materials"]]
        assert lod.borrowed == facts.get("stub", "").removeprefix(",")
        if lod.borrowed:
            continue
        assert (len(lod.vertices), len(lod.triangles)) == (facts["vertices"], facts["triangles"])
        assert lod.vertices["position"].min(axis=0) == pytest.approx(facts["mins"], abs=1e-3)
        assert lod.vertices["position"].max(axis=0) == pytest.approx(facts["maxs"], abs=1e-3)


@pytest.mark.parametrize("mod", MODS)
def test_animations_are_those_that_oat_reads(data, mod):
    found = {
        name: {
            "numframes": animation.frames,
            "framerate": pytest.approx(animation.frame_rate),
            "bones": len(animation.tracks),
            "notetracks": [note for note, _ in animation.notetracks],
        }
        for name, animation in named(records_in(mod_zone(data, mod)), Animation).items()
    }
    assert found == expected(data, mod)["xanims"]


@pytest.mark.parametrize("mod", MODS)
def test_weapons_files_and_tables_are_those_that_oat_reads(data, mod):
    records, wanted = records_in(mod_zone(data, mod)), expected(data, mod)
    weapons, files = named(records, Weapon), named(records, RawFile)
    for name, fields in wanted["weapons"].items():
        set_fields = {
            key: value.removeprefix(",") if isinstance(value, str) else value for key, value in fields.items() if value
        }
        assert {key: value for key, value in weapons[name].fields.items() if key in fields} == pytest.approx(set_fields)
    assert files.keys() == wanted["rawfiles"].keys()
    for name, sha256 in wanted["rawfiles"].items():
        assert hashlib.sha256(files[name].data).hexdigest() == sha256 if sha256 else files[name].text.isprintable()
    tables = named(records, StringTable).items()
    assert {name: {"rows": len(t.rows), "columns": t.columns} for name, t in tables} == wanted["stringtables"]


@pytest.mark.parametrize("mod", IW4_MODS)
def test_pointer_width_changes_no_record_of_a_mod(data, mod):
    assert digests(mod_zone(data, f"iw4/{mod}")) == digests(mod_zone(data, f"iw4-x64/{mod}"))


@pytest.mark.parametrize("zone", ["code_post_gfx_mp", "common_mp", "mp_frzl"])
def test_pointer_width_changes_no_record_of_the_reference(data, zone):
    narrow, wide = (digests(reference_zone(data, zone, install)) for install in ("install-x86", "install-x64"))
    assert narrow and narrow == wide


def test_reference_weapons_match_the_truth(data):
    truth = json.loads((data / "reference/mp_frzl.truth.json").read_text())["weapons"]
    weapons = named(records_in(reference_zone(data, "common_mp")), Weapon)
    assert weapons.keys() == truth.keys()
    for name, fields in truth.items():
        assert weapons[name].hide_tags == tuple(fields.pop("hideTags", "").split())
        in_ms = {key: round(value * 1000) if key.endswith("Time") else value for key, value in fields.items()}
        assert {key: weapons[name].fields[key] for key in fields} == in_ms
    assert {("xmodel", "viewmodel_g36c"), ("xanim", "viewmodel_g36_reload")} <= set(weapons["g36c_mp"].uses())


def test_shots_meet_collision_triangles_from_the_front_where_the_truth_says(data):
    truth = json.loads((data / "reference/mp_frzl.truth.json").read_text())
    models = named([r for zone in ("common_mp", "mp_frzl") for r in records_in(reference_zone(data, zone))], Model)
    shots = [shot for shot in truth["static_model_traces"]["traces"] if shot["hit"] == "static_model"]
    assert len(shots) > 5
    for shot in shots:
        placed = truth["static_models"][shot["index"]]
        corners = models[placed["name"]].collision_triangles @ np.array(placed["axis"]) * placed["scale"]
        corners += placed["origin"]
        way = np.subtract(shot["end"], shot["start"])
        normals = space.normalized(np.cross(corners[:, 2] - corners[:, 0], corners[:, 1] - corners[:, 0]))
        facing = normals @ way < 0
        landing = Soup(corners[facing]).cast(np.array([shot["start"]]), space.normalized([way]))
        assert landing.distance[0] / np.linalg.norm(way) == pytest.approx(shot["fraction"], abs=1e-4)
        assert normals[facing][landing.triangle[0]] == pytest.approx(shot["normal"], abs=1e-3)


@pytest.mark.parametrize("mod", WITH_MODELS)
def test_bind_poses_compose_to_the_stored_base_poses(data, mod):
    bones = [model.bones for model in named(records_in(mod_zone(data, mod)), Model).values()]
    bones = [table for table in bones if table["translation"].any()]
    child = np.concatenate([table[table["parent"] >= 0] for table in bones])
    parent = np.concatenate([table[table["parent"][table["parent"] >= 0]] for table in bones])
    rotation = space.multiply_quaternions(parent["base_rotation"], child["rotation"])
    position = parent["base_translation"] + space.rotate(parent["base_rotation"], child["translation"])
    assert len(child) > 20
    assert np.abs((rotation * child["base_rotation"]).sum(axis=1)).min() > 0.999
    assert np.abs(position - child["base_translation"]).max() < 0.05


@pytest.mark.parametrize("mod", WITH_MODELS)
def test_skins_touch_the_bones_that_the_zone_says(data, mod):
    zone = read_zone(mod_zone(data, mod))
    for asset, read in convertible(zone):
        if asset.type == "xmodel":
            *_, model = read(asset)
            lod, view = model.lods[0], asset.view
            if lod.borrowed:
                continue
            stored = view.lods[0].mesh.view.surfaces if zone.game != "t5" else view.surfaces[: len(lod.surfaces)]
            masks = np.unpackbits(stored["bone_mask"].astype(">u4").view("u1"), axis=1, count=len(model.bones))
            assert (lod.touched_bones(len(model.bones)) == masks).all(), model.name
            assert (lod.skin["weights"].sum(axis=1) == FULL_WEIGHT).all()


@pytest.mark.parametrize("mod", ["iw4/aio", "iw5/addons_weapons", "t5/snife"])
def test_keys_are_unit_rotations_in_order_of_frame(data, mod):
    for animation in named(records_in(mod_zone(data, mod)), Animation).values():
        values = animation.rotations["value"] / ROTATION_UNIT
        assert np.abs(np.linalg.norm(values, axis=1) - 1).max(initial=0) < 1e-3
        assert np.abs(animation.translations["value"]).max(initial=0) < 1000
        for keys, kind in ((animation.rotations, "rotation"), (animation.translations, "translation")):
            follows = np.ones(len(keys), bool)
            follows[animation.tracks[f"first_{kind}"]] = False
            assert (np.diff(keys["frame"].astype(int))[follows[1:]] > 0).all()
            assert keys["frame"].max(initial=0) <= animation.frames


def test_every_key_and_word_of_real_weapon_files_is_known(data):
    def all_keys(keys):
        own = {*keys.single.values(), *keys.by_surface.values()}.union(*keys.several.values())
        return own.union(*map(all_keys, keys.parts.values()))

    unknown = set()
    with zipfile.ZipFile(data / "mods/iw4/aio/aio.iwd") as archive:
        files = [archive.read(name).decode("latin-1") for name in archive.namelist() if name.endswith("_mp")]
    for text in files:
        parts = text.split("\\")[1:]
        fields = {key: value for key, value in zip(parts[::2], parts[1::2], strict=False) if value not in ("", "0")}
        unknown |= fields.keys() - all_keys(FORMAT.keys)
        assert all(fields[key] in words for key, words in FORMAT.choices.items() if key in fields)
    assert len(files) == 148
    assert unknown == {"hideTags", "notetrackSoundMap", "notetrackRumbleMap"}


@pytest.mark.parametrize("format", ["iw4", "iw4-x64", "iw5", "t5"])
def test_noise_is_converted_or_refused_with_a_data_error(data, format):
    outcomes = set()
    for path in sorted((data / "grammar" / format).glob("*.ff")):
        for asset, read in convertible(read_zone(path)):
            try:
                for record in read(asset):
                    PackWriter().add(record)
                    list(record.uses())
                outcomes.add("converted")
            except DataError:
                outcomes.add("refused")
    assert outcomes == {"converted", "refused"}


@pytest.mark.parametrize("mod", ["iw5/addons_weapons", "t5/slipgun"])
def test_velocities_and_spins_add_up_to_the_totals_that_the_zone_holds(data, mod):
    """The zone's totals are for each millisecond of a particle's life."""
    moving = 0
    for asset, read in convertible(read_zone(mod_zone(data, mod))):
        if asset.type == "fx":
            [effect] = read(asset)
            for row, stored in zip(effect.elements, asset.view.elements, strict=True):
                speeds = effect.velocities["local"][row["first_velocity"] :][: row["velocity_count"]]
                spins = effect.looks["spin"][row["first_look"] :][: row["look_count"], 0]
                way, turn = (np.trapezoid(rates, dx=1 / (len(rates) - 1), axis=0) for rates in (speeds, spins))
                assert way == pytest.approx(stored.velocity_samples["local"]["total_delta"][-1] * 1000, abs=0.05)
                if len(stored.look_samples) and row["kind"] == ElementKind.BILLBOARD:
                    assert turn == pytest.approx(stored.look_samples["base"]["rotation_total"][-1] * 1000, abs=0.01)
                moving += way.any()
    assert moving > 20


def test_real_tracers_fade_towards_their_tails(data):
    tracers = named(records_in(mod_zone(data, "iw5/addons_weapons")), Tracer).values()
    assert [(tracer.colors[0][3], tracer.colors[-1][3]) for tracer in tracers] == [(1, 0)] * 3


def test_a_real_bodys_bones_name_their_hit_locations(data):
    body = named(records_in(mod_zone(data, "iw5/shadow_company")), Model)["body_shadow_co_smg"]
    rows = [body.bone_names.index(bone) for bone in ("j_head", "j_wrist_ri", "j_knee_le")]
    wanted = [HitLocation.HEAD, HitLocation.RIGHT_HAND, HitLocation.LEFT_LEG_LOWER]
    assert body.bones["hit_location"][rows].tolist() == wanted


def test_attachments_make_weapons_of_their_own(data):
    weapons = named(records_in(mod_zone(data, "iw5/addons_weapons")), Weapon)
    plain, acog, silenced = (weapons[f"iw5_p90_mp{ending}"] for ending in ("", "_acogsmg", "_silencer"))
    assert acog.text("adsUpAnim") == "viewmodel_p90_acog_ADS_up" != plain.text("adsUpAnim")
    assert acog.view_attachments == ("viewmodel_acog", "viewmodel_reticle_acog")
    assert acog.number("adsZoomFov") < plain.number("adsZoomFov")
    assert silenced.flag("silenced") and silenced.text("fireSound") == "weap_mp5sd_fire_npc"
    assert weapons["iw5_mk14_mp_xmags"].integer("clipSize") == 30

    launcher = weapons[weapons["iw5_mk14_mp_m320"].text("altWeapon")]
    assert launcher.text("altWeapon") == "iw5_mk14_mp_m320"
    assert (launcher.text("weaponType"), launcher.integer("clipSize")) == ("projectile", 1)
    assert (launcher.integer("projectileSpeed"), launcher.integer("adsTransInTime")) == (2400, 500)


def test_black_ops_weapons_count_ammunition_in_clips_and_name_sounds_in_notes(data):
    awp = named(records_in(mod_zone(data, "t5/snife")), Weapon)["awp_mp"]
    assert (awp.integer("startAmmo"), awp.rounds("startAmmo")) == (4, 40)
    assert (awp.sound_of("sndnt#fly_mag_in"), awp.sound_of("rmbnt#reload")) == ("fly_mag_in", "")


def test_a_sound_bank_gives_aliases_and_clips(data):
    with collecting_notes() as notes:
        records = records_of(read_zone(mod_zone(data, "t5/snife")))
    sounds = named(records, Sound)
    shot = sounds["wpn_r700_fire_npc"].variants[0]
    assert len(sounds) == 50
    assert (shot.clip, shot.spatial, shot.distance) == ("wep/762mm_sniper.wav", True, (2000, 2500))
    assert named(records, SoundClip)[shot.clip].frames == 78848
    assert sounds["msr_clipin"].variants[0].spatial is False
    assert named(records, SoundClip)["storm/storm_fire.wav"].frames == 75776
    assert notes == []


@pytest.mark.parametrize(("mod", "count"), [("snife", 39), ("slipgun", 46), ("auzziemod", 41)])
def test_wma_decodes_to_the_length_that_its_encoder_states(data, mod, count):
    clips = named(records_in(mod_zone(data, f"t5/{mod}")), SoundClip).values()
    encoded = [clip for clip in clips if clip.codec is Codec.WMA]
    assert len(encoded) == count
    for clip in encoded:
        samples = clip_samples(clip)
        assert clip.frames - len(samples) in (0, 512) and samples.shape[1] == clip.channels, clip.name


def test_a_wma_shot_begins_with_its_crack(data):
    shot = clip_samples(named(records_in(mod_zone(data, "t5/snife")), SoundClip)["storm/storm_fire.wav"])
    assert shot[:512].std() > 10_000 > 10 * shot[-4096:].std()
