from iw4l_cache.records.text import LocalizedText
from iw4l_cache.store import Store
from iw4l_converter.games.formats import write_zone
from tests.commands import bake


def test_a_russian_install_bakes_to_russian_text(tmp_path):
    zones, cache = tmp_path / "game/zone/russian", tmp_path / "cache"
    zones.mkdir(parents=True)
    text = {"name": "MPUI_YARD", "text": "Свалка".encode("cp1251").decode("latin-1")}
    (zones / "common_mp.ff").write_bytes(write_zone("iw4", []))
    (zones / "localized_common_mp.ff").write_bytes(write_zone("iw4", [("localize", text)]))
    bake("--games", tmp_path / "game", "--cache", cache, "--no-gltf", "--jobs", 1)
    assert Store(cache).entry().game_scope("iw4").get(LocalizedText, "MPUI_YARD").text == "Свалка"
