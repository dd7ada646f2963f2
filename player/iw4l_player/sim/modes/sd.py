"""Search and destroy: with one life each, the attackers carry a bomb to a target, and the defenders stop them."""

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import length, mix_points
from iw4l_cache.native.vector import UP
from iw4l_cache.physique import HEIGHTS
from iw4l_cache.records.collision import PLAYER_MASK
from iw4l_cache.records.entities import Entities
from iw4l_player.sim.events import Deed
from iw4l_player.sim.inputs import Button
from iw4l_player.sim.rules.match import end_round, opponents_of
from iw4l_player.sim.rules.mode import Goal, Mode
from iw4l_player.sim.rules.scoring import announce_deed, award
from iw4l_player.sim.space import touches, trace_box
from iw4l_player.sim.state import Objective, Player, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import AIRSTRIKE, NOBODY, TICK_MS, Hint, Motion, Phase, SiteKind, Stance, Standing, Status
from iw4l_player.sim.weapons.missiles import launch

BOMB = 0  # Its row among the objectives. The targets follow.
USE_MS = 5000
FUSE_MS = 45_000
REACH = 56.0
DEED_POINTS = 500


def bomb_and_targets(entities: Entities) -> list[Goal]:
    bombs = entities.where("targetname", "sd_bomb") or entities.where("targetname", "sd_bomb_pickup_trig")
    targets = [
        Goal(SiteKind.TARGET, zone, zone.get("script_label", "")) for zone in entities.where("targetname", "bombzone")
    ]
    return [Goal(SiteKind.BOMB, bombs[0]), *targets] if bombs and targets else []


@kernel
def referee(tables: Tables, state: State) -> None:
    match, bomb = state.match, state.objectives[BOMB]
    playing = match.phase == Phase.PLAYING
    if playing:
        _carry(tables, state, bomb)
    for player in state.players:
        if player.status == Status.ALIVE:
            _use(tables, state, player, _task(tables, state, player) if playing else NOBODY)
    if match.phase != Phase.PLAYING:
        return
    attackers, defenders = match.attackers, opponents_of(match.attackers)
    planted, time_is_up = bomb.standing == Standing.PLANTED, 0 < match.phase_ends <= state.time
    if planted and time_is_up:
        _detonate(tables, state, bomb)
        end_round(state, attackers)
    elif _is_wiped_out(state, defenders):
        end_round(state, attackers)
    elif time_is_up or (not planted and _is_wiped_out(state, attackers)):
        end_round(state, defenders)


@subroutine
def _is_wiped_out(state: State, team: int) -> bool:
    fielded = False
    for player in state.players:
        if player.team == team and player.status == Status.ALIVE:
            return False
        fielded = fielded or (player.team == team and player.lives_used > 0)
    return fielded


@subroutine
def _carry(tables: Tables, state: State, bomb: Objective) -> None:
    if bomb.standing == Standing.CARRIED:
        carrier = state.players[bomb.carrier if bomb.carrier != NOBODY else 0]
        if carrier.status == Status.ALIVE:
            bomb.origin = carrier.origin
            return
        below = bomb.origin - UP * 256.0
        floor = trace_box(tables, state, bomb.origin, below, HEIGHTS[Stance.PRONE], PLAYER_MASK)
        # Lost over an edge, it goes back to where it began.
        fallen = mix_points(bomb.origin, below, floor.fraction)
        bomb.origin = fallen if floor.fraction < 1.0 else tables.sites[BOMB].origin
        bomb.standing, bomb.carrier = Standing.IDLE, NOBODY
        announce_deed(state, carrier.id, BOMB, Deed.DROP_BOMB)
    for player in state.players:
        wants = player.status == Status.ALIVE and player.team == state.match.attackers
        if wants and bomb.standing == Standing.IDLE and length(player.origin - bomb.origin) < REACH:
            bomb.standing, bomb.carrier = Standing.CARRIED, player.id
            announce_deed(state, player.id, BOMB, Deed.TAKE_BOMB)


@subroutine
def _task(tables: Tables, state: State, player: Player) -> int:
    """The target that a player could plant at, BOMB if it could be defused, or NOBODY."""
    bomb = state.objectives[BOMB]
    if player.motion != Motion.GROUND:
        return NOBODY
    if bomb.standing == Standing.PLANTED and player.team != state.match.attackers:
        return BOMB if length(player.origin - bomb.origin) < REACH else NOBODY
    if bomb.standing == Standing.CARRIED and bomb.carrier == player.id:
        for row in range(BOMB + 1, len(tables.sites)):
            if touches(tables, tables.sites[row].volume, player):
                return row
    return NOBODY


@subroutine
def _use(tables: Tables, state: State, player: Player, task: int) -> None:
    if task != NOBODY:
        player.hint = Hint.DEFUSE if task == BOMB else Hint.PLANT
    elif player.hint != Hint.PICK_UP:
        player.hint = Hint.NONE
    working = task != NOBODY and player.buttons & Button.USE != 0
    player.use_progress = player.use_progress + TICK_MS / USE_MS if working else 0.0
    if player.use_progress < 1.0:
        return
    bomb, deed = state.objectives[BOMB], Deed.DEFUSE if task == BOMB else Deed.PLANT
    player.use_progress = 0.0
    award(state, player, DEED_POINTS, deed)
    announce_deed(state, player.id, task, deed)
    if task == BOMB:
        bomb.standing = Standing.DONE
        end_round(state, player.team)
    else:
        bomb.standing = state.objectives[task].standing = Standing.PLANTED
        state.match.phase_ends = state.time + FUSE_MS


@subroutine
def _detonate(tables: Tables, state: State, bomb: Objective) -> None:
    for objective in state.objectives:
        if objective.standing == Standing.PLANTED:
            objective.standing = Standing.DONE
    announce_deed(state, bomb.carrier, BOMB, Deed.DETONATE)
    planter = state.players[bomb.carrier if bomb.carrier != NOBODY else 0]
    row = launch(tables, state, planter, AIRSTRIKE, bomb.origin + UP * 8.0, -UP)
    state.missiles[row].explodes_at = state.time


MODE = Mode(
    "sd",
    "Search and Destroy",
    rules={"teams": True, "rounds": True, "score_limit": 4, "time_limit": 150_000, "kill_points": 500},
    spawns=("mp_tdm_spawn",),
    starts=(("mp_sd_spawn_attacker", "mp_sd_spawn_defender"), ("mp_tdm_spawn_allies_start", "mp_tdm_spawn_axis_start")),
    objects=("bombzone", "blocker"),
    goals=bomb_and_targets,
    referee=referee,
)
