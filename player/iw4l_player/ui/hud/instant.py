"""What every part of the HUD is drawn from."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from iw4l_player.render.scene import Camera
from iw4l_player.sim.terms import Perk, Status, Team
from iw4l_player.sim.views.camera import View
from iw4l_player.sim.views.frame import Frame
from iw4l_player.ui.theme import ENEMY, FRIEND, TEXT, Color

_COLUMNS = "status", "team", "origin", "yaw", "eye", "heard_at", "perks"


class Body(NamedTuple):
    """Another player who is alive."""

    id: int
    origin: list[float]
    yaw: float
    eye: float
    heard_at: int
    hidden: bool  # From the UAV and the Predator.


class Instant:
    """It lasts for a tick, so `canvas.keep_last` draws once a tick whatever needs no more than that."""

    # These are set for each frame.
    time: float
    blend: float
    camera: Camera
    view: View | None

    def __init__(self, frame: Frame, key_for: Callable[[str], str]) -> None:
        """`key_for` names the key that is bound to a command."""
        self.world, self.state, self.before = frame.world, frame.after, frame.before
        self.tick = frame.after.tick
        self.watched = frame.watched
        self.live = frame.live
        self.key_for = key_for
        self.match, self.player = frame.after.match, frame.player
        self.team: int = self.player.team if self.player else Team.NONE

    @cached_property
    def _others(self) -> tuple[list[Body], list[Body]]:
        """Team mates, and enemies."""
        mates: list[Body] = []
        enemies: list[Body] = []
        rows, alive, cold = self.state.players.rows, int(Status.ALIVE), int(Perk.COLDBLOODED)
        columns = [rows[column].tolist() for column in _COLUMNS]
        for who, (status, team, origin, yaw, eye, heard_at, perks) in enumerate(zip(*columns, strict=True)):
            if status == alive and who != self.watched:
                side = mates if team and team == self.team else enemies
                side.append(Body(who, origin, yaw, eye, heard_at, perks & cold != 0))
        return mates, enemies

    @property
    def mates(self) -> list[Body]:
        return self._others[0] if self.team else []

    @property
    def enemies(self) -> list[Body]:
        return self._others[1]

    @cached_property
    def mates_before(self) -> list[tuple[list[float], bytes]]:
        """Where each of `mates` was a tick ago, and their names."""
        origins, names = self.before.players.rows["origin"], self.state.players.rows["name"]
        return [(origins[mate.id].tolist(), names[mate.id].tobytes()) for mate in self.mates]

    def is_of(self, frame: Frame) -> bool:
        return (self.tick, self.watched, self.live) == (frame.after.tick, frame.watched, frame.live)


def team_color(team: int, own: int) -> Color:
    """Whoever has no team sees the allies as friends."""
    return TEXT if not team else FRIEND if team == (own or Team.ALLIES) else ENEMY
