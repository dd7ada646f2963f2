"""Writes cells and portals.

A cell can only list runs of the sorted surfaces, so these are sorted by the set of cells that they are in.
"""

import numpy as np

from iw4l_cache.record import require
from iw4l_cache.records.world import World
from iw4l_cache.space import normalized
from iw4l_cache.spans import span_rows, span_starts
from iw4l_converter.games.common.authoring.draft import Draft, Struct
from iw4l_converter.games.common.authoring.rooms import divide_into_rooms
from iw4l_converter.games.common.boxes import stored_box

_TREE_NODE_SIZES = {("t5", 32): 40, ("iw4", 32): 44, ("iw5", 32): 44, ("iw4", 64): 56, ("iw5", 64): 56}
_MAX_WORD = 0xFFFF
_WORLD_LIMIT = 131072.0


class CellWriter:
    """As IW4 and IW5 lay cells out. A world without cells gets one."""

    def __init__(self, world: World, draft: Draft) -> None:
        self.world, self.draft = world, draft
        self.visibility = world.visibility if len(world.visibility.cells) else divide_into_rooms(world)
        cells = self.visibility.cells
        within = np.zeros((world.brush_models["surface_count"][0], len(cells)), bool)
        rows = self.visibility.surfaces[span_rows(cells["first_surface"], cells["surface_count"])]
        within[rows, np.repeat(np.arange(len(cells)), cells["surface_count"])] = True
        self.run_cells, runs, self.run_lengths = np.unique(within, axis=0, return_inverse=True, return_counts=True)
        self.run_starts = span_starts(self.run_lengths)
        self.sorted_surfaces = np.argsort(runs, kind="stable")

    def fields(self) -> Struct:
        rows = range(len(self.visibility.cells))
        trees = [self.tree(row, np.flatnonzero(self.run_cells[:, row])) for row in rows]
        return {
            **self.lookup(),
            "cells": [self.cell(row) for row in rows],
            "cell_tree_sizes": [len(tree) for tree in trees],
            "cell_trees": [{"nodes": tree} for tree in trees],
        }

    def part(self, cell: int, name: str) -> np.ndarray:
        """One cell's share of a list."""
        row = self.visibility.cells[cell]
        return getattr(self.visibility, f"{name}s")[row[f"first_{name}"] :][: row[f"{name}_count"]]

    def cell(self, cell: int) -> Struct:
        row = self.visibility.cells[cell]
        return {
            "bounds": stored_box(self.draft.game, row["mins"], row["maxs"]),
            "portals": [self.portal(portal) for portal in self.part(cell, "portal")],
            "probes": self.part(cell, "probe"),
        }

    def portal(self, portal: np.void) -> Struct:
        corners = self.visibility.corners[portal["first_corner"] :][: portal["corner_count"]]
        along = normalized(corners[1] - corners[0])
        return {
            "plane": portal["plane"] * (1, 1, 1, -1),
            "vertices": corners,
            "cell": int(portal["cell"]),
            "hull_axes": np.array([along, np.cross(portal["plane"][:3], along)]),
        }

    def run(self, run: int) -> Struct:
        first, count = int(self.run_starts[run]), int(self.run_lengths[run])
        surfaces = self.world.surfaces[self.sorted_surfaces[first : first + count]]
        return {"bounds": self.box_around(surfaces), "first_surface": first, "surface_count": count}

    def tree(self, cell: int, runs: np.ndarray) -> list[Struct]:
        """A root with a leaf for each run and one for the static models."""
        leaves = [self.run(run) for run in runs]
        if len(models := self.part(cell, "static_model")):
            leaves.append({"bounds": self.box_around(self.world.static_models[models]), "static_models": models})
        # The games take a node that is wholly in view by its own lists, which this root does not have.
        root = {
            "bounds": stored_box(self.draft.game, [-_WORLD_LIMIT] * 3, [_WORLD_LIMIT] * 3),
            "child_count": len(leaves),
            "children_offset": _TREE_NODE_SIZES[self.draft.game, self.draft.bits],
        }
        return leaves if len(leaves) == 1 else [root, *leaves]

    def box_around(self, rows: np.ndarray) -> Struct:
        return stored_box(self.draft.game, rows["mins"].min(0), rows["maxs"].max(0))

    def lookup(self) -> Struct:
        """The tree that finds a point's cell, as `CellReader.nodes` reads it, and the sorted surfaces.

        A node's front must follow it, so each node that is some node's back starts a chain of fronts.
        """
        nodes, first_plane = self.visibility.nodes, len(self.visibility.cells) + 1
        fronts, backs = nodes["front"].tolist(), nodes["back"].tolist()
        words: list[int] = []
        places, links = {}, []
        root = 0 if len(nodes) else -2
        for start in sorted({root, *backs}, key=lambda child: (child < 0, child)):
            places[start], child = len(words), start
            while child >= 0:
                links.append((len(words), backs[child]))
                words += [first_plane + child, 0]
                child = fronts[child]
            words.append(-1 - child)
            require(len(words) + first_plane <= _MAX_WORD, "the tree of cells is too large for a zone")
        for place, back in links:
            words[place + 1] = places[back] - place
        planes = {"normal": nodes["plane"][:, :3], "distance": nodes["plane"][:, 3]}
        return {"planes": planes, "nodes": words, "sorted_surfaces": self.sorted_surfaces}
