"""Telling the user that kernels are compiling, which they do once for each version."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING
from weakref import WeakSet

from iw4l_cache.listeners import Listeners

if TYPE_CHECKING:
    from subprocess import Popen

# They hear a line for the user when a kernel is not on disk and must be compiled, and an empty one afterwards.
watchers = Listeners[str]()
helpers: "WeakSet[Popen[bytes]]" = WeakSet()  # Processes that compile, to be ended if the user quits meanwhile.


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

        with watchers.including(tell):
            yield


@contextmanager
def announcing(module: str) -> Iterator[None]:
    """While a kernel of this module compiles."""
    package = module.split(".")[:2][-1]
    watchers.tell(f"Compiling {package} for this machine. That happens only once.")
    try:
        yield
    finally:
        watchers.tell("")
