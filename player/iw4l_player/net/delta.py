"""The kernels that code a state and its events against a snapshot that both ends already have.

What the coder has learnt is part of a snapshot. So it adapts to the match without any trained table, and
loses nothing when a packet does not arrive.
"""

import math
from typing import Annotated

import numpy as np

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp
from iw4l_cache.native.structs import Array, Struct, assign, i16, i32, span, u8
from iw4l_player.net.columns import (
    COLUMNS,
    EVENT_KINDS,
    EVENT_ODDS,
    GROUPS,
    PLAYER_ODDS,
    SNAPSHOT_BYTES,
    STATE_ODDS,
    Column,
    Group,
    Guess,
    Plan,
)
from iw4l_player.net.range_coder import ODDS_A_NUMBER, Coder, bit_length, code_bit, code_number, finish, start
from iw4l_player.sim.state import Event
from iw4l_player.sim.terms import MAX_EVENTS, MAX_PLAYERS, NOBODY, TICK, TICK_MS

EVENT_BYTES = Event.dtype.itemsize
MALFORMED = -1

_SOURCES = MAX_PLAYERS + 1
_KIND_BITS = (EVENT_KINDS - 1).bit_length()
_FARTHEST = 2.0**23  # Steps. Up to here a float holds every one.


class Odds(Struct):
    groups: Annotated[Array[i16], GROUPS]
    numbers: Annotated[Array[i16], STATE_ODDS + PLAYER_ODDS]  # Rounded, then the own player's.
    another: Annotated[Array[i16], EVENT_KINDS]  # These four are by the kind of the event before.
    kinds: Annotated[Array[i16], EVENT_KINDS << _KIND_BITS]
    ticks: Annotated[Array[i16], EVENT_KINDS * ODDS_A_NUMBER]
    sources: Annotated[Array[i16], EVENT_KINDS * ODDS_A_NUMBER]
    events: Annotated[Array[i16], EVENT_KINDS * EVENT_ODDS]


class Snapshot(Struct):
    """A state as one player is told it. All zeros is the baseline for one who has been told nothing."""

    tick: i32
    state: Annotated[Array[u8], SNAPSHOT_BYTES]
    moods: Annotated[Array[u8], COLUMNS]  # How far off each guess was last time.
    examples: Annotated[Array[u8], EVENT_KINDS * _SOURCES * EVENT_BYTES]  # The last of each kind and source.
    odds: Odds


class News(Struct):
    """What is to be written. Reading fills in the events."""

    tick: i32
    exact: Annotated[Array[u8], SNAPSHOT_BYTES]
    rounded: Annotated[Array[u8], SNAPSHOT_BYTES]
    events: Array[Event]  # Room for MAX_EVENTS,
    event_bytes: Array[u8]  # and the same memory.


@kernel
def round_off(plan: Plan, news: News) -> None:
    for column in plan.columns:
        if not column.private:
            number = _number(news.exact, column.start, column.width, column.step)
            _store(news.rounded, column.start, column.width, column.step, number)


@kernel
def code_snapshot(
    coder: Coder, plan: Plan, news: News, event_count: int, player: int, base: Snapshot, snapshot: Snapshot
) -> int:
    """Makes `snapshot`. Returns the number of events, or MALFORMED. The player's own are not written."""
    assign(snapshot, base)
    snapshot.tick = news.tick
    start(coder)
    for row in range(len(plan.groups)):
        group = plan.groups[row]
        own = group.player == player
        source = news.exact if own else news.rounded
        changed = not coder.reading and _differ(source, base.state, group)
        if code_bit(coder, snapshot.odds.groups, row, changed):
            for index in range(group.first_column, group.first_column + group.column_count):
                if own or not plan.columns[index].private:
                    _code_column(coder, plan.columns[index], index, own, source, base, snapshot)
    count = _code_events(coder, plan, news, event_count, player, snapshot)
    finish(coder)
    return count


@subroutine
def _differ(one: Array[u8], other: Array[u8], group: Group) -> bool:
    difference = 0
    for offset in range(group.start, group.end):
        difference |= one[offset] ^ other[offset]
    return difference != 0


@subroutine
def _code_column(
    coder: Coder, column: Column, index: int, own: bool, source: Array[u8], base: Snapshot, snapshot: Snapshot
) -> None:
    offset, width, step = column.start, column.width, 0.0 if own else column.step
    odds, first, mood = snapshot.odds.numbers, column.odds + (STATE_ODDS if own else 0), snapshot.moods[index]
    number = 0 if coder.reading else _number(source, offset, width, step)
    guess = _number(base.state, offset, width, step)
    if column.guess == Guess.NOW:
        snapshot.moods[index] = code_bit(coder, odds, first + mood, number != guess)
        if not snapshot.moods[index]:
            return
        guess, mood = snapshot.tick * TICK_MS, 2
    elif column.guess == Guess.ECHO:
        guess += _number(snapshot.state, column.guide, width, step)
        guess -= _number(base.state, column.guide, width, step)
    elif column.guess == Guess.TRAVEL and not own:
        speed = _number(snapshot.state, column.guide, width, 1.0) + _number(base.state, column.guide, width, 1.0)
        guess += int(speed * 0.5 * clamp(snapshot.tick - base.tick, 0.0, 100.0) * TICK / step)
    miss = code_number(coder, odds, first, mood, _wrapped(number - guess, width))
    if column.guess != Guess.NOW:
        snapshot.moods[index] = (mood > 1) if miss == 0 else 2 + (bit_length(abs(miss)) > 2)
    _store(snapshot.state, offset, width, step, _wrapped(guess + miss, width))


@subroutine
def _code_events(coder: Coder, plan: Plan, news: News, count: int, player: int, snapshot: Snapshot) -> int:
    odds, row = snapshot.odds, 0
    tick, kind, source = snapshot.tick, 0, NOBODY
    while True:
        while row < count and news.events[row].source == player:
            row += 1
        if not code_bit(coder, odds.another, kind, row < count):
            return row
        if row == MAX_EVENTS:
            return MALFORMED
        event, node = news.events[row], 1
        for place in range(_KIND_BITS - 1, -1, -1):
            node = 2 * node + code_bit(coder, odds.kinds, (kind << _KIND_BITS) + node, event.kind >> place & 1)
        kind = node - (1 << _KIND_BITS)
        if kind >= EVENT_KINDS:
            return MALFORMED
        tick += code_number(coder, odds.ticks, kind * ODDS_A_NUMBER, 0, event.tick - tick)
        source += code_number(coder, odds.sources, kind * ODDS_A_NUMBER, 0, event.source - source)
        if not (NOBODY <= source < MAX_PLAYERS and 0 <= tick <= snapshot.tick):
            return MALFORMED
        event.tick, event.kind, event.source = tick, kind, source
        example = span(snapshot.examples, (kind * _SOURCES + source + 1) * EVENT_BYTES, EVENT_BYTES)
        _code_event(coder, plan, span(news.event_bytes, row * EVENT_BYTES, EVENT_BYTES), example, odds, kind)
        row += 1


@subroutine
def _code_event(coder: Coder, plan: Plan, event: Array[u8], example: Array[u8], odds: Odds, kind: int) -> None:
    for column in plan.event_columns:
        offset, width, step = column.start, column.width, column.step
        guess = _number(example, offset, width, step)
        miss = _wrapped(_number(event, offset, width, step) - guess, width)
        miss = code_number(coder, odds.events, kind * EVENT_ODDS + column.odds, guess == 0, miss)
        _store(example, offset, width, step, _wrapped(guess + miss, width))
        _store(event, offset, width, step, _wrapped(guess + miss, width))


@subroutine
def _wrapped(number: int, width: int) -> int:
    half = 1 << 8 * width - 1
    return (number + half & 2 * half - 1) - half


@subroutine
def _number(raw: Array[u8], offset: int, width: int, step: float) -> int:
    """With a step, a float as a count of them. Without, the bits as a signed number."""
    bits = raw[offset]
    if width > 1:
        bits |= raw[offset + 1] << 8
    if width > 2:
        bits |= raw[offset + 2] << 16 | raw[offset + 3] << 24
    if step == 0.0:
        return _wrapped(bits, width)
    steps = float(np.uint32(bits).view(np.float32)) / step
    return math.floor(steps + 0.5) if abs(steps) < _FARTHEST else 0


@subroutine
def _store(raw: Array[u8], offset: int, width: int, step: float, number: int) -> None:
    bits = number if step == 0.0 else int(np.float32(number * step).view(np.int32))
    raw[offset] = bits & 0xFF
    if width > 1:
        raw[offset + 1] = bits >> 8 & 0xFF
    if width > 2:
        raw[offset + 2], raw[offset + 3] = bits >> 16 & 0xFF, bits >> 24 & 0xFF
