"""mp_sample, as the bake gives it back."""

import os
import platform
import sys

import numpy as np
import pytest

from iw4l_cache.records.collision import PLAYER_MASK
from iw4l_cache.records.entities import Entities, origin_of
from iw4l_cache.records.level import Level
from iw4l_cache.records.shapes import Shapes
from iw4l_cache.records.world import World
from iw4l_cache.trace.sweep import geometry_of
from iw4l_cache.trace.tracer import trace
from iw4l_converter.sample.village.ground import WALLS, on_ground
from iw4l_converter.sample.village.plan import UPSTAIRS
from tests.commands import run

STRIDE, STEP = 20, 18


@pytest.fixture(scope="module")
def move(sample):
    geometry = geometry_of(sample.only(Shapes))

    def move(start, end, height=70):
        return trace(geometry, start, end, PLAYER_MASK, mins=(-15, -15, 0), maxs=(15, 15, height))

    return move


@pytest.fixture(scope="module")
def walkable(sample, move):
    """Every place that can be walked to from the first spawn, without a jump or a fall."""
    x, y, z = origin_of(sample.only(Entities).spawns()[0])
    places, waiting = {}, [(x, y, z)]
    while waiting:
        x, y, z = waiting.pop()
        for dx, dy in (STRIDE, 0), (-STRIDE, 0), (0, STRIDE), (0, -STRIDE):
            ahead = x + dx, y + dy, z + STEP
            if (key := (*ahead[:2], z // 40)) not in places and move((x, y, z + STEP), ahead).fraction == 1:
                drop = move(ahead, (*ahead[:2], z - 2 * STEP)).fraction
                if drop < 1:
                    places[key] = (*ahead[:2], z + STEP - 3 * STEP * drop)
                    waiting.append(places[key])
    return np.array(list(places.values()))


def test_spawns_stand_free_just_above_the_ground(sample, move):
    spawns = {origin_of(spawn) for spawn in sample.only(Entities).spawns()}
    hits = {(x, y): move((x, y, z), (x, y, z - 20)) for x, y, z in spawns}
    assert len(spawns) > 50
    assert [place for place, hit in hits.items() if hit.inside or not 0 < hit.fraction < 1] == []


def test_spawns_objectives_and_upper_floors_can_be_walked_to(sample, walkable):
    entities = sample.only(Entities)
    goals = entities.spawns() + entities.where("targetname", "flag_primary", "bombzone", "sd_bomb")
    upstairs = [(-800, 590, UPSTAIRS), (-560, 730, UPSTAIRS - 24), (-800, 340, UPSTAIRS), (-900, -150, UPSTAIRS)]
    places = [*map(origin_of, goals), *upstairs]
    assert len(goals) == len(entities.spawns()) + 6
    assert [place for place in places if np.linalg.norm(walkable - place, axis=1).min() > 76] == []


def test_nobody_walks_or_flies_out(walkable, move):
    assert ((walkable[:, :2] > WALLS[0]) & (walkable[:, :2] < WALLS[1])).all()
    for far in (9000, 0, 900), (-9000, 0, 900), (0, 9000, 900), (0, -9000, 900), (0, 0, 8000):
        assert move((0, 0, 900), far).fraction < 0.2


def test_the_ruins_hole_takes_a_crouch(move):
    outside, inside = on_ground(810, -730, 4), on_ground(890, -730, 4)
    assert move(outside, inside, height=50).fraction == 1
    assert move(outside, inside).fraction < 1


def test_all_that_the_map_names_is_there(sample):
    pending, seen = [sample.only(kind) for kind in (World, Entities, Level)], set()
    for asset in pending:
        seen.update(asset.uses())
    assert len(seen) > 100
    assert [use for use in seen if not any(sample.holders(*use))] == []


COLLISION_DIGEST = """
import hashlib
from iw4l_converter.sample.village.plan import village

site = village()
arrays = [part.vertices[:, :3] for part in site.land] + [prop.model.collision_triangles for prop in site.props()]
placed = repr([placement[1:] for placement in site.placements] + site.entities).encode()
print(hashlib.sha256(placed + b"".join(array.tobytes() for array in arrays)).hexdigest())
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names numpy's x86 features")
def test_what_players_collide_with_does_not_depend_on_the_processor():
    """Friends who each generate the sample can join each other only if every bit of that agrees."""
    plain = os.environ | {"NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX512_ICL AVX512_SPR AVX2 FMA3 AVX512F"}
    script = [sys.executable, "-c", COLLISION_DIGEST]
    assert run(script, env=plain).stdout == run(script).stdout
