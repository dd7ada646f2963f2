import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iw4l_cache.errors import Iw4lError
from iw4l_player.master.identity import KEY, initialise
from iw4l_player.master.server_file import parse_server_file, read_server_file
from iw4l_player.net.address import Address


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    return initialise(tmp_path_factory.mktemp("master"), Address("play.example.org", 4000))


SENT = {
    "as written": lambda text: text.encode(),
    "CRLF and a BOM": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "quoted twice": lambda text: textwrap.indent(text, "> > ").encode(),
    "in a letter": lambda text: f"Hi, the address: is below.\n\n{text}\n-- \nSam's address: 4 Elm Road".encode(),
    "quoted below itself": lambda text: (text + textwrap.indent(text, "> ")).encode(),
    "wrapped": lambda text: "\n".join(textwrap.fill(line, 30) for line in text.split("\n")).encode(),
    "on one line": lambda text: text.replace("\n", " ").encode(),
    "double spaced": lambda text: text.replace("\n", " \n\n").encode(),
    "typeset": lambda text: text.replace("--", "\u2014").replace(" ", "\u00a0").replace("A", "A\u200b").encode(),
    "linked": lambda text: text.replace(":4000", ":4000<http://play.example.org:4000/>").encode(),
    "an old address kept": lambda text: f"# address = old.example.org\n{text}".encode(),
}


@pytest.mark.parametrize("how", SENT)
def test_the_file_survives_the_way_to_a_player(server, tmp_path, how):
    (path := tmp_path / "sent").write_bytes(SENT[how](server.text()))
    assert read_server_file(path) == server


@pytest.mark.parametrize(
    ("typed", "address"),
    [("[2001:db8::1]:7", ("2001:db8::1", 7)), ("2001:db8::1", ("2001:db8::1", 28950)), ('"a.b"', ("a.b", 28950))],
)
def test_addresses(server, typed, address):
    assert parse_server_file(server.text().replace("play.example.org:4000", typed)).address == address


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:300], "missing or cut short"),
        (lambda text: text.replace("address", "place"), "no line `address"),
        (lambda text: text.replace(":4000", ":70000"), "not a port"),
        (lambda text: text.replace(":4000", ":0"), "cannot reach"),
        (lambda text: text + "address = other.example.org\n", "more than one master"),
        (lambda text: text[:400] + text[400:420].swapcase() + text[420:], "damaged"),
        (lambda text: text + " " * 70_000, "larger than the limit"),
    ],
)
def test_a_spoilt_file_says_what_is_wrong(server, tmp_path, spoil, cause):
    (path := tmp_path / "spoilt").write_text(spoil(server.text()))
    with pytest.raises(Iw4lError, match=f"spoilt.*{cause}"):
        read_server_file(path)


def test_a_key_is_not_taken_for_the_file(tmp_path):
    initialise(tmp_path, None)
    with pytest.raises(Iw4lError, match="private key"):
        read_server_file(tmp_path / KEY)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.integers(0, 650), st.integers(0, 3), st.text("ABab01+/= \n#>:[", max_size=3))
def test_no_edit_pins_another_key(server, place, removed, inserted):
    text = server.text()
    try:
        read = parse_server_file(text[:place] + inserted + text[place + removed :])
    except Iw4lError:
        return
    assert read.certificate.public_key() == server.certificate.public_key()
