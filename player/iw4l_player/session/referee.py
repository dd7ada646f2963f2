"""Starts local matches, seats the user in them, and moves on to the next map when one is over."""

from collections.abc import Callable

from iw4l_cache.errors import Iw4lError
from iw4l_cache.store import Store
from iw4l_player.console.commands import Waiting
from iw4l_player.console.settings import MODES_OWN
from iw4l_player.session.classes import Classes
from iw4l_player.session.loading import Load, LoadCancelledError
from iw4l_player.session.match import Companion, LocalMatch, Match
from iw4l_player.session.session import Session
from iw4l_player.sim.inputs import Verb
from iw4l_player.sim.rules.mode import MINUTE
from iw4l_player.sim.step import new_state
from iw4l_player.sim.terms import Phase, Status
from iw4l_player.sim.world import World


class Referee(Companion):
    def __init__(self, session: Session) -> None:
        self.expects_others: list[Callable[[], bool]] = []  # Asked of the bots and of the host.
        self._session = session
        self._matches = 0
        self._moving_on = False

    def start(self, map_name: str) -> Waiting:
        session = self._session
        yield from Load(session, map_name, session.settings.mode, self._begin, session.companions).run()
        match = session.require_match()
        while match.state.tick == 0 and match is session.match:  # Players are seated by the first tick.
            yield

    def match_began(self, match: Match) -> None:
        self._moving_on = False
        for warning in match.world.warnings:
            self._session.warn(warning)

    def match_ended(self, match: Match) -> None:
        if isinstance(match, LocalMatch):
            match.ended = True

    def after_tick(self, match: Match) -> None:
        session = self._session
        if not isinstance(match, LocalMatch) or session.load:
            return
        if match.state.match.phase == Phase.FINISHED and not self._moving_on:
            self._moving_on = True
            session.console.start(self._next_map(match.world))
        else:
            self.invite(match)

    def invite(self, match: Match) -> None:
        """In a window, whoever has no script to follow wants to play."""
        session = self._session
        if not session.options.headless and session.console.idle and not session.eye:
            player = match.player
            if player is not None and player.status == Status.WAITING and not player.spawned_at:
                session.console.start(match.order(Verb.SPAWN, match.local))

    def _begin(self, world: World) -> LocalMatch:
        session, settings = self._session, self._session.settings
        rules = {}
        if not any(expects() for expects in self.expects_others):
            rules = {"countdown": 0, "time_limit": 0}  # Alone, there is nobody to wait for or to beat.
        if settings.score_limit != MODES_OWN:
            rules["score_limit"] = settings.score_limit
        if settings.time_limit >= 0:
            rules["time_limit"] = round(settings.time_limit * MINUTE)
        match = LocalMatch(world, new_state(world, (session.options.seed + self._matches) % 2**32, **rules))
        if not session.options.dedicated:
            loadout = Classes(session.profile, world.arsenal).loadout()
            match.local = match.join(name=settings.name, loadout=loadout)
        self._matches += 1
        return match

    def _next_map(self, world: World) -> Waiting:
        """The entry's next map that loads, which at worst is the same one again."""
        options, scope = self._session.options, world.scope
        entry = Store(options.cache).entry_with_map(f"{scope.game}:{scope.map_name}", options.install)
        names = [info.name for info in entry.manifest.maps if info.game == scope.game]
        after = names.index(scope.map_name) + 1
        *others, same = names[after:] + names[:after]
        for name in others:
            try:
                return (yield from self.start(f"{scope.game}:{name}"))
            except LoadCancelledError:
                raise
            except Iw4lError as error:
                self._session.warn(f"Skipping {name}. {error}")
        yield from self.start(f"{scope.game}:{same}")
