"""The user's own player."""

from typing import Any

from iw4l_cache.errors import Iw4lError
from iw4l_cache.native.maths import clamp
from iw4l_cache.native.vector import Vec
from iw4l_cache.record import Vec3
from iw4l_player.console.commands import Commands, Waiting
from iw4l_player.session.classes import Classes
from iw4l_player.session.controls import action_named
from iw4l_player.session.library import Library
from iw4l_player.session.match import Match
from iw4l_player.session.session import Session
from iw4l_player.sim.inputs import MAX_PITCH, Verb
from iw4l_player.sim.state import Player
from iw4l_player.sim.terms import WORLD_EDGE, Status, Streak
from iw4l_player.sim.weapons.arsenal import Arsenal

commands = Commands()


def own_player(session: Session) -> Player:
    player = session.require_match().player
    if player is None:
        raise Iw4lError("You have no player in this match.")
    return player


def position(x: float, y: float, z: float) -> Vec3:
    if max(abs(x), abs(y), abs(z)) > WORLD_EDGE:
        raise Iw4lError(f"No map reaches beyond {WORLD_EDGE:,} units.")
    return x, y, z


def destination(x: float, y: float, z: float, yaw: float | None, pitch: float) -> dict[str, Any]:
    """The fields of a teleport. Without a yaw, the view stays as it is."""
    angles = Vec(clamp(pitch, -MAX_PITCH, MAX_PITCH), (yaw or 0) % 360, 0)
    return {"origin": position(x, y, z), "angles": angles, "value": yaw is not None}


def gift(arsenal: Arsenal, name: str) -> tuple[Verb, dict[str, Any]]:
    """The order that gives a streak or a weapon."""
    if name.upper() in Streak.__members__:
        return Verb.GIVE_STREAK, {"value": Streak[name.upper()]}
    return Verb.GIVE, {"weapon": arsenal.number(name)}


def _order(session: Session, verb: Verb, **fields: Any) -> Waiting:
    return session.require_match().order(verb, own_player(session).id, **fields)


def _embody(session: Session) -> Waiting:
    """A command that needs a body spawns one for a player who has had none yet."""
    if own_player(session).status == Status.WAITING:
        yield from _order(session, Verb.SPAWN)


def _order_body(session: Session, verb: Verb, **fields: Any) -> Waiting:
    yield from _embody(session)
    yield from _order(session, verb, **fields)


def order_alive(match: Match, player: Player, verb: Verb, **fields: Any) -> Waiting:
    """An order that would be lost on the dead brings them back first."""
    if player.status != Status.ALIVE:
        yield from match.order(Verb.SPAWN, player.id)
    yield from match.order(verb, player.id, **fields)


@commands.add("spawn", "[CLASS]")
def spawn(session: Session, name: str = "") -> Waiting:
    """Enter the match at once, with this class or the last one chosen."""
    own_player(session)
    if name:
        yield from player_class(session, name)
    yield from _order(session, Verb.SPAWN)


@commands.add("class", "[NAME [SLOT CHOICE]]")
def player_class(session: Session, name: str = "", slot: str = "", choice: str = "") -> Waiting:
    """List the classes, choose one for the next life, or change a slot of one."""
    classes = Classes(session.profile, session.companion(Library).arsenal)
    if not name:
        session.console.print(classes.describe())
        return
    if slot and not choice:
        raise Iw4lError(f"Usage: {commands['class'].usage}")
    if slot:
        classes.edit(name, slot, choice)
    else:
        classes.choose(name)
    session.profile.save()
    if session.match and session.match.player is not None:
        yield from _order(session, Verb.CLASS, loadout=classes.loadout())


@commands.add("name", "[NAME]")
def rename(session: Session, *words: str) -> Waiting:
    """Show or change your name."""
    if not words:
        session.console.print(session.settings.name)
        return
    session.settings.set("name", " ".join(words))
    session.profile.save()
    if session.match and session.match.player is not None:
        yield from _order(session, Verb.RENAME, name=session.settings.name)


@commands.add("give")
def give(session: Session, weapon: str) -> Waiting:
    """Take a weapon, also another game's (t5:weapon/NAME), or a streak: uav, predator, airstrike."""
    match = session.require_match()
    verb, fields = gift(match.world.arsenal, weapon)
    return order_alive(match, own_player(session), verb, **fields)


@commands.add("kill")
def kill(session: Session) -> Waiting:
    """Die."""
    return _order_body(session, Verb.KILL)


@commands.add("damage", "N")
def damage(session: Session, amount: int) -> Waiting:
    """Lose health."""
    if amount < 0:
        raise Iw4lError("Damage cannot be negative.")
    return _order_body(session, Verb.DAMAGE, value=amount)


@commands.add("god")
def god(session: Session, on: bool | None = None) -> Waiting:
    """Take no damage."""
    return _order_body(session, Verb.GOD, value=not own_player(session).god if on is None else on)


@commands.add("noclip")
def noclip(session: Session, on: bool | None = None) -> Waiting:
    """Fly through walls."""
    return _order_body(session, Verb.NOCLIP, value=not own_player(session).noclip if on is None else on)


@commands.add("tp", "X Y Z [YAW PITCH]")
def teleport(session: Session, x: float, y: float, z: float, yaw: float | None = None, pitch: float = 0) -> Waiting:
    """Put your feet at a place. If you are dead, you come back for it."""
    fields = destination(x, y, z, yaw, pitch)
    return order_alive(session.require_match(), own_player(session), Verb.TELEPORT, **fields)


@commands.add("look")
def look(session: Session, yaw: float, pitch: float) -> Waiting:
    """Turn the view. Pitch is positive downwards."""
    yield from _embody(session)
    controls = session.controls
    controls.follow(own_player(session))
    controls.turn(yaw - controls.yaw, pitch - controls.pitch)
    yield from session.next_tick()


@commands.add("showpos")
def show_position(session: Session) -> None:
    """Print X Y Z YAW PITCH, as `tp` or `camera` take them."""
    seer = session.eye or own_player(session)
    session.console.print(" ".join(f"{number:.2f}" for number in (*seer.origin, seer.yaw, seer.pitch)))


@commands.add("hold", "+BUTTON...")
def hold(session: Session, button: str, *others: str) -> None:
    """Keep buttons down: +forward +back +moveleft +moveright +gostand +crouch +prone +sprint +attack +speed_throw
    +reload +melee +frag +smoke +activate +weapnext +underbarrel +streak +scores."""
    for action in map(action_named, (button, *others)):
        session.controls.hold(action)


@commands.add("release", "+BUTTON...|all")
def release(session: Session, button: str, *others: str) -> None:
    """Let buttons go."""
    if button.lower() == "all":
        session.controls.release_all()
        return
    for action in map(action_named, (button, *others)):
        session.controls.release(action)


@commands.add("press", "+BUTTON")
def press(session: Session, button: str) -> Waiting:
    """Hold a button for one tick."""
    action, controls = action_named(button), session.controls
    session.require_match()
    if action in controls.sent:  # Without a tick in between, two presses would be one.
        controls.release(action)
        yield from session.next_tick()
    controls.hold(action)
    controls.release(action)
    yield from session.next_tick()


@commands.add("togglecrouch")
def toggle_crouch(session: Session) -> None:
    """Crouch, or stand up again."""
    session.controls.toggle_stance("+crouch")


@commands.add("toggleprone")
def toggle_prone(session: Session) -> None:
    """Lie down, or stand up again."""
    session.controls.toggle_stance("+prone")
