"""All that an entry of the draw list takes from its material, worked out once rather than for each entry."""

import numpy as np

from iw4l_cache.records.material import SortKey
from iw4l_player.render.frame.library import OCCASIONS, Occasion, Reads, Shading
from iw4l_player.render.frame.tables import BLOCK_ALIGNMENT

_ADDED_LIGHT_KEY = SortKey.FIRST_DECAL - 1  # After all that is opaque, and under the decals.
_ALL = 0xFFFF


def shadings_of(materials: np.ndarray, techniques: np.ndarray, *, fallback: bool, bindless: bool) -> np.ndarray:
    """Rows of Shading from the tables of `Materials`."""
    row, occasion = np.divmod(np.arange(len(materials) * OCCASIONS), OCCASIONS)
    material = materials[row]
    technique = techniques[material["fallback" if fallback else "techniques"] + occasion]
    reads, casting = technique["reads"], occasion == Occasion.CASTER
    own = reads & Reads.MATERIAL != 0
    sort_key = np.select([casting, occasion >= Occasion.ADDED_SPOT], [0, _ADDED_LIGHT_KEY], material["sort_key"])

    shadings = np.zeros(len(row), Shading.dtype)
    for column in "first_pass", "pass_count", "reads":
        shadings[column] = technique[column]
    shadings["sort_key"] = sort_key
    shadings["bindings"] = material["first_binding"] * own
    shadings["constants"] = material["first_constant"] * own // BLOCK_ALIGNMENT
    shadings["light_mask"] = _ALL * (reads & Reads.LIGHT != 0)
    shadings["probe_mask"] = _ALL * (reads & Reads.PROBE != 0)
    shadings["lightmap_mask"] = _ALL * ~casting
    # With nothing to bind, materials matter only where they blend over each other.
    apart = material["of_world"] & (sort_key >= SortKey.FIRST_DECAL) if bindless else own
    shadings["ranks"] = _ranks(sort_key, technique["first_pass"], row * apart)
    return shadings


def _ranks(sort_key: np.ndarray, first_pass: np.ndarray, material: np.ndarray) -> np.ndarray:
    """Places in the order of drawing, for each Layer. They are dense, so that sorting has few bits to go through."""
    # What is opaque goes front to back and what is not back to front. Quads come last, in the order given.
    opaque, alike = sort_key < SortKey.FIRST_DECAL, np.zeros_like(sort_key)
    layers = (opaque, first_pass, material), (~opaque, first_pass, material), (alike + 2, alike, alike)
    keys = [
        (sort_key.astype(np.int64) << 2 | step) << 48 | passes.astype(np.int64) << 24 | rows
        for step, passes, rows in layers
    ]
    return np.unique(np.ravel(keys), return_inverse=True)[1].reshape(len(layers), -1).T
