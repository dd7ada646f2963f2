"""What is derived from the zones of one map, so that the player has nothing left to work out."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

import msgspec
import numpy as np

from iw4l_cache.errors import MissingAssetError
from iw4l_cache.layout import pack_path
from iw4l_cache.manifest import Origin, PackInfo, Problem
from iw4l_cache.pack import Pack
from iw4l_cache.records.collision import Collision
from iw4l_cache.records.entities import Entities
from iw4l_cache.records.text import RawFile
from iw4l_cache.records.world import World
from iw4l_cache.scope import Scope
from iw4l_converter.bake.output import Output
from iw4l_converter.bake.receipts import Receipt
from iw4l_converter.games.common.level import map_counts
from iw4l_converter.install.model import File

MAX_ARENA_BYTES = 1 << 20

# Modules with a `derive(scope)`, which sees what those before it gave. Only a worker imports their kernels.
DERIVATIONS = {
    "level": "iw4l_converter.games.common.level",
    "collision trees": "iw4l_cache.trace.gather",
    "navigation": "iw4l_converter.navigation.survey",
}


def bake_map(root: Path, game: str, name: str, zones: Sequence[PackInfo], arena: File | None) -> Receipt:
    scope = Scope([Pack(pack_path(root, zone.sha256), zone.source) for zone in zones], game, name)
    try:
        for kind in (World, Collision, Entities):
            scope.only(kind)
    except MissingAssetError:
        message = f"{name}.ff holds no {kind.TYPE} that could be converted, so it cannot be played."
        return Receipt(None, [Problem(game, name, message, fatal=True)])

    output = Output(game, Origin.DERIVED, name)
    if arena:
        scope = scope.plus(output.convert(RawFile.TYPE, arena.name, partial(_loose_arena, name, arena)))
    for product, module in DERIVATIONS.items():
        scope = scope.plus(output.convert(product, name, partial(import_module(module).derive, scope)))
    return msgspec.structs.replace(output.save(root), counts=map_counts(scope))


def _loose_arena(map_name: str, arena: File) -> list[RawFile]:
    return [RawFile(f"mp/{map_name}.arena", np.fromfile(arena.path, np.uint8, min(arena.size, MAX_ARENA_BYTES)))]
