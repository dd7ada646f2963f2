"""The process's own memory."""

import ctypes
import sys


def give_memory_back() -> None:
    """glibc keeps what has been freed, in pieces that the next zone's or map's large arrays cannot use."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
