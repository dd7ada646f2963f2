"""The mixer's kernels: they choose which voices are heard, and add them up in stereo."""

import math
from enum import IntEnum
from typing import Annotated

import numpy as np

from iw4l_cache.kernels import kernel
from iw4l_cache.native.linking import subroutine
from iw4l_cache.native.maths import clamp, dot, length
from iw4l_cache.native.structs import Array, Struct, f32, f64, flag, i16, i32, u8
from iw4l_cache.native.vector import Vec

RATE = 44100
MAX_VOICES = 48
VOICE_ROWS = 2 * MAX_VOICES  # The rest are fading out.
MAX_KNOTS = 16
NOWHERE = -1

_FULL_SCALE = 32768.0
_FADE_FRAMES = 220  # Any change of gain is spread over 5 ms, or it would click.
_NEAR = 40.0  # Inches. Within this a sound closes in on the middle of the head.
_WIDTH = 0.85  # Never quite in one ear alone.
_BEHIND = 0.75
_CEILING = 0.95
_RECOVERY = 1 / (0.25 * RATE)  # Of the limiter.
_MUFFLED = 0.04  # The share of each sample that gets through: a low pass near 300 Hz.


class Bus(IntEnum):
    """Each has a volume of its own."""

    EFFECTS = 0
    MUSIC = 1
    AMBIENCE = 2


class Stage(IntEnum):
    FREE = 0
    WAITING = 1
    PLAYING = 2
    FADING = 3


class Recording(Struct):
    samples: Array[i16]
    channels: i32
    rate: i32
    frames: i32
    ready: i32  # The frames that have been decoded so far.


class Knot(Struct):
    share: f32
    gain: f32


class Falloff(Struct):
    """Without knots, a straight line."""

    knot_count: i32
    knots: Annotated[Array[Knot], MAX_KNOTS]


class Voice(Struct):
    recording: i32
    position: f64  # In its frames.
    pitch: f32
    volume: f32
    delay: i32  # In the output's frames.
    loops: flag
    bus: u8
    tag: i32  # To stop it by, or 0.
    spatial: flag
    origin: Vec
    source: i32  # The row of `sources` that makes it and that it moves with, or NOWHERE.
    near: f32
    far: f32
    falloff: i32
    channel: i32
    priority: i32
    limit: i32  # Of voices in its channel.
    exclusive: flag  # It cuts off its source's last sound in that channel.
    stage: u8
    left: f32  # The gains that it was last mixed with.
    right: f32


class Desk(Struct):
    ear: Vec
    forward: Vec
    left: Vec
    volumes: Annotated[Array[f32], len(Bus)]
    muffle: f32  # From 0 to 1, as after a flash grenade.
    limiter: f32
    muffled: Annotated[Array[f32], 2]
    offered: Voice
    voices: Annotated[Array[Voice], VOICE_ROWS]
    sources: Array[Vec]
    recordings: Array[Recording]
    falloffs: Array[Falloff]


@subroutine
def _gap(desk: Desk, voice: Voice) -> Vec:
    return (voice.origin if voice.source == NOWHERE else desk.sources[voice.source]) - desk.ear


@subroutine
def _loudness(desk: Desk, voice: Voice) -> float:
    distance = length(_gap(desk, voice)) if voice.spatial else 0.0
    if not voice.spatial or distance <= voice.near:
        return voice.volume
    if not distance < voice.far:
        return 0.0
    share, falloff = (distance - voice.near) / (voice.far - voice.near), desk.falloffs[voice.falloff]
    before, gain = 0.0, 1.0
    for row in range(falloff.knot_count):
        knot = falloff.knots[row]
        if share < knot.share:
            return voice.volume * (gain + (knot.gain - gain) * (share - before) / (knot.share - before))
        before, gain = knot.share, knot.gain
    return voice.volume * gain * (1.0 - share) / (1.0 - before)


@subroutine
def _worth(desk: Desk, voice: Voice) -> float:
    """Priority comes first, and then how much of it is still to be heard."""
    left = 1.0 if voice.loops else 1.0 - voice.position / max(desk.recordings[voice.recording].frames, 1)
    return voice.priority + 0.99 * min(_loudness(desk, voice), 1.0) * left


@kernel
def admit(desk: Desk) -> bool:
    """Start the voice that is offered, in place of a lesser one if there is no room."""
    offered = desk.offered
    if not _loudness(desk, offered) > 0.0:
        return False
    free, heard, in_channel = NOWHERE, 0, 0
    for row in range(VOICE_ROWS):
        voice = desk.voices[row]
        same = voice.channel == offered.channel
        if offered.exclusive and same and voice.source == offered.source and voice.stage == Stage.PLAYING:
            voice.stage = Stage.PLAYING if voice.tag else Stage.FADING
        if voice.stage == Stage.FREE:
            free = row
        elif voice.stage != Stage.FADING:
            heard += 1
            in_channel += same
    crowded = in_channel >= offered.limit
    if free == NOWHERE or ((crowded or heard >= MAX_VOICES) and not _make_room(desk, crowded)):
        return False
    desk.voices[free] = offered
    return True


@subroutine
def _make_room(desk: Desk, in_channel: bool) -> bool:
    least, found = _worth(desk, desk.offered), NOWHERE
    for row in range(VOICE_ROWS):
        voice = desk.voices[row]
        rival = not in_channel or voice.channel == desk.offered.channel
        if rival and Stage.WAITING <= voice.stage <= Stage.PLAYING and _worth(desk, voice) < least:
            least, found = _worth(desk, voice), row
    if found != NOWHERE:
        loser = desk.voices[found]
        loser.stage = Stage.FREE if loser.stage == Stage.WAITING else Stage.FADING
    return found != NOWHERE


@kernel
def mix(desk: Desk, output: np.ndarray) -> None:
    """Fill (frames, 2) floats with what comes next."""
    for frame in range(len(output)):
        output[frame, 0] = output[frame, 1] = 0.0
    for voice in desk.voices:
        if voice.stage == Stage.FREE:
            continue
        first = min(voice.delay, len(output))
        voice.delay -= first
        if first < len(output):
            _add_voice(desk, voice, output, first)
    _master(desk, output)


@subroutine
def _gains(desk: Desk, voice: Voice) -> tuple[float, float]:
    gain = 0.0 if voice.stage == Stage.FADING else _loudness(desk, voice) * desk.volumes[voice.bus] / _FULL_SCALE
    if not (voice.spatial and gain > 0.0):
        return gain, gain
    gap = _gap(desk, voice)
    towards = gap / max(length(gap), _NEAR)
    side = _WIDTH * clamp(dot(towards, desk.left), -1.0, 1.0)
    gain *= 1.0 + (1.0 - _BEHIND) * min(dot(towards, desk.forward), 0.0)
    return gain * math.sqrt(0.5 + 0.5 * side), gain * math.sqrt(0.5 - 0.5 * side)


@subroutine
def _add_voice(desk: Desk, voice: Voice, output: np.ndarray, first: int) -> None:
    recording = desk.recordings[voice.recording]
    samples = recording.samples
    channels = recording.channels
    frames = recording.frames
    ready = recording.ready
    goal_left, goal_right = _gains(desk, voice)
    if voice.stage == Stage.WAITING:
        voice.stage = Stage.PLAYING
        if not voice.loops:  # An attack must keep its edge.
            voice.left, voice.right = goal_left, goal_right
    left, right, position, step = voice.left, voice.right, voice.position, voice.pitch * recording.rate / RATE
    fade = min(_FADE_FRAMES, len(output) - first)
    left_step, right_step = (goal_left - left) / fade, (goal_right - right) / fade
    second, loops, to_mono = min(channels - 1, 1), voice.loops and frames > 0, voice.spatial
    for frame in range(first, len(output)):
        if loops and position >= frames:
            position %= frames
        here = int(position)
        there = here + 1 if here + 1 < frames else 0 if loops else here
        if here >= ready or there >= ready:
            break
        past = position - here
        one = samples[here * channels] * (1.0 - past) + samples[there * channels] * past
        other = samples[here * channels + second] * (1.0 - past) + samples[there * channels + second] * past
        if to_mono:
            one = other = 0.5 * (one + other)
        if frame - first < fade:
            left, right = left + left_step, right + right_step
        output[frame, 0] += one * left
        output[frame, 1] += other * right
        position += step
    voice.position, voice.left, voice.right = position, goal_left, goal_right
    if voice.stage == Stage.FADING or (position >= frames and not loops):
        voice.stage = Stage.FREE


@subroutine
def _master(desk: Desk, output: np.ndarray) -> None:
    """Muffle, and turn down at once whatever would clip, coming back slowly."""
    gain, muffle, low_left, low_right = desk.limiter, desk.muffle, desk.muffled[0], desk.muffled[1]
    for frame in range(len(output)):
        low_left += (output[frame, 0] - low_left) * _MUFFLED
        low_right += (output[frame, 1] - low_right) * _MUFFLED
        left = output[frame, 0] + (low_left - output[frame, 0]) * muffle
        right = output[frame, 1] + (low_right - output[frame, 1]) * muffle
        gain = min(gain + (1.0 - gain) * _RECOVERY, _CEILING / max(abs(left), abs(right), _CEILING))
        output[frame, 0], output[frame, 1] = left * gain, right * gain
    desk.limiter, desk.muffled[0], desk.muffled[1] = gain, low_left, low_right
