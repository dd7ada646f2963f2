"""Single traces, called from Python."""

from collections.abc import Iterable

from iw4l_cache.kernels import kernel
from iw4l_cache.native.structs import Array, u8
from iw4l_cache.native.vector import ZERO, Vec
from iw4l_cache.records.shapes import Layer
from iw4l_cache.trace.sweep import Geometry, Hit, sweep


def trace(
    geometry: Geometry,
    start: Iterable[float],
    end: Iterable[float],
    mask: int,
    layers: int = Layer.ALL,
    mins: Iterable[float] = ZERO,
    maxs: Iterable[float] = ZERO,
    removed: Array[u8] | None = None,
) -> Hit:
    """Move a point, or a box that reaches from `mins` to `maxs` around it, against contents in `mask`."""
    half = (Vec(*maxs) - Vec(*mins)) * 0.5
    centre = Vec(*mins) + half
    bits = Array.of(u8, 0) if removed is None else removed
    return _trace(geometry, bits, Vec(*start) + centre, Vec(*end) + centre, half, int(mask), int(layers))


@kernel
def _trace(geometry: Geometry, removed: Array[u8], start: Vec, end: Vec, half: Vec, mask: int, layers: int) -> Hit:
    return sweep(geometry, removed, start, end, half, mask, layers)
