"""Models: a skeleton, meshes at falling levels of detail, and what shots collide with."""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import Annotated

import numpy as np
from msgspec.structs import replace

from iw4l_cache.errors import DataError
from iw4l_cache.record import (
    Asset,
    Record,
    Rows,
    Vec3,
    check_indices,
    check_spans,
    distinct_uses,
    no_rows,
    require,
    row_type,
)

MAX_BONES = 255
FULL_WEIGHT = 65535


class HitLocation(IntEnum):
    NONE = 0
    HELMET = 1
    HEAD = 2
    NECK = 3
    TORSO_UPPER = 4
    TORSO_LOWER = 5
    RIGHT_ARM_UPPER = 6
    LEFT_ARM_UPPER = 7
    RIGHT_ARM_LOWER = 8
    LEFT_ARM_LOWER = 9
    RIGHT_HAND = 10
    LEFT_HAND = 11
    RIGHT_LEG_UPPER = 12
    LEFT_LEG_UPPER = 13
    RIGHT_LEG_LOWER = 14
    LEFT_LEG_LOWER = 15
    RIGHT_FOOT = 16
    LEFT_FOOT = 17
    GUN = 18
    SHIELD = 19


# Rotations are unit quaternions, x y z w.
BONE = row_type(
    "model_bone",
    parent="i2",  # An earlier row, or -1 for a root. Roots come first.
    hit_location="u2",
    rotation=("f4", 4),  # The bind pose, relative to the parent.
    translation=("f4", 3),  # All zero in first-person hands, whose animations hold whole offsets.
    base_rotation=("f4", 4),  # The pose of the vertices, in model space.
    base_translation=("f4", 3),
    hit_mins=("f4", 3),  # In the bone's own space. All zero for a bone that cannot be hit.
    hit_maxs=("f4", 3),
)
# As the game's shaders take it. `iw4l_cache.vertices` unpacks the byte columns.
MODEL_VERTEX = row_type(
    "model_vertex",
    position=("f4", 3),
    binormal_sign="f4",
    color=("u1", 4),
    uv=("u1", 4),
    normal=("u1", 4),
    tangent=("u1", 4),
)
SURFACE = row_type(
    "model_surface",
    first_vertex="i4",
    vertex_count="i4",
    first_triangle="i4",
    triangle_count="i4",
    bones=("u1", 32),  # A bit for each bone that moves it: see `Lod.touched_bones`.
)
# The weights add up to FULL_WEIGHT. An unused place has bone 0 and weight 0.
SKIN = row_type("model_skin", bones=("u1", 4), weights=("u2", 4))
COLLISION_SURFACE = row_type(
    "model_collision_surface",
    first_triangle="i4",
    triangle_count="i4",
    mins=("f4", 3),
    maxs=("f4", 3),
    bone="i4",
    contents="u4",
    surface_flags="u4",
)


class Mesh(Asset):
    """The arrays of a Lod under the name by which a model of another zone borrows them."""

    TYPE = "xmodelsurfs"
    surfaces: Annotated[np.ndarray, Rows(SURFACE)] = no_rows(SURFACE)
    vertices: Annotated[np.ndarray, Rows(MODEL_VERTEX)] = no_rows(MODEL_VERTEX)
    skin: Annotated[np.ndarray, Rows(SKIN)] = no_rows(SKIN)
    triangles: Annotated[np.ndarray, Rows("u2", 3)] = no_rows("u2", 3)


class Lod(Record):
    """One level of detail, drawn out to `distance`. Triangles count from their surface's first vertex."""

    distance: float
    materials: tuple[str, ...]
    surfaces: Annotated[np.ndarray, Rows(SURFACE)]
    vertices: Annotated[np.ndarray, Rows(MODEL_VERTEX)]
    skin: Annotated[np.ndarray, Rows(SKIN)]
    triangles: Annotated[np.ndarray, Rows("u2", 3)]
    borrowed: str = ""  # The Mesh that fills its empty arrays. A Scope does so before it hands the model out.

    @classmethod
    def of(cls, distance: float, materials: tuple[str, ...], mesh: Mesh, borrowed: str = "") -> "Lod":
        return cls(distance, materials, mesh.surfaces, mesh.vertices, mesh.skin, mesh.triangles, borrowed)

    def parts(self) -> Iterator[tuple[str, slice, slice]]:
        """Each surface's material, its rows of `vertices` and `skin`, and its rows of `triangles`."""
        for material, (vertex, vertices, triangle, triangles, _) in zip(
            self.materials, self.surfaces.tolist(), strict=True
        ):
            yield material, slice(vertex, vertex + vertices), slice(triangle, triangle + triangles)

    def touched_bones(self, bone_count: int) -> np.ndarray:
        """A table of surfaces by bones, true where the bone moves the surface."""
        return np.unpackbits(self.surfaces["bones"], axis=1, count=bone_count, bitorder="little").view(bool)

    def check(self, bone_count: int) -> None:
        surfaces = self.surfaces
        require(len(self.materials) == len(surfaces), "its surfaces and materials differ in number")
        require(len(self.skin) == len(self.vertices), "its vertices and skin weights differ in number")
        check_spans("vertices", surfaces["first_vertex"], surfaces["vertex_count"], len(self.vertices))
        check_spans("triangles", surfaces["first_triangle"], surfaces["triangle_count"], len(self.triangles))
        check_indices("skinned bones", self.skin["bones"], bone_count)
        for _, vertices, triangles in self.parts():
            check_indices("triangle corners", self.triangles[triangles], vertices.stop - vertices.start)


class Model(Asset):
    """Every model has a bone. Collision triangles are corners in model space, clockwise from outside."""

    TYPE = "xmodel"
    bone_names: tuple[str, ...]
    bones: Annotated[np.ndarray, Rows(BONE)]
    lods: tuple[Lod, ...]
    mins: Vec3
    maxs: Vec3
    radius: float
    contents: int = 0
    collision_surfaces: Annotated[np.ndarray, Rows(COLLISION_SURFACE)] = no_rows(COLLISION_SURFACE)
    collision_triangles: Annotated[np.ndarray, Rows("f4", 3, 3)] = no_rows("f4", 3, 3)
    physics_preset: str = ""

    def find_bone(self, name: str) -> int:
        """The row of the bone with that name in any case, or -1."""
        names = [bone.lower() for bone in self.bone_names]
        return names.index(name.lower()) if name.lower() in names else -1

    def hidden_surfaces(self, lod: int, tags: Iterable[str]) -> np.ndarray:
        """Which of a level's surfaces disappear when these bones and their descendants are hidden."""
        wanted = {tag.lower() for tag in tags}
        hidden: list[bool] = []
        for name, parent in zip(self.bone_names, self.bones["parent"].tolist(), strict=True):
            hidden.append(name.lower() in wanted or (parent >= 0 and hidden[parent]))
        return self.lods[lod].touched_bones(len(hidden)) @ np.array(hidden)

    def check(self) -> None:
        count, parents, collision = len(self.bones), self.bones["parent"], self.collision_surfaces
        require(0 < count <= MAX_BONES, f"it cannot have {count} bones")
        require(len(self.bone_names) == count, "its bones and their names differ in number")
        require(((parents >= -1) & (parents < np.arange(count))).all(), "a bone comes before its parent")
        check_indices("hit locations", self.bones["hit_location"], len(HitLocation))
        check_indices("collision bones", collision["bone"], count)
        triangles = len(self.collision_triangles)
        check_spans("collision", collision["first_triangle"], collision["triangle_count"], triangles)
        for lod in self.lods:
            if not lod.borrowed:
                lod.check(count)

    def with_borrowed_meshes(self, find: Callable[[str], Mesh | None]) -> "Model":
        """This model made whole. A level whose mesh cannot be found, or does not fit it, draws nothing."""

        def filled(lod: Lod) -> Lod:
            mesh = find(lod.borrowed) or Mesh(lod.borrowed)
            whole = Lod.of(lod.distance, lod.materials[: len(mesh.surfaces)], mesh)
            try:
                whole.check(len(self.bones))
            except DataError:  # A mod or a patch has given the name to another model's mesh.
                return Lod.of(lod.distance, (), Mesh(lod.borrowed))
            return whole

        return replace(self, lods=tuple(filled(lod) if lod.borrowed else lod for lod in self.lods))

    def uses(self) -> Iterable[tuple[str, str]]:
        materials = [("material", name) for lod in self.lods for name in lod.materials]
        meshes = [(Mesh.TYPE, lod.borrowed) for lod in self.lods]
        return distinct_uses([*materials, *meshes, (PhysicsPreset.TYPE, self.physics_preset)])


class PhysicsPreset(Asset):
    """How a loose prop moves."""

    TYPE = "physpreset"
    mass: float = 1.0
    bounce: float = 0.0
    friction: float = 0.0
    bullet_force_scale: float = 0.0
    explosive_force_scale: float = 0.0
    sound_prefix: str = ""
    pieces_spread: float = 0.0
    pieces_upward_speed: float = 0.0
