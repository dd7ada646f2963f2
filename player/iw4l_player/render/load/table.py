"""Filling the array fields of structs."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np

from iw4l_cache.native.structs import Struct


def link(owner: Struct, **arrays: np.ndarray) -> None:
    """Point a struct's array fields at rows."""
    for field, rows in arrays.items():
        setattr(owner, field, rows)


class Table:
    """Rows that can be added to."""

    def __init__(self, dtype: np.dtype, moved: Callable[[np.ndarray], None] = lambda store: None) -> None:
        self._store, self._moved = np.zeros(0, dtype), moved
        self._known: dict[Hashable, int] = {}
        self.count = 0

    @classmethod
    def within(cls, owner: Struct, field: str) -> "Table":
        """Keeps the struct pointing at its rows as they move. Kernels see spare rows too, which are zero."""
        empty = getattr(owner, field).rows
        return cls(np.dtype((empty.dtype, empty.shape[1:])), partial(setattr, owner, field))

    @property
    def rows(self) -> np.ndarray:
        return self._store[: self.count]

    def add(self, count: int) -> tuple[int, np.ndarray]:
        """Zeroed rows to fill in before the next addition, and the number of the first."""
        first, self.count = self.count, self.count + count
        if self.count > len(self._store):
            old = self._store
            self._store = np.zeros((2 * self.count + 256, *old.shape[1:]), old.dtype)
            self._store[:first] = old[:first]
            self._moved(self._store)
        return first, self._store[first : self.count]

    def extend(self, rows: Any) -> int:
        first, room = self.add(len(rows))
        if len(rows):
            room[:] = rows
        return first

    def append(self, row: Any) -> int:
        return self.extend([row])

    def share(self, rows: list[tuple[Any, ...]]) -> int:
        """Like `extend`, but equal runs are stored once."""
        key = tuple(rows)
        if key not in self._known:
            self._known[key] = self.extend(rows)
        return self._known[key]
