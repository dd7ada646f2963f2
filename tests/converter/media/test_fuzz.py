"""Damaged files give a DataError, or a record that passes its check and can be decoded."""

import random
import struct

import numpy as np
import pytest

from iw4l_cache.errors import DataError
from iw4l_cache.pixels import sheet
from iw4l_cache.records.image import PixelFormat
from iw4l_converter.media.encode import encode_image
from iw4l_converter.media.iwi import read_iwi, write_iwi
from iw4l_converter.media.sound import clip_samples, read_sound
from tests.converter.media.recordings import recording, wma_recording
from tests.converter.media.wavelets import wavelet_iwi

pytestmark = pytest.mark.filterwarnings("error")


def images():
    noise = np.random.default_rng(0).integers(256, size=(6, 8, 8, 4), dtype=np.uint8)
    plain = [
        encode_image("a", pixels, format)
        for pixels in (noise, noise[0])
        for format in (PixelFormat.BC3, PixelFormat.BGRA8)
    ]
    wavelets = [wavelet_iwi(format, 16, 8)[0] for format in range(6, 10)]
    return [write_iwi(image, version) for image in plain for version in (6, 8, 13)] + wavelets


def sounds():
    codecs = ("PCM_U8", "PCM_24", "FLOAT", "DOUBLE", "MS_ADPCM", "IMA_ADPCM")
    files = [recording("WAV", codec, channels, 1500) for codec in codecs for channels in (1, 2)]
    black_ops = struct.pack("<8I", 1, 1000, 48000, 2, 32, 0, 0, 6) + bytes(1048)
    return [*files, recording("MP3", "MPEG_LAYER_III", 2, 3000), black_ops]


def use_image(file):
    image = read_iwi("a", file)
    image.check()
    assert sheet(image, image.levels - 1).shape[2] == 4


def use_sound(file):
    clip = read_sound("a", file)
    clip.check()
    assert clip_samples(clip).shape[1] == clip.channels


def damaged(file, chance):
    data = bytearray(file)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(min(len(data), chance.choice([16, 64, 1 << 20])))
        size = chance.choice([1, 1, 2, 4])
        data[at : at + size] = chance.choice(
            [bytes(size), b"\xff" * size, chance.randbytes(size), bytes([chance.randrange(20)])]
        )
    return bytes(data[: chance.randrange(len(data))] if chance.random() < 0.2 else data)


def refusals(files, use, tries):
    chance, refused = random.Random(7), 0
    for _ in range(tries):
        try:
            use(damaged(chance.choice(files), chance))
        except DataError:
            refused += 1
    return refused


@pytest.mark.parametrize(("originals", "use"), [(images, use_image), (sounds, use_sound)])
def test_damaged_files(originals, use):
    assert 400 < refusals(originals(), use, 4000) < 3600


def test_damaged_wma(data, capfd):
    assert 100 < refusals([wma_recording(data)[1]], use_sound, 1000) < 900
    assert capfd.readouterr() == ("", "")
