"""Runs jobs in other processes, so that one that fails or crashes does so alone."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from queue import LifoQueue
from typing import Any, NoReturn, Protocol, Self

from iw4l_cache import timeline
from iw4l_cache.errors import Iw4lError
from iw4l_converter.bake.machine import default_workers
from iw4l_converter.problems import surprise

_CONTEXT = multiprocessing.get_context("spawn")


@dataclass(frozen=True, eq=False)
class Job:
    label: str
    weight: int  # Its share of the stage's work, in any unit. The heaviest start first.
    work: Callable[[], Any]  # A partial of a module's function, since it crosses to another process.
    urgent: bool = False  # Slower than its weight says, so it must not be left to finish alone.


class Progress(Protocol):
    def begin(self, title: str, jobs: Sequence[Job]) -> None: ...
    def finish(self, job: Job) -> None: ...
    def tell(self, message: str) -> None: ...


class JobError(Iw4lError):
    """Stands in for the result of a job that has none."""


class WorkerCrashError(JobError):
    def __init__(self, job: Job) -> None:
        super().__init__(f"{job.label}: the worker process died or ran out of memory. Close other programs.")


class Workers:
    """A process starts with its first job, so a bake with nothing to do starts none."""

    def __init__(self, count: int | None, progress: Progress) -> None:
        self._progress = progress
        # Workers hold one end. When the other closes, because we are done or were killed, they exit.
        self._lifeline, self._held_end = _CONTEXT.Pipe(duplex=False)
        self._all = [_Worker(self._lifeline) for _ in range(count or default_workers())]
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._all:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(len(self._all))  # Each waits on the worker that it has taken.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._held_end.close()
        self._threads.shutdown()
        self._stop_all()
        self._lifeline.close()

    def run(self, title: str, jobs: Sequence[Job]) -> Iterator[tuple[Job, Any]]:
        """Each job with its result, or its JobError, as it finishes. An OSError, as of a full disk, is raised."""
        if not jobs:
            return
        self._progress.begin(title, jobs)
        with timeline.span(title):
            ordered = sorted(jobs, key=lambda job: (-job.urgent, -job.weight))
            futures = {self._threads.submit(self._attempt, job): job for job in ordered}
            casualties = []
            for future in as_completed(futures):
                if isinstance(future.result(), WorkerCrashError):
                    casualties.append(futures[future])
                else:
                    self._progress.finish(futures[future])
                    yield futures[future], future.result()
            for job in casualties:  # With all the memory to itself, it may get through.
                self._stop_all()
                result = self._threads.submit(self._attempt, job).result()
                self._progress.finish(job)
                yield job, result

    def _attempt(self, job: Job) -> Any:
        worker = self._idle.get()
        try:
            return worker.run(job)
        finally:
            self._idle.put(worker)

    def _stop_all(self) -> None:
        for worker in self._all:
            worker.stop()


class _Worker:
    def __init__(self, lifeline: Any) -> None:
        self._lifeline = lifeline
        self._process: Any = None
        self._pipe: Any = None

    def run(self, job: Job) -> Any:
        if self._process is None:
            self._start()
        try:
            self._pipe.send((job, bool(timeline.listeners)))
            result, events = self._pipe.recv()
        except (EOFError, OSError):
            result, events = MemoryError(), []
        for event in events:
            timeline.listeners.tell(event)
        if isinstance(result, MemoryError):
            self.stop()
            return WorkerCrashError(job)
        if isinstance(result, OSError):
            raise result
        return result

    def stop(self) -> None:
        if self._process:
            self._pipe.close()
            self._process.join()
            self._process = None

    def _start(self) -> None:
        self._pipe, far_end = _CONTEXT.Pipe()
        with far_end:
            process = _CONTEXT.Process(target=_serve, args=(far_end, self._lifeline))
            process.start()
        self._process = process


def _serve(pipe: Any, lifeline: Any) -> NoReturn:
    """A worker's life. It holds nothing that is worth the time that Python takes to shut down."""

    def exit_with_parent() -> NoReturn:
        try:
            lifeline.recv_bytes()
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Or numpy would start a thread for each core, in each worker.
    gc.disable()  # A job makes millions of objects that all live to its end.
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_work(*pipe.recv()))
            gc.collect()
            gc.freeze()  # What outlives a job is modules and kernels, which need not be searched again.
    os._exit(0)


def _work(job: Job, traced: bool) -> tuple[Any, list[timeline.Event]]:
    events: list[timeline.Event] = []
    with timeline.listeners.including(events.append) if traced else nullcontext():
        timeline.name_process("worker")
        with timeline.span(job.label):
            try:
                result = job.work()
            except MemoryError:
                result = MemoryError()  # numpy's own kind would import it into the bake's process.
            except OSError as error:
                result = error
            except Iw4lError as error:
                result = JobError(str(error))
            except Exception as error:
                result = JobError(f"{job.label}: {surprise(error)}.")
    return result, events
