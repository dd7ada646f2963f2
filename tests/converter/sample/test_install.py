"""A yard with one house, which compiles in a moment, stands in for the village."""

import zipfile

import numpy as np
import pytest

from iw4l_cache.errors import Iw4lError
from iw4l_cache.records.level import Level
from iw4l_cache.records.lighting import GRID_ORIGIN, GRID_SPACING
from iw4l_cache.records.world import World
from iw4l_cache.store import Store
from iw4l_converter.games.formats import read_zone
from iw4l_converter.media.encode import encode_image
from iw4l_converter.sample.art import clutter, palette
from iw4l_converter.sample.compiler.build import compile_site
from iw4l_converter.sample.compiler.lightmaps import GLOW, Quality
from iw4l_converter.sample.folder import SampleFolder
from iw4l_converter.sample.game import Content, write_sample
from iw4l_converter.sample.install import Format
from iw4l_converter.sample.tools.materials import finish_assets
from iw4l_converter.sample.tools.site import Site
from iw4l_converter.sample.tools.terrain import terrain
from iw4l_converter.sample.village import objectives, outskirts, works
from iw4l_converter.sample.village.atmosphere import VILLAGE
from iw4l_converter.sample.village.houses import House, door, window
from iw4l_converter.sample.village.plan import AFTERNOON
from tests.commands import bake

SUNNY, SHADED, INDOORS = (320, -320), (-140, 140), (0, 0)
SCREENS = [encode_image(f"{use}_mp_sample", np.zeros((4, 4, 4), "u1")) for use in ("compass_map", "loadscreen")]


def compile_yard():
    site = Site(VILLAGE.name, AFTERNOON, ((-400, -400, -64), (400, 400, 256)), (palette.PANE, palette.CRACKED_PANE))
    objectives.worldspawn(site)
    site.ground(terrain(palette.GROUND, *[np.linspace(-400, 400, 9)] * 2, lambda x, _: x * 0))
    house = House(site, (-120, -120), (120, 120), palette.OCHRE)
    house.storey(south=[door(120)], east=[window(120, glazed=True)])
    house.roof()
    outskirts.enclose(site, (-400, -400), (400, 400))
    works.lantern(site, (0, 0, 90), rules=True)
    site.place(clutter.CRATE, (300, 300, 0))
    return compile_site(site, Quality(16, 8, 2, 20, 8))


@pytest.fixture(scope="module")
def yard():
    return compile_yard()


@pytest.fixture(scope="module")
def content(yard):
    return Content(VILLAGE, finish_assets(models=[palette.TIMBER, palette.GLOW]), [*yard.assets, *SCREENS])


def floor_light(yard, place):
    """The primary and the other light on the texel of the floor that is nearest to a place."""
    lightmaps = yard.camera.lightmaps
    row = np.linalg.norm((lightmaps.texels.position - (*place, 4)) * (1, 1, 4), axis=1).argmin()
    return lightmaps.primary[row], lightmaps.ambient[row]


def test_the_sun_lights_open_ground_and_a_house_shades_it(yard):
    sun = np.square(AFTERNOON.sun_colour) * np.sin(np.radians(AFTERNOON.sun_height))
    (direct, sky), (none, less_sky) = floor_light(yard, SUNNY), floor_light(yard, SHADED)
    assert direct == pytest.approx(sun, rel=0.01)
    assert not none.any()
    assert sky[2] > sky[0]
    assert GLOW[2] < less_sky[2] < sky[2]


def test_a_lamp_rules_its_room_and_bounces_warm(yard):
    direct, bounced = floor_light(yard, INDOORS)
    assert direct == pytest.approx(np.square(works.LAMPLIGHT) * (1 - 86 / 330) ** 2, rel=0.05)
    assert (bounced - GLOW)[0] > (bounced - GLOW)[2] > 0


def test_the_lightmap_decodes_to_the_baked_light(yard):
    lightmaps = yard.camera.lightmaps
    halves = lightmaps.images()[0][1].data.reshape(2, -1, 4)[:, lightmaps.texels.place] / 255
    slopes = halves[..., 3].T * (4.08, 4.0645) - (2.08, 2.0645)
    decoded = halves[0, :, 2::-1] + halves[1, :, 2::-1] / np.sqrt(1 + (slopes**2).sum(1, keepdims=True))
    assert np.abs(decoded - np.sqrt(lightmaps.ambient))[lightmaps.ambient < 1].max() < 0.015


def test_the_grid_knows_sun_shade_and_lamp(yard):
    grid = yard.assets[0].light_grid
    cells = [
        ((np.array([*place, 64]) - GRID_ORIGIN) / GRID_SPACING).round().astype(int)
        for place in (SUNNY, SHADED, INDOORS)
    ]
    points = grid.points[[grid.point_at(*cell) for cell in cells]]
    assert points[["light", "shadowed"]].tolist() == [(1, 0), (1, 1), (2, 0)]


def test_three_games_bake_back_into_one_entry(content, tmp_path):
    forms = [Format("iw4", 32, False), Format("iw5", 64, True), Format("t5", 32, False)]
    for form in forms:
        zone = read_zone(next(write_sample(tmp_path / "games", form, content).rglob("mp_sample.ff")))
        assert (zone.game, zone.pointer_bits) == form[:2]
        assert ("material", ",mc/timber") in zone.listing()
    arguments = "--games", tmp_path / "games", "--cache", tmp_path / "cache", "--no-gltf", "--jobs", 1
    assert "No problems" in bake(*arguments).stdout
    assert "iw4l-play t5:mp_sample" in bake(*arguments, "--map", "t5:sample").stdout

    (entry,) = Store(tmp_path / "cache").entries()
    assert list(entry.maps) == ["mp_sample", "iw5:mp_sample", "t5:mp_sample"]
    for scope in map(entry.map_scope, entry.maps):
        assert np.array_equal(scope.only(World).vertices["position"], content.map[0].vertices["position"])
        level = scope.only(Level)
        assert (level.title, level.fog.halfway) == ("Oasis", VILLAGE.fog.halfway)
        assert len(level.effects) == len(VILLAGE.effects)


def test_the_same_bytes_every_time(content, tmp_path):
    again = content._replace(map=[*compile_yard().assets, *SCREENS])
    folders = [
        write_sample(tmp_path / name, Format("iw4", 64, True), each) for name, each in (("a", content), ("b", again))
    ]
    first, second = ({path.name: path.read_bytes() for path in folder.rglob("*.*")} for folder in folders)
    assert first == second
    assert {member.date_time[0] for member in zipfile.ZipFile(folders[0] / "main/iw_00.iwd").infolist()} == {2009}


def test_its_own_files_are_replaced_even_after_a_cut(tmp_path):
    def cut_short():
        yield "zone/a.ff", b"2"
        raise KeyboardInterrupt

    SampleFolder(tmp_path, "iw4").write([("zone/a.ff", b"1"), ("zone/b.ff", b"b")])
    with pytest.raises(KeyboardInterrupt):
        SampleFolder(tmp_path, "iw4").write(cut_short())
    SampleFolder(tmp_path, "iw4").write([("zone/a.ff", b"3")])
    assert {path.name: path.read_bytes() for path in tmp_path.rglob("*.ff")} == {"a.ff": b"3"}


@pytest.mark.parametrize("name", ["zone/a.ff", "notes.txt", "iw4l-sample.json"])
def test_a_file_that_is_not_its_own_is_kept(tmp_path, name):
    folder = SampleFolder(tmp_path, "iw4")
    folder.write([("zone/a.ff", b"1")])
    (folder.path / name).write_bytes(b"mine")
    assert "not the sample's" in bake("sample", tmp_path, code=1).stderr
    assert (folder.path / name).read_bytes() == b"mine"


def test_a_real_install_is_left_alone(tmp_path):
    for name in "zone", "main":
        (tmp_path / name).mkdir()
    with pytest.raises(Iw4lError, match="a game's install"):
        SampleFolder(tmp_path / "zone/new", "iw4")


def test_black_ops_has_no_64_bit_form(tmp_path):
    assert "no 64-bit" in bake("sample", tmp_path, "--game", "t5", "--bits", 64, code=2).stderr
