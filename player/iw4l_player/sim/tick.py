"""The order in which a tick does things. This is the kernel under `step`."""

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp
from iw4l_cache.native.structs import span
from iw4l_player.sim.bodies.animate import animate
from iw4l_player.sim.damage import endure
from iw4l_player.sim.falling import settle
from iw4l_player.sim.inputs import ANGLE_UNIT, FULL_TILT, MAX_PITCH, Button, Input, Inputs
from iw4l_player.sim.movement.walk import move_player
from iw4l_player.sim.rules.match import is_frozen, keep_time, set_the_stage
from iw4l_player.sim.rules.orders import obey
from iw4l_player.sim.rules.spawning import spawn, spawn_if_due
from iw4l_player.sim.rules.streaks import drop_bombs, steer, use_streak
from iw4l_player.sim.scenery import move_props, smoulder
from iw4l_player.sim.state import Player, State
from iw4l_player.sim.tables import Tables
from iw4l_player.sim.terms import HISTORY_TICKS, MAX_PLAYERS, NOBODY, TICK_MS, Status
from iw4l_player.sim.weapons.blasts import splash
from iw4l_player.sim.weapons.carrying import handle_pickups
from iw4l_player.sim.weapons.handling import handle_weapons, let_go
from iw4l_player.sim.weapons.missiles import move_missiles

EVERYTHING = -1
_WHILE_FROZEN = Button.CROUCH | Button.PRONE | Button.SWITCH | Button.UNDERBARREL | Button.RELOAD


@kernel
def open_match(tables: Tables, state: State) -> None:
    set_the_stage(tables, state)


@kernel
def advance(tables: Tables, state: State, inputs: Inputs, only: int) -> None:
    state.tick += 1
    state.time, state.predicting = state.tick * TICK_MS, only != EVERYTHING
    if not state.predicting:
        for order in span(inputs.orders, 0, inputs.order_count):
            obey(tables, state, order)
    # Who goes first takes turns, or the lowest number would win every draw.
    for turn in range(MAX_PLAYERS):
        number = (state.tick + turn) % MAX_PLAYERS
        if only >> number & 1 and state.players[number].status != Status.ABSENT:
            _control(tables, state, state.players[number], inputs.players[number])
    if not state.predicting:
        _run_world(tables, state)
    state.predicting = False


@subroutine
def _control(tables: Tables, state: State, player: Player, command: Input) -> None:
    buttons, pressed = command.buttons, command.buttons & ~player.buttons
    player.buttons = buttons
    if player.status != Status.ALIVE:
        if not state.predicting:
            let_go(tables, state, player)
            spawn_if_due(tables, state, player, buttons)
        return
    if command.view_resets == player.view_resets:
        player.yaw = command.yaw * ANGLE_UNIT
        player.pitch = clamp(command.pitch * ANGLE_UNIT, -MAX_PITCH, MAX_PITCH)
    forward = clamp(command.forward / FULL_TILT, -1.0, 1.0)
    right = clamp(command.right / FULL_TILT, -1.0, 1.0)
    if player.steering != NOBODY:
        steer(tables, state, player, buttons)
    if (is_frozen(state) and not player.noclip) or player.steering != NOBODY or player.use_progress > 0.0:
        forward, right, buttons, pressed = 0.0, 0.0, buttons & _WHILE_FROZEN, pressed & _WHILE_FROZEN

    last_motion = player.motion
    move_player(tables, state, player, buttons, forward, right)
    if player.status == Status.ALIVE:
        handle_weapons(tables, state, player, buttons, pressed, command.seen_tick)
        animate(tables, state, player, last_motion)
    if player.status == Status.ALIVE and not state.predicting:
        handle_pickups(tables, state, player, pressed)
        if pressed & Button.STREAK:
            use_streak(tables, state, player)
        endure(tables, state, player)


@subroutine
def _run_world(tables: Tables, state: State) -> None:
    drop_bombs(tables, state)
    move_missiles(tables, state)
    for row in range(len(tables.explosives)):
        if smoulder(tables, state, row):
            blown, attacker = tables.explosives[row], state.scenery.destructibles[row].attacker
            splash(tables, state, blown.centre, blown.radius, blown.inner_damage, blown.outer_damage, attacker, 0)
    move_props(tables, state)
    settle(tables, state)
    if keep_time(state):
        _start_round(tables, state)
    poses = state.history[state.tick % HISTORY_TICKS].poses
    for player in state.players:
        poses[player.id] = player.pose


@subroutine
def _start_round(tables: Tables, state: State) -> None:
    set_the_stage(tables, state)
    for player in state.players:
        player.status = Status.WAITING if player.status else Status.ABSENT
    for player in state.players:
        if player.status == Status.WAITING:
            spawn(tables, state, player)
