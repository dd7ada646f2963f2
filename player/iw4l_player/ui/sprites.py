"""The interface's own shapes, which also stand in for icons that a cache lacks. All are white, to be tinted."""

from collections.abc import Callable
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

_SIDE, _OVERSAMPLING = 64, 4

Outline = tuple[float, ...]  # x, y, x, y... from 0 to 16. Four numbers are the box of an ellipse.

# What is filled, and what is then cut out of it.
_ICONS: dict[str, tuple[list[Outline], list[Outline]]] = {
    "disc": ([(1, 1, 15, 15)], []),
    "ring": ([(0.5, 0.5, 15.5, 15.5)], [(1.6, 1.6, 14.4, 14.4)]),
    "arrow": ([(8, 1, 14, 15, 8, 11.5, 2, 15)], []),
    "chevron": ([(6, 2, 12, 8, 6, 14, 4.2, 12.2, 8.4, 8, 4.2, 3.8)], []),
    "hit": (
        [(1, 2, 2, 1, 15, 14, 14, 15), (14, 1, 15, 2, 2, 15, 1, 14)],
        [(4, 4, 12, 12)],
    ),
    "skull": (
        [(2, 1, 14, 12.5), (5, 10, 11, 10, 11, 15, 5, 15)],
        [(4, 6, 7.2, 9.4), (8.8, 6, 12, 9.4), (8, 9.6, 9, 11.6, 7, 11.6)],
    ),
    "knife": ([(0.5, 7, 5, 7, 5, 5.5, 6, 5.5, 6, 6.8, 15.8, 6.8, 13, 9.4, 6, 9.4, 6, 11, 5, 11, 5, 9.2, 0.5, 9.2)], []),
    "gun": (
        [(0, 6.4, 4, 6, 10, 6, 10, 6.5, 16, 6.5, 16, 7.2, 12.5, 7.2, 12.5, 7.9, 8.8, 7.9, 9.4, 10.6, 8, 10.9, 7.3, 8.2,
          6, 8.2, 5.2, 10.2, 4.1, 10, 4.6, 7.8, 0, 9)],
        [],
    ),
    "grenade": ([(3, 5, 12, 15.5), (6, 1.5, 10.5, 1.5, 14, 6, 14, 11, 13, 11, 12.8, 6.4, 9.4, 3.4, 9.4, 6, 6, 6)], []),
    "canister": (
        [(4.5, 5, 11, 5, 11, 15.5, 4.5, 15.5),
         (6, 1.5, 10.5, 1.5, 13.5, 5, 13.5, 12, 12.5, 12, 12.4, 5.4, 9.4, 3, 9.4, 6, 6, 6)],
        [(4, 8, 11.5, 8, 11.5, 9, 4, 9)],
    ),
    "bomb": (
        [(1, 5, 15, 5, 15, 14, 1, 14), (5, 2, 11, 2, 11, 5, 5, 5)],
        [(6.3, 3.2, 9.7, 3.2, 9.7, 5, 6.3, 5), (4, 7.5, 12, 7.5, 12, 10, 4, 10)],
    ),
    "uav": ([(8, 2, 9, 3.5, 9, 6, 16, 6.6, 16, 8, 8.8, 8.4, 8.5, 12, 11, 13.2, 11, 14, 5, 14, 5, 13.2,
              7.5, 12, 7.2, 8.4, 0, 8, 0, 6.6, 7, 6, 7, 3.5)], []),
    "predator": ([(8, 16, 6.4, 13, 6.4, 5, 4, 3, 4, 0.5, 7, 2, 9, 2, 12, 0.5, 12, 3, 9.6, 5, 9.6, 13)], []),
    "airstrike": ([(8, 0, 9.3, 5, 15, 10.5, 15, 12, 9.4, 11, 9.4, 13, 11.5, 15.5, 4.5, 15.5, 6.6, 13, 6.6, 11, 1, 12,
                    1, 10.5, 6.7, 5)], []),
}  # fmt: skip


def _ramp(values: np.ndarray, start: float, end: float) -> np.ndarray:
    share = np.clip((values - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def _scope(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    off, along = np.minimum(abs(x), abs(y)), np.maximum(abs(x), abs(y))
    return np.maximum(off < np.where(along > 0.45, 0.012, 0.003), _ramp(np.hypot(x, y), 0.88, 0.97))


def _arc(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A piece of the top of a circle, thickest in its middle."""
    radius, middle = np.hypot(x, y), _ramp(abs(np.arctan2(x, -y)), 0.5, 0)
    return _ramp(radius, 0.84, 0.86) * _ramp(radius - 0.13 * middle, 0.87, 0.85) * middle**0.5


def _contours(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The height lines of some hills."""
    height = 3 * np.sin(2.1 * x + np.sin(3.3 * y)) + 2.5 * np.cos(2.7 * y - np.sin(4.1 * x)) + np.sin(7 * x - 5 * y)
    slope = np.hypot(*np.gradient(height)) + 1e-4
    return _ramp(abs(height * 2 % 1 - 0.5) / 2 / slope, 1.2, 0)


# Texels across, and the coverage at x and y from -1 to 1.
_FIELDS: dict[str, tuple[int, Callable[[np.ndarray, np.ndarray], np.ndarray]]] = {
    "rising": (128, lambda x, y: _ramp(y, -1, 1)),
    "vignette": (128, lambda x, y: _ramp(np.hypot(x, y), 0.45, 1.35)),
    "contours": (1024, _contours),
    "arc": (256, _arc),
    "scope": (512, _scope),
}


@cache
def small_sprites() -> dict[str, np.ndarray]:
    """Those that share a sheet with the glyphs. A gradient is one row."""
    steps = np.linspace(-1, 1, 128)[None]
    gradients = {
        "plain": np.ones((1, 1)),
        "fade": _ramp(steps, 1, -1),
        "fade in": _ramp(steps, -1, 1),
        "band": _ramp(abs(steps), 1, 0.2),
    }
    rows = {name: (row * 255).round().astype(np.uint8) for name, row in gradients.items()}
    return rows | {name: coverage(name) for name in _ICONS}


def coverage(name: str) -> np.ndarray:
    if name in _FIELDS:
        side, field = _FIELDS[name]
        steps = np.linspace(-1, 1, side, dtype=np.float32)
        return (field(*np.meshgrid(steps, steps)) * 255).round().astype(np.uint8)
    sheet = Image.new("L", (_SIDE * _OVERSAMPLING,) * 2)
    pen = ImageDraw.Draw(sheet)
    for ink, outlines in zip((255, 0), _ICONS[name], strict=True):
        for outline in outlines:
            draw = pen.ellipse if len(outline) == 4 else pen.polygon
            draw([at * sheet.width / 16 for at in outline], ink)
    return np.asarray(sheet.reduce(_OVERSAMPLING))
