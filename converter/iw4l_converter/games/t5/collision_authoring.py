"""Writes collision, entities and glass as Black Ops has them: each trigger and pane becomes a submodel."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from iw4l_cache.records.collision import BRUSH, BRUSH_SIDE, SUBMODEL, Collision
from iw4l_cache.records.entities import Entities, Glass, trigger_of
from iw4l_cache.space import axes_from_quaternion
from iw4l_cache.spans import span_rows, span_starts
from iw4l_converter.games.common.authoring import entities
from iw4l_converter.games.common.authoring.collision import CollisionWriter
from iw4l_converter.games.common.authoring.draft import Draft, Entries, Struct
from iw4l_converter.games.common.map_tables import table_of
from iw4l_converter.games.t5.surfaces import t5_surface_flags

_PANE_HEALTH = 100


class SubmodelNumbers(NamedTuple):
    first_trigger: int
    first_pane: int
    end: int


def submodel_numbers(draft: Draft) -> SubmodelNumbers:
    find = draft.assets.find_only
    first_trigger = len((find(Collision) or Collision("")).submodels)
    first_pane = first_trigger + len((find(Entities) or Entities("")).triggers)
    return SubmodelNumbers(first_trigger, first_pane, first_pane + len((find(Glass) or Glass("")).panes))


def write_entities(record: Entities, draft: Draft) -> Entries:
    first = submodel_numbers(draft).first_trigger
    renamed = tuple(
        entity | {"model": f"*{first + row}"} if (row := trigger_of(entity)) >= 0 else entity
        for entity in record.entities
    )
    return entities.write_entities(Entities(record.name, renamed), draft)


def write_glass(glass: Glass, draft: Draft) -> Entries:
    first = submodel_numbers(draft).first_pane
    kinds = [
        {
            "name": kind.material,
            "health": _PANE_HEALTH,
            "thickness": 2 * kind.half_thickness,
            "material": kind.material or None,
            "cracked_material": kind.shattered_material or None,
            "shattered_material": kind.shattered_material or None,
        }
        for kind in glass.kinds
    ]
    panes = []
    for row, pane in enumerate(glass.panes):
        kind, (corners, _) = glass.kinds[pane["kind"]], glass.outline(row)
        panes.append(
            {
                "kind": kinds[pane["kind"]],
                "index": row,
                "brush_model": first + row,
                "bounds": {"mins": corners.min(0), "maxs": corners.max(0)},
                "is_planar": True,
                "outline": glass.corners[pane["first_corner"] :][: pane["corner_count"]],
                "outline_axis": axes_from_quaternion(pane["rotation"]),
                "outline_origin": pane["origin"],
                "uv_scale": kind.u_axis[0],
                "thickness": 2 * kind.half_thickness,
            }
        )
    yield "glasses", {"name": glass.name, "panes": panes}


class T5CollisionWriter(CollisionWriter):
    SEGMENTED = False

    def __init__(self, collision: Collision, draft: Draft) -> None:
        super().__init__(_with_more_submodels(collision, draft), draft)

    def own_fields(self) -> Struct:
        brushes, materials = self.collision.brushes, self.collision.materials
        flags, contents = t5_surface_flags(materials["surface_flags"]), materials["contents"]
        axial, others = brushes["axial_materials"], self.collision.sides["material"]
        sides = self.sides({"surface_flags": flags[others], "contents": contents[others]})
        return {
            "materials": self.materials() | {"surface_flags": flags},
            "sides": sides,
            "brushes": {
                **self.brushes(sides),
                **{name: brushes[name] for name in ("mins", "maxs", "contents")},
                "axial_surface_flags": flags[axial],
                "axial_contents": contents[axial],
            },
        }


def _with_more_submodels(collision: Collision, draft: Draft) -> Collision:
    numbers = submodel_numbers(draft)
    hulls, sides = _trigger_brushes(draft.assets.find_only(Entities) or Entities(""))
    hulls["submodel"] += numbers.first_trigger
    hulls["first_side"] += len(collision.sides)
    brushes = np.concatenate([collision.brushes, hulls])
    panes = (brushes["glass"] >= 0) & (brushes["glass"] < numbers.end - numbers.first_pane)
    brushes["submodel"][panes] = numbers.first_pane + brushes["glass"][panes]
    added = np.zeros(numbers.end - numbers.first_trigger, SUBMODEL)
    for row in range(len(added)):
        if len(own := brushes[brushes["submodel"] == numbers.first_trigger + row]):
            added[row] = own["mins"].min(0), own["maxs"].max(0)
    submodels = np.concatenate([collision.submodels, added])
    return replace(collision, brushes=brushes, sides=np.concatenate([collision.sides, sides]), submodels=submodels)


def _trigger_brushes(record: Entities) -> tuple[np.ndarray, np.ndarray]:
    """A brush for each hull, with the number of its trigger for a submodel, and two sides for each slab."""
    triggers = record.triggers
    hulls = record.hulls[span_rows(triggers["first_hull"], triggers["hull_count"])]
    slabs = record.slabs[span_rows(hulls["first_slab"], hulls["slab_count"])]
    middles = np.column_stack([slabs["direction"], slabs["middle"]])
    planes = np.stack([middles, -middles], 1)
    planes[..., 3] += slabs["half_size"][:, None]
    brushes = table_of(
        BRUSH,
        **{name: hulls[name] for name in ("mins", "maxs", "contents")},
        first_side=2 * span_starts(hulls["slab_count"]),
        side_count=2 * hulls["slab_count"],
        glass=-1,
        submodel=np.repeat(np.arange(len(triggers)), triggers["hull_count"]),
    )
    return brushes, table_of(BRUSH_SIDE, plane=planes.reshape(-1, 4))
