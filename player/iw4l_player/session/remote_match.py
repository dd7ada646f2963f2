"""A match that a host decides."""

from typing import Any

from iw4l_cache.errors import DataError, Iw4lError
from iw4l_cache.native.vector import ZERO
from iw4l_cache.timeline import span
from iw4l_player.console.commands import Waiting
from iw4l_player.net.client import Client
from iw4l_player.net.guest import FAIR_VERBS, HOST_ONLY, kit_of
from iw4l_player.net.messages import Answer, Offer, Request
from iw4l_player.net.prediction import Prediction
from iw4l_player.net.pulse import Pulse
from iw4l_player.net.text import MAX_NAME, plain
from iw4l_player.session.match import Match
from iw4l_player.sim.events import EventReader
from iw4l_player.sim.inputs import Input, Verb
from iw4l_player.sim.state import Loadout, State
from iw4l_player.sim.views.frame import EVENT_MEMORY, Frame
from iw4l_player.sim.world import World


class RemoteMatch(Match):
    def __init__(self, world: World, client: Client, pulse: Pulse, offer: Offer) -> None:
        differing = [kind for kind, digest in world.digests.items() if offer.digests.get(kind) != digest]
        if differing:
            raise Iw4lError(
                f"Your {offer.map} differs from the host's in its {' and '.join(differing)}. "
                "Both need the same version of the game and of any mod, baked again."
            )
        self.offer, self.prediction = offer, Prediction(world, offer.match)
        super().__init__(world, self.prediction.state)
        self.fault: DataError | None = None  # In what the host has sent.
        self._client, self._pulse = client, pulse
        self._events = EventReader(self.state)
        self._awaited: dict[int, Answer | None] = {}
        self._requests = 0

    @property
    def current(self) -> bool:
        """The host has not moved on, and we have not left."""
        return self._client.feed is self.prediction.feed

    def enter(self, name: str, loadout: Loadout) -> Waiting:
        """Take a seat, unless the host has moved on already."""
        with self._pulse:
            self._client.enter(self.offer, self.prediction.feed, name, kit_of(loadout))
        while self.current and not self.prediction.begin():
            yield
        self.local = self.prediction.player

    def tick(self, command: Input) -> None:
        prediction = self.prediction
        if not self.current or self.fault:
            prediction.before.raw[:] = self.state.raw
            return
        with self._pulse as now, span("step"):
            try:
                if sent := prediction.tick(command.as_numpy.item(), now):
                    self._client.send_input(self.state.tick, sent, now)
            except DataError as error:
                self.fault = error
        self.pace = prediction.pace
        while prediction.feed.answers:
            answer = prediction.feed.answers.popleft()
            if answer.number in self._awaited:
                self._awaited[answer.number] = answer

    def order(self, verb: Verb, player: int, **fields: Any) -> Waiting:
        if verb not in FAIR_VERBS or player != self.local:
            raise Iw4lError(HOST_ONLY)
        self._requests = number = self._requests + 1
        name, kit = plain(fields.get("name", ""), MAX_NAME), kit_of(fields.get("loadout") or Loadout())
        with self._pulse:
            self._client.tell(Request(self.offer.match, number, verb, name, kit))
        self._awaited[number] = answer = None
        while self.current and not (answer and answer.tick <= self.prediction.confirmed):
            yield
            answer = self._awaited[number]
        del self._awaited[number]
        if answer and answer.refusal:
            raise Iw4lError(answer.refusal)

    def frame(self, blend: float) -> Frame:
        before, after = self.prediction.before, self.state
        events = self._events.fresh(after, EVENT_MEMORY)
        if self.prediction.slip != ZERO:
            before, after = self._smoothed(before), self._smoothed(after)
        return Frame(self.world, before, after, blend, self.local, events)

    def _smoothed(self, state: State) -> State:
        shown = state.copy()
        shown.players[self.local].origin += self.prediction.slip
        return shown
