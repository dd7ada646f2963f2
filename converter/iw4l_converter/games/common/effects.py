"""Reads particle effects, impact tables and tracers."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from iw4l_cache.record import check_indices, require
from iw4l_cache.records.effect import (
    ELEMENT,
    LOOK,
    TRAIL_EDGE,
    VELOCITY,
    Effect,
    ElementFlag,
    ElementKind,
    ImpactTable,
    Spawning,
    Tracer,
)
from iw4l_cache.spans import span_rows, span_starts
from iw4l_cache.vertices import SWAP_RED_AND_BLUE
from iw4l_converter.fastfile.views import Asset, Rows, View
from iw4l_converter.games.common.boxes import box
from iw4l_converter.games.common.values import name_of, tidy

MS_PER_SECOND = 1000
FRAME_SHIFT, FRAME_MASK = 6, 3
MAX_ATLAS_BITS = 8
LIGHTS = ElementKind.OMNI_LIGHT, ElementKind.SPOT_LIGHT  # Each counts one visual, which names nothing.

# The kinds of element and the rows of the impact table, as both Modern Warfare games number them.
ELEMENT_KINDS = tuple(ElementKind)[: ElementKind.RUNNER + 1]
IMPACTS = (
    *("bullet_small", "bullet_small_exit", "bullet_large", "bullet_large_exit", "bullet_explode"),
    *("shotgun", "shotgun_exit", "shotgun_explode", "bullet_ap", "bullet_ap_exit"),
    *("grenade_bounce", "unused", "grenade_explode", "rocket_explode", "projectile_dud"),
)

# Columns of a record's elements, and the fields that hold the same.
PLAIN_COLUMNS = {
    "sort_order": "sort_order",
    "delay_ms": "spawn_delay",
    "life_ms": "life_span",
    "spawn_distance": "spawn_range",
    "fade_in_distance": "fade_in_range",
    "fade_out_distance": "fade_out_range",
    "cull_radius": "spawn_cull_radius",
    "offset_radius": "spawn_offset_radius",
    "offset_height": "spawn_offset_height",
    "rotation": "initial_rotation",
    "gravity": "gravity",
    "bounce": "reflection_factor",
    "emit_distance": "emit_distance",
    "emit_variance": "emit_distance_variance",
}
ATLAS_COLUMNS = {"atlas_flags": "behavior", "atlas_start": "index", "atlas_fps": "fps", "atlas_loops": "loop_count"}
CHILD_COLUMNS = {"on_impact": "effect_on_impact", "on_death": "effect_on_death", "emitted": "effect_emitted"}

_KNOWN_FLAGS = sum(ElementFlag)


def read_effect(asset: Asset, kinds: Sequence[ElementKind] = ELEMENT_KINDS) -> Iterator[Effect]:
    effect = asset.view
    rows = effect.elements
    counts = effect.looping_count, effect.one_shot_count, effect.emission_count
    require(min(counts) >= 0 and sum(counts) == len(rows), "its elements do not match their counts")
    check_indices("element kinds", rows["kind"], len(kinds))
    with np.errstate(all="ignore"):
        elements = _read_elements(rows, kinds, np.repeat(list(Spawning), counts))
        velocities, looks = _read_velocities(rows, elements), _read_looks(rows, elements)
    views = list(rows)
    yield Effect(
        asset.bare_name,
        elements,
        velocities,
        looks,
        visuals=_read_visuals(views, elements),
        children=_read_children(rows, elements),
        trail_edges=_read_trails(views, elements),
        looping_ms=effect.looping_life,
    )


def read_impact_table(asset: Asset, impacts: Sequence[str] = IMPACTS) -> Iterator[ImpactTable]:
    rows = [tuple(map(name_of, (*row.surfaces, *row.flesh))) for row in asset.view.impacts]
    # The games have one table, and may leave it nameless.
    yield ImpactTable(
        asset.bare_name or "default", {key: row for key, row in zip(impacts, rows, strict=False) if any(row)}
    )


def read_tracer(asset: Asset) -> Iterator[Tracer]:
    tracer = asset.view
    colors: Any = tuple(tuple(map(tidy, color)) for color in reversed(tracer.colors))  # Stored tail first.
    yield Tracer(
        asset.bare_name,
        material=name_of(tracer.material),
        interval=tracer.draw_interval,
        speed=tidy(tracer.speed),
        length=tidy(tracer.beam_length),
        width=tidy(tracer.beam_width),
        colors=colors,
        screw_radius=tidy(tracer.screw_radius),
        screw_distance=tidy(tracer.screw_distance),
    )


def _read_elements(rows: Rows, kinds: Sequence[ElementKind], spawning: np.ndarray) -> np.ndarray:
    elements = np.zeros(len(rows), ELEMENT)
    flags, spawn, atlas, looping = rows["flags"], rows["spawn"], rows["atlas"], spawning == Spawning.LOOPING
    for column, field in PLAIN_COLUMNS.items():
        elements[column] = rows[field]
    for column, field in ATLAS_COLUMNS.items():
        elements[column] = atlas[field]
    elements["kind"], elements["spawning"] = np.take(kinds, rows["kind"]), spawning
    elements["flags"], elements["frame"] = flags & _KNOWN_FLAGS, flags >> FRAME_SHIFT & FRAME_MASK
    elements["interval_ms"] = spawn[:, 0] * looping
    elements["count"] = np.where(looping[:, None], spawn[:, ::-1] * (1, 0), spawn)
    elements["origin"] = rows["spawn_origin"].swapaxes(1, 2)
    elements["angles"] = rows["spawn_angles"].swapaxes(1, 2)
    elements["angular_velocity"] = rows["angular_velocity"].swapaxes(1, 2) * MS_PER_SECOND
    elements["collision_mins"], elements["collision_maxs"] = box(rows["collision_bounds"])
    elements["lighting"] = rows["lighting_fraction"] / 255
    elements["atlas_columns"] = 1 << np.minimum(atlas["column_bits"], MAX_ATLAS_BITS, dtype=int)
    elements["atlas_rows"] = 1 << np.minimum(atlas["row_bits"], MAX_ATLAS_BITS, dtype=int)
    return elements


def _read_samples(rows: Rows, field: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """All elements' samples, at least two of each; how many each has; and what makes a sample's rate per second."""
    stored, held = rows.gather(field), rows.counts(field)
    counts = np.maximum(held, 2)
    last = np.where(held > 0, np.cumsum(held) - 1, -1)  # An element without any takes the zeros at the end.
    chosen = np.minimum(span_rows(span_starts(held), counts), np.repeat(last, counts))
    samples = np.append(stored, np.zeros(1, stored.dtype))[chosen]
    return samples, counts, np.repeat((counts - 1) * MS_PER_SECOND, counts)


def _read_velocities(rows: Rows, elements: np.ndarray) -> np.ndarray:
    samples, counts, scale = _read_samples(rows, "velocity_samples")
    elements["first_velocity"], elements["velocity_count"] = span_starts(counts), counts
    velocities = np.zeros(len(samples), VELOCITY)
    for frame in ("local", "world"):
        velocities[frame] = samples[frame]["velocity"] * scale[:, None, None]
    return velocities


def _read_looks(rows: Rows, elements: np.ndarray) -> np.ndarray:
    samples, counts, scale = _read_samples(rows, "look_samples")
    elements["first_look"], elements["look_count"] = span_starts(counts), counts
    looks = np.zeros(len(samples), LOOK)
    for place, part in enumerate((samples["base"], samples["amplitude"])):
        looks["color"][:, place] = part["color"][:, SWAP_RED_AND_BLUE]
        looks["spin"][:, place] = part["rotation_delta"] * scale
        looks["size"][:, place], looks["scale"][:, place] = part["size"], part["scale"]
    return looks


def _read_visuals(views: list[View], elements: np.ndarray) -> tuple[str, ...]:
    names = [_visual_names(view, kind) for view, kind in zip(views, elements["kind"].tolist(), strict=True)]
    elements["visual_count"] = list(map(len, names))
    elements["first_visual"] = span_starts(elements["visual_count"])
    return tuple(name for own in names for name in own)


def _visual_names(element: View, kind: int) -> list[str]:
    if kind in LIGHTS or not element.visual_count:
        return []
    if kind == ElementKind.DECAL:
        return [name_of(side) for decal in element.decals for side in (decal.model_material, decal.world_material)]
    visuals = element.visuals if element.visual_count > 1 else [element.visual]
    return [name_of(one.material or one.model) or one.effect or one.sound or "" for one in visuals]


def _read_children(rows: Rows, elements: np.ndarray) -> tuple[str, ...]:
    children: dict[str, int] = {}
    for column, field in CHILD_COLUMNS.items():
        elements[column] = [children.setdefault(name, len(children)) if name else -1 for name in rows.names(field)]
    return tuple(children)


def _read_trails(views: list[View], elements: np.ndarray) -> np.ndarray:
    sections = [np.zeros(0, TRAIL_EDGE)]
    for row in np.flatnonzero(elements["kind"] == ElementKind.TRAIL):
        element, trail = elements[row], views[row].trail
        if trail is None:
            continue
        check_indices("trail edges", trail.indices, len(trail.vertices))
        ends = trail.vertices[trail.indices[: len(trail.indices) & ~1].reshape(-1, 2)]
        edges = np.zeros(len(ends), TRAIL_EDGE)
        edges["position"], edges["normal"], edges["u"] = ends["position"], ends["normal"], ends["texture_u"]
        element["first_trail_edge"], element["trail_edge_count"] = sum(map(len, sections)), len(edges)
        element["trail_scroll_ms"] = trail.scroll_time
        element["trail_repeat_distance"] = trail.repeat_distance
        element["trail_split_distance"] = _split_distance(trail)
        sections.append(edges)
    return np.concatenate(sections)


def _split_distance(trail: View) -> float:
    if hasattr(trail, "split_distance"):
        return trail.split_distance
    return 1 / trail.inverse_split_distance if trail.inverse_split_distance > 1e-9 else 0
