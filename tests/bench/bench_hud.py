"""Laying out the HUD of a full team match at 1080p and 240 frames a second."""

import statistics
import time

from iw4l_player.render.overlay import Overlay
from iw4l_player.render.scene import Camera
from iw4l_player.sim.inputs import Verb, add_order
from iw4l_player.sim.terms import MAX_PLAYERS
from iw4l_player.sim.views.camera import view_of
from tests.bench.harness import Result
from tests.player.sessions import Driver

FRAMES_A_TICK, TICKS = 4, 200


def run(bench):
    with Driver(bench.retail_cache) as driver:
        driver.run(f"set mode war; map {bench.retail_map.map_name}; spawn")
        session, match, overlay = driver.session, driver.session.match, Overlay()
        for number in range(1, MAX_PLAYERS):
            seat = match.join(name=f"Player {number}", loadout=match.player.loadout)
            add_order(match.inputs, Verb.SPAWN, seat)
        driver.run("give uav; press +streak; say Good luck; hold +attack")
        painter, times = session.screen().painter, []
        for _ in range(TICKS):
            driver.run("wait 1t")
            for share in range(FRAMES_A_TICK):
                frame = session.frame(share / FRAMES_A_TICK)
                view = view_of(match.world, frame.before, frame.after, frame.blend, match.local)
                overlay.clear()
                started = time.thread_time()
                painter.watch(frame, Camera(view.origin, view.angles), view)
                painter.paint(overlay, (1920, 1080))
                times.append(time.thread_time() - started)
    first_frames = f"the first frame of a tick: {statistics.median(times[::FRAMES_A_TICK]) * 1000:.2f} ms"
    yield Result("the HUD of 18 players, median frame", statistics.median(times) * 1000, 0.3, "ms", first_frames)
