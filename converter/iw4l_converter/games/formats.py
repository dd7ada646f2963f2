"""Recognises a FastFile's game by its header, and reads and writes the zones of each.

Only the schema of the game at hand is imported, and `identify` needs neither numpy nor numba.
"""

import os
import struct
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from iw4l_converter.fastfile import limits
from iw4l_converter.fastfile.errors import ZoneError

if TYPE_CHECKING:
    import numpy as np

    from iw4l_converter.fastfile.notation import Schema, Type
    from iw4l_converter.fastfile.zone import Zone

UNSIGNED, SIGNED, IW4X = b"IWffu100", b"IWff0100", b"IW4x\3\0\0\0"
HEADER = struct.Struct("<8sI")
STAMP = b"\1" + bytes(8)  # A flag, and the time of the build.
T5_PADDING = 64  # Black Ops reads its files in whole pieces, and wants some bytes after the stream.
SUPPORTED = "iw4l reads the PC zones of Modern Warfare 2, Modern Warfare 3 and Black Ops."


class Format(NamedTuple):
    game: str
    header_size: int = HEADER.size + len(STAMP)
    zstd: bool = False
    scrambled: frozenset[str] = frozenset()  # Types of asset that the format's tool makes unreadable.


MAP_TYPES = ("clipmap", "comworld", "glassworld", "mapents", "fxworld", "gfxworld")
PLUTONIUM = Format("iw5", zstd=True, scrambled=frozenset(("techniqueset", "weapon", *MAP_TYPES)))
FORMATS = {276: Format("iw4"), 1: Format("iw5"), 473: Format("t5", HEADER.size), 2000: PLUTONIUM}
OTHER_GAMES = {5: "Call of Duty 4", 387: "World at War", 146: "Black Ops II", 147: "Black Ops II"}
IW4X_DLC_VERSIONS = (277, *range(316, 361))


def schema_of(game: str, variant: str = "SCHEMA") -> "Schema":
    return getattr(import_module(f"iw4l_converter.games.{game}.schema.assets"), variant)


def identify(path: str | os.PathLike[str]) -> str:
    """The game of a zone, from its first bytes."""
    return _recognise(Path(path).name, _read(Path(path), HEADER.size)).game


def read_zone(path: str | os.PathLike[str]) -> "Zone":
    identify(path)  # A large file of another kind is refused unread.
    return parse_zone(_read(Path(path)), Path(path).name)


def parse_zone(content: bytes, file: str) -> "Zone":
    """The zone in a file's bytes. `file` names it in errors."""
    found = _recognise(file, content[: HEADER.size])

    from iw4l_converter.fastfile.container import Container, open_stream
    from iw4l_converter.fastfile.reader import read_stream

    container = Container(found.header_size, content.startswith(SIGNED), found.zstd, content.startswith(IW4X))
    schema = schema_of(found.game, "IW4X_SCHEMA" if container.masked else "SCHEMA")
    return read_stream(open_stream(file, content, container), schema, found.scrambled)


def write_zone(
    game: str,
    assets: Iterable[tuple[str, Any]],
    *,
    bits: int = 32,
    signed: bool = False,
    name: str = "",
    level: int = 1,
) -> bytes:
    """A FastFile of (type, struct) pairs; `fastfile.writer` says how structs are given. `level` is zlib's."""
    from zlib_ng import zlib_ng

    from iw4l_converter.fastfile.signed import sign
    from iw4l_converter.fastfile.writer import write_stream

    version, found = next(item for item in FORMATS.items() if item[1].game == game)
    stamped = found.header_size > HEADER.size
    if signed and not stamped:
        raise ValueError(f"{game} has no signed zones")
    compressed = zlib_ng.compress(write_stream(schema_of(game), bits, assets), level)
    header = HEADER.pack(SIGNED if signed else UNSIGNED, version)
    if not stamped:
        return header + compressed + bytes(T5_PADDING + -(len(header) + len(compressed)) % T5_PADDING)
    return header + STAMP + (sign(compressed, name) if signed else compressed)


def row_dtype(game: str, declared: "Type") -> "np.dtype":
    """The numpy dtype of a struct that holds no pointers."""
    from iw4l_converter.fastfile.layout import Layouts

    return Layouts(schema_of(game), 32).of(declared).dtype


def _read(path: Path, size: int = -1) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise ZoneError(path.name, "this is not a file", "Name a zone, such as mp_rust.ff.")
        if path.stat().st_size > limits.MAX_ZONE_BYTES:
            cause = f"the file is larger than the limit of {limits.MAX_ZONE_BYTES // limits.MIB:,} MiB"
            raise ZoneError(path.name, cause, limits.ADVICE)
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise ZoneError(path.name, f"the file cannot be read ({error.strerror})", "") from error


def _recognise(file: str, head: bytes) -> Format:
    if len(head) < HEADER.size:
        raise ZoneError(file, "the file is too short to be a zone" if head else "the file is empty")
    magic, version = HEADER.unpack(head)
    known_magic = magic in (UNSIGNED, SIGNED, IW4X)
    if known_magic and version in FORMATS and (magic != IW4X or FORMATS[version].game == "iw4"):
        return FORMATS[version]
    if magic.startswith(b"IW4x") and not known_magic:
        cause = f"this zone is in revision {int.from_bytes(magic[4:], 'little')} of IW4x's format, not 3"
    elif magic[2:4] != b"ff" and not known_magic:
        cause = "this is not a FastFile"
    elif version > 0xFFFF and version & 0xFFFF == 0:
        cause = f"this is a console zone (big-endian, version {int.from_bytes(head[8:], 'big')})"
    elif version in OTHER_GAMES:
        cause = f"this is a zone of {OTHER_GAMES[version]} (version {version})"
    elif known_magic and version in IW4X_DLC_VERSIONS:
        cause = f"this zone has version {version}, a format of IW4x's extra maps that is not supported"
    else:
        cause = f"this zone has the unsupported version {version}"
    raise ZoneError(file, cause, SUPPORTED)
