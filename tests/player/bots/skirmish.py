"""A match of bots without a session, and what an onlooker notes of it."""

import numpy as np

from iw4l_player.bots.mind import Errand, Leg, Plan, Route
from iw4l_player.bots.squad import Squad
from iw4l_player.sim.inputs import Inputs, Verb, add_order
from iw4l_player.sim.state import Event
from iw4l_player.sim.step import new_state, step
from iw4l_player.sim.terms import MAX_EVENTS, TICK, Phase, Stance, Status
from iw4l_player.sim.world import World

NOTE_TICKS = 10
STUCK_RADIUS = 48


class Skirmish:
    def __init__(self, scope, mode="dm", bots=17, skill=2, seed=1, **rules):
        self.world, self.inputs, self.bots, self.skill = World(scope, mode), Inputs(), bots, skill
        self.state = new_state(self.world, seed, **{"score_limit": 0, "countdown": 0, **rules})
        self.squad, self.held = Squad(self.world), False
        self.squad.begin(self.state)
        for seat in range(bots):
            add_order(self.inputs, Verb.JOIN, seat, **self.squad.recruit(seat))
        step(self.world, self.state, self.inputs)
        self.inputs.order_count = 0
        self._players, self._ring = self.state.players.rows[:bots], self.state.events.rows
        self._heard, self._events, self._origins, self._free = 0, [], [], []

    def tick(self):
        self.squad.think(self.state, self.inputs, self.skill, self.held)
        step(self.world, self.state, self.inputs)
        self.inputs.order_count = 0

    def run(self, seconds):
        for _ in range(round(seconds / TICK / NOTE_TICKS)):
            for _ in range(NOTE_TICKS):
                self.tick()
            self._take_notes()
        return self

    def order(self, verb, player, **fields):
        add_order(self.inputs, verb, player, **fields)
        self.tick()

    def send(self, seat, goal):
        self.tick()
        self.squad.crew.minds[seat].plan = Plan(errand=Errand.FLEE, goal=goal, ends_at=self.state.time + 60_000)
        self.squad.crew.minds[seat].route.count = 0

    def goes_to(self, goal):
        """How near to a place bot 0 ends its errand."""
        self.send(0, goal)
        plan = self.squad.crew.minds[0].plan
        while plan.goal == goal and not plan.arrived:
            self.run(NOTE_TICKS * TICK)
        return np.linalg.norm(np.subtract(self.state.players[0].origin, goal))

    def takes(self, link, seconds=5):
        """Whether bot 0, put at a link's start and facing anywhere, gets to its end at the first try."""
        chart, mind = self.squad.crew.chart, self.squad.crew.minds[0]
        start, end = np.searchsorted(chart.exits.rows, link, side="right") - 1, chart.links[link].end
        self.order(Verb.SPAWN, 0)
        self.state.players[0].stance = Stance.CROUCH  # Or the teleport would look for headroom.
        self.order(Verb.TELEPORT, 0, origin=chart.spots[start], angles=(0, link * 77 % 360, 0), value=1)
        now = self.state.time
        mind.plan = Plan(errand=Errand.FLEE, ends_at=now + seconds * 1000)
        mind.route = Route(legs=[Leg(spot=start, link=-1), Leg(spot=end, link=link)], count=2, whole=True)
        mind.route.nearest, mind.route.gained_at = 1e9, now
        while mind.route.count:
            self.tick()
        return mind.plan.arrived

    def _take_notes(self):
        count = self.state.event_count
        rows = np.arange(max(self._heard, count - MAX_EVENTS), count)
        self._events.append(self._ring.take(rows, mode="wrap").tobytes())
        self._heard = count
        self._origins.append(self._players["origin"].copy())
        self._free.append((self._players["status"] == Status.ALIVE) & (self.state.match.phase == Phase.PLAYING))

    def events(self, kind, detail=None):
        found = np.frombuffer(b"".join(self._events), Event.dtype)
        found = found[found["kind"] == kind]
        return found if detail is None else found[found["detail"] == detail]

    @property
    def tracks(self):
        """By note and bot: where it was, or NaN if it was dead or frozen."""
        return np.where(np.array(self._free)[..., None], np.array(self._origins), np.nan)

    def longest_stay(self):
        """The longest that any bot kept near one place, in seconds, whatever its reason; and that place."""
        tracks = self.tracks
        notes, bots = np.nonzero(~np.isnan(tracks[..., 0]))
        for span in range(1, len(tracks) + 1):
            place = tracks[notes[0], bots[0]]
            later = tracks[np.minimum(notes + span, len(tracks) - 1), bots]
            near = np.linalg.norm(later - tracks[notes, bots], axis=1) < STUCK_RADIUS
            stayed = near & (notes + span < len(tracks))
            notes, bots = notes[stayed], bots[stayed]
            if not len(notes):
                break
        return span * NOTE_TICKS * TICK, place
