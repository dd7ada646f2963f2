"""Tells the timeline how long the GPU took over each frame, a few frames late so as never to wait for it."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from iw4l_cache import timeline
from iw4l_player.render.gl import enums
from iw4l_player.render.gl.objects import Objects


class GpuTimer:
    def __init__(self, objects: Objects) -> None:
        self._objects, self._gl = objects, objects.gl
        self._waiting: deque[tuple[int, float]] = deque()

    @contextmanager
    def timing(self) -> Iterator[None]:
        while self._waiting and self._read(self._waiting[0][0], enums.QUERY_RESULT_AVAILABLE):
            query, began = self._waiting.popleft()
            duration = self._read(query, enums.QUERY_RESULT) / 1000
            if duration <= timeline.now() - began:  # llvmpipe can answer its first query with the machine's uptime.
                timeline.gpu_span(began, duration)
            self._objects.delete("Query", query)
        self._waiting.append((self._objects.make("Query"), timeline.now()))
        self._gl.BeginQuery(enums.TIME_ELAPSED, self._waiting[-1][0])
        try:
            yield
        finally:
            self._gl.EndQuery(enums.TIME_ELAPSED)

    def _read(self, query: int, what: int) -> int:
        value = np.zeros(1, np.uint64)
        self._gl.GetQueryObjectui64v(query, what, value)
        return int(value[0])
