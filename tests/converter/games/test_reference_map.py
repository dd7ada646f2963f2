"""The reference map, which other tools wrote, against values computed from its source scene."""

from collections import Counter

import numpy as np
import pytest

from iw4l_cache.pack_writer import PackWriter
from iw4l_cache.records import entities
from iw4l_cache.records.collision import UNUSED
from iw4l_cache.records.lighting import GRID_ORIGIN, GRID_SPACING
from iw4l_cache.records.world import NO_CELL, SurfaceGroup
from iw4l_cache.scope import Scope
from iw4l_cache.space import axes_from_angles
from iw4l_cache.vertices import unpack_unit_vectors
from iw4l_converter.games.common.authoring.zone import author_zone
from iw4l_converter.games.common.level import derive, map_counts
from iw4l_converter.games.formats import parse_zone, read_zone
from iw4l_converter.games.game import game_named
from tests.converter.games.map_zones import assert_same, read_map


@pytest.fixture(scope="module")
def zones(data):
    return [read_zone(next(data.glob(f"reference/install-{width}/*/zone/*/mp_frzl.ff"))) for width in ("x86", "x64")]


@pytest.fixture(scope="module")
def frzl(zones):
    records, notes = read_map(zones[1])
    assert notes == []
    return records


def test_both_widths_give_the_same_records(zones, frzl):
    narrow, _ = read_map(zones[0])
    assert [zone.pointer_bits for zone in zones] == [32, 64]
    assert [PackWriter().digest(narrow[kind]) for kind in frzl] == [PackWriter().digest(r) for r in frzl.values()]


def test_counts(zones, frzl, truth):
    world, clip = frzl["gfxworld"], frzl["clipmap"]
    own = world.surfaces[: world.brush_models["surface_count"][0]]
    counts = map_counts(Scope.of(frzl.values()))
    assert counts.pop("spawns") == len(truth["spawns"])
    assert truth["counts"] == counts | {
        "static_surfaces": len(own),
        "static_triangles": own["triangle_count"].sum(),
        "vertices": len(world.vertices),
        "static_models_with_collision": len(clip.static_models),
        "world_brushes": (clip.brushes["submodel"] == 0).sum(),
        "planes": len(zones[1].of_type("clipmap")[0].view.planes),
        "collision_triangles": (clip.triangles["submodel"] == 0).sum(),
        "collision_vertices": len(clip.vertices),
        "collision_materials": len(clip.materials),
        "brush_models": len(world.brush_models),
        "reflection_probes": len(world.probes),
        "primary_lights": len(frzl["comworld"].lights),
        "cells": len(world.visibility.cells),
        "light_grid_entries": world.light_grid.columns["point_count"].sum(),
        "light_grid_colors": len(world.light_grid.colors),
        "entities": len(frzl["mapents"].entities),
    }


def test_surfaces(frzl, truth):
    world = frzl["gfxworld"]
    triangles = Counter()
    for row, surface in enumerate(world.surfaces):
        triangles[world.materials[surface["material"]]] += surface["triangle_count"]
        corners = world.vertices[world.surface_triangles(row)]
        a, b, c = np.moveaxis(corners["position"], 1, 0)
        assert (corners["position"] > surface["mins"] - 0.01).all()
        assert (corners["position"] < surface["maxs"] + 0.01).all()
        assert (np.cross(c - a, b - a) * unpack_unit_vectors(corners["normal"][:, 0])).sum(1).min() >= 0
    assert triangles == truth["triangles_by_material"]
    for group, (begin, end) in zip(SurfaceGroup, truth["surface_ranges"].values(), strict=True):
        assert set(world.surfaces["group"][begin:end]) == {group}
    sky = world.surfaces["material"][world.surfaces["sky"] == 1]
    assert [world.materials[row] for row in sky] == ["wc/sky_mp_citystreets"]
    assert {"mins": list(world.mins), "maxs": list(world.maxs)} == truth["world_bounds"]


def test_spawns_lie_in_the_one_cell_and_the_void_in_none(frzl, truth):
    visibility = frzl["gfxworld"].visibility
    assert {visibility.cell_at(np.add(spawn["origin"], (0, 0, 30))) for spawn in truth["spawns"]} == {0}
    assert visibility.cell_at((0, 0, 5000)) == NO_CELL
    assert (visibility.surfaces.tolist(), visibility.static_models.tolist()) == (list(range(90)), list(range(9)))


def test_static_models(frzl, truth):
    world, clip = frzl["gfxworld"], frzl["clipmap"]
    for row, expected in zip(world.static_models, truth["static_models"], strict=True):
        assert world.models[row["model"]] == expected["name"]
        for column, key in ("origin",) * 2, ("axes", "axis"), ("scale",) * 2, ("mins",) * 2, ("maxs",) * 2:
            assert row[column] == pytest.approx(np.array(expected[key]), abs=1e-3)
        assert axes_from_angles(expected["angles"]) == pytest.approx(row["axes"], abs=1e-5)
    solid = [model for model in truth["static_models"] if model["has_collision"]]
    for row, expected in zip(clip.static_models, solid, strict=True):
        assert (clip.models[row["model"]], row["origin"].tolist()) == (expected["name"], expected["origin"])
        assert expected["scale"] * (expected["axis"] @ row["to_model"]) == pytest.approx(np.eye(3), abs=1e-5)


def test_light_grid(frzl, truth):
    grid = frzl["gfxworld"].light_grid
    for sample in truth["light_grid_samples"]:
        low = np.floor((np.array(sample["position"]) - GRID_ORIGIN) / GRID_SPACING).astype(int)
        present = [cell for step in np.ndindex(2, 2, 2) if grid.point_at(*(cell := (low + step).tolist())) >= 0]
        assert present == [corner["cell"] for corner in sample["corners"]]
        points = grid.points[[grid.point_at(*cell) for cell in present]]
        for point, corner in zip(points.tolist(), sample["corners"], strict=True):
            code = corner["primary_light_index"]
            light = (1, 1) if code == 255 else (code, 0)
            assert point == (corner["colors_index"], *light, corner["needs_trace"])
        weights = [corner["weight"] for corner in sample["corners"]]
        shell = np.average(grid.colors[points["colors"]], 0, weights)
        expected = [sample["mean_rgb"], sample["first_rgb"], sample["last_rgb"]]
        assert np.array([shell.mean(0), shell[0], shell[-1]]) == pytest.approx(np.array(expected), abs=0.01)


def test_collision_has_what_the_traces_hit(frzl, truth):
    clip = frzl["clipmap"]
    hits = [trace for trace in truth["point_traces"]["traces"] if trace["hit"]]
    assert {trace["hit"] for trace in hits} == {"brush", "triangle"}
    for trace in hits:
        point = np.add(trace["start"], trace["fraction"] * np.subtract(trace["end"], trace["start"]))
        if trace["hit"] == "brush":
            brush = clip.brushes[trace["index"]]
            sides = clip.sides[brush["first_side"] :][: brush["side_count"]]
            heights = [*(brush["mins"] - point), *(point - brush["maxs"]), *(sides["plane"] @ [*point, -1])]
            material = [*brush["axial_materials"].ravel(), *sides["material"]][np.argmax(heights)]
            assert (max(heights), brush["contents"]) == (pytest.approx(0, abs=0.01), trace["contents"])
        else:
            triangle = clip.triangles[trace["index"]]
            a, b, c = clip.vertices[triangle["vertices"]]
            normal, material = np.cross(c - a, b - a), triangle["material"]
            assert normal / np.linalg.norm(normal) == pytest.approx(trace["normal"], abs=1e-4)
            assert (point - a) @ trace["normal"] == pytest.approx(0, abs=0.01)
        assert clip.material_names[material] == trace["material"]
        assert clip.materials["surface_flags"][material] == trace["surface_flags"]


def test_submodels(frzl, truth):
    clip, (expected,) = frzl["clipmap"], truth["submodels"]
    (entity,) = frzl["mapents"].where("model", expected["model"])
    row = entities.submodel_of(entity)
    assert list(entities.origin_of(entity)) == expected["origin"]
    assert np.flatnonzero(clip.brushes["submodel"] == row).tolist() == expected["brushes"]
    assert frzl["gfxworld"].brush_models["surface_count"][row] == expected["surfaces"]
    assert UNUSED not in clip.brushes["submodel"]
    own = clip.brushes[clip.brushes["submodel"] == 0]
    assert {"mins": own["mins"].min(0).tolist(), "maxs": own["maxs"].max(0).tolist()} == truth["collision_bounds"]


def test_entities_lights_and_fog(zones, frzl, truth):
    def pose(entity):
        return {"origin": list(entities.origin_of(entity)), "angles": list(entities.angles_of(entity))}

    for entity, expected in zip(frzl["mapents"].spawns(), truth["spawns"], strict=True):
        assert expected == expected | pose(entity) | {"classname": entity["classname"]}
    assert list(map(pose, frzl["mapents"].of_class("mp_global_intermission"))) == [truth["intermission"]]
    lights, sun = frzl["comworld"].lights, truth["primary_lights"][1]
    assert lights["kind"][:2].tolist() == [light["type"] for light in truth["primary_lights"][:2]]
    assert [*lights["color"][1], *lights["direction"][1]] == pytest.approx(sun["color"] + sun["dir"])
    scripts = [file for asset in zones[1].of_type("rawfile") for file in game_named("iw4").readers["rawfile"](asset)]
    (level,) = derive(Scope.of([*frzl.values(), *scripts]))
    fog = level.fog
    assert [fog.start, fog.halfway, list(fog.color), fog.max_opacity] == list(truth["fog"].values())


@pytest.mark.parametrize("bits", [32, 64])
def test_writing_it_again_gives_the_same_records(frzl, bits):
    again, notes = read_map(parse_zone(author_zone("iw4", frzl.values(), bits=bits), "mp_frzl.ff"))
    assert notes == []
    for kind, record in frzl.items():
        assert_same(again[kind], record, kind)
