"""A map's glass, barrels, props and objectives, as a demo numbers them and as a world does today.

A state refers to them by row, and the rows depend on the rules: a later release may let more things break.
"""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from iw4l_player.sim.events import Kind
from iw4l_player.sim.state import State
from iw4l_player.sim.world import World

_GONE = -1
_EVENT_TABLES = {Kind.GLASS: "panes", Kind.WEAR: "destructibles", Kind.PROP_BROKEN: "props", Kind.OBJECTIVE: "sites"}


def things_of(world: World) -> dict[str, list[str]]:
    """A name for each row, made only of what the game stores. These names are part of the demo format."""
    layout, tables = world.layout, world.tables
    entities = [f"entity {number}" for number in range(tables.first_pane)]
    panes = [f"pane {number}" for number in range(tables.first_prop - tables.first_pane)]
    props = _numbered(prop.model.lower() for prop in layout.props)
    return {
        "parts": entities + panes + props,
        "panes": panes[: len(tables.panes)],
        "destructibles": [entities[found.part] for found in layout.destructibles if found.part < len(entities)],
        "props": props,
        "sites": _numbered(f"{site.kind} {site.label}" for site in tables.sites),
    }


def _numbered(names: Iterable[str]) -> list[str]:
    counts: Counter[str] = Counter()
    numbered = []
    for name in names:
        numbered.append(f"{name} {counts[name]}")
        counts[name] += 1
    return numbered


class Rearrangement:
    """Moves each thing to its row of today. One that the demo lacks stays untouched, and one too many is left out."""

    def __init__(self, world: World, then: dict[str, list[str]]) -> None:
        today = things_of(world)
        self.needed = then != today
        self._tables, self._rows = world.tables, {}
        for table, names in today.items():
            rows = {name: row for row, name in enumerate(names)}
            self._rows[table] = np.array([rows.get(name, _GONE) for name in then.get(table, ())], np.intp)

    def move_state(self, state: State) -> None:
        scenery, tables = state.scenery, self._tables
        removed = np.unpackbits(scenery.removed.rows, bitorder="little")
        self._move("parts", removed, np.unpackbits(tables.removed_at_start.rows, bitorder="little"))
        scenery.removed.rows[:] = np.packbits(removed, bitorder="little")
        self._move("panes", scenery.pane_damage.rows)
        self._move("destructibles", scenery.destructibles.rows)
        idle = np.zeros(len(tables.sites), state.objectives.rows.dtype)
        idle["origin"] = tables.sites.rows["origin"]
        self._move("sites", state.objectives.rows, idle)
        loose = scenery.props.rows
        props = self._today("props", loose["prop"])
        loose["present"] &= props != _GONE
        loose["prop"] = np.where(loose["present"], props, 0)
        self.move_events(state.events.rows)

    def move_events(self, events: np.ndarray) -> None:
        """One that is about something gone becomes no event."""
        for kind, table in _EVENT_TABLES.items():
            chosen = np.flatnonzero(events["kind"] == kind)
            events["value"][chosen] = rows = self._today(table, events["value"][chosen])
            events["kind"][chosen[rows == _GONE]] = Kind.NONE

    def _today(self, table: str, then: np.ndarray) -> np.ndarray:
        rows = np.append(self._rows[table], _GONE)
        return rows[np.where((then >= 0) & (then < len(rows)), then.astype(np.intp), _GONE)]

    def _move(self, table: str, values: np.ndarray, untouched: np.ndarray | None = None) -> None:
        then, rows = values.copy(), self._rows[table][: len(values)]
        values[:] = 0
        if untouched is not None:
            values[: len(untouched)] = untouched
        kept = np.flatnonzero(rows != _GONE)
        values[rows[kept]] = then[kept]
