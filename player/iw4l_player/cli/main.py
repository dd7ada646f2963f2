"""iw4l-play. Nothing heavy is imported until the arguments have been read and the map is known to exist."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from iw4l_cache.commandline import (
    PlainFailures,
    cache_options,
    load_env_file,
    parse_size,
    run,
    start_trace,
    trace_option,
)
from iw4l_cache.errors import Iw4lError
from iw4l_cache.version import VERSION
from iw4l_player.cli.ending import abandon_threads
from iw4l_player.console.settings import MAX_BOTS
from iw4l_player.net.address import parse_address, parse_listening
from iw4l_player.session.options import Options

MAX_SIDE = 8192

# The ways to begin a match.
_SOURCES = {"map_name": "a map", "demo": "--demo", "connect": "--connect", "join": "--join"}

EXAMPLES = """\b
Examples:
  iw4l-play                                   the menu
  iw4l-play mp_rust --mode war --bots 11
  iw4l-play mp_rust --host 28960              and friends: iw4l-play --connect ADDR:28960
  iw4l-play --join friday --master friends.iw4l-server
  iw4l-play mp_boneyard --cmds 'spawn assault; wait 2s; quit'
  iw4l-play iw5:mp_dome --headless --cmds 'camera 0 0 200 90 10; screenshot ./dome.png'
"""


def _size(context: click.Context, _: click.Parameter, text: str) -> tuple[int, int]:
    size = parse_size(text, MAX_SIDE)
    if size is None:
        raise click.BadParameter(f"give a width and a height of up to {MAX_SIDE}, such as 1280x720.")
    return size


def _baked_maps(context: click.Context, _: click.Parameter, typed: str) -> list[str]:
    """For a shell to complete."""
    from iw4l_cache.store import Store

    with suppress(Iw4lError, OSError):
        load_env_file(Path(".env"))
        entries = Store(context.params.get("cache")).entries(context.params.get("install"))
        return sorted({name for entry in entries for name in entry.maps if name.startswith(typed)})
    return []


@click.command("iw4l-play", cls=PlainFailures, epilog=EXAMPLES)
@click.argument("map_name", metavar="[[GAME:]MAP]", required=False, shell_complete=_baked_maps)
@click.option("--cmds", metavar="'A; B'", multiple=True, help="Console commands to run once the map is loaded.")
@click.option("--headless", is_flag=True, help="No window and no sound. A local match runs as fast as it can.")
@click.option("--size", metavar="WxH", default="1280x720", callback=_size, help="Of the window, or of screenshots.")
@click.option("--seed", type=int, metavar="N", help="Of the match's chance. Default: 0 when headless, else random.")
@click.option("--mode", metavar="MODE", help="dm (the default), war, dom or sd.")
@click.option("--bots", type=click.IntRange(0, MAX_BOTS), metavar="N", help="So many bots join.")
@click.option("--host", metavar="[ADDR:]PORT", help="Let others join. A port alone: on every interface.")
@click.option("--dedicated", is_flag=True, help="With --host: no player, window or sound; commands on stdin.")
@click.option("--connect", metavar="ADDR:PORT", help="Join a host.")
@click.option("--master", metavar="FILE", help="An .iw4l-server file. With --host, the match is listed there.")
@click.option("--room", metavar="NAME", help="With --host and --master: the name to list the match under.")
@click.option("--join", metavar="ROOM", help="Join a room of the master.")
@click.option("--password", metavar="WORDS", help="Of the match that you host or join.")
@click.option("--demo", metavar="FILE|LATEST", help="Watch a demo.")
@click.option("--verify", is_flag=True, help="With --demo: simulate its inputs again, and say where they differ.")
@click.option("--gl-info", is_flag=True, help="Print the OpenGL driver's name and version.")
@click.option("--compile", is_flag=True, help="Compile for this machine now, not before the first match.")
@cache_options
@trace_option
@click.version_option(VERSION)
def command(cmds: tuple[str, ...], seed: int | None, gl_info: bool, **given: Any) -> None:
    """Play a map of the cache that iw4l-bake has made. `help` in the console lists its commands."""
    if gl_info:
        from iw4l_player.render.gl.context import headless_context

        click.echo(headless_context().gl.driver)
        return
    if given["compile"]:
        from iw4l_player.cli.launch import compile_now

        compile_now()
        return
    sources = [source for source in _SOURCES if given[source]]
    if len(sources) > 1:
        raise click.UsageError(f"Give only one of {' and '.join(_SOURCES[source] for source in sources)}.")
    if given["bots"] and sources not in ([], ["map_name"]):
        raise click.UsageError(f"With {_SOURCES[sources[0]]} you have no bots of your own. Leave out --bots.")
    _check_hosting(given, sources)
    if given["mode"] is not None:
        from iw4l_player.sim.rules.mode import mode_named

        _check_value("--mode", mode_named, given["mode"])
    if given["verify"]:
        if not given["demo"]:
            raise click.UsageError("--verify needs --demo.")
        given["headless"], cmds = True, ("verify", *cmds, "quit")
    if given["headless"] and not (sources or cmds):
        raise click.UsageError("--headless needs a map, or --cmds.")
    if seed is None:
        seed = 0 if given["headless"] else secrets.randbits(32)
    options = Options(given["cache"], given["install"], given["headless"], given["dedicated"], given["size"], seed)

    start_trace(given["trace"])

    from iw4l_player.cli.launch import launch

    launch(options, _opening(given), given["map_name"], "\n".join(cmds), stays=_stays(given, cmds))


def _check_hosting(given: dict[str, Any], sources: list[str]) -> None:
    if given["host"] is not None and sources != ["map_name"]:
        raise click.UsageError("--host needs a map to play, and nothing else to join or watch.")
    if given["dedicated"] and given["host"] is None:
        raise click.UsageError("--dedicated needs --host [ADDR:]PORT.")
    if given["room"] is not None and not (given["host"] and given["master"]):
        raise click.UsageError("--room needs --host and --master. To join a room, use --join.")
    given["headless"] |= given["dedicated"]
    for flag, parse in (("host", parse_listening), ("connect", parse_address)):
        if given[flag] is not None:
            _check_value(f"--{flag}", parse, given[flag])


def _check_value(flag: str, parse: Callable[[str], object], typed: str) -> None:
    try:
        parse(typed)
    except Iw4lError as error:
        raise click.BadParameter(str(error), param_hint=flag) from error


def _stays(given: dict[str, Any], cmds: tuple[str, ...]) -> bool:
    """Without a window, a host outlasts its script, and a client that has none waits for commands."""
    joins = any(given[source] for source in _SOURCES if source not in ("map_name", "demo"))
    return given["headless"] and (given["host"] is not None or (joins and not cmds))


def _opening(given: dict[str, Any]) -> list[list[str]]:
    """The flags as console commands, already in words."""
    opening = []
    if given["mode"]:
        opening.append(["set", "mode", given["mode"]])
    if given["bots"] is not None:
        opening.append(["set", "bots", str(given["bots"])])
    if given["password"]:
        opening.append(["set", "password", given["password"]])
    if given["master"]:
        opening.append(["master", given["master"]])
    if given["host"]:
        opening.append(["host", given["host"]])
    if given["connect"]:
        opening.append(["connect", given["connect"]])
    if given["map_name"]:
        opening.append(["map", given["map_name"]])
    if given["host"] and given["master"]:
        opening.append(["publish", given["room"] or ""])
    if given["join"]:
        opening.append(["join", given["join"]])
    if given["demo"]:
        opening.append(["demo", given["demo"]])
    return opening


def main() -> None:
    try:
        run(command)
    except SystemExit as ending:
        abandon_threads(int(ending.code or 0))
        raise
