"""iw4l-master. QUIC and cryptography are imported only once the arguments have been read."""

import errno
import json
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import click

from iw4l_cache.commandline import Command, PlainFailures, run, say
from iw4l_cache.errors import Iw4lError
from iw4l_cache.places import artifacts_folder, typed_path
from iw4l_cache.version import VERSION
from iw4l_player.master.listing import tabulate
from iw4l_player.master.terms import DEFAULT_PORT, MAX_ROOMS, Limits, master_address
from iw4l_player.net.address import Address, parse_listening
from iw4l_player.net.udp import UdpTransport

EXAMPLES = f"""\b
Examples:
  iw4l-master init play.example.org      once: the key, and the file for players
  iw4l-master                            serve at that address, on UDP port {DEFAULT_PORT}
  iw4l-master --listen {DEFAULT_PORT}             serve on every interface, as behind a router
  iw4l-master rooms master.iw4l-server   see what players see
\b
Players then run:
  iw4l-play mp_rust --host 28960 --master master.iw4l-server --room friday
  iw4l-play --join friday --master master.iw4l-server
"""


class PlainGroup(PlainFailures, click.Group):
    command_class = PlainFailures


def _folder_option(command: Command) -> Command:
    text = "Holds the key, the certificate and the file for players. Default: a per-user folder."
    return click.option("--folder", metavar="DIR", help=text)(command)


def _folder(given: str | None) -> Path:
    given = given or click.get_current_context().find_root().params["folder"]
    return typed_path(given) if given else artifacts_folder() / "master"


def _parsed_by(parse: Callable[[str], Address]) -> Callable[..., Address | None]:
    def callback(context: click.Context, _: click.Parameter, text: str | None) -> Address | None:
        try:
            return None if text is None else parse(text)
        except Iw4lError as error:
            raise click.BadParameter(str(error)) from error

    return callback


def _limit_option(flag: str, field: str, span: click.IntRange, text: str) -> Any:
    default = getattr(Limits, field)
    return click.option(flag, field, type=span, default=default, show_default=True, metavar="N", help=text)


@click.group("iw4l-master", cls=PlainGroup, invoke_without_command=True, epilog=EXAMPLES)
@_folder_option
@click.option(
    "--listen",
    metavar="[ADDR:]PORT",
    callback=_parsed_by(partial(parse_listening, default_port=DEFAULT_PORT)),
    help="A port alone means every interface. Default: only the address given to init.",
)
@_limit_option("--max-rooms", "rooms", click.IntRange(1, MAX_ROOMS), "Rooms on the list.")
@_limit_option("--per-address", "per_address", click.IntRange(min=1), "Connections from one address.")
@_limit_option("--relay-limit", "relay", click.IntRange(min=0), "Relayed kB a second in all; 0 relays nothing.")
@click.version_option(VERSION)
def command(folder: str | None, listen: Address | None, **limits: int) -> None:
    """List rooms, introduce players to hosts, and relay for those who cannot reach each other.

    Without a command it serves until it is stopped. It needs no game data.
    """
    if click.get_current_context().invoked_subcommand:
        return
    import asyncio

    from iw4l_player.master.identity import read_identity
    from iw4l_player.master.server import serve

    identity = read_identity(_folder(folder))
    # The loop that Windows has by default stops reading a UDP socket after one error.
    runner = asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
    with closing(_port(_folder(folder), listen)) as udp, runner:
        runner.run(serve(identity, udp, Limits(**limits)))


def _port(folder: Path, listen: Address | None) -> UdpTransport:
    from iw4l_player.master.identity import stated_address

    if listen is not None:
        return UdpTransport(listen)
    address = stated_address(folder)
    try:
        return UdpTransport(address)
    except Iw4lError as error:
        if getattr(error.__cause__, "errno", None) == errno.EADDRINUSE:
            raise
        raise Iw4lError(f"{error} Behind a router, forward that port and use --listen {address.port}.") from error


@command.command("init")
@click.argument("address", metavar="[HOST[:PORT]]", required=False, callback=_parsed_by(master_address))
@_folder_option
def init(address: Address | None, folder: str | None) -> None:
    """Make the key, the certificate and the file for players.

    HOST is the name or address at which players reach this computer; without it, only this computer can use the
    master. Run it again to change the address: the key and the certificate are kept.
    """
    from iw4l_player.master.identity import KEY, SERVER_FILE, initialise

    place = _folder(folder)
    kept = (place / KEY).exists()
    server = initialise(place, address)
    say(f"{'Kept' if kept else 'Wrote'} {place / KEY}\n  It is secret. With a new one, players need a new file.")
    say(f"Wrote {place / SERVER_FILE}\n  Hand it to players. It sends them to {server.address}.")
    if server.address.is_loopback:
        say("  Only this computer can reach that address. For others, run `iw4l-master init HOST`.")


@command.command("rooms")
@click.argument("file", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print a list of objects.")
@_folder_option
def rooms(file: str | None, as_json: bool, folder: str | None) -> None:
    """List the rooms of the master that FILE names. Default: your own."""
    import msgspec

    from iw4l_player.master.identity import SERVER_FILE
    from iw4l_player.master.link import Link
    from iw4l_player.master.server_file import read_server_file
    from iw4l_player.master.visiting import finish, list_rooms

    server = read_server_file(typed_path(file) if file else _folder(folder) / SERVER_FILE)
    with closing(Link(server)) as link:
        found = finish(list_rooms(link))
    say(json.dumps(msgspec.to_builtins(found), indent=1) if as_json else tabulate(found))


def main() -> None:
    run(command)
