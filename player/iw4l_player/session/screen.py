"""The window or the off-screen context, the renderer, and the picture of the map that is being played."""

from collections.abc import Iterator
from dataclasses import fields
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np

from iw4l_cache.timeline import timed
from iw4l_player.render.gl.context import Context, headless_context
from iw4l_player.render.overlay import Overlay
from iw4l_player.render.renderer import Renderer
from iw4l_player.render.settings import RenderSettings
from iw4l_player.render.stage import Stage
from iw4l_player.session.painter import Painter
from iw4l_player.session.picture import Picture
from iw4l_player.sim.views.frame import Frame

if TYPE_CHECKING:
    from iw4l_player.render.gl.window import Window
    from iw4l_player.session.session import Session

_render_settings = attrgetter(*(f"r_{declared.name}" for declared in fields(RenderSettings)))


class Screen:
    def __init__(self, session: "Session", size: tuple[int, int], window: "Window | None") -> None:
        self.window = window
        self.picture: Picture | None = None
        self._session, self._size = session, size
        self._context: Context = window or headless_context()
        self.renderer = Renderer(self._context.gl, RenderSettings())
        self.overlay = Overlay()
        self.painter = Painter(session, self.renderer.pictures)
        self._vsync = True
        self._speakers = None
        if window:
            from iw4l_player.session.speakers import Speakers

            self._speakers = Speakers(session)

    @property
    def size(self) -> tuple[int, int]:
        return self.window.size if self.window else self._size

    def upload_ahead(self, stage: Stage) -> bool:
        """Send a little of a map that is still being prepared. False if nothing was waiting."""
        self._apply_settings()
        return self.renderer.upload_ahead(stage)

    def upload(self, picture: Picture) -> Iterator[float]:
        """Send a map to the GPU a little at a time."""
        self._apply_settings()
        return self.renderer.upload(picture.stage, warm=not self._session.options.headless)

    def show(self, picture: Picture) -> None:
        """Upload a map in one go, and switch to it."""
        try:
            list(self.upload(picture))
        except BaseException:
            self.renderer.release(picture.stage)
            raise
        self.switch_to(picture)

    def switch_to(self, picture: Picture | None) -> None:
        if self.picture:
            self.renderer.release(self.picture.stage)
        self.picture = picture
        self.painter.forget_map()
        if self._speakers:
            self._speakers.forget_map()

    @timed("frame")
    def draw(self, frame: Frame | None) -> None:
        session, picture, size = self._session, self.picture, self.size
        self._apply_settings()
        self.overlay.clear()
        if frame is None or picture is None:
            self.painter.paint(self.overlay, size)
            self.renderer.draw(size, None, None, None, self.overlay)
            return
        angles = (session.controls.pitch, session.controls.yaw) if frame.live else None
        camera = picture.compose(frame, size, session.settings.cg_fov, angles, session.eye, session.exhibits)
        if self._speakers:
            self._speakers.hear(frame, camera, picture)
        self.painter.watch(frame, camera, picture.view)
        self.painter.paint(self.overlay, size)
        self.renderer.draw(size, picture.stage, camera, picture.scene, self.overlay)
        for notice in picture.stage.take_notices():
            session.warn(notice)

    def present(self) -> None:
        if self.window:
            self.renderer.present()
            self.window.swap()

    def pixels(self) -> np.ndarray:
        return self.renderer.read_pixels()

    def close(self) -> None:
        self.switch_to(None)
        if self._speakers:
            self._speakers.close()
        self.renderer.close()
        self._context.close()

    def _apply_settings(self) -> None:
        settings = self._session.settings
        self.renderer.settings = RenderSettings(*_render_settings(settings))
        if self.window:
            self.window.set_fullscreen(settings.fullscreen)
            if settings.vsync != self._vsync:
                self._vsync = settings.vsync
                self.window.set_vsync(settings.vsync)
