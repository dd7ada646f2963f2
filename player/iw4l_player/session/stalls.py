"""Keeps a match going while the window is being moved or resized, during which GLFW's polling may not return."""

import ctypes
import sys
import time
from collections.abc import Callable
from typing import Any

import glfw

_STALL_SECONDS = 0.05
_TIMER_MS = 10


class Polling:
    """Once a poll has stalled, `meanwhile` is called from inside it, on the same thread.

    Windows runs a message loop of its own for as long as the title bar or an edge is held, and timers still
    fire in that. macOS stalls only while resizing, and then asks for the window to be drawn.
    """

    def __init__(self, window: Any, meanwhile: Callable[[], None]) -> None:
        self._meanwhile = meanwhile
        self._began: float | None = None  # None outside a poll, and while `meanwhile` runs.
        self._failure: BaseException | None = None
        glfw.set_window_refresh_callback(window, self._nudge)
        self._timer = _repeat_on_windows(window, self._nudge)

    def poll(self) -> None:
        self._began = time.perf_counter()
        try:
            glfw.poll_events()
        finally:
            self._began = None
        if self._failure:
            raise self._failure

    def _nudge(self, *_: object) -> None:
        began = self._began
        if began is not None and time.perf_counter() - began > _STALL_SECONDS:
            self._began = None
            try:
                self._meanwhile()
                self._began = began
            except BaseException as failure:  # It cannot pass through the system's code.
                self._failure = failure


def _repeat_on_windows(window: Any, work: Callable[[], None]) -> object:
    """For as long as the window exists and the result is kept."""
    if sys.platform != "win32":
        return None
    user32, pointer, number = ctypes.windll.user32, ctypes.c_void_p, ctypes.c_uint
    timer = pointer(glfw.get_win32_window(window)), pointer(1)

    def on_timer(*_: object) -> None:
        # Stopped meanwhile. Or after slow work it would be due again, and GLFW would never run out of messages.
        user32.KillTimer(*timer)
        work()
        user32.SetTimer(*timer, _TIMER_MS, callback)

    callback = ctypes.WINFUNCTYPE(None, pointer, number, pointer, number)(on_timer)
    user32.SetTimer(*timer, _TIMER_MS, callback)
    return callback
