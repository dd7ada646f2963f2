"""Reads raw files, compiled scripts, tables and translated text."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from iw4l_cache.errors import DataError
from iw4l_cache.record import require
from iw4l_cache.records.text import CompiledScript, LocalizedText, RawFile, StringTable
from iw4l_converter.fastfile.views import Asset

MAX_FILE_BYTES = 64 << 20
SCRIPT_HEADER = struct.Struct("<2I")
ZLIB_METHOD_MASK, ZLIB_DEFLATE, ZLIB_HEADER_DIVISOR = 0x8F, 8, 31
WESTERN = "cp1252"
CODE_PAGES = {
    "polish": "cp1250",
    "czech": "cp1250",
    "russian": "cp1251",
    "thai": "cp874",
    "japanese": "cp932",
    "chinese": "cp936",
    "korean": "cp949",
    "taiwanese": "cp950",
}

_code_page = ContextVar("code page", default=WESTERN)


@contextmanager
def text_in(language: str) -> Iterator[None]:
    """Zones do not say which code page they are in. The install's language does."""
    token = _code_page.set(CODE_PAGES.get(language, WESTERN))
    try:
        yield
    finally:
        _code_page.reset(token)


def read_raw_file(asset: Asset) -> Iterator[RawFile]:
    file = asset.view
    if file.compressed_size <= 0:
        yield RawFile(asset.bare_name, file.data[:-1])
    elif is_deflated(file.data):
        yield RawFile.of(asset.bare_name, inflate(file.data)[: file.size])
    else:  # Mod tools sign a zone with a line of plain text that claims to be compressed.
        yield RawFile.of(asset.bare_name, file.data.tobytes().rstrip(b"\0"))


def read_black_ops_file(asset: Asset) -> Iterator[RawFile]:
    """Only scripts are compressed, behind their inflated and their compressed size."""
    data = asset.view.data[:-1]
    body = data[SCRIPT_HEADER.size :]
    if len(body) and SCRIPT_HEADER.unpack_from(data.data)[1] == len(body) and is_deflated(body):
        yield RawFile.of(asset.bare_name, inflate(body)[:-1])
    else:
        yield RawFile(asset.bare_name, data)


def read_compiled_script(asset: Asset) -> Iterator[CompiledScript]:
    script = asset.view
    stack = inflate(script.data) if len(script.data) else b""
    yield CompiledScript(asset.bare_name, script.bytecode, np.frombuffer(stack, "u1"))


def read_string_table(asset: Asset) -> Iterator[StringTable]:
    table = asset.view
    cells, columns = [readable(cell) for cell in table.cells.names("text")], max(table.column_count, 0)
    rows = tuple(tuple(cells[start : start + columns]) for start in range(0, len(cells), columns or 1))
    yield StringTable(asset.bare_name, columns, rows)


def read_localized_text(asset: Asset) -> Iterator[LocalizedText]:
    yield LocalizedText(asset.bare_name, readable(asset.view.text))


def readable(stored: str | None) -> str:
    """Text for people, from a zone's string, which holds a character for each byte."""
    if not stored or stored.isascii():
        return stored or ""
    data = stored.encode("latin-1")
    try:
        return data.decode("utf-8-sig")  # As many mods are.
    except UnicodeDecodeError:
        return data.decode(_code_page.get(), errors="replace")


def is_deflated(data: np.ndarray) -> bool:
    header = int.from_bytes(data[:2].tobytes(), "big")
    return header >> 8 & ZLIB_METHOD_MASK == ZLIB_DEFLATE and header % ZLIB_HEADER_DIVISOR == 0


def inflate(data: np.ndarray) -> bytes:
    stream = zlib.decompressobj()
    try:
        content = stream.decompress(data.data, MAX_FILE_BYTES + 1)
    except zlib.error as error:
        raise DataError("its compressed content is damaged") from error
    require(len(content) <= MAX_FILE_BYTES, f"it inflates to more than {MAX_FILE_BYTES >> 20} MB")
    require(stream.eof, "its compressed content is cut short")
    return content
