"""What weapons are built from. A weapon points along X, with the middle of its grip at the origin."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from iw4l_cache.records.model import Model
from iw4l_cache.space import quaternion_from_angles
from iw4l_converter.sample.actors.finishes import METAL, POLYMER
from iw4l_converter.sample.actors.rigging import ZERO, Joint, Skeleton
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import NORMAL, TINT, Mesh, Point, Points, join
from iw4l_converter.sample.tools.shapes import Y, lathe, polygons, prism, prism_loops, rectangle, tube

BLUED, WORN, BRIGHT = METAL.dyed("#55585e"), METAL.dyed("#74777c"), METAL.dyed("#c4c6c9")
BRASS = METAL.dyed("#e0b257")
BLACK, RECESS = POLYMER.dyed("#3b3c3f"), POLYMER.dyed("#17181a")
TAN, OLIVE = POLYMER.dyed("#a58f68"), POLYMER.dyed("#626b48")

ROOT, MAGAZINE, ACTION, PORT = "j_gun", "tag_clip", "j_bolt", "tag_brass"
OUT_OF_PORT = (-35, -85, 0)  # Spent cases fly along their tag.
UNDERHAND = (-30, -60, -72)  # The left hand's angles beneath a barrel.


@dataclass(frozen=True, eq=False)
class Gun:
    """Anything held in the hands. Each part is a bone: it can move, or be hidden."""

    name: str
    parts: Mapping[str, Mesh]
    tags: Mapping[str, Point] = field(default_factory=dict)  # Where bones lie, if not at the origin.
    hip: Point = (14, -5, -7.4)  # Its place before the eye.
    sight: Point = (-7, 0, 5.6)  # The eye's place when aiming.
    left_hand: Point = (9.5, 0, 3.3)
    left_angles: Point = UNDERHAND

    @cached_property
    def skeleton(self) -> Skeleton:
        bones = dict.fromkeys([*self.parts, *self.tags])
        joints = (Joint(bone, ROOT, self.tags.get(bone, ZERO)) for bone in bones if bone != ROOT)
        return Skeleton((Joint(ROOT, "", ZERO), *joints))

    def models(self) -> list[Model]:
        """For the first person and for the world. They share their mesh."""
        mesh = join(part.merged().bound(self.skeleton.row(bone)) for bone, part in self.parts.items())
        model = self.skeleton.model(f"viewmodel_{self.name}", mesh.edited(TINT, _worn))
        if PORT in self.tags:
            port = model.bones[self.skeleton.row(PORT)]
            port["rotation"] = port["base_rotation"] = quaternion_from_angles(OUT_OF_PORT)
        return [model, replace(model, name=f"weapon_{self.name}")]


def _worn(vertices: np.ndarray) -> np.ndarray:
    """Paler on top and along bevels, so that a gun keeps its shape in the even light of a room."""
    normals = vertices[:, NORMAL]
    slant = 1 - np.abs(normals).max(axis=1, keepdims=True)
    return vertices[:, TINT] * (0.84 + 0.16 * normals[:, 2:] + 0.6 * slant)


def slab(finish: Finish, outline: Points, half_width: float, bevel: float = 0.12) -> Mesh:
    """A convex outline of (x, z) points, as thick to the left as to the right."""
    return prism(finish, outline, Y, -half_width, half_width, bevel)


def block(finish: Finish, x: Point, z: Point, half_width: float, bevel: float = 0.12) -> Mesh:
    return slab(finish, rectangle(x[0], z[0], x[1], z[1], bevel), half_width, bevel)


def ribs(finish: Finish, starts: Iterable[float], length: float, z: Point, half_width: float) -> Mesh:
    """A row of plain blocks: the teeth of a rail, or slots if they are dark and barely stand out."""
    outlines = (rectangle(x, z[0], x + length, z[1]) for x in starts)
    return polygons(finish, [loop for one in outlines for loop in prism_loops(one, Y, -half_width, half_width)])


def spun(finish: Finish, profile: Points, z: float = 0, sides: int = 12) -> Mesh:
    """Turns (x, radius) points about a level axis. A profile that runs forward faces outwards."""
    return lathe(finish, [(radius, x) for x, radius in profile], sides).turned(pitch=90).moved(z=z)


def rod(finish: Finish, x: Point, radius: float, z: float = 0, sides: int = 12) -> Mesh:
    return spun(finish, [(x[0], 0), (x[0], radius), (x[1], radius), (x[1], 0)], z, sides)


def pipe(finish: Finish, x: Point, inner: float, outer: float, z: float = 0, sides: int = 14) -> Mesh:
    return spun(finish, [(x[0], inner), (x[0], outer), (x[1], outer), (x[1], inner), (x[0], inner)], z, sides)


def pistol_grip(finish: Finish) -> Mesh:
    """With its trigger and guard."""
    guard = [(0.6, 0, 0.1), (2.2, 0, 0.1), (2.8, 0, 0.6), (2.9, 0, 1.7)]
    trigger = [(1.6, 0, 1.7), (1.55, 0, 1), (1.85, 0, 0.5)]
    grip = slab(finish, [(-1.55, -2.2), (0.15, -2.4), (1.05, 1.7), (-0.75, 1.7)], 0.6, 0.25)
    return grip + tube(BLUED, guard, 0.13, 4) + tube(WORN, trigger, 0.11, 4)
