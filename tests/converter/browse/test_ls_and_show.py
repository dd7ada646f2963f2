import json

import pytest

from iw4l_cache.records.catalog import ASSET_TYPES
from iw4l_cache.records.text import RawFile
from iw4l_cache.records.weapon import Weapon
from tests.cache.entries import entry_of, image


@pytest.fixture
def ask(iw4l, reference_cache):
    return lambda *arguments, **options: iw4l(*arguments, "--cache", reference_cache, **options)


def test_ls_takes_a_type_a_glob_or_both(ask):
    assert ask("ls", "Weapons").stdout == "weapon  dsr50_mp  common_mp\nweapon  g36c_mp   common_mp\n"
    assert ask("ls", "model", "iw4:VIEW*G36*").stdout.split() == ["xmodel", "viewmodel_g36c", "common_mp"]
    assert {line.split()[0] for line in ask("ls", "*g36*").stdout.splitlines()} >= {"weapon", "xanim", "image"}
    assert len(json.loads(ask("ls", "xmodel", "--zone", "mp_frzl", "--json").stdout)) == 2
    images = [each["name"] for each in json.loads(ask("ls", "image", "--json").stdout)]
    assert len(images) == len(set(images)) > 150


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("ls wepon", "No asset type 'wepon'. Did you mean weapon?"),
        ("ls weapon --map mp_frz", "No map 'mp_frz' in this cache. Did you mean mp_frzl?"),
        ("show weapon g36_mp", "No weapon 'g36_mp' in this cache. Did you mean g36c_mp?"),
        ("show weapon *", "'*' fits 2 assets, such as dsr50_mp and g36c_mp. Name one."),
    ],
)
def test_mistakes_get_one_line(ask, arguments, complaint):
    assert ask(*arguments.split(), code=1).stderr == complaint + "\n"


def test_show_gives_facts_and_ties_both_ways(ask):
    weapon = json.loads(ask("show", "weapon", "G36C_MP", "--json").stdout)
    assert weapon["facts"]["damage"] == 30
    assert {"type": "xmodel", "name": "viewmodel_g36c", "present": True} in weapon["uses"]
    hands = ask("show", "xmodel", "viewhands_airport").stdout
    assert "Used by 2 assets\n  weapon dsr50_mp (common_mp)\n  weapon g36c_mp (common_mp)" in hands
    assert ["lods[0].triangles", "5470"] in [line.split() for line in hands.splitlines()]
    texture = json.loads(ask("show", "image", "airport_arm_col", "--json").stdout)
    assert (texture["facts"]["pixels_from"], texture["used_by"][0]["name"]) == ("main/iw_00.iwd", "mc/mtl_airport_arm")


def test_show_gives_a_shaders_disassembly_and_glsl(ask):
    text = ask("show", "pixelshader", "floatz_build.hlsl").stdout
    assert "--- disassembly ---\nps_3_0" in text
    assert "void shade()" in text.partition("--- glsl ---")[2]


def test_every_type_can_be_shown_and_extracted(ask, tmp_path):
    first = {each["type"]: each["name"] for each in json.loads(ask("ls", "--json").stdout)}
    assert 20 < len(first) <= len(ASSET_TYPES)
    for kind, name in first.items():
        assert ask("show", kind, name).stdout.startswith(f"{kind} {name} in iw4 ")
        ask("extract", kind, name, "-o", tmp_path / kind)
        assert any(path.is_file() for path in (tmp_path / kind).rglob("*"))


def test_overridden_versions_are_marked_and_can_be_chosen(iw4l, tmp_path):
    guns = [Weapon("gun", {"damage": damage, "gunModel": "absent"}) for damage in (1, 2, 3)]
    entry_of(tmp_path, {"common_mp": guns[:1], "patch_mp": guns[1:2], "mp_a": guns[2:]})

    def damage(*options):
        return json.loads(iw4l("show", "weapon", "gun", "--json", "--cache", tmp_path, *options).stdout)["facts"][
            "damage"
        ]

    assert (damage(), damage("--zone", "common_mp"), damage("--map", "mp_a")) == (2, 1, 3)
    others = json.loads(iw4l("show", "weapon", "gun", "--json", "--cache", tmp_path).stdout)["also_in"]
    assert others == [{"game": "iw4", "zone": "common_mp"}, {"game": "iw4", "zone": "mp_a"}]
    assert iw4l("ls", "--cache", tmp_path).stdout.splitlines()[:2] == [
        "weapon  gun  common_mp (overridden)",
        "weapon  gun  patch_mp",
    ]
    assert "xmodel absent (not in this cache)" in iw4l("show", "weapon", "gun", "--cache", tmp_path).stdout


def test_a_newer_mod_does_not_hide_the_game(iw4l, tmp_path):
    entry_of(tmp_path, {"common_mp": [Weapon("gun", {})]})
    entry_of(tmp_path, {"mod": [image("logo", 1)]})
    assert "gun" in iw4l("ls", "weapon", "--cache", tmp_path).stdout
    assert "logo" in iw4l("ls", "image", "--cache", tmp_path).stdout


def test_no_control_code_reaches_the_terminal(iw4l, tmp_path):
    entry_of(tmp_path, {"mod": [RawFile.of("a\x1b]0;x\a\nb", "one\r\n\ttwo\x1b]0;y\a")]})
    for arguments in (["ls"], ["show", "rawfile", "a*"]):
        text = iw4l(*arguments, "--cache", tmp_path).stdout
        assert "a\\x1b]0;x\\x07\\nb" in text
        assert not set(text) & set("\x1b\a\r")
    assert text.endswith("one\n\ttwo\\x1b]0;y\\x07\n")
