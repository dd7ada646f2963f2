"""The folder that the sample is written to. Only files that an earlier run wrote are replaced or removed."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from iw4l_cache.errors import Iw4lError
from iw4l_cache.files import UNFINISHED, write_whole

LEDGER = "iw4l-sample.json"
_LEFT_BY_DESKTOPS = ".ds_store", "thumbs.db", "desktop.ini"


class SampleFolder:
    """One game's folder within `library`. Its ledger holds the digests of the files that are ours."""

    def __init__(self, library: Path, game: str) -> None:
        """Raises at once if writing would harm anything."""
        self.path = library / f"iw4l sample {game}"
        for folder in library, self.path:
            if folder.exists() and not folder.is_dir():
                raise Iw4lError(f"'{folder}' is a file. The sample needs a folder.")
        for folder in library.resolve(), *library.resolve().parents:
            if (folder / "zone").is_dir() and (folder / "main").is_dir():
                raise Iw4lError(f"'{folder}' is a game's install. Give the sample a folder outside it.")
        self._ours = self._read_ledger()
        for file in self._files():
            if _digest(file) not in self._ours and not file.name.endswith(UNFINISHED):
                raise Iw4lError(
                    f"'{file}' is not the sample's, or was changed. Move it away, or choose another folder."
                )

    def _files(self) -> list[Path]:
        files = (path for path in sorted(self.path.rglob("*")) if path.is_file() and path != self.path / LEDGER)
        return [path for path in files if path.name.lower() not in _LEFT_BY_DESKTOPS]

    def _read_ledger(self) -> set[str]:
        ledger = self.path / LEDGER
        try:
            return set(json.loads(ledger.read_bytes())["sha256"]) if ledger.exists() else set()
        except (ValueError, KeyError, TypeError):
            raise Iw4lError(f"'{ledger}' is not the sample's, or was changed. Choose another folder.") from None

    def _write_ledger(self, digests: Iterable[str]) -> None:
        write_whole(self.path / LEDGER, json.dumps({"sha256": sorted(digests)}, indent=1).encode(), durable=False)

    def write(self, files: Iterable[tuple[str, bytes]]) -> None:
        """A file enters the ledger before it is written, so that a run that is cut short can be repeated."""
        stale, written = self._files(), {}
        for name, content in files:
            written[self.path / name] = digest = hashlib.sha256(content).hexdigest()
            self._ours.add(digest)
            self._write_ledger(self._ours)
            write_whole(self.path / name, content, durable=False)
        for file in stale:
            if file not in written:
                file.unlink(missing_ok=True)
        self._write_ledger(set(written.values()))


def _digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
