"""A map's text files, laid out as the games' own are: its scripts, its vision set and the list of maps."""

from collections.abc import Iterable

from iw4l_cache.record import Asset
from iw4l_cache.records.level import Film, Fog, Glow, Level
from iw4l_cache.records.text import LocalizedText, RawFile


def _numbers(values: Iterable[float], between: str = ", ") -> str:
    return between.join(f"{round(float(value), 4):g}" for value in values)


def _script(name: str, *lines: str) -> RawFile:
    body = "".join(f"\t{line}\r\n" for line in lines)
    return RawFile.of(name, f"main()\r\n{{\r\n{body}}}\r\n")


def map_list(level: Level) -> list[Asset]:
    """The arena file, and the texts that it names."""
    key = level.name.upper().removeprefix("MP_")
    title, description = f"MPUI_{key}", f"MPUI_DESC_MAP_{key}"
    pairs = {
        "map": level.name,
        "longname": title,
        "gametype": " ".join(level.modes),
        "description": description,
        "mapimage": f"preview_{level.name}",
        "allieschar": level.allies,
        "axischar": level.axis,
    }
    body = "".join(f'\t{key}\t"{value}"\r\n' for key, value in pairs.items())
    return [
        RawFile.of("mp/basemaps.arena", f"{{\r\n{body}}}\r\n"),
        LocalizedText(title, level.title),
        LocalizedText(description, level.description),
    ]


def map_scripts(level: Level) -> list[Asset]:
    """The files from which a bake derives `level` again."""
    name, defenders = level.name, "axis" if level.attackers == "allies" else "allies"
    effects = dict.fromkeys(placed.effect for placed in level.effects)
    return [
        _script(
            f"maps/mp/{name}.gsc",
            rf"maps\mp\{name}_fx::main();",
            rf"maps\createart\{name}_art::main();",
            r"maps\mp\_load::main();",
            rf'maps\mp\_compass::setupMiniMap( "{level.minimap}" );',
            f'setdvar( "compassmaxrange", "{level.minimap_range:g}" );',
            f'ambientPlay( "{level.ambience}" );',
            f'game["attackers"] = "{level.attackers}";',
            f'game["defenders"] = "{defenders}";',
        ),
        _script(f"maps/createart/{name}_art.gsc", *_fog(level.fog), f'VisionSetNaked( "{name}", 0 );'),
        _script(
            f"maps/mp/{name}_fx.gsc",
            *(f'level._effect["{_identifier(effect)}"] = loadfx( "{effect}" );' for effect in effects),
            rf"maps\createfx\{name}_fx::main();",
        ),
        _script(f"maps/createfx/{name}_fx.gsc", *_placements(level)),
        _vision(name, level.film or Film(), level.glow),
    ]


def _identifier(effect: str) -> str:
    return effect.replace("/", "_")


def _fog(fog: Fog | None) -> list[str]:
    return [f"setExpFog( {_numbers([fog.start, fog.halfway, *fog.color, fog.max_opacity, 0])} );"] if fog else []


def _placements(level: Level) -> Iterable[str]:
    for effect in level.effects:
        yield rf'ent = maps\mp\_utility::createOneshotEffect( "{_identifier(effect.effect)}" );'
        yield f'ent.v["origin"] = ( {_numbers(effect.origin)} );'
        yield f'ent.v["angles"] = ( {_numbers(effect.angles)} );'
        yield f'ent.v["fxid"] = "{_identifier(effect.effect)}";'
        yield f'ent.v["delay"] = {effect.delay:g};'
    for sound in level.sounds:
        yield r"ent = maps\mp\_createfx::createLoopSound();"
        yield f'ent.v["origin"] = ( {_numbers(sound.origin)} );'
        yield f'ent.v["soundalias"] = "{sound.sound}";'


def _vision(name: str, film: Film, glow: Glow | None) -> RawFile:
    settings: dict[str, Iterable[float]] = {
        "r_filmEnable": [1],
        "r_filmContrast": [film.contrast],
        "r_filmBrightness": [film.brightness],
        "r_filmDesaturation": [film.desaturation],
        "r_filmDesaturationDark": [film.desaturation_dark],
        "r_filmInvert": [film.invert],
        "r_filmLightTint": film.light_tint,
        "r_filmMediumTint": film.medium_tint,
        "r_filmDarkTint": film.dark_tint,
        "r_glow": [glow is not None],
    }
    if glow:
        settings |= {
            "r_glowRadius0": [glow.radius],
            "r_glowBloomCutoff": [glow.cutoff],
            "r_glowBloomDesaturation": [glow.desaturation],
            "r_glowBloomIntensity0": [glow.intensity],
        }
    lines = (f'{key} "{_numbers(values, " ")}"\r\n' for key, values in settings.items())
    return RawFile.of(f"vision/{name}.vision", "".join(lines))
