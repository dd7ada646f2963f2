"""Loading a map is a transaction: all is prepared beside the running match, which only success replaces."""

import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, wait
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from iw4l_cache import compiling
from iw4l_cache.commandline import explain
from iw4l_cache.errors import Iw4lError
from iw4l_cache.scope import Scope
from iw4l_cache.store import Store
from iw4l_player.console.commands import Waiting
from iw4l_player.session.match import Companion, Match
from iw4l_player.sim.step import warm_up
from iw4l_player.sim.world import World

if TYPE_CHECKING:
    from iw4l_player.render.stage import Stage
    from iw4l_player.session.picture import Picture
    from iw4l_player.session.session import Session

Result = TypeVar("Result")

_PREPARED = 0.4  # The share of the progress bar that comes before the upload.
_UPLOAD_SLICE = 0.03  # Seconds between frames.


class LoadCancelledError(Iw4lError):
    """Another load, or a disconnect, has taken its place."""


class Load:
    """`begin` makes the match once its world is ready, and may still refuse it. `helpers` prepare for it."""

    def __init__(
        self,
        session: "Session",
        map_name: str,
        mode: str,
        begin: Callable[[World], Match],
        helpers: Sequence[Companion] = (),
        install: str | None = None,
    ) -> None:
        self.map_name = map_name
        self.scope: Scope | None = None  # As soon as the map is found, for the loading screen.
        self.progress = 0.0
        self.activity = ""  # Why it is taking long.
        self._session, self._mode, self._begin = session, mode, begin
        self._helpers, self._install = helpers, install or session.options.install
        self._stage: Stage | None = None  # Until it is installed.

    def run(self, settle: Callable[[Match], Waiting] | None = None) -> Waiting:
        """`settle` is the last wait, with everything loaded."""
        session = self._session
        session.load = self
        try:
            with compiling.watchers.including(partial(setattr, self, "activity")):
                world, picture = yield from self._on_worker(self._prepare_or_refuse)
                match = self._begin(world)
                if picture:
                    yield from self._upload(picture)
                for _ in settle(match) if settle else ():
                    yield from self._pause()
            self._stage = None
            session.install(match, picture)
        finally:
            if self._stage:
                session.discard(self._stage)
            if session.load is self:
                session.load = None

    def _prepare_or_refuse(self) -> tuple[World, "Picture | None"]:
        """Whatever a strange map makes go wrong, even a bug of ours, must not end the running match."""
        try:
            return self._prepare()
        except Iw4lError:
            raise
        except Exception as error:
            raise Iw4lError(f"{self.map_name} cannot be loaded. {explain(error)}") from error

    def _prepare(self) -> tuple[World, "Picture | None"]:
        options = self._session.options
        store = Store(options.cache)
        self.scope = store.open_map(self.map_name, self._install)
        if options.headless:  # Without a window, only what is used compiles.
            return self._prepare_world(store, self.scope), None
        from iw4l_player.render.stage import Stage
        from iw4l_player.session.first_run import compile_kernels
        from iw4l_player.session.picture import Picture

        compile_kernels()
        # First, so that its images travel while the rest is prepared.
        self._stage = stage = Stage(self.scope)
        self.progress = _PREPARED / 2
        world = self._prepare_world(store, self.scope)
        picture = Picture(world, stage)
        picture.preload(world)
        return world, picture

    def _prepare_world(self, store: Store, scope: Scope) -> World:
        world = World(scope, self._mode, lambda game: _scopes_of_game(store, game))
        warm_up(world)
        for helper in self._helpers:
            helper.prepare(world)
        return world

    def _on_worker(self, work: Callable[[], Result]) -> Generator[None, None, Result]:
        if not self._session.real_time:
            return work()  # Simulated time must not depend on how long a load takes.
        future: Future[Result] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)

        # A daemon, unlike an executor's thread, lets the user quit in the middle of a first compile.
        threading.Thread(target=run, daemon=True).start()
        while not wait([future], timeout=0.001).done:
            yield from self._pause()
            self._upload_ahead()
        return future.result()

    def _upload_ahead(self) -> None:
        deadline = time.perf_counter() + _UPLOAD_SLICE
        while self._stage and time.perf_counter() < deadline:
            if not self._session.screen().upload_ahead(self._stage):
                break

    def _upload(self, picture: "Picture") -> Waiting:
        deadline = time.perf_counter() + _UPLOAD_SLICE
        for share in self._session.screen().upload(picture):
            self.progress = _PREPARED + (1 - _PREPARED) * share
            if time.perf_counter() > deadline:
                yield from self._pause()
                deadline = time.perf_counter() + _UPLOAD_SLICE

    def _pause(self) -> Waiting:
        yield
        if self._session.load is not self:
            raise LoadCancelledError(f"Loading {self.map_name} was cancelled.")


def _scopes_of_game(store: Store, game: str) -> list[Scope]:
    return [entry.game_scope(game) for entry in store.entries() if game in entry.manifest.games]
