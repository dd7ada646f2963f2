"""One baked install."""

from pathlib import Path

from iw4l_cache.errors import MissingAssetError, suggestion
from iw4l_cache.layout import pack_path
from iw4l_cache.manifest import MANIFEST, Manifest, MapInfo, read_manifest, split_game
from iw4l_cache.pack import Pack
from iw4l_cache.record import Asset
from iw4l_cache.scope import Scope


class Entry:
    def __init__(self, path: Path, manifest: Manifest | None = None) -> None:
        self.path = path
        self.manifest = manifest or read_manifest(path / MANIFEST)
        self.root = path.resolve().parent
        self.packs = [Pack(pack_path(self.root, info.sha256), info.source, info.assets) for info in self.manifest.packs]

    @property
    def maps(self) -> dict[str, MapInfo]:
        return self.manifest.named_maps()

    def find_map(self, name: str) -> MapInfo | None:
        game, bare = split_game(name.lower())
        return next((info for info in self.maps.values() if info.name == bare and game in (None, info.game)), None)

    def map_scope(self, name: str) -> Scope:
        info = self.find_map(name)
        if info is None:
            raise MissingAssetError(f"No map '{name}' in this cache.{suggestion(name, self.maps)}")
        packs = [self.packs[row] for row in info.packs]
        return Scope(packs, info.game, info.name, self.manifest.install_hash)

    def game_scope(self, game: str) -> Scope:
        """Everything of one game. What is loaded without a map wins over what a map brings."""
        if game not in self.manifest.games:
            raise MissingAssetError(f"This cache entry holds nothing of the game '{game}'.")
        common = self.manifest.games[game].packs
        others = [row for row, info in enumerate(self.manifest.packs) if info.game == game and row not in common]
        return Scope([self.packs[row] for row in others + common], game)

    def scope_with(self, kind: type[Asset], name: str) -> Scope | None:
        """A scope in which an asset, named with or without a game's prefix, finds its own parts."""
        wanted, bare = split_game(name)
        for game in self.manifest.games:
            if wanted not in (None, game):
                continue
            common = Scope([self.packs[row] for row in self.manifest.games[game].packs], game)
            maps = [self.map_scope(f"{game}:{info.name}") for info in self.manifest.maps if info.game == game]
            for scope in [common, *maps, self.game_scope(game)]:
                if scope.has(kind, bare):
                    return scope
        return None
