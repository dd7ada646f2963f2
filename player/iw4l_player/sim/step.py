"""The one function that changes a match."""

from collections.abc import Iterable

from iw4l_cache.native.vector import ZERO
from iw4l_cache.physique import HEIGHTS, RADIUS
from iw4l_cache.records.collision import PLAYER_MASK, SHOT_MASK
from iw4l_cache.records.shapes import Layer
from iw4l_cache.trace import tracer
from iw4l_cache.trace.sweep import Hit
from iw4l_player.sim.checks import accept
from iw4l_player.sim.inputs import Inputs
from iw4l_player.sim.rules.mode import DEFAULT_RULES
from iw4l_player.sim.state import Rules, State
from iw4l_player.sim.terms import MAX_PLAYERS, Stance
from iw4l_player.sim.tick import EVERYTHING, advance, open_match
from iw4l_player.sim.world import World


def new_state(world: World, seed: int = 0, **rules: int) -> State:
    """A match that nobody has joined. Keywords override the mode's `Rules`."""
    state = State(random=seed % 2**32)
    state.match.rules = Rules(**{**DEFAULT_RULES, **world.mode.rules, **rules})
    state.match.attackers = world.first_attackers
    state.players.rows["id"] = range(MAX_PLAYERS)
    open_match(world.tables, state)
    return state


def step(world: World, state: State, inputs: Inputs, only: int = EVERYTHING) -> None:
    """Advance a match by 17 ms, in place.

    `only` has a bit for each player to predict. Those move and fire as they would; orders are ignored, nobody is
    hurt, nothing is launched, and all else stands still.
    """
    if inputs.order_count:
        accept(world, inputs)
    advance(world.tables, state, inputs, only)
    if only == EVERYTHING and world.mode.referee:
        world.mode.referee(world.tables, state)


def warm_up(world: World) -> None:
    """Compile or load the kernels, so that the first tick does not stall."""
    step(world, new_state(world), Inputs())


def trace(
    world: World, state: State, start: Iterable[float], end: Iterable[float], player_box: bool, everything: bool
) -> Hit:
    """A shot or a standing player, against brushes and terrain, or against the models in them too."""
    mins, maxs = ((-RADIUS, -RADIUS, 0), (RADIUS, RADIUS, HEIGHTS[Stance.STAND])) if player_box else (ZERO, ZERO)
    layers = Layer.WORLD | Layer.BRUSH_MODELS | Layer.STATIC_MODELS if everything else Layer.WORLD
    mask = PLAYER_MASK if player_box else SHOT_MASK
    return tracer.trace(world.tables.geometry, start, end, mask, layers, mins, maxs, state.scenery.removed)
