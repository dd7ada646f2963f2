"""Removing entries. Only files that a bake wrote are removed, known by their names; no link is followed."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from iw4l_cache.errors import Iw4lError
from iw4l_cache.layout import PACKS, entry_folders
from iw4l_cache.manifest import MANIFEST, read_manifest
from iw4l_cache.names import counted
from iw4l_converter.bake.gltf_index import GltfIndex
from iw4l_converter.bake.receipts import Receipts

_PACK_NAME = re.compile(r"[0-9a-f]{64}\.h5")


def garbage(root: Path, doomed: Collection[Path]) -> list[Path]:
    """The files of the entries in these folders, and after them every pack and receipt that no other entry needs.

    If another entry's manifest cannot be read, nobody can tell which packs it needs, and this raises.
    """
    kept: set[str] = set()
    for folder in entry_folders(root):
        try:
            kept.update(() if folder in doomed else (pack.sha256 for pack in read_manifest(folder / MANIFEST).packs))
        except Iw4lError as error:
            raise Iw4lError(
                f"{error.args[0]} Nothing was removed, since that entry may need any pack. "
                f"To give it up: iw4l-bake gc {folder.name}"
            ) from error
    files = [path for folder in doomed for path in (*GltfIndex(folder).written(), folder / MANIFEST)]
    files += [path for path in (root / PACKS).glob("*.h5") if _PACK_NAME.fullmatch(path.name) and path.stem not in kept]
    files += Receipts(root).without(kept)
    return [path for path in files if not path.parent.is_symlink() or path.parent.name == PACKS]


def remove(root: Path, files: Iterable[Path]) -> None:
    """Remove files, and the folders under `root` that this leaves empty."""
    held = []
    for path in files:
        try:
            path.unlink(missing_ok=True)
        except PermissionError:
            if path.parent.name != PACKS:  # An entry that stays must keep its packs.
                raise
            held.append(path)  # Windows keeps a file that a player has mapped.
        with suppress(OSError):
            for folder in path.relative_to(root).parents[:-1]:
                (root / folder).rmdir()
    if held:
        raise Iw4lError(
            f"{counted(len(held), 'pack')} in {root / PACKS} could not be removed; all else was. "
            "Close any iw4l-play that uses them, and run `iw4l-bake gc` again."
        )
