"""Finding hosts on the local network. A search is one burst of broadcasts, and hosts answer it directly."""

import contextlib
import ipaddress
import secrets
import socket
import struct
from collections.abc import Callable

import msgspec

from iw4l_cache.errors import DataError
from iw4l_player.net import messages
from iw4l_player.net.address import EVERYWHERE, Address
from iw4l_player.net.advert import MAX_TITLE, Advert
from iw4l_player.net.handshake import MAGIC, Packet
from iw4l_player.net.limits import RateLimit
from iw4l_player.net.text import plain
from iw4l_player.net.udp import UdpTransport

DISCOVERY_PORT = 28959
MAX_FOUND = 64

_SEARCH = struct.Struct("<B4s8s627x")  # Padded, so that no answer is larger.
# The search's nonce, and a mark that is the same at all of a host's addresses.
_ADVERT = struct.Struct("<B8s8s")
_DECODER = msgspec.msgpack.Decoder(Advert)


class Beacon:
    """Answers searches from the game's own socket, so that an answer comes from the address to join."""

    def __init__(self, game: UdpTransport, advert: Callable[[], Advert | None]) -> None:
        self._ear = UdpTransport(Address(EVERYWHERE, DISCOVERY_PORT), shared=True)
        self._game, self._advert = game, advert
        self._mark, self._answers = secrets.token_bytes(8), RateLimit(20, 60)

    def poll(self, now: float) -> None:
        for datagram, peer in self._ear.receive():
            assert isinstance(peer, Address)
            if len(datagram) != _SEARCH.size or ipaddress.ip_address(peer.host).is_global:
                continue
            kind, magic, nonce = _SEARCH.unpack(datagram)
            if (kind, magic) == (Packet.SEARCH, MAGIC) and self._answers.allows(now):
                advert = self._advert()
                answer = _ADVERT.pack(Packet.ADVERT, nonce, self._mark) + messages.encode(advert)
                if advert and len(answer) <= len(datagram):
                    self._game.send(answer, peer)

    def close(self) -> None:
        self._ear.close()


class Search:
    def __init__(self) -> None:
        self._udp, self._nonce = UdpTransport(Address(EVERYWHERE, 0)), secrets.token_bytes(8)
        self._udp.socket.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        self._found: dict[bytes, tuple[Address, Advert]] = {}

    @property
    def found(self) -> list[tuple[Address, Advert]]:
        return sorted(self._found.values(), key=lambda host: (host[1].name.lower(), host[0]))

    def ask(self) -> None:
        """IPv4's broadcast takes the default route alone; IPv6 reaches every neighbour on every interface."""
        hosts = ["255.255.255.255"]
        with contextlib.suppress(OSError):
            if self._udp.socket.family == socket.AF_INET6:
                hosts += [f"ff02::1%{index}" for index, _ in socket.if_nameindex()]
        for host in hosts:
            self._udp.send(_SEARCH.pack(Packet.SEARCH, MAGIC, self._nonce), Address(host, DISCOVERY_PORT))

    def poll(self) -> None:
        for datagram, peer in self._udp.receive():
            assert isinstance(peer, Address)
            if len(datagram) > _ADVERT.size and datagram[:9] == bytes([Packet.ADVERT]) + self._nonce:
                with contextlib.suppress(DataError):
                    advert = messages.decode(_DECODER, datagram[_ADVERT.size :])
                    self._note(_ADVERT.unpack_from(datagram)[2], peer, advert)

    def close(self) -> None:
        self._udp.close()

    def _note(self, mark: bytes, address: Address, advert: Advert) -> None:
        known = self._found.get(mark)
        if (known[0].is_ipv6 and not address.is_ipv6) if known else len(self._found) < MAX_FOUND:
            texts = {name: plain(getattr(advert, name), MAX_TITLE) for name in ("name", "map", "mode")}
            self._found[mark] = address, msgspec.structs.replace(advert, **texts)
