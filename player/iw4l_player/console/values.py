"""Words to values."""

import math
import re
from typing import Any

from iw4l_cache.errors import Iw4lError

_SWITCH = dict.fromkeys(("1", "on", "true", "yes"), True) | dict.fromkeys(("0", "off", "false", "no"), False)
_DURATION = re.compile(r"(\d+\.?\d*|\.\d+)\s*(ms|s|m|t)")
_MILLISECONDS = {"ms": 1, "s": 1000, "m": 60_000}
_LARGEST = 1e9


class UnknownNameError(Iw4lError):
    """Of a setting or a key, which a later release may know."""


def parse(word: str, kind: type) -> Any:
    if kind is str:
        return word
    if kind is bool:
        if word.lower() not in _SWITCH:
            raise Iw4lError(f"'{word}' is neither on nor off")
        return _SWITCH[word.lower()]
    try:
        number = float(word.replace("\u2212", "-"))
    except ValueError:
        advice = "; write decimals with a point" if "," in word else ""
        raise Iw4lError(f"'{word}' is not a number{advice}") from None
    if not abs(number) <= _LARGEST:
        raise Iw4lError(f"'{word}' is out of range")
    if kind is int and not number.is_integer():
        raise Iw4lError(f"'{word}' is not a whole number")
    return kind(number)


def spell(value: object) -> str:
    if isinstance(value, bool):
        return str(int(value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def ticks_in(duration: str, tick_ms: int) -> int:
    """'2s', '500ms', '3m' or '40t', rounded up to whole ticks."""
    found = _DURATION.fullmatch(duration.lower())
    if not found:
        raise Iw4lError(f"'{duration}' is not a time such as 2s, 500ms or 40t")
    unit = _MILLISECONDS.get(found[2], tick_ms)
    return math.ceil(round(parse(found[1], float) * unit / tick_ms, 6))
