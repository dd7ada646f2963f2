"""Reads Black Ops' sound banks into the aliases and clips that the other games keep apart."""

from collections import Counter
from collections.abc import Iterator

from iw4l_cache.errors import DataError
from iw4l_cache.records.sound import Sound, SoundClip, SoundCurve, SoundVariant
from iw4l_converter.fastfile.views import Asset, View
from iw4l_converter.games.common.sounds import LOOPING, streamed_path
from iw4l_converter.games.common.text import readable
from iw4l_converter.games.common.values import tidy, zone_memo
from iw4l_converter.media.sound import black_ops_format, decode_samples
from iw4l_converter.problems import note

SPATIAL = 0x2
FILE_KIND_SHIFT = 14
FULL_VOLUME, PLAIN_PITCH, CERTAIN = 65535, 32767, 255
SOUND_FOLDER = "sound/"


def read_sound_bank(asset: Asset) -> Iterator[Sound | SoundClip]:
    recordings: dict[str, View] = {}
    for sound in asset.view.sounds:
        if sound.name:
            yield Sound(sound.name, tuple(_read_variant(variant, recordings) for variant in sound.variants))

    failures: Counter[str] = Counter()
    done = zone_memo(asset)  # Banks may share recordings too.
    for name, clip in recordings.items():
        if clip.position in done:
            continue
        done[clip.position] = name
        try:
            packet_size = len(clip.data) // max(clip.seek_count, 1)  # The seek table has a row for each.
            wave = black_ops_format(clip.format, clip.channels, clip.rate, packet_size)
            yield decode_samples(name, clip.data, wave, clip.sample_count)
        except DataError as error:
            failures[str(error)] += 1
            yield SoundClip(name)  # Or the bake would look for it in the archives.
    for cause, count in failures.items():
        note(f"{count:,} of its {len(recordings):,} recordings stay silent. For each, {cause}")


def read_curves(asset: Asset) -> Iterator[SoundCurve]:
    for number, knots in enumerate(asset.view.curves["knots"].tolist()):
        yield SoundCurve(curve_name(number), tuple((tidy(x), tidy(y)) for x, y in knots))


def curve_name(number: int) -> str:
    """Banks know the curves, which lie in another zone, only by number."""
    return f"curve_{number}"


def _read_variant(variant: View, recordings: dict[str, View]) -> SoundVariant:
    file = variant.file
    source = file and (file.loaded or file.streamed)
    clip = streamed_path(source and source.name)
    if clip.lower().startswith(SOUND_FOLDER):
        clip = clip[len(SOUND_FOLDER) :]
    if clip and file.loaded and len(source.data):
        recordings[clip] = source
    return SoundVariant(
        clip,
        streamed=bool(clip and file.streamed),
        probability=round(variant.probability / CERTAIN, 3) or 1.0,
        volume=(round(variant.min_volume / FULL_VOLUME, 4), round(variant.max_volume / FULL_VOLUME, 4)),
        pitch=(round(variant.min_pitch / PLAIN_PITCH, 4), round(variant.max_pitch / PLAIN_PITCH, 4)),
        distance=(float(variant.min_distance), float(variant.max_distance)),
        curve=curve_name(variant.dry_curve),
        looping=bool(variant.flags & LOOPING),
        delay_ms=variant.start_delay,
        spatial=bool(variant.flags & SPATIAL),
        secondary=variant.secondary_sound or "",
        subtitle=readable(variant.subtitle),
    )
