"""Puts a game's zones in load order. Later wins: twins, shared zones, the map, patches, mods."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from fnmatch import filter as matching
from glob import escape

from iw4l_converter.install.game_folder import GameFolder, MapFolder
from iw4l_converter.install.layout import MAP_PREFIX
from iw4l_converter.install.model import File, GameFiles, Map


def arrange(game: GameFolder, mods: Sequence[File] = (), mod_archives: Sequence[File] = ()) -> GameFiles:
    layout = game.layout
    shared = _with_twins(game, _named(game, layout.shared_zones))
    patches = _derived(game, layout.patches, shared) + _with_twins(game, _named(game, layout.shared_patches))
    story = _with_twins(game, _named(game, layout.campaign_zones))

    def as_map(zone: File, beneath: Sequence[File] = ()) -> Map:
        own = _with_twins(game, [*_derived(game, layout.map_companions, [zone]), zone])
        beside = game.usermaps.get(zone.name) or MapFolder([], None)
        zones = (*beneath, *shared, *own, *patches, *_derived(game, layout.patches, [zone]), *mods)
        archives = (*game.archives, *beside.archives, *mod_archives)
        return Map(zone.name, zone, zones, archives, beside.arena, beside.presumed)

    levels = _levels(game, {*shared, *patches, *story})
    maps = [zone for zone in levels if zone.name.startswith(MAP_PREFIX) or zone.name in game.usermaps]
    return GameFiles(
        game=layout.game,
        root=game.root,
        language=game.language,
        zones=(*shared, *patches, *mods),
        archives=(*game.archives, *mod_archives),
        maps=tuple(map(as_map, maps)),
        mods=tuple(mods),
        campaign=tuple(as_map(zone, story) for zone in levels if zone not in maps),
    )


def with_mods_as_maps(files: GameFiles, worlds: Container[File]) -> GameFiles:
    """A mod that turns out to hold a world is a map, and is no longer loaded along with every other."""
    found = [mod for mod in files.mods if mod in worlds and mod in files.zones]

    def without_found(zones: Sequence[File]) -> tuple[File, ...]:
        return tuple(zone for zone in zones if zone not in found)

    shared = without_found(files.zones)
    maps = {each.name: replace(each, zones=without_found(each.zones)) for each in files.maps}
    maps |= {mod.name: Map(mod.name, mod, (*shared, mod), files.archives) for mod in found}
    return replace(files, zones=shared, maps=tuple(maps.values()))


def with_maps_as_mods(files: GameFiles, worldless: Container[File]) -> GameFiles:
    """A zone that only its name made a map, and that turns out to hold no world, is a mod."""
    found = [each for each in files.maps if each.presumed and each.zone in worldless]
    zones = tuple(each.zone for each in found)
    archives = tuple(archive for each in found for archive in each.archives if archive not in files.archives)
    maps = tuple(
        replace(each, zones=each.zones + zones, archives=each.archives + archives)
        for each in files.maps
        if each not in found
    )
    return replace(files, zones=files.zones + zones, archives=files.archives + archives, maps=maps)


def _levels(game: GameFolder, shared: set[File]) -> list[File]:
    """The zones that are neither shared nor an attendant of another."""
    layout = game.layout
    zones = [zone for _, zone in sorted(game.zones.items())]
    # By suffix too, because a map that is not installed may have left its loading screen.
    suffixes = [each.format(zone="*") for each in layout.map_companions + layout.patches]
    attendants = {*_named(game, suffixes), *_derived(game, layout.twins, zones)}
    return [zone for zone in zones if zone.name in game.usermaps or zone not in shared | attendants]


def _named(game: GameFolder, patterns: Iterable[str]) -> list[File]:
    names = sorted(game.zones)
    spelled = (pattern.replace("{language}", escape(game.language)) for pattern in patterns)
    return [game.zones[name] for pattern in spelled for name in matching(names, pattern)]


def _derived(game: GameFolder, patterns: Sequence[str], zones: Iterable[File]) -> list[File]:
    """The zones whose names the patterns derive from those of `zones`."""
    found = []
    for zone in zones:
        related = [name for name in game.zones if zone.name in name and name != zone.name]
        for pattern in patterns if related else ():
            names = matching(related, pattern.format(zone=escape(zone.name)))
            # mp_kowloon is no translation of the level kowloon, though `mp` has the shape of a language.
            found += [
                game.zones[name]
                for name in sorted(names)
                if name.startswith(zone.name) or not name.startswith(MAP_PREFIX)
            ]
    return found


def _with_twins(game: GameFolder, zones: list[File]) -> list[File]:
    return _derived(game, game.layout.twins, zones) + zones
