"""iw4l-bake gc."""

import click

from iw4l_cache.commandline import PlainFailures, cache_option, complain, say
from iw4l_cache.entry import Entry
from iw4l_cache.errors import Iw4lError
from iw4l_cache.layout import PACKS
from iw4l_cache.manifest import MANIFEST
from iw4l_cache.names import counted
from iw4l_cache.store import Store
from iw4l_converter.bake.garbage import garbage, remove
from iw4l_converter.bake.guards import exclusive
from iw4l_converter.cli.summary import contents, megabytes


@click.command("gc", cls=PlainFailures)
@click.argument("hashes", metavar="[HASH]...", nargs=-1)
@click.option("--install", "installs", metavar="HASH", multiple=True, help="Remove this entry, as HASH does.")
@click.option("--keep", type=click.IntRange(0), metavar="N", help="Remove all but the N newest entries.")
@click.option("--dry-run", is_flag=True, help="Say what would be removed.")
@cache_option
def command(
    hashes: tuple[str, ...], installs: tuple[str, ...], keep: int | None, dry_run: bool, cache: str | None
) -> None:
    """Remove the entries that you select, and the packs that no entry uses. Without a selection, list the entries."""
    if not all(hashes + installs):
        raise click.UsageError("An empty HASH selects nothing.")
    root = Store(cache).root
    if (root / MANIFEST).is_file():
        raise Iw4lError(f"{root} is one entry. Give --cache the folder above it.")
    if not (root / PACKS).is_dir() and not Store(root).opened:  # A first bake that was stopped leaves packs alone.
        raise Iw4lError(f"There is no cache in {root}, so there is nothing to remove.")
    with exclusive(root, complain):
        store = Store(root)
        doomed = {store.folder_of(prefix) for prefix in hashes + installs}
        if keep is not None:
            doomed.update(list(store.opened)[keep:])
        files = garbage(root, doomed)
        size = sum(path.lstat().st_size for path in files)
        if not dry_run:
            remove(root, files)
    verb = "Would remove" if dry_run else "Removed"
    for folder, entry in store.opened.items():
        held = contents(entry.manifest) if isinstance(entry, Entry) else "it cannot be read"
        say(f"{verb if folder in doomed else 'Kept'} {folder.name}: {held}")
    say(f"{verb} {counted(len(files), 'file')}, {megabytes(size)}.")
    if store.opened and not doomed:
        say("To remove an entry: iw4l-bake gc HASH")
