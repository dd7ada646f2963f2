"""A client's network figures: for `set net_graph 1`, `status` and the timeline."""

import time
from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from iw4l_cache import timeline
from iw4l_player.session.interface import Interface
from iw4l_player.session.session import Session
from iw4l_player.sim.terms import TICK, TICK_MS
from iw4l_player.ui.graph import SAMPLES, TOP, WIDTH, draw_graph
from iw4l_player.ui.theme import MARGIN

if TYPE_CHECKING:
    from iw4l_player.net.client import Client
    from iw4l_player.net.prediction import Prediction
    from iw4l_player.ui.canvas import Canvas

_SAMPLE_TICKS = 6
_RATE_SAMPLES = 20  # Rates are over two seconds.
_POOR_PING = 150


class _Totals(NamedTuple):
    seconds: float
    bytes_in: int
    bytes_out: int
    corrections: int


class NetGraph:
    def __init__(self, session: Session) -> None:
        self.figures: tuple[tuple[str, str], ...] = ()
        self._session = session
        self._totals: deque[_Totals] = deque(maxlen=_RATE_SAMPLES + 1)
        self._round_trips: deque[float] = deque(maxlen=SAMPLES)
        session.companion(Interface).layers.append(self._draw)

    def clear(self) -> None:
        self.figures = ()
        self._totals.clear()
        self._round_trips.clear()

    def sample(self, client: "Client", prediction: "Prediction") -> None:
        channel, totals = client.channel, self._totals
        if channel is None or self._session.ticks % _SAMPLE_TICKS:
            return
        totals.append(_Totals(time.perf_counter(), channel.bytes_in, channel.bytes_out, prediction.corrections))
        self._round_trips.append(1000 * channel.round_trip)
        seconds, *counts = (new - old for new, old in zip(totals[-1], totals[0], strict=True))
        down, up, corrections = (count / max(seconds, TICK) for count in counts)
        delay = (prediction.state.tick - prediction.shown) * TICK_MS
        self.figures = (
            ("ping", f"{channel.ping} ms"),
            ("loss in, out", f"{channel.loss_in:.0%}, {channel.loss_out:.0%}"),
            ("corrections", f"{corrections:.1f} a second"),
            ("others seen", f"{delay:.0f} ms back"),
            ("kB/s in, out", f"{down / 1000:.1f}, {up / 1000:.1f}"),
        )
        timeline.counter("ping", milliseconds=channel.ping)
        timeline.counter("loss", down=channel.loss_in, up=channel.loss_out)
        timeline.counter("corrections", a_second=corrections)
        timeline.counter("bytes a second", down=down, up=up)

    def _draw(self, canvas: "Canvas") -> None:
        settings = self._session.settings
        if self.figures and settings.net_graph:
            x = canvas.width - (MARGIN + WIDTH) * (1 + settings.perf)  # Beside the frame times.
            canvas.keep(draw_graph, x, TOP, self.figures, tuple(self._round_trips), _POOR_PING)
