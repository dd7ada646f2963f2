"""A demo file's outer form: a magic, a version, then blocks that are each whole and checked on their own.

A crash can only cut the last block short, so a cut is told apart from damage.
"""

import struct
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import zstandard
from zlib_ng import zlib_ng

from iw4l_cache.errors import DataError, Iw4lError

MAGIC = b"IW4LDEMO"
DEMO_FORMAT = 1
MAX_DEMO_BYTES = 1 << 30
MAX_BLOCK_BYTES = 16 << 20  # Inflated.

_VERSION = struct.Struct("<8sI")
# Kind, size, first and last tick, the payload's CRC-32. Its own CRC-32 follows.
_HEAD = struct.Struct("<BIiiI")
_HEAD_BYTES = _HEAD.size + 4
_LEVEL = 6

PREAMBLE = _VERSION.pack(MAGIC, DEMO_FORMAT)


class Kind(IntEnum):
    HEADER = 1
    STATE = 2  # A whole, exact state: one opens a demo, and one closes it.
    REEL = 3


class Block(NamedTuple):
    kind: int
    first_tick: int
    last_tick: int
    payload: memoryview

    def inflate(self) -> bytes:
        if not 0 <= zstandard.frame_content_size(self.payload) <= MAX_BLOCK_BYTES:
            raise DataError(f"a block inflates beyond the limit of {MAX_BLOCK_BYTES >> 20} MiB")
        return zstandard.decompress(self.payload)


def pack_block(kind: Kind, first_tick: int, last_tick: int, content: bytes) -> bytes:
    payload = zstandard.compress(content, _LEVEL)
    head = _HEAD.pack(kind, len(payload), first_tick, last_tick, zlib_ng.crc32(payload))
    return head + zlib_ng.crc32(head).to_bytes(4, "little") + payload


def is_demo(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def read_blocks(path: Path) -> list[Block]:
    """The whole blocks, up to a cut if there is one."""
    if path.stat().st_size > MAX_DEMO_BYTES:
        raise Iw4lError(f"{path.name} is larger than the limit of {MAX_DEMO_BYTES >> 20:,} MiB for a demo.")
    content = path.read_bytes()
    if len(content) < _VERSION.size or not content.startswith(MAGIC):
        raise Iw4lError(f"{path.name} is not an iw4l demo.")
    version = _VERSION.unpack_from(content)[1]
    if version != DEMO_FORMAT:
        raise Iw4lError(f"{path.name} has demo format {version}, and this iw4l reads {DEMO_FORMAT}. Upgrade iw4l.")

    # After a power cut, a file may end in zeros that were never written.
    written = len(content.rstrip(b"\0"))
    blocks, position, view = [], _VERSION.size, memoryview(content)
    while position + _HEAD_BYTES <= written:
        kind, size, first_tick, last_tick, checksum = _HEAD.unpack_from(content, position)
        start = position + _HEAD_BYTES
        payload = view[start : start + size]
        head_checksum = int.from_bytes(view[start - 4 : start], "little")
        head_holds = zlib_ng.crc32(view[position : start - 4]) == head_checksum
        if not head_holds or len(payload) < size or zlib_ng.crc32(payload) != checksum:
            if head_holds and start + size > written:
                break
            raise DataError(f"the block at byte {position:,} fails its checksum")
        blocks.append(Block(kind, first_tick, last_tick, payload))
        position = start + size
    return blocks
