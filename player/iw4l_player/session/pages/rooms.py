"""A master's rooms. Opening the page sends nothing: `rooms` does."""

from pathlib import PurePath

from iw4l_cache.names import counted
from iw4l_player.console.syntax import joined
from iw4l_player.session.hosting import Hosting
from iw4l_player.session.pages.settings import setting_row
from iw4l_player.session.rooms import Rooms
from iw4l_player.session.session import Session
from iw4l_player.ui.menus.rows import Page, Pages, Row, heading

pages = Pages()


@pages.add("rooms")
def rooms(session: Session, *_: str) -> Page:
    found, rows = session.companion(Rooms).found, [_master_row(session)]
    if session.settings.master:
        outcome = "" if found is None else counted(len(found), "room")
        rows.insert(0, Row("Refresh", "rooms", outcome, "Asks the master for its rooms."))
        rows.append(setting_row(session, "net_relay", "Always use the relay"))
    if found:
        rows.append(heading("Rooms"))
        rows += [Row(room.name, joined("join", room.name), room.headline, room.summary) for room in found]
    return Page("Rooms", rows, searchable=True, live=True)


def browse_row(session: Session) -> Row:
    command = "menu rooms; rooms" if session.settings.master else "menu rooms"
    return Row("Browse a master's rooms", command, help="A master finds matches beyond your own network.")


def publish_row(session: Session) -> Row:
    if publisher := session.companion(Rooms).publisher:
        about = str(publisher.trouble or "Players who are relayed have to leave.")
        return Row("Take off the master", "unpublish", publisher.listed or "Not listed yet", about)
    if not session.settings.master:
        return _master_row(session)
    command = "publish" if session.companion(Hosting).udp else "host; publish"
    about = "Friends find the match there, and need no forwarded port."
    return Row("List on the master", command, PurePath(session.settings.master).stem, about)


def _master_row(session: Session) -> Row:
    about = "The path of the .iw4l-server file from whoever runs the master."
    return Row("Master's file", "master", session.settings.master, about, prompt=True)
