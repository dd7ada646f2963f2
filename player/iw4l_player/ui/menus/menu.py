"""The pages that are open, and what keys and the pointer do on the uppermost."""

from collections.abc import Callable
from dataclasses import dataclass

from iw4l_player.console.keys import WHEEL_DOWN, WHEEL_UP
from iw4l_player.console.syntax import joined
from iw4l_player.ui.field import Field
from iw4l_player.ui.menus.rows import Page, Row

# Where the rows lie, in units.
LEFT, TOP, WIDTH, ROW_HEIGHT, ROWS_SHOWN = 64, 164, 500, 36, 13
CONTROL_LEFT, CONTROL_RIGHT = LEFT + WIDTH - 240, LEFT + WIDTH - 12
SLIDER_WIDTH = 160
BACK_RIGHT, FOOTER = LEFT + 110, 672

_PAD_KEYS = {
    "pad_up": "up", "pad_down": "down", "pad_left": "left", "pad_right": "right", "pad_a": "enter",
    "pad_b": "escape", "pad_x": "delete", "pad_lb": "page_up", "pad_rb": "page_down",
}  # fmt: skip
_MOVES = {"up": -1, "down": 1, "tab": 1, "page_up": -ROWS_SHOWN, "page_down": ROWS_SHOWN, "home": -9999, "end": 9999}
_MOST_TYPED = 120


@dataclass
class Place:
    words: tuple[str, ...]
    selected: int = 0
    first: int = 0  # The top row in view.
    search: str = ""


class Menu:
    """`build` makes the page that some words name, and `run` runs a command."""

    def __init__(self, build: Callable[[tuple[str, ...]], Page], run: Callable[[str], None]) -> None:
        self.places: list[Place] = []
        self.page = Page("", ())
        self.rows: list[Row] = []  # Those that the search has left.
        self.field: Field | None = None  # While the selected row is being typed in.
        self.awaits_key = False
        self._build, self._run = build, run
        self._dragged: str | None = None  # While a slider is held, the last command that it gave.

    @property
    def is_open(self) -> bool:
        return bool(self.places)

    @property
    def row(self) -> Row | None:
        return self.rows[self.places[-1].selected] if self.rows else None

    def open(self, *words: str) -> None:
        """A page that is already open is returned to."""
        page, opened = self._build(words), [place.words for place in self.places]
        self._stop_editing()
        if words in opened:
            del self.places[opened.index(words) + 1 :]
        else:
            chosen = next((index for index, row in enumerate(page.rows) if row.chosen), 0)
            self.places.append(Place(words, chosen, chosen - ROWS_SHOWN // 2))
        self._show(page)

    def back(self) -> None:
        self._stop_editing()
        del self.places[-1:]
        self.refresh()

    def close(self) -> None:
        self._stop_editing()
        self.places.clear()

    def refresh(self) -> None:
        if self.places:
            self._show(self._build(self.places[-1].words))

    def press(self, key: str, control: bool = False) -> None:
        row, place = self.row, self.places[-1]
        if self.awaits_key:
            self.awaits_key = not key  # A key without a name cannot be bound.
            if key and row and row.on_key and key not in ("escape", "pad_start"):
                self._run(row.on_key(key))
            return
        key = _PAD_KEYS.get(key, key)
        if self.field:
            self._edit(self.field, key, control)
        elif key in ("escape", "backspace") and place.search:
            self._search(place.search[:-1] if key == "backspace" else "")
        elif key in ("escape", "mouse2"):
            self._run("menu back")
        elif key in _MOVES:
            self._move(_MOVES[key])
        elif key in (WHEEL_UP, WHEEL_DOWN):
            self._scroll(-3 if key == WHEEL_UP else 3)
        elif row and key == "enter":
            self._activate(row)
        elif row:
            self._run({"left": row.less, "right": row.more, "delete": row.on_delete}.get(key, ""))

    def type(self, text: str) -> None:
        if self.field:
            self.field.insert(text)
        elif self.page.searchable:
            self._search((self.places[-1].search + text).lstrip()[:_MOST_TYPED])

    def point(self, x: float, y: float) -> None:
        if self._dragged is not None:
            self._slide(x)
        elif not self.field and not self.awaits_key and (index := self._row_at(x, y)) is not None:
            self.places[-1].selected = index

    def click(self, x: float, y: float) -> None:
        if self.awaits_key or self.field:
            self.press("mouse1" if self.awaits_key else "enter")
        elif LEFT <= x < BACK_RIGHT and abs(y - FOOTER) < ROW_HEIGHT / 2:
            self._run("menu back")
        elif (index := self._row_at(x, y)) is not None:
            self.places[-1].selected, row = index, self.rows[index]
            if row.slider and x > CONTROL_LEFT - 12:
                self._dragged = ""
                self._slide(x)
            elif row.less and abs(x - CONTROL_LEFT - 8) < 28:
                self._run(row.less)
            elif row.more and x > CONTROL_RIGHT - 36:
                self._run(row.more)
            elif not row.slider:
                self._activate(row)

    def let_go(self) -> None:
        self._dragged = None

    def _activate(self, row: Row) -> None:
        if row.on_key:
            self.awaits_key = True
        elif row.prompt:
            self.field = Field(row.value, _MOST_TYPED)
        else:
            self._run(row.command or row.more)

    def _edit(self, field: Field, key: str, control: bool) -> None:
        if key in ("enter", "escape"):
            self.field = None
            if key == "enter" and self.row:
                self._run(f"{self.row.command} {joined(field.text.strip())}")
        else:
            field.press(key, control)

    def _stop_editing(self) -> None:
        self.field, self.awaits_key, self._dragged = None, False, None

    def _slide(self, x: float) -> None:
        if self.row and self.row.slider:
            command = self.row.slider.command_at(min(max((x - CONTROL_LEFT) / SLIDER_WIDTH, 0), 1))
            if command != self._dragged:
                self._dragged = command
                self._run(command)

    def _search(self, text: str) -> None:
        place = self.places[-1]
        place.search, place.selected = text, 0
        self._show(self.page)

    def _show(self, page: Page) -> None:
        self.page, self.rows = page, list(page.rows)
        if words := self.places[-1].search.lower().split():
            texts = ((row, f"{row.label} {row.value}".lower()) for row in page.rows if not row.is_heading)
            self.rows = [row for row, text in texts if all(word in text for word in words)]
        self._move(0)

    def _move(self, step: int) -> None:
        """One step wraps around the ends; a longer one stops at them."""
        place = self.places[-1]
        stops = [index for index, row in enumerate(self.rows) if not row.is_heading] or [0]
        at = min(sum(index < place.selected for index in stops), len(stops) - 1) + step
        place.selected = stops[at % len(stops) if abs(step) == 1 else min(max(at, 0), len(stops) - 1)]
        margin = 1 if step else 0  # A row beyond shows that there are more.
        first = min(max(place.first, place.selected + margin + 1 - ROWS_SHOWN), place.selected - margin)
        place.first = max(min(first, len(self.rows) - ROWS_SHOWN), 0)

    def _scroll(self, rows: int) -> None:
        place = self.places[-1]
        first = max(min(place.first + rows, len(self.rows) - ROWS_SHOWN), 0)
        place.selected, place.first = place.selected + first - place.first, first
        self._move(0)

    def _row_at(self, x: float, y: float) -> int | None:
        shown = int((y - TOP) // ROW_HEIGHT)
        index = self.places[-1].first + shown
        inside = LEFT <= x < LEFT + WIDTH and 0 <= shown < ROWS_SHOWN and index < len(self.rows)
        return index if inside and not self.rows[index].is_heading else None
