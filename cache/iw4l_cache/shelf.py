"""What a scope looks assets up in: a pack on disk, or records in memory."""

from abc import ABC, abstractmethod
from typing import NamedTuple, TypeVar

from iw4l_cache.record import Asset

A = TypeVar("A", bound=Asset)


class Listing(NamedTuple):
    """An asset's row in an index."""

    name: str
    digest: str
    start: int
    size: int


class Shelf(ABC):
    def __init__(self, source: str) -> None:
        self.source = source
        self._listings: dict[str, dict[str, Listing]] = {}
        self._folded: dict[str, dict[str, Listing]] = {}

    def listings(self, type_name: str) -> dict[str, Listing]:
        """The assets of one type, by their names as stored."""
        if type_name not in self._listings:
            index = self._read_index(type_name)
            self._folded[type_name] = {listing.name.lower(): listing for listing in index}
            self._listings[type_name] = {listing.name: listing for listing in index}
        return self._listings[type_name]

    def listing(self, type_name: str, name: str) -> Listing | None:
        """Of names that differ only in case, the one that is spelled so."""
        return self.listings(type_name).get(name) or self._folded[type_name].get(name.lower())

    @abstractmethod
    def read(self, kind: type[A], listing: Listing) -> A:
        """The asset, with its indices checked."""

    @abstractmethod
    def _read_index(self, type_name: str) -> list[Listing]: ...
