"""A small cache with an asset of every type, kept as the release wrote it.

`python -m tests.cache.stored_cache SAMPLE_CACHE` writes the current format's. A released one is never written again.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from iw4l_cache.records.catalog import ASSET_TYPES
from iw4l_cache.records.model import Mesh
from iw4l_cache.records.text import CompiledScript
from iw4l_cache.store import Store
from iw4l_cache.version import CACHE_FORMAT
from tests.cache.entries import entry_of
from tests.converter.games.map_zones import made_up_world
from tests.player.bots.grounds import ground, terrace

# The sample's are too large to keep.
FROM_A_YARD = ("clipmap", "shapes", "navigation")
CANDIDATES = 40


def small_assets(sample):
    """Of each type, the one with the least in its arrays among the first few."""
    yard = ground(terrace(36))
    found = {name: yard.only(ASSET_TYPES[name]) for name in FROM_A_YARD}
    found["gfxworld"] = made_up_world(np.random.default_rng(1))
    found["scriptfile"] = CompiledScript("script", np.arange(4, dtype="u1"), np.arange(2, dtype="u1"))
    for name, kind in ASSET_TYPES.items():
        if name not in found and kind is not Mesh:
            found[name] = min((sample.get(kind, each) for each in sample.names(kind)[:CANDIDATES]), key=array_bytes)
    lod = found["xmodel"].lods[0]
    return [*found.values(), Mesh("mesh", lod.surfaces, lod.vertices, lod.skin, lod.triangles)]


def array_bytes(value):
    if hasattr(value, "__struct_fields__"):
        value = tuple(getattr(value, field) for field in value.__struct_fields__)
    return sum(map(array_bytes, value)) if isinstance(value, tuple) else getattr(value, "nbytes", 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as root:
        entry_of(Path(root), {"mp_stored": small_assets(Store(sys.argv[1]).open_map("mp_sample"))})
        shutil.make_archive(str(Path(__file__).with_name(f"format{CACHE_FORMAT}")), "zip", root)
