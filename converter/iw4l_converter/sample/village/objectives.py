"""The entities of the game modes, under the names that the games' own maps give them."""

from collections.abc import Callable

import numpy as np

from iw4l_converter.sample.art import machines, palette
from iw4l_converter.sample.tools.brush import block
from iw4l_converter.sample.tools.facade import Facade
from iw4l_converter.sample.tools.mesh import Point, Points
from iw4l_converter.sample.tools.site import Site
from iw4l_converter.sample.village.ground import on_ground

Footing = Callable[[float, float], Point]

MINIMAP_REACH = 1600
VIEW = (-600, -975, 84), (-5, 60, 0)  # Origin and angles of the intermission camera and the load screen.
SPAWN_LIFT = 12
SPAWNS = [
    (-1360, -380, 20), (-1380, 540, -30), (-1160, 1040, -40), (-1190, -80, 60), (-1080, -740, 40), (-1000, -1060, 20),
    (-930, 620, -40), (-860, 1060, 0), (-980, -170, 30), (-560, 870, 0), (-560, 640, -120), (-330, 760, -90),
    (-700, -1070, 30), (-150, 750, 0), (100, 1070, 0), (40, -1060, 110), (130, -560, 10), (260, -780, 170),
    (360, 830, -120), (490, -440, 170), (560, 760, -110), (620, -1030, 130), (760, 1060, -20), (860, -180, 30),
    (860, 720, -20), (950, -880, 60), (1170, 860, -150), (1290, 1040, -160), (1230, -700, -170), (1190, -20, -100),
    (1400, -860, 150), (1410, 570, -140), (1380, -220, -170),
]  # fmt: skip
STARTS = {"allies": (-1360, -130, 0), "axis": (1360, -130, 180)}
FLAGS = {"_a": (-1130, 190), "_b": (-20, -40), "_c": (1130, -400)}
BOMB_SITES = {"_a": (1130, 460), "_b": (1000, -740)}
BOMB = -1220, -40


def worldspawn(site: Site) -> None:
    site.entities.append({"classname": "worldspawn", "northyaw": "90"})


def place_spawns(site: Site, places: Points, starts: dict[str, Point], footing: Footing) -> None:
    """Every mode shares the scattered spawns. Each team starts in ranks around its place, facing its yaw."""

    def spawn(classnames: list[str], x: float, y: float, yaw: float) -> None:
        for classname in classnames:
            site.entity(classname, np.add(footing(x, y), (0, 0, SPAWN_LIFT)), yaw)

    for place in places:
        spawn(["mp_dm_spawn", "mp_tdm_spawn", "mp_dom_spawn"], *place)
    for (team, (x, y, yaw)), role in zip(starts.items(), ("attacker", "defender"), strict=True):
        for rank, file in np.ndindex(3, 4):
            classnames = [f"mp_tdm_spawn_{team}_start", f"mp_dom_spawn_{team}_start", f"mp_sd_spawn_{role}"]
            spawn(classnames, x + (rank - 1) * 56, y + (file - 1.5) * 56, yaw)


def place_flag(site: Site, label: str, origin: Point) -> None:
    keys = {"targetname": "flag_primary", "script_label": label, "script_gameobjectname": "dom"}
    site.entity("trigger_radius", origin, 0, radius="160", height="128", **keys)
    site.scripted.append(machines.FLAG)


def place_bomb_site(site: Site, label: str, origin: Point) -> None:
    """The trigger targets the stack of cases, which targets the trigger for defusing."""
    mode, target, defuse = {"script_gameobjectname": "bombzone"}, f"target{label}", f"defuse{label}"
    mins, maxs = np.add(origin, (-80, -80, -8)), np.add(origin, (80, 80, 64))
    site.trigger("trigger_use_touch", mins, maxs, targetname="bombzone", script_label=label, target=target, **mode)
    site.script_model(machines.BOMB_TARGET, origin, 0, solid=False, targetname=target, target=defuse, **mode)
    site.trigger("trigger_use_touch", mins, maxs, targetname=defuse, **mode)
    cases = block(np.add(origin, (-31, -30, -8)), np.add(origin, (31, 30, 38)))
    site.brush_model(origin, palette.PLANKS, cases, seen=False, **mode)
    site.scripted.append(machines.BOMBED_TARGET)


def place_bomb(site: Site, origin: Point) -> None:
    site.script_model(machines.SUITCASE, origin, targetname="sd_bomb", script_gameobjectname="sd")
    reach = np.add(origin, (-32, -32, -8)), np.add(origin, (32, 32, 48))
    site.trigger("trigger_multiple", *reach, targetname="sd_bomb_pickup_trig", script_gameobjectname="sd")


def place_screens(site: Site, reach: float, view: tuple[Point, Point]) -> None:
    for corner in -reach, reach:
        site.entity("script_origin", (corner, corner, 0), targetname="minimap_corner")
    site.entity("mp_global_intermission", view[0], angles=" ".join(map(str, view[1])))


def place_all(site: Site) -> None:
    place_spawns(site, SPAWNS, dict(STARTS), on_ground)
    for label, place in FLAGS.items():
        place_flag(site, label, on_ground(*place))
    for label, place in BOMB_SITES.items():
        place_bomb_site(site, label, on_ground(*place))
    place_bomb(site, on_ground(*BOMB, 1))
    place_screens(site, MINIMAP_REACH, VIEW)
    site.draw(Facade((780, 620), (1240, 620)).decal(palette.SITE_MARKS["a"], (310, 354), (102, 146), inward=-0.3))
    site.draw(Facade((858, -598), (1060, -598)).decal(palette.SITE_MARKS["b"], (24, 76), (50, 102)))
    # A sliding door, left half open.
    leaf = block((1040, 613, 4), (1096, 617, 118))
    site.brush_model((1068, 615, 4), palette.CORRUGATED, leaf, targetname="garage_door")
