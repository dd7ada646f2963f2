"""What there is to know about one asset: its values, its text, and its ties to others."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from iw4l_cache.diff.fields import plain
from iw4l_cache.inventory import NO_MAP, Filter, Held, held_in, home_map, load_order
from iw4l_cache.record import Asset, Record
from iw4l_cache.records.animation import Animation
from iw4l_cache.records.catalog import ASSET_TYPES
from iw4l_cache.records.entities import Entities
from iw4l_cache.records.image import Image
from iw4l_cache.records.material import Material
from iw4l_cache.records.shader import Shader
from iw4l_cache.records.sound import SoundClip
from iw4l_cache.records.text import RawFile, StringTable
from iw4l_cache.records.weapon import Weapon
from iw4l_converter.browse.files import entity_text
from iw4l_converter.d3d9.assembly import disassemble


def facts(held: Held, asset: Asset) -> dict[str, Any]:
    """The record's fields, with an array or a long text reduced to its length, and what follows from them."""
    values = {field: _outline(getattr(asset, field)) for field in asset.__struct_fields__ if field != "name"}
    match asset:
        case Weapon():
            return values.pop("fields") | values
        case Image():
            return values | {"pixels_from": _pixels_from(held)}
        case Animation() | SoundClip():
            return values | {"seconds": round(asset.duration, 3)}
        case Material():
            constants = asset.constants[["name", "value"]].tolist()
            return values | {"constants": {plain(name): plain(value) for name, value in constants}}
        case Shader():
            del values["glsl"]
        case StringTable():
            values["rows"] = len(asset.rows)
        case Entities():
            values["entities"] = len(asset.entities)
    return values


def texts(asset: Asset) -> dict[str, str]:
    """What is best read as lines, by its title."""
    match asset:
        case Shader():
            return {"disassembly": disassemble(asset.bytecode.tobytes()), "glsl": asset.glsl}
        case RawFile() if asset.data.all():  # Text holds no NUL.
            return {"text": asset.text}
        case StringTable():
            return {"rows": "\n".join(",".join(row) for row in asset.rows)}
        case Entities():
            return {"entities": entity_text(asset)}
    return {}


def uses(held: Held, asset: Asset) -> list[dict[str, Any]]:
    scope = held.scope()
    return [
        {"type": type_name, "name": name, "present": any(scope.holders(type_name, name))}
        for type_name, name in sorted(set(asset.uses()))
    ]


def used_by(held: Held) -> Iterator[Held]:
    """The assets that name this one and are loaded along with it."""
    entry, game, key = held.entry, held.pack.game, (held.type, held.name.lower())
    home = home_map(entry, held.row)
    everywhere = [row for row, pack in enumerate(entry.manifest.packs) if pack.game == game]
    referring = Filter([name for name, kind in ASSET_TYPES.items() if kind.uses is not Asset.uses])
    verdicts: dict[str, bool] = {}  # By digest: maps repeat many of each other's assets.
    for row in everywhere if home == NO_MAP else load_order(entry, game, home):
        for other in held_in(entry, row, referring):
            if other.listing.digest not in verdicts:
                mentioned = entry.packs[row].mentions(other.listing, held.name)
                used = other.stored().uses() if mentioned else ()
                verdicts[other.listing.digest] = any((kind, name.lower()) == key for kind, name in used)
            if verdicts[other.listing.digest]:
                yield other


def _outline(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return len(value)
    if isinstance(value, Record):
        return {field: _outline(getattr(value, field)) for field in value.__struct_fields__}
    return [_outline(each) for each in value] if isinstance(value, tuple) else plain(value)


def _pixels_from(held: Held) -> str | None:
    versions = ((pack, pack.read(Image, listing)) for pack, listing in held.scope().holders(held.type, held.name))
    return next((pack.source for pack, image in versions if image.levels), None)
