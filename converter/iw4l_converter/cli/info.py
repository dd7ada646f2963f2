"""iw4l-bake info."""

import json

import click
import msgspec

from iw4l_cache.commandline import PlainFailures, cache_options, complain, say
from iw4l_cache.entry import Entry
from iw4l_cache.store import Store
from iw4l_converter.cli.summary import contents, problem_lines


@click.command("info", cls=PlainFailures)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@cache_options
def command(as_json: bool, cache: str | None, install: str | None) -> None:
    """Show the maps and the problems of the newest entry, and name the other entries."""
    store = Store(cache)
    entry, *others = store.entries(install)
    for error in [] if install else store.unreadable():
        complain(f"Passed over an entry: {error}")
    manifest = entry.manifest
    if as_json:
        facts = {
            "path": str(entry.path.absolute()),
            "install_hash": manifest.install_hash,
            "problems": msgspec.to_builtins(manifest.problems),
            "maps": {name: info.counts for name, info in entry.maps.items()},
        }
        click.echo(json.dumps(facts, indent=1))
        return
    say(f"{entry.path}\n{', '.join(manifest.games)}: {contents(manifest)}")
    say("\n".join([*_map_table(entry), *problem_lines(manifest.problems)]))
    for other in others:
        games = ", ".join(other.manifest.games)
        say(f"Also here: --install {other.manifest.install_hash} ({games}: {contents(other.manifest)})")


def _map_table(entry: Entry) -> list[str]:
    if not entry.maps:
        return []
    columns = list(entry.manifest.maps[0].counts)
    rows = [["map", *(column.replace("_", " ") for column in columns)]]
    rows += [[name, *(f"{info.counts.get(column, 0):,}" for column in columns)] for name, info in entry.maps.items()]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows]
