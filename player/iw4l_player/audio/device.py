"""The sound device. It is opened in the background, and if that fails there is simply no sound."""

import ctypes
import threading
from collections.abc import Generator, Sequence
from contextlib import suppress
from functools import cache

import miniaudio

from iw4l_player.audio.mixer import Mixer
from iw4l_player.audio.mixing import RATE, admit

# Each period waits for the interpreter's lock twice, for up to 5 ms each time.
_PERIOD_MS, _PERIODS = 15, 3
_CLOSING_SECONDS, _WATCH_SECONDS, _RETRY_SECONDS = 1.0, 0.25, 2.0
_REAL_BACKENDS = [backend for backend in miniaudio.Backend if backend.name not in ("NULL", "CUSTOM")]


class Device:
    def __init__(self, backends: Sequence[miniaudio.Backend] = _REAL_BACKENDS) -> None:
        self.mixer: Mixer | None = None  # What is heard. It may be replaced at any time.
        self.working = False
        self.complaint = ""
        self.settled = threading.Event()  # It works, or there is a complaint.
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, args=(list(backends),), name="sound device", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self.settled.is_set():  # Until then it may be compiling.
            self._thread.join(_CLOSING_SECONDS)

    def _serve(self, backends: list[miniaudio.Backend]) -> None:
        """Windows wants a device closed by the thread that opened it."""
        _hush_alsa()
        ever_worked = False
        while not self._closing.is_set():
            try:
                self._play_on(backends)
                ever_worked = True
            except miniaudio.MiniaudioError as error:
                if not ever_worked:
                    self.complaint = f"There is no sound: {error.args[0]}."
                    self.settled.set()
                    return
                self._closing.wait(_RETRY_SECONDS)

    def _play_on(self, backends: list[miniaudio.Backend]) -> None:
        """Until the device stops, as when headphones are pulled out. After that miniaudio asks for no more."""
        with miniaudio.PlaybackDevice(
            miniaudio.SampleFormat.FLOAT32, 2, RATE, _PERIOD_MS, None, _PERIODS, backends, app_name="iw4l"
        ) as device:
            _load_kernels()
            feed = self._feed()
            next(feed)
            device.start(feed)
            self.working = True
            self.settled.set()
            while not self._closing.wait(_WATCH_SECONDS) and device.running:
                pass
            self.working = False

    def _feed(self) -> Generator[bytes, int, None]:
        frames = yield b""
        while True:
            mixer = self.mixer
            frames = yield mixer.render(frames).tobytes() if mixer else b""


@cache
def _hush_alsa() -> object:
    """On a Linux without a sound card, ALSA prints dozens of lines. The result keeps its handler alive."""
    handler = ctypes.CFUNCTYPE(None)(lambda: None)
    with suppress(OSError):
        ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(handler)
    return handler


def _load_kernels() -> None:
    """Here, where neither a frame nor the device has to wait for a compiler."""
    mixer = Mixer()
    admit(mixer.desk)
    mixer.render(1)
    mixer.close()
