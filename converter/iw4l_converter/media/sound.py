"""Turns samples in any codec that the games use into a SoundClip: 16-bit PCM, or MP3 and WMA left as they are.

miniaudio does the decoding. It sees ADPCM only behind a header written here, from values checked here.
"""

import struct
from enum import IntEnum
from typing import NamedTuple

import miniaudio
import numpy as np
from msgspec.structs import replace

from iw4l_cache import wma
from iw4l_cache.errors import DataError
from iw4l_cache.record import require
from iw4l_cache.records.sound import MAX_CHANNELS, MAX_SAMPLE_RATE, Codec, SoundClip, pcm16_of
from iw4l_converter.media.wav import WaveFormat, parse_wav, wav_file, xwma_file

MAX_SAMPLES = 128 << 20  # 25 minutes of stereo at 44.1 kHz.


class Tag(IntEnum):
    """A WAVEFORMATEX's name for its codec."""

    PCM = 0x1
    MS_ADPCM = 0x2
    FLOAT = 0x3
    IMA_ADPCM = 0x11
    MP3 = 0x55
    WMA = 0x161
    XMA = 0x166


_LACKING_TAGS = {
    0x6: "A-law",
    0x7: "mu-law",
    0x31: "GSM",
    Tag.WMA: "WMA in a WAV file",
    0x162: "WMA Pro",
    0x165: "XMA",
    Tag.XMA: "XMA",
}
_LACKING_FILES = {b"OggS": "Ogg", b"fLaC": "FLAC", b"FORM": "AIFF", b"\x30\x26\xb2\x75": "WMA in an ASF file"}


class _Adpcm(NamedTuple):
    """A block opens with some bytes for each channel, which hold its first samples. Two more fill each byte after."""

    opening_size: int
    opening_samples: int


_ADPCM: dict[int, _Adpcm] = {Tag.MS_ADPCM: _Adpcm(7, 2), Tag.IMA_ADPCM: _Adpcm(4, 1)}
_MS_PREDICTORS = 7
_IMA_STEPS = 89

# Black Ops' .wav files are no WAVs: they open with the header that its zones give a sound.
_BLACK_OPS_HEADER = struct.Struct("<5I8xI")  # Version, frames, rate, channels, header size; codec.
_BLACK_OPS_VERSION = b"\1\0\0\0"
_BLACK_OPS_CODECS = (
    (Tag.PCM, 16),
    (Tag.PCM, 24),
    (Tag.PCM, 32),
    (Tag.FLOAT, 32),
    (Tag.XMA, 16),
    (Tag.MP3, 16),
    (Tag.MS_ADPCM, 4),
    (Tag.WMA, 16),
)
_BLACK_OPS_BLOCK = 262  # Bytes of ADPCM a channel, for 512 samples.
_BLACK_OPS_PACKETS = {1: 2230, 2: 4096}  # Bytes of WMA, by channels. Mods have other sizes too.

_WMA_RATES = {2230: 6000, 2304: 6000, 4096: 12000}  # Bytes a second, which no header states, by the size of a packet.
_WMA_MAX_RATE = 48000
_WMA_PACKET_FRAMES = 16 * 2048  # The most that one can hold.
_WMA_MAX_PACKETS = MAX_SAMPLES // (2 * _WMA_PACKET_FRAMES)


def read_sound(name: str, data: bytes) -> SoundClip:
    """A sound file, recognised by its content: the games' files often bear the wrong suffix."""
    if data.startswith(b"RIFF"):
        format, samples, frames = parse_wav(data)
        clip = decode_samples(name, samples, format)
        # Encoders often get the count wrong, so it may do no more than trim the last ADPCM block.
        if format.tag in _ADPCM and frames and 0 < clip.frames - frames < 2 * format.block_size // format.channels:
            return replace(clip, frames=frames, data=clip.data[: 2 * frames * clip.channels])
        return clip
    if data.startswith(_BLACK_OPS_VERSION) and len(data) >= _BLACK_OPS_HEADER.size:
        _, frames, rate, channels, start, codec = _BLACK_OPS_HEADER.unpack_from(data)
        require(_BLACK_OPS_HEADER.size <= start <= len(data), "the sound file ends inside its header")
        return decode_samples(name, data[start:], black_ops_format(codec, channels, rate), frames)
    if data[:4] in _LACKING_FILES:
        raise DataError(f"its codec, {_LACKING_FILES[data[:4]]}, is not supported")
    return _mp3_clip(name, data, "it is neither a WAV nor an MP3 file")


def black_ops_format(codec: int, channels: int, rate: int, packet_size: int = 0) -> WaveFormat:
    require(0 <= codec < len(_BLACK_OPS_CODECS), f"its codec, number {codec}, is unknown")
    tag, bits = _BLACK_OPS_CODECS[codec]
    if tag == Tag.WMA:
        size = packet_size if packet_size in _WMA_RATES else _BLACK_OPS_PACKETS.get(channels, 0)
    else:
        size = channels * (_BLACK_OPS_BLOCK if tag in _ADPCM else bits // 8)
    return WaveFormat(tag, channels, rate, bits, size)


def decode_samples(name: str, data: bytes | np.ndarray, format: WaveFormat, frames: int | None = None) -> SoundClip:
    """Samples without a header, as zones hold them. `frames` cuts off what pads the last block."""
    raw = np.frombuffer(data, np.uint8)
    if format.tag == Tag.MP3:
        return _mp3_clip(name, raw.tobytes(), "its MP3 data is damaged")
    if format.tag == Tag.WMA and frames is not None:  # Only Black Ops counts its frames.
        return _wma_clip(name, raw, format, frames)
    if format.tag not in (Tag.PCM, Tag.FLOAT, *_ADPCM):
        codec = _LACKING_TAGS.get(format.tag, f"WAV format {format.tag:#x}")
        raise DataError(f"its codec, {codec}, is not supported")
    require(0 < format.channels <= MAX_CHANNELS, f"it cannot have {format.channels} channels")
    require(0 < format.rate <= MAX_SAMPLE_RATE, f"its rate of {format.rate:,} Hz is impossible")
    _require_short(raw.size * 2 if format.tag in _ADPCM else raw.size * 8 // max(format.bits, 8))
    samples = _from_adpcm(raw, format) if format.tag in _ADPCM else _from_pcm(raw, format)
    count = min(frames or samples.size, samples.size // format.channels)
    kept = np.ascontiguousarray(samples[: count * format.channels]).view(np.uint8)
    return SoundClip(name, Codec.PCM16, format.rate, format.channels, count, kept)


def clip_samples(clip: SoundClip) -> np.ndarray:
    """(frames, channels) of int16."""
    if clip.codec is Codec.PCM16:
        return clip.data.view("<i2").reshape(-1, clip.channels)
    if clip.codec is Codec.WMA:
        return np.concatenate([np.zeros((0, clip.channels), np.int16), *wma.decoded_pieces(clip)])[: clip.frames]
    try:
        decoded = miniaudio.mp3_read_s16(clip.data.tobytes())
    except miniaudio.DecodeError as error:
        raise DataError("its MP3 data is damaged") from error
    return np.frombuffer(decoded.samples, np.int16).reshape(-1, decoded.nchannels)


def write_wav(samples: np.ndarray, rate: int) -> bytes:
    """int16 samples, (frames) or (frames, channels), as a WAV file."""
    channels = samples.shape[1] if samples.ndim > 1 else 1
    return wav_file(WaveFormat(Tag.PCM, channels, rate, 16, 2 * channels), samples.astype("<i2").tobytes())


def _require_short(samples: int) -> None:
    require(samples <= MAX_SAMPLES, f"it has {samples:,} samples; the limit is {MAX_SAMPLES:,}")


def _mp3_clip(name: str, data: bytes, complaint: str) -> SoundClip:
    try:
        info = miniaudio.mp3_get_info(data)
    except (miniaudio.DecodeError, ZeroDivisionError) as error:
        raise DataError(complaint) from error
    _require_short(info.num_frames * info.nchannels)
    return SoundClip(name, Codec.MP3, info.sample_rate, info.nchannels, info.num_frames, np.frombuffer(data, np.uint8))


def _wma_clip(name: str, raw: np.ndarray, format: WaveFormat, frames: int) -> SoundClip:
    channels, size = format.channels, format.block_size
    require(size in _WMA_RATES and 0 < channels <= 2, f"its codec, WMA in {channels} channels, is not supported")
    require(0 < format.rate <= _WMA_MAX_RATE, f"its rate of {format.rate:,} Hz is impossible")
    packets = raw.size // size
    require(packets > 0, "it ends inside its first packet of WMA")
    require(packets <= _WMA_MAX_PACKETS, f"it has {packets:,} packets of WMA; the limit is {_WMA_MAX_PACKETS:,}")
    file = xwma_file(format, _WMA_RATES[size], raw[: packets * size].tobytes())
    frames = min(frames, packets * _WMA_PACKET_FRAMES)
    return SoundClip(name, Codec.WMA, format.rate, channels, frames, np.frombuffer(file, np.uint8))


def _from_pcm(raw: np.ndarray, format: WaveFormat) -> np.ndarray:
    sizes = (32, 64) if format.tag == Tag.FLOAT else (8, 16, 24, 32)
    require(format.bits in sizes, f"its codec, {format.bits}-bit {Tag(format.tag).name}, is not supported")
    size = format.bits // 8
    whole = raw[: raw.size - raw.size % size]
    if format.tag == Tag.FLOAT:
        return pcm16_of(whole.view(f"<f{size}"))
    if size == 1:
        return (whole.astype("<i2") - 128) << 8
    return np.ascontiguousarray(whole.reshape(-1, size)[:, -2:]).view("<i2").ravel()


def _from_adpcm(raw: np.ndarray, format: WaveFormat) -> np.ndarray:
    adpcm, channels, block = _ADPCM[format.tag], format.channels, format.block_size
    opening = adpcm.opening_size * channels
    require(channels <= 2, f"its codec, ADPCM in {channels} channels, is not supported")
    aligned = format.tag == Tag.MS_ADPCM or block % opening == 0
    require(opening < block <= 0xFFFF and aligned, f"its ADPCM blocks cannot be {block:,} bytes long")

    def frames_in(size: int) -> int:
        return (size - opening) * 2 // channels + adpcm.opening_samples if size >= opening else 0

    frames = raw.size // block * frames_in(block) + frames_in(raw.size % block)
    if not frames:
        return np.zeros(0, np.int16)
    blocks = np.pad(raw, (0, -raw.size % block)).reshape(-1, block)
    rows, known = (
        (blocks[:, :channels], _MS_PREDICTORS) if format.tag == Tag.MS_ADPCM else (blocks[:, 2:opening:4], _IMA_STEPS)
    )
    require(rows.max() < known, "its ADPCM data is damaged")
    try:
        decoded = miniaudio.wav_read_s16(wav_file(format._replace(bits=4), blocks.tobytes()))
    except miniaudio.DecodeError as error:
        raise DataError("its ADPCM data is damaged") from error
    return np.frombuffer(decoded.samples, np.int16)[: frames * channels]
