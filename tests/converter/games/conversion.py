"""Runs the readers over a zone, without the rest of the bake."""

from functools import cache

from iw4l_converter.games.formats import read_zone
from iw4l_converter.games.game import game_named

# The types of zone asset that do not make up a map or a material.
TYPES = {
    *("xmodel", "xmodelsurfs", "physpreset", "xanim", "weapon", "fx", "impactfx", "fximpacttable", "tracer"),
    *("sound", "loadedsound", "soundcurve", "soundbank", "snddriverglobals"),
    *("rawfile", "scriptfile", "stringtable", "localize"),
}


def convertible(zone):
    """Each asset of those types, with its reader."""
    readers = game_named(zone.game).readers
    return [
        (asset, readers[asset.type])
        for asset in zone.assets
        if asset.type in TYPES and asset.type in readers and not asset.is_stub
    ]


def records_of(zone):
    records = [record for asset, read in convertible(zone) for record in read(asset)]
    for record in records:
        record.check()
    return list({(record.TYPE, record.name): record for record in records}.values())


@cache
def records_in(path):
    return records_of(read_zone(path))


def named(records, kind):
    return {record.name: record for record in records if type(record) is kind}


def mod_zone(data, mod):
    return next((data / "mods" / mod).glob("*.ff"))


def reference_zone(data, name, install="install-x64"):
    return next((data / "reference" / install).glob(f"*/zone/english/{name}.ff"))
