"""Small conversions that the readers of many assets need."""

import math
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from iw4l_converter.fastfile.views import Asset, Memory

_memos: WeakKeyDictionary[Memory, dict[int, Any]] = WeakKeyDictionary()


@lru_cache(maxsize=1 << 14)
def tidy(value: float) -> float:
    """The shortest decimal that is the same 32-bit float: 0.95 rather than 0.949999988. Always finite."""
    single = np.float32(value)
    return float(str(single if math.isfinite(single) else np.nan_to_num(single)))  # That call is slow.


def zone_memo(asset: Asset) -> dict[int, Any]:
    """What has been made of the structs that assets of this zone share, by their position."""
    return _memos.setdefault(asset.memory, {})


def name_of(asset: Asset | None) -> str:
    return asset.bare_name if asset else ""
