"""How two versions of an asset differ, in the terms that suit its type."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import unified_diff
from typing import Any

import numpy as np
from msgspec.structs import replace

from iw4l_cache.diff.fields import Detail, details, record_details, shown
from iw4l_cache.diff.placements import entity_details, world_details
from iw4l_cache.names import counted
from iw4l_cache.record import Asset
from iw4l_cache.records.entities import Entities
from iw4l_cache.records.image import BLOCKS, Image
from iw4l_cache.records.material import Material
from iw4l_cache.records.model import Model
from iw4l_cache.records.shader import PixelShader, Shader, VertexShader
from iw4l_cache.records.text import RawFile, StringTable
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.records.world import World

MAX_COMPARED_LINES = 50_000  # The time that a text diff takes can grow with the square of this.


def describe(before: Asset, after: Asset) -> list[Detail]:
    """At least one detail, for two versions whose digests differ."""
    reading = _READINGS.get(type(before), record_details)
    return list(reading(before, after)) or [Detail("record", note="holds equal values in another form")]


def _weapon(before: Weapon, after: Weapon) -> Iterator[Detail]:
    for key, value in (before.fields | after.fields).items():
        nothing = type(value)()  # A weapon leaves out what is zero, false or empty.
        yield from details(before.fields.get(key, nothing), after.fields.get(key, nothing), key)
    yield from record_details(before, after, but=["fields"])


def _model(before: Model, after: Model) -> Iterator[Detail]:
    if len(before.lods) != len(after.lods):
        yield Detail("lods", len(before.lods), len(after.lods))
    for number, (old, new) in enumerate(zip(before.lods, after.lods, strict=False)):
        counts = [
            Detail(f"lods[{number}].{part}", len(getattr(old, part)), len(getattr(new, part)))
            for part in ("triangles", "vertices", "surfaces")
        ]
        resized = [count for count in counts if count.before != count.after]
        yield from resized
        # Once a mesh has another size, comparing it row by row says nothing more.
        arrays = ("triangles", "vertices", "surfaces", "skin") if resized else ()
        yield from record_details(old, new, f"lods[{number}]", but=arrays)
    yield from record_details(before, after, but=["lods"])


def _material(before: Material, after: Material) -> Iterator[Detail]:
    """Textures pair by name, since a new one moves the others down."""
    earlier = {texture.name_hash: texture for texture in before.textures}
    for row, texture in enumerate(after.textures):
        if old := earlier.pop(texture.name_hash, None):
            yield from record_details(old, texture, f"textures[{row}]")
        else:
            yield Detail("textures", note=f"gained {shown(texture.image)}")
    yield from (Detail("textures", note=f"lost {shown(texture.image)}") for texture in earlier.values())
    yield from record_details(before, after, but=["textures"])


def _raw_file(before: RawFile, after: RawFile) -> Iterator[Detail]:
    text = before.data.all() and after.data.all()  # Text holds no NUL.
    if text and before.data.tobytes() != after.data.tobytes():
        yield _text_detail("text", before.text.splitlines(), after.text.splitlines())
    yield from record_details(before, after, but=["data"] if text else [])


def _table(before: StringTable, after: StringTable) -> Iterator[Detail]:
    yield from record_details(before, after, but=["rows"])
    if before.rows != after.rows:
        yield _text_detail("rows", *([",".join(row) for row in table.rows] for table in (before, after)))


def _shader(before: Shader, after: Shader) -> Iterator[Detail]:
    yield from record_details(before, after, but=["glsl"])
    if before.glsl != after.glsl:
        yield _text_detail("glsl", before.glsl.splitlines(), after.glsl.splitlines())


def _text_detail(field: str, before: Sequence[str], after: Sequence[str]) -> Detail:
    if max(len(before), len(after)) > MAX_COMPARED_LINES:
        return Detail(field, note=f"differs, and is past the limit of {MAX_COMPARED_LINES:,} lines for a text diff")
    lines = tuple(unified_diff(before, after, lineterm=""))[2:]
    if not lines:
        return Detail(field, note="differs only in line endings, separators or encoding")
    gained, lost = (sum(line.startswith(mark) for line in lines) for mark in "+-")
    return Detail(field, note=f"gained {counted(gained, 'line')} and lost {lost:,}", lines=lines)


def _image(before: Image, after: Image) -> Iterator[Detail]:
    from iw4l_cache.pixels import sheet  # Pillow takes longer to import than most comparisons do to run.

    if bool(before.levels) != bool(after.levels):
        was, now = ("in the zone" if each.levels else "in a file" for each in (before, after))
        yield Detail("pixels", was, now)
        yield from record_details(before, after, but=["format", "width", "height", "depth", "levels", "data"])
        return
    yield from record_details(before, after, but=["data"])
    if not before.levels or before.level_extent(0) != after.level_extent(0):
        return
    old, new = map(sheet, _differing_strips(before, after))
    differing = (old.view("u4") != new.view("u4"))[..., 0]
    if count := int(differing.sum()):
        most = (np.maximum(old, new) - np.minimum(old, new)).max()
        share = f"{100 * count / math.prod(before.level_extent(0)):.3g}%"
        yield Detail(
            "pixels", note=f"differ in {share} of the image ({counted(count, 'texel')}), by up to {most} of 255"
        )
    elif before.data.tobytes() != after.data.tobytes():
        yield Detail("pixels", note="look the same at full size; the mip levels or the encoding differ")


def _differing_strips(before: Image, after: Image) -> list[Image]:
    """Two images cut down to the rows of blocks whose bytes differ, which spares decoding the rest."""
    side = BLOCKS[before.format][0]
    if before.format is not after.format or before.height % side:
        return [before, after]
    old, new = (each.level(0).reshape(each.level_extent(0)[2] * each.height // side, -1) for each in (before, after))
    rows = (old != new).any(axis=1)
    rows[0] = True  # An image cannot be empty.
    strip = Image("", format=before.format, width=before.width, height=side * int(rows.sum()), levels=1)
    return [replace(strip, data=strips[rows].ravel()) for strips in (old, new)]


_READINGS: dict[type[Asset], Callable[[Any, Any], Iterable[Detail]]] = {
    Weapon: _weapon,
    Model: _model,
    Material: _material,
    World: world_details,
    Entities: entity_details,
    RawFile: _raw_file,
    StringTable: _table,
    VertexShader: _shader,
    PixelShader: _shader,
    Image: _image,
}
