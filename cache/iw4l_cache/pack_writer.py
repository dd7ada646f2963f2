"""Writing a pack. The same assets give the same bytes, and the file is named by their SHA-256."""

import filecmp
import hashlib
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from iw4l_cache.errors import DataError
from iw4l_cache.files import put_in_place, unfinished_file
from iw4l_cache.hdf5 import bytes_of, hdf5_pieces
from iw4l_cache.record import ROW_TYPES, Asset

MAX_NAME_BYTES = 1024
DIGEST_DIGITS = 32


class _Array(NamedTuple):
    pool: str
    digest: str
    values: np.ndarray


class PackWriter:
    def __init__(self) -> None:
        self._assets: dict[tuple[str, str], tuple[Asset, str]] = {}
        self._arrays: dict[int, _Array] = {}  # By id(), which is safe since each one keeps its array alive.
        self._pool_names: dict[np.dtype, str] = {}

    def add(self, asset: Asset) -> None:
        """Take an asset in place of any earlier one of its name, or raise DataError if it would not read back."""
        if not 0 < len(asset.name.encode()) <= MAX_NAME_BYTES:
            raise DataError(f"its name is empty, or longer than {MAX_NAME_BYTES} bytes")
        asset.check()
        self._assets[asset.TYPE, asset.name] = asset, self.digest(asset)

    def digest(self, asset: Asset) -> str:
        """A hash of what the asset means: its record, with each array's content in place of its position."""
        arrays: list[np.ndarray] = []

        def describe(value: Any) -> Any:
            if not isinstance(value, np.ndarray):
                return value.item()
            arrays.append(value)
            array = self._array(value)
            return [len(arrays) - 1, array.pool, value.shape, array.digest]

        try:
            text = msgspec.json.encode(asset, enc_hook=describe)
            msgspec.json.decode(text, type=type(asset), dec_hook=lambda _, described: arrays[described[0]])
        except msgspec.ValidationError as error:
            raise DataError(f"it holds a value that cannot be stored ({error})") from error
        return hashlib.sha256(text).hexdigest()[:DIGEST_DIGITS]

    def save(self, folder: Path) -> Path:
        content = hashlib.sha256()
        with unfinished_file(folder) as unfinished:
            with unfinished.open("wb", buffering=1 << 20) as file:
                for piece in hdf5_pieces(self._tables()):
                    file.write(piece)
                    content.update(piece)
            path = folder / f"{content.hexdigest()}.h5"
            # A sound pack stays: it is safely on the disk, which this copy is not yet, and may be mapped.
            if not (path.is_file() and filecmp.cmp(unfinished, path, shallow=False)):
                put_in_place(unfinished, path)
        return path

    def _array(self, values: np.ndarray) -> _Array:
        if id(values) not in self._arrays:
            if values.dtype not in self._pool_names:
                self._pool_names |= {dtype: pool for pool, dtype in ROW_TYPES.items()}
            digest = hashlib.sha256(bytes_of(values)).hexdigest()[:DIGEST_DIGITS]
            self._arrays[id(values)] = _Array(self._pool_names[values.dtype], digest, values)
        return self._arrays[id(values)]

    def _tables(self) -> dict[str, list[np.ndarray]]:
        """Every dataset of the file, as the arrays that it is made of."""
        tables: dict[str, list[np.ndarray]] = {}
        pool_sizes: dict[str, int] = {}
        starts: dict[tuple[str, str], int] = {}

        def place(value: Any) -> Any:
            if not isinstance(value, np.ndarray):
                return value.item()
            pool, digest, _ = self._array(value)
            if value.size and (pool, digest) not in starts:
                starts[pool, digest] = pool_sizes.get(pool, 0)
                pool_sizes[pool] = starts[pool, digest] + value.size
                tables.setdefault(f"pools/{pool}", []).append(value)
            return {"pool": pool, "start": starts.get((pool, digest), 0), "shape": value.shape}

        encoder = msgspec.json.Encoder(enc_hook=place)
        records = bytearray()
        index: dict[str, list[tuple[bytes, str, int, int]]] = {}
        for (type_name, name), (asset, digest) in sorted(self._assets.items()):
            start = len(records)
            encoder.encode_into(asset, records, start)
            index.setdefault(type_name, []).append((name.encode(), digest, start, len(records) - start))
        for type_name, rows in index.items():
            longest = max(len(row[0]) for row in rows)
            columns = [("name", f"S{longest}"), ("digest", f"S{DIGEST_DIGITS}"), ("start", "u8"), ("size", "u4")]
            tables[f"index/{type_name}"] = [np.array(rows, columns)]
        tables["records"] = [np.frombuffer(records, np.uint8)]
        return dict(sorted(tables.items()))
