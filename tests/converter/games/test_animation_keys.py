"""Pools that contradict each other never lead the unpacking kernel astray."""

import numpy as np
import pytest

from iw4l_cache.errors import DataError
from iw4l_cache.records.animation import Animation
from iw4l_converter.games.common.animation_keys import Pools, unpack_tracks
from iw4l_converter.games.common.authoring.animation_keys import pack_tracks
from iw4l_converter.problems import collecting_notes
from tests.converter.games.test_authored_assets import one_bone_animation


def read_only(pool):
    """As a zone's arrays are, so that the kernel is compiled once."""
    return np.frombuffer(pool.tobytes(), pool.dtype)


def damaged(pool, random):
    """Cut short, or with one number changed, or as it was."""
    changed = pool[: random.integers(len(pool) + 1)].copy() if random.random() < 0.1 else pool.copy()
    if len(changed) and random.random() < 0.3:
        changed[random.integers(min(len(changed), 4))] = random.choice([0, 1, 63, 64, 127])
    return read_only(changed)


@pytest.mark.parametrize(("frames", "keys", "reach"), [(30, 9, 0.1), (400, 30, 9), (400, 300, 9)])
def test_damaged_pools_give_sound_tracks_or_a_data_error(frames, keys, reach):
    bones, counts, pools = pack_tracks(one_bone_animation(frames, keys, reach))
    random, refused = np.random.default_rng(keys), 0
    for _ in range(300):
        try:
            tables = unpack_tracks(Pools(*(damaged(pool, random) for pool in pools)), np.array(counts), frames)
        except DataError:
            refused += 1
        else:
            Animation("clip", frames, 30.0, tuple(bones), *tables).check()
    assert 30 < refused < 270


def test_data_that_no_track_uses_is_noted_and_costs_nothing():
    _, counts, pools = pack_tracks(one_bone_animation(30, 9, 0.1))
    with collecting_notes() as notes:
        plain = unpack_tracks(Pools(*map(read_only, pools)), np.array(counts), 30)
        assert notes == []
        longer = Pools(*(read_only(np.append(pool, pool[:1])) for pool in pools))
        padded = unpack_tracks(longer, np.array(counts), 30)
    assert all(map(np.array_equal, padded, plain))
    assert len(notes) == 1 and "unused" in notes[0]
