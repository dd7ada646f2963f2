"""Bots. An ID is the one that `dump` shows."""

from collections.abc import Callable

from iw4l_cache.errors import Iw4lError
from iw4l_cache.native.vector import ZERO
from iw4l_player.console.commands import Commands, Waiting
from iw4l_player.console.values import parse
from iw4l_player.session.bots import Bots
from iw4l_player.session.commands.player import destination, gift, order_alive
from iw4l_player.session.match import LocalMatch
from iw4l_player.session.session import Session
from iw4l_player.sim.inputs import Verb
from iw4l_player.sim.state import Player, held_slot, name_of
from iw4l_player.sim.terms import MAX_PLAYERS, Status

commands = Commands()

_STOPPING_MS = 2000
_FIRING_MS = 12_000  # Time for a countdown and a slow reload.


def _local_match(session: Session) -> LocalMatch:
    match = session.require_match()
    if not isinstance(match, LocalMatch):
        raise Iw4lError("A demo, or a match that you have joined, has no bots of its own. Only its host commands them.")
    return match


def _bot(match: LocalMatch, number: int) -> Player:
    seats = match.bots()
    if number not in seats:
        advice = f"The bots are {', '.join(map(str, seats))}." if seats else "Add some with `bot add N`."
        raise Iw4lError(f"No bot has the ID {number}. {advice}")
    return match.state.players[number]


def _until(match: LocalMatch, done: Callable[[], bool], longest: int) -> Waiting:
    """A tick, and more until something holds or so many milliseconds have passed."""
    began = match.state.time
    while not match.ended and match.state.time <= began + longest:
        yield
        if match.state.time > began and done():
            return


@commands.add("bot add", "[N]")
def add(session: Session, count: int = 1) -> Waiting:
    """Add bots, to this match and to those that follow."""
    match = _local_match(session)
    room = len(match.free_seats())
    if count < 0:
        raise Iw4lError("A number of bots cannot be negative. `bot kick` removes them.")
    if count > room:
        raise Iw4lError(f"There is room for {room} more, not for {count}: a match takes {MAX_PLAYERS} players.")
    session.companion(Bots).add(match, count)
    return session.next_tick()


@commands.add("bot kick", "[ID|all]")
def kick(session: Session, which: str = "all") -> Waiting:
    """Remove a bot, or all of them."""
    match = _local_match(session)
    seats = match.bots() if which.lower() == "all" else [_bot(match, parse(which, int)).id]
    session.companion(Bots).kick(match, seats)
    return session.next_tick()


@commands.add("bot hold")
def hold(session: Session, on: bool) -> Waiting:
    """Have the bots stand still and hold their fire, or play on."""
    match = _local_match(session)
    session.companion(Bots).held = on
    bots = [match.state.players[seat] for seat in match.bots()]
    return _until(match, lambda: not on or all(bot.velocity == ZERO for bot in bots), _STOPPING_MS)


@commands.add("bot tp", "ID X Y Z [YAW PITCH]")
def teleport(
    session: Session, number: int, x: float, y: float, z: float, yaw: float | None = None, pitch: float = 0
) -> Waiting:
    """Put a bot's feet at a place. One that is dead comes back for it."""
    match = _local_match(session)
    return order_alive(match, _bot(match, number), Verb.TELEPORT, **destination(x, y, z, yaw, pitch))


@commands.add("bot give", "ID WEAPON")
def give(session: Session, number: int, weapon: str) -> Waiting:
    """Hand a bot a weapon or a streak, until it dies."""
    match = _local_match(session)
    bot, (verb, fields) = _bot(match, number), gift(match.world.arsenal, weapon)
    return order_alive(match, bot, verb, **fields)


@commands.add("bot fire", "ID")
def fire(session: Session, number: int) -> Waiting:
    """Have a bot fire once where it is looking, even while it is held."""
    match = _local_match(session)
    bot = _bot(match, number)
    if bot.status != Status.ALIVE:
        yield from match.order(Verb.SPAWN, number)
    slot, mind = held_slot(bot), session.companion(Bots).squad(match).crew.minds[number]
    if not slot.clip + slot.reserve:
        raise Iw4lError(f"{name_of(bot)} has nothing to fire. Use `bot give {number} WEAPON`.")
    asked, mind.must_fire = match.state.time, True
    try:
        yield from _until(match, lambda: bot.hands.fired_at[0] > asked, _FIRING_MS)
    finally:
        mind.must_fire = False
    if bot.hands.fired_at[0] <= asked:
        raise Iw4lError(f"{name_of(bot)} could not fire.")
