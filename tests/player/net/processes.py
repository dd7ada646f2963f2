"""Real iw4l-play processes, driven through their standard input."""

import itertools
import json
import os
import queue
import re
import subprocess
import threading
import time

from tests.commands import PLAY

PATIENCE = 300  # Seconds: a first run compiles.


class Program:
    """A process whose lines, of both streams, can be awaited."""

    def __init__(self, command, environment=None):
        self.process = subprocess.Popen(
            list(map(str, command)), stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
            text=True, env=environment,
        )  # fmt: skip
        self.lines, self._fresh = [], queue.Queue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for line in self.process.stdout:
            self.lines.append(line.rstrip("\n"))
            self._fresh.put(self.lines[-1])
        self._fresh.put(None)

    def expect(self, pattern, seconds=PATIENCE):
        """The match in the next line that has one."""
        deadline = time.monotonic() + seconds
        while True:
            try:
                line = self._fresh.get(timeout=max(deadline - time.monotonic(), 0))
            except queue.Empty:
                line = None
            assert line is not None, f"no {pattern!r} in:\n" + "\n".join(self.lines)
            if found := re.search(pattern, line):
                return found

    def end(self, seconds=60):
        """Waits for the exit code."""
        code = self.process.wait(seconds)
        self._reader.join(seconds)
        assert not any("Traceback" in line or "has a bug" in line for line in self.lines), "\n".join(self.lines)
        return code

    def stop(self):
        self.process.kill()
        self.process.wait()
        self._reader.join(60)
        self.process.stdout.close()
        self.process.stdin.close()


class Game(Program):
    def __init__(self, command, folder):
        super().__init__(command, os.environ | {"IW4L_ARTIFACTS_DIR": str(folder)})
        self.folder, self._marks = folder, itertools.count()

    def send(self, script):
        self.process.stdin.write(f"{script}\n")
        self.process.stdin.flush()

    def do(self, script):
        """Runs commands to their end or their failure, and returns the lines printed meanwhile."""
        mark, first = f"-- done {next(self._marks)}", len(self.lines)
        self.send(f"{script}\necho {mark}")
        self.expect(f"^{mark}$")
        return self.lines[first : self.lines.index(mark)]

    def dump(self, script=""):
        self.do(f'{script}; dump "{(self.folder / "dump.json").as_posix()}"')
        return json.loads((self.folder / "dump.json").read_text())

    def players(self, script=""):
        return {player["name"]: player for player in self.dump(script)["players"]}

    def until(self, holds, tries=150):
        """Waits for something to be true of the players, and returns them."""
        for _ in range(tries):
            if holds(players := self.players("wait 10t")):
                return players
        raise AssertionError(f"{players}\n" + "\n".join(self.lines[-20:]))


class Party:
    """Starts games, each with a user folder of its own, and ends those that are left. `node` is a namespace."""

    def __init__(self, cache, folder):
        self.cache, self.folder, self.games = cache, folder, []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for game in self.games:
            game.stop()

    def start(self, *arguments, name="Player", node=None):
        folder = self.folder / f"user{len(self.games)}"
        folder.mkdir(parents=True)
        (folder / "autoexec.cfg").write_text(f"set name {name}\n")
        command = [*PLAY, "--cache", self.cache, "--headless", *arguments]
        self.games.append(Game(node.command(command) if node else command, folder))
        return self.games[-1]

    def host(self, *arguments, address="127.0.0.1:0", map_name="mp_sample", **options):
        """Its `port` is the one that it listens on."""
        game = self.start(map_name, "--host", address, *arguments, **options)
        game.port = int(game.expect(r"^Listening on .*\b(\d+)$")[1])
        return game

    def client(self, host, name, *arguments, address="127.0.0.1", **options):
        return self.start("--connect", f"{address}:{host.port}", *arguments, name=name, **options)
