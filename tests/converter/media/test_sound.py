import struct

import numpy as np
import pytest

from iw4l_cache.errors import DataError
from iw4l_cache.records.sound import Codec
from iw4l_converter.install.archive import Archive
from iw4l_converter.media.sound import Tag, clip_samples, decode_samples, read_sound, write_wav
from iw4l_converter.media.wav import WaveFormat, parse_wav, wav_file
from tests.converter.media.recordings import RATE, heard, recording, wma_recording

PLAIN = write_wav(np.arange(2000, dtype=np.int16), RATE)


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize(
    ("container", "codec", "tolerance"),
    [
        *(("WAV", codec, 0) for codec in ("PCM_U8", "PCM_16", "MS_ADPCM", "IMA_ADPCM")),
        *(("WAV", codec, 1.5) for codec in ("PCM_24", "PCM_32", "FLOAT", "DOUBLE")),
        ("WAVEX", "PCM_16", 0),
        ("MP3", "MPEG_LAYER_III", 1.5),
    ],
)
def test_every_codec_decodes_as_libsndfile_decodes_it(container, codec, tolerance, channels):
    file = recording(container, codec, channels)
    clip = read_sound("a", file)
    clip.check()
    assert (clip.rate, clip.channels, clip.codec is Codec.MP3) == (RATE, channels, container == "MP3")
    assert clip.frames == (len(heard(file)) if codec == "IMA_ADPCM" else 5001)
    assert np.abs(clip_samples(clip) - heard(file)[: clip.frames]).max() <= tolerance


def test_a_real_mods_streamed_sounds(data):
    with Archive(data / "mods/iw5/announcer/mod.iwd") as archive:
        files = [archive.read(name) for name in archive.members]
    assert len(files) == 31
    assert all(np.array_equal(clip_samples(read_sound("a", file)), heard(file)) for file in files)


@pytest.mark.parametrize("codec", ["MS_ADPCM", "IMA_ADPCM"])
def test_headerless_adpcm_may_end_inside_a_block(codec):
    file = recording("WAV", codec)
    format, samples, _ = parse_wav(file)
    clip = decode_samples("a", np.frombuffer(samples, np.uint8)[:-100], format)
    assert np.array_equal(clip_samples(clip), heard(file)[:-200])


def test_black_ops_puts_its_own_header_on_adpcm():
    format, samples, _ = parse_wav(file := recording("WAV", "MS_ADPCM"))
    assert format.block_size > 262
    header = struct.pack("<8I", 1, 500, RATE, 1, 2096, 0, 0, 6).ljust(2096, b"\0")
    assert np.array_equal(clip_samples(read_sound("a", header + samples[:262])), heard(file)[:500])


def test_black_ops_puts_its_own_header_on_wma(data):
    loaded, file = wma_recording(data)
    assert np.array_equal(clip_samples(read_sound("a", file)), clip_samples(loaded))


def test_mp3_inside_a_wav_stays_mp3():
    mp3 = recording("MP3", "MPEG_LAYER_III")
    assert read_sound("a", wav_file(WaveFormat(Tag.MP3, 1, RATE, 0, 1), mp3)).data.tobytes() == mp3


@pytest.mark.parametrize(
    "file",
    [
        PLAIN + b"LIST\xff\xff\xff\x00cut",
        PLAIN[:12] + b"JUNK\3\0\0\0abc\0" + PLAIN[12:],
        PLAIN[:40] + b"\xff\xff\xff\xff" + PLAIN[44:],
        PLAIN[:40] + struct.pack("<I", len(PLAIN)) + PLAIN[44:],
    ],
    ids=["cut trailer", "odd chunk", "unknown size", "size of the whole file"],
)
def test_untidy_wavs_give_the_same_samples(file):
    assert clip_samples(read_sound("a", file)).ravel().tolist() == list(range(2000))


@pytest.mark.parametrize(
    ("file", "complaint"),
    [
        (b"", "neither a WAV nor an MP3"),
        (b"OggS" + bytes(100), "codec, Ogg,"),
        (PLAIN[:1000], "cut short by 3,044 bytes"),
        (PLAIN[:36], "lacks its format or its samples"),
        (wav_file(WaveFormat(Tag.WMA, 2, RATE, 16, 4), b"abcd"), "codec, WMA in a WAV file,"),
        (wav_file(WaveFormat(0x1234, 2, RATE, 16, 4), b"abcd"), "codec, WAV format 0x1234,"),
        (wav_file(WaveFormat(Tag.PCM, 1, RATE, 12, 2), b"abcd"), "12-bit PCM"),
        (wav_file(WaveFormat(Tag.PCM, 0, RATE, 16, 2), b"abcd"), "0 channels"),
        (wav_file(WaveFormat(Tag.MS_ADPCM, 1, RATE, 4, 3), b"abcd"), "cannot be 3 bytes long"),
        (wav_file(WaveFormat(Tag.MS_ADPCM, 1, RATE, 4, 32), b"\xff" * 64), "ADPCM data is damaged"),
        (struct.pack("<8I", 1, 9, RATE, 1, 32, 0, 0, 4), "codec, XMA,"),
        (struct.pack("<8I", 1, 9, RATE, 1, 32, 0, 0, 7), "inside its first packet of WMA"),
        (struct.pack("<8I", 1, 9, RATE, 6, 32, 0, 0, 7), "WMA in 6 channels"),
    ],
)
def test_refusals_name_their_cause(file, complaint):
    with pytest.raises(DataError, match=complaint):
        read_sound("a", file)
