"""From a stranger's first packet to a pair of keys.

    HELLO      a nonce, padded so that no answer is larger
    CHALLENGE  the host's version, and a cookie that only the sender's address can receive
    JOIN       the cookie, and the client's share of a CPace exchange
    ACCEPT     the host's share, and its proof of the password

The host remembers nothing until a JOIN has passed. The client's proof is its first sealed packet.
"""

import hashlib
import hmac
import secrets
import struct
import unicodedata
from enum import IntEnum
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PublicKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from iw4l_cache.errors import Iw4lError
from iw4l_player.net import cpace
from iw4l_player.net.address import Address
from iw4l_player.net.advert import PROTOCOL
from iw4l_player.net.limits import RateLimit, RateLimits
from iw4l_player.net.transport import Peer

MAGIC = b"iw4l"
COOKIE_SECONDS = 10  # A cookie is good for one to two of these.
# A second, and at once. Each JOIN is one guess at the password. A full match may sit behind one router.
JOINS, JOINS_EACH = (20, 60), (2, 24)
_KEY_BYTES, _PROOF_BYTES = 32, 16


class Packet(IntEnum):
    """A datagram's first byte."""

    HELLO = 1
    CHALLENGE = 2
    JOIN = 3
    ACCEPT = 4
    SEALED = 5
    SEARCH = 6
    ADVERT = 7


# HELLO and the first three fields of CHALLENGE are the same in every version, so that any two can tell.
_HELLO = struct.Struct("<B4s8s115x")
_VERSION = struct.Struct("<B8sH")
_CHALLENGE = struct.Struct("<B8sH?16s")
_JOIN = struct.Struct("<B8s16s32s")
_ACCEPT = struct.Struct("<B8s32s16s")


class Keys(NamedTuple):
    sending: bytes
    receiving: bytes


class Admission(NamedTuple):
    """The answer to a JOIN. Only a client that has the password can make a packet with these keys."""

    keys: Keys
    accept: bytes


class Gate:
    """The host's side."""

    def __init__(self, password: str = "") -> None:
        self._cookie_key = secrets.token_bytes(_KEY_BYTES)
        self._joins, self._joins_each = RateLimit(*JOINS), RateLimits(*JOINS_EACH)
        self.set_password(password)

    def set_password(self, password: str) -> None:
        self.password, self._base = password, _base_point(password)

    def challenge(self, hello: bytes, peer: Peer, now: float) -> bytes | None:
        if len(hello) != _HELLO.size or hello[1:5] != MAGIC:
            return None
        nonce = _HELLO.unpack(hello)[2]
        cookie = self._cookie(peer, nonce, now)
        return _CHALLENGE.pack(Packet.CHALLENGE, nonce, PROTOCOL, bool(self.password), cookie)

    def admit(self, join: bytes, peer: Peer, now: float) -> Admission | None:
        if len(join) != _JOIN.size:
            return None
        _, nonce, cookie, their_share = _JOIN.unpack(join)
        cookies = (self._cookie(peer, nonce, then) for then in (now, now - COOKIE_SECONDS))
        if not any(hmac.compare_digest(cookie, good) for good in cookies):
            return None
        sender = peer.network if isinstance(peer, Address) else peer
        if not (self._joins_each.allows(sender, now) and self._joins.allows(now)):
            return None
        party = cpace.Party(self._base)  # A new one each time, so a replayed JOIN never brings old keys back.
        if (secret := party.secret(their_share, (their_share, nonce, party.share, cookie))) is None:
            return None
        return Admission(
            Keys(_derive(secret, b"down"), _derive(secret, b"up")),
            _ACCEPT.pack(Packet.ACCEPT, nonce, party.share, _derive(secret, b"accept", _PROOF_BYTES)),
        )

    def _cookie(self, peer: Peer, nonce: bytes, now: float) -> bytes:
        claim = nonce + f"{int(now // COOKIE_SECONDS)} {peer}".encode()
        return hmac.digest(self._cookie_key, claim, "sha256")[:_PROOF_BYTES]


class Knock:
    """The client's side. `request` is to be sent to `host`, again and again, until `hear` gives keys or raises."""

    def __init__(self, host: Peer, password: str = "") -> None:
        self.host, self._has_password = host, bool(password)
        self._party = cpace.Party(_base_point(password))
        self._nonce, self._cookie = secrets.token_bytes(8), b""
        self.request = _HELLO.pack(Packet.HELLO, MAGIC, self._nonce)

    def hear(self, datagram: bytes, peer: Peer) -> Keys | None:
        if datagram[1:9] != self._nonce:
            return None
        kind, size = datagram[0], len(datagram)
        if not self._cookie and kind == Packet.CHALLENGE and size >= _VERSION.size:
            self._answer(datagram, peer)
        elif self._cookie and kind == Packet.ACCEPT and size == _ACCEPT.size:
            return self._keys(datagram)
        return None

    def _answer(self, challenge: bytes, peer: Peer) -> None:
        version = _VERSION.unpack_from(challenge)[2]
        if version != PROTOCOL:
            raise Iw4lError(
                f"{peer} speaks protocol version {version}, and this iw4l version {PROTOCOL}. "
                f"{'You need' if version > PROTOCOL else 'The host needs'} a newer iw4l."
            )
        if len(challenge) != _CHALLENGE.size:
            return
        *_, locked, self._cookie = _CHALLENGE.unpack(challenge)
        if locked and not self._has_password:
            raise Iw4lError(f"{peer} asks for a password. Give it with --password, or `set password`.")
        if self._has_password and not locked:  # Or anybody could pose as the host by asking for none.
            raise Iw4lError(
                f"{peer} has no password, so it may not be the match that yours is for. "
                'To join it, leave out --password, or `set password ""`.'
            )
        self.host = peer  # A host with several addresses may answer from another one.
        self.request = _JOIN.pack(Packet.JOIN, self._nonce, self._cookie, self._party.share)

    def _keys(self, accept: bytes) -> Keys:
        """The first ACCEPT decides. Waiting for a better one would give a false host more guesses."""
        *_, their_share, proof = _ACCEPT.unpack(accept)
        secret = self._party.secret(their_share, (self._party.share, self._nonce, their_share, self._cookie))
        if secret is None or not hmac.compare_digest(proof, _derive(secret, b"accept", _PROOF_BYTES)):
            raise Iw4lError(f"Wrong password for {self.host}.")
        return Keys(_derive(secret, b"up"), _derive(secret, b"down"))


def _base_point(password: str) -> X25519PublicKey:
    """Keyboards differ in how they compose accents. The hash gives every password one length."""
    typed = unicodedata.normalize("NFKC", password).encode(errors="replace")
    return cpace.base_point(hashlib.sha256(typed).digest(), MAGIC)


def _derive(secret: bytes, purpose: bytes, length: int = _KEY_BYTES) -> bytes:
    return HKDF(SHA256(), length, None, purpose).derive(secret)
