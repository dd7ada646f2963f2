"""The user's settings, keys and classes, and the file of console commands that keeps them."""

from collections.abc import Callable
from pathlib import Path

from iw4l_cache.commandline import explain, read_text
from iw4l_cache.errors import Iw4lError
from iw4l_cache.files import write_output
from iw4l_player.console.console import MAX_SCRIPT_BYTES
from iw4l_player.console.keys import DEFAULT_BINDINGS, key_named
from iw4l_player.console.settings import Settings
from iw4l_player.console.syntax import commands_in, comment_in, joined, lines_of
from iw4l_player.console.values import UnknownNameError

SETTINGS_FORMAT = 1
_HEADING = (
    "// iw4l keeps your settings, keys and classes here. Any other command goes in autoexec.cfg.",
    f"format {SETTINGS_FORMAT}",
)
_LONGEST_FAULT = 200

Topic = tuple[str, ...]  # What a command decides, such as ("bind", "f5"). The last command on a topic holds.


class Profile:
    """Saving changes only the lines of what has changed, in the file as it is by then.

    So comments, the settings of a later release, and what another iw4l or an editor has written meanwhile all
    stay. A file with a line that cannot be read is never written to.
    """

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self.settings = Settings()
        self.bindings = dict(DEFAULT_BINDINGS)
        # By class, the slots that differ from the install's own.
        self.classes: dict[str, dict[str, str]] = {}
        self._path, self._warn = path, warn
        self._complaint = ""
        self._load()
        self._saved = self._commands()

    def bind(self, key: str, command: str) -> None:
        if key_named(key) == "escape":
            raise Iw4lError("Escape always opens the menu.")
        self.bindings[key_named(key)] = command

    def save(self) -> None:
        """A failure is told once, and is no failure of the command that made the change."""
        wanted = self._commands()
        changes = {topic: "" for topic in self._saved if topic not in wanted}
        changes |= {topic: line for topic, line in wanted.items() if line != self._saved.get(topic)}
        if not changes:
            return
        if damage := Profile(self._path, lambda _: None)._complaint:
            self._complain(damage)
            return
        try:
            text = "".join(f"{line}\n" for line in _revised(self._read() or list(_HEADING), changes))
            write_output(self._path, text.encode(errors="replace"), durable=False)
            self._saved = wanted
        except (Iw4lError, OSError) as error:
            self._complain(f"Settings cannot be saved in {self._path.parent} ({_reason(error)}).")

    def _complain(self, complaint: str) -> None:
        if complaint != self._complaint:
            self._complaint = complaint
            self._warn(complaint)

    def _read(self) -> list[str]:
        try:
            return lines_of(read_text(self._path, MAX_SCRIPT_BYTES))
        except (FileNotFoundError, NotADirectoryError):
            return []

    def _load(self) -> None:
        faults, unknown = [], []
        try:
            lines = self._read()
        except (Iw4lError, OSError) as error:
            lines, faults = [], [explain(error)]
        for number, line in enumerate(lines, 1):
            try:
                for words in commands_in(line):
                    self._apply(words)
            except UnknownNameError as error:
                unknown.append(f"line {number}: {error}")
            except Iw4lError as error:
                faults.append(f"line {number}: {error}")
        if faults:
            self._complain(
                f"{self._path} is damaged, or from a later iw4l ({faults[0][:_LONGEST_FAULT].rstrip('.')}). "
                "It is kept as it is, and no setting is saved until it is mended or removed."
            )
        elif unknown:
            self._warn(f"{self._path}, {unknown[0][:_LONGEST_FAULT]} The line is kept, and passed over.")

    def _apply(self, words: list[str]) -> None:
        match [words[0].lower(), *words[1:]]:
            case ["format", version] if version == str(SETTINGS_FORMAT):
                pass
            case ["format", version]:
                raise Iw4lError(f"it has format {version}, and this iw4l reads {SETTINGS_FORMAT}")
            case ["set", name, *value] if value:
                self.settings.set(name, " ".join(value))
            case ["bind", key, *command] if command:
                self.bind(key, binding_of(*command))
            case ["unbind", key]:
                self.bind(key, "")
            case ["class", name, slot, choice]:
                self.classes.setdefault(name.lower(), {})[slot.lower()] = choice
            case _:
                raise Iw4lError(f"'{' '.join(words)}' is not a whole set, bind or class command")

    def _commands(self) -> dict[Topic, str]:
        """Those that would make a new profile into this one."""
        commands = [["set", *item] for item in self.settings.worth_saving().items()]
        for key, command in self.bindings.items():
            if command != DEFAULT_BINDINGS.get(key, ""):
                commands.append(["bind", key, command] if command else ["unbind", key])
        for name, slots in self.classes.items():
            commands += [["class", name, *item] for item in slots.items()]
        return {_topic_of(words): joined(*words) for words in commands}


def binding_of(*words: str) -> str:
    """What follows `bind KEY`. One word is a whole script; several are one command."""
    return words[0] if len(words) == 1 else joined(*words)


def _reason(error: Exception) -> str:
    """Without the name of a temporary file, which differs each time."""
    return getattr(error, "strerror", None) or str(error)


def _topic_of(words: list[str]) -> Topic:
    verb, *names = (word.lower() for word in words)
    return "bind" if verb == "unbind" else verb, *names[: 2 if verb == "class" else 1]


def _revised(lines: list[str], changes: dict[Topic, str]) -> list[str]:
    """Each change takes the place of the commands on its topic, or else goes last. An empty one removes them."""
    revised, unplaced = [], dict(changes)
    for line in lines:
        commands = {_topic_of(words): joined(*words) for words in commands_in(line)}
        if commands.keys().isdisjoint(changes):
            revised.append(line)
        else:
            kept = (unplaced.pop(topic, "") if topic in changes else old for topic, old in commands.items())
            *earlier, last = list(filter(None, kept)) or [""]
            revised += filter(None, [*earlier, f"{last}  {comment_in(line)}".strip()])
    return [*revised, *filter(None, unplaced.values())]
