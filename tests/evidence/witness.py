"""A session that is watched tick by tick."""

from typing import NamedTuple

from iw4l_player.session.match import Companion
from iw4l_player.sim.events import EventReader


class Check(NamedTuple):
    name: str
    passed: bool
    evidence: str


class Witness(Companion):
    """Keeps the events, and whatever `probe(match)` gives after each tick."""

    def __init__(self, game, probe):
        self.seen, self.events = [], []
        self._session, self._probe = game.session, probe
        self._reader = EventReader(game.session.match.state)

    def __enter__(self):
        self._session.companions.append(self)
        return self

    def __exit__(self, *_):
        self._session.companions.remove(self)

    def after_tick(self, match):
        self.seen.append(self._probe(match))
        self.events += self._reader.fresh(match.state)

    def heard(self, kind):
        return [event for event in self.events if event.kind == kind]


def watch(game, script, probe):
    with Witness(game, probe) as witness:
        game.run(script)
    return witness


def start(game, map_name):
    game.run(f"set score_limit 0; set time_limit 0; map {map_name}; spawn assault; force_match_start; wait 2s")
    return game.session.match
