"""The signed container: a chain of SHA-256 hashes over the compressed stream. Its RSA signature is not checked.

header -> hash of the subheader -> a master hash for each group -> the group's chunk of hashes -> its 256 data chunks
"""

from collections.abc import Iterator
from hashlib import sha256

from iw4l_converter.fastfile.errors import ZoneError

MAGIC = b"IWffs100"
CHUNK = 8192
DIGEST = 32
CHUNKS_IN_GROUP = CHUNK // DIGEST
GROUP = CHUNK * CHUNKS_IN_GROUP
MASTER_HASHES = 244
NAME_SIZE = 32
SIGNATURE_SIZE = 256
SUBHEADER_HASH = len(MAGIC) + 4
SUBHEADER = SUBHEADER_HASH + DIGEST + SIGNATURE_SIZE
FIRST_MASTER = SUBHEADER + NAME_SIZE + 4
HEADER_END = FIRST_MASTER + MASTER_HASHES * DIGEST


class SignedChunks:
    """The data of a signed file. What lies beyond the end of its stream is never asked for, or checked."""

    def __init__(self, file: str, data: memoryview, start: int) -> None:
        self._file, self._data, self._start = file, data, start
        self._doubted: int | None = None

    def __iter__(self) -> Iterator[memoryview]:
        data, start = self._data, self._start
        header = data[start : start + CHUNK]
        if len(header) < CHUNK:
            raise ZoneError(self._file, "the file ends inside its signed header", offset=len(data))
        if header[: len(MAGIC)] != MAGIC or not _matches(header[SUBHEADER:HEADER_END], header, SUBHEADER_HASH):
            raise self._mismatch(start)
        for group, place in enumerate(range(start + CHUNK, len(data) - CHUNK, CHUNK + GROUP)):
            hashes = data[place : place + CHUNK]
            if group >= MASTER_HASHES or not _matches(hashes, header, FIRST_MASTER + group * DIGEST):
                raise self._mismatch(place)
            yield from self._group(hashes, place + CHUNK)

    def confirm(self) -> None:
        """Call once the stream has ended properly: a short last chunk that failed its hash was not merely cut."""
        if self._doubted is not None:
            raise self._mismatch(self._doubted)

    def _group(self, hashes: memoryview, start: int) -> Iterator[memoryview]:
        data = self._data[start : start + GROUP]
        for number, place in enumerate(range(0, len(data), CHUNK)):
            chunk = data[place : place + CHUNK]
            if _matches(chunk, hashes, number * DIGEST):
                continue
            yield data[:place]
            if len(chunk) == CHUNK:
                raise self._mismatch(start + place)
            if not _matches(bytes(chunk).ljust(CHUNK, b"\0"), hashes, number * DIGEST):
                self._doubted = start + place
            yield chunk
            return
        yield data

    def _mismatch(self, offset: int) -> ZoneError:
        return ZoneError(self._file, "the file is corrupt: a part of it fails its SHA-256 check", offset=offset)


def _matches(data: bytes | memoryview, hashes: memoryview, offset: int) -> bool:
    return sha256(data).digest() == hashes[offset : offset + DIGEST]


def sign(compressed: bytes, name: str) -> bytes:
    """The header and the groups, with zeros for the RSA signature."""
    data = memoryview(compressed)
    masters: list[bytes] = []
    body: list[bytes | memoryview] = []
    for start in range(0, len(data), GROUP):
        group = data[start : start + GROUP]
        digests = (sha256(group[place : place + CHUNK]).digest() for place in range(0, len(group), CHUNK))
        hashes = b"".join(digests).ljust(CHUNK, b"\0")
        masters.append(sha256(hashes).digest())
        body += [hashes, group]
    if len(masters) > MASTER_HASHES:
        raise ValueError(f"a signed zone holds at most {MASTER_HASHES * GROUP:,} compressed bytes")
    title = name.encode("latin-1")[: NAME_SIZE - 1].ljust(FIRST_MASTER - SUBHEADER, b"\0")
    subheader = b"".join([title, *masters]).ljust(HEADER_END - SUBHEADER, b"\0")
    opening = MAGIC.ljust(SUBHEADER_HASH, b"\0") + sha256(subheader).digest()
    header = opening.ljust(SUBHEADER, b"\0") + subheader
    return b"".join([header.ljust(CHUNK, b"\0"), *body])
