"""The matches that the last search of the local network found."""

import time
from contextlib import closing

from iw4l_player.console.commands import Waiting
from iw4l_player.net.address import Address
from iw4l_player.net.advert import Advert
from iw4l_player.session.match import Companion

_ASKS, _ASK_SECONDS = 3, 0.35


class Nearby(Companion):
    def __init__(self) -> None:
        self.found: list[tuple[Address, Advert]] | None = None  # Until the user has searched.

    def search(self) -> Waiting:
        from iw4l_player.net.discovery import Search

        self.real_time = True
        try:
            with closing(Search()) as search:
                for _ in range(_ASKS):
                    search.ask()
                    until = time.perf_counter() + _ASK_SECONDS
                    while time.perf_counter() < until:
                        yield
                        search.poll()
                self.found = search.found
        finally:
            self.real_time = False
