"""Looking assets up by name, through packs in load order."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import Any, cast

import msgspec

from iw4l_cache.errors import MissingAssetError, suggestion
from iw4l_cache.pack_writer import PackWriter
from iw4l_cache.record import Asset
from iw4l_cache.records.image import Image
from iw4l_cache.records.model import Mesh, Model
from iw4l_cache.shelf import A, Listing, Shelf


class Scope:
    """The assets that one map sees. Names ignore case, and a later pack hides an earlier one's asset."""

    def __init__(self, packs: Sequence[Shelf], game: str, map_name: str = "", install_hash: str = "") -> None:
        self.packs = packs
        self.game = game
        self.map_name = map_name
        self.install_hash = install_hash  # Of the entry whose map this is.
        self._found: dict[tuple[str, str], Any] = {}
        self._shelves: dict[str, list[Shelf]] = {}  # By type, the packs that have any, the winning one first.

    @staticmethod
    def of(assets: Iterable[Asset], game: str = "iw4", map_name: str = "") -> "Scope":
        """A scope over records in memory."""
        return Scope([_LooseAssets(assets)], game, map_name)

    def plus(self, assets: Iterable[Asset]) -> "Scope":
        """This scope with records in memory on top."""
        return Scope([*self.packs, _LooseAssets(assets)], self.game, self.map_name, self.install_hash)

    def find(self, kind: type[A], name: str) -> A | None:
        key = kind.TYPE, name
        if key not in self._found:
            self._found[key] = self._read(kind, name)
        return self._found[key]

    def get(self, kind: type[A], name: str) -> A:
        asset = self.find(kind, name)
        if asset is None:
            raise MissingAssetError(f"No {kind.TYPE} '{name}' in this cache.{suggestion(name, self.names(kind))}")
        return asset

    def find_only(self, kind: type[A]) -> A | None:
        """The asset of a type that a map has one of. A patch may hold those of other maps too."""
        names = [name for pack in reversed(self.packs) for name in pack.listings(kind.TYPE)]
        own = [name for name in names if PurePosixPath(name.lower()).stem == self.map_name]
        return self.find(kind, (own or names)[0]) if names else None

    def only(self, kind: type[A]) -> A:
        asset = self.find_only(kind)
        if asset is None:
            raise MissingAssetError(f"The map '{self.map_name}' has no {kind.TYPE}. `iw4l-bake info` says why.")
        return asset

    def has(self, kind: type[Asset], name: str) -> bool:
        return any(self.holders(kind.TYPE, name))

    def names(self, kind: type[Asset]) -> list[str]:
        names: list[str] = []
        hidden: set[str] = set()
        for pack in reversed(self.packs):
            listings = pack.listings(kind.TYPE)
            names += [name for name in listings if name.lower() not in hidden]
            hidden.update(map(str.lower, listings))
        return sorted(names)

    def digest(self, kind: type[Asset], name: str) -> str | None:
        """A hash of the asset's meaning, which neither pointer width nor container changes."""
        return next((listing.digest for _, listing in self.holders(kind.TYPE, name)), None)

    def holders(self, type_name: str, name: str) -> Iterator[tuple[Shelf, Listing]]:
        """Every pack that has the asset, the winning one first."""
        if type_name not in self._shelves:
            self._shelves[type_name] = [pack for pack in reversed(self.packs) if pack.listings(type_name)]
        for pack in self._shelves[type_name]:
            if listing := pack.listing(type_name, name):
                yield pack, listing

    def _read(self, kind: type[Asset], name: str) -> Asset | None:
        holders = self.holders(kind.TYPE, name)
        for pack, listing in holders:
            asset = pack.read(kind, listing)
            if isinstance(asset, Image) and not asset.levels:
                return _with_pixels(asset, (other.read(Image, row) for other, row in holders))
            if isinstance(asset, Model):
                return asset.with_borrowed_meshes(lambda mesh: self.find(Mesh, mesh))
            return asset
        return None


def _with_pixels(header: Image, others: Iterator[Image]) -> Image:
    """A zone says how an image is used, and an archive holds its pixels."""
    pixels = next((image for image in others if image.levels), None)
    return msgspec.structs.replace(pixels, usage=header.usage, srgb=header.srgb) if pixels else header


class _LooseAssets(Shelf):
    def __init__(self, assets: Iterable[Asset]) -> None:
        super().__init__("memory")
        self._assets = list(assets)

    def _read_index(self, type_name: str) -> list[Listing]:
        return [
            Listing(asset.name, PackWriter().digest(asset), row, 1)
            for row, asset in enumerate(self._assets)
            if type_name == asset.TYPE
        ]

    def read(self, kind: type[A], listing: Listing) -> A:
        asset = self._assets[listing.start]
        asset.check()
        return cast(A, asset)
