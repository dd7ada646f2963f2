"""Decodes Black Ops' recordings. PyAV is large and only they need it, so it is an extra."""

import io
from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np

from iw4l_cache.errors import DataError, Iw4lError
from iw4l_cache.record import require
from iw4l_cache.records.sound import SoundClip, pcm16_of


def require_decoder() -> None:
    if not find_spec("av"):
        raise Iw4lError("Black Ops' sounds are WMA, which needs PyAV. Install it with: pip install av")


def decoded_pieces(clip: SoundClip) -> Iterator[np.ndarray]:
    """Each is (frames, channels) of int16. Together they may fall a few hundred frames short of the clip's count."""
    require_decoder()
    import av

    try:
        # The format is named, so that no other reader of FFmpeg's sees a stranger's bytes.
        with av.open(io.BytesIO(clip.data.tobytes()), "r", format="xwma") as file:
            for piece in file.decode(audio=0):
                planes = piece.to_ndarray()
                require(len(planes) == clip.channels, "its WMA data is damaged")
                yield pcm16_of(planes.T)
    except av.FFmpegError as error:
        raise DataError("its WMA data is damaged") from error
