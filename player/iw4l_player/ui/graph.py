"""A panel of figures over a graph of recent samples, for frame times and the like."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from iw4l_player.ui.theme import DIM, ENEMY, FRIEND, INK, RIGHT, RULE, TEXT, Style, faded

if TYPE_CHECKING:
    from iw4l_player.ui.canvas import Canvas

TOP, WIDTH, SAMPLES = 210, 220, 100
_PAD, _LINE, _HEIGHT = 10, 19, 44


def draw_graph(
    canvas: "Canvas", x: float, y: float, figures: Sequence[tuple[str, str]], samples: Sequence[float], limit: float
) -> None:
    """A line marks `limit`, half way up, and samples above it are red. With tuples it suits `canvas.keep`."""
    bottom = y + _PAD + len(figures) * _LINE + 6 + _HEIGHT
    canvas.rect(x, y, WIDTH, bottom + _PAD - y, faded(INK, 0.8))
    step = (WIDTH - 2 * _PAD) / SAMPLES
    for column, sample in enumerate(samples[-SAMPLES:]):
        height = min(sample / limit / 2, 1) * _HEIGHT
        canvas.rect(x + _PAD + column * step, bottom - height, step, height, ENEMY if sample > limit else FRIEND)
    canvas.rect(x + _PAD, bottom - _HEIGHT / 2, WIDTH - 2 * _PAD, 1, RULE)
    for row, (name, figure) in enumerate(figures):
        middle = y + _PAD + (row + 0.5) * _LINE
        canvas.text(x + _PAD, middle, name, Style.SMALL, DIM)
        canvas.text(x + WIDTH - _PAD, middle, figure, Style.SMALL, TEXT, RIGHT)
