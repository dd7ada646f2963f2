"""Hosting and joining."""

from concurrent.futures import wait
from typing import TYPE_CHECKING

from iw4l_cache.errors import Iw4lError, suggestion
from iw4l_player.console.commands import Commands, Waiting
from iw4l_player.net.address import DEFAULT_PORT, Address, parse_address, parse_listening, resolving
from iw4l_player.net.udp import UdpTransport
from iw4l_player.session.hosting import Hosting
from iw4l_player.session.interface import Interface
from iw4l_player.session.joining import Joining, join
from iw4l_player.session.nearby import Nearby
from iw4l_player.session.session import Session
from iw4l_player.sim.state import name_of
from iw4l_player.sim.terms import Status

if TYPE_CHECKING:
    from iw4l_player.net.guest import Guest

commands = Commands()

_LOOKUP_SECONDS = 0.005  # Of a frame.


@commands.add("host", "[[ADDR:]PORT|off]")
def host(session: Session, address: str = str(DEFAULT_PORT)) -> None:
    """Let others join this match and the next ones, or stop."""
    hosting = session.companion(Hosting)
    if address.lower() == "off":
        hosting.stop()
    else:
        hosting.start(parse_listening(address))


@commands.add("connect", "ADDR[:PORT]")
def connect(session: Session, address: str) -> Waiting:
    """Join a host, with the setting `password` if it asks for one."""
    from iw4l_player.net.client import NoAnswerError

    typed = parse_address(address)
    if not typed.port:
        raise Iw4lError("Port 0 cannot be joined. The host says which port it listens on.")
    lookup = resolving(typed)
    while not wait([lookup], _LOOKUP_SECONDS).done:
        yield
    # A name is tried once for IPv4 and once for IPv6, since a host may listen on either.
    families = {found.is_ipv6: found for found in reversed(lookup.result())}
    *firsts, last = (families[family] for family in sorted(families))
    for first in firsts:
        try:
            return (yield from join(session, UdpTransport.toward(first), first, session.settings.password))
        except NoAnswerError:
            continue
    yield from join(session, UdpTransport.toward(last), last, session.settings.password)


@commands.add("servers")
def servers(session: Session) -> Waiting:
    """Search the local network for matches."""
    nearby = session.companion(Nearby)
    yield from nearby.search()
    lines = [f"{address}  {advert.summary}  {advert.name}" for address, advert in nearby.found or ()]
    session.console.print("\n".join(lines) or "No match was found on the local network.")


@commands.add("status")
def status(session: Session) -> None:
    """List the players, with their pings."""
    match, hosting, joining = session.require_match(), session.companion(Hosting), session.companion(Joining)
    title = f"{match.world.scope.map_name}, {match.world.mode.title}"
    if hosting.udp:
        title += f", hosted on {hosting.udp.address}"
    elif joining.visit:
        title += f", at {joining.visit.client.host}"
    lines = [title, *(f"{name}: {figure}" for name, figure in joining.graph.figures)]
    lines.append(f"id  score  ping  {'address':<22} name")
    pings = session.companion(Interface).pings
    addresses = {guest.seat.player: str(guest.peer) for guest in hosting.guests if guest.seat}
    for player in match.state.players:
        if player.status != Status.ABSENT:
            where = "you" if player.id == match.local else "bot" if player.bot else addresses.get(player.id, "")
            ping = pings.get(player.id, "-")
            lines.append(f"{player.id:>2}  {player.score:>5}  {ping:>4}  {where:<22} {name_of(player)}")
    lines += [f"{'loading':>15}  {guest.peer!s:<22} {guest.name}" for guest in hosting.guests if not guest.seat]
    session.console.print("\n".join(lines))


@commands.add("kick", "ID|NAME|ADDR [REASON]")
def kick(session: Session, who: str, *reason: str) -> Waiting:
    """Send a player away. Change `password` to keep them out."""
    hosting = session.companion(Hosting)
    if hosting.udp is None:
        raise Iw4lError("Only the host can kick.")
    guests = hosting.guests
    found = [guest for guest in guests if who in _handles(guest)]
    found = found or [guest for guest in guests if guest.name.lower() == who.lower()]
    if len(found) > 1:
        raise Iw4lError(f"'{who}' fits several players. Give the id that `status` lists.")
    if not found:
        advice = suggestion(who, [guest.name for guest in guests]) or " `status` lists those who have."
        raise Iw4lError(f"Nobody called '{who}' has joined.{advice}")
    hosting.kick(found[0], " ".join(reason))
    yield from session.next_tick()


def _handles(guest: "Guest") -> list[str]:
    """What `status` shows, which the player cannot choose: the id, and the address with or without its port."""
    handles = [str(guest.peer), str(guest.seat.player)] if guest.seat else [str(guest.peer)]
    return [*handles, guest.peer.host] if isinstance(guest.peer, Address) else handles
