"""Zones from strangers: each is read, with views that stay in bounds, or refused with a ZoneError."""

import struct
import zlib

import numpy as np
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from iw4l_converter.fastfile import limits
from iw4l_converter.fastfile.errors import ZoneError
from iw4l_converter.fastfile.views import Rows, View, fields, names, numbers
from iw4l_converter.games.formats import FORMATS, HEADER, parse_zone, write_zone
from tests.converter.fastfile.streams import (
    FOLLOWS,
    IW4_HEADER,
    LOCALIZE,
    MENU,
    STRING_TABLE,
    parse,
    stream,
    virtual,
    words,
)

AWKWARD_WORDS = [0, 1, 2, 255, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFE, 0xFFFFFFFF]
word = st.sampled_from(AWKWARD_WORDS) | st.integers(0x30000000, 0x30020000) | st.integers(0x80000000, 0x80020000)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)


def read_everything(value, seen):
    """Touch every field and column that a value leads to."""
    if isinstance(value, Rows) and len(value):
        for name, field in fields(value[0]).items():
            if field.is_plain:
                assert len(value[name]) == len(value)
            elif field.kind in ("string", "asset"):
                assert len(value.names(name)) == len(value)
            elif field.arms and not field.is_trailing:
                assert len(value.gather(name)) == value.counts(name).sum()
    if isinstance(value, Rows | list):
        for row in value:
            read_everything(row, seen)
    elif isinstance(value, View) and (type(value), value.position) not in seen:
        seen.add((type(value), value.position))
        assert np.isfinite(list(numbers(value).values())).all()
        assert None not in names(value).values()
        for name in fields(value):
            read_everything(getattr(value, name), seen)


def read_or_refuse(content):
    try:
        zone = parse_zone(content, "hostile.ff")
    except ZoneError as error:
        assert str(error).isprintable() and len(str(error)) < 1000
        return
    seen = set()
    for asset in zone.assets:
        read_everything(asset.view, seen)


def split(content):
    size = FORMATS[HEADER.unpack_from(content)[1]].header_size
    return content[:size], bytearray(zlib.decompressobj().decompress(content[size:]))


@pytest.mark.parametrize("folder", ["iw4", "iw4-x64", "iw5", "t5"])
@settings(seeded, max_examples=12)
@given(changes=st.lists(st.tuples(st.floats(0, 1), word), min_size=1, max_size=4))
def test_a_changed_pointer_or_count_does_no_harm(data, folder, changes):
    header, inflated = split((data / f"grammar/{folder}/seed12.ff").read_bytes())
    for fraction, value in changes:
        place = inflated.find(b"\xff\xff\xff\xff", int(fraction * len(inflated) * 0.99))
        struct.pack_into("<I", inflated, place - 4 * (value % 2), value)
    read_or_refuse(header + zlib.compress(inflated, 0))


@seeded
@given(st.integers(0, 42), st.lists(word, max_size=300))
def test_any_words_as_an_asset_do_no_harm(kind, body):
    read_or_refuse(IW4_HEADER + zlib.compress(stream([kind], words(*body) * 8)))


@seeded
@given(st.floats(0, 0.999))
def test_a_file_cut_anywhere_is_refused(data, fraction):
    content = (data / "grammar/iw4-x64/seed01.ff").read_bytes()
    with pytest.raises(ZoneError, match=r"the file (ends inside|is empty|is too short)"):
        parse_zone(content[: int(fraction * len(content))], "cut.ff")


def test_a_bomb_is_refused_long_before_its_end():
    deflater = zlib.compressobj(9)
    first, repeated = (deflater.compress(bytes(limits.MIB)) + deflater.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    with pytest.raises(ZoneError, match="inflates beyond the limit of 64 MiB"):
        parse_zone(IW4_HEADER + first + repeated * 1000, "bomb.ff")
    with pytest.raises(ZoneError, match="inflates beyond the limit of 64 MiB"):
        parse_zone(b"IWffu100" + struct.pack("<I9x", 2000) + zstandard.compress(bytes(80 * limits.MIB)), "bomb.ff")


@pytest.mark.parametrize(
    ("place", "cause"), [(0, "beyond the limit"), (20, "bytes in a block"), (40, "script strings, beyond the limit")]
)
def test_a_header_beyond_the_limits_is_refused(place, cause):
    data = bytearray(stream([], b""))
    struct.pack_into("<I", data, place, 0xF0000000)
    with pytest.raises(ZoneError, match=cause):
        parse(data)


def test_endless_nesting_is_refused():
    menu = bytearray(400)
    struct.pack_into("<i", menu, 220, FOLLOWS)  # Its key handlers, a linked list.
    with pytest.raises(ZoneError, match="nests more than 4,096 levels deep in menu") as caught:
        parse(stream([MENU], menu + words(0, 0, FOLLOWS) * 5000))
    assert len(caught.value.field_path) < 100


def test_too_many_assets_are_refused():
    count = limits.MAX_ASSETS + 1
    with pytest.raises(ZoneError, match="limit of 500,000 assets"):
        parse(words(*[0] * 12, count, FOLLOWS) + words(LOCALIZE, FOLLOWS) * count + bytes(8 * count))


def test_too_many_pointers_are_refused():
    count = limits.MAX_POINTERS
    with pytest.raises(ZoneError, match="limit of 4,000,000 pointers"):
        parse(stream([STRING_TABLE], words(FOLLOWS, 1, count, FOLLOWS) + b"\0" + words(virtual(8), 0) * count))


def test_one_long_string_named_again_and_again_is_refused():
    body = words(FOLLOWS, 1, 1000, FOLLOWS) + b"x" * limits.MIB + b"\0" + words(virtual(8), 0) * 1000
    with pytest.raises(ZoneError, match="how often it may use the same data"):
        parse(stream([STRING_TABLE], body))


def test_sharing_is_counted_through_every_level():
    surface = {"vertices": bytes(32 * 4096)}
    mesh = {"name": "mesh", "surfaces": [surface] * 200}
    models = [("xmodel", {"name": f"model{n}", "lods": [{"mesh": mesh}]}) for n in range(20)]
    assert len(parse_zone(write_zone("iw4", models[:2]), "modest.ff").assets) == 3
    with pytest.raises(ZoneError, match="how often it may use the same data in xmodel"):
        parse_zone(write_zone("iw4", models), "hostile.ff")


def test_the_assets_nested_in_shared_data_are_not_counted_with_it():
    """As in common_mp: a gun's variants share a definition, and its model is stored inside that."""
    mesh = {"name": "mesh", "surfaces": [{"vertices": bytes(32 * 32768)}]}
    definition = {"hand_model": {"name": "hands", "lods": [{"mesh": mesh}]}}
    variants = [("weapon", {"name": f"gun{n}_mp", "definition": definition}) for n in range(1200)]
    weapons = parse_zone(write_zone("iw4", variants, bits=64), "common_mp.ff").of_type("weapon")
    assert len(weapons) == 1200
    assert weapons[-1].view.definition.hand_model.name == "hands"


def test_seeking_the_end_of_a_string_counts_even_where_nothing_reads_it():
    handler = words(FOLLOWS, 3) + words(0, FOLLOWS)  # Sets a variable to an expression...
    text = words(1, FOLLOWS, 0, 0, 0, 0) + words(1, 2, virtual(8))  # ...whose one token is the menu's name.
    menu = bytearray(400)
    struct.pack_into("<i", menu, 0, FOLLOWS)
    struct.pack_into("<i", menu, 204, FOLLOWS)
    body = menu + b"x" * limits.MIB + b"\0" + words(1000, *[FOLLOWS] * 1001) + (handler + text) * 1000
    with pytest.raises(ZoneError, match="how often it may use the same data in menu"):
        parse(stream([MENU], body))
