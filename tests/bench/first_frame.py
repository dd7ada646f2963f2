"""Starts the player as `iw4l-play MAP` does, but off screen, and says when it has drawn one frame."""

import os
import sys

from iw4l_player.session.options import Options
from iw4l_player.session.wiring import new_session

SIZE = 1920, 1080
DRAWN = b"drawn\n"


def run_script(session, script):
    """Through the player's own loop, which only `quit` leaves."""
    session._running = True
    session.console.start(session.console.script(f"{script}; quit"), vital=True)
    session.run()


def open_session(cache, map_name, size=SIZE, first=""):
    """Unlike a headless session, it loads ahead every kernel, model and program that the match is likely to need."""
    session = new_session(Options(str(cache), size=size))

    def without_window():
        from iw4l_player.session.screen import Screen

        return Screen(session, size, None)

    session._open_screen = without_window
    run_script(session, f"{first}; map {map_name}")
    return session


if __name__ == "__main__":
    session = open_session(*sys.argv[1:])
    session.screen().draw(session.frame())
    session.screen().renderer.gl.Finish()
    os.write(sys.stdout.fileno(), DRAWN)
    os._exit(0)
