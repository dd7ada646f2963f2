"""The same seed and script give the same checksum at every tick, however the session is run."""

import json
from types import SimpleNamespace

import pytest

from iw4l_player.session import session as sessions
from iw4l_player.session.match import Companion
from iw4l_player.sim.state import checksum
from tests.commands import play
from tests.player.sessions import Driver

SCRIPT = (
    "spawn assault; bot add 7; force_match_start; hold +forward +attack; wait 100t; look 90 5; press +gostand; "
    "wait 3s; press +frag; release +attack; hold +moveleft; wait 8s"
)


class Checksums(Companion):
    """With a frame rate, it also stands in for the clock; `draws` renders every so many frames."""

    def __init__(self, session, rate=None, draws=0):
        self.seen, self.frames, self.real_time = [], 0, bool(rate)
        self._session, self._rate, self._draws = session, rate, draws

    def clock(self):
        return SimpleNamespace(perf_counter=lambda: self.frames / self._rate, sleep=lambda seconds: None)

    def poll(self):
        self.frames += 1
        if self._draws and self.frames % self._draws == 0:
            self._session.screen().draw(self._session.frame(0.5))

    def after_tick(self, match):
        self.seen.append(checksum(match.state))


def played(cache, monkeypatch, seed=7, **manner):
    with Driver(cache, seed=seed, size=(64, 36)) as game, monkeypatch.context() as patch:
        game.run("map mp_frzl")
        watcher = Checksums(game.session, **manner)
        game.session.companions.append(watcher)
        if watcher.real_time:
            patch.setattr(sessions, "time", watcher.clock())
        game.run(SCRIPT)
        return watcher.seen, watcher.frames


@pytest.mark.parametrize("manner", [{"rate": 30}, {"rate": 300}, {"draws": 40}, {"rate": 30, "draws": 20}], ids=str)
def test_frame_rate_and_rendering_change_nothing(reference_cache, monkeypatch, manner):
    plain, _ = played(reference_cache, monkeypatch)
    other, frames = played(reference_cache, monkeypatch, **manner)
    assert len(plain) > 700 and other[: len(plain)] == plain
    assert frames == pytest.approx(len(plain) * (0.017 * manner["rate"] if "rate" in manner else 1), rel=0.02)


def test_another_process_agrees_and_another_seed_does_not(reference_cache, monkeypatch, tmp_path):
    ours, _ = played(reference_cache, monkeypatch)
    play(
        "mp_frzl",
        "--cache",
        reference_cache,
        "--headless",
        "--seed",
        7,
        "--cmds",
        f"{SCRIPT}; dump ./end",
        cwd=tmp_path,
    )
    assert json.loads((tmp_path / "end").read_text())["checksum"] == ours[-1]
    assert not set(played(reference_cache, monkeypatch, seed=8)[0]) & set(ours)
