import json

from iw4l_cache import timeline
from tests.commands import bake, play


def spans(path):
    return [event for event in json.loads(path.read_text()) if event["ph"] == "X"]


def test_a_bakes_trace_has_each_workers_jobs_within_their_stage(data, tmp_path):
    install = data / "reference/install-x86"
    bake("--games", install, "--cache", "cache", "--no-gltf", "--trace", "bake.json", cwd=tmp_path)
    named = {event["name"]: event for event in spans(tmp_path / "bake.json")}
    stage, job = named["Zones"], named["mp_frzl.ff"]
    assert job["pid"] != stage["pid"] and {"inflate and walk", "xmodel", "iw_00.iwd"} < set(named)
    assert stage["ts"] < job["ts"] < job["ts"] + job["dur"] < stage["ts"] + stage["dur"]


def test_frames_that_queue_on_the_gpu_do_not_overlap(tmp_path):
    with timeline.tracing(tmp_path / "gpu.json", "test"):
        timeline.gpu_span(timeline.now(), 900)
        timeline.gpu_span(timeline.now() - 500, 50)
    first, second, _ = spans(tmp_path / "gpu.json")
    assert second["ts"] > first["ts"] + 900 and second["dur"] == 50


def test_a_players_trace_has_every_step_and_the_parts_of_a_frame(reference_cache, tmp_path):
    script = "wait 9t; " + "screenshot ./a.png; " * 6
    flags = "--headless", "--size", "64x36", "--trace", "play.json", "--cmds", script
    play("mp_frzl", "--cache", reference_cache, *flags, cwd=tmp_path)
    names = [event["name"] for event in spans(tmp_path / "play.json")]
    assert (names.count("step"), names.count("frame")) == (10, 6)
    assert {"cull", "submit", "GPU"} < set(names)
    ends = {event["name"]: event["ts"] + event["dur"] for event in spans(tmp_path / "play.json")}
    assert ends["GPU"] < ends["iw4l-play"]
