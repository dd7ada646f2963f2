"""The town wall, and all that is only seen beyond it: the upper town, palm groves, mesas and the sky."""

import numpy as np

from iw4l_cache.records.collision import Contents, SurfaceFlags
from iw4l_converter.sample.art import fittings, palette, plants
from iw4l_converter.sample.tools.brush import block, exposed_faces
from iw4l_converter.sample.tools.facade import Facade
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import TINT, Point
from iw4l_converter.sample.tools.noise import Noise, lookup, seeded
from iw4l_converter.sample.tools.paint import gradient
from iw4l_converter.sample.tools.shapes import box, hull_loops, polygons, rectangle, sheet
from iw4l_converter.sample.tools.site import PLAYER_CLIP, Site, Stuff
from iw4l_converter.sample.village import ground, monuments, works
from iw4l_converter.sample.village.houses import buttress, hang, merlons

RAMPART = 176
CEILING = 1200  # Of play. The sky's is far higher, for what falls from it.
SKY_TOP = 9000
WASHES = palette.OCHRE, palette.EARTH, palette.WHITEWASH, palette.EARTH, palette.ROSE, palette.OCHRE


def enclose(site: Site, mins: Point, maxs: Point) -> None:
    """Walls and a lid that keep players in, a volume that ends a fall out of the map, and the sky."""
    fences = [side.block((-64, -64, -400), (side.length + 64, 0, CEILING)) for side in Facade.around(mins, maxs)]
    site.fill(PLAYER_CLIP, *fences, block((*mins, CEILING), (*maxs, CEILING + 64)))
    site.trigger("trigger_hurt", (*mins, -700), (*maxs, -300), dmg="1000")
    far = ground.HORIZON
    site.draw(box(site.sky.finish, (-far, -far, -1000), (far, far, SKY_TOP)).inverted())
    sky = Stuff("sky", SurfaceFlags.SKY | SurfaceFlags.NO_IMPACT | SurfaceFlags.NO_MARKS, Contents.SKY)
    site.fill(sky, block((-far, -far, SKY_TOP), (far, far, SKY_TOP + 64)))


def rampart(site: Site, start: Point, end: Point) -> None:
    """Drawn from left to right as seen from within the town."""
    face = Facade(start, end)
    site.build(palette.MUD_BRICK, face.block((0, 0, 44), (face.length, 28, RAMPART)), coarseness=1.4)
    site.build(palette.ASHLAR, face.block((0, -4, -16), (face.length, 32, 44)), coarseness=1.4)
    site.draw(face.mesh(box(palette.EARTH, (0, -3, RAMPART), (face.length, 31, RAMPART + 8))), 2)
    site.draw(face.decal(palette.STREAKS, (0, face.length), (RAMPART - 80, RAMPART), tiled=True), 2)
    merlons(site, palette.EARTH, face, RAMPART + 8, 64)
    for along in np.linspace(0, face.length, round(face.length / 380) + 1)[1:-1]:
        buttress(site, palette.EARTH, face, along, RAMPART - 20)


def bastion(site: Site, middle: Point, half: float, height: float, finish: Finish = palette.EARTH) -> None:
    """A square tower whose sides lean in."""
    x, y, z = ground.on_ground(*middle)
    top = half * 0.8
    rings = [
        [(x + a, y + b, up) for a, b in rectangle(-reach, -reach, reach, reach)]
        for reach, up in ((half, z - 60), (top, z + height))
    ]
    site.draw(polygons(finish, hull_loops(rings)[1:]), 2.5)
    site.draw(box(finish, (x - top - 5, y - top - 5, z + height - 8), (x + top + 5, y + top + 5, z + height + 8)), 3)
    for side in Facade.around((x - top - 5, y - top - 5), (x + top + 5, y + top + 5), z + height):
        merlons(site, finish, side, 8, 50, 12)
        site.place(fittings.BEAM_ENDS, side.point(side.length / 2, 4, -24), side.outward)
        site.place(
            fittings.BARRED_WINDOW,
            side.point(side.length / 2, 5 - (half - top) * 96 / (height + 60), -96),
            side.outward,
        )


def town_wall(site: Site) -> None:
    (west, south), (east, north) = ground.WALLS
    rampart(site, (west, north), (east, north))
    for x, step in (west, 1), (east, -1):
        for start, end in (south, 40), (300, north):
            rampart(site, *[(x, start), (x, end)][::step])
        left, right = [(x + step * 8, 40), (x + step * 8, 300)][::step]
        monuments.gateway(site, palette.EARTH, left, right, 230, 150, shut=True)
        for y in -30, 370, south, north:
            bastion(site, (x - step * 90, y), 92, 330)
    # To the south it has fallen, and the desert shows.
    works.ruined_wall(site, (east, south), (500, south), [176, 170, 120, 96, 110, 66, 60])
    works.garden_wall(site, palette.EARTH, (500, south), (-860, south), 58)
    works.ruined_wall(site, (-860, south), (west, south), [64, 90, 150, 176, 176])


def far_house(site: Site, middle: Point, size: Point, finish: Finish, z: float) -> None:
    """Only what shows from a distance: walls, a parapet, windows, and something on the roof."""
    random = seeded(str(middle))
    mins, maxs = np.subtract(middle, np.divide(size[:2], 2)), np.add(middle, np.divide(size[:2], 2))
    top = z + size[2]
    site.draw(polygons(finish, exposed_faces([block((*mins, z - 130), (*maxs, top))], z - 130)), 3.5)
    cap = palette.WHITEWASH if random.random() < 0.5 else finish
    site.draw(box(cap, (*(mins - 4), top - 6), (*(maxs + 4), top + 2)), 5)
    for side in Facade.around(mins, maxs, top):
        if side.axes[1, :2] @ middle < 0:
            continue  # It faces away from the village.
        site.draw(side.decal(palette.STREAKS, (0, side.length), (-90, -6), tiled=True), 4)
        places = np.linspace(0, side.length, round(side.length / 96) + 2)[1:-1]
        for along in places[:: 2 if random.random() < 0.5 else 99]:
            hang(site, side, fittings.BEAM_ENDS, along, -34)
        for up in np.arange(-112, 30 - size[2], -120):
            for along in places[random.random(len(places)) < 0.6]:
                hang(site, side, fittings.BALCONY if random.random() < 0.12 else fittings.BARRED_WINDOW, along, up)
    extra = random.integers(6)
    if extra < 3:
        prop = (fittings.WATER_TANK, fittings.DISH, fittings.AERIAL)[extra]
        site.place(prop, (*(middle + random.uniform(-0.3, 0.3, 2) * size[:2]), top + 2), random.uniform(-110, -70))
    elif extra == 3 and random.random() < 0.5:
        monuments.dome(site, (*middle, top + 2), min(size[:2]) * 0.3, palette.WHITEWASH, 3)


def upper_town(site: Site) -> None:
    """Houses climb the hill to the north, up to a fort, and straggle along the roads."""
    random = seeded("upper town")
    plots = [
        (x + row % 2 * 190, 1400 + row * 390)
        for row in range(4)
        for x in range(-1750 + row * 260, 2300 - row * 130, 400)
    ]
    plots += [(side * x, y) for side in (-1, 1) for x, y in [(1860, 760), (1900, -330), (2350, 640), (1880, -760)]]
    for x, y in plots:
        middle = round(x + random.uniform(-45, 45)), round(y + random.uniform(-40, 40))
        size = random.integers(230, 350), random.integers(220, 300), random.choice([190, 270, 290, 380])
        far_house(site, middle, np.array(size), WASHES[random.integers(len(WASHES))], ground.on_ground(*middle)[2])
        if random.random() < 0.4:
            site.place(
                plants.PALMS[0], ground.on_ground(x + 200, y - 170), random.uniform(0, 360), random.uniform(1, 1.25)
            )
    far_house(site, (1000, 3200), (900, 500, 520), palette.EARTH, ground.on_ground(1000, 3200)[2])
    for corner in (540, 2950), (1460, 2950), (540, 3450), (1460, 3450):
        bastion(site, corner, 130, 700)


def mesa(site: Site, middle: Point, radius: float, height: float) -> None:
    """Cliffs over slopes of scree."""
    noise = Noise(str(middle), 64)
    outline, gullies = noise.clouds(3, 0.55), noise.clouds(14, 0.7, stretch=4)
    reach, up = np.array(
        [
            (0, 1.02),
            (0.5, 1),
            (0.55, 0.95),
            (0.57, 0.76),
            (0.63, 0.72),
            (0.655, 0.46),
            (0.74, 0.36),
            (0.95, 0.15),
            (1.4, -0.1),
        ]
    ).T[..., None]
    turn = np.linspace(0, 1, 65) + up * 0
    reach = reach * radius * (1 + lookup(outline, turn, up * 0.03) * 0.17 + lookup(gullies, turn, up * 0.5) * 0.035)
    z = up * height * (1 + lookup(outline, turn, up * 0 + 0.5) * 0.05)
    grid = np.dstack([np.cos(turn * 2 * np.pi) * reach * 1.35, np.sin(turn * 2 * np.pi) * reach, z])
    rock = sheet(palette.ROCK.spanning(1500), grid, closed=True)
    rock = rock.edited(
        TINT, lambda vertices: gradient(vertices[:, 2] / height, "#ffffff", "#f8ece0", "#e8c0a8", "#f0d0b8")
    )
    site.draw(rock.turned(np.degrees(np.arctan2(*middle[::-1])) + 90).moved(*middle), 22)


def desert(site: Site) -> None:
    random = seeded("desert")
    for bearing, distance, radius, height in [
        (8, 10500, 2300, 1900), (42, 11500, 2600, 2900), (72, 11000, 1900, 2500), (112, 10500, 2500, 2700),
        (158, 11000, 2300, 1700), (205, 9500, 1100, 1500), (238, 12000, 2000, 1300), (283, 10500, 1500, 1700),
        (297, 9000, 600, 1350), (335, 12000, 1900, 1400),
    ]:  # fmt: skip
        turn = np.radians(bearing)
        mesa(site, (round(np.cos(turn) * distance), round(np.sin(turn) * distance)), radius, height)
    for x, y in np.concatenate([random.normal(grove, (260, 110), (7, 2)) for grove in [(-750, -1560), (1100, -1650)]]):
        site.place(
            plants.PALMS[random.integers(3)], ground.on_ground(x, y), random.uniform(0, 360), random.uniform(0.9, 1.15)
        )
    for x, y in random.uniform((-3000, -3200), (3000, -1280), (60, 2)):
        prop = plants.SHRUB if random.random() < 0.5 else plants.BOULDERS[random.integers(2)]
        site.place(prop, ground.on_ground(x, y), random.uniform(0, 360), random.uniform(0.6, 1.8))
