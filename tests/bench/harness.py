"""What benchmarks share. Each `bench_*.py` here has a `run(bench)` that yields Results."""

import io
import statistics
import sys
import time
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path

from iw4l_cache.store import Store
from tests.commands import bake, run

# A process inherits the peak memory of the one that started it, so a small one must stand between.
_LAUNCHER = """
import os, resource, subprocess, sys, time
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
started = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(code, time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Result:
    name: str
    value: float
    target: float
    unit: str
    baseline: str = ""  # What the value was measured against, and that figure.
    at_least: bool = False  # The target is a floor, not a ceiling.

    @property
    def met(self):
        return bool(self.value >= self.target if self.at_least else self.value <= self.target)


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int  # The resident size of the largest process, workers included.


@dataclass
class Bench:
    folder: Path  # Emptied before each run.
    unlinker: Path | None = None

    @property
    def small_install(self):
        return self._once("small", "sample")

    @property
    def retail_install(self):
        return self._once("retail", "sample", "--retail-size")

    @property
    def retail_cache(self):
        return self._once("cache", "--games", self.retail_install, "--no-gltf", "--cache")

    def _once(self, name, *arguments):
        """The folder that iw4l-bake makes when its path follows these arguments."""
        if not (self.folder / name).exists():
            bake(*arguments, self.folder / name)
        return self.folder / name

    @cached_property
    def retail_map(self):
        """The scope of the retail-size map."""
        entry = Store(self.retail_cache).entry()
        return entry.map_scope(max(entry.maps, key=lambda name: entry.maps[name].counts["triangles"]))


def results_of(name, bench):
    with redirect_stdout(io.StringIO()):  # What a match prints on its console.
        return list(import_module(f"tests.bench.bench_{name}").run(bench))


def cost(command, *, code=0, repeats=1, before=lambda: None):
    """The median of so many runs of a command, on two cores."""
    runs = []
    for _ in range(repeats):
        before()
        done = run([sys.executable, "-c", _LAUNCHER], *command)
        words = done.stdout.split()
        assert int(words[0]) == code, done.stderr
        runs.append((float(words[1]), int(words[2]) * 1024))
    return Cost(*map(statistics.median, zip(*runs, strict=True)))


def against_imports(name, command, *, code=0):
    """A command that should take at most twice as long as starting Python with the cache's libraries."""
    imports = cost([sys.executable, "-c", "import numpy, h5py"], repeats=9).seconds
    ours = cost(command, code=code, repeats=9).seconds
    return Result(name, ours / imports, 2, "x", f"{ours:.3f} s; import numpy, h5py {imports:.3f} s")


def median_seconds(work, repeats=5):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)
