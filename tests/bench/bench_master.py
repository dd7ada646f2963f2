"""A real master, with no rooms and then with 500 whose hosts stay connected and keep changing them."""

import multiprocessing
import random
import secrets
import select
import statistics
import time
from contextlib import closing

from iw4l_player.master.link import Link
from iw4l_player.master.messages import Browse, Listing, Offer, unpack
from iw4l_player.master.server_file import read_server_file
from iw4l_player.master.visiting import ask, finish
from tests.bench.harness import Result
from tests.player.master.masters import Master, advert, until

ROOMS = 500
CHANGES = 50  # A second: every room changes once in ten seconds, so a listing is hardly ever a cached one.


def host_rooms(file, stop):
    server, chance, hosts = read_server_file(file), random.Random(0), []
    maps = [f"iw4:mp_{secrets.token_hex(3)}" for _ in range(30)]

    def offer(link, name, claim):
        room = advert(name, map=chance.choice(maps), players=chance.randrange(19), bots=chance.randrange(9))
        link.ask(Offer(room, claim, True))

    def poll_all():
        for link, _, _ in hosts:
            link.poll()

    while len(hosts) < ROOMS:
        batch = [(Link(server), f"{secrets.token_urlsafe(6)}'s match", secrets.token_bytes(16)) for _ in range(10)]
        hosts += batch
        until(lambda batch=batch: all(link.ticket for link, _, _ in batch), poll_all)
        for host in batch:
            offer(*host)
    while not stop.wait(0.1):
        poll_all()
        for host in chance.sample(hosts, CHANGES // 10):
            offer(*host)


def latency(server):
    """The median time from asking until the whole listing is decoded, and the rooms in the last one."""
    times = []
    with closing(Link(server)) as link:
        finish(ask(link, Browse(), Listing))
        for _ in range(41):
            time.sleep(0.21)  # Within the master's limit on requests.
            started = time.perf_counter()
            link.ask(Browse())
            while not (replies := list(link.replies())):
                select.select([link._socket], [], [], 0.001)
            rooms = unpack(replies[0])
            times.append(time.perf_counter() - started)
    return statistics.median(times), len(rooms)


def run(bench):
    with Master(bench.folder / "master", "--per-address", ROOMS + 10) as master:
        idle, _ = latency(master.server)
        spawning = multiprocessing.get_context("spawn")
        hosts = spawning.Process(target=host_rooms, args=(master.file, stop := spawning.Event()), daemon=True)
        hosts.start()
        try:
            until(lambda: time.sleep(1) or len(master.rooms()) == ROOMS)
            loaded, rooms = latency(master.server)
        finally:
            stop.set()
            hosts.join(10)
            hosts.kill()
    yield Result("master, rooms held", rooms, ROOMS, "rooms", at_least=True)
    baseline = f"{loaded * 1e3:.2f} ms; idle {idle * 1e3:.2f} ms"
    yield Result("master, listing of 500 rooms", loaded / idle, 10, "x", baseline)
