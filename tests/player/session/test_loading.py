"""A load that is left halfway."""

import threading

from iw4l_player.session.options import Options
from iw4l_player.session.wiring import new_session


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
