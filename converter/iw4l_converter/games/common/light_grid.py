"""Decodes the run-length light grid.

The grid is cut into rows along one level axis. A row is a header and then runs of columns of equal height:
their number, their height and, unless that is 0, how far above the row's floor they begin.
"""

from typing import Any

import numpy as np

from iw4l_cache.record import check_indices, require
from iw4l_cache.records.lighting import GRID_COLUMN, GRID_POINT, LightGrid
from iw4l_cache.spans import span_rows, span_starts
from iw4l_converter.games.common.map_tables import listed, rows_or, table_of
from iw4l_converter.problems import note

ROW_HEADER = np.dtype(
    [("first_column", "<u2"), ("column_count", "<u2"), ("first_z", "<u2"), ("z_count", "<u2"), ("first_point", "<u4")]
)
ROW_ALIGNMENT = 4  # Rows are found by their offset in these units.
NO_ROW = 0xFFFF
MAX_BYTE = 0xFF
LIGHT_CODES = 256  # The last of them, one for each sun in order, mean "in that sun's shadow".
WIDEST = 2048  # Columns a side, of a grid that has to be cut: a mile.
_MAX_RUNS_IN_ROW = 1 << 13

# With rows along Y, a trace mask's bits for corners (1, 0, z) and (0, 1, z) are the other way round.
_X_CORNERS, _Y_CORNERS = 0x30, 0x0C


def read_light_grid(grid: Any, light_count: int, last_sun: int) -> LightGrid:
    if not len(grid.entries) or not len(grid.row_starts):
        return LightGrid(colors=grid.colors)
    require({grid.row_axis, grid.column_axis} == {0, 1}, "its rows and columns are not along X and Y")
    places, filled = _filled_columns(grid)
    first, size = _extent(grid, places)
    inside = ((places >= first) & (places < first + size)).all(1)
    if not inside.all():
        note(f"{np.count_nonzero(~inside):,} outlying columns of its light grid are left out")
    cells = np.ravel_multi_index(tuple((places[inside] - first).T), tuple(size))
    order = np.argsort(cells)
    cells, filled = cells[order], filled[inside][order]
    used = listed("its columns", filled["first_point"], filled["point_count"], len(grid.entries))
    filled["first_point"] = span_starts(filled["point_count"])
    columns = np.zeros(size.prod(), GRID_COLUMN)
    columns[cells] = filled
    (first_x, first_y), (size_x, size_y) = first.tolist(), size.tolist()
    points = _points(grid, light_count, last_sun)[used]
    decoded = LightGrid(first_x, first_y, size_x, size_y, columns, points, grid.colors)
    decoded.check(light_count)
    return decoded


def _extent(grid: Any, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first column and the size, in X and Y. Distant scenery can stretch a grid over the whole world, which
    no table should span: then the part around most of its columns is kept."""
    first = np.array(grid.mins[:2])
    size = np.array(grid.maxs[:2]) - first + 1
    require(size.min() > 0, "its extent is impossible")
    if size.prod() <= WIDEST**2:
        return first, size
    kept = np.minimum(size, WIDEST)
    middle = np.median(places, axis=0).astype(np.int64) if len(places) else first
    return np.clip(middle - kept // 2, first, first + size - kept), kept


def _filled_columns(grid: Any) -> tuple[np.ndarray, np.ndarray]:
    """The (x, y) of each column that has points, and its row of GRID_COLUMN."""
    row, column, length, height, first_z, first_point = _filled_runs(grid)
    run, step = np.repeat(np.arange(len(length)), length), span_rows(np.zeros_like(length), length)
    places = np.column_stack([row[run], column[run] + step])
    return places[:, [grid.row_axis, grid.column_axis]], table_of(
        GRID_COLUMN, first_point=first_point[run] + step * height[run], first_z=first_z[run], point_count=height[run]
    )


def _filled_runs(grid: Any) -> np.ndarray:
    """Six arrays that describe the runs with points. Each turn takes one run from every unfinished row."""
    rows = np.flatnonzero(grid.row_starts != NO_ROW)
    at = grid.row_starts[rows].astype(np.int64) * ROW_ALIGNMENT
    check_indices("its rows", at + ROW_HEADER.itemsize - 1, len(grid.row_data))
    headers = grid.row_data[at[:, None] + np.arange(ROW_HEADER.itemsize)].view(ROW_HEADER)[:, 0]
    rows += grid.mins[grid.row_axis]
    at += ROW_HEADER.itemsize
    column, point = headers["first_column"].astype(np.int64), headers["first_point"].astype(np.int64)
    end, tall = column + headers["column_count"], headers["z_count"] > MAX_BYTE
    data = np.append(grid.row_data, [0, 0])  # The last run may be a short one.
    runs, unclaimed = [np.zeros((6, 0), np.int64)], len(grid.entries)
    while (going := np.flatnonzero(column < end)).size:
        require(len(runs) <= _MAX_RUNS_IN_ROW, f"a row has over {_MAX_RUNS_IN_ROW:,} runs")
        check_indices("its runs", at[going] + 1, len(grid.row_data))
        length, height, low, high = data[at[going, None] + np.arange(4)].T
        length = np.minimum(length, end[going] - column[going])
        unclaimed -= length @ height
        require(unclaimed >= 0, "its rows name more points than it has")
        first_z = headers["first_z"][going] + low + (high << 8) * tall[going]
        runs.append(np.stack([rows[going], column[going], length, height, first_z, point[going]])[:, height > 0])
        column[going] += length
        point[going] += length * height
        at[going] += np.where(height > 0, 3 + tall[going], 2)
    return np.hstack(runs)


def _points(grid: Any, light_count: int, last_sun: int) -> np.ndarray:
    codes, masks = grid.entries["primary_light"].astype(np.int32), grid.entries["needs_trace"]
    shadowed = codes >= LIGHT_CODES - last_sun
    if grid.row_axis:
        masks = masks & (MAX_BYTE ^ _X_CORNERS ^ _Y_CORNERS) | (masks & _X_CORNERS) >> 2 | (masks & _Y_CORNERS) << 2
    return table_of(
        GRID_POINT,
        colors=grid.entries["color_index"],
        light=rows_or(np.where(shadowed, codes - (LIGHT_CODES - 1 - last_sun), codes), light_count, 0),
        shadowed=shadowed,
        needs_trace=masks,
    )
