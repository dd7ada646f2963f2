"""A player's connection to a master. It is polled with the game's frames, and never blocks."""

import socket
import threading
import time
from collections import deque
from collections.abc import Iterator

from aioquic.quic import events
from aioquic.quic.connection import QuicConnection
from aioquic.quic.packet import QuicErrorCode
from aioquic.tls import AlertDescription

from iw4l_cache.errors import DataError, Iw4lError
from iw4l_player.master import messages, wire
from iw4l_player.master.messages import Closed, Goodbye, Reply, Request, Welcome
from iw4l_player.master.server_file import ServerFile
from iw4l_player.master.terms import KEEP_ALIVE_SECONDS, SERVER_NAME, SILENCE_SECONDS
from iw4l_player.net.address import Address, resolving
from iw4l_player.net.text import MAX_REASON, plain
from iw4l_player.net.udp import MAX_READS

_STALL_SECONDS = 0.25  # A longer gap between polls is our own delay, not the master's silence.
_KEPT = 1024  # Replies, and relayed packets, that nobody has collected.
_LARGEST_DATAGRAM = 2048
_CERTIFICATE_ALERTS = AlertDescription.bad_certificate, AlertDescription.certificate_expired


class WrongMasterError(Iw4lError):
    """What answers is not the master that the file promises. Trying again will not help."""


class Link:
    """Once it has a `failure` it stays down. Any thread may use it."""

    def __init__(self, server: ServerFile) -> None:
        self.server = server
        self.address: Address | None = None  # The numeric one in use.
        self.ticket: bytes | None = None  # Once the master has let us in.
        self.failure: Iw4lError | None = None
        self.relayed: deque[bytes] = deque(maxlen=_KEPT)
        self._replies: deque[Reply] = deque(maxlen=_KEPT)
        self._reader = messages.reply_reader()
        self._lock = threading.RLock()
        self._addresses = resolving(server.address)
        self._quic: QuicConnection | None = None
        self._socket: socket.socket | None = None
        self._polled_at = self._pinged_at = time.monotonic()
        self._silence = 0.0

    def replies(self) -> Iterator[Reply]:
        """Polls, and gives what has arrived. Then it raises the failure, if there is one."""
        self.poll()
        while self._replies:
            yield self._replies.popleft()
        if self.failure:
            raise self.failure

    def ready(self) -> Iterator[None]:
        """Yields until the master has let us in."""
        while not self.ticket:
            if self.failure:
                raise self.failure
            yield
            self.poll()

    def ask(self, request: Request) -> None:
        with self._lock:
            if self._quic:
                wire.send_bytes(self._quic, wire.REQUESTS, messages.encode(request))
                self._flush()

    def relay(self, datagram: bytes) -> None:
        with self._lock:
            if time.monotonic() - self._polled_at > _STALL_SECONDS:
                self.poll()  # The game is busy and only keeps itself alive. Unread acknowledgements would stop that.
            if self._quic:
                wire.send_datagram(self._quic, datagram)
                self._flush()

    def poll(self) -> None:
        with self._lock:
            if self.failure:
                return
            try:
                self._advance(time.monotonic())
            except DataError as error:
                self._fail(Iw4lError(f"The master at {self.server.address} sent bad data. {error}"))
            except Iw4lError as error:
                self._fail(error)

    def close(self) -> None:
        with self._lock:
            self._fail(self.failure or Iw4lError("The connection to the master is closed."))

    def _advance(self, now: float) -> None:
        self._silence += min(now - self._polled_at, _STALL_SECONDS)
        self._polled_at = now
        if not (self._quic or (self._addresses.done() and self._dial(now))):
            return
        assert self._quic
        stirred = self._receive(self._quic, now)
        if (timer := self._quic.get_timer()) is not None and now >= timer:
            self._quic.handle_timer(now)
            stirred = True
        if self.ticket and now - self._pinged_at > KEEP_ALIVE_SECONDS:
            self._quic.send_ping(0)
            self._pinged_at, stirred = now, True
        if stirred:
            self._flush()
            while event := self._quic.next_event():
                self._note(event)
        if self._silence > SILENCE_SECONDS and not self._quic.is_closing():
            if self.ticket:
                raise Iw4lError(f"The master at {self.server.address} has stopped answering.")
            self._hang_up()  # The next poll tries its next address.

    def _dial(self, now: float) -> bool:
        untried = self._addresses.result()
        if not untried:
            raise Iw4lError(
                f"No master answers at {self.server.address}. Check that it runs, and that UDP can reach it."
            )
        self.address, self._silence = untried.pop(0), 0.0
        try:
            self._socket = socket.socket(socket.AF_INET6 if self.address.is_ipv6 else socket.AF_INET, socket.SOCK_DGRAM)
            self._socket.setblocking(False)
            self._socket.connect(self.address)
        except OSError:
            self._hang_up()
            return False
        settings = wire.configuration(
            server_name=SERVER_NAME,
            cadata=self.server.pem,
            migrate_to_preferred_address=False,  # The socket is connected, and reaches no other.
        )
        self._quic = QuicConnection(configuration=settings)
        self._quic.connect(self.address, now)
        self._flush()
        return True

    def _receive(self, quic: QuicConnection, now: float) -> bool:
        assert self._socket
        for count in range(MAX_READS):
            try:
                datagram = self._socket.recv(_LARGEST_DATAGRAM)
            except BlockingIOError:
                return count > 0
            except OSError as error:
                self._note_refusal(error)
            else:
                quic.receive_datagram(datagram, self.address, now)
                self._silence = 0.0
        return True

    def _note(self, event: events.QuicEvent) -> None:
        if isinstance(event, events.DatagramFrameReceived):
            self.relayed.append(event.data)
        elif isinstance(event, events.StreamDataReceived):
            for reply in self._reader.feed(event.data):
                if isinstance(reply, Welcome):
                    self.ticket = reply.ticket
                elif isinstance(reply, Closed):
                    raise Iw4lError("The room is no longer on the master.")
                else:
                    self._replies.append(reply)
        elif isinstance(event, events.ConnectionTerminated):
            raise self._explain(event)

    def _explain(self, end: events.ConnectionTerminated) -> Iw4lError:
        master, alert = f"The master at {self.server.address}", end.error_code - QuicErrorCode.CRYPTO_ERROR
        if end.error_code == Goodbye.DONE:
            return Iw4lError(f"{master} has shut down.")
        if end.error_code == Goodbye.REFUSED and end.frame_type is None:
            return Iw4lError(plain(end.reason_phrase, MAX_REASON) or f"{master} has closed the connection.")
        if alert in _CERTIFICATE_ALERTS:
            return WrongMasterError(
                f"{master} was refused: its certificate is not the one in your .iw4l-server file. "
                "Ask whoever runs it for the current file."
            )
        if alert == AlertDescription.no_application_protocol:
            return WrongMasterError(f"{master} runs a version of iw4l that this one cannot talk to.")
        return Iw4lError(f"The connection to the master was lost: {plain(end.reason_phrase, MAX_REASON)}.")

    def _flush(self) -> None:
        assert self._quic
        assert self._socket
        for datagram, _ in self._quic.datagrams_to_send(time.monotonic()):
            try:
                self._socket.send(datagram)
            except OSError as error:
                self._note_refusal(error)

    def _note_refusal(self, error: OSError) -> None:
        """Word that nothing listens can be forged, so it only cuts a first attempt short."""
        if isinstance(error, ConnectionError) and not self.ticket:
            self._silence += SILENCE_SECONDS

    def _fail(self, failure: Iw4lError) -> None:
        self.failure = failure
        self._hang_up()

    def _hang_up(self) -> None:
        if self._quic:
            self._quic.close(Goodbye.DONE)
            self._flush()
        if self._socket:
            self._socket.close()
        self._quic = self._socket = None
