"""What a map draws.

    brush model -> surfaces -> triangles -> vertices          (brush model 0 is the map itself)
    surface, static model -> material or model, lightmap, probe, primary light (a row of Lights)
    cell node -> cell -> surfaces, static models, portals -> cell

A plane is (normal, distance): a point is in front where normal . point > distance.
"""

from collections.abc import Iterable
from enum import IntEnum
from typing import Annotated

import msgspec
import numpy as np

from iw4l_cache.record import (
    Asset,
    Bytes,
    Record,
    Rows,
    Vec3,
    Vec4,
    check_indices,
    check_spans,
    distinct_uses,
    no_rows,
    require,
    row_type,
)
from iw4l_cache.records.lighting import LightGrid
from iw4l_cache.spans import reduce_spans

MAX_DRAWN_TRIANGLES = 1 << 24
NO_CELL = -1

# As the game's vertex shaders read it. iw4l_cache.vertices packs and unpacks the byte columns.
WORLD_VERTEX = row_type(
    "world_vertex",
    position=("f4", 3),
    binormal_sign="f4",
    color=("u1", 4),
    uv=("f4", 2),
    lightmap_uv=("f4", 2),
    normal=("u1", 4),
    tangent=("u1", 4),
)


class SurfaceGroup(IntEnum):
    """Zones sort the map's own surfaces by these. Those of other brush models all say OPAQUE."""

    OPAQUE = 0
    TRANSLUCENT = 1
    SHADOW_ONLY = 2
    EMISSIVE = 3


WORLD_SURFACE = row_type(
    "world_surface",
    mins=("f4", 3),
    maxs=("f4", 3),
    first_vertex="i4",  # Its triangles count from here. Surfaces may share vertices.
    vertex_count="i4",
    first_triangle="i4",
    triangle_count="i4",
    layer_offset="i4",  # The byte of `layers` for first_vertex. Check the end: the material has the stride.
    material="i4",
    lightmap="i2",  # -1 for none.
    probe="i2",  # -1 for none.
    light="u1",
    group="u1",
    sky="u1",
    casts_shadow="u1",  # In the sun.
)

BRUSH_MODEL = row_type("brush_model", mins=("f4", 3), maxs=("f4", 3), first_surface="i4", surface_count="i4")

STATIC_MODEL = row_type(
    "static_model",
    origin=("f4", 3),
    axes=("f4", (3, 3)),  # A vertex lies at origin + scale * position @ axes.
    scale="f4",
    mins=("f4", 3),
    maxs=("f4", 3),
    cull_distance="f4",  # 0 for none.
    lighting_origin=("f4", 3),  # Where it samples the light grid.
    ground_light=("u1", 4),  # RGB for every texel of its lighting, and how much of its light it sees.
    model="i4",
    probe="i2",  # -1 for none.
    light="u1",
    casts_shadow="u1",
    ground_lit="u1",  # 1 to use ground_light in place of the grid.
)

# A child is a later node, or else the cell `-2 - child`, which makes -1 NO_CELL.
CELL_NODE = row_type("cell_node", plane=("f4", 4), front="i4", back="i4")
CELL = row_type(
    "cell",
    mins=("f4", 3),
    maxs=("f4", 3),
    first_surface="i4",
    surface_count="i4",
    first_static_model="i4",
    static_model_count="i4",
    first_portal="i4",
    portal_count="i4",
    first_probe="i4",
    probe_count="i4",
)
# One way: it faces the cell that it leads to, and that cell has its own portal back.
PORTAL = row_type("portal", plane=("f4", 4), cell="i4", first_corner="i4", corner_count="i4")


class Visibility(Record):
    """Rooms, what can be seen in each, and the convex openings between them.

    A cell's spans are of the lists here, which hold rows of the world's tables; one row may be in several
    cells. With no cells, or from a point in none, everything may be visible. With no nodes, every point is
    in cell 0.
    """

    nodes: Annotated[np.ndarray, Rows(CELL_NODE)] = no_rows(CELL_NODE)
    cells: Annotated[np.ndarray, Rows(CELL)] = no_rows(CELL)
    surfaces: Annotated[np.ndarray, Rows("i4")] = no_rows("i4")
    static_models: Annotated[np.ndarray, Rows("i4")] = no_rows("i4")
    probes: Annotated[np.ndarray, Rows("i4")] = no_rows("i4")
    portals: Annotated[np.ndarray, Rows(PORTAL)] = no_rows(PORTAL)
    corners: Annotated[np.ndarray, Rows("f4", 3)] = no_rows("f4", 3)

    def cell_at(self, point: Vec3) -> int:
        if not len(self.nodes):
            return 0 if len(self.cells) else NO_CELL
        child = 0
        while child >= 0:
            plane, front, back = self.nodes[child].item()
            child = front if plane[:3] @ point > plane[3] else back
        return -2 - child

    def check(self, surface_count: int, static_model_count: int, probe_count: int) -> None:
        for children in self.nodes["front"], self.nodes["back"]:
            inner = children >= 0
            require((children[inner] > np.flatnonzero(inner)).all(), "the tree of cells has a loop")
            check_indices("cell nodes", children[inner], len(self.nodes))
            check_indices("the cells of nodes", -2 - children[~inner], len(self.cells), optional=True)
        for part, rows in (
            ("surface", self.surfaces),
            ("static_model", self.static_models),
            ("portal", self.portals),
            ("probe", self.probes),
        ):
            check_spans(f"cells' {part}s", self.cells[f"first_{part}"], self.cells[f"{part}_count"], len(rows))
        check_indices("cells' surfaces", self.surfaces, surface_count)
        check_indices("cells' static models", self.static_models, static_model_count)
        check_indices("cells' probes", self.probes, probe_count)
        check_indices("portals' cells", self.portals["cell"], len(self.cells))
        check_spans("portals", self.portals["first_corner"], self.portals["corner_count"], len(self.corners))


class Lightmap(Record):
    """Names of images. `primary` says how much of its primary light a texel sees; only T5 has a third."""

    primary: str
    secondary: str
    tertiary: str = ""


class Probe(Record):
    """A cube map of what shiny things near `origin` reflect."""

    image: str
    origin: Vec3


class Daylight(Record):
    """T5 keeps these with the world: its sun's colours, and what its shaders scale light by."""

    diffuse: Vec4
    specular: Vec4
    exposure: float
    tree_scatter: tuple[float, float]  # Intensity and amount.
    sky_intensity: Vec4  # Two angles, and the sky's brightness at each.


class World(Asset):
    """Its box is that of its own surfaces. Front faces are clockwise. Lights 1 to `last_sun` are suns."""

    TYPE = "gfxworld"
    mins: Vec3 = (0.0, 0.0, 0.0)
    maxs: Vec3 = (0.0, 0.0, 0.0)
    vertices: Annotated[np.ndarray, Rows(WORLD_VERTEX)] = no_rows(WORLD_VERTEX)
    layers: Bytes = no_rows("u1")
    triangles: Annotated[np.ndarray, Rows("u2", 3)] = no_rows("u2", 3)
    surfaces: Annotated[np.ndarray, Rows(WORLD_SURFACE)] = no_rows(WORLD_SURFACE)
    brush_models: Annotated[np.ndarray, Rows(BRUSH_MODEL)] = no_rows(BRUSH_MODEL)
    static_models: Annotated[np.ndarray, Rows(STATIC_MODEL)] = no_rows(STATIC_MODEL)
    materials: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    lightmaps: tuple[Lightmap, ...] = ()
    probes: tuple[Probe, ...] = ()
    light_count: int = 0
    last_sun: int = 0
    light_grid: LightGrid = msgspec.field(default_factory=LightGrid)
    visibility: Visibility = msgspec.field(default_factory=Visibility)
    sky_image: str = ""
    sky_model: str = ""  # Drawn around the eye, in place of the sky surfaces.
    outdoor_image: str = ""  # The height of whatever keeps the rain off.
    outdoor_matrix: Annotated[np.ndarray, Rows("f4", 4)] = no_rows("f4", 4)  # (x, y, z, 1) @ it, or no rows.
    daylight: Daylight | None = None

    def surface_triangles(self, surface: int) -> np.ndarray:
        """One surface's triangles as rows of `vertices`."""
        row = self.surfaces[surface]
        first = row["first_triangle"]
        return self.triangles[first : first + row["triangle_count"]].astype(np.int32) + row["first_vertex"]

    def check(self) -> None:
        self._check_geometry()
        require(0 <= self.last_sun < max(self.light_count, 1) <= 256, "its count of lights is impossible")
        for what, table in ("surfaces", self.surfaces), ("static models", self.static_models):
            check_indices(f"{what}' probes", table["probe"], len(self.probes), optional=True)
            check_indices(f"{what}' lights", table["light"], max(self.light_count, 1))
        check_indices("materials", self.surfaces["material"], len(self.materials))
        check_indices("lightmaps", self.surfaces["lightmap"], len(self.lightmaps), optional=True)
        check_indices("surface groups", self.surfaces["group"], len(SurfaceGroup))
        check_indices("static models", self.static_models["model"], len(self.models))
        require(len(self.outdoor_matrix) in (0, 4), "its outdoor matrix is not square")
        self.light_grid.check(self.light_count)
        self.visibility.check(len(self.surfaces), len(self.static_models), len(self.probes))

    def _check_geometry(self) -> None:
        surfaces, models = self.surfaces, self.brush_models
        first, counts = surfaces["first_triangle"], surfaces["triangle_count"]
        require(len(models), "it has no brush model 0")
        check_spans("brush models", models["first_surface"], models["surface_count"], len(surfaces))
        check_spans("surfaces' vertices", surfaces["first_vertex"], surfaces["vertex_count"], len(self.vertices))
        check_spans("surfaces' triangles", first, counts, len(self.triangles))
        check_indices("layer data", surfaces["layer_offset"], len(self.layers) + 1)
        require(counts.sum() <= MAX_DRAWN_TRIANGLES, f"it draws over {MAX_DRAWN_TRIANGLES:,} triangles")
        highest = reduce_spans(np.maximum, self.triangles.ravel(), first * np.int64(3), counts * 3)
        require(((highest < surfaces["vertex_count"]) | (counts == 0)).all(), "a triangle leaves its surface")

    def uses(self) -> Iterable[tuple[str, str]]:
        images = [name for page in self.lightmaps for name in (page.primary, page.secondary, page.tertiary)]
        images += [*(probe.image for probe in self.probes), self.sky_image, self.outdoor_image]
        named = {"material": self.materials, "xmodel": (*self.models, self.sky_model), "image": images}
        return distinct_uses((kind, name) for kind, names in named.items() for name in names)
