"""Reads the cells and portals of a world, leaving out the trees of boxes within each cell."""

from typing import Any

import numpy as np

from iw4l_cache.record import check_indices, require
from iw4l_cache.records.world import CELL, CELL_NODE, PORTAL, Visibility
from iw4l_cache.spans import span_starts
from iw4l_converter.games.common.map_tables import box_columns, distinct_pairs, gathered, listed, plane_rows, table_of

Members = tuple[np.ndarray, np.ndarray]  # Cells, and a row of some table for each.
_MAX_NODE_WORDS = 1 << 20


class CellReader:
    """As IW4 and IW5 lay cells out."""

    def __init__(self, world: Any) -> None:
        self.world = world
        self.cells = world.cells

    def read(self, probe_count: int) -> Visibility:
        portals = self.cells.gather("portals")
        tree_cells, trees = self.tree_nodes()
        model_rows, models = gathered(trees, "static_models")
        probe_cells, probes = gathered(self.cells, "probes")
        cells = table_of(
            CELL,
            **box_columns(self.cells["bounds"]),
            first_portal=span_starts(self.cells.counts("portals")),
            portal_count=self.cells.counts("portals"),
        )
        return Visibility(
            nodes=self.nodes(),
            cells=cells,
            surfaces=_list_by_cell(cells, "surface", self.surfaces(tree_cells, trees)),
            static_models=_list_by_cell(cells, "static_model", (tree_cells[model_rows], models)),
            probes=_list_by_cell(cells, "probe", (probe_cells[probes < probe_count], probes[probes < probe_count])),
            portals=table_of(
                PORTAL,
                plane=np.nan_to_num(portals["plane"]) * (1, 1, 1, -1) + 0,
                cell=self.portal_targets(portals),
                first_corner=span_starts(portals.counts("vertices")),
                corner_count=portals.counts("vertices"),
            ),
            corners=np.nan_to_num(portals.gather("vertices")),
        )

    def tree_nodes(self) -> tuple[np.ndarray, Any]:
        require(len(self.world.cell_trees) == len(self.cells), "not every cell has a tree")
        return gathered(self.world.cell_trees, "nodes")

    def portal_targets(self, portals: Any) -> np.ndarray:
        return portals["cell"]

    def surfaces(self, cells: np.ndarray, runs: Any) -> Members:
        """What runs of the sorted surfaces hold. The runs without decals are parts of these."""
        order = self.world.sorted_surfaces
        rows = listed("cells' surfaces", runs["first_surface"], runs["surface_count"], len(order))
        return np.repeat(cells, np.maximum(runs["surface_count"], 0)), order[rows]

    def nodes(self) -> np.ndarray:
        """A leaf is one word: its cell plus one. A higher word is a plane, followed by the offset to the node
        behind it, and then by the node in front."""
        require(len(self.world.nodes) <= _MAX_NODE_WORDS, f"the tree has over {_MAX_NODE_WORDS:,} words")
        words, first_plane = self.world.nodes.tolist(), len(self.cells) + 1
        if not words or words[0] < first_plane:
            require(len(self.cells) <= 1, "there is no tree to find a cell by")
            return np.zeros(0, CELL_NODE)
        children: dict[int, tuple[int, int]] = {}
        pending = [0]
        while pending:
            at = pending.pop()
            if at not in children and words[at] >= first_plane:
                require(at + 2 < len(words) and 2 <= words[at + 1] < len(words) - at, "the tree is cut short")
                children[at] = at + 2, at + words[at + 1]
                pending += children[at]
        places = sorted(children)
        rows = -1 - np.array(words)
        rows[places] = np.arange(len(places))
        front, back = rows[[children[at] for at in places]].T
        planes = self.world.nodes[places].astype(np.int32) - first_plane
        check_indices("the tree's planes", planes, len(self.world.planes))
        return table_of(CELL_NODE, plane=plane_rows(self.world.planes[planes]), front=front, back=back)


def _list_by_cell(cells: np.ndarray, part: str, members: Members) -> np.ndarray:
    """Each cell's rows in order and once, with their spans entered in `cells`."""
    owners, rows = distinct_pairs(*members)
    counts = np.bincount(owners, minlength=len(cells))
    cells[f"first_{part}"], cells[f"{part}_count"] = span_starts(counts), counts
    return rows.astype(np.int32)
