"""A player's inputs on their way to the host. Each names the tick that it is for, so none can hurry time."""

import struct
from collections import deque

from iw4l_cache.errors import DataError
from iw4l_player.sim.inputs import Button

SEND_TICKS = 2
REPEATED = 6  # Inputs in a packet: each is sent three times.
MAX_LEAD = 64  # Ticks ahead of the host that an input may be.

Command = tuple[int, int, int, int, int, int, int]  # The fields of an Input.
IDLE: Command = 0, 0, 0, 0, 0, 0xFF, 0

# The match, the newest snapshot read, the tick of the last input, and a bit for each input that has keys of
# its own, under a leading 1. The others have those of the input before.
_HEADER = struct.Struct("<HIIB")
# Buttons, forward, right, view resets, and how many ticks back its player saw.
_KEYS = struct.Struct("<HbbBB")
_ANGLES = struct.Struct("<hh")
_BUTTONS = sum(Button)


class Sender:
    def __init__(self, match: int) -> None:
        self._match, self._tick = match, 0
        self._recent: deque[tuple[bytes, bytes]] = deque(maxlen=REPEATED)

    def add(self, tick: int, command: Command) -> None:
        if tick != self._tick + 1:
            self._recent.clear()
        self._tick, (buttons, forward, right, yaw, pitch, view_resets, seen_tick) = tick, command
        keys = _KEYS.pack(buttons, forward, right, view_resets, min(max(tick - seen_tick, 0), 0xFF))
        self._recent.append((keys, _ANGLES.pack(yaw, pitch)))

    def payload(self, snapshot: int) -> bytes:
        body, changes, last = b"", 1, b""
        for keys, angles in self._recent:
            body += angles if keys == last else keys + angles
            changes, last = changes << 1 | (keys != last), keys
        return _HEADER.pack(self._match, snapshot, self._tick, changes) + body


class JitterBuffer:
    """Gives one input a tick. If its own has not come, the one before is held."""

    def __init__(self, match: int, tick: int) -> None:
        self._match = match
        self._taken = self._newest = tick
        self._waiting: dict[int, Command] = {}
        self._last = IDLE
        self._late_buttons = 0
        self.lag = 0  # How many ticks in the past the player last saw the others.

    def add(self, payload: bytes) -> int:
        """Returns the snapshot that the payload acknowledges, or 0."""
        match, snapshot, last, changes = _HEADER.unpack_from(payload.ljust(_HEADER.size, b"\0"))
        count = changes.bit_length() - 1
        size = _HEADER.size + count * _ANGLES.size + (changes.bit_count() - 1) * _KEYS.size
        if not 0 <= count <= REPEATED or len(payload) != size:
            raise DataError("Inputs cannot be read.")
        if match != self._match:
            return 0
        keys, place = (0, 0, 0, 0, 0), _HEADER.size
        for tick in range(last - count + 1, min(last, self._taken + MAX_LEAD) + 1):
            if changes >> last - tick & 1:
                keys, place = _KEYS.unpack_from(payload, place), place + _KEYS.size
            if tick not in self._waiting and (tick > self._taken or tick > self._newest):
                self._keep(tick, keys, _ANGLES.unpack_from(payload, place))
            place += _ANGLES.size
        return snapshot

    def take(self, tick: int) -> Command:
        self._taken = tick
        if (command := self._waiting.pop(tick, None)) is None:
            command = (*self._last[:-1], self._last[-1] + 1) if tick - self._newest < MAX_LEAD else IDLE
        self._last, late, self._late_buttons = command, self._late_buttons, 0
        return (command[0] | late, *command[1:]) if late else command

    def _keep(self, tick: int, keys: tuple[int, ...], angles: tuple[int, ...]) -> None:
        (buttons, forward, right, view_resets, self.lag), (yaw, pitch) = keys, angles
        command = buttons & _BUTTONS, forward, right, yaw, pitch, view_resets, max(tick - self.lag, 0)
        if tick > self._taken:
            self._waiting[tick] = command
        else:
            # Too late for its tick, but a tap of a button still counts, and it is the best input to hold.
            self._late_buttons |= command[0] & ~self._last[0]
            self._last = command
        self._newest = max(self._newest, tick)
