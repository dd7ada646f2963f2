import queue
import sys
import threading

import miniaudio
import numpy as np
import pytest
from pytest import approx

from iw4l_cache.records.sound import Codec, Sound, SoundClip, SoundCurve, SoundVariant
from iw4l_cache.records.text import RawFile
from iw4l_cache.store import Store
from iw4l_converter.media.sound import clip_samples, read_sound
from iw4l_player.audio.channels import Channel, read_channels
from iw4l_player.audio.device import Device
from iw4l_player.audio.mixer import IN_HEAD, Spot
from iw4l_player.audio.mixing import MAX_VOICES, RATE, Bus
from iw4l_player.sim.views.drawn import axes_of
from tests.converter.media import recordings
from tests.player.audio.studio import Studio, clip, level

CENTERED = 0.5**0.5
CHANNELS = RawFile.of(
    "soundaliases/channels.def", "low,0,3d,unrestricted\nfew,1,3d,unrestricted,,2\nbody,1,3d\nmenu,9,2d,unrestricted\n"
)
LOW, FEW, BODY, MENU = range(4)


def ahead(distance):
    return Spot((distance, 0, 0))


def test_a_stereo_clip_comes_out_as_it_went_in():
    samples = np.random.default_rng(0).integers(-9000, 9000, (1000, 2)) / 32768
    heard = Studio([clip("noise", samples), Sound("it", (SoundVariant("noise"),))]).play("it").hear(1500)
    assert heard[:1000] == approx(samples, abs=1e-6)
    assert not heard[1000:].any()


def test_rate_and_pitch_set_the_frequency_and_the_length():
    tone = clip("tone", 0.5 * np.sin(np.arange(22050) * 2 * np.pi * 400 / 22050), rate=22050)
    heard = Studio([tone, Sound("it", (SoundVariant("tone", pitch=(1.25, 1.25)),))]).play("it").hear(RATE)[:, 0]
    assert np.abs(np.fft.rfft(heard)).argmax() == 500
    assert np.flatnonzero(heard)[-1] == approx(0.8 * RATE, abs=2)


@pytest.mark.parametrize(
    ("curve", "distance", "gain"),
    [("", 100, 1), ("", 350, 0.75), ("steep", 200, 0.6), ("steep", 700, 0.1), ("steep", 1100, 0), ("absent", 600, 0.5)],
)
def test_distance_follows_the_curve(curve, distance, gain):
    steep = SoundCurve("steep", ((0.0, 1.0), (0.2, 0.2), (1.0, 0.0)))
    studio = Studio(level("it", distance=(100.0, 1100.0), curve=curve), [steep])
    assert studio.play("it", ahead(distance)).hear(100)[-1] == approx([0.25 * gain * CENTERED] * 2, abs=1e-5)


def test_panning_follows_the_head_and_the_source_without_a_click():
    studio = Studio(level("it", frames=RATE))
    studio.mixer.sources[3] = 0, 100, 0
    first = studio.play("it", Spot(source=3)).hear(441)
    studio.mixer.listen_from((0, 0, 0), axes_of(0, 180))
    turned = studio.hear(441)
    studio.mixer.sources[3] = 100, 0, 0
    behind = studio.hear(441)
    assert first[-1, 0] > 3 * first[-1, 1] and turned[-1] == approx(first[-1, ::-1], abs=1e-5)
    assert np.hypot(*first[-1]) == approx(0.25, abs=1e-5)
    assert behind[-1] == approx([0.25 * 0.75 * CENTERED] * 2, abs=1e-5)
    assert np.abs(np.diff(np.concatenate([first, turned, behind]), axis=0)).max() < 0.001


def test_a_channel_says_whether_a_sound_has_a_place():
    studio = Studio(level("flat", channel=MENU), level("placed", 0.5, channel=LOW), [CHANNELS])
    assert studio.play("flat", ahead(9000)).play("placed", ahead(9000)).hear(9)[-1] == approx([0.25] * 2)


def test_variants_are_drawn_by_weight_with_volumes_in_their_range():
    variants = SoundVariant("up", probability=3.0, volume=(0.4, 0.8)), SoundVariant("down", probability=1.0)
    studio = Studio([clip("up", [0.5] * 4), clip("down", [-0.5] * 4), Sound("it", variants)])
    heard = np.array([studio.play("it").hear(8, 8)[0, 0] for _ in range(400)])
    assert (heard > 0).mean() == approx(0.75, abs=0.06)
    assert (heard[heard > 0].min(), heard.max()) == approx((0.2, 0.4), abs=0.01)


def test_a_loop_is_seamless_until_it_is_stopped_and_is_played_once_otherwise():
    studio = Studio(level("it", frames=100, looping=True))
    for _ in range(3):
        studio.mixer.sustain("key", studio.alias("it"))
    assert studio.hear(2000)[300:] == approx(0.25, abs=1e-5)
    studio.mixer.stop("key")
    fade = studio.hear(441)[:, 0]
    assert fade[0] > 0.24 and np.abs(fade[300:]).max() < 1e-6
    assert np.count_nonzero(studio.play("it").hear(441)[:, 0]) == 100


def test_secondaries_play_along_after_their_delay_and_chains_afterwards():
    studio = Studio(
        level("it", 0.25, secondary="layer", chained="next"),
        level("layer", 0.125, 441, delay_ms=20, secondary="it"),
        level("next", -0.25),
    )
    heard = studio.play("it").hear(9000)[:, 0]
    assert heard[[881, 882, 1323, 4409, 4410, 8819, 8820]].tolist() == [0.25, 0.375, 0.25, 0.25, -0.25, -0.25, 0]


def test_aliases_that_name_each_other_stay_bounded():
    studio = Studio(level("a", 0.001, 1, secondary="b", chained="a"), level("b", 0.001, 1, secondary="a", chained="a"))
    assert 0 < studio.play("a").hear(RATE).max() < 0.001 * (MAX_VOICES + 1)
    studio.mixer.stop()
    assert not studio.hear(RATE)[441:].any()


def test_a_full_channel_keeps_its_loudest():
    studio = Studio(level("it", channel=FEW, distance=(0.0, 1000.0)), [CHANNELS])
    for distance in 800, 500, 100, 900:
        studio.play("it", ahead(distance))
    assert studio.hear(441)[-1, 0] == approx(0.25 * (0.5 + 0.9) * CENTERED, abs=1e-5)


def test_priority_wins_when_the_voices_run_out():
    studio = Studio(level("crowd", 1 / 512, channel=LOW), level("alert", -0.25, channel=MENU), [CHANNELS])
    for _ in range(200):
        studio.play("crowd", IN_HEAD)
    assert studio.hear(441)[-1, 0] == approx(MAX_VOICES / 512)
    assert studio.play("alert").hear(441)[-1, 0] == approx((MAX_VOICES - 1) / 512 - 0.25)


def test_a_restricted_channel_gives_each_source_one_sound():
    studio = Studio(level("it", channel=BODY), [CHANNELS])
    heard = [studio.play("it", Spot(source=source, spatial=False)).hear(441)[-1, 0] for source in (1, 1, 2)]
    assert heard == approx([0.25, 0.25, 0.5], abs=1e-5)


def test_volumes_and_the_limiter():
    studio = Studio(level("it", 0.8))
    studio.mixer.volumes[:] = 1, 0.25, 1
    assert studio.play("it", IN_HEAD, Bus.MUSIC).hear(441)[-1, 0] == approx(0.2, abs=1e-4)
    assert studio.play("it").play("it").hear(441) == approx(0.95)


def test_muffling_takes_the_highs():
    studio = Studio([clip("hiss", [0.5, -0.5] * 500), Sound("it", (SoundVariant("hiss"),))])
    studio.mixer.desk.muffle = 1
    assert 0 < np.abs(studio.play("it").hear(900)).max() < 0.03


def test_channel_tables_as_people_write_them():
    text = "# name, priority\r\n\r\nphysics, 0, 3D ,unrestricted,pause,6 # few\r\nlocal,7,2d\r\nodd,x,,,,0\r\n"
    assert read_channels(text) == [Channel(0, True, False, 6), Channel(7, False, True), Channel(0, False, True)]


def test_mp3_is_decoded_as_libsndfile_hears_it():
    file = recordings.recording("MP3", "MPEG_LAYER_III", channels=2, frames=40_000)
    song, expected = read_sound("song", file), recordings.heard(file) / 32768
    assert song.codec is Codec.MP3
    studio = Studio([song, Sound("it", (SoundVariant("song", streamed=True, pitch=(2.0, 2.0)),))])
    heard = studio.play("it").hear(45_000)
    lag = np.correlate(heard[:9000, 0], expected[:6000, 0]).argmax()  # Decoders differ on the padding.
    assert heard[lag : lag + 39_000] == approx(expected[:39_000], abs=2e-3)


def test_what_is_damaged_or_absent_is_silent():
    noise = SoundClip("noise", Codec.MP3, frames=10**12, data=np.arange(999).astype(np.uint8))
    variants = SoundVariant("noise", looping=True), SoundVariant("absent"), SoundVariant("")
    studio = Studio([noise, Sound("it", variants), Sound("empty", ())])
    for key in range(12):
        studio.play("it").play("empty").play("unknown").mixer.sustain(key, studio.alias("it"))
    assert not studio.hear(441).any()
    assert not studio.mixer.desk.voices.rows["stage"].any()


def test_a_real_shot_with_its_layer(mod_cache):
    studio = Studio(scope=Store(mod_cache("iw5/addons_sounds")).entry().game_scope("iw5"))
    click = studio.scope.get(SoundClip, "iw6/ripper/iw6_ripper_lift.wav").data.view("<i2") / 32768
    assert studio.play("IW6_ripper_lift").hear(len(click))[:, 0] == approx(0.7 * click, abs=1e-5)
    studio.play("iw6_ripper_fire_plr")
    assert np.count_nonzero(studio.mixer.desk.voices.rows["stage"]) == 2
    assert 0.3 < np.abs(studio.hear(RATE)).max() <= 0.95


def test_a_real_wma_recording(data):
    bolt, _ = recordings.wma_recording(data)
    studio, expected = Studio([bolt, Sound("it", (SoundVariant(bolt.name),))]), clip_samples(bolt)[:, 0] / 32768
    heard = studio.play("it").hear(len(expected))[:, 0]
    assert np.corrcoef(heard, expected)[0, 1] > 0.99  # The limiter lowers its peaks.


def test_without_its_decoder_wma_is_silent_and_says_why_once(monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    clips = [SoundClip(name, Codec.WMA, frames=100) for name in "ab"]
    studio = Studio([*clips, Sound("it", (SoundVariant("a"), SoundVariant("b")))])
    assert not studio.play("it").hear(441).any()
    assert studio.mixer.bank.notices == ["Black Ops' sounds are WMA, which needs PyAV. Install it with: pip install av"]


def test_a_real_streamed_voice(mod_cache):
    studio = Studio(scope=Store(mod_cache("iw5/announcer")).entry().game_scope("iw5"))
    spoken = studio.scope.get(SoundClip, "announcer/timer/six.wav").data.view("<i2") / 32768
    assert studio.play("six").hear(2 * len(spoken))[::2, 1] == approx(0.75 * spoken, abs=1e-5)


def test_a_device_takes_the_mix():
    studio, device, fed = Studio(level("it")).play("it"), Device([miniaudio.Backend.NULL]), threading.Event()
    render = studio.mixer.render
    studio.mixer.render = lambda frames: (render(frames), studio.mixer.clock > 4410 and fed.set())[0]
    device.mixer = studio.mixer
    assert device.settled.wait(300) and device.working and fed.wait(60)
    device.close()
    assert not studio.mixer.desk.voices.rows["stage"].any()


def test_a_device_that_stops_is_opened_again(monkeypatch):
    opened, start = queue.Queue(), miniaudio.PlaybackDevice.start
    monkeypatch.setattr(miniaudio.PlaybackDevice, "start", lambda own, feed: (start(own, feed), opened.put(own)))
    device = Device([miniaudio.Backend.NULL])
    first = opened.get(timeout=300)
    first.stop()  # As when it is unplugged.
    assert opened.get(timeout=60) is not first
    device.close()


def test_without_a_device_there_is_a_complaint_and_no_error():
    device = Device([miniaudio.Backend.WEBAUDIO])
    assert device.settled.wait(60) and not device.working
    assert device.complaint.startswith("There is no sound")
    device.close()
