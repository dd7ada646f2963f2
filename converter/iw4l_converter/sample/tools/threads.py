"""Painting, tracing and deflating release the GIL, so threads are enough to use every core."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from iw4l_cache.cores import usable_cores

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_THREADS = 8


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(min(usable_cores(), MAX_THREADS)) as pool:
        return list(pool.map(work, items))
