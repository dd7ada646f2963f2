import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from iw4l_cache.errors import Iw4lError
from iw4l_converter.install.discovery import find_install
from tests.converter.install.folders import BLACK_OPS, MW2, MW3, archive, mw2, names, zones

SHARED = [
    "localized_code_pre_gfx_mp",
    "localized_code_post_gfx_mp",
    "localized_common_mp",
    "code_pre_gfx_mp",
    "code_post_gfx_mp",
    "common_mp",
]


@pytest.fixture
def root(tmp_path):
    return mw2(tmp_path / "Spiele über/steamapps/common/Call of Duty Modern Warfare 2")


def only_game(folder, *named):
    (game,) = find_install(folder, named).games
    return game


def map_of(game, name):
    return next(each for each in game.maps if each.name == name)


def passed_over(folder):
    return "\n".join(find_install(folder).passed_over)


def test_a_retail_mw2_loads_its_multiplayer_zones_with_the_patch_last(root):
    game = only_game(root)
    assert (game.game, game.root, game.language) == ("iw4", root, "english")
    assert names(game.maps) == ["mp_favela", "mp_rust"]
    assert names(game.zones) == [*SHARED, "patch_mp"]
    assert names(map_of(game, "mp_rust").zones) == [*SHARED, "mp_rust_load", "mp_rust", "patch_mp"]
    assert names(game.archives) == ["main/localized_english_iw00.iwd", "main/iw_00.iwd", "main/iw_01.iwd"]
    assert "10 zones of Modern Warfare 2 (af_caves, " in passed_over(root)


@pytest.mark.parametrize(
    "way", [".", "..", "../..", "../../..", "../../../..", "zone", "zone/english", "main", "iw4mp.exe"]
)
def test_any_folder_around_the_game_finds_it(root, way):
    (root / "iw4mp.exe").touch()
    assert only_game(root / way).root == root


def test_links_are_followed_and_loops_end(root, tmp_path):
    (tmp_path / "library").mkdir()
    (tmp_path / "library/mw2").symlink_to(root)
    (tmp_path / "library/loop").symlink_to(tmp_path / "library")
    (tmp_path / "library/knot").symlink_to(tmp_path / "library/knot")
    assert len(only_game(tmp_path / "library").maps) == len(only_game(tmp_path / "library/mw2").maps) == 2


def test_three_games_are_told_apart_by_their_headers(tmp_path):
    mw2(tmp_path / "c")
    zones(tmp_path / "b/zone/spanish", MW3, "iw5")
    zones(tmp_path / "a/zone/Common", BLACK_OPS, "t5")
    zones(tmp_path / "a/zone/German", "ge_common_mp ge_code_post_gfx_mp ge_mp_nuked ge_kowloon", "t5")
    zones(tmp_path / "cod4/zone/english", "common_mp mp_crash", "cod4")
    install = find_install(tmp_path)
    _, iw5, t5 = install.games
    assert [(game.game, game.root.name) for game in install.games] == [("iw4", "c"), ("iw5", "b"), ("t5", "a")]
    assert names(iw5.maps) == ["mp_dome", "mp_paris"]
    assert names(iw5.maps[0].zones)[-4:] == ["mp_dome_load", "mp_dome", "patch_mp", "patch_mp_dome"]
    assert (t5.language, names(t5.maps)) == ("german", ["mp_kowloon", "mp_nuked"])
    assert names(t5.maps[1].zones) == [
        "ge_code_post_gfx_mp",
        "ge_common_mp",
        *SHARED[3:],
        "ge_mp_nuked",
        "mp_nuked",
        "patch_mp",
    ]
    assert "mp_kowloon" not in names(install.select(["t5:kowloon"]).games[0].maps[0].zones)
    assert any("cod4: its zones are not those of" in line for line in install.passed_over)


def test_a_corrupt_zone_neither_hides_the_game_nor_is_dropped(root):
    (root / "zone/english/common_mp.ff").write_bytes(b"\xff" * 40)
    (root / "zone/english/mp_rust.ff").write_bytes(b"")
    zones(root / "zone/english", "mp_stray", "t5")
    game = only_game(root)
    assert (game.game, names(game.maps)) == ("iw4", ["mp_favela", "mp_rust"])
    assert "common_mp" in names(game.zones)
    assert "mp_stray.ff: its version, 473, is not that of Modern Warfare 2" in passed_over(root)


def test_letter_case_changes_no_name(root, tmp_path):
    loud = tmp_path / "LOUD"
    for path in (path for path in root.rglob("*") if path.is_file()):
        copy = loud / str(path.relative_to(root)).upper()
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
    (loud / "zone/english").mkdir(parents=True, exist_ok=True)
    (loud / "ZONE/ENGLISH/._MP_RUST.FF").write_bytes(b"from macOS")
    assert names(only_game(loud).files()) == names(only_game(root).files())


def test_leftovers_of_another_language_are_passed_over(tmp_path):
    root = mw2(tmp_path / "game", "french")
    zones(root / "zone/english", "common_mp mp_old")
    archive(root / "main/localized_english_iw00.iwd")
    game = only_game(root)
    assert (game.language, names(game.maps)) == ("french", ["mp_favela", "mp_rust"])
    assert names(game.archives)[:2] == ["main/localized_french_iw00.iwd", "main/iw_00.iwd"]
    assert "game/zone/english: the language in use is french" in passed_over(root)
    assert "localized_english_*.iwd" in passed_over(root)


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_localization_txt_decides_between_two_whole_languages(root, encoding):
    mw2(root, "russian")
    assert only_game(root).language == "english"
    (root / "localization.txt").write_bytes("Russian\r\n\r\nWIN_DIRECTX".encode(encoding))
    assert only_game(root).language == "russian"
    (root / "zone/russian/common_mp.ff").unlink()
    assert only_game(root).language == "english"


def test_iw4x_folders_and_usermaps(root):
    zones(root / "zone/dlc", "mp_storm mp_storm_load mp_nuked_shaders")
    zones(root / "zone/dlc", "mp_nuked patch_mp", "iw4x dlc")
    zones(root / "zone/patch", "iw4x_patch_mp iw4x_team_militia patch_mp_storm mp_rust_load")
    zones(root / "zone/iw4x/x86/english", MW2 + " mp_afghan")
    zones(root / "usermaps/Hut", "hut hut_load")
    zones(root / "usermaps/mp_rust", "mp_rust")
    archive(root / "usermaps/Hut/hut.iwd")
    archive(root / "iw4x/iw4x_00.iwd")
    archive(root / "main/iw4x/x86/iw_dlc3_00.iwd")
    (root / "usermaps/Hut/HUT.arena").write_text("{ map hut }")
    game = only_game(root)
    paths = {zone.name: zone.path.parent.relative_to(root).as_posix() for zone in game.all_zones()}
    assert names(game.maps) == ["hut", "mp_afghan", "mp_favela", "mp_rust", "mp_storm"]
    assert paths["mp_rust"] == paths["patch_mp"] == "zone/english"
    assert (paths["mp_rust_load"], paths["mp_afghan"]) == ("zone/patch", "zone/iw4x/x86/english")
    assert names(map_of(game, "mp_storm").zones)[-4:] == ["mp_storm", "patch_mp", "iw4x_patch_mp", "patch_mp_storm"]
    hut = map_of(game, "hut")
    assert names(hut.archives)[-3:] == ["iw4x/iw4x_00.iwd", "main/iw4x/x86/iw_dlc3_00.iwd", "usermaps/hut/hut.iwd"]
    assert (hut.arena.name, "hut_load" in names(hut.zones)) == ("usermaps/hut/hut.arena", True)
    assert "usermaps/hut/hut.iwd" not in names(map_of(game, "mp_rust").archives)
    assert "usermaps/mp_rust/mp_rust.ff: " in passed_over(root)
    with pytest.raises(Iw4lError, match=r"mp_nuked\.ff: its version, 316"):
        find_install(root).select(["mp_nuked"])


def test_stale_and_incomplete_folders_beside_the_real_one(root):
    (root.parent / "Call of Duty Modern Warfare 2 - Multiplayer").mkdir()
    (root.parent / "A stale copy/zone/english").mkdir(parents=True)
    zones(root.parent / "A small copy/zone/english", "common_mp mp_rust")
    zones(root.parent / "MW3/zone/english", "common berlin", "iw5")
    assert only_game(root.parent).root == root
    notes = passed_over(root.parent)
    for expected in (
        "Multiplayer: it holds no zones",
        "stale copy: it holds no",
        "same game",
        "MW3: it lacks common_mp",
    ):
        assert expected in notes


def test_selecting_maps(root):
    install = find_install(root)
    assert install.select([]) is install
    (game,) = install.select(["IW4:Rust", "mp_rust.ff"]).games
    assert names(game.maps) == ["mp_rust"]
    assert "mp_favela" not in names(game.all_zones())
    (level,) = install.select(["favela"]).games[0].maps
    assert names(level.zones) == ["code_pre_gfx", "code_post_gfx", "common", "patch", *SHARED, "favela", "patch_mp"]
    with pytest.raises(Iw4lError, match=r"No map 'mp_rsut'.*Did you mean mp_rust\?"):
        install.select(["mp_rsut"])
    with pytest.raises(Iw4lError, match="No game 't5'"):
        install.select(["t5:mp_rust"])


def test_any_file_name_can_be_selected_as_a_manifest_gives_it(root):
    odd = ["mp_hut.ff", "mp_rust ", "mp_rust:2"]
    for name in odd:
        (root / f"zone/english/{name}.ff").write_bytes((root / "zone/english/mp_rust.ff").read_bytes())
    assert names(find_install(root).select([f"iw4:{name}" for name in odd]).games[0].maps) == odd


def test_mods_come_last_with_the_archives_beside_them(root, tmp_path):
    for mod in ("one", "two"):
        zones(tmp_path / mod, "mod")
        archive(tmp_path / mod / "Pictures.IWD")
    one, two = tmp_path / "one/mod.ff", tmp_path / "two/mod.ff"
    game = only_game(root, one, two, one)
    assert names(game.mods) == names(game.maps[0].zones)[-2:] == ["mod", "mod-2"]
    assert names(game.maps[0].archives)[-2:] == ["mods/mod/pictures.iwd", "mods/mod-2/pictures.iwd"]
    alone = only_game(None, two)
    assert (alone.root, names(alone.files())) == (None, ["mod", "mods/mod/pictures.iwd"])


def test_a_zone_that_no_match_loads_can_be_named(root):
    assert names(only_game(root, root / "zone/english/ui_mp.ff").zones)[-2:] == ["patch_mp", "ui_mp"]


def test_a_named_map_replaces_the_installed_one(root, tmp_path):
    zones(tmp_path / "download", "mp_rust mp_rust_load")
    archive(tmp_path / "download/mp_rust.iwd")
    rust = map_of(only_game(root, tmp_path / "download/mp_rust.ff"), "mp_rust")
    assert [zone.path.parent.name for zone in rust.zones[-3:]] == ["download", "download", "english"]
    assert rust.archives[-1].name == "usermaps/mp_rust/mp_rust.iwd"


def test_refusals_name_their_cause(root, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(Iw4lError, match=r"No game found in .*empty"):
        find_install(tmp_path / "empty")
    with pytest.raises(Iw4lError, match="There is no folder"):
        find_install(tmp_path / "absent")
    with pytest.raises(Iw4lError, match="There is no file"):
        find_install(None, [tmp_path / "absent.ff"])
    with pytest.raises(Iw4lError, match="Give it to --zone"):
        find_install(root / "zone/english/mp_rust.ff")
    (root / "zone/english/common_mp.ff").unlink()
    with pytest.raises(Iw4lError, match=r"Modern Warfare 2 in .* has no common_mp\.ff"):
        find_install(root)


@pytest.mark.parametrize("client", [".steam/steam", "Library/Application Support/Steam"])
@pytest.mark.parametrize("entry", ['"1"\r\n{{\r\n"path"\t\t"{}"\r\n"apps" {{ "10190" "123" }} }}', '"1"\t\t"{}"'])
def test_steams_library_list(root, tmp_path, monkeypatch, client, entry):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    with pytest.raises(Iw4lError, match="No game found in Steam's libraries"):
        find_install(None)
    listing = tmp_path / "home" / client / "steamapps/libraryfolders.vdf"
    listing.parent.mkdir(parents=True)
    library = str(root.parents[2]).replace("\\", "\\\\")
    listing.write_text(f'"libraryfolders" {{ "0" {{ "path" "/unplugged" }} {entry.format(library)} }}', "utf-8")
    assert only_game(None).root == root


@pytest.mark.parametrize("install", ["install-x86", "install-x64"])
def test_the_reference_installs(data, install):
    game = only_game(data / "reference" / install)
    assert names(game.files()) == ["code_post_gfx_mp", "common_mp", "mp_frzl", "main/iw_00.iwd"]


def test_every_mod_is_given_to_its_game(data):
    mods = sorted(data.glob("mods/*/*/*.ff"))
    assert len(mods) > 20
    assert [only_game(None, mod).game for mod in mods] == [mod.parts[-3].removesuffix("-x64") for mod in mods]


def test_finding_a_game_imports_nothing_heavy(root):
    script = (
        "import sys, pathlib; from iw4l_converter.install import digests, discovery;"
        "discovery.find_install(pathlib.Path(sys.argv[1]));"
        "print([name for name in sys.modules if name in ('numba', 'numpy') or '.schema' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", script, root], text=True).strip() == "[]"
