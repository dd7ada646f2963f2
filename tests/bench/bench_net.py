"""Eighteen clients fighting: their traffic on simulated lines, and a real dedicated host's share of a core."""

import os
import time
from pathlib import Path

from iw4l_player.net.address import Address
from iw4l_player.net.client import Client
from iw4l_player.net.snapshots import warm_up
from iw4l_player.net.udp import UdpTransport
from iw4l_player.sim.terms import MAX_PLAYERS, TICK
from iw4l_player.sim.world import World
from tests.bench.harness import Result
from tests.player.net.fighters import fighter
from tests.player.net.link import POOR, Line, Rig, Visitor, stock_kits
from tests.player.net.processes import Party

SECONDS = 20


def run(bench):
    world = World(bench.retail_map)
    for title, line in ("good line", Line()), ("poor line", POOR):
        down, up = traffic(world, line)
        yield Result(f"net: a client receives, {title}", down / 1000, 12, "kB/s")
        yield Result(f"net: a client sends, {title}", up / 1000, 4, "kB/s")
    yield Result("net: dedicated host with 18 clients", host_load(bench, world), 0.25, "cores")


def traffic(world, line):
    """Of the client that has the most, with UDP's and IPv4's headers."""
    rig = Rig(world, line)
    names = [rig.add(f"{number}", predicts=False, plays=fighter(number)).name for number in range(MAX_PLAYERS)]
    rig.run(15)
    counted = rig.network.bytes
    counted.clear()
    rig.run(SECONDS)
    received, sent = max(counted["host", name] for name in names), max(counted[name, "host"] for name in names)
    return received / SECONDS, sent / SECONDS


def host_load(bench, world):
    warm_up()
    with Party(bench.retail_cache, bench.folder / "net") as party:
        host = party.host("--dedicated", "--cmds", "force_match_start", map_name=world.scope.map_name)
        host.expect("^Hosting")
        address, kits, visitors = Address("127.0.0.1", host.port), stock_kits(world), []
        for number in range(MAX_PLAYERS):
            client = Client(UdpTransport.toward(address), address, time.perf_counter())
            visitors.append(
                Visitor(client, f"{number}", kits[number % len(kits)], predicts=False, plays=fighter(number))
            )
        play(visitors, 5)
        assert all(visitor.seated for visitor in visitors)
        before = cpu_seconds(host.process.pid)
        play(visitors, SECONDS)
        used = cpu_seconds(host.process.pid) - before
        assert len(host.players()) == MAX_PLAYERS
        for visitor in visitors:
            visitor.client.close(time.perf_counter())
    return used / SECONDS


def play(visitors, seconds):
    end = time.perf_counter() + seconds
    while (now := time.perf_counter()) < end:
        for visitor in visitors:
            visitor.frame(time.perf_counter())
        time.sleep(max(now + TICK - time.perf_counter(), 0))


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
