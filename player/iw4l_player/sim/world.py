"""A map made ready for matches of one mode. It never changes, and any number of states may share it."""

import hashlib
from functools import cached_property

from iw4l_cache.record import Asset
from iw4l_cache.records.collision import Collision, Contents
from iw4l_cache.records.entities import Entities, Glass
from iw4l_cache.records.level import Level
from iw4l_cache.records.shapes import Shapes
from iw4l_cache.scope import Scope
from iw4l_cache.trace.gather import gather_shapes
from iw4l_cache.trace.sweep import geometry_of
from iw4l_player.sim.bodies.cast import Cast
from iw4l_player.sim.layout import Layout
from iw4l_player.sim.rules.mode import mode_named
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import Team
from iw4l_player.sim.weapons.arsenal import Arsenal, OtherGames


class World:
    def __init__(self, scope: Scope, mode: str = "dm", other_games: OtherGames | None = None) -> None:
        self.scope = scope
        self.mode = mode_named(mode)
        shapes = scope.find_only(Shapes) or gather_shapes(scope)
        everything = shapes.nodes[0]
        self.arsenal = Arsenal(scope, other_games)
        self.cast = Cast(scope)
        self.tables = Tables(
            geometry=geometry_of(shapes),
            mins=everything["mins"],
            maxs=everything["maxs"],
            marked_ledges=bool(everything["contents"] & Contents.MANTLE),
            first_pane=shapes.first_pane,
            weapons=self.arsenal.specs,
            bodies=self.cast.choreography,
        )
        self.layout = Layout(scope, self.mode, self.tables)

    @property
    def first_attackers(self) -> Team:
        level = self.scope.find_only(Level)
        has_sides = self.mode.rules.get("rounds")
        return Team.AXIS if has_sides and level and level.attackers.lower() == "axis" else Team.ALLIES

    @property
    def warnings(self) -> list[str]:
        """What the user should know of a map that plays, but not as it was meant to."""
        found = [f"The map '{self.scope.map_name}' {shortfall}." for shortfall in self.layout.shortfalls]
        if self.arsenal.left_out:
            found.append(f"A match has no room for the last {self.arsenal.left_out:,} of this game's weapons.")
        return found

    @cached_property
    def digests(self) -> dict[str, str]:
        """Of what the step reads, by a word for each kind. Two worlds that agree in all play the same match."""
        geometry = self.tables.geometry
        models = hashlib.sha256(geometry.triangles.rows.data)
        models.update(self.tables.props.rows.data)
        return {
            "collision": self._digest(Collision),
            "models": models.hexdigest()[:16],
            "entities": self._digest(Entities),
            "glass": self._digest(Glass),
            "weapons": self.arsenal.digest(),
            "bodies": self.cast.digest(),
        }

    def _digest(self, kind: type[Asset]) -> str:
        asset = self.scope.find_only(kind)
        return (asset and self.scope.digest(kind, asset.name)) or ""
