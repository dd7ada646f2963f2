"""The bake itself."""

import os
import shlex
import subprocess
import time
from collections.abc import Sequence

from iw4l_cache.commandline import EXIT_FAILURE, complain, say
from iw4l_cache.layout import GLTF
from iw4l_cache.names import counted
from iw4l_cache.places import cache_root, typed_path
from iw4l_converter.bake.bake import Outcome, bake
from iw4l_converter.bake.guards import is_library, refuse_inside_install
from iw4l_converter.cli.progress import ProgressBars
from iw4l_converter.cli.summary import contents, megabytes, problem_lines
from iw4l_converter.install.discovery import find_install
from iw4l_converter.install.model import Install

_PROBLEMS_SHOWN = 5


def run_bake(
    games: str | None, maps: Sequence[str], zones: Sequence[str], jobs: int | None, gltf: bool, cache: str | None
) -> int:
    """Bake, say what came of it, and return the exit code: a zone or archive that cannot be read is a failure."""
    started = time.monotonic()
    # A mod is baked alone unless --games is given too: the variable must not turn that into a bake of everything.
    games = games or (None if zones else os.environ.get("IW4L_GAMES", "").strip())
    library, root = typed_path(games) if games else None, cache_root(cache)
    install = find_install(library, [typed_path(zone) for zone in zones])
    if library and is_library(library):
        refuse_inside_install(root, [library])
    for line in install.chosen:
        say(f"Using {line}")
    for line in install.passed_over:
        say(f"Passed over {line}")

    with ProgressBars() as progress:
        outcome = bake(install, root, progress, maps=maps, jobs=jobs, gltf=gltf)

    manifest = outcome.manifest
    if outcome.changed:
        reused = len(manifest.packs) - outcome.packs_made
        say(f"Baked {contents(manifest)}.")
        also = f", with {counted(outcome.gltf_made, 'glTF file')}," if outcome.gltf_made else ""
        seconds = time.monotonic() - started
        say(f"Wrote {counted(outcome.packs_made, 'pack')} and reused {reused:,}{also} in {seconds:.1f} s.")
    else:
        say(f"Up to date, nothing to do: {contents(manifest)}.")
    failures = [problem for problem in manifest.problems if problem.fatal]
    others = manifest.problems[len(failures) :]
    if others or not failures:
        say("\n".join(problem_lines(others, _PROBLEMS_SHOWN)))
    say(f"Cache: {outcome.path}")
    if held := manifest.gltf:
        counts = map(counted, (held.maps, held.models, held.textures), ("map", "model", "texture"))
        say(f"glTF:  {outcome.path / GLTF} ({', '.join(counts)}; {megabytes(held.size)})")
    say(f"Next:  {_next_command(outcome, install.select(maps), cache)}")
    for failure in failures:
        complain(str(failure))
    return EXIT_FAILURE if failures else 0


def _next_command(outcome: Outcome, selection: Install, cache: str | None) -> str:
    asked = {(game.game, each.name) for game in selection.games for each in game.maps}
    maps = outcome.manifest.named_maps()
    playable = [name for name, info in maps.items() if (info.game, info.name) in asked] or list(maps)
    words = ["iw4l-play", playable[0]] if playable else ["iw4l-bake", "ls"]
    if cache:
        words += ["--cache", str(outcome.path.parent)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
