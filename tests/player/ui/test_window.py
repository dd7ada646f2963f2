"""The real program in a real window, on a display of its own, driven from outside."""

import json
import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from PIL import Image

from tests.commands import PLAY
from tests.needs import need

PATIENCE = 400  # Seconds. A first run compiles.
WALL = -336 - 15  # The outside of the hall, less half the width of a player.


@contextmanager
def running(command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def display():
    need(shutil.which("Xvfb") and shutil.which("xdotool"), "Xvfb or xdotool is not installed")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x600x24"]
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        names = {"DISPLAY": f":{server.stdout.readline().strip()}", "XDG_SESSION_TYPE": "x11"}
        yield {key: value for key, value in os.environ.items() if key != "WAYLAND_DISPLAY"} | names


class Desk:
    def __init__(self, environment, game, home):
        self._environment, self._game, self._home = environment, game, home

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self._environment, capture_output=True, text=True, timeout=60).stdout

    def until(self, ask):
        deadline = time.monotonic() + PATIENCE
        while not (answer := ask()):
            assert self._game.poll() is None, "the game has ended"
            assert time.monotonic() < deadline, "gave up waiting"
            time.sleep(0.05)
        return answer

    def fetch(self, key, name):
        """Press a key that writes a file. Keys are obeyed in order, so the file shows all that came before."""
        path = self._home / name
        path.unlink(missing_ok=True)
        self.do("key", key)
        self.until(path.exists)
        return path

    def me(self, condition=lambda player: True, nudge=()):
        def ask():
            if nudge:
                self.do(*nudge)
            players = json.loads(self.fetch("F5", "dumps/now.json").read_text())["players"]
            return next(filter(condition, players), None)  # There is none before the first tick.

        return self.until(ask)

    def enter(self, line):
        self.do("key", "grave", "type", "--delay", "2", line)
        self.do("key", "Return", "grave")


def test_a_match_is_played_in_a_window(display, reference_cache, tmp_path):
    (tmp_path / "autoexec.cfg").write_text(
        "bind f5 dump now; bind f6 screenshot now; set r_shadows 0; wait 1t; echo ready"
    )
    environment, log = display | {"IW4L_ARTIFACTS_DIR": str(tmp_path)}, tmp_path / "log.txt"
    command = [*PLAY, "--cache", reference_cache, "--size", "320x240"]
    with log.open("w") as output, running(command, env=environment, stdout=output, stderr=output) as game:
        desk = Desk(environment, game, tmp_path)
        desk.until(lambda: "ready" in log.read_text())
        window = desk.until(lambda: desk.do("search", "--name", "^iw4l$")).split()[0]
        desk.do("windowfocus", "--sync", window)

        # New match by the keyboard, and Start by the mouse.
        desk.do("key", "Return", "Down", "mousemove", "--window", window, 50, 60, "click", 1)
        desk.until(lambda: desk.do("key", "F5") or (tmp_path / "dumps/now.json").exists())
        desk.me(lambda player: player["alive"])

        desk.enter("tp -420 -900 1 0 0")
        start = desk.me(lambda player: player["on_ground"] and player["origin"][:2] == [-420, -900])
        for key, axis, way in ("w", 0, 1), ("s", 0, -1), ("a", 1, 1), ("d", 1, -1):
            before = desk.me(lambda player: not any(player["velocity"]))["origin"]
            after = desk.me(lambda player, before=before: player["origin"] != before, nudge=("key", key))["origin"]
            assert (after[axis] - before[axis]) * way > 0 and after[1 - axis] == pytest.approx(
                before[1 - axis], abs=0.01
            )

        desk.do("keydown", "w")
        stopped = desk.me(lambda player: player["origin"][0] > WALL - 1 and not any(player["velocity"]))
        assert stopped["origin"][0] == pytest.approx(WALL, abs=0.2)
        desk.do("keyup", "w")
        desk.me(lambda player: player["origin"][2] > start["origin"][2] + 10, nudge=("key", "space"))

        turned = desk.me(lambda player: player["yaw"] != 0, nudge=("mousemove_relative", 30, 10))
        assert turned["pitch"] > 0 and -turned["yaw"] % 360 == pytest.approx(3 * turned["pitch"], abs=0.05)
        desk.me(lambda player: player["clip"] < start["clip"], nudge=("click", 1))

        desk.do("windowsize", "--sync", window, 400, 200)
        desk.until(lambda: Image.open(desk.fetch("F6", "screenshots/now.png")).size == (400, 200))
        desk.do("key", "Escape", "Up", "Return")  # Quit is the menu's last row.
        assert game.wait(PATIENCE) == 0, log.read_text()
