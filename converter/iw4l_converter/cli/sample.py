"""iw4l-bake sample."""

import click

from iw4l_cache.commandline import PlainFailures, say
from iw4l_cache.manifest import GAMES
from iw4l_cache.places import typed_path
from iw4l_converter.sample.folder import SampleFolder


@click.command("sample", cls=PlainFailures)
@click.argument("folder", metavar="DIR")
@click.option("--retail-size", is_flag=True, help="Write an install as large as a real one, for benchmarks.")
@click.option(
    "--game",
    type=click.Choice(GAMES, case_sensitive=False),
    default="iw4",
    show_default=True,
    help="Whose formats to write.",
)
@click.option("--bits", type=click.Choice([32, 64]), help="The width of pointers. Default: 64; for t5, 32.")
@click.option("--unsigned", is_flag=True, help="Leave out the signed container, which t5 never has.")
def command(folder: str, retail_size: bool, game: str, bits: int | None, unsigned: bool) -> None:
    """Write the sample game into DIR as an install, for those who have none at hand."""
    if (game, bits) == ("t5", 64):
        raise click.UsageError("Black Ops has no 64-bit zones. Leave out --bits.")
    library = typed_path(folder)
    SampleFolder(library, game)  # Refuse now, not after the work.
    say("Building, painting and lighting the sample.")

    from iw4l_converter.sample.game import sample_content, write_sample
    from iw4l_converter.sample.install import Format
    from iw4l_converter.sample.retail.content import retail_content

    content = retail_content() if retail_size else sample_content()
    form = Format(game, 32, False) if game == "t5" else Format(game, bits or 64, not unsigned)
    path = write_sample(library, form, content)
    say(f'Wrote {content.level.name} to {path}. Next:\n  iw4l-bake --games "{library}"')
