"""The map's own objects, while they stand in their places."""

import numpy as np

from iw4l_cache.records.shapes import MAX_PARTS
from iw4l_player.sim.state import State
from iw4l_player.sim.terms import Standing, Wear
from iw4l_player.sim.views.drawn import Drawn
from iw4l_player.sim.world import World


def _bytes_that_matter() -> np.ndarray:
    marked = State()
    marked.scenery.removed.rows[:] = marked.scenery.destructibles.rows["wear"] = 1
    marked.objectives.rows["standing"] = 1
    return np.flatnonzero(marked.raw)


_KEY_BYTES = _bytes_that_matter()


def fixed_key(state: State) -> bytes:
    """Changes whenever `fixed` or `broken_panes` would."""
    return state.raw.take(_KEY_BYTES).tobytes()


def fixed(world: World, state: State, room: int = MAX_PARTS) -> list[Drawn]:
    """Entities, props and wrecks. Where `room` is short, the last props give way."""
    removed = np.unpackbits(state.scenery.removed.rows, bitorder="little")
    wear = state.scenery.destructibles.rows["wear"]
    wrecks = {
        found.part: found.wreck for row, found in enumerate(world.layout.destructibles) if wear[row] == Wear.WRECKED
    }
    for row, parts in world.layout.bombed.items():
        if state.objectives[row].standing == Standing.DONE:
            wrecks |= parts
    things = []
    for part, model, brush_model, origin, axes, hidden in world.layout.placed:
        if wrecks.get(part):
            things.append(Drawn(wrecks[part], origin, axes))
        elif not (0 <= part < len(removed) and removed[part]):
            things.append(Drawn(model, origin, axes, hidden_tags=hidden, brush_model=0 if model else brush_model))
    return things[:room]


def broken_panes(world: World, state: State) -> np.ndarray:
    """1 for each of the map's panes that is gone."""
    first = world.tables.first_pane
    end = first + world.layout.pane_count
    return np.unpackbits(state.scenery.removed.rows, count=end, bitorder="little")[first:]
