"""Differences as lines for a terminal and as JSON."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from iw4l_cache.diff.fields import Detail
from iw4l_cache.diff.pairing import Differences
from iw4l_cache.diff.readings import describe
from iw4l_cache.inventory import Held
from iw4l_cache.names import printable

VERBS = ("added", "removed", "changed")
DETAILS_SHOWN = 20
LINES_SHOWN = 60
TEXTS_SHOWN = 20  # A newer converter may change every shader, which would bury the rest.


class Change(NamedTuple):
    """`asset` is the later version where there are two."""

    verb: str
    asset: Held
    earlier: Held | None = None
    details: tuple[Detail, ...] = ()

    @property
    def place(self) -> str:
        zones = dict.fromkeys(each.pack.source for each in (self.earlier, self.asset) if each)
        return f"{self.asset.pack.game} {' -> '.join(zones)}"


def changes_of(differences: Differences, *, brief: bool = False) -> list[Change]:
    """Reads both versions of every changed asset, unless `brief`."""
    changes = [Change("added", asset) for asset in differences.added]
    changes += [Change("removed", asset) for asset in differences.removed]
    for old, new in differences.changed:
        changes.append(Change("changed", new, old, () if brief else tuple(describe(old.stored(), new.stored()))))
    return changes


def by_place(changes: list[Change]) -> dict[str, list[Change]]:
    places: dict[str, list[Change]] = {}
    for change in changes:
        places.setdefault(change.place, []).append(change)
    return dict(sorted(places.items()))


def summary(changes: list[Change]) -> str:
    counts = (f"{sum(change.verb == verb for change in changes):,} {verb}" for verb in VERBS)
    return ", ".join(counts) + "." if changes else "No differences."


def as_json(changes: list[Change]) -> dict[str, list[dict[str, Any]]]:
    report: dict[str, list[dict[str, Any]]] = {verb: [] for verb in VERBS}
    for change in changes:
        item: dict[str, Any] = change.asset.identity()
        if change.earlier:
            item["zone_before"] = change.earlier.pack.source
            item["details"] = [msgspec.to_builtins(each) | {"text": str(each)} for each in change.details]
        report[change.verb].append(item)
    return report


def text_count(changes: list[Change]) -> int:
    return sum(bool(detail.lines) for change in changes for detail in change.details)


def as_lines(changes: list[Change], *, full: bool = False) -> Iterator[str]:
    texts = 0
    for place, group in by_place(changes).items():
        yield printable(place)
        for change in group:
            texts += text_count([change])
            yield from _change_lines(change, full, with_text=full or texts <= TEXTS_SHOWN)
    if texts > TEXTS_SHOWN and not full:
        yield f"{TEXTS_SHOWN} of {texts:,} text diffs are shown (--full shows them all, and --name chooses)."
    yield summary(changes)


def _change_lines(change: Change, full: bool, with_text: bool) -> Iterator[str]:
    subject = printable(f"  {change.verb:7} {change.asset.type} {change.asset.name}")
    if not change.details:
        yield subject
    for detail in change.details[: None if full else DETAILS_SHOWN]:
        yield f"{subject}: {printable(str(detail))}"
        lines = detail.lines if with_text else ()
        yield from (f"    {printable(line.expandtabs(4))}" for line in lines[: None if full else LINES_SHOWN])
        if not full and lines[LINES_SHOWN:]:
            yield f"    ... and {len(lines) - LINES_SHOWN:,} more lines (--full shows them)"
    if not full and change.details[DETAILS_SHOWN:]:
        yield f"{subject}: ... and {len(change.details) - DETAILS_SHOWN:,} more (--full shows them)"
