"""The real command, on loopback."""

import signal
import socket
import time
from contextlib import closing

import msgspec
import pytest

from iw4l_cache.store import Store
from iw4l_player.net import handshake
from iw4l_player.net.address import Address
from iw4l_player.net.host import Host
from iw4l_player.net.udp import UdpTransport
from iw4l_player.session.match import LocalMatch
from iw4l_player.sim.step import new_state
from iw4l_player.sim.world import World
from tests.commands import bake, play
from tests.needs import need
from tests.player.net.processes import PATIENCE, Party
from tests.player.sessions import Driver


@pytest.fixture
def party(sample_cache, tmp_path):
    with Party(sample_cache, tmp_path) as party:
        yield party


def test_an_evening_on_a_dedicated_host(party, sample_cache):
    host = party.host("--dedicated", "--password", "open sesame")
    ann, bob = (party.client(host, name, "--password", "open sesame") for name in ("Ann", "Bob"))
    bob.expect("^Joined 127.0.0.1")
    start = ann.players("spawn")["Ann"]
    assert start["alive"] and start["local"]
    host.do("force_match_start; bot hold on; bot add 1")

    ann.do("wait 500ms; hold +forward; hold +attack; wait 700ms; release all")
    there = ann.until(lambda players: not any(players["Ann"]["velocity"]))["Ann"]
    assert there["origin"] != start["origin"] and there["clip"] < start["clip"]
    host.until(lambda players: players["Ann"]["origin"] == ann.players()["Ann"]["origin"])
    there = host.players()["Ann"]
    seen = bob.until(lambda players: players["Ann"]["origin"] == pytest.approx(there["origin"], abs=0.07))
    assert [player["bot"] for player in seen.values()].count(True) == 1

    ann.do('say "hello; quit"')
    for listener in bob, host:
        listener.expect("^Ann: hello; quit$")
    for cheat in "god", "noclip", "tp 0 0 0", "give uav", "damage 5", "force_match_start":
        assert "Cheats and match commands are the host's alone." in ann.do(cheat)
    assert "Only the host can kick." in ann.do("kick Bob")
    demo = ann.folder / "evening.iw4ldemo"
    me = ann.players(f'record "{demo.as_posix()}"; class sniper; name Anna; kill')["Anna"]
    assert (me["alive"], me["deaths"]) == (False, 1)
    assert ann.players("spawn; stoprecord")["Anna"]["weapon"] != start["weapon"]
    with Driver(sample_cache) as viewer:
        assert viewer.me(f'demo "{demo.as_posix()}"; wait 60s')["deaths"] == 1
    assert any(line.endswith("Anna") and "127.0.0.1:" in line for line in host.do("status"))

    host.do("set mode war; map mp_sample")
    for client, name in (ann, "Anna"), (bob, "Bob"):
        assert client.until(lambda players, name=name: players[name]["team"] != "none")[name]["deaths"] == 0

    assert "fits several players" in host.do("kick 127.0.0.1")[-1]
    host.do("kick bob be nice")
    bob.expect("^Kicked by the host: be nice$")
    assert bob.end() == 1
    ann.until(lambda players: "Bob" not in players)
    ann.do(f"disconnect; connect 127.0.0.1:{host.port}")
    host.expect("^Anna left.$")
    assert ann.players("spawn")["Anna"]["alive"]

    host.process.send_signal(signal.SIGTERM)
    assert host.end() == 0
    ann.expect("^The host has ended the match.$")
    assert ann.end() == 1


def test_a_playing_host_on_ipv6_dies_and_its_client_says_so(party):
    need(socket.has_ipv6, "no IPv6")
    host = party.host(address="[::1]:0", name="Cy")
    ann = party.client(host, "Ann", address="[::1]")
    assert set(ann.players("spawn")) == {"Ann", "Cy"}
    host.process.kill()
    ann.expect("^Lost the connection: the host has not answered")
    assert ann.end() == 1


@pytest.mark.parametrize(
    ("trouble", "line"),
    [
        ("nobody", "No host answers at 127.0.0.1:"),
        ("password", "Wrong password for 127.0.0.1:"),
        ("version", "speaks protocol version 0"),
        ("content", "Your iw4:mp_sample differs from the host's in its collision and weapons."),
        ("map", "The host is playing iw4:mp_absent. No map"),
    ],
)
def test_a_failed_join_is_one_line(party, sample, monkeypatch, trouble, line):
    world = World(sample)
    host = Host(print, "other" if trouble == "password" else "mine")
    host.serve(LocalMatch(world, new_state(world)), time.perf_counter())
    offer = host.table.offer
    if trouble == "version":
        monkeypatch.setattr(handshake, "PROTOCOL", 0)
    elif trouble == "content":
        host.table.offer = msgspec.structs.replace(offer, digests=offer.digests | {"collision": "", "weapons": ""})
    elif trouble == "map":
        host.table.offer = msgspec.structs.replace(offer, map="iw4:mp_absent")
    with closing(UdpTransport(Address("127.0.0.1", 0))) as udp:
        host.transports += [udp] * (trouble != "nobody")
        client = party.client(udp.address, "Ann", "--password", "mine")
        deadline = time.perf_counter() + PATIENCE
        while client.process.poll() is None and time.perf_counter() < deadline:
            host.poll(time.perf_counter())
            time.sleep(0.02)
    assert client.end() == 1
    assert len(client.lines) == 1 and line in client.lines[0]


def test_the_32_bit_game_can_join_the_64_bit(data, reference, tmp_path):
    bake("--games", data / "reference/install-x86", "--cache", tmp_path, "--no-gltf")
    assert World(Store(tmp_path).open_map("mp_frzl")).digests == World(reference).digests


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        (["--host", "127.0.0.1:0"], "--host needs a map"),
        (["mp_sample", "--dedicated"], "--dedicated needs --host"),
        (["mp_sample", "--connect", "127.0.0.1:1"], "Give only one of"),
        (["--connect", "127.0.0.1:99999"], "is not a port"),
    ],
)
def test_wrong_usage(arguments, line):
    assert line in play(*arguments, code=2).stderr


def test_a_port_that_is_taken(sample_cache):
    with closing(UdpTransport(Address("127.0.0.1", 0))) as udp:
        done = play("mp_sample", "--cache", sample_cache, "--dedicated", "--host", udp.address, code=1)
    assert done.stderr.startswith(f"Cannot listen on {udp.address}: ")
