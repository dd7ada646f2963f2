"""Telling the user that kernels are compiling, which they do once for each version."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_watchers: list[Callable[[str], None]] = []


@contextmanager
def watching_compiles(tell: Callable[[str], None]) -> Iterator[None]:
    """Call `tell` with a line for the user when a kernel is not on disk and must be compiled, then with nothing."""
    _watchers.append(tell)
    try:
        yield
    finally:
        _watchers.remove(tell)


@contextmanager
def showing_compiles(*, log: bool = False) -> Iterator[None]:
    """On a terminal a spinner says why the first run is slow. Elsewhere stderr is for errors, unless `log` is set."""
    with ExitStack() as spinner:

        def tell(text: str) -> None:
            spinner.close()
            if text and sys.stderr.isatty():
                from rich.console import Console
                from rich.live import Live
                from rich.spinner import Spinner

                shown, terminal = Spinner("line", text), Console(stderr=True)
                spinner.enter_context(Live(shown, console=terminal, transient=True, redirect_stdout=False))
            elif text and log:
                print(text, file=sys.stderr, flush=True)

        with watching_compiles(tell):
            yield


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
