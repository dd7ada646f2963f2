"""Small worlds made from records, and a handle for playing in them."""

import numpy as np

from iw4l_cache.records.collision import (
    BRUSH,
    BRUSH_SIDE,
    CLIP_MATERIAL,
    CLIP_TRIANGLE,
    SUBMODEL,
    SURFACE_TYPES,
    Collision,
    Contents,
)
from iw4l_cache.records.entities import Entities
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.scope import Scope
from iw4l_player.sim.events import EventReader
from iw4l_player.sim.inputs import FULL_TILT, Inputs, Verb, add_order, look
from iw4l_player.sim.rules.classes import PlayerClass, loadout_of
from iw4l_player.sim.step import new_state, step
from iw4l_player.sim.terms import TICK_MS
from iw4l_player.sim.world import World

GUN = {
    "weaponType": "bullet", "weaponClass": "rifle", "fireType": "Full Auto", "inventoryType": "primary",
    "damage": 30, "minDamage": 20, "maxDamageRange": 500.0, "minDamageRange": 1500.0, "locHead": 1.5,
    "clipSize": 30, "startAmmo": 90, "maxAmmo": 180, "fireTime": 80, "penetrateType": "medium",
    "reloadTime": 2000, "reloadEmptyTime": 2500, "reloadAddTime": 1200, "dropTime": 400, "raiseTime": 600,
    "aimDownSight": True, "adsTransInTime": 250, "adsZoomFov": 50.0,
}  # fmt: skip
THROWN = {
    "weaponType": "grenade", "weaponClass": "grenade", "inventoryType": "offhand", "clipSize": 1, "startAmmo": 1,
    "projectileSpeed": 600, "holdFireTime": 300, "fuseTime": 3000, "projExplosionType": "grenade",
    "explosionRadius": 256, "explosionInnerDamage": 130, "explosionOuterDamage": 50,
}  # fmt: skip
HARMLESS = THROWN | {"explosionRadius": 600, "explosionInnerDamage": 0, "explosionOuterDamage": 0, "fuseTime": 1000}
ROCKET = GUN | {
    "weaponType": "projectile", "weaponClass": "rocketlauncher", "fireType": "Single Shot", "clipSize": 1,
    "damage": 1000, "projectileSpeed": 1500, "projImpactExplode": True, "projExplosionType": "rocket",
    "explosionRadius": 300, "explosionInnerDamage": 160, "explosionOuterDamage": 40,
}  # fmt: skip
WEAPONS = {
    "rifle_mp": GUN,
    "rifle_gl_mp": GUN | {"altWeapon": "gl_mp"},
    "gl_mp": ROCKET | {"weaponClass": "grenade", "inventoryType": "altmode", "projectileActivateDist": 375},
    "wild_mp": GUN | {
        "hipSpreadStandMin": 3.0, "hipSpreadMax": 7.0, "hipSpreadFireAdd": 0.6, "hipSpreadMoveAdd": 5.0,
        "hipViewKickPitchMin": 40.0, "hipViewKickPitchMax": 60.0,
    },
    "burst_mp": GUN | {"fireType": "3-Round Burst"},
    "pistol_mp": GUN | {"weaponClass": "pistol", "fireType": "Single Shot", "clipSize": 12, "penetrateType": "none"},
    "pistol_akimbo_mp": GUN | {"weaponClass": "pistol", "fireType": "Single Shot", "clipSize": 12},
    "bolt_mp": GUN | {
        "weaponClass": "sniper", "fireType": "Single Shot", "boltAction": True, "rechamberTime": 900, "clipSize": 5,
        "adsOverlayShader": "scope", "adsIdleAmount": 40.0, "adsZoomFov": 15.0,
    },
    "shotgun_mp": GUN | {
        "weaponClass": "spread", "fireType": "Single Shot", "shotCount": 8, "clipSize": 4, "segmentedReload": True,
        "reloadAmmoAdd": 1, "reloadStartTime": 300, "reloadTime": 500, "reloadAddTime": 250, "reloadEndTime": 300,
        "damage": 10, "minDamage": 5, "maxDamageRange": 200.0, "minDamageRange": 600.0, "penetrateType": "none",
    },
    "rpg_mp": ROCKET,
    "frag_grenade_mp": THROWN | {"cookOffHold": True},
    "semtex_mp": THROWN | {"stickiness": "Stick to all", "fuseTime": 2000},
    "throwingknife_mp": THROWN | {"stickiness": "Knife", "damage": 135, "projectileSpeed": 1400},
    "claymore_mp": THROWN | {"projectileSpeed": 60, "explosionInnerDamage": 300},
    "c4_mp": THROWN | {"hasDetonator": True, "stickiness": "Stick to all"},
    "flash_grenade_mp": HARMLESS | {"projExplosionType": "flashbang"},
    "concussion_grenade_mp": HARMLESS,
    "smoke_grenade_mp": HARMLESS | {"projExplosionType": "smoke"},
}  # fmt: skip


def box(mins, maxs, surface="concrete", flags=0, contents=Contents.SOLID, sides=(), submodel=0, glass=-1):
    """A brush. `sides` are (x, y, z, distance)."""
    return mins, maxs, SURFACE_TYPES.index(surface) << 20 | flags, contents, sides, submodel, glass


def slanted_wall(degrees, door):
    """Through the origin and across that heading, with a doorway so wide."""
    x, y = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    faces = [(x, y, 0, 4), (-x, -y, 0, 4)]
    jambs = (-y, x, 0, -door / 2), (y, -x, 0, -door / 2)
    return [box((-900, -900, 0), (900, 900, 300), sides=[*faces, jamb]) for jamb in jambs]


def collision_of(boxes, **rest):
    brushes, sides = [], []
    for row, (mins, maxs, _, contents, planes, submodel, glass) in enumerate(boxes):
        brushes.append((mins, maxs, contents, len(sides), len(planes), row, glass, submodel))
        sides += [(plane, row) for plane in planes]
    return Collision(
        "yard",
        materials=np.array([brush[2:4] for brush in boxes], CLIP_MATERIAL),
        material_names=("",) * len(boxes),
        brushes=np.array(brushes, BRUSH),
        sides=np.array(sides, BRUSH_SIDE),
        submodels=np.zeros(1 + max(brush[5] for brush in boxes), SUBMODEL),
        **rest,
    )


def entity(classname, origin=(0, 0, 0), **keys):
    return {"classname": classname, "origin": " ".join(map(str, origin))} | {k: str(v) for k, v in keys.items()}


def yard_scope(*boxes, entities=(), assets=(), props=(), terrain=()):
    """`terrain` lists the corners of triangles."""
    floor = box((-4000, -4000, -64), (4000, 4000, 0), "dirt")
    spawns = [] if any("spawn" in e["classname"] for e in entities) else [entity("mp_dm_spawn", (-3000, -3000, 8))]
    weapons = [Weapon(name, fields) for name, fields in WEAPONS.items()]
    placed = Entities("yard", (entity("worldspawn"), *entities, *spawns))
    vertices = np.array(terrain, "f4").reshape(-1, 3)
    triangles = np.array([(rows, 0, 0) for rows in np.arange(len(vertices)).reshape(-1, 3)], CLIP_TRIANGLE)
    collision = collision_of([floor, *boxes], dynamic_entities=props, vertices=vertices, triangles=triangles)
    return Scope.of([collision, placed, *weapons, *assets], map_name="yard")


class Game:
    def __init__(self, *boxes, mode="dm", scope=None, seed=1, rules=None, **contents):
        self.world = World(scope or yard_scope(*boxes, **contents), mode)
        self.state = new_state(self.world, seed, **{"countdown": 0, **(rules or {})})
        self.inputs = Inputs()
        self.events = []
        self._reader = EventReader(self.state)

    def join(self, origin=None, yaw=0.0, pitch=0.0, team=0, primary="rifle_mp", **carried):
        """A player who is standing there, ready to fire."""
        player = next(player for player in self.state.players if not player.status)
        loadout = loadout_of(self.world.arsenal, PlayerClass(primary, **carried))
        add_order(self.inputs, Verb.JOIN, player.id, f"Player {player.id}", loadout=loadout, team=team)
        self.order(Verb.SPAWN, player)
        self.run(300)
        if origin is not None:
            self.teleport(player, origin, yaw, pitch)
        return player

    def order(self, verb, player, **fields):
        add_order(self.inputs, verb, player.id, **fields)
        self.tick()

    def teleport(self, player, origin, yaw=0.0, pitch=0.0):
        self.order(Verb.TELEPORT, player, origin=origin, angles=(pitch, yaw, 0), value=1)

    def give(self, player, name):
        self.order(Verb.GIVE, player, weapon=self.world.arsenal.number(name))

    def hold(self, player, buttons=0, forward=0.0, right=0.0):
        command = self.inputs.players[player.id]
        command.buttons = buttons
        command.forward = int(forward * FULL_TILT)
        command.right = int(right * FULL_TILT)

    def press(self, player, button):
        self.inputs.players[player.id].buttons |= button
        self.tick()
        self.inputs.players[player.id].buttons &= ~button
        self.tick()

    def aim(self, player, target):
        x, y, z = np.subtract(target, player.origin) - (0, 0, player.eye)
        look(
            self.inputs.players[player.id],
            player,
            np.degrees(np.arctan2(y, x)),
            np.degrees(np.arctan2(-z, np.hypot(x, y))),
        )

    def tick(self):
        step(self.world, self.state, self.inputs)
        self.inputs.order_count = 0
        self.events += self._reader.fresh(self.state)

    def run(self, ms):
        for _ in range(round(ms / TICK_MS)):
            self.tick()

    def heard(self, kind):
        return [event for event in self.events if event.kind == kind]
