"""What a master knows and decides: rooms, introductions and the relay. It owns no socket and reads no clock."""

import hmac
import itertools
import secrets
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

import msgspec

from iw4l_cache.errors import Iw4lError, suggestion
from iw4l_cache.names import counted
from iw4l_player.master import messages
from iw4l_player.master.messages import (
    CIRCUIT_BYTES,
    TOKEN_BYTES,
    Browse,
    Closed,
    Introduction,
    Join,
    Listed,
    Message,
    Offer,
    Prove,
    Request,
    Welcome,
    room_key,
)
from iw4l_player.master.signals import Sign, Signal
from iw4l_player.master.terms import Limits
from iw4l_player.net.address import Address
from iw4l_player.net.advert import MAX_TITLE, Advert
from iw4l_player.net.limits import RateLimit
from iw4l_player.net.text import plain
from iw4l_player.net.transport import MAX_DATAGRAM

MAX_GUESTS = 64  # Of one room: those being introduced, and those being relayed.
REQUESTS = 5, 40  # A second, and at once.
LISTING_BYTES = 32_000, 1_000_000
PROBES = 10, 20
CIRCUIT_RATE = 64_000  # Bytes a second, each way: five times what a full match needs.
PACKET_COST = 200  # A smaller packet counts as this many bytes, since it costs as much work as a large one.
_COMPARED_NAMES = 30  # With a mistyped one. Comparing all would let a stranger keep the master busy.


class Line(Protocol):
    """The way to a member."""

    def send(self, data: bytes) -> None: ...

    def relay(self, datagram: bytes) -> None: ...


@dataclass(eq=False)
class Member:
    line: Line
    origin: Address  # Of its QUIC connection.
    ticket: bytes = field(default_factory=lambda: secrets.token_bytes(TOKEN_BYTES))
    probed: Address | None = None  # Where the last probe claimed to come from.
    proven: Address | None = None  # Of its game socket.
    room: "Room | None" = None
    visit: "Visit | None" = None
    requests: RateLimit = field(default_factory=lambda: RateLimit(*REQUESTS))
    listings: RateLimit = field(default_factory=lambda: RateLimit(*LISTING_BYTES))
    probes: RateLimit = field(default_factory=lambda: RateLimit(*PROBES))

    def tell(self, message: Message) -> None:
        self.line.send(messages.encode(message))


@dataclass(eq=False)
class Room:
    host: Member
    advert: Advert
    claim: bytes
    visits: dict[int, "Visit"] = field(default_factory=dict)  # By circuit.


@dataclass(eq=False)
class Visit:
    guest: Member
    room: Room
    circuit: int
    relayed: int = 0  # Bytes.
    up: RateLimit = field(default_factory=lambda: RateLimit(CIRCUIT_RATE, 2 * CIRCUIT_RATE))
    down: RateLimit = field(default_factory=lambda: RateLimit(CIRCUIT_RATE, 2 * CIRCUIT_RATE))


class Exchange:
    """An Iw4lError from `admit` or `obey` is the reason for closing that member's connection."""

    def __init__(self, limits: Limits, log: Callable[[str], None]) -> None:
        self.limits = limits
        self.members: dict[bytes, Member] = {}  # By ticket.
        self.rooms: dict[str, Room] = {}  # By `room_key`.
        self._log = log
        self._networks: Counter[str] = Counter()
        self._listing: bytes | None = None  # Encoded once for all who ask, until a room changes.
        self._relay = RateLimit(limits.relay * 1000, limits.relay * 1000)
        self._secret = secrets.token_bytes(32)

    def admit(self, line: Line, origin: Address) -> Member:
        if len(self.members) >= self.limits.connections:
            raise Iw4lError("The master is full.")
        if self._networks[origin.network] >= self.limits.per_address:
            raise Iw4lError(f"The master takes {counted(self.limits.per_address, 'connection')} from one address.")
        self._networks[origin.network] += 1
        member = Member(line, origin)
        self.members[member.ticket] = member
        member.tell(Welcome(member.ticket))
        return member

    def dismiss(self, member: Member) -> None:
        del self.members[member.ticket]
        network = member.origin.network
        self._networks[network] -= 1
        if not self._networks[network]:
            del self._networks[network]
        if member.visit:
            self._end(member.visit)
        if member.room:
            self._close(member.room)

    def obey(self, member: Member, request: Request, now: float) -> None:
        if not member.requests.allows(now):
            raise Iw4lError(f"The master takes {REQUESTS[0]} requests a second.")
        match request:
            case Browse():
                self._browse(member, now)
            case Offer():
                self._offer(member, request, messages.cleaned(request.advert))
            case Prove(challenge):
                if member.probed and hmac.compare_digest(challenge, self._challenge(member, member.probed)):
                    member.proven = member.probed
            case Join(name):
                self._join(member, name)

    def answer_probe(self, signal: Signal, sender: Address, now: float) -> bytes | None:
        """Anyone can forge a sender, so an address counts only once the answer has come back as a Prove."""
        member = self.members.get(signal.token)
        if signal.sign != Sign.PROBE or member is None or not member.probes.allows(now):
            return None
        member.probed = sender
        return Signal(Sign.CHALLENGE, member.ticket, self._challenge(member, sender)).encode()

    def relay(self, member: Member, datagram: bytes, now: float) -> None:
        """Pass a packet on, between the two ends of its circuit and nowhere else."""
        if not CIRCUIT_BYTES < len(datagram) <= CIRCUIT_BYTES + MAX_DATAGRAM:
            return
        circuit = int.from_bytes(datagram[:CIRCUIT_BYTES])
        if (visit := member.visit) and visit.circuit == circuit:
            receiver, limit = visit.room.host, visit.up
        elif member.room and (visit := member.room.visits.get(circuit)):
            receiver, limit = visit.guest, visit.down
        else:
            return
        cost = max(len(datagram), PACKET_COST)
        if limit.allows(now, cost) and self._relay.allows(now, cost):
            visit.relayed += len(datagram)
            receiver.line.relay(datagram)

    def _browse(self, member: Member, now: float) -> None:
        if self._listing is None:
            self._listing = messages.encode(messages.pack([room.advert for room in self.rooms.values()]))
        if not member.listings.allows(now, len(self._listing)):
            raise Iw4lError("The master was asked for its listing too often.")
        member.line.send(self._listing)

    def _offer(self, member: Member, offer: Offer, advert: Advert) -> None:
        if room := member.room:
            room.advert, self._listing = msgspec.structs.replace(advert, name=room.advert.name), None
            return
        for room in [room for room in self.rooms.values() if hmac.compare_digest(room.claim, offer.claim)]:
            room.host.tell(Closed())
            self._close(room)
        if not advert.name or member.visit:
            raise Iw4lError("A room needs a name, and a connection of its own.")
        if len(self.rooms) >= self.limits.rooms:
            raise Iw4lError(f"The master is full: it holds {counted(self.limits.rooms, 'room')}.")
        if offer.exact and room_key(advert.name) in self.rooms:
            raise Iw4lError(f'The master already has a room called "{advert.name}".')
        name = self._free_name(advert.name)
        member.room = Room(member, msgspec.structs.replace(advert, name=name), offer.claim)
        self.rooms[room_key(name)], self._listing = member.room, None
        member.tell(Listed(name))
        self._log(f"{member.origin} opened room {name!r}")

    def _free_name(self, wanted: str) -> str:
        numbered = (f"{wanted[: MAX_TITLE - 5].rstrip()} {number}" for number in itertools.count(2))
        return next(name for name in itertools.chain([wanted], numbered) if room_key(name) not in self.rooms)

    def _join(self, guest: Member, name: str) -> None:
        room = self.rooms.get(room_key(name))
        if guest.visit or guest.room:
            raise Iw4lError("A connection is for one room.")
        if room is None:
            hint = suggestion(room_key(name), itertools.islice(self.rooms, _COMPARED_NAMES))
            hint = hint if self.rooms else " It has no rooms at all."
            raise Iw4lError(f'The master has no room called "{plain(name, MAX_TITLE)}".{hint}')
        if len(room.visits) >= MAX_GUESTS:
            raise Iw4lError(f'Too many are trying to join "{room.advert.name}".')
        host, token = room.host, secrets.token_bytes(TOKEN_BYTES)
        direct = bool(host.proven and guest.proven)  # Otherwise neither learns where the other is.
        # Random, so that a host does not take a new guest for an old one after the master has restarted.
        while (circuit := secrets.randbits(8 * CIRCUIT_BYTES)) in room.visits:
            pass
        guest.visit = room.visits[circuit] = Visit(guest, room, circuit)
        for member, other in (host, guest), (guest, host):
            address = other.proven if direct else None
            member.tell(Introduction(room.advert.name, circuit, token, address, self.limits.relay > 0))
        self._log(f"{guest.origin} was introduced to room {room.advert.name!r}")

    def _end(self, visit: Visit) -> None:
        visit.guest.visit = None
        del visit.room.visits[visit.circuit]
        if visit.relayed:
            name = visit.room.advert.name
            self._log(f"{visit.guest.origin} left the relay after {visit.relayed:,} bytes with room {name!r}")

    def _close(self, room: Room) -> None:
        for visit in list(room.visits.values()):
            self._end(visit)
            visit.guest.tell(Closed())
        room.host.room = self._listing = None
        del self.rooms[room_key(room.advert.name)]
        self._log(f"{room.host.origin} closed room {room.advert.name!r}")

    def _challenge(self, member: Member, address: Address) -> bytes:
        return hmac.digest(self._secret, member.ticket + str(address).encode(), "sha256")[:TOKEN_BYTES]
