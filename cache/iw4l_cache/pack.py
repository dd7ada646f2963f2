"""Reading a pack: an immutable HDF5 file of assets, mapped into memory.

/index/<type>   a row for each asset: name, digest, and where its record lies
/records        the records, as JSON
/pools/<name>   every array of one row type, end to end; a record points here with {pool, start, shape}
"""

import errno
import math
import mmap
import sys
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import h5py
import msgspec
import numpy as np

from iw4l_cache.errors import DamagedCacheError, DataError, Iw4lError
from iw4l_cache.record import ROW_TYPES
from iw4l_cache.shelf import A, Listing, Shelf

# What HDF5, numpy and msgspec raise over bytes that are not what we wrote.
_DAMAGE = (OSError, RuntimeError, KeyError, IndexError, TypeError, ValueError, msgspec.MsgspecError, DataError)
# What says nothing of the file's content, so that no bake would mend it.
_NO_DAMAGE = errno.EACCES, errno.EPERM, errno.EMFILE, errno.ENFILE, errno.ENOMEM
_OPEN_FILES = 4096


class Pack(Shelf):
    """Maps its file at the first question. HDF5 only says where the tables lie; they are read in place."""

    def __init__(self, path: Path, source: str, types: Container[str] | None = None) -> None:
        """With the `types` that it is known to hold, a question about any other does not open it."""
        super().__init__(source)
        self.path = path
        self._types = types

    def types(self) -> list[str]:
        return [name.removeprefix("index/") for name in self._tables if name.startswith("index/")]

    def read(self, kind: type[A], listing: Listing) -> A:
        text = self._tables["records"].data[listing.start : listing.start + listing.size]
        try:
            asset = msgspec.json.decode(text, type=kind, dec_hook=self._array)
            asset.check()
        except _DAMAGE as error:
            raise self._failure(f"{kind.TYPE} '{listing.name}'", error) from error
        return asset

    def mentions(self, listing: Listing, word: str) -> bool:
        """Whether a record's text holds a word, in any case. Far quicker than reading the record."""
        text = self._tables["records"][listing.start : listing.start + listing.size].tobytes()
        return msgspec.json.encode(word)[1:-1].lower() in text.lower()

    def _read_index(self, type_name: str) -> list[Listing]:
        if self._types is not None and type_name not in self._types:
            return []
        index = self._tables.get(f"index/{type_name}")
        if index is None:
            return []
        with self._reading("its index"):
            names, digests = (map(bytes.decode, index[column].tolist()) for column in ("name", "digest"))
            starts, sizes = (map(int, index[column].tolist()) for column in ("start", "size"))
            return list(map(Listing._make, zip(names, digests, starts, sizes, strict=True)))

    def _array(self, _: type, reference: dict[str, Any]) -> np.ndarray:
        pool, start, shape = reference["pool"], reference["start"], reference["shape"]
        count = math.prod(shape)
        if count == 0:
            return np.zeros(shape, ROW_TYPES[pool])
        return self._tables[f"pools/{pool}"][start : start + count].reshape(shape)

    @cached_property
    def _tables(self) -> dict[str, np.ndarray]:
        _allow_open_files()
        # Given a file object, HDF5 takes no lock, which a network drive or a read-only folder might refuse.
        with self._reading("its outline"), self.path.open("rb") as file, h5py.File(file, "r") as outline:
            # Copy-on-write, because numba would compile every kernel again for read-only arrays. But Windows
            # sets memory aside for all of such a view, in each process, and a game's images come to gigabytes.
            only_images = list(outline["index"]) == ["image"]
            memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ if only_images else mmap.ACCESS_COPY)
            groups = [group for group in ("index", "pools") if group in outline]
            names = ["records", *(f"{group}/{member}" for group in groups for member in outline[group])]
            return {name: _in_place(h5py.h5d.open(outline.id, name.encode()), memory) for name in names}

    @contextmanager
    def _reading(self, part: str) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise self._failure(part, error) from error

    def _failure(self, part: str, error: Exception) -> Iw4lError:
        if isinstance(error, OSError) and error.errno in _NO_DAMAGE:
            return Iw4lError(f"{self.path} cannot be opened: {error.strerror}.")
        cause = "the file is gone" if isinstance(error, FileNotFoundError) else f"{part}: {error}"
        return DamagedCacheError(f"The cache's pack of {self.source} is damaged ({cause}).")


def _in_place(dataset: h5py.h5d.DatasetID, memory: mmap.mmap) -> np.ndarray:
    (count,), offset = dataset.shape, dataset.get_offset()
    if count and offset is None:  # As after a tool has compressed the file.
        raise DataError("a table is not contiguous")
    return np.frombuffer(memory, dataset.dtype, count, offset or 0)


@cache
def _allow_open_files() -> None:
    """A mapped pack keeps its file open. Three games come to hundreds, and macOS starts with a limit of 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
