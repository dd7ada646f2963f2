"""The options by which ls, show and extract narrow a search."""

import click

from iw4l_cache.commandline import Command, cache_options


def selection_options(command: Command) -> Command:
    """Adds `map_name` and `zones` to the options of a cache."""
    in_map = click.option("--map", "map_name", metavar="MAP", help="Only what a match on this map loads.")
    in_zone = click.option("--zone", "zones", metavar="GLOB", multiple=True, help="Only these zones. Repeatable.")
    return in_map(in_zone(cache_options(command)))
