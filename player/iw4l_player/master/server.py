"""A master's UDP port: QUIC connections, and the probes that arrive beside them."""

import asyncio
import contextlib
import signal
import time
from collections.abc import Callable
from typing import Any

from aioquic.asyncio import QuicConnectionProtocol
from aioquic.asyncio.server import QuicServer
from aioquic.quic import events
from aioquic.quic.connection import QuicConnection

from iw4l_cache.commandline import say
from iw4l_cache.errors import DataError, Iw4lError
from iw4l_player.master import messages, wire
from iw4l_player.master.exchange import Exchange, Member
from iw4l_player.master.identity import Identity
from iw4l_player.master.messages import Goodbye
from iw4l_player.master.signals import read_signal
from iw4l_player.master.terms import Limits
from iw4l_player.net.address import Address, from_socket
from iw4l_player.net.limits import RateLimit, RateLimits
from iw4l_player.net.udp import UdpTransport

HANDSHAKES = 100, 200  # A second, and at once, from everybody together.
PACKETS = 4000, 4000  # Of one connection. A host that relays a full match sends a tenth of it.
LOG_LINES = 20, 1000
_WINDOW = 16 << 10  # Bytes of requests that may be under way.
_LONG_HEADER = 0x80
_SIGNAL_SECONDS = 0.25  # On Windows a signal does not wake a waiting loop.


class Log:
    """Lines on stdout, of which a stranger cannot cause more than a disk takes."""

    def __init__(self) -> None:
        self._limit, self._skipped = RateLimit(*LOG_LINES), 0

    def __call__(self, text: str) -> None:
        if not self._limit.allows(time.monotonic()):
            self._skipped += 1
            return
        if self._skipped:
            text, self._skipped = f"{text} (and {self._skipped:,} lines were left out before this)", 0
        with contextlib.suppress(OSError):  # A full disk is no reason to end people's matches.
            say(f"{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime())} {text}")


class Connection(QuicConnectionProtocol):
    def __init__(self, quic: QuicConnection, origin: Address, exchange: Exchange, log: Callable[[str], None]) -> None:
        super().__init__(quic)
        self._origin, self._exchange, self._log = origin, exchange, log
        self._member: Member | None = None
        self._reader = messages.request_reader()
        self._packets = RateLimit(*PACKETS)

    def datagram_received(self, data: bytes | str, addr: Any) -> None:
        # Following a peer to another address would mean sending to one that Retry has not proved.
        if from_socket(addr) == self._origin and self._packets.allows(time.monotonic()):
            super().datagram_received(data, addr)
            if self.quic_connection.is_closing():
                self._leave()

    def quic_event_received(self, event: events.QuicEvent) -> None:
        try:
            if isinstance(event, events.DatagramFrameReceived) and self._member:
                self._exchange.relay(self._member, event.data, time.monotonic())
            elif isinstance(event, events.StreamDataReceived) and not self.quic_connection.is_closing():
                self._read(event)
            elif isinstance(event, events.HandshakeCompleted):
                self._member = self._exchange.admit(self, self._origin)
            elif isinstance(event, events.ConnectionTerminated):
                self._leave()
        except Iw4lError as error:
            self._log(f"{self._origin} was refused: {error}")
            self.close(Goodbye.REFUSED, str(error))

    def send(self, data: bytes) -> None:
        if not wire.send_bytes(self.quic_connection, wire.REPLIES, data):
            self.quic_connection.close(Goodbye.REFUSED, reason_phrase="The master's answers were not read.")
        asyncio.get_running_loop().call_soon(self.transmit)

    def relay(self, datagram: bytes) -> None:
        wire.send_datagram(self.quic_connection, datagram)
        self.transmit()

    def _read(self, event: events.StreamDataReceived) -> None:
        if event.stream_id != wire.REQUESTS or self._member is None:
            raise DataError("Requests belong on the first stream.")
        for request in self._reader.feed(event.data):
            self._exchange.obey(self._member, request, time.monotonic())

    def _leave(self) -> None:
        if member := self._member:
            self._member = None
            self._exchange.dismiss(member)


class _TooSoonError(Exception):
    """A handshake is not begun. Its sender will try again."""


class Server(QuicServer):
    def __init__(self, identity: Identity, limits: Limits, log: Callable[[str], None]) -> None:
        settings = wire.configuration(
            is_client=False,
            certificate=identity.certificate,
            private_key=identity.key,
            max_data=_WINDOW,
            max_stream_data=_WINDOW,
        )
        super().__init__(configuration=settings, create_protocol=self._accept, retry=True)
        self.exchange, self._log = Exchange(limits, log), log
        self._versions = {version.to_bytes(4) for version in settings.supported_versions}
        self._handshakes = RateLimit(*HANDSHAKES)
        self._handshakes_each = RateLimits(max(limits.per_address / 8, 1), 2 * limits.per_address, most=4096)

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._send: Callable[[bytes, Any], None] = transport.sendto

    def datagram_received(self, data: bytes | str, addr: Any) -> None:
        assert isinstance(data, bytes)
        self._sender = from_socket(addr)
        if probe := read_signal(data):
            if challenge := self.exchange.answer_probe(probe, self._sender, time.monotonic()):
                self._send(challenge, addr)
        # An unknown version gets no offer of others: that could be larger than the datagram which asked.
        elif data and (data[0] < _LONG_HEADER or data[1:5] in self._versions):
            with contextlib.suppress(_TooSoonError):
                super().datagram_received(data, addr)

    def _accept(self, quic: QuicConnection, **_: Any) -> Connection:
        """Called for the datagram in hand, once its sender has come back with a Retry's token."""
        now = time.monotonic()
        if not (self._handshakes_each.allows(self._sender.network, now) and self._handshakes.allows(now)):
            raise _TooSoonError
        return Connection(quic, self._sender, self.exchange, self._log)


async def serve(identity: Identity, udp: UdpTransport, limits: Limits) -> None:
    """Until the process is told to end. Its users are then told, and need not wait to find out."""
    loop, log, stop = asyncio.get_running_loop(), Log(), asyncio.Event()
    loop.set_exception_handler(lambda _, about: log(f"Dropped a packet: {about.get('exception')!r}"))
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    _, server = await loop.create_datagram_endpoint(lambda: Server(identity, limits, log), sock=udp.socket)
    log(f"Listening on {udp.address} (UDP)")
    try:
        while not stop.is_set():
            await asyncio.sleep(_SIGNAL_SECONDS)
    finally:
        server.close()
        log("Stopped")
