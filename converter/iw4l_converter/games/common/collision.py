"""Reads a clip map into flat tables."""

from typing import Any

import numpy as np

from iw4l_cache.record import Asset, require, vec3, vec4
from iw4l_cache.records.collision import (
    BRUSH,
    BRUSH_SIDE,
    CLIP_MATERIAL,
    CLIP_STATIC_MODEL,
    CLIP_TRIANGLE,
    SUBMODEL,
    UNUSED,
    Collision,
    DynamicEntity,
    PropKind,
)
from iw4l_cache.spans import span_starts
from iw4l_converter.games.common import clip_trees
from iw4l_converter.games.common.map_tables import (
    MAX_COORDINATE,
    box_columns,
    gathered,
    listed,
    name_table,
    plane_rows,
    rows_or,
    table_of,
)
from iw4l_converter.games.common.values import name_of
from iw4l_converter.problems import note

VERTEX_SEGMENT = 1024
PROP_KINDS = {1: PropKind.CLUTTER, 2: PropKind.DESTRUCTIBLE, 3: PropKind.HINGED}


class CollisionReader:
    """As IW4 and IW5 lay a clip map out."""

    def __init__(self, asset: Any) -> None:
        self.view = asset.view
        self.sides = gathered(self.view.brushes, "sides")[1]

    @classmethod
    def read(cls, asset: Any) -> list[Asset]:
        return [cls(asset).collision(asset.bare_name)]

    def collision(self, name: str) -> Collision:
        view = self.view
        require(len(view.submodels), "it has no geometry")
        leaves = clip_trees.owned_leaves(view)
        materials, material_names, axial_materials, side_materials = self.materials()
        planes = plane_rows(self.sides.gather("plane"))
        require(len(planes) == len(self.sides), "a side of a brush has no plane")
        models, model_rows = name_table(view.static_models.names("model"))
        return Collision(
            name,
            materials=materials,
            material_names=material_names,
            brushes=self.brushes(axial_materials, leaves),
            sides=table_of(BRUSH_SIDE, plane=np.nan_to_num(planes), material=side_materials),
            vertices=np.clip(np.nan_to_num(view.vertices), -MAX_COORDINATE, MAX_COORDINATE),
            triangles=self.triangles(leaves),
            submodels=table_of(SUBMODEL, **box_columns(view.submodels["bounds"])),
            static_models=table_of(
                CLIP_STATIC_MODEL,
                model=model_rows,
                origin=np.nan_to_num(view.static_models["origin"]),
                to_model=np.nan_to_num(view.static_models["inverse_scaled_axis"]),
                **box_columns(view.static_models["bounds"]),
            ),
            models=models,
            dynamic_entities=self.dynamic_entities(),
        )

    def materials(self) -> tuple[np.ndarray, tuple[str, ...], np.ndarray, np.ndarray]:
        """The table and its names, then its rows for the brushes' boxes and for their sides."""
        rows = self.view.materials
        table = table_of(CLIP_MATERIAL, surface_flags=rows["surface_flags"], contents=rows["contents"])
        names = tuple(name or "" for name in rows.names("name"))
        used = self.view.brushes["axial_materials"], self.sides["material"]
        axial, sides = (rows_or(materials, len(table), 0) for materials in used)
        return table, names, axial, sides

    def brush_columns(self) -> dict[str, np.ndarray]:
        glass = self.view.brushes["glass_piece"].astype(np.int32) - 1
        return {**box_columns(self.view.brush_bounds), "contents": self.view.brush_contents, "glass": glass}

    def brushes(self, axial_materials: np.ndarray, leaves: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        counts = self.view.brushes.counts("sides")
        table = table_of(
            BRUSH,
            axial_materials=axial_materials,
            first_side=span_starts(counts),
            side_count=counts,
            **self.brush_columns(),
        )
        table = clip_trees.share_out("brushes", table, clip_trees.owned_brushes(self.view.brush_nodes, *leaves))
        table["submodel"][(table["mins"] == table["maxs"]).all(1)] = UNUSED
        return table

    def triangles(self, leaves: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        view = self.view
        table = table_of(CLIP_TRIANGLE, vertices=view.triangles)
        rows, owners = clip_trees.owned_terrain(view.terrain_nodes, *leaves)
        kept = clip_trees.fitting("partitions", view.terrain_nodes["first"][rows], 1, len(view.partitions))
        nodes, owners = view.terrain_nodes[rows[kept]], owners[kept]
        first, counts = (view.partitions[column][nodes["first"]] for column in ("first_triangle", "triangle_count"))
        counts = counts * clip_trees.fitting("triangles", first, counts, len(table))
        held = listed("partitions", first, counts, len(table))
        table["material"][held] = np.repeat(rows_or(nodes["material"], len(view.materials), 0), counts)
        segments = np.repeat(self.vertex_segments()[nodes["first"]].astype(np.int32), counts)
        table["vertices"][held] = view.triangles[held] + VERTEX_SEGMENT * segments[:, None]
        table = clip_trees.share_out("triangles", table, (held, np.repeat(owners, counts)))
        stray = (table["vertices"] >= len(view.vertices)).any(1)
        if stray.any():
            note(f"{stray.sum()} of its triangles have corners that do not exist, and stop nothing")
            table["vertices"][stray], table["submodel"][stray] = 0, UNUSED
        return table

    def vertex_segments(self) -> np.ndarray:
        return self.view.partitions["vertex_segment"]

    def dynamic_entities(self) -> tuple[DynamicEntity, ...]:
        """T5 keeps spare rows, which have no kind."""
        count = len(self.view.submodels)
        return tuple(
            DynamicEntity(
                PROP_KINDS[entity.kind],
                vec3(entity.placement.origin),
                vec4(entity.placement.rotation),
                model=name_of(entity.model),
                brush_model=entity.brush_model if entity.brush_model < count else 0,
                submodel=entity.physics_brush_model if entity.physics_brush_model < count else 0,
                contents=entity.contents,
                health=entity.health,
                destroy_effect=name_of(entity.destroy_effect),
                physics=name_of(entity.physics_preset),
            )
            for entity in (*self.view.dynamic_models, *self.view.dynamic_brushes)
            if entity.kind in PROP_KINDS
        )
