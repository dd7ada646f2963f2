"""What a host and a guest send when they are introduced, without sockets."""

import pytest

from iw4l_player.master.messages import Introduction
from iw4l_player.master.punching import MAX_CALLERS, TRIES, Caller, Door, target_of
from iw4l_player.master.signals import SIZE, Sign, Signal
from iw4l_player.net.address import Address

TOKEN, GUEST, HOST = b"t" * 16, Address("198.51.100.2", 5000), Address("198.51.100.1", 28960)


class Sent(list):
    def send(self, datagram, peer):
        assert len(datagram) == SIZE
        self.append((Sign(datagram[0]), peer))


def test_a_host_knocks_a_bounded_number_of_times():
    door = Door(sent := Sent())
    for number in range(1000):
        door.expect(number.to_bytes(16), GUEST, 0)
    for step in range(600):
        door.poll(step / 10)
    assert sent == [(Sign.KNOCK, GUEST)] * TRIES * MAX_CALLERS


def test_a_host_answers_only_those_it_expects_and_not_forever():
    door = Door(sent := Sent())
    door.expect(TOKEN, GUEST, 0)
    door.hear(Signal(Sign.CALL, bytes(16)), GUEST)
    door.hear(Signal(Sign.ANSWER, TOKEN), GUEST)
    assert sent == []
    for _ in range(100):
        door.hear(Signal(Sign.CALL, TOKEN), GUEST)
    assert sent == [(Sign.ANSWER, GUEST)] * 2 * TRIES


def test_a_guest_follows_the_host_to_another_port_but_not_to_another_computer():
    caller, moved = Caller(sent := Sent(), TOKEN, HOST), HOST._replace(port=7)
    caller.hear(Signal(Sign.KNOCK, TOKEN), moved)
    caller.hear(Signal(Sign.KNOCK, TOKEN), Address("203.0.113.9", 53))
    caller.hear(Signal(Sign.ANSWER, bytes(16)), HOST)
    assert caller.goes_on(1)
    caller.hear(Signal(Sign.ANSWER, TOKEN), moved)
    assert not caller.goes_on(2)
    assert (sent, caller.reached) == ([(Sign.CALL, moved)], moved)


def target(host, master):
    return target_of(Introduction("a", 1, TOKEN, (host, 9), True), Address(master, 1))


@pytest.mark.parametrize(
    "host",
    ["127.0.0.1", "::1", "::ffff:127.0.0.1", "0.0.0.0", "224.0.0.1", "255.255.255.255", "ff02::1", "169.254.1.1",
     "2001:db8::1%x", "example.org", ""],
)  # fmt: skip
def test_a_master_cannot_aim_us_just_anywhere(host):
    assert target(host, "198.51.100.7") is None


@pytest.mark.parametrize(("host", "master"), [("2001:db8::1", "2001:db8::7"), ("10.0.0.2", "10.0.0.1"), ("::1", "::1")])
def test_other_addresses_are_punched(host, master):
    assert target(host, master) == (host, 9)
