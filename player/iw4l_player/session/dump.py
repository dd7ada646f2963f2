"""A match as the JSON that `dump` writes. Programs rely on these keys, so they are only ever added to."""

from typing import Any

from iw4l_player.session.match import Match
from iw4l_player.sim.state import Player, checksum, held_slot, name_of
from iw4l_player.sim.terms import Action, Motion, Phase, SiteKind, Stance, Standing, Status, Team


def describe_match(match: Match) -> dict[str, Any]:
    state, world = match.state, match.world
    return {
        "tick": state.tick,
        "checksum": checksum(state),
        "map": world.scope.map_name,
        "game": world.scope.game,
        "mode": world.mode.name,
        "phase": Phase(state.match.phase).name.lower(),
        "round": state.match.round,
        "scores": {team.name.lower(): state.match.scores[team] for team in (Team.ALLIES, Team.AXIS)},
        "players": [_describe_player(match, player) for player in state.players if player.status != Status.ABSENT],
        "objectives": [
            {
                "kind": SiteKind(site.kind).name.lower(),
                "label": chr(site.label) if site.label else None,
                "origin": list(objective.origin),
                "standing": Standing(objective.standing).name.lower(),
                "owner": Team(objective.owner).name.lower(),
            }
            for objective, site in zip(state.objectives, world.tables.sites, strict=False)
        ],
        "missiles": sum(missile.weapon != 0 for missile in state.missiles),
        "pickups": sum(pickup.slot.weapon != 0 for pickup in state.pickups),
        "corpses": sum(corpse.present for corpse in state.corpses),
    }


def _describe_player(match: Match, player: Player) -> dict[str, Any]:
    slot = held_slot(player)
    return {
        "id": player.id,
        "name": name_of(player),
        "bot": player.bot,
        "local": player.id == match.local,
        "team": Team(player.team).name.lower(),
        "alive": player.status == Status.ALIVE,
        "origin": list(player.origin),
        "velocity": list(player.velocity),
        "yaw": player.yaw,
        "pitch": player.pitch,
        "stance": Stance(player.stance).name.lower(),
        "on_ground": player.motion == Motion.GROUND,
        "health": player.health,
        "weapon": match.world.arsenal.name(slot.weapon) if slot.weapon else None,
        "action": Action(player.hands.action).name.lower(),
        "clip": slot.clip,
        "reserve": slot.reserve,
        "kills": player.kills,
        "deaths": player.deaths,
        "score": player.score,
    }
