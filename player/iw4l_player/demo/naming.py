"""Weapons, animations and kinds of event: a demo's block names each number of theirs that it holds."""

from collections.abc import Callable

import numpy as np

from iw4l_player.sim.events import Kind
from iw4l_player.sim.terms import AIRSTRIKE, PREDATOR
from iw4l_player.sim.world import World

Names = dict[str, dict[int, str]]  # By table.
Changes = dict[str, dict[int, int]]  # By table, today's number for each of a block's that differs.
Places = dict[str, np.ndarray]  # By table, where its numbers are in a row.


class Naming:
    """What has a name that is unknown here becomes 0: no weapon, no animation, no event."""

    def __init__(self, world: World) -> None:
        self.renumbered = False  # In anything read so far.
        arsenal, clips = world.arsenal, world.cast.clip_names
        built_in = {arsenal.name(number): number for number in (PREDATOR, AIRSTRIKE)}
        clip_rows = {name.lower(): row for row, name in enumerate(clips)}
        self._name_of: dict[str, Callable[[int], str]] = {
            "weapons": arsenal.name,
            "clips": clips.__getitem__,
            "event kinds": lambda number: Kind(number).name,
        }
        self._number_of: dict[str, Callable[[str], int]] = {
            "weapons": lambda name: built_in.get(name) or arsenal.find(name),
            "clips": lambda name: clip_rows.get(name.lower(), 0),
            "event kinds": lambda name: Kind.__members__.get(name, Kind.NONE),
        }

    def note(self, rows: np.ndarray, columns: Places, names: Names) -> None:
        for table, name_of in self._name_of.items():
            used = np.unique(rows[:, columns[table]]).tolist()
            names.setdefault(table, {}).update({number: name_of(number) for number in used})

    def changes(self, names: Names) -> Changes:
        changes = {
            table: {then: now for then, name in names.get(table, {}).items() if (now := number_of(name)) != then}
            for table, number_of in self._number_of.items()
        }
        self.renumbered |= any(changes.values())
        return changes


def renumber(rows: np.ndarray, columns: Places, changes: Changes) -> None:
    for table, changed in changes.items():
        if changed:
            then = rows[:, columns[table]]
            used, places = np.unique(then, return_inverse=True)
            now = np.array([changed.get(number, number) for number in used.tolist()], rows.dtype)
            rows[:, columns[table]] = now[places].reshape(then.shape)
