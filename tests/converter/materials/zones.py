from functools import cache
from importlib import import_module

from iw4l_converter.games.common.materials import material_readers
from iw4l_converter.games.formats import read_zone
from iw4l_converter.games.game import game_named
from iw4l_converter.problems import collecting_notes


def tables_of(game):
    return import_module(f"iw4l_converter.games.{game}.materials").TABLES


def records_of(zone):
    """The zone's images, materials, technique sets and their parts, none of which may have a problem."""
    readers = {kind: game_named(zone.game).readers[kind] for kind in material_readers(tables_of(zone.game))}
    assets = [asset for asset in zone.assets if asset.type in readers and not asset.is_stub]
    with collecting_notes() as notes:
        records = {(record.TYPE, record.name): record for asset in assets for record in readers[asset.type](asset)}
    assert not notes
    for record in records.values():
        record.check()
    return list(records.values())


@cache
def material_records(data, game):
    """By the name of each mod of a game."""
    return {path.parent.name: records_of(read_zone(path)) for path in sorted(data.glob(f"mods/{game}/*/*.ff"))}
