"""The figures that a master and its users agree on, and those that its operator chooses."""

import re
from dataclasses import dataclass

from iw4l_cache.errors import Iw4lError
from iw4l_player.net.address import Address, parse_address

DEFAULT_PORT = 28950
ALPN = "iw4l-master/1"
"""Changes with any change to the messages that an older peer would not understand."""
SERVER_NAME = "master.iw4l.invalid"
"""In every certificate. The pin is the certificate itself, so a master can move and keep it."""

KEEP_ALIVE_SECONDS = 2.0
SILENCE_SECONDS = 6.0
"""A player gives the master up after this. It is less than a match waits, so that the right one is blamed."""
EXPIRY_SECONDS = 15.0
"""A master gives a player up after this, and takes its room off the list."""

MAX_ROOMS = 2000


@dataclass(frozen=True)
class Limits:
    rooms: int = 1000
    per_address: int = 32  # Connections from one IPv4 address, or from one IPv6 /64.
    relay: int = 2000  # Kilobytes a second, of all relayed matches together.

    @property
    def connections(self) -> int:
        return self.rooms + 1000


def master_address(text: str) -> Address:
    address = parse_address(text, DEFAULT_PORT)
    if address.port == 0 or address.host in ("0.0.0.0", "::") or not re.fullmatch(r"[\w.:%-]+", address.host):
        raise Iw4lError(f"Players cannot reach {address}. Give the master's own name or address, and a port.")
    return address
