"""Where the files that commands name lie."""

import itertools
import re
import time
from pathlib import Path

from iw4l_cache.errors import Iw4lError
from iw4l_cache.names import file_name
from iw4l_cache.places import artifacts_folder, typed_path

# A stranger's names lose these, but the user's own keep them.
_SPACE_OR_LETTER = re.compile(r"[ ()]|[^\x00-\x7f]")


def named_file(name: str, folder: str, suffix: str) -> Path:
    """A name with a slash is a path. Any other is that of a file in one of the user's own folders.

    With no suffix, a path may also be a folder.
    """
    if "/" in name or "\\" in name:
        path = typed_path(name)
        if suffix and (path.is_dir() or name.endswith(("/", "\\"))):
            raise Iw4lError(f"{name} is a folder. Add the name of a file.")
        return path
    if not name:
        raise Iw4lError("A file's name cannot be empty.")
    name += "" if name.lower().endswith(suffix) else suffix
    safe = file_name(name)
    harmless = name.isprintable() and _SPACE_OR_LETTER.sub("_", name) == safe
    return artifacts_folder() / folder / (name if harmless else safe)


def fresh_file(folder: str, suffix: str) -> Path:
    """An unused name made of the date and time."""
    stamp = time.strftime("%Y%m%d-%H%M%S")
    paths = (named_file(f"{stamp}-{number}", folder, suffix) for number in itertools.count(1))
    return next(path for path in paths if not path.exists())
