import hashlib
import pickle
import random
import struct
import zlib

import pytest
import zstandard

from iw4l_converter.fastfile.errors import ZoneError
from iw4l_converter.games.formats import parse_zone, read_zone, write_zone
from tests.converter.fastfile.streams import IW4_HEADER, RAWFILE, packed, raw_file, stream

NOISE = random.Random(1).randbytes(2_200_000)  # More than one signed group.
FIRST_HASHES, FIRST_DATA, SECOND_HASHES = 8213, 16405, 2_113_557


@pytest.fixture(scope="module")
def signed():
    asset = {"name": "noise.bin", "size": len(NOISE) - 1, "data": NOISE}
    return write_zone("iw4", [("rawfile", asset)], bits=64, signed=True, name="noise")


def masked(data):
    """IW4x's mask, undoing the steps of its loader one by one."""

    def rotate_left(byte, bits):
        return (byte << bits | byte >> 8 - bits) & 0xFF

    out, previous = bytearray(), 0
    for byte in b"\x5a" + data:
        out.append(rotate_left(rotate_left(byte, 6) ^ 0xFF, 4) ^ previous)
        previous = byte
    return bytes(out)


def test_an_iw4x_zone_is_unmasked_across_pieces():
    text = NOISE[:300_000]
    content = b"IW4x\3\0\0\0" + IW4_HEADER[8:] + zlib.compress(masked(stream([RAWFILE], raw_file(b"a.txt", text))))
    (asset,) = parse_zone(content, "mod.ff").assets
    assert (asset.name, asset.view.data.tobytes()) == ("a.txt", text + b"\0")


def test_the_signed_container_has_its_hashes_where_retail_files_do(signed):
    assert signed[:8] == b"IWff0100"
    assert signed[FIRST_HASHES : FIRST_HASHES + 32] == hashlib.sha256(signed[FIRST_DATA : FIRST_DATA + 8192]).digest()
    assert hashlib.sha256(signed[SECOND_HASHES : SECOND_HASHES + 8192]).digest() in signed[:FIRST_HASHES]
    assert parse_zone(signed, "noise.ff").assets[0].view.data.tobytes() == NOISE


@pytest.mark.parametrize("place", [40, 400, FIRST_HASHES + 5, FIRST_DATA + 70_000, SECOND_HASHES + 9, -9000])
def test_any_changed_link_of_the_chain_is_noticed(signed, place):
    spoiled = bytearray(signed)
    spoiled[place] ^= 1
    with pytest.raises(ZoneError, match="fails its SHA-256 check") as caught:
        parse_zone(bytes(spoiled), "noise.ff")
    assert 0 <= place % len(signed) - caught.value.offset < 8192


def test_a_change_in_the_last_short_chunk_is_corruption_and_no_cut(signed):
    with pytest.raises(ZoneError, match="corrupt"):
        parse_zone(signed[:-100] + bytes([signed[-100] ^ 1]) + signed[-99:], "noise.ff")


@pytest.mark.parametrize("length", [FIRST_DATA + 1000, SECOND_HASHES, SECOND_HASHES + 100, -100])
def test_a_cut_signed_file_says_where_it_ends(signed, length):
    with pytest.raises(ZoneError, match=r"the file ends inside rawfile 'noise.bin' \(data, byte 1\d\d\)"):
        parse_zone(signed[:length], "noise.ff")


def test_an_error_keeps_its_place_on_its_way_out_of_a_worker(signed):
    with pytest.raises(ZoneError) as caught:
        parse_zone(signed[:100_000], "noise.ff")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.asset_type, error.asset_name) == ("noise.ff", "rawfile", "noise.bin")
    assert (error.field_path, error.offset, str(error)) == ("data", caught.value.offset, str(caught.value))


def test_a_changed_unsigned_file_fails_its_checksum():
    content = bytearray(packed(stream([RAWFILE], raw_file(b"a.txt", NOISE[:5000]))))
    content[3000] ^= 1
    with pytest.raises(ZoneError, match="corrupt: it does not decompress"):
        parse_zone(bytes(content), "mod.ff")


def test_a_file_that_lacks_only_its_checksum_reads_with_a_warning():
    zone = parse_zone(packed(stream([RAWFILE], raw_file(b"a.txt", b"hi"), virtual_size=17))[:-4], "mod.ff")
    assert zone.listing() == [("rawfile", "a.txt")]
    assert zone.warnings == ["the compressed stream lacks its end, so its checksum was not checked"]


def plutonium(assets):
    data = zlib.decompress(write_zone("iw5", assets)[21:])
    return b"IWffu100" + struct.pack("<I9x", 2000) + zstandard.compress(data)


def test_version_2000_is_read_unless_it_holds_what_its_tool_scrambles():
    zone = parse_zone(plutonium([("localize", {"name": "HI", "text": "Hello"})]), "mod.ff")
    assert (zone.game, zone.assets[0].view.text, zone.warnings) == ("iw5", "Hello", [])
    with pytest.raises(ZoneError, match="scrambled weapon"):
        parse_zone(plutonium([("weapon", {"name": "gun"})]), "mod.ff")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"IWff", "too short"),
        (b"PK\3\4" + bytes(40), "not a FastFile"),
        (b"IWff0100" + struct.pack(">I", 269) + bytes(40), r"a console zone \(big-endian, version 269\)"),
        (b"IWffu100" + struct.pack("<I", 9999) + bytes(40), "unsupported version 9999"),
        (b"IW4x\2\0\0\0" + struct.pack("<I", 276) + bytes(40), "revision 2 of IW4x's format"),
        (IW4_HEADER, "ends inside the zone's header"),
        (b"IWff0100" + IW4_HEADER[8:] + bytes(100), "ends inside its signed header"),
        (b"IWffu100" + struct.pack("<I9x", 2000) + b"no zstd here", "does not decompress"),
    ],
)
def test_other_files_are_refused_by_their_cause(tmp_path, content, cause):
    (tmp_path / "other.ff").write_bytes(content)
    with pytest.raises(ZoneError, match=f"^other.ff: .*{cause}"):
        read_zone(tmp_path / "other.ff")


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(ZoneError, match="cannot be read"):
        read_zone(tmp_path / "absent.ff")
    with pytest.raises(ZoneError, match="not a file"):
        read_zone(tmp_path)
