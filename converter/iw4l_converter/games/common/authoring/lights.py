"""Writes primary lights, their definitions and the light grid."""

import numpy as np

from iw4l_cache.record import require
from iw4l_cache.records.lighting import LightDef, LightGrid, Lights
from iw4l_cache.spans import span_rows
from iw4l_converter.games.common.authoring.draft import Draft, Entries, Struct
from iw4l_converter.games.common.light_grid import LIGHT_CODES, MAX_BYTE, NO_ROW, ROW_ALIGNMENT, ROW_HEADER
from iw4l_converter.games.common.lights import LIGHT_COLUMNS


def write_lights(lights: Lights, draft: Draft, copied: dict[str, str] = LIGHT_COLUMNS) -> Entries:
    table = lights.lights
    columns = {
        "kind": table["kind"],
        "casts_shadows": table["casts_shadow"],
        "light_def": [lights.definitions[row] if row >= 0 else None for row in table["definition"]],
        **{field: table[column] for column, field in copied.items()},
    }
    yield "comworld", {"name": lights.name, "lights": columns}


def write_light_def(definition: LightDef, draft: Draft) -> Entries:
    struct = {
        "name": definition.name,
        "attenuation": {"image": definition.attenuation or None, "sampler_state": definition.sampler},
        "lightmap_lookup_start": definition.lightmap_start,
    }
    if definition.cookie:
        struct["cookie"] = {"image": definition.cookie}
    yield "lightdef", struct


def light_grid_struct(grid: LightGrid, last_sun: int) -> Struct:
    """With rows along X. `games.common.light_grid` describes the format."""
    struct = {"last_sun_light": last_sun, "row_axis": 0, "column_axis": 1, "colors": grid.colors}
    columns = grid.columns
    used = columns[columns["point_count"] > 0]
    if not len(used):
        return struct | {"row_starts": [NO_ROW]}
    require(used["point_count"].max() <= MAX_BYTE, f"a column of the light grid has over {MAX_BYTE} points")
    data, starts, first_point = bytearray(), [], 0
    for row in columns.reshape(grid.size_x, grid.size_y):
        require(len(data) // ROW_ALIGNMENT < NO_ROW, "the light grid is too ragged for a zone")
        encoded = _encode_row(row, grid.first_y, first_point)
        starts.append(len(data) // ROW_ALIGNMENT if encoded else NO_ROW)
        data += encoded + bytes(-len(encoded) % ROW_ALIGNMENT)
        first_point += int(row["point_count"].sum())
    points = grid.points[span_rows(columns["first_point"], columns["point_count"])]
    codes = points["light"] + (points["shadowed"] != 0) * (LIGHT_CODES - 1 - last_sun)
    top = (used["first_z"] + used["point_count"]).max() - 1
    return struct | {
        "mins": (grid.first_x, grid.first_y, int(used["first_z"].min())),
        "maxs": (grid.first_x + grid.size_x - 1, grid.first_y + grid.size_y - 1, int(top)),
        "row_starts": starts,
        "row_data": bytes(data),
        "entries": {"color_index": points["colors"], "primary_light": codes, "needs_trace": points["needs_trace"]},
    }


def _encode_row(row: np.ndarray, first_y: int, first_point: int) -> bytes:
    used = np.flatnonzero(row["point_count"])
    if not used.size:
        return b""
    floor, top = row["first_z"][used].min(), (row["first_z"] + row["point_count"])[used].max()
    row = row[used[0] : used[-1] + 1]
    heights = row["point_count"].astype(np.int32)
    bases = (row["first_z"].astype(np.int32) - floor) * (heights > 0)
    changed = (np.diff(heights, prepend=-1) != 0) | (np.diff(bases, prepend=-1) != 0)
    first = np.flatnonzero(changed | (np.arange(len(row)) % MAX_BYTE == 0))
    runs = np.stack([np.diff(first, append=len(row)), heights[first], bases[first] & MAX_BYTE, bases[first] >> 8], 1)
    sizes = np.where(heights[first] > 0, 3 + (top - floor > MAX_BYTE), 2)
    header = np.array((first_y + used[0], len(row), floor, top - floor, first_point), ROW_HEADER)
    return header.tobytes() + runs[np.arange(4) < sizes[:, None]].astype(np.uint8).tobytes()
