"""The sun and the lamps, as bright in Blender as in the game."""

import math

import numpy as np

from iw4l_cache.records.lighting import LIGHT, LightKind, Lights
from iw4l_cache.records.world import World
from iw4l_cache.scope import Scope
from iw4l_cache.space import quaternion_from_angles
from iw4l_converter.gltf.export import Export, aimed
from iw4l_converter.gltf.units import METRES_PER_INCH, finite, linear, numbers

_EXTENSION = "KHR_lights_punctual"
# The games' light of 1 shows white as white. So does a sun of pi watts in Blender, which takes 683 lumens for one.
_LUX_OF_WHITE = 683 * math.pi
_MATCHED_AT = 0.4  # A lamp fades otherwise than the games': the two agree at this share of its radius.
_NARROWEST_CONE = 0.01
_TYPES = {LightKind.SUN: "directional", LightKind.SPOT: "spot", LightKind.OMNI: "point"}


def primary_lights(scope: Scope) -> np.ndarray:
    """Rows of LIGHT. Black Ops keeps its sun's colour with the world."""
    lights = scope.find_only(Lights)
    rows = lights.lights.copy() if lights else np.zeros(0, LIGHT)
    if daylight := scope.only(World).daylight:
        rows["diffuse"][rows["kind"] == LightKind.SUN] = daylight.diffuse
    return rows


def light_colors(lights: np.ndarray, exposure: float) -> np.ndarray:
    """Linear RGB as it is shown. Black Ops keeps its own."""
    own = np.maximum(finite(lights["diffuse"][:, :3]), 0)
    return np.where(own.any(1, keepdims=True), own * exposure, linear(finite(lights["color"])))


def add_lights(export: Export, lights: np.ndarray, exposure: float, sun: int, sun_at: np.ndarray) -> None:
    """Of a map's suns, which each light a region of it, only one can shine here."""
    document = export.document
    made: list[dict[str, object]] = []
    shining = [
        (row, light, color)
        for row, (light, color) in enumerate(zip(lights, light_colors(lights, exposure), strict=True))
        if color.any() and (row == sun if light["kind"] == LightKind.SUN else light["kind"] and light["radius"] > 0)
    ]
    if not shining:
        return
    group = document.node("lights")
    for row, light, color in shining:
        kind = LightKind(light["kind"])
        name = "sun" if kind is LightKind.SUN else f"{kind.name.lower()}_{row}"
        x, y, z = -finite(light["direction"])
        rotation = quaternion_from_angles(np.degrees([-np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x), 0]))
        place = aimed(sun_at if kind is LightKind.SUN else light["origin"], rotation)
        document.node(name, group, extensions=document.extension(_EXTENSION, {"light": len(made)}), **place)
        made.append({"name": name} | _light(kind, light, color))
    document.gltf.extensions |= document.extension(_EXTENSION, {"lights": made})


def _light(kind: LightKind, light: np.void, color: np.ndarray) -> dict[str, object]:
    strength = float(color.max()) * _LUX_OF_WHITE
    made: dict[str, object] = {"type": _TYPES[kind], "color": numbers(color / color.max())}
    if kind is not LightKind.SUN:
        made["range"] = reach = float(finite(light["radius"])) * METRES_PER_INCH
        strength *= ((1 - _MATCHED_AT) * _MATCHED_AT * reach) ** 2
    if kind is LightKind.SPOT:
        inner, outer = np.arccos(finite([light["cos_inner"], light["cos_outer"]]).clip(1e-3, 1)).tolist()
        outer = max(outer, _NARROWEST_CONE)
        made["spot"] = {"innerConeAngle": min(inner, outer * 0.99), "outerConeAngle": outer}
    return made | {"intensity": round(strength, 3)}
