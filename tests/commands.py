"""Runs the commands as a user does, in a process of their own."""

import subprocess
import sys

BAKE = [sys.executable, "-m", "iw4l_converter"]
PLAY = [sys.executable, "-m", "iw4l_player"]


def run(command, *arguments, code=0, **options):
    done = subprocess.run([*command, *map(str, arguments)], capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == code, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    assert "Traceback" not in done.stderr, done.stderr
    return done


def bake(*arguments, **options):
    return run(BAKE, *arguments, **options)


def play(*arguments, **options):
    return run(PLAY, *arguments, **options)
