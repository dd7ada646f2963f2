import queue
import random

import pytest

from iw4l_cache.errors import DataError, Iw4lError
from iw4l_player.net.address import Address, parse_address, parse_listening
from iw4l_player.net.channel import MAX_PAYLOAD, Channel
from iw4l_player.net.handshake import Keys
from iw4l_player.net.limits import RateLimit
from iw4l_player.net.pulse import Pulse
from iw4l_player.net.text import plain
from iw4l_player.net.transport import MAX_DATAGRAM

ONE, OTHER = b"1" * 32, b"2" * 32


def pair(**options):
    return Channel(Keys(ONE, OTHER), 0), Channel(Keys(OTHER, ONE), 0, **options)


def test_a_packet_is_secret_and_opens_once_and_only_unchanged():
    near, far = pair()
    (datagram,) = near.seal(0, b"the plan of attack")
    assert b"attack" not in datagram
    for bit in range(8 * len(datagram)):
        changed = (int.from_bytes(datagram) ^ 1 << bit).to_bytes(len(datagram))
        assert far.open(changed, 0) is None
    assert near.open(datagram, 0) is None
    assert far.open(datagram, 0).payload == b"the plan of attack"
    assert far.open(datagram, 0) is None


def test_late_packets_pass_within_the_window():
    near, far = pair()
    datagrams = [near.seal(0, bytes([number]))[0] for number in range(100)]
    assert [bool(far.open(datagrams[number], 0)) for number in (99, 40, 40, 30)] == [True, True, False, False]


@pytest.mark.parametrize("size", [1, 1117, 1118, 5000, MAX_PAYLOAD])
def test_large_payloads_go_in_parts_of_any_order(size):
    near, far = pair()
    payload = random.Random(size).randbytes(size)
    near.outbox.post(b"hello")
    datagrams = near.seal(0, payload)
    assert max(map(len, datagrams)) <= MAX_DATAGRAM
    deliveries = [far.open(datagram, 0) for datagram in reversed(datagrams)]
    assert [each.payload for each in deliveries if each.payload] == [payload]
    assert [message for each in deliveries for message in each.messages] == [b"hello"]


def test_a_host_takes_no_parts():
    near, far = pair(most_parts=1)
    with pytest.raises(DataError, match="in 2 parts"):
        far.open(near.seal(0, bytes(2000))[0], 0)


def test_messages_arrive_once_and_in_order_past_the_wrap_of_positions():
    chance, (near, far) = random.Random(1), pair()
    sent = [chance.randbytes(chance.randrange(1025)) for _ in range(300)]
    waiting, got, flying, now = sent[::-1], [], [], 0.0
    while len(got) < len(sent) and now < 500:
        now += 0.02
        if waiting and not near.outbox.congested:
            near.outbox.post(waiting.pop())
        for sender, receiver in (near, far), (far, near):
            for datagram in sender.seal(now):
                flying += [(now + chance.random() * 0.1, receiver, datagram) for _ in range(chance.randrange(3))]
        due, flying = [each for each in flying if each[0] <= now], [each for each in flying if each[0] > now]
        for _, receiver, datagram in due:
            got += delivery.messages if (delivery := receiver.open(datagram, now)) else []
    assert got == sent


def test_ping_leaves_out_the_wait_at_the_other_end_and_loss_is_reported_back():
    near, far = pair()
    for number in range(100):
        (datagram,) = near.seal(number)
        if number % 4:
            far.open(datagram, number + 0.04)
        near.open(far.seal(number + 0.5)[0], number + 0.54)
    assert (near.ping, near.loss_in, near.loss_out) == (80, 0, 0.25)


def test_a_queue_that_nobody_empties_ends_the_connection():
    near, _ = pair()
    for _ in range(31):
        near.outbox.post(bytes(1024))
    assert not near.is_dead(0)
    near.outbox.post(bytes(1024))
    assert near.is_dead(0)


def test_a_rate_limit_allows_a_burst_and_then_its_rate():
    limit = RateLimit(2, 5)
    assert sum(limit.allows(100) for _ in range(20)) == 5
    assert sum(limit.allows(101.5) for _ in range(20)) == 3


def test_text_stays_one_plain_line():
    assert plain(" Zoë\n\x1b[2Jquit\u2028\u202e;\x9b \ud800👨‍🚀 ", 40) == "Zoë [2Jquit ; 👨‍🚀"
    assert plain("x" * 10_000, 5) == "xxxxx"


@pytest.mark.parametrize(
    ("text", "host", "port"),
    [
        ("example.org", "example.org", 28960), (" 10.0.0.1:5 ", "10.0.0.1", 5), ("[::1]:7", "::1", 7),
        ("::1", "::1", 28960), ("[fe80::1%eth0]", "fe80::1%eth0", 28960),
    ],
)  # fmt: skip
def test_addresses(text, host, port):
    assert parse_address(text) == parse_listening(text) == parse_address(str(Address(host, port))) == (host, port)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a:b",
        "udp://a",
        "192.168.20:1",
        "192.168.001.020",
        "10.0.0.1.28960",
        "a:70000",
        "a:-1",
        "a:",
        "[::1",
        "a b:1",
        "-5",
        "²",
    ],
)
def test_bad_addresses(text):
    with pytest.raises(Iw4lError, match="is not a"):
        parse_listening(text)


def test_a_port_alone_can_be_listened_on_but_not_joined():
    assert parse_listening("28961") == ("", 28961)
    with pytest.raises(Iw4lError, match="is not an address"):
        parse_address("28961")


def test_a_pulse_beats_while_the_main_thread_is_away(monkeypatch):
    monkeypatch.setattr("iw4l_player.net.pulse._BEAT_SECONDS", 0.01)
    beats = queue.Queue()
    pulse = Pulse(beats.put)
    assert beats.get(timeout=60) < beats.get(timeout=60)
    pulse.stop()
