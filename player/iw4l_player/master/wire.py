"""How both ends use a QUIC connection: messages on a stream each way, relayed packets in its datagrams."""

import logging
from typing import Any

from aioquic.quic.configuration import QuicConfiguration
from aioquic.quic.congestion.base import register_congestion_control
from aioquic.quic.congestion.reno import RenoCongestionControl
from aioquic.quic.connection import QuicConnection

from iw4l_player.master.terms import ALPN, EXPIRY_SECONDS

REQUESTS, REPLIES = 2, 3  # The first one-way stream of a client, and that of a server.
_MAX_QUEUED_DATAGRAMS = 128  # A late game packet is worth less than a lost one.
_MAX_QUEUED_BYTES = 128 << 10
_MAX_FRAME = 1200
_FIRST_WINDOW = 32  # Packets.

# aioquic would print what strangers make it complain about, their own words included.
logging.getLogger("quic").disabled = True


class _WideStart(RenoCongestionControl):
    """A quarter of the window leaves at once. From QUIC's usual ten packets, a listing would wait on timers."""

    def __init__(self, *, max_datagram_size: int) -> None:
        super().__init__(max_datagram_size=max_datagram_size)
        self.congestion_window = _FIRST_WINDOW * max_datagram_size


register_congestion_control("iw4l", _WideStart)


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
    if not quic.can_send_stream_data(stream_id) or (
        stream and len(stream.sender._buffer) > _MAX_QUEUED_BYTES
    ):
        return False
    quic.send_stream_data(stream_id, data)
    return True


def send_datagram(quic: QuicConnection, datagram: bytes) -> None:
    fits = len(datagram) <= (quic.get_datagram_frame_capacity() or -1)
    if fits and len(quic._datagrams_pending) < _MAX_QUEUED_DATAGRAMS:
        quic.send_datagram_frame(datagram)
