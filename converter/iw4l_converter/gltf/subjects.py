"""Finds what a user names in the cache, and exports it."""

from iw4l_cache.manifest import split_game
from iw4l_cache.records.model import Model
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.store import Store
from iw4l_converter.gltf.export import Export
from iw4l_converter.gltf.maps import MapOptions, export_map
from iw4l_converter.gltf.models import ModelOptions, export_model
from iw4l_converter.gltf.weapons import export_weapon


def named_map(store: Store, install: str | None, name: str, options: MapOptions) -> Export:
    return export_map(store.open_map(name, install), options)


def named_model(store: Store, install: str | None, name: str, options: ModelOptions) -> Export:
    return export_model(store.scope_with(Model, name, install), split_game(name)[1], options)


def named_weapon(store: Store, install: str | None, name: str, options: ModelOptions, hands: str | None) -> Export:
    """Weapons are common to all maps, but hands come with each map's factions. So the whole game is searched."""
    scope, bare = store.scope_with(Weapon, name, install), split_game(name)[1]
    entry = next(entry for entry in store.entries(install) if scope.packs[-1] in entry.packs)
    return export_weapon(scope if scope.map_name else entry.game_scope(scope.game), bare, options, hands)
