"""Scripts, settings and keys."""

from pathlib import Path

from iw4l_cache.errors import Iw4lError, suggestion
from iw4l_player.console.commands import Commands, Waiting
from iw4l_player.console.keys import key_named
from iw4l_player.console.paths import named_file
from iw4l_player.console.profile import binding_of
from iw4l_player.console.settings import SETTINGS, declaration
from iw4l_player.console.values import ticks_in
from iw4l_player.session.session import Session
from iw4l_player.sim.rules.mode import mode_named
from iw4l_player.sim.terms import TICK_MS

commands = Commands()


@commands.add("help", "[COMMAND]")
def show_help(session: Session, *words: str) -> None:
    """List the commands, or those that start with a word."""
    known, command = session.console.commands, " ".join(words)
    listed = [known[name] for name in known if name.startswith(command.lower())]
    if not listed:
        raise Iw4lError(f"Unknown command '{command}'.{suggestion(command, known)}")
    session.console.print("\n".join(f"{each.usage:<34}   {each.help}" for each in listed))


@commands.add("quit")
def end(session: Session) -> Waiting:
    """End the program."""
    session.quit()
    yield  # For good: the rest of the script is not run.


@commands.add("exec", "FILE")
def run_file(session: Session, start: str, *rest: str) -> Waiting:
    """Run a file of commands. A bare name is looked for in the user's folder, then in the current one."""
    file = " ".join((start, *rest))
    places = [named_file(file, "", ".cfg"), named_file(file, "", ""), Path(file), Path(f"{file}.cfg")]
    return session.console.script_file(next(filter(Path.is_file, places), places[0]))


@commands.add("wait", "2s|500ms|40t")
def wait(session: Session, *duration: str) -> Waiting:
    """Let time pass: seconds, milliseconds or ticks."""
    until = session.ticks + ticks_in(" ".join(duration) or "1t", TICK_MS)
    while session.ticks < until:
        yield


@commands.add("echo")
def echo(session: Session, *words: str) -> None:
    """Print a line."""
    session.console.print(" ".join(words))


@commands.add("set", "[NAME [VALUE]]")
def change_setting(session: Session, name: str = "", *words: str) -> Waiting:
    """Change a setting, show it, or list them all."""
    if not words:
        session.console.print("\n".join(map(session.settings.describe, [name] if name else SETTINGS)))
    elif name.lower() == "name":  # The match must hear of it too.
        yield from session.console.call(["name", *words])
    else:
        value = " ".join(words)
        session.settings.set(name, mode_named(value).name if name.lower() == "mode" else value)
        session.profile.save()


@commands.add("toggle")
def toggle(session: Session, name: str) -> Waiting:
    """Switch a setting on if it is off, and off if it is on."""
    declared = declaration(name)
    if declared.type is not bool:
        raise Iw4lError(f"{declared.name} is not a switch. Use `set`.")
    return change_setting(session, name, "off" if getattr(session.settings, declared.name) else "on")


@commands.add("bind", "[KEY [CMD]]")
def bind(session: Session, key: str = "", *command: str) -> None:
    """Give a key a command, show it, or list them all. A +button is held while its key is."""
    profile = session.profile
    if command:
        profile.bind(key, binding_of(*command))
        profile.save()
    else:
        keys = [key_named(key)] if key else [key for key, bound in profile.bindings.items() if bound]
        session.console.print("\n".join(f"{key} = {profile.bindings.get(key, '')}" for key in keys))


@commands.add("unbind")
def unbind(session: Session, key: str) -> None:
    """Make a key do nothing."""
    bind(session, key, "")
