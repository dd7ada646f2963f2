"""A real master on loopback, and the library that players use it through."""

import random
import re
import socket
import time
from contextlib import ExitStack, closing

import pytest
from aioquic.buffer import Buffer
from aioquic.quic.connection import QuicConnection
from aioquic.quic.packet import QuicPacketType, pull_quic_header

from iw4l_cache.errors import Iw4lError
from iw4l_player.master import wire
from iw4l_player.master.identity import initialise
from iw4l_player.master.link import Link, WrongMasterError
from iw4l_player.master.messages import Browse, Join
from iw4l_player.master.publishing import Publisher
from iw4l_player.master.relay import Relayed
from iw4l_player.master.server import Log
from iw4l_player.master.signals import Sign, Signal, read_signal
from iw4l_player.master.visiting import find_way, finish, list_rooms
from iw4l_player.net.address import Address
from iw4l_player.net.transport import MAX_DATAGRAM
from iw4l_player.net.udp import UdpTransport
from tests.needs import need
from tests.player.master.masters import Master, advert, loopback_socket, until


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    with Master(tmp_path_factory.mktemp("master")) as running:
        yield running


@pytest.fixture
def keep():
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


class Echo:
    """A host that sends back whatever reaches it."""

    def __init__(self, master, name, direct=True):
        self.udp = UdpTransport(master.server.address._replace(port=0))
        self.said = []
        self.advert = advert(name)
        self.publisher = Publisher(master.server, self.udp if direct else None, name, self.said.append)
        until(lambda: self.said, self.poll)

    def poll(self):
        self.publisher.poll(lambda: self.advert, time.monotonic())
        for transport in self.udp, self.publisher.relay:
            for datagram, peer in transport.receive():
                transport.send(datagram, peer)

    def beside(self, steps):
        def both():
            while True:
                self.poll()
                try:
                    yield next(steps)
                except StopIteration as end:
                    return end.value

        return finish(both())

    def close(self):
        self.publisher.close()
        self.udp.close()


def check_echo(host, way):
    way.transport.send(largest := b"\x01" * MAX_DATAGRAM, way.host)
    assert until(lambda: list(way.transport.receive()), host.poll) == [(largest, way.host)]


@pytest.mark.parametrize(("host_direct", "guest_direct"), [(True, True), (True, False), (False, True)])
def test_the_way_is_direct_unless_either_end_wants_the_relay(master, keep, host_direct, guest_direct):
    host = keep(Echo(master, name := f"{host_direct} {guest_direct}", host_direct))
    way = host.beside(find_way(master.server, name, direct=guest_direct))
    keep(way.transport)
    assert way.host == host.udp.address if host_direct and guest_direct else isinstance(way.host, Relayed)
    check_echo(host, way)


def test_ipv6_and_a_master_that_does_not_relay(tmp_path, keep):
    need(socket.has_dualstack_ipv6(), "this computer has no IPv6")
    with Master(tmp_path, "--relay-limit", "0", host="::1") as master:
        host = keep(Echo(master, "six"))
        way = host.beside(find_way(master.server, "six"))
        keep(way.transport)
        assert way.host == Address("::1", host.udp.address.port)
        check_echo(host, way)
        with pytest.raises(Iw4lError, match="does not relay"):
            host.beside(find_way(master.server, "six", direct=False))


def test_a_room_follows_its_match_and_waits_for_a_taken_name(master, keep):
    first, second = keep(Echo(master, "wanted")), keep(Echo(master, "wanted"))
    assert 'already has a room called "wanted"' in second.said[0]
    first.advert = advert("wanted", players=9)
    link = keep(Link(master.server))
    until(lambda: time.sleep(0.2) or first.advert in first.beside(list_rooms(link)))
    first.close()
    until(lambda: second.publisher.listed, second.poll)
    assert len(second.said) == 2


def test_another_certificate_is_refused(master, tmp_path, keep):
    with pytest.raises(WrongMasterError, match="its certificate is not the one in your"):
        finish(list_rooms(keep(Link(initialise(tmp_path, master.server.address)))))


def test_another_protocol_version_is_named(master, keep, monkeypatch):
    monkeypatch.setattr(wire, "ALPN", "iw4l-master/0")
    with pytest.raises(WrongMasterError, match="version of iw4l"):
        finish(list_rooms(keep(Link(master.server))))


def test_a_port_where_nothing_answers(tmp_path, keep, monkeypatch):
    monkeypatch.setattr("iw4l_player.master.link.SILENCE_SECONDS", 0.2)
    mute = Address(*keep(loopback_socket()).getsockname())
    with pytest.raises(Iw4lError, match=f"No master answers at {mute}"):
        finish(list_rooms(keep(Link(initialise(tmp_path, mute)))))


def first_datagram(master):
    quic = QuicConnection(configuration=wire.configuration())
    quic.connect(master.server.address, 0)
    return quic.datagrams_to_send(0)[0][0]


def test_a_stranger_gets_a_retry_and_never_more_than_it_sent(master, keep):
    stranger, link, initial = keep(loopback_socket()), keep(Link(master.server)), first_datagram(master)
    finish(list_rooms(link))

    def answers(*datagrams):
        """A probe marks the end, since the master answers in order."""
        marker = Signal(Sign.PROBE, link.ticket).encode()
        for datagram in (*datagrams, marker):
            stranger.sendto(datagram, master.server.address)
        return list(iter(lambda: None if read_signal(reply := stranger.recv(2048)) else reply, None))

    (retry,) = answers(initial)
    assert pull_quic_header(Buffer(data=retry), 8).packet_type == QuicPacketType.RETRY
    assert len(retry) < len(initial)
    unknown_version, unknown_ticket = b"\xc0abcd\0\0", Signal(Sign.PROBE, bytes(16)).encode()
    assert answers(b"", b"\x40" * 30, initial[:1199], unknown_version, unknown_ticket) == []

    chance = random.Random(3)
    for _ in range(15):
        batch = [bytearray(initial) for _ in range(40)]
        for datagram in batch:
            datagram[chance.randrange(32)] = chance.randrange(256)
        assert all(len(reply) < 200 for reply in answers(*batch))
        link.poll()
    assert isinstance(finish(list_rooms(link)), list)


@pytest.mark.parametrize(
    ("misbehave", "reason"),
    [
        (lambda link: link.ask(Join("x" * 2000)), "larger than the limit"),
        (lambda link: [link.ask(Browse()) for _ in range(200)], "5 requests a second"),
        (lambda link: link.ask(Join(7)), "malformed"),
        (lambda link: link.ask(Join("\x1b[2Jx\nforged")), r'no room called "\[2Jx forged"'),
    ],
)
def test_a_bad_request_ends_its_own_connection_only(master, keep, misbehave, reason):
    good, bad = keep(Link(master.server)), keep(Link(master.server))
    for link in good, bad:
        finish(list_rooms(link))
    misbehave(bad)
    until(lambda: bad.failure, bad.poll)
    assert re.search(reason, str(bad.failure))
    master.program.expect(f"^\\S+Z 127.0.0.1:\\d+ was refused: .*{reason}")
    assert isinstance(finish(list_rooms(good)), list)


def test_queues_toward_a_peer_that_reads_nothing_are_bounded(master, keep):
    link = keep(Link(master.server))
    finish(list_rooms(link))
    for _ in range(1000):  # Nothing is sent, and so nothing is acknowledged.
        wire.send_datagram(link._quic, bytes(100))
    assert len(link._quic._datagrams_pending) == 128
    assert sum(wire.send_bytes(link._quic, wire.REQUESTS, bytes(1024)) for _ in range(1000)) <= 129


def test_the_log_is_bounded_and_says_what_it_left_out(capsys, monkeypatch):
    log = Log()
    for now, lines in (100, 5000), (101, 1):
        monkeypatch.setattr(time, "monotonic", lambda now=now: now)
        for _ in range(lines):
            log("line\x1b")
    printed = capsys.readouterr().out.splitlines()
    assert len(printed) == 1001
    assert printed[-1].endswith("Z line\\x1b (and 4,000 lines were left out before this)")
