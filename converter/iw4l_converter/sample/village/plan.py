"""The plan of the village. North is up; the walls enclose 3000 by 2300 inches.

    +--------------------------- north alley ----------------------------+
    |  weaver     INN            BATHS   tower        GARAGE      smith  |
    |       stairs/arcade                             yard (A)           |
    gate       arch          PLAZA, fountain         arch             gate
    |       WEST HOUSE          stalls      dyer    EAST HOUSE           |
    |                     garden wall    SHOPS                           |
    | granary            POND                     well      RUIN (B)     |
    +----------------------------- desert -------------------------------+

Three lanes run from gate to gate: the alley and the rooms along it, the plaza, and the palm garden. Each
half has a high place that overlooks the plaza, and a house that hides its team's start.
"""

import numpy as np

from iw4l_converter.sample.art import clutter, fittings, palette, plants
from iw4l_converter.sample.tools.brush import block, extrusion
from iw4l_converter.sample.tools.facade import Facade, Opening
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import Point
from iw4l_converter.sample.tools.shapes import X
from iw4l_converter.sample.tools.site import Lamp, Site
from iw4l_converter.sample.tools.sky import Sky
from iw4l_converter.sample.village import dressing, ground, monuments, objectives, outskirts, works
from iw4l_converter.sample.village.atmosphere import VILLAGE
from iw4l_converter.sample.village.houses import (
    EAST,
    FLOOR,
    NORTH,
    SOUTH,
    STOREY,
    WEST,
    House,
    archway,
    door,
    gap,
    window,
)
from iw4l_converter.sample.village.works import furnish

UPSTAIRS = FLOOR + STOREY
AFTERNOON = Sky(
    sun_yaw=-48,
    sun_height=33,
    sun_colour=(1.19, 1.08, 0.9),
    bands=("#e4d9c6", "#bfd0dc", "#84b0dc", "#5590d0", "#3a74c0"),
    cloud_cover=0.3,
    fill=(1.15, 1.04, 0.98),
)


def village() -> Site:
    site = Site(VILLAGE.name, AFTERNOON, ((-1530, -1180, -64), (1530, 1180, 380)), (palette.PANE, palette.CRACKED_PANE))
    objectives.worldspawn(site)
    ground.lay_ground(site)
    for quarter in inn, baths, garage, west_house, east_house, shops, closed_houses, plaza, garden, ruin:
        quarter(site)
    outskirts.town_wall(site)
    outskirts.upper_town(site)
    outskirts.desert(site)
    outskirts.enclose(site, *ground.WALLS)
    dressing.dress(site)
    objectives.place_all(site)
    site.probes += [(*ground.POND, 10), (-1280, 0, 70), (1280, 0, 70), (900, 450, 70), (0, 1050, 70), (-40, 0, 70)]
    return site


def inn(site: Site) -> None:
    """Two floors and a terrace, with stairs inside and out."""
    house = House(site, (-1020, 400), (-440, 780), palette.ROSE, shutters=fittings.GREEN_SHUTTERS)
    house.storey(
        south=[window(70, glazed=True), door(180), door(400), window(510, glazed=True)],
        east=[door(110), window(230)],
        north=[door(460)],
        west=[window(90), door(230)],
        partition=(-760, archway(150, 84, 104)),
    )
    house.storey(
        south=[window(80), door(190), window(310, glazed=True), window(490)],
        east=[window(90), window(210, glazed=True)],
        north=[window(400)],
        west=[window(190)],
        floor=palette.PLANKS,
        stairwell=((-700, 700), (-456, 764)),
    )
    house.roof(beams=(SOUTH, EAST, NORTH))
    works.stairs(site, palette.SKY_BLUE, (-716, 701, FLOOR), (-520, 701, UPSTAIRS), 62, landing=64)
    monuments.arcade(site, palette.ROSE, (-1020, 280), (-440, 400), bays=5)
    works.stairs(site, palette.ROSE, (-1260, 314, FLOOR), (-1060, 314, UPSTAIRS), 66, landing=40)
    works.canopy(
        site, palette.BLUE_CANVAS, (-760, 399, UPSTAIRS + 108), (-580, 399, UPSTAIRS + 108), 92, 14, foot=UPSTAIRS
    )
    for lamp in (-890, 590, 92), (-600, 560, 92), (-860, 590, UPSTAIRS + 88), (-600, 560, UPSTAIRS + 88):
        works.lantern(site, lamp)
    works.lantern(site, (-730, 345, 94), 200)
    works.lay(site, palette.CARPET, (-600, 560, FLOOR), (110, 170), 90)
    works.lay(site, palette.CARPET, (-800, 590, UPSTAIRS), (110, 170), 84)
    furnish(site, clutter.TABLE, [(-900, 500, 90), (-820, 690, 8)], FLOOR)
    furnish(site, clutter.BENCH, [(-900, 462, 90), (-720, 388, 90)], FLOOR)
    furnish(site, clutter.SHELVES, [(-850, 754, -90)], FLOOR)
    furnish(site, clutter.JAR, [(-480, 436, 0), (-730, 440, 0)], FLOOR)
    furnish(site, clutter.TABLE, [(-960, 700, 0)], UPSTAIRS)
    furnish(site, clutter.SMALL_CRATE, [(-980, 440, 10), (-620, 434, 80)], UPSTAIRS)
    furnish(site, fittings.WATER_TANK, [(-930, 690, 0)], house.top)
    furnish(site, fittings.DISH, [(-520, 450, -60)], house.top)
    site.place(plants.CLIMBER, (-510, 270, UPSTAIRS + 2), -90, 1.1)
    site.place(plants.CLIMBER, (-430, 322, UPSTAIRS - 6), 0)
    site.place(plants.CLIMBER, (-950, 270, UPSTAIRS + 6), -90)


def baths(site: Site) -> None:
    """One tall hall under the dome, lit by its own lamp, with a door on every side."""
    house = House(site, (-220, 540), (260, 960), palette.WHITEWASH)
    light = Opening(0, 40, 60, 150, arched=True, glazed=True)
    house.storey(
        south=[light._replace(at=62), archway(240, 80, 124), light._replace(at=418)],
        east=[archway(270), light._replace(at=360)],
        north=[light._replace(at=120), archway(360)],
        west=[light._replace(at=100), archway(220), light._replace(at=340)],
        height=192,
    )
    house.roof(parapet=20, beams=())
    monuments.portal(site, (-100, 500), (140, 500), depth=40, height=270)
    monuments.drum_and_dome(site, (20, 760), house.top, 140)
    monuments.tower(site, (420, 640), 62, 520)
    for x, y in (-90, 660), (130, 660), (-90, 840), (130, 840):
        site.build(palette.MOSAIC, block((x - 15, y - 15, FLOOR), (x + 15, y + 15, 52)))
        site.build(palette.LIMEWASH, block((x - 12, y - 12, 52), (x + 12, y + 12, 96), bevel=5))
    arches = [
        side.wall(90, [Opening(side.length / 2, side.length - 52, 0, 78, arched=True)], depth=(0, 26), mitred=True)
        for side in Facade.around((-103, 647), (143, 853), 96)
    ]
    site.build(palette.LIMEWASH, *(brush for wall in arches for brush in wall))
    monuments.fountain(site, (20, 750), 58, spout=False)
    works.lantern(site, (20, 750, 140), 520, rules=True)
    for along in 26, 214:
        works.wall_lantern(site, Facade((-100, 500), (140, 500)), along, 110)
    furnish(site, clutter.BENCH, [(-20, 930, 90), (228, 640, 0)], FLOOR)
    furnish(site, clutter.JAR, [(-184, 924, 0), (-184, 578, 0), (-160, 574, 40)], FLOOR)


def garage(site: Site) -> None:
    """A workshop under a spot lamp, and its fenced yard."""
    house = House(site, (780, 620), (1240, 940), palette.SKY_BLUE, shutters=fittings.GREEN_SHUTTERS)
    house.storey(
        south=[window(70, glazed=True), Opening(220, 150, 0, 112), window(380, glazed=True)],
        east=[window(160)],
        north=[door(110)],
        west=[door(150)],
        height=150,
        floor=palette.CONCRETE,
    )
    house.roof(parapet=18, beams=())
    porch = Facade((900, 620), (1100, 620))
    site.build(palette.CORRUGATED, porch.put(extrusion([(0, 140), (-70, 124), (-70, 122), (0, 138)], X, 0, 200)))
    site.place(fittings.WORK_LAMP, (1010, 790, 116))
    site.lamps.append(Lamp((1010, 790, 112), (1.5, 1.42, 1.2), 420, cone=68, rules=True))
    house.hang(SOUTH, fittings.AIR_CONDITIONER, 392, 112)
    furnish(site, clutter.SHELVES, [(900, 914, -90), (970, 914, -90)], FLOOR)
    furnish(site, clutter.TABLE, [(1196, 690, 0)], FLOOR)
    furnish(site, clutter.TYRES, [(822, 900, 0), (1040, 800, 30)], FLOOR)
    furnish(site, clutter.CRATE, [(960, 790, 12)], FLOOR)
    furnish(site, fittings.AERIAL, [(1180, 700, 30)], house.top)
    works.lay(site, palette.STAIN, (1010, 730, FLOOR), (120, 90), 20)
    for start, end in [
        ((640, 300), (900, 300)),
        ((1030, 300), (1300, 300)),
        ((640, 300), (640, 520)),
        ((1300, 300), (1300, 520)),
    ]:
        works.fence(site, start, end)
    monuments.gateway(site, palette.OCHRE, (790, 298), (790, 60), 160, 120)


def west_house(site: Site) -> None:
    """Stairs on its south side lead to the roof."""
    house = House(site, (-1080, -260), (-780, 60), palette.OCHRE)
    house.storey(east=[door(80), window(220, glazed=True)], north=[window(150)], west=[window(80), door(230)])
    house.roof(gaps={SOUTH: gap(246)}, beams=(EAST, WEST))
    works.stairs(site, palette.OCHRE, (-1076, -324, FLOOR), (-868, -324, UPSTAIRS), 64, landing=84)
    monuments.gateway(site, palette.WHITEWASH, (-790, 60), (-790, 280), 160, 120)
    works.lantern(site, (-930, -100, 92))
    works.wall_lantern(site, house.sides[EAST], 134)
    works.lay(site, palette.CARPET, (-930, -90, FLOOR), (100, 150), 5)
    furnish(site, clutter.SHELVES, [(-930, -234, 90)], FLOOR)
    furnish(site, clutter.SACKS, [(-1030, 14, 20)], FLOOR)
    furnish(site, fittings.WATER_TANK, [(-1020, 0, 0)], UPSTAIRS)
    works.washing(site, (-1040, -200, UPSTAIRS), (-900, 20, UPSTAIRS))


def east_house(site: Site) -> None:
    """A ladder on the plaza's side, and crates to climb at the back."""
    house = House(site, (780, -260), (1080, 60), palette.WHITEWASH)
    house.storey(
        south=[window(90), door(220)], east=[door(240)], north=[window(150, glazed=True)], west=[door(80), window(180)]
    )
    house.roof(gaps={WEST: gap(268, 48), EAST: gap(70, 60)}, beams=(SOUTH, NORTH))
    works.ladder(site, house.sides[WEST], 268, STOREY)
    works.pile(site, clutter.CRATE, (1104, -190, 2), tiers=2, along=(0, 46))
    site.ledge((1060, -220, 90), (1080, -160, UPSTAIRS))
    works.lantern(site, (930, -100, 92))
    furnish(site, clutter.TABLE, [(930, -90, 90)], FLOOR)
    furnish(site, clutter.BENCH, [(930, -54, 90)], FLOOR)
    furnish(site, clutter.ROLLED_RUGS, [(1064, -200, 180)], FLOOR)
    furnish(site, fittings.DISH, [(1030, 10, -70)], UPSTAIRS)
    furnish(site, clutter.SANDBAGS, [(900, -110, 0)], UPSTAIRS)


def shops(site: Site) -> None:
    """Two rooms between the plaza and the garden, with shop windows."""
    house = House(site, (60, -640), (560, -360), palette.OCHRE)
    display = Opening(0, 96, 38, 94, glazed=True)
    house.storey(
        south=[window(90), door(200), window(400, glazed=True)],
        east=[door(190)],
        north=[display._replace(at=84), door(194), door(320), display._replace(at=420)],
        west=[window(80, glazed=True), archway(190)],
        partition=(310, door(70)),
    )
    house.roof(gaps={SOUTH: gap(300, 48)}, beams=(SOUTH, WEST, EAST))
    works.ladder(site, house.sides[SOUTH], 300, STOREY)
    works.canopy(site, palette.RED_CANVAS, (290, -359, 120), (76, -359, 120), 84, 22)
    works.canopy(site, palette.BLUE_CANVAS, (544, -359, 120), (330, -359, 120), 84, 22)
    works.canopy(site, palette.RED_CANVAS, (100, -641, 122), (310, -641, 122), 76, 22)
    for x in 190, 440:
        works.lantern(site, (x, -500, 92))
    furnish(site, clutter.SHELVES, [(292, -470, 180), (328, -470, 0)], FLOOR)
    furnish(site, clutter.STALL, [(440, -560, 90)], FLOOR)
    furnish(site, clutter.SACKS, [(150, -420, 70)], FLOOR)
    furnish(site, fittings.WATER_TANK, [(490, -430, 0)], UPSTAIRS)
    works.lay(site, palette.CARPET, (190, -510, FLOOR), (90, 140))
    site.place(plants.CLIMBER, (54, -600, UPSTAIRS + 12), 180, 1.2)


def closed_house(site: Site, mins: Point, maxs: Point, finish: Finish, height: float, fronts: tuple[int, ...]) -> House:
    """One that cannot be entered. Its first front has the door."""
    house = House(site, mins, maxs, finish)
    house.solid(height)
    house.roof(parapet=22, beams=fronts)
    for side in fronts:
        length = house.sides[side].length
        for bay, along in enumerate(np.linspace(0, length, 2 * max(round(length / 130), 1) + 1)[1::2]):
            if (side, bay) == (fronts[0], 0):
                house.hang(side, fittings.BROWN_DOOR if finish == palette.ROSE else fittings.BLUE_DOOR, along, 0)
            else:
                house.hang(side, fittings.BARRED_WINDOW, along, 52)
            if height > 200:
                house.hang(
                    side, fittings.BALCONY if (side, bay) == (fronts[-1], 0) else fittings.BARRED_WINDOW, along, 150
                )
    return house


def closed_houses(site: Site) -> None:
    """They shorten the sight lines and round off the corners."""
    closed_house(site, (-1496, 620), (-1230, 1146), palette.WHITEWASH, 250, (EAST, SOUTH))  # The weaver's.
    closed_house(site, (1360, 640), (1496, 1146), palette.OCHRE, 250, (WEST, SOUTH))  # The smith's.
    site.build(palette.MUD_BRICK, block((1412, 882, 254), (1448, 918, 330)))
    closed_house(site, (-640, 980), (-330, 1146), palette.EARTH, 250, (SOUTH, EAST, WEST))
    closed_house(site, (440, 900), (660, 1146), palette.ROSE, 250, (WEST, EAST, SOUTH))
    dyer = closed_house(site, (480, -150), (650, 20), palette.ROSE, 140, (WEST, SOUTH, NORTH))
    monuments.dome(site, (565, -65, dyer.top), 58, palette.WHITEWASH)
    granary = closed_house(site, (-1496, -900), (-1180, -560), palette.EARTH, 170, (EAST, NORTH))
    monuments.dome(site, (-1338, -730, granary.top), 110, palette.WHITEWASH)


def plaza(site: Site) -> None:
    monuments.fountain(site, (-40, 170), 104)
    for x, y, canvas in (
        (-560, -60, palette.RED_CANVAS),
        (330, 330, palette.BLUE_CANVAS),
        (-370, 60, palette.BLUE_CANVAS),
    ):
        works.canopy(site, canvas, (x - 70, y + 50, 112), (x + 70, y + 50, 112), 110, 14, free=True)
        site.place(clutter.STALL, (x, y - 20, ground.PAVING_TOP), -90)
    for x, y, palm in (-330, 440, 0), (400, 110, 1), (-560, -230, 1):
        works.planter(site, (x, y), plants.PALMS[palm])
    pennants = ["#c8452e", "#f0e4c8", "#2f6f9c", "#e0a830", "#3f8a62"]
    works.bunting(site, (-440, 410, 250), (-100, 504, 250), pennants)
    works.bunting(site, (140, 504, 250), (484, 16, 166), pennants)
    works.bunting(site, (-444, 284, 170), (64, -364, 168), pennants)


def garden(site: Site) -> None:
    """Palms around the pond, behind walls that can be vaulted."""
    works.garden_wall(site, palette.WHITEWASH, (-700, -346), (-60, -346), openings=[gap(330, 110)])
    works.garden_wall(site, palette.EARTH, (-900, -980), (-900, -560), 110, [archway(250, 70, 96)])
    works.garden_wall(site, palette.EARTH, (120, -800), (120, -1040))
    site.build(palette.PLANKS, block((-250, -730, -4), (-100, -674, 1)))
    site.build(palette.TIMBER, *(block((x, y, -50), (x + 6, y + 6, 14)) for x in (-248, -180) for y in (-735, -675)))
    monuments.well(site, *ground.WELL)


def ruin(site: Site) -> None:
    """A roofless house. The hole in its west wall admits only those who crouch."""
    works.ruined_wall(site, (840, -580), (840, -980), [150, 140, 120, 126, 90, 44], Opening(150, 56, 0, 66))
    works.ruined_wall(site, (1060, -580), (858, -580), [40, 90, 146, 150])
    works.ruined_wall(site, (1320, -580), (1160, -580), [120, 110, 50])
    works.ruined_wall(site, (1320, -860), (1320, -598), [40, 110, 134, 130, 120], Opening(170, 60, 0, 100))
    works.ruined_wall(site, (960, -980), (1220, -980), [44, 50, 104, 60])
    works.ruined_wall(site, (1130, -840), (1130, -740), [46, 50])
    site.build(palette.TIMBER, *(block((836, y, 128), (end, y + 7, 135)) for y, end in [(-620, 1000), (-660, 930)]))
