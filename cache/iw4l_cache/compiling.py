"""Telling the user that kernels are compiling, which they do once for each version."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

_watchers: list[Callable[[str], None]] = []


@contextmanager
def watching_compiles(tell: Callable[[str], None]) -> Iterator[None]:
    """Call `tell` with a line for the user when a kernel is not on disk and must be compiled, then with nothing."""
    _watchers.append(tell)
    try:
        yield
    finally:
        _watchers.remove(tell)


def announce(text: str) -> None:
    for tell in list(_watchers):
        tell(text)


@contextmanager
def announcing(module: str) -> Iterator[None]:
    """While a kernel of this module compiles."""
    package = module.split(".")[:2][-1]
    announce(f"Compiling {package} for this machine. That happens only once.")
    try:
        yield
    finally:
        announce("")
