"""Differences as one HTML file, which runs no script and loads nothing."""

import base64
import html
from collections.abc import Iterator

import numpy as np

from iw4l_cache.diff.fields import Detail
from iw4l_cache.diff.pictures import PICTURED_TYPES, highlighted, pictures
from iw4l_cache.diff.report import TEXTS_SHOWN, Change, by_place, summary, text_count
from iw4l_cache.names import printable
from iw4l_cache.pixels import png

MOST_PICTURED = 200  # Assets, the changed ones first.

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 82rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin-top: 2rem; border-bottom: 1px solid #8886 }
h3 { margin: .7rem 0 .2rem; font: 600 1rem ui-monospace, monospace }
h3 span { display: inline-block; width: 5rem; border-radius: 4px; font: .85rem system-ui; text-align: center }
ul { margin: .2rem 0 }
pre { margin: .3rem 0; padding: .5rem; border: 1px solid #8886; white-space: pre-wrap; tab-size: 4 }
pre * { display: block; text-decoration: none }
.added, ins { background: #2a23 }
.removed, del { background: #e333 }
.changed { background: #ea03 }
figure { display: inline-block; margin: .3rem .6rem .3rem 0; vertical-align: top }
figcaption { opacity: .7 }
img { display: block; min-width: 96px; max-width: 100%; max-height: 384px; image-rendering: pixelated;
      background: repeating-conic-gradient(#999 0 25%, #ccc 0 50%) 0 0 / 16px 16px }
</style>
"""


def as_html(changes: list[Change], before: str, after: str) -> str:
    """`before` and `after` name the two entries."""
    drawable = [change for change in changes if change.asset.type in PICTURED_TYPES]
    drawable.sort(key=lambda change: change.earlier is None)
    pictured = {change.asset for change in drawable[:MOST_PICTURED]}
    unfolded = text_count(changes) <= TEXTS_SHOWN
    title = _text(f"{before} \u2192 {after}")
    parts = [_HEAD, f"<title>{title}</title><h1>{title}</h1><p>{summary(changes)}</p>"]
    if drawable[MOST_PICTURED:]:
        parts.append(
            f"<p>{MOST_PICTURED} of {len(drawable):,} assets are pictured. --type and --name choose others.</p>"
        )
    for place, group in by_place(changes).items():
        parts.append(f"<h2>{_text(place)}</h2>")
        for change in group:
            subject = _text(f"{change.asset.type} {change.asset.name}")
            parts.append(f'<h3><span class="{change.verb}">{change.verb}</span> {subject}</h3>')
            if change.details:
                parts += ["<ul>", *(_detail(each, unfolded) for each in change.details), "</ul>"]
            if change.asset in pictured:
                parts += _figures(change)
    return "\n".join([*parts, "</html>\n"])


def _text(text: str) -> str:
    return html.escape(printable(text, keep_lines=True))


def _detail(detail: Detail, unfolded: bool) -> str:
    if not detail.lines:
        return f"<li>{_text(str(detail))}</li>"
    tags = [{"+": "ins", "-": "del"}.get(line[:1], "span") for line in detail.lines]
    lines = "".join(f"<{tag}>{_text(line)}</{tag}>" for tag, line in zip(tags, detail.lines, strict=True))
    heading = f"<summary>{_text(str(detail))}</summary>"
    return f"<li><details{' open' * unfolded}>{heading}<pre>{lines}</pre></details></li>"


def _figures(change: Change) -> Iterator[str]:
    drawn = pictures([each.whole() for each in (change.earlier, change.asset) if each])
    if len(drawn) == 2 and drawn[0].shape == drawn[1].shape and not np.array_equal(drawn[0], drawn[1]):
        drawn.append(highlighted(*drawn))
    captions = ("before", "after", "what differs") if change.earlier else (change.verb,)
    for caption, pixels in zip(captions, drawn, strict=False):
        source = f"data:image/png;base64,{base64.b64encode(png(pixels)).decode()}"
        yield f'<figure><img alt="{caption}" src="{source}"><figcaption>{caption}</figcaption></figure>'
