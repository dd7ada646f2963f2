"""Collects one job's assets into a pack, and turns each asset that fails into a named problem."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from iw4l_cache.errors import Iw4lError
from iw4l_cache.layout import PACKS
from iw4l_cache.manifest import Origin, PackInfo, Problem
from iw4l_cache.pack_writer import PackWriter
from iw4l_cache.record import Asset
from iw4l_cache.records.image import Image, ImageUsage
from iw4l_cache.timeline import span
from iw4l_converter.bake.receipts import Receipt
from iw4l_converter.problems import collecting_notes, surprise

_LONGEST_NAME = 200


class Output:
    def __init__(self, game: str, origin: Origin, source: str) -> None:
        self.game, self.origin, self.source = game, origin, source
        self._writer = PackWriter()
        self._problems: list[Problem] = []
        self._stored: set[tuple[str, str]] = set()
        self._provided: set[tuple[str, str]] = set()
        self._used: set[tuple[str, str]] = set()

    def convert(self, type_name: str, name: str, conversion: Callable[[], Iterable[Asset]]) -> list[Asset]:
        """Store what a conversion gives. If it fails, that is a problem of the asset and of nothing else."""
        assets = []
        with span(type_name), collecting_notes() as notes:
            try:
                for asset in conversion():
                    self._add(asset)
                    assets.append(asset)
            except Iw4lError as error:
                if getattr(error.__cause__, "errno", None):  # A failing disk. The next bake may fare better.
                    raise
                notes.append(str(error))
            except (OSError, MemoryError):  # No fault of the asset, so it must not be remembered as one.
                raise
            except Exception as error:  # One surprise in retail data must not cost the zone.
                notes.append(surprise(error))
        for message in notes:
            self.note(message, type_name, name)
        return assets

    def note(self, message: str, type_name: str = "", name: str = "") -> None:
        self._problems.append(Problem(self.game, self.source, message, type_name, name[:_LONGEST_NAME]))

    def save(self, root: Path) -> Receipt:
        with span("write the pack"):
            path = self._writer.save(root / PACKS)
        counts = dict(Counter(type_name for type_name, _ in sorted(self._stored)))
        pack = PackInfo(path.stem, path.stat().st_size, self.game, self.origin, self.source, counts)
        needs = {use for use in self._used if (use[0], use[1].lower()) not in self._provided}
        return Receipt(pack, list(dict.fromkeys(self._problems)), _by_type(self._provided), _by_type(needs))

    def _add(self, asset: Asset) -> None:
        self._writer.add(asset)
        self._stored.add((asset.TYPE, asset.name))
        self._used.update(asset.uses())
        if isinstance(asset, Image) and not asset.levels and asset.usage is not ImageUsage.WATER:
            self._used.add((asset.TYPE, asset.name))  # Its pixels are in a file.
        else:
            self._provided.add((asset.TYPE, asset.name.lower()))


def _by_type(assets: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for type_name, name in sorted(assets):
        names.setdefault(type_name, []).append(name)
    return names
