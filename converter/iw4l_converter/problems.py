"""How a conversion says that it lost something and carried on."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_notes: ContextVar[list[str]] = ContextVar("notes")


def note(message: str) -> None:
    """Record a problem of the asset that is being converted."""
    _notes.get([]).append(message)


def surprise(error: Exception) -> str:
    """A bug that some data brought out, with its place in our code. A report is all that we will see of it."""
    frames = traceback.extract_tb(error.__traceback__)
    last = [frame for frame in frames if "iw4l_" in frame.filename][-1]
    place = f"{Path(last.filename).name}:{last.lineno}"
    return f"iw4l did not expect its content ({type(error).__name__} at {place}: {error})"


@contextmanager
def collecting_notes() -> Iterator[list[str]]:
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        yield notes
    finally:
        _notes.reset(token)
