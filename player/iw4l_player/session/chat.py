"""What players say to each other."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from iw4l_cache.names import printable
from iw4l_player.net.text import MAX_CHAT
from iw4l_player.session.match import Companion
from iw4l_player.session.session import Session

_LINES_KEPT = 8


class Said(NamedTuple):
    speaker: str
    text: str
    team_only: bool
    tick: int  # The session's.


class Chat(Companion):
    def __init__(self, session: Session) -> None:
        self.lines: deque[Said] = deque(maxlen=_LINES_KEPT)
        # Takes the user's words and `team_only` to the others. They show once it has `hear` called with them.
        self.carrier: Callable[[str, bool], None] | None = None
        self._session = session

    def say(self, text: str, team_only: bool = False) -> None:
        if not (text := text.strip()[:MAX_CHAT]):
            return
        if self.carrier:
            self.carrier(text, team_only)
        else:
            self.hear(self._session.settings.name, text, team_only)

    def hear(self, speaker: str, text: str, team_only: bool = False) -> None:
        """Without a speaker, it is a notice."""
        speaker, text = printable(speaker), printable(text[:MAX_CHAT])
        self.lines.append(Said(speaker, text, team_only, self._session.ticks))
        self._session.console.print(f"{speaker}{' (team)' * team_only}: {text}" if speaker else text)
