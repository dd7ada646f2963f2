"""Numbers recordings for the mixer. Those that take time to read become ready bit by bit, on workers."""

import mmap
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress

import miniaudio
import numpy as np

from iw4l_cache import wma
from iw4l_cache.errors import DataError
from iw4l_cache.native.structs import Array, i16
from iw4l_cache.records.sound import Codec, SoundClip
from iw4l_player.audio.mixing import Recording

MAX_RECORDINGS = 16384
_MAX_SAMPLES = 1 << 27  # Of one that has to be decoded: 25 minutes of stereo.
_CHUNK = 16384  # Frames.


class Recordings:
    def __init__(self, rows: Array[Recording]) -> None:
        self._rows, self._count = rows, 0
        self._workers = ThreadPoolExecutor(2, "sound")  # A long track then holds up no short one.
        self._jobs: list[Future[None]] = []
        self._closed = False

    def add(self, clip: SoundClip, streamed: bool) -> int | None:
        """Gives its row, unless it is empty or there are too many."""
        if not clip.frames > 0 or self._count == len(self._rows):
            return None
        if clip.codec is Codec.WMA:
            wma.require_decoder()
        recording, self._count = self._rows[self._count], self._count + 1
        recording.channels, recording.rate = clip.channels, clip.rate
        if clip.codec is Codec.PCM16:
            recording.samples, recording.frames = Array.of(i16, clip.data.view(np.int16)), clip.frames
            recording.ready = 0 if streamed else clip.frames
            self._start(_page_in, recording, clip)
        else:
            recording.frames = min(clip.frames, _MAX_SAMPLES // clip.channels)
            recording.samples = Array.of(i16, recording.frames * clip.channels)
            self._start(self._decode, recording, clip)
        return self._count - 1

    def wait(self) -> None:
        """Until all that has been added is ready, for mixing faster than real time."""
        wait(self._jobs)

    def close(self) -> None:
        self._closed = True
        self._workers.shutdown(wait=False, cancel_futures=True)

    def _start(self, job: Callable[[Recording, SoundClip], None], recording: Recording, clip: SoundClip) -> None:
        self._jobs.append(self._workers.submit(job, recording, clip))

    def _decode(self, recording: Recording, clip: SoundClip) -> None:
        """Damaged data ends the recording where it begins."""
        samples, filled = recording.samples.rows, 0
        with suppress(miniaudio.MiniaudioError, DataError):
            for piece in _pieces(clip):
                fitting = piece.ravel()[: len(samples) - filled]
                samples[filled : filled + len(fitting)] = fitting
                filled += len(fitting)
                recording.ready = filled // clip.channels
                if self._closed or filled == len(samples):
                    break
        recording.frames = recording.ready


def _pieces(clip: SoundClip) -> Iterator[np.ndarray]:
    if clip.codec is Codec.WMA:
        return wma.decoded_pieces(clip)
    format = miniaudio.SampleFormat.SIGNED16
    chunks = miniaudio.stream_memory(clip.data.tobytes(), format, clip.channels, clip.rate, _CHUNK)
    return (np.frombuffer(chunk, np.int16) for chunk in chunks)


def _page_in(recording: Recording, clip: SoundClip) -> None:
    """The samples are a map of a file, and the mixer must not be the one to wait for the disk."""
    for first in range(0, clip.frames, _CHUNK):
        end = min(first + _CHUNK, clip.frames)
        clip.data[first * 2 * clip.channels : end * 2 * clip.channels : mmap.PAGESIZE].sum()
        recording.ready = max(recording.ready, end)
