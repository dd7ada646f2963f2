"""Pictures of the lit map, traced: reflection probes, the minimap and the load screen."""

import numpy as np

from iw4l_cache.record import Vec3
from iw4l_cache.space import axes_from_angles, normalized
from iw4l_converter.sample.compiler.grid import Grid
from iw4l_converter.sample.tools.mesh import NORMAL, TINT, Point
from iw4l_converter.sample.tools.noise import floats
from iw4l_converter.sample.tools.paint import mix
from iw4l_converter.sample.tools.sky import cube_directions

WIDEST_BLURRED = 16  # Larger levels of a probe are only halved.
HAZE_HALFWAY = 9000.0


class Camera:
    def __init__(self, grid: Grid) -> None:
        self.grid, self.lightmaps, self.scenery = grid, grid.lightmaps, grid.lightmaps.scenery

    def trace(self, origins: np.ndarray, directions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The gamma-encoded colour along each ray, and how far it went."""
        scenery, sky = self.scenery, self.scenery.site.sky
        shape = np.broadcast_shapes(origins.shape, directions.shape)
        origins, directions = (np.broadcast_to(rows, shape).reshape(-1, 3) for rows in (origins, directions))
        found = scenery.cast(origins, directions)
        faces = scenery.on_faces(found)
        light, colours = np.zeros((2, len(origins), 3), np.float32)
        light[faces] = self.lightmaps.light_at(found, np.flatnonzero(faces))

        props = np.flatnonzero((found.triangle >= 0) & ~faces)
        normals = normalized(scenery.blend(found, props, NORMAL))
        points = origins[props] + directions[props] * (found.distance[props, None] - 0.5)
        sun = np.maximum(normals @ sky.sun, 0) * scenery.sees(points, sky.sun)
        light[props] = self.grid.light_at(points, normals) + np.outer(sun, np.square(sky.sun_colour))

        landed = np.flatnonzero(found.triangle >= 0)
        albedo = scenery.texture(found, landed)[:, :3] / 255 * scenery.blend(found, landed, TINT)
        haze = 1 - 0.5 ** (found.distance[landed] / HAZE_HALFWAY)
        colours[landed] = mix(albedo * np.sqrt(light[landed]), sky.bands[0], haze)
        colours[found.triangle < 0] = sky.colours(directions[found.triangle < 0])
        return colours.reshape(shape), found.distance.reshape(shape[:-1])

    def view(self, origin: Point, angles: Point, fov: float, size: tuple[int, int], aspect: float) -> np.ndarray:
        """`fov` is in degrees from side to side. `aspect` is that of the screen that the picture will fill."""
        half = np.tan(np.radians(fov) / 2)
        left, up = np.meshgrid(np.linspace(half, -half, size[0]), np.linspace(half, -half, size[1]) / aspect)
        directions = normalized(np.dstack([np.ones_like(left), left, up]) @ axes_from_angles(angles))
        return self.trace(np.asarray(origin, np.float32), directions)[0]

    def plan(self, half_side: float, height: float, side: int) -> tuple[np.ndarray, np.ndarray]:
        """Colours and heights from straight above the origin, with +Y up."""
        steps = ((np.arange(side) + 0.5) * 2 / side - 1) * half_side
        x, y = np.meshgrid(steps, -steps)
        colours, drop = self.trace(np.dstack([x, y, np.full_like(x, height)]), floats([0, 0, -1]))
        return colours, height - drop

    def probes(self, origins: list[Vec3]) -> list[list[np.ndarray]]:
        """The mip levels of a cube map at each origin. Each level is what a rougher surface reflects."""
        side = self.lightmaps.quality.probe_side
        levels = [self.trace(floats(origins)[:, None, None, None], cube_directions(side))[0] ** 2]
        while side := side // 2:
            halved = levels[-1].reshape(-1, 6, side, 2, side, 2, 3).mean((3, 5))
            levels.append(_blurred(halved) if side <= WIDEST_BLURRED else halved)
        return [[np.sqrt(level[probe]) for level in levels] for probe in range(len(origins))]


def _blurred(cubes: np.ndarray) -> np.ndarray:
    """By about a texel, across the edges of the faces."""
    side = cubes.shape[2]
    directions = cube_directions(side).reshape(-1, 3)
    lobe = np.exp(np.maximum((directions @ directions.T - 1) * side * side / 2, -30))
    return (lobe / lobe.sum(1, keepdims=True) @ cubes.reshape(len(cubes), -1, 3)).reshape(cubes.shape)
