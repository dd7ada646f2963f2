"""The tables that the compiled walker reads and fills."""

from typing import NamedTuple

import numpy as np

FOLLOWS = 0xFFFFFFFF  # A pointer whose data comes next in the stream.
FOLLOWS_WITH_SLOT = 0xFFFFFFFE  # Likewise, after reserving a slot that later pointers can name.

# What a step does. Those from STRING to RESERVE are pointers.
END, STRING, DATA, ALIASED, RESERVE, TRAILING, ENTER, SELECT, SKIP, UNKNOWN = range(10)
# What shared data behind a step adds to the zone's total: its size, nothing, or nothing even from within.
WEIGHED, WEIGHTLESS, UNREAD = range(3)
# Instructions of the stack machine that computes counts and conditions.
RETURN, CONSTANT, OWN, OUTER, ROW, SUBSCRIPT, LOOKUP = range(7)
ADD, SUBTRACT, MULTIPLY, DIVIDE, EQUAL, LESS, OR = range(7, 14)
STACK_SIZE = 16
HEAVIEST = 2**31 - 1  # The most that a column of a span holds.
# How a walk ends.
DONE, PAST_END, BAD_COUNT, BAD_OFFSET, BAD_ALIAS, BAD_TYPE = range(6)
TOO_DEEP, TOO_MANY_POINTERS, TOO_MANY_ASSETS, TOO_MUCH_SHARING = range(6, 10)


def _record(kind: str, names: str) -> np.dtype:
    return np.dtype([(name, kind) for name in names.split()])


# One pointer or embedded struct of a layout. `count`, `rows` and `when` are addresses in the code, with 0 for none.
# `element` is the first step of what it leads to, `size` that struct's size, and `next` the step to go on with.
STEP = _record("i4", "kind offset element size count rows when block align shared asset_type weighing next")
# `width` is the size of the field that is read, negative if it is signed, and 0 if there is none.
INSTRUCTION = _record("i4", "operation operand width length")
# What a pointer led to. The walker overwrites the pointer, at `slot`, with the number of its span; 0 stays null.
# For an asset, `count` is its number. `weight` is the size of all that lies behind it, but for assets that it names.
SPAN = _record("i4", "slot step position count weight")
# Bytes that are consecutive both in a block and in the stream. `span` is 0 for plain data, where runs are merged.
# The slot of a FOLLOWS_WITH_SLOT pointer has position 0.
RUN = _record("i4", "start end position span")
BLOCK = _record("i8", "declared cursor first_run end_run run_limit")
# An array of structs that is being walked, with what to restore when it is done. What they lead to goes to `block`,
# unless it names another than the virtual one.
FRAME = _record("i8", "first_step step position size row rows block span start temp_cursor shared_bytes asset_bytes")
# `asset_bytes` is the weight of all the assets so far that are taken by name only.
STATE = _record(
    "i8",
    "position depth span_count asset_count shared_bytes asset_bytes text_bytes shared_limit "
    "pointer_size offset_bits temp virtual detail",
)


class Walk(NamedTuple):
    data: np.ndarray
    steps: np.ndarray
    code: np.ndarray
    # For each name that follows `outer.` and each struct's first step, an INSTRUCTION to read it.
    outer: np.ndarray
    stack: np.ndarray
    frames: np.ndarray
    blocks: np.ndarray
    runs: np.ndarray
    spans: np.ndarray
    assets: np.ndarray  # The span of each.
    state: np.ndarray
