"""Messages that arrive once and in order, carried in packets that do neither.

A packet holds the oldest bytes not yet acknowledged, so the receiver never has a gap to remember.
"""

import struct

from iw4l_cache.errors import DataError

MAX_MESSAGE = 1024
MAX_QUEUED = 32_768
MAX_SLICE = 400
_LENGTH = struct.Struct("<H")
_LAP = 1 << 16  # Positions wrap here.


class Outbox:
    def __init__(self) -> None:
        self.position = 0  # Of the first byte in the queue.
        self._queue = bytearray()
        self._in_flight = 0
        self._repeat_at = 0.0

    @property
    def overflowing(self) -> bool:
        return len(self._queue) > MAX_QUEUED

    @property
    def congested(self) -> bool:
        return len(self._queue) > MAX_QUEUED // 2

    def post(self, message: bytes) -> None:
        assert len(message) <= MAX_MESSAGE
        if not self.overflowing:
            self._queue += _LENGTH.pack(len(message)) + message

    def is_due(self, now: float) -> bool:
        unsent = min(len(self._queue), MAX_SLICE) > self._in_flight
        return unsent or (self._in_flight > 0 and now >= self._repeat_at)

    def take(self, repeat_at: float) -> bytes:
        piece = bytes(self._queue[:MAX_SLICE])
        self._in_flight, self._repeat_at = len(piece), repeat_at
        return piece

    def acknowledge(self, position: int) -> None:
        arrived = (position - self.position) % _LAP
        if 0 < arrived <= self._in_flight:
            self.skip(arrived)

    def skip(self, count: int) -> None:
        """Forget so many of the bytes that are under way."""
        del self._queue[:count]
        self.position, self._in_flight = (self.position + count) % _LAP, self._in_flight - count


class Inbox:
    def __init__(self) -> None:
        self.position = 0  # Of the next byte expected.
        self._partial = bytearray()

    def add(self, position: int, piece: bytes) -> list[bytes]:
        """The messages that a slice completes."""
        fresh = piece[(self.position - position) % _LAP :]
        self.position = (self.position + len(fresh)) % _LAP
        self._partial += fresh
        messages = []
        while len(self._partial) >= _LENGTH.size:
            (length,) = _LENGTH.unpack_from(self._partial)
            if length > MAX_MESSAGE:
                raise DataError(f"A message has {length:,} bytes, and the limit is {MAX_MESSAGE:,}.")
            end = _LENGTH.size + length
            if len(self._partial) < end:
                break
            messages.append(bytes(self._partial[_LENGTH.size : end]))
            del self._partial[:end]
        return messages
