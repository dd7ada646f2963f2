"""mp_large as it is laid out. Lighting and writing it take a minute, which is left to the benchmarks."""

import numpy as np
import pytest

from iw4l_cache.records.collision import PLAYER_MASK
from iw4l_cache.records.entities import is_spawn, origin_of
from iw4l_converter.sample.compiler.screens import screen_materials
from iw4l_converter.sample.retail.town import TOWN, town


@pytest.fixture(scope="module")
def site():
    return town()


def test_it_has_the_counts_of_a_retail_map(site):
    assert len(site.placements) == 4000
    assert len({placed.prop.name for placed in site.placements}) == 150
    assert sum(len(drawn.part.triangles) for drawn in site.drawn) >= 500_000
    assert (
        sum(
            bool(finish.original)
            for finish in {drawn.part.finish.name: drawn.part.finish for drawn in site.drawn}.values()
        )
        >= 480
    )


def test_its_script_names_its_own_minimap():
    assert TOWN.minimap in {material.name for material in screen_materials(TOWN.name)}


def test_a_player_fits_at_every_spawn(site):
    solids = [solid for solid in site.solids if solid.stuff.contents & PLAYER_MASK and not solid.submodel]
    corners = [np.concatenate(solid.brush.faces) for solid in solids]
    mins = np.array([points.min(0) for points in corners])
    maxs = np.array([points.max(0) for points in corners])
    spawns = {origin_of(entity) for entity in site.entities if is_spawn(entity)}
    assert len(spawns) >= 48
    boxes = {spawn: (np.add(spawn, (-15, -15, 0)), np.add(spawn, (15, 15, 70))) for spawn in spawns}
    assert [spawn for spawn, (low, high) in boxes.items() if ((low < maxs) & (high > mins)).all(1).any()] == []
