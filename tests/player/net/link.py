"""A host and its clients in one process, on simulated time, over seeded links that misbehave."""

import heapq
import itertools
import random
from collections import defaultdict
from dataclasses import dataclass

from iw4l_player.net.client import Client, Feed
from iw4l_player.net.commands import IDLE
from iw4l_player.net.guest import kit_of
from iw4l_player.net.host import Host
from iw4l_player.net.prediction import Prediction
from iw4l_player.net.transport import MAX_DATAGRAM
from iw4l_player.session.match import LocalMatch
from iw4l_player.sim.inputs import Input
from iw4l_player.sim.rules.classes import default_classes, loadout_of
from iw4l_player.sim.step import new_state
from iw4l_player.sim.terms import NOBODY, TICK

UDP_HEADERS = 28  # With IPv4's.


@dataclass(frozen=True)
class Line:
    round_trip: float = 0.06
    jitter: float = 0.0  # Each way, a datagram's delay varies by this much, which also reorders them.
    loss: float = 0.0
    duplicates: float = 0.0


POOR = Line(round_trip=0.15, jitter=0.03, loss=0.1, duplicates=0.03)


class Network:
    def __init__(self, line, seed=0):
        self.line, self.now = line, 1000.0
        self.tap = None  # Sees (datagram, sender, receiver).
        self.bytes = defaultdict(int)  # By (sender, receiver).
        self._random, self._order = random.Random(seed).random, itertools.count()
        self.queues = defaultdict(list)

    def send(self, datagram, sender, receiver):
        assert 0 < len(datagram) <= MAX_DATAGRAM < 1200
        self.carry(datagram, sender, receiver)

    def carry(self, datagram, sender, receiver):
        line, chance = self.line, self._random
        self.bytes[sender, receiver] += len(datagram) + UDP_HEADERS
        if self.tap:
            self.tap(datagram, sender, receiver)
        if chance() >= line.loss:
            self.inject(datagram, sender, receiver, line.round_trip / 2 + (chance() - 0.5) * line.jitter)
            if chance() < line.duplicates:
                self.inject(datagram, sender, receiver, line.round_trip / 2 + chance() * 4 * line.jitter)

    def inject(self, datagram, sender, receiver, delay=0.0):
        heapq.heappush(self.queues[receiver], (self.now + delay, next(self._order), datagram, sender))


class Socket:
    def __init__(self, network, name):
        self.network, self.name, self._queue = network, name, network.queues[name]

    def send(self, datagram, peer):
        self.network.send(datagram, self.name, peer)

    def receive(self):
        queue, now = self._queue, self.network.now
        while queue and queue[0][0] <= now:
            yield heapq.heappop(queue)[2:]

    def close(self):
        self._queue = []


class Visitor:
    """What a session does with a Client. `plays(visitor, tick)` gives each input.

    One that does not predict only decodes, and leaves the reports in `feed.reports`.
    """

    def __init__(self, client, name, kit, rig=None, predicts=True, plays=lambda visitor, tick: IDLE):
        self.rig, self.name, self.predicts, self.plays = rig, name, predicts, plays
        self.client, self.kit = client, kit
        self.feed = self.prediction = None
        self.tick, self._owed = 0, 0.0

    @property
    def seated(self):
        return self.tick > 0

    @property
    def guest(self):
        return next(guest for guest in self.rig.host.guests if guest.peer == self.name)

    @property
    def player(self):
        """As the host has it."""
        return self.rig.state.players[self.guest.seat.player]

    def frame(self, now, ticks=1):
        client = self.client
        client.poll(now)
        if client.feed is None:
            if client.offer:
                self.prediction = Prediction(self.rig.world, client.offer.match) if self.predicts else None
                self.feed, self.tick = self.prediction.feed if self.predicts else Feed(client.offer.match), 0
                client.enter(client.offer, self.feed, self.name, self.kit)
        elif self.predicts:
            self._predict(now, ticks)
        elif self.feed.reader.newest:
            wanted = self.feed.clock.input_tick(now)
            while self.tick < wanted + 1:
                self.tick = max(self.tick + 1, int(wanted) - 3)
                client.send_input(self.tick, self.plays(self, self.tick), now)

    def _predict(self, now, ticks):
        prediction = self.prediction
        if prediction.player == NOBODY and not prediction.begin():
            return
        self._owed += prediction.pace * ticks
        while self._owed >= 1:
            self._owed -= 1
            if sent := prediction.tick(self.plays(self, prediction.state.tick + 1), now):
                self.tick = prediction.state.tick
                self.client.send_input(self.tick, sent, now)


def stock_kits(world):
    return [kit_of(loadout_of(world.arsenal, each)) for each in default_classes(world.arsenal).values()]


class Rig:
    def __init__(self, world, line=None, password="", seed=0, **rules):
        self.world, self.network = world, Network(line or Line(), seed)
        self.heard, self.visitors = [], []
        self.kits = stock_kits(world)
        self.host = Host(self.heard.append, password)
        self.host.transports.append(Socket(self.network, "host"))
        self._nothing = Input()
        self.new_match(seed, **rules)

    @property
    def now(self):
        return self.network.now

    def new_match(self, seed=0, **rules):
        rules = {"countdown": 0, "score_limit": 0, "time_limit": 0} | rules
        self.match = LocalMatch(self.world, new_state(self.world, seed, **rules))
        self.state = self.match.state
        self.host.serve(self.match, self.now)

    def add(self, name, password="", kit=None, **options):
        client = Client(Socket(self.network, name), "host", self.now, password)
        kit = kit or self.kits[len(self.visitors) % len(self.kits)]
        self.visitors.append(Visitor(client, name, kit, self, **options))
        return self.visitors[-1]

    def seat(self, name, **options):
        visitor = self.add(name, **options)
        self.run_until(lambda: visitor.seated)
        return visitor

    def tick_host(self):
        self.network.now = now = self.network.now + TICK
        self.host.poll(now)
        self.host.before_tick(now)
        self.match.tick(self._nothing)
        self.host.after_tick(now)

    def tick(self):
        self.tick_host()
        now, even = self.now, self.state.tick % 2 == 0
        for visitor in self.visitors:
            if even or visitor.predicts:  # The others make do with 30 frames a second, which costs half.
                visitor.frame(now)

    def run(self, seconds):
        for _ in range(round(seconds / TICK)):
            self.tick()

    def run_until(self, holds, seconds=20):
        for _ in range(round(seconds / TICK)):
            self.tick()
            if holds():
                return
        raise AssertionError(f"not within {seconds} simulated seconds")
