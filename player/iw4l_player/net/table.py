"""One match on a host: guests' inputs and requests go in before each tick, and snapshots come out after."""

from typing import Any, Protocol

from iw4l_player.net.commands import JitterBuffer
from iw4l_player.net.guest import FAIR_VERBS, HOST_ONLY, Guest, Seat, fair_loadout
from iw4l_player.net.messages import Answer, Offer, Ready, Request
from iw4l_player.net.snapshots import Writer, warm_up
from iw4l_player.net.text import MAX_NAME, plain
from iw4l_player.sim.inputs import Button, Inputs, Verb, add_order
from iw4l_player.sim.rules.classes import choices
from iw4l_player.sim.state import State
from iw4l_player.sim.terms import NAME_BYTES, Status
from iw4l_player.sim.world import World

MAX_REQUESTS = 16  # Waiting, of one guest.


class HostedMatch(Protocol):
    world: World
    state: State
    inputs: Inputs

    def join(self, **fields: Any) -> int:
        """Seat a player at the next tick, or raise Iw4lError."""


class Table:
    def __init__(self, number: int, match: HostedMatch) -> None:
        world, scope = match.world, match.world.scope
        self.number, self.match = number, match
        self.offer = Offer(number, f"{scope.game}:{scope.map_name}", world.mode.name, world.digests)
        self.writer = Writer(number, match.state)
        self._commands = match.inputs.players.rows

    def seat(self, guest: Guest, ready: Ready) -> None:
        match, guest.name = self.match, _name(ready.name)
        player = match.join(name=guest.name, loadout=fair_loadout(match.world.arsenal, ready.kit))
        guest.seat = Seat(player, JitterBuffer(self.number, match.state.tick), self.writer.recipient(player))

    def vacate(self, seat: Seat) -> None:
        add_order(self.match.inputs, Verb.LEAVE, seat.player)

    def ask(self, guest: Guest, request: Request, now: float) -> None:
        if guest.seat is None or request.match != self.number:
            return
        if request.verb not in FAIR_VERBS:
            guest.tell(Answer(request.number, 0, HOST_ONLY))
        elif len(guest.seat.requests) == MAX_REQUESTS or not guest.orders.allows(now):
            guest.tell(Answer(request.number, 0, "That is too many commands at once for the host."))
        else:
            guest.seat.requests.append(request)

    def before_tick(self, guests: list[Guest]) -> None:
        tick = self.match.state.tick + 1
        for guest in guests:
            if seat := guest.seat:
                self._commands[seat.player] = seat.inputs.take(tick)
                if seat.requests:
                    self._grant(guest, seat, seat.requests.popleft(), tick)
                if seat.spawn_request:
                    self._let_in(guest, seat, seat.spawn_request, tick)

    def _grant(self, guest: Guest, seat: Seat, request: Request, tick: int) -> None:
        match, answered = self.match, request
        if request.verb == Verb.SPAWN:
            answered, seat.spawn_request = seat.spawn_request or request, request
            if answered is request:
                return
        elif request.verb == Verb.CLASS:
            add_order(match.inputs, Verb.CLASS, seat.player, loadout=fair_loadout(match.world.arsenal, request.kit))
        elif request.verb == Verb.RENAME:
            guest.name = _name(request.name)
            add_order(match.inputs, Verb.RENAME, seat.player, guest.name)
        else:
            add_order(match.inputs, Verb.KILL, seat.player)
        guest.tell(Answer(answered.number, tick))

    def _let_in(self, guest: Guest, seat: Seat, request: Request, tick: int) -> None:
        """The order to spawn overrides the rules, so a guest has the button pressed for them instead."""
        if self.match.state.players[seat.player].status == Status.ALIVE:
            seat.spawn_request = None
            guest.tell(Answer(request.number, tick - 1))
        else:
            self._commands["buttons"][seat.player] |= int(Button.USE)


def prepare(world: World) -> None:
    """Do ahead of a match what would otherwise stall it."""
    _ = world.digests, choices(world.arsenal)
    warm_up()


def _name(wanted: str) -> str:
    """As much as the state holds, so that chat, `status` and `kick` agree."""
    return plain(wanted, MAX_NAME).encode()[:NAME_BYTES].decode(errors="ignore").rstrip() or "Player"
