"""Timings and counters for whoever listens: a `--trace` file, or the frame times on screen.

Events are those of the Trace Event Format, which Perfetto opens. With nobody listening, a span costs one test.
"""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from iw4l_cache.listeners import Listeners

Event = dict[str, Any]
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

listeners = Listeners[Event]()

_UNHEARD = nullcontext()
_GPU_TRACK = (1 << 22) + 1  # In place of a thread's id, and one that no system gives out.
_gpu_busy_until = 0.0


def now() -> float:
    """Microseconds, on a clock that every process shares."""
    return time.perf_counter_ns() / 1000


def span(name: str) -> AbstractContextManager[None]:
    return _span(name) if listeners else _UNHEARD


def timed(name: str) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Makes each call of a function a span."""

    def decorate(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(function)
        def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            if not listeners:
                return function(*args, **kwargs)
            with _span(name):
                return function(*args, **kwargs)

        return call

    return decorate


def gpu_span(began: float, duration: float) -> None:
    """Work that was submitted at `began`. It cannot start before the last has ended, nor may slices overlap."""
    global _gpu_busy_until
    began = max(began, _gpu_busy_until)
    _gpu_busy_until = began + duration + 1
    _emit("X", "GPU", ts=began, dur=duration, tid=_GPU_TRACK)


def counter(name: str, **values: float) -> None:
    if listeners:
        _emit("C", name, ts=now(), args=values)


def name_process(name: str) -> None:
    _emit("M", "process_name", args={"name": name})


@contextmanager
def tracing(path: Path, process: str) -> Iterator[None]:
    """Write events to a file as they come. It is a bare array, the form that Perfetto opens even if cut short."""
    lock = threading.Lock()
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:

        def write(event: Event) -> None:
            with lock:
                file.write(f",\n{json.dumps(event)}")

        file.write("[\n" + json.dumps(_event("M", "process_name", args={"name": process})))
        write(_event("M", "thread_name", tid=_GPU_TRACK, args={"name": "GPU"}))
        try:
            with listeners.including(write), span(process):
                yield
        finally:
            file.write("\n]\n")


@contextmanager
def _span(name: str) -> Iterator[None]:
    began = now()
    try:
        yield
    finally:
        _emit("X", name, ts=began, dur=round(now() - began, 3))


def _emit(phase: str, name: str, **fields: Any) -> None:
    listeners.tell(_event(phase, name, **fields))


def _event(phase: str, name: str, **fields: Any) -> Event:
    return {"ph": phase, "name": name, "pid": os.getpid(), "tid": threading.get_native_id(), **fields}
