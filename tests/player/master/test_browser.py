"""The menu's room browser and the console's commands, in a session without a match."""

from contextlib import closing

import pytest

from iw4l_cache.errors import Iw4lError
from iw4l_player.console.syntax import statements
from iw4l_player.master.identity import SERVER_FILE, initialise
from iw4l_player.master.link import Link
from iw4l_player.master.messages import Listed, Offer
from iw4l_player.master.visiting import ask, finish
from iw4l_player.net.address import Address
from iw4l_player.session.pages.rooms import browse_row, rooms
from tests.player.master.masters import Master, advert, loopback_socket
from tests.player.sessions import Driver


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.setenv("IW4L_ARTIFACTS_DIR", str(tmp_path))
    with Driver(tmp_path / "no cache") as driver:
        yield driver


def test_a_rooms_name_is_one_word_of_its_row(game, tmp_path):
    name = 'x"; quit; // \\'
    with Master(tmp_path / "master") as master, closing(Link(master.server)) as link:
        assert browse_row(game.session).command == "menu rooms"
        game.run(f'master "{master.file.as_posix()}"')
        finish(ask(link, Offer(advert(name, bots=3, locked=True), bytes(16), True), Listed))
        assert game.run("rooms") == [f"{name}  1/18  iw4:mp_rust  dm  3 bots  password", "The master has 1 room."]
    row = rooms(game.session).rows[-1]
    assert [words for _, words in statements(row.command)] == [["join", name]]
    with Driver(tmp_path / "no cache") as later:
        assert later.session.settings.master == str(master.file)


def test_what_is_missing_is_named(game, tmp_path):
    with pytest.raises(Iw4lError, match="No master is chosen"):
        game.run("join x")
    with pytest.raises(Iw4lError, match=r"There is no file absent\.iw4l-server"):
        game.run("master absent.iw4l-server")
    game.run(f'master "{initialised(tmp_path)}"')
    with pytest.raises(Iw4lError, match="Use `host` first"):
        game.run("publish")


def test_disconnect_cancels_a_join(game, tmp_path):
    with loopback_socket() as mute:
        game.run(f'master "{initialised(tmp_path, Address(*mute.getsockname()))}"')
        game.session.console.submit("join x")
        assert game.run("wait 5t; disconnect") == ["The request to the master was cancelled."]
        assert not game.session.real_time


def initialised(folder, address=None):
    initialise(folder, address)
    return (folder / SERVER_FILE).as_posix()
