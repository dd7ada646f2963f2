"""Recording demos and watching them."""

from pathlib import Path

import numpy as np

from iw4l_cache.errors import Iw4lError, suggestion
from iw4l_cache.files import write_output, write_whole
from iw4l_cache.names import counted
from iw4l_cache.pixels import gif, png
from iw4l_cache.places import artifacts_folder
from iw4l_cache.store import Store
from iw4l_player.console.commands import Commands, Waiting
from iw4l_player.console.paths import fresh_file, named_file
from iw4l_player.console.values import parse, ticks_in
from iw4l_player.demo.file import SUFFIX, Demo, DemoFile
from iw4l_player.demo.verification import verify
from iw4l_player.session.free_eye import FreeEye
from iw4l_player.session.loading import Load
from iw4l_player.session.recorder import Recorder
from iw4l_player.session.replay import Replay
from iw4l_player.session.session import Session
from iw4l_player.sim.terms import NOBODY, TICK, TICK_MS
from iw4l_player.sim.views.camera import view_of

commands = Commands()

FOLDER = "demos"
SLOWEST, FASTEST = 1 / 16, 16
MAX_GIF_FRAMES = 600  # A GIF is made in memory.
_GIF_WIDTH = 640


def saved_demos() -> list[Path]:
    """Those in the user's folder, newest first."""
    return sorted((artifacts_folder() / FOLDER).glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime_ns)


def _new_file(name: str) -> Path:
    return named_file(name, FOLDER, SUFFIX) if name else fresh_file(FOLDER, SUFFIX)


def _find(name: str) -> Path:
    if name.upper() == "LATEST":
        candidates = saved_demos()
    else:
        candidates = [named_file(name, FOLDER, SUFFIX), Path(name), Path(name + SUFFIX)]
    for path in candidates:
        if path.is_file():
            return path
    hint = suggestion(name, [path.stem for path in saved_demos()]) or " `record NAME` makes one."
    raise Iw4lError(f"No demo '{name}'.{hint}")


def _replay(session: Session) -> Replay:
    if not isinstance(session.match, Replay):
        raise Iw4lError("No demo is playing. Start one with `demo NAME`.")
    return session.match


def _tick_named(replay: Replay, time: str) -> float:
    if time.lower() in ("start", "0", "end"):
        return replay.film.end if time.lower() == "end" else replay.film.start
    if time.startswith(("+", "-")):
        ticks = ticks_in(time[1:], TICK_MS)
        return replay.position + (ticks if time[0] == "+" else -ticks)
    return replay.film.start + ticks_in(time, TICK_MS)


@commands.add("record")
def record(session: Session, name: str = "") -> None:
    """Record a demo until `stoprecord` or the end of the map."""
    session.companion(Recorder).start(path := _new_file(name))
    session.console.print(f"Recording {path}")


@commands.add("stoprecord")
def stop_recording(session: Session) -> None:
    """Finish the demo."""
    session.companion(Recorder).stop()


@commands.add("clip")
def clip(session: Session, name: str = "") -> None:
    """Save the last 45 seconds as a demo."""
    session.companion(Recorder).clip(path := _new_file(name))
    session.console.print(f"Wrote {path}")


@commands.add("demo", "NAME|LATEST")
def play_demo(session: Session, name: str) -> Waiting:
    """Watch a demo."""
    path, recorder = _find(name), session.companion(Recorder)
    if recorder.recording:
        recorder.stop()
    file = DemoFile(path)
    install = session.options.install or file.install_in(Store(session.options.cache))
    load = Load(session, file.map_name, file.header.mode, lambda world: Replay(Demo(file, world)), install=install)
    yield from load.run()
    if file.cut_short:
        session.console.print(f"{file.name} was cut short, and plays up to the cut.")
    if missing := _replay(session).demo.missing_weapons:
        session.console.print(
            f"This cache lacks {counted(len(missing), 'weapon')} of the demo's, such as {missing[0]}. "
            "Whoever holds one is shown without it."
        )


@commands.add("verify")
def verify_demo(session: Session) -> None:
    """Simulate the demo's inputs again, and name the first tick and field that differ."""
    demo = _replay(session).demo
    session.console.print(f"{demo.file.name}: all {counted(verify(demo), 'tick')} match the simulation.")


@commands.add("pause")
def pause(session: Session, on: bool | None = None) -> None:
    """Pause the demo, or go on."""
    replay = _replay(session)
    replay.paused = not replay.paused if on is None else on


@commands.add("seek", "90s|+5s|-5s|start|end")
def seek(session: Session, time: str) -> None:
    """Go to a time of the demo."""
    replay = _replay(session)
    replay.seek(_tick_named(replay, time))


@commands.add("speed", "FACTOR|faster|slower")
def speed(session: Session, factor: str) -> None:
    """Play the demo from 1/16 to 16 times as fast."""
    replay = _replay(session)
    stepped = {"faster": min(replay.speed * 2, FASTEST), "slower": max(replay.speed / 2, SLOWEST)}
    wanted = stepped.get(factor.lower()) or parse(factor, float)
    if not SLOWEST <= wanted <= FASTEST:
        raise Iw4lError(f"The speed goes from {SLOWEST:g} to {FASTEST}.")
    replay.speed = wanted


@commands.add("follow", "[ID]")
def follow(session: Session, player: int | None = None) -> None:
    """Watch the demo through a player's eyes: this one's, or the next one's."""
    replay = _replay(session)
    present = replay.present
    if player is None:
        player = min(present, key=lambda other: (other <= replay.watched, other), default=NOBODY)
    elif player not in present:
        raise Iw4lError(f"No player {player} at this point of the demo: there are {', '.join(map(str, present))}.")
    replay.watched, session.eye = player, None


@commands.add("camera free")
def free_camera(session: Session) -> None:
    """Leave the player whom the demo follows, and fly from there."""
    replay = _replay(session)
    origin, (pitch, yaw, _) = replay.world.layout.intermission
    if replay.watched != NOBODY:
        origin, (pitch, yaw, _) = view_of(replay.world, replay.state, replay.state, 1, replay.watched)[:2]
    session.eye = FreeEye(np.array(origin), yaw, pitch)


@commands.add("export", "FILE.gif|FOLDER FROM TO [FPS]")
def export(session: Session, name: str, start: str, end: str, fps: int = 20) -> None:
    """Save a range of the demo, as it is being watched, as a GIF or as a folder of PNG frames."""
    replay = _replay(session)
    first, last = (min(max(_tick_named(replay, time), replay.film.start), replay.film.end) for time in (start, end))
    if not 1 <= fps <= 240 or last <= first:
        raise Iw4lError(
            "Give a range that lies within the demo and ends after it starts, and 1 to 240 frames a second."
        )
    ticks = np.arange(first, last, replay.speed / fps / TICK)
    as_gif = name.lower().endswith(".gif")
    if as_gif and len(ticks) > MAX_GIF_FRAMES:
        raise Iw4lError(f"That is {len(ticks):,} frames, and a GIF takes {MAX_GIF_FRAMES}. Export to a folder instead.")

    path, screen, frames = named_file(name, "exports", ""), session.screen(), []
    replay.film.jump()
    for number, tick in enumerate(ticks):
        screen.draw(replay.film.frame(float(tick), replay.watched, ""))
        if as_gif:
            frames.append(_shrunk(screen.pixels()))
        else:
            write_whole(path / f"{number:05}.png", png(screen.pixels()), durable=False)
    if as_gif:
        write_output(path, gif(frames, fps))
    replay.seek(last)
    session.console.print(f"Wrote {counted(len(ticks), 'frame')} to {path}")


def _shrunk(pixels: np.ndarray) -> np.ndarray:
    from PIL import Image

    picture = Image.fromarray(pixels)
    picture.thumbnail((_GIF_WIDTH, _GIF_WIDTH))
    return np.asarray(picture)
