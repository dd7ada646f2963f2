"""iw4l-bake verify."""

from collections.abc import Iterator
from contextlib import suppress

import click

from iw4l_cache.commandline import EXIT_FAILURE, PlainFailures, cache_options, complain, say
from iw4l_cache.entry import Entry
from iw4l_cache.errors import DamagedCacheError, Iw4lError
from iw4l_cache.layout import GLTF
from iw4l_cache.names import counted
from iw4l_cache.pack import Pack
from iw4l_cache.pack_writer import PackWriter
from iw4l_cache.records.catalog import ASSET_TYPES
from iw4l_cache.store import Store
from iw4l_converter.bake.gltf_index import INDEX, GltfIndex
from iw4l_converter.bake.receipts import is_sound

_ASSETS_NAMED = 10
_ADVICE = "Bake the same install again to repair, or remove the entry with `iw4l-bake gc HASH`."


@click.command("verify", cls=PlainFailures)
@cache_options
@click.pass_context
def command(context: click.Context, cache: str | None, install: str | None) -> None:
    """Hash the newest entry again and name what is damaged. The next bake repairs just that."""
    store = Store(cache)
    try:
        entry = store.entry(install)
    except DamagedCacheError as error:  # Its own advice is to come here.
        raise Iw4lError(f"{error.args[0]} {_ADVICE}") from error
    damage = [error.args[0] for error in ([] if install else store.unreadable())]
    for info, pack in zip(entry.manifest.packs, entry.packs, strict=True):
        if not pack.path.exists():
            damage.append(f"{info.source}: its pack {pack.path.name} is missing.")
        elif not is_sound(entry.root, info, trust_seal=False):
            assets = ", ".join(list(_changed_assets(pack))[:_ASSETS_NAMED])
            damage.append(f"{info.source}: its pack {pack.path.name} is damaged{assets and f' in {assets}'}.")
    index = GltfIndex(entry.path)
    damage += _damaged_gltf(entry, index)
    if not damage:
        written = sum(bool(file.key) for file in index.files.values())
        also = f" and {counted(written, 'glTF file')}" if written else ""
        say(f"{entry.path}: {counted(len(entry.packs), 'pack')}{also}, all sound.")
        return
    say("\n".join(damage))
    complain(f"{counted(len(damage), 'damaged file')} in {entry.root}. {_ADVICE}")
    context.exit(EXIT_FAILURE)


def _damaged_gltf(entry: Entry, index: GltfIndex) -> Iterator[str]:
    paths = [file.path for file in index.files.values() if file.key and not index.is_sound(file, trust_seal=False)]
    if entry.manifest.gltf and entry.manifest.gltf.index_sha256 != index.sha256:
        paths.append(INDEX)
    for path in paths:
        yield f"{GLTF}/{path} is {'damaged' if (index.folder / path).exists() else 'missing'}."


def _changed_assets(pack: Pack) -> Iterator[str]:
    """The assets that no longer have their digest, as far as the pack's index can still tell."""
    with suppress(DamagedCacheError):
        for type_name in sorted(ASSET_TYPES.keys() & pack.types()):
            for listing in pack.listings(type_name).values():
                digest = None
                with suppress(DamagedCacheError):
                    digest = PackWriter().digest(pack.read(ASSET_TYPES[type_name], listing))
                if digest != listing.digest:
                    yield f"{type_name} '{listing.name}'"
