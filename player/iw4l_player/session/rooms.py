"""The session's dealings with a master. QUIC is imported only once one is asked for."""

import time
from collections.abc import Generator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, TypeVar

from iw4l_cache.errors import Iw4lError
from iw4l_cache.places import typed_path
from iw4l_player.console.commands import Waiting
from iw4l_player.net.advert import Advert
from iw4l_player.session.hosting import Hosting
from iw4l_player.session.joining import join
from iw4l_player.session.loading import LoadCancelledError
from iw4l_player.session.match import Companion
from iw4l_player.session.session import Session

if TYPE_CHECKING:
    from iw4l_player.master.publishing import Publisher
    from iw4l_player.master.server_file import ServerFile

Answer = TypeVar("Answer")


class Rooms(Companion):
    def __init__(self, session: Session) -> None:
        self.found: list[Advert] | None = None  # The last listing.
        self.publisher: Publisher | None = None
        self._session = session
        self._hosting = session.companion(Hosting)
        self._errand: object | None = None  # What the user is waiting for. A new one cancels the last.

    def server(self) -> "ServerFile":
        from iw4l_player.master.server_file import read_server_file

        if not self._session.settings.master:
            raise Iw4lError("No master is chosen. Give its .iw4l-server file with --master, or `master FILE`.")
        return read_server_file(typed_path(self._session.settings.master))

    def choose(self, file: str) -> None:
        from iw4l_player.master.server_file import read_server_file

        read_server_file(path := typed_path(file))
        self._session.settings.master, self.found = str(path.resolve()), None
        with suppress(OSError):  # A service may have nowhere to keep settings.
            self._session.profile.save()

    def browse(self) -> Waiting:
        from iw4l_player.master.link import Link
        from iw4l_player.master.visiting import list_rooms

        self.found = None
        with closing(Link(self.server())) as link:
            self.found = yield from self._await(list_rooms(link))

    def join(self, room: str) -> Waiting:
        from iw4l_player.master.visiting import find_way

        session, direct = self._session, not self._session.settings.net_relay
        way = yield from self._await(find_way(self.server(), room, direct=direct))
        yield from join(session, way.transport, way.host, session.settings.password)

    def cancel(self) -> None:
        self._errand, self.real_time = None, False

    def publish(self, name: str) -> Waiting:
        """Waits for the first outcome. Only the wrong master is a failure: any other trouble may pass."""
        from iw4l_player.master.link import WrongMasterError
        from iw4l_player.master.publishing import Publisher

        session, hosting, server = self._session, self._hosting, self.server()
        if hosting.udp is None:
            raise Iw4lError("Only a hosted match can be published. Use `host` first.")
        self.withdraw()
        udp = None if session.settings.net_relay else hosting.udp
        self.publisher = publisher = Publisher(server, udp, name, session.console.print)
        hosting.carry(publisher.relay)
        while self.publisher is publisher and not (publisher.listed or publisher.trouble):
            if publisher.connected and not hosting.advert():
                return  # The room opens with the first match.
            yield
        if isinstance(publisher.trouble, WrongMasterError):
            self.withdraw()
            raise publisher.trouble

    def withdraw(self) -> None:
        if publisher := self.publisher:
            self.publisher = None
            self._hosting.drop(publisher.relay)
            publisher.close()

    def poll(self) -> None:
        if self.publisher and self.publisher.relay.closed:  # Hosting has ended.
            self.withdraw()
        if self.publisher:
            self.publisher.poll(self._hosting.advert, time.monotonic())

    def close(self) -> None:
        self.withdraw()

    def _await(self, steps: Generator[None, None, Answer]) -> Generator[None, None, Answer]:
        self._errand = errand = object()
        self.real_time = True
        try:
            while self._errand is errand:
                yield next(steps)
        except StopIteration as end:
            return end.value
        finally:
            steps.close()
            if self._errand is errand:
                self.cancel()
        raise LoadCancelledError("The request to the master was cancelled.")
