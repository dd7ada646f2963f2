"""Who gets a key: the console, the loading screen, the menu, the chat line, or else whatever it is bound to."""

import time
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from iw4l_cache.errors import Iw4lError, suggestion
from iw4l_cache.places import artifacts_folder
from iw4l_player.console.keys import DEMO_BINDINGS, PAD, key_label
from iw4l_player.console.syntax import joined
from iw4l_player.net.text import MAX_CHAT
from iw4l_player.session.completion import choices_after
from iw4l_player.session.controls import ACTIONS
from iw4l_player.session.match import Companion, Match
from iw4l_player.session.replay import Replay
from iw4l_player.session.session import Session
from iw4l_player.ui.field import Field
from iw4l_player.ui.frame_times import FrameTimes
from iw4l_player.ui.menus.menu import Menu
from iw4l_player.ui.menus.rows import Page, Pages
from iw4l_player.ui.prompt import Prompt

if TYPE_CHECKING:
    from iw4l_player.ui.canvas import Canvas

_NOTICE_TICKS = 470
_ANSWERS = "enter", "escape", "mouse1", "pad_a", "pad_b"  # In the menu, these put a notice away.
_LIVE_SECONDS = 0.5
_CANCEL_ROW_TOP = 640  # On the loading screen, a click below this cancels.
# Bindings that no screen hides.
_EVERYWHERE = "toggleconsole", "togglemenu", "toggle fullscreen", "screenshot"


class Interface(Companion):
    def __init__(self, session: Session, pages: Pages) -> None:
        self.pages = pages
        self.menu = Menu(self._build, self.run)
        self.prompt = Prompt(artifacts_folder() / "history.txt", partial(choices_after, session, pages))
        self.console_open = False
        self.chat_line: Field | None = None
        self.team_chat = False
        self.by_pad = False  # The last press came from a gamepad, so hints name its buttons.
        self.frame_times = FrameTimes()
        self.layers: list[Callable[[Canvas], None]] = []  # Drawn over the HUD.
        self.pings: dict[int, int] = {}  # Milliseconds by player, for the scoreboard.
        self.legends: dict[str, str] = {}  # What the user's keyboard has on the keys of letters and signs.
        self._session = session
        self._down: dict[str, list[str]] = {}  # The actions that each key is holding.
        self._pointer = 0.0, 0.0
        self._letter_used = False  # The key that opened the console must not also be typed into it.
        self._accent_waits = False  # That key was a dead one, as on a German keyboard.
        self._notice, self._notice_ends = "", 0
        if session.options.headless:
            session.console.last_failure = None  # A warning about the settings belongs in no screenshot.
        self._stale, self._built_at = False, 0.0

    @property
    def playing(self) -> bool:
        """The mouse turns the view, and keys do what they are bound to."""
        session = self._session
        covered = self.console_open or self.menu.is_open or self.chat_line or session.load
        return session.match is not None and not covered

    @property
    def notice(self) -> str:
        return self._notice if self._session.ticks < self._notice_ends else ""

    def poll(self) -> None:
        session, console = self._session, self._session.console
        self.frame_times.listen(session.settings.perf)
        if console.last_failure:
            if not self.console_open:
                self._notice, self._notice_ends = console.last_failure, session.ticks + _NOTICE_TICKS
            console.last_failure = None
        if not (session.options.headless or session.match or session.load or self.menu.is_open):
            self.menu.open("main")
        if self._down and not self.playing:
            self.release_keys()

    def refresh_menu(self) -> None:
        """Make the page anew if a command may have changed what it shows."""
        running, now = not self._session.console.idle, time.perf_counter()
        due = now - self._built_at > _LIVE_SECONDS and (running or self.menu.page.live)
        if due or self._stale or self._session.options.headless:
            try:
                self.menu.refresh()
            except Iw4lError as error:
                self.menu.close()
                self._session.console.last_failure = str(error)
            self._stale, self._built_at = running and not due, now

    def match_began(self, match: Match) -> None:
        self.menu.close()

    def match_ended(self, match: Match) -> None:
        self.menu.close()
        self.chat_line = None

    def close(self) -> None:
        self.frame_times.listen(False)

    def run(self, command: str) -> None:
        """At once, so that the next key already meets its effect."""
        if command:
            self._session.console.submit(command)
            self._session.console.run()
            self._stale = True

    def key_for(self, command: str) -> str:
        bindings = self._session.profile.bindings.items()
        keys = [key for key, bound in bindings if command in bound and command in (bound, *actions_in(bound))]
        keys.sort(key=lambda key: (key in PAD) != self.by_pad)
        return self.label_of(keys[0]) if keys else command

    def label_of(self, key: str) -> str:
        return self.legends[key].upper() if key in self.legends else key_label(key)

    def press(self, key: str, control: bool = False, repeat: bool = False) -> None:
        session, menu = self._session, self.menu
        bound = session.profile.bindings.get(key, "")
        self.by_pad, self._letter_used = key in PAD, False
        key = "enter" if key == "kp_enter" and not self.playing else key
        typing = self.console_open or self.chat_line or (menu.is_open and (menu.field or menu.page.searchable))
        if self.playing or (bound in _EVERYWHERE and not menu.awaits_key and not (typing and len(key) == 1)):
            self._letter_used = True
            # A key that was already down when the menu or the chat line closed only repeats.
            if not repeat or (actions_in(bound) and key not in self._down):
                self._obey(key, "menu" if key == "escape" else bound)
            self._accent_waits = key == "grave" and self.console_open
        elif repeat and (key in ("enter", "escape") or menu.awaits_key):
            return
        elif self.console_open:
            self._press_in_console(key, control)
        elif session.load:
            on_cancel = key == "mouse1" and self._pointer[1] > _CANCEL_ROW_TOP
            self.run("cancel" if key in ("escape", "pad_b") or on_cancel else "")
        elif menu.is_open:
            self._press_in_menu(key, control)
        elif self.chat_line:
            self._press_in_chat(self.chat_line, key, control)

    def release(self, key: str) -> None:
        self._letter_used = False
        if key == "mouse1":
            self.menu.let_go()
        for action in self._down.pop(key, ()):
            if not any(action in held for held in self._down.values()):
                self._session.controls.release(action)

    def release_keys(self) -> None:
        for key in ["mouse1", *self._down]:
            self.release(key)

    def type(self, text: str) -> None:
        if self._accent_waits and not self._letter_used:
            text = _without_accent(text)
        self._accent_waits = False
        if self._letter_used:
            return
        if self.console_open:
            self.prompt.insert(text)
        elif self.menu.is_open:
            self.menu.type(text)
        elif self.chat_line:
            self.chat_line.insert(text)

    def point(self, x: float, y: float) -> None:
        """The pointer has moved, to a place in the canvas's units."""
        self._pointer = x, y
        if self.menu.is_open and not self.console_open:
            self.menu.point(x, y)

    def _obey(self, key: str, command: str) -> None:
        if actions := actions_in(command):
            self._down[key] = actions
            for action in actions:
                self._session.controls.hold(action)
        elif command not in DEMO_BINDINGS.values() or isinstance(self._session.match, Replay):
            self.run(command)

    def _press_in_console(self, key: str, control: bool) -> None:
        if key in ("escape", "pad_b"):
            self.console_open = False
        elif entered := self.prompt.press(key, control):
            self._session.console.lines.append(f"> {entered}")
            self.run(entered)

    def _press_in_menu(self, key: str, control: bool) -> None:
        self._letter_used = self.menu.awaits_key
        if key in _ANSWERS:
            self._notice_ends = 0
        self.refresh_menu()
        if self.menu.is_open and key == "mouse1":
            self.menu.click(*self._pointer)
        elif self.menu.is_open:
            self.menu.press(key, control)

    def _press_in_chat(self, field: Field, key: str, control: bool) -> None:
        if key in ("enter", "escape", "pad_b"):
            self.chat_line = None
            if key == "enter" and field.text.strip():
                self.run(joined("say_team" if self.team_chat else "say", field.text))
        else:
            field.press(key, control)

    def start_chat(self, team_only: bool) -> None:
        self.chat_line, self.team_chat = Field(most=MAX_CHAT), team_only

    def _build(self, words: tuple[str, ...]) -> Page:
        name, *rest = words
        if name not in self.pages:
            advice = suggestion(name, self.pages) or f" There are: {', '.join(self.pages)}."
            raise Iw4lError(f"No menu page '{name}'.{advice}")
        return self.pages[name][0](self._session, *rest)


def _without_accent(text: str) -> str:
    """An accent arrives on the next letter, or where that takes none, ahead of it."""
    if len(text) != 1:
        return text
    return "" if unicodedata.category(text) == "Sk" else unicodedata.normalize("NFD", text)[0]


def actions_in(command: str) -> list[str]:
    """The buttons that a binding holds, if that is all that it does."""
    words = command.lower().replace(";", " ").split()
    return words if all(word in ACTIONS for word in words) else []
