"""What the console offers for the word that is being typed."""

from collections.abc import Iterable

from iw4l_cache.errors import Iw4lError
from iw4l_player.console.keys import KEYS
from iw4l_player.console.settings import SETTINGS
from iw4l_player.session.classes import SLOTS, Classes
from iw4l_player.session.controls import ACTIONS
from iw4l_player.session.library import Library
from iw4l_player.session.session import Session
from iw4l_player.sim.rules.mode import modes
from iw4l_player.sim.terms import Streak


def choices_after(session: Session, pages: Iterable[str], words: list[str]) -> list[str]:
    commands = [name.split() for name in session.console.commands]
    offered = [name[len(words)] for name in commands if len(name) > len(words) and name[: len(words)] == words]
    try:
        return [*offered, *_arguments(session, pages, words)]
    except Iw4lError:  # The command itself will say what is wrong with the cache.
        return offered


def usage_of(session: Session, words: list[str]) -> str:
    if words[0].lower() in ("set", "toggle") and len(words) > 1 and words[1].lower() in SETTINGS:
        return session.settings.describe(words[1])
    commands = session.console.commands
    command = commands.get(" ".join(words[:2]).lower()) or commands.get(words[0].lower())
    return f"{command.usage}    {command.help}" if command else ""


def _arguments(session: Session, pages: Iterable[str], words: list[str]) -> Iterable[str]:
    library = session.companion(Library)
    match words:
        case ["set"]:
            return SETTINGS
        case ["toggle"]:
            return [name for name, declared in SETTINGS.items() if declared.type is bool]
        case ["set", "mode"]:
            return modes()
        case ["map"] | ["set", "menu_map"]:
            return library.maps
        case ["give"] | ["bot", "give", _]:
            return [*library.arsenal.names, *(streak.name.lower() for streak in Streak)]
        case ["spawn" | "class"] | ["set", "player_class"]:
            return Classes(session.profile, library.arsenal).names
        case ["class", _]:
            return SLOTS
        case ["class", _, slot] if slot in SLOTS:
            return Classes(session.profile, library.arsenal).options(slot)
        case ["bind" | "unbind"]:
            return KEYS
        case ["bind", _]:
            return [*ACTIONS, *choices_after(session, pages, [])]
        case ["hold" | "release" | "press", *_]:
            return ACTIONS
        case ["help"]:
            return choices_after(session, pages, [])
        case ["menu"]:
            return pages
    return ()
