"""The HUD of one match: which parts are shown, and in what order."""

from collections.abc import Callable, Mapping, Sequence

from iw4l_player.render.scene import Camera
from iw4l_player.sim.terms import NOBODY, Phase, Status
from iw4l_player.sim.views.camera import View
from iw4l_player.sim.views.frame import Frame
from iw4l_player.sim.world import World
from iw4l_player.ui.canvas import Canvas
from iw4l_player.ui.hud import sights, standings
from iw4l_player.ui.hud.instant import Instant
from iw4l_player.ui.hud.kit import draw_advice, draw_kit
from iw4l_player.ui.hud.markers import Marker, draw_in_world, markers_of
from iw4l_player.ui.hud.minimap import Minimap
from iw4l_player.ui.hud.news import News
from iw4l_player.ui.panels import Remark, draw_chat
from iw4l_player.ui.theme import ACCENT, CENTRE, PANEL, Style


class Hud:
    def __init__(self, world: World, key_for: Callable[[str], str]) -> None:
        self._news = News()
        self._minimap = Minimap(world)
        self._key_for = key_for
        self._now: Instant | None = None
        self._marked: Instant | None = None
        self._markers: list[Marker] = []
        self._grenades = sights.Grenades(world)

    def watch(self, frame: Frame, camera: Camera, view: View | None) -> Instant:
        """Take in a frame, whether or not it is then drawn."""
        now = self._now
        if now is None or frame.cut or not now.is_of(frame):
            now = self._now = Instant(frame, self._key_for)
        now.time, now.blend, now.camera, now.view = frame.time, frame.blend, camera, view
        if frame.cut:
            self._news = News()
        for event in frame.events:
            self._news.note(now, event)
        return now

    def draw(
        self, canvas: Canvas, now: Instant, caption: str, scores: bool, pings: Mapping[int, int], chat: Sequence[Remark]
    ) -> None:
        match = now.match
        phase = match.phase
        if now is not self._marked:
            self._marked, self._markers = now, markers_of(now)
        if phase >= Phase.MATCH_OVER:
            scores = scores or phase == Phase.FINISHED or now.time - match.phase_began > standings.RESULT_MS
        else:
            self._draw_own(canvas, now, self._markers, scores)
            canvas.keep_last(standings.draw_clock, now, self._markers)
            self._news.draw(canvas, now)
        if chat:
            canvas.keep(draw_chat, *chat)
        if caption and not scores:
            canvas.keep(_caption, caption)
        if phase != Phase.PLAYING:
            standings.draw_phase(canvas, now, scores)
        if scores:
            canvas.keep_last(standings.draw_scoreboard, now, *pings.items())

    def _draw_own(self, canvas: Canvas, now: Instant, markers: list[Marker], scores: bool) -> None:
        player = now.player
        if player and player.status == Status.WAITING and now.live and now.match.rules.rounds:
            canvas.keep(draw_advice, "", "You join in the next round")
        if player is None or now.view is None:
            return
        if player.status == Status.DEAD:
            sights.draw_wounds(canvas, now, player)
            if not scores:
                standings.draw_death(canvas, now, player)
        elif player.steering != NOBODY:
            canvas.keep(sights.draw_missile_view, now.key_for("+attack"))
            draw_in_world(canvas, now, player, markers)
        else:
            draw_in_world(canvas, now, player, markers)
            sights.draw_aim(canvas, now, player)
            sights.draw_wounds(canvas, now, player)
            sights.draw_dazes(canvas, now, player)
            canvas.keep_last(self._draw_slow_parts, now)

    def _draw_slow_parts(self, canvas: Canvas, now: Instant) -> None:
        """Those for which once a tick is often enough."""
        if player := now.player:
            self._grenades.draw(canvas, now, player)
            self._minimap.draw(canvas, now, player, self._markers)
            draw_kit(canvas, now, player)


def _caption(canvas: Canvas, caption: str) -> None:
    x, y = canvas.width / 2, 134
    canvas.rect(x - 280, y - 20, 560, 40, PANEL, canvas.sprite("band"))
    canvas.text(x, y, caption, Style.ROW, ACCENT, CENTRE, 520)
