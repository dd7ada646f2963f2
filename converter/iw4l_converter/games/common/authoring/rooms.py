"""Divides a world into cells and portals, given boxes for its rooms."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from iw4l_cache.record import require, vec3
from iw4l_cache.records.world import CELL, CELL_NODE, PORTAL, Visibility, World
from iw4l_cache.spans import span_starts

Box = tuple[ArrayLike, ArrayLike]

_OUTSIDE = 0
_MARGIN = 0.5  # Whatever comes this near to a room's side is listed on both sides of it.


def divide_into_rooms(world: World, rooms: Sequence[Box] = (), openings: Sequence[Box] = ()) -> Visibility:
    """Room n is cell n + 1, and cell 0 is all the rest.

    Rooms must not overlap, and work best where their sides run through the middle of their walls. An opening
    is a flat box on the side of a room; nothing may be visible through a room's sides but there.
    """
    boxes = np.array(rooms, np.float32).reshape(-1, 2, 3)
    cells = np.zeros(len(boxes) + 1, CELL)
    cells["mins"], cells["maxs"] = [world.mins, *boxes[:, 0]], [world.maxs, *boxes[:, 1]]
    visibility = Visibility(_nodes(boxes), cells)
    sources, portals, corners = _portals(visibility, np.array(openings, np.float32).reshape(-1, 2, 3))
    origins = np.array([probe.origin for probe in world.probes]).reshape(-1, 3)
    own = world.surfaces[: world.brush_models["surface_count"][0]]
    members = {
        "surface": _members(boxes, own["mins"], own["maxs"]),
        "static_model": _members(boxes, world.static_models["mins"], world.static_models["maxs"]),
        "probe": _members(boxes, origins, origins),
        "portal": sources == np.arange(len(cells))[:, None],
    }
    for part, within in members.items():
        cells[f"{part}_count"] = within.sum(1)
        cells[f"first_{part}"] = span_starts(within.sum(1))
    surfaces, models, probes = (np.nonzero(within)[1].astype("i4") for within in list(members.values())[:3])
    return replace(visibility, surfaces=surfaces, static_models=models, probes=probes, portals=portals, corners=corners)


def _nodes(boxes: np.ndarray) -> np.ndarray:
    """Six planes for each room, facing inwards. A point behind any of them tries the next room."""
    nodes = np.zeros((len(boxes), 6), CELL_NODE)
    nodes["plane"][..., :3] = np.concatenate([np.eye(3), 0 - np.eye(3)])
    nodes["plane"][..., 3] = np.concatenate([boxes[:, 0], -boxes[:, 1]], 1)
    nodes["front"] = np.arange(nodes.size).reshape(nodes.shape) + 1
    nodes["front"][:, -1] = -2 - np.arange(1, len(boxes) + 1)
    nodes["back"] = 6 * np.arange(1, len(boxes) + 1)[:, None]
    nodes["back"][-1:] = -2 - _OUTSIDE
    return nodes.ravel()


def _members(boxes: np.ndarray, mins: np.ndarray, maxs: np.ndarray) -> np.ndarray:
    """For each cell, which things may be seen in it."""
    low, high = boxes[:, None, 0], boxes[:, None, 1]
    touching = ((mins <= high + _MARGIN) & (maxs >= low - _MARGIN)).all(2)
    enclosed = ((mins > low + _MARGIN) & (maxs < high - _MARGIN)).all(2)
    return np.vstack([~enclosed.any(0), touching])


def _portals(visibility: Visibility, openings: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A portal each way for every opening, in the order of the cells that they lead from."""
    found = []
    for mins, maxs in openings:
        middle, size = (mins + maxs) / 2, maxs - mins
        normal, across, up = np.roll(np.eye(3), -size.argmin(), 0)
        outline = middle + np.array([-across - up, across - up, across + up, up - across]) * size / 2
        behind, ahead = (visibility.cell_at(vec3(middle + step * normal)) for step in (-_MARGIN, _MARGIN))
        require(behind != ahead, f"the opening at {vec3(middle)} lies on the side of no room")
        plane = np.append(normal, normal @ middle)
        found += [(behind, ahead, plane, outline), (ahead, behind, 0 - plane, outline[::-1])]
    found.sort(key=lambda portal: portal[0])
    portals = np.array([(plane, cell, 4 * row, 4) for row, (_, cell, plane, _) in enumerate(found)], PORTAL)
    corners = np.array([portal[3] for portal in found], np.float32).reshape(-1, 3)
    return np.array([portal[0] for portal in found]), portals, corners
