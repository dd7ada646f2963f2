"""Fifty map changes, loaded as with a window and each drawn once: neither memory nor the driver's objects may grow.

Resident memory varies by 20 MB from one change to the next, so each side is the median of ten changes.
"""

import os
from pathlib import Path
from statistics import median

from tests.bench.first_frame import open_session, run_script
from tests.bench.harness import Result
from tests.commands import bake

KINDS = ("Texture", "Buffer", "VertexArray", "Program", "Framebuffer", "Sampler")
HIGHEST_NAME = 100_000


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def run(bench):
    bake("--games", bench.small_install, "--cache", bench.folder / "small-cache", "--no-gltf")
    session = open_session(bench.folder / "small-cache", "mp_sample", (160, 90))
    screen = session.screen()
    tests = [screen.renderer.gl.function(f"Is{kind}", "u>b") for kind in KINDS]

    def after(changes):
        sizes = []
        for _ in range(changes):
            run_script(session, "map mp_sample; spawn; tp -620 -1010 40 60 -3; wait 5t")
            screen.draw(session.frame())
            screen.pixels()
            sizes.append(resident_megabytes())
        objects = sum(bool(exists(name)) for exists in tests for name in range(1, HIGHEST_NAME))
        return median(sizes[-10:]), objects

    (memory, objects), (memory_after, objects_after) = after(15), after(50)
    yield Result(
        "50 map changes, memory gained", memory_after - memory, 20, "MB", f"{memory:.0f} MB after the first 15"
    )
    yield Result("50 map changes, GL objects gained", objects_after - objects, 0, "", f"{objects} after the first 15")
