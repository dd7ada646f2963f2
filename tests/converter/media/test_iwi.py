import hashlib
import json
import struct

import numpy as np
import pytest
from msgspec.structs import replace

from iw4l_cache.errors import DataError
from iw4l_cache.records.image import Image, ImageShape, PixelFormat
from iw4l_converter.install.archive import Archive
from iw4l_converter.media.iwi import read_iwi, write_iwi
from iw4l_converter.media.wavelet import _meanings
from tests.converter.media.wavelets import wavelet_iwi


def header(format=1, sides=(4, 4, 1), flags=0, version=8):
    return b"IWi" + struct.pack("<BIBx3H16x", version, flags, format, *sides)


def test_real_images_match_the_outside_reader(data):
    expected = json.loads((data / "expected/images.json").read_text())
    assert len(expected) == 31
    for each in expected:
        image = read_iwi("a", (data / "images" / each["file"]).read_bytes())
        image.check()
        assert (*image.level_extent(0), image.levels) == tuple(
            each[key] for key in ("width", "height", "faces", "mips")
        )
        assert hashlib.sha256(image.level(0)).hexdigest() == each.get("top_mip_bgr_sha256", each["top_mip_sha256"])


def test_real_images_are_written_back_as_they_were(data):
    for path in set(data.glob("images/*.iwi")) - set(data.glob("images/*format7*")):
        original = path.read_bytes()
        written = write_iwi(read_iwi("a", original), original[3])
        assert written[10:12] + written[16:20] + written[48:] == original[10:12] + original[16:20] + original[48:]


def test_only_the_four_cut_images_of_a_real_mod_are_refused(data):
    refused = []
    with Archive(data / "mods/iw4/aio/aio.iwd") as archive:
        images = [name for name in archive.members if name.endswith(".iwi")]
        for name in images:
            try:
                read_iwi(name, archive.read(name)).check()
            except DataError as error:
                refused.append(str(error))
    assert (len(images), refused) == (290, ["the IWI file is cut short: it has 1,968 of 2,336 bytes"] * 4)


@pytest.mark.parametrize("extra", [b"", b"x"])
def test_a_chain_whose_side_is_no_power_of_two_may_have_one_more_level(extra):
    image = read_iwi("a", header(4, (5, 2, 1)) + extra + b"c" + b"bb" + b"a" * 10)
    assert image.data.tobytes() == b"a" * 10 + b"bbc"


def test_a_volumes_levels_halve_in_depth_too():
    image = read_iwi("a", header(4, (2, 2, 4), 1 << 17) + b"c" + b"bb" + b"a" * 16)
    assert (image.shape, image.depth) == (ImageShape.VOLUME, 4)
    assert [image.level(level).shape for level in range(image.levels)] == [(4, 4), (2, 1), (1, 1)]
    assert image.data.tobytes() == b"a" * 16 + b"bbc"


@pytest.mark.parametrize("version", [6, 8, 9, 13])
@pytest.mark.parametrize("shape", ImageShape)
def test_every_format_and_shape_survives_a_round_trip(version, shape):
    for format in ("bgra8", "bgr8", "la8", "l8", "a8", "bc1", "bc2", "bc3", "bc5"):
        depth = 4 if shape is ImageShape.VOLUME else 1
        image = Image("a", shape, format=PixelFormat(format), width=12, height=12, depth=depth, levels=4)
        pixels = np.random.default_rng(0).integers(256, size=sum(map(image.level_size, range(4))), dtype=np.uint8)
        back = read_iwi("a", write_iwi(replace(image, data=pixels), version))
        assert (back.format, back.shape, back.depth, back.data.tobytes()) == (format, shape, depth, pixels.tobytes())


def test_the_wavelet_codes_give_every_run_of_bits_a_meaning():
    assert _meanings()["length"].min() > 0


@pytest.mark.parametrize("format", range(6, 11))
@pytest.mark.parametrize("extent", [(16, 16, 1), (32, 4, 1), (1, 8, 1), (4, 4, 6)])
def test_every_wavelet_format(format, extent):
    file, expected = wavelet_iwi(format, *extent)
    assert read_iwi("a", file).data.tobytes() == expected
    with pytest.raises(DataError, match="cut short"):
        read_iwi("a", file[:-1])


@pytest.mark.parametrize(
    ("file", "complaint"),
    [
        (b"", "not an IWI"),
        (b"DDS " + bytes(200), "not an IWI"),
        (header(version=27), "version 27"),
        (header()[:20], "inside its header"),
        (header(format=21), "format, 21"),
        (header(sides=(0, 4, 1)), "impossible"),
        (header(sides=(8, 4, 1), flags=1 << 16), "not square"),
        (header(sides=(65535, 1, 1)), "past the limit"),
        (header(sides=(4096, 4096, 4096), flags=1 << 17), "past the limit"),
        (header(6, (8192, 8192, 1)) + bytes(100), "cut short"),
        (header(6, (6, 6, 1)) + b"\xff" * 1000, "halve evenly"),
    ],
)
def test_refusals_name_their_cause(file, complaint):
    with pytest.raises(DataError, match=complaint):
        read_iwi("a", file)


def test_a_cube_converted_from_dds_face_by_face_is_put_in_order():
    colors = np.array([[40 * face, 250 - 40 * face, 255 * (face % 2), 255] for face in range(6)], np.uint8)
    levels = [np.tile(colors, (16 >> level) ** 2) for level in range(5)]
    cube = Image("a", shape=ImageShape.CUBE, width=16, height=16, levels=5, data=np.concatenate(levels, axis=None))
    for stored in cube, replace(cube, data=np.concatenate(levels, axis=1).ravel()):
        assert np.array_equal(read_iwi("a", write_iwi(stored)).data, cube.data)
