"""Maps that are odd in the ways of retail ones, damaged, or noise."""

import zlib
from contextlib import suppress
from copy import deepcopy
from importlib import import_module

import numpy as np
import pytest

from iw4l_cache.errors import DataError
from iw4l_cache.pack_writer import PackWriter
from iw4l_cache.records.collision import SHOT_MASK, UNUSED
from iw4l_cache.scope import Scope
from iw4l_cache.trace.gather import gather_shapes
from iw4l_cache.trace.sweep import geometry_of
from iw4l_cache.trace.tracer import trace
from iw4l_converter.games.common.authoring.draft import Draft
from iw4l_converter.games.common.authoring.zone import author_zone
from iw4l_converter.games.formats import parse_zone, read_zone, write_zone
from iw4l_converter.games.game import game_named
from tests.converter.games.map_zones import MAP_TYPES, assert_same, made_up_collision, made_up_map, read_map

MAP = made_up_map()
MANGLED_MAPS = 40
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def read_changed(kind, change, game="iw4"):
    """The record and notes that a zone gives after `change` has had its way with the struct."""
    record = deepcopy(MAP[kind])
    write = import_module(f"iw4l_converter.games.{game}.writers").WRITERS[type(record)]
    (_, struct), *_ = write(record, Draft(game, 32, Scope.of([record])))
    change(struct)
    records, notes = read_map(parse_zone(write_zone(game, [(kind, struct)]), "mp_test.ff"))
    return records[kind], notes


def setting(*path, to):
    def change(struct):
        for key in path[:-1]:
            struct = struct[key]
        struct[path[-1]] = to

    return change


@pytest.mark.parametrize(
    "damage",
    [
        setting("light_grid", "row_starts", 0, to=0x7000),
        setting("light_grid", "column_axis", to=2),
        setting("light_grid", "entries", "color_index", 9, to=5),
        lambda struct: struct["light_grid"].update(row_data=struct["light_grid"]["row_data"][:-4]),
    ],
)
def test_a_damaged_light_grid_costs_only_itself(damage):
    world, (message,) = read_changed("gfxworld", damage)
    assert "without its light grid" in message
    assert len(world.light_grid.points) == 0
    assert_same(world.visibility, MAP["gfxworld"].visibility)


@pytest.mark.parametrize(
    "damage",
    [
        setting("nodes", 1, to=0),
        setting("nodes", 0, to=999),
        setting("cells", 1, "portals", 0, "cell", to=3),
        setting("cell_trees", 0, "nodes", 1, "surface_count", to=999),
    ],
)
def test_damaged_cells_cost_only_themselves(damage):
    world, (message,) = read_changed("gfxworld", damage)
    assert "without its cells" in message
    assert len(world.visibility.cells) == 0
    assert_same(world.light_grid, MAP["gfxworld"].light_grid)


@pytest.mark.parametrize("column", ["first_index", "first_vertex"])
def test_a_damaged_surface_is_left_empty(column):
    world, (message,) = read_changed("gfxworld", setting("surfaces", column, 3, to=1 << 30))
    assert "1 of its surfaces" in message
    assert np.flatnonzero(world.surfaces["triangle_count"] == 0).tolist() == [3]


def test_damaged_glass_and_triggers_cost_only_themselves():
    glass, (message,) = read_changed("fxworld", setting("panes", "kind", 0, to=1))
    assert (len(glass.panes), "without its panes" in message) == (0, True)
    placed, (message,) = read_changed("mapents", setting("triggers", "hulls", "slab_count", 1, to=2))
    assert (placed.entities, "without its trigger" in message) == (MAP["mapents"].entities, True)


def test_a_world_may_be_untidy():
    def untidy(struct):
        struct["indices"] = np.append(9, struct["indices"])
        struct["surfaces"]["first_index"] += 1
        struct["surfaces"]["vertex_count"][:] = 0
        struct["surfaces"]["layer_data_offset"] = np.full(60, 0xFFFFFFFF)
        struct["brush_models"]["first_surface"][2] = 0xFFFF
        struct["brush_models"]["bounds"]["half_size"][2] = -3.4e38
        struct["skies"][0]["surfaces"] = [7]  # A surface, not a place among the sorted ones.

    world, notes = read_changed("gfxworld", untidy)
    assert notes == []
    for row in range(60):
        assert np.array_equal(world.surface_triangles(row), MAP["gfxworld"].surface_triangles(row))
    assert np.flatnonzero(world.surfaces["sky"]).tolist() == [7]
    assert world.brush_models["maxs"][2].tolist() == [0, 0, 0]


def test_a_grid_may_have_its_rows_along_y():
    def turn(struct):
        grid = struct["light_grid"]
        grid.update({side: np.array(grid[side])[[1, 0, 2]] for side in ("mins", "maxs")}, row_axis=1, column_axis=0)
        grid["entries"]["needs_trace"][:] = 0b01_10_01_10

    turned, grid = read_changed("gfxworld", turn)[0].light_grid, MAP["gfxworld"].light_grid
    for x, y, z in (4000, 4299, 2049), (4002, 4011, 2041), (4002, 4020, 2403):
        *expected, _ = grid.points[grid.point_at(x, y, z)].item()
        assert turned.points[turned.point_at(y, x, z)].item() == (*expected, 0b01_01_10_10)
    assert turned.point_at(4012, 4002, 2041) == -1


def test_a_grid_that_spans_the_world_keeps_the_part_around_most_of_its_columns():
    def stretch(struct):
        grid = struct["light_grid"]
        starts = np.asarray(grid["row_starts"])
        # The last row, which has one column, moves far away.
        grid["row_starts"] = np.concatenate([starts[:-1], np.full(4000, 0xFFFF), starts[-1:]])
        grid["mins"] = (grid["mins"][0], 0, grid["mins"][2])
        grid["maxs"] = (grid["maxs"][0] + 4000, 8191, grid["maxs"][2])

    world, (message,) = read_changed("gfxworld", stretch)
    cut, whole = world.light_grid, MAP["gfxworld"].light_grid
    assert "1 outlying columns" in message
    assert np.array_equal(cut.points, whole.points[:-1])
    for place in (4000, 4299, 2049), (4002, 4020, 2403):
        assert cut.point_at(*place) == whole.point_at(*place) >= 0


def test_black_ops_draws_only_the_finest_level_of_each_chain():
    def add_chains(struct):
        struct["sorted_surfaces"] = np.arange(58)[::-1]
        struct["lod_chains"] = [{"first_lod": 0, "lod_count": 1}, {"first_lod": 1, "lod_count": 3}]
        spans = (0, 1), (1, 2), (3, 2), (5, 1)
        struct["lods"] = [{"first_surface": first, "surface_count": count} for first, count in spans]
        struct["lod_surfaces"] = [0, 1, 2, 2, 3, 4]

    world, notes = read_changed("gfxworld", add_chains, "t5")
    assert (np.flatnonzero(world.surfaces["triangle_count"] == 0).tolist(), notes) == ([53, 54], [])


def test_a_model_of_mw3_takes_the_probe_that_the_nearest_reference_names():
    def refer(struct):
        struct["probe_images"], struct["probe_origins"] = [None] * 3, [(0, 0, 0), (100, 0, 0), (900, 0, 0)]
        struct["probe_reference_origins"], struct["probe_references"] = [(-50, 0, 0), (9, 0, 0)], [2, 0]
        struct["static_models"]["origin"][:4] = (-40, 0, 0), (40, 0, 0), (800, 0, 0), (800, 0, 0)
        struct["static_models"]["probe"][:3] = 0

    world, notes = read_changed("gfxworld", refer, "iw5")
    assert (world.static_models["probe"][:4].tolist(), notes) == ([2, 1, 2, 1], [])


def test_the_last_light_code_is_the_shadow_of_the_last_sun():
    def shade(struct):
        struct["light_grid"]["entries"]["primary_light"][:3] = 255, 254, 253

    points = read_changed("gfxworld", shade)[0].light_grid.points
    assert points[["light", "shadowed"]][:3].tolist() == [(2, 1), (1, 1), (0, 0)]


def test_what_two_submodels_share_is_given_to_each():
    def share(struct):
        struct["submodels"][2]["leaf"] = struct["submodels"][1]["leaf"]

    clip, notes = read_changed("clipmap", share)
    assert notes == []
    assert clip.brushes["submodel"][296:].tolist() == [1, UNUSED, 1, UNUSED, 2, 2]
    assert np.array_equal(clip.brushes["mins"][300:], clip.brushes["mins"][[296, 298]])
    assert np.array_equal(clip.triangles["vertices"][3000:], clip.triangles["vertices"][2990:3000])
    assert set(clip.triangles["submodel"][3000:]) == {2}


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (setting("nodes", "children", (1, 0), to=0), "nodes has no end"),
        (setting("terrain_nodes", "first", 0, to=0), "terrain nodes has no end"),
    ],
)
def test_a_collision_tree_with_a_loop_is_refused(damage, cause):
    with pytest.raises(DataError, match=cause):
        read_changed("clipmap", damage)


@pytest.mark.parametrize(
    ("damage", "missing", "table"),
    [
        (setting("leaf_brushes", 0, to=300), "brushes", "brushes"),
        (setting("partitions", "first_triangle", 0, to=-5), "triangles", "triangles"),
        (setting("terrain_nodes", "first", -1, to=1 << 20), "partitions", "triangles"),
    ],
)
def test_a_stray_branch_of_a_collision_tree_costs_only_what_it_held(damage, missing, table):
    clip, (message,) = read_changed("clipmap", damage)
    assert f"name {missing} that do not exist" in message
    kept, before = (np.count_nonzero(getattr(each, table)["submodel"] != UNUSED) for each in (clip, MAP["clipmap"]))
    assert 0.9 * before < kept < before


def read_all_that_can_be(zone):
    """How many map assets gave records that a pack would take. The rest must raise DataError."""
    readers, count = game_named(zone.game).readers, 0
    for asset in zone.assets:
        if asset.type in MAP_TYPES and not asset.is_stub:
            with suppress(DataError):
                for record in readers[asset.type](asset):
                    record.check()
                    count += bool(PackWriter().digest(record))
    return count


@pytest.mark.parametrize("folder", ["iw4", "iw4-x64", "iw5", "t5"])
def test_noise_gives_sound_records_or_a_data_error(data, folder):
    assert sum(read_all_that_can_be(read_zone(path)) for path in (data / "grammar" / folder).glob("*.ff")) >= 27


@pytest.mark.parametrize("game", ["iw4", "iw5", "t5"])
def test_a_mangled_map_is_refused_or_safe_to_trace(game):
    random, traced = np.random.default_rng(3), 0
    small = (MAP | {"clipmap": made_up_collision(random, 40, 120)}).values()
    content = author_zone(game, small, bits=32, signed=False)
    start = content.index(b"\x78\x01")
    stream = np.frombuffer(zlib.decompressobj().decompress(content[start:]), "u1")
    for _ in range(MANGLED_MAPS):
        mangled = stream.copy()
        mangled[random.integers(0, len(stream), 6)] = random.choice([0, 1, 0x7F, 0x80, 0xFF], 6)
        with suppress(DataError):
            records, _ = read_map(parse_zone(content[:start] + zlib.compress(mangled, 0), "mp_test.ff"))
            if {"gfxworld", "clipmap"} <= set(records):
                with np.errstate(all="ignore"):
                    assert records["gfxworld"].visibility.cell_at((9, 9, 9)) < 3
                    shapes = gather_shapes(Scope.of(records.values()))
                shapes.check()
                assert 0 <= trace(geometry_of(shapes), (-999, 5, 5), (999, 5, 5), SHOT_MASK).fraction <= 1
                traced += 1
    assert traced > MANGLED_MAPS // 10
