"""Names come from strangers' files. These make them safe to print and to use as file names."""

import re
import zlib
from itertools import count

MAX_NAME_LENGTH = 120
MAX_FOLDER_DEPTH = 8

# Control codes, line separators, the marks that reorder text, and bytes that were not text at all.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Left out besides what Windows forbids: what a shell or a URI would read something into.
_UNSAFE = re.compile(r"[^A-Za-z0-9_.+=@-]|^[.-]|\.$")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def printable(text: str, *, keep_lines: bool = False) -> str:
    """Text with whatever a terminal would act on written as an escape, such as `\\x1b`."""
    kept = "\n\t" if keep_lines else ""
    text = text.replace("\r\n", "\n") if keep_lines else text
    return _UNPRINTABLE.sub(lambda found: found[0] if found[0] in kept else ascii(found[0])[1:-1], text)


def storable(text: str) -> str:
    """A file's name may hold bytes that are not text, which neither JSON nor UTF-8 takes. They become `?`."""
    return text.encode(errors="replace").decode()


def counted(number: int, noun: str) -> str:
    """'1 map', '2,000 maps'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def file_name(name: str) -> str:
    """One component of a path, valid on every system. Different names may give the same one."""
    safe = _UNSAFE.sub("_", name) or "_"
    if len(safe) > MAX_NAME_LENGTH:
        checksum = zlib.crc32(name.encode(errors="surrogatepass"))
        half = (MAX_NAME_LENGTH - 10) // 2
        safe = f"{safe[:half]}-{checksum:08x}-{safe[-half:]}"
    return f"_{safe}" if _WINDOWS_DEVICE.match(safe) else safe


class FileNames:
    """Hands out paths within one folder that stay apart even on a disk that ignores case."""

    def __init__(self) -> None:
        self._folders: dict[str, str] = {}  # By the lower case of the path asked for, the one given.
        self._taken: set[str] = set()

    def claim(self, name: str, suffix: str = "", *, folders: bool = False) -> str:
        """A relative path with forward slashes. With `folders`, the name's own slashes make folders."""
        parts = re.split(r"[/\\]+", name.strip("/\\"), maxsplit=MAX_FOLDER_DEPTH) if folders else [name]
        parent = ""
        for part in parts[:-1]:
            wanted = parent + file_name(part)
            if wanted.lower() not in self._folders:
                self._folders[wanted.lower()] = self._unused(wanted, "")
            parent = self._folders[wanted.lower()] + "/"
        stem = file_name(parts[-1])
        if not suffix and "." in stem:
            stem, _, extension = stem.rpartition(".")
            suffix = f".{extension}"
        return self._unused(parent + stem, suffix)

    def _unused(self, stem: str, suffix: str) -> str:
        # `~` is in no safe name, so a numbered name cannot take another's place.
        spellings = (f"{stem}~{number}{suffix}" if number > 1 else stem + suffix for number in count(1))
        path = next(spelling for spelling in spellings if spelling.lower() not in self._taken)
        self._taken.add(path.lower())
        return path
