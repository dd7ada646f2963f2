"""Entity strings, arena files and map scripts, as games and people write them."""

import codecs
import math

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iw4l_cache.errors import DataError
from iw4l_cache.records import entities
from iw4l_cache.records.level import Film, Fog, Glow, HeightFog, Level, PlacedEffect, PlacedSound, SunFog
from iw4l_cache.records.material import SLOT_COUNT, STATE, Material, MaterialTexture
from iw4l_cache.records.text import CompiledScript, LocalizedText, RawFile, StringTable
from iw4l_cache.scope import Scope
from iw4l_converter.games.common import key_values, scripts
from iw4l_converter.games.common.level import derive
from iw4l_converter.problems import collecting_notes

ART = "maps/createart/mp_yard_art.gsc"
FILES = {
    "mp/basemaps.arena": """
{
    map         "mp_other"
    allieschar  "seals_udt"
}
// The one in question.
{
    map         "mp_yard"
    longname    "MPUI_YARD"
    description "Dust {and} more dust"
    gametype    "dm war"
    allieschar  "socom_141_desert"
    axischar    militia
}
""",
    "maps/mp/mp_yard.gsc": r"""
#include maps\mp\_utility;
main()
{
    maps\mp\mp_old_fx::main();
    maps\mp\_compass::setupMiniMap( "compass_map_old" );
    // ambientPlay( "ambient_unused" );
    if ( getdvar( "quiet" ) != "1" ) ambientPlay( "ambient_mp_desert" );
    game[ "attackers" ] = "axis";
    setdvar( "compassmaxrange", "1400" );
}
""",
    ART: """
main()
{
    //* Fog section *
    /* setExpFog( 1, 2, 0, 0, 0, 0 ); */
    /# setExpFog( 3, 4, 0, 0, 0, 0 ); #/
    far = 1750 * 2;
    setExpFog( 500, far, .5, 102 / 255, 0.25, 0.75, 0, 1, 0.5, 0, ( 0, -1, 0 ), 10, 80, 2 );
    VisionSetNaked( "dusk", 0 );
}
""",
    "vision/dusk.vision": """
r_glow              "1"
r_glowRadius0       "7"
r_filmEnable        "1"
r_filmContrast      "1.25"  // Harsh.
r_filmLightTint     "1.5 1 1"
r_filmDarkTint      "0.5 1 2"
""",
    "maps/mp/mp_old_fx.gsc": r"""
main()
{
    level._effect[ "dust" ] = loadfx( "dust/blowing" );
    maps\createfx\mp_old_fx::main();
}
""",
    "maps/createfx/mp_old_fx.gsc": r"""
main()
{
    ent = maps\mp\_utility::createOneshotEffect( "dust" );
    ent.v[ "origin" ] = ( -10.5, 2e2, 3 );
    ent.v[ "angles" ] = ( 270, 0, 0 );
    ent.v[ "delay" ] = -15;

    ent = createExploder( "dust" );
    ent.v[ "origin" ] = ( 9, 9, 9 );

    ent = maps\mp\_createfx::createLoopSound();
    ent.v[ "origin" ] = ( 1, 2, 3 ) + ( 0, 0, 10 );
    ent.v[ "soundalias" ] = "emt_wind";

    ent = createIntervalSound();
    ent.v[ "origin" ] = ( 4, 5, 6 );
    ent.v[ "soundalias" ] = "emt_creak";
    ent.v[ "delay_min" ] = 3;
    ent.v[ "delay_max" ] = 8;
}
""",
}
YARD = Level(
    "mp_yard",
    title="The Yard",
    description="Dust {and} more dust",
    modes=("dm", "war"),
    allies="socom_141_desert",
    axis="militia",
    attackers="axis",
    fog=Fog(500.0, 3500.0, (0.5, 0.4, 0.25), 0.75, SunFog((1.0, 0.5, 0.0), (0.0, -1.0, 0.0), 10.0, 80.0, 2.0)),
    film=Film(1.25, light_tint=(1.5, 1.0, 1.0), medium_tint=(1.0, 1.0, 1.5), dark_tint=(0.5, 1.0, 2.0)),
    glow=Glow(radius=7.0),
    effects=(PlacedEffect("dust/blowing", (-10.5, 200.0, 3.0), (270.0, 0.0, 0.0), -15.0),),
    sounds=(PlacedSound("emt_wind", (1.0, 2.0, 13.0)), PlacedSound("emt_creak", (4.0, 5.0, 6.0), (3.0, 8.0))),
    ambience="ambient_mp_desert",
    minimap="compass_map_old",
    minimap_range=1400.0,
    load_screen="loadscreen_mp_yard",
)
plain = msgspec.to_builtins


def level_of(files, *others):
    assets = [RawFile.of(name, text) for name, text in files.items()]
    (level,) = derive(Scope.of([*assets, LocalizedText("MPUI_YARD", "The Yard"), *others], map_name="mp_yard"))
    return level


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: codecs.BOM_UTF8 + text.strip().replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").replace("    ", "\t").encode(),
        lambda text: f"// Caf\xe9\n{text}\0".encode("cp1252"),
        lambda text: text.replace("( ", "(").replace(" )", ")").replace("Fog(", "FOG (").replace("ent.", "Ent."),
    ],
)
def test_a_level_is_read_however_its_files_were_saved(save):
    with collecting_notes() as notes:
        assert plain(level_of({name: save(text) for name, text in FILES.items()})) == plain(YARD)
    assert notes == []


def test_a_map_without_scripts_gets_the_usual_names():
    level = level_of({})
    assert (level.title, level.minimap, level.allies, level.fog) == ("Yard", "compass_map_mp_yard", "us_army", None)


@pytest.mark.parametrize(
    ("images", "chosen"),
    [
        ({"$levelbriefing": "loadscreen_mp_old"}, "$levelbriefing"),
        ({"$levelbriefing": "$default"}, "loadscreen_mp_yard"),
        ({"$levelbriefing": "loadscreen_mp_old", "loadscreen_mp_yard": "yard"}, "loadscreen_mp_yard"),
    ],
)
def test_the_load_screen_is_the_maps_own_or_else_the_briefing(images, chosen):
    materials = [
        Material(name, "2d", np.zeros(0, STATE), np.full(SLOT_COUNT, -1, "i2"), (MaterialTexture(0, image),))
        for name, image in images.items()
    ]
    assert level_of({}, *materials).load_screen == chosen


def test_a_maps_own_arena_file_wins():
    level = level_of({**FILES, "mp_yard.arena": '{ map mp_YARD longname "Back Yard" }'})
    assert (level.title, level.axis) == ("Back Yard", "militia")


@pytest.mark.parametrize(
    ("script", "fog"),
    [
        ("setExpFog(1, 2, 0.5, 0.5, 1, 0);", Fog(1, 2, (0.5, 0.5, 1))),
        ("setExpFog(x, 2, 0, 0, 0, 0); setExpFog(1, 2, 0, 0, 1, 0.5, 0);", Fog(1, 2, (0, 0, 1), 0.5)),
        ("setVolFog(1, 2, 3, 4, 0, 0, 1, 0);", Fog(1, 2, (0, 0, 1), height=HeightFog(4, 3))),
        (
            "near = 1; sun_z = -1; setVolFog(near, 2, 3, 4, 0, 0, 1, 5, 1, 0, 0, 0, 0, sun_z, 6, 7, 0, 0.5);",
            Fog(1, 2, (0, 0, 1), 0.5, SunFog((1, 0, 0), (0, 0, -1), 6, 7), HeightFog(4, 3, 5)),
        ),
        (
            r"""ent = maps\mp\_art::create_vision_set_fog("mp_yard"); ent.startDist = 1; ent.halfwayDist = 2;
            ent.red = 0; ent.green = 0; ent.blue = 1; ent.maxOpacity = 0.5; ent.sunFogEnabled = true;
            ent.sunRed = 1; ent.sunGreen = 0; ent.sunBlue = 0; ent.sunDir = (0, 0, -1);
            ent.sunBeginFadeAngle = 6; ent.sunEndFadeAngle = 7; ent.normalFogScale = 8;
            ent = create_vision_set_fog("indoors"); ent.startDist = 99;""",
            Fog(1, 2, (0, 0, 1), 0.5, SunFog((1, 0, 0), (0, 0, -1), 6, 7, 8)),
        ),
    ],
)
def test_each_games_fog(script, fog):
    assert plain(level_of({ART: script}).fog) == plain(fog)


def test_what_cannot_be_used_is_noted():
    files = {ART: "setExpFog(0, 0, 1, 1, 1, 0); e = createOneshotEffect('x');", "maps/mp/mp_yard.gsc": "(" * 999}
    with collecting_notes() as notes:
        assert level_of(files).fog is None
    for cause, message in zip(("nested more than 64", "left out", "make no fog"), notes, strict=True):
        assert cause in message


def test_black_ops_lists_maps_in_a_table_and_mw3_compiles_their_scripts():
    table = StringTable("mp/mapsTable.csv", 4, (("mp_yard", "specops", "spetsnaz", "MPUI_YARD"),))
    strings = np.frombuffer(b"\x9b\0\0\0compass_map_dome\0ambient_mp_dome\0axis\0attackers\0", "u1")
    level = level_of({}, table, CompiledScript("maps/mp/mp_yard", strings[:0], strings))
    assert (level.title, level.axis, level.attackers) == ("The Yard", "spetsnaz", "axis")
    assert (level.minimap, level.ambience) == ("compass_map_dome", "ambient_mp_dome")


def test_entities_keep_their_values_and_lose_the_case_of_their_keys():
    text = '{\n"ClassName" "mp_DM_spawn"\n"url" "a//b}"\n"empty" ""\nlonely\n1669 "1 nan 3"\n}\n{ "model" "*12"\0'
    spawn, door = key_values.parse_blocks(text)
    assert spawn == {"classname": "mp_DM_spawn", "url": "a//b}", "empty": "", "1669": "1 nan 3"}
    assert entities.Entities("", (spawn, door)).spawns() == [spawn]
    assert entities.origin_of({"origin": spawn["1669"]}) == (1, 0, 3)
    assert entities.angles_of({"angle": "90"}) == (0, 90, 0)
    assert (entities.submodel_of(door), entities.trigger_of(door), entities.model_of(door)) == (12, -1, "")


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (key_values.parse_blocks, " " * (key_values.MAX_TEXT_LENGTH + 1), "longer than"),
        (key_values.parse_blocks, "{" * (key_values.MAX_BLOCKS + 1), "entries"),
        (scripts.parse_script, " " * (scripts.MAX_SCRIPT_LENGTH + 1), "longer than"),
        (scripts.parse_script, "a=" * 999, "nested"),
    ],
    ids=["text", "entities", "script", "nesting"],
)
def test_text_past_a_limit_is_refused(parse, text, cause):
    with pytest.raises(DataError, match=cause):
        parse(text)


def numbers_of(value):
    if isinstance(value, dict | list | tuple):
        return [n for part in (value.values() if isinstance(value, dict) else value) for n in numbers_of(part)]
    return [value] if isinstance(value, float) else []


SCRAPS = st.sampled_from([*'(){}[]",;.=-*/#\\\0\n²', "/*", "1e999", "/0", "*1e29", "::", "nan", "ent"])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), SCRAPS | st.text(max_size=3)), max_size=12))
def test_mangled_files_give_a_level_that_can_be_stored(edits):
    files = dict(FILES)
    for place, length, scrap in edits:
        for name, text in files.items():
            at = int(place * len(text))
            files[name] = text[:at] + scrap + text[at + length :]
    level = level_of(files)
    assert all(map(math.isfinite, numbers_of(plain(level))))
    assert plain(msgspec.json.decode(msgspec.json.encode(level), type=Level)) == plain(level)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(SCRAPS | st.sampled_from(["{\n", '"origin" "', '"model" "*', " "]) | st.text(max_size=3)))
def test_any_entity_string_gives_entities_that_can_be_used(parts):
    for entity in key_values.parse_blocks("".join(parts)):
        assert all(map(math.isfinite, (*entities.origin_of(entity), *entities.angles_of(entity))))
        assert entities.submodel_of(entity) >= -1
