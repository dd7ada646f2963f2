"""What each finished job left behind, filed under a hash of its input. Reuse, resuming and repair rest on it."""

import hashlib
import os
from collections.abc import Container
from pathlib import Path

import msgspec

from iw4l_cache.files import write_whole
from iw4l_cache.layout import RECEIPTS, pack_path
from iw4l_cache.manifest import PackInfo, Problem
from iw4l_cache.version import CACHE_FORMAT, VERSION
from iw4l_converter.bake.seals import holds, seal
from iw4l_converter.bake.stages import REVISIONS


class Receipt(msgspec.Struct):
    pack: PackInfo | None  # None if the source could not be read at all.
    problems: list[Problem]
    provides: dict[str, list[str]] = {}  # Names in lower case, by type.
    needs: dict[str, list[str]] = {}  # What its assets use that the pack does not provide.
    counts: dict[str, int] = {}
    converter: str = VERSION


class Receipts:
    def __init__(self, root: Path) -> None:
        self._root = root

    @staticmethod
    def key(stage: str, *inputs: object) -> str:
        described = msgspec.json.encode([CACHE_FORMAT, stage, REVISIONS[stage], inputs])
        return hashlib.sha256(described).hexdigest()

    def find(self, key: str) -> Receipt | None:
        """The receipt, unless its pack is damaged or a newer converter may do better on its problems."""
        receipt = _read(self._path(key))
        if not (receipt and receipt.pack) or (receipt.problems and receipt.converter != VERSION):
            return None
        return receipt if is_sound(self._root, receipt.pack) else None

    def keep(self, key: str, receipt: Receipt) -> None:
        """A job that made no pack leaves nothing: the cause may be a passing one, so every bake tries again."""
        if not receipt.pack:
            return
        path = pack_path(self._root, receipt.pack.sha256)
        with path.open("r+b") as file:  # Waiting for the disk here lets the worker begin its next job.
            os.fsync(file.fileno())
        seal(path)
        write_whole(self._path(key), msgspec.json.encode(receipt), durable=False)

    def without(self, packs: Container[str]) -> list[Path]:
        """The files of the receipts that are for none of these packs."""
        found = ((path, _read(path)) for path in (self._root / RECEIPTS).glob("*.json"))
        return [path for path, receipt in found if receipt and not (receipt.pack and receipt.pack.sha256 in packs)]

    def _path(self, key: str) -> Path:
        return self._root / RECEIPTS / f"{key}.json"


def is_sound(root: Path, pack: PackInfo, *, trust_seal: bool = True) -> bool:
    return holds(pack_path(root, pack.sha256), pack.sha256, pack.size, trust_seal=trust_seal)


def _read(path: Path) -> Receipt | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Receipt)
    except (OSError, ValueError, msgspec.MsgspecError):
        return None
