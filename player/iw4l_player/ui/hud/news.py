"""What events leave on the screen for a while: the kill feed, hit markers, points and announcements."""

from collections import deque
from typing import NamedTuple

from iw4l_player.sim.events import Deed, Kind
from iw4l_player.sim.state import Event, name_of
from iw4l_player.sim.terms import LONG_AGO, NOBODY, TICK_MS, Cause, Phase, Team
from iw4l_player.ui.canvas import Canvas
from iw4l_player.ui.hud.instant import Instant, team_color
from iw4l_player.ui.lore import STREAK_TITLES, Art, death_art
from iw4l_player.ui.theme import (
    ACCENT,
    BLACK,
    CENTRE,
    DIM,
    ENEMY,
    MARGIN,
    PANEL,
    RIGHT,
    TEXT,
    WHITE,
    Color,
    Style,
    faded,
)

FEED_MS, HIT_MS, POINTS_MS, ANNOUNCEMENT_MS = 6000, 350, 1800, 3000
_FADE_MS, _FADE_STEPS = 300, 6
_FEED_LINES, _LINE, _NAME_ROOM = 6, 28, 130
_DEEDS: dict[int, str] = {
    Deed.CAPTURE: "{who} captured {site}",
    Deed.TAKE_BOMB: "{who} took the bomb",
    Deed.DROP_BOMB: "{who} dropped the bomb",
    Deed.PLANT: "Bomb planted at {site}",
    Deed.DEFUSE: "Bomb defused",
    Deed.DETONATE: "Target destroyed",
}


class Words(NamedTuple):
    text: str
    color: Color


class News:
    def __init__(self) -> None:
        self.feed: deque[tuple[int, tuple[Words | Art, ...]]] = deque(maxlen=_FEED_LINES)
        self._hit_at, self._hit_color = LONG_AGO, WHITE
        self._points_at, self._points, self._deed = LONG_AGO, 0, ""
        self._announced_at, self._announcement = LONG_AGO, Words("", TEXT)

    def note(self, now: Instant, event: Event) -> None:
        when, watched = event.tick * TICK_MS, now.player.id if now.player else None
        match event.kind:
            case Kind.HURT if event.other == watched != event.player:
                self._hit_at, self._hit_color = when, WHITE
            case Kind.KILL:
                suicide = event.other in (NOBODY, event.player)
                means = death_art(now.world.arsenal, event.weapon, Cause(min(event.detail, max(Cause))))
                killer = () if suicide else (_named(now, event.other),)
                self.feed.append((when, (*killer, *means, _named(now, event.player))))
                if event.other == watched and not suicide:
                    self._hit_at, self._hit_color = when, ENEMY
            case Kind.SCORE if event.player == watched and event.detail < len(Deed):
                earlier = self._points if when - self._points_at < POINTS_MS else 0
                self._points_at = when
                self._points = earlier + event.value
                self._deed = Deed(event.detail).name
            case Kind.JOIN | Kind.LEAVE if event.player != watched and event.tick > 1:
                if (who := _named(now, event.player)).text:
                    self.feed.append((when, (who, Words("joined" if event.kind == Kind.JOIN else "left", DIM))))
            case Kind.STREAK_EARNED if event.player == watched and event.detail < len(STREAK_TITLES):
                self._announce(when, f"{STREAK_TITLES[event.detail]} ready", ACCENT)
            case Kind.STREAK_USED if event.detail < len(STREAK_TITLES):
                called = Words(f"called in: {STREAK_TITLES[event.detail]}", TEXT)
                self.feed.append((when, (_named(now, event.player), called)))
            case Kind.OBJECTIVE if event.detail in _DEEDS and 0 <= event.value < len(now.world.tables.sites):
                secret = event.detail in (Deed.TAKE_BOMB, Deed.DROP_BOMB) and now.team != now.match.attackers
                if not secret:
                    who, site = _named(now, event.player), chr(now.world.tables.sites[event.value].label)
                    self._announce(when, _DEEDS[event.detail].format(who=who.text, site=site), who.color)

    def draw(self, canvas: Canvas, now: Instant) -> None:
        lines = [(parts, _opacity(now.time - when, FEED_MS)) for when, parts in self.feed]
        canvas.keep(_feed, *(line for line in lines if line[1]))
        x, y = canvas.width / 2, canvas.height / 2
        if (age := now.time - self._hit_at) < HIT_MS:
            for drop, color in (1.5, BLACK), (0, self._hit_color):
                canvas.stamp("hit", x, y + drop, 46, faded(color, 2 - 2 * age / HIT_MS))
        if opacity := _opacity(now.time - self._points_at, POINTS_MS):
            canvas.keep(_points, self._points, self._deed, opacity)
        opacity = _opacity(now.time - self._announced_at, ANNOUNCEMENT_MS)
        if opacity and now.match.phase == Phase.PLAYING:
            canvas.keep(_announcement, self._announcement, opacity)

    def _announce(self, when: int, text: str, color: Color) -> None:
        self._announced_at, self._announcement = when, Words(text, color)


def _opacity(age: float, lasts: float) -> float:
    """In steps, so that what fades is laid out a few times only."""
    return min(max((lasts - age) * _FADE_STEPS // _FADE_MS / _FADE_STEPS, 0.0), 1.0)


def _named(now: Instant, who: int) -> Words:
    if who == NOBODY:
        return Words("", TEXT)
    player = now.state.players[who]
    if now.player and who == now.player.id:
        return Words(name_of(player), ACCENT)
    return Words(name_of(player), ENEMY if player.team == Team.NONE else team_color(player.team, now.team))


def _feed(canvas: Canvas, *lines: tuple[tuple[Words | Art, ...], float]) -> None:
    for row, (parts, opacity) in enumerate(lines):
        x, y = canvas.width - MARGIN, MARGIN + (row + 0.5) * _LINE
        canvas.rect(canvas.width - 420, y - 13, 420, 26, faded(PANEL, opacity), canvas.sprite("fade in"))
        for part in reversed(parts):
            if isinstance(part, Words):
                room = _NAME_ROOM * (2 if part.color in (TEXT, DIM) else 1)
                x -= canvas.text(x, y, part.text, Style.BODY, faded(part.color, opacity), RIGHT, room) + 8
            else:
                height = 40 if part.stand_in == "gun" and canvas.icon_width(part, 1) == 1 else 24
                x -= canvas.icon(part, x, y, height, faded(WHITE, opacity), RIGHT) + 8


def _points(canvas: Canvas, points: int, deed: str, opacity: float) -> None:
    x, y = canvas.width / 2 + 56, canvas.height / 2 - 56
    x += canvas.text(x, y, f"{points:+}", Style.HEADING, faded(ACCENT, opacity))
    canvas.text(x + 8, y + 3, deed, Style.CAPTION, faded(TEXT, opacity))


def _announcement(canvas: Canvas, words: Words, opacity: float) -> None:
    x, y = canvas.width / 2, 220
    canvas.rect(x - 280, y - 24, 560, 48, faded(PANEL, opacity), canvas.sprite("band"))
    canvas.text(x, y, words.text, Style.HEADING, faded(words.color, opacity), CENTRE, 520)
