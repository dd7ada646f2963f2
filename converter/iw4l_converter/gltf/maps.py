"""A whole map: its surfaces by material, its props as instances, its entities, lights and sky."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from iw4l_cache.physique import EYES
from iw4l_cache.records.collision import Collision
from iw4l_cache.records.entities import (
    INTERMISSION,
    Entities,
    Entity,
    Glass,
    angles_of,
    awaits_explosion,
    model_of,
    number_of,
    origin_of,
    submodel_of,
    word_of,
)
from iw4l_cache.records.material import Material
from iw4l_cache.records.model import Model
from iw4l_cache.records.world import SurfaceGroup, World
from iw4l_cache.scope import Scope
from iw4l_cache.space import axes_from_quaternion, quaternion_from_angles, quaternion_from_axes
from iw4l_converter.gltf.baked import BakedLight
from iw4l_converter.gltf.collision import CollisionMeshes
from iw4l_converter.gltf.export import Export, aimed
from iw4l_converter.gltf.lightmaps import Atlas
from iw4l_converter.gltf.lights import add_lights, primary_lights
from iw4l_converter.gltf.models import rigid_parts
from iw4l_converter.gltf.parts import Part, pane_part, world_parts
from iw4l_converter.gltf.sky import add_sky
from iw4l_converter.gltf.textures import lightmap_texture
from iw4l_converter.gltf.units import METRES_PER_INCH, finite, metres, numbers, placement, unit_quaternions, y_up

_SKY_DISTANCE = 4.0  # In radii of the map.
_NEAR = 0.1
_EYE_HEIGHT = EYES[0]
_DAMAGE_TAGS = ("tag_*_d",)  # A destructible's cracked windows and broken lamps.


@dataclass(frozen=True)
class MapOptions:
    lod: int = 0  # Of props.
    sky: bool = True
    collision: bool = False
    baked_lighting: bool = False
    camera: Sequence[float] | None = None  # X, Y, Z, yaw and pitch, in place of the intermission's.


def export_map(scope: Scope, options: MapOptions, texture_folder: str | None = None) -> Export:
    export = Export(scope, scope.map_name, texture_folder, lifting=True)
    _Map(export, options).write()
    return export


class _Map:
    def __init__(self, export: Export, options: MapOptions) -> None:
        self._export, self._options = export, options
        self._scope, self._document = export.scope, export.document
        self._world = world = self._scope.only(World)
        self._collision = self._scope.find_only(Collision)
        self._lights = primary_lights(self._scope)
        self._atlas = Atlas(self._scope)
        self._baked = BakedLight(world, self._lights, self._atlas) if options.baked_lighting else None
        self._lightmap = lightmap_texture(self._scope, self._atlas) if world.lightmaps else None
        self._solids = CollisionMeshes(export, self._collision) if options.collision and self._collision else None
        export.materials.shadeless = options.baked_lighting
        self._groups: dict[str, int] = {}
        self._props: dict[tuple[str, bool], tuple[int | None, list[tuple[Part, bool]]]] = {}
        self._brush_models: dict[int, int | None] = {}
        corners = finite(np.vstack([world.mins, world.maxs, world.static_models["mins"], world.static_models["maxs"]]))
        self._centre = (corners.min(0) + corners.max(0)) / 2
        self._radius = max(float(np.linalg.norm(corners.max(0) - self._centre)), 1.0)

    def write(self) -> None:
        world, entities = self._world, self._scope.find_only(Entities) or Entities("")
        for part in self._brush_parts(0):
            mesh = self._export.meshes.add(part.material, [part], self._lightmap)
            self._document.node(part.material, self._group("world"), mesh=mesh)
        self._add_static_models()
        self._add_loose_props()
        self._add_glass()
        self._add_camera(entities)
        for entity in entities.entities:
            self._add_entity(entity)
        lights = world.surfaces["light"]
        suns = lights[(lights > 0) & (lights <= world.last_sun)]
        sun = int(np.bincount(suns).argmax()) if len(suns) else world.last_sun
        sun_at = np.add(self._centre, (0, 0, self._radius / 2))
        add_lights(self._export, self._lights, self._atlas.exposure, sun, sun_at)
        if self._options.sky:
            add_sky(self._export, world, self._centre, self._radius * _SKY_DISTANCE)
        self._add_solids(0, {})

    def _group(self, name: str) -> int:
        if name not in self._groups:
            self._groups[name] = self._document.node(name)
        return self._groups[name]

    def _brush_parts(self, brush_model: int) -> list[Part]:
        world, materials = self._world, self._export.materials
        _, _, first, count = world.brush_models[brush_model].item()
        surfaces = world.surfaces[first : first + count]
        seen = [row for row in np.unique(surfaces["material"]).tolist() if self._is_scenery(world.materials[row])]
        drawn = np.isin(surfaces["material"], seen) & (surfaces["group"] != SurfaceGroup.SHADOW_ONLY)
        parts = list(world_parts(world, surfaces[drawn & (surfaces["sky"] == 0)], self._atlas))
        if self._baked is None:
            return parts
        looks = [materials.look(part.material, self._lightmap) for part in parts]
        return [
            self._baked.world_part(part if look.tinted else replace(part, colors=None)) if look.lit else part
            for part, look in zip(parts, looks, strict=True)
        ]

    def _is_scenery(self, name: str) -> bool:
        material = self._scope.find(Material, name)
        return self._export.materials.is_seen(name) and not (material and material.sky)

    def _brush_model(self, number: int) -> int | None:
        if number not in self._brush_models and 0 < number < len(self._world.brush_models):
            parts = self._brush_parts(number)
            self._brush_models[number] = self._export.meshes.add(f"brush_model_{number}", parts, self._lightmap)
        return self._brush_models.get(number)

    def _prop(
        self, name: str, origin: Any, axes: np.ndarray, lit_at: Any = None, *, destructible: bool = False
    ) -> int | None:
        """A model's mesh, which all its instances share unless each has its own light."""
        key, export = (name.lower(), destructible), self._export
        if key not in self._props:
            if (model := self._scope.find(Model, name)) is None:
                export.missing[Model.TYPE, name] = None
                return None
            parts = rigid_parts(model, self._options.lod, _DAMAGE_TAGS if destructible else ())
            parts = [part for part in parts if export.materials.is_seen(part.material)]
            lit = [(part, export.materials.look(part.material).lit) for part in parts] if self._baked else []
            self._props[key] = export.meshes.add(model.name, parts), lit
        mesh, lit = self._props[key]
        if mesh is None or self._baked is None:
            return mesh
        origin = finite(origin)
        lit_at = origin + axes[2] * _EYE_HEIGHT / 4 if lit_at is None else lit_at
        return export.meshes.recolored(mesh, self._baked.prop_colors(lit, origin, axes, lit_at))

    def _add_static_models(self) -> None:
        placed = self._world.static_models
        axes, sizes = finite(placed["axes"]), finite(placed["scale"])
        mirrored = np.where(np.linalg.det(axes) < 0, -1, 1)
        translations, scales = numbers(metres(placed["origin"])), numbers(sizes * mirrored)
        rotations = numbers(y_up(unit_quaternions(quaternion_from_axes(axes * mirrored[:, None, None]))))
        origins, lit_at, scaled = placed["origin"], placed["lighting_origin"], axes * sizes[:, None, None]
        for row, number in enumerate(placed["model"].tolist()):
            name = self._world.models[number]
            place = {"translation": translations[row], "rotation": rotations[row], "scale": [scales[row]] * 3}
            mesh = self._prop(name, origins[row], scaled[row], lit_at[row])
            self._document.node(f"{name}.{row:03}", self._group("static_models"), mesh=mesh, **place)
            self._add_prop_solid(name, place)

    def _add_loose_props(self) -> None:
        for prop in self._collision.dynamic_entities if self._collision else ():
            if prop.model:
                mesh = self._prop(prop.model, prop.origin, axes_from_quaternion(prop.rotation))
            else:
                mesh = self._brush_model(prop.brush_model)
            name = prop.model or f"brush_model_{prop.brush_model}"
            place = placement(prop.origin, prop.rotation)
            self._document.node(name, self._group("loose_props"), mesh=mesh, extras={"kind": prop.kind}, **place)

    def _add_glass(self) -> None:
        glass = self._scope.find_only(Glass) or Glass("")
        for pane in np.flatnonzero(glass.panes["corner_count"] >= 3).tolist():
            mesh = self._export.meshes.add(f"pane_{pane}", [pane_part(glass, pane)])
            self._document.node(f"pane_{pane}", self._group("glass"), mesh=mesh)

    def _add_camera(self, entities: Entities) -> None:
        """At the intermission, or else with the eyes of the first player."""
        views = [(origin_of(entity), angles_of(entity)) for entity in entities.of_class(INTERMISSION)]
        for spawn in entities.spawns()[:1]:
            x, y, z = origin_of(spawn)
            views.append(((x, y, z + _EYE_HEIGHT), angles_of(spawn)))
        if self._options.camera:
            x, y, z, yaw, pitch = self._options.camera
            views = [((x, y, z), (pitch, yaw, 0))]
        for origin, angles in views[:1]:
            away = float(np.linalg.norm(finite(origin) - self._centre))
            lens = self._export.camera(_NEAR, (away + self._radius * (_SKY_DISTANCE + 1)) * METRES_PER_INCH + _NEAR)
            place = aimed(origin, quaternion_from_angles(angles))
            self._document.node("intermission_camera", camera=lens, **place)

    def _add_entity(self, entity: Entity) -> None:
        kind, rotation = entity.get("classname", "entity"), quaternion_from_angles(angles_of(entity))
        place = placement(origin_of(entity), rotation)
        mesh = None
        if _is_drawn(entity) and (model := model_of(entity)):
            scale = number_of(entity, "modelscale", 1.0) or 1.0
            place["scale"] = numbers([scale] * 3)
            axes = axes_from_quaternion(rotation) * scale
            mesh = self._prop(model, origin_of(entity), axes, destructible="destructible_type" in entity)
            self._add_prop_solid(model, place)
        elif _is_drawn(entity) and submodel_of(entity) > 0:
            mesh = self._brush_model(submodel_of(entity))
            self._add_solids(submodel_of(entity), place)
        name = " ".join(filter(None, [kind, model_of(entity), entity.get("targetname")]))
        self._document.node(name, self._group("entities"), mesh=mesh, extras=dict(entity), **place)

    def _add_solids(self, submodel: int, place: dict[str, Any]) -> None:
        for name, mesh in self._solids.of_submodel(submodel).items() if self._solids else ():
            self._document.node(name, self._group("collision"), mesh=mesh, **place)

    def _add_prop_solid(self, name: str, place: dict[str, Any]) -> None:
        if self._solids and (model := self._scope.find(Model, name)):
            mesh = self._solids.of_model(model)
            if mesh is not None:
                self._document.node(f"collision_{name}", self._group("collision"), mesh=mesh, **place)


def _is_drawn(entity: Entity) -> bool:
    """When a match begins."""
    return word_of(entity, "classname").startswith(("script_", "misc_")) and not awaits_explosion(entity)
