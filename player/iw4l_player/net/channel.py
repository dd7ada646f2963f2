"""One end of a connection: sealed packets that carry a payload at most once, and messages exactly once."""

import struct
from collections import deque
from statistics import median_low
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from iw4l_cache.errors import DataError
from iw4l_player.net.handshake import Keys, Packet
from iw4l_player.net.stream import MAX_SLICE, Inbox, Outbox
from iw4l_player.net.transport import MAX_DATAGRAM

SILENCE_SECONDS = 8.0  # After so long without a packet, the other end is gone.
IDLE_SECONDS = 0.25  # With nothing to say, a packet goes out this often.
MAX_PARTS = 15

_CLEAR = struct.Struct("<BI")  # Packet.SEALED and the packet's number, which is also its nonce.
# The newest packet seen and the milliseconds since; percent lost; part << 4 | parts, or _FAREWELL;
# the stream's position as received; and as sent, with the length of the slice that follows.
_HEADER = struct.Struct("<HHBBHHH")
_TAG_BYTES = 16
_ROOM = MAX_DATAGRAM - _CLEAR.size - _HEADER.size - _TAG_BYTES
MAX_PAYLOAD = MAX_PARTS * _ROOM

_FAREWELL = 0xF0
_FAREWELL_COPIES = 3
_LAST_SLICES = 8
_WINDOW = 64  # A packet this far behind the newest is taken for a replay.
_TIMED = 256  # Packets whose time of sending is kept.
_LAST_NUMBER = 2**32 - 1024
_SHORT = 0xFFFF
_REPEAT_SECONDS = 0.1


class Delivery(NamedTuple):
    messages: list[bytes]
    payload: bytes  # Empty if there is none, or none whole yet.
    farewell: bytes | None = None  # The other end has left, for this reason.


class Channel:
    def __init__(self, keys: Keys, now: float, most_parts: int = MAX_PARTS) -> None:
        self.outbox = Outbox()
        self.heard_at = now
        self.round_trip = 0.0  # The latest measure, in seconds.
        self.loss_out = 0.0  # The share of our packets that the other end says it misses.
        self.bytes_in = self.bytes_out = 0
        self._sealer, self._opener = ChaCha20Poly1305(keys.sending), ChaCha20Poly1305(keys.receiving)
        self._inbox = Inbox()
        self._number = 0  # Of the last packet sent.
        self._sent_at = [now] * _TIMED
        self._owes_word = True
        self._newest, self._newest_at = 0, now
        self._seen = (1 << _WINDOW) - 1  # Bit N stands for the packet N before the newest.
        self._round_trips: deque[float] = deque(maxlen=15)
        self._most_parts = most_parts
        self._whole, self._parts = 0, dict[int, bytes]()  # A payload's first packet, and what has come of it.

    @property
    def ping(self) -> int:
        """Milliseconds there and back."""
        return round(1000 * median_low(self._round_trips or [0]))

    @property
    def loss_in(self) -> float:
        # The newest few are left out: those missing there may only be late.
        return 1 - (self._seen >> 4).bit_count() / (_WINDOW - 4)

    def is_dead(self, now: float) -> bool:
        return now - self.heard_at > SILENCE_SECONDS or self.outbox.overflowing or self._number > _LAST_NUMBER

    def is_due(self, now: float) -> bool:
        """Whether a packet should go out even without a payload."""
        idle = now - self._sent_at[self._number % _TIMED]
        return idle >= IDLE_SECONDS or self._owes_word or self.outbox.is_due(now)

    def seal(self, now: float, payload: bytes = b"") -> list[bytes]:
        """The datagrams for a payload and for whatever messages are due."""
        assert len(payload) <= MAX_PAYLOAD
        piece = self.outbox.take(now + _REPEAT_SECONDS) if self.outbox.is_due(now) else b""
        if len(piece) + len(payload) <= _ROOM:
            return [self._packet(now, 1, piece, payload)]
        datagrams = [self._packet(now, 1, piece, b"")] if piece else []
        starts = range(0, len(payload), _ROOM)
        for part, start in enumerate(starts):
            datagrams.append(self._packet(now, part << 4 | len(starts), b"", payload[start : start + _ROOM]))
        return datagrams

    def farewell(self, now: float, reason: bytes) -> list[bytes]:
        """The messages that are left go first, as after `say bye; quit`, though nobody stays to repeat them."""
        datagrams: list[bytes] = []
        while len(datagrams) < _LAST_SLICES and (piece := self.outbox.take(now)):
            datagrams.append(self._packet(now, 1, piece, b""))
            self.outbox.skip(len(piece))
        return datagrams + [self._packet(now, _FAREWELL, b"", reason[:_ROOM]) for _ in range(_FAREWELL_COPIES)]

    def open(self, datagram: bytes, now: float) -> Delivery | None:
        """None for a forgery or a replay. DataError means that the other end itself breaks the protocol."""
        if len(datagram) < _CLEAR.size + _TAG_BYTES:
            return None
        number = _CLEAR.unpack_from(datagram)[1]
        age = self._newest - number
        if age >= _WINDOW or (age >= 0 and self._seen >> age & 1):
            return None
        try:
            body = self._opener.decrypt(_nonce(number), datagram[_CLEAR.size :], datagram[: _CLEAR.size])
        except InvalidTag:
            return None
        if len(body) < _HEADER.size:
            raise DataError("A packet is cut short.")
        self.heard_at = now
        self.bytes_in += len(datagram)
        echo, held, loss, parts, received, position, length = _HEADER.unpack_from(body)
        if age < 0:
            self._seen = (self._seen << min(-age, _WINDOW) | 1) & (1 << _WINDOW) - 1
            self._newest, self._newest_at, self.loss_out = number, now, min(loss / 100, 1)
            self._time(echo, held, now)
        else:
            self._seen |= 1 << age
        end = _HEADER.size + length
        if length > MAX_SLICE or end > len(body):
            raise DataError("A packet claims more than it holds.")
        if parts == _FAREWELL:
            return Delivery([], b"", body[end:])
        self.outbox.acknowledge(received)
        self._owes_word |= length > 0
        messages = self._inbox.add(position, body[_HEADER.size : end]) if length else []
        return Delivery(messages, body[end:] if parts == 1 else self._assemble(number, parts, body[end:]))

    def _packet(self, now: float, parts: int, piece: bytes, payload: bytes) -> bytes:
        self._number += 1
        self._sent_at[self._number % _TIMED], self._owes_word = now, False
        held = min(max(round(1000 * (now - self._newest_at)), 0), _SHORT)
        header = _HEADER.pack(
            self._newest & _SHORT, held, round(100 * self.loss_in), parts,
            self._inbox.position, self.outbox.position, len(piece),
        )  # fmt: skip
        clear = _CLEAR.pack(Packet.SEALED, self._number)
        datagram = clear + self._sealer.encrypt(_nonce(self._number), header + piece + payload, clear)
        self.bytes_out += len(datagram)
        return datagram

    def _time(self, echo: int, held: int, now: float) -> None:
        age = (self._number - echo) & _SHORT
        if age < min(_TIMED, self._number):
            self.round_trip = max(now - self._sent_at[echo % _TIMED] - held / 1000, 0)
            self._round_trips.append(self.round_trip)

    def _assemble(self, number: int, parts: int, piece: bytes) -> bytes:
        """Only the newest payload is pieced together, since a newer one makes the others worthless."""
        part, count = divmod(parts, 16)
        if not part < count <= self._most_parts:
            raise DataError(f"A payload is in {count} parts, and the limit is {self._most_parts}.")
        if number - part > self._whole:
            self._whole, self._parts = number - part, {}
        if number - part == self._whole:
            self._parts[part] = piece
            if all(index in self._parts for index in range(count)):
                return b"".join(self._parts.pop(index) for index in range(count))
        return b""


def _nonce(number: int) -> bytes:
    return number.to_bytes(12, "little")
