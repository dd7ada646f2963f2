"""Reads IWD archives, which are ZIP files.

The standard library parses the directory. Members are inflated here, in one call to zlib-ng each.
"""

import struct
import zipfile
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Self

from zlib_ng import zlib_ng

from iw4l_cache.errors import DataError

MAX_MEMBER_SIZE = 256 << 20
MAX_INFLATED_SIZE = 8 << 30
MAX_MEMBERS = 500_000

_LOCAL_HEADER = struct.Struct("<4s22xHH")  # Signature, then the lengths of the name and the extra field.
_LOCAL_SIGNATURE = b"PK\3\4"
_ENCRYPTED = 1
_INFLATE_ERROR: Any = zlib_ng.error  # Its stub declares an instance, not a class.


class Member(NamedTuple):
    offset: int
    stored_size: int
    size: int
    crc: int
    method: int
    flags: int


def member_name(name: str) -> str:
    """The games ignore case, and take either slash."""
    return name.replace("\\", "/").lower().removeprefix("./").lstrip("/")


def image_member(image: str) -> str:
    # A file name cannot hold the `*` that marks a generated image.
    return member_name(f"images/{image.replace('*', '_')}.iwi")


def sound_member(path: str) -> str:
    return f"sound/{member_name(path)}"


class Archive:
    """An open archive, for one thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            if not path.is_file():
                raise DataError(f"{path.name} is missing, or is not a file.")
            self._file = path.open("rb")
        except OSError as error:
            raise DataError(f"{path.name} cannot be read: {error.strerror}.") from error
        try:
            self.members = self._read_directory(self._file)
        except DataError:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def __contains__(self, name: str) -> bool:
        return member_name(name) in self.members

    def read(self, name: str) -> bytes:
        member = self.members.get(name) or self.members.get(member_name(name))
        if member is None:
            raise DataError(f"{self.path.name} has no {name}.")
        try:
            return self._inflate(member)
        except (DataError, OSError, _INFLATE_ERROR) as error:
            raise DataError(f"{name} in {self.path.name} cannot be read: {error}.") from error

    def _read_directory(self, file: BinaryIO) -> dict[str, Member]:
        try:
            with zipfile.ZipFile(file) as archive:
                listed = archive.infolist()
        except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError, OverflowError) as error:
            raise DataError(f"{self.path.name} is cut short or is not a ZIP archive ({error}).") from error
        if len(listed) > MAX_MEMBERS:
            raise DataError(f"{self.path.name} has {len(listed):,} files; the limit is {MAX_MEMBERS:,}.")
        if sum(each.file_size for each in listed) > MAX_INFLATED_SIZE:
            raise DataError(f"{self.path.name} inflates to more than the limit of {MAX_INFLATED_SIZE >> 30} GiB.")
        members = {
            member_name(each.filename): Member(
                each.header_offset, each.compress_size, each.file_size, each.CRC, each.compress_type, each.flag_bits
            )
            for each in listed
        }
        return {name: member for name, member in members.items() if name and not name.endswith("/")}

    def _inflate(self, member: Member) -> bytes:
        if member.flags & _ENCRYPTED:
            raise DataError("it is encrypted")
        if member.method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise DataError(f"its compression method, {member.method}, is not one that the games read")
        if max(member.size, member.stored_size) > MAX_MEMBER_SIZE:
            raise DataError(f"it is larger than the limit of {MAX_MEMBER_SIZE >> 20} MiB")
        data = self._stored_bytes(member)
        if member.method == zipfile.ZIP_DEFLATED:
            # One byte of slack tells a member that overruns its stated size from one that fits.
            data = zlib_ng.decompressobj(-zlib_ng.MAX_WBITS).decompress(data, member.size + 1)
        if len(data) != member.size or zlib_ng.crc32(data) != member.crc:
            raise DataError("it is damaged (its size or checksum is wrong)")
        return data

    def _stored_bytes(self, member: Member) -> bytes:
        if 0 <= member.offset < self._file.seek(0, 2) - _LOCAL_HEADER.size:
            self._file.seek(member.offset)
            signature, name_size, extra_size = _LOCAL_HEADER.unpack(self._file.read(_LOCAL_HEADER.size))
            if signature == _LOCAL_SIGNATURE:
                self._file.seek(name_size + extra_size, 1)
                return self._file.read(member.stored_size)
        raise DataError("it is damaged (its header is missing)")
