"""A page: its rows down the left, and a card about the selected one beside them."""

from iw4l_player.ui.canvas import Canvas
from iw4l_player.ui.hud.kit import draw_key
from iw4l_player.ui.lore import Art
from iw4l_player.ui.menus.menu import (
    CONTROL_LEFT,
    CONTROL_RIGHT,
    FOOTER,
    LEFT,
    ROW_HEIGHT,
    ROWS_SHOWN,
    SLIDER_WIDTH,
    TOP,
    WIDTH,
    Menu,
)
from iw4l_player.ui.menus.rows import Row
from iw4l_player.ui.panels import draw_backdrop, draw_field
from iw4l_player.ui.theme import ACCENT, CENTRE, DIM, INK, RIGHT, RULE, TEXT, WHITE, Style, faded

_CARD_LEFT, _CARD_WIDEST, _PAD = LEFT + WIDTH + 44, 520, 20
_ICON_BOX = 130


def draw_scenery(canvas: Canvas, art: Art | None, in_match: bool) -> None:
    if not in_match:
        draw_backdrop(canvas, art)
    canvas.fill(faded(INK, 0.35))
    canvas.rect(0, 0, 360, canvas.height, faded(INK, 0.86))
    canvas.rect(360, 0, 760, canvas.height, faded(INK, 0.86), canvas.sprite("fade"))


def draw_menu(canvas: Canvas, menu: Menu, can_leave: bool, by_pad: bool) -> None:
    place, page = menu.places[-1], menu.page
    canvas.text(LEFT, 84, page.title.upper(), Style.TITLE, TEXT, room=canvas.width - 2 * LEFT)
    canvas.rect(LEFT, TOP - 12, WIDTH, 1, RULE)
    canvas.rect(LEFT, TOP - 13, 56, 3, ACCENT)
    if place.search:
        draw_field(canvas, LEFT, 128, WIDTH, place.search, len(place.search), Style.BODY)
    else:
        subtitle = page.subtitle or ("Type to search" if page.searchable and not by_pad else "")
        canvas.text(LEFT, 128, subtitle, Style.BODY, DIM, room=canvas.width - 2 * LEFT)
    for shown, row in enumerate(menu.rows[place.first : place.first + ROWS_SHOWN]):
        y = TOP + (shown + 0.5) * ROW_HEIGHT
        selected = place.first + shown == place.selected
        editing = selected and bool(menu.field or menu.awaits_key)
        canvas.keep(_row, row, y, selected, editing)
        if selected and menu.field:
            field = menu.field
            draw_field(canvas, CONTROL_LEFT, y, CONTROL_RIGHT - CONTROL_LEFT, field.text, field.caret, Style.BODY)
        elif editing:
            canvas.text(CONTROL_RIGHT, y, "Press a key or button", Style.BODY, ACCENT, RIGHT)
    if len(menu.rows) > ROWS_SHOWN:
        track = ROWS_SHOWN * ROW_HEIGHT
        thumb = max(track * ROWS_SHOWN / len(menu.rows), 16)
        canvas.rect(LEFT + WIDTH + 10, TOP, 3, track, RULE)
        canvas.rect(LEFT + WIDTH + 10, TOP + (track - thumb) * place.first / (len(menu.rows) - ROWS_SHOWN), 3, thumb)
    if menu.row:
        canvas.keep(_card, menu.row)
    else:
        words = "Nothing matches." if place.search else page.empty
        for number, text in enumerate(canvas.wrap(words, Style.BODY, WIDTH)):
            canvas.text(LEFT, TOP + 18 + number * 26, text, Style.BODY, DIM)
    canvas.keep(_footer, can_leave, by_pad, bool(menu.row and menu.row.on_delete))


def _row(canvas: Canvas, row: Row, y: float, selected: bool, editing: bool) -> None:
    if row.is_heading:
        canvas.text(LEFT + 16, y + 5, row.label.upper(), Style.CAPTION, ACCENT, room=WIDTH - 32)
        return
    if selected:
        canvas.rect(LEFT, y - ROW_HEIGHT / 2 + 1, WIDTH, ROW_HEIGHT - 2, faded(WHITE, 0.13))
        canvas.rect(LEFT, y - ROW_HEIGHT / 2 + 1, 4, ROW_HEIGHT - 2, ACCENT)
    color = WHITE if selected else faded(TEXT, 0.82)
    detail, span = ACCENT if selected else DIM, CONTROL_RIGHT - CONTROL_LEFT
    taken: float = span
    if row.slider:
        canvas.bar(CONTROL_LEFT, y - 2, SLIDER_WIDTH, 4, row.slider.share, detail)
        canvas.stamp("disc", CONTROL_LEFT + SLIDER_WIDTH * row.slider.share, y, 15, (*color[:3], 255))
        canvas.text(CONTROL_RIGHT, y, row.value, Style.BODY, detail, RIGHT)
    elif row.more:
        canvas.stamp("chevron", CONTROL_LEFT + 6, y, 13, detail, 180)
        canvas.stamp("chevron", CONTROL_RIGHT - 6, y, 13, detail)
        canvas.text(CONTROL_LEFT + span / 2, y, row.value, Style.BODY, detail, CENTRE, span - 36)
    elif not editing:
        taken = canvas.text(CONTROL_RIGHT, y, row.value, Style.BODY, detail, RIGHT, span)
    width = canvas.text(LEFT + 16, y, row.label, Style.ROW, color, room=WIDTH - 54 - taken + 14 * (not row.chosen))
    if row.chosen:
        canvas.stamp("disc", LEFT + 28 + width, y, 9, ACCENT)


def _card(canvas: Canvas, row: Row) -> None:
    art = row.picture if row.picture and canvas.art(row.picture) else None
    if not (art or row.help or row.gauges):
        return
    width = min(canvas.width - _CARD_LEFT - 32, _CARD_WIDEST)
    lines = canvas.wrap(row.help, Style.BODY, width - 2 * _PAD) if row.help else []
    is_view = art is not None and art.aspect == 16 / 9
    above = 0 if art is None else width * 9 / 16 if is_view else _ICON_BOX
    height = above + 2 * _PAD + 30 + len(lines) * 25 + len(row.gauges) * 26
    canvas.rect(_CARD_LEFT, TOP, width, height, faded(INK, 0.88))
    if art:
        size = above if is_view else min(above - 20, (width - 2 * _PAD) / art.aspect)
        canvas.icon(art, _CARD_LEFT + width / 2, TOP + above / 2 + 8 * (not is_view), size, WHITE, CENTRE)
    x, y = _CARD_LEFT + _PAD, TOP + above + _PAD + 10
    canvas.text(x, y, row.title or row.label, Style.HEADING, TEXT, room=width - 2 * _PAD)
    y += 34
    for text in lines:
        canvas.text(x, y, text, Style.BODY, DIM)
        y += 25
    for name, share in row.gauges:
        canvas.text(x, y + 2, name.upper(), Style.CAPTION, DIM)
        canvas.bar(x + 100, y, width - 2 * _PAD - 100, 5, share, ACCENT)
        y += 26


def _footer(canvas: Canvas, can_leave: bool, by_pad: bool, can_delete: bool) -> None:
    keys = ("B", "A", "X") if by_pad else ("ESC", "ENTER", "DEL")
    x: float = LEFT
    for key, meaning, applies in zip(keys, ("Back", "Select", "Clear"), (can_leave, True, can_delete), strict=True):
        if applies:
            x += draw_key(canvas, x, FOOTER, key) + 8
            x += canvas.text(x, FOOTER, meaning, Style.BODY, DIM) + 28
