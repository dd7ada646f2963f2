"""Which assets two entries disagree on. Only indexes are read, and only those of packs that differ.

An asset is first sought in the other entry's zone of the same name. Failing that, what counts is what a match
loads under its name on either side, so a renamed mod, a new patch zone and a later archive all pair up.
"""

from collections.abc import Iterator
from typing import NamedTuple

from iw4l_cache.entry import Entry
from iw4l_cache.inventory import NO_MAP, Filter, Held, held_in, home_map, once_each
from iw4l_cache.manifest import MapInfo, Origin, PackInfo
from iw4l_cache.records.world import World


class Differences(NamedTuple):
    added: list[Held]
    removed: list[Held]
    changed: list[tuple[Held, Held]]


def compare(before: Entry, after: Entry, wanted: Filter | None = None) -> Differences:
    wanted = wanted or Filter()
    pairs: set[tuple[Held | None, Held | None]] = set(_pairs(before, after, wanted))
    pairs.update((old, new) for new, old in _pairs(after, before, wanted))
    shown = [pair for pair in pairs if any(each and wanted.allows_zone(each.pack.source) for each in pair)]
    changed = [(old, new) for old, new in shown if old and new and old.listing.digest != new.listing.digest]
    return Differences(
        added=once_each([new for old, new in shown if new and not old]),
        removed=once_each([old for old, new in shown if old and not new]),
        changed=sorted(changed, key=lambda pair: (pair[1].type, pair[1].name.lower(), pair[1].row, pair[0].row)),
    )


def _pairs(ours: Entry, theirs: Entry, wanted: Filter) -> Iterator[tuple[Held, Held | None]]:
    """Each of our assets that may differ, with theirs."""
    # What the bake derives follows from the rest, and is news only if the converter is what changed.
    with_derived = bool(wanted.types) or ours.manifest.sources == theirs.manifest.sources
    for row, pack in enumerate(ours.manifest.packs):
        if pack in theirs.manifest.packs or (pack.origin is Origin.DERIVED and not with_derived):
            continue
        # A large archive has several packs.
        twins = [twin for twin, other in enumerate(theirs.manifest.packs) if _source(other) == _source(pack)]
        their_map = _same_map(ours, theirs, pack.game, home_map(ours, row))
        for held in held_in(ours, row, wanted, unless_in=[theirs.packs[twin] for twin in twins]):
            if other := held.namesake(theirs, twins):
                yield held, other
            elif their_map is not None and (other := held.counterpart(theirs, their_map)):
                yield held.winner(), other
            else:
                yield held, None


def _source(pack: PackInfo) -> tuple[str, Origin, str]:
    return pack.game, pack.origin, pack.source


def _same_map(ours: Entry, theirs: Entry, game: str, name: str) -> str | None:
    """Their name for one of our maps. A renamed file is known by the name of the world inside it."""
    if name == NO_MAP or theirs.find_map(f"{game}:{name}"):
        return name
    worlds = _worlds(ours, ours.find_map(f"{game}:{name}"))
    strangers = (
        each for each in theirs.manifest.maps if each.game == game and not ours.find_map(f"{game}:{each.name}")
    )
    return next((each.name for each in strangers if worlds & _worlds(theirs, each)), None)


def _worlds(entry: Entry, info: MapInfo | None) -> set[str]:
    rows = [row for row in (info.packs if info else ()) if World.TYPE in entry.manifest.packs[row].assets]
    return {name for row in rows for name in entry.packs[row].listings(World.TYPE)}
