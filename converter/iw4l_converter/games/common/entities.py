"""Reads a map's entities and its breakable glass."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from iw4l_cache.record import Asset, vec4
from iw4l_cache.records.entities import GLASS_PANE, TRIGGER, TRIGGER_HULL, TRIGGER_SLAB, Entities, Glass, GlassKind
from iw4l_cache.records.text import decode_text
from iw4l_cache.spans import span_starts
from iw4l_cache.vertices import unpack_colors
from iw4l_converter.games.common.key_values import parse_blocks
from iw4l_converter.games.common.map_tables import box_columns, listed, optional_part, table_of
from iw4l_converter.games.common.values import name_of

GLASS_UNITS = 32  # To the inch.


def read_entities(asset: Any, key_names: Mapping[str, str] = {}) -> list[Asset]:
    blocks = parse_blocks(decode_text(asset.view.text.tobytes().partition(b"\0")[0]))
    entities = tuple({key_names.get(key, key): value for key, value in block.items()} for block in blocks)
    bare = Entities(asset.bare_name, entities)
    if not hasattr(asset.view, "triggers"):
        return [bare]
    return [optional_part("trigger volumes", lambda: _with_triggers(bare, asset.view.triggers), lambda: bare)]


def _with_triggers(bare: Entities, triggers: Any) -> Entities:
    models, hulls, slabs = triggers.models, triggers.hulls, triggers.slabs
    entities = Entities(
        bare.name,
        bare.entities,
        table_of(TRIGGER, contents=models["contents"], **_span(models, "hull")),
        table_of(TRIGGER_HULL, contents=hulls["contents"], **box_columns(hulls["bounds"]), **_span(hulls, "slab")),
        table_of(TRIGGER_SLAB, **{name: np.nan_to_num(slabs[name]) for name in ("direction", "middle", "half_size")}),
    )
    entities.check()
    return entities


def _span(rows: np.ndarray, part: str) -> dict[str, np.ndarray]:
    """An empty run may start anywhere in a zone."""
    counts = rows[f"{part}_count"]
    return {f"first_{part}": rows[f"first_{part}"] * (counts > 0), f"{part}_count": counts}


def read_glass(asset: Any) -> list[Asset]:
    name = asset.bare_name
    return [optional_part("panes", lambda: _glass(name, asset.view), lambda: Glass(name))]


def _glass(name: str, view: Any) -> Glass:
    panes = view.panes
    counts = panes["vertex_count"].astype(np.int64)
    outlines = listed("outlines", span_starts(counts + panes["fan_count"]), counts, len(view.geometry))
    table = table_of(
        GLASS_PANE,
        origin=np.nan_to_num(panes["placement"]["origin"]),
        rotation=np.nan_to_num(panes["placement"]["rotation"]),
        uv_origin=np.nan_to_num(panes["texture_origin"]),
        first_corner=span_starts(counts),
        corner_count=counts,
        kind=panes["kind"],
    )
    glass = Glass(name, tuple(map(_kind, view.kinds)), table, view.geometry[outlines].astype("f4") / GLASS_UNITS)
    glass.check()
    return glass


def _kind(kind: Any) -> GlassKind:
    u_axis, v_axis = ((x * GLASS_UNITS, y * GLASS_UNITS) for x, y in kind.texture_axes)
    color = vec4(unpack_colors(np.array(kind.color, np.uint8)))
    materials = name_of(kind.material), name_of(kind.shattered_material)
    return GlassKind(*materials, kind.half_thickness, u_axis, v_axis, color)
