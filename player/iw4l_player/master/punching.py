"""Opening a direct path between two game sockets that routers hide.

Each proves its public address to the master, learns the other's, and sends to it, which makes its own router let
the other in. Nobody can name an address for others to send to: it must be one at which they themselves receive.
"""

import ipaddress
from dataclasses import dataclass

from iw4l_player.master.link import Link
from iw4l_player.master.messages import Introduction, Prove
from iw4l_player.master.signals import Sign, Signal
from iw4l_player.net.address import Address
from iw4l_player.net.limits import RateLimit
from iw4l_player.net.udp import UdpTransport

TRIES = 12  # Of a probe, a knock or a call.
INTERVAL = 0.25
MAX_CALLERS = 32  # That a host knocks for at a time.
_REFRESH_SECONDS = 15  # Routers forget a quiet socket after about twice this.
_ANSWER_SECONDS = 30


class Repeater:
    """Sends one signal a bounded number of times. A stall delays the tries, and uses none up."""

    def __init__(self, udp: UdpTransport, signal: Signal, target: Address) -> None:
        self.signal, self.target = signal, target
        self.left = TRIES
        self._udp, self._due = udp, 0.0

    def goes_on(self, now: float) -> bool:
        if now >= self._due:
            if not self.left:
                return False
            self._udp.send(self.signal.encode(), self.target)
            self.left, self._due = self.left - 1, now + INTERVAL
        return True


class Prover:
    """Keeps the master sure of a game socket's public address."""

    def __init__(self, link: Link, udp: UdpTransport) -> None:
        self.settled = False  # The master has been sent a proof, or does not answer this socket.
        self._link, self._udp = link, udp
        self._probes: Repeater | None = None
        self._due = 0.0

    def poll(self, now: float) -> None:
        if now >= self._due and self._link.ticket and self._link.address:
            self._probes = Repeater(self._udp, Signal(Sign.PROBE, self._link.ticket), self._link.address)
            self._due = now + _REFRESH_SECONDS
        if self._probes and not self._probes.goes_on(now):
            self._probes, self.settled = None, True

    def hear(self, signal: Signal) -> None:
        if self._probes and signal.sign == Sign.CHALLENGE and signal.token == self._link.ticket:
            self._link.ask(Prove(signal.secret))
            self._probes, self.settled = None, True


@dataclass
class _Expected:
    knocks: Repeater
    until: float
    answers: int = 2 * TRIES


class Door:
    """A host's part: it knocks toward each guest that it is told of, and answers that guest's calls."""

    def __init__(self, udp: UdpTransport) -> None:
        self._udp = udp
        self._expected: dict[bytes, _Expected] = {}  # By token.
        self._guests = RateLimit(2, MAX_CALLERS)

    def expect(self, token: bytes, guest: Address, now: float) -> None:
        if self._guests.allows(now):
            knocks = Repeater(self._udp, Signal(Sign.KNOCK, token), guest)
            self._expected[token] = _Expected(knocks, now + _ANSWER_SECONDS)

    def poll(self, now: float) -> None:
        for token, expected in list(self._expected.items()):
            if not expected.knocks.goes_on(now) and now > expected.until:
                del self._expected[token]

    def hear(self, signal: Signal, sender: Address) -> None:
        expected = self._expected.get(signal.token)
        if signal.sign == Sign.CALL and expected and expected.answers:
            expected.answers -= 1
            expected.knocks.left = 0
            self._udp.send(Signal(Sign.ANSWER, signal.token).encode(), sender)


class Caller:
    """A guest's part: it calls until the host answers."""

    def __init__(self, udp: UdpTransport, token: bytes, host: Address) -> None:
        self.reached: Address | None = None
        self._calls = Repeater(udp, Signal(Sign.CALL, token), host)

    def goes_on(self, now: float) -> bool:
        return not self.reached and self._calls.goes_on(now)

    def hear(self, signal: Signal, sender: Address) -> None:
        if signal.token != self._calls.signal.token:
            return
        if signal.sign == Sign.ANSWER:
            self.reached = sender
        elif signal.sign == Sign.KNOCK and sender.host == self._calls.target.host:
            self._calls.target = sender  # Some routers give the host another port for each destination.


def target_of(introduction: Introduction, master: Address | None) -> Address | None:
    """Where to punch. Not even a master may aim us at a group, or from afar at this computer's own services."""
    if not (introduction.address and master):
        return None
    host, port = introduction.address
    try:
        ip = ipaddress.ip_address(host)
    except ValueError:
        return None
    if ip.is_loopback:
        allowed = master.is_loopback
    else:
        allowed = not (ip.is_multicast or ip.is_unspecified or ip.is_reserved or ip.is_link_local or "%" in host)
    return Address(str(ip), port) if allowed and not getattr(ip, "ipv4_mapped", None) else None
