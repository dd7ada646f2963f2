"""Uploads stages and draws frames of them. Every method must be called on the context's thread."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from iw4l_cache.errors import Iw4lError
from iw4l_cache.record import vec3
from iw4l_cache.records.engine_inputs import CodeTexture
from iw4l_cache.timeline import listeners, span
from iw4l_player.render.device.filters import Filters
from iw4l_player.render.device.pictures import Pictures
from iw4l_player.render.device.resident import Resident
from iw4l_player.render.device.samplers import make_samplers
from iw4l_player.render.device.targets import Screen, ShadowMaps, Size
from iw4l_player.render.device.timer import GpuTimer
from iw4l_player.render.frame.plan import plan_frame
from iw4l_player.render.frame.sequence import Filter, Targets, draw_frame
from iw4l_player.render.frame.tables import Options, ViewNumber
from iw4l_player.render.gl import enums
from iw4l_player.render.gl.context import NoOpenGLError
from iw4l_player.render.gl.functions import GL
from iw4l_player.render.gl.objects import Objects
from iw4l_player.render.overlay import Overlay
from iw4l_player.render.scene import Camera, Scene
from iw4l_player.render.settings import RenderSettings
from iw4l_player.render.stage import Stage

_UNTIMED = nullcontext()
_STEP_SECONDS = 0.012
_ERROR_FLAGS = 8  # A driver may hold several, and gives one at each call.
_SHADOW_SIZES = 256, 4096


class FrameStats(NamedTuple):
    surfaces: int = 0  # That the eye sees.
    draws: int = 0  # These two count the shadow maps' too.
    triangles: int = 0


class Renderer:
    def __init__(self, gl: GL, settings: RenderSettings | None = None) -> None:
        self.gl, self.settings = gl, settings or RenderSettings()
        if lacking := gl.lacking():
            raise NoOpenGLError(f"{gl.driver} has no {lacking}")
        for alignment in enums.UNPACK_ALIGNMENT, enums.PACK_ALIGNMENT:
            gl.PixelStorei(alignment, 1)
        gl.Enable(enums.TEXTURE_CUBE_MAP_SEAMLESS)
        self._objects = Objects(gl)
        samplers = make_samplers(self._objects)
        self.pictures = Pictures(self._objects, samplers)
        self._filters = Filters(self._objects, samplers)
        self._timer = GpuTimer(self._objects)
        self._residents: dict[Stage, Resident] = {}
        self._screen = Screen(gl, (1, 1), 1)
        self._shadows = ShadowMaps(gl, 0)
        self._applied: tuple[Size, Stage | None, RenderSettings] | None = None
        self._targets = Targets(no_vertices=self._objects.make("VertexArray"))
        self._nothing = Scene()

    def upload_ahead(self, stage: Stage) -> bool:
        """Send a few of the images of a stage that another thread is still adding to. False if none was waiting."""
        return self._resident(stage).upload_some_images() > 0

    def upload(self, stage: Stage, *, warm: bool = True) -> Iterator[float]:
        """Gives the share done, every few milliseconds. `warm` links every program that may be needed."""
        resident = self._resident(stage)
        resident.send_map()
        programs = resident.likely_programs(fallback=self.settings.fallback) if warm else []
        total, paused = resident.unsent() + len(programs), time.perf_counter()
        for done in accumulate(chain(resident.send_additions(), resident.link(programs))):
            if time.perf_counter() - paused > _STEP_SECONDS:
                yield min(done / total, 1.0)
                paused = time.perf_counter()
        if warm:
            self._filters.prepare()
        if enums.OUT_OF_MEMORY in [self.gl.GetError() for _ in range(_ERROR_FLAGS)]:
            raise Iw4lError("The map does not fit in the graphics card's memory. Lower the texture quality.")
        yield 1.0

    def release(self, stage: Stage) -> None:
        """Free all that the stage has on the GPU, however far its upload got."""
        if resident := self._residents.pop(stage, None):
            resident.close()
            self._applied = None

    def close(self) -> None:
        for stage in list(self._residents):
            self.release(stage)
        for objects in self._screen.objects, self._shadows.objects, self._objects:
            objects.close()

    def draw(
        self,
        size: Size,
        stage: Stage | None = None,
        camera: Camera | None = None,
        scene: Scene | None = None,
        overlay: Overlay | None = None,
    ) -> None:
        """Draw off screen. With no stage or camera, the overlay is drawn on black."""
        stage = stage if camera else None
        if self._applied != (size, stage, self.settings):
            self._apply(size, stage)
        if stage and camera:
            with span("cull"):
                self._plan(self._residents[stage], camera, scene or self._nothing)
        with span("submit"), self._timer.timing() if listeners else _UNTIMED:
            if stage and camera:
                self._residents[stage].move_waves(camera.time)
                draw_frame(stage.frame, self._targets)
            else:
                self._clear_picture()
            if overlay and overlay.count:
                self.pictures.draw(overlay, size)

    def present(self) -> None:
        """Copy the last frame to the window, the right way up."""
        gl, (width, height) = self.gl, self._screen.size
        gl.BindFramebuffer(enums.READ_FRAMEBUFFER, self._screen.picture.framebuffer)
        gl.BindFramebuffer(enums.DRAW_FRAMEBUFFER, 0)
        gl.BlitFramebuffer(0, 0, width, height, 0, height, width, 0, enums.COLOR_BUFFER_BIT, enums.NEAREST)

    def read_pixels(self) -> np.ndarray:
        """The last frame as rows of RGB, from the top."""
        width, height = self._screen.size
        pixels = np.empty((height, width, 3), np.uint8)
        self.gl.BindFramebuffer(enums.READ_FRAMEBUFFER, self._screen.picture.framebuffer)
        self.gl.ReadPixels(0, 0, width, height, enums.RGB, enums.UNSIGNED_BYTE, pixels)
        return pixels

    @property
    def stats(self) -> FrameStats:
        """Of the last frame."""
        if not (self._applied and (stage := self._applied[1])):
            return FrameStats()
        frame, seen = stage.frame, stage.frame.views[ViewNumber.EYE]
        return FrameStats(seen.end - seen.first, frame.batch_count, frame.triangles)

    def _resident(self, stage: Stage) -> Resident:
        if stage not in self._residents:
            self._residents[stage] = Resident(self.gl, stage, self.settings)
        return self._residents[stage]

    def _apply(self, size: Size, stage: Stage | None) -> None:
        gl, settings = self.gl, self.settings
        self._applied = None
        if (self._screen.size, self._screen.samples_asked) != (size, settings.msaa):
            screen = Screen(gl, size, settings.msaa)
            self._screen.objects.close()
            self._screen = screen
        if stage:
            self._apply_to_stage(size, stage)
        self._applied = size, stage, replace(settings)

    def _apply_to_stage(self, size: Size, stage: Stage) -> None:
        settings = self.settings
        shadow_size = int(np.clip(settings.shadow_size, *_SHADOW_SIZES)) if settings.shadows else 0
        if self._shadows.size != shadow_size:
            shadows = ShadowMaps(self.gl, shadow_size)
            self._shadows.objects.close()
            self._shadows = shadows
        stage.frame.options = Options(
            width=size[0],
            height=size[1],
            shadow_size=shadow_size,
            lod_scale=max(settings.lod_scale, 0.01),
            fallback=settings.fallback,
            culling=settings.culling,
            added_lights=settings.dynamic_lights,
        )
        self._residents[stage].set_anisotropy(settings.anisotropy)
        stage.set_fog(settings.fog)
        self._aim_at_targets(stage)

    def _aim_at_targets(self, stage: Stage) -> None:
        targets, screen, shadows = self._targets, self._screen, self._shadows
        vision = (stage.level.film, stage.level.glow) if self.settings.vision else (None, None)
        targets.sun, targets.spots = shadows.sun, shadows.spots
        targets.scene, targets.resolved = screen.scene, screen.resolved
        targets.copying = self._filters.copying(screen)
        targets.finishing = Filter.table(self._filters.finishing(screen, *vision))
        for code, name in {
            CodeTexture.SUN_SHADOW: shadows.sun.textures[0],
            CodeTexture.SUN_SHADOW_COMPARED: shadows.sun.textures[0],
            CodeTexture.SPOT_SHADOW: shadows.spots.textures[0],
            CodeTexture.SPOT_SHADOW_COMPARED: shadows.spots.textures[1],
            CodeTexture.SCENE: screen.copy.textures[0],
            CodeTexture.FLOAT_Z: screen.copy.textures[1],
        }.items():
            self._residents[stage].supply(code, name)

    def _plan(self, resident: Resident, camera: Camera, scene: Scene) -> None:
        if resident.unsent():
            deque(resident.send_additions(), maxlen=0)
        view = vec3(camera.origin), vec3(camera.angles), float(camera.fov), float(camera.time)
        stage = resident.stage
        while True:
            stage.materials.describe(fallback=self.settings.fallback, bindless=stage.frame.device.bindless)
            if plan_frame(stage.frame, scene.filled(), *view):
                return
            deque(resident.link(resident.wanted_programs()), maxlen=0)

    def _clear_picture(self) -> None:
        self.gl.BindFramebuffer(enums.FRAMEBUFFER, self._screen.picture.framebuffer)
        self.gl.Viewport(0, 0, *self._screen.size)
        self.gl.ClearColor(0.0, 0.0, 0.0, 1.0)
        self.gl.Clear(enums.COLOR_BUFFER_BIT)
