"""An entry's manifest.json: which packs it is made of, and in which order each map sees them."""

from enum import StrEnum
from pathlib import Path

import msgspec

from iw4l_cache.errors import DamagedCacheError, Iw4lError
from iw4l_cache.names import storable
from iw4l_cache.version import CACHE_FORMAT

MANIFEST = "manifest.json"
GAMES = ("iw4", "iw5", "t5")


class Origin(StrEnum):
    """What a pack was baked from."""

    ZONE = "zone"
    ARCHIVE = "archive"
    DERIVED = "derived"  # From the other packs of one map.


class Problem(msgspec.Struct, frozen=True):
    """Something that the bake could not convert. A fatal one cost the whole zone or archive."""

    game: str
    zone: str
    message: str
    type: str = ""
    name: str = ""
    field: str = ""
    offset: int | None = None
    fatal: bool = False
    stage: str = ""  # "gltf" for one that costs only a glTF file.

    def __post_init__(self) -> None:
        msgspec.structs.force_setattr(self, "message", storable(self.message))

    def __str__(self) -> str:
        if self.fatal:
            return self.message
        subject = f"{self.type} '{self.name}': " if self.type else ""
        return f"{self.zone}: {subject}{self.message}"


class SourceInfo(msgspec.Struct, frozen=True):
    """A file of the install."""

    game: str
    name: str
    size: int
    digest: str


class PackInfo(msgspec.Struct, frozen=True):
    sha256: str
    size: int
    game: str
    origin: Origin
    source: str  # The name of the zone, archive or map.
    assets: dict[str, int]  # How many of each type.


class MapInfo(msgspec.Struct, frozen=True):
    game: str
    name: str
    packs: list[int]  # Rows of Manifest.packs. Of two assets with one name, the later pack's wins.
    counts: dict[str, int]
    whole: bool  # False if a zone or archive that it loads could not be read.


class GameInfo(msgspec.Struct, frozen=True):
    language: str
    packs: list[int]  # What is loaded without a map, in order.


class GltfInfo(msgspec.Struct, frozen=True):
    """The entry's gltf/ folder, once it is complete."""

    index_sha256: str  # Of the folder's own list of its files.
    maps: int
    models: int
    textures: int
    size: int


class Manifest(msgspec.Struct, frozen=True):
    format: int
    converter: str
    install_hash: str
    revisions: dict[str, int]  # Of each bake stage that has run.
    sources: list[SourceInfo]
    packs: list[PackInfo]
    games: dict[str, GameInfo]
    maps: list[MapInfo]
    requested: list[str]  # The maps that were asked for, as game:name, whether or not they could be baked.
    problems: list[Problem]
    gltf: GltfInfo | None = None

    def named_maps(self) -> dict[str, MapInfo]:
        """The maps by the shortest name that means them: a game's prefix is needed only to settle a tie."""
        named: dict[str, MapInfo] = {}
        for info in sorted(self.maps, key=lambda info: GAMES.index(info.game)):
            named[f"{info.game}:{info.name}" if info.name in named else info.name] = info
        return named

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


class _Versioned(msgspec.Struct):
    format: int


def read_manifest(path: Path) -> Manifest:
    try:
        text = path.read_bytes()
        version = msgspec.json.decode(text, type=_Versioned).format
        if version > CACHE_FORMAT:
            raise Iw4lError(
                f"{path.parent} has cache format {version}, and this iw4l reads up to {CACHE_FORMAT}. Upgrade iw4l."
            )
        manifest = msgspec.json.decode(text, type=Manifest)
    except PermissionError as error:
        raise Iw4lError(f"{path} cannot be read: {error.strerror}.") from error
    except (OSError, ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise DamagedCacheError(f"{path} cannot be read ({error}).") from error
    if unknown := manifest.games.keys() - GAMES:
        raise Iw4lError(f"{path.parent} holds the game '{min(unknown)}', which this iw4l lacks. Upgrade iw4l.")
    if version < 1 or not _holds_together(manifest):
        raise DamagedCacheError(f"{path} names a format, a game or a pack that cannot exist.")
    return manifest


def _holds_together(manifest: Manifest) -> bool:
    orders = [info.packs for info in manifest.games.values()] + [info.packs for info in manifest.maps]
    return (
        all(0 <= row < len(manifest.packs) for order in orders for row in order)
        and all(pack.sha256.isalnum() and pack.game in manifest.games for pack in manifest.packs)
        and all(info.game in manifest.games for info in manifest.maps)
    )


def split_game(name: str) -> tuple[str | None, str]:
    """'iw5:mp_dome' as ('iw5', 'mp_dome'). Without a game's prefix, the game is None."""
    prefix, colon, rest = name.partition(":")
    return (prefix.lower(), rest) if colon and prefix.lower() in GAMES else (None, name)
