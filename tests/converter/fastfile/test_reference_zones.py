"""Zones that this project did not write, against what OpenAssetTools reads from them."""

import hashlib
import json

import numpy as np
import pytest

from iw4l_converter.fastfile.errors import ZoneError
from iw4l_converter.fastfile.views import names, numbers
from iw4l_converter.games.formats import identify, read_zone

FOLDERS = ["iw4", "iw4-x64", "iw5", "t5"]


def listed(pairs):
    return {tuple(pair) for pair in pairs if pair[0] not in ("xmodelsurfs", "snddriverglobals")}


def mods(data, folder):
    paths = sorted(data.glob(f"mods/{folder}/*/*.ff"))
    assert paths
    for path in paths:
        expected = data / "expected" / folder.removesuffix("-x64") / f"{path.parent.name}.json"
        yield read_zone(path), json.loads(expected.read_text())


@pytest.mark.parametrize("folder", FOLDERS)
def test_grammar_zones_end_exactly_with_the_expected_assets(data, folder):
    paths = sorted(data.glob(f"grammar/{folder}/*.ff"))
    assert paths
    for path in paths:
        zone = read_zone(path)
        assert (zone.game, zone.pointer_bits) == (folder.removesuffix("-x64"), 64 if "x64" in folder else 32)
        assert zone.warnings == [], path
        assert zone.listing() == sorted(map(tuple, json.loads(path.with_suffix(".json").read_text())["assets"]))


@pytest.mark.parametrize("folder", FOLDERS)
def test_mods_end_exactly_with_the_expected_assets(data, folder):
    for zone, expected in mods(data, folder):
        assert zone.warnings == []
        assert listed(zone.listing()) == listed(expected["assets"])


@pytest.mark.parametrize(
    ("name", "expected"), [("iw4", "iw4/auzziemod"), ("iw4_x64", "iw4/auzziemod"), ("iw5", "iw5/shadow_company")]
)
def test_signed_zones_read_past_their_second_chunk_of_hashes(data, name, expected):
    zone = read_zone(data / f"signed/signed_{name}.ff")
    assert zone.warnings == []
    assert listed(zone.listing()) == listed(json.loads((data / f"expected/{expected}.json").read_text())["assets"])


@pytest.mark.parametrize("folder", FOLDERS)
def test_views_give_the_bones_and_vertices_of_real_models(data, folder):
    checked = 0
    for zone, expected in mods(data, folder):
        for asset in zone.of_type("xmodel"):
            if truth := expected["xmodels"].get(asset.name):
                model = asset.view
                lod = model.lods[0]
                surfaces = (
                    model.surfaces[: lod.surface_count] if folder == "t5" else lod.mesh and lod.mesh.view.surfaces
                )
                assert model.bone_names == truth["bones"]
                if surfaces:
                    positions = surfaces.gather("vertices")["position"]
                    assert len(positions) == truth["lod0"]["vertices"]
                    np.testing.assert_allclose(positions.max(axis=0), truth["lod0"]["maxs"], atol=0.01)
                    checked += 1
    assert checked > 5


@pytest.mark.parametrize("folder", ["iw4", "iw4-x64"])
def test_views_give_the_bytecode_of_real_shaders(data, folder):
    found, wanted = set(), set()
    for zone, expected in mods(data, folder):
        shaders = [asset for asset in zone.assets if asset.type.endswith("shader") and not asset.is_stub]
        found |= {hashlib.sha256(asset.view.program).hexdigest() for asset in shaders}
        wanted |= {digest for stage in expected["shaders"].values() for digest in stage.values()}
    assert len(found) > 100
    assert found == wanted


@pytest.mark.parametrize("folder", ["iw5", "t5"])
def test_weapon_fields_are_named_by_their_keys(data, folder):
    keys = {"clipSize": "clip_size", "fireTime": "fire_time", "reloadTime": "reload_time", "minDamage": "min_damage"}
    keys |= {"maxAmmo": "max_ammo", "adsZoomFov": "ads_zoom_fov", "maxDamageRange": "max_damage_range"}
    checked = 0
    for zone, expected in mods(data, folder):
        for asset in zone.of_type("weapon"):
            if truth := expected["weapons"].get(asset.name):
                values = numbers(asset.view) | numbers(asset.view.definition)
                assert {key: values[name] for key, name in keys.items()} == pytest.approx({k: truth[k] for k in keys})
                assert names(asset.view).get("display_name", "") == truth["displayName"]
                checked += 1
    assert checked > 5


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cod4", "a zone of Call of Duty 4"),
        ("black_ops_2", "a zone of Black Ops II"),
        ("version_277", "version 277"),
        ("bad_offsets", "points outside the loaded data in techniqueset '2d'"),
        ("scrambled_iw5", "holds a scrambled techniqueset"),
    ],
)
def test_refusals_name_their_cause(data, name, cause):
    with pytest.raises(ZoneError, match=f"^{name}.ff: .*{cause}"):
        read_zone(data / f"refuse/{name}.ff")


def test_the_header_alone_tells_the_game(data):
    assert [identify(data / f"grammar/{folder}/seed01.ff") for folder in FOLDERS] == ["iw4", "iw4", "iw5", "t5"]
