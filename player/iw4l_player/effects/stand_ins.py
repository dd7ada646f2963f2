"""Plain effects and pictures of our own, for whatever an install lacks: a shot always shows where it went."""

import math
from collections.abc import Sequence
from enum import StrEnum
from functools import cache, partial
from typing import Any, NamedTuple, cast

import msgspec
import numpy as np

from iw4l_cache.record import Asset
from iw4l_cache.records.effect import (
    ELEMENT,
    FOREVER,
    LOOK,
    VELOCITY,
    Effect,
    ElementFlag,
    ElementKind,
    Frame,
    Spawning,
    Tracer,
)
from iw4l_cache.records.engine_inputs import SLOT_COUNT, Slot
from iw4l_cache.records.image import Image, ImageUsage
from iw4l_cache.records.material import (
    BlendFactor,
    CameraRegion,
    Cull,
    Material,
    MaterialTexture,
    SortKey,
    name_hash,
    render_state,
)
from iw4l_cache.scope import Scope
from iw4l_cache.shelf import A
from iw4l_player.render.load.built_in import built_in

PUFF, GLOW, STREAK, HOLE = "stand-in puff", "stand-in glow", "stand-in streak", "stand-in hole"
TRACER = "stand-in tracer"
_SIDE = 64

Rgba = tuple[int, int, int, int]


class StandIn(StrEnum):
    NOTHING = ""
    FLASH = "flash"
    IMPACT = "impact"
    BLOOD = "blood"
    EXPLOSION = "explosion"
    BANG = "bang"
    SMOKE_SCREEN = "smoke screen"
    EXHAUST = "exhaust"
    SMOKING = "smoking"
    BURNING = "burning"


class PlainScope(Scope):
    """Another scope, with every material drawn by the renderer's built-in shaders."""

    def __init__(self, scope: Scope) -> None:
        shaders, self._techniques = built_in(False)
        super().__init__([*scope.packs, *shaders.plus([self._techniques]).packs], scope.game)

    def find(self, kind: type[A], name: str) -> A | None:
        found = super().find(kind, name)
        if isinstance(found, Material):
            return cast(A, msgspec.structs.replace(found, technique_set=self._techniques.name))
        return found


class _Layer(NamedTuple):
    """One element. `looks` are half sizes and colours through its life."""

    kind: ElementKind
    visual: str
    life: tuple[int, int]
    looks: Sequence[tuple[float, Rgba]]
    particles: int = 1
    every: int = 0  # Milliseconds between particles, which makes it a loop.
    speed: tuple[float, float] = (0, 0)  # Along X, at birth and at death.
    scatter: float = 0  # Random speed to any side, likewise falling off.
    columns: dict[str, Any] | None = None


def _effect(name: str, *layers: _Layer) -> Effect:
    elements = np.zeros(len(layers), ELEMENT)
    velocities = np.zeros((len(layers), 3), VELOCITY)
    looks = np.zeros(sum(len(one.looks) for one in layers), LOOK)
    elements[["on_impact", "on_death", "emitted"]] = -1
    elements[["atlas_columns", "atlas_rows", "visual_count"]] = 1
    elements["flags"] = ElementFlag.SPAWN_IN_EFFECT_AXES | ElementFlag.NONUNIFORM_SIZE * (
        np.array([layer.kind for layer in layers]) == ElementKind.TAIL
    )
    first_look = 0
    for row, layer in enumerate(layers):
        columns = {
            "kind": layer.kind,
            "frame": Frame.SPAWN,
            "sort_order": row,
            "first_visual": row,
            "spawning": Spawning.LOOPING if layer.every else Spawning.ONCE,
            "interval_ms": layer.every,
            "count": (layer.particles, 0),
            "life_ms": layer.life,
            "rotation": (0, math.tau),
            "first_velocity": 3 * row,
            "velocity_count": 3,
            "first_look": first_look,
            "look_count": len(layer.looks),
        }
        for column, value in (columns | (layer.columns or {})).items():
            elements[row][column] = value
        first, last = layer.speed
        for sample, speed in zip(velocities[row], (first, last + (first - last) / 5, last), strict=True):
            scatter = layer.scatter * (speed / first if first else 1)
            sample["local"] = (speed / 2, -scatter, -scatter), (speed, 2 * scatter, 2 * scatter)
        for size, color in layer.looks:
            width = size / 12 if layer.kind == ElementKind.TAIL else size
            looks[first_look] = color, (-0.4, 0.8), ((0.8 * width, 0.8 * size), (0.4 * width, 0.4 * size)), 0
            first_look += 1
    visuals = tuple(layer.visual for layer in layers)
    return Effect(name, elements, velocities.ravel(), looks, visuals)


def _thinning(shade: tuple[int, int, int], alpha: int, *sizes: float) -> list[tuple[float, Rgba]]:
    alphas = np.linspace(alpha, 0, len(sizes)).round().astype(int).tolist()
    return [(size, (*shade, left)) for size, left in zip(sizes, alphas, strict=True)]


def _billowing(grey: int, alpha: int, *sizes: float) -> list[tuple[float, Rgba]]:
    """Fades in and out."""
    return [(size, (grey, grey, grey, alpha * (0 < row < len(sizes) - 1))) for row, size in enumerate(sizes)]


def _effects() -> list[Effect]:
    lit, falls, rises = {"lighting": 0.6}, {"gravity": (0.6, 0.4)}, {"gravity": (-0.03, 0), "lighting": 0.6}
    on_muzzle = {"frame": Frame.EFFECT, "origin": ((1, 0, 0), (5, 0, 0))}
    lifted = {"origin": ((24, 0, 0), (0, 0, 0))}
    fire, flame, ember = (255, 205, 130, 255), (255, 150, 50, 210), (255, 110, 30, 0)
    white = (255, 255, 255)
    pale = (205, 205, 205)
    dust = (190, 178, 160)
    soot = (72, 66, 60)
    red = (130, 14, 10)
    puff, glow = (partial(_Layer, ElementKind.BILLBOARD, picture) for picture in (PUFF, GLOW))
    spark, light = partial(_Layer, ElementKind.TAIL, GLOW), partial(_Layer, ElementKind.OMNI_LIGHT, "")
    hole = partial(_Layer, ElementKind.DECAL, HOLE, (1, 0))
    blast = (
        spark((300, 500), [(14, fire), (6, ember)], 24, 0, (500, 300), 450, falls),
        light((250, 0), [(500, fire), (100, ember)], columns=lifted),
    )
    layers = {
        StandIn.FLASH: [
            puff((300, 100), _thinning(pale, 30, 1, 6, 9), 1, 0, (90, 5), 4, lit),
            glow((40, 0), [(3.5, fire), (5, ember)], 3, columns=on_muzzle),
            light((60, 0), [(150, fire), (40, ember)], columns=on_muzzle),
        ],
        StandIn.IMPACT: [
            hole(_thinning(white, 255, 2.2, 2.2)),
            puff((450, 350), _thinning(dust, 170, 3, 9, 13), 3, 0, (90, 4), 18, lit),
            spark((100, 160), [(3.5, fire), (2, ember)], 4, 0, (170, 120), 110, falls),
        ],
        StandIn.BLOOD: [puff((250, 200), _thinning(red, 230, 3, 7, 9), 4, 0, (70, 6), 35, lit)],
        StandIn.EXPLOSION: [
            hole(_thinning(white, 170, 60, 60)),
            puff((1800, 1200), _thinning(soot, 230, 30, 70, 85, 95), 12, 0, (150, 4), 130, rises),
            glow((220, 220), [(35, fire), (62, flame), (70, ember)], 8, 0, (220, 20), 190),
            *blast,
        ],
        StandIn.BANG: [
            puff((1200, 600), _thinning(pale, 140, 12, 36, 48), 6, 0, (70, 3), 70, rises),
            glow((130, 0), _thinning(white, 255, 90, 40)),
            *blast,
        ],
        StandIn.SMOKE_SCREEN: [
            puff((5000, 0), _billowing(190, 235, 40, 110, 130, 140, 150, 160), 60, 150, (40, 2), 85, lit)
        ],
        StandIn.EXHAUST: [
            puff((1200, 500), _thinning(pale, 110, 7, 18, 26), FOREVER, 9, (0, 0), 6, lit),
            glow((40, 0), [(9, fire), (4, ember)], FOREVER, 8),
        ],
        StandIn.SMOKING: [puff((2000, 600), _billowing(180, 110, 6, 14, 22, 30), FOREVER, 160, (45, 35), 6, lit)],
        StandIn.BURNING: [
            puff((2200, 600), _billowing(45, 150, 8, 18, 28, 38), FOREVER, 150, (55, 45), 7, lit),
            glow((450, 250), [(7, ember), (12, flame), (5, ember)], FOREVER, 40, (45, 60), 14),
        ],
    }
    return [_effect(name.value, *parts) for name, parts in layers.items()]


def _picture(name: str, shade: Any, alpha: np.ndarray, target: BlendFactor) -> list[Asset]:
    level = np.stack(np.broadcast_arrays(shade, shade, shade, alpha), axis=-1).clip(0, 1)
    levels = [level]
    while len(level) > 1:
        level = level.reshape(len(level) // 2, 2, -1, 2, 4).mean(axis=(1, 3))
        levels.append(level)
    data = np.concatenate([np.rint(255 * level).astype(np.uint8).ravel() for level in levels])
    image = Image(name, usage=ImageUsage.COLOR, width=_SIDE, height=_SIDE, levels=len(levels), data=data)
    marks = target == BlendFactor.SOURCE_COLOR
    factors = ((BlendFactor.ZERO if marks else BlendFactor.SOURCE_ALPHA, BlendFactor.ZERO), (target, BlendFactor.ONE))
    state = render_state(
        blend=True,
        source_factor=factors[0],
        target_factor=factors[1],
        srgb_write=not marks,
        cull=Cull.NONE,
        depth_write=False,
        polygon_offset=marks,
    )
    first_state = np.full(SLOT_COUNT, -1, np.int16)
    first_state[Slot.EMISSIVE] = 0
    texture = MaterialTexture(name_hash("colorMap"), name, clamp=(True, True, True))
    order = SortKey.IMPACT_MARK if marks else SortKey.EFFECT
    material = Material(
        name, "", np.array([state]), first_state, (texture,), sort_key=order.value, camera_region=CameraRegion.EMISSIVE
    )
    return [image, material]


@cache
def stand_ins() -> Scope:
    y, x = (np.indices((_SIDE, _SIDE)) + 0.5) * 2 / _SIDE - 1
    inside, angle = (1 - np.hypot(x, y)).clip(0, 1), np.arctan2(y, x)
    mottle = np.sin(5 * x + 3 * np.sin(4 * y)) * np.sin(6 * y + 2 * np.sin(5 * x + 1))
    ragged = 1 + 0.2 * np.sin(7 * angle) + 0.15 * np.sin(12 * angle + 1)
    soft = inside * inside * (3 - 2 * inside)
    colors: Any = tuple((1.0, 0.85 - 0.1 * knot, 0.55 - 0.1 * knot, 1 - knot / 4) for knot in range(5))
    assets = [
        *_picture(PUFF, 0.9 + 0.1 * mottle, soft * (1 + 0.3 * mottle), BlendFactor.ONE_MINUS_SOURCE_ALPHA),
        *_picture(GLOW, 1.0, 1.3 * inside**2.5 * (1 + 0.3 * mottle), BlendFactor.ONE),
        *_picture(STREAK, 1.0, 1 - y * y, BlendFactor.ONE),
        *_picture(HOLE, 0.1, 2.2 * (inside * ragged) ** 1.6, BlendFactor.SOURCE_COLOR),
        Tracer(TRACER, STREAK, interval=2, speed=7000, length=160, width=0.7, colors=colors),
    ]
    return PlainScope(Scope.of([*assets, *_effects()]))
