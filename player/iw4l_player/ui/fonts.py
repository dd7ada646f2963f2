"""Text as quads. ASCII is set from a sheet of glyphs; any other text is shaped by Pillow and becomes a picture."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from PIL import ImageFont

from iw4l_player.render.overlay import OVERLAY_QUAD
from iw4l_player.ui.theme import Style

# Source Sans has Latin, Greek and Cyrillic. For other scripts, these are tried if the system has them.
SYSTEM_FONTS = (
    "segoeui.ttf", "msyh.ttc", "malgun.ttf", "Nirmala.ttf", "LeelawUI.ttf", "Arial Unicode.ttf",
    "DejaVuSans.ttf", "NotoSansCJK-Regular.ttc",
)  # fmt: skip
_ASCII = range(32, 127)
_CAP_HEIGHT = 0.66
_SMALLEST, _WIDEST = 7, 4096  # Pixels.
_NO_LETTER = "\uffff"
_BOX_CORNERS = np.array([(0, 1), (2, 1), (2, 3), (0, 3)])  # Of a left, top, right and bottom.


class Line(NamedTuple):
    """In pixels from the left end, at half the height of the capitals."""

    quads: np.ndarray
    width: float


class Font:
    """Its `glyphs` are to be put on a sheet, and `place` told where."""

    def __init__(self, style: Style, scale: float, upload: Callable[[np.ndarray], int]) -> None:
        weight, size, tracking = style.value
        self._pixels = max(round(size * scale), _SMALLEST)
        self._path = str(files("font_source_sans_pro") / "files" / f"SourceSansPro-{weight}.ttf")
        self._upload = upload
        self._quads = np.zeros(_ASCII.stop, OVERLAY_QUAD)
        self._advances = np.zeros(_ASCII.stop, np.float32)
        self.glyphs: dict[int, np.ndarray] = {}
        face = ImageFont.truetype(self._path, self._pixels, layout_engine=ImageFont.Layout.BASIC)
        boxes = []
        for code in _ASCII:
            self.glyphs[code], box = self._render(face, chr(code))
            boxes.append(box)
        self._quads["corners"][_ASCII.start :] = np.take(boxes, _BOX_CORNERS, axis=1)
        self._advances[_ASCII.start :] = [round(face.getlength(chr(code))) for code in _ASCII]
        self._advances += round(self._pixels * tracking)
        self._advances[ord(" ")] += 1  # Small type would otherwise run its words together.

    def place(self, picture: int, boxes: np.ndarray) -> None:
        """`boxes` are the left, top, right and bottom of each glyph, as shares of the sheet."""
        self._quads["picture"], self._quads["uvs"][_ASCII.start :] = picture, boxes[:, _BOX_CORNERS]

    def width(self, text: str) -> float:
        if text.isascii():
            return float(self._advances[_codes(text)].sum())
        return self._face_for(text).getlength(text)

    def set(self, text: str) -> Line:
        if not text.isascii():
            return self._shape(text)
        codes = _codes(text)
        quads, advances = self._quads[codes], self._advances[codes]
        quads["corners"][:, :, 0] += (advances.cumsum() - advances)[:, None]
        return Line(quads[codes != ord(" ")], float(advances.sum()))

    def _shape(self, text: str) -> Line:
        face, quad = self._face_for(text), np.zeros(1, OVERLAY_QUAD)
        pixels, box = self._render(face, text)
        quad["corners"], quad["uvs"] = np.take(box, _BOX_CORNERS), np.take((0, 0, 1, 1), _BOX_CORNERS)
        quad["picture"] = self._upload(pixels)
        return Line(quad, min(face.getlength(text), _WIDEST))

    def _render(self, face: ImageFont.FreeTypeFont, text: str) -> tuple[np.ndarray, tuple[int, ...]]:
        """Its coverage, with a clear texel all round, and the left, top, right and bottom to draw that at."""
        mask, (left, top) = face.getmask2(text, "L", anchor="ls")
        coverage = np.frombuffer(bytes(mask), np.uint8).reshape(mask.size[::-1])[:, :_WIDEST]
        height, width = coverage.shape
        framed = np.zeros((height + 2, width + 2), np.uint8)
        framed[1:-1, 1:-1] = coverage
        top += round(self._pixels * _CAP_HEIGHT / 2)
        return framed, (left - 1, top - 1, left + width + 1, top + height + 1)

    def _face_for(self, text: str) -> ImageFont.FreeTypeFont:
        """The first font that has all the letters, or else the one that has most."""
        letters = {letter for letter in text if not letter.isascii()}
        best, most = self._path, 0
        for name in (self._path, *SYSTEM_FONTS):
            if most < len(letters) and (found := sum(_has(name, letter) for letter in letters)) > most:
                best, most = name, found
        return _face(best, self._pixels)


def _codes(text: str) -> np.ndarray:
    return np.frombuffer(text.encode(), np.uint8)


@lru_cache(64)
def _face(name: str, pixels: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(name, pixels)


@cache
def _probe(name: str) -> ImageFont.FreeTypeFont | None:
    with suppress(OSError):
        return ImageFont.truetype(name, 16, layout_engine=ImageFont.Layout.BASIC)
    return None


@lru_cache(8192)
def _has(name: str, letter: str) -> bool:
    """Pillow does not say what a font lacks, but it draws all of that alike."""
    face = _probe(name)
    return face is not None and bytes(face.getmask(letter)) != bytes(face.getmask(_NO_LETTER))
