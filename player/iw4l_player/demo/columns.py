"""Rows of numbers that change little from one to the next, as bytes that zstd does well on."""

import msgspec
import numpy as np

from iw4l_cache.record import require

MAX_CELLS = 1 << 22


class Columns(msgspec.Struct, array_like=True):
    rows: int
    changing: bytes  # A bit for each column.
    planes: bytes  # Of those columns' differences: every lowest byte, then every second one, and so on.


def pack_columns(rows: np.ndarray, base: np.ndarray | int = 0) -> Columns:
    differences = np.diff(rows, axis=0, prepend=np.broadcast_to(np.int32(base), (1, rows.shape[1])))
    changing = differences.any(axis=0)
    signed = np.ascontiguousarray(differences[:, changing].T).ravel()
    folded = (signed << 1) ^ (signed >> 31)  # Small numbers of either sign get zeros in their high bytes.
    return Columns(len(rows), np.packbits(changing).tobytes(), folded.view(np.uint8).reshape(-1, 4).T.tobytes())


def unpack_columns(packed: Columns, width: int, base: np.ndarray | int = 0) -> np.ndarray:
    require(0 <= packed.rows * max(width, 1) <= MAX_CELLS, "a table is larger than the limit")
    changing = np.flatnonzero(np.unpackbits(np.frombuffer(packed.changing, np.uint8), count=width))
    folded = np.frombuffer(packed.planes, np.uint8).reshape(4, -1).T.copy().view(np.uint32)
    signed = ((folded >> 1) ^ -(folded & 1)).view(np.int32).reshape(len(changing), packed.rows)
    rows = np.full((packed.rows, width), base, np.int32)
    rows[:, changing] += signed.cumsum(axis=1, dtype=np.int32).T
    return rows
