"""Writes particle effects, impact tables and tracers."""

from collections.abc import Sequence

import numpy as np

from iw4l_cache.records.effect import (
    FLESH_COLUMNS,
    SURFACE_COLUMNS,
    Effect,
    ElementKind,
    ImpactTable,
    Spawning,
    Tracer,
    visual_type,
)
from iw4l_cache.vertices import SWAP_RED_AND_BLUE
from iw4l_converter.games.common import effects
from iw4l_converter.games.common.authoring.draft import Draft, Entries, Struct
from iw4l_converter.games.common.boxes import stored_box
from iw4l_converter.games.common.effects import MS_PER_SECOND

_VISUAL_FIELDS = {"material": "material", "xmodel": "model", "fx": "effect", "sound": "sound"}


def write_effect(effect: Effect, draft: Draft, kinds: Sequence[ElementKind] = effects.ELEMENT_KINDS) -> Entries:
    looping, once, emitted = np.bincount(effect.elements["spawning"], minlength=len(Spawning)).tolist()
    order = np.argsort(effect.elements["spawning"], kind="stable").tolist()
    struct = {
        "name": effect.name,
        "looping_life": effect.looping_ms,
        "looping_count": looping,
        "one_shot_count": once,
        "emission_count": emitted,
        "elements": [_element_struct(effect, row, draft, kinds) for row in order],
    }
    yield "fx", struct


def write_impact_table(table: ImpactTable, draft: Draft) -> Entries:
    yield "impactfx", {"name": table.name, "impacts": impact_structs(table, effects.IMPACTS)}


def write_tracer(tracer: Tracer, draft: Draft) -> Entries:
    struct = {
        "name": tracer.name,
        "material": tracer.material or None,
        "draw_interval": tracer.interval,
        "speed": tracer.speed,
        "beam_length": tracer.length,
        "beam_width": tracer.width,
        "screw_radius": tracer.screw_radius,
        "screw_distance": tracer.screw_distance,
        "colors": tracer.colors[::-1],
    }
    yield "tracer", struct


def impact_structs(table: ImpactTable, impacts: Sequence[str]) -> list[Struct]:
    blank = ("",) * (SURFACE_COLUMNS + FLESH_COLUMNS)
    rows = [[name or None for name in table.rows.get(impact, blank)] for impact in impacts]
    return [{"surfaces": row[:SURFACE_COLUMNS], "flesh": row[SURFACE_COLUMNS:]} for row in rows]


def _element_struct(effect: Effect, row: int, draft: Draft, kinds: Sequence[ElementKind]) -> Struct:
    element = effect.elements[row]
    kind, looping = ElementKind(element["kind"]), element["spawning"] == Spawning.LOOPING
    children = (*effect.children, None)  # So that -1 names none.
    columns, rows = int(element["atlas_columns"]), int(element["atlas_rows"])
    struct = {
        **{field: element[column] for column, field in effects.PLAIN_COLUMNS.items()},
        **{field: children[element[column]] for column, field in effects.CHILD_COLUMNS.items()},
        **_visuals(kind, effect.visuals_of(row)),
        **_velocities(effect.velocities[element["first_velocity"] :][: element["velocity_count"]]),
        **_looks(effect.looks[element["first_look"] :][: element["look_count"]]),
        "kind": kinds.index(kind),
        "flags": int(element["flags"]) | int(element["frame"]) << effects.FRAME_SHIFT,
        "spawn": (element["interval_ms"], element["count"][0]) if looping else element["count"],
        "spawn_origin": element["origin"].T,
        "spawn_angles": element["angles"].T,
        "angular_velocity": element["angular_velocity"].T / MS_PER_SECOND,
        "collision_bounds": stored_box(draft.game, element["collision_mins"], element["collision_maxs"]),
        "lighting_fraction": round(float(element["lighting"]) * 255),
        "atlas": {
            **{field: element[column] for column, field in effects.ATLAS_COLUMNS.items()},
            "column_bits": columns.bit_length() - 1,
            "row_bits": rows.bit_length() - 1,
            "entry_count": columns * rows,
        },
    }
    if kind == ElementKind.TRAIL:
        struct["trail"] = _trail(effect, element, draft)
    return struct


def _visuals(kind: ElementKind, names: tuple[str, ...]) -> Struct:
    if kind == ElementKind.DECAL:
        pairs = zip(names[::2], names[1::2], strict=True)
        return {"decals": [{"model_material": a or None, "world_material": b or None} for a, b in pairs]}
    visuals = [{_VISUAL_FIELDS[visual_type(kind)]: name or None} for name in names]
    if len(visuals) > 1:
        return {"visual_count": len(visuals), "visuals": visuals}
    return {"visual_count": 1, "visual": visuals[0]} if visuals else {"visual_count": kind in effects.LIGHTS}


def _rates(per_second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rates as the games store them, by the interval and millisecond, and their running totals."""
    rates = per_second.astype(np.float64) / ((len(per_second) - 1) * MS_PER_SECOND)
    return rates, np.cumsum(rates, axis=0) - (rates + rates[0]) / 2


def _velocities(samples: np.ndarray) -> Struct:
    columns = {
        frame: dict(zip(("velocity", "total_delta"), _rates(samples[frame]), strict=True))
        for frame in ("local", "world")
    }
    return {"velocity_intervals": len(samples) - 1, "velocity_samples": columns}


def _looks(samples: np.ndarray) -> Struct:
    spin, turned = _rates(samples["spin"])
    columns = {
        part: {
            "color": samples["color"][:, place, SWAP_RED_AND_BLUE],
            "rotation_delta": spin[:, place],
            "rotation_total": turned[:, place],
            "size": samples["size"][:, place],
            "scale": samples["scale"][:, place],
        }
        for place, part in enumerate(("base", "amplitude"))
    }
    return {"look_intervals": len(samples) - 1, "look_samples": columns}


def _trail(effect: Effect, element: np.void, draft: Draft) -> Struct:
    edges = effect.trail_edges[element["first_trail_edge"] :][: element["trail_edge_count"]]
    split = float(element["trail_split_distance"])
    return {
        "scroll_time": element["trail_scroll_ms"],
        "repeat_distance": round(float(element["trail_repeat_distance"])),
        **({"split_distance": round(split)} if draft.game == "t5" else {"inverse_split_distance": split and 1 / split}),
        "vertices": {
            "position": edges["position"].reshape(-1, 2),
            "normal": edges["normal"].reshape(-1, 2),
            "texture_u": edges["u"].reshape(-1),
        },
        "indices": np.arange(2 * len(edges)),
    }
