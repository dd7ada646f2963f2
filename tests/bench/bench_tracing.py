"""What spans cost while nobody listens, in a match without frames, where they are densest.

The difference is too small to see between two runs, so a tick's spans are counted, and timed on their own.
"""

import time
import timeit

from iw4l_cache import timeline
from iw4l_player.session.options import Options
from iw4l_player.session.wiring import new_session
from tests.bench.harness import Result

TICKS, CALLS = 2000, 200_000


def unheard_span():
    with timeline.span("nothing"):
        pass


def run(bench):
    session = new_session(Options(str(bench.retail_cache), headless=True))

    def seconds_of(script):
        session.console.start(session.console.script(script), vital=True)
        started = time.thread_time()
        session.run()
        return time.thread_time() - started

    seconds_of("set bots 17; map mp_large; force_match_start; wait 2s")
    tick = seconds_of(f"wait {TICKS}t") / TICKS
    events = []
    with timeline.listeners.including(events.append):
        seconds_of(f"wait {TICKS}t")
    session.close()
    spans, each = len(events) / TICKS, min(timeit.repeat(unheard_span, number=CALLS)) / CALLS
    detail = f"{spans:.1f} spans of {each * 1e9:.0f} ns in a tick of {tick * 1e6:.0f} us"
    yield Result("Tracing, when off: share of a tick", 100 * spans * each / tick, 1, "%", detail)
