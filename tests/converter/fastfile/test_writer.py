"""The writer, judged by the reader, which the reference zones judge in turn; and the views of what it writes."""

import math

import numpy as np
import pytest

from iw4l_converter.fastfile.views import LARGEST_FLOAT, fields, names, numbers
from iw4l_converter.fastfile.writer import Into
from iw4l_converter.games.formats import parse_zone, read_zone, row_dtype, write_zone
from iw4l_converter.games.iw4.schema.geometry import Plane
from tests.converter.fastfile.plain import plain_zone, same

FORMS = [("iw4", 32), ("iw4", 64), ("iw5", 32), ("iw5", 64), ("t5", 32)]
every_form = pytest.mark.parametrize(("game", "bits"), FORMS)


def rewritten(assets, game="iw4", bits=64):
    zone = parse_zone(write_zone(game, assets, bits=bits), "test.ff")
    assert (zone.game, zone.pointer_bits, zone.warnings) == (game, bits, [])
    return zone


@pytest.mark.parametrize(
    ("mod", "bits"), [("iw4/aio", 64), ("iw4/all_or_nothing", 32), ("iw5/addons_weapons", 64), ("t5/slipgun", 32)]
)
def test_real_assets_survive_a_rewrite(data, mod, bits):
    zone = read_zone(data / f"mods/{mod}/mod.ff")
    kinds = {"image", "material", "techniqueset", "xmodel", "xmodelsurfs", "xanim", "weapon", "fx", "stringtable"}
    kinds |= {"vertexshader", "pixelshader", "vertexdecl", "physpreset", "physcollmap", "tracer", "attachment"}
    assets = [(kind, value) for kind, value in plain_zone(zone, kinds) if not value["name"].startswith(",")]
    again = {(kind, value["name"]): value for kind, value in plain_zone(rewritten(assets, zone.game, bits), kinds)}
    assert len(assets) > 10
    for kind, value in assets:
        assert same(value, again[kind, value["name"]]), (kind, value["name"])


@every_form
def test_columns_point_into_earlier_arrays(game, bits):
    planes = np.zeros(5, row_dtype(game, Plane))
    planes["distance"] = [10, 11, 12, 13, 14]
    sides = {"plane": Into(planes, np.array([4, 2, 0, -1]))}
    brushes = {"side_count": [1, 0, 2], "sides": Into(sides, np.array([0, 4, 1]))}
    given = {"name": "maps/a", "planes": planes, "sides": sides, "brushes": brushes}

    clip = rewritten([("clipmap", given)], game, bits).assets[0].view

    assert (clip.plane_count, clip.side_count, clip.brush_count) == (5, 4, 3)
    assert clip.sides.indices("plane", clip.planes).tolist() == [4, 2, 0, -1]
    assert clip.brushes.counts("sides").tolist() == [1, 0, 2]
    assert clip.brushes[::2].indices("sides", clip.sides).tolist() == [0, 1]
    assert clip.brushes.gather("sides").gather("plane")["distance"].tolist() == [14, 12, 10]
    assert clip.brushes[2].sides[1].plane.distance == 10


def test_an_offset_never_shows_more_rows_than_lie_behind_it():
    sides = [{"material": 7}, {"material": 8}]
    given = {"name": "maps/a", "sides": sides, "brushes": [{"side_count": 60_000, "sides": Into(sides, 1)}]}
    clip = rewritten([("clipmap", given)]).assets[0].view
    assert clip.brushes[0].sides["material"].tolist() == [8]


@every_form
def test_a_name_means_the_zones_own_asset_or_a_stub(game, bits):
    surfaces = {"material": ["brick", "glass", None, "brick"], "first_vertex": np.arange(4) * 3}
    zone = rewritten(
        [("gfxworld", {"name": "maps/a", "surfaces": surfaces}), ("material", {"name": "brick", "sort_key": 4})],
        game,
        bits,
    )
    assert [(asset.name, asset.is_stub) for asset in zone.assets[1:]] == [("brick", False), (",glass", True)]
    rows = zone.assets[0].view.surfaces
    assert rows.names("material") == ["brick", "glass", None, "brick"]
    assert rows.assets("material").tolist() == [1, 2, -1, 1]
    assert rows["first_vertex"].tolist() == [0, 3, 6, 9]
    assert rows[3].material.view.sort_key == 4


@every_form
@pytest.mark.parametrize("frames", [[0, 5, 255], [0, 5, 300]])
def test_root_motion_has_frames_as_wide_as_its_animation_needs(game, bits, frames):
    keys = {"frames": frames, "values": [[1, 2, 3], [4, 5, 6], [7, 8, 900]]}
    motion = {"translation": {"last_key": 2, "keys": keys}, "yaw": {"constant": (0, 32767)}}
    given = {"name": "run", "frame_count": frames[-1], "root_motion": motion, "notes": [{"name": "end", "time": 1}]}

    animation = rewritten([("xanim", given)], game, bits).assets[0].view

    translation, yaw = animation.root_motion.translation, animation.root_motion.yaw
    assert (translation.keys.frames.tolist(), translation.keys.frames.itemsize) == (frames, 1 + frames[-1] // 256)
    assert (translation.keys.values.tolist(), translation.constant) == (keys["values"], None)
    assert (yaw.constant, yaw.keys) == ((0, 32767), None)
    assert animation.notes.names("name") == ["end"]


def test_an_object_given_twice_is_stored_once():
    technique = {"name": "lit", "passes": [{"stable_count": 1, "arguments": [{"kind": 7, "literal": (1, 2, 3, 4)}]}]}
    sets = [("techniqueset", {"name": name, "techniques": [None, technique]}) for name in "ab"]
    first, second = (asset.view.techniques for asset in rewritten(sets).assets)
    assert (len(first), first[0]) == (48, None)
    assert first[1].position == second[1].position
    assert second[1].passes[0].arguments[0].literal == (1, 2, 3, 4)


def test_a_number_in_a_union_is_never_taken_for_a_pointer():
    arguments = [{"kind": 0, "name_hash": number} for number in range(1, 9)]
    technique = {"passes": [{"stable_count": 8, "arguments": arguments}]}
    (asset,) = rewritten([("techniqueset", {"name": "a", "techniques": [technique]})]).assets
    rows = asset.view.techniques[0].passes[0].arguments
    assert [row.literal for row in rows] == [None] * 8
    assert rows.counts("literal").tolist() == [0] * 8
    assert rows["name_hash"].tolist() == list(range(1, 9))


def test_a_wide_struct_reads_at_once_with_finite_numbers():
    definition = {"damage": 40, "ads_spread": math.nan, "max_range": -math.inf, "silenced": True}
    definition |= {"fire_sound": "bang", "hand_model": "hands", "stand_move": (1, math.inf, math.nan)}
    view = rewritten([("weapon", {"name": "gun", "definition": definition})]).assets[0].view.definition
    values = numbers(view)
    assert [values[name] for name in ("damage", "ads_spread", "max_range", "silenced")] == [40, 0, -LARGEST_FLOAT, True]
    assert (view.ads_spread, view.stand_move) == (0, (1, LARGEST_FLOAT, 0))
    assert names(view) == {"fire_sound": "bang", "hand_model": "hands"}
    assert [fields(view)[name].kind for name in definition] == [
        "int",
        "float",
        "float",
        "bool",
        "string",
        "asset",
        "vector",
    ]
    assert (view.gun_model, view.parallel_bounce.shape, view.location_multipliers) == ([], (0,), None)
    assert not hasattr(view, "no_such_field")


@pytest.mark.parametrize(
    ("asset", "complaint"),
    [
        (("material", {"name": "a", "colour": 1}), "material.a: there is no field 'colour'"),
        (("material", {"name": "a", "sort_key": 256}), "sort_key cannot be 256"),
        (("xmodel", {"name": "a", "bone_count": 3, "rotations": np.zeros((2, 4))}), "xmodel.a.rotations: 2 rows"),
        (("gfxworld", {"name": "a", "indices": np.array([70_000])}), "do not fit uint16"),
        (("material", {"name": "a", "textures": [{"semantic": 11, "image": "x"}]}), "textures.0.image: .* rule"),
        (("clipmap", {"name": "a", "sides": [{"plane": Into([], 0)}]}), "written earlier"),
        (("spaceship", {"name": "a"}), "no such type"),
    ],
)
def test_a_mistake_is_named_by_its_path(asset, complaint):
    with pytest.raises(ValueError, match=complaint):
        write_zone("iw4", [asset])
