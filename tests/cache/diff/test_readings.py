import numpy as np
from msgspec.structs import replace

from iw4l_cache.diff.readings import describe
from iw4l_cache.records.entities import Entities
from iw4l_cache.records.image import Image
from iw4l_cache.records.level import Fog, Level
from iw4l_cache.records.material import STATE, Material, MaterialTexture, name_hash
from iw4l_cache.records.model import Model
from iw4l_cache.records.shader import PixelShader
from iw4l_cache.records.text import RawFile, StringTable
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.records.world import STATIC_MODEL, World
from iw4l_cache.space import axes_from_angles
from tests.cache.entries import image


def said(before, after):
    return [str(detail) for detail in describe(before, after)]


def world(*placed):
    rows = np.zeros(len(placed), STATIC_MODEL)
    for row, (model, x, yaw) in zip(rows, placed, strict=True):
        row["model"] = model
        row["origin"] = (x, 0, 0)
        row["axes"] = axes_from_angles((0, yaw, 0))
        row["scale"] = 1
    return World("a", static_models=rows, models=("crate", "tree"))


def test_a_weapons_missing_fields_are_zero():
    before = Weapon("a", {"damage": 30, "spread": float(np.float32(0.1)), "silenced": True}, ("tag_a",))
    after = Weapon("a", {"damage": 35, "spread": 2.0, "gunModel": "m4"}, ("tag_b",))
    assert said(before, after) == [
        "damage 30 -> 35",
        "spread 0.1 -> 2",
        "silenced true -> false",
        'gunModel "" -> "m4"',
        'hide_tags gained "tag_b"; lost "tag_a"',
    ]


def test_any_record_is_compared_by_its_fields():
    foggy = Level("a", fog=Fog(0.0, 100.0, (1.0, 1.0, 1.0)))
    assert said(foggy, Level("a", fog=Fog(0.0, 100.0, (1.0, 0.5, 1.0)))) == ["fog.color (1, 1, 1) -> (1, 0.5, 1)"]
    assert describe(foggy, Level("a"))[0].after is None


def test_a_model_gives_its_counts_or_how_far_its_vertices_moved(reference):
    model = reference.get(Model, "viewhands_airport")
    (lod,) = model.lods
    assert said(model, replace(model, lods=(replace(lod, triangles=lod.triangles[:-70]),))) == [
        "lods[0].triangles 5470 -> 5400"
    ]
    vertices = lod.vertices.copy()
    vertices["position"][:10, 2] += 2
    moved = replace(model, lods=(replace(lod, vertices=vertices),))
    assert said(model, moved) == ["lods[0].vertices.position differs in 10 of 3,797 rows, by up to 2"]


def test_static_models_pair_with_their_nearest_like_in_any_order():
    before = world((0, 0, 0), (0, 500, 0), (0, 900, 0), (1, 50, 0), (1, 70, 0))
    after = world((1, 70, 0), (0, 910, 0), (0, 0, 0), (1, 50, 90), (1, 2000, 0))
    assert said(before, after) == [
        "static model tree at (50, 0, 0): angles (0, 0, 0) -> (0, 90, 0)",
        "static model crate moved (900, 0, 0) -> (910, 0, 0)",
        "static model crate removed from (500, 0, 0)",
        "static model tree added at (2000, 0, 0)",
    ]


def test_entities():
    sun, spawn = {"classname": "worldspawn", "sunlight": "1"}, {"classname": "mp_dm_spawn", "origin": "1 2 3"}
    assert said(Entities("a", (sun, spawn)), Entities("a", (spawn, sun))) == ["entities are in another order"]
    edited = Entities("a", ({"classname": "worldspawn"}, spawn | {"origin": "9 2 3"}))
    assert said(Entities("a", (sun, spawn)), edited) == [
        'entity worldspawn at (0, 0, 0): sunlight "1" -> none',
        "entity mp_dm_spawn moved (1, 2, 3) -> (9, 2, 3)",
    ]


def test_an_origin_that_is_only_written_another_way():
    before, after = (Entities("a", ({"classname": "light", "origin": text},)) for text in ("1 2 3", "1.0 2 3"))
    assert said(before, after) == ["entity light at (1, 2, 3): origin is written another way"]


def test_scripts_tables_and_shaders_get_a_text_diff(reference):
    (script,) = describe(RawFile.of("a", "one\ntwo\n"), RawFile.of("a", "one\n2\n"))
    assert (str(script), script.lines) == ("text gained 1 line and lost 1", ("@@ -1,2 +1,2 @@", " one", "-two", "+2"))
    (table,) = describe(StringTable("a", 2, (("a", "b"),)), StringTable("a", 2, (("a", "c"),)))
    assert table.lines[1:] == ("-a,b", "+a,c")
    shader = reference.get(PixelShader, "floatz_build.hlsl")
    assert describe(shader, replace(shader, glsl=shader.glsl + "// new\n"))[0].lines[-1] == "+// new"


def test_files_that_are_not_lines():
    assert "only in line endings" in said(RawFile.of("a", "x\ny"), RawFile.of("a", "x\r\ny"))[0]
    assert said(RawFile.of("a", b"\0\1\2"), RawFile.of("a", b"\0\2\3")) == ["data differs in 2 of 3 bytes"]
    assert "past the limit" in said(RawFile.of("a", "x\n" * 60_000), RawFile.of("a", "y"))[0]


def test_images():
    assert said(image("a", 1, 2, 3, 4), image("a", 1, 2, 3, 14)) == [
        "pixels differ in 25% of the image (1 texel), by up to 10 of 255"
    ]
    assert said(image("a", 1), image("a", 1, 2)) == ["width 1 -> 2"]
    assert said(image("a", 1), Image("a")) == ['pixels "in the zone" -> "in a file"']


def test_a_materials_textures_pair_by_name():
    def material(**images):
        textures = tuple(MaterialTexture(name_hash(name), image) for name, image in images.items())
        return Material("a", "", np.zeros(0, STATE), np.zeros(0, "i2"), textures)

    before = material(colorMap="brick", detailMap="grain")
    assert said(before, material(normalMap="bumps", colorMap="stone")) == [
        'textures gained "bumps"',
        'textures[1].image "brick" -> "stone"',
        'textures lost "grain"',
    ]
