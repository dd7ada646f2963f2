"""Fits a map's navigation to a world: closes what hurts, what its mode's objects block, and what has no way back."""

import numpy as np

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp
from iw4l_cache.native.structs import Array, f32, i32, scratch, u8
from iw4l_cache.native.vector import UP, Vec
from iw4l_cache.physique import HEIGHTS, RADIUS, SAFE_FALL, STEPS
from iw4l_cache.records.collision import PLAYER_MASK
from iw4l_cache.records.navigation import Navigation, Way
from iw4l_cache.records.shapes import MAX_PARTS, Layer
from iw4l_cache.trace.sweep import Option, sweep
from iw4l_player.bots.chart import Chart, Mark
from iw4l_player.sim.space import touches
from iw4l_player.sim.state import Player
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import Stance

_DIRECTIONS = 8
_OBJECTS = Layer.BRUSH_MODELS | Option.ROUNDED
_LONGEST_FALL = 4096.0
# What a link costs, for each inch and for taking it at all.
_PACES = {Way.CROUCH: 2.0, Way.LADDER: 2.0}
_EFFORTS = {Way.DROP: 40, Way.JUMP: 110, Way.MANTLE: 160, Way.LADDER: 120, Way.LEAP: 250}
_CRAMPED = 0.15  # For each direction that is shut, so that routes keep off walls and edges.
_PAIN = 25.0  # For each inch of a fall that hurts.


def chart_of(navigation: Navigation, tables: Tables) -> Chart:
    count, ends, ways = len(navigation.spots), navigation.links["end"], navigation.links["way"]
    starts = np.repeat(np.arange(count, dtype=np.int32), np.diff(navigation.exits))
    chart = Chart(
        **{field: getattr(navigation, field) for field in Chart.FIELDS if hasattr(navigation, field)},
        costs=Array.of(f32, len(ends)),
    )
    sites = Array.of(i32, count)
    _inspect(tables, _all_but_objects(navigation, tables), chart, sites)
    usable = chart.costs.rows > 0
    home, rank = _ranks(starts[usable], ends[usable], navigation.spawns, count)
    usable &= rank[ends] >= rank[starts]

    walks = np.bincount(starts[usable & (ways == Way.WALK)], minlength=count)
    clearing = walks >= _DIRECTIONS
    costs = _costs(navigation.spots[ends] - navigation.spots[starts], ways, walks[ends])
    chart.costs.rows[:] = np.where(usable, costs, 0)
    has_exit = np.bincount(starts[usable], minlength=count) > 0
    marks = has_exit * Mark.HAS_EXIT | home * Mark.HOME | clearing * Mark.CLEARING
    chart.marks = Array.of(u8, marks.astype(np.uint8))

    areas = [home & (sites.rows >> row & 1 > 0) for row in range(len(tables.sites))] + [home]
    haunts = [np.flatnonzero(area & clearing if (area & clearing).any() else area) for area in areas]
    chart.haunts = Array.of(i32, np.concatenate(haunts).astype(np.int32))
    chart.first_haunts = Array.of(i32, np.cumsum([0, *map(len, haunts)], dtype=np.int32))
    return chart


def _all_but_objects(navigation: Navigation, tables: Tables) -> Array[u8]:
    """A bit for each part, but for those that the bake left out and that this world has."""
    removed = np.packbits(~np.isin(np.arange(MAX_PARTS), navigation.left_out), bitorder="little")
    removed[: len(tables.removed_at_start)] |= tables.removed_at_start.rows
    return Array.of(u8, removed)


def _costs(moves: np.ndarray, ways: np.ndarray, walks_on: np.ndarray) -> np.ndarray:
    x, y, z = moves.astype(np.float64).T
    paces, efforts = (np.array([table.get(way, plain) for way in Way]) for table, plain in ((_PACES, 1), (_EFFORTS, 1)))
    pain = np.where(ways == Way.LADDER, 0, np.maximum(-z - SAFE_FALL, 0) * _PAIN)
    cramp = 1 + np.maximum(_DIRECTIONS - walks_on, 0) * _CRAMPED
    return np.sqrt(x * x + y * y + z * z) * paces[ways] * cramp + efforts[ways] + pain


def _ranks(starts: np.ndarray, ends: np.ndarray, spawns: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The largest area that holds a spawn point and can be crossed both ways, and a rank for each spot.

    A spot ranks 2 if it leads there, 1 if it leads to some other spawn point, and 0 in a pit.
    """
    onward, backward = _Graph(starts, ends, count), _Graph(ends, starts, count)
    home, leads_home, leads_out, seen = np.zeros((4, count), bool)
    for spawn in spawns:
        if not seen[spawn]:
            leads_here = backward.reach(spawn)
            area = leads_here & onward.reach(spawn)
            seen, leads_out = seen | area, leads_out | leads_here
            if area.sum() > home.sum():
                home, leads_home = area, leads_here
    return home, leads_out.astype(np.int8) + leads_home


class _Graph:
    def __init__(self, starts: np.ndarray, ends: np.ndarray, count: int) -> None:
        self._ends = ends[np.argsort(starts, kind="stable")]
        self._exits = np.concatenate([[0], np.cumsum(np.bincount(starts, minlength=count))])
        self._queue = np.zeros(count, np.int32)

    def reach(self, seed: int) -> np.ndarray:
        reached = np.zeros(len(self._queue), bool)
        self._queue[0], reached[seed] = seed, True
        _spread(self._exits, self._ends, self._queue, reached)
        return reached


@kernel
def _spread(exits: np.ndarray, ends: np.ndarray, queue: np.ndarray, reached: np.ndarray) -> None:
    done, queued = 0, 1
    while done < queued:
        for row in range(exits[queue[done]], exits[queue[done] + 1]):
            if not reached[ends[row]]:
                reached[ends[row]], queue[queued] = True, ends[row]
                queued += 1
        done += 1


@kernel
def _inspect(tables: Tables, removed: Array[u8], chart: Chart, sites: Array[i32]) -> None:
    """Give each link that is safe and free a cost, and each spot a bit for every site that it is in."""
    ghost = scratch(Player)
    for spot in range(len(chart.spots)):
        start = ghost.origin = chart.spots[spot]
        for row in range(len(tables.sites)):
            sites[spot] |= touches(tables, tables.sites[row].volume, ghost) << row
        for row in range(chart.exits[spot], chart.exits[spot + 1]):
            end = chart.spots[chart.links[row].end]
            chart.costs[row] = not (_hurts(tables, ghost, start, end) or _is_blocked(tables, removed, start, end))


@subroutine
def _hurts(tables: Tables, ghost: Player, start: Vec, end: Vec) -> bool:
    """At the end, or on the way down to it."""
    spacing = HEIGHTS[Stance.CROUCH]
    for level in range(1 + int(clamp(start.z - end.z, 0.0, _LONGEST_FALL) / spacing)):
        ghost.origin = end + UP * (level * spacing)
        for hazard in tables.hazards:
            if touches(tables, hazard.volume, ghost):
                return True
    return False


@subroutine
def _is_blocked(tables: Tables, removed: Array[u8], start: Vec, end: Vec) -> bool:
    step = STEPS[Stance.STAND]
    half = Vec(RADIUS, RADIUS, (HEIGHTS[Stance.STAND] - step) * 0.5)
    lift = UP * (step + half.z)
    return sweep(tables.geometry, removed, start + lift, end + lift, half, PLAYER_MASK, _OBJECTS).fraction < 1.0
