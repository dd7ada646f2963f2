"""The sample's sounds, and the aliases by which the game asks for them."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from iw4l_cache.record import Asset
from iw4l_cache.records.collision import SURFACE_TYPES
from iw4l_cache.records.sound import Sound, SoundClip, SoundCurve, SoundVariant
from iw4l_cache.records.text import RawFile
from iw4l_converter.sample.actors import view_clips
from iw4l_converter.sample.actors.effects import FAMILIES
from iw4l_converter.sample.actors.synthesis import Take

FALLOFF = SoundCurve("falloff", ((0.0, 1.0), (0.1, 0.55), (0.25, 0.28), (0.5, 0.1), (1.0, 0.0)))
# Each channel's priority, whether it comes from a place, and its number of voices.
CHANNELS = {
    "auto": (2, True, 16),
    "local": (4, False, 12),
    "weapon": (3, True, 14),
    "body": (1, True, 10),
    "ambient": (5, False, 2),
}
# The pitch of each gun's thump, and how long its blast lasts.
REPORTS = {
    "carbine": (95, 0.045),
    "rifle": (80, 0.055),
    "smg": (120, 0.034),
    "pistol": (135, 0.04),
    "shotgun": (58, 0.1),
    "sniper": (52, 0.12),
}
# Short tunes, in semitones, and the aliases that play each.
CHIMES = {
    (12,): ("ui_mp_timer_countdown",),
    (24,): ("ui_mp_suitcasebomb_timer",),
    (0, 7, 12): ("mp_war_objective_taken", "mp_bomb_defuse"),
    (7, 3, 0): ("mp_war_objective_lost",),
    (5, 12): ("mp_suitcase_pickup",),
    (12, 6, 12, 6): ("mp_bomb_plant",),
    (7, 12, 16, 19): ("mp_killstreak_radar", "mp_killstreak_hellfire", "mp_killstreak_jet"),
}
GAITS = {"sprint": 0.6, "run": 0.45, "walk": 0.2, "prone": 0.15}


def _alias(name: str, clips: Iterable[SoundClip], volume: float, reach: float = 0, **settings: Any) -> Sound:
    """Without a `reach`, it is heard by one player alone."""
    channel = settings.pop("channel", "auto" if reach else "local")
    wobble = settings.pop("wobble", 0.04)
    variants = (
        SoundVariant(
            clip.name,
            volume=(volume, volume),
            pitch=(1 - wobble, 1 + wobble),
            distance=(reach / 20, reach) if reach else (120.0, 1200.0),
            curve=FALLOFF.name,
            channel=list(CHANNELS).index(channel),
            spatial=CHANNELS[channel][1],
            **settings,
        )
        for clip in clips
    )
    return Sound(name, tuple(variants))


def _single(take: Take, signal: np.ndarray, volume: float, reach: float = 0, **settings: Any) -> list[Asset]:
    """A recording, and an alias of its name."""
    clip = take.clip(signal, drive=settings.pop("drive", 0.5), looping=settings.get("looping", False))
    return [clip, _alias(take.name, [clip], volume, reach, **settings)]


def _shot(name: str, pitch: float, blast: float) -> SoundClip:
    t = Take(name, 0.5 + blast * 8)
    crack = t.burst(1800, 9000, 0.008) + t.burst(pitch * 2, 2200, blast) * 1.1 + t.thump(pitch, blast * 1.3) * 2
    echo = t.burst(120, 1100, blast * 3.5, 0.04, 0.03) * 0.16 + t.burst(200, 900, blast * 2, 0.21, 0.02) * 0.06
    return t.clip(crack + echo + t.clack(2300, 0.035) * 0.15, drive=3)


def _guns() -> Iterator[Asset]:
    shots = {name: [_shot(f"{name}_shot_{take}", *report) for take in (1, 2)] for name, report in REPORTS.items()}
    t = Take("silenced_shot", 0.3)
    shots["silenced"] = [t.clip(t.burst(500, 3500, 0.025) + t.thump(170, 0.025) + t.clack(1900, 0.03) * 0.6)]
    t = Take("launcher_shot", 1.2)
    shots["launcher"] = [t.clip(t.thump(60, 0.1) * 3 + t.burst(300, 2600, 0.24, attack=0.02), drive=2)]
    for name, clips in shots.items():
        yield from clips
        yield _alias(f"weap_{name}_fire_plr", clips, 0.45 if name == "silenced" else 0.7)
        yield _alias(f"weap_{name}_fire_npc", clips, 0.9, 900 if name == "silenced" else 5000, channel="weapon")


def _handling() -> Iterator[Asset]:
    clacks: dict[str, dict[float, float]] = {
        view_clips.MAGAZINE_OUT: {0: 2100, 0.07: 1100},
        view_clips.MAGAZINE_IN: {0: 900, 0.06: 1500},
        view_clips.CHAMBER: {0: 1700, 0.17: 1050, 0.2: 2300},
        view_clips.SHELL_IN: {0: 700, 0.05: 1250},
        view_clips.PIN: {0: 3400, 0.05: 4300},
        "weap_dryfire_plr": {0: 2600},
        "weap_raise_plr": {0.12: 800},
    }
    for name, hits in clacks.items():
        t = Take(name, 0.4)
        rustle = t.burst(700, 4000, 0.06, attack=0.03) * 0.2
        yield from _single(t, rustle + sum(t.clack(pitch, at) for at, pitch in hits.items()), 0.4)
    t = Take("weap_reload_npc", 1.7)
    yield from _single(t, t.clack(1800, 0.4) + t.clack(1000, 1.4) + t.clack(1500, 1.46), 0.5, 600)
    t = Take("melee_swing", 0.35)
    yield from _single(t, t.noise(500, 1800) * np.exp(-(((t.time - 0.12) / 0.05) ** 2)), 0.4, 500)
    t = Take("melee_hit", 0.3)
    yield from _single(t, t.thump(90, 0.05) + t.burst(400, 2500, 0.04) * 0.5, 0.8, 700)
    t = Take("melee_hit_other", 0.3)
    yield from _single(t, t.clack(2900) + t.burst(1500, 6000, 0.03) * 0.5, 0.6, 700)
    t = Take("land_damage", 0.4)
    yield from _single(t, t.thump(55, 0.07) + t.crackle(500, 600, 3000) * t.decay(0.05), 0.9, 900)
    t = Take("whizby", 0.25)
    yield from _single(t, t.burst(2200, 4200, 0.03, attack=0.05), 0.45, 300, wobble=0.2)
    t = Take("grenade_bounce_default", 0.3)
    yield from _single(t, t.clack(620) + t.thump(210, 0.02), 0.6, 900)


def _explosions() -> Iterator[Asset]:
    for name, pitch, seconds in (
        ("grenade_explode_default", 44, 0.3),
        ("rocket_explode_default", 38, 0.42),
        ("explo_metal_rand", 48, 0.36),
        ("car_explode", 34, 0.5),
        ("flashbang_explode_default", 85, 0.13),
    ):
        t = Take(name, round(seconds * 6, 1))
        boom = t.burst(900, 7000, 0.025) + t.burst(90, 800, seconds * 0.5) + t.thump(pitch, seconds * 0.8) * 2
        rubble = t.crackle(140, 700, 4000) * t.decay(seconds, 0.2, 0.2) * 0.5
        yield from _single(t, boom + t.burst(30, 160, seconds * 1.4, attack=0.05) * 0.7 + rubble, 1, 7000, drive=2.5)
    t = Take("smokegrenade_explode_default", 3)
    yield from _single(t, t.thump(130, 0.04) * 3 + t.burst(1800, 6000, 0.9, attack=0.1) * 0.5, 0.6, 1500)
    t = Take("glass_pane_shatter", 1.2)
    shards = sum(
        t.ring(t.random.uniform(2500, 9000, 2), 0.04, at) * (1 - at) ** 2 for at in t.random.random(24) ** 2 * 0.9
    )
    yield from _single(t, t.burst(1500, 9000, 0.07) + shards * 0.5, 0.8, 2000)


def _contact(t: Take, family: str, seconds: float) -> np.ndarray:
    """What a family of surfaces adds when it is trodden on or shot."""
    match family:
        case "dirt":
            return t.crackle(1500, 900, 5000) * t.decay(seconds * 2, attack=0.012) * 0.5
        case "wood":
            return t.ring((190, 310, 540), seconds * 1.4) * 0.9
        case "metal":
            return t.ring(t.random.uniform(0.9, 1.1) * np.array([410, 1130, 1870, 2950]), seconds * 2.6) * 0.6
        case "water":
            return t.burst(700, 4500, seconds * 2.5, attack=0.02) * t.swell(60)
        case "flesh":
            return t.burst(200, 1200, seconds) * 0.6
    return t.burst(1200, 5000, seconds * 0.45) * 0.45


def _surfaces() -> Iterator[Asset]:
    steps, hits = {}, {}
    for family in dict.fromkeys(("stone", *FAMILIES.values())):
        takes = [Take(f"step_{family}_{take}", 0.3) for take in range(3)]
        steps[family] = [
            t.clip(t.thump(75, 0.02) + _contact(t, family, 0.025) + t.burst(400, 2000, 0.02, 0.06) * 0.12)
            for t in takes
        ]
        takes = [Take(f"bullet_{family}_{take}", 0.3) for take in range(2)]
        hits[family] = [t.clip(t.burst(900, 7000, 0.008) + _contact(t, family, 0.03), drive=1.5) for t in takes]
        yield from (*steps[family], *hits[family])
    for surface in SURFACE_TYPES:
        if surface == "default" or surface in FAMILIES:
            family = FAMILIES.get(surface, "stone")
            for action, volume in {**{f"step_{gait}": loud for gait, loud in GAITS.items()}, "land": 0.8}.items():
                yield _alias(f"{action}_{surface}", steps[family], volume, 1000, channel="body", wobble=0.08)
                yield _alias(f"{action}_plr_{surface}", steps[family], volume / 2, wobble=0.08)
            for bullet in ("bullet_small", "bullet_large", "bullet_ap", "bulletspray_small"):
                yield _alias(f"{bullet}_{surface}", hits[family], 0.5, 1100, wobble=0.12)


def _signals() -> Iterator[Asset]:
    t = Take("mp_hit_alert", 0.12)
    yield from _single(t, t.clack(2400) + t.thump(320, 0.012), 0.6, wobble=0)
    for name, gasps in (("breathing_hurt", (0, 0.45)), ("breathing_better", (0.1,))):
        t = Take(name, 1.2)
        yield from _single(t, t.noise(600, 1500) * sum(t.decay(0.3 / len(gasps), at, 0.12) for at in gasps), 0.25)
    for name, semitones in (("spawn", (0, 7, 12)), ("victory", (0, 4, 7, 12, 16)), ("defeat", (7, 3, 2, -5))):
        t = Take(f"{name}_music", 3)
        pitches = 147 * 2 ** (np.array(semitones) / 12)
        tune = sum(t.ring(pitch * np.arange(1, 5), 0.55, place * 0.24) for place, pitch in enumerate(pitches))
        clip = t.clip(tune + t.thump(50, 0.25) * 2)
        yield from (clip, *(_alias(prefix + t.name, [clip], 0.4, wobble=0) for prefix in ("US_", "OF_")))


def _chimes() -> Iterator[Asset]:
    for semitones, aliases in CHIMES.items():
        t = Take(aliases[0], 0.3 + 0.12 * len(semitones))
        pitches = 440 * 2 ** (np.array(semitones) / 12)
        notes = [t.ring((pitch, pitch * 2), 0.07, place * 0.12) for place, pitch in enumerate(pitches)]
        clip = t.clip(np.sum(notes, axis=0))
        yield from (clip, *(_alias(alias, [clip], 0.3, wobble=0) for alias in aliases))


def _loops() -> Iterator[Asset]:
    t = Take("ambient_mp_desert", 8)
    wind = t.noise(60, 320) * (0.5 + t.swell(0.4)) + t.noise(500, 900) * t.swell(0.3) ** 2 * 0.5
    yield from _single(t, wind, 0.22, looping=True, channel="ambient", wobble=0)
    t = Take("emt_fire_small", 4)
    yield from _single(t, t.noise(50, 260) * t.swell(5) * 0.3 + t.crackle(30, 1200, 6000), 0.5, 520, looping=True)
    t = Take("emt_water_trickle", 4)
    babble = np.sum([t.noise(pitch, pitch * 1.2) * t.swell(22) ** 4 for pitch in (700, 1300, 2300)], axis=0)
    yield from _single(t, babble, 0.3, 450, looping=True)
    t = Take("rocket_loop", 1)
    yield from _single(t, t.noise(150, 2200) * (1 + t.swell(30)), 0.7, 2000, looping=True)


def sound_assets() -> list[Asset]:
    rows = (
        f"{name},{priority},{'3d' if spatial else '2d'},unrestricted,pause,{voices}\n"
        for name, (priority, spatial, voices) in CHANNELS.items()
    )
    channels = RawFile.of("soundaliases/channels.def", "# name,priority,type,restricted,pause,voices\n" + "".join(rows))
    return [FALLOFF, channels, *_guns(), *_handling(), *_explosions(), *_surfaces(), *_signals(), *_chimes(), *_loops()]
