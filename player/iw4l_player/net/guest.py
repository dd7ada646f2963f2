"""A connected player as the host sees them, and what they may ask for."""

from collections import deque
from dataclasses import dataclass, field

from iw4l_player.net import messages
from iw4l_player.net.channel import Channel
from iw4l_player.net.commands import JitterBuffer
from iw4l_player.net.limits import RateLimit
from iw4l_player.net.messages import Kit, Message, Ready, Request
from iw4l_player.net.snapshots import Recipient
from iw4l_player.net.transport import Peer, Transport
from iw4l_player.sim.inputs import Verb
from iw4l_player.sim.rules.classes import PERK_SLOTS, PlayerClass, choices, loadout_of
from iw4l_player.sim.state import Loadout
from iw4l_player.sim.terms import Perk
from iw4l_player.sim.weapons.arsenal import BLOCK, Arsenal

FAIR_VERBS = Verb.SPAWN, Verb.CLASS, Verb.RENAME, Verb.KILL
HOST_ONLY = "Cheats and match commands are the host's alone."


@dataclass(eq=False)
class Seat:
    """A guest's place in the present match."""

    player: int
    inputs: JitterBuffer
    recipient: Recipient
    requests: deque[Request] = field(default_factory=deque)
    spawn_request: Request | None = None  # Stands until the rules let the player in.


@dataclass(eq=False)
class Guest:
    transport: Transport
    peer: Peer
    channel: Channel
    join: bytes  # The datagram that they knocked with, and its answer, in case that was lost.
    accept: bytes
    idle_since: float  # When they were last given a match to load.
    name: str = ""  # Until they are first seated.
    ready: Ready | None = None
    seat: Seat | None = None
    packets: RateLimit = field(default_factory=lambda: RateLimit(120, 600))
    orders: RateLimit = field(default_factory=lambda: RateLimit(5, 20))
    chat: RateLimit = field(default_factory=lambda: RateLimit(1, 8))

    def tell(self, message: Message) -> None:
        self.channel.outbox.post(messages.encode(message))

    def send(self, datagrams: list[bytes]) -> None:
        for datagram in datagrams:
            self.transport.send(datagram, self.peer)


def kit_of(loadout: Loadout) -> Kit:
    return loadout.primary, loadout.secondary, loadout.lethal, loadout.tactical, loadout.perks


def fair_loadout(arsenal: Arsenal, kit: Kit) -> Loadout:
    """A kit less whatever the class editor would not offer."""
    *numbers, perks = kit
    known = choices(arsenal)
    slots = known.guns, known.guns, known.lethal, known.tactical
    names = (arsenal.name(number) if number < BLOCK else "" for number in numbers)
    primary, secondary, lethal, tactical = (
        name if name in slot else "" for name, slot in zip(names, slots, strict=True)
    )
    first, second, third = (next((perk for perk in slot if perks & Perk[perk.upper()]), "") for slot in PERK_SLOTS)
    return loadout_of(arsenal, PlayerClass(primary, secondary, lethal, tactical, (first, second, third)))
