"""Joining and hosting. Opening these pages sends nothing: only their rows do."""

from iw4l_player.console.syntax import joined
from iw4l_player.net.address import DEFAULT_PORT
from iw4l_player.session.hosting import Hosting
from iw4l_player.session.nearby import Nearby
from iw4l_player.session.pages.rooms import browse_row, publish_row
from iw4l_player.session.session import Session
from iw4l_player.ui.menus.rows import Page, Pages, Row, heading

pages = Pages()


@pages.add("join", listed="Join a match")
def join(session: Session, *_: str) -> Page:
    """Find a friend's match on the local network, or give its address."""
    found = session.companion(Nearby).found
    outcome = "" if found is None else f"{len(found) or 'None'} found"
    rows = [
        Row("Search the local network", "servers", outcome, "Asks the computers nearby whether they host."),
        Row("Join by address", "connect", help="Such as 192.168.1.20, or example.org:28961.", prompt=True),
        browse_row(session),
        _password_row(session, "The host's. Leave it empty for a host that has none."),
    ]
    if found:
        rows.append(heading("Nearby"))
        for at, advert in found:
            rows.append(Row(advert.name, joined("connect", at), advert.headline, f"{advert.summary}\nAt {at}."))
    return Page("Join a match", rows)


@pages.add("host", listed="Host a match")
def host(session: Session, *_: str) -> Page:
    """Let friends into your matches."""
    hosting, settings = session.companion(Hosting), session.settings
    if hosting.udp:
        rows = [Row("Stop hosting", "host off", str(hosting.udp.address), "Everybody else has to leave.")]
    else:
        start = "host" if session.match else "host; menu play"
        forward = "Friends beyond your network need this UDP port forwarded to you."
        rows = [
            Row("Start hosting", start, f"port {DEFAULT_PORT}", forward),
            Row("Host on another port", "host", help="A port, or ADDRESS:PORT.", prompt=True),
        ]
    rows += [
        publish_row(session),
        Row("Match name", "set hostname", settings.hostname, "As others see it in a list.", prompt=True),
        _password_row(session, "Without one, anybody who reaches the port can join."),
    ]
    seated = [(guest, guest.seat.player) for guest in hosting.guests if guest.seat]
    if seated:
        rows.append(heading("Players"))
        rows += [Row(guest.name, joined("kick", player), "Kick", f"From {guest.peer}.") for guest, player in seated]
    return Page("Host a match", rows, live=True)


def _password_row(session: Session, meaning: str) -> Row:
    return Row("Password", "set password", session.settings.password, meaning, prompt=True)
