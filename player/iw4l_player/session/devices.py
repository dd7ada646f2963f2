"""The window's keyboard and mouse, and the first gamepad, handed to the interface by the names of their keys."""

import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import glfw

from iw4l_player.console.keys import GLFW_NAMES, KEYBOARD, MOUSE, WHEEL_DOWN, WHEEL_UP
from iw4l_player.render.gl.window import Window
from iw4l_player.session.gamepad import AT_REST, Gamepad
from iw4l_player.session.interface import Interface
from iw4l_player.session.session import Session
from iw4l_player.session.stalls import Polling
from iw4l_player.ui.theme import scale_of

_DEGREES_PER_COUNT = 0.022  # At a sensitivity of 1, as in the game.
_KEY_NAMES = {getattr(glfw, f"KEY_{GLFW_NAMES.get(name, name).upper()}"): name for name in KEYBOARD}
_PAD_SEARCH_SECONDS = 1.0
_LONGEST_STEP = 0.1
_NO_WINDOW: Any = None  # The clipboard's window argument is deprecated.
_END_OF_LATIN = "\u0250"  # Keys for other scripts also bear their US letters.


class Devices:
    def __init__(self, session: Session, window: Window) -> None:
        self._session, self._window, self._handle = session, window, window.handle
        self._interface, self._gamepad = session.companion(Interface), Gamepad(session)
        self._captured, self._focused, self._just_focused = False, True, False
        self._cursor: tuple[float, float] | None = None
        self._scrolled = 0.0
        self._pad: int | None = None
        self._polled_at, self._searched_at = time.perf_counter(), 0.0
        # Commands may close the window or fail, which they must not do inside one of GLFW's callbacks.
        self._events: deque[Callable[[], None]] = deque()
        if glfw.raw_mouse_motion_supported():  # Switched on after the capture, it would lose the motion.
            glfw.set_input_mode(self._handle, glfw.RAW_MOUSE_MOTION, True)
        for register, handler in (
            (glfw.set_key_callback, self._on_key),
            (glfw.set_char_callback, self._on_letter),
            (glfw.set_mouse_button_callback, self._on_button),
            (glfw.set_scroll_callback, self._on_scroll),
            (glfw.set_window_focus_callback, self._on_focus),
        ):
            register(self._handle, partial(self._queue, handler))
        glfw.set_cursor_pos_callback(self._handle, self._on_motion)
        self._polling = Polling(self._handle, session.advance)
        self._read_layout()

    def poll(self) -> None:
        self._polling.poll()
        if self._captured:
            self._look()
        while self._events:
            self._events.popleft()()
        self._just_focused = False
        self._poll_gamepad()
        if self._captured != (self._focused and self._interface.playing):
            self._capture(not self._captured)
        if glfw.window_should_close(self._handle):
            self._session.quit()

    def _queue(self, handler: Callable[..., None], _: Any, *details: Any) -> None:
        self._events.append(partial(handler, *details))

    def _on_motion(self, _: Any, x: float, y: float) -> None:
        """A mouse may report 8,000 times a second, so a captured one is asked once a frame instead."""
        if not self._captured:
            self._events.append(partial(self._on_cursor, x, y))

    def _capture(self, wanted: bool) -> None:
        self._captured, self._cursor = wanted, None
        glfw.set_input_mode(self._handle, glfw.CURSOR, glfw.CURSOR_DISABLED if wanted else glfw.CURSOR_NORMAL)

    def _look(self) -> None:
        x, y = glfw.get_cursor_pos(self._handle)
        if self._cursor and self._cursor != (x, y):
            settings = self._session.settings
            scale = settings.sensitivity * _DEGREES_PER_COUNT
            down = (y - self._cursor[1]) * (-1 if settings.invert_mouse else 1)
            self._session.turn((self._cursor[0] - x) * scale, down * scale)
        self._cursor = x, y

    def _read_layout(self) -> None:
        """So that a French keyboard is told to press Z, and not W."""
        legends = {name: glfw.get_key_name(code, 0) for code, name in _KEY_NAMES.items()}
        self._interface.legends = {
            name: legend
            for name, legend in legends.items()
            if legend and legend < _END_OF_LATIN and not name.startswith("kp_") and not name.isdigit()
        }

    def _poll_gamepad(self) -> None:
        now = time.perf_counter()
        seconds, self._polled_at = min(now - self._polled_at, _LONGEST_STEP), now
        if self._pad is None and now - self._searched_at > _PAD_SEARCH_SECONDS:
            self._searched_at = now
            self._pad = next(filter(glfw.joystick_is_gamepad, range(glfw.JOYSTICK_LAST + 1)), None)
        if self._pad is not None:
            state = glfw.get_gamepad_state(self._pad)
            buttons, axes = state if state and self._focused else AT_REST
            self._gamepad.update(buttons, axes, seconds)
            self._pad = self._pad if state else None

    def _on_key(self, code: int, scancode: int, action: int, modifiers: int) -> None:
        key = _KEY_NAMES.get(code, "")  # A key without a name may still be about to type a letter.
        control = bool(modifiers & (glfw.MOD_CONTROL | glfw.MOD_SUPER)) and not modifiers & glfw.MOD_ALT
        if action == glfw.RELEASE:
            self._interface.release(key)
            return
        self._interface.press(key, control, repeat=action == glfw.REPEAT)
        if control and self._interface.legends.get(key, key) == "v":
            pasted = glfw.get_clipboard_string(_NO_WINDOW) or ""
            self._interface.type(pasted.decode(errors="replace") if isinstance(pasted, bytes) else pasted)

    def _on_letter(self, code: int) -> None:
        self._interface.type(chr(code))

    def _on_button(self, button: int, action: int, modifiers: int) -> None:
        only_focuses = self._just_focused and self._interface.playing  # That click must not fire a shot.
        if button < len(MOUSE) and not (only_focuses and action == glfw.PRESS):
            (self._interface.press if action == glfw.PRESS else self._interface.release)(MOUSE[button])

    def _on_scroll(self, across: float, up: float) -> None:
        self._scrolled += up  # A touchpad sends fractions of a notch.
        if abs(self._scrolled) >= 1:
            key, self._scrolled = WHEEL_UP if self._scrolled > 0 else WHEEL_DOWN, 0.0
            self._interface.press(key)
            self._interface.release(key)

    def _on_cursor(self, x: float, y: float) -> None:
        size = self._window.size  # In pixels, which on a HiDPI screen are finer than the cursor's units.
        scale = size[0] / max(glfw.get_window_size(self._handle)[0], 1) / scale_of(size)
        self._interface.point(x * scale, y * scale)

    def _on_focus(self, focused: int) -> None:
        self._focused = self._just_focused = bool(focused)
        if focused:
            self._read_layout()
        else:
            self._interface.release_keys()
