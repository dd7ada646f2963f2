"""A match as the session drives it, wherever it is decided: here, on a host, or in a demo."""

from abc import ABC, abstractmethod
from typing import Any

from iw4l_cache.errors import Iw4lError
from iw4l_cache.timeline import span
from iw4l_player.console.commands import Waiting
from iw4l_player.sim.events import EventReader
from iw4l_player.sim.inputs import Input, Inputs, Order, Verb, add_order
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.step import step
from iw4l_player.sim.terms import MAX_PLAYERS, NOBODY, Status
from iw4l_player.sim.views.frame import EVENT_MEMORY, Frame
from iw4l_player.sim.world import World


class Match(ABC):
    pace = 1.0  # Ticks run this much faster than the clock.

    def __init__(self, world: World, state: State) -> None:
        self.world = world
        self.state = state
        self.local = NOBODY  # The user's own player.

    @property
    def player(self) -> Player | None:
        return None if self.local == NOBODY else self.state.players[self.local]

    @abstractmethod
    def tick(self, command: Input) -> None:
        """Go on by 17 ms, with what the user is pressing."""

    @abstractmethod
    def order(self, verb: Verb, player: int, **fields: Any) -> Waiting:
        """Give an order and wait until `state` shows it, or raise if it is not the user's to give."""

    @abstractmethod
    def frame(self, blend: float) -> Frame:
        """What to show, `blend` of a tick after the last one."""


class LocalMatch(Match):
    """Decided here. Bots and a host's guests take part by writing to `inputs` before a tick."""

    def __init__(self, world: World, state: State) -> None:
        super().__init__(world, state)
        self.before = state.copy()
        self.inputs = Inputs()
        self.applied = Inputs()  # What took `before` to `state`.
        self.ended = False  # Another match has taken its place, so it gets no more ticks.
        self._events = EventReader(state)
        self._framed_tick = state.tick  # On a fast screen, most frames have no new tick to look through.

    def join(self, **fields: Any) -> int:
        """Seat a player at the next tick, and return its id. In a full match a bot makes room."""
        if seats := self.free_seats():
            player = seats[0]
        elif seats := self.bots():
            player = seats[-1]
            add_order(self.inputs, Verb.LEAVE, player)
        else:
            raise Iw4lError(f"The match is full: it takes {MAX_PLAYERS} players.")
        self.inputs.players[player] = Input()
        add_order(self.inputs, Verb.JOIN, player, **fields)
        return player

    def free_seats(self) -> list[int]:
        ordered = {order.player for order in self._orders()}
        absent = (self.state.players.rows["status"] == Status.ABSENT).nonzero()[0].tolist()
        return [player for player in absent if player not in ordered]

    def bots(self) -> list[int]:
        """Their ids, as they will be after the next tick."""
        is_bot = self.state.players.rows["bot"].tolist()
        for order in self._orders():
            if order.verb in (Verb.JOIN, Verb.LEAVE):
                is_bot[order.player] = order.verb == Verb.JOIN and order.value == 1
        return [player for player in range(MAX_PLAYERS) if is_bot[player]]

    def _orders(self) -> list[Order]:
        return [self.inputs.orders[row] for row in range(self.inputs.order_count)]

    def tick(self, command: Input) -> None:
        if self.local != NOBODY:
            self.inputs.players[self.local] = command
        self.before.raw[:] = self.state.raw
        self.applied.raw[:] = self.inputs.raw
        with span("step"):
            step(self.world, self.state, self.inputs)
        self.inputs.order_count = 0

    def order(self, verb: Verb, player: int, **fields: Any) -> Waiting:
        add_order(self.inputs, verb, player, **fields)
        given = self.state.tick
        while self.state.tick == given and not self.ended:
            yield

    def frame(self, blend: float) -> Frame:
        ticked, self._framed_tick = self.state.tick != self._framed_tick, self.state.tick
        events = self._events.fresh(self.state, EVENT_MEMORY) if ticked else []
        return Frame(self.world, self.before, self.state, blend, self.local, events)


class Companion:
    """Follows every match of a session: the bots, a host, a recorder. Each overrides the moments it cares for."""

    real_time = False  # Somebody else is waiting, so even a headless session must keep to the clock.
    busy = False  # A headless session whose script has ended goes on while this is true.

    def poll(self) -> None:
        """Called once a frame, with or without a match."""

    def prepare(self, world: World) -> None:
        """Do what is slow ahead of a local match, on the loading thread. The load may yet be given up."""

    def match_began(self, match: Match) -> None: ...

    def before_tick(self, match: Match) -> None: ...

    def after_tick(self, match: Match) -> None: ...

    def revise(self, frame: Frame) -> Frame:
        """A chance to show something other than the present."""
        return frame

    def match_ended(self, match: Match) -> None: ...

    def close(self) -> None: ...
