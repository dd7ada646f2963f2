"""Runs scripts of commands. Within a script each command waits for the one before; scripts run side by side."""

from collections import deque
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from iw4l_cache.commandline import explain, read_text
from iw4l_cache.errors import Iw4lError, suggestion
from iw4l_cache.names import printable
from iw4l_player.console.commands import Command, Waiting
from iw4l_player.console.syntax import blaming, statements

MAX_SCRIPT_BYTES = 1 << 20
MAX_NESTED_FILES = 16
_LINES_KEPT = 500


@dataclass(eq=False)
class _Script:
    steps: Waiting
    vital: bool
    open_files: int = 0


class Console:
    def __init__(self, context: Any, commands: Mapping[str, Command], echo: Callable[[str], None]) -> None:
        self.commands = commands
        self.lines: deque[str] = deque(maxlen=_LINES_KEPT)
        self.last_failure: str | None = None  # For the interface to show, and to clear.
        self._context, self._echo = context, echo
        self._scripts: list[_Script] = []
        self._stopped: list[_Script] = []
        self._running = _Script(iter(()), False)

    @property
    def idle(self) -> bool:
        return not self._scripts

    def print(self, text: str) -> None:
        for line in map(printable, text.split("\n")):
            self.lines.append(line)
            self._echo(line)

    def submit(self, text: str) -> None:
        """Run what a user typed, or what a key or a menu stands for. A failure is printed."""
        self.start(self.script(text))

    def start(self, steps: Waiting, *, vital: bool = False) -> None:
        """Add a script. The failure of a vital one comes out of `run`."""
        self._scripts.append(_Script(steps, vital))

    def stop(self) -> None:
        """A script may call this, and cannot be unwound while it runs."""
        self._stopped += self._scripts
        self._scripts.clear()

    def close(self) -> None:
        """Unwind the scripts now. Left to the collector, they would tidy up after the window has gone."""
        self.stop()
        for script in self._stopped:
            if isinstance(script.steps, Generator):
                script.steps.close()

    def run(self) -> None:
        """Take every script as far as it can go without waiting."""
        for script in list(self._scripts):
            if script not in self._scripts:  # An earlier one has stopped them all.
                continue
            self._running = script
            try:
                next(script.steps)
                if script in self._scripts:
                    continue
            except StopIteration:
                pass
            except (Iw4lError, OSError) as error:
                if script.vital:
                    raise
                self.last_failure = explain(error)
                self.print(self.last_failure)
            self._scripts = [other for other in self._scripts if other is not script]

    def script(self, text: str, file: str = "") -> Waiting:
        for line, words in statements(text, file):
            with blaming(file, line):
                yield from self.call(words)

    def script_file(self, path: Path) -> Waiting:
        script = self._running
        if script.open_files == MAX_NESTED_FILES:
            raise Iw4lError(f"Scripts run each other more than {MAX_NESTED_FILES} deep.")
        text = read_text(path, MAX_SCRIPT_BYTES)
        script.open_files += 1
        try:
            yield from self.script(text, path.name)
        finally:
            script.open_files -= 1

    def call(self, words: Sequence[str]) -> Waiting:
        """Run one command whose words are already apart, so that nothing in them is syntax."""
        for length in (2, 1):
            if len(words) >= length and (command := self.commands.get(" ".join(words[:length]).lower())):
                return command.call(self._context, words[length:])
        family = [command.usage for name, command in self.commands.items() if name.startswith(f"{words[0].lower()} ")]
        if family:
            raise Iw4lError(f"Usage: {' | '.join(family)}")
        if words[0].startswith("+"):
            raise Iw4lError(f"{words[0]} is no command. A button goes with `hold` or `press`, or alone in a `bind`.")
        advice = suggestion(words[0], self.commands) or " `help` lists them."
        raise Iw4lError(f"Unknown command '{words[0]}'.{advice}")
