"""Meshes into model records, and props: models with what a map needs to know to place them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from iw4l_cache.record import vec3
from iw4l_cache.records.collision import Contents
from iw4l_cache.records.model import BONE, COLLISION_SURFACE, FULL_WEIGHT, MODEL_VERTEX, SKIN, SURFACE, Lod, Model
from iw4l_cache.space import reproducible
from iw4l_cache.spans import span_starts
from iw4l_cache.vertices import pack_colors, pack_unit_vectors, pack_uvs
from iw4l_converter.sample.tools.finish import Finish, Look
from iw4l_converter.sample.tools.materials import model_material_name
from iw4l_converter.sample.tools.mesh import BONES, COLOUR, NORMAL, POSITION, UV, WEIGHTS, Mesh, Point, tangents, weld

ANY_DISTANCE = 1_000_000.0
Box = tuple[Point, Point]


def make_model(
    name: str,
    lods: Sequence[tuple[float, Mesh]],
    *,
    bone_names: tuple[str, ...] = ("tag_origin",),
    bones: np.ndarray | None = None,
    collision: Mesh | None = None,
    physics_preset: str = "",
) -> Model:
    """`lods` pairs each mesh with the distance out to which it is drawn. Each part becomes a surface."""
    mins, maxs = map(reproducible, lods[0][1].bounds())
    if bones is None:
        bones = np.zeros(1, BONE)
        bones["parent"], bones["hit_mins"], bones["hit_maxs"] = -1, mins, maxs
        bones["rotation"] = bones["base_rotation"] = (0, 0, 0, 1)
    surfaces, triangles = _collision(collision or Mesh())
    return Model(
        name,
        bone_names,
        bones,
        tuple(_lod(distance, mesh) for distance, mesh in lods),
        vec3(mins),
        vec3(maxs),
        radius=float(np.linalg.norm(np.maximum(-mins, maxs))),
        contents=Contents.SOLID.value if len(surfaces) else 0,
        collision_surfaces=surfaces,
        collision_triangles=triangles,
        physics_preset=physics_preset,
    )


def _lod(distance: float, mesh: Mesh) -> Lod:
    whole = weld(mesh.parts)
    source = whole.vertices
    vertices, skin = np.zeros(len(source), MODEL_VERTEX), np.zeros(len(source), SKIN)
    tangent, vertices["binormal_sign"] = tangents(source, whole.triangles)
    vertices["position"], vertices["color"] = source[:, POSITION], pack_colors(source[:, COLOUR])
    vertices["uv"] = pack_uvs(source[:, UV])
    vertices["normal"], vertices["tangent"] = pack_unit_vectors(source[:, NORMAL]), pack_unit_vectors(tangent)
    skin["weights"] = source[:, WEIGHTS] * FULL_WEIGHT
    skin["weights"][:, 0] = FULL_WEIGHT - skin["weights"][:, 1:].sum(1)
    skin["bones"] = source[:, BONES] * (skin["weights"] > 0)

    surfaces = np.zeros(len(mesh.parts), SURFACE)
    surfaces["vertex_count"] = [len(part.vertices) for part in mesh.parts]
    surfaces["triangle_count"] = [len(part.triangles) for part in mesh.parts]
    surfaces["first_vertex"] = span_starts(surfaces["vertex_count"])
    surfaces["first_triangle"] = span_starts(surfaces["triangle_count"])
    touched = np.zeros((len(surfaces), 256), bool)
    vertex, place = np.nonzero(skin["weights"])
    touched[np.repeat(np.arange(len(surfaces)), surfaces["vertex_count"])[vertex], skin["bones"][vertex, place]] = 1
    surfaces["bones"] = np.packbits(touched, axis=1, bitorder="little")
    triangles = np.concatenate([part.triangles[:, ::-1] for part in mesh.parts]).astype(np.uint16)
    materials = tuple(model_material_name(part.finish) for part in mesh.parts)
    return Lod(float(distance), materials, surfaces, vertices, skin, triangles)


def _collision(mesh: Mesh) -> tuple[np.ndarray, np.ndarray]:
    corners = [reproducible(part.corners()[:, ::-1]) for part in mesh.parts]
    surfaces = np.zeros(len(corners), COLLISION_SURFACE)
    for surface, part, points in zip(surfaces, mesh.parts, corners, strict=True):
        surface["mins"], surface["maxs"] = points.min((0, 1)), points.max((0, 1))
        surface["triangle_count"], surface["surface_flags"] = len(points), part.finish.surface_flags
    surfaces["first_triangle"], surfaces["contents"] = span_starts(surfaces["triangle_count"]), Contents.SOLID
    return surfaces, np.concatenate([np.zeros((0, 3, 3), np.float32), *corners])


@dataclass(frozen=True, eq=False)
class Prop:
    """`shape(True)` is the model seen from near, and `shape(False)` the one for distance, shots and shadows."""

    name: str
    shape: Callable[[bool], Mesh]
    near: float | None = None  # Where the finer mesh gives way. None for a prop that has just one.
    blocks: bool | Sequence[Box] = False  # What keeps players out: these boxes, or the prop's own.
    stops_shots: bool = True
    cull_distance: int = 0
    casts_shadow: bool = True
    physics_preset: str = ""

    @cached_property
    def coarse(self) -> Mesh:
        return self.shape(self.near is None).merged()

    @cached_property
    def lods(self) -> list[tuple[float, Mesh]]:
        far = ANY_DISTANCE, self.coarse
        return [far] if self.near is None else [(self.near, self.shape(True).merged()), far]

    @cached_property
    def model(self) -> Model:
        hard = Mesh(tuple(part for part in self.coarse.parts if self.stops_shots and part.finish.look is Look.SOLID))
        return make_model(self.name, self.lods, collision=hard, physics_preset=self.physics_preset)

    def boxes(self) -> Sequence[Box]:
        if isinstance(self.blocks, bool):
            return [(self.model.mins, self.model.maxs)] if self.blocks else []
        return self.blocks

    def finishes(self) -> list[Finish]:
        return [part.finish for _, mesh in self.lods for part in mesh.parts]
