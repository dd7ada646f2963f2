"""CPace (draft-irtf-cfrg-cpace) with X25519 and SHA-512: a key exchange that works only with the same password.

It is Diffie-Hellman from a base point that the password chooses. So no message helps anybody to test guesses
afterwards: whoever takes part gets one guess, and whoever listens none.
"""

import hashlib

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

_SUITE = b"CPace255"
_PRIME, _CURVE_A = 2**255 - 19, 486662
_POINT_BYTES, _HASH_BLOCK = 32, 128


def base_point(password: bytes, channel: bytes, session: bytes = b"") -> X25519PublicKey:
    """This does not take constant time, so nothing that a stranger sends may cause or enter it."""
    padding = bytes(max(_HASH_BLOCK - 1 - len(_framed(_SUITE, password)), 0))
    digest = hashlib.sha512(_framed(_SUITE, password, padding, channel, session)).digest()
    element = int.from_bytes(digest[:_POINT_BYTES], "little") % 2**255
    return X25519PublicKey.from_public_bytes(_elligator2(element).to_bytes(_POINT_BYTES, "little"))


class Party:
    """One side of one exchange. It sends `share`."""

    def __init__(self, base: X25519PublicKey, private: X25519PrivateKey | None = None) -> None:
        self._private = private or X25519PrivateKey.generate()
        self.share = self._private.exchange(base)

    def secret(self, their_share: bytes, transcript: tuple[bytes, ...], session: bytes = b"") -> bytes | None:
        """The transcript is the first share and the data bound to it, then the second and its data."""
        try:
            point = self._private.exchange(X25519PublicKey.from_public_bytes(their_share))
        except ValueError:
            return None  # A share of low order, which would make the secret known to all.
        return hashlib.sha512(_framed(_SUITE + b"_ISK", session, point, *transcript)).digest()


def _elligator2(element: int) -> int:
    """Of these two coordinates exactly one lies on the curve."""
    first = -_CURVE_A * pow(1 + 2 * element**2, -1, _PRIME) % _PRIME
    on_curve = pow(first**3 + _CURVE_A * first**2 + first, (_PRIME - 1) // 2, _PRIME) <= 1
    return first if on_curve else (-first - _CURVE_A) % _PRIME


def _framed(*parts: bytes) -> bytes:
    assert all(len(part) < 0x80 for part in parts)  # A longer one's length would take two bytes.
    return b"".join(bytes([len(part)]) + part for part in parts)
