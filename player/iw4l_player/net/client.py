"""A player's end of the protocol. It owns no socket and reads no clock."""

from collections import deque

from iw4l_cache.errors import DataError, Iw4lError
from iw4l_player.net import messages
from iw4l_player.net.channel import SILENCE_SECONDS, Channel
from iw4l_player.net.clock import Clock
from iw4l_player.net.commands import SEND_TICKS, Command, Sender
from iw4l_player.net.handshake import Knock, Packet
from iw4l_player.net.messages import FROM_HOST, Answer, Kit, Message, Offer, Pings, Ready, Said
from iw4l_player.net.snapshots import Reader, Report
from iw4l_player.net.text import MAX_CHAT, MAX_NAME, MAX_REASON, plain
from iw4l_player.net.transport import Peer, Transport

KNOCK_SECONDS = 5.0
_KNOCK_AGAIN_SECONDS = 0.3
_STALL_SECONDS = 1.0
_KEPT = 256  # Reports, and lines of chat, that nobody has collected.


class NoAnswerError(Iw4lError):
    """There seems to be no host at an address."""


class Feed:
    """The client's side of one match."""

    def __init__(self, match: int) -> None:
        self.reader, self.sender, self.clock = Reader(match), Sender(match), Clock()
        self.reports: deque[Report] = deque(maxlen=_KEPT)
        self.answers: deque[Answer] = deque(maxlen=_KEPT)


class Client:
    def __init__(self, transport: Transport, host: Peer, now: float, password: str = "") -> None:
        self.transport = transport
        self.channel: Channel | None = None  # Once the host has let us in.
        self.offer: Offer | None = None
        self.feed: Feed | None = None  # Once the offered match is loaded.
        self.chat: deque[Said] = deque(maxlen=_KEPT)
        self.pings = Pings({}, {})
        self._knock = Knock(host, password)
        self._knock_at = self._polled_at = now
        self._give_up_at = now + KNOCK_SECONDS
        self._unsent = 0

    @property
    def host(self) -> Peer:
        return self._knock.host

    def poll(self, now: float) -> None:
        """Raises Iw4lError, with a line for the user, when the connection is over."""
        elapsed, self._polled_at, feed = now - self._polled_at, now, self.feed
        if elapsed > _STALL_SECONDS:
            self._give_up_at += elapsed  # That was our delay, not the host's.
        if feed:
            feed.clock.note_frame(elapsed)
        newest = feed and feed.reader.newest
        try:
            for datagram, peer in self.transport.receive():
                self._receive(datagram, peer, now)
        except DataError as error:
            raise Iw4lError(f"The host at {self.host} sent bad data. {error}") from error
        if (channel := self.channel) is None:
            self._knock_again(now)
            return
        if channel.is_dead(now):
            raise Iw4lError(f"Lost the connection: the host has not answered for {SILENCE_SECONDS:g} seconds.")
        if feed and feed.reader.newest != newest:
            feed.clock.sample(feed.reader.newest, now, channel.round_trip, max(channel.loss_in, channel.loss_out))
        if channel.is_due(now):
            self.keep_alive(now)

    def enter(self, offer: Offer, feed: Feed, name: str, kit: Kit) -> None:
        """Ask for a place in a match that is loaded, unless the host has since offered another."""
        if offer is self.offer:
            self.feed = feed
            self.tell(Ready(offer.match, plain(name, MAX_NAME), kit))

    def tell(self, message: Message) -> None:
        if self.channel:
            self.channel.outbox.post(messages.encode(message))

    def send_input(self, tick: int, command: Command, now: float) -> None:
        if self.feed:
            self.feed.sender.add(tick, command)
            self._unsent += 1
            if self._unsent >= SEND_TICKS:
                self.keep_alive(now)

    def keep_alive(self, now: float) -> None:
        feed, self._unsent = self.feed, 0
        if self.channel:
            self._send(self.channel.seal(now, feed.sender.payload(feed.reader.newest) if feed else b""))

    def close(self, now: float) -> None:
        if self.channel:
            self._send(self.channel.farewell(now, b""))
        self.channel = self.feed = None
        self.transport.close()

    def _receive(self, datagram: bytes, peer: Peer, now: float) -> None:
        if self.channel is None:
            request = self._knock.request
            if keys := self._knock.hear(datagram, peer):
                self.channel = Channel(keys, now)
            elif self._knock.request != request:
                self._knock_at, self._give_up_at = now, now + KNOCK_SECONDS
        elif datagram[:1] == bytes([Packet.SEALED]) and (delivery := self.channel.open(datagram, now)):
            if delivery.farewell is not None:
                reason = plain(delivery.farewell.decode(errors="replace"), MAX_REASON)
                raise Iw4lError(reason or "The host has closed the connection.")
            for data in delivery.messages:
                self._note(messages.decode(FROM_HOST, data))
            if delivery.payload and self.feed and (report := self.feed.reader.read(delivery.payload)):
                self.feed.reports.append(report)

    def _note(self, message: Offer | Answer | Said | Pings) -> None:
        if isinstance(message, Offer):
            self.offer, self.feed, self._unsent = message, None, 0
        elif isinstance(message, Pings):
            self.pings = message
        elif isinstance(message, Said):
            speaker, text = plain(message.speaker, MAX_NAME), plain(message.text, MAX_CHAT)
            self.chat.append(Said(speaker, text, message.team_only))
        elif self.feed:
            self.feed.answers.append(Answer(message.number, message.tick, plain(message.refusal, MAX_REASON)))

    def _knock_again(self, now: float) -> None:
        if now > self._give_up_at:
            raise NoAnswerError(f"No host answers at {self.host}. Check the address, and that UDP can reach it.")
        if now >= self._knock_at:
            self._knock_at = now + _KNOCK_AGAIN_SECONDS
            self._send([self._knock.request])

    def _send(self, datagrams: list[bytes]) -> None:
        for datagram in datagrams:
            self.transport.send(datagram, self.host)
