"""The host's end of the protocol. It owns no socket and reads no clock."""

from collections.abc import Callable

from iw4l_cache.errors import DataError, Iw4lError
from iw4l_player.net import messages
from iw4l_player.net.channel import Channel, Delivery
from iw4l_player.net.guest import Guest
from iw4l_player.net.handshake import Gate, Packet
from iw4l_player.net.messages import FROM_CLIENT, Pings, Ready, Request, Said, Say
from iw4l_player.net.table import HostedMatch, Table
from iw4l_player.net.text import MAX_CHAT, MAX_REASON, plain
from iw4l_player.net.transport import Peer, Transport
from iw4l_player.sim.terms import MAX_PLAYERS, NOBODY, Team

LOADING_SECONDS = 300  # A first run compiles, and may do so on a slow machine.
MAX_CALLERS = 256  # Handshakes that await the client's proof. The oldest gives way.
_UPKEEP_SECONDS = 0.02
_PINGS_SECONDS = 2.0


class Host:
    """`hear` is told what the host's own user should see: chat, and who comes and goes."""

    def __init__(self, hear: Callable[[Said], None], password: str = "") -> None:
        self.transports: list[Transport] = []
        self.table: Table | None = None
        self.local = NOBODY  # The player of the host's own user.
        self._hear = hear
        self._guests: dict[tuple[Transport, Peer], Guest] = {}
        self._callers: dict[tuple[Transport, Peer], Guest] = {}
        self._gate = Gate(password)
        self._matches = 0
        self._upkeep_at = self._pings_at = 0.0

    @property
    def guests(self) -> list[Guest]:
        return list(self._guests.values())

    @property
    def pings(self) -> Pings:
        seated = [(guest.seat, guest.channel) for guest in self.guests if guest.seat]
        return Pings(
            {seat.player: min(channel.ping, 9999) for seat, channel in seated},
            {seat.player: seat.inputs.lag for seat, _ in seated},
        )

    def use_password(self, password: str) -> None:
        """Those who are in stay."""
        if password != self._gate.password:
            self._gate.set_password(password)
            self._callers.clear()

    def serve(self, match: HostedMatch | None, now: float, local: int = NOBODY) -> None:
        """Take everybody along to another match, or have them wait for one."""
        self._matches = (self._matches + 1) & 0xFFFF
        self.table, self.local = Table(self._matches, match) if match else None, local
        for guest in self.guests:
            guest.ready, guest.seat, guest.idle_since = None, None, now
            if self.table:
                guest.tell(self.table.offer)

    def poll(self, now: float) -> None:
        for transport in self.transports:
            for datagram, peer in transport.receive():
                self._receive(transport, peer, datagram, now)
        if now >= self._upkeep_at:
            self._upkeep_at = now + _UPKEEP_SECONDS
            self._upkeep(now)

    def before_tick(self, now: float) -> None:
        if self.table:
            for guest in self.guests:
                if guest.ready and not guest.seat:
                    self._seat(self.table, guest, guest.ready, now)
            self.table.before_tick(self.guests)

    def after_tick(self, now: float) -> None:
        if self.table and self.table.writer.follow():
            for guest in self.guests:
                if guest.seat:
                    snapshot = self.table.writer.write(guest.seat.recipient, lossy=guest.channel.loss_out > 0)
                    guest.send(guest.channel.seal(now, snapshot))

    def keep_alive(self, now: float) -> None:
        for guest in self.guests:
            guest.send(guest.channel.seal(now))

    def say(self, player: int, speaker: str, text: str, team_only: bool = False) -> None:
        """To everybody, or to a player's team. Without a speaker it is a notice."""
        team = self._team_of(player) if team_only else Team.NONE
        said = Said(speaker, plain(text, MAX_CHAT), team != Team.NONE)
        if not said.text:
            return
        for guest in self.guests:
            meant = team == Team.NONE or (guest.seat and self._team_of(guest.seat.player) == team)
            # Others' chatter must not cost anybody their seat.
            if meant and not guest.channel.outbox.congested:
                guest.tell(said)
        if team == Team.NONE or self.local == NOBODY or self._team_of(self.local) == team:
            self._hear(said)

    def dismiss(self, guest: Guest, now: float, reason: str, notice: str) -> None:
        """The guest is told the reason, and the others the notice after the guest's name."""
        guest.send(guest.channel.farewell(now, plain(reason, MAX_REASON).encode()))
        del self._guests[guest.transport, guest.peer]
        if self.table and guest.seat:
            self.table.vacate(guest.seat)
        if guest.name and notice:
            self.say(NOBODY, "", f"{guest.name} {notice}")

    def close(self, now: float) -> None:
        for guest in self.guests:
            self.dismiss(guest, now, "The host has ended the match.", "")
        for transport in self.transports:
            transport.close()

    def _receive(self, transport: Transport, peer: Peer, datagram: bytes, now: float) -> None:
        kind = datagram[0] if datagram else 0
        if kind == Packet.SEALED:
            guest = self._guests.get((transport, peer))
            if not (guest and self._open(guest, datagram, now)):
                self._hear_caller(transport, peer, datagram, now)
        elif kind == Packet.HELLO:
            if challenge := self._gate.challenge(datagram, peer, now):
                transport.send(challenge, peer)
        elif kind == Packet.JOIN:
            self._answer_join(transport, peer, datagram, now)

    def _answer_join(self, transport: Transport, peer: Peer, join: bytes, now: float) -> None:
        caller = self._callers.get((transport, peer))
        if caller is None or caller.join != join:
            if (admission := self._gate.admit(join, peer, now)) is None:
                return
            channel = Channel(admission.keys, now, most_parts=1)
            caller = self._callers[transport, peer] = Guest(transport, peer, channel, join, admission.accept, now)
            if len(self._callers) > MAX_CALLERS:
                del self._callers[next(iter(self._callers))]
        transport.send(caller.accept, peer)

    def _hear_caller(self, transport: Transport, peer: Peer, datagram: bytes, now: float) -> None:
        """A packet that opens proves the password. The first says nothing else, for nothing has been offered."""
        caller = self._callers.get((transport, peer))
        try:
            delivery = caller and caller.channel.open(datagram, now)
        except DataError:
            return
        if not (caller and delivery and delivery.farewell is None):
            return
        if earlier := self._guests.get((transport, peer)):
            self.dismiss(earlier, now, "Somebody else has joined from this address.", "lost the connection.")
        if len(self._guests) + (self.local != NOBODY) >= MAX_PLAYERS:  # Bots give up their seats.
            caller.send(caller.channel.farewell(now, f"The match is full: it takes {MAX_PLAYERS} players.".encode()))
            return
        self._guests[transport, peer] = self._callers.pop((transport, peer))
        caller.idle_since = now
        if self.table:
            caller.tell(self.table.offer)

    def _open(self, guest: Guest, datagram: bytes, now: float) -> bool:
        """False if the packet is not the guest's."""
        try:
            if (delivery := guest.channel.open(datagram, now)) is None:
                return False
            self._take(guest, delivery, now)
        except DataError as error:
            self.dismiss(guest, now, f"The host could not follow this game. {error}", "sent bad data.")
        return True

    def _take(self, guest: Guest, delivery: Delivery, now: float) -> None:
        if delivery.farewell is not None:
            self.dismiss(guest, now, "", "left.")
            return
        if not guest.packets.allows(now, 1 + len(delivery.messages)):
            raise DataError("It sends too much.")
        for data in delivery.messages:
            self._obey(guest, messages.decode(FROM_CLIENT, data), now)
        if delivery.payload and guest.seat:
            guest.seat.recipient.acknowledge(guest.seat.inputs.add(delivery.payload))

    def _obey(self, guest: Guest, message: Ready | Request | Say, now: float) -> None:
        if isinstance(message, Say):
            if not guest.chat.allows(now):
                guest.tell(Said("", "You are talking too fast: that was not passed on."))
            elif guest.name:
                self.say(guest.seat.player if guest.seat else NOBODY, guest.name, message.text, message.team_only)
        elif self.table and isinstance(message, Request):
            self.table.ask(guest, message, now)
        elif self.table and isinstance(message, Ready) and message.match == self.table.number:
            guest.ready = message

    def _seat(self, table: Table, guest: Guest, ready: Ready, now: float) -> None:
        newcomer = not guest.name
        try:
            table.seat(guest, ready)
        except Iw4lError as error:
            self.dismiss(guest, now, str(error), "found no place.")
        else:
            if newcomer:
                self.say(NOBODY, "", f"{guest.name} joined.")

    def _upkeep(self, now: float) -> None:
        pings = None
        if now >= self._pings_at:
            pings, self._pings_at = self.pings, now + _PINGS_SECONDS
        for guest in self.guests:
            if guest.channel.is_dead(now) or guest.transport not in self.transports:
                self.dismiss(guest, now, "The host has stopped hearing from you.", "lost the connection.")
            elif guest.seat:
                if pings:
                    guest.tell(pings)  # Messages ride with the snapshots.
            elif self.table and now - guest.idle_since > LOADING_SECONDS:
                self.dismiss(guest, now, "Loading the map took too long.", "could not load the map.")
            elif guest.channel.is_due(now):
                guest.send(guest.channel.seal(now))

    def _team_of(self, player: int) -> int:
        return self.table.match.state.players[player].team if self.table and player != NOBODY else Team.NONE
