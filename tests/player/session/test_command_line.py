"""iw4l-play, started as a user starts it."""

import json
import os
import shutil

import numpy as np
import pytest
from PIL import Image

from tests.commands import bake, play


def failure(*arguments, **options):
    return play(*arguments, code=1, **options).stderr.splitlines()


def test_a_map_plays_once_its_install_is_gone(data, truth, tmp_path):
    install = shutil.copytree(data / "reference/install-x86", tmp_path / "install")
    bake("--games", install, "--cache", tmp_path / "cache", "--no-gltf")
    install.rename(tmp_path / "elsewhere")

    traces = [(trace, "point") for trace in truth["point_traces"]["traces"][:20]]
    traces += [(trace, "player") for trace in truth["box_traces"]["traces"][:20]]
    script = [f"trace {' '.join(map(str, trace['start'] + trace['end']))} {shape}" for trace, shape in traces]
    script += ["camera -900 -900 330 68 18 80", "screenshot ./a.png", "quit", "screenshot ./never.png"]
    done = play(
        "mp_frzl", "--cache", "cache", "--headless", "--size", "240x135", "--cmds", "; ".join(script), cwd=tmp_path
    )

    for (trace, _), line in zip(traces, done.stdout.splitlines()[:40], strict=True):
        found, length = json.loads(line), np.linalg.norm(np.subtract(trace["end"], trace["start"]))
        slant = abs(np.dot(trace["normal"], np.subtract(trace["end"], trace["start"]))) if trace["hit"] else length
        assert found["fraction"] == pytest.approx(trace["fraction"], abs=0.14 / slant)
        assert found["normal"] == (trace["normal"] and pytest.approx(trace["normal"], abs=1e-3))
    shot = np.asarray(Image.open(tmp_path / "a.png").convert("RGB"), float)
    picture = np.asarray(Image.open(data / "reference/mp_frzl.view1.png").convert("RGB").resize((240, 135)), float)
    assert np.corrcoef(shot.ravel(), picture.ravel())[0, 1] > 0.9
    assert not (tmp_path / "never.png").exists()


def test_a_misspelt_map_and_a_missing_cache_get_one_line(reference_cache, tmp_path):
    assert failure("mp_frzel", "--cache", reference_cache) == ["No map 'mp_frzel' in this cache. Did you mean mp_frzl?"]
    (line,) = failure("mp_frzl", "--cache", tmp_path)
    assert "iw4l-bake --games" in line


def test_a_failed_command_ends_the_script(reference_cache, tmp_path):
    script = "spawn; give g36x; dump ./after.json"
    (line,) = failure("mp_frzl", "--cache", reference_cache, "--headless", "--cmds", script, cwd=tmp_path)
    assert "g36c_mp" in line and not (tmp_path / "after.json").exists()


def test_without_gl_a_match_runs_and_only_drawing_fails(reference_cache, tmp_path):
    blind = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    blind["__EGL_VENDOR_LIBRARY_FILENAMES"] = str(tmp_path / "none.json")
    script = "spawn; dump ./a.json; screenshot ./a.png"
    lines = failure("mp_frzl", "--cache", reference_cache, "--headless", "--cmds", script, cwd=tmp_path, env=blind)
    assert "No usable OpenGL" in lines[0] and len(lines) == 1 and "\\" not in lines[0]
    assert json.loads((tmp_path / "a.json").read_text())["players"][0]["alive"]
    assert "--headless" in " ".join(failure("mp_frzl", "--cache", reference_cache, env=blind))


@pytest.mark.parametrize("arguments", [["--headless"], ["m", "--size", "0x5"], ["m", "--mode", "ctf"], ["--nonsense"]])
def test_wrong_usage_exits_with_2(arguments):
    cause, advice = play(*arguments, code=2).stderr.splitlines()
    assert cause and advice == "Try 'iw4l-play --help'."
