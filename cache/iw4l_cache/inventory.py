"""An entry's assets one by one, each in the pack that holds it, whether or not another overrides it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

from iw4l_cache.entry import Entry
from iw4l_cache.errors import Iw4lError, suggestion
from iw4l_cache.manifest import Origin, PackInfo, split_game
from iw4l_cache.record import Asset
from iw4l_cache.records.catalog import ASSET_TYPES
from iw4l_cache.scope import Scope
from iw4l_cache.shelf import Listing, Shelf

NO_MAP = ""
# What people call the types whose names are the engine's.
_TYPE_ALIASES = {
    "model": "xmodel",
    "anim": "xanim",
    "animation": "xanim",
    "texture": "image",
    "script": "rawfile",
    "table": "stringtable",
    "effect": "fx",
    "world": "gfxworld",
    "entities": "mapents",
    "techset": "techniqueset",
}


def asset_type(typed: str) -> str:
    """The type that a word means, in any case, singular or plural."""
    word = typed.strip().lower()
    for spelling in (word, word.removesuffix("s")):
        if (name := _TYPE_ALIASES.get(spelling, spelling)) in ASSET_TYPES:
            return name
    hint = suggestion(word, ASSET_TYPES) or f" The types are {', '.join(sorted(ASSET_TYPES))}."
    raise Iw4lError(f"No asset type '{typed}'.{hint}")


@dataclass(frozen=True)
class Filter:
    """Which assets are wanted; a part left empty allows all. `names` and `zones` are globs that ignore case."""

    types: Sequence[str] = ()
    names: Sequence[str] = ()  # Each may have a game's prefix.
    zones: Sequence[str] = ()

    def allows_type(self, type_name: str) -> bool:
        return not self.types or type_name in self.types

    def allows_zone(self, zone: str) -> bool:
        return not self.zones or any(_fits(zone, glob.lower().removesuffix(".ff")) for glob in self.zones)

    def allows_name(self, game: str, name: str) -> bool:
        globs = map(split_game, self.names)
        return not self.names or any(prefix in (None, game) and _fits(name, glob) for prefix, glob in globs)


def _fits(name: str, glob: str) -> bool:
    name, glob = name.lower().replace("\\", "/"), glob.lower().replace("\\", "/")
    return name == glob or fnmatchcase(name, glob)


class Held(NamedTuple):
    """An asset in the pack of row `row`."""

    entry: Entry
    row: int
    type: str
    listing: Listing

    @property
    def pack(self) -> PackInfo:
        return self.entry.manifest.packs[self.row]

    @property
    def name(self) -> str:
        return self.listing.name

    def identity(self) -> dict[str, str]:
        return {"game": self.pack.game, "zone": self.pack.source, "type": self.type, "name": self.name}

    def stored(self) -> Asset:
        """The record as it lies in its pack, which is what its digest covers."""
        return self.entry.packs[self.row].read(ASSET_TYPES[self.type], self.listing)

    def whole(self) -> Asset:
        """The asset with what other packs hold of it, such as an image's pixels."""
        return self.scope().get(ASSET_TYPES[self.type], self.name)

    def scope(self) -> Scope:
        """The packs that are loaded with this one, which is put on top."""
        name = home_map(self.entry, self.row)
        rows = [row for row in load_order(self.entry, self.pack.game, name) if row != self.row]
        return Scope([self.entry.packs[row] for row in (*rows, self.row)], self.pack.game, name)

    def winner(self) -> "Held":
        """This asset, or the one that overrides it."""
        return self.counterpart(self.entry, home_map(self.entry, self.row)) or self

    def counterpart(self, entry: Entry, map_name: str) -> "Held | None":
        """What a map of any entry loads under this name. An archive's file is not mistaken for a zone's asset."""
        rows = load_order(entry, self.pack.game, map_name)
        return self.namesake(entry, [row for row in rows if entry.manifest.packs[row].origin is self.pack.origin])

    def namesake(self, entry: Entry, rows: Sequence[int]) -> "Held | None":
        """The asset of this type and name in the last of these packs to have one."""
        for row in reversed(rows):
            listed = self.type in entry.manifest.packs[row].assets
            if listed and (listing := entry.packs[row].listing(self.type, self.name)):
                return Held(entry, row, self.type, listing)
        return None


def load_order(entry: Entry, game: str, map_name: str) -> list[int]:
    """The rows of the packs that a map loads, or with NO_MAP, that every map does."""
    if map_name == NO_MAP:
        return entry.manifest.games[game].packs if game in entry.manifest.games else []
    return next((each.packs for each in entry.manifest.maps if (each.game, each.name) == (game, map_name)), [])


def home_map(entry: Entry, row: int) -> str:
    """The map that brings a pack along, or NO_MAP if every map has it."""
    if row in load_order(entry, entry.manifest.packs[row].game, NO_MAP):
        return NO_MAP
    return next((each.name for each in entry.manifest.maps if row in each.packs), NO_MAP)


def held_in(entry: Entry, row: int, wanted: Filter, unless_in: Sequence[Shelf] = ()) -> Iterator[Held]:
    """A pack's assets of the wanted types and names, less those that other packs hold unchanged."""
    pack = entry.manifest.packs[row]
    for type_name in filter(wanted.allows_type, pack.assets):
        # A digest covers the name.
        known = {listing.digest for other in unless_in for listing in other.listings(type_name).values()}
        for name, listing in entry.packs[row].listings(type_name).items():
            if listing.digest not in known and type_name in ASSET_TYPES and wanted.allows_name(pack.game, name):
                yield Held(entry, row, type_name, listing)


def once_each(assets: Sequence[Held]) -> list[Held]:
    """Sorted, and without an archive's pixels beside the zone's image that they belong to."""
    in_zones = {(each.pack.game, each.type, each.name.lower()) for each in assets if each.pack.origin is Origin.ZONE}
    return sorted(
        (
            each
            for each in assets
            if each.pack.origin is not Origin.ARCHIVE or (each.pack.game, each.type, each.name.lower()) not in in_zones
        ),
        key=lambda each: (each.type, each.name.lower(), each.pack.game, each.row),
    )
