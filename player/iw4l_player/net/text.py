"""Words from the network stay words."""

import unicodedata

MAX_CHAT, MAX_NAME, MAX_REASON = 120, 32, 200  # Letters.
_JOINER = "\u200d"  # Holds emoji together.


def plain(text: str, limit: int) -> str:
    """One line of at most `limit` letters, with nothing that a terminal acts on or that turns text around."""
    line = " ".join(text[: 4 * limit].split())
    return "".join(filter(_is_plain, line))[:limit].strip()


def _is_plain(letter: str) -> bool:
    return letter == _JOINER or unicodedata.category(letter) not in ("Cc", "Cf", "Cs")
