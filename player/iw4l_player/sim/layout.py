"""What a map's entities mean under one mode: which exist, and where players spawn, score and come to harm."""

from fnmatch import fnmatch
from typing import NamedTuple

import msgspec
import numpy as np

from iw4l_cache.errors import Iw4lError
from iw4l_cache.native.structs import Array, u8
from iw4l_cache.native.vector import UP, Vec
from iw4l_cache.physique import EYES
from iw4l_cache.record import Vec3, vec3
from iw4l_cache.records.collision import Collision, DynamicEntity, PropKind
from iw4l_cache.records.entities import (
    INTERMISSION,
    Entities,
    Entity,
    Glass,
    angles_of,
    awaits_explosion,
    is_trigger,
    model_of,
    number_of,
    origin_of,
    submodel_of,
    word_of,
)
from iw4l_cache.records.model import Model, PhysicsPreset
from iw4l_cache.records.shapes import MAX_PARTS, Plane
from iw4l_cache.scope import Scope
from iw4l_cache.space import axes_from_angles, axes_from_quaternion, reproducible
from iw4l_cache.spans import reduce_spans
from iw4l_player.sim import names
from iw4l_player.sim.rules.mode import Goal, Mode
from iw4l_player.sim.tables import Explosive, Hazard, Hull, Prop, Site, Spawn, Tables
from iw4l_player.sim.terms import MAX_DESTRUCTIBLES, MAX_OBJECTIVES, MAX_PANES, WORLD_EDGE, SiteKind, Stance, Team
from iw4l_player.sim.volumes import Volumes

_STARTS_OFF, _HURTS_SLOWLY = 1, 16  # A trigger_hurt's `spawnflags`.
_HURT_TICKS, _SLOW_HURT_TICKS = 3, 59
_DEADLY = 10_000
_MINE_DELAY_MS = 750
_RADIATION_DAMAGE = 15


class Placed(NamedTuple):
    """Something of the map that is drawn for as long as its part is not removed."""

    part: int
    model: str
    brush_model: int  # Or 0.
    origin: Vec3
    axes: np.ndarray
    hidden_tags: tuple[str, ...] = ()


class Destructible(NamedTuple):
    part: int
    kind: names.ExplosiveKind
    wreck: str  # A model, or nothing.


class Layout:
    """Fills in the map's side of the tables, and keeps what drawing and sound need to know besides."""

    def __init__(self, scope: Scope, mode: Mode, tables: Tables) -> None:
        self._scope, self._tables = scope, tables
        collision, everything = scope.only(Collision), scope.find_only(Entities) or Entities("")
        allowed = {mode.name, *mode.objects, *names.EVERY_MODE_OBJECTS}
        kept = {part: entity for part, entity in enumerate(everything.entities) if _belongs(entity, allowed)}
        self.entities = msgspec.structs.replace(everything, entities=tuple(kept.values()))
        self._volumes = Volumes(everything, collision)
        self.placed: list[Placed] = []
        self.destructibles: list[Destructible] = []
        self.props: list[DynamicEntity] = []
        self.shortfalls: list[str] = []  # What the map lacks, or has more of than a match can hold.
        self._note_excess("entities", len(everything.entities), MAX_PARTS, "are not solid")

        goals = mode.goals(self.entities) if mode.goals else []
        goals.sort(key=lambda goal: (goal.kind, goal.label.lower()))
        if mode.goals and not goals:
            raise Iw4lError(f"The map '{scope.map_name}' has no objectives for {mode.title}. Choose another mode.")
        self._note_excess("objectives", len(goals), MAX_OBJECTIVES, "do not count")
        del goals[MAX_OBJECTIVES:]
        tables.sites = Site.table([self._site(goal, row) for row, goal in enumerate(goals)])
        tables.spawns = Spawn.table(self._spawns(mode))
        hazards = map(self._hazard, kept.values())
        tables.hazards = Hazard.table([hazard for hazard in hazards if hazard])
        tables.hulls, tables.planes = Hull.table(self._volumes.hulls), Plane.table(self._volumes.planes)

        # A goal that is a model, as the bomb is, moves, and is drawn from the state.
        standing = {
            part: entity
            for part, entity in kept.items()
            if not awaits_explosion(entity) and not any(entity is goal.entity for goal in goals)
        }
        removed = ~np.isin(np.arange(min(len(everything.entities), MAX_PARTS)), list(standing))
        tables.removed_at_start = Array.of(u8, np.packbits(removed, bitorder="little"))
        self._place_entities(standing, len(collision.submodels))
        self.bombed = {row: self._bombed(goal, standing) for row, goal in enumerate(goals)}
        self._place_panes()
        self._place_props(collision.dynamic_entities)

    @property
    def intermission(self) -> tuple[Vec3, Vec3]:
        """Where to look from before spawning and after the match: an origin, and pitch, yaw and roll."""
        for entity in self.entities.of_class(INTERMISSION):
            return origin_of(entity), angles_of(entity)
        spawn = self._tables.spawns[0]
        return vec3(spawn.origin + UP * EYES[Stance.STAND]), (0.0, spawn.yaw, 0.0)

    def _note_excess(self, things: str, count: int, room: int, fate: str) -> None:
        if count > room:
            self.shortfalls.append(f"has {count:,} {things}, and a match has room for {room:,}: the rest {fate}")

    def _spawns(self, mode: Mode) -> list[Spawn]:
        of_class = self.entities.of_class
        anyone = next(filter(None, map(of_class, (*mode.spawns, *names.FALLBACK_SPAWNS))), self.entities.spawns())
        sides = [(Team.NONE, anyone)]
        for first, second in mode.starts:
            if of_class(first) and of_class(second):
                sides += [(Team.ALLIES, of_class(first)), (Team.AXIS, of_class(second))]
                break
        spawns = [
            Spawn(origin=origin_of(entity), yaw=angles_of(entity)[1] % 360, side=side)
            for side, entities in sides
            for entity in entities
        ]
        if spawns:
            return spawns
        lookouts = [Spawn(origin=origin_of(entity)) for entity in of_class(INTERMISSION)]
        where = "at its camera" if lookouts else "in its middle"
        self.shortfalls.append(f"has no spawn points, so players enter {where}")
        return lookouts or [Spawn(origin=(self._tables.mins + self._tables.maxs) * 0.5)]

    def _site(self, goal: Goal, row: int) -> Site:
        volume, origin = self._volumes.add(goal.entity), Vec(*origin_of(goal.entity))
        if volume.hull_count and not (hull := self._volumes.hulls[volume.first_hull]).radius:
            middle = (hull.mins + hull.maxs) * 0.5
            origin = Vec(middle.x, middle.y, hull.mins.z)
        letter = goal.label.strip("_ ")[:1].upper()
        in_turn = ord("A") + row - (goal.kind == SiteKind.TARGET)
        label = 0 if goal.kind == SiteKind.BOMB else ord(letter) if "A" <= letter <= "Z" else in_turn
        return Site(kind=goal.kind, label=label, origin=origin, volume=volume)

    def _hazard(self, entity: Entity) -> Hazard | None:
        flags = int(number_of(entity, "spawnflags"))
        if word_of(entity, "classname") == "trigger_hurt" and not flags & _STARTS_OFF:
            damage = int(min(max(number_of(entity, "dmg"), 0), _DEADLY)) or _DEADLY
            period = _SLOW_HURT_TICKS if flags & _HURTS_SLOWLY else _HURT_TICKS
            return Hazard(volume=self._volumes.add(entity), damage=damage, period=period)
        if is_trigger(entity) and word_of(entity, "targetname") == names.MINEFIELD:
            return Hazard(volume=self._volumes.add(entity), period=_HURT_TICKS, delay=_MINE_DELAY_MS)
        if is_trigger(entity) and word_of(entity, "targetname") == names.RADIATION:
            return Hazard(volume=self._volumes.add(entity), damage=_RADIATION_DAMAGE, period=_SLOW_HURT_TICKS)
        return None

    def _place_entities(self, entities: dict[int, Entity], submodels: int) -> None:
        explosives: list[Explosive] = []
        for part, entity in entities.items():
            is_model = word_of(entity, "classname") in ("script_model", "misc_turret")
            model = self._scope.find(Model, model_of(entity)) if is_model else None
            if model is None and (is_trigger(entity) or not 0 < submodel_of(entity) < submodels):
                continue
            origin, axes = origin_of(entity), reproducible(axes_from_angles(angles_of(entity)))
            if model is None:
                self.placed.append(Placed(part, "", submodel_of(entity), origin, axes))
                continue
            axes *= number_of(entity, "modelscale") or 1.0
            cracked = tuple(bone for bone in model.bone_names if fnmatch(bone.lower(), names.CRACKED_WINDOWS))
            self.placed.append(Placed(part, model.name, 0, origin, axes, cracked))
            if kind := _explosive_kind(entity):
                self.destructibles.append(Destructible(part, kind, self._wreck(model, kind)))
                numbers = {field: getattr(kind, field) for field in Explosive.FIELDS if field in kind._fields}
                explosives.append(Explosive(part=part, centre=origin + middle_of_model(model) @ axes, **numbers))
        self._note_excess("cars, barrels and tanks", len(explosives), MAX_DESTRUCTIBLES, "cannot explode")
        del self.destructibles[MAX_DESTRUCTIBLES:]
        self._tables.explosives = Explosive.table(explosives[:MAX_DESTRUCTIBLES])

    def _wreck(self, model: Model, kind: names.ExplosiveKind) -> str:
        stem = model.name.lower().removesuffix("_mp").removesuffix("_destructible")
        return next((name for wreck in kind.wrecks if self._scope.has(Model, name := wreck.format(stem))), "")

    def _bombed(self, goal: Goal, entities: dict[int, Entity]) -> dict[int, str]:
        """The wreck of each part that a bomb's target is made of."""
        target = word_of(goal.entity, "target")
        wrecks = {
            part: model_of(entity) + names.BOMBED_SUFFIX
            for part, entity in entities.items()
            if target and word_of(entity, "targetname") == target
        }
        return {part: wreck for part, wreck in wrecks.items() if self._scope.has(Model, wreck)}

    def _place_panes(self) -> None:
        glass = self._scope.find_only(Glass) or Glass("")
        self.pane_count = len(glass.panes)
        panes = glass.panes[: min(MAX_PANES, MAX_PARTS - self._tables.first_pane)]
        self._note_excess("panes of glass", len(glass.panes), len(panes), "cannot break")
        runs = glass.corners, panes["first_corner"], panes["corner_count"]
        middles = (reduce_spans(np.minimum, *runs) + reduce_spans(np.maximum, *runs)) / 2
        axes = reproducible(axes_from_quaternion(panes["rotation"]))
        offsets = (middles[:, :, None] * axes[:, :2]).sum(axis=1)
        self._tables.panes = Array.of(Vec, (panes["origin"] + offsets).astype(np.float32))
        self._tables.first_prop = min(self._tables.first_pane + len(glass.panes), MAX_PARTS)

    def _place_props(self, entities: tuple[DynamicEntity, ...]) -> None:
        props: list[Prop] = []
        movable = sum(self._scope.has(Model, entity.model) for entity in entities)
        self._note_excess("loose props", movable, MAX_PARTS - self._tables.first_prop, "cannot move")
        rotations = np.reshape([entity.rotation for entity in entities], (-1, 4))
        all_axes = reproducible(axes_from_quaternion(rotations))
        for entity, axes in zip(entities, all_axes, strict=True):
            model, part = self._scope.find(Model, entity.model), self._tables.first_prop + len(props)
            if model and part < MAX_PARTS:
                self.props.append(entity)
                props.append(self._prop(entity, model, axes))
                self.placed.append(Placed(part, model.name, 0, entity.origin, axes))
            elif model or entity.brush_model:
                self.placed.append(Placed(-1, entity.model if model else "", entity.brush_model, entity.origin, axes))
        self._tables.props = Prop.table(props)

    def _prop(self, entity: DynamicEntity, model: Model, axes: np.ndarray) -> Prop:
        preset = self._scope.find(PhysicsPreset, entity.physics or model.physics_preset) or PhysicsPreset("")
        half = np.subtract(model.maxs, model.mins) / 2
        return Prop(
            centre=entity.origin + middle_of_model(model) @ axes,
            rotation=entity.rotation,
            radius=max(half.mean(), 2.0),
            size=max(half.min() - 0.25, 0.25),
            thin_axis=np.eye(3)[half.argmin()],
            health=min(max(entity.health, 0), 30_000) if entity.kind == PropKind.DESTRUCTIBLE else 0,
            mass=min(max(preset.mass, 0.1), 1000),
            bounce=min(max(preset.bounce, 0.1), 0.6),
        )


def middle_of_model(model: Model) -> np.ndarray:
    return np.add(model.mins, model.maxs) / 2


def _belongs(entity: Entity, allowed: set[str]) -> bool:
    modes = word_of(entity, "script_gameobjectname").split()
    in_the_world = max(map(abs, origin_of(entity))) <= WORLD_EDGE
    return in_the_world and (not modes or not allowed.isdisjoint(modes))


def _explosive_kind(entity: Entity) -> names.ExplosiveKind | None:
    if names.BARREL_NAME in (word_of(entity, "targetname"), word_of(entity, "script_noteworthy")):
        return names.BARREL
    found = word_of(entity, "destructible_type")
    return next((kind for prefix, kind in names.EXPLOSIVE_TYPES.items() if found.startswith(prefix)), None)
