"""The meshes that others are put together from. Textures lie at their finish's own scale unless fitted."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from iw4l_cache.space import normalized
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import CHART, Mesh, Part, Point, Points, dot, join, sum_at

X, Y, Z = 0, 1, 2
CREASE = np.cos(np.radians(50))  # A lathe's profile is smooth around gentler bends.

Loop = Sequence[tuple[float, ...]]  # A flat convex polygon, counter-clockwise from its front.


def polygons(finish: Finish, loops: Sequence[Loop]) -> Mesh:
    """Flat faces, with the texture projected upright onto each. Faces in one plane share a lightmap chart."""
    sizes = np.array([len(loop) for loop in loops])
    points = np.array([point for loop in loops for point in loop], float)
    face, first = np.repeat(np.arange(len(sizes)), sizes), np.cumsum(sizes) - sizes
    last = np.flatnonzero(np.arange(len(points)) - first[face] >= 2)
    triangles = np.stack([first[face[last]], last - 1, last], -1)
    spokes = points - points[first[face]]
    normals = normalized(sum_at(face[last], np.cross(spokes[last - 1], spokes[last]), len(sizes)))
    level = np.abs(normals[:, 2:]) > 0.999
    right = normalized(np.where(level, (1, 0, 0), normals[:, [1, 0, 2]] * (-1, 1, 0)))
    uvs = np.stack([dot(points, right[face]), dot(points, np.cross(right, normals)[face])], -1) / finish.span
    width, height = (np.maximum.reduceat(uvs, first) - np.minimum.reduceat(uvs, first)).T
    lying = (width > height) & finish.grained
    part = Part.of(finish, points, normals[face], np.where(lying[face, None], uvs[:, ::-1], uvs), triangles)
    planes = np.column_stack([normals * 1000, dot(normals, points[first]) * 10, lying]).round().tolist()
    charts: dict[tuple[float, ...], int] = {}
    chart = np.array([charts.setdefault(tuple(plane), len(charts)) for plane in planes])
    part.vertices[:, CHART] = chart[face]
    return Mesh((part,))


def hull_loops(rings: Sequence[Loop]) -> list[Loop]:
    """The faces of a solid whose cross sections are `rings`, each counter-clockwise as seen from the next."""
    loops: list[Loop] = [rings[0][::-1], rings[-1]]
    for below, above in pairwise(rings):
        loops += [(below[k - 1], below[k], above[k], above[k - 1]) for k in range(len(below))]
    return loops


def _inset(outline: np.ndarray, distance: float) -> np.ndarray:
    ahead = normalized(np.roll(outline, -1, 0) - outline)[:, ::-1] * (-1, 1)
    behind = np.roll(ahead, 1, 0)
    return outline + (ahead + behind) * (distance / (1 + dot(ahead, behind)))[:, None]


def prism_loops(outline: Points, axis: int, start: float, end: float, bevel: float = 0) -> list[Loop]:
    """A convex outline drawn out along an axis. Its points give the other two coordinates, in order."""
    flat = [(float(a), float(b)) for a, b in outline]
    if sum(flat[k - 1][0] * b - a * flat[k - 1][1] for k, (a, b) in enumerate(flat)) < 0:
        flat.reverse()
    start, end = sorted((start, end))
    sections = [(flat, start), (flat, end)]
    if bevel:
        cap = _inset(np.array(flat), bevel).tolist()
        sections = [(cap, start), (flat, start + bevel), (flat, end - bevel), (cap, end)]
    order = -1 if axis == Y else 1
    return hull_loops([[(*p[:axis], at, *p[axis:]) for p in ring[::order]] for ring, at in sections])


def rectangle(x0: float, y0: float, x1: float, y1: float, bevel: float = 0) -> list[tuple[float, float]]:
    if not bevel:
        return [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    a0, b0, a1, b1 = x0 + bevel, y0 + bevel, x1 - bevel, y1 - bevel
    return [(a0, y0), (a1, y0), (x1, b0), (x1, b1), (a1, y1), (a0, y1), (x0, b1), (x0, b0)]


def circle(radius: float, sides: int, x: float = 0, y: float = 0) -> np.ndarray:
    """A regular polygon whose sides, not corners, face along the axes."""
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return np.stack([x + radius * np.cos(angles), y + radius * np.sin(angles)], -1)


def prism(finish: Finish, outline: Points, axis: int, start: float, end: float, bevel: float = 0) -> Mesh:
    return polygons(finish, prism_loops(outline, axis, start, end, bevel))


def box(finish: Finish, mins: Point, maxs: Point, bevel: float = 0) -> Mesh:
    return prism(finish, rectangle(mins[0], mins[1], maxs[0], maxs[1], bevel), Z, mins[2], maxs[2], bevel / 2)


def sheet(finish: Finish, grid: Points | np.ndarray, *, fitted: bool = False, closed: bool = False) -> Mesh:
    """A smooth surface through a grid of points. From the front, rows run left to right, the top one first.

    `fitted` lays the texture on once. `closed` says that each row ends where it began.
    """
    points = np.asarray(grid, float)
    rows, columns, _ = points.shape
    across, down = np.diff(points, axis=1), np.diff(points, axis=0)
    quads = normalized(np.cross(down[:, 1:] + down[:, :-1], across[1:] + across[:-1]))
    around = np.pad(np.pad(quads, ((1, 1), (0, 0), (0, 0))), ((0, 0), (1, 1), (0, 0)), "wrap" if closed else "edge")
    normals = normalized(around[1:, 1:] + around[1:, :-1] + around[:-1, 1:] + around[:-1, :-1])
    u = np.cumsum([0, *np.linalg.norm(across, axis=2).mean(0)]) / finish.span
    v = np.cumsum([0, *np.linalg.norm(down, axis=2).mean(1)]) / finish.span
    if fitted:
        u, v = u / u[-1], v / v[-1]
    elif closed and u[-1] > 0.5:
        u *= round(u[-1]) / u[-1]
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1, 1)
    triangles = (corner + np.array([[0, columns, 1], [1, columns, columns + 1]])).reshape(-1, 3)
    positions, uvs = points.reshape(-1, 3), np.stack(np.meshgrid(u, v), -1).reshape(-1, 2)
    edges = positions[triangles] - positions[triangles[:, [1, 2, 0]]]
    sound = dot(edges, edges).min(1) > 1e-10  # Rows that shrink to a point leave slivers.
    return Mesh((Part.of(finish, positions, normals.reshape(-1, 3), uvs, triangles[sound]),))


def card(finish: Finish, corner: Point, right: Point, up: Point, *, repeats: float = 1) -> Mesh:
    """The whole texture on a rectangle, from its bottom left corner; `repeats` times from left to right."""
    points = np.asarray(corner) + np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) @ np.array([right, up], float)
    uvs = np.array([[0, 1], [repeats, 1], [repeats, 0], [0, 0]])
    return Mesh((Part.of(finish, points, normalized(np.cross(right, up)), uvs, np.array([[0, 1, 2], [0, 2, 3]])),))


def lathe(finish: Finish, profile: Points, sides: int = 12) -> Mesh:
    """Spins (radius, z) points around Z. A profile that climbs faces outwards."""
    points = np.asarray(profile, float)[::-1]
    heading = normalized(np.diff(points, axis=0))
    creases = [0, *np.flatnonzero(dot(heading[1:], heading[:-1]) < CREASE) + 1, len(points) - 1]
    ring = circle(1, sides)[np.arange(sides + 1) % sides]
    grid = np.dstack([points[:, 0, None, None] * ring, np.repeat(points[:, 1:], sides + 1, 1)])
    return join(sheet(finish, grid[first : last + 1], closed=True) for first, last in pairwise(creases))


def tube(finish: Finish, path: Points, radius: float | Point, sides: int = 6, *, capped: bool = False) -> Mesh:
    """A pipe, rope, limb or trunk. `radius` may hold one value for each point."""
    points = np.asarray(path, float)
    ahead = normalized(np.gradient(points, axis=0))
    side = normalized(np.cross(ahead, np.eye(3)[np.abs(ahead).max(0).argmin()]))
    ring = circle(1, sides)[np.arange(sides + 1) % sides] @ np.stack([side, np.cross(side, ahead)], 1)
    grid = points[:, None] + ring * np.reshape(radius, (-1, 1, 1))
    mesh = sheet(finish, grid, closed=True)
    return mesh + polygons(finish, [grid[0, 1:].tolist(), grid[-1, :0:-1].tolist()]) if capped else mesh


def globe(rings: int, sides: int) -> np.ndarray:
    """A grid of unit vectors, from which `sheet` makes a ball."""
    down, ring = np.linspace(0, np.pi, rings + 1)[:, None], circle(1, sides)[np.arange(sides + 1) % sides]
    return np.dstack([np.sin(down)[..., None] * ring, np.repeat(np.cos(down), sides + 1, 1)])


def cushion(finish: Finish, half_size: Point, squareness: float = 2, rings: int = 6, sides: int = 8) -> Mesh:
    """An ellipsoid at `squareness` 2, which fills its box more and more above that."""
    directions = globe(rings, sides)
    reach = (np.abs(directions) ** squareness).sum(-1, keepdims=True) ** (-1 / squareness)
    return sheet(finish, directions * reach * half_size, closed=True)


def slack(start: Point, end: Point, sag: float, steps: int = 8) -> np.ndarray:
    """The path of a hanging line."""
    along = np.linspace(0, 1, steps + 1)[:, None]
    return np.asarray(start) + along * np.subtract(end, start) - 4 * along * (1 - along) * (0, 0, sag)
