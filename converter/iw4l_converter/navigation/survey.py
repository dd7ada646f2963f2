"""Derives a map's Navigation from its Shapes and its spawn points."""

from collections.abc import Iterable

import numpy as np

from iw4l_cache.native.structs import Array, i32
from iw4l_cache.native.vector import Vec
from iw4l_cache.record import vec3
from iw4l_cache.records.collision import Contents
from iw4l_cache.records.entities import EXPLODER_KEYS, Entities, Entity, origin_of, submodel_of
from iw4l_cache.records.navigation import CELL, Link, Navigation, Way
from iw4l_cache.records.shapes import MAX_PARTS, Shapes
from iw4l_cache.scope import Scope
from iw4l_cache.trace.sweep import geometry_of
from iw4l_converter.navigation.flood import NOWHERE, SIDES, Find, Survey, flood
from iw4l_converter.navigation.moves import Ground
from iw4l_converter.problems import note

MAX_SPOTS = 250_000
_MAX_CELLS = 1024  # Along a side.
_MARGIN = 1536.0  # Around the spawn points. Some maps end in no wall, but in a minefield.
_FARTHEST = 1e7  # An entity can claim any place, even one that a 32-bit float cannot hold.
_SCRIPTED_KEYS = ("script_gameobjectname", *EXPLODER_KEYS)


def derive(scope: Scope) -> Iterable[Navigation]:
    shapes, entities = scope.find_only(Shapes), scope.find_only(Entities)
    if shapes is None or entities is None:
        return []
    starts = entities.spawns() or entities.of_class("info_player_start")
    origins = np.clip([origin_of(start) for start in starts] or [(0, 0, 0)], -_FARTHEST, _FARTHEST)
    seeds = np.unique(origins.astype(np.float32), axis=0)
    left_out = np.flatnonzero([_comes_and_goes(entity) for entity in entities.entities[:MAX_PARTS]])
    survey, seeded = _blank_survey(_ground(shapes, left_out), seeds), Array.of(i32, len(seeds))
    flood(survey, Array.of(Vec, seeds), seeded)
    if survey.count == MAX_SPOTS:
        note(f"it has more than {MAX_SPOTS:,} places to stand, and bots keep to those nearest the spawn points")
    return [_navigation(shapes.name, survey, seeded.rows, left_out)]


def _comes_and_goes(entity: Entity) -> bool:
    return submodel_of(entity) > 0 and any(key in entity for key in _SCRIPTED_KEYS)


def _ground(shapes: Shapes, left_out: np.ndarray) -> Ground:
    parts = np.arange(MAX_PARTS)
    absent = np.isin(parts, left_out)
    return Ground(
        geometry=geometry_of(shapes),
        absent=np.packbits(absent, bitorder="little"),
        passable=np.packbits(absent | (parts >= shapes.first_pane), bitorder="little"),
        first_pane=shapes.first_pane,
        marked_ledges=bool(shapes.nodes[0]["contents"] & Contents.MANTLE),
    )


def _blank_survey(ground: Ground, seeds: np.ndarray) -> Survey:
    middle, reach = np.median(seeds, axis=0), _MAX_CELLS * CELL / 2
    low = np.floor(np.maximum(seeds.min(axis=0) - _MARGIN, middle - reach) / CELL)
    high = np.ceil(np.minimum(seeds.max(axis=0) + _MARGIN, middle + reach) / CELL)
    width, depth, _ = np.clip(high - low, 1, _MAX_CELLS).astype(int)
    return Survey(
        ground=ground,
        corner=low * CELL,
        width=width,
        latest=np.full(width * depth, NOWHERE, np.int32),
        finds=np.zeros(MAX_SPOTS, Find.dtype),
    )


def _navigation(name: str, survey: Survey, seeded: np.ndarray, left_out: np.ndarray) -> Navigation:
    """The finds in the order of their columns."""
    finds = survey.finds.rows[: survey.count]
    order = np.argsort(finds["column"], kind="stable")
    renumbered = np.argsort(order).astype(np.int32)
    exits = np.concatenate([finds["exits"], _diagonals(finds["exits"][:, :SIDES])], axis=1)[order]
    used = exits["way"] != Way.NONE
    links = exits[used]
    links["end"] = renumbered[links["end"]]
    return Navigation(
        name,
        corner=vec3(survey.corner),
        width=survey.width,
        columns=_firsts(np.bincount(finds["column"], minlength=len(survey.latest))),
        spots=finds["origin"][order],
        exits=_firsts(used.sum(axis=1)),
        links=links,
        spawns=np.unique(renumbered[seeded[seeded != NOWHERE]]),
        left_out=left_out.astype(np.int32),
    )


def _diagonals(sides: np.ndarray) -> np.ndarray:
    """A square that can be walked around both ways is too small to hold an obstacle, and needs no trace."""
    walks = np.where(sides["way"] == Way.WALK, sides["end"], NOWHERE)
    walks = np.concatenate([walks, np.full((1, SIDES), NOWHERE, np.int32)])  # Nowhere leads nowhere.
    first, second = np.arange(SIDES), np.roll(np.arange(SIDES), -1)
    one, other = walks[walks[:-1, first], second], walks[walks[:-1, second], first]
    diagonals = np.zeros(sides.shape, Link.dtype)
    diagonals["end"], diagonals["way"] = one, np.where((one == other) & (one != NOWHERE), Way.WALK, Way.NONE)
    return diagonals


def _firsts(counts: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)
