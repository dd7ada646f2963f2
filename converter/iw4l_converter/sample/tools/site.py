"""A map as its designer lays it out. `compiler.build` turns one into records."""

from dataclasses import dataclass, field
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from iw4l_cache.record import Vec3, vec3
from iw4l_cache.records.collision import Contents, SurfaceFlags
from iw4l_cache.records.entities import Entity
from iw4l_converter.sample.tools.brush import Brush, block, exposed_faces
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import Mesh, Part, Point, turned_axes
from iw4l_converter.sample.tools.models import Box, Prop
from iw4l_converter.sample.tools.shapes import Loop, polygons
from iw4l_converter.sample.tools.sky import Sky

BURIED = -8.0  # Faces wholly below this height are never seen.
MANTLE_REACH = 2.0


class Stuff(NamedTuple):
    """What a brush or a triangle is to whatever meets it."""

    name: str
    surface_flags: int
    contents: int

    @classmethod
    def of(cls, finish: Finish, contents: int = Contents.SOLID, flags: int = 0) -> "Stuff":
        name = finish.name if (contents, flags) == (Contents.SOLID, 0) else f"{finish.name}_{contents:x}_{flags:x}"
        return cls(name, finish.surface_flags | flags, contents)


_UNSEEN = SurfaceFlags.NO_DRAW | SurfaceFlags.NO_MARKS | SurfaceFlags.NOT_SOLID
PLAYER_CLIP = Stuff("clip_player", _UNSEEN, Contents.PLAYER_CLIP)
MANTLE_ON = Stuff("mantle_on", _UNSEEN | SurfaceFlags.MANTLE_ON, Contents.MANTLE)
MANTLE_OVER = Stuff("mantle_over", _UNSEEN | SurfaceFlags.MANTLE_OVER, Contents.MANTLE)


def clip_of(finish: Finish, flags: int = 0) -> Stuff:
    """Stops players alone, and sounds like the finish underfoot."""
    return Stuff.of(finish, Contents.PLAYER_CLIP, _UNSEEN | flags)


class Lining(NamedTuple):
    """Another finish, for those faces of a build that lie wholly within a box."""

    finish: Finish
    box: Box

    @classmethod
    def under(cls, finish: Finish, height: float) -> "Lining":
        return cls(finish, ((-np.inf,) * 3, (np.inf, np.inf, height)))

    def holds(self, face: Loop) -> bool:
        (x0, y0, z0), (x1, y1, z1) = self.box
        return all(x0 <= x <= x1 and y0 <= y <= y1 and z0 <= z <= z1 for x, y, z in face)


class Drawn(NamedTuple):
    part: Part
    coarseness: float  # Scales its lightmap texels.
    submodel: int


class Solid(NamedTuple):
    brush: Brush
    stuff: Stuff
    submodel: int = 0
    pane: int = -1


class Placement(NamedTuple):
    prop: Prop
    origin: Vec3
    angles: Vec3
    scale: float = 1.0


class Pane(NamedTuple):
    """An upright sheet of breakable glass, which faces along `yaw`."""

    middle: Vec3
    yaw: float
    width: float
    height: float


class Lamp(NamedTuple):
    """A lamp that `rules` its room is drawn per pixel there, in place of the sun. Others are only baked."""

    origin: Vec3
    colour: Vec3
    radius: float
    cone: float = 0  # Degrees from the axis to the edge, for a spot light that shines down.
    rules: bool = False


@dataclass
class Site:
    name: str
    sky: Sky
    bounds: Box  # Where play happens, and the light grid reaches.
    glazing: tuple[Finish, Finish]  # Panes, whole and cracked.
    drawn: list[Drawn] = field(default_factory=list)
    solids: list[Solid] = field(default_factory=list)
    land: list[Part] = field(default_factory=list)
    placements: list[Placement] = field(default_factory=list)
    loose: list[Placement] = field(default_factory=list)
    scripted: list[Prop] = field(default_factory=list)  # Models that entities or rules call for.
    panes: list[Pane] = field(default_factory=list)
    lamps: list[Lamp] = field(default_factory=list)
    probes: list[Vec3] = field(default_factory=list)
    rooms: list[Box] = field(default_factory=list)
    openings: list[Box] = field(default_factory=list)
    entities: list[Entity] = field(default_factory=list)
    triggers: list[Box] = field(default_factory=list)
    submodel_origins: list[Vec3] = field(default_factory=lambda: [(0, 0, 0)])

    def draw(self, mesh: Mesh, coarseness: float = 1) -> None:
        """Lightmapped, and nothing to bump into."""
        self.drawn += [Drawn(part, coarseness, 0) for part in mesh.parts]

    def build(self, finish: Finish, *brushes: Brush, coarseness: float = 1, lining: Lining | None = None) -> None:
        """Drawn and solid. Faces in one plane are lit as one, so a whole wall is best built at once."""
        faces = exposed_faces(brushes, BURIED)
        if lining:
            self.draw(polygons(lining.finish, list(filter(lining.holds, faces))), coarseness)
            faces = list(filterfalse(lining.holds, faces))
        self.draw(polygons(finish, faces), coarseness)
        self.fill(Stuff.of(finish), *brushes)

    def fill(self, stuff: Stuff, *brushes: Brush) -> None:
        """Collision that is not drawn."""
        self.solids += [Solid(brush, stuff) for brush in brushes]

    def ground(self, mesh: Mesh, coarseness: float = 1) -> None:
        """Drawn, and solid by its triangles."""
        self.draw(mesh, coarseness)
        self.land += mesh.parts

    def ledge(self, mins: Point, maxs: Point, stuff: Stuff = MANTLE_ON) -> None:
        """Lets players pull themselves onto or over this box."""
        reach = MANTLE_REACH, MANTLE_REACH, 0
        self.fill(stuff, block(np.subtract(mins, reach), np.add(maxs, reach)))

    def place(self, prop: Prop, origin: Point, yaw: float = 0, scale: float = 1, tilt: Point = (0, 0)) -> None:
        """A static model. `tilt` is its pitch and roll."""
        self.placements.append(Placement(prop, vec3(origin), (tilt[0], yaw, tilt[1]), scale))
        self._block(prop, origin, yaw, scale)

    def script_model(self, prop: Prop, origin: Point, yaw: float = 0, *, solid: bool = True, **keys: str) -> None:
        self.entity("script_model", origin, yaw, model=prop.name, **keys)
        self.scripted.append(prop)
        if solid:
            self._block(prop, origin, yaw, 1)

    def _block(self, prop: Prop, origin: Point, yaw: float, scale: float) -> None:
        if boxes := prop.boxes():
            axes = turned_axes(yaw) * scale
            self.fill(clip_of(prop.coarse.parts[0].finish), *(block(*box).placed(origin, axes) for box in boxes))

    def drop(self, prop: Prop, origin: Point, yaw: float = 0) -> None:
        """Clutter that shots and blasts throw about."""
        self.loose.append(Placement(prop, vec3(origin), (0, yaw, 0)))

    def entity(self, classname: str, origin: Point, yaw: float = 0, /, **keys: str) -> None:
        where = " ".join(f"{round(float(value), 1):g}" for value in origin)
        self.entities.append({"classname": classname, "origin": where, "angles": f"0 {yaw:g} 0", **keys})

    def trigger(self, classname: str, mins: Point, maxs: Point, **keys: str) -> None:
        middle = np.add(mins, maxs) / 2
        self.entity(classname, middle, 0, model=f"?{len(self.triggers)}", **keys)
        self.triggers.append((mins - middle, maxs - middle))

    def brush_model(self, origin: Point, finish: Finish, *brushes: Brush, seen: bool = True, **keys: str) -> None:
        """Brushes that an entity places, given where they stand in the map."""
        submodel = len(self.submodel_origins)
        self.submodel_origins.append(vec3(origin))
        self.entity("script_brushmodel", origin, 0, model=f"*{submodel}", **keys)
        stuff = Stuff.of(finish) if seen else clip_of(finish)
        self.solids += [Solid(brush.placed(np.negative(origin), np.eye(3)), stuff, submodel) for brush in brushes]
        if seen:
            self.drawn += [Drawn(part, 1, submodel) for part in polygons(finish, exposed_faces(brushes, BURIED)).parts]

    def glaze(self, pane: Pane) -> None:
        half = 0.25, pane.width / 2, pane.height / 2
        sheet = block(np.negative(half), half).placed(pane.middle, turned_axes(pane.yaw))
        self.solids.append(Solid(sheet, Stuff.of(self.glazing[0], Contents.GLASS), 0, len(self.panes)))
        self.panes.append(pane)

    def props(self) -> list[Prop]:
        return list(dict.fromkeys([*(placed.prop for placed in self.placements + self.loose), *self.scripted]))
