"""Sound files from encoders that are not ours: libsndfile, and the one that made a mod's WMA."""

import io
import struct
from importlib.util import find_spec

import numpy as np

from iw4l_cache.records.sound import SoundClip
from iw4l_converter.media.wav import parse_wav
from tests.converter.games.conversion import mod_zone, named, records_in
from tests.needs import need

RATE = 22050


def libsndfile():
    need(find_spec("soundfile"), "the soundfile package is not installed")
    import soundfile

    return soundfile


def recording(container, codec, channels=1, frames=5001):
    time = np.arange(frames) / RATE
    sweep = 0.6 * np.sin(np.outer(2000 * time + 900 * time**2, np.arange(1, channels + 1)))
    file = io.BytesIO()
    libsndfile().write(file, sweep, RATE, codec, format=container)
    return file.getvalue()


def wma_recording(data):
    """A clip from a zone, and the same as the file that Black Ops would stream."""
    clip = named(records_in(mod_zone(data, "t5/snife")), SoundClip)["storm/storm_bolt.wav"]
    header = struct.pack("<8I", 1, clip.frames, clip.rate, clip.channels, 32, 0, 0, 7)
    return clip, header + parse_wav(clip.data.tobytes())[1]


def heard(file):
    return libsndfile().read(io.BytesIO(file), always_2d=True)[0] * 32768
