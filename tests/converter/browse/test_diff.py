import json
import shutil
import struct
import subprocess
from html.parser import HTMLParser

import pytest
from msgspec.structs import replace

from iw4l_cache.layout import pack_path
from iw4l_cache.records.text import RawFile
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.store import Store
from tests.cache.entries import entry_of, image
from tests.commands import bake
from tests.converter.browse.edits import blacken, copy_of_reference, edit_zone, floats
from tests.needs import need

ATTACK = '</pre></title><script>document.body.remove()</script><img src=x onerror="document.body.remove()">'


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.sources, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name == "src"]

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def updates(data, once):
    """The reference install as 32-bit zones, and after each of three updates. All share one cache."""

    def make(folder):
        game, hashes = copy_of_reference(data, folder / "game"), []
        damage = struct.pack("<3i", 30, 30, 135), struct.pack("<3i", 35, 30, 135)
        for update in (
            lambda: None,
            lambda: edit_zone(game, "common_mp", lambda stream: stream.replace(*damage)),
            lambda: blacken(game, "airport_arm_col", "iw_01.iwd"),
            lambda: edit_zone(
                game, "mp_frzl", lambda stream: stream.replace(floats(-470, -290, 0), floats(-600, -290, 0))
            ),
        ):
            update()
            bake("--games", game, "--cache", folder / "cache", "--no-gltf", "--jobs", 1)
            hashes.append(Store(folder / "cache").entry().path.name)
        (folder / "hashes").write_text(" ".join(hashes))

    folder = once("updates", make)
    return [folder / "cache" / name for name in (folder / "hashes").read_text().split()]


def test_the_32_and_64_bit_installs_show_no_difference(iw4l, updates, reference_cache):
    assert iw4l("diff", updates[0], reference_cache).stdout == "No differences.\n"
    assert json.loads(iw4l("diff", reference_cache, updates[0], "--json").stdout) == {
        "added": [],
        "removed": [],
        "changed": [],
    }


def test_one_changed_field_shows_exactly_that_weapon(iw4l, updates):
    report = json.loads(iw4l("diff", *updates[:2], "--json", code=1).stdout)
    weapon = {"game": "iw4", "zone": "common_mp", "type": "weapon", "name": "g36c_mp", "zone_before": "common_mp"}
    details = [{"field": "damage", "before": 30, "after": 35, "text": "damage 30 -> 35"}]
    assert report == {"added": [], "removed": [], "changed": [weapon | {"details": details}]}


def test_one_changed_texture_shows_exactly_that_image(iw4l, updates):
    prefixes = (entry.name[:8].upper() for entry in updates[1:3])
    _, line, total = iw4l("diff", *prefixes, "--cache", updates[0].parent, code=1).stdout.splitlines()
    assert line.startswith("  changed image airport_arm_col: pixels differ in 25% of the image")
    assert total == "0 added, 0 removed, 1 changed."


def test_filters_and_pictures(iw4l, updates, tmp_path):
    first, last = updates[0], updates[-1].parent
    assert "moved (-470, -290, 0) -> (-600, -290, 0)" in iw4l("diff", first, last, "--type", "world", code=1).stdout
    (world,) = json.loads(iw4l("diff", first, last, "--type", "world", "--json", code=1).stdout)["changed"]
    moved = world["details"][0]
    assert (moved["field"], moved["before"], moved["after"]) == ("origin", [-470, -290, 0], [-600, -290, 0])
    assert moved["of"].keys() == {"kind", "name", "origin"} and moved["of"]["kind"] == "static_model"
    iw4l("diff", first, last, "--type", "xmodel,xanim")
    iw4l("diff", first, last, "--name", "dsr*")
    iw4l("diff", first, last, "--html", tmp_path / "a.html", code=1)
    pictures = Page((tmp_path / "a.html").read_text("utf-8")).sources
    assert len(set(pictures)) == 6  # Before, after and what differs, of the texture and of the world.


def test_failures_exit_with_2(iw4l, tmp_path):
    one, other = (entry_of(tmp_path, {"mod": [Weapon("gun", {"damage": damage})]}) for damage in (1, 2))
    assert "neither a cache folder nor" in iw4l("diff", one.path, tmp_path / "absent", code=2).stderr
    assert "fits 0 of the entries" in iw4l("diff", one.path, "f" * 16, "--cache", tmp_path, code=2).stderr
    assert "No asset type" in iw4l("diff", one.path, other.path, "--type", "gun", code=2).stderr
    pack_path(tmp_path, other.manifest.packs[0].sha256).write_bytes(b"damaged")
    assert "damaged" in iw4l("diff", one.path, other.path, code=2).stderr


def test_an_entry_that_is_passed_over_is_named(iw4l, tmp_path):
    older, newer = (entry_of(tmp_path, {"mod": [Weapon("gun", {"damage": damage})]}) for damage in (1, 2))
    (newer.path / "manifest.json").write_text("{")
    assert newer.path.name in iw4l("diff", older.path, tmp_path).stderr


def test_long_diffs_are_shortened_unless_full(iw4l, tmp_path):
    entries = [entry_of(tmp_path, {"mod": [RawFile.of("a", f"{word}\n" * 50)]}).path for word in ("old", "new")]
    assert "... and 41 more lines" in iw4l("diff", *entries, code=1).stdout
    assert iw4l("diff", *entries, "--full", code=1).stdout.count("+new") == 50
    assert iw4l("diff", *entries, "--brief", code=1).stdout.splitlines()[1] == "  changed rawfile a"


def test_many_text_diffs_do_not_bury_the_rest(iw4l, tmp_path):
    entries = [
        entry_of(tmp_path, {"mod": [RawFile.of(f"{n}.gsc", word) for n in range(25)]}).path for word in ("old", "new")
    ]
    text = iw4l("diff", *entries, "--html", tmp_path / "a.html", code=1).stdout
    assert (text.count("changed rawfile"), text.count("+new")) == (25, 20) and "20 of 25 text diffs" in text
    assert iw4l("diff", *entries, "--full", code=1).stdout.count("+new") == 25
    assert (tmp_path / "a.html").read_text("utf-8").count("<details>") == 25


def test_builds_that_different_converters_baked_get_a_warning(iw4l, tmp_path):
    entries = [entry_of(tmp_path, {"mod": [Weapon("gun", {"damage": damage})]}) for damage in (1, 2)]
    for revisions, warned in ((1, 1), False), ((1, 2), True):
        for entry, revision in zip(entries, revisions, strict=True):
            manifest = replace(entry.manifest, revisions={"zones": revision})
            (entry.path / "manifest.json").write_bytes(manifest.encode())
        said = iw4l("diff", *(entry.path for entry in entries), code=1).stderr
        assert ("Different versions of iw4l" in said) == warned


def test_asset_text_stays_text_in_a_browser(iw4l, tmp_path):
    chromium = shutil.which("chromium")
    need(chromium, "chromium is not installed")
    before = {"mod": [RawFile.of("a", ""), Weapon("gun", {}), image(ATTACK, 1)]}
    after = {"<i>": [RawFile.of("a", ATTACK), Weapon("gun", {"<u>": "<b>"}), image(ATTACK, 2)]}
    file = tmp_path / "diff.html"
    iw4l("diff", entry_of(tmp_path, before).path, entry_of(tmp_path, after).path, "--html", file, code=1)
    offline = ["--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"]
    options = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={tmp_path / 'profile'}", *offline]
    browser = subprocess.run(
        [chromium, *options, "--dump-dom", file.as_uri()], capture_output=True, timeout=300, check=True
    )
    page = Page(browser.stdout.decode())
    assert page.text.count(ATTACK) == 2
    assert not page.tags & {"script", "i", "u", "b"}
    assert [source[:15] for source in page.sources] == ["data:image/png;"] * 3


def test_archives_that_differ_in_what_is_not_baked_are_mentioned(iw4l, tmp_path):
    one, other = (entry_of(tmp_path / side, {"mod.iwd": [image("a", 1)]}) for side in "ab")
    assert not iw4l("diff", one.path, other.path).stderr
    edited = replace(other.manifest, sources=[replace(other.manifest.sources[0], digest="another")])
    (other.path / "manifest.json").write_bytes(edited.encode())
    assert "The archives differ" in iw4l("diff", one.path, other.path).stderr
