"""What a page of the menu is declared with. Whatever a row does is a console command."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from iw4l_player.console.syntax import joined
from iw4l_player.ui.lore import Art

Function = TypeVar("Function", bound=Callable[..., "Page"])


class Slider(NamedTuple):
    share: float
    command_at: Callable[[float], str]


@dataclass(frozen=True)
class Row:
    label: str
    command: str = ""
    value: str = ""
    help: str = ""
    title: str = ""  # Over the help, if not the label.
    picture: Art | None = None
    less: str = ""  # The commands of left and right.
    more: str = ""
    slider: Slider | None = None
    prompt: bool = False  # Asks for text, starting from `value`, and adds it to the command as one word.
    on_key: Callable[[str], str] | None = None  # Waits for a key, and gives the command for it.
    on_delete: str = ""
    chosen: bool = False  # Is marked, and selected when its page opens.
    gauges: tuple[tuple[str, float], ...] = ()  # Shown under the picture, each from 0 to 1.
    is_heading: bool = False


@dataclass(frozen=True)
class Page:
    title: str
    rows: Sequence[Row]
    searchable: bool = False  # Typing narrows the rows down.
    live: bool = False  # It changes even while no command runs.
    empty: str = "Nothing here."
    subtitle: str = ""


class Pages(dict[str, tuple[Callable[..., Page], str]]):
    """`@pages.add("maps")` declares one, as a function of the session and the words after `menu maps`."""

    def add(self, name: str, listed: str = "") -> Callable[[Function], Function]:
        """`listed` gives it a row in the main menu, with the function's docstring for help."""

        def declare(function: Function) -> Function:
            self[name] = function, listed
            return function

        return declare


def heading(label: str) -> Row:
    return Row(label, is_heading=True)


def neighbours(values: Sequence[str], current: str, *command: str) -> tuple[str, str]:
    """The commands that choose the values before and after the current one."""
    row = values.index(current) if current in values else 0
    return joined(*command, values[row - 1]), joined(*command, values[(row + 1) % len(values)])
