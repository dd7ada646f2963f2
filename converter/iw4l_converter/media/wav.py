"""The RIFF container of WAV files. The standard library's reader takes plain PCM only."""

import struct
from typing import NamedTuple

from iw4l_cache.record import require

MAX_CHUNKS = 1000
_CHUNK = struct.Struct("<4sI")
_FORMAT = struct.Struct("<HHIIHH")  # Tag, channels, rate, bytes a second, block size, bits.
_FIRST_CHUNK = 12
_EXTENSIBLE = 0xFFFE  # The real tag then opens a GUID further on.
_EXTENSIBLE_TAG = slice(24, 26)
_UNKNOWN_SIZE = 0x7FFF0000  # What recorders that cannot seek leave: this or more, or zero.


class WaveFormat(NamedTuple):
    tag: int
    channels: int
    rate: int
    bits: int
    block_size: int


def parse_wav(data: bytes) -> tuple[WaveFormat, bytes, int]:
    """The format, the samples, and the number of frames that the file states, or 0."""
    chunks: dict[bytes, bytes] = {}
    at = _FIRST_CHUNK
    for _ in range(MAX_CHUNKS):
        if at + _CHUNK.size > len(data) or {b"fmt ", b"data"} <= chunks.keys():
            break
        kind, size = _CHUNK.unpack_from(data, at)
        at += _CHUNK.size
        if kind == b"data" and not 0 < size < _UNKNOWN_SIZE:
            size = len(data) - at
        chunks[kind] = data[at : at + size]
        missing = size - len(chunks[kind])
        # Many editors count the headers in the size of the samples, and the games do not mind.
        require(missing <= at, f"the WAV file is cut short by {missing:,} bytes")
        at += size + size % 2
    header = chunks.get(b"fmt ", b"")
    require(len(header) >= _FORMAT.size and b"data" in chunks, "the WAV file lacks its format or its samples")
    tag, channels, rate, _, block_size, bits = _FORMAT.unpack_from(header)
    if tag == _EXTENSIBLE:
        tag = int.from_bytes(header[_EXTENSIBLE_TAG], "little")
    frames = int.from_bytes(chunks.get(b"fact", b"")[:4], "little")
    return WaveFormat(tag, channels, rate, bits, block_size), chunks[b"data"], frames


def wav_file(format: WaveFormat, samples: bytes) -> bytes:
    a_second = format.rate * format.channels * format.bits // 8
    return _riff(b"WAVE", format, a_second, samples)


def xwma_file(format: WaveFormat, a_second: int, packets: bytes) -> bytes:
    """The decoder derives its tables from the bytes a second, so they must be the encoder's."""
    return _riff(b"XWMA", format, a_second, packets)


def _riff(form: bytes, format: WaveFormat, a_second: int, samples: bytes) -> bytes:
    header = _FORMAT.pack(format.tag, format.channels, format.rate, a_second, format.block_size, format.bits)
    return _chunk(b"RIFF", form + _chunk(b"fmt ", header) + _chunk(b"data", samples))


def _chunk(kind: bytes, body: bytes) -> bytes:
    return _CHUNK.pack(kind, len(body)) + body + bytes(len(body) % 2)
