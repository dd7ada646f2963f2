"""The cells of a map, and what each holds, laid out for culling."""

import numpy as np

from iw4l_cache.records.world import Visibility
from iw4l_cache.spans import reduce_spans, span_rows, span_starts
from iw4l_player.render.frame.site import CLUSTER_SIZE, Cell, CellNode, Cluster, Portal, Site
from iw4l_player.render.load.table import link

_CLUSTER_SLACK = 1.0  # Rounding must not leave a member sticking out.
_CURVE_BITS, _CURVE_STEP = 12, 32.0


def add_rooms(site: Site, given: Visibility, first_surface: int, roomless: np.ndarray) -> None:
    """`roomless` marks the fixed boxes that portals must never hide. Those in no cell join them."""
    cell, member = _memberships(site, given, first_surface)
    apart = np.flatnonzero(roomless | (np.bincount(member, minlength=len(roomless)) == 0))
    cell, member = np.append(cell, np.full(len(apart), len(given.cells))), np.append(member, apart)
    members, clusters, counts = _clusters(site.boxes.rows, cell, member, len(given.cells) + 1)
    cells = np.zeros(len(given.cells), Cell.dtype)
    cells["first_cluster"], cells["cluster_count"] = span_starts(counts)[:-1], counts[:-1]
    for column in "first_portal", "portal_count", "first_probe", "probe_count":
        cells[column] = given.cells[column]
    site.first_roomless = len(clusters) - int(counts[-1])
    link(
        site,
        cells=cells,
        members=members,
        member_boxes=np.concatenate([site.boxes.rows[part][members].T for part in ("center", "half")], axis=None),
        clusters=clusters,
        nodes=given.nodes.view(CellNode.dtype),
        portals=given.portals.view(Portal.dtype),
        corners=given.corners,
        cell_probes=given.probes,
    )


def _clusters(
    boxes: np.ndarray, cell: np.ndarray, row: np.ndarray, cell_count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The members, their clusters, and how many clusters each cell has."""
    row = row[np.lexsort((_neighbourhood(boxes)[row], cell))]
    in_cell = np.bincount(cell, minlength=cell_count)
    place = span_rows(np.zeros(cell_count, int), in_cell)
    firsts = np.flatnonzero(place % CLUSTER_SIZE == 0)
    counts = np.diff(firsts, append=len(row))
    center, half = boxes["center"][row].astype(float), boxes["half"][row].astype(float)
    low = reduce_spans(np.minimum, center - half, firsts, counts)
    high = reduce_spans(np.maximum, center + half, firsts, counts)
    clusters = np.zeros(len(firsts), Cluster.dtype)
    clusters["first_member"], clusters["member_count"] = firsts, counts
    clusters["box"]["center"], clusters["box"]["half"] = (low + high) / 2, (high - low) / 2 + _CLUSTER_SLACK
    return row.astype(np.int32), clusters, -(-in_cell // CLUSTER_SIZE)


def _neighbourhood(boxes: np.ndarray) -> np.ndarray:
    """A key that brings near boxes of like size together: a size class, then a Z-order curve on the ground."""
    middle = 1 << _CURVE_BITS - 1
    x, y = (np.clip(boxes["center"][:, :2] / _CURVE_STEP, -middle, middle - 1) + middle).astype(int).T
    key = (np.log2(np.maximum(boxes["half"].max(axis=1), 1)) // 4).astype(int)
    for bit in reversed(range(_CURVE_BITS)):
        key = key << 2 | (x >> bit & 1) << 1 | y >> bit & 1
    return key


def _memberships(site: Site, given: Visibility, first_surface: int) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a cell and a row of the site's boxes."""

    def listed(part: str, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        counts = given.cells[f"{part}_count"]
        return np.repeat(np.arange(len(counts)), counts), rows[span_rows(given.cells[f"first_{part}"], counts)]

    surface_cells, surfaces = listed("surface", given.surfaces - first_surface)
    model_cells, models = listed("static_model", given.static_models + site.surface_count)
    own = (surfaces >= 0) & (surfaces < site.surface_count)  # The others belong to brush models.
    return np.append(surface_cells[own], model_cells), np.append(surfaces[own], models)
