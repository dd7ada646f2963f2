"""Keeps what has been uploaded from also staying in the player's own memory."""

import mmap
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np

_READ_AROUND = 2 << 20  # Reading a page may map its neighbours too.


def forget_pages(arrays: Iterable[np.ndarray]) -> None:
    """Drop the pages under and between arrays that are mapped from packs. Reading them again brings them back."""
    if sys.platform == "win32":
        return
    extents: dict[mmap.mmap, list[int]] = {}
    for array in arrays:
        owner: Any = array
        while isinstance(owner, np.ndarray | memoryview):
            owner = owner.base if isinstance(owner, np.ndarray) else owner.obj
        if isinstance(owner, mmap.mmap) and array.nbytes:
            address = array.ctypes.data
            extents.setdefault(owner, []).extend((address, address + array.nbytes))
    for pack, addresses in extents.items():
        start = min(addresses) - np.frombuffer(pack, np.uint8).ctypes.data
        size = max(addresses) - min(addresses)
        pack.madvise(mmap.MADV_DONTNEED, start - start % _READ_AROUND, size + 2 * _READ_AROUND)
