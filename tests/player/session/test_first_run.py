"""Nothing compiles in the middle of a match."""

import re
import shutil
import sys
from pathlib import Path

import iw4l_player
from iw4l_cache.precompiling import variants_of
from iw4l_player.session.first_run import LANES
from tests.commands import run
from tests.needs import need

# On a warm machine nothing would compile in any case, so this notes every kernel that was not loaded ahead.
PLAY = """
import sys
from iw4l_cache.kernels import Variant
from iw4l_player.session import first_run
from iw4l_player.session.options import Options
from iw4l_player.session.wiring import new_session

ahead, load, precompile = False, Variant.load, first_run.precompile

def precompiling(lanes):
    global ahead
    ahead = True
    precompile(lanes)
    ahead = False

def noting(variant):
    if not variant.entry:
        print("ahead" if ahead else "LATE", variant.kernel.__name__, variant.arrays)
    return load(variant)

first_run.precompile, Variant.load = precompiling, noting
session = new_session(Options(sys.argv[1], headless=False, size=(320, 200)))
session.console.start(session.console.script(sys.argv[2]), vital=True)
session.run()
session.close()
"""
SCRIPT = """
map mp_frzl; spawn; force_match_start; bot add 1; hold +attack; wait 30t; press +frag; wait 30t
trace 0 0 100 0 0 -100 player all; kill; wait 30t; quit
"""


def test_every_kernel_of_the_player_is_compiled_ahead():
    package = Path(iw4l_player.__file__).parent
    declared = {
        (".".join(path.relative_to(package.parent).with_suffix("").parts), name)
        for path in package.rglob("*.py")
        for name in re.findall(r"^@kernel\ndef (\w+)", path.read_text("utf-8"), re.MULTILINE)
    }
    listed = {(variant.kernel.__module__, variant.kernel.__name__) for variant in variants_of(LANES)}
    assert len(declared) > 20 and declared - listed == set()


def test_nothing_compiles_once_a_window_has_loaded_its_map(reference_cache):
    need(shutil.which("xvfb-run"), "xvfb-run is not installed")
    lines = run(["xvfb-run", "-a", sys.executable, "-c", PLAY], reference_cache, SCRIPT).stdout.splitlines()
    assert [line for line in lines if line.startswith("LATE")] == []
    assert sum(line.startswith("ahead") for line in lines) > 20
