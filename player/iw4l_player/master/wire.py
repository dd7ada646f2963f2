"""How both ends use a QUIC connection: messages on a stream each way, relayed packets in its datagrams."""

import logging
from collections.abc import Iterable
from typing import Any

from aioquic.quic.configuration import QuicConfiguration
from aioquic.quic.congestion.base import register_congestion_control
from aioquic.quic.congestion.reno import RenoCongestionControl
from aioquic.quic.connection import QuicConnection
from aioquic.quic.packet_builder import QuicSentPacket

from iw4l_player.master.terms import ALPN, EXPIRY_SECONDS

REQUESTS, REPLIES = 2, 3  # The first one-way stream of a client, and that of a server.
_MAX_QUEUED_DATAGRAMS = 128  # A late game packet is worth less than a lost one.
_MAX_QUEUED_BYTES = 128 << 10
_MAX_FRAME = 1200
_LEAST_WINDOW = 64  # Packets: the snapshots of a full match over a round trip of a third of a second.

# aioquic would print what strangers make it complain about, their own words included.
logging.getLogger("quic").disabled = True


class _WideWindow(RenoCongestionControl):
    """Reno with a floor. A match cannot send less, so on a lossy line a smaller window only queues it for seconds.

    A quarter of the window leaves at once, which also spares a listing the wait on timers.
    """

    def __init__(self, *, max_datagram_size: int) -> None:
        super().__init__(max_datagram_size=max_datagram_size)
        self.congestion_window = self._floor = _LEAST_WINDOW * max_datagram_size

    def on_packets_lost(self, *, now: float, packets: Iterable[QuicSentPacket]) -> None:
        super().on_packets_lost(now=now, packets=packets)
        self.congestion_window = max(self.congestion_window, self._floor)

    def on_persistent_congestion(self) -> None:
        super().on_persistent_congestion()
        self.congestion_window = self._floor


register_congestion_control("iw4l", _WideWindow)


def configuration(**particulars: Any) -> QuicConfiguration:
    return QuicConfiguration(
        alpn_protocols=[ALPN],
        congestion_control_algorithm="iw4l",
        idle_timeout=EXPIRY_SECONDS,
        max_datagram_frame_size=_MAX_FRAME,
        **particulars,
    )


# aioquic queues without bound, and tells the length of its queues only through private names, so its minor
# version is pinned. An acknowledged ping is no measure, since pings overtake both queues.


def send_bytes(quic: QuicConnection, stream_id: int, data: bytes) -> bool:
    """False if the other end has stopped reading."""
    stream = quic._streams.get(stream_id)
    if not quic.can_send_stream_data(stream_id) or (stream and len(stream.sender._buffer) > _MAX_QUEUED_BYTES):
        return False
    quic.send_stream_data(stream_id, data)
    return True


def send_datagram(quic: QuicConnection, datagram: bytes) -> None:
    fits = len(datagram) <= (quic.get_datagram_frame_capacity() or -1)
    if fits and len(quic._datagrams_pending) < _MAX_QUEUED_DATAGRAMS:
        quic.send_datagram_frame(datagram)
