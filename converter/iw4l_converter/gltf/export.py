"""What every export is made with."""

import math
from typing import Any

import pygltflib as gl
from numpy.typing import ArrayLike

from iw4l_cache.scope import Scope
from iw4l_cache.space import multiply_quaternions, quaternion_about
from iw4l_converter.gltf.document import Document
from iw4l_converter.gltf.materials import Materials
from iw4l_converter.gltf.meshes import Meshes
from iw4l_converter.gltf.units import placement

_VERTICAL_VIEW = 2 * math.atan(math.tan(math.radians(65) / 2) * 3 / 4)  # The games see 65 degrees across 4:3.
_ASPECT = 16 / 9
# Cameras and lamps look along their -Z, which is +Y in game space. The games' look along +X.
_LOOK_FORWARD = quaternion_about((0, 0, 1), -math.pi / 2)


class Export:
    def __init__(self, scope: Scope, name: str, texture_folder: str | None = None, *, lifting: bool = False) -> None:
        self.scope, self.name = scope, name
        self.document = Document(name)
        self.materials = Materials(self.document, scope, texture_folder)
        self.meshes = Meshes(self.materials, lifting=lifting)
        self.missing = self.materials.missing  # What the cache lacks, by type and name.
        self.remarks: list[str] = []  # What else was left out.

    def camera(self, near: float, far: float) -> int:
        """Its distances are metres."""
        lens = gl.Perspective(aspectRatio=_ASPECT, yfov=_VERTICAL_VIEW, znear=near, zfar=far)
        return self.document.add("cameras", gl.Camera(type=gl.PERSPECTIVE, perspective=lens))


def aimed(origin: ArrayLike, rotation: ArrayLike) -> dict[str, Any]:
    """The placement of a camera or lamp that looks where the rotation takes +X."""
    return placement(origin, multiply_quaternions(rotation, _LOOK_FORWARD))
