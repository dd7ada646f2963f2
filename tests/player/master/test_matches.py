"""Real processes: a master, a dedicated host, and one direct and one relayed client."""

import shutil

import pytest

from iw4l_player.master.identity import SERVER_FILE, initialise
from tests.commands import play
from tests.needs import need
from tests.player.master.masters import Master, until
from tests.player.net.namespaces import Lab
from tests.player.net.processes import Party


@pytest.fixture
def party(sample_cache, tmp_path):
    with Party(sample_cache, tmp_path) as games:
        yield games


def open_room(party, master, *arguments, **options):
    host = party.host("--dedicated", "--master", master.file, "--room", "Friday night", *arguments, **options)
    host.expect('^Room "Friday night" is listed')
    return host


def guest(party, master, name, **options):
    return party.start("--join", "friday night", "--master", master.file, name=name, **options)


def check_playing(host, game, name):
    """Its keys move it on the host, and the host's words reach it."""
    game.do("spawn")
    start = host.until(lambda players: name in players and players[name]["alive"])[name]["origin"]
    game.do("hold +forward")
    host.until(lambda players: players[name]["origin"][:2] != start[:2])
    game.do("release all; kill")
    host.do(f"say hello {name}")
    game.expect(f"^Host: hello {name}$")


def test_each_process_is_killed_in_turn(party, tmp_path):
    with Master(tmp_path / "master") as master:
        host = open_room(party, master, "--cmds", "force_match_start")
        direct = guest(party, master, "Direct")
        relayed = party.start("--master", master.file, "--cmds", "set net_relay 1; join Friday night; wait 10m")
        direct.expect(f"^Joined 127.0.0.1:{host.port}$")
        relayed.expect(r'^Joined "Friday night" \(relayed\)$')
        assert "Friday night  2/18  iw4:mp_sample  dm" in until(
            lambda: [line for line in direct.do("wait 500ms; rooms") if "2/18" in line]
        )

        victim = guest(party, master, "Victim")
        victim.expect("^Joined")
        victim.stop()
        master.program.stop()
        relayed.expect("Lost the connection, which went through the master's relay. The master at .* stopped")
        assert relayed.end() == 1
        host.expect("has stopped answering. The room is not listed")
        check_playing(host, direct, "Direct")

        master.start()
        host.expect('^Room "Friday night" is listed')
        direct.do("set net_relay 1; set name Relayed; join Friday night")
        assert 'Joined "Friday night" (relayed)' in direct.lines
        relayed = direct
        check_playing(host, relayed, "Relayed")
        host.until(lambda players: set(players) == {"Relayed"})
        assert "Victim lost the connection." in host.lines

        host.stop()
        relayed.expect("Lost the connection: the host has not answered")
        assert relayed.end() == 1
        master.program.expect("closed room 'Friday night'")
        assert master.rooms() == {}


def test_failures_are_plain_lines(sample_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("IW4L_ARTIFACTS_DIR", str(tmp_path))  # The chosen master is saved.
    common = "--cache", sample_cache, "--headless"
    with Master(tmp_path / "master") as master:
        initialise(tmp_path, master.server.address)
        hosting = "mp_sample", "--host", "127.0.0.1:0", "--master", tmp_path / SERVER_FILE
        assert "its certificate is not the one" in play(*common, *hosting, code=1).stderr
        assert master.rooms() == {}
        missing = play(*common, "--join", "x", "--master", master.file, code=1).stderr
        assert missing == 'The master has no room called "x". It has no rooms at all.\n'
    assert "--room needs" in play("--room", "x", code=2).stderr


def behind_router(lab, internet, number, *, symmetric=False):
    """A home, whose router lets in only replies. A symmetric one uses a new port for each destination."""
    router, home = lab.node(f"router{number}"), lab.node(f"home{number}")
    outside = lab.wire(internet, f"198.18.{number}.1/24", router, f"198.18.{number}.2/24")
    lab.wire(router, "192.168.1.1/24", home, "192.168.1.2/24")
    router.run("ip", "route", "add", "default", "via", f"198.18.{number}.1")
    home.run("ip", "route", "add", "default", "via", "192.168.1.1")
    forward(router)
    ports = "fully-random" if symmetric else ""
    rules = f"""table ip home {{
        chain out {{ type nat hook postrouting priority 100; oifname {outside} masquerade {ports}; }}
        chain in {{ type filter hook input priority 0; iifname {outside} drop; }}
    }}"""
    router.run("nft", "-f", "-", input=rules)
    return home


def forward(node):
    node.run("sh", "-c", "echo 1 > /proc/sys/net/ipv4/ip_forward")


def test_behind_routers_a_hole_is_punched_or_else_the_relay_used(party, tmp_path):
    need(shutil.which("nft"), "NAT needs nftables")
    with Lab() as lab:
        internet = lab.node("internet")
        forward(internet)
        homes = [behind_router(lab, internet, number, symmetric=number == 3) for number in (1, 2, 3)]
        with Master(tmp_path / "master", host="198.18.1.1", node=internet) as master:
            host = open_room(party, master, "--cmds", "force_match_start", address="28960", node=homes[0])
            punched = guest(party, master, "Punched", node=homes[1])
            relayed = guest(party, master, "Relayed", node=homes[2])
            punched.expect("^Joined 198.18.1.2:28960$")
            relayed.expect(r'^Joined "Friday night" \(relayed\)$')
            check_playing(host, relayed, "Relayed")
        check_playing(host, punched, "Punched")
