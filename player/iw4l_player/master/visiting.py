"""What a player does with a master: list its rooms, and find the way into one.

These are generators that yield while they wait, like console commands.
"""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from typing import NamedTuple, TypeVar

from iw4l_cache.errors import Iw4lError
from iw4l_player.master.link import Link
from iw4l_player.master.messages import Browse, Introduction, Join, Listing, Request, unpack
from iw4l_player.master.punching import Caller, Prover, target_of
from iw4l_player.master.relay import GuestRelay, Relayed
from iw4l_player.master.server_file import ServerFile
from iw4l_player.master.signals import Signal, read_signal
from iw4l_player.net.address import Address
from iw4l_player.net.advert import MAX_TITLE, Advert
from iw4l_player.net.text import plain
from iw4l_player.net.transport import Peer, Transport
from iw4l_player.net.udp import UdpTransport

Answer = TypeVar("Answer")

_ANSWER_SECONDS = 20
_POLL_SECONDS = 0.002


class Way(NamedTuple):
    transport: Transport
    host: Peer


def list_rooms(link: Link) -> Generator[None, None, list[Advert]]:
    """The fullest first."""
    rooms = unpack((yield from ask(link, Browse(), Listing)))
    return sorted(rooms, key=lambda room: (-room.players, room.name.casefold()))


def find_way(server: ServerFile, room: str, *, direct: bool = True) -> Generator[None, None, Way]:
    """A direct way if one can be punched, else the relay. The caller closes its transport."""
    with ExitStack() as for_relay, ExitStack() as for_direct:
        link, udp = Link(server), None
        for_relay.callback(link.close)
        yield from link.ready()
        if direct and link.address:
            udp = UdpTransport.toward(link.address)
            for_direct.callback(udp.close)
            yield from _prove(link, udp)
        introduction = yield from ask(link, Join(plain(room, MAX_TITLE)), Introduction)
        if udp and (target := target_of(introduction, link.address)):
            caller = Caller(udp, introduction.token, target)
            while caller.goes_on(time.monotonic()):
                yield
                _listen(link, udp, caller.hear)
            if caller.reached:
                for_direct.pop_all()
                return Way(udp, caller.reached)
        if not introduction.relays:
            raise Iw4lError("There is no direct way to that room, and this master does not relay.")
        for_relay.pop_all()
        host = Relayed(introduction.circuit, plain(introduction.room, MAX_TITLE))
        return Way(GuestRelay(link, host), host)


def ask(link: Link, request: Request, kind: type[Answer]) -> Generator[None, None, Answer]:
    yield from link.ready()
    link.ask(request)
    deadline = time.monotonic() + _ANSWER_SECONDS
    while True:
        for reply in link.replies():
            if isinstance(reply, kind):
                return reply
        if time.monotonic() > deadline:
            raise Iw4lError(f"The master at {link.server.address} leaves a request unanswered.")
        yield


def _prove(link: Link, udp: UdpTransport) -> Iterator[None]:
    prover = Prover(link, udp)
    while not prover.settled:
        prover.poll(time.monotonic())
        yield
        _listen(link, udp, lambda signal, _: prover.hear(signal))


def _listen(link: Link, udp: UdpTransport, hear: Callable[[Signal, Address], None]) -> None:
    def sort(datagram: bytes, sender: Address) -> None:
        if signal := read_signal(datagram):
            hear(signal, sender)

    link.poll()
    udp.guest = sort
    list(udp.receive())
    udp.guest = None


def finish(steps: Generator[None, None, Answer]) -> Answer:
    """Wait for one of these, where there is no game to keep running."""
    try:
        while True:
            next(steps)
            time.sleep(_POLL_SECONDS)
    except StopIteration as end:
        return end.value
