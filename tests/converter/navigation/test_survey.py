import msgspec
import numpy as np
import pytest

from iw4l_cache.errors import DataError
from iw4l_cache.records.collision import Contents, SurfaceFlags
from iw4l_cache.records.entities import Entities, origin_of
from iw4l_cache.records.navigation import Navigation, Way
from iw4l_converter.navigation.survey import derive
from tests.player.bots.grounds import EDGE, ground, terrace, wall
from tests.player.sim.yard import box, entity


def found(*boxes, **rest):
    navigation = ground(*boxes, **rest).only(Navigation)
    navigation.check()
    return navigation


def ways(navigation):
    return set(map(Way, navigation.links["way"]))


def reaches_east(navigation, height=0):
    x, _, z = navigation.spots.T
    return bool(((x > 200) & (abs(z - height) < 1)).any())


def test_open_ground_has_a_spot_in_each_cell_linked_to_its_eight_neighbours():
    navigation = found()
    assert len(navigation.spots) == 26 * 26
    assert np.median(np.diff(navigation.exits)) == 8
    assert ways(navigation) == {Way.WALK}


@pytest.mark.parametrize("south", range(100, 132, 3))
def test_a_narrow_door_is_found_wherever_it_lies_on_the_grid(south):
    assert reaches_east(found(*wall(south, south + 37)))


@pytest.mark.parametrize("opening", [{"north": 29}, {"north": 64, "lintel": 49}, {"north": 64, "sill": 59}])
def test_what_no_player_passes_stays_shut(opening):
    assert not reaches_east(found(*wall(**opening)))


@pytest.mark.parametrize(
    ("height", "expected"), [(18, set()), (36, {Way.JUMP, Way.DROP}), (56, {Way.MANTLE, Way.DROP}), (60, None)]
)
def test_a_terrace_is_climbed_as_its_height_allows(height, expected):
    navigation = found(terrace(height))
    assert reaches_east(navigation, height) == (expected is not None)
    assert ways(navigation) - {Way.WALK} == (expected or set())


def test_a_map_that_marks_ledges_has_mantles_there_alone():
    mark = box((96, 0, 0), (100, 64, 50), contents=Contents.MANTLE)
    navigation = found(terrace(50), mark)
    tops = navigation.spots[navigation.links["end"][navigation.links["way"] == Way.MANTLE]]
    assert len(tops) and ((tops[:, 1] > -16) & (tops[:, 1] < 80)).all()


def test_floors_are_stacked():
    ladder = box((96, 0, 0), (100, 24, 200), flags=SurfaceFlags.LADDER)
    navigation = found(box((100, -EDGE, 190), (EDGE, EDGE, 200)), ladder)
    assert reaches_east(navigation, 0) and reaches_east(navigation, 200)


def test_a_fatal_drop_is_no_link():
    navigation = found(terrace(300, -EDGE, 0), spawn=(-300, 0, 304))
    assert navigation.spots[:, 2].min() > 299


def test_only_an_object_that_modes_remove_is_left_out():
    door = box((-8, 0, 0), (8, 64, 600), submodel=1)
    fixed = found(*wall(0, 64), door, entities=[entity("script_brushmodel", model="*1")])
    modal = found(*wall(0, 64), door, entities=[entity("script_brushmodel", model="*1", script_gameobjectname="sd")])
    assert not reaches_east(fixed) and reaches_east(modal)
    assert (fixed.left_out.tolist(), modal.left_out.tolist()) == ([], [2])


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("spawn", [(0, 0, -5000), (1e39, 0, 0)])
def test_a_spawn_point_in_the_void_gives_an_empty_navigation(spawn):
    assert len(found(spawn=spawn).spots) == 0


@pytest.mark.parametrize("field", ["columns", "exits", "spawns"])
def test_a_row_out_of_range_is_refused(field):
    navigation = found()
    rows = getattr(navigation, field).copy()
    rows[0] = 1 << 20
    with pytest.raises(DataError):
        msgspec.structs.replace(navigation, **{field: rows}).check()


@pytest.mark.parametrize("name", ["reference", "sample"])
def test_the_bake_stores_it_with_a_spot_at_every_spawn_point(name, request):
    scope = request.getfixturevalue(name)
    navigation, (again,) = scope.only(Navigation), derive(scope)
    assert navigation.links.tobytes() == again.links.tobytes()
    assert ways(navigation) >= {Way.WALK, Way.CROUCH, Way.DROP, Way.JUMP, Way.MANTLE, Way.LADDER}
    for spawn in scope.only(Entities).of_class("mp_dm_spawn"):
        assert np.linalg.norm(navigation.spots[navigation.spawns] - origin_of(spawn), axis=1).min() < 48
