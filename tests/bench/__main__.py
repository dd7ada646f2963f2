"""Runs the benchmarks, prints each figure beside its target, and writes build/bench.json."""

import json
import os
import shutil
import traceback
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import click

from tests.bench.harness import Bench, results_of

HERE = Path(__file__).parent
NAMES = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
@click.option("--unlinker", type=click.Path(exists=True, path_type=Path), help="Also time OpenAssetTools' Unlinker.")
@click.option("--folder", type=click.Path(path_type=Path), default="build", help="For bench.json and scratch files.")
def main(names, unlinker, folder):
    scratch = folder.resolve() / "bench"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    os.environ["IW4L_ARTIFACTS_DIR"] = str(scratch / "artifacts")
    bench, rows, broken = Bench(scratch, unlinker), [], []
    for name in names or NAMES:
        try:
            # A process each, or one benchmark's heap would hide the next one's growth.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                results = pool.submit(results_of, name, bench).result()
        except Exception:  # The others take minutes, and are still worth having.
            traceback.print_exc()
            broken.append(name)
            continue
        for result in results:
            print(line_of(result), flush=True)
            rows.append({**vars(result), "value": float(result.value), "met": result.met})
        (folder / "bench.json").write_text(json.dumps(rows, indent=1) + "\n")
    shutil.rmtree(scratch)
    if broken:
        raise click.ClickException(f"These did not run to their end: {', '.join(broken)}.")


def line_of(result):
    target = f"{'>=' if result.at_least else '<='} {result.target:g}"
    verdict = "met" if result.met else "MISSED"
    return f"{result.name:<46} {result.value:9.3f} {result.unit:<7} {target:<9} {verdict:<7} {result.baseline}"


if __name__ == "__main__":
    main()
