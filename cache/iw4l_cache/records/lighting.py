"""A map's primary lights, and the grid of baked light that shines on its models."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Annotated

import numpy as np

from iw4l_cache.record import Asset, Record, Rows, check_indices, check_spans, no_rows, require, row_type
from iw4l_cache.spans import span_rows


class LightKind(IntEnum):
    NONE = 0  # Row 0 of every map.
    SUN = 1
    SPOT = 2
    OMNI = 3


LIGHT = row_type(
    "light",
    color=("f4", 3),  # Gamma space; may exceed 1.
    direction=("f4", 3),  # Towards the light.
    up=("f4", 3),  # Turns a spot light's cookie. IW5 only.
    origin=("f4", 3),
    radius="f4",
    cos_outer="f4",  # Of half the cone's angle.
    cos_inner="f4",
    cos_expanded="f4",  # The widest cone that a moving light sweeps.
    # What T5's shaders are given in place of colour and cone; zero in other games.
    diffuse=("f4", 4),
    specular=("f4", 4),
    attenuation=("f4", 4),
    falloff=("f4", 4),
    angles=("f4", 4),
    cone_bounds=("f4", 4),
    cookie=("f4", (3, 4)),
    definition="i4",  # A row of Lights.definitions, or -1.
    exponent="u2",
    kind="u1",
    casts_shadow="u1",
)


class Lights(Asset):
    """Each surface, static model and grid point is lit by at most one of these."""

    TYPE = "comworld"
    lights: Annotated[np.ndarray, Rows(LIGHT)] = no_rows(LIGHT)
    definitions: tuple[str, ...] = ()

    def check(self) -> None:
        check_indices("light kinds", self.lights["kind"], len(LightKind))
        check_indices("light definitions", self.lights["definition"], len(self.definitions), optional=True)

    def uses(self) -> Iterable[tuple[str, str]]:
        return [(LightDef.TYPE, name) for name in self.definitions]


class LightDef(Asset):
    """How a spot or omni light fades: an image for models, part of a lightmap's row 0 for the world."""

    TYPE = "lightdef"
    attenuation: str = ""
    sampler: int = 0  # The games' sampler byte.
    lightmap_start: int = 0  # In texels, of 512.
    cookie: str = ""

    def uses(self) -> Iterable[tuple[str, str]]:
        return [("image", name) for name in (self.attenuation, self.cookie) if name]


# Grid point (x, y, z) lies at GRID_ORIGIN + (x, y, z) * GRID_SPACING.
GRID_ORIGIN = -131072.0
GRID_SPACING = (32.0, 32.0, 64.0)
MAX_GRID_COLUMNS = 1 << 24
SHELL_TEXELS = 56

GRID_COLUMN = row_type("grid_column", first_point="i4", first_z="u2", point_count="u2")
GRID_POINT = row_type(
    "grid_point",
    colors="u2",
    light="u1",  # The primary light here, 0 for none.
    shadowed="u1",  # 1 where `light` is the sun of this place, but does not reach the point.
    needs_trace="u1",  # Bit 4x + 2y + z: a wall may hide it from a sample that has it as that corner.
)


class LightGrid(Record):
    """Upright columns of points, in a table that covers the map.

    The column of point (x, y, z) is row `(x - first_x) * size_y + (y - first_y)`, and the point is row
    `first_point + z - first_z`, if it is one of that column's `point_count`. A sample blends those of its
    eight corners that exist; with none, it takes `outside_colors` and the sun.

    A row of `colors` is the RGB shell of a 4x4x4 cube, X changing fastest, which a normal indexes. Its light
    is `white * (byte / 255) ** 2`, and each game's shaders assume their own game's `white`.
    """

    first_x: int = 0
    first_y: int = 0
    size_x: int = 0
    size_y: int = 0
    columns: Annotated[np.ndarray, Rows(GRID_COLUMN)] = no_rows(GRID_COLUMN)
    points: Annotated[np.ndarray, Rows(GRID_POINT)] = no_rows(GRID_POINT)
    colors: Annotated[np.ndarray, Rows("u1", SHELL_TEXELS, 3)] = no_rows("u1", SHELL_TEXELS, 3)
    white: float = 4.0

    @classmethod
    def of_points(cls, coordinates: np.ndarray, points: np.ndarray, colors: np.ndarray) -> "LightGrid":
        """A grid from points at whole (x, y, z) in any order. A column may have no holes."""
        if not len(points):
            return cls(colors=colors)
        order = np.lexsort(coordinates.T[::-1])
        x, y, z = coordinates[order].astype(np.int64).T
        size_x, size_y = int(np.ptp(x)) + 1, int(np.ptp(y)) + 1
        require(size_x * size_y <= MAX_GRID_COLUMNS, f"the light grid has over {MAX_GRID_COLUMNS:,} columns")
        used, first, counts = np.unique((x - x.min()) * size_y + y - y.min(), return_index=True, return_counts=True)
        require(np.array_equal(z, span_rows(z[first], counts)), "a column of the light grid has a hole")
        columns = np.zeros(size_x * size_y, GRID_COLUMN)
        columns["first_point"][used] = first
        columns["first_z"][used] = z[first]
        columns["point_count"][used] = counts
        return cls(int(x.min()), int(y.min()), size_x, size_y, columns, points[order], colors)

    @property
    def outside_colors(self) -> int:
        """The row of `colors` for places that the grid does not reach; -1 if there are no colours."""
        return min(1, len(self.colors) - 1)

    def point_at(self, x: int, y: int, z: int) -> int:
        """The row of a point, or -1."""
        x, y = x - self.first_x, y - self.first_y
        if not (0 <= x < self.size_x and 0 <= y < self.size_y):
            return -1
        first_point, first_z, count = self.columns[x * self.size_y + y].item()
        return first_point + z - first_z if 0 <= z - first_z < count else -1

    def check(self, light_count: int) -> None:
        sizes = self.size_x, self.size_y
        whole = min(sizes) >= 0 and max(sizes) <= MAX_GRID_COLUMNS and len(self.columns) == sizes[0] * sizes[1]
        require(whole, "the light grid's columns do not fill its extent")
        require(max(abs(self.first_x), abs(self.first_y)) < 1 << 17, "the light grid lies outside the world")
        check_spans("grid columns", self.columns["first_point"], self.columns["point_count"], len(self.points))
        check_indices("grid colours", self.points["colors"], len(self.colors))
        check_indices("grid lights", self.points["light"], max(light_count, 1))
