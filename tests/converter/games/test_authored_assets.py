"""Writing records into a zone and reading them gives them back."""

import numpy as np
import pytest
from msgspec.structs import asdict, replace

from iw4l_cache.records.animation import ROTATION_KEY, TRACK, TRANSLATION_KEY, Animation
from iw4l_cache.records.model import Mesh, Model
from iw4l_cache.records.sound import Sound, SoundVariant
from iw4l_cache.records.text import LocalizedText, RawFile, StringTable
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.scope import Scope
from iw4l_converter.games.common.authoring.zone import author_zone
from iw4l_converter.games.common.text import text_in
from iw4l_converter.games.formats import parse_zone, write_zone
from tests.converter.games.conversion import convertible, mod_zone, named, records_in, records_of, reference_zone

GAMES = ["iw4", "iw5", "t5"]


def rewritten(records, game="iw4", bits=32):
    return records_of(parse_zone(author_zone(game, records, bits=bits, signed=False), "test.ff"))


def assert_alike(found, wanted, where):
    """Equal, but for the rounding of floats."""
    if isinstance(wanted, np.ndarray) and wanted.dtype.names:
        found, wanted = ({name: rows[name] for name in wanted.dtype.names} for rows in (found, wanted))
    elif hasattr(wanted, "__struct_fields__"):
        found, wanted = asdict(found), asdict(wanted)
    if isinstance(wanted, dict):
        assert found.keys() == wanted.keys(), where
        for key in wanted:
            assert_alike(found[key], wanted[key], f"{where}.{key}")
    elif isinstance(wanted, tuple):
        assert len(found) == len(wanted), where
        for place, pair in enumerate(zip(found, wanted, strict=True)):
            assert_alike(*pair, f"{where}[{place}]")
    elif isinstance(wanted, np.ndarray | float):
        assert np.shape(found) == np.shape(wanted), where
        assert np.allclose(found, wanted, rtol=1e-5, atol=3e-3), where
    else:
        assert found == wanted, where


def by_bone(animation):
    """Tracks are stored in an order of their own."""
    fields = asdict(animation)
    for key in ("bone_names", "tracks", "rotations", "translations"):
        del fields[key]
    return fields | {name: animation.keys(track) for track, name in enumerate(animation.bone_names)}


def assert_given_back(records, game="iw4", bits=32):
    found = {(record.TYPE, record.name): record for record in rewritten(records, game, bits)}
    for record in records:
        comparable = by_bone if isinstance(record, Animation) else lambda same: same
        assert_alike(comparable(found[record.TYPE, record.name]), comparable(record), record.name)


def one_bone_animation(frames, keys, reach):
    random = np.random.default_rng(frames + keys)
    rotations, translations = np.zeros(keys, ROTATION_KEY), np.zeros(keys, TRANSLATION_KEY)
    rotations["frame"] = translations["frame"] = np.linspace(0, frames, keys)
    rotations["value"] = random.integers(10_000, 20_000, (keys, 4))
    translations["value"] = random.uniform(-reach, reach, (keys, 3))
    tracks = np.array([(0, keys, 0, keys)], TRACK)
    return Animation(f"clip_{frames}_{keys}", frames, 30.0, ("bone",), tracks, rotations, translations)


@pytest.mark.parametrize(
    ("mod", "bits"),
    [
        ("iw4/aio", 64),
        ("iw4/auzziemod", 32),
        ("iw4/all_or_nothing", 64),
        ("iw5/announcer", 32),
        ("iw5/shadow_company", 64),
    ],
)
def test_a_mod_is_given_back(data, mod, bits):
    assert_given_back(records_in(mod_zone(data, mod)), mod.split("/")[0], bits)


@pytest.mark.parametrize("zone", ["common_mp", "mp_frzl"])
def test_the_reference_is_given_back(data, zone):
    assert_given_back(records_in(reference_zone(data, zone)), bits=64)


@pytest.mark.parametrize("game", GAMES)
def test_every_form_of_track_is_given_back(game):
    forms = [(0, 1, 9), (255, 256, 0.1), (256, 64, 9), (256, 65, 9), (900, 257, 0.1), (900, 258, 9), (900, 514, 9)]
    assert_given_back([one_bone_animation(*form) for form in forms], game)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("frames", "keys", "reach"), [(0, 1, 9), (20, 5, 0.1), (20, 21, 9), (300, 70, 9)])
def test_root_motion_is_given_back(game, frames, keys, reach):
    clip = one_bone_animation(frames, keys, reach)
    turning = clip.rotations.copy()
    turning["value"][:, :2] = 0
    moving = replace(clip, looping=True, root_translations=clip.translations, root_rotations=turning)
    tilting = [replace(clip, name="tilting", root_rotations=clip.rotations)] if game != "t5" else []
    assert_given_back([moving, *tilting], game)


def test_opposing_keys_are_turned_to_the_short_arc():
    clip = one_bone_animation(10, 4, 1)
    opposed = clip.rotations.copy()
    opposed["value"][1:3] *= -1
    [found] = rewritten([replace(clip, rotations=opposed, root_rotations=opposed)])
    assert (found.rotations == clip.rotations).all() and (found.root_rotations == clip.rotations).all()


@pytest.mark.parametrize("game", GAMES)
def test_text_is_given_back(game):
    records = [
        RawFile.of("maps/mp/a.gsc", "main() { /* ü */ }\r\n"),
        RawFile.of("empty.cfg", b""),
        StringTable("mp/table.csv", 2, (("a", ""), ("Größe", "=1+1"))),
        LocalizedText("MENU_SIZE", "Größe 大"),
    ]
    assert_given_back(records, game)


def test_a_streamed_sound_names_its_file():
    variant = SoundVariant("amb/wind.mp3", streamed=True, looping=True, volume=(0.3, 0.95), channel=9, curve="c")
    [sound] = rewritten([Sound("wind", (variant, SoundVariant("gust.wav", secondary="rattle")))])
    assert asdict(sound.variants[0]) == asdict(variant)
    assert list(sound.uses()) == [
        *[("loadedsound", "amb/wind.mp3"), ("soundcurve", "c")],
        *[("loadedsound", "gust.wav"), ("sound", "rattle")],
    ]


def test_variants_of_a_gun_share_their_definition_and_mesh(data):
    records = records_in(reference_zone(data, "common_mp"))
    gun, model = named(records, Weapon)["g36c_mp"], named(records, Model)["viewmodel_g36c"]
    variant = replace(gun, name="g36c_xmags_mp", fields=gun.fields | {"clipSize": 45})
    zone = parse_zone(author_zone("iw4", [gun, variant, model, replace(model, name="camouflaged")]), "test.ff")
    found = records_of(zone)
    assert len({asset.view.definition.position for asset in zone.of_type("weapon")}) == 1
    assert [weapon.integer("clipSize") for weapon in named(found, Weapon).values()] == [30, 45]
    first, second = named(found, Model).values()
    assert first.lods[0].vertices is second.lods[0].vertices


def test_a_model_borrows_its_mesh_from_another_zone(data):
    model = named(records_in(reference_zone(data, "common_mp")), Model)["viewmodel_g36c"]
    [lod] = model.lods
    lending = rewritten([model])
    [name] = named(lending, Mesh)
    borrowing = rewritten([replace(model, name="borrower", lods=(lod.of(9.0, lod.materials, Mesh(name), name),))])
    assert_alike(Scope.of(lending).plus(borrowing).get(Model, "borrower").lods[0], replace(lod, distance=9.0), name)
    assert list(Scope.of(borrowing).get(Model, "borrower").lods[0].parts()) == []


@pytest.mark.parametrize("mod", ["iw5/addons_weapons", "t5/slipgun"])
def test_real_effects_models_and_weapons_are_given_back(data, mod):
    records = records_in(mod_zone(data, mod))
    # Not the variants of weapons: their attachments are not written.
    chosen = [
        record
        for record in records
        if record.TYPE in ("fx", "xmodel", "rawfile", "tracer", "physpreset")
        or (record.TYPE == "weapon" and record.name.endswith(("_mp", "_zm")))
    ]
    assert_given_back(chosen, mod.split("/")[0])


@pytest.mark.parametrize("game", GAMES)
def test_a_collision_surface_without_contents_may_have_no_bone(game):
    model = {
        "name": "bush",
        "root_bone_count": 1,
        "bone_names": ["tag_origin"],
        "base_poses": [{"rotation": (0, 0, 0, 1)}],
        "collision_surfaces": [{"bone": -1}, {"bone": 0, "contents": 2}],
    }
    (bush,) = records_of(parse_zone(write_zone(game, [("xmodel", model)]), "test.ff"))
    assert bush.collision_surfaces[["bone", "contents"]].tolist() == [(0, 0), (0, 2)]


def test_thousands_of_black_ops_aliases_may_share_a_recording():
    recording = {"name": "boom", "rate": 48000, "channels": 1, "data": bytes(1 << 20)}
    variant = {"file": {"kind": 1, "loaded": recording}}
    banks = [
        ("soundbank", {"name": bank, "sounds": [{"name": f"{bank}{n}", "variants": [variant]} for n in range(500)]})
        for bank in "ab"
    ]
    zone = parse_zone(write_zone("t5", banks), "common_mp.ff")
    records = [record for asset, read in convertible(zone) for record in read(asset)]
    assert [record.frames for record in records if not isinstance(record, Sound)] == [1 << 19]
    assert len(records) == 1001


@pytest.mark.parametrize("game", ["iw4", "iw5"])
def test_a_mesh_that_no_model_of_its_zone_uses_is_kept(game):
    zone = write_zone(game, [("xmodelsurfs", {"name": "lent", "surfaces": []})])
    assert list(named(records_of(parse_zone(zone, "test.ff")), Mesh)) == ["lent"]


@pytest.mark.parametrize(
    ("language", "text", "encoding"),
    [
        ("french", "Mêlée", "cp1252"),
        ("polish", "Złomowisko", "cp1250"),
        ("russian", "Свалка", "cp1251"),
        ("russian", "Свалка", "utf-8"),
        ("japanese", "廃棄場", "cp932"),
    ],
)
def test_text_is_read_in_the_code_page_of_its_language(language, text, encoding):
    zone = write_zone("iw4", [("localize", {"name": "MAP", "text": text.encode(encoding).decode("latin-1")})])
    with text_in(language):
        (found,) = records_of(parse_zone(zone, "test.ff"))
    assert found.text == text
