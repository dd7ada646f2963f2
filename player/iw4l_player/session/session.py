"""One run of the player: the console, the match of the moment, and the loop that drives both."""

import gc
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import click

from iw4l_cache.commandline import complain, explain
from iw4l_cache.errors import Iw4lError
from iw4l_cache.memory import give_memory_back
from iw4l_cache.places import artifacts_folder
from iw4l_cache.timeline import span
from iw4l_player.console.commands import Commands, Waiting
from iw4l_player.console.console import Console
from iw4l_player.console.profile import Profile
from iw4l_player.session.controls import Controls
from iw4l_player.session.free_eye import FreeEye
from iw4l_player.session.match import Companion, Match
from iw4l_player.session.options import Options
from iw4l_player.sim.terms import TICK
from iw4l_player.sim.views.frame import Frame

if TYPE_CHECKING:
    from iw4l_player.effects.fixtures import Showing
    from iw4l_player.render.stage import Stage
    from iw4l_player.session.loading import Load
    from iw4l_player.session.picture import Exhibit, Picture
    from iw4l_player.session.screen import Screen

SomeCompanion = TypeVar("SomeCompanion", bound=Companion)

_LONGEST_FRAME = 0.5  # Seconds. After a longer stall the match slows down rather than race to catch up.
_LOADING_FRAME = 1 / 30  # Drawing more often would only take the interpreter from the loading thread.
_UNSEEN_FRAME = 0.004


class Session:
    def __init__(self, options: Options, commands: Commands) -> None:
        self.options = options
        self.console = Console(self, commands, click.echo)
        self.profile = Profile(artifacts_folder() / "settings.cfg", self.alert)
        self.settings = self.profile.settings
        self.controls = Controls()
        self.companions: list[Companion] = []
        self.match: Match | None = None
        self.load: Load | None = None
        self.eye: FreeEye | None = None
        self.exhibits: list[Exhibit | Showing] = []
        self.ticks = 0  # Counted with or without a match.
        self._screen: Screen | None = None
        self._running = True
        self._poll_devices: Callable[[], None] = lambda: None
        self._advanced_at = self._owed = 0.0  # Seconds: of the clock, and that no tick has covered yet.

    @property
    def real_time(self) -> bool:
        return not self.options.headless or self._awaited

    @property
    def _awaited(self) -> bool:
        return any(companion.real_time for companion in self.companions)

    def companion(self, kind: type[SomeCompanion]) -> SomeCompanion:
        return next(companion for companion in self.companions if isinstance(companion, kind))

    def require_match(self) -> Match:
        if self.match is None:
            raise Iw4lError("No map is loaded. Load one with `map NAME`.")
        return self.match

    def next_tick(self) -> Waiting:
        began = self.ticks
        while self.ticks == began:
            yield

    def warn(self, message: str) -> None:
        self.console.lines.append(message)
        complain(message)

    def alert(self, message: str) -> None:
        """A warning that is also shown in the window."""
        self.warn(message)
        self.console.last_failure = message

    def run_autoexec(self) -> Waiting:
        """A slip in it must not keep the game from starting."""
        path = artifacts_folder() / "autoexec.cfg"
        try:
            if path.is_file():
                yield from self.console.script_file(path)
        except (Iw4lError, OSError) as error:
            self.alert(explain(error))

    def run(self) -> None:
        """Go on until `quit`; a headless session also returns once it has nothing left to do."""
        self.console.run()  # First, so that a map is loading while the window opens.
        self._advanced_at = time.perf_counter()
        if self._running and not self.options.headless:
            self.screen()
            self.advance()  # Or a key that was pressed early would find no menu yet.
        while self._goes_on():
            began = time.perf_counter()
            self._poll_devices()
            self.advance()
            if self.real_time and (spare := began + self._frame_seconds() - time.perf_counter()) > 0:
                time.sleep(spare)

    def advance(self) -> None:
        """Catch up with the clock and draw a frame; or on simulated time, make one tick."""
        now = time.perf_counter()
        elapsed, self._advanced_at = min(now - self._advanced_at, _LONGEST_FRAME), now
        for companion in self.companions:
            companion.poll()
        if not self.real_time:
            self._tick()
            return
        self.console.run()
        self._owed += elapsed * (self.match.pace if self.match else 1)
        while self._owed >= TICK and self._running:
            self._owed -= TICK
            self._tick()
        self._show(elapsed, self._owed / TICK)

    def close(self) -> None:
        self.console.close()
        for companion in self.companions:
            if self.match:
                companion.match_ended(self.match)
            companion.close()
        if self._screen:
            self._screen.close()

    def quit(self) -> None:
        self._running = False
        self.console.stop()

    def install(self, match: Match | None, picture: "Picture | None" = None) -> None:
        """Replace the match, which cannot fail."""
        replaces = self.match is not None
        if self.match:
            for companion in self.companions:
                companion.match_ended(self.match)
        self.match, self.eye, self.exhibits = match, None, []
        self.controls.forget_player()
        if self._screen:
            self._screen.switch_to(picture)
        if match:
            for companion in self.companions:
                companion.match_began(match)
        # Collect the old map now, and keep the collector off the new one: a full pass costs several frames.
        if replaces:
            gc.unfreeze()
            gc.collect()
            give_memory_back()
        gc.freeze()

    def discard(self, stage: "Stage") -> None:
        """Free what a map that is not installed has sent to the GPU. Without a screen it has sent nothing."""
        if self._screen:
            self._screen.renderer.release(stage)

    def turn(self, yaw: float, pitch: float) -> None:
        """Turn the view by what a mouse or a stick asks, less so through a scope."""
        picture = self._screen and self._screen.picture
        zoom = picture.magnification(self.settings.cg_fov) if picture else 1
        (self.eye or self.controls).turn(yaw / zoom, pitch / zoom)

    def screen(self) -> "Screen":
        """The screen, showing the current map. A headless session makes both only when something must be drawn."""
        from iw4l_player.session.picture import Picture

        if self.options.dedicated:
            raise Iw4lError("A dedicated host draws nothing.")
        self._screen = self._screen or self._open_screen()
        if self.match and self._screen.picture is None:
            self._screen.show(Picture(self.match.world))
        return self._screen

    def frame(self, blend: float = 1.0) -> Frame | None:
        if self.match is None:
            return None
        if (player := self.match.player) is not None:
            self.controls.follow(player)
        frame = self.match.frame(blend)
        for companion in self.companions:
            frame = companion.revise(frame)
        return frame

    def _open_screen(self) -> "Screen":
        from iw4l_player.session.screen import Screen

        if self.options.headless:
            return Screen(self, self.options.size, None)
        from iw4l_player.render.gl.window import Window
        from iw4l_player.session.devices import Devices

        window = Window("iw4l", self.options.size)
        self._poll_devices = Devices(self, window).poll
        return Screen(self, self.options.size, window)

    def _goes_on(self) -> bool:
        busy = not self.options.headless or any(companion.busy for companion in self.companions)
        return self._running and (busy or not self.console.idle)

    def _tick(self) -> None:
        self.ticks += 1
        if match := self.match:
            for companion in self.companions:
                companion.before_tick(match)
            command = self.controls.command(match.player)
            if self.eye and not self.options.headless:
                command.forward = command.right = 0  # The keys fly the eye instead.
            match.tick(command)
            for companion in self.companions:
                companion.after_tick(match)
        self.console.run()  # After every tick, so that a script does the same at any frame rate.

    def _show(self, elapsed: float, blend: float) -> None:
        screen = self._screen
        if self._running and screen and screen.window and not screen.window.minimised:
            if self.eye:
                self.eye.fly(self.controls, elapsed)
            screen.draw(self.frame(blend))
            screen.window.awaited = self._awaited
            with span("swap"):
                screen.present()

    def _frame_seconds(self) -> float:
        window = self._screen and self._screen.window
        if not window or window.minimised:
            return _UNSEEN_FRAME
        return _LOADING_FRAME if self.load and not self.match else 1 / self.settings.max_fps
