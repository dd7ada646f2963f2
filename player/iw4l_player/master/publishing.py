"""Keeps a host's room on a master's list, and lets in the guests that the master introduces."""

import random
import secrets
from collections.abc import Callable

import msgspec

from iw4l_cache.errors import Iw4lError
from iw4l_player.master.link import Link, WrongMasterError
from iw4l_player.master.messages import TOKEN_BYTES, Introduction, Listed, Offer, cleaned
from iw4l_player.master.punching import Door, Prover, target_of
from iw4l_player.master.relay import HostRelay
from iw4l_player.master.server_file import ServerFile
from iw4l_player.master.signals import read_signal
from iw4l_player.net.address import Address
from iw4l_player.net.advert import MAX_TITLE, Advert
from iw4l_player.net.text import plain
from iw4l_player.net.udp import UdpTransport

RETRY_SECONDS = 1.0, 10.0  # The first pause, and the longest.
_UPDATE_SECONDS = 1.0


class Publisher:
    """`tell` gets a line whenever the room appears or disappears. Without `udp`, every guest is relayed.

    Without a `name` the room takes the advert's, and a number after it if that is taken.
    """

    def __init__(self, server: ServerFile, udp: UdpTransport | None, name: str, tell: Callable[[str], None]) -> None:
        self.server = server
        self.relay = HostRelay()
        self.listed: str | None = None  # The room's name, while it is on the list.
        self.trouble: Iw4lError | None = None  # Why it is not.
        self._udp, self._name, self._exact, self._tell = udp, name, bool(name), tell
        self._claim = secrets.token_bytes(TOKEN_BYTES)
        self._door = Door(udp) if udp else None
        self._link: Link | None = None
        self._prover: Prover | None = None
        self._offered: Advert | None = None
        self._due, self._pause = 0.0, RETRY_SECONDS[0]
        if udp:
            udp.guest = self._hear

    @property
    def connected(self) -> bool:
        return bool(self._link and self._link.ticket)

    def poll(self, advert: Callable[[], Advert | None], now: float) -> None:
        if self._door:
            self._door.poll(now)
        if self._link is None and now >= self._due:
            self._link = self.relay.link = Link(self.server)
            self._prover = Prover(self._link, self._udp) if self._udp else None
        if self._link:
            try:
                self._converse(self._link, now)
                self._offer(self._link, advert, now)
            except Iw4lError as error:
                self._lose(error, now)

    def close(self) -> None:
        if self._link:
            self._link.close()
        if self._udp:
            self._udp.guest = None

    def _converse(self, link: Link, now: float) -> None:
        for reply in link.replies():
            if isinstance(reply, Listed) and not self.listed:
                self.listed = self._name = plain(reply.name, MAX_TITLE)
                self.trouble, self._pause = None, RETRY_SECONDS[0]
                self._tell(f'Room "{self.listed}" is listed on the master at {self.server.address}.')
            elif isinstance(reply, Introduction) and self._door and (guest := target_of(reply, link.address)):
                self._door.expect(reply.token, guest, now)
        if self._prover:
            self._prover.poll(now)

    def _offer(self, link: Link, advert: Callable[[], Advert | None], now: float) -> None:
        # The address comes first, or the first guests would be relayed for no reason.
        if not link.ticket or (self._prover and not self._prover.settled) or now < self._due:
            return
        if current := advert():
            self._due = now + _UPDATE_SECONDS
            current = cleaned(msgspec.structs.replace(current, name=self._name or current.name))
            if current != self._offered:
                link.ask(Offer(current, self._claim, self._exact))
                self._offered = current

    def _lose(self, error: Iw4lError, now: float) -> None:
        is_news = self.listed or (self.trouble and str(error) != str(self.trouble))
        if is_news or not (self.trouble or isinstance(error, WrongMasterError)):
            self._tell(f"{error} The room is not listed, and will be as soon as that is possible.")
        self.trouble, self.listed = error, None
        self._link = self.relay.link = self._prover = self._offered = None
        # At random, so that a master which returns is not met by all its hosts at once.
        self._due = now + self._pause * random.uniform(0.5, 1)
        self._pause = min(self._pause * 1.5, RETRY_SECONDS[1])

    def _hear(self, datagram: bytes, sender: Address) -> None:
        if signal := read_signal(datagram):
            if self._prover:
                self._prover.hear(signal)
            if self._door:
                self._door.hear(signal, sender)
