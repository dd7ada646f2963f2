"""Text to commands, and back. A backslash is an ordinary letter, since Windows paths are full of them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from iw4l_cache.commandline import explain
from iw4l_cache.errors import Iw4lError

_TOKEN = re.compile(
    r"""
      (?P<end> ; )
    | (?P<comment> //.* | \#(?:\s.*|$) | ^\s*\#.* )
    | "(?P<doubled> (?:[^"]|"")* )"
    | '(?P<single> [^']* )'(?=[\s;]|$)
    | [\u201c\u2018](?P<curly> [^\u201d\u2019]* )[\u201d\u2019]
    | (?P<bare> [^\s;"][^\s;]* )
    | (?P<unclosed> " )
    """,
    re.VERBOSE,
)
_PLAIN = re.compile(r"""(?!//)[^\s;"'#\u2018\u201c\ufeff\0][^\s;"\ufeff\0]*""")


class Statement(NamedTuple):
    line: int
    words: list[str]


def lines_of(text: str) -> list[str]:
    """Unlike `splitlines`, this leaves a form feed or a line separator in a name alone."""
    return re.split(r"\r\n|\r|\n", text.rstrip("\r\n")) if text else []


def commands_in(line: str) -> list[list[str]]:
    """The words of each. `;` parts commands, quotes keep a word together, and `//` or `#` starts a comment."""
    if "\0" in line:
        raise Iw4lError("This is not text. Save it as UTF-8.")
    commands: list[list[str]] = [[]]
    for token in _TOKEN.finditer(line.replace("\ufeff", "").strip()):
        if token.lastgroup == "unclosed":
            raise Iw4lError(f"A quote is never closed: {line.strip()}")
        if token.lastgroup == "end":
            commands.append([])
        elif token.lastgroup == "doubled":
            commands[-1].append(token["doubled"].replace('""', '"'))
        elif token.lastgroup and token.lastgroup != "comment":
            commands[-1].append(token[token.lastgroup])
    return [words for words in commands if words]


def comment_in(line: str) -> str:
    return next((token["comment"] for token in _TOKEN.finditer(line.strip()) if token["comment"]), "")


def statements(text: str, file: str = "") -> list[Statement]:
    """All of a script, so that one with a slip of the pen does not run by half."""
    found = []
    for number, line in enumerate(lines_of(text), 1):
        with blaming(file, number):
            found += [Statement(number, words) for words in commands_in(line)]
    return found


@contextmanager
def blaming(file: str, line: int) -> Iterator[None]:
    """Make a failure name its place in a file, unless it names one already."""
    try:
        yield
    except (Iw4lError, OSError) as error:
        if not file or isinstance(error, _PlacedError):
            raise
        raise _PlacedError(f"{file}, line {line}: {explain(error)}") from error


class _PlacedError(Iw4lError):
    """Names its file and line."""


def joined(*words: object) -> str:
    """A command of which nothing in the words can become syntax."""
    return " ".join(quote(str(word)) for word in words)


def quote(word: str) -> str:
    """Spell any text so that it is read back as one word, and never as a command."""
    if _PLAIN.fullmatch(word):
        return word
    return '"' + re.sub(r"[\r\n\0]", " ", word).replace('"', '""') + '"'
