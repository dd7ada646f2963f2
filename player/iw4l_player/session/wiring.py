"""Puts a session together."""

from collections.abc import Callable

from iw4l_player.console.commands import Commands
from iw4l_player.session.bots import Bots
from iw4l_player.session.chat import Chat
from iw4l_player.session.commands import basics, bots, demos, inspection, matches, network, player, rooms, screens
from iw4l_player.session.hosting import Hosting
from iw4l_player.session.interface import Interface
from iw4l_player.session.joining import Joining
from iw4l_player.session.library import Library
from iw4l_player.session.match import Companion
from iw4l_player.session.nearby import Nearby
from iw4l_player.session.options import Options
from iw4l_player.session.pages.catalog import PAGES
from iw4l_player.session.recorder import Recorder
from iw4l_player.session.referee import Referee
from iw4l_player.session.rooms import Rooms
from iw4l_player.session.session import Session

COMMANDS = Commands(
    {
        name: command
        for module in (basics, matches, network, rooms, player, bots, screens, inspection, demos)
        for name, command in module.commands.items()
    }
)


# In the order in which they are made and called. While it is made, one may ask for an earlier one.
_COMPANIONS: tuple[Callable[[Session], Companion], ...] = (
    Referee,
    Recorder,
    Bots,
    Chat,
    Library,
    lambda session: Interface(session, PAGES),
    Hosting,
    Joining,
    lambda _: Nearby(),
    Rooms,
)


def new_session(options: Options) -> Session:
    session = Session(options, COMMANDS)
    for make in _COMPANIONS:
        session.companions.append(make(session))
    return session
