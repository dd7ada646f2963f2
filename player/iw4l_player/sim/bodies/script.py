"""Reads the games' player animation script, which says what clip a body plays when.

    DEFINES      set weaponclass automatic = smg AND mg
    ANIMATIONS   STATE COMBAT { idle { weaponclass automatic, crouching { both CLIP } default { ... } } ... }
    EVENTS       reload { default { torso CLIP duration 900 blendtime 50 } } ...

What cannot be understood is skipped, and an item that asks about something unknown never applies.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from iw4l_player.sim.bodies.cues import VALUES, Cue
from iw4l_player.sim.tables import Condition

ANYTHING = 0xFFFFFFFF

_COMMENT = re.compile(r"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_DEFINE = re.compile(r"^[ \t]*set[ \t]+(\w+)[ \t]+(\w+)[ \t]*=(.*)$", re.MULTILINE)
_CONDITIONS = {condition.name.lower(): condition for condition in Condition}
_CUES = {cue.name.lower(): cue for cue in Cue}
_SUBTRACTS = ("not", "minus")
_LONGEST_MS = 60_000


class Line(NamedTuple):
    legs: str  # Moves the whole body, but for the bones of a torso clip.
    torso: str
    duration: int
    blend: int


class Item(NamedTuple):
    allowed: tuple[int, ...]  # For each Condition, a bit for each of its VALUES.
    lines: tuple[Line, ...]


Aliases = dict[tuple[Condition, str], int]


def parse_script(text: str) -> dict[Cue, list[Item]]:
    text = _COMMENT.sub("", text.lower().replace("\r\n", "\n").replace("\r", "\n"))
    aliases: Aliases = {}
    for name, alias, words in _DEFINE.findall(text):
        if name in _CONDITIONS:
            aliases[_CONDITIONS[name], alias] = _values(_CONDITIONS[name], words.replace(",", " ").split(), aliases)
    script: dict[Cue, list[Item]] = {}
    for headings, body in _innermost(text):
        *state, block, conditions = ["", *headings]
        if block in _CUES and state[-1] in ("", "state combat"):
            allowed = _allowed(conditions, aliases)
            lines = tuple(line for row in body.splitlines() if (line := _line(row.split())))
            if all(allowed):
                script.setdefault(_CUES[block], []).append(Item(allowed, lines))
    return script


def _innermost(text: str) -> Iterator[tuple[list[str], str]]:
    """What each innermost pair of braces holds, with the last line before each brace that is open there."""
    headings: list[str] = []
    just_opened = False
    for before, brace in re.findall(r"([^{}]*)([{}])", text):
        if brace == "{":
            last_line = re.sub(r",\s*\n", ", ", before).strip().rpartition("\n")[2]
            headings.append(" ".join(last_line.split()).removeprefix("events ").removeprefix("animations "))
        elif headings:
            if just_opened:
                yield headings, before
            headings.pop()
        just_opened = brace == "{"


def _allowed(conditions: str, aliases: Aliases) -> tuple[int, ...]:
    allowed = [ANYTHING] * len(Condition)
    for words in map(str.split, conditions.split(",")):
        negated = words[:1] == ["not"]
        name, *values = words[negated:] or ["default"]
        if name in _CONDITIONS:
            bits = _values(_CONDITIONS[name], values or ["yes"], aliases)
            allowed[_CONDITIONS[name]] &= ANYTHING ^ bits if negated else bits
        elif name != "default" and not negated and values[:1] not in (["all"], ["none"], ["not"]):
            allowed[0] = 0
    return tuple(allowed)


def _values(condition: Condition, words: list[str], aliases: Aliases) -> int:
    known, bits, subtracting = VALUES[condition], 0, False
    for word in words:
        if word in _SUBTRACTS and word not in known:
            bits, subtracting = bits or ANYTHING, True
            continue
        named = 1 << known.index(word) if word in known else ANYTHING if word == "all" else 0
        named |= aliases.get((condition, word), 0)
        bits = bits & ~named if subtracting else bits | named
    return bits


def _line(words: list[str]) -> Line | None:
    following = dict(pairwise(words))
    duration, blend = (
        min(int(number), _LONGEST_MS) if (number := following.get(key, "")[:9]).isdecimal() else 0
        for key in ("duration", "blendtime")
    )
    line = Line(following.get("both") or following.get("legs", ""), following.get("torso", ""), duration, blend)
    return line if line.legs or line.torso else None
