"""Eighteen players moving and firing on the retail-size map."""

import time
import tracemalloc

from iw4l_player.sim.inputs import Button
from iw4l_player.sim.terms import MAX_PLAYERS, TICK
from tests.bench.harness import Result
from tests.player.sim.brawl import Brawl
from tests.player.sim.yard import Game

TICKS = 20_000
HABITS = {Button.ATTACK: 0.9, Button.AIM: 0.3, Button.JUMP: 0.1, Button.CROUCH: 0.1, Button.LETHAL: 0.01}


def run(bench):
    game = Game(scope=bench.retail_map, rules={"score_limit": 0, "time_limit": 0})
    brawl = Brawl(game, MAX_PLAYERS, HABITS)
    reserves = game.state.players.rows["hands"]["slots"]["reserve"]

    def play(ticks):
        for tick in range(ticks):
            if tick % 100 == 0:
                reserves[:, :2] = 200
            brawl.tick()

    play(1000)
    events, started = game.state.event_count, time.thread_time()
    play(TICKS)
    seconds = time.thread_time() - started
    detail = f"{seconds / TICKS * 1e6:.0f} us and {(game.state.event_count - events) / TICKS:.1f} events a tick"
    yield Result("step: 18 players against real time", TICKS * TICK / seconds, 50, "x", detail, at_least=True)

    # Kernels are compiled without numba's allocator, so only Python's could be at work.
    tracemalloc.start()
    play(TICKS)
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    yield Result("step: memory kept a tick", kept // TICKS, 0, "bytes")
