"""What the readers of a map's tables share."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np

from iw4l_cache.errors import DataError
from iw4l_cache.record import check_indices, require
from iw4l_cache.spans import span_rows
from iw4l_converter.games.common.boxes import box
from iw4l_converter.problems import note

Part = TypeVar("Part")

# How many rows the lists of a map's trees may add up to. Retail maps need a few hundred thousand.
MAX_LISTED_ROWS = 1 << 24
MAX_COORDINATE = 1e7


def table_of(dtype: np.dtype, **columns: Any) -> np.ndarray:
    """Rows from columns, as many as the first has. Those that are not given are zero."""
    table = np.zeros(len(next(iter(columns.values()))), dtype)
    for name, column in columns.items():
        require(np.ndim(column) == 0 or len(column) == len(table), f"its tables disagree on the {name} column")
        if len(table):
            table[name] = column
    return table


def box_columns(bounds: Any) -> dict[str, np.ndarray]:
    """Mins and maxs from either form of box. An empty or senseless box becomes the origin."""
    mins, maxs = box(bounds)
    sound = ((mins > -MAX_COORDINATE) & (mins <= maxs) & (maxs < MAX_COORDINATE)).all(-1, keepdims=True)
    return {"mins": np.where(sound, mins, 0), "maxs": np.where(sound, maxs, 0)}


def plane_rows(planes: np.ndarray) -> np.ndarray:
    return np.column_stack([planes["normal"], planes["distance"]])


def name_table(names: Iterable[str | None]) -> tuple[tuple[str, ...], np.ndarray]:
    """The distinct names in order, and the row of each given one."""
    distinct, rows = np.unique(np.array([name or "" for name in names], object), return_inverse=True)
    return tuple(distinct), rows


def rows_or(indices: np.ndarray, count: int, instead: int) -> np.ndarray:
    """The indices, with `instead` for each that is not one of `count` rows."""
    indices = indices.astype(np.int64)
    return np.where((indices >= 0) & (indices < count), indices, instead)


def listed(what: str, first: np.ndarray, lengths: np.ndarray, count: int) -> np.ndarray:
    """The rows of runs that a zone gives, which must lie within `count` rows. An empty run may start anywhere."""
    require(lengths.sum(dtype=np.int64) <= MAX_LISTED_ROWS, f"{what} list over {MAX_LISTED_ROWS:,} rows")
    rows = span_rows(first.astype(np.int64), np.maximum(lengths, 0))
    check_indices(what, rows, count)
    return rows


def distinct_pairs(major: np.ndarray, minor: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of indices, sorted and each once. Sorting is ten times as fast as np.unique's hashing."""
    keys = np.sort(major.astype(np.int64) << 32 | minor)
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return keys >> 32, keys & 0xFFFFFFFF


def optional_part(what: str, read: Callable[[], Part], nothing: Callable[[], Part]) -> Part:
    """A part that the map can be played without."""
    try:
        return read()
    except DataError as error:
        note(f"it goes without its {what}: {error}")
        return nothing()


def gathered(rows: Any, pointer: str) -> tuple[np.ndarray, Any]:
    """All that a column of pointers leads to, after the row that leads to each."""
    counts = rows.counts(pointer)
    require(counts.sum(dtype=np.int64) <= MAX_LISTED_ROWS, f"its {pointer} come to over {MAX_LISTED_ROWS:,} rows")
    return np.repeat(np.arange(len(rows)), counts), rows.gather(pointer)
