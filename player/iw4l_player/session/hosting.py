"""Lets others into the session's local matches."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from iw4l_cache import timeline
from iw4l_cache.errors import Iw4lError
from iw4l_player.net.address import EVERYWHERE, Address
from iw4l_player.net.advert import MAX_TITLE, Advert
from iw4l_player.net.pulse import Pulse
from iw4l_player.net.text import plain
from iw4l_player.net.transport import Transport
from iw4l_player.net.udp import UdpTransport
from iw4l_player.session.chat import Chat
from iw4l_player.session.interface import Interface
from iw4l_player.session.match import Companion, LocalMatch, Match
from iw4l_player.session.recorder import Recorder
from iw4l_player.session.referee import Referee
from iw4l_player.session.session import Session
from iw4l_player.sim.terms import MAX_PLAYERS
from iw4l_player.sim.world import World

if TYPE_CHECKING:
    from iw4l_player.net.discovery import Beacon
    from iw4l_player.net.guest import Guest
    from iw4l_player.net.host import Host
    from iw4l_player.net.messages import Said

_FIGURES_TICKS = 30


class Hosting(Companion):
    def __init__(self, session: Session) -> None:
        self.udp: UdpTransport | None = None
        self._session = session
        self._serving: tuple[Host, Pulse] | None = None
        self._beacon: Beacon | None = None
        self._had_match = False
        session.companion(Referee).expects_others.append(lambda: self.udp is not None)

    @property
    def guests(self) -> list["Guest"]:
        return self._serving[0].guests if self._serving else []

    def start(self, address: Address) -> None:
        from iw4l_player.net.discovery import Beacon
        from iw4l_player.net.host import Host

        session = self._session
        if self.udp:
            raise Iw4lError(f"Already hosting on {self.udp.address}. `host off` ends that.")
        if session.match and not isinstance(session.match, LocalMatch):
            raise Iw4lError("Only a match of your own can be hosted. `disconnect` first.")
        self.udp = udp = UdpTransport(address)
        host = Host(self._hear, session.settings.password)
        host.transports.append(udp)
        self._serving, self._had_match = (host, Pulse(host.keep_alive)), False
        self.real_time = self.busy = True
        session.companion(Chat).carrier = partial(self._say, *self._serving)
        if address.host == EVERYWHERE:
            try:
                self._beacon = Beacon(udp, self.advert)
            except Iw4lError as error:
                session.warn(f"Searches of the local network will not find this match. {error}")
        session.console.print(f"Listening on {udp.address}")
        if session.match:
            self.prepare(session.match.world)
            self.match_began(session.match)

    def stop(self) -> None:
        if self._serving:
            host, pulse = self._serving
            with pulse as now:
                pulse.stop()
                host.close(now)
            if self._beacon:
                self._beacon.close()
            self.udp = self._serving = self._beacon = None
            self.real_time = self.busy = False
            self._session.companion(Chat).carrier = None
            self._session.companion(Interface).pings = {}
            self._session.companion(Recorder).lags = {}

    def carry(self, transport: Transport) -> None:
        """Let players arrive through this too. It is closed when hosting ends."""
        assert self._serving
        self._serving[0].transports.append(transport)

    def drop(self, transport: Transport) -> None:
        """Those who came through it lose their connection."""
        if self._serving:
            with suppress(ValueError):
                self._serving[0].transports.remove(transport)

    def advert(self) -> Advert | None:
        match, settings = self._session.match, self._session.settings
        if not (self._serving and isinstance(match, LocalMatch)):
            return None
        scope, bots = match.world.scope, len(match.bots())
        return Advert(
            name=plain(settings.hostname or f"{settings.name}'s match", MAX_TITLE),
            map=f"{scope.game}:{scope.map_name}",
            mode=match.world.mode.name,
            players=len(self.guests) + (match.player is not None),
            bots=bots,
            capacity=MAX_PLAYERS,
            locked=bool(settings.password),
        )

    def kick(self, guest: "Guest", reason: str) -> None:
        assert self._serving
        host, pulse = self._serving
        with pulse as now:
            host.dismiss(guest, now, f"Kicked by the host{': ' if reason else '.'}{reason}", "was kicked.")

    def poll(self) -> None:
        if self._serving is None:
            return
        session, (host, pulse) = self._session, self._serving
        if self._had_match and not (session.match or session.load or session.options.dedicated):
            self.stop()
            return
        with pulse as now:
            host.use_password(session.settings.password)
            host.poll(now)
        if self._beacon:
            self._beacon.poll(now)

    def prepare(self, world: World) -> None:
        if self._serving:
            from iw4l_player.net.table import prepare

            prepare(world)

    def match_began(self, match: Match) -> None:
        if not isinstance(match, LocalMatch):
            self.stop()
        elif self._serving:
            host, pulse = self._serving
            self._had_match = True
            with pulse as now:
                host.serve(match, now, match.local)
            self._session.console.print(f"Hosting {match.world.mode.title} on {match.world.scope.map_name}")

    def before_tick(self, match: Match) -> None:
        if self._serving:
            host, pulse = self._serving
            with pulse as now:
                host.before_tick(now)

    def after_tick(self, match: Match) -> None:
        if self._serving is None:
            return
        host, pulse = self._serving
        with pulse as now, timeline.span("snapshots"):
            host.after_tick(now)
        if match.state.tick % _FIGURES_TICKS == 0:
            pings = host.pings
            self._session.companion(Interface).pings = pings.milliseconds
            self._session.companion(Recorder).lags = pings.lags
            timeline.counter("guests", count=len(host.guests), worst_ping=max(pings.milliseconds.values(), default=0))

    def match_ended(self, match: Match) -> None:
        if self._serving:
            host, pulse = self._serving
            with pulse as now:
                host.serve(None, now)

    def close(self) -> None:
        self.stop()

    def _say(self, host: "Host", pulse: Pulse, text: str, team_only: bool) -> None:
        name = "Host" if self._session.options.dedicated else self._session.settings.name
        with pulse:
            host.say(host.local, name, text, team_only)

    def _hear(self, said: "Said") -> None:
        self._session.companion(Chat).hear(said.speaker, said.text, said.team_only)
