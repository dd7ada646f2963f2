"""Keeps the history of each live match, and makes killcams, recordings and clips of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from iw4l_cache.commandline import explain
from iw4l_cache.errors import Iw4lError
from iw4l_player.demo.file import DemoWriter
from iw4l_player.demo.film import Reel
from iw4l_player.demo.history import History
from iw4l_player.demo.killcam import Killcam
from iw4l_player.session.match import Companion, LocalMatch, Match
from iw4l_player.session.replay import Replay
from iw4l_player.session.session import Session
from iw4l_player.sim.views.frame import Frame


class Recorder(Companion):
    def __init__(self, session: Session) -> None:
        # How many ticks in the past each player over the network sees the others.
        self.lags: dict[int, int] = {}
        self._session = session
        self._history: History | None = None
        self._killcam: Killcam | None = None
        self._writer: DemoWriter | None = None

    @property
    def recording(self) -> bool:
        return self._writer is not None

    def start(self, path: Path) -> None:
        match, history = self._live()
        if self._writer:
            raise Iw4lError(f"Already recording {self._writer.path}. `stoprecord` ends that.")
        history.close_reel(match.state)
        self._writer = DemoWriter(path, match.world, match.local, history.reels[-1][0])
        history.on_reel = self._write

    def stop(self) -> None:
        match, history = self._live()
        if self._writer is None:
            raise Iw4lError("Nothing is being recorded.")
        history.close_reel(match.state)
        writer, self._writer = self._writer, None
        if writer:
            with self._writing(writer):
                writer.close(match.state)
                self._session.console.print(f"Wrote {writer.path}")

    def clip(self, path: Path) -> None:
        match, history = self._live()
        if self._writer and path.resolve() == self._writer.path.resolve():
            raise Iw4lError(f"{path} is being recorded. Give the clip another name.")
        history.close_reel(match.state)
        writer = DemoWriter(path, match.world, match.local, history.reels[0][0])
        for _, reel in list(history.reels)[:-1]:
            writer.add(reel)
        writer.close(match.state)

    def match_began(self, match: Match) -> None:
        self.busy = isinstance(match, Replay)
        if not isinstance(match, Replay):
            self._history = History(match.world, match.state)
            self._killcam = Killcam(self._history)

    def after_tick(self, match: Match) -> None:
        if self._history:
            self._history.add(match.state, match.applied if isinstance(match, LocalMatch) else None)
        if self._writer and self._writer.is_full:
            self._session.warn("The demo has reached its largest size.")
            self.stop()
        self.busy = isinstance(match, Replay) and match.playing

    def revise(self, frame: Frame) -> Frame:
        if self._killcam and self._session.settings.killcam:
            return self._killcam.revise(frame, self.lags)
        return frame

    def match_ended(self, match: Match) -> None:
        if self._writer:
            self.stop()
        self._history = self._killcam = None
        self.lags, self.busy = {}, False

    def _live(self) -> tuple[Match, History]:
        match = self._session.require_match()
        if self._history is None:
            raise Iw4lError("A demo is playing. Only a live match can be recorded.")
        return match, self._history

    @contextmanager
    def _writing(self, writer: DemoWriter) -> Iterator[None]:
        """A full disk ends the recording, not the match."""
        try:
            yield
        except OSError as error:
            self._writer = None
            self._session.warn(f"Stopped recording {writer.path}. {explain(error)}")

    def _write(self, reel: Reel) -> None:
        if self._writer:
            with self._writing(self._writer):
                self._writer.add(reel)
