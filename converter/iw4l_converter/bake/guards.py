"""What a bake makes sure of before it writes."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from iw4l_cache.errors import Iw4lError
from iw4l_cache.files import UNFINISHED
from iw4l_cache.layout import LOCK

_SPARE_BYTES = 8 << 20


def refuse_inside_install(root: Path, folders: Iterable[Path]) -> None:
    real = Path(os.path.realpath(root))
    for folder in folders:
        if real.is_relative_to(os.path.realpath(folder)):
            raise Iw4lError(
                f"The cache folder {root} lies inside the install {folder}, which is read only. "
                "Choose another with --cache."
            )
    if root.exists() and not root.is_dir():
        raise Iw4lError(f"The cache folder {root} is a file. Choose another with --cache.")


def is_library(folder: Path) -> bool:
    """Whether all that a folder holds counts as the install, which a whole disk or a user's home does not."""
    real = Path(os.path.realpath(folder))
    return real != real.parent and not Path(os.path.realpath(Path.home())).is_relative_to(real)


def require_space(root: Path, size: int) -> None:
    free = shutil.disk_usage(root).free
    if size and free < size + _SPARE_BYTES:
        raise Iw4lError(
            f"Not enough free space: the bake needs about {(size + _SPARE_BYTES) / 1e6:,.0f} MB, and the disk of "
            f"{root} has {free / 1e6:,.0f} MB. Free some, use --cache on another disk, or bake one map with --map."
        )


@contextmanager
def exclusive(root: Path, tell: Callable[[str], None]) -> Iterator[None]:
    """Be the only writer of a cache. The system releases the lock of a process that dies."""
    from filelock import FileLock, Timeout

    root.mkdir(parents=True, exist_ok=True)
    lock = FileLock(root / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        tell(f"Waiting for another iw4l-bake to finish with {root}.")
        lock.acquire()
    try:
        for leftover in root.glob(f"*/*{UNFINISHED}"):
            leftover.unlink(missing_ok=True)
        yield
    finally:
        lock.release()
