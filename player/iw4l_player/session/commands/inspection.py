"""Looking at a map and a match: cameras, exhibits, pictures, traces and dumps."""

import json

import numpy as np

from iw4l_cache.errors import Iw4lError
from iw4l_cache.files import write_output
from iw4l_cache.manifest import split_game
from iw4l_cache.pixels import png
from iw4l_cache.record import Asset
from iw4l_cache.records.animation import Animation
from iw4l_cache.records.effect import Effect
from iw4l_cache.records.model import Model
from iw4l_cache.scope import Scope
from iw4l_cache.store import Store
from iw4l_player.console.commands import Commands
from iw4l_player.console.paths import fresh_file, named_file
from iw4l_player.session.commands.player import position
from iw4l_player.session.dump import describe_match
from iw4l_player.session.free_eye import FreeEye
from iw4l_player.session.session import Session
from iw4l_player.sim.step import trace

commands = Commands()


def scope_with(session: Session, kind: type[Asset], name: str) -> tuple[Scope, str]:
    """Where [GAME:]NAME is, and its bare name: the current map if it has it, else anywhere in the cache."""
    here = session.require_match().world.scope
    game, bare = split_game(name)
    if game in (None, here.game) and here.has(kind, bare):
        return here, bare
    return Store(session.options.cache).scope_with(kind, name), bare


@commands.add("camera", "X Y Z YAW PITCH [HFOV]")
def camera(session: Session, x: float, y: float, z: float, yaw: float, pitch: float, fov: float | None = None) -> None:
    """Look through a free eye, without HUD or weapon. In a window the movement keys fly it."""
    session.require_match()
    if fov is not None and not 1 <= fov <= 170:
        raise Iw4lError("The field of view goes from 1 to 170 degrees.")
    session.eye = FreeEye(np.array(position(x, y, z)), yaw, pitch, fov)


@commands.add("camera off")
def camera_off(session: Session) -> None:
    """Return to the player's eyes."""
    session.eye = None


@commands.add("model", "NAME X Y Z [ANIM]")
def place_model(session: Session, name: str, x: float, y: float, z: float, anim: str = "") -> None:
    """Put up a model of any baked game ([GAME:]NAME) to look at, playing an animation in a loop."""
    from iw4l_player.session.picture import Exhibit

    scope, bare = scope_with(session, Model, name)
    animation = None
    if anim:
        holder, clip = (scope, anim) if scope.has(Animation, anim) else scope_with(session, Animation, anim)
        animation = holder.get(Animation, clip)
    since = session.require_match().state.time
    session.exhibits.append(Exhibit(scope, scope.get(Model, bare), position(x, y, z), animation, since))


@commands.add("fx", "NAME X Y Z [YAW PITCH]")
def place_effect(
    session: Session, name: str, x: float, y: float, z: float, yaw: float = 0.0, pitch: float = -90.0
) -> None:
    """Put up an effect of any baked game ([GAME:]NAME) to look at. It points upwards, and repeats."""
    from iw4l_player.effects.fixtures import Showing

    scope, bare = scope_with(session, Effect, name)
    since = session.require_match().state.time
    session.exhibits.append(Showing.of(scope, bare, position(x, y, z), (pitch, yaw, 0.0), since))


@commands.add("screenshot")
def screenshot(session: Session, name: str = "") -> None:
    """Save the picture as a PNG."""
    path = named_file(name, "screenshots", ".png") if name else fresh_file("screenshots", ".png")
    screen = session.screen()
    screen.draw(session.frame())
    write_output(path, png(screen.pixels()), durable=False)
    session.console.print(f"Wrote {path}")


@commands.add("dump")
def dump(session: Session, name: str) -> None:
    """Save the state of the match as JSON."""
    path = named_file(name, "dumps", ".json")
    write_output(path, json.dumps(describe_match(session.require_match()), indent=1).encode(), durable=False)
    session.console.print(f"Wrote {path}")


@commands.add("trace", "X Y Z X Y Z point|player [all]")
def run_trace(
    session: Session, x0: float, y0: float, z0: float, x1: float, y1: float, z1: float, shape: str, what: str = ""
) -> None:
    """Sweep a shot or a standing player through brushes and terrain; `all` adds brush and static models."""
    if shape.lower() not in ("point", "player") or what.lower() not in ("", "all"):
        raise Iw4lError(f"Usage: {commands['trace'].usage}")
    match = session.require_match()
    start, end = position(x0, y0, z0), position(x1, y1, z1)
    hit = trace(match.world, match.state, start, end, shape.lower() == "player", bool(what))
    normal = [part + 0.0 for part in hit.normal] if hit.fraction < 1 else None
    session.console.print(json.dumps({"fraction": hit.fraction, "normal": normal}))
