"""Builds the trees of a clip map.

Triangles that follow each other make partitions, and partitions make trees of two levels. Axial planes then
halve the map until a leaf holds few brushes and trees. What a plane cuts is listed on both sides.
"""

from typing import NamedTuple

import numpy as np

from iw4l_cache.record import require
from iw4l_cache.records.collision import Collision
from iw4l_cache.spans import reduce_spans, span_starts
from iw4l_converter.games.common.authoring.draft import Struct
from iw4l_converter.games.common.boxes import stored_box
from iw4l_converter.games.common.collision import VERTEX_SEGMENT
from iw4l_converter.games.common.map_tables import table_of

_TRIANGLES_IN_PARTITION = 32
_PARTITIONS_IN_TREE = 32
_THINGS_IN_LEAF = 32
_MAX_DEPTH = 10
_MAX_INDEX = 0xFFFF
_MAX_SEGMENT = 0xFF

# A run of triangles, or of such runs.
GROUP = np.dtype(
    [("mins", "f4", 3), ("maxs", "f4", 3), ("material", "i4"), ("submodel", "i4"), ("first", "i4"), ("count", "i4")]
)


class Leaf(NamedTuple):
    brushes: np.ndarray
    trees: np.ndarray


class ClipTrees:
    def __init__(self, collision: Collision, game: str) -> None:
        self.collision, self.game = collision, game
        triangles = collision.triangles
        corners = collision.vertices[triangles["vertices"]]
        singles = table_of(
            GROUP,
            mins=corners.min(1),
            maxs=corners.max(1),
            material=triangles["material"],
            submodel=triangles["submodel"],
        )
        partitions = _grouped(singles, _TRIANGLES_IN_PARTITION)
        self.partitions = partitions[np.lexsort((partitions["material"], partitions["submodel"]))]
        self.trees = _grouped(self.partitions, _PARTITIONS_IN_TREE)
        self.planes: list[tuple[float, ...]] = []
        self.children: list[list[int]] = []
        self.leaves: list[Leaf] = []
        self._split(self._owned_by(0), 0)

    def terrain(self, segmented: bool) -> tuple[np.ndarray, Struct]:
        """The triangles' 16-bit indices, and the partitions that they count from."""
        partitions = self.partitions
        indices = self.collision.triangles["vertices"]
        lowest = reduce_spans(np.minimum, indices.min(1), partitions["first"], partitions["count"])
        segments = np.minimum(lowest // VERTEX_SEGMENT, _MAX_SEGMENT * segmented)
        order = np.argsort(partitions["first"])
        indices = indices - VERTEX_SEGMENT * np.repeat(segments[order], partitions["count"][order])[:, None]
        require(indices.max(initial=0) <= _MAX_INDEX, "the collision triangles' vertices lie too far apart for a zone")
        columns = {"first_triangle": partitions["first"], "triangle_count": partitions["count"]}
        return indices, columns | ({"vertex_segment": segments} if segmented else {})

    def lists(self) -> tuple[list[Struct], np.ndarray, Struct, Struct]:
        """The map's leaves and then one for each further submodel; the brushes, brush nodes and terrain nodes."""
        leaves = self.leaves + [self._owned_by(row) for row in range(1, len(self.collision.submodels))]
        brush_counts = np.array([len(leaf.brushes) for leaf in leaves])
        tree_counts = np.array([len(leaf.trees) for leaf in leaves])
        require(tree_counts.sum() <= _MAX_INDEX, "the collision triangles are too scattered for a zone")
        structs = [
            self._leaf_struct(leaf, first, row + 1)
            for row, (leaf, first) in enumerate(zip(leaves, span_starts(tree_counts).tolist(), strict=True))
        ]
        brush_nodes = {  # Node 0 stands for "no brushes".
            "brush_count": np.append(0, brush_counts),
            "contents": np.array([0, *(struct["brush_contents"] for struct in structs)]),
        }
        roots = self.trees[np.concatenate([leaf.trees for leaf in leaves])]
        return (structs, np.concatenate([leaf.brushes for leaf in leaves]), brush_nodes, self._terrain_nodes(roots))

    def _terrain_nodes(self, roots: np.ndarray) -> Struct:
        nodes = np.concatenate([roots, self.partitions])
        return {
            "middle": (nodes["mins"] + nodes["maxs"]) / 2,
            "half_size": (nodes["maxs"] - nodes["mins"]) / 2,
            "material": nodes["material"],
            "child_count": np.append(roots["count"], np.zeros(len(self.partitions), int)),
            "first": np.append(roots["first"] + len(roots), np.arange(len(self.partitions))),
        }

    def _leaf_struct(self, leaf: Leaf, first_tree: int, brush_node: int) -> Struct:
        brushes, materials = self.collision.brushes[leaf.brushes], self.trees["material"][leaf.trees]
        box = (brushes["mins"].min(0), brushes["maxs"].max(0)) if len(brushes) else np.zeros((2, 3))
        return {
            "first_terrain_node": first_tree,
            "terrain_node_count": len(leaf.trees),
            "brush_contents": int(np.bitwise_or.reduce(brushes["contents"])),
            "terrain_contents": int(np.bitwise_or.reduce(self.collision.materials["contents"][materials])),
            "bounds": stored_box(self.game, *box),
            "brush_node": brush_node if len(brushes) else 0,
        }

    def _owned_by(self, submodel: int) -> Leaf:
        return Leaf(*(np.flatnonzero(table["submodel"] == submodel) for table in (self.collision.brushes, self.trees)))

    def _split(self, held: Leaf, depth: int) -> int:
        """Adds a node or a leaf, and returns it as a node's child. The root is always a node."""
        brushes, trees = self.collision.brushes[held.brushes], self.trees[held.trees]
        mins, maxs = (np.concatenate([brushes[side], trees[side]]) for side in ("mins", "maxs"))
        middles = (mins + maxs) / 2 if len(mins) else np.zeros((1, 3))
        distances = np.median(middles, 0)
        front, back = maxs >= distances, mins <= distances
        axis = int((front.sum(0) + back.sum(0)).argmin())
        futile = (front & back)[:, axis].sum() > len(mins) / 2
        if depth and (len(mins) <= _THINGS_IN_LEAF or depth == _MAX_DEPTH or futile):
            self.leaves.append(held)
            return -len(self.leaves)
        node = len(self.children)
        self.planes.append((*np.eye(3)[axis], distances[axis]))
        self.children.append([])
        for side in front[:, axis], back[:, axis]:
            part = Leaf(held.brushes[side[: len(brushes)]], held.trees[side[len(brushes) :]])
            self.children[node].append(self._split(part, depth + 1))
        return node


def _grouped(rows: np.ndarray, most: int) -> np.ndarray:
    """Runs of rows of one material and submodel."""
    changed = (np.diff(rows["material"], prepend=-1) != 0) | (np.diff(rows["submodel"], prepend=-2) != 0)
    places = np.arange(len(rows))
    first = np.flatnonzero((places - np.maximum.accumulate(places * changed)) % most == 0)
    groups = rows[first]
    groups["first"], groups["count"] = first, np.diff(first, append=len(rows))
    groups["mins"] = reduce_spans(np.minimum, rows["mins"], first, groups["count"])
    groups["maxs"] = reduce_spans(np.maximum, rows["maxs"], first, groups["count"])
    return groups
