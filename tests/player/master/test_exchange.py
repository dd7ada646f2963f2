"""The master's decisions, without sockets."""

import contextlib
import random
import zlib

import pytest

from iw4l_cache.errors import DataError, Iw4lError
from iw4l_player.master import messages
from iw4l_player.master.exchange import CIRCUIT_RATE, MAX_GUESTS, Exchange
from iw4l_player.master.messages import Browse, Closed, Introduction, Join, Listed, Listing, Offer, Prove, Welcome
from iw4l_player.master.signals import SIZE, Sign, Signal, read_signal
from iw4l_player.master.terms import Limits
from iw4l_player.net.address import Address
from tests.player.master.masters import advert

VICTIM = Address("203.0.113.9", 53)


class User:
    def __init__(self, exchange, host="198.51.100.1"):
        self.exchange, self.heard, self.relayed = exchange, [], []
        self._reader, self.claim = messages.reply_reader(), random.randbytes(16)
        self.member = exchange.admit(self, Address(host, 1000))

    def send(self, data):
        self.heard += self._reader.feed(data)

    def relay(self, datagram):
        self.relayed.append(datagram)

    def ask(self, request, now=0):
        self.exchange.obey(self.member, request, now)
        return self.heard[-1]

    def offer(self, name, exact=False, **fields):
        return self.ask(Offer(advert(name, **fields), self.claim, exact))

    def rooms(self):
        return messages.unpack(self.ask(Browse()))

    def probe(self, address):
        return self.exchange.answer_probe(Signal(Sign.PROBE, self.member.ticket), address, 0)

    def prove(self, address):
        self.ask(Prove(read_signal(self.probe(address)).secret))


@pytest.fixture
def log():
    return []


@pytest.fixture
def exchange(log):
    return Exchange(Limits(rooms=3, per_address=100), log.append)


def test_rooms_open_change_and_close(exchange):
    host, visitor = User(exchange), User(exchange)
    assert visitor.rooms() == []
    assert host.offer("Friday") == Listed("Friday")
    assert visitor.rooms() == [advert("Friday")]
    host.offer("Renamed", players=7, map="iw5:mp_dome")
    assert visitor.rooms() == [advert("Friday", players=7, map="iw5:mp_dome")]
    visitor.ask(Join(" FRIDAY "))
    exchange.dismiss(host.member)
    assert visitor.heard[-1] == Closed()
    assert visitor.rooms() == []


def test_a_taken_name_is_numbered_or_refused(exchange):
    User(exchange).offer(name := "x" * 40)
    assert User(exchange).offer(name.upper()) == Listed("X" * 35 + " 2")
    with pytest.raises(Iw4lError, match="already has a room"):
        User(exchange).offer("\uff58" * 40, exact=True)


def test_a_host_takes_its_room_back_from_its_lost_connection(exchange):
    lost, again = User(exchange), User(exchange, "198.51.100.2")
    lost.offer("Friday")
    again.claim = lost.claim
    assert again.offer("Friday", exact=True) == Listed("Friday")
    exchange.dismiss(lost.member)
    assert again.rooms() == [advert("Friday")]


def test_names_stay_text(exchange, log):
    host = User(exchange)
    host.offer("a\x1b[2J\n2026 closed\u202e'", map="\x07m\r\n", mode="\x9bd")
    assert host.rooms() == [advert("a[2J 2026 closed'", map="m", mode="d")]
    assert log == ["""198.51.100.1:1000 opened room "a[2J 2026 closed'\""""]
    with pytest.raises(Iw4lError, match="needs a name"):
        User(exchange).offer("\x1b \u200b")


def test_a_mistyped_room_gets_a_suggestion(exchange):
    User(exchange).offer("friday")
    with pytest.raises(Iw4lError, match=r'no room called "firday"\. Did you mean friday\?'):
        User(exchange).ask(Join("firday"))


def test_limits_on_rooms_guests_and_requests(exchange):
    for name in "abc":
        User(exchange).offer(name)
    with pytest.raises(Iw4lError, match="holds 3 rooms"):
        User(exchange).offer("d")
    for _ in range(MAX_GUESTS):
        (guest := User(exchange)).ask(Join("a"))
    with pytest.raises(Iw4lError, match="Too many"):
        User(exchange).ask(Join("a"))
    with pytest.raises(Iw4lError, match="one room"):
        guest.ask(Join("b"))
    eager = User(exchange)
    for _ in range(40):
        eager.rooms()
    with pytest.raises(Iw4lError, match="5 requests a second"):
        eager.rooms()
    assert isinstance(eager.ask(Browse(), now=1), Listing)


def test_a_whole_ipv6_network_counts_as_one_address():
    exchange = Exchange(Limits(per_address=2), print)
    first, _ = User(exchange, "2001:db8::1"), User(exchange, "2001:db8::2")
    with pytest.raises(Iw4lError, match="2 connections from one address"):
        User(exchange, "2001:db8::3")
    User(exchange, "2001:db8:0:1::1")
    exchange.dismiss(first.member)
    assert isinstance(User(exchange, "2001:db8::3").heard[0], Welcome)


def test_proven_addresses_are_exchanged(exchange):
    host, guest = User(exchange), User(exchange)
    host.prove(Address("198.51.100.1", 28960))
    guest.prove(Address("198.51.100.2", 5000))
    host.offer("a")
    assert guest.ask(Join("a")).address == ("198.51.100.1", 28960)
    assert host.heard[-1].address == ("198.51.100.2", 5000)
    assert host.heard[-1].token == guest.heard[-1].token


def test_a_forged_probe_cannot_aim_a_host_at_a_third_party(exchange):
    host, forger = User(exchange), User(exchange)
    host.prove(Address("198.51.100.1", 28960))
    host.offer("a")
    own = read_signal(forger.probe(Address("198.51.100.2", 5000))).secret
    anothers = read_signal(User(exchange).probe(VICTIM)).secret
    assert len(forger.probe(VICTIM)) == SIZE  # All that the victim ever gets, and the forger never sees.
    for guess in own, anothers, bytes(16):
        forger.ask(Prove(guess))
    assert forger.ask(Join("a")).address is None
    assert host.heard[-1].address is None
    assert sum(forger.probe(VICTIM) is not None for _ in range(100)) < 20
    assert exchange.answer_probe(Signal(Sign.PROBE, bytes(16)), VICTIM, 0) is None


def circuit(exchange, room):
    guest = User(exchange)
    return guest, guest.ask(Join(room)).circuit.to_bytes(4)


def test_the_relay_joins_the_two_ends_of_a_circuit_and_nobody_else(exchange):
    host, rival = User(exchange), User(exchange)
    host.offer("a")
    rival.offer("b")
    (guest, number), (other, _) = circuit(exchange, "a"), circuit(exchange, "a")
    for sender, text in ((guest, b"up"), (host, b"down"), (other, b"forged"), (rival, b"forged"), (guest, b"x" * 1151)):
        exchange.relay(sender.member, number + text, 0)
    exchange.dismiss(guest.member)
    exchange.relay(host.member, number + b"late", 0)
    assert (host.relayed, guest.relayed) == ([number + b"up"], [number + b"down"])
    assert other.relayed == rival.relayed == []


@pytest.mark.parametrize(("kilobytes", "allowed"), [(2000, 12 * CIRCUIT_RATE), (10, 110_000), (0, 0)])
def test_ten_seconds_of_flood_are_held_to_the_relay_limits(kilobytes, allowed):
    exchange = Exchange(Limits(relay=kilobytes), print)
    (host := User(exchange)).offer("a")
    guest, number = circuit(exchange, "a")
    for step in range(2000):
        exchange.relay(guest.member, number + bytes(996), step / 200)
    assert 0.95 * allowed <= 1000 * len(host.relayed) <= allowed


def test_messages_arrive_whole_however_the_stream_is_cut():
    sent = [Browse(), Offer(advert("caf\xe9"), bytes(16), True), Join("a")]
    reader = messages.request_reader()
    assert [read for byte in b"".join(map(messages.encode, sent)) for read in reader.feed(bytes([byte]))] == sent


def test_what_is_too_large_is_refused_before_it_has_arrived():
    with pytest.raises(DataError, match="limit of 1,024 bytes"):
        list(messages.request_reader().feed((1025).to_bytes(4)))
    with pytest.raises(DataError):
        messages.unpack(Listing(zlib.compress(b"\xdd\x00\x40\x00\x00" + b"\x90" * (1 << 22))))


def test_the_largest_listing_fits():
    wide = "\U0001f600" * 40
    rooms = [advert(wide, map=wide, mode=wide[:16], players=65535, bots=65535, capacity=65535)] * 2000
    assert messages.unpack(messages.pack(rooms)) == rooms


def mutated(chance, data):
    data = bytearray(data)
    for _ in range(chance.randrange(3)):
        place = chance.randrange(len(data) + 1)
        data[place : place + chance.randrange(3)] = chance.randbytes(chance.randrange(3))
    return bytes(data)


def framed(body):
    return len(body).to_bytes(4) + body


def test_fuzzed_requests_are_obeyed_or_refused_and_leave_nothing_behind(exchange):
    chance, users, obeyed = random.Random(1), [User(exchange) for _ in range(6)], 0
    seeds = [Browse(), Join("a"), Prove(bytes(16)), *(Offer(advert("a"), bytes([n]) * 16, n > 1) for n in range(4))]
    for step in range(20_000):
        user = users[place := chance.randrange(len(users))]
        try:
            body = mutated(chance, messages.encode(chance.choice(seeds))[4:])
            for request in messages.request_reader().feed(framed(body)):
                user.ask(request, step)
                obeyed += 1
        except Iw4lError:
            exchange.dismiss(user.member)
            users[place] = User(exchange)
        if signal := read_signal(mutated(chance, Signal(Sign.PROBE, user.member.ticket).encode())):
            exchange.answer_probe(signal, VICTIM, step)
        exchange.relay(user.member, chance.randbytes(chance.randrange(8)), step)
        assert len(exchange.rooms) <= 3
    for user in users:
        exchange.dismiss(user.member)
    assert obeyed > 2000
    assert exchange.rooms == exchange.members == {}


def test_fuzzed_replies_are_read_or_refused():
    chance, rooms, read = random.Random(2), messages.pack([advert("a"), advert("b")]), 0
    seeds = [Welcome(bytes(16)), Listed("a"), Closed(), rooms, Introduction("a", 7, bytes(16), ("::1", 9), True)]
    for _ in range(10_000):
        with contextlib.suppress(DataError):
            body = mutated(chance, messages.encode(chance.choice(seeds))[4:])
            read += len(list(messages.reply_reader().feed(framed(body))))
        with contextlib.suppress(DataError):
            listing = Listing(zlib.compress(mutated(chance, zlib.decompress(rooms.packed))))
            assert not any("\x1b" in room.name or room.players < 0 for room in messages.unpack(listing))
    assert 2000 < read < 9000


def test_a_player_does_not_trust_a_listing():
    assert messages.unpack(messages.pack([advert("a\x1b\n", mode="\u202ed")])) == [advert("a", mode="d")]
    for rooms in [advert("a")] * 2001, [advert("a" * 41)], [advert("a", players=-1)]:
        with pytest.raises(DataError):
            messages.unpack(messages.pack(rooms))
