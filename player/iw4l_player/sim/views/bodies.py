"""Players and corpses as others see them."""

import numpy as np

from iw4l_cache.native.structs import Array, i16
from iw4l_player.anim.rig import new_matrices
from iw4l_player.anim.skeleton import NO_BONE
from iw4l_player.sim import names
from iw4l_player.sim.state import State
from iw4l_player.sim.terms import NOBODY
from iw4l_player.sim.views.drawn import Drawn, Place, place_of, world_gun
from iw4l_player.sim.views.posing import FIGURES, Figure, pose_figures
from iw4l_player.sim.world import World


class Bodies:
    def __init__(self, world: World) -> None:
        self._world, self._choreography = world, world.tables.bodies
        self._rigs = [faction.rig for faction in world.cast.factions]
        self._grips = [(rig.find(*names.GUN_BONES), rig.find(names.LEFT_GUN_BONE)) for rig in self._rigs]
        self._grip_rows = Array.of(i16, np.maximum(self._grips, 0).astype(np.int16).ravel())
        matrices, self._matrix_rows = new_matrices(FIGURES * max(len(rig.bones) for rig in self._rigs))
        self._matrices = matrices.reshape(FIGURES, -1, 3, 4)
        self._figures = Array.of(Figure, FIGURES)
        self._rows = self._figures.rows
        self._states = self._rows[["shown", "look", "weapon", "loaded"]]
        self._drawn_for: object = None
        self._drawn: list[Drawn] = []
        self._places = [
            [(places[first], places[first + 1 : first + 4]) for first in (0, 4, 8)] for places in self._rows["places"]
        ]

    def pose(self, before: State, after: State, blend: float, skip: int = NOBODY) -> list[Drawn]:
        """The things are views of what posing rewrites, so the list is the same one until a figure changes."""
        pose_figures(self._choreography, before, after, float(blend), self._grip_rows, self._figures, self._matrix_rows)
        key = self._states.tolist(), skip
        if key != self._drawn_for:
            shown = [(row, state) for row, (present, *state) in enumerate(key[0]) if present and row != skip]
            self._drawn = [thing for row, state in shown for thing in self._things(row, *state)]
            self._drawn_for = key
        return self._drawn

    def _things(self, row: int, look: int, weapon: int, loaded: bool) -> list[Drawn]:
        rig, (body, *hands), lit_at = self._rigs[look], self._places[row], self._rows["lit_at"][row]
        things = []
        for model, bones in zip(rig.models, rig.rows, strict=True):
            record = model if self._world.cast.stands_in else None
            things.append(Drawn(model.name, *body, self._matrices[row, bones], lit_at=lit_at, record=record))
        gun = world_gun(self._world, weapon) if weapon else None
        if gun:
            for hand in gun.hands:
                if self._grips[look][hand] != NO_BONE:
                    things += gun.drawn(hands[hand], lit_at, loaded)
        return things

    def tag(self, player: int, name: str) -> Place | None:
        """Where a bone of a player's gun or body was in the last pose."""
        figure, (body, hand, _) = self._figures[player], self._places[player]
        if not figure.shown:
            return None
        bone = self._rigs[figure.look].find(name)
        on_gun = world_gun(self._world, figure.weapon).tag(name, hand)
        return on_gun or (None if bone == NO_BONE else place_of(self._matrices[player, bone], body))
