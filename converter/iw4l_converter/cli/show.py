"""iw4l-bake show."""

import json
from collections.abc import Iterator
from typing import Any

import click

from iw4l_cache.commandline import PlainFailures
from iw4l_cache.diff.fields import shown
from iw4l_cache.errors import Iw4lError
from iw4l_cache.inventory import Filter, Held, asset_type, once_each
from iw4l_cache.manifest import split_game
from iw4l_cache.names import counted, printable
from iw4l_cache.store import Store
from iw4l_converter.browse.facts import facts, texts, used_by, uses
from iw4l_converter.browse.search import in_use, search
from iw4l_converter.cli.selection import selection_options


@click.command("show", cls=PlainFailures)
@click.argument("kind", metavar="TYPE")
@click.argument("name")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@selection_options
def command(
    kind: str,
    name: str,
    as_json: bool,
    map_name: str | None,
    zones: tuple[str, ...],
    cache: str | None,
    install: str | None,
) -> None:
    """Show an asset's values, what it uses and what uses it.

    A script, a table and a map's entities come with their text, and a shader with its disassembly and GLSL.

    \b
    Examples:
      iw4l-bake show weapon m4_mp
      iw4l-bake show image '*lightmap0_primary' --map mp_rust
    """
    found = _named(search(Store(cache), install, Filter([asset_type(kind)], [name], zones), map_name), name)
    held = in_use(found, map_name)[0]
    asset = held.whole()
    report = held.identity() | {
        "also_in": [{"game": each.pack.game, "zone": each.pack.source} for each in found if each != held],
        "facts": facts(held, asset),
        "uses": uses(held, asset),
        "used_by": [each.identity() for each in once_each(list(used_by(held)))],
        "texts": texts(asset),
    }
    click.echo(json.dumps(report, indent=1) if as_json else "\n".join(_lines(report)))


def _named(found: list[Held], name: str) -> list[Held]:
    """The versions of one asset. A glob will do if it fits no other, and `*` is also part of some names."""
    exact = [each for each in found if each.name.lower() == split_game(name)[1].lower()]
    names = list(dict.fromkeys(each.name.lower() for each in exact or found))
    if len(names) > 1:
        raise Iw4lError(f"'{name}' fits {counted(len(names), 'asset')}, such as {names[0]} and {names[1]}. Name one.")
    return exact or found


def _lines(report: dict[str, Any]) -> Iterator[str]:
    yield printable("{type} {name} in {game} {zone}".format_map(report))
    if report["also_in"]:
        places = ", ".join("{game} {zone}".format_map(each) for each in report["also_in"])
        yield printable(f"Also in {places}; --zone or --map chooses.")
    values = list(_flat(report["facts"]))
    width = max((len(path) for path, _ in values), default=0)
    yield from (printable(f"  {path:{width}}  {shown(value)}") for path, value in values)
    yield f"\nUses {counted(len(report['uses']), 'asset')}"
    for each in report["uses"]:
        yield printable("  {type} {name}".format_map(each)) + " (not in this cache)" * (not each["present"])
    yield f"\nUsed by {counted(len(report['used_by']), 'asset')}"
    yield from (printable("  {type} {name} ({zone})".format_map(each)) for each in report["used_by"])
    for title, text in report["texts"].items():
        yield f"\n--- {title} ---\n{printable(text.rstrip(), keep_lines=True)}"


def _flat(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _flat(each, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and value and isinstance(value[0], dict | list):
        for index, each in enumerate(value):
            yield from _flat(each, f"{path}[{index}]")
    else:
        yield path, value
