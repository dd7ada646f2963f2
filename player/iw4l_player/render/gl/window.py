"""A GLFW window and its context. Events and input are the caller's, through `handle`."""

from typing import Any

import glfw

from iw4l_cache.errors import Iw4lError
from iw4l_player.render.gl.context import GL_VERSION, Context, NoOpenGLError
from iw4l_player.render.gl.functions import GL

_SMALLEST = 320, 200
_NO_MONITOR: Any = None


class Window(Context):
    def __init__(self, title: str, size: tuple[int, int], *, visible: bool = True, compatibility: bool = False) -> None:
        glfw.ERROR_REPORTING = "ignore"  # Failures are read where they matter, instead of becoming warnings.
        if not glfw.init():
            raise Iw4lError(f"Cannot open a window: {_last_error()}. Use --headless to play without one.")
        glfw.default_window_hints()
        for hint, value in (
            (glfw.CONTEXT_VERSION_MAJOR, GL_VERSION[0]),
            (glfw.CONTEXT_VERSION_MINOR, GL_VERSION[1]),
            (glfw.OPENGL_PROFILE, glfw.OPENGL_COMPAT_PROFILE if compatibility else glfw.OPENGL_CORE_PROFILE),
            (glfw.OPENGL_FORWARD_COMPAT, not compatibility),
            (glfw.VISIBLE, visible),
            (glfw.SCALE_TO_MONITOR, True),
            # Frames are drawn, and multisampled, off screen: the window only receives their colour.
            (glfw.ALPHA_BITS, 0),
            (glfw.DEPTH_BITS, 0),
            (glfw.STENCIL_BITS, 0),
        ):
            glfw.window_hint(hint, value)
        if _on_wayland():
            glfw.window_hint_string(glfw.WAYLAND_APP_ID, title)
        self.handle = glfw.create_window(*size, title, None, None)
        if not self.handle:
            raise NoOpenGLError(_last_error())
        glfw.set_window_size_limits(self.handle, *_SMALLEST, glfw.DONT_CARE, glfw.DONT_CARE)
        self.make_current()
        self.gl = GL(glfw.get_proc_address)
        self.minimised = False
        self.awaited = False  # Others depend on this program, so `swap` must return even if nobody looks.
        self._place = 0, 0, *size
        self._size, self._fullscreen, self._vsync = size, False, True
        self._interval: int | None = None
        # Before GLFW 3.5, a window that Wayland does not show waits for the screen until it is shown again.
        self._may_hang = _on_wayland() and glfw.get_version() < (3, 5)
        # Asking each frame would be a round trip to the X server.
        glfw.set_framebuffer_size_callback(self.handle, self._on_size)
        glfw.set_window_iconify_callback(self.handle, self._on_iconify)
        self._on_size(self.handle, *glfw.get_framebuffer_size(self.handle))

    @property
    def size(self) -> tuple[int, int]:
        """In pixels, which on a HiDPI screen are finer than the cursor's units. Minimising does not change it."""
        return self._size

    @property
    def fullscreen(self) -> bool:
        return self._fullscreen

    def set_fullscreen(self, wanted: bool) -> None:
        """Fill the window's monitor in its own mode, or return to where the window was."""
        if wanted == self._fullscreen:
            return
        self._fullscreen, self._interval = wanted, None  # Some drivers forget the interval with the mode.
        if not wanted:
            glfw.set_window_monitor(self.handle, _NO_MONITOR, *self._place, glfw.DONT_CARE)
            return
        x, y, width, height = self._place = (*glfw.get_window_pos(self.handle), *glfw.get_window_size(self.handle))
        if monitor := _monitor_at(x + width // 2, y + height // 2):
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_monitor(self.handle, monitor, 0, 0, *mode.size, mode.refresh_rate)

    def set_vsync(self, wanted: bool) -> None:
        self._vsync = wanted

    def swap(self) -> None:
        interval = int(self._vsync and not (self.awaited and self._may_hang))
        if interval != self._interval:
            self._interval = interval
            glfw.swap_interval(interval)
        glfw.swap_buffers(self.handle)

    def make_current(self) -> None:
        glfw.make_context_current(self.handle)

    def close(self) -> None:
        glfw.destroy_window(self.handle)

    def _on_size(self, _: Any, width: int, height: int) -> None:
        if width and height:  # Windows gives a minimised window none.
            self._size = width, height

    def _on_iconify(self, _: Any, minimised: int) -> None:
        self.minimised = bool(minimised)


def _on_wayland() -> bool:
    return glfw.get_version() >= (3, 4) and glfw.get_platform() == glfw.PLATFORM_WAYLAND


def _monitor_at(x: int, y: int) -> Any:
    """Or else the main one. Wayland tells no window where it is."""
    for monitor in () if _on_wayland() else glfw.get_monitors():
        left, top, width, height = glfw.get_monitor_workarea(monitor)
        if left <= x < left + width and top <= y < top + height:
            return monitor
    return glfw.get_primary_monitor()


def _last_error() -> str:
    description: Any = glfw.get_error()[1]  # Bytes, whatever its annotation says.
    return description.decode(errors="replace") if description else "GLFW gave no reason"
