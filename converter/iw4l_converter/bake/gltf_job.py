"""A batch of files of gltf/, all from one scope."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from iw4l_cache.errors import Iw4lError
from iw4l_cache.files import write_whole
from iw4l_cache.pack import Pack
from iw4l_cache.pixels import png
from iw4l_cache.scope import Scope
from iw4l_converter.bake.gltf_index import TEXTURES, GltfFile
from iw4l_converter.bake.seals import holds, seal
from iw4l_converter.gltf.textures import Texture
from iw4l_converter.problems import surprise


class Order(NamedTuple):
    path: str
    key: str
    subject: Texture | str | None


class ScopeName(NamedTuple):
    """A scope as it crosses to another process."""

    packs: Sequence[tuple[Path, str]]
    game: str
    map_name: str

    @classmethod
    def of(cls, scope: Scope) -> "ScopeName":
        packs = [(pack.path, pack.source) for pack in scope.packs if isinstance(pack, Pack)]
        return cls(packs, scope.game, scope.map_name)


def write_gltf(folder: Path, source: ScopeName, orders: Sequence[Order]) -> list[GltfFile | str]:
    """For each order, its file or what went wrong."""
    scope = Scope([Pack(*pack) for pack in source.packs], source.game, source.map_name)
    results: list[GltfFile | str] = []
    for path, key, subject in orders:
        try:
            content, textures = _make(scope, subject)
        except Iw4lError as error:
            results.append(str(error))
        except MemoryError:  # No fault of the asset, so it must not be remembered as one.
            raise
        except Exception as error:  # One surprise must not cost the other files.
            results.append(surprise(error))
        else:
            digest = hashlib.sha256(content).hexdigest()
            if not holds(folder / path, digest, len(content), trust_seal=False):
                write_whole(folder / path, content, durable=False)
                seal(folder / path)
            results.append(GltfFile(path, key, digest, len(content), msgspec.Raw(msgspec.json.encode(textures))))
    return results


def _make(scope: Scope, subject: Texture | str | None) -> tuple[bytes, list[Texture]]:
    if isinstance(subject, Texture):
        return png(subject.pixels(scope)), []
    # Imported here because the bake's own process, which only names this job, has no use for them.
    from iw4l_converter.gltf.maps import MapOptions, export_map
    from iw4l_converter.gltf.models import ModelOptions, export_model

    beside = f"../../{TEXTURES}"
    if subject is None:
        export = export_map(scope, MapOptions(), beside)
    else:
        export = export_model(scope, subject, ModelOptions(), beside)
    return export.document.glb(), list(export.materials.textures)
