"""iw4l-bake extract."""

import click

from iw4l_cache.commandline import EXIT_FAILURE, PlainFailures, complain, say
from iw4l_cache.errors import Iw4lError
from iw4l_cache.inventory import Filter, asset_type
from iw4l_cache.names import counted
from iw4l_cache.places import typed_path
from iw4l_cache.store import Store
from iw4l_converter.browse.extraction import Extraction
from iw4l_converter.browse.search import in_use, search
from iw4l_converter.cli.selection import selection_options

_PROBLEMS_SHOWN = 10


@click.command("extract", cls=PlainFailures)
@click.argument("kind", metavar="TYPE")
@click.argument("glob")
@click.option("-o", "--output", metavar="DIR", required=True, help="The folder to write to.")
@click.option("--dds", "as_dds", is_flag=True, help="Images as DDS, with their mips, in place of PNG.")
@click.option("--raw", is_flag=True, help="Tables with their raw cells, which a spreadsheet may run as formulas.")
@click.option("--force", is_flag=True, help="Replace files that exist and differ.")
@selection_options
@click.pass_context
def command(
    context: click.Context,
    kind: str,
    glob: str,
    output: str,
    as_dds: bool,
    raw: bool,
    force: bool,
    map_name: str | None,
    zones: tuple[str, ...],
    cache: str | None,
    install: str | None,
) -> None:
    """Write assets as files: images as PNG or DDS, sounds as WAV, scripts as they are, tables as CSV,
    shaders as bytecode, assembly and GLSL, weapons and the rest as JSON. For models and maps, see `export`.

    \b
    Examples:
      iw4l-bake extract image '*_col' -o textures
      iw4l-bake extract rawfile 'maps/mp/*.gsc' -o scripts
    """
    found = search(Store(cache), install, Filter([asset_type(kind)], [glob], zones), map_name)
    job = Extraction(typed_path(output), as_dds, raw, force)
    if job.folder.exists() and not job.folder.is_dir():
        raise Iw4lError(f"{job.folder} is a file. -o takes a folder.")
    job.run(in_use(found, map_name))
    for problem in job.problems[:_PROBLEMS_SHOWN]:
        complain(f"Skipped {problem}")
    if job.problems[_PROBLEMS_SHOWN:]:
        complain(f"Skipped {len(job.problems) - _PROBLEMS_SHOWN:,} more.")
    if job.kept:
        complain(f"Kept {counted(len(job.kept), 'file')} with other content, such as {job.kept[0]}. --force replaces.")
    if job.written:
        say(f"Wrote {job.written[0]}" if len(job.written) == 1 else f"Wrote {len(job.written):,} files to {job.folder}")
    context.exit(EXIT_FAILURE if job.kept or not job.written else 0)
