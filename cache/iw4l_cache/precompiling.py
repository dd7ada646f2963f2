"""Compiling kernels before their first call, in several processes at once.

numba compiles under one lock, and mostly in Python, so threads would not help. A kernel's annotations say what
it will be called with. Helper processes run this file: each goes through the same kernels from a different
start, and a lock beside a kernel's machine code keeps two from compiling the same one.
"""

import atexit
import json
import os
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
from typing import Any, NamedTuple, get_args, get_origin

import numpy as np
from numba import from_dtype, types
from numba.core.dispatcher import Dispatcher

from iw4l_cache.compiling import announce
from iw4l_cache.native.lowering import type_of
from iw4l_cache.native.structs import kind_of
from iw4l_cache.places import compiled_folder

Lane = Mapping[str, Mapping[str, tuple[str, int]]]
"""Modules whose kernels share subroutines. With each, the dtype and dimensions of its `np.ndarray` parameters."""

KEPT_VERSIONS, KEPT_SECONDS = 2, 7 * 24 * 3600
_NUMBERS = {int: types.int64, float: types.float64, bool: types.boolean}
_POLL_SECONDS = 0.25


class Call(NamedTuple):
    """A kernel, and the types of its arguments."""

    kernel: Any
    signature: tuple[Any, ...]

    @property
    def ready(self) -> bool:
        """It is in memory or on disk. Unlike loading it, asking takes well under a millisecond."""
        if self.signature in self.kernel.overloads:
            return True
        cache = self.kernel._cache
        with suppress(OSError):  # As on Windows, while a helper replaces the index.
            index = cache._cache_file._load_index()
            return cache._index_key(self.signature, self.kernel.targetctx.codegen()) in index
        return False


def precompile(lanes: Sequence[Lane]) -> None:
    """Return once every kernel of these modules is compiled. The longest lane should come first."""
    if all(call.ready for call in calls_of(lanes)):
        return
    _remove_old_versions(compiled_folder() / "kernels")
    busy = [lane for lane in lanes if not all(call.ready for call in calls_of([lane]))]
    calls = [call for call in calls_of(busy) if not call.ready]
    helpers: list[subprocess.Popen[bytes]] = []
    try:
        with suppress(OSError):
            helpers += (_start_helper(busy[at:] + busy[:at]) for at in range(min(len(busy), _cores())))
        _follow(helpers, calls)
    finally:
        announce("")
        for helper in helpers:
            with helper:
                helper.kill()
    for call in calls:
        if not call.ready:  # Its helper failed. If the fault is the kernel's, here it is reported.
            call.kernel.compile(call.signature)


def calls_of(lanes: Sequence[Lane]) -> list[Call]:
    """A kernel with an array that its lane does not describe is left to its first call."""
    calls = []
    for module, arrays in (item for lane in lanes for item in lane.items()):
        for kernel in vars(import_module(module)).values():
            if isinstance(kernel, Dispatcher) and kernel.py_func.__module__ == module:
                hints = [item for item in kernel.py_func.__annotations__.items() if item[0] != "return"]
                signature = tuple(_type_of(hint, arrays.get(name)) for name, hint in hints)
                if None not in signature:
                    calls.append(Call(kernel, signature))
    return calls


def _type_of(hint: Any, array: tuple[str, int] | None) -> Any:
    if hint is np.ndarray:
        return array and types.Array(from_dtype(np.dtype(array[0])), array[1], "C")
    if get_origin(hint) is tuple:
        return types.Tuple([_type_of(item, None) for item in get_args(hint)])
    return _NUMBERS.get(hint) or type_of(kind_of(hint))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_helper(lanes: Sequence[Lane]) -> subprocess.Popen[bytes]:
    # Not multiprocessing, which would run the caller's main script again. -P keeps the current folder off the path.
    helper = subprocess.Popen(
        [sys.executable, "-I" if sys.flags.isolated else "-P", "-m", __name__, json.dumps(lanes)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    atexit.register(helper.kill)  # The user may quit while another thread waits here.
    return helper


def _follow(helpers: Sequence[subprocess.Popen[bytes]], calls: Sequence[Call]) -> None:
    left, shown = calls, None
    while any(helper.poll() is None for helper in helpers):
        left = [call for call in left if not call.ready]
        if len(left) != shown:
            shown = len(left)
            announce(
                f"Compiling for this machine: {len(calls) - shown} of {len(calls)}. That happens only once."
            )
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
    from filelock import FileLock, Timeout

    for waiting in (False, True):
        for call in (call for lane in lanes for call in calls_of([lane])):
            folder = Path(call.kernel.stats.cache_path)
            folder.mkdir(parents=True, exist_ok=True)
            lock = FileLock(folder / f"{call.kernel.__name__}.lock")
            with suppress(Timeout), lock.acquire(blocking=waiting):
                if not call.ready:
                    call.kernel.compile(call.signature)
                    print(flush=True)  # If the parent has been killed, this fails and ends us too.


if __name__ == "__main__":
    _help(json.loads(sys.argv[1]))
