"""iw4l-bake report: versions, file names, hashes and problems. No game data, and no path of the user's."""

import json
import os
import platform
import re
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

import click
import msgspec

from iw4l_cache.commandline import PlainFailures, cache_options, say
from iw4l_cache.entry import Entry
from iw4l_cache.errors import Iw4lError
from iw4l_cache.layout import LAST_FAILURE
from iw4l_cache.manifest import read_manifest
from iw4l_cache.places import typed_path
from iw4l_cache.store import Store
from iw4l_cache.version import CACHE_FORMAT, VERSION

_LIBRARIES = ("numpy", "numba", "llvmlite", "h5py", "msgspec", "pillow", "glfw", "miniaudio", "zlib-ng")
_PROBLEMS_OF_A_TYPE = 40
_DRIVER_SECONDS = 30


@click.command("report", cls=PlainFailures)
@click.option("-o", "--output", metavar="FILE", default="iw4l-report.json", show_default=True)
@cache_options
def command(output: str, cache: str | None, install: str | None) -> None:
    """Write a small file to attach to a bug report. It holds no game data and no home path."""
    store = Store(cache)
    report: dict[str, Any] = {
        "iw4l": VERSION,
        "cache_format": CACHE_FORMAT,
        "python": platform.python_version(),
        "system": platform.platform(),
        "cores": os.cpu_count(),
        "libraries": {name: metadata.version(name) for name in _LIBRARIES},
        "gl_driver": _gl_driver(),
    }
    try:
        report["entries"] = [_describe(entry) for entry in store.entries(install)]
        report["cache_errors"] = [str(error) for error in store.unreadable()]
    except Iw4lError as error:
        report |= {"entries": [], "cache_errors": [str(error)]}
    with suppress(Iw4lError):  # As a rule there is none.
        report["entries"].insert(0, _describe(Entry(store.root, read_manifest(store.root / LAST_FAILURE))))
    path = typed_path(output)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_without_folders(json.dumps(report, indent=1), store.root).encode() + b"\n")
    say(f"Wrote {path}. It is plain text: read it, then attach it to your report.")


def _describe(entry: Entry) -> dict[str, Any]:
    manifest = entry.manifest
    seen: Counter[str] = Counter()
    problems = []
    for problem in manifest.problems:
        seen[problem.type or "zone"] += 1
        if problem.fatal or seen[problem.type or "zone"] <= _PROBLEMS_OF_A_TYPE:
            problems.append(problem)
    return msgspec.to_builtins(
        {
            "install_hash": manifest.install_hash,
            "converter": manifest.converter,
            "revisions": manifest.revisions,
            "languages": {game: info.language for game, info in manifest.games.items()},
            "files": manifest.sources,
            "maps": {name: info.counts for name, info in entry.maps.items()},
            "problems_by_type": dict(seen),
            "problems": problems,
        }
    )


def _gl_driver() -> str:
    """Asked of the player in a process of its own, since the driver may be the very thing that crashes."""
    try:
        asked = [sys.executable, "-m", "iw4l_player", "--gl-info"]
        done = subprocess.run(asked, capture_output=True, text=True, errors="replace", timeout=_DRIVER_SECONDS)
    except subprocess.TimeoutExpired:
        return "the driver did not answer"
    return done.stdout.strip() or done.stderr.strip()[-300:] or f"the driver crashed (exit {done.returncode})"


def _without_folders(text: str, root: Path) -> str:
    for folder, mask in ((root.absolute(), "<cache>"), (root.resolve(), "<cache>"), (Path.home(), "~")):
        if folder.is_absolute() and folder != folder.parent:
            text = re.sub(re.escape(json.dumps(str(folder))[1:-1]), mask, text, flags=re.IGNORECASE)
    return text
