"""A load that is left halfway."""

import sys
import threading

from iw4l_player.session.options import Options
from iw4l_player.session.wiring import new_session
from tests.commands import run


def test_quitting_ends_a_load_without_opening_a_window(sample_cache, tmp_path, monkeypatch):
    monkeypatch.setenv("IW4L_ARTIFACTS_DIR", str(tmp_path))
    session, windows = new_session(Options(str(sample_cache))), []
    monkeypatch.setattr(session, "_open_screen", lambda: windows.append("opened"))
    others = set(threading.enumerate())
    session.console.submit("map mp_sample")
    session.console.run()
    for worker in set(threading.enumerate()) - others:
        if worker.daemon:
            worker.join(600)
    assert session.load.progress > 0  # It has made what the load has to release.
    session.quit()
    session.close()
    assert (session.load, windows) == (None, [])


READS_A_SLOW_PACK = """
import io, sys, threading, time, h5py
from iw4l_player.cli.main import main

class Slow(io.FileIO):
    def readinto(self, buffer):
        reading.set()
        time.sleep(0.2)
        return super().readinto(buffer)

pack = sys.argv.pop(1)

def load():
    while True:
        h5py.File(Slow(pack))
        time.sleep(0.001)

reading, kept = threading.Event(), h5py.h5s.create_simple((1,))
threading.Thread(target=load, daemon=True).start()
reading.wait()
main()
"""


def test_the_program_ends_while_a_thread_is_inside_hdf5(sample_cache):
    pack = next(sample_cache.glob("packs/*.h5"))
    assert "--nonsense" in run([sys.executable, "-c", READS_A_SLOW_PACK], pack, "--nonsense", code=2).stderr
