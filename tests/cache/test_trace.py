import msgspec
import numpy as np
import pytest

from iw4l_cache.errors import DataError
from iw4l_cache.native.structs import Array, u8
from iw4l_cache.native.vector import ZERO
from iw4l_cache.records.collision import PLAYER_MASK, SHOT_MASK, SURFACE_TYPE_SHIFT, Contents
from iw4l_cache.records.shapes import Layer, Shape, Shapes
from iw4l_cache.trace.contact import SKIN
from iw4l_cache.trace.gather import gather_shapes
from iw4l_cache.trace.rays import Soup
from iw4l_cache.trace.sweep import ANY_CONTENTS, geometry_of
from iw4l_cache.trace.tracer import trace
from tests.player.sim.yard import box, entity, yard_scope

PLAYER = (-15, -15, 0), (15, 15, 70)
TRUTH = {
    "point_traces": (Layer.WORLD, (ZERO, ZERO)),
    "box_traces": (Layer.WORLD, PLAYER),
    "static_model_traces": (Layer.WORLD | Layer.STATIC_MODELS, (ZERO, ZERO)),
    "submodel_traces": (Layer.BRUSH_MODELS, (ZERO, ZERO)),
}


def test_every_trace_of_the_truth_file_agrees(reference, truth):
    geometry, checked = geometry_of(reference.only(Shapes)), 0
    for group, (layers, size) in TRUTH.items():
        for expected in truth[group]["traces"]:
            hit = trace(geometry, expected["start"], expected["end"], truth[group]["contents_mask"], layers, *size)
            checked += 1
            if expected["hit"] is None:
                assert hit.fraction == 1, (group, expected)
                continue
            closing = -np.dot(np.subtract(expected["end"], expected["start"]), expected["normal"])
            assert hit.fraction == pytest.approx(max(expected["fraction"] - SKIN / closing, 0), abs=1e-4), expected
            assert tuple(hit.normal) == pytest.approx(expected["normal"], abs=1e-3), expected
            if expected["hit"] == "static_model":
                # The car has a whole and a cracked window in the same place, and either is a right answer.
                assert hit.surface_flags >> SURFACE_TYPE_SHIFT == expected["surface_flags"] >> SURFACE_TYPE_SHIFT
            else:
                assert (hit.surface_flags, hit.contents) == (expected["surface_flags"], expected["contents"])
            assert hit.shape == (Shape.BRUSH if expected["hit"] == "brush" else Shape.TRIANGLE)
    assert checked == 190


def test_a_turned_brush_model_is_met_where_it_stands_until_it_is_removed():
    slab = box((-100, -10, 0), (100, 10, 100), submodel=1)
    shapes = gather_shapes(
        yard_scope(slab, entities=[entity("script_brushmodel", (500, 0, 0), model="*1", angles="0 90 0")])
    )
    geometry = geometry_of(shapes)
    hit = trace(geometry, (0, 80, 1), (1000, 80, 1), PLAYER_MASK, Layer.ALL, *PLAYER)
    assert hit.fraction * 1000 == pytest.approx(500 - 10 - 15 - SKIN, abs=1e-3)
    assert (tuple(hit.normal), hit.part) == (pytest.approx((-1, 0, 0), abs=1e-6), 1)
    removed = Array.of(u8, np.array([0b10], "u1"))
    assert trace(geometry, (0, 80, 1), (1000, 80, 1), PLAYER_MASK, removed=removed).fraction == 1


def test_a_box_meets_the_corner_of_a_turned_brush_model_from_outside():
    crate = box((-50, -50, 0), (50, 50, 100), submodel=1)
    placed = entity("script_brushmodel", model="*1", angles="0 45 0")
    geometry = geometry_of(gather_shapes(yard_scope(crate, entities=[placed])))
    touching = -50 * 2**0.5 - 15
    hit = trace(geometry, (touching - 2, 0, 1), (touching + 2, 0, 1), PLAYER_MASK, Layer.ALL, *PLAYER)
    assert not hit.inside and hit.fraction * 4 == pytest.approx(2 - SKIN, abs=1e-3)
    assert tuple(hit.normal) == pytest.approx((-1, 0, 0), abs=1e-6)


def test_a_turned_brush_model_that_is_touched_together_with_another_gives_its_normal_in_the_world():
    slab = box((-100, -10, 0), (100, 10, 100), submodel=1)
    twins = [entity("script_brushmodel", (0, y, 0), model="*1", angles="0 90 0") for y in (-50, 50)]
    geometry = geometry_of(gather_shapes(yard_scope(slab, entities=twins)))
    hit = trace(geometry, (-25.1, 0, 1), (0, 0, 1), PLAYER_MASK, Layer.ALL, *PLAYER)
    assert hit.fraction == 0 and tuple(hit.normal) == pytest.approx((-1, 0, 0), abs=1e-6)


def test_masks_and_contents():
    pool = box((0, 0, 0), (100, 100, 50), "water", contents=Contents.WATER)
    geometry = geometry_of(gather_shapes(yard_scope(pool)))
    inside = [trace(geometry, (50, 50, z), (50, 50, z), ANY_CONTENTS).inside for z in (20, -20, 60)]
    assert inside == [Contents.WATER, Contents.SOLID, 0]
    assert trace(geometry, (50, 50, 100), (50, 50, 10), SHOT_MASK).fraction < 1
    assert trace(geometry, (50, 50, 100), (50, 50, 10), PLAYER_MASK).fraction == 1


def test_a_move_may_leave_a_solid_but_not_stay_in_it():
    geometry = geometry_of(gather_shapes(yard_scope()))
    leaving, staying = (trace(geometry, (0, 0, -10), (0, 0, z), SHOT_MASK) for z in (10, -20))
    assert (leaving.fraction, leaving.inside, staying.fraction) == (1, Contents.SOLID, 0)


def test_a_tree_with_a_loop_is_refused():
    shapes = gather_shapes(yard_scope(box((0, 0, 0), (1, 1, 1))))
    nodes = shapes.nodes.copy()
    nodes["index"][0] = 0
    with pytest.raises(DataError, match="before its parent"):
        msgspec.structs.replace(shapes, nodes=nodes).check()


def test_rays_through_a_soup_agree_with_brute_force():
    random = np.random.default_rng(1)
    corners = (random.uniform(-100, 100, (300, 1, 3)) + random.uniform(-30, 30, (300, 3, 3))).astype("f4")
    origins, directions = random.uniform(-100, 100, (200, 3)), random.normal(size=(200, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    a, b, c = corners.transpose(1, 0, 2).astype(float)
    systems = np.stack(np.broadcast_arrays(-directions[:, None], b - a, c - a), -1)
    t, u, v = np.moveaxis(np.linalg.solve(systems, (origins[:, None] - a)[..., None])[..., 0], -1, 0)
    t[(t < 0) | (t > 150) | (u < 0) | (v < 0) | (u + v > 1)] = np.inf
    met = np.isfinite(t.min(axis=1))

    found = Soup(corners).cast(origins, directions, 150)
    assert 50 < met.sum() < 200
    assert (found.triangle == np.where(met, t.argmin(axis=1), -1)).all()
    assert found.distance[met] == pytest.approx(t.min(axis=1)[met], abs=1e-2)
    assert found.u[met] == pytest.approx(u[met, found.triangle[met]], abs=1e-3)
    facing = (np.cross(c - a, b - a)[found.triangle] * directions).sum(axis=1) < 0
    assert (found.front[met] == facing[met]).all()
    assert (Soup(corners).blocked(origins, directions, 150) == met).all()
