"""Whoever wants to hear of something. It is a list, so asking whether there is anyone costs one test."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

News = TypeVar("News")


class Listeners(list[Callable[[News], None]]):
    @contextmanager
    def including(self, listener: Callable[[News], None]) -> Iterator[None]:
        self.append(listener)
        try:
            yield
        finally:
            self.remove(listener)

    def tell(self, news: News) -> None:
        for listener in tuple(self):  # Another thread may leave meanwhile.
            listener(news)
