import glfw
import pytest

from iw4l_player.session import stalls


@pytest.fixture
def dragging(monkeypatch):
    """A window system whose poll lasts for three requests to draw, 40 ms apart."""
    clock, refreshers = [0.0], []

    def poll_events():
        for _ in range(3):
            clock[0] += 0.04
            refreshers[0](None)

    monkeypatch.setattr(stalls.time, "perf_counter", lambda: clock[0])
    monkeypatch.setattr(stalls, "_repeat_on_windows", lambda *_: None)
    monkeypatch.setattr(glfw, "set_window_refresh_callback", lambda _, callback: refreshers.append(callback))
    monkeypatch.setattr(glfw, "poll_events", poll_events)
    return refreshers


def test_the_match_goes_on_inside_a_poll_that_has_stalled_and_nowhere_else(dragging):
    frames = []

    def advance():
        frames.append(1)
        dragging[0](None)  # As when a frame makes the window full screen.

    stalls.Polling(None, advance).poll()
    dragging[0](None)
    assert len(frames) == 2


def test_a_failure_in_there_comes_out_of_the_poll(dragging):
    with pytest.raises(ZeroDivisionError):
        stalls.Polling(None, lambda: 1 / 0).poll()
