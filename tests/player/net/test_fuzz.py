"""Both ends, fed damaged packets from strangers and from a peer that has the keys."""

import random
from collections import Counter

import pytest

from iw4l_cache.errors import DataError, Iw4lError
from iw4l_player.net import messages
from iw4l_player.net.channel import Channel
from iw4l_player.net.client import Client
from iw4l_player.net.commands import IDLE, JitterBuffer
from iw4l_player.net.handshake import Keys
from iw4l_player.net.messages import Answer, Pings, Ready, Request, Said, Say
from iw4l_player.net.prediction import Prediction
from iw4l_player.net.snapshots import Writer
from iw4l_player.sim.checks import accept
from iw4l_player.sim.inputs import Verb
from iw4l_player.sim.terms import Status
from iw4l_player.sim.views.bodies import Bodies
from iw4l_player.sim.views.loose import LooseThings
from tests.player.net.fighters import fighter
from tests.player.net.link import Rig, Socket
from tests.player.net.test_snapshots import snapshots
from tests.player.sim.brawl import arena_brawl


def damaged(data, chance):
    data = bytearray(data or b"\0")
    for _ in range(chance.choice([1, 1, 2, 8])):
        place = chance.randrange(len(data) or 1)
        match chance.randrange(8):
            case 0:
                del data[place:]
            case 1:
                data[place:place] = chance.randbytes(chance.randrange(1, 40))
            case 2:
                data[place : place + 4] = b"\xff" * 4
            case _:
                data[place : place + 1] = chance.randbytes(1)
    return bytes(data[:1000])


def test_strangers_change_nothing_and_get_no_more_than_they_send(arena):
    rig, chance, seen = Rig(arena, password="secret"), random.Random(1), []
    rig.network.tap = lambda datagram, *_: seen.append(datagram)
    ann = rig.seat("Ann", password="secret", plays=fighter(0))
    samples, answers = [*{datagram[0]: datagram for datagram in seen}.values()], []
    assert len(samples) == 5
    rig.network.tap = lambda datagram, _, to: answers.append(datagram) if to == "Eve" else None
    newcomer = Client(Socket(rig.network, "Bob"), "nobody", rig.now)
    for _ in range(200):
        for _ in range(20):
            datagram = damaged(chance.choice(samples), chance)
            for sender, receiver in ("Ann", "host"), ("host", "Ann"), ("host", "Bob"):
                rig.network.inject(datagram, sender, receiver)
        rig.network.inject(datagram, "Eve", "host")
        count = len(answers)
        rig.tick()
        newcomer.poll(rig.now)
        assert sum(map(len, answers[count:])) <= len(datagram)
    assert answers and newcomer.channel is None
    assert [guest.peer for guest in rig.host.guests] == ["Ann"]
    assert ann.player.status == Status.ALIVE and ann.feed.reader.newest > rig.state.tick - 10


def test_a_client_with_keys_can_at_worst_get_itself_dismissed(arena):
    rig, chance = Rig(arena), random.Random(2)
    bystander, outcomes = rig.seat("Ann", plays=fighter(0)), Counter()
    for number in range(60):
        eve = rig.seat(f"Eve {number}", predicts=False, plays=fighter(number))
        rig.run(0.1)
        rig.visitors.remove(eve)
        channel, guest, match = eve.client.channel, eve.guest, eve.client.offer.match
        said = [Say("hello", True), Request(match, 1, Verb.CLASS, "x", eve.kit), Ready(match, "x", eve.kit)]
        for _ in range(10):
            payload = eve.feed.sender.payload(eve.feed.reader.newest)
            if number % 2:
                channel.outbox.post(damaged(messages.encode(chance.choice(said)), chance))
            else:
                payload = damaged(payload, chance)
            for datagram in channel.seal(rig.now, payload):
                eve.client.transport.send(datagram, "host")
            rig.run(0.035)
        outcomes[guest in rig.host.guests] += 1
        eve.client.close(rig.now)
        accept(arena, rig.state)
    rig.run(1)
    assert outcomes[False] > 30
    assert rig.host.guests == [bystander.guest]


def test_any_sealed_header_and_any_inputs_are_read_or_refused():
    chance, key, outcomes = random.Random(3), b"k" * 32, Counter()
    for _ in range(3000):
        near, far = Channel(Keys(key, key), 0), Channel(Keys(key, key), 0)
        near.outbox.post(b"a message")
        (datagram,) = near.seal(0, bytes(10) + b"\x06" + bytes(14))
        clear, nonce = datagram[:5], (1).to_bytes(12, "little")
        body = damaged(near._sealer.decrypt(nonce, datagram[5:], clear), chance)
        try:
            buffer = JitterBuffer(0, 0)
            buffer.add(far.open(clear + near._sealer.encrypt(nonce, body, clear), 1).payload)
            outcomes[len(buffer.take(1))] += 1
        except DataError:
            outcomes["refused"] += 1
    assert set(outcomes) == {len(IDLE), "refused"} and min(outcomes.values()) > 300


def test_a_damaged_snapshot_is_refused_or_safe_to_play_and_draw():
    brawl, chance, outcomes = arena_brawl(), random.Random(4), Counter()
    world, writer = brawl.game.world, Writer(0, brawl.game.state)
    recipient, bodies, loose = writer.recipient(3), Bodies(world), LooseThings(world)
    first = list(snapshots(brawl, writer, recipient, 100))[-1]
    recipient.acknowledge(brawl.game.state.tick)
    (second,) = snapshots(brawl, writer, recipient, 1)
    for _ in range(500):
        prediction = Prediction(world, 0)
        feed, now = prediction.feed, 0.0
        feed.reports.append(feed.reader.read(first))
        prediction.begin()
        try:
            whole = chance.choice([0, len(second) // 2, len(second) - 20])
            if report := feed.reader.read(second[:whole] + damaged(second[whole:], chance)):
                feed.reports.append(report)
            feed.clock.sample(feed.reader.newest, now, 0.05, 0)
            for tick in range(6):
                prediction.tick(IDLE, tick * 0.03)
            bodies.pose(prediction.before, prediction.state, 0.5)
            loose.place(prediction.before, prediction.state, 0.5)
            outcomes["played"] += 1
        except DataError:
            outcomes["refused"] += 1
    assert min(outcomes["played"], outcomes["refused"]) > 30


def test_damaged_messages_from_a_host_are_refused_or_plain(yard):
    rig, chance, outcomes = Rig(yard), random.Random(5), Counter()
    for number in range(100):
        visitor = rig.seat(f"Ann {number}", predicts=False)
        said = Said("Bob", "hello there " * 9)
        told = [rig.host.table.offer, said, said, Pings({1: 20}, {1: 9}), Answer(1, 2, "no")]
        (guest,) = rig.host.guests
        guest.channel.outbox.post(damaged(messages.encode(chance.choice(told)), chance))
        try:
            rig.run(0.15)
            outcomes["read"] += 1
        except Iw4lError as error:
            assert str(error).startswith("The host at host sent bad data.")
            outcomes["refused"] += 1
        assert all(said.text.isprintable() for said in visitor.client.chat)
        rig.visitors.clear()
        rig.host.dismiss(guest, rig.now, "", "")
    assert min(outcomes["read"], outcomes["refused"]) > 5


@pytest.mark.parametrize("field", ["status", "steering"])
def test_a_host_cannot_send_an_index_out_of_range(yard, field):
    rig = Rig(yard)
    visitor = rig.seat("Ann")
    rig.state.players.rows[field][9] = 100
    # Straight to a snapshot, since the host's own step trusts its state.
    rig.state.tick += -rig.state.tick % 3
    rig.state.tick += 3
    rig.host.after_tick(rig.now)
    rig.network.now += 0.1
    with pytest.raises(DataError, match=rf"players\[9\].{field} cannot be 100"):
        visitor.frame(rig.now), visitor.frame(rig.now)
