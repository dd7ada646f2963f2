"""An HDF5 file of contiguous tables, as a stream of bytes.

HDF5 only lays the file out. Filling in the data ourselves spares joining each table in memory, lets the file be
hashed as it is written, and turns a full disk into a plain OSError.
"""

import io
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import h5py
import numpy as np

from iw4l_cache.version import CACHE_FORMAT

POOL_ALIGNMENT = 64
_COPIED_BYTES = 16384  # Up to here, a copy is quicker than making a view.

Tables = Mapping[str, Sequence[np.ndarray]]  # Each dataset, as the arrays that it is made of.


def hdf5_pieces(tables: Tables) -> Iterator[bytes | memoryview]:
    outline = _Outline()
    position = 0
    for offset, name in sorted(_lay_out(outline, tables)):
        yield outline.between(position, offset)
        yield from map(bytes_of, tables[name])
        position = offset + sum(part.nbytes for part in tables[name])
    yield outline.between(position, outline.size)


def bytes_of(values: np.ndarray) -> bytes | memoryview:
    if values.nbytes <= _COPIED_BYTES:
        return values.tobytes()
    return np.ascontiguousarray(values).reshape(-1).view(np.uint8).data


def _lay_out(outline: "_Outline", tables: Tables) -> list[tuple[int, str]]:
    """Reserve room for each table, and return the offset of each room."""
    offsets = []
    # The earliest layout is one that every HDF5 library reads, and that holds no time stamps.
    with h5py.File(outline, "w", libver="earliest", alignment_threshold=1, alignment_interval=POOL_ALIGNMENT) as file:
        file.attrs["format"] = CACHE_FORMAT
        file.create_group("index")
        for name, parts in tables.items():
            creation = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
            creation.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
            size = sum(part.size for part in parts)
            dataset = file.create_dataset(
                name, (size,), parts[0].dtype, dcpl=creation, fill_time="never", track_times=False
            )
            if size:
                offsets.append((dataset.id.get_offset(), name))
    return offsets


class _Outline(io.RawIOBase):
    """A file in memory whose holes take no room."""

    def __init__(self) -> None:
        self.size = self._position = 0
        self._writes: list[tuple[int, bytes]] = []

    def between(self, start: int, end: int) -> bytes:
        content = bytearray(end - start)
        for offset, written in self._writes:
            low, high = max(offset, start), min(offset + len(written), end)
            if low < high:
                content[low - start : high - start] = written[low - offset : high - offset]
        return bytes(content)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self.size)[whence]
        return self._position

    def write(self, data: Any) -> int:
        self._writes.append((self._position, bytes(data)))
        self.size = max(self.size, self.seek(len(data), io.SEEK_CUR))
        return len(data)

    def readinto(self, buffer: Any) -> int:
        memoryview(buffer)[:] = self.between(self._position, self.seek(len(buffer), io.SEEK_CUR))
        return len(buffer)

    def truncate(self, size: int | None = None) -> int:
        self.size = self._position if size is None else size
        return self.size
