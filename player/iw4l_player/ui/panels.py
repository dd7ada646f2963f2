"""Drawing the console, chat, notices and the loading screen."""

from collections.abc import Sequence
from typing import NamedTuple

from iw4l_cache.scope import Scope
from iw4l_player.ui.canvas import Canvas
from iw4l_player.ui.field import Field
from iw4l_player.ui.hud.kit import draw_key
from iw4l_player.ui.lore import Art, level_of, map_art, map_title
from iw4l_player.ui.theme import (
    ACCENT,
    BLACK,
    DIM,
    ENEMY,
    INK,
    MARGIN,
    PANEL,
    RIGHT,
    RULE,
    TEXT,
    WHITE,
    Color,
    Style,
    faded,
)

_CONSOLE_LINES, _LINE = 15, 21
_MATCHES_SHOWN = 10
_CHAT_WIDTH, _CHAT_BOTTOM = 440, 200
_NOTICE_WIDTH = 640


class Remark(NamedTuple):
    speaker: str
    text: str
    color: Color


def draw_field(canvas: Canvas, x: float, y: float, room: float, text: str, caret: int, style: Style) -> None:
    """Scrolled so that the caret shows."""
    first = caret - canvas.fitting(text[:caret][::-1], style, room - 24)
    canvas.text(x, y, text[first:], style, TEXT, room=room)
    canvas.rect(x + canvas.measure(text[first:caret], style), y - 10, 2, 20, ACCENT)


def draw_backdrop(canvas: Canvas, art: Art | None) -> None:
    """A picture that covers the screen without being stretched."""
    canvas.fill((44, 54, 56, 255))
    if art and (picture := canvas.art(art)):
        width = max(canvas.width, canvas.height * art.aspect)
        height = width / art.aspect
        canvas.rect((canvas.width - width) / 2, (canvas.height - height) / 2, width, height, WHITE, picture)
    elif art:  # Without any, the map is yet to be found.
        side = max(canvas.width, canvas.height)
        canvas.rect(0, 0, side, side, faded(ACCENT, 0.22), canvas.sprite("contours"))
    canvas.fill(faded(BLACK, 0.6), canvas.sprite("vignette"))


def draw_console(canvas: Canvas, lines: Sequence[str], scroll: int) -> None:
    bottom, room = _CONSOLE_LINES * _LINE + 12, canvas.width - 2 * MARGIN
    canvas.rect(0, 0, canvas.width, bottom + 36, faded(INK, 0.95))
    canvas.rect(0, bottom, canvas.width, 36, faded(RULE, 0.4))
    canvas.rect(0, bottom + 36, canvas.width, 2, ACCENT)
    shown = [
        (part, ACCENT if line.startswith("> ") else TEXT)
        for line in lines
        for part in canvas.wrap(line, Style.SMALL, room)
    ][-_CONSOLE_LINES:]
    for row, (text, color) in enumerate(reversed(shown)):
        # What is set out in two columns with spaces stays so in type of uneven width.
        first, gap, second = text.partition("   ")
        y = bottom - 16 - row * _LINE
        width = canvas.text(MARGIN, y, first if gap and first else text, Style.SMALL, color)
        if gap and first:
            x = max(width + 16, 270)
            canvas.text(MARGIN + x, y, second.lstrip(), Style.SMALL, DIM, room=room - x)
    if scroll:
        canvas.text(canvas.width - MARGIN, bottom - 16, f"{scroll} MORE BELOW", Style.CAPTION, ACCENT, RIGHT)


def console_window(lines: Sequence[str], scroll: int) -> tuple[tuple[str, ...], int]:
    """The lines in view, and how far back they really are."""
    scroll = min(scroll, max(len(lines) - _CONSOLE_LINES // 2, 0))
    return tuple(lines)[: len(lines) - scroll][-_CONSOLE_LINES:], scroll


def draw_prompt(canvas: Canvas, text: str, caret: int, usage: str, chosen: int | None, *matches: str) -> None:
    y = _CONSOLE_LINES * _LINE + 30
    canvas.stamp("chevron", MARGIN + 4, y, 14, ACCENT)
    draw_field(canvas, MARGIN + 18, y, canvas.width - 2 * MARGIN - 18, text, caret, Style.BODY)
    first = max((chosen or 0) - _MATCHES_SHOWN + 1, 0)
    rows = [(usage, DIM)] if usage else []
    shown = enumerate(matches[first : first + _MATCHES_SHOWN], first)
    rows += [(name, ACCENT if row == chosen else TEXT) for row, name in shown]
    if (more := len(matches) - first - _MATCHES_SHOWN) > 0:
        rows.append((f"and {more} more", DIM))
    if rows:
        room = canvas.width - 2 * MARGIN - 36
        width = min(max(canvas.measure(name, Style.SMALL) for name, _ in rows), room)
        canvas.rect(MARGIN, y + 20, width + 36, len(rows) * _LINE + 12, faded(INK, 0.92))
        for row, (name, color) in enumerate(rows):
            canvas.text(MARGIN + 18, y + 36 + row * _LINE, name, Style.SMALL, color, room=room)


def draw_chat(canvas: Canvas, *remarks: Remark) -> None:
    y = canvas.height - _CHAT_BOTTOM
    for speaker, text, color in reversed(remarks):
        name = f"{speaker}:" if speaker else ""
        indent = min(canvas.measure(name, Style.BODY), _CHAT_WIDTH / 2) + 6 * bool(name)
        lines = canvas.wrap(text, Style.BODY, _CHAT_WIDTH - indent, most=4)
        y -= len(lines) * 24
        if y < 240:
            break
        canvas.rect(0, y, _CHAT_WIDTH + 200, len(lines) * 24, PANEL, canvas.sprite("fade"))
        canvas.text(MARGIN, y + 12, name, Style.BODY, color, room=_CHAT_WIDTH / 2)
        for row, part in enumerate(lines):
            canvas.text(MARGIN + indent, y + 12 + row * 24, part, Style.BODY, TEXT if name else color)


def draw_chat_entry(canvas: Canvas, field: Field, team_only: bool) -> None:
    y = canvas.height - _CHAT_BOTTOM + 24
    canvas.rect(MARGIN - 8, y - 16, _CHAT_WIDTH + 16, 32, faded(INK, 0.85))
    indent = canvas.text(MARGIN, y, "TEAM" if team_only else "ALL", Style.CAPTION, ACCENT) + 10
    draw_field(canvas, MARGIN + indent, y, _CHAT_WIDTH - indent, field.text, field.caret, Style.BODY)


def draw_notice(canvas: Canvas, text: str) -> None:
    lines = canvas.wrap(text, Style.BODY, _NOTICE_WIDTH, most=5)
    width = max(canvas.measure(line, Style.BODY) for line in lines) + 40
    height = len(lines) * 24 + 20
    x, y = (canvas.width - width) / 2, canvas.height - 124 - height
    canvas.rect(x, y, width, height, (58, 16, 14, 245))
    canvas.rect(x, y, 4, height, ENEMY)
    for row, line in enumerate(lines):
        canvas.text(x + 22, y + 22 + row * 24, line, Style.BODY, TEXT)


def draw_loading(canvas: Canvas, name: str, scope: Scope | None, progress: float, activity: str, key: str) -> None:
    draw_backdrop(canvas, map_art(scope) if scope else None)
    left, bottom, width = 64, canvas.height, canvas.width - 128
    canvas.rect(0, bottom - 420, canvas.width, 420, INK, canvas.sprite("rising"))
    canvas.text(left, bottom - 170, (map_title(scope) if scope else name).upper(), Style.TITLE, TEXT, room=width)
    canvas.text(left, bottom - 126, level_of(scope).description if scope else "", Style.BODY, DIM, room=width)
    canvas.bar(left, bottom - 94, width, 5, progress, ACCENT)
    canvas.text(left, bottom - 60, activity or f"Loading  {progress:.0%}", Style.BODY, TEXT, room=width - 170)
    x = left + width - canvas.text(left + width, bottom - 60, "Cancel", Style.BODY, TEXT, RIGHT)
    draw_key(canvas, x - canvas.measure(key, Style.CAPTION) - 24, bottom - 60, key)
