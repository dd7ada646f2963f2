"""Cache entries made straight from records."""

import hashlib
from collections import Counter

import numpy as np

from iw4l_cache.entry import Entry
from iw4l_cache.layout import PACKS
from iw4l_cache.manifest import MANIFEST, GameInfo, Manifest, MapInfo, Origin, PackInfo, SourceInfo
from iw4l_cache.pack_writer import PackWriter
from iw4l_cache.records.image import Image
from iw4l_cache.version import CACHE_FORMAT


def image(name, *values):
    """A row of grey pixels."""
    return Image(name, width=len(values), height=1, levels=1, data=np.repeat(values, 4).astype("u1"))


def entry_of(root, sources, game="iw4"):
    """`sources` is assets by file, in load order: `mp_x` is a map, `x.iwd[#part]` an archive, `mp_x!` derived."""
    packs = []
    for label, assets in sources.items():
        writer = PackWriter()
        for asset in assets:
            writer.add(asset)
        path = writer.save(root / PACKS)
        origin = Origin.DERIVED if "!" in label else Origin.ARCHIVE if ".iwd" in label else Origin.ZONE
        source, counts = label.rstrip("!").partition("#")[0], dict(Counter(asset.TYPE for asset in assets))
        packs.append(PackInfo(path.stem, path.stat().st_size, game, origin, source, counts))

    def rows(map_name):
        return [row for row, pack in enumerate(packs) if pack.source == map_name or pack.source[:3] != "mp_"]

    files = [SourceInfo(game, each.source, 0, each.sha256) for each in packs if each.origin is not Origin.DERIVED]
    maps = [MapInfo(game, name, rows(name), {}, True) for name in sources if name[:3] == "mp_" and "!" not in name]
    name = hashlib.sha256(repr(files).encode()).hexdigest()[:16]
    manifest = Manifest(CACHE_FORMAT, "", name, {}, files, packs, {game: GameInfo("", rows(""))}, maps, [], [])
    (root / name).mkdir(parents=True, exist_ok=True)
    (root / name / MANIFEST).write_bytes(manifest.encode())
    return Entry(root / name)
