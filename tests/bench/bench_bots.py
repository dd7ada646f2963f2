"""Seventeen bots on the retail-size map, and what finding their navigation adds to its bake."""

import time

from iw4l_converter.navigation.survey import derive
from iw4l_player.session.dump import describe_match
from tests.bench.bench_bake import fresh_bake
from tests.bench.harness import Result, median_seconds
from tests.player.sessions import Driver

SECONDS = 300


def run(bench):
    scope = bench.retail_map
    with Driver(bench.retail_cache) as game:
        game.run(f"set bots 17; set score_limit 0; map {scope.map_name}; force_match_start; wait 5s")
        started = time.thread_time()
        game.run(f"wait {SECONDS}s")
        seconds = time.thread_time() - started
        kills = sum(player["kills"] for player in describe_match(game.session.match)["players"])
    detail = f"a headless session; {kills} kills in {SECONDS} s"
    yield Result("17 bots against real time", SECONDS / seconds, 30, "x", detail, at_least=True)

    # As if nothing ran beside it, which in a bake the archives' jobs do.
    finding = median_seconds(lambda: derive(scope), 3)
    rest = fresh_bake(bench, bench.retail_install, "--no-gltf").seconds - finding
    yield Result("navigation against the rest of the bake", finding / rest, 0.25, "x", f"{finding:.2f} s; {rest:.2f} s")
