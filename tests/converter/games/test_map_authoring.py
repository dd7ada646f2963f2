"""Maps with what the reference one lacks, written as zones and read back."""

import numpy as np
import pytest
from msgspec.structs import replace

from iw4l_cache.errors import DataError
from iw4l_cache.records.collision import UNUSED
from iw4l_cache.records.lighting import LightGrid
from iw4l_cache.records.world import Visibility
from iw4l_converter.games.common.authoring.zone import author_zone
from iw4l_converter.games.common.boxes import box
from iw4l_converter.games.formats import parse_zone, write_zone
from iw4l_converter.games.t5.surfaces import neutral_surface_flags
from tests.converter.games.map_zones import assert_same, made_up_collision, made_up_map, read_map

MAP = made_up_map()


def written(records, game="iw4", bits=64):
    return parse_zone(author_zone(game, records, bits=bits, signed=False), "mp_test.ff")


@pytest.mark.parametrize(("game", "bits"), [("iw4", 32), ("iw4", 64), ("iw5", 32), ("iw5", 64)])
def test_a_map_comes_back_as_it_was_written(game, bits):
    again, notes = read_map(written(MAP.values(), game, bits))
    assert notes == []
    for kind, record in MAP.items():
        assert_same(again[kind], record, kind)


def test_mw3_numbers_the_keys_that_it_knows():
    (asset,) = written([MAP["mapents"]], "iw5").of_type("mapents")
    assert asset.view.text.tobytes().startswith(b'{\n1668 "worldspawn"\n"author" ')


@pytest.fixture(scope="module")
def black_ops():
    again, notes = read_map(written(MAP.values(), "t5", 32))
    assert notes == []
    return again


def test_a_black_ops_world_comes_back_with_the_same_light(black_ops):
    world, expected = black_ops["gfxworld"], MAP["gfxworld"]
    light, expected_light = (grid.white * (grid.colors / 255) ** 2 for grid in (world.light_grid, expected.light_grid))
    assert light == pytest.approx(expected_light, rel=0.12)
    assert light.mean() == pytest.approx(expected_light.mean(), rel=0.01)
    grid = replace(world.light_grid, colors=expected.light_grid.colors, white=4.0)
    assert_same(replace(world, light_grid=grid, brush_models=world.brush_models[:3], daylight=None), expected)
    lights = black_ops["comworld"].lights
    assert_same(lights, MAP["comworld"].lights[["kind", "color", "radius", "definition"]])
    assert (world.daylight.diffuse, lights["falloff"][3, 1]) == (tuple(lights["diffuse"][1]), 300)


def test_black_ops_collision_comes_back_with_its_triggers_as_submodels(black_ops):
    clip, expected = black_ops["clipmap"], MAP["clipmap"]
    sizes = {table: len(getattr(expected, table)) for table in ("brushes", "sides", "submodels")}
    assert_same(replace(clip, **{table: getattr(clip, table)[:size] for table, size in sizes.items()}), expected)
    assert_same(black_ops["fxworld"], MAP["fxworld"])
    assert black_ops["mapents"].entities[1]["model"] == "*3"
    assert clip.brushes[300:][["submodel", "side_count"]].tolist() == [(3, 0), (3, 2)]
    assert clip.sides["plane"][-2:] == pytest.approx(np.array([(0.6, 0.8, 0, 9), (-0.6, -0.8, 0, 9)]))
    assert len(black_ops["gfxworld"].brush_models) == len(clip.submodels) == 6


def collision_with_pane(**place):
    brush = {"mins": (-1, -8, -8), "maxs": (1, 8, 8), "side_count": 1}
    clip = {
        "name": "map",
        "brushes": [brush | {"sides": [{"plane": {"normal": (0, 0.6, 0.8), "distance": 5}}]}, {"maxs": (1, 1, 1)}],
        "brush_nodes": [{}, {"brushes": [0]}],
        "submodels": [{}, {"leaf": {"brush_node": 1}}],
    }
    glass = {"name": "glasses", "panes": [{}, {"brush_model": 1, **place}]}
    records, _ = read_map(parse_zone(write_zone("t5", [("clipmap", clip), ("glasses", glass)]), "mp_test.ff"))
    return records["clipmap"]


def test_a_black_ops_pane_brings_its_brush_into_the_map():
    collision = collision_with_pane(origin=(100, 10, 0))
    brushes = collision.brushes
    assert brushes[["glass", "submodel"]].tolist() == [(1, 0), (-1, UNUSED)]
    assert (*brushes["mins"][0], *brushes["maxs"][0]) == (99, 2, -8, 101, 18, 8)
    assert collision.sides["plane"][0, 3] == pytest.approx(11)


def test_a_turned_pane_is_solid_where_its_turned_brush_is():
    collision = collision_with_pane(origin=(100, 10, 0), angles=(0, 30, 0))
    brush = collision.brushes[0]
    planes = collision.sides["plane"][brush["first_side"] :][: brush["side_count"]]
    own = np.random.default_rng(0).uniform((-2, -9, -9), (2, 9, 9), (500, 3))
    cos, sin = np.sqrt(3) / 2, 0.5
    placed = own @ [(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)] + (100, 10, 0)
    in_box = ((placed >= brush["mins"]) & (placed <= brush["maxs"])).all(1)
    solid = in_box & (placed @ planes[:, :3].T <= planes[:, 3]).all(1)
    assert np.array_equal(solid, (np.abs(own) <= (1, 8, 8)).all(1) & (own @ (0, 0.6, 0.8) <= 5))


def test_black_ops_flags_and_grid_colours_are_decoded():
    mantle_over, tall_grass_ladder = 0x8000000, 30 << 20 | 8
    assert neutral_surface_flags(np.uint32([mantle_over, tall_grass_ladder])).tolist() == [0x4000000, 10 << 20 | 8]
    # A quarter of the greatest root of brightness, all in red; then all in green.
    colors = np.resize(np.uint8([(0xC0, 0x0F, 0x40), (0, 0, 0x40)]), (1, 56, 3))
    grid = {"column_axis": 1, "row_starts": [0xFFFF], "colors": colors}
    world = {"name": "map", "brush_models": [{}], "primary_light_count": 1, "light_grid": grid}
    records, _ = read_map(parse_zone(write_zone("t5", [("gfxworld", world)]), "mp_test.ff"))
    assert records["gfxworld"].light_grid.colors[0, :2].tolist() == [[128, 0, 0], [0, 90, 0]]


def test_collision_may_have_more_vertices_than_an_index_can_count():
    collision = made_up_collision(np.random.default_rng(1), triangles=70_000)
    assert_same(read_map(written([collision]))[0]["clipmap"], collision)


def test_a_bare_world_gets_one_cell():
    bare = replace(MAP["gfxworld"], visibility=Visibility(), light_grid=LightGrid())
    world = read_map(written([bare]))[0]["gfxworld"]
    assert (world.visibility.cell_at((1, 2, 3)), len(world.visibility.surfaces)) == (0, 58)
    assert world.light_grid.point_at(4000, 4000, 2048) == -1


def test_portals_face_the_room_that_they_lead_to():
    visibility = MAP["gfxworld"].visibility
    sources = np.repeat(range(3), visibility.cells["portal_count"])
    assert sorted(zip(sources, visibility.portals["cell"], strict=True)) == [(0, 1), (1, 0), (1, 2), (2, 1)]
    for source, (plane, target, first, count) in zip(sources, visibility.portals.tolist(), strict=True):
        middle = visibility.corners[first : first + count].mean(0)
        assert plane @ [*middle, -1] == 0
        assert [visibility.cell_at(middle + step * plane[:3]) for step in (-1, 1)] == [source, target]


def test_the_written_tree_leads_to_every_brush_and_triangle_at_a_point():
    collision = MAP["clipmap"]
    clip = written([collision]).of_type("clipmap")[0].view
    assert len(clip.leaves) > 8

    def leaf_at(point):
        child = 0
        while child >= 0:
            node = clip.nodes[child]
            child = node.children[int(np.dot(node.plane.normal, point) < node.plane.distance)]
        return clip.leaves[-1 - child]

    for row in np.flatnonzero(collision.brushes["submodel"] == 0):
        point = collision.brushes["maxs"][row]
        leaf = leaf_at(point)
        assert row in clip.brush_nodes[leaf["brush_node"]].brushes
        assert (box(leaf["bounds"])[1] >= point).all()
    for row in range(0, 2990, 37):
        point = collision.vertices[collision.triangles["vertices"][row]].mean(0)
        leaf = leaf_at(point)
        nodes = clip.terrain_nodes[leaf["first_terrain_node"] :][: leaf["terrain_node_count"]]
        found = []
        for node in nodes[(abs(point - nodes["middle"]) <= nodes["half_size"]).all(1)]:
            for child in clip.terrain_nodes[node["first"] :][: node["child_count"]]:
                if (abs(point - child["middle"]) <= child["half_size"]).all():
                    partition = clip.partitions[child["first"]]
                    found += range(partition.first_triangle, partition.first_triangle + partition.triangle_count)
        assert row in found


def test_a_pane_is_placed_by_its_rotation():
    corners, uvs = MAP["fxworld"].outline(1)
    assert corners[2] == pytest.approx((26, 20, 38), abs=1e-5)
    assert uvs[2].tolist() == [2, 1]


def test_what_a_zone_cannot_hold_is_refused():
    world = MAP["gfxworld"]
    with pytest.raises(DataError, match="not sorted by group"):
        written([replace(world, surfaces=world.surfaces[::-1].copy())])
    with pytest.raises(DataError, match="cannot be written"):
        written([replace(MAP["mapents"], entities=({"message": 'a "b"'},))])
