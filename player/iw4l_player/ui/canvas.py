"""Drawing in units rather than pixels, so that one layout serves every window. Edges land on whole pixels."""

import math
import struct
from bisect import bisect
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from iw4l_cache.errors import Iw4lError
from iw4l_cache.names import printable
from iw4l_player.render.overlay import Overlay
from iw4l_player.ui.atlas import Uvs, corners, pack
from iw4l_player.ui.fonts import Font, Line
from iw4l_player.ui.lore import Art
from iw4l_player.ui.sprites import coverage, small_sprites
from iw4l_player.ui.theme import LEFT, WHITE, Color, Style, scale_of

if TYPE_CHECKING:
    from iw4l_player.render.device.pictures import Pictures

WHOLE, MIRRORED = corners(0, 0, 1, 1), corners(1, 0, 0, 1)

_QUAD = struct.Struct("16f4Bi")  # A row of OVERLAY_QUAD, which numpy would take ten times as long to write.
_SHADOW, _DARK = 0.8, 100
_GUTTER = 12  # Texels around a sprite, so that its small mips take nothing from its neighbours.
_MOST_PICTURES, _MOST_KEPT, _MOST_LINES, _MOST_LETTERS = 512, 256, 4096, 400


class Patch(NamedTuple):
    picture: int
    uvs: Uvs = WHOLE


class Canvas:
    def __init__(self, pictures: "Pictures") -> None:
        self.scale = self.width = self.height = 0.0
        self._pictures = pictures
        self._size = 0, 0
        self._drawn: list[bytes] = []
        self._owned: list[int] = []  # Pictures, but for the sheet.
        self._sheet = 0
        self._patches: dict[Hashable, Patch | None] = {}
        self._on_sheet: dict[str, Patch] = {}
        self._fonts: dict[Style, Font] = {}
        self._lines: dict[tuple[str, Style, float], Line] = {}
        self._kept: dict[Hashable, bytes] = {}
        self._kept_before: dict[Hashable, bytes] = {}
        self._last: dict[Hashable, tuple[tuple[object, ...], bytes]] = {}

    def begin(self, size: tuple[int, int]) -> None:
        if size != self._size:
            self._resize(size)
        if len(self._owned) > _MOST_PICTURES:
            self.forget()
        if len(self._lines) > _MOST_LINES:
            self._lines.clear()
        if len(self._kept) > _MOST_KEPT:
            self._kept_before, self._kept = self._kept, {}
        self._drawn = []

    def _resize(self, size: tuple[int, int]) -> None:
        if scale_of(size) != self.scale and self._fonts:
            self._pictures.free(self._sheet)
            self._fonts, self._on_sheet = {}, {}
        self._size, self.scale = size, scale_of(size)
        self.width, self.height = size[0] / self.scale, size[1] / self.scale
        self._forget_layouts()

    def finish(self, overlay: Overlay) -> None:
        if not self._drawn:
            return
        drawn = b"".join(self._drawn)[: (len(overlay.quads) - overlay.count) * _QUAD.size]
        start = overlay.count * _QUAD.size
        # As rows, it would be copied field by field.
        overlay.quads.view(np.uint8).data[start : start + len(drawn)] = drawn
        overlay.count += len(drawn) // _QUAD.size

    def forget(self) -> None:
        """Free every picture but the sheet of glyphs. Those that are still wanted are made again."""
        for picture in self._owned:
            self._pictures.free(picture)
        self._owned, self._patches = [], {}
        self._forget_layouts()

    def _forget_layouts(self) -> None:
        self._lines, self._kept, self._kept_before, self._last = {}, {}, {}, {}

    def keep(self, draw: Callable[..., Any], *values: Hashable) -> None:
        """Call draw(canvas, *values), unless a recent frame did: then repeat what it drew."""
        key = draw, values
        if (quads := self._kept.get(key)) is None:
            quads = self._kept[key] = self._kept_before.get(key) or self._capture(draw, values)
        self._drawn.append(quads)

    def keep_last(self, draw: Callable[..., Any], *values: object) -> None:
        """The same for values that never come back, such as an instant."""
        last = self._last.get(draw)
        if last is None or last[0] != values:
            last = self._last[draw] = values, self._capture(draw, values)
        self._drawn.append(last[1])

    def _capture(self, draw: Callable[..., Any], values: tuple[object, ...]) -> bytes:
        first = len(self._drawn)
        draw(self, *values)
        quads = b"".join(self._drawn[first:])
        del self._drawn[first:]
        return quads

    def keep_at(self, x: float, y: float, draw: Callable[..., Any], *values: Hashable) -> None:
        """The same for what moves: it is drawn about 0, 0."""
        self.keep(draw, *values)
        self._drawn[-1] = _moved(self._drawn[-1], round(x * self.scale), round(y * self.scale))

    def picture(self, key: Hashable, pixels: Callable[[], np.ndarray]) -> Patch:
        if (patch := self._patches.get(key)) is None:
            patch = self._patches[key] = Patch(self._upload(pixels()))
        return patch

    def sprite(self, name: str) -> Patch:
        if not self._fonts:
            self._make_atlas()
        return self._on_sheet.get(name) or self.picture(name, lambda: coverage(name))

    def art(self, art: Art) -> Patch | None:
        """The first of its pictures that the cache has, or else its stand-in."""
        if art not in self._patches:
            found = (self._pictures.from_asset(art.scope, name) for name in art.names if name)
            try:
                handle = next(filter(None, found), None)
            except Iw4lError:  # A damaged picture must not end the game. `iw4l-bake verify` finds it.
                handle = None
            self._patches[art] = Patch(handle, MIRRORED if art.mirrored else WHOLE) if handle else None
            self._owned += [handle] if handle else []
        return self._patches[art] or (self.sprite(art.stand_in) if art.stand_in else None)

    def rect(
        self, x: float, y: float, width: float, height: float, color: Color = WHITE, patch: Patch | None = None
    ) -> None:
        if width > 0 and height > 0:
            scale, (picture, uvs) = self.scale, patch or self.sprite("plain")
            left, top = round(x * scale), round(y * scale)
            right = max(round((x + width) * scale), left + 1)
            bottom = max(round((y + height) * scale), top + 1)
            self._drawn.append(_QUAD.pack(left, top, right, top, right, bottom, left, bottom, *uvs, *color, picture))

    def fill(self, color: Color, patch: Patch | None = None) -> None:
        self.rect(0, 0, self.width, self.height, color, patch)

    def outline(self, x: float, y: float, width: float, height: float, color: Color) -> None:
        for top in y, y + height - 1:
            self.rect(x, top, width, 1, color)
        for left in x, x + width - 1:
            self.rect(left, y + 1, 1, height - 2, color)

    def bar(self, x: float, y: float, width: float, height: float, share: float, color: Color) -> None:
        self.rect(x, y, width, height, (128, 128, 128, 90))
        self.rect(x, y, width * min(share, 1), height, color)

    def stamp(self, name: str, x: float, y: float, side: float, color: Color, turn: float = 0.0) -> None:
        """A sprite about its middle, turned clockwise by degrees."""
        scale, angle = self.scale, math.radians(turn)
        x, y = x * scale, y * scale
        cos, sin = math.cos(angle) * side * scale / 2, math.sin(angle) * side * scale / 2
        a, b, (picture, uvs) = sin - cos, sin + cos, self.sprite(name)
        self._drawn.append(_QUAD.pack(x + a, y - b, x + b, y + a, x - a, y + b, x - b, y - a, *uvs, *color, picture))

    def icon_width(self, art: Art, height: float) -> float:
        self.art(art)
        return height * (art.aspect if self._patches[art] else 1)

    def icon(self, art: Art, x: float, y: float, height: float, color: Color = WHITE, align: float = LEFT) -> float:
        """Draw it with its middle at the height `y`, and return its width."""
        width = self.icon_width(art, height)
        if patch := self.art(art):
            self.rect(x - width * align, y - height / 2, width, height, color, patch)
        return width

    def text(
        self, x: float, y: float, text: str, style: Style, color: Color, align: float = LEFT, room: float = math.inf
    ) -> float:
        """Draw one line with its middle at the height `y`, cut short to fit `room`, and return its width."""
        line, scale = self._line(text, style, room), self.scale
        left, top = round(x * scale - line.width * align), round(y * scale)
        if max(color[:3]) > _DARK:  # Light text has a shadow, to be read against the sky.
            line.quads["color"], drop = (0, 0, 0, int(color[3] * _SHADOW)), max(round(scale), 1)
            self._drawn.append(_moved(line.quads.tobytes(), left + drop, top + drop))
        line.quads["color"] = color
        self._drawn.append(_moved(line.quads.tobytes(), left, top))
        return line.width / scale

    def measure(self, text: str, style: Style) -> float:
        return self._font(style).width(printable(text[:_MOST_LETTERS])) / self.scale

    def fitting(self, text: str, style: Style, room: float) -> int:
        """How many of its first letters fit."""
        counts = range(1, min(len(text), _MOST_LETTERS) + 1)
        return bisect(counts, room, key=lambda count: self.measure(text[:count], style))

    def wrap(self, text: str, style: Style, room: float, most: int = 8) -> list[str]:
        lines: list[str] = []
        for rest in text.split("\n"):
            while len(lines) < most and self.measure(rest, style) > room:
                end = max(self.fitting(rest, style, room), 1)
                end = space if (space := rest.rfind(" ", 0, end + 1)) > 0 else end
                lines.append(rest[:end])
                rest = rest[end:].lstrip(" ")
            lines.append(rest)
        return lines[:most]

    def _line(self, text: str, style: Style, room: float) -> Line:
        key = text, style, room
        if (line := self._lines.get(key)) is None:
            if room < math.inf and self.measure(text, style) > room:
                text = text[: self.fitting(text, style, room - self.measure("...", style))].rstrip() + "..."
            line = self._lines[key] = self._font(style).set(printable(text[:_MOST_LETTERS]))
        return line

    def _font(self, style: Style) -> Font:
        if not self._fonts:
            self._make_atlas()
        return self._fonts[style]

    def _make_atlas(self) -> None:
        """With every style at once, so that no frame of a fight waits for one."""
        self._fonts = {style: Font(style, self.scale, self._upload) for style in Style}
        sprites = small_sprites()
        images: dict[Hashable, np.ndarray] = {
            name: np.pad(image, _GUTTER, "edge" if len(image) == 1 else "constant") for name, image in sprites.items()
        }
        for style, font in self._fonts.items():
            images.update(((style, code), glyph) for code, glyph in font.glyphs.items())
        sheet, boxes = pack(images)
        picture = self._sheet = self._pictures.from_pixels(sheet)
        across = np.tile(sheet.shape[::-1], 2)
        inset = np.array([_GUTTER, _GUTTER, -_GUTTER, -_GUTTER])
        for name in sprites:
            self._on_sheet[name] = Patch(picture, corners(*((boxes[name] + inset) / across).tolist()))
        for style, font in self._fonts.items():
            font.place(picture, np.array([boxes[style, code] for code in font.glyphs]) / across)

    def _upload(self, pixels: np.ndarray) -> int:
        self._owned.append(self._pictures.from_pixels(pixels))
        return self._owned[-1]


def _moved(quads: bytes, right: int, down: int) -> bytes:
    """Seen as complex numbers, a quad's corners are its first four."""
    pairs = np.frombuffer(quads, np.complex64).reshape(-1, _QUAD.size // 8).copy()
    pairs[:, :4] += complex(right, down)
    return pairs.tobytes()
