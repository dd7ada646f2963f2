"""Everything that a site draws, as one table of triangles, and the room and light of each."""

from functools import cached_property

import numpy as np

from iw4l_converter.sample.tools.finish import Look
from iw4l_converter.sample.tools.mesh import CHART, NORMAL, POSITION, sum_at, tangents, weld
from iw4l_converter.sample.tools.site import Site

OUTDOORS = -1
SUN = 1  # Row 0 of a map's lights is none. The lamps that rule a room follow the sun.


def rooms_at(site: Site, points: np.ndarray) -> np.ndarray:
    rooms = np.full(len(points), OUTDOORS)
    order = np.argsort(points[:, 0])
    xs = points[order, 0]
    for room, (mins, maxs) in enumerate(site.rooms):
        near = order[np.searchsorted(xs, mins[0]) : np.searchsorted(xs, maxs[0])]
        rooms[near[((points[near] >= mins) & (points[near] <= maxs)).all(1)]] = room
    return rooms


def lamp_lights(site: Site) -> np.ndarray:
    """Each lamp's row among the map's lights, or 0 for one that is only baked."""
    rules = np.array([lamp.rules for lamp in site.lamps], bool)
    return (SUN + np.cumsum(rules)) * rules


def lights_in(site: Site, rooms: np.ndarray) -> np.ndarray:
    """The primary light of each room."""
    lights, rows = np.full(len(site.rooms) + 1, SUN), lamp_lights(site)
    origins = np.array([lamp.origin for lamp in site.lamps]).reshape(-1, 3)
    lights[rooms_at(site, origins[rows > 0])] = rows[rows > 0]
    lights[OUTDOORS] = SUN
    return lights[rooms]


def probes_at(site: Site, points: np.ndarray, rooms: np.ndarray) -> np.ndarray:
    """The nearest probe, preferring those in the same room. The site's own count from 1."""
    origins = np.array(site.probes, np.float32)
    best, nearest = np.zeros(len(points), int), np.full(len(points), np.inf)
    for row, (origin, room) in enumerate(zip(origins, rooms_at(site, origins), strict=True), 1):
        distance = np.abs(points - origin).sum(1) + (rooms != room) * (1e4 if room == OUTDOORS else 1e5)
        best[distance < nearest] = row
        nearest = np.minimum(nearest, distance)
    return best


class Faces:
    """Attributes in the singular hold a value for each triangle."""

    def __init__(self, site: Site) -> None:
        parts = [drawn.part for drawn in site.drawn]
        whole, counts = weld(parts), [len(part.triangles) for part in parts]
        named = {part.finish.name: part.finish for part in parts}
        rows = {name: row for row, name in enumerate(named)}
        self.site = site
        self.finishes = list(named.values())
        self.vertices, self.triangles = whole.vertices, whole.triangles
        self.tangents, self.signs = tangents(self.vertices, self.triangles)
        self.finish = np.repeat([rows[part.finish.name] for part in parts], counts)
        self.coarseness = np.repeat([drawn.coarseness for drawn in site.drawn], counts)
        self.submodel = np.repeat([drawn.submodel for drawn in site.drawn], counts)
        self.chart = np.unique(self.vertices[self.triangles[:, 0], CHART], return_inverse=True)[1]
        self.corners = whole.corners()
        self.middle = self.corners.mean(1)
        self.room = rooms_at(site, self.middle + self.vertices[self.triangles[:, 0], NORMAL])
        self.light = lights_in(site, self.room)

    def looking(self, *looks: Look) -> np.ndarray:
        return np.array([finish.look in looks for finish in self.finishes])[self.finish]

    @cached_property
    def probe(self) -> np.ndarray:
        """Chosen by whole charts, so that no seam crosses a face."""
        counts = np.bincount(self.chart)
        middles = sum_at(self.chart, self.middle, len(counts)) / counts[:, None]
        return probes_at(self.site, middles[self.chart].astype(np.float32), self.room)

    @cached_property
    def _frames(self) -> np.ndarray:
        normals = self.vertices[:, NORMAL]
        binormals = np.cross(normals, self.tangents) * self.signs[:, None]
        return np.hstack([self.vertices[:, POSITION], self.tangents, binormals, normals], dtype=np.float32)

    def frames_at(self, triangle: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The positions at barycentric weights, and their tangent, binormal and normal as rows."""
        corners = self.triangles.take(triangle, 0)
        blended = np.einsum("nk,nkc->nc", weights, self._frames.take(corners, 0)).reshape(-1, 4, 3)
        return blended[:, 0], blended[:, 1:]
