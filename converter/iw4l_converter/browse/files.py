"""An asset as the files that other programs open."""

import csv
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from iw4l_cache.diff.fields import plain
from iw4l_cache.errors import MissingAssetError
from iw4l_cache.pixels import dds, png, sheet
from iw4l_cache.record import Asset
from iw4l_cache.records.entities import Entities
from iw4l_cache.records.image import Image
from iw4l_cache.records.shader import Shader
from iw4l_cache.records.sound import SoundClip
from iw4l_cache.records.text import CompiledScript, LocalizedText, RawFile, StringTable
from iw4l_cache.records.weapon import Weapon
from iw4l_converter.d3d9.assembly import disassemble
from iw4l_converter.media.sound import clip_samples, write_wav

_FORMULA = re.compile(r"[\t\r]|\s*[-+=@]")
_NUMBER = re.compile(r"[-+]?[0-9]*\.?[0-9]+")


class File(NamedTuple):
    """With `folders`, the asset's name is a path, whose folders are kept."""

    stem: str
    suffix: str
    content: bytes
    folders: bool = False


def files_of(asset: Asset, *, as_dds: bool = False, raw: bool = False) -> Iterator[File]:
    """`raw` leaves a table's cells exactly as the game has them. Types with no format of their own are JSON."""
    name = asset.name
    match asset:
        case Image() if not asset.levels:
            raise MissingAssetError("none of the baked archives has its pixels")
        case Image():
            yield File(name, ".dds", dds(asset)) if as_dds else File(name, ".png", png(sheet(asset)))
        case SoundClip():
            yield File(_without(name, ".wav", ".mp3"), ".wav", write_wav(clip_samples(asset), asset.rate), True)
        case RawFile():
            yield File(name, "", asset.data.tobytes(), True)
        case CompiledScript():
            yield File(name, ".bytecode", asset.bytecode.tobytes(), True)
            yield File(name, ".stack", asset.stack.tobytes(), True)
        case StringTable():
            yield File(_without(name, ".csv"), ".csv", _csv(asset, raw), True)
        case LocalizedText():
            yield File(name, ".txt", asset.text.encode())
        case Entities():
            yield File(name, ".ents", entity_text(asset).encode(), True)
        case Shader():
            yield File(name, ".cso", asset.bytecode.tobytes())
            yield File(name, ".glsl", asset.glsl.encode())
            yield File(name, ".asm", disassemble(asset.bytecode.tobytes()).encode())
        case _:
            record = plain(asset)
            if isinstance(asset, Weapon):
                record = {"name": name, **record.pop("fields"), **record}
            yield File(name, ".json", msgspec.json.format(msgspec.json.encode(record), indent=1) + b"\n")


def entity_text(entities: Entities) -> str:
    """As map editors write them."""
    blocks = ("".join(f'"{key}" "{value}"\n' for key, value in each.items()) for each in entities.entities)
    return "".join(f"{{\n{block}}}\n" for block in blocks)


def _without(name: str, *suffixes: str) -> str:
    return name.rpartition(".")[0] if name.lower().endswith(suffixes) else name


def _csv(table: StringTable, raw: bool) -> bytes:
    file = io.StringIO()
    csv.writer(file).writerows(table.rows if raw else ([_as_text(cell) for cell in row] for row in table.rows))
    text = file.getvalue()
    if raw:
        try:
            return text.encode("cp1252")
        except UnicodeEncodeError:
            return text.encode()
    # Without a byte order mark, Excel would take UTF-8 for the local code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _as_text(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
