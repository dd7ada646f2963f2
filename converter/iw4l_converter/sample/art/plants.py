"""Palms, shrubs, grass and rocks."""

from functools import partial

import numpy as np

from iw4l_cache.space import normalized
from iw4l_converter.sample.art.palette import BLOSSOM, GRASS, LEAVES, PALM_BARK, PALM_FROND, ROCK
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import NORMAL, POSITION, Mesh, Point, join
from iw4l_converter.sample.tools.models import Prop
from iw4l_converter.sample.tools.noise import seeded
from iw4l_converter.sample.tools.paint import mix
from iw4l_converter.sample.tools.shapes import card, globe, sheet, tube

GOLDEN_DEGREES = 137.5


def _rounded(mesh: Mesh, heart: Point, lift: float) -> Mesh:
    """Foliage is shaded as the mass that it forms around `heart`, not leaf by leaf."""
    return mesh.edited(NORMAL, lambda v: normalized(normalized(v[:, POSITION] - heart) + np.array([0, 0, lift])))


def _frond(length: float, rise: float, yaw: float, rows: int) -> Mesh:
    """It leaves the crown `rise` degrees above level, and bends under its own weight."""
    along = np.linspace(0, 1, rows)
    slope = np.radians(rise - 78 * along**1.6)
    ahead = np.column_stack([np.cos(slope), np.sin(slope)])
    up = np.column_stack([-np.sin(slope), np.cos(slope)])
    spine = np.vstack([(0, 0), np.cumsum(ahead[1:] + ahead[:-1], 0) * length / (2 * rows - 2)])
    ribs = [np.insert(spine + up * abs(side) * length * 0.07, 1, side * length * 0.17, 1) for side in (1, 0, -1)]
    return sheet(PALM_FROND, np.stack(ribs, 1)[::-1], fitted=True).turned(yaw)


def _crown(name: str, length: float, count: int, lowest: float, near: bool) -> Mesh:
    """Young fronds stand up in the middle; the oldest hang brown."""
    random, fronds = seeded(name), []
    for number, age in enumerate(np.linspace(0, 1, count)):
        size, lean = random.uniform(0.85, 1.1) * (0.75 + 0.3 * np.sin(age * 2.6)), random.uniform(-7, 7)
        frond = _frond(length * size, 86 + (lowest - 86) * age + lean, number * GOLDEN_DEGREES, 7 if near else 4)
        fronds.append(frond.tinted(mix(mix("#ffffff", "#c4ccb0", age), "#ffb070", (age - 0.84) * 9)))
    return _rounded(join(fronds).merged(), (0, 0, -length * 0.2), 0.55)


def _palm(height: float, lean: float, near: bool) -> Mesh:
    along = np.array([0, 0.04, 0.12, 0.3, 0.5, 0.7, 0.88, 0.95, 1] if near else [0, 0.12, 0.55, 0.9, 1])
    path = np.column_stack([lean * along**1.8, along * 0, along * (height + 12) - 12])
    radius = np.interp(along, [0, 0.12, 0.88, 0.95, 1], [12, 8, 6.5, 10, 6])
    crown = _crown(f"palm{height}", 120, 34, -28, near).moved(*path[-1])
    return tube(PALM_BARK, path, radius, 9 if near else 5) + crown


def _tuft(finish: Finish, size: float, _: bool) -> Mesh:
    blade = card(finish, (0, -size / 2, -1), (0, size, 0), (size * 0.22, 0, size * 0.9))
    return _rounded(join(blade.turned(yaw) for yaw in (0, 72, 144, 216, 288)), (0, 0, 0), 2.5)


def _bush(finish: Finish, half_size: Point, sprays: int, _: bool) -> Mesh:
    random, spray = seeded(finish.name), card(finish, (0, -17, -17), (0, 34, 0), (0, 0, 34))
    places = normalized(random.standard_normal((sprays, 3))) * random.uniform(0.4, 1, (sprays, 1)) * half_size
    cards = [
        spray.turned(*random.uniform((-180, -50, -180), (180, 50, 180)))
        .moved(*place)
        .tinted(mix("#a0a0a0", "#ffffff", tone))
        for place, tone in zip(places, 0.6 + places[:, 2] / half_size[2] * 0.6, strict=True)
    ]
    return _rounded(join(cards), (0, 0, 0), 0.8)


def _boulder(name: str, half_size: Point, near: bool) -> Mesh:
    """A ball with slices taken off."""
    random, directions = seeded(name), globe(10, 14) if near else globe(5, 7)
    facing = directions @ normalized(random.standard_normal((22, 3))).T
    reach = np.minimum(random.uniform(0.62, 0.95, 22) / np.maximum(facing, 0.01), 1.15).min(-1, keepdims=True)
    return sheet(ROCK, directions * reach * half_size, closed=True).moved(z=half_size[2] * 0.35)


def _pebbles(_: bool) -> Mesh:
    random, stone = seeded("pebbles"), _boulder("pebble", (4, 3, 2.4), False)
    return join(
        stone.scaled(random.uniform(0.4, 1.3)).turned(random.uniform(0, 360)).moved(*random.normal(0, 15, 2))
        for _ in range(7)
    )


_TRUNK = [((-8, -8, 0), (10, 8, 160))]
PALMS = [
    Prop(f"foliage_palm_{name}", partial(_palm, height, lean), near=1400, blocks=_TRUNK)
    for name, height, lean in [("tall", 370, 46), ("medium", 290, 20), ("short", 200, 30)]
]
YOUNG_PALM = Prop("foliage_palm_young", partial(_crown, "young", 70, 14, 32), near=900)
DRY_GRASS = Prop("foliage_grass_dry", partial(_tuft, GRASS, 24), cull_distance=2200, casts_shadow=False)
REEDS = Prop("foliage_reeds", partial(_tuft, GRASS.dyed("#b4dca0"), 38), cull_distance=2600, casts_shadow=False)
SHRUB = Prop("foliage_shrub", partial(_bush, LEAVES, (22, 22, 16), 16))
CLIMBER = Prop("foliage_bougainvillea", partial(_bush, BLOSSOM, (12, 46, 28), 30))
BOULDERS = [
    Prop(
        f"rock_{name}",
        partial(_boulder, name, size),
        near=1200,
        blocks=[(np.multiply(size, -0.6), np.multiply(size, (0.6, 0.6, 1.1)))],
    )
    for name, size in [("round", (40, 32, 28)), ("slab", (56, 36, 20))]
]
PEBBLES = Prop("rock_pebbles", _pebbles, stops_shots=False, cull_distance=1500, casts_shadow=False)
