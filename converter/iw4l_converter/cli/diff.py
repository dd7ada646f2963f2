"""iw4l-bake diff."""

import atexit
import gc
import json
import re

import click

from iw4l_cache.commandline import PlainFailures, cache_option, complain
from iw4l_cache.diff.pairing import compare
from iw4l_cache.diff.report import as_json, as_lines, changes_of
from iw4l_cache.entry import Entry
from iw4l_cache.errors import Iw4lError
from iw4l_cache.files import write_output
from iw4l_cache.inventory import Filter, asset_type
from iw4l_cache.manifest import MANIFEST
from iw4l_cache.places import typed_path
from iw4l_cache.store import Store
from iw4l_converter.bake import stages

EXIT_DIFFERENT = 1
_HASH = re.compile(r"[0-9a-fA-F]+")


class FailsAsDiffDoes(PlainFailures):
    failure_code = 2


@click.command("diff", cls=FailsAsDiffDoes)
@click.argument("a")
@click.argument("b")
@click.option("--type", "types", metavar="TYPE", multiple=True, help="Only assets of this type. Repeatable.")
@click.option("--name", "names", metavar="GLOB", multiple=True, help="Only assets so named. Repeatable.")
@click.option("--zone", "zones", metavar="GLOB", multiple=True, help="Only these zones or archives. Repeatable.")
@click.option("--brief", is_flag=True, help="Say which assets changed, and not how.")
@click.option("--full", is_flag=True, help="Do not shorten long lists of details or text diffs.")
@click.option("--json", "print_json", is_flag=True, help="Print JSON.")
@click.option("--html", metavar="FILE", help="Also write a page with pictures of before and after.")
@cache_option
@click.pass_context
def command(
    context: click.Context,
    a: str,
    b: str,
    types: tuple[str, ...],
    names: tuple[str, ...],
    zones: tuple[str, ...],
    brief: bool,
    full: bool,
    print_json: bool,
    html: str | None,
    cache: str | None,
) -> None:
    """Say what changed from A to B: two builds of a game, two mods, or two versions of the converter.

    A and B are each a cache folder (for its newest entry), an entry's folder, or the start of an install hash.
    Exits with 0 if they are the same, 1 if they differ, and 2 if it fails.

    \b
    Examples:
      iw4l-bake diff 3a68 a36c --html changes.html
      iw4l-bake diff old-cache new-cache --type weapon --name 'g36*'
    """
    # Python's last collection would visit all of numpy and h5py: a sixth of the run.
    atexit.register(gc.freeze)
    before, after = _entry(a, cache), _entry(b, cache)
    wanted = Filter([asset_type(each) for typed in types for each in typed.split(",")], names, zones)
    changes = changes_of(compare(before, after, wanted), brief=brief)
    _warn(a, before, b, after)
    if not (changes or types or names or zones) and _archives(before) != _archives(after):
        complain("The archives differ in files that are not compared, such as scripts or unused images.")
    if html:
        from iw4l_cache.diff.page import as_html  # Imports Pillow, which the rest can mostly do without.

        if (path := typed_path(html)).is_dir():
            raise Iw4lError(f"{path} is a folder. --html takes the name of a file.")
        write_output(path, as_html(changes, a, b).encode(), durable=False)
    click.echo(json.dumps(as_json(changes), indent=1) if print_json else "\n".join(as_lines(changes, full=full)))
    context.exit(EXIT_DIFFERENT if changes else 0)


def _warn(a: str, before: Entry, b: str, after: Entry) -> None:
    """Of what makes differences that the two builds do not have."""
    for typed, entry in (a, before), (b, after):
        for problem in entry.manifest.problems:
            if problem.fatal:
                complain(f"{typed} lacks the assets of a file that could not be baked. {problem}")
    old, new = before.manifest.revisions, after.manifest.revisions
    revised = any(old[stage] != new[stage] for stage in (old.keys() & new.keys()) - {stages.GLTF})
    if revised and before.manifest.sources != after.manifest.sources:
        complain("Different versions of iw4l baked these. Bake both again to see only how the games differ.")


def _archives(entry: Entry) -> set[str]:
    return {source.digest for source in entry.manifest.sources if source.name.endswith(".iwd")}


def _entry(typed: str, cache: str | None) -> Entry:
    path = typed_path(typed)
    if path.is_dir():
        store = Store(path)
        entry = store.entry()
        for error in store.unreadable():  # It may be the one that was meant.
            complain(f"Comparing {entry.path}, since another entry cannot be read. {error}")
        return entry
    if path.name == MANIFEST and path.is_file():
        return Entry(path.parent)
    if _HASH.fullmatch(str(path)):
        return Store(cache).entry(str(path))
    raise Iw4lError(
        f"'{typed}' is neither a cache folder nor the start of an install hash. "
        "Bake each side first; `iw4l-bake info` lists the hashes."
    )
