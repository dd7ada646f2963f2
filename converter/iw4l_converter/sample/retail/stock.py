"""Hundreds of materials and kinds of prop, varied from the village's few."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np

from iw4l_converter.sample.art import palette
from iw4l_converter.sample.tools.finish import Finish
from iw4l_converter.sample.tools.mesh import Mesh, Part
from iw4l_converter.sample.tools.models import Prop
from iw4l_converter.sample.tools.noise import Noise
from iw4l_converter.sample.tools.paint import Painting

TEXTURE_SIDE = 512
MAX_VARIANTS = 64  # `Finish.varied` has so many ways to shift an image.


def _scuffed(paint: Callable[[Noise], Painting], noise: Noise) -> Painting:
    """With a specular map as large as the others, as the games' have."""
    painting, scuffs = paint(noise), np.round(noise.clouds(6, 0.5))
    return replace(painting, specular=painting.specular * (1 + scuffs * 0.1), gloss=painting.gloss * (1 + scuffs * 0.1))


def _variants(finish: Finish, repaints: int, count: int) -> list[Finish]:
    originals = [
        replace(
            finish,
            name=f"town_{finish.name}_{'abcd'[repaint]}",
            paint=partial(_scuffed, finish.paint),
            size=TEXTURE_SIDE,
        )
        for repaint in range(repaints)
    ]
    return [originals[number % repaints].varied(number // repaints) for number in range(count)]


class Stock:
    """Deals out the variants of each finish in turn, so that all of them come to be used."""

    def __init__(self) -> None:
        counts = {
            palette.PLASTER: 160,
            palette.ASHLAR: 64,
            palette.TIMBER: 48,
            palette.PLANKS: 48,
            palette.MOSAIC: 48,
            palette.GLAZED_SCALES: 48,
            palette.FLOOR_TILES: 32,
            palette.CONCRETE: 16,
            palette.RED_CANVAS: 24,
        }
        self._turns: dict[str, Iterator[Finish]] = {
            finish.name: cycle(_variants(finish, -(-count // MAX_VARIANTS), count)) for finish, count in counts.items()
        }

    def refinished(self, part: Part) -> Part:
        turns = self._turns.get(part.finish.name)
        return replace(part, finish=next(turns)) if turns else part


def kind_of(prop: Prop, number: int) -> Prop:
    """A prop like this one, in a size of its own."""
    size = 1 + (number % 7 - 3) * 0.025
    meshes = [mesh.scaled(size) for _, mesh in prop.lods]
    boxes = [(np.multiply(mins, size), np.multiply(maxs, size)) for mins, maxs in prop.boxes()]

    def shape(near: bool) -> Mesh:
        return meshes[0 if near else -1]

    return replace(prop, name=f"{prop.name}_{number}", shape=shape, blocks=boxes)
