"""iw4l-bake ls."""

import json

import click

from iw4l_cache.commandline import PlainFailures
from iw4l_cache.errors import Iw4lError
from iw4l_cache.inventory import Filter, Held, asset_type
from iw4l_cache.names import printable
from iw4l_cache.store import Store
from iw4l_converter.browse.search import in_use, search
from iw4l_converter.cli.selection import selection_options

_WIDEST_NAME = 60


@click.command("ls", cls=PlainFailures)
@click.argument("kind", metavar="[TYPE]", required=False)
@click.argument("glob", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@selection_options
def command(
    kind: str | None,
    glob: str | None,
    as_json: bool,
    map_name: str | None,
    zones: tuple[str, ...],
    cache: str | None,
    install: str | None,
) -> None:
    """List assets, each with its zone. A GLOB alone searches every type.

    \b
    Examples:
      iw4l-bake ls weapon 'ak47*'
      iw4l-bake ls 'iw5:*dome*'
    """
    found = search(Store(cache), install, _filter(kind, glob, zones), map_name)
    used = set(in_use(found, map_name))
    if as_json:
        rows = [each.identity() | {"digest": each.listing.digest, "overridden": each not in used} for each in found]
        click.echo(json.dumps(rows, indent=1))
    else:
        click.echo("\n".join(_lines(found, used)))


def _filter(kind: str | None, glob: str | None, zones: tuple[str, ...]) -> Filter:
    try:
        types = [asset_type(kind)] if kind and kind != "*" else []
    except Iw4lError:
        if glob or not kind or kind.isalpha():
            raise
        types, glob = [], kind
    return Filter(types, [glob] if glob else [], zones)


def _lines(found: list[Held], used: set[Held]) -> list[str]:
    several_games = len({each.pack.game for each in found}) > 1
    names = [printable(f"{each.pack.game}:" * several_games + each.name) for each in found]
    type_width, name_width = max(len(each.type) for each in found), min(max(map(len, names)), _WIDEST_NAME)
    return [
        f"{each.type:{type_width}}  {name:{name_width}}  {printable(each.pack.source)}"
        + " (overridden)" * (each not in used)
        for each, name in zip(found, names, strict=True)
    ]
