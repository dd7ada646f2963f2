"""OpenGL contexts, and how to get one without showing a window."""

import ctypes
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress

from iw4l_cache.errors import Iw4lError
from iw4l_player.render.gl.functions import GL

GL_VERSION = 4, 1

_PLATFORM_SURFACELESS, _PLATFORM_DEVICE = 0x31DD, 0x313F
_OPENGL_API = 0x30A2
_MAJOR_VERSION, _MINOR_VERSION, _PROFILE, _END = 0x3098, 0x30FB, 0x30FD, 0x3038
_CORE_PROFILE, _COMPATIBILITY_PROFILE = 1, 2
_MAX_DEVICES = 16


class NoOpenGLError(Iw4lError):
    def __init__(self, cause: str) -> None:
        advice = "Update the graphics driver"
        if sys.platform == "linux":
            advice += ", or install Mesa (on Debian and Ubuntu: apt install libegl1 libgl1 libgl1-mesa-dri)"
        super().__init__(f"No usable OpenGL {GL_VERSION[0]}.{GL_VERSION[1]}: {cause}. {advice}.")


class Context(ABC):
    """Current on the thread that made it."""

    gl: GL

    @abstractmethod
    def make_current(self) -> None:
        """Needed only where one thread has several contexts."""

    @abstractmethod
    def close(self) -> None: ...


def headless_context(*, compatibility: bool = False) -> Context:
    """A context to draw into framebuffer objects: EGL on Linux, and failing that a hidden window."""
    if sys.platform != "linux":
        return _hidden_window(compatibility)
    try:
        return EglContext(compatibility)
    except NoOpenGLError:
        with suppress(Iw4lError):
            return _hidden_window(compatibility)
        raise


def _hidden_window(compatibility: bool) -> Context:
    from iw4l_player.render.gl.window import Window  # Importing GLFW takes 50 ms.

    return Window("iw4l", (64, 64), visible=False, compatibility=compatibility)


class EglContext(Context):
    """Needs no display server."""

    def __init__(self, compatibility: bool) -> None:
        try:
            self._egl = egl = ctypes.CDLL("libEGL.so.1")
        except OSError:
            raise NoOpenGLError("libEGL is not installed") from None
        egl.eglGetProcAddress.restype = egl.eglCreateContext.restype = ctypes.c_void_p
        profile = _COMPATIBILITY_PROFILE if compatibility else _CORE_PROFILE
        wanted = _MAJOR_VERSION, GL_VERSION[0], _MINOR_VERSION, GL_VERSION[1], _PROFILE, profile, _END
        attributes = (ctypes.c_int * len(wanted))(*wanted)
        for display in self._displays():
            ready = egl.eglInitialize(display, None, None) and egl.eglBindAPI(_OPENGL_API)
            if ready and (context := egl.eglCreateContext(display, None, None, attributes)):
                self._display, self._context = display, ctypes.c_void_p(context)
                self.make_current()
                self.gl = GL(lambda name: egl.eglGetProcAddress(name.encode()))
                return
        raise NoOpenGLError("EGL found no driver that offers it")

    def _displays(self) -> Iterator[ctypes.c_void_p]:
        """The default GPU, then each device in turn for drivers that lack the surfaceless platform."""
        pointer = ctypes.c_void_p
        if not (address := self._egl.eglGetProcAddress(b"eglGetPlatformDisplayEXT")):
            return
        display_of = ctypes.CFUNCTYPE(pointer, ctypes.c_uint, pointer, pointer)(address)
        yield pointer(display_of(_PLATFORM_SURFACELESS, None, None))
        if address := self._egl.eglGetProcAddress(b"eglQueryDevicesEXT"):
            devices, count = (pointer * _MAX_DEVICES)(), ctypes.c_int()
            query = ctypes.CFUNCTYPE(ctypes.c_uint, ctypes.c_int, pointer, pointer)(address)
            query(_MAX_DEVICES, devices, ctypes.byref(count))
            for device in devices[: count.value]:
                yield pointer(display_of(_PLATFORM_DEVICE, device, None))

    def make_current(self) -> None:
        self._egl.eglMakeCurrent(self._display, None, None, self._context)

    def close(self) -> None:
        # The display stays initialised, since every context of the process shares it.
        self._egl.eglMakeCurrent(self._display, None, None, None)
        self._egl.eglDestroyContext(self._display, self._context)
