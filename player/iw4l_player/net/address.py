"""Network addresses as people type them and as sockets want them."""

import ipaddress
import socket
import string
import threading
from concurrent.futures import Future
from typing import NamedTuple

from iw4l_cache.errors import Iw4lError

DEFAULT_PORT = 28960
EVERYWHERE = ""
"""As the host of an address to listen on: every interface, IPv4 and IPv6."""
_LAST_PORT = 65535


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        if self.host == EVERYWHERE:
            return f"port {self.port}"
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def is_ipv6(self) -> bool:
        return ":" in self.host

    @property
    def network(self) -> str:
        """What counts as one sender: a home has one IPv4 address, but a whole /64 of IPv6."""
        if not self.is_ipv6:
            return self.host
        return str(ipaddress.IPv6Network((self.host.partition("%")[0], 64), strict=False))

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return False


def parse_address(text: str, default_port: int = DEFAULT_PORT) -> Address:
    """Reads HOST, HOST:PORT, an IPv6 address, or [IPV6]:PORT. Port 0 stands for any free one."""
    host = text.strip()
    port = str(default_port)
    if host.startswith("[") and host.endswith("]"):
        host = host[1:-1]
    elif host.count(":") == 1 or (host.startswith("[") and "]:" in host):
        host, _, port = host.rpartition(":")
        host = host.removeprefix("[").removesuffix("]")
    if not _is_host(host) or "/" in port:
        raise Iw4lError(f"{text!r} is not an address. Write it as HOST:PORT or [IPV6]:PORT.")
    return Address(host, _port(port))


def parse_listening(text: str, default_port: int = DEFAULT_PORT) -> Address:
    """Reads [ADDR:]PORT. A port alone means every interface."""
    bare = text.strip().removeprefix(":")
    if bare.lstrip("-").isdigit():
        return Address(EVERYWHERE, _port(bare))
    return parse_address(text, default_port)


def resolve(address: Address) -> list[Address]:
    """The numeric addresses of a host, best first. Looking a name up may take seconds."""
    try:
        found = socket.getaddrinfo(address.host, address.port, type=socket.SOCK_DGRAM)
    except (OSError, UnicodeError) as error:
        raise Iw4lError(f"No computer called {address.host!r} can be found.") from error
    return list(dict.fromkeys(from_socket(entry[4]) for entry in found))


def resolving(address: Address) -> Future[list[Address]]:
    """The same on a thread of its own, which does not keep the process from ending."""
    found: Future[list[Address]] = Future()

    def look_up() -> None:
        try:
            found.set_result(resolve(address))
        except Iw4lError as error:
            found.set_exception(error)

    threading.Thread(target=look_up, name="resolve", daemon=True).start()
    return found


def from_socket(name: tuple[str | int | bytes, ...]) -> Address:
    """A socket's form of an address. IPv4 keeps its usual spelling on an IPv6 socket."""
    host = str(name[0])
    if "." in host:
        host = host.removeprefix("::ffff:")
    elif len(name) > 3 and name[3] and "%" not in host:
        host = f"{host}%{name[3]!s}"
    return Address(host, int(name[1]))


def _is_host(text: str) -> bool:
    if set(text) <= set(string.digits + "."):
        # The system would take a bare port, a missing part or a leading zero for some other computer's address.
        try:
            ipaddress.IPv4Address(text)
        except ValueError:
            return False
    return text.isprintable() and not set(text) & set(" []/")


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 5 and int(text) <= _LAST_PORT):
        raise Iw4lError(f"{text!r} is not a port: ports go up to {_LAST_PORT}.")
    return int(text)
