"""Marks what kernels may call. Nothing is compiled, or even imported, until a kernel is missing from disk."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


class Foreign(NamedTuple):
    stand_in: Callable[..., None]
    row: int
    parameters: Sequence[str]


# The compiler takes these off the lists as it learns them.
subroutines: list[Callable[..., Any]] = []
foreign_functions: list[Foreign] = []


def subroutine(function: Function) -> Function:
    """Compile a function into the kernels that call it. Called from Python, it runs as plain Python.

    A column of a numpy row is spelled `row.name` in it, not `row["name"]`.
    """
    subroutines.append(function)
    return function


def foreign(row: int, parameters: Sequence[str]) -> Callable[..., None]:
    """A C function without a result, for kernels: `function(table, *arguments)` calls the address in `table[row]`.

    `parameters` are numpy's names of their types. An Array is passed as its address.
    """

    def stand_in(table: Any, *arguments: Any) -> None:
        raise TypeError("only a kernel can call this")

    foreign_functions.append(Foreign(stand_in, row, parameters))
    return stand_in
