"""The map from above, turning with the view, with those who can be seen or heard on it."""

import math

from iw4l_player.sim.state import Player
from iw4l_player.sim.world import World
from iw4l_player.ui.canvas import Canvas, Patch
from iw4l_player.ui.hud.instant import Instant
from iw4l_player.ui.hud.markers import Marker, draw_badge
from iw4l_player.ui.hud.plan import Plan
from iw4l_player.ui.lore import level_of
from iw4l_player.ui.theme import ACCENT, CENTRE, ENEMY, FRIEND, INK, MARGIN, PANEL, RULE, TEXT, Style, faded

SIDE = 176
SHOT_MS, SWEEP_MS = 2000, 2000
_MIDDLE = MARGIN + SIDE / 2
_EDGE = SIDE / 2 - 8  # What is farther away is shown here.
_MOST_IN_VIEW = 0.7  # Of a small map.
_FAR_AWAY = 1e6


class Minimap:
    def __init__(self, world: World) -> None:
        self.plan = Plan(world)
        inches = min(level_of(world.scope).minimap_range or math.inf, self.plan.span * _MOST_IN_VIEW)
        self._units_an_inch = SIDE / inches
        # Where and when each enemy was last noticed.
        self._contacts: dict[int, tuple[float, float, int]] = {}

    def _notice(self, now: Instant, player: Player) -> None:
        """Note the enemies who have fired, and those whom the UAV finds."""
        time, earlier = now.state.time, self._contacts
        swept_at = time - time % SWEEP_MS if player.radar_until > time else None
        self._contacts = {}
        if swept_at is None and time - max(now.state.players.rows["heard_at"].tolist()) >= SHOT_MS:
            return
        for who, (x, y, _), _, _, heard_at, hidden in now.enemies:
            when = heard_at if swept_at is None or hidden else max(swept_at, heard_at)
            if time - when < SHOT_MS:
                self._contacts[who] = earlier[who] if who in earlier and earlier[who][2] == when else (x, y, when)

    def draw(self, canvas: Canvas, now: Instant, player: Player, markers: list[Marker]) -> None:
        self._notice(now, player)
        (x, y, _), yaw, scale = now.camera.origin, now.camera.angles[1], self._units_an_inch
        cos, sin = math.cos(math.radians(yaw)), math.sin(math.radians(yaw))

        def place(to_x: float, to_y: float) -> tuple[float, float]:
            off_x, off_y = (to_x - x) * scale, (to_y - y) * scale
            right, up = off_x * sin - off_y * cos, off_x * cos + off_y * sin
            pull = _EDGE / max(abs(right), abs(up), _EDGE)
            return _MIDDLE + right * pull, _MIDDLE - up * pull

        radar_seconds = max(math.ceil((player.radar_until - now.time) / 1000), 0)
        canvas.keep(_draw_frame, radar_seconds)
        self._draw_ground(canvas, x, y, cos, sin)
        if radar_seconds:
            swept = now.time % SWEEP_MS / SWEEP_MS * (SIDE - 2)
            canvas.rect(MARGIN + swept, MARGIN, 2, SIDE, faded(FRIEND, 0.7))
        for (site_x, site_y, _), badge in markers:
            canvas.keep_at(*place(site_x, site_y), draw_badge, badge, 18)
        for mate in now.mates:
            canvas.stamp("arrow", *place(mate.origin[0], mate.origin[1]), 13, FRIEND, yaw - mate.yaw)
        for enemy_x, enemy_y, when in self._contacts.values():
            color = ENEMY if now.time - when < SHOT_MS / 2 else faded(ENEMY, 2 - 2 * (now.time - when) / SHOT_MS)
            canvas.stamp("disc", *place(enemy_x, enemy_y), 11, color)
        canvas.keep_at(*place(self.plan.north[0] * _FAR_AWAY, self.plan.north[1] * _FAR_AWAY), _draw_north)
        canvas.keep(_draw_own_arrow)

    def _draw_ground(self, canvas: Canvas, x: float, y: float, cos: float, sin: float) -> None:
        reach, uv = SIDE / 2 / self._units_an_inch, self.plan.uv
        a, b = (cos - sin) * reach, (cos + sin) * reach  # To the corner that is ahead and to the left.
        uvs = *uv(x + a, y + b), *uv(x + b, y - a), *uv(x - a, y - b), *uv(x - b, y + a)
        picture, _ = canvas.picture(self.plan, lambda: self.plan.pixels)
        canvas.rect(MARGIN, MARGIN, SIDE, SIDE, (255, 255, 255, 225), Patch(picture, uvs))


def _draw_north(canvas: Canvas) -> None:
    canvas.text(0, 0, "N", Style.CAPTION, TEXT, CENTRE)


def _draw_own_arrow(canvas: Canvas) -> None:
    canvas.stamp("arrow", _MIDDLE, _MIDDLE, 21, INK)
    canvas.stamp("arrow", _MIDDLE, _MIDDLE, 15, ACCENT)


def _draw_frame(canvas: Canvas, radar_seconds: int) -> None:
    canvas.rect(MARGIN, MARGIN, SIDE, SIDE, PANEL)
    canvas.outline(MARGIN - 1, MARGIN - 1, SIDE + 2, SIDE + 2, RULE)
    if radar_seconds:
        canvas.rect(MARGIN, MARGIN + SIDE + 4, SIDE, 22, PANEL)
        words = f"UAV ONLINE  {radar_seconds}"
        canvas.text(_MIDDLE, MARGIN + SIDE + 15, words, Style.CAPTION, FRIEND, CENTRE)
