"""Compiling kernels before their first call, in several processes at once.

numba compiles under one lock, and mostly in Python, so threads would not help. A kernel's annotations say what
it will be called with. Helper processes run this file: each goes through the same kernels from a different
start, and a lock beside a kernel's machine code keeps two from compiling the same one.
"""

import gc
import json
import re
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import numpy as np

from iw4l_cache import compiling
from iw4l_cache.cores import usable_cores
from iw4l_cache.kernels import Kernel, Variant
from iw4l_cache.places import compiled_folder
from iw4l_cache.timeline import timed

Lane = Mapping[str, Mapping[str, tuple[str, int]]]
"""Modules whose kernels share subroutines. With each, the dtype and dimensions of its `np.ndarray` parameters."""

KEPT_VERSIONS, KEPT_SECONDS = 2, 7 * 24 * 3600
_POLL_SECONDS = 0.25


@timed("kernels")
def precompile(lanes: Sequence[Lane]) -> None:
    """Return once every kernel of these modules is compiled and loaded. The longest lane should come first."""
    if busy := [lane for lane in lanes if _missing(variants_of([lane]))]:
        _remove_old_versions(compiled_folder() / "kernels")
        helpers: list[subprocess.Popen[bytes]] = []
        try:
            with suppress(OSError):
                helpers += (_start_helper(busy[at:] + busy[:at]) for at in range(min(len(busy), usable_cores())))
            _follow(helpers, _missing(variants_of(busy)))
        finally:
            compiling.watchers.tell("")
            for helper in helpers:
                with helper:
                    helper.kill()
    for variant in variants_of(lanes):
        variant.load()  # This compiles what a helper failed to, and so reports a kernel's own fault.


def variants_of(lanes: Sequence[Lane]) -> list[Variant]:
    """A kernel with an array that its lane does not describe is left to its first call."""
    variants = []
    for module, arrays in (item for lane in lanes for item in lane.items()):
        kinds = {name: (np.dtype(dtype), dimensions, True, True) for name, (dtype, dimensions) in arrays.items()}
        for kernel in vars(import_module(module)).values():
            if isinstance(kernel, Kernel) and kernel.function.__module__ == module:
                names = [name for name, hint in kernel.parameters.items() if hint is np.ndarray]
                if set(names) <= set(kinds):
                    variants.append(kernel.variant(*(kinds[name] for name in names)))
    return variants


def _missing(variants: Sequence[Variant]) -> list[Variant]:
    return [variant for variant in variants if not (variant.entry or variant.file.read())]


def _start_helper(lanes: Sequence[Lane]) -> subprocess.Popen[bytes]:
    # Not multiprocessing, which would run the caller's main script again. -P keeps the current folder off the path.
    helper = subprocess.Popen(
        [sys.executable, "-I" if sys.flags.isolated else "-P", "-m", __name__, json.dumps(lanes)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    compiling.helpers.add(helper)
    return helper


def _follow(helpers: Sequence[subprocess.Popen[bytes]], variants: Sequence[Variant]) -> None:
    left, shown = variants, None
    while any(helper.poll() is None for helper in helpers):
        left = _missing(left)
        if len(left) != shown:
            shown, total = len(left), len(variants)
            compiling.watchers.tell(f"Compiling for this machine: {total - shown} of {total}. That happens only once.")
        time.sleep(_POLL_SECONDS)


def _remove_old_versions(folder: Path) -> None:
    """Of each module's machine code keep the newest versions, and any made lately: two installs may share it."""
    versions = defaultdict(list)
    with suppress(OSError):
        for path in folder.iterdir():
            if named := re.fullmatch(r"(\w+)-[0-9a-f]{16}", path.name):
                versions[named[1]].append((path.stat().st_mtime, path))
    for found in versions.values():
        for made, path in sorted(found)[:-KEPT_VERSIONS]:
            if time.time() - made > KEPT_SECONDS:
                shutil.rmtree(path, ignore_errors=True)


def _help(lanes: Sequence[Lane]) -> None:
    """Compile what nobody else has begun, then wait for the rest."""
    gc.set_threshold(100_000)  # Searching numba's many objects for cycles would take a tenth of the time.
    for waiting in (False, True):
        for variant in (variant for lane in lanes for variant in variants_of([lane])):
            with suppress(TimeoutError), variant.file.claim(wait=waiting):
                if not variant.file.read():
                    variant.file.write(variant.compile())
                    print(flush=True)  # If the parent has been killed, this fails and ends us too.


if __name__ == "__main__":
    _help(json.loads(sys.argv[1]))
