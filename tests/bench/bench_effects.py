"""Effects and sound while 18 players fire on the retail-size sample, seen by one of them at 120 frames a second."""

import time

import numpy as np

from iw4l_player.audio.mixer import Mixer
from iw4l_player.audio.mixing import RATE
from iw4l_player.audio.soundtrack import Soundtrack
from iw4l_player.session.picture import Picture
from iw4l_player.sim.events import EventReader
from iw4l_player.sim.terms import MAX_PLAYERS, TICK
from iw4l_player.sim.views.frame import Frame
from tests.bench.harness import Result
from tests.player.sim.brawl import Brawl
from tests.player.sim.yard import Game

TICKS = 1200


def clocked(work, times):
    """Notes the milliseconds of this thread's time that each call takes."""

    def call(*arguments, **options):
        started = time.thread_time()
        work(*arguments, **options)
        times.append(1000 * (time.thread_time() - started))

    return call


def run(bench):
    game = Game(scope=bench.retail_map, rules={"score_limit": 0, "time_limit": 0})
    brawl = Brawl(game, MAX_PLAYERS)
    reader = EventReader(game.state)
    picture = Picture(game.world)
    mixer = Mixer()
    shown, heard, mixed, particles, voices = [], [], [], [], []
    picture.effects.show = clocked(picture.effects.show, shown)
    hear = clocked(Soundtrack(game.world, mixer, picture.hands).hear, heard)
    render = clocked(mixer.render, mixed)
    for _ in range(TICKS):
        before = game.state.copy()
        brawl.tick()
        for blend in 0.25, 0.75:
            frame = Frame(game.world, before, game.state, blend, 0, reader.fresh(game.state))
            camera = picture.compose(frame, (1920, 1080), 65, None, None, ())
            hear(frame, camera, picture.in_body, picture.effects.playing.sounds())
        render(round(TICK * RATE))
        particles.append(picture.effects.playing.pools.counts.particles)
        voices.append(np.count_nonzero(mixer.desk.voices.rows["stage"]))
    mixer.close()
    for name, times, target, beside in (
        ("effects", shown, 0.2, f"{np.median(particles):,.0f} particles"),
        ("sound", heard, 0.1, f"{np.median(voices):.0f} voices"),
    ):
        beside += f"; 99th percentile {np.percentile(times, 99):.2f} ms"
        yield Result(f"{name}: CPU time a frame, median", np.median(times), target, "ms", beside)
    yield Result("sound: mixing against real time", 1000 * TICK / np.median(mixed), 50, "x", at_least=True)
