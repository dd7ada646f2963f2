"""QUIC as both ends use it, on simulated time."""

import struct
from statistics import quantiles

from aioquic.quic.connection import QuicConnection
from aioquic.quic.events import DatagramFrameReceived

from iw4l_player.master import wire
from iw4l_player.master.identity import initialise, read_identity
from iw4l_player.master.terms import SERVER_NAME
from iw4l_player.net.snapshots import SNAPSHOT_TICKS
from iw4l_player.sim.terms import MAX_PLAYERS, TICK
from tests.player.net.link import POOR, Network, Socket

SNAPSHOT = struct.Struct("<d500x")  # When it was sent, at the size that makes 10 kB/s.


def connections(folder, now):
    server, identity = initialise(folder, None), read_identity(folder)
    host = QuicConnection(configuration=wire.configuration(server_name=SERVER_NAME, cadata=server.pem))
    host.connect("master", now)
    master = QuicConnection(
        configuration=wire.configuration(is_client=False, certificate=identity.certificate, private_key=identity.key),
        original_destination_connection_id=host.original_destination_connection_id,
    )
    return host, master


def test_a_poor_line_to_the_master_carries_a_full_match_without_a_queue(tmp_path):
    network = Network(POOR)
    host, master = connections(tmp_path, network.now)
    ends, sent, delays = {host: Socket(network, "host"), master: Socket(network, "master")}, 0, []
    for tick in range(round(8 / TICK)):
        now = network.now = network.now + TICK
        if tick % SNAPSHOT_TICKS == 0 and 2 < tick * TICK < 7:
            for _ in range(MAX_PLAYERS):
                wire.send_datagram(host, SNAPSHOT.pack(now))
                sent += 1
        for quic, socket in ends.items():
            for datagram, sender in socket.receive():
                quic.receive_datagram(datagram, sender, now)
            if (timer := quic.get_timer()) is not None and now >= timer:
                quic.handle_timer(now)
            for datagram, receiver in quic.datagrams_to_send(now):
                network.carry(datagram, socket.name, receiver)
        for event in iter(master.next_event, None):
            if isinstance(event, DatagramFrameReceived):
                delays.append(now - SNAPSHOT.unpack(event.data)[0])
    assert len(delays) > 0.85 * sent
    assert quantiles(delays, n=10)[-1] < POOR.round_trip / 2 + POOR.jitter + 2 * TICK
