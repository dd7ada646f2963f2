"""Derives a map's Level from the list of maps and from the map's own scripts."""

import re
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import TypeVar

from iw4l_cache.errors import DataError
from iw4l_cache.record import Asset
from iw4l_cache.records.collision import Collision
from iw4l_cache.records.entities import Entities, numbers_in
from iw4l_cache.records.level import ZERO, Film, Glow, Level, PlacedEffect, PlacedSound
from iw4l_cache.records.material import Material
from iw4l_cache.records.text import CompiledScript, LocalizedText, RawFile, StringTable
from iw4l_cache.records.world import World
from iw4l_cache.scope import Scope
from iw4l_converter.games.common.atmosphere import find_fog, parse_vision
from iw4l_converter.games.common.key_values import parse_blocks
from iw4l_converter.games.common.scripts import Call, Script, parse_script, text_of
from iw4l_converter.problems import note

Parsed = TypeVar("Parsed")

MAX_MAP_SCRIPTS = 32
_MAIN_SCRIPTS = ("maps/mp/{}.gsc", "maps/{}.gsc")
_OTHER_SCRIPTS = (
    *("maps/createart/{}_art.gsc", "maps/createart/{}_fog.gsc", "maps/mp/createart/{}_art.gsc"),
    *("maps/mp/{}_fx.gsc", "maps/createfx/{}_fx.gsc", "maps/mp/createfx/{}_fx.gsc"),
    *("clientscripts/mp/{}_fx.csc", "clientscripts/mp/createfx/{}_fx.csc", "clientscripts/mp/{}.csc"),
)
# Ported maps often keep their old scripts' names. The game's own scripts begin with an underscore.
_CALLED_SCRIPT = re.compile(r"maps/(?:\w+/)*[^\W_]\w*_(?:art|fog|fx)")
_LITERAL = re.compile(rb"[\x20-\x7e]{2,}")
# T5 has no arena file, but these columns of mp/mapsTable.csv.
_MAPS_TABLE_COLUMNS = {"allieschar": 1, "axischar": 2, "longname": 3, "description": 6}
_TEAMS = ("allies", "axis")
_BRIEFING = "$levelbriefing"


def derive(scope: Scope) -> Iterable[Asset]:
    name = (scope.map_name or PurePosixPath(scope.only(World).name).stem).lower()
    usual = Level(name)
    entry = _list_entry(scope, name)
    scripts = _map_scripts(scope, name)
    film, glow = _vision(scope, _first_text(scripts, "visionsetnaked"), name)
    effects, sounds = _placements(scripts)
    teams = [text_of(script.variables.get(("game", "attackers"))).lower() for script in scripts]
    plain_title = name.removeprefix("mp_").replace("_", " ").title()
    level = Level(
        name,
        title=_localized(scope, entry.get("longname", "")) or plain_title,
        description=_localized(scope, entry.get("description", "")),
        modes=tuple(entry.get("gametype", "").lower().split()),
        allies=entry.get("allieschar", "").strip().lower() or usual.allies,
        axis=entry.get("axischar", "").strip().lower() or usual.axis,
        attackers=next((team for team in teams if team in _TEAMS), usual.attackers),
        fog=find_fog(scripts),
        film=film,
        glow=glow,
        effects=effects,
        sounds=sounds,
        ambience=_first_text(scripts, "ambientplay"),
        minimap=_first_text(scripts, "setupminimap") or f"compass_map_{name}",
        minimap_range=_setting(scripts, "compassmaxrange") or usual.minimap_range,
        load_screen=_load_screen(scope, name),
    )
    return [level]


def map_counts(scope: Scope) -> dict[str, int]:
    """What `iw4l-bake info` says of a map. Brush models count; a part that is missing counts as empty."""
    world = scope.find_only(World) or World("")
    return {
        "surfaces": len(world.surfaces),
        "triangles": int(world.surfaces["triangle_count"].sum()),
        "static_models": len(world.static_models),
        "brushes": len((scope.find_only(Collision) or Collision("")).brushes),
        "lightmaps": len(world.lightmaps),
        "spawns": len((scope.find_only(Entities) or Entities("")).spawns()),
    }


def _parsed(scope: Scope, name: str, parse: Callable[[str], Parsed]) -> Parsed | None:
    file = scope.find(RawFile, name) or scope.find(RawFile, name.replace("/", "\\"))
    try:
        return parse(file.text) if file else None
    except DataError as error:
        note(f"{name} is passed over: {error}")
        return None


def _list_entry(scope: Scope, name: str) -> dict[str, str]:
    """The map's keys in the arena files, of which one that is named after it has the last word."""
    entry = {}
    if table := scope.find(StringTable, "mp/mapstable.csv"):
        entry = {key: table.lookup(0, name, column) for key, column in _MAPS_TABLE_COLUMNS.items()}
    files = [file for file in scope.names(RawFile) if file.lower().endswith(".arena")]
    for file in sorted(files, key=lambda file: (PurePosixPath(file).stem.lower() == name, file.lower())):
        for block in _parsed(scope, file, parse_blocks) or ():
            if block.get("map", "").strip().lower() == name:
                entry |= block
    return entry


def _localized(scope: Scope, text: str) -> str:
    """What a key reads as. Community maps give the text itself; a key without a text is of no use."""
    key = text.strip().lstrip("@&")
    if found := scope.find(LocalizedText, key):
        return found.text
    return "" if re.fullmatch(r"[A-Z0-9]+_[A-Z0-9_]+", key) else text.strip()


def _load_screen(scope: Scope, name: str) -> str:
    """MW2 gives every map's the same name, in the map's `_load` zone. MW3 leaves that one blank."""
    own, briefing = f"loadscreen_{name}", scope.find(Material, _BRIEFING)
    picture = briefing.color_map if briefing else None
    shown = picture is not None and picture.image.lstrip("$") != "default"
    return _BRIEFING if shown and not scope.has(Material, own) else own


def _map_scripts(scope: Scope, name: str) -> list[Script]:
    paths = [pattern.format(name) for pattern in (*_OTHER_SCRIPTS, *_MAIN_SCRIPTS)]
    scripts = []
    for path in paths:  # It grows as scripts name others.
        if script := _parsed(scope, path, parse_script):
            scripts.append(script)
            called = [f"{call.script}.gsc" for call in script.calls if _CALLED_SCRIPT.fullmatch(call.script)]
            unseen = [path for path in dict.fromkeys(called) if path not in paths]
            paths += unseen[: MAX_MAP_SCRIPTS - len(paths)]
    if compiled := scope.find(CompiledScript, f"maps/mp/{name}"):
        scripts.append(_guess_script(compiled))
    return scripts


def _guess_script(compiled: CompiledScript) -> Script:
    """What the strings of IW5's bytecode give away. A value comes just before the key that it is stored at."""
    strings = [found.decode() for found in _LITERAL.findall(compiled.stack.tobytes())]
    script = Script()
    for before, string in zip(["", *strings], strings, strict=False):
        if string.startswith("compass_map_"):
            script.calls.append(Call("", "setupminimap", [string]))
        elif string.startswith("ambient_"):
            script.calls.append(Call("", "ambientplay", [string]))
        elif string == "attackers":
            script.variables["game", "attackers"] = before
    return script


def _first_text(scripts: list[Script], function: str) -> str:
    return next(filter(None, (call.text(0) for script in scripts for call in script.calls_to(function))), "")


def _setting(scripts: list[Script], name: str) -> float:
    """The positive number that a script sets a console variable to, or 0."""
    for call in (call for script in scripts for call in script.calls_to("setdvar", "setsaveddvar")):
        if call.text(0).lower() == name and len(call.arguments) == 2:
            value = call.arguments[1]
            return max(value if isinstance(value, float) else numbers_in(call.text(1), 1)[0], 0.0)
    return 0.0


def _vision(scope: Scope, *names: str) -> tuple[Film | None, Glow | None]:
    visions = (_parsed(scope, f"vision/{name}.vision", parse_vision) for name in names if name)
    return next(filter(None, visions), (None, None))


def _placements(scripts: list[Script]) -> tuple[tuple[PlacedEffect, ...], tuple[PlacedSound, ...]]:
    """T5 lists the same placements for server and client, so the first script that has any is the one."""
    names = {
        path[2]: value.text(0).replace("\\", "/")
        for script in scripts
        for path, value in script.variables.items()
        if len(path) == 3 and path[:2] == ("level", "_effect") and isinstance(value, Call)
    }
    for script in scripts:
        effects = [_effect(call, names) for call in script.calls_to("createoneshoteffect", "createloopeffect")]
        sounds = [_sound(call) for call in script.calls_to("createloopsound", "createintervalsound")]
        if None in effects:
            note(f"{effects.count(None)} placed effects are left out: they have no place, or are never loaded")
        if effects or sounds:
            return tuple(filter(None, effects)), tuple(filter(None, sounds))
    return (), ()


def _effect(call: Call, names: dict[str, str]) -> PlacedEffect | None:
    effect = names.get((text_of(call.fields.get("fxid")) or call.text(0)).lower())
    origin, angles, delay = call.fields.get("origin"), call.fields.get("angles"), _number(call, "delay")
    if not effect or not isinstance(origin, tuple):
        return None
    looping = call.function == "createloopeffect"
    return PlacedEffect(
        effect,
        origin,
        angles if isinstance(angles, tuple) else ZERO,
        delay=0.0 if looping else delay,
        interval=max(delay, 0.0) if looping else 0.0,
        sound=_alias(call),
    )


def _sound(call: Call) -> PlacedSound | None:
    origin = call.fields.get("origin")
    if not _alias(call) or not isinstance(origin, tuple):
        return None
    if call.function == "createloopsound":
        return PlacedSound(_alias(call), origin)
    shortest, longest = sorted((_number(call, "delay_min", 1.0), _number(call, "delay_max", 2.0)))
    return PlacedSound(_alias(call), origin, (shortest, longest))


def _alias(call: Call) -> str:
    alias = text_of(call.fields.get("soundalias"))
    return "" if alias == "nil" else alias


def _number(call: Call, key: str, default: float = 0.0) -> float:
    value = call.fields.get(key)
    return value if isinstance(value, float) else default
