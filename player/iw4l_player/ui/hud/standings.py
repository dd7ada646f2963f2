"""How the match stands: the clock and scores, the countdown, results and the scoreboard."""

import math
from typing import NamedTuple

from iw4l_player.sim.rules.match import opponents_of
from iw4l_player.sim.state import Player, name_of
from iw4l_player.sim.terms import NOBODY, Phase, Status, Team
from iw4l_player.sim.world import World
from iw4l_player.ui.canvas import Canvas
from iw4l_player.ui.hud.instant import Instant, team_color
from iw4l_player.ui.hud.kit import draw_advice
from iw4l_player.ui.hud.markers import Badge, Marker, draw_badge
from iw4l_player.ui.lore import map_title, team_art, team_title
from iw4l_player.ui.theme import (
    ACCENT,
    CENTRE,
    DIM,
    ENEMY,
    FRIEND,
    INK,
    MARGIN,
    PANEL,
    RIGHT,
    TEXT,
    WHITE,
    Color,
    Style,
    faded,
)

RESULT_MS = 3000  # After that, the scoreboard joins the result of a match.
_HURRY_SECONDS = 30
_BOARD_WIDTH, _ROW, _TEAM_ROW = 760, 25, 36
_COLUMNS = "SCORE", "KILLS", "ASSISTS", "DEATHS", "PING"


class Entry(NamedTuple):
    name: str
    team: int
    alive: bool
    own: bool
    figures: tuple[int | str, ...]  # By column.


def draw_clock(canvas: Canvas, now: Instant, markers: list[Marker]) -> None:
    match = now.match
    rules = match.rules
    if rules.teams:
        team = now.team or Team.ALLIES
        scores = match.scores.rows.tolist()
        ours, theirs = scores[team], scores[opponents_of(team)]
    else:
        scores = now.state.players.rows["score"].tolist()
        ours = scores.pop(now.player.id) if now.player else 0
        theirs = max(scores)
    seconds = None
    if match.phase == Phase.PLAYING and match.phase_ends:
        seconds = max(math.ceil((match.phase_ends - now.time) / 1000), 0)
    canvas.keep(_clock, seconds, ours, theirs, rules.score_limit)
    if markers and not rules.rounds:
        canvas.keep(_flags, *(marker.badge for marker in markers))


def _clock(canvas: Canvas, seconds: int | None, ours: int, theirs: int, limit: int) -> None:
    x, y = canvas.width / 2, MARGIN + 17
    canvas.rect(x - 124, MARGIN, 248, 38, PANEL)
    if seconds is None:
        canvas.text(x, y + 1, f"TO {limit}" if limit else "", Style.CAPTION, DIM, CENTRE, 112)
    else:
        color = ACCENT if seconds <= _HURRY_SECONDS else TEXT
        canvas.text(x, y + 1, f"{seconds // 60}:{seconds % 60:02}", Style.HEADING, color, CENTRE)
    for left, score, color in (x - 124, ours, FRIEND), (x + 44, theirs, ENEMY):
        canvas.text(left + 40, y, str(score), Style.ROW, color, CENTRE)
        canvas.bar(left, MARGIN + 35, 80, 3, score / limit if limit else 0, color)


def _flags(canvas: Canvas, *badges: Badge) -> None:
    for row, badge in enumerate(badges):
        canvas.keep_at(canvas.width / 2 + (row - (len(badges) - 1) / 2) * 38, MARGIN + 60, draw_badge, badge, 28)


def draw_phase(canvas: Canvas, now: Instant, raised: bool) -> None:
    """The countdown or the result, `raised` above the scoreboard if that is shown."""
    match = now.match
    if match.phase == Phase.COUNTDOWN and not raised:
        words = now.world.mode.title
        if match.rules.rounds:
            words += f": round {match.round}, {'attacking' if now.team == match.attackers else 'defending'}"
        seconds = max(math.ceil((match.phase_ends - now.time) / 1000), 1)
        canvas.keep(_banner, 210, str(seconds), words, ACCENT)
    elif match.phase > Phase.PLAYING:
        canvas.keep(_banner, 44 if raised else 230, *_result(now))


def _result(now: Instant) -> tuple[str, str, Color]:
    match, of_round = now.match, now.match.phase == Phase.ROUND_OVER
    if match.winning_team != Team.NONE:
        winner, won = team_title(now.world.scope, match.winning_team), match.winning_team == now.team
    elif match.winner != NOBODY:
        winner = name_of(now.state.players[match.winner])
        won = bool(now.player and now.player.id == match.winner)
    else:
        return "DRAW", "Nobody wins", TEXT
    words = f"{'Round' if of_round else 'Match'} won by {winner}"
    if now.player is None or not now.live:  # In a killcam, the killer's victory is not the viewer's.
        return "ROUND OVER" if of_round else "MATCH OVER", words, TEXT
    titles = ("ROUND LOST", "ROUND WON") if of_round else ("DEFEAT", "VICTORY")
    return titles[won], words, FRIEND if won else ENEMY


def _banner(canvas: Canvas, y: float, title: str, words: str, color: Color) -> None:
    x = canvas.width / 2
    canvas.rect(x - 420, y - 36, 840, 94, faded(INK, 0.8), canvas.sprite("band"))
    canvas.text(x, y, title, Style.TITLE, color, CENTRE)
    canvas.text(x, y + 39, words, Style.BODY, TEXT, CENTRE, 640)


def draw_death(canvas: Canvas, now: Instant, player: Player) -> None:
    rules = now.match.rules
    by_other = player.killer not in (NOBODY, player.id)
    words = f"Killed by {name_of(now.state.players[player.killer])}" if by_other else "You died"
    canvas.keep(_epitaph, words)
    if not now.live:
        return
    if rules.rounds:
        canvas.keep(draw_advice, "", "You return in the next round")
    elif now.time - player.died_at >= rules.respawn_soonest:
        canvas.keep(draw_advice, now.key_for("+activate"), "Respawn")


def _epitaph(canvas: Canvas, words: str) -> None:
    x, y = canvas.width / 2, canvas.height / 2 + 70
    canvas.rect(x - 300, y - 25, 600, 50, PANEL, canvas.sprite("band"))
    canvas.text(x, y, words, Style.HEADING, TEXT, CENTRE, 560)


def draw_scoreboard(canvas: Canvas, now: Instant, *known_pings: tuple[int, int]) -> None:
    pings = dict(known_pings)
    entries = [
        Entry(
            name_of(player),
            player.team,
            player.status == Status.ALIVE,
            bool(now.player and player.id == now.player.id),
            (
                player.score,
                player.kills,
                player.assists,
                player.deaths,
                "bot" if player.bot else pings.get(player.id, ""),
            ),
        )
        for player in now.state.players
        if player.status != Status.ABSENT
    ]
    entries.sort(key=lambda entry: entry.figures[:2], reverse=True)
    canvas.keep(_board, now.world, now.team, tuple(now.match.scores), *entries)


def _board(canvas: Canvas, world: World, own_team: int, scores: tuple[int, ...], *entries: Entry) -> None:
    teams = sorted({entry.team for entry in entries}, key=lambda team: (team != own_team, team))
    height = 48 + len(entries) * _ROW + sum(map(bool, teams)) * _TEAM_ROW
    left, y = (canvas.width - _BOARD_WIDTH) / 2, max((canvas.height - height) / 2 - 60, 112)
    canvas.rect(left, y, _BOARD_WIDTH, height + 8, faded(INK, 0.93))
    canvas.rect(left, y, _BOARD_WIDTH, 2, ACCENT)
    canvas.text(left + 16, y + 24, f"{world.mode.title}  /  {map_title(world.scope)}", Style.BODY, TEXT, room=340)
    _figures(canvas, left, y + 25, _COLUMNS, Style.CAPTION, DIM)
    y += 46
    for team in teams:
        if team != Team.NONE:
            color, art = team_color(team, own_team), team_art(world.scope, team)
            canvas.rect(left, y + 4, _BOARD_WIDTH, _TEAM_ROW - 6, faded(color, 0.22))
            x = left + 16 + (canvas.icon(art, left + 16, y + 19, 26) + 8 if canvas.art(art) else 0)
            canvas.text(x, y + 19, team_title(world.scope, team), Style.ROW, color, room=300)
            _figures(canvas, left, y + 19, (scores[team],), Style.ROW, color)
            y += _TEAM_ROW
        for row, entry in enumerate(entry for entry in entries if entry.team == team):
            color = ACCENT if entry.own else TEXT if entry.alive else DIM
            canvas.rect(left, y, _BOARD_WIDTH, _ROW, faded(ACCENT, 0.13) if entry.own else faded(WHITE, row % 2 / 28))
            if not entry.alive:
                canvas.stamp("skull", left + 24, y + _ROW / 2, 15, DIM)
            canvas.text(left + 42, y + _ROW / 2, entry.name, Style.BODY, color, room=300)
            _figures(canvas, left, y + _ROW / 2, entry.figures, Style.BODY, color)
            y += _ROW


def _figures(canvas: Canvas, left: float, y: float, figures: tuple[int | str, ...], style: Style, color: Color) -> None:
    for column, figure in enumerate(figures, 1 - len(_COLUMNS)):
        canvas.text(left + _BOARD_WIDTH - 16 + column * 80, y, str(figure), style, color, RIGHT)
