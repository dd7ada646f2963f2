"""Ending the program while a thread is still at work, as when the user quits in the middle of a load."""

import os
import sys
import threading
from contextlib import suppress

from iw4l_cache import compiling


def abandon_threads(code: int) -> None:
    """If a daemon thread is left, end the process here. The session has closed, so nothing is lost.

    Python's shutdown is not safe beside one: h5py's exit handler can crash under it, and once it has been stopped
    with h5py's lock held, the shutdown waits for ever.
    """
    if any(thread.daemon for thread in threading.enumerate()):
        for helper in list(compiling.helpers):
            helper.kill()
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError):
                stream.flush()
        os._exit(code)
