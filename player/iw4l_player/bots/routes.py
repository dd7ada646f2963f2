"""Finding a route, by A*."""

from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, length
from iw4l_cache.native.structs import Array
from iw4l_cache.native.vector import Vec
from iw4l_player.bots.chart import NOWHERE
from iw4l_player.bots.mind import MAX_LEGS, Candidate, Crew, Route

_HASTE = 1.7  # Overrating what is left searches a tenth of the spots, for routes a little longer.
_PATIENCE = 30_000  # Spots. After so many, the nearest will do.
_TOLL = 200.0
_DISTRICT, _DISTASTE = 320.0, 0.7


@subroutine
def find_route(crew: Crew, route: Route, start: int, goal: int) -> None:
    chart, waypoints, target = crew.chart, crew.waypoints, crew.chart.spots[goal]
    crew.searches += 1
    first = waypoints[start]
    first.search, first.cost, first.settled = crew.searches, 0.0, False
    first.came_by.spot = first.came_by.link = NOWHERE
    waiting, patience, best, nearest = _push(crew.frontier, 0, 0.0, start), _PATIENCE, start, 1e9
    while waiting and patience and best != goal:
        spot, waiting = _pop(crew.frontier, waiting), waiting - 1
        if waypoints[spot].settled:
            continue
        waypoints[spot].settled, patience = True, patience - 1
        left = length(chart.spots[spot] - target)
        if left < nearest or spot == goal:
            best, nearest = spot, left
        waiting = _expand(crew, spot, target, _distaste(route.lane, chart.spots[spot]), waiting)
    _retrace(crew, route, best)


@subroutine
def _expand(crew: Crew, spot: int, target: Vec, distaste: float, waiting: int) -> int:
    chart = crew.chart
    for row in range(chart.exits[spot], chart.exits[spot + 1]):
        end = chart.links[row].end
        there, cost = crew.waypoints[end], crew.waypoints[spot].cost + chart.costs[row] * distaste
        cost += crew.tolls[row] * _TOLL
        if chart.costs[row] and (there.search != crew.searches or (cost < there.cost and not there.settled)):
            there.search, there.cost, there.settled = crew.searches, cost, False
            there.came_by.spot, there.came_by.link = spot, row
            waiting = _push(crew.frontier, waiting, cost + length(chart.spots[end] - target) * _HASTE, end)
    return waiting


@subroutine
def _distaste(lane: int, place: Vec) -> float:
    """Each bot happens to dislike some districts, so that a team does not run in single file."""
    bits = (int(place.x / _DISTRICT + 512.0) * 7919 + int(place.y / _DISTRICT + 512.0) * 104729 ^ lane) & 0xFFFFFF
    return 1.0 + _DISTASTE * (bits * 0x9E3779B1 >> 24 & 0xFF) / 0xFF


@subroutine
def _retrace(crew: Crew, route: Route, end: int) -> None:
    """Of a route that is too long, the beginning is kept."""
    count, spot = 0, end
    while spot != NOWHERE:
        count, spot = count + 1, crew.waypoints[spot].came_by.spot
    route.count, route.next, route.whole = int(clamp(count, 0, MAX_LEGS)), 0, count <= MAX_LEGS
    for row in range(count - 1, -1, -1):
        came_by = crew.waypoints[end].came_by
        if row < MAX_LEGS:
            route.legs[row].spot, route.legs[row].link = end, came_by.link
        end = came_by.spot


@subroutine
def _push(heap: Array[Candidate], size: int, estimate: float, spot: int) -> int:
    row = size
    while row and heap[(row - 1) >> 1].estimate > estimate:
        heap[row] = heap[(row - 1) >> 1]
        row = (row - 1) >> 1
    heap[row].estimate, heap[row].spot = estimate, spot
    return size + 1


@subroutine
def _pop(heap: Array[Candidate], size: int) -> int:
    spot, last, row, child = heap[0].spot, heap[size - 1], 0, 1
    while child < size - 1:
        child += child + 1 < size - 1 and heap[child + 1].estimate < heap[child].estimate
        if heap[child].estimate >= last.estimate:
            break
        heap[row] = heap[child]
        row, child = child, 2 * child + 1
    heap[row] = last
    return spot
