import sys
import tempfile
from os import environ

import click

from iw4l_cache.errors import Iw4lError
from iw4l_cache.places import cache_root
from tests.evidence import chaos, scenario
from tests.player.sessions import Driver


@click.command()
@click.argument("which", type=click.Choice(["scenario", "chaos"]))
@click.argument("map_name")
def main(which, map_name):
    cache, failures = cache_root(), 0
    with tempfile.TemporaryDirectory() as folder:
        environ["IW4L_ARTIFACTS_DIR"] = folder  # The user's settings neither count nor change.
        try:
            with Driver(cache) as game:
                for check in {"scenario": scenario, "chaos": chaos}[which].checks(game, map_name):
                    print(f"{'pass' if check.passed else 'FAIL'}  {check.name:<28} {check.evidence}", flush=True)
                    failures += not check.passed
        except (Iw4lError, LookupError) as error:
            sys.exit(str(error))
    sys.exit(1 if failures else 0)


main()
