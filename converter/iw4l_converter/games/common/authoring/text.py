"""Writes raw files, compiled scripts, tables and translated text."""

import zlib

from iw4l_cache.records.text import CompiledScript, LocalizedText, RawFile, StringTable
from iw4l_converter.games.common.authoring.draft import Draft, Entries, Struct


def write_raw_file(file: RawFile, draft: Draft) -> Entries:
    data = zlib.compress(file.data.tobytes())
    yield "rawfile", {"name": file.name, "compressed_size": len(data), "size": len(file.data), "data": data}


def write_compiled_script(script: CompiledScript, draft: Draft) -> Entries:
    data = zlib.compress(script.stack.tobytes())
    yield ("scriptfile", {"name": script.name, "size": len(script.stack), "data": data, "bytecode": script.bytecode})


def write_string_table(table: StringTable, draft: Draft) -> Entries:
    yield "stringtable", table_struct(table)


def write_localized_text(entry: LocalizedText, draft: Draft) -> Entries:
    yield "localize", {"name": entry.name, "text": stored_text(entry.text)}


def table_struct(table: StringTable, seed: int = 0, factor: int = 31) -> Struct:
    """The games search a table by a hash of each cell, and differ in its two constants."""
    texts = [stored_text(cell) for row in table.rows for cell in row]
    cells = [{"text": text, "hash": _hash(text, seed, factor)} for text in texts]
    return {"name": table.name, "column_count": table.columns, "row_count": len(table.rows), "cells": cells}


def stored_text(text: str) -> str:
    """Text as a zone's string, which holds a character for each byte."""
    return text.encode().decode("latin-1")


def _hash(text: str, value: int, factor: int) -> int:
    for byte in text.encode("latin-1").lower():
        value = (value * factor + byte) & 0xFFFFFFFF
    return value - (value >> 31 << 32)
