"""Takes a zone's stream out of its file, within limits."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import cast

import numpy as np
from zlib_ng import zlib_ng

from iw4l_converter.fastfile import limits
from iw4l_converter.fastfile.errors import ZoneError
from iw4l_converter.fastfile.masking import unmask
from iw4l_converter.fastfile.signed import SignedChunks

InflateError = cast(type[Exception], zlib_ng.error)
INPUT_PIECE = 128 * 1024
OUTPUT_PIECE = limits.MIB  # Small enough to stay in the processor's cache until it is appended.


@dataclass(frozen=True)
class Container:
    header_size: int
    signed: bool = False
    zstd: bool = False
    masked: bool = False


class Stream:
    """A zone as it inflates. Its first word says about how much room that takes."""

    def __init__(self, file: str) -> None:
        self.file = file
        # False for a file that is cut. It is walked all the same, to say where it ends.
        self.complete = False
        self.data = self._room = np.empty(0, np.uint8)

    @property
    def declared_size(self) -> int:
        return int.from_bytes(self.data[:4].data, "little") if len(self.data) >= 4 else 0

    def append(self, piece: bytes, limit: int) -> None:
        start, end = len(self.data), len(self.data) + len(piece)
        if end > len(self._room):
            # In one piece, since growing by steps leaves a worker's heap larger after each zone.
            wanted = min(max(self.declared_size, 2 * start), limit) + OUTPUT_PIECE
            self._room = np.empty(max(wanted, end), np.uint8)
            self._room[:start] = self.data
        self._room[start:end] = np.frombuffer(piece, np.uint8)
        self.data = self._room[:end]


def open_stream(file: str, content: bytes, container: Container) -> Stream:
    stream = Stream(file)
    limit = min(limits.MAX_ZONE_BYTES, max(limits.FREE_BYTES, limits.MAX_INFLATION * len(content)))
    pieces = _decompress(stream, memoryview(content), container)
    for piece in _unmasked(pieces) if container.masked else pieces:
        stream.append(piece, limit)
        if len(stream.data) > limit or stream.declared_size > limits.MAX_ZONE_BYTES:
            cause = f"the zone inflates beyond the limit of {limit // limits.MIB:,} MiB for a file of this size"
            raise ZoneError(file, cause, limits.ADVICE)
    return stream


def _decompress(stream: Stream, content: memoryview, container: Container) -> Iterator[bytes]:
    if container.zstd:
        yield from _unzstd(stream.file, content[container.header_size :])
        stream.complete = len(stream.data) > stream.declared_size
    elif container.signed:
        chunks = SignedChunks(stream.file, content, container.header_size)
        stream.complete = yield from _inflate(stream.file, chunks)
        if stream.complete:
            chunks.confirm()
    else:
        stream.complete = yield from _inflate(stream.file, [content[container.header_size :]])


def _inflate(file: str, parts: Iterable[memoryview]) -> Generator[bytes, None, bool]:
    """Gives pieces of a zlib stream, and returns whether it reached its end."""
    inflater = zlib_ng.decompressobj()
    try:
        for part in parts:
            for start in range(0, len(part), INPUT_PIECE):
                piece = inflater.decompress(part[start : start + INPUT_PIECE], OUTPUT_PIECE)
                yield piece
                while len(piece) == OUTPUT_PIECE and not inflater.eof:
                    piece = inflater.decompress(inflater.unconsumed_tail, OUTPUT_PIECE)
                    yield piece
                if inflater.eof:
                    return True
    except InflateError as error:
        raise _damaged(file, error) from error
    return False


def _unzstd(file: str, compressed: memoryview) -> Iterator[bytes]:
    import zstandard  # Few zones need it.

    try:
        with zstandard.ZstdDecompressor().stream_reader(compressed) as reader:
            yield from iter(lambda: reader.read(OUTPUT_PIECE), b"")
    except zstandard.ZstdError as error:
        raise _damaged(file, error) from error


def _damaged(file: str, error: Exception) -> ZoneError:
    return ZoneError(file, f"the file is corrupt: it does not decompress ({str(error).rpartition(': ')[2]})")


def _unmasked(pieces: Iterator[bytes]) -> Iterator[bytes]:
    previous, seed_bytes = 0, 1  # The first byte only seeds the mask.
    for piece in filter(None, pieces):
        data = np.frombuffer(piece, np.uint8).copy()
        unmask(data, previous)
        yield data[seed_bytes:].tobytes()
        previous, seed_bytes = int(data[-1]), 0
