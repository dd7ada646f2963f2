"""iw4l-bake. Without a command it bakes; each command's module is imported only when it is needed."""

import os
from importlib import import_module

import click

from iw4l_cache.commandline import PlainFailures, cache_option, run, start_trace, trace_option
from iw4l_cache.compiling import showing_compiles
from iw4l_cache.version import VERSION

# A command's name, its module in this package (which holds `command`), and its line in the help.
COMMANDS = {
    "sample": ("sample", "Write the sample game as an install."),
    "list": ("list_zone", "List the assets of a zone file."),
    "info": ("info", "Show an entry's maps and problems."),
    "ls": ("ls", "List the assets of the cache."),
    "show": ("show", "Show an asset, what it uses and what uses it."),
    "extract": ("extract", "Write images, sounds, scripts, tables and weapons as files."),
    "export": ("export", "Write a map, model or weapon as a GLB file for Blender."),
    "preview": ("preview", "Draw a map, model or weapon as a PNG or GIF."),
    "diff": ("diff", "Say what changed between two builds or mods."),
    "verify": ("verify", "Hash an entry again and name what is damaged."),
    "gc": ("gc", "Remove entries, and the packs that only they use."),
    "report": ("report", "Write a file to attach to a bug report."),
}

EXAMPLES = """\b
Examples:
  iw4l-bake                                   find the games through Steam
  iw4l-bake --games "D:/SteamLibrary" --map mp_rust
  iw4l-bake --zone mods/aio/mod.ff            a mod, with the archives beside it
  iw4l-bake sample game && iw4l-bake --games game
"""


class Commands(PlainFailures, click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        return import_module(f"iw4l_converter.cli.{COMMANDS[name][0]}").command if name in COMMANDS else None

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])


@click.group("iw4l-bake", cls=Commands, invoke_without_command=True, epilog=EXAMPLES)
@click.option("--games", metavar="DIR", help="A game's folder or a library of them. Default: IW4L_GAMES, then Steam's.")
@click.option("--map", "maps", metavar="NAME", multiple=True, help="Bake only what this map needs. Repeatable.")
@click.option("--zone", "zones", metavar="FILE.ff", multiple=True, help="Bake a mod's zone. Repeatable.")
@click.option("--jobs", type=click.IntRange(1, 61), metavar="N", help="Worker processes. Default: one a core, up to 8.")
@click.option("--no-gltf", is_flag=True, help="Leave out the glTF files, which only Blender needs.")
@cache_option
@trace_option
@click.version_option(VERSION)
@click.pass_context
def command(
    context: click.Context,
    games: str | None,
    maps: tuple[str, ...],
    zones: tuple[str, ...],
    jobs: int | None,
    no_gltf: bool,
    cache: str | None,
    trace: str | None,
) -> None:
    """Bake an install of Modern Warfare 2, Modern Warfare 3 or Black Ops into a cache for iw4l-play and Blender."""
    start_trace(trace)
    if context.invoked_subcommand is None:
        from iw4l_converter.cli.bake import run_bake

        context.exit(run_bake(games, maps, zones, jobs, not no_gltf, cache))
    if games or maps or zones or jobs or no_gltf:
        raise click.UsageError(f"Options of the bake itself do not go with '{context.invoked_subcommand}'.")
    context.with_resource(showing_compiles())


def main() -> None:
    # numpy's threads would only spin, as it is imported and between our small products.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    run(command)
