"""Objectives, and whatever else is pointed out where it stands in the world."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from iw4l_player.render.scene import Camera
from iw4l_player.sim.state import Player
from iw4l_player.sim.terms import NOBODY, Phase, SiteKind, Standing
from iw4l_player.sim.world import World
from iw4l_player.ui.canvas import Canvas
from iw4l_player.ui.hud.instant import Instant, team_color
from iw4l_player.ui.theme import ACCENT, CENTRE, ENEMY, FRIEND, PANEL, TEXT, Color, Style, faded

_ABOVE_SITE, _ABOVE_EYE = 72, 20
_AIMING_ROOM = 70
_BADGE_SIDE = 28
_NAME_RANGE = 1500  # Farther team mates have a mark and no name.
_INSET_X, _INSET_TOP, _INSET_BOTTOM = 56, 280, 180  # Markers out of view wait clear of the HUD's corners.


class Badge(NamedTuple):
    letter: str  # Empty for the bomb.
    task: str
    color: Color
    progress: float = 0.0
    claimant: Color = TEXT


class Marker(NamedTuple):
    origin: list[float]
    badge: Badge


def markers_of(now: Instant) -> list[Marker]:
    sites, match = now.world.tables.sites, now.match
    if not len(sites) or match.phase > Phase.PLAYING:
        return []
    objectives = now.state.objectives.rows[: len(sites)].tolist()
    attacking, planted = now.team == match.attackers, any(row[1] == Standing.PLANTED for row in objectives)
    markers = []
    for (kind, label), objective in zip(_labels(now.world), objectives, strict=True):
        origin, standing, owner, claimant, progress, carrier = objective
        if kind == SiteKind.FLAG:
            task = "DEFEND" if owner == now.team else "CAPTURE"
            task = "CONTESTED" if standing == Standing.CONTESTED else task
            # Whole units of its bar, so that it is redrawn rarely.
            share = round(progress * _BADGE_SIDE) / _BADGE_SIDE
            badge = Badge(label, task, team_color(owner, now.team), share, team_color(claimant, now.team))
        elif kind == SiteKind.BOMB and attacking and not planted and carrier != now.watched:
            badge = Badge("", "ESCORT" if standing == Standing.CARRIED else "BOMB", ACCENT)
        elif kind == SiteKind.TARGET and standing == Standing.PLANTED:
            badge = Badge(label, "DEFEND", FRIEND) if attacking else Badge(label, "DEFUSE", ENEMY)
        elif kind == SiteKind.TARGET and not planted:
            badge = Badge(label, "DESTROY", ENEMY) if attacking else Badge(label, "DEFEND", FRIEND)
        else:
            continue
        markers.append(Marker(origin.tolist(), badge))
    return markers


def _labels(world: World) -> Iterator[tuple[int, str]]:
    sites = world.tables.sites.rows
    return zip(sites["kind"].tolist(), map(chr, sites["label"].tolist()), strict=True)


def draw_badge(canvas: Canvas, badge: Badge, side: float, opacity: float = 1.0) -> None:
    """About 0, 0."""
    color = faded(badge.color, opacity)
    canvas.stamp("disc", 0, 0, side * 1.1, faded(PANEL, opacity))
    canvas.stamp("ring", 0, 0, side, color)
    if badge.letter:
        canvas.text(0, 0, badge.letter, Style.BODY if side > 24 else Style.CAPTION, color, CENTRE)
    else:
        canvas.stamp("bomb", 0, 0, side * 0.55, color)
    if badge.progress and side > 24:
        canvas.bar(-side / 2, side / 2 + 4, side, 4, badge.progress, badge.claimant)


def _draw_tag(canvas: Canvas, y: float, text: str, style: Style, color: Color, opacity: float) -> None:
    width = canvas.measure(text, style) + 10
    canvas.rect(-width / 2, y - 9, width, 19, faded(PANEL, opacity))
    canvas.text(0, y, text, style, faded(color, opacity), CENTRE)


def _draw_objective(canvas: Canvas, badge: Badge, opacity: float) -> None:
    draw_badge(canvas, badge, _BADGE_SIDE, opacity)
    _draw_tag(canvas, -27, badge.task, Style.CAPTION, badge.color, opacity)


def _draw_name(canvas: Canvas, name: bytes) -> None:
    _draw_tag(canvas, -18, name.rstrip(b"\0").decode(errors="replace"), Style.SMALL, FRIEND, 0.9)


class Lens:
    """From the world to the canvas."""

    def __init__(self, canvas: Canvas, camera: Camera) -> None:
        pitch, yaw = map(math.radians, camera.angles[:2])
        self._origin = tuple(camera.origin)
        self._turn = math.cos(yaw), math.sin(yaw), math.cos(pitch), math.sin(pitch)
        self._middle = canvas.width / 2, canvas.height / 2
        self._focus = canvas.width / 2 / math.tan(math.radians(camera.fov / 2))

    def project(self, x: float, y: float, z: float) -> tuple[float, float, float]:
        """Across, down, and how far ahead. What is behind lands far out on its own side."""
        x, y, z = x - self._origin[0], y - self._origin[1], z - self._origin[2]
        cos_yaw, sin_yaw, cos_pitch, sin_pitch = self._turn
        level, right = x * cos_yaw + y * sin_yaw, x * sin_yaw - y * cos_yaw
        ahead, up = level * cos_pitch - z * sin_pitch, level * sin_pitch + z * cos_pitch
        if ahead < 1:
            return math.copysign(1e6, right), self._middle[1], ahead
        return (self._middle[0] + right * self._focus / ahead, self._middle[1] - up * self._focus / ahead, ahead)


def draw_in_world(canvas: Canvas, now: Instant, player: Player, markers: list[Marker]) -> None:
    from_above = player.steering != NOBODY
    if not (now.mates or markers or from_above):
        return
    lens, width, height = Lens(canvas, now.camera), canvas.width, canvas.height
    _draw_mates(canvas, now, lens)
    if from_above:
        _draw_targets(canvas, now, lens)
    for (x, y, z), badge in markers:
        x, y, _ = lens.project(x, y, z + _ABOVE_SITE)
        x = min(max(x, _INSET_X), width - _INSET_X)
        y = min(max(y, _INSET_TOP if abs(x - width / 2) > 250 else 170), height - _INSET_BOTTOM)
        in_the_way = math.hypot(x - width / 2, y - height / 2) < _AIMING_ROOM
        canvas.keep_at(x, y, _draw_objective, badge, 0.4 if in_the_way else 0.9)


def _draw_mates(canvas: Canvas, now: Instant, lens: Lens) -> None:
    blend = now.blend
    for mate, ((old_x, old_y, old_z), name) in zip(now.mates, now.mates_before, strict=True):
        x, y, z = mate.origin
        x, y, z = old_x + (x - old_x) * blend, old_y + (y - old_y) * blend, old_z + (z - old_z) * blend
        x, y, ahead = lens.project(x, y, z + mate.eye + _ABOVE_EYE)
        if 0 < x < canvas.width and 0 < y < canvas.height:
            canvas.stamp("arrow", x, y, 10, FRIEND, 180)
            if ahead < _NAME_RANGE:
                canvas.keep_at(x, y, _draw_name, name)


def _draw_targets(canvas: Canvas, now: Instant, lens: Lens) -> None:
    """What a missile's eye picks out."""
    for _, (x, y, z), _, eye, _, hidden in now.enemies:
        x, y, ahead = lens.project(x, y, z + eye / 2)
        if ahead > 1 and not hidden:
            canvas.outline(x - 11, y - 11, 22, 22, ENEMY)
