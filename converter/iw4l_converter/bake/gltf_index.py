"""The list of the files in an entry's gltf/ folder. Resuming, reuse, `verify` and `gc` rest on it.

It has a line of JSON for each file, and the last line of a path counts. A bake appends a line before it writes
a file and another after, and puts the list in order when it is done.
"""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from iw4l_cache.files import UNFINISHED, write_whole
from iw4l_cache.layout import GLTF
from iw4l_converter.bake.seals import holds

INDEX = "index.jsonl"
TEXTURES = "textures"

_OUR_PATH = re.compile(rf"({TEXTURES}/[\w+=@~.-]+\.png|\w+/(maps|models)/[\w+=@~.-]+\.glb)", re.ASCII)


class GltfFile(msgspec.Struct, frozen=True, gc=False):
    path: str  # Within the folder.
    key: str = ""  # A hash of what it is made from. Empty until it is written.
    sha256: str = ""
    size: int = 0
    textures: msgspec.Raw = msgspec.Raw(b"[]")  # Those that it refers to. Only a bake with work reads them.


class GltfIndex:
    def __init__(self, entry: Path) -> None:
        self.folder = entry / GLTF
        self.path = self.folder / INDEX
        self.files: dict[str, GltfFile] = {}
        self._text = b""
        with suppress(OSError):
            self._text = self.path.read_bytes()
        decoder = msgspec.json.Decoder(GltfFile)
        for line in self._text.splitlines():
            with suppress(ValueError, msgspec.MsgspecError):  # A kill can cut a line short.
                file = decoder.decode(line)
                if _OUR_PATH.fullmatch(file.path):
                    self.files[file.path] = file

    @property
    def sha256(self) -> str:
        """Of the list as it was read or finished."""
        return hashlib.sha256(self._text).hexdigest()

    def is_sound(self, file: GltfFile, *, trust_seal: bool = True) -> bool:
        return bool(file.key) and holds(f"{self.folder}/{file.path}", file.sha256, file.size, trust_seal=trust_seal)

    def record(self, files: Iterable[GltfFile]) -> None:
        if added := {file.path: file for file in files}:
            self.files |= added
            self.folder.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as journal:
                journal.write(b"\n" + _lines(added.values()))

    def finish(self, kept: Iterable[str]) -> None:
        """Remove every other file that a bake wrote here."""
        files = {path: self.files[path] for path in sorted(kept)}
        spelled = {path.lower(): self.folder / path for path in files}
        for path in self.files.keys() - files.keys():
            old, new = self.folder / path, spelled.get(path.lower())
            # Where the disk ignores case, a name that changed only in case now means the new file.
            if old.exists() and not (new and old.samefile(new)):
                old.unlink()
        for leftover in self._leftovers():
            leftover.unlink()
        self.files, self._text = files, _lines(files.values())
        write_whole(self.path, self._text)

    def written(self) -> list[Path]:
        """Every file here that a bake wrote, this list last. None lies behind a link."""
        paths = [*(self.folder / path for path in self.files), *self._leftovers(), self.path]
        inside = self.folder.parent.parent.resolve()
        direct = {
            folder
            for folder in {path.parent for path in paths}
            if folder.resolve() == inside / folder.relative_to(self.folder.parent.parent)
        }
        return [path for path in paths if path.parent in direct and path.is_file()]

    def _leftovers(self) -> list[Path]:
        return list(self.folder.rglob(f"*{UNFINISHED}"))


def _lines(files: Iterable[GltfFile]) -> bytes:
    return msgspec.json.Encoder().encode_lines(files)
