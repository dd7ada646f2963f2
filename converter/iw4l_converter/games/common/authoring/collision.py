"""Writes a clip map."""

from typing import ClassVar

import numpy as np

from iw4l_cache.record import require
from iw4l_cache.records.collision import Collision, DynamicEntity
from iw4l_cache.records.entities import Entities
from iw4l_cache.spans import span_starts
from iw4l_converter.fastfile.writer import Into
from iw4l_converter.games.common.authoring.clip_trees import ClipTrees
from iw4l_converter.games.common.authoring.draft import Draft, Entries, Struct
from iw4l_converter.games.common.boxes import stored_box
from iw4l_converter.games.common.collision import PROP_KINDS

_MAX_BRUSHES = 0xFFFF
_KIND_NUMBERS = {kind: number for number, kind in PROP_KINDS.items()}


class CollisionWriter:
    """As IW4 and IW5 lay a clip map out."""

    SEGMENTED: ClassVar[bool] = True  # Whether partitions can count their indices from a later vertex.

    def __init__(self, collision: Collision, draft: Draft) -> None:
        require(len(collision.brushes) <= _MAX_BRUSHES, f"a zone cannot hold over {_MAX_BRUSHES:,} brushes")
        self.collision, self.draft = collision, draft
        self.trees = ClipTrees(collision, draft.game)
        # The planes of the sides come first, and then those of the nodes.
        planes = np.concatenate([collision.sides["plane"], self.trees.planes])
        self.planes = {"normal": planes[:, :3], "distance": planes[:, 3]}

    @classmethod
    def write(cls, collision: Collision, draft: Draft) -> Entries:
        writer = cls(collision, draft)
        yield "clipmap", writer.shared_fields() | writer.tree_fields() | writer.own_fields()

    def shared_fields(self) -> Struct:
        """What all three games lay out alike."""
        collision, statics = self.collision, self.collision.static_models
        entities = self.draft.assets.find_only(Entities)
        triangles, partitions = self.trees.terrain(self.SEGMENTED)
        loose = collision.dynamic_entities
        return {
            "name": collision.name,
            "planes": self.planes,
            "vertices": collision.vertices,
            "triangles": triangles,
            "walkable_edges": b"\xff" * ((triangles.size + 31) // 32 * 4),
            "partitions": partitions,
            "static_models": {
                "model": [collision.models[row] or None for row in statics["model"].tolist()],
                "origin": statics["origin"],
                "inverse_scaled_axis": statics["to_model"],
                "bounds": self.boxes(statics),
            },
            "entities": entities.name if entities else None,
            "dynamic_models": [_dynamic_entity(entity) for entity in loose if entity.model],
            "dynamic_brushes": [_dynamic_entity(entity) for entity in loose if not entity.model],
        }

    def tree_fields(self) -> Struct:
        leaves, leaf_brushes, brush_nodes, terrain_nodes = self.trees.lists()
        own, counts = len(self.trees.leaves), brush_nodes["brush_count"]
        node_planes = len(self.collision.sides) + np.arange(len(self.trees.planes))
        first = span_starts(counts)
        lists: object = _runs(leaf_brushes, first, counts)
        if self.draft.game == "iw5":  # It loads the nodes ahead of the list that they would point into.
            lists = [run if len(run) else None for run in np.split(leaf_brushes, first[1:])]
        return {
            "nodes": {"plane": Into(self.planes, node_planes), "children": np.array(self.trees.children)},
            "leaves": leaves[:own],
            "leaf_brushes": leaf_brushes,
            "brush_nodes": brush_nodes | {"brushes": lists},
            "terrain_nodes": terrain_nodes,
            "submodels": [
                {
                    "bounds": self.boxes(row),
                    "radius": float(np.linalg.norm(np.maximum(-row["mins"], row["maxs"]))),
                    "leaf": leaf,
                }
                for row, leaf in zip(self.collision.submodels, [{}, *leaves[own:]], strict=True)
            ],
        }

    def own_fields(self) -> Struct:
        collision, brushes, statics = self.collision, self.collision.brushes, self.collision.static_models
        sides = self.sides({"material": collision.sides["material"]})
        around = statics["mins"].min(0, initial=0), statics["maxs"].max(0, initial=0)
        return {
            "materials": self.materials(),
            "sides": sides,
            "brushes": self.brushes(sides)
            | {"glass_piece": brushes["glass"] + 1, "axial_materials": brushes["axial_materials"]},
            "brush_bounds": self.boxes(brushes),
            "brush_contents": brushes["contents"],
            "static_model_nodes": [{"bounds": stored_box(self.draft.game, *around), "child_count": len(statics)}],
        }

    def materials(self) -> Struct:
        table, names = self.collision.materials, list(self.collision.material_names)
        return {"name": names, "surface_flags": table["surface_flags"], "contents": table["contents"]}

    def sides(self, columns: Struct) -> Struct:
        return {"plane": Into(self.planes, np.arange(len(self.collision.sides))), **columns}

    def brushes(self, sides: Struct) -> Struct:
        first, counts = self.collision.brushes["first_side"], self.collision.brushes["side_count"]
        return {"side_count": counts, "sides": _runs(sides, first, counts)}

    def boxes(self, table: np.ndarray) -> Struct:
        return stored_box(self.draft.game, table["mins"], table["maxs"])


def _runs(array: object, first: np.ndarray, counts: np.ndarray) -> Into:
    return Into(array, np.where(counts > 0, first, -1))


def _dynamic_entity(entity: DynamicEntity) -> Struct:
    return {
        "kind": _KIND_NUMBERS[entity.kind],
        "placement": {"rotation": entity.rotation, "origin": entity.origin},
        "model": entity.model or None,
        "brush_model": entity.brush_model,
        "physics_brush_model": entity.submodel,
        "destroy_effect": entity.destroy_effect or None,
        "physics_preset": entity.physics or None,
        "health": entity.health,
        "contents": entity.contents,
    }
