"""This machine's cores and memory."""

import ctypes
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from iw4l_cache.cores import usable_cores

MOST_WORKERS = 8  # More only wait for the disk.
WORKER_BYTES = 1 << 30  # The largest retail zones inflate to 250 MB, and converting one takes thrice that.


def default_workers() -> int:
    return max(min(usable_cores(), MOST_WORKERS, free_memory() // WORKER_BYTES), 1)


def free_memory() -> int:
    if sys.platform == "win32":
        # MEMORYSTATUSEX: its size and the load, all memory, free memory...
        status = (ctypes.c_uint64 * 8)(64)
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return status[2]
    found = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for file, pattern, unit in (
        ("/proc/meminfo", r"MemAvailable:\s*(\d+)", 1024),
        ("/sys/fs/cgroup/memory.max", r"(\d+)", 1),  # A container's limit.
    ):
        with suppress(OSError):
            found += [int(number) * unit for number in re.findall(pattern, Path(file).read_text())]
    return min(found)
