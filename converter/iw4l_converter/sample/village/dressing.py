"""What stands and grows in the open: cover, clutter, plants and wires. Places are x, y and yaw."""

import numpy as np

from iw4l_converter.sample.art import clutter, fittings, machines, palette, plants
from iw4l_converter.sample.tools.noise import seeded
from iw4l_converter.sample.tools.shapes import sheet
from iw4l_converter.sample.tools.site import Site
from iw4l_converter.sample.tools.terrain import distance_to_rectangle
from iw4l_converter.sample.village import ground, works
from iw4l_converter.sample.village.ground import on_ground

STANDING = {
    clutter.SANDBAGS: [
        (-590, 150, 8),
        (530, 210, 172),
        (700, -520, 80),
        (-1030, -520, 20),
        (-60, 1060, 0),
        (330, -900, 10),
    ],
    clutter.BARRIER: [(-1290, 130, 6), (1270, 190, -8), (230, -90, 70), (960, -420, 4)],
    clutter.CRATE: [
        (-390, 620, 5),
        (-1130, 860, 20),
        (720, 860, 0),
        (1440, -330, 10),
        (-1440, -500, 0),
        (-1436, -450, 8),
        (690, 560, 30),
    ],
    clutter.SMALL_CRATE: [
        (-385, 664, 30),
        (-455, -30, 15),
        (1250, -930, 30),
        (30, -390, 10),
        (910, 1110, 0),
        (-1140, -640, 50),
    ],
    clutter.BLUE_DRUM: [(1268, 570, 0), (1236, 584, 40), (-1110, 40, 0), (586, -600, 0), (300, 990, 0)],
    clutter.RUSTY_DRUM: [(1272, 336, 0), (-1200, 660, 0), (880, -940, 0), (-760, 806, 0)],
    clutter.BRAZIER: [(730, -340, 0)],
    clutter.JAR: [
        (-128, 512, 0),
        (170, 516, 0),
        (-760, -110, 0),
        (-758, -84, 60),
        (40, -610, 0),
        (462, -130, 0),
        (540, -930, 0),
    ],
    clutter.SACKS: [(-650, -40, 30), (430, 350, 100), (-1150, -800, 0), (120, -330, 80)],
    clutter.TYRES: [(676, 340, 0), (708, 334, 40), (1400, 500, 0)],
    clutter.PALLET: [(1190, 350, 10), (-1380, 480, 40), (420, -690, 0)],
    clutter.STALL: [(170, -690, -90), (470, -312, 90)],
    clutter.ORANGES: [(-510, -124, 0), (-606, -118, 0), (390, 276, 0), (-320, 6, 0), (100, -700, 0)],
    clutter.CART: [(60, -190, 150), (-1260, -420, 60)],
    clutter.BENCH: [(-160, 526, 90), (-560, -372, 90)],
    clutter.ROLLED_RUGS: [(-780, 30, 0)],
    clutter.RUBBLE: [
        (880, -880, 0),
        (1090, -610, 50),
        (1280, -880, 0),
        (1000, -950, 100),
        (800, -960, 0),
        (640, -1110, 0),
        (-920, -1100, 0),
    ],
    plants.BOULDERS[0]: [(-800, -600, 20), (-230, -900, 100), (1420, -1020, 0)],
    plants.BOULDERS[1]: [(-560, -468, 10), (-90, -560, 60), (-1100, -1040, 0)],
    plants.PALMS[0]: [(-850, -700, 20), (-110, -850, 150), (-1160, 520, 0), (700, -760, 200)],
    plants.PALMS[1]: [(-760, -470, -40), (-420, -1010, 80), (-20, -980, 120), (1400, -460, 170), (-1050, -880, 30)],
    plants.PALMS[2]: [(-800, -850, 50), (-20, -470, -60), (-1000, 1060, -90), (400, -1040, 90)],
    plants.YOUNG_PALM: [
        (-690, -900, 0),
        (-330, -470, 40),
        (-860, -660, 80),
        (-60, -760, 0),
        (-340, -950, 0),
        (760, -800, 0),
    ],
    plants.SHRUB: [
        (-660, -390, 0),
        (-120, -385, 60),
        (150, -860, 0),
        (-930, -640, 0),
        (1460, -700, 0),
        (-240, 990, 0),
        (500, 560, 0),
    ],
}
LOOSE = {
    clutter.POT: [(-150, 490, 0), (-744, -134, 0), (16, -590, 0), (-450, 250, 0), (440, -100, 0)],
    clutter.BUCKET: [(650, -860, 0), (-150, 60, 0), (-90, -650, 0)],
    clutter.JERRYCAN: [(1206, 590, 20), (760, 540, 70), (1230, 340, 0)],
}
FUEL_DRUMS = [(880, 570), (906, 552), (604, -566), (-420, 800), (-1108, -230), (1280, -640)]
POLES = [(-1400, -300), (-740, -290), (700, -290), (1340, 250), (600, 600)]


def dress(site: Site) -> None:
    for prop, places in STANDING.items():
        for x, y, yaw in places:
            site.place(prop, on_ground(x, y, 8 * (prop is plants.SHRUB)), yaw)
    for prop, places in LOOSE.items():
        for x, y, yaw in places:
            site.drop(prop, on_ground(x, y, 0.5), yaw)
    for x, y in FUEL_DRUMS:
        site.script_model(
            clutter.FUEL_DRUM, on_ground(x, y), targetname="explodable_barrel", script_noteworthy="explodable_barrel"
        )
    for place, yaw in ((790, 440), 205), ((-940, 900), 10):
        site.script_model(
            machines.PICKUP,
            on_ground(*place),
            yaw,
            targetname="destructible_vehicle",
            destructible_type="vehicle_pickup",
        )
        # No light is baked around what scripts may change, and with no shade under it, it would seem to float.
        works.lay(site, palette.STAIN, on_ground(*place, 1.2), (360, 190), yaw)
    site.scripted += [clutter.BURST_DRUM, machines.WRECK]
    _power_line(site)
    for road in ground.ROADS[:3]:
        _tyre_tracks(site, np.clip(road, *ground.WALLS))
    _scatter(site)


def _power_line(site: Site) -> None:
    for x, y in POLES:
        site.place(fittings.POLE, on_ground(x, y))
    for side in -24, 24:
        works.cable(site, *(on_ground(x, y + side, fittings.POLE_HEIGHT) for x, y in POLES))


def _tyre_tracks(site: Site, road: np.ndarray) -> None:
    start, end = road[-1], road[0]
    along = np.linspace(0, 1, 24)[:, None, None]
    side = (end - start)[::-1] * (-1, 1) / np.linalg.norm(end - start)
    across = np.linspace(-48, 48, 4)[:, None] + np.sin(along * 5) * 14
    x, y = np.moveaxis(start + (end - start) * along + side * across, -1, 0)
    tracks = sheet(palette.TYRE_TRACKS, np.dstack([x, y, ground.height(x, y) + 0.6]))
    site.draw(tracks)


def _scatter(site: Site) -> None:
    """Reeds at the water's edge, grass where it is damp or untrodden, and stones."""
    random = seeded("scatter")
    x, y = random.uniform(*ground.WALLS, (16000, 2)).T
    z, pond = ground.height(x, y), ground.from_pond(x, y)
    walls = np.min([distance_to_rectangle(x, y, mins, maxs) for mins, maxs in site.rooms], 0)
    rampart = np.minimum(ground.WALLS[1][0] - np.abs(x), ground.WALLS[1][1] - np.abs(y))
    free = (
        (walls > 14)
        & (rampart > 12)
        & (distance_to_rectangle(x, y, *ground.PLAZA) > 0)
        & (ground.from_roads(x, y) > 70)
    )
    free &= distance_to_rectangle(x, y, *ground.WELL) > 16
    clumps = ground.swell(x, y, 170) > 0.1
    for prop, chance in [
        (plants.REEDS, (np.abs(z - ground.WATER_LEVEL - 2) < 7) * clumps * 0.8),
        (
            plants.DRY_GRASS,
            (z > -6) * clumps * np.select([pond < 1.55, walls < 30, rampart < 50], [0.7, 0.4, 0.3], 0.012),
        ),
        (plants.PEBBLES, (z > -10) * 0.008),
    ]:
        for row in np.flatnonzero(free & (random.random(len(x)) < chance)):
            site.place(prop, (x[row], y[row], z[row]), random.uniform(0, 360), random.uniform(0.7, 1.3))
