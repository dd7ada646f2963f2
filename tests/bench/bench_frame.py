"""The session's whole frame on the retail-size sample: a fixed flight, with shadows on and 17 running players."""

import ctypes
import math
import subprocess
import sys
import time
from itertools import pairwise

import numba
import numpy as np

from iw4l_cache.records.entities import Entities, origin_of
from iw4l_cache.timeline import listeners
from iw4l_player.render.device.handles import offers_handles
from iw4l_player.render.gl import enums
from iw4l_player.render.gl.functions import GL, SIGNATURES
from iw4l_player.session.free_eye import FreeEye
from iw4l_player.sim.terms import NOBODY
from iw4l_player.sim.views.frame import Frame
from tests.bench.first_frame import DRAWN, open_session
from tests.bench.harness import Result, cost
from tests.player.sim.brawl import MOVING, Brawl
from tests.player.sim.yard import Game

PLAYERS = 17
FRAMES = 600
LEAST_SURFACES = 3000
EYE_HEIGHT = 260.0
ORBIT = 0.9  # Of the way out to the farthest spawn points.


class Flight:
    """Circles the middle of the map, looking across it. The match is played beforehand, so only drawing is timed."""

    def __init__(self, cache, map_name, first=""):
        self.session = open_session(cache, map_name, first=first)
        self.screen, world = self.session.screen(), self.session.match.world
        game = Game(scope=world.scope, rules={"score_limit": 0, "time_limit": 0})
        brawl = Brawl(game, PLAYERS, MOVING)
        states = [brawl.tick() or game.state.copy() for _ in range(FRAMES + 60)][-FRAMES - 1 :]
        self.frames = [Frame(world, *pair, 0.5, NOBODY, ()) for pair in pairwise(states)]
        spawns = np.array([origin_of(spawn) for spawn in world.scope.only(Entities).spawns()])
        middle, (across, along, _) = spawns.mean(axis=0), ORBIT * np.ptp(spawns, axis=0) / 2
        self.eyes = [
            FreeEye(
                middle + np.array([across * math.cos(turn), along * math.sin(turn), EYE_HEIGHT]),
                math.degrees(turn) + 180,
                10,
                80,
            )
            for turn in np.linspace(0, math.tau, FRAMES)
        ]

    def fly(self):
        """The GPU finishes each frame before the next is timed, or the driver's waiting would count as our work."""
        return [(self.draw(frame), self.screen.renderer.gl.Finish())[0] for frame in range(FRAMES)]

    def draw(self, frame):
        """Gives the milliseconds that it took."""
        self.session.eye = self.eyes[frame]
        started = time.perf_counter()
        self.screen.draw(self.frames[frame])
        return 1000 * (time.perf_counter() - started)


def run(bench):
    map_name = bench.retail_map.map_name
    flight = Flight(bench.retail_cache, map_name)
    on_gpu = not flight.screen.renderer.gl.in_software
    flight.draw(0)
    assert flight.screen.picture.bodies.pose(*[flight.frames[0].after] * 2, 0)[PLAYERS - 1].bones is not None
    if on_gpu:
        yield from _on_gpu(flight)
    has_handles = offers_handles(flight.screen.renderer.gl)
    yield from _without_gl(flight)
    if on_gpu:
        yield from _start_up(bench.retail_cache, map_name)
    else:
        print("frame: there is no GPU here, so frame time, start-up and memory are not measured", file=sys.stderr)
    if has_handles:  # Last, since the setting is saved.
        flight = Flight(bench.retail_cache, map_name, "set r_bindless 0")
        median, draws = np.median(flight.fly()), flight.screen.renderer.stats.draws
        yield Result("frame: CPU time without bindless, median", median, 2.5, "ms", f"{draws:,} draws in the last")


def _on_gpu(flight):
    gl, events, cpu = flight.screen.renderer.gl, [], flight.fly()
    with listeners.including(events.append):
        flight.fly()
    gpu = [event["dur"] / 1000 for event in events if event["name"] == "GPU"]
    for name, share, target in ("median", 50, 2.5), ("99th percentile", 99, 5.0):
        beside = f"GPU {np.percentile(gpu, share):.2f} ms on {gl.text(enums.RENDERER)}"
        yield Result(f"frame: CPU time at 1080p, {name}", np.percentile(cpu, share), target, "ms", beside)


def _without_gl(flight):
    """Every entry point becomes a function that returns at once, for the baseline as for us."""
    renderer, nothing = flight.screen.renderer, numba.cfunc("void()")(lambda: None)
    quiet = GL(lambda name: nothing.address)
    renderer.gl.addresses[:] = quiet.addresses
    for name in SIGNATURES:
        setattr(renderer.gl, name, getattr(quiet, name))
    bind, uniform, draw = (
        ctypes.CFUNCTYPE(None, *types)(nothing.address)
        for types in (
            (ctypes.c_uint, ctypes.c_uint),
            (ctypes.c_int, ctypes.c_int, ctypes.c_void_p),
            (ctypes.c_uint, ctypes.c_int, ctypes.c_uint, ctypes.c_void_p, ctypes.c_int),
        )
    )
    ours, plain, stats = [], [], []
    for frame in range(FRAMES):
        ours.append(flight.draw(frame))
        stats.append(renderer.stats)
        started = time.perf_counter()
        for surface in range(stats[-1].surfaces):
            bind(0x0DE1, surface)
            uniform(0, 4, surface)
            draw(4, 300, 0x1403, surface, 0)
        plain.append(1000 * (time.perf_counter() - started))
    surfaces, draws, triangles = np.median(stats, axis=0)
    beside = f"median {surfaces:,.0f}; with shadows, {draws:,.0f} draws and {triangles:,.0f} triangles"
    yield Result("frame: fewest surfaces visible", min(stats)[0], LEAST_SURFACES, "", beside, at_least=True)
    beside = f"{np.median(ours):.2f} ms against {np.median(plain):.2f} ms"
    yield Result("frame: own work against a ctypes loop", np.median(ours) / np.median(plain), 0.25, "x", beside)


def _start_up(cache, map_name):
    command = [sys.executable, "-m", "tests.bench.first_frame", cache, map_name]
    cost(command)  # Warms the caches.

    def seconds():
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert DRAWN in process.stdout
            return time.perf_counter() - started

    yield Result("frame: process start to the first", np.median([seconds() for _ in range(5)]), 2.0, "s")
    yield Result("frame: peak resident memory", cost(command).peak_bytes / 1e9, 1.0, "GB")
