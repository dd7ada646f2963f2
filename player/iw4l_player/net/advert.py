"""What a host tells those who are looking for a match."""

import msgspec

from iw4l_cache.names import counted

PROTOCOL = 1
"""Goes up with any change to packets, to `State`, or to what a step does."""
MAX_TITLE = 40  # Letters of a match's or a map's name.


class Advert(msgspec.Struct, frozen=True):
    name: str
    map: str
    mode: str
    players: int  # People, without the bots.
    bots: int
    capacity: int
    locked: bool
    protocol: int = PROTOCOL

    @property
    def headline(self) -> str:
        """Bots are not counted, since they make room."""
        return f"{self.players}/{self.capacity}  {self.map}"

    @property
    def summary(self) -> str:
        notes = [
            self.headline,
            self.mode,
            counted(self.bots, "bot") if self.bots else "",
            "password" if self.locked else "",
            "other version" if self.protocol != PROTOCOL else "",
        ]
        return "  ".join(filter(None, notes))
