"""A map's fog, from its scripts, and its colour grading and glow, from its vision file."""

from typing import Any

from iw4l_cache.record import Vec3, vec3
from iw4l_cache.records.entities import number_of, numbers_in
from iw4l_cache.records.level import Film, Fog, Glow, HeightFog, SunFog
from iw4l_converter.games.common.key_values import parse_pairs
from iw4l_converter.games.common.scripts import Call, Script
from iw4l_converter.problems import note

# Each form of call, by function and number of arguments, in the names of the fields that IW5's scripts assign.
_DISTANCES = "startdist halfwaydist"
_HEIGHTS = "halfwayheight baseheight"
_COLOR = "red green blue"
_SUN_COLOR = "sunred sungreen sunblue"
_SUN_ANGLES = "sunbeginfadeangle sunendfadeangle"
_FORMS = {
    (function, len(names.split())): names.split()
    for function, names in (
        ("setexpfog", f"{_DISTANCES} {_COLOR} time"),
        ("setexpfog", f"{_DISTANCES} {_COLOR} maxopacity time"),
        ("setexpfog", f"{_DISTANCES} {_COLOR} maxopacity time {_SUN_COLOR} sundir {_SUN_ANGLES} normalfogscale"),
        ("setvolfog", f"{_DISTANCES} {_HEIGHTS} {_COLOR} time"),
        (
            "setvolfog",
            f"{_DISTANCES} {_HEIGHTS} {_COLOR} scale {_SUN_COLOR} sunx suny sunz {_SUN_ANGLES} time maxopacity",
        ),
    )
}


def find_fog(scripts: list[Script]) -> Fog | None:
    """The first fog that is spelled out in full."""
    functions = "setexpfog", "setvolfog", "create_vision_set_fog"
    calls = [call for script in scripts for call in script.calls_to(*functions)]
    fog = next(filter(None, map(_fog_of, calls)), None)
    if calls and not fog:
        note(f"the numbers given to {calls[0].function} make no fog, so the map has none")
    return fog


def _fog_of(call: Call) -> Fog | None:
    names = _FORMS.get((call.function, len(call.arguments)))
    values = dict(zip(names, call.arguments, strict=True)) if names else call.fields
    numbers = {name: value for name, value in values.items() if isinstance(value, float)}
    try:
        start, halfway = _pick(numbers, _DISTANCES)
        color = vec3(_pick(numbers, _COLOR))
    except KeyError:
        return None
    if halfway <= 0:
        return None
    opacity = min(max(numbers.get("maxopacity", 1.0), 0.0), 1.0)
    return Fog(start, halfway, color, opacity, _sun_fog(numbers, values.get("sundir")), _height_fog(numbers))


def _sun_fog(numbers: dict[str, float], direction: Any) -> SunFog | None:
    if not numbers.get("sunfogenabled", 1):
        return None
    try:
        direction = direction if isinstance(direction, tuple) else _pick(numbers, "sunx suny sunz")
        begin, end = _pick(numbers, _SUN_ANGLES)
        color = vec3(_pick(numbers, _SUN_COLOR))
    except KeyError:
        return None
    scale = numbers.get("normalfogscale", numbers.get("sunfogscale", 1.0))
    return SunFog(color, vec3(direction), begin, end, scale)


def _height_fog(numbers: dict[str, float]) -> HeightFog | None:
    if numbers.get("halfwayheight", 0) <= 0:
        return None
    return HeightFog(numbers.get("baseheight", 0.0), numbers["halfwayheight"], numbers.get("scale", 1.0))


def _pick(numbers: dict[str, float], names: str) -> list[float]:
    return [numbers[name] for name in names.split()]


def parse_vision(text: str) -> tuple[Film | None, Glow | None]:
    settings = parse_pairs(text)

    def tint(key: str) -> Vec3:
        return vec3(numbers_in(settings.get(key, ""), 3, 1.0))

    desaturation = number_of(settings, "r_filmdesaturation")
    light, dark = tint("r_filmlighttint"), tint("r_filmdarktint")
    between = vec3((a + b) / 2 for a, b in zip(light, dark, strict=True))
    film = Film(
        contrast=number_of(settings, "r_filmcontrast", 1.0),
        brightness=number_of(settings, "r_filmbrightness"),
        desaturation=desaturation,
        desaturation_dark=number_of(settings, "r_filmdesaturationdark", desaturation),
        invert=bool(number_of(settings, "r_filminvert")),
        light_tint=light,
        medium_tint=tint("r_filmmediumtint") if "r_filmmediumtint" in settings else between,
        dark_tint=dark,
    )
    usual = Glow()
    glow = Glow(
        radius=number_of(settings, "r_glowradius0", usual.radius),
        cutoff=number_of(settings, "r_glowbloomcutoff", usual.cutoff),
        desaturation=number_of(settings, "r_glowbloomdesaturation", usual.desaturation),
        intensity=number_of(settings, "r_glowbloomintensity0", usual.intensity),
    )
    # T5 grades with other settings under the same switch.
    graded = number_of(settings, "r_filmenable") and "r_filmcolortemp" not in settings
    return film if graded else None, glow if number_of(settings, "r_glow") else None
