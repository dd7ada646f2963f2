"""Folders as Windows sees them, on any disk."""

import os
from functools import cached_property
from pathlib import Path

from iw4l_cache.names import storable
from iw4l_converter.install.model import File


class Folder:
    """Names ignore case. Folders that differ only in case are one; a missing or unreadable one is empty."""

    def __init__(self, *paths: Path) -> None:
        self.paths = paths

    @cached_property
    def _entries(self) -> list[os.DirEntry[str]]:
        entries: list[os.DirEntry[str]] = []
        for path in self.paths:
            try:
                with os.scandir(path) as listing:
                    # Hidden names include the `._mp_rust.ff` that macOS leaves on foreign disks.
                    entries += (entry for entry in listing if not entry.name.startswith("."))
            except OSError:
                continue
        return sorted(entries, key=lambda entry: (entry.name.lower(), entry.path))

    @cached_property
    def folders(self) -> dict[str, "Folder"]:
        paths: dict[str, list[Path]] = {}
        for entry in self._entries:
            if _is_folder(entry):
                paths.setdefault(folded(entry.name), []).append(Path(entry.path))
        return {name: Folder(*group) for name, group in paths.items()}

    def __truediv__(self, relative: str) -> "Folder":
        folder = self
        for part in relative.split("/"):
            folder = folder.folders.get(part) or Folder()
        return folder

    def files(self, suffix: str) -> dict[str, Path]:
        """By lower-case name less the suffix, in order. Of two that differ only in case, the larger counts."""
        found: dict[str, Path] = {}
        for entry in self._entries:
            name = folded(entry.name)
            if name.endswith(suffix) and not _is_folder(entry):
                stem, path = name.removesuffix(suffix), Path(entry.path)
                found[stem] = max(found[stem], path, key=_size) if stem in found else path
        return found


def folded(name: str) -> str:
    """What a file or a folder is known by."""
    return storable(name.lower())


def named_file(name: str, path: Path) -> File:
    return File(name, path, _size(path))


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def _size(path: Path) -> int:
    """A pipe or a link to nothing counts as empty."""
    try:
        return path.stat().st_size
    except OSError:
        return 0
