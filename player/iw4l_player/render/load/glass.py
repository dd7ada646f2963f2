"""Breakable panes, which the map's own surfaces leave out, as one small model each."""

import numpy as np

from iw4l_cache.records.entities import Glass
from iw4l_cache.records.model import MODEL_VERTEX, SKIN
from iw4l_cache.scope import Scope
from iw4l_cache.space import axes_from_quaternion
from iw4l_cache.spans import reduce_spans, span_rows, span_starts
from iw4l_cache.vertices import pack_colors, pack_unit_vectors, pack_uvs
from iw4l_player.render.frame.library import Geometry
from iw4l_player.render.load.materials import Materials
from iw4l_player.render.load.models import Models

_MAX_CORNERS = 1024


def add_panes(
    scope: Scope, glass: Glass, models: Models, materials: Materials
) -> tuple[list[int], np.ndarray, np.ndarray]:
    """Each pane's model, already in the world's space, and the corners of its box."""
    panes = glass.panes
    counts = np.minimum(panes["corner_count"], _MAX_CORNERS)
    front, back = (_face(glass, counts, side) for side in (1, -1))
    starts, fans = span_starts(counts), np.maximum(counts - 2, 0)
    step = span_rows(np.ones(len(panes), np.int64), fans)
    fan = np.stack([np.zeros_like(step), step + 1, step], axis=1)  # Outlines are made to run anticlockwise.
    vertices = np.concatenate([front, back])
    piece = models.add_piece(
        vertices, np.zeros(len(vertices), SKIN), np.concatenate([fan, fan[:, ::-1]]).astype(np.uint16)
    )

    kinds = np.array([materials.add(scope, kind.material) for kind in glass.kinds])
    first, rows = models.meshes.add(2 * len(panes))
    for side, meshes in enumerate((rows[::2], rows[1::2])):
        meshes["material"] = kinds[panes["kind"]]
        meshes["geometry"] = Geometry.MODEL
        meshes["index_count"] = 3 * fans
        meshes["first_index"] = piece.first_index + side * fan.size + 3 * span_starts(fans)
        meshes["base_vertex"] = piece.first_vertex + side * len(front) + starts
    mins, maxs = (reduce_spans(pick, front["position"], starts, counts) for pick in (np.minimum, np.maximum))
    return ([models.add_meshes(mins[pane], maxs[pane], first + 2 * pane, 2) for pane in range(len(panes))], mins, maxs)


def _face(glass: Glass, counts: np.ndarray, side: int) -> np.ndarray:
    owner, starts = np.repeat(np.arange(len(counts)), counts), span_starts(counts)
    corners = glass.corners[span_rows(glass.panes["first_corner"], counts)]
    place = np.arange(len(corners)) - starts[owner]
    following = corners[starts[owner] + (place + 1) % counts[owner]]
    area = np.bincount(owner, corners[:, 0] * following[:, 1] - corners[:, 1] * following[:, 0], len(counts))
    corners = corners[starts[owner] + np.where(area[owner] < 0, counts[owner] - 1 - place, place)]

    panes = glass.panes[owner]
    axes, kinds = axes_from_quaternion(panes["rotation"]), panes["kind"]
    uv_axes = np.array([(kind.u_axis, kind.v_axis) for kind in glass.kinds])[kinds]
    lift = side * np.array([kind.half_thickness for kind in glass.kinds])[kinds]
    vertices = np.zeros(len(corners), MODEL_VERTEX)
    vertices["position"] = panes["origin"] + np.einsum("ni,nij->nj", np.column_stack([corners, lift]), axes)
    vertices["binormal_sign"] = side
    vertices["color"] = pack_colors([kind.color for kind in glass.kinds])[kinds]
    vertices["uv"] = pack_uvs(panes["uv_origin"] + np.einsum("nij,nj->ni", uv_axes, corners))
    vertices["normal"] = pack_unit_vectors(side * axes[:, 2])
    vertices["tangent"] = pack_unit_vectors(axes[:, 0])
    return vertices
