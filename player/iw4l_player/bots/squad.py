"""The bots of one match, for Python to drive."""

import random
from typing import Any

from iw4l_cache.errors import Iw4lError
from iw4l_cache.native.structs import Array, u8
from iw4l_cache.records.navigation import Navigation
from iw4l_player.bots.brain import think
from iw4l_player.bots.charting import chart_of
from iw4l_player.bots.mind import SKILLS, Candidate, Crew, Waypoint
from iw4l_player.sim.inputs import Inputs
from iw4l_player.sim.rules.classes import PERK_SLOTS, PlayerClass, default_classes, loadout_of
from iw4l_player.sim.state import State
from iw4l_player.sim.world import World

CALL_SIGNS = (
    "Anvil", "Basalt", "Cinder", "Dynamo", "Ember", "Flint", "Gravel", "Hatchet", "Ingot", "Jackal", "Kestrel",
    "Lantern", "Mallet", "Nickel", "Osprey", "Piston", "Quarry", "Rivet",
)  # fmt: skip


class Squad:
    """Making one compiles the bots' kernels, if they are not on disk. Call `begin`, then `think` before each step."""

    def __init__(self, world: World) -> None:
        navigation = world.scope.find_only(Navigation)
        if navigation is None:
            raise Iw4lError(
                f"The map '{world.scope.map_name}' has no navigation for bots. "
                "Run iw4l-bake again, and see `iw4l-bake report` if that does not help."
            )
        self.world = world
        self.crew = Crew(
            chart=chart_of(navigation, world.tables),
            tolls=Array.of(u8, len(navigation.links)),
            waypoints=Array.of(Waypoint, len(navigation.spots)),
            frontier=Array.of(Candidate, len(navigation.links) + 1),
        )
        self._classes = list(default_classes(world.arsenal).values())
        self._luck = random.Random(0)
        self._told = 0, False
        self.think(State(), Inputs())

    def begin(self, state: State) -> None:
        """Take the bots' chance from that of a new match."""
        self._luck.seed(state.random)
        for mind in self.crew.minds:
            mind.random = self._luck.getrandbits(32)

    def recruit(self, seat: int) -> dict[str, Any]:
        """The fields of the order by which a bot joins. The stock classes take turns, with perks of its own."""
        stock = self._classes[seat % len(self._classes)]
        first, second, third = (slot[int(self._luck.random() * len(slot))] for slot in PERK_SLOTS)
        wanted = PlayerClass(stock.primary, stock.secondary, stock.lethal, stock.tactical, (first, second, third))
        return {"name": CALL_SIGNS[seat], "loadout": loadout_of(self.world.arsenal, wanted), "value": 1}

    def think(self, state: State, inputs: Inputs, skill: int = 2, held: bool = False) -> None:
        """Write the input of every player that is a bot. Skills go from 1 to 3."""
        if (skill, held) != self._told:  # Writing to a struct costs more than comparing.
            self._told, self.crew.skill, self.crew.held = (skill, held), SKILLS[skill - 1], held
        think(self.world.tables, state, self.crew, inputs)
