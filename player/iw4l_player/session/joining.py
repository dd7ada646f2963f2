"""Joins a host, and follows it from map to map."""

import time
from collections.abc import Generator
from contextlib import closing
from typing import TYPE_CHECKING

from iw4l_cache.errors import Iw4lError, MissingAssetError
from iw4l_player.console.commands import Waiting
from iw4l_player.net.pulse import Pulse
from iw4l_player.net.text import MAX_CHAT, plain
from iw4l_player.net.transport import Peer, Transport
from iw4l_player.session.chat import Chat
from iw4l_player.session.classes import Classes
from iw4l_player.session.interface import Interface
from iw4l_player.session.loading import Load, LoadCancelledError
from iw4l_player.session.match import Companion, Match
from iw4l_player.session.net_graph import NetGraph
from iw4l_player.session.recorder import Recorder
from iw4l_player.session.referee import Referee
from iw4l_player.session.session import Session
from iw4l_player.sim.world import World

if TYPE_CHECKING:
    from iw4l_player.net.client import Client
    from iw4l_player.net.messages import Offer
    from iw4l_player.session.remote_match import RemoteMatch


class Visit:
    """One connection to a host."""

    def __init__(self, client: "Client") -> None:
        self.client, self.pulse = client, Pulse(client.keep_alive)
        self.match: RemoteMatch | None = None
        self.loading = True
        self.ended: Iw4lError | None = None

    def end(self, why: Iw4lError) -> None:
        if self.ended is None:
            self.ended = why
            with self.pulse as now:
                self.pulse.stop()
                self.client.close(now)


class Joining(Companion):
    def __init__(self, session: Session) -> None:
        self.visit: Visit | None = None
        self._session = session
        self.graph = NetGraph(session)

    def join(self, transport: Transport, peer: Peer, password: str) -> Waiting:
        """If this fails, a local match goes on."""
        from iw4l_player.net.client import Client

        self.leave()
        self.visit = visit = Visit(Client(transport, peer, time.perf_counter(), password))
        self.real_time = True
        yield from self._catch_up(visit)
        self._session.console.print(f"Joined {visit.client.host}")

    def leave(self, why: Iw4lError | None = None) -> None:
        session, visit, self.visit = self._session, self.visit, None
        if visit is None:
            return
        visit.end(why or LoadCancelledError("Joining was cancelled."))
        self.real_time = False
        if visit.match:
            session.companion(Chat).carrier = None
            session.companion(Interface).pings = {}
            if session.match is visit.match:
                session.install(None)

    def poll(self) -> None:
        session, visit = self._session, self.visit
        if visit is None:
            return
        try:
            self._exchange(visit)
        except Iw4lError as error:
            self.leave(error)
            if not visit.loading:  # Or else the load reports it.
                if session.options.headless:
                    raise
                session.console.last_failure = str(error)
                session.console.print(str(error))
            return
        if visit.match and not (visit.match.current or visit.loading or session.load):
            visit.loading = True
            session.console.start(self._catch_up(visit), vital=session.options.headless)

    def prepare(self, world: World) -> None:
        if self.visit:
            from iw4l_player.net.prediction import prepare

            prepare(world)

    def match_began(self, match: Match) -> None:
        if self.visit and not self.visit.loading:
            self.leave()

    def after_tick(self, match: Match) -> None:
        if self.visit and (remote := self.visit.match) and remote is match:
            self.graph.sample(self.visit.client, remote.prediction)
            if remote.current:
                self._session.companion(Referee).invite(remote)

    def match_ended(self, match: Match) -> None:
        self.graph.clear()

    def close(self) -> None:
        if self.visit:
            self.visit.end(LoadCancelledError("The program is ending."))

    def _exchange(self, visit: Visit) -> None:
        session, client = self._session, visit.client
        if visit.match and visit.match.fault:
            raise Iw4lError(f"The host at {client.host} sent bad data. {visit.match.fault}")
        try:
            with visit.pulse as now:
                client.poll(now)
        finally:
            while client.chat:
                said = client.chat.popleft()
                session.companion(Chat).hear(said.speaker, said.text, said.team_only)
        if visit.match:
            session.companion(Interface).pings = client.pings.milliseconds
            session.companion(Recorder).lags = client.pings.lags

    def _catch_up(self, visit: Visit) -> Waiting:
        try:
            with closing(self._load_latest(visit)) as steps:
                for _ in steps:
                    yield
                    if visit.ended:
                        raise visit.ended
        except Iw4lError as error:
            if self.visit is visit:
                self.leave(error)
            raise
        visit.loading = False

    def _load_latest(self, visit: Visit) -> Generator[None, None, None]:
        """The host may change maps again while we load."""
        session, client = self._session, visit.client
        while not (visit.match and visit.match.current):
            if (offer := client.offer) is None:
                yield
                continue
            try:
                yield from self._load(visit, offer)
            except _OvertakenError:
                continue
            except MissingAssetError as error:
                raise Iw4lError(f"The host is playing {offer.map}. {error}") from error
        session.companion(Chat).carrier = lambda text, team_only: _say(visit, text, team_only)

    def _load(self, visit: Visit, offer: "Offer") -> Waiting:
        from iw4l_player.session.remote_match import RemoteMatch

        session = self._session

        def enter(match: Match) -> Waiting:
            assert isinstance(match, RemoteMatch)
            loadout = Classes(session.profile, match.world.arsenal).loadout()
            yield from match.enter(session.settings.name, loadout)
            if not match.current:
                raise _OvertakenError
            visit.match = match

        def begin(world: World) -> Match:
            return RemoteMatch(world, visit.client, visit.pulse, offer)

        return Load(session, offer.map, offer.mode, begin, [self]).run(enter)


class _OvertakenError(Exception):
    """The match that was being loaded is over."""


def join(session: Session, transport: Transport, peer: Peer, password: str = "") -> Waiting:
    """The handshake and the load. The transport is closed when it is no longer needed."""
    return session.companion(Joining).join(transport, peer, password)


def _say(visit: Visit, text: str, team_only: bool) -> None:
    from iw4l_player.net.messages import Say

    with visit.pulse:
        visit.client.tell(Say(plain(text, MAX_CHAT), team_only))
