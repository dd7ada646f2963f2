"""Effects made element by element, and a floor with a wall to play them on. Nothing here needs GL."""

import numpy as np

from iw4l_cache.records.effect import ELEMENT, LOOK, TRAIL_EDGE, VELOCITY, Effect, ElementKind, Spawning
from iw4l_cache.scope import Scope
from iw4l_cache.trace.gather import gather_shapes
from iw4l_cache.trace.sweep import geometry_of
from iw4l_converter.sample.shaders.recipe import Kind
from iw4l_player.effects.playing import Playing
from iw4l_player.render.scene import Camera, Scene
from iw4l_player.render.stage import Stage
from tests.player.render.maps import Panel, facing, material, model, small_map
from tests.player.sim.yard import box, yard_scope

RED, GREEN = (material(Kind.MODEL, color) for color in ("red", "green"))
SHELL = model("shell", [Panel(RED, facing(0, half=1))])
WALL_X, WALL_HALF = 300, 100
FAR_BACK = Camera((-600, 0, 100), (0, 0, 0), 120)
X = 1, 0, 0


def element(kind=ElementKind.BILLBOARD, visual=RED.name, *, speeds=((0, 0, 0),) * 2, sizes=(2, 2), **columns):
    """`speeds` and `sizes` are curves. Children are given by name."""
    return {"kind": kind, "visual": visual, "speeds": speeds, "sizes": sizes, "life_ms": (1000, 0)} | columns


def effect(name, *elements):
    rows = np.zeros(len(elements), ELEMENT)
    rows["spawning"], rows["count"], rows["atlas_columns"], rows["atlas_rows"] = Spawning.ONCE, (1, 0), 1, 1
    rows["on_impact"] = rows["on_death"] = rows["emitted"] = -1
    velocities, looks, visuals, children = [], [], [], []
    for row, described in zip(rows, elements, strict=True):
        columns = dict(described)
        speeds, sizes, colors = columns.pop("speeds"), columns.pop("sizes"), columns.pop("colors", 255)
        row["first_velocity"], row["velocity_count"] = sum(map(len, velocities)), len(speeds)
        row["first_look"], row["look_count"] = sum(map(len, looks)), len(sizes)
        row["first_visual"], row["visual_count"], row["trail_edge_count"] = len(visuals), 1, 1
        visuals.append(columns.pop("visual"))
        velocities.append(np.zeros(len(speeds), VELOCITY))
        velocities[-1]["local"][:, 0] = speeds
        looks.append(np.zeros(len(sizes), LOOK))
        looks[-1]["size"][:, 0] = np.reshape(sizes, (len(sizes), -1))
        looks[-1]["color"] = np.broadcast_to(colors, (len(sizes), 4))[:, None]
        looks[-1]["scale"][:, 0], looks[-1]["spin"][:, 0] = columns.pop("scale", 1), columns.pop("spin", 0)
        for column, value in columns.items():
            row[column] = len(children) if isinstance(value, str) else value
            children += [value] * isinstance(value, str)
    ribbon = np.array([([(0, -1), (0, 1)], 0, (0, 1))], TRAIL_EDGE)
    return Effect(
        name, rows, np.concatenate(velocities), np.concatenate(looks), tuple(visuals), tuple(children), ribbon
    )


def yard(*assets, boxes=(), ambient=255, level=None, **contents):
    """The floor is solid but not drawn. The wall is both."""
    wall = Panel(material(Kind.WORLD, "white"), facing(WALL_X, 0, WALL_HALF, WALL_HALF))
    drawn = small_map([wall], materials=[RED, GREEN], ambient=ambient, level=level)
    brush = box((WALL_X, -WALL_HALF, 0), (WALL_X + 200, WALL_HALF, 2 * WALL_HALF))
    solid = yard_scope(brush, *boxes, **contents)
    return Scope([*drawn.packs, *solid.packs], "iw4", "yard").plus([SHELL, *assets])


class Bench:
    def __init__(self, *assets, scope=None, **options):
        self.scope = scope or yard(*assets, **options)
        self.stage, self.scene = Stage(self.scope), Scene()
        self.playing = Playing(self.stage, geometry_of(gather_shapes(self.scope)))

    def play(self, name, origin=(0, 0, 100), forward=X, began=0.0, scope=None, **options):
        self.playing.play(self.playing.library.effect(scope or self.scope, name), began, origin, forward, **options)
        return self

    def at(self, time, camera=FAR_BACK):
        """The quads that are drawn then."""
        self.scene.clear()
        self.playing.show(float(time), camera, 1.0, self.scene)
        return self.scene.quads[: self.scene.quad_count].copy()

    def centers(self, time):
        return self.at(time)["corners"].mean(axis=1)

    @property
    def placed(self):
        return self.scene.placed[: self.scene.placed_count]


def area(quads):
    corners = quads["corners"].astype(float)
    diagonals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    return np.linalg.norm(diagonals, axis=1).sum() / 2
