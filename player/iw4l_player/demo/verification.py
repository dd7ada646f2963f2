"""Simulates a demo's inputs again, and compares every tick with what was recorded."""

import numpy as np

from iw4l_cache.errors import Iw4lError
from iw4l_cache.record import require
from iw4l_player.demo.file import Demo
from iw4l_player.demo.film import SNAPSHOT_BYTES, Reel, state_of
from iw4l_player.demo.history import quick_checksum
from iw4l_player.sim.checks import accept, first_difference
from iw4l_player.sim.inputs import Inputs
from iw4l_player.sim.state import State
from iw4l_player.sim.step import step


def verify(demo: Demo) -> int:
    """Return the number of ticks that agree, which is all of them, or raise with the first tick and field that do not.

    Each tick has a checksum, which finds the tick. The field is the first to show in a snapshot from there on.
    """
    state, first_astray = demo.opening.copy(), None
    for row in range(len(demo.file.reels)):
        reel = demo.film.reel(row)
        checksums_hold = demo.codec.keeps_bytes
        if len(reel.inputs) != reel.ticks[-1] - reel.ticks[0] or len(reel.checksums) != len(reel.inputs):
            raise Iw4lError(f"{demo.file.name} was recorded on a client, which never has the others' inputs.")
        field = first_difference(_visible(state), state_of(reel.snapshots[0]))
        for pressed, checksum in zip(reel.inputs, reel.checksums, strict=True):
            if field:
                break
            step(demo.world, state, _inputs(demo, pressed))
            if checksums_hold and first_astray is None and quick_checksum(state) != checksum:
                first_astray = state.tick
            if first_astray is not None or not checksums_hold:
                field = _rounded_difference(demo, reel, state)
        if field:
            raise _astray(demo, first_astray or state.tick, field)
    closing = demo.closing or state
    field = (
        first_difference(state, closing)
        if demo.codec.keeps_bytes
        else first_difference(_visible(state), _visible(closing))
    )
    if field or first_astray is not None:
        raise _astray(demo, first_astray or state.tick, field or "events")
    return state.tick - demo.opening.tick


def _inputs(demo: Demo, pressed: bytes) -> Inputs:
    inputs = Inputs()
    with demo.file.reading():
        require(len(pressed) <= len(inputs.raw), "a tick has too many orders")
        inputs.raw[: len(pressed)] = np.frombuffer(pressed, np.uint8)
        if inputs.order_count:
            accept(demo.world, inputs)
    return inputs


def _visible(state: State) -> State:
    return state_of(state.raw[:SNAPSHOT_BYTES])


def _rounded_difference(demo: Demo, reel: Reel, state: State) -> str | None:
    if state.tick not in reel.ticks:
        return None
    recorded = reel.snapshots[reel.ticks.index(state.tick)]
    return first_difference(demo.codec.rounded(state.raw[:SNAPSHOT_BYTES]), demo.codec.rounded(recorded))


def _astray(demo: Demo, tick: int, field: str) -> Iw4lError:
    made_by = f"It was recorded by iw4l {demo.file.header.iw4l}, and still plays."
    return Iw4lError(f"{demo.file.name} differs from the simulation from tick {tick} on, first in {field}. {made_by}")
