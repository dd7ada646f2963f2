"""The two orders in which a cube's faces and mip levels are stored."""

import numpy as np
from msgspec.structs import replace

from iw4l_cache.records.image import Image

FACES = 6
_COMPARED_SIDE = 4
_CLEARLY = 4.0


def by_level(data: np.ndarray, level_ends: np.ndarray) -> np.ndarray:
    """From each face with all its levels, to each level with all its faces."""
    faces = data[: len(data) - len(data) % FACES].reshape(FACES, -1)
    return np.concatenate(np.split(faces, level_ends // FACES, axis=1)[: len(level_ends)], axis=None)


def in_true_order(cube: Image) -> Image:
    """OpenAssetTools copies a DDS cube, which runs face by face, into an IWI as if it ran level by level.

    Nothing in the file says so. The order that is right is the one whose mips look like their faces.
    """
    if cube.width < 4 * _COMPARED_SIDE or cube.width % (2 * _COMPARED_SIDE):
        return cube
    other = replace(cube, data=by_level(cube.data, np.cumsum([cube.level_size(n) for n in range(cube.levels)])))
    return other if _CLEARLY * (_mismatch(other) + 1) < _mismatch(cube) else cube


def _mismatch(cube: Image) -> float:
    from iw4l_cache.pixels import rgba  # Few cubes have mips, and the rest need not wait for Pillow.

    def coarse(level: int) -> np.ndarray:
        faces = np.stack([rgba(cube, level, face) for face in range(FACES)])
        block = faces.shape[1] // _COMPARED_SIDE
        return faces.reshape(FACES, _COMPARED_SIDE, block, _COMPARED_SIDE, block, -1).mean(axis=(2, 4))

    return float(np.abs(coarse(0) - coarse(1)).mean())
