"""Where things lie under a cache root. Importing this costs next to nothing, unlike opening a pack."""

import re
from pathlib import Path

from iw4l_cache.manifest import MANIFEST

PACKS = "packs"
RECEIPTS = "receipts"
GLTF = "gltf"
DIGESTS = "digests.json"
LAST_FAILURE = "last-failure.json"  # The manifest of a bake that made no pack, for `report`.
LOCK = "bake.lock"

_INSTALL_HASH = re.compile(r"[0-9a-f]{8,64}")


def pack_path(root: Path, sha256: str) -> Path:
    return root / PACKS / f"{sha256}.h5"


def entry_folders(root: Path) -> list[Path]:
    """The folders of published entries, the most recently baked first."""
    manifests = [path for path in root.glob(f"*/{MANIFEST}") if _INSTALL_HASH.fullmatch(path.parent.name)]
    return [path.parent for path in sorted(manifests, key=lambda path: path.stat().st_mtime_ns, reverse=True)]
