"""Writing files so that a kill or a full disk leaves the old content or the new, never a part."""

import errno
import os
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

UNFINISHED = ".iw4l-part"
# Windows does not rename a file that a reader or a virus scanner has open, which they do for a moment.
_RENAME_PAUSES = (0.01, 0.05, 0.2, 1.0) if sys.platform == "win32" else ()


@contextmanager
def unfinished_file(folder: Path) -> Iterator[Path]:
    """A fresh name in `folder` to write to and then rename. What is left under that name is removed."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError as error:  # "File exists" would read as if it spoke of the file to be written.
        raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), error.filename) from None
    path = folder / f"{secrets.token_hex(8)}{UNFINISHED}"
    try:
        yield path
    except OSError as error:
        if error.filename in (path, str(path)):  # A name that would mean nothing to the user.
            error.filename = error.filename2 or str(folder)
        raise
    finally:
        with suppress(OSError):
            path.unlink()


def write_whole(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Replace a file in one step. A durable one also survives a power cut, at the cost of waiting for the disk."""
    with unfinished_file(path.parent) as unfinished:
        with unfinished.open("wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        put_in_place(unfinished, path)


def write_output(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Write a file that the user named. A link is followed, and a device or a pipe stays what it is."""
    if path.exists() and not path.is_file():
        path.write_bytes(content)
    else:
        write_whole(path.resolve() if path.is_symlink() else path, content, durable=durable)


def put_in_place(unfinished: Path, path: Path) -> None:
    for pause in _RENAME_PAUSES:
        with suppress(PermissionError):
            unfinished.replace(path)
            return
        time.sleep(pause)
    unfinished.replace(path)
