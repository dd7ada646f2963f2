"""From the command line's choices to a running session."""

from collections.abc import Sequence
from contextlib import closing

from iw4l_cache.compiling import showing_compiles
from iw4l_cache.store import Store
from iw4l_player.console.commands import Waiting
from iw4l_player.console.syntax import statements
from iw4l_player.session.options import Options


def launch(
    options: Options, opening: Sequence[Sequence[str]], map_name: str | None, script: str, *, stays: bool = False
) -> None:
    """A session that `stays` takes commands from its standard input once the script has ended."""
    # A slip of the finger is reported at once, not after a window has opened or kernels have compiled.
    statements(script)
    if map_name:
        Store(options.cache).entry_with_map(map_name, options.install)
    elif not options.headless:
        Store(options.cache).entries(options.install)

    from iw4l_player.session.terminal import Terminal
    from iw4l_player.session.wiring import new_session

    session = new_session(options)
    console = session.console
    if terminal := Terminal(session) if stays else None:
        session.companions.append(terminal)

    def steps() -> Waiting:
        yield from session.run_autoexec()
        for words in opening:
            yield from console.call(words)
        yield from console.script(script)
        if terminal:
            terminal.attending = True

    console.start(steps(), vital=True)
    with closing(session), showing_compiles():
        session.run()


def compile_now() -> None:
    from iw4l_player.session.first_run import compile_kernels

    with showing_compiles(log=True):
        compile_kernels()
