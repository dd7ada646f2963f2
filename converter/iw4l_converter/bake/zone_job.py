"""One zone to one pack."""

from functools import partial
from pathlib import Path

from iw4l_cache.manifest import Origin, Problem
from iw4l_cache.memory import give_memory_back
from iw4l_cache.precompiling import Lane, variants_of
from iw4l_cache.timeline import span
from iw4l_converter.bake.output import Output
from iw4l_converter.bake.receipts import Receipt
from iw4l_converter.fastfile.errors import ZoneError
from iw4l_converter.games.common.text import text_in
from iw4l_converter.games.formats import read_zone
from iw4l_converter.games.game import game_named
from iw4l_converter.install.model import File

_MAP_KERNELS: Lane = {"iw4l_converter.navigation.flood": {}, "iw4l_cache.trace.tree": {}}


def bake_first_map_zone(root: Path, game: str, language: str, file: File) -> Receipt:
    """In a first bake, this worker compiles what maps need rather than wait while another compiles the walker."""
    for variant in variants_of([_MAP_KERNELS]):
        variant.load()
    return bake_zone(root, game, language, file)


def bake_zone(root: Path, game: str, language: str, file: File) -> Receipt:
    give_memory_back()
    try:
        with span("inflate and walk"):
            zone = read_zone(file.path)
        if zone.game != game:
            raise ZoneError(file.path.name, f"this is a zone of {zone.game}, among those of {game}")
    except ZoneError as error:
        subject = error.asset_type or "", error.asset_name or ""
        place = error.field_path or "", error.offset
        return Receipt(None, [Problem(game, file.name, str(error), *subject, *place, fatal=True)])

    output = Output(game, Origin.ZONE, file.name)
    for warning in zone.warnings:
        output.note(warning)
    readers = game_named(game).readers
    with text_in(language):
        for asset in zone.assets:
            if not asset.is_stub and asset.type in readers:
                output.convert(asset.type, asset.name, partial(readers[asset.type], asset))
    return output.save(root)
