"""Derives a map's Shapes from its collision, its models and its entities."""

from collections.abc import Iterable

import numpy as np

from iw4l_cache.records.collision import Collision
from iw4l_cache.records.entities import (
    Entities,
    Entity,
    angles_of,
    is_trigger,
    model_of,
    number_of,
    origin_of,
    submodel_of,
)
from iw4l_cache.records.model import Model
from iw4l_cache.records.shapes import MAX_PARTS, NO_PART, Brush, Instance, Layer, Node, Plane, Shape, Shapes, Triangle
from iw4l_cache.scope import Scope
from iw4l_cache.space import BOX_NORMALS, axes_from_angles, placed_box
from iw4l_cache.spans import span_rows, span_starts
from iw4l_cache.trace.tree import grow_tree, leaves


def derive(scope: Scope) -> Iterable[Shapes]:
    return [gather_shapes(scope)] if scope.find_only(Collision) else []


def gather_shapes(scope: Scope) -> Shapes:
    collision, placed = scope.only(Collision), scope.find_only(Entities)
    entities = placed.entities if placed else ()
    first_pane = min(len(entities), MAX_PARTS)
    forest = _Forest(scope, collision)
    instances = [forest.static_models()]
    instances += [forest.entity(entity, part) for part, entity in enumerate(entities[:MAX_PARTS])]
    brushes, planes = _brushes(collision, first_pane)
    return Shapes(
        collision.name,
        nodes=forest.join(np.concatenate([forest.submodel_leaves(0), *instances])),
        planes=planes,
        brushes=brushes,
        triangles=np.concatenate(forest.triangles),
        instances=np.concatenate(forest.instances),
        first_pane=first_pane,
    )


def _brushes(collision: Collision, first_pane: int) -> tuple[np.ndarray, np.ndarray]:
    """Each brush as a plain run of planes: those of its box, then its sides."""
    source, flags = collision.brushes, collision.materials["surface_flags"]
    brushes = np.zeros(len(source), Brush.dtype)
    brushes["plane_count"] = source["side_count"] + len(BOX_NORMALS)
    brushes["first_plane"] = span_starts(brushes["plane_count"])
    parts = source["glass"] + first_pane
    brushes["part"] = np.where((source["glass"] >= 0) & (parts < MAX_PARTS), parts, NO_PART)

    planes = np.zeros(brushes["plane_count"].sum(), Plane.dtype)
    box = brushes["first_plane"][:, None] + np.arange(len(BOX_NORMALS))
    planes["normal"][box] = BOX_NORMALS + 0.0  # No negative zeros.
    planes["distance"][box] = np.concatenate([-source["mins"], source["maxs"]], axis=1)
    planes["surface_flags"][box] = flags[source["axial_materials"].reshape(box.shape)]
    sides = collision.sides[span_rows(source["first_side"], source["side_count"])]
    rows = span_rows(brushes["first_plane"] + len(BOX_NORMALS), source["side_count"])
    planes["normal"][rows], planes["distance"][rows] = sides["plane"][:, :3], sides["plane"][:, 3]
    planes["surface_flags"][rows] = flags[sides["material"]]
    return brushes, planes


class _Forest:
    """A tree for each model that is placed, grown once however often that is."""

    def __init__(self, scope: Scope, collision: Collision) -> None:
        self.scope, self.collision = scope, collision
        self.triangles: list[np.ndarray] = []
        self.instances = [np.zeros(0, Instance.dtype)]
        self._trees: list[np.ndarray] = []
        self._roots: dict[int | str, tuple[int, np.void]] = {}
        materials = collision.materials[collision.triangles["material"]]
        corners = collision.vertices[collision.triangles["vertices"]]
        self._terrain = self._add_triangles(corners, materials["surface_flags"], materials["contents"])
        source = collision.brushes
        self._solids = leaves(Shape.BRUSH, 0, source["mins"], source["maxs"], source["contents"], Layer.ALL)

    def submodel_leaves(self, submodel: int) -> np.ndarray:
        solids = self._solids[self.collision.brushes["submodel"] == submodel]
        found = np.concatenate([solids, self._terrain[self.collision.triangles["submodel"] == submodel]])
        found["layers"] = Layer.ALL if submodel else Layer.WORLD
        return found

    def static_models(self) -> np.ndarray:
        found = [np.zeros(0, Node.dtype)]
        placed = self.collision.static_models
        placed = placed[np.abs(np.linalg.det(placed["to_model"])) > 0]
        for row, name in enumerate(self.collision.models):
            copies = placed[placed["model"] == row]
            axes = np.linalg.inv(copies["to_model"].astype(np.float64))
            found.append(self._place(name, copies["origin"], axes, Layer.STATIC_MODELS, NO_PART))
        return np.concatenate(found)

    def entity(self, entity: Entity, part: int) -> np.ndarray:
        submodel, origin = submodel_of(entity), np.array([origin_of(entity)])
        if 0 < submodel < len(self.collision.submodels) and not is_trigger(entity):
            return self._place(submodel, origin, axes_from_angles([angles_of(entity)]), Layer.BRUSH_MODELS, part)
        if model_of(entity) and entity.get("classname", "").lower() == "script_model":
            axes = axes_from_angles([angles_of(entity)]) * (number_of(entity, "modelscale") or 1.0)
            return self._place(model_of(entity), origin, axes, Layer.SCRIPT_MODELS, part)
        return np.zeros(0, Node.dtype)

    def join(self, top_leaves: np.ndarray) -> np.ndarray:
        """Every node: the map's tree, then the models'."""
        top = grow_tree(top_leaves)
        for tree in self._trees:
            tree["index"][tree["shape"] == Shape.BRANCH] += len(top)
        for instances in self.instances:
            instances["root"] += len(top)
        return np.concatenate([top, *self._trees])

    def _place(self, model: int | str, origins: np.ndarray, axes: np.ndarray, layer: Layer, part: int) -> np.ndarray:
        row, root = self._root(model)
        if not root["contents"]:
            return np.zeros(0, Node.dtype)
        instances = np.zeros(len(origins), Instance.dtype)
        scales = np.linalg.norm(axes[:, 0], axis=1)
        instances["origin"] = origins
        instances["scale"] = scales
        instances["root"] = row
        instances["part"] = part
        instances["forward"], instances["left"], instances["up"] = axes.transpose(1, 0, 2) / scales[:, None]
        first = sum(map(len, self.instances))
        self.instances.append(instances)
        mins, maxs = placed_box(root["mins"], root["maxs"], origins, axes)
        return leaves(Shape.INSTANCE, first, mins, maxs, root["contents"], layer)

    def _root(self, model: int | str) -> tuple[int, np.void]:
        """The root of a submodel's or a named model's tree, and its row among the models' nodes."""
        if model not in self._roots:
            found = self.submodel_leaves(model) if isinstance(model, int) else self._model_leaves(model)
            row = sum(map(len, self._trees))
            self._trees.append(grow_tree(found, row))
            self._roots[model] = row, self._trees[-1][0]
        return self._roots[model]

    def _model_leaves(self, name: str) -> np.ndarray:
        model = self.scope.find(Model, name)
        if model is None:
            return np.zeros(0, Node.dtype)
        surfaces = model.collision_surfaces
        corners = model.collision_triangles[span_rows(surfaces["first_triangle"], surfaces["triangle_count"])]
        owners = np.repeat(surfaces, surfaces["triangle_count"])
        return self._add_triangles(corners, owners["surface_flags"], owners["contents"])

    def _add_triangles(self, corners: np.ndarray, surface_flags: np.ndarray, contents: np.ndarray) -> np.ndarray:
        triangles = np.zeros(len(corners), Triangle.dtype)
        triangles["a"], triangles["b"], triangles["c"] = corners.transpose(1, 0, 2)
        triangles["surface_flags"] = surface_flags
        first = sum(map(len, self.triangles))
        self.triangles.append(triangles)
        return leaves(Shape.TRIANGLE, first, corners.min(axis=1), corners.max(axis=1), contents, Layer.ALL)
