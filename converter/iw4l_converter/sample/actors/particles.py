"""Describes an effect's elements in a few words each. A pair of numbers is a range, from least to most."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from iw4l_cache.records.effect import (
    ELEMENT,
    FOREVER,
    LOOK,
    VELOCITY,
    AtlasFlag,
    Effect,
    ElementFlag,
    ElementKind,
    Frame,
    Spawning,
)
from iw4l_cache.spans import span_starts
from iw4l_converter.sample.actors.pictures import ATLASES
from iw4l_converter.sample.tools.mesh import Point
from iw4l_converter.sample.tools.paint import rgb

Span = tuple[float, float]
SAMPLES = 7
LIT_SHARE = 0.45  # The light grid knows no sun, so smoke lit by it alone is too dark.


@dataclass(frozen=True)
class Spray:
    """Sequences run over a particle's life. Directions are in the effect's axes, X first."""

    visual: str
    life_ms: Span
    size: Sequence[float]
    count: int = 1
    every_ms: int = 0  # If set, it loops: `count` times, or for ever if that is 0.
    delay_ms: Span = (0, 0)
    kind: ElementKind = ElementKind.BILLBOARD
    colour: str = "#ffffff"
    alpha: Sequence[float] = (1, 0)
    length: float = 0  # Half that of a tail.
    ahead: Span = (0, 0)  # Inches a second.
    aside: float = 0
    slowing: Sequence[float] = (1, 1)
    drift: Point = (0, 0, 0)  # In the world's axes.
    start: Point = (0, 0, 0)
    scatter: Point = (0, 0, 0)
    gravity: float = 0
    bounce: float = 0
    spin: float = 0  # Radians a second, either way.
    lit: bool = False
    flags: int = 0
    frame: Frame = Frame.SPAWN


def _base_and_amplitude(least: Point | float, most: Point | float) -> np.ndarray:
    return np.array([least, np.subtract(most, least)])


def _sampled(values: Sequence[float]) -> np.ndarray:
    return np.interp(np.linspace(0, len(values) - 1, SAMPLES), range(len(values)), values)


def _element(spray: Spray) -> np.ndarray:
    row, side = np.zeros(1, ELEMENT), ATLASES.get(spray.visual, 1)
    row["kind"], row["frame"] = spray.kind, spray.frame
    row["spawning"] = Spawning.LOOPING if spray.every_ms else Spawning.ONCE
    row["flags"] = (
        spray.flags
        | ElementFlag.SPAWN_IN_EFFECT_AXES
        | ElementFlag.LOCAL_VELOCITY
        | ElementFlag.WORLD_VELOCITY * any(spray.drift)
        | ElementFlag.HAS_GRAVITY * bool(spray.gravity)
        | ElementFlag.COLLIDES * bool(spray.bounce)
        | ElementFlag.NONUNIFORM_SIZE * bool(spray.length)
    )
    row["interval_ms"], row["count"] = spray.every_ms, (spray.count or FOREVER, 0)
    row["delay_ms"] = _base_and_amplitude(*spray.delay_ms)
    row["life_ms"] = _base_and_amplitude(*spray.life_ms)
    row["origin"] = _base_and_amplitude(np.subtract(spray.start, spray.scatter), np.add(spray.start, spray.scatter))
    row["rotation"] = 0, 2 * np.pi * (spray.kind != ElementKind.TAIL)
    row["angular_velocity"] = np.outer((-1, 2), [spray.spin * (spray.kind == ElementKind.MODEL)] * 3)
    row["gravity"] = (spray.gravity, 0)
    row["bounce"] = (spray.bounce, 0)
    row["lighting"] = spray.lit * LIT_SHARE
    row["atlas_columns"] = side
    row["atlas_rows"] = side
    row["atlas_flags"] = AtlasFlag.RANDOM_START * (side > 1)
    row["velocity_count"] = row["look_count"] = SAMPLES
    row["on_impact"] = row["on_death"] = row["emitted"] = -1
    return row


def _velocities(spray: Spray) -> np.ndarray:
    samples, (slowest, fastest), aside = np.zeros(SAMPLES, VELOCITY), spray.ahead, spray.aside
    launch = _base_and_amplitude((slowest, -aside, -aside), (fastest, aside, aside))
    samples["local"] = launch * _sampled(spray.slowing)[:, None, None]
    samples["world"] = np.outer((0.7, 0.6), spray.drift)
    return samples


def _looks(spray: Spray) -> np.ndarray:
    samples, size = np.zeros(SAMPLES, LOOK), _sampled(spray.size)
    samples["color"][..., :3] = np.outer((255, 225), rgb(spray.colour))
    samples["color"][..., 3] = _sampled(spray.alpha)[:, None] * 255
    sizes = np.column_stack([size, np.full(SAMPLES, spray.length) if spray.length else size])
    samples["size"] = sizes[:, None] * np.array([[0.8], [0.4]])
    samples["scale"][:, 0] = size if spray.kind == ElementKind.MODEL else _sampled(spray.alpha)
    samples["spin"] = -spray.spin, 2 * spray.spin
    return samples


def effect(name: str, *sprays: Spray) -> Effect:
    ordered = sorted(sprays, key=lambda spray: not spray.every_ms)
    elements = np.concatenate(list(map(_element, ordered)))
    visuals = [[spray.visual] * (2 if spray.kind == ElementKind.DECAL else bool(spray.visual)) for spray in ordered]
    elements["visual_count"] = list(map(len, visuals))
    elements["first_visual"] = span_starts(elements["visual_count"])
    elements["first_velocity"] = elements["first_look"] = np.arange(len(ordered)) * SAMPLES
    return Effect(
        name,
        elements,
        np.concatenate(list(map(_velocities, ordered))),
        np.concatenate(list(map(_looks, ordered))),
        visuals=tuple(visual for own in visuals for visual in own),
        looping_ms=max(spray.every_ms and (spray.every_ms * spray.count or FOREVER) for spray in ordered),
    )
