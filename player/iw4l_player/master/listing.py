"""Rooms as people read them."""

from iw4l_cache.names import counted
from iw4l_player.net.advert import Advert


def tabulate(rooms: list[Advert]) -> str:
    width = max((len(room.name) for room in rooms), default=0)
    lines = [f"{room.name:<{width}}  {room.summary}" for room in rooms]
    return "\n".join([*lines, f"The master has {counted(len(rooms), 'room')}."])
