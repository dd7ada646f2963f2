"""The lie of the land. X runs east and Y north; streets are at about Z = 0."""

from functools import cache

import numpy as np

from iw4l_cache.records.collision import Contents
from iw4l_cache.space import reproducible
from iw4l_converter.sample.art import palette
from iw4l_converter.sample.tools.brush import block
from iw4l_converter.sample.tools.mesh import ALPHA, POSITION, TINT, UV, Mesh, Points
from iw4l_converter.sample.tools.noise import Noise, lookup, ramp
from iw4l_converter.sample.tools.paint import mix
from iw4l_converter.sample.tools.shapes import polygons, rectangle
from iw4l_converter.sample.tools.site import Site, Stuff
from iw4l_converter.sample.tools.terrain import distance_to_paths, distance_to_rectangle, terrain, within, without

WALLS = (-1500, -1150), (1500, 1150)
BUILT_UP = (-1330, -640), (1330, 1010)  # Level enough for houses.
PLAZA = (-700, -320), (700, 540)
PAVING_TOP = 1
POND, POND_SIZE, WATER_LEVEL = (-470, -700), (330, 215), -12
WELL = (576, -912), (624, -864)
HORIZON = 15000
ROADS = [
    [(-2600, 260), (-1500, 170), (-700, 170)],
    [(700, 180), (1500, 170), (2600, 60)],
    [(960, 180), (980, 700)],
    [(-1250, 100), (-1220, -420), (-800, -440), (-100, -400)],
    [(660, -200), (690, -720), (300, -820)],
    [(1250, 100), (1220, -440), (690, -420)],
]
_SPACING = 48
_INNER = (-1584, -1248), (1584, 1248)


@cache
def _fields() -> list[np.ndarray]:
    noise = Noise("ground", 256)
    return [noise.land(8, 0.4), noise.land(8, 0.62)]


def swell(x: np.ndarray, y: np.ndarray, size: float, rough: bool = False) -> np.ndarray:
    """Noise with features of about that size."""
    return lookup(_fields()[rough], x / size / 8, y / size / 8).astype(float)


def from_pond(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """0 in the pond's middle, and about 1 at its bank."""
    return np.hypot((x - POND[0]) / POND_SIZE[0], (y - POND[1]) / POND_SIZE[1]) + swell(x, y, 380) * 0.07


def from_roads(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return distance_to_paths(x, y, ROADS)


def height(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    beyond = distance_to_rectangle(x, y, *WALLS)
    drifts = (
        ramp(distance_to_rectangle(x, y, *BUILT_UP), 0, 420)
        * (9 + swell(x, y, 520) * 7)
        * ramp(from_roads(x, y), 60, 220)
    )
    streets = 2.4 + np.tanh(swell(x, y, 240)) * 1.1 + np.maximum(drifts, 0) * ramp(from_pond(x, y), 1, 1.7)
    edge = np.maximum(
        np.abs(x) - PLAZA[1][0], np.abs(y - (PLAZA[0][1] + PLAZA[1][1]) / 2) - (PLAZA[1][1] - PLAZA[0][1]) / 2
    )
    streets -= ramp(edge + swell(x, y, 200, rough=True) * 22, -30, -130) * 7
    dunes = (1.3 - np.abs(swell(x + y * 0.4, y * 1.8, 4200))) * 130 * ramp(beyond, 150, 2600)
    hill = ramp(y, 1250, 3300) * ramp(np.abs(x - 500), 4200, 1200) * ramp(y, 6500, 3600) * 480
    return reproducible(streets - ramp(from_pond(x, y), 1.12, 0.5) * 40 + dunes + hill)


def on_ground(x: float, y: float, lift: float = 0) -> tuple[float, float, float]:
    z = float(height(np.array(float(x)), np.array(float(y))))
    paved = not distance_to_rectangle(np.array(x), np.array(y), *PLAZA)
    return x, y, (max(z, PAVING_TOP) if paved else z) + lift


def _sand_cover(vertices: np.ndarray) -> np.ndarray:
    """Feet and wheels keep the sand off the roads, and it does not lie on the wet bank."""
    x, y, _ = vertices[:, POSITION].T
    wild = ramp(distance_to_rectangle(x, y, *BUILT_UP), 0, 500)
    drifted = ramp(swell(x, y, 330, rough=True) + wild * 2.2, -0.9, 1.1)
    return drifted * ramp(from_roads(x, y), 40, 170) * ramp(from_pond(x, y), 1.05, 1.6)


def _soil_tint(vertices: np.ndarray) -> np.ndarray:
    x, y, _ = vertices[:, POSITION].T
    dry = mix("#ecdfd2", "#ffffff", 0.6 + swell(y, x, 900, rough=True) * 0.3)
    return mix(mix(dry, "#b9c090", ramp(from_pond(x, y), 1.7, 1.05)), "#5f8068", ramp(from_pond(x, y), 1.02, 0.7))


def _lines(edge: float) -> np.ndarray:
    """Even within the walls, and ever wider apart towards the horizon."""
    outer = edge + np.geomspace(400, HORIZON - edge + 400, 30)[1:] - 400
    return np.concatenate([-outer[::-1], np.arange(-edge, edge + 1, _SPACING), outer])


def lay_ground(site: Site) -> None:
    land = terrain(palette.GROUND, _lines(_INNER[1][0]), _lines(_INNER[1][1]), height)
    land = land.edited(ALPHA, _sand_cover).edited(TINT, _soil_tint)
    outskirts = (-3200, -2800), (3200, 2800)
    site.ground(without(within(land, *_INNER), *WELL))
    site.draw(without(within(land, *outskirts), *_INNER), 5)
    site.draw(_stretched(without(land, *outskirts)), 24)
    site.build(palette.PAVING, block((*PLAZA[0], -16), (*PLAZA[1], PAVING_TOP)))

    mins, maxs = np.subtract(POND, POND_SIZE) - 30, np.add(POND, POND_SIZE) + 30
    pool(site, rectangle(*mins, *maxs), WATER_LEVEL)
    site.fill(Stuff.of(palette.WATER, Contents.WATER), block((*mins, -48), (*maxs, WATER_LEVEL)))


def _stretched(land: Mesh) -> Mesh:
    """Far away, a texture at its true size would show as a pattern."""
    return land.edited(UV, lambda vertices: vertices[:, UV] / 6)


def pool(site: Site, outline: Points, level: float) -> None:
    site.draw(polygons(palette.WATER, [[(x, y, level) for x, y in outline]]))
