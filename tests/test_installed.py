"""What the three commands do before their own work. `.ci/wheel` runs them from an installed wheel."""

import errno
import os
import sys
import tomllib
from pathlib import Path

import pytest

from iw4l_cache.commandline import explain
from iw4l_cache.version import VERSION
from tests.commands import bake, run

CHECKOUT = Path(__file__).parent.parent
SCRIPTS = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["scripts"]


@pytest.mark.parametrize("script", SCRIPTS)
def test_help_has_examples_and_imports_no_numba(script):
    module, _, function = SCRIPTS[script].partition(":")
    done = run([sys.executable, "-X", "importtime", "-c", f"from {module} import {function}; {function}()"], "--help")
    assert f"  {script} " in done.stdout.partition("Examples:")[2]
    assert " click" in done.stderr and "numba" not in done.stderr and "numpy" not in done.stderr


@pytest.mark.parametrize("script", SCRIPTS)
def test_version(script):
    assert run([Path(sys.executable).with_name(script)], "--version").stdout == f"{script}, version {VERSION}\n"


def completions(line):
    script, *words = line.split(" ")
    variable = f"_{script.upper().replace('-', '_')}_COMPLETE"
    asking = {variable: "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(len(words))}
    return run([Path(sys.executable).with_name(script)], env=os.environ | asking).stdout.split()


@pytest.mark.parametrize(
    "line, offered",
    [
        ("iw4l-bake ver", ["plain,verify"]),
        ("iw4l-bake --games Ste", ["dir,Ste"]),
        ("iw4l-bake list mp_", ["file,mp_"]),
        ("iw4l-play --head", ["plain,--headless"]),
        ("iw4l-play --cache nowhere mp_", []),
        ("iw4l-master in", ["plain,init"]),
    ],
)
def test_shell_completion(line, offered):
    assert completions(line) == offered


def test_a_shell_completes_baked_maps(reference_cache, monkeypatch):
    monkeypatch.setenv("IW4L_CACHE", str(reference_cache))
    assert completions("iw4l-play mp_") == ["plain,mp_frzl"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no ASCII locale")
def test_an_env_file_may_name_the_home_and_hold_accents_in_any_locale(tmp_path):
    (tmp_path / ".env").write_text('IW4L_CACHE="$HOME/vid\u00e9o"\n', "utf-8")
    plain = {"HOME": str(tmp_path), "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert f"no cache in {tmp_path}/vid" in bake("info", cwd=tmp_path, env=os.environ | plain, code=1).stderr


def test_a_home_that_cannot_be_written_is_explained(tmp_path, monkeypatch):
    monkeypatch.setenv("IW4L_ARTIFACTS_DIR", str(tmp_path / ".local/iw4l"))
    home, other = (PermissionError(errno.EACCES, "Denied", str(path)) for path in (tmp_path, tmp_path / "a.ff"))
    assert "IW4L_ARTIFACTS_DIR" in explain(home) and explain(other) == f"{tmp_path / 'a.ff'}: Denied."
