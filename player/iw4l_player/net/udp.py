"""The game's UDP socket."""

import contextlib
import socket
from collections.abc import Callable, Iterator

from iw4l_cache.errors import Iw4lError
from iw4l_player.net.address import EVERYWHERE, Address, from_socket, resolve
from iw4l_player.net.transport import MAX_DATAGRAM, Peer

FIRST_GUEST_BYTE = 0x80
"""The game's datagrams start below this, which leaves the rest to others on the same socket."""
MAX_READS = 512
"""Datagrams read at a time, so that a flood cannot hold the game up."""
_BUFFER_BYTES = 1 << 20


class UdpTransport:
    """A socket that never blocks. Its peers are numeric `Address`es. Any thread may send."""

    def __init__(self, local: Address, *, shared: bool = False) -> None:
        """Several programs can listen to broadcasts on a port that all of them call `shared`."""
        self.guest: Callable[[bytes, Address], None] | None = None
        """Is handed, during `receive`, the datagrams that are not the game's."""
        try:
            self.socket = _bound(local, shared)
        except OSError as error:
            raise Iw4lError(f"Cannot listen on {local}: {error.strerror or error}.") from error
        self._ipv4_only = self.socket.family == socket.AF_INET  # Asking makes an enum each time.
        self.address = Address(local.host, self.socket.getsockname()[1])

    @classmethod
    def toward(cls, remote: Address) -> "UdpTransport":
        """A socket on a free port, from which a numeric address can be reached."""
        if remote.is_loopback:
            return cls(Address("::1" if remote.is_ipv6 else "127.0.0.1", 0))
        return cls(Address(EVERYWHERE, 0))

    def send(self, datagram: bytes, peer: Peer) -> None:
        assert isinstance(peer, Address)
        # A full buffer or a missing route is one more way to lose a datagram.
        with contextlib.suppress(OSError):
            self.socket.sendto(datagram, self._name(peer))

    def receive(self) -> Iterator[tuple[bytes, Peer]]:
        for _ in range(MAX_READS):
            try:
                datagram, name = self.socket.recvfrom(MAX_DATAGRAM + 1)
            except BlockingIOError:
                return
            except OSError:
                continue  # Windows reports here an oversized datagram, or an earlier one refused.
            if not 0 < len(datagram) <= MAX_DATAGRAM:
                continue
            if datagram[0] < FIRST_GUEST_BYTE:
                yield datagram, from_socket(name)
            elif self.guest:
                self.guest(datagram, from_socket(name))

    def close(self) -> None:
        self.socket.close()

    def _name(self, peer: Address) -> tuple[str, int] | tuple[str, int, int, int]:
        if self._ipv4_only:
            return peer
        if not peer.is_ipv6:
            return f"::ffff:{peer.host}", peer.port
        host, _, scope = peer.host.partition("%")
        return host, peer.port, 0, int(scope or 0)


def _bound(local: Address, shared: bool) -> socket.socket:
    both = local.host == EVERYWHERE and socket.has_dualstack_ipv6()
    if local.host != EVERYWHERE:
        local = resolve(local)[0]
    made = socket.socket(socket.AF_INET6 if both or local.is_ipv6 else socket.AF_INET, socket.SOCK_DGRAM)
    try:
        if both:
            made.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        made.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_BYTES)
        if shared:
            made.setsockopt(socket.SOL_SOCKET, getattr(socket, "SO_REUSEPORT", socket.SO_REUSEADDR), 1)
        made.setblocking(False)
        made.bind(local)
    except OSError:
        made.close()
        raise
    return made
