"""The game's table of sound channels, which says how aliases share the voices."""

from typing import NamedTuple

from iw4l_player.audio.mixing import MAX_VOICES

_TOP_PRIORITY = 100


class Channel(NamedTuple):
    """The defaults are for a game without the table."""

    priority: int = 1
    spatial: bool = True
    exclusive: bool = False  # Each player makes one sound in it at a time.
    voices: int = MAX_VOICES


def read_channels(text: str) -> list[Channel]:
    """Lines of: name, priority, 2d or 3d, restricted or unrestricted, pause or nopause, voices."""
    channels = []
    for line in text.lower().splitlines():
        name, priority, space, sharing, _, voices, *_ = [*map(str.strip, line.split("#")[0].split(",")), *[""] * 5]
        if name:
            limit = _number(voices, MAX_VOICES) or MAX_VOICES
            channels.append(Channel(_number(priority, _TOP_PRIORITY), space == "3d", sharing != "unrestricted", limit))
    return channels


def _number(word: str, most: int) -> int:
    return min(int(word[:9]), most) if word.isdecimal() else 0
